package attachment

import (
	"fmt"
	"maps"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// selectByTags applies subnetTagSelector, which takes precedence over refs and IDs. It compares the
// tags itself, because in AWS's filters * and ? are wildcards.
func selectByTags(match map[string]string, vpc string, subnets []subnet, overruled reference.Result) reference.Result {
	result := reference.Result{Source: reference.FromSelector, Field: "subnetTagSelector"}
	for _, s := range subnets {
		if hasTags(s.tags, match) {
			result.Values = append(result.Values, s.ID)
			result.Targets = append(result.Targets, v1alpha1.ResolvedTarget{Value: s.ID})
		}
	}
	switch {
	case vpc == "":
		result.Problem = &reference.Problem{Reason: v1alpha1.ReasonTargetNotReady, Message: "subnetTagSelector cannot search for subnets until the VPC is known"}
	case len(result.Values) == 0:
		result.Problem = &reference.Problem{Reason: v1alpha1.ReasonNoMatch, Message: fmt.Sprintf(
			"subnetTagSelector: no subnet of %s has the tags %q; tag the subnets in this account, or edit the selector", vpc, match)}
	case len(overruled.Values) > 0 && !slices.Equal(overruled.Values, result.Values):
		result.Disagreement = fmt.Sprintf("subnetTagSelector takes precedence over %s, which gives other subnets; remove one of them", overruled.Field)
	}
	return result
}

func hasTags(tags, match map[string]string) bool {
	for key, value := range match {
		if actual, ok := tags[key]; !ok || actual != value {
			return false
		}
	}
	return true
}

// withoutTerminating takes the subnets whose objects are being deleted out of the selection.
// One that is attached cannot go until it has been detached.
func withoutTerminating(want *desired) *desired {
	w := *want
	w.subnets.Values = slices.DeleteFunc(slices.Clone(w.subnets.Values), func(id string) bool { return slices.Contains(w.subnets.Terminating, id) })
	return &w
}

// withoutUnattachable takes the subnets that no gateway can use out of a selector's result, since AWS
// would refuse the whole call. Subnets that the spec lists one by one are left for AWS to judge.
func (d *decision) withoutUnattachable(want *desired, have *observed) *desired {
	w, selected := *want, want.subnets
	if selected.Source != reference.FromSelector || selected.Problem != nil {
		return want
	}
	var passedOver []string
	w.subnets.Values = slices.DeleteFunc(slices.Clone(selected.Values), func(id string) bool {
		i := slices.IndexFunc(have.candidates, func(s subnet) bool { return s.ID == id && s.unattachable != "" })
		if i < 0 || have.attached(id) {
			return false
		}
		passedOver = append(passedOver, describe(selected, []string{id})+" "+have.candidates[i].unattachable)
		return true
	})
	switch {
	case len(passedOver) == 0:
	case len(w.subnets.Values) == 0:
		w.subnets.Problem = &reference.Problem{Reason: v1alpha1.ReasonNoMatch}
		d.holdSubnets(v1alpha1.ReasonNoMatch, "%s matches only subnets that a transit gateway cannot use: %s; select others", selected.Field, explain.List(passedOver))
	default:
		d.Warn(ec2v1alpha1.ReasonSubnetIgnored, "%s also matches subnets that a transit gateway cannot use, and they are passed over: %s", selected.Field, explain.List(passedOver))
	}
	return &w
}

func waitsForUs(selected reference.Result, ids []string) string {
	return describe(selected, ids) + " is being deleted, and AWS cannot delete a subnet while it is attached"
}

// zoneOf returns the zone of a subnet of the VPC, and false for any other subnet.
// An attached subnet that AWS did not describe is a zone of its own, so that
// removing it counts as dropping one.
func (o *observed) zoneOf(id, vpc string) (string, bool) {
	if i := slices.IndexFunc(o.Subnets, func(s ec2v1alpha1.Subnet) bool { return s.ID == id }); i >= 0 {
		return o.Subnets[i].AvailabilityZone, true
	}
	if o.attached(id) {
		return "the zone of " + id, true
	}
	if i := slices.IndexFunc(o.candidates, func(s subnet) bool { return s.ID == id && s.vpc == vpc }); i >= 0 {
		return o.candidates[i].AvailabilityZone, true
	}
	return "", false
}

// pickSubnets returns one subnet for each zone of the selection, sorted, or holds.
func (d *decision) pickSubnets(want *desired, have *observed) ([]string, bool) {
	selected, vpc := want.subnets, vpcOf(want, have)
	leaving := slices.DeleteFunc(slices.Clone(selected.Terminating), have.attached)
	blocked := slices.DeleteFunc(slices.Clone(selected.Terminating), func(id string) bool { return !have.attached(id) })
	if len(leaving) > 0 && (selected.Source == reference.FromRefs || len(selected.Values)+len(blocked) == 0) {
		d.holdSubnets(v1alpha1.ReasonTargetNotReady, "%s gives %s, which is being deleted, and so is not attached; wait for the subnet that replaces it, or select another",
			selected.Field, describe(selected, leaving))
		return nil, false
	}
	if count := int(want.SubnetCount); count != 0 && count != len(selected.Values) {
		also := ""
		if len(blocked) > 0 {
			also = ". " + waitsForUs(selected, blocked)
		}
		d.holdSubnets(ec2v1alpha1.ReasonSubnetCountMismatch, "subnetCount is %d, and %s gives %d: %s; wait for the rest, or edit either%s",
			count, selected.Field, len(selected.Values), describe(selected, selected.Values), also)
		d.Holds[len(d.Holds)-1].Waiting = len(selected.Values) < count
		return nil, false
	}

	byZone := map[string][]string{}
	var outside, unknown []string
	for _, id := range selected.Values {
		if zone, ok := have.zoneOf(id, vpc); ok {
			byZone[zone] = append(byZone[zone], id)
		} else if slices.ContainsFunc(have.candidates, func(s subnet) bool { return s.ID == id }) {
			outside = append(outside, id)
		} else {
			unknown = append(unknown, id)
		}
	}
	if len(outside) > 0 {
		d.holdSubnets(ec2v1alpha1.ReasonSubnetNotInVPC, "%s gives %s, which is not in %s; select only that VPC's subnets",
			selected.Field, describe(selected, outside), vpc)
		return nil, false
	}
	if len(unknown) > 0 {
		d.holdSubnets(v1alpha1.ReasonWaitingForDependency, "%s gives %s, which AWS does not show yet; if that subnet is not being created, select another",
			selected.Field, describe(selected, unknown))
		return nil, false
	}

	var picked []string
	for _, zone := range slices.Sorted(maps.Keys(byZone)) {
		id, ok := d.pickInZone(selected, have, zone, byZone[zone])
		if !ok {
			return nil, false
		}
		picked = append(picked, id)
	}
	slices.Sort(picked)
	return picked, true
}

// pickInZone picks one of the subnets that are selected in a zone. A selector may match both the
// attached subnet and a new one, since that is how a move by relabelling begins.
func (d *decision) pickInZone(selected reference.Result, have *observed, zone string, ids []string) (string, bool) {
	if len(ids) == 1 {
		return ids[0], true
	}
	if i := slices.IndexFunc(ids, have.attached); i >= 0 && len(ids) == 2 && selected.Source == reference.FromSelector {
		d.Warn(ec2v1alpha1.ReasonSubnetIgnored, "%s also matches %s in %s, but %s stays attached in that zone for as long as it matches",
			selected.Field, describe(selected, ids[1-i:2-i]), zone, ids[i])
		return ids[i], true
	}
	d.holdSubnets(ec2v1alpha1.ReasonZoneConflict, "%s gives several subnets in %s, and AWS takes one in each zone: %s; select one of them",
		selected.Field, zone, describe(selected, ids))
	return "", false
}

func (d *decision) holdSubnets(reason xpv2.ConditionReason, format string, args ...any) {
	d.Hold(reason, format, args...)
	d.Set(outcome.False(v1alpha1.TypeReferencesResolved, reason, fmt.Sprintf(format, args...)))
}

// describe names subnets, each with the object that it came from.
func describe(selected reference.Result, ids []string) string {
	var names []string
	for _, id := range ids {
		if i := slices.IndexFunc(selected.Targets, func(t v1alpha1.ResolvedTarget) bool { return t.Value == id && t.Object != "" }); i >= 0 {
			id += " (" + selected.Targets[i].Object + ")"
		}
		names = append(names, id)
	}
	return explain.List(names)
}
