package attachment

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const selectorField = "subnetIdSelector"

// selects gives the selector a label, and its matches. A new label is an edit.
func (in *input) selects(label string, ids ...string) {
	in.want.SubnetIDSelector = &v1alpha1.Selector{MatchLabels: map[string]string{"set": label}}
	in.want.subnets = reference.Result{Source: reference.FromSelector, Field: selectorField, Values: ids}
	for _, id := range ids {
		in.want.subnets.Targets = append(in.want.subnets.Targets, v1alpha1.ResolvedTarget{Object: "Subnet/" + id, Value: id})
	}
}

// selected returns an attachment that matches the selector "blue".
func selected() *input {
	in := settled()
	in.selects("blue", "a1", "b1")
	in.after(time.Hour)
	return in
}

func TestPlanListedSubnets(t *testing.T) {
	runCases(t, settled, ready, map[string]planCase{
		"Unset":      {"Unset subnets are left alone.", func(in *input) { in.want.subnets = reference.Result{} }, verdict{}, ""},
		"Unresolved": {"A ref that fails changes nothing.", func(in *input) { in.want.subnets = unresolved(reference.FromRefs) }, verdict{}, ""},
		"Drop":       {"A list may drop a zone at once.", func(in *input) { in.list("a1") }, verdict{Pending: "subnetIds"}, "modify +[] -[b1]"},
		"SameZone":   {"A list names one subnet in a zone.", func(in *input) { in.list("a1", "a2", "b1") }, subnetsHeld("ZoneConflict", "subnetIds"), ""},
		"OtherVPC":   {"Subnets must be in the VPC.", func(in *input) { in.list("a1", "x1") }, subnetsHeld("SubnetNotInVPC", "subnetIds"), ""},
		"Count":      {"A wrong count holds, though nothing differs.", func(in *input) { in.want.SubnetCount = 3 }, tooFew, ""},
		"TooMany":    {"More than the count is no matter of waiting.", func(in *input) { in.want.SubnetCount = 1 }, subnetsHeld("SubnetCountMismatch", ""), ""},
		"NotShown":   {"A subnet that AWS does not show may only be late.", func(in *input) { in.list("a1", "zz") }, subnetsHeld("WaitingForDependency", "subnetIds"), ""},
		"Refs": {"An edit of the refs may drop a zone at once.", func(in *input) {
			in.want.SubnetIDRefs = []v1alpha1.Reference{{Name: "a"}}
			in.want.subnets = reference.Result{Source: reference.FromRefs, Field: "subnetIdRefs", Values: []string{"a1"}}
		}, verdict{Pending: "subnetIdRefs"}, "modify +[] -[b1]"},
	})
}

func TestPlanSelectedSubnets(t *testing.T) {
	differs := verdict{Pending: selectorField}
	settling := func(left time.Duration) verdict {
		return verdict{Conditions: "ReferencesResolved=True/Settling", Pending: selectorField, Busy: true, Recheck: left}
	}
	runCases(t, selected, ready, map[string]planCase{
		"New":      {"A new result must stand for 10 seconds.", func(in *input) { in.selects("blue", "a2", "b1") }, settling(10 * time.Second), ""},
		"Standing": {"The time runs from its first sight.", func(in *input) { in.selects("blue", "a2", "b1"); in.after(4 * time.Second) }, settling(6 * time.Second), ""},
		"Stood":    {"Then it is applied.", func(in *input) { in.selects("blue", "a2", "b1"); in.after(10 * time.Second) }, differs, "modify +[a2] -[a1]"},
		"Changed": {"Another result starts the time anew.", func(in *input) {
			in.selects("blue", "a2", "b1")
			in.after(9 * time.Second)
			in.selects("blue", "a2", "b2")
		}, settling(10 * time.Second), ""},
		"Successor": {"The attached subnet wins over one more in its zone.", func(in *input) { in.selects("blue", "a1", "a2", "b1") }, verdict{Warnings: "SubnetIgnored"}, ""},

		"ZoneLost": {"Time alone never drops a zone.", func(in *input) { in.selects("blue", "a1"); in.after(time.Hour) }, subnetsHeld("ZoneWouldBeLost", selectorField), ""},
		"ZoneUnknown": {"A subnet that AWS did not describe is a zone of its own.", func(in *input) { in.have.Subnets = nil; in.selects("blue", "a2", "b1") },
			subnetsHeld("ZoneWouldBeLost", selectorField), ""},
		"Counted": {"subnetCount drops a zone at once.", func(in *input) { in.selects("blue", "a1"); in.want.SubnetCount = 1 }, differs, "modify +[] -[b1]"},

		"Edit": {"An edit that keeps the zones is applied at once.", func(in *input) { in.selects("green", "a2", "b2") },
			verdict{Pending: selectorField, Recheck: 10 * time.Second}, "modify +[a2 b2] -[a1 b1]"},
		"EditDrops":      {"An edit that drops a zone must stand.", func(in *input) { in.selects("green", "a2") }, settling(10 * time.Second), ""},
		"EditDropsStood": {"Then it is applied.", func(in *input) { in.selects("green", "a2"); in.after(10 * time.Second) }, differs, "modify +[a2] -[a1 b1]"},
		"EditSpent": {"An edit that has been sent allows no later drop.", func(in *input) {
			in.selects("green", "a2", "b2")
			in.memory.Guard = in.plan().modify.intent
			in.selects("green", "a2")
		}, subnetsHeld("ZoneWouldBeLost", selectorField), ""},
		"EditLapsed": {"An edit that matched nothing for 10 seconds allows no later drop.", func(in *input) {
			in.selects("green")
			in.want.subnets = unresolved(reference.FromSelector)
			in.after(10 * time.Second)
			in.after(0)
			in.selects("green", "a2")
		}, subnetsHeld("ZoneWouldBeLost", selectorField), ""},

		"Imported": {"A selector does not move what was just imported.", func(in *input) { in.memory = memory{}; in.selects("blue", "a2", "b2") },
			subnetsHeld("ImportMismatch", selectorField), ""},
		"Created": {"What the provider created is no import.", func(in *input) {
			in.memory = plan(in.want, absent().have, memory{}, in.now).memory
			in.selects("blue", "a2", "b2")
		}, settling(10 * time.Second), ""},
	})
}

func TestSelectByTags(t *testing.T) {
	type result struct {
		Values    []string
		Problem   xpv2.ConditionReason
		Disagrees bool
	}
	subnets := []subnet{
		{Subnet: ec2v1alpha1.Subnet{ID: "a1"}, tags: map[string]string{"tier": "transit"}},
		{Subnet: ec2v1alpha1.Subnet{ID: "b1"}},
	}
	cases := map[string]struct {
		reason, tier, vpc string
		listed            []string
		want              result
	}{
		"Match":     {"Only tagged subnets match.", "transit", "vpc", []string{"a1"}, result{Values: []string{"a1"}}},
		"Wildcard":  {"A star is a star.", "*", "vpc", nil, result{Problem: v1alpha1.ReasonNoMatch}},
		"Empty":     {"An empty value needs the key.", "", "vpc", nil, result{Problem: v1alpha1.ReasonNoMatch}},
		"NoVPC":     {"The search waits for its VPC.", "other", "", nil, result{Problem: v1alpha1.ReasonTargetNotReady}},
		"Overruled": {"Tags win over a list, and say so.", "transit", "vpc", []string{"b1"}, result{Values: []string{"a1"}, Disagrees: true}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			r := selectByTags(map[string]string{"tier": tc.tier}, tc.vpc, subnets, resolved("subnetIds", tc.listed...))
			got := result{Values: r.Values, Disagrees: r.Disagreement != ""}
			if r.Problem != nil {
				got.Problem = r.Problem.Reason
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestPlanTerminatingSubnets(t *testing.T) {
	const refs = "subnetIdRefs"
	matches := func(terminating string, ids ...string) func(*input) {
		return func(in *input) {
			in.selects("blue", ids...)
			in.want.subnets.Terminating = []string{terminating}
			in.after(settleTime)
		}
	}
	names := func(terminating string, ids ...string) func(*input) {
		return func(in *input) {
			in.want.SubnetIDSelector, in.want.SubnetIDRefs = nil, []v1alpha1.Reference{{Name: "edited"}}
			in.want.subnets = reference.Result{Source: reference.FromRefs, Field: refs, Values: ids, Terminating: []string{terminating}}
		}
	}
	runCases(t, selected, ready, map[string]planCase{
		"Successor":       {"A successor takes the place of one that waits for us.", matches("a1", "a1", "a2", "b1"), verdict{Pending: selectorField}, "modify +[a2] -[a1]"},
		"NoSuccessor":     {"Without one, the zone is kept.", matches("a1", "a1", "b1"), subnetsHeld("ZoneWouldBeLost", selectorField), ""},
		"NotAttached":     {"A selector passes over one that is not attached.", matches("c1", "a1", "b1", "c1"), verdict{}, ""},
		"NamedAttached":   {"Refs do not drop its zone either.", names("a1", "a1", "b1"), subnetsHeld("ZoneWouldBeLost", refs), ""},
		"NamedSuccessor":  {"They may name its successor beside it.", names("a1", "a1", "a2", "b1"), verdict{Pending: refs}, "modify +[a2] -[a1]"},
		"NamedUnattached": {"It is never attached.", names("a2", "a2", "b1"), subnetsHeld("TargetNotReady", refs), ""},
	})
}
