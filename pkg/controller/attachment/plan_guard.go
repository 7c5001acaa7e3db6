package attachment

import (
	"slices"
	"strings"
	"time"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const (
	// settleTime is how long a selector's result must stay the same before it is applied. Objects are
	// relabelled one by one, and what matches in between is an accident.
	settleTime = 10 * time.Second

	noMatch = "none"
)

// A guard keeps a selection that is briefly wrong from cutting a zone off.
type guard struct {
	// Spec is a digest of the fields that give the subnets, and Selector is a digest of the selector's
	// terms alone. If either changes, the user has edited it.
	Spec     string `json:"spec"`
	Selector string `json:"selector,omitempty"`

	// Agreed is false after an import, until the spec has matched AWS or has been edited.
	Agreed bool `json:"agreed,omitempty"`

	// Permit means that the selector was edited, which allows its next settled result to drop a zone.
	Permit bool `json:"permit,omitempty"`

	Candidate candidate `json:"candidate,omitzero"`
}

// A candidate is a selection that differs from AWS.
type candidate struct {
	// Result is a digest of the subnets, or noMatch.
	Result string    `json:"result"`
	Since  time.Time `json:"since"`

	// Edited means that the result came with an edit of the spec. Permitted means that it has used the
	// guard's Permit, and so may drop a zone.
	Edited    bool `json:"edited,omitempty"`
	Permitted bool `json:"permitted,omitempty"`
}

// newGuard covers only the field that takes precedence among the selectors, refs and IDs, so that
// changing one of the others does not count as an edit.
func newGuard(want *desired) guard {
	var g guard
	switch {
	case want.SubnetTagSelector != nil:
		g.Selector = digest.Of(want.SubnetTagSelector)
	case want.SubnetIDSelector != nil:
		g.Selector = selectorDigest(*want.SubnetIDSelector)
	case len(want.SubnetIDRefs) > 0:
		return guard{Spec: digest.Of(want.SubnetIDRefs, want.SubnetCount)}
	default:
		return guard{Spec: digest.Of(want.subnets.Values, want.SubnetCount)}
	}
	g.Spec = digest.Of(g.Selector, want.SubnetCount)
	return g
}

// advance returns the guard updated for any edit, for the selection's present result, and for the
// time. current is newGuard of the present spec.
func (g guard) advance(current guard, selected reference.Result, now time.Time) guard {
	edited := g.Spec != "" && g.Spec != current.Spec
	if edited && g.Selector != current.Selector {
		g.Permit, g.Candidate = current.Selector != "", candidate{}
	}
	g.Spec, g.Selector, g.Agreed = current.Spec, current.Selector, g.Agreed || edited

	result := digest.Of(selected.Values)
	switch problem := selected.Problem; {
	case problem != nil && problem.Reason == v1alpha1.ReasonNoMatch && g.Permit:
		result = noMatch
	case problem != nil || selected.Source == reference.Unset:
		g.Candidate = candidate{}
		return g
	}
	if g.Candidate.Result != result {
		g.Candidate = candidate{Result: result, Since: now}
	}
	g.Candidate.Edited = g.Candidate.Edited || edited
	if g.Permit && g.toSettle(now) <= 0 {
		g.Permit, g.Candidate.Permitted = false, result != noMatch
	}
	return g
}

// toSettle returns how much longer the candidate must stand.
func (g guard) toSettle(now time.Time) time.Duration {
	return g.Candidate.Since.Add(settleTime).Sub(now)
}

// findSubnetDrift adds the subnets to a change, if the guard lets them through.
func (d *decision) findSubnetDrift(want *desired, have *observed, change *modification, now time.Time) {
	g, stored := &d.memory.Guard, d.memory.Guard
	*g = g.advance(newGuard(want), want.subnets, now)
	if g.Permit {
		d.RecheckIn(g.toSettle(now))
	}
	selected := want.subnets
	if selected.Source == reference.Unset || selected.Problem != nil {
		return
	}

	picked, ok := d.pickSubnets(want, have)
	if ok && slices.Equal(picked, have.SubnetIDs) {
		// While the attachment is changing, AWS may list subnets that it later rolls back.
		if !d.Busy {
			g.Agreed, g.Permit, g.Candidate = true, false, candidate{}
		} else if stored.Candidate.Result == "" && !g.Candidate.Edited && !g.Permit {
			// No change is waiting, so there is no candidate to remember. Saving one would cost each
			// create and each Modify two more writes.
			g.Candidate = candidate{}
		}
		return
	}
	if ok || !slices.Equal(selected.Values, have.SubnetIDs) {
		d.Differs(selected.Field)
	}
	if ok && d.admit(want, have, picked, now) {
		change.add = slices.DeleteFunc(slices.Clone(picked), have.attached)
		change.remove = slices.DeleteFunc(slices.Clone(have.SubnetIDs), func(id string) bool { return slices.Contains(picked, id) })
		change.fields, change.lost = append(change.fields, selected.Field), lostZones(have, picked)
	}
}

// admit reports whether a valid selection may be applied now, and says why if not.
func (d *decision) admit(want *desired, have *observed, picked []string, now time.Time) bool {
	g, selected := d.memory.Guard, want.subnets
	lost := lostZones(have, picked)
	// IDs and refs spell out the whole set. A selector might be missing a member.
	complete := selected.Source != reference.FromSelector || int(want.SubnetCount) == len(picked)
	mayDrop := complete || g.Candidate.Permitted
	stranded := slices.DeleteFunc(slices.Clone(selected.Terminating), func(id string) bool { return !slices.Contains(lostSubnets(have, picked), id) })

	switch {
	case selected.Source == reference.FromIDs:
		return true
	case len(stranded) > 0 && (selected.Source == reference.FromRefs || !mayDrop && !g.Permit || len(picked) == 0):
		d.holdSubnets(ec2v1alpha1.ReasonZoneWouldBeLost, "%s, and %s has no other subnet in its zone; add another subnet in that zone, or, to drop the zone, edit %[2]s",
			waitsForUs(selected, stranded), selected.Field)
		return false
	case selected.Source == reference.FromSelector && !g.Agreed:
		d.holdSubnets(ec2v1alpha1.ReasonImportMismatch, "the imported attachment has %s, and %s matches %s; to keep the attachment as it is, make the matches agree; "+
			"to move it, edit the selector or subnetCount", strings.Join(have.SubnetIDs, ", "), selected.Field, describe(selected, picked))
		return false
	case len(lost) > 0 && !mayDrop && !g.Permit:
		d.holdSubnets(ec2v1alpha1.ReasonZoneWouldBeLost, "%s now matches only %s, which would cut off %s; restore the missing match, or, to drop the zone, "+
			"set subnetCount to %d or edit the selector", selected.Field, describe(selected, picked), strings.Join(lost, ", ")+" ("+strings.Join(lostSubnets(have, picked), ", ")+")", len(picked))
		return false
	case g.toSettle(now) <= 0 || g.Candidate.Edited && (len(lost) == 0 || mayDrop):
		return true
	default:
		d.Set(outcome.True(v1alpha1.TypeReferencesResolved, ec2v1alpha1.ReasonSettling, selected.Field+" has a new result, which is applied once it has stayed the same for 10 seconds"))
		d.Busy = true
		d.RecheckIn(g.toSettle(now))
		return false
	}
}

// lostSubnets returns the attached subnets whose zones have none among picked.
func lostSubnets(have *observed, picked []string) []string {
	kept := map[string]bool{}
	for _, id := range picked {
		zone, _ := have.zoneOf(id, have.VPCID)
		kept[zone] = true
	}
	return slices.DeleteFunc(slices.Clone(have.SubnetIDs), func(id string) bool {
		zone, _ := have.zoneOf(id, have.VPCID)
		return kept[zone]
	})
}

// lostZones names the zones of lostSubnets.
func lostZones(have *observed, picked []string) []string {
	lost := lostSubnets(have, picked)
	for i, id := range lost {
		zone, _ := have.zoneOf(id, have.VPCID)
		lost[i] = zone
	}
	return lost
}
