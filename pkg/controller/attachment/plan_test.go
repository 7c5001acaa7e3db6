package attachment

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/plantest"
)

type verdict = plantest.Verdict

const ready = "Ready=True/Available"

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// An input is the arguments of plan.
type input struct {
	want   *desired
	have   *observed
	memory memory
	now    time.Time
}

// absent returns a spec that lists a1 and b1, and no attachment.
func absent() *input {
	in := &input{
		want: &desired{parameters: &parameters{}, gateway: resolved("transitGatewayId", "tgw"), vpc: resolved("vpcId", "vpc"), subnets: resolved("subnetIds", "a1", "b1")},
		have: &observed{observation: &observation{}},
		now:  start,
	}
	for _, id := range allSubnets {
		s := subnet{Subnet: ec2v1alpha1.Subnet{ID: id, AvailabilityZone: id[:1]}, vpc: "vpc"}
		if id == "x1" {
			s.vpc = "another"
		}
		in.have.candidates = append(in.have.candidates, s)
	}
	return in
}

// settled returns an attachment that matches its spec.
func settled() *input {
	in := absent()
	in.have.observation = &observation{
		ID: "attachment", State: stateAvailable, TransitGatewayID: "tgw", VPCID: "vpc", SubnetIDs: []string{"a1", "b1"},
		Subnets:           []ec2v1alpha1.Subnet{{ID: "a1", AvailabilityZone: "a"}, {ID: "b1", AvailabilityZone: "b"}},
		AttachmentOptions: ec2v1alpha1.AttachmentOptions{DNSSupport: "enable", IPv6Support: "disable"},
	}
	in.after(0)
	return in
}

func resolved(field string, values ...string) reference.Result {
	return reference.Result{Source: reference.FromIDs, Field: field, Values: values}
}

func unresolved(source reference.Source) reference.Result {
	return reference.Result{Source: source, Problem: &reference.Problem{Reason: v1alpha1.ReasonNoMatch}}
}

// plan is given only as much of the clearance as the controller would have read.
func (in *input) plan() decision {
	have := *in.have
	if have.routes != nil && have.routes.clearance != nil {
		r, c := *have.routes, *have.routes.clearance
		tables, needed := needsClearance(in.want, in.have, in.memory)
		c.tables = maps.Clone(c.tables)
		maps.DeleteFunc(c.tables, func(id string, _ routeTable) bool { return !slices.Contains(tables, id) })
		if have.routes, r.clearance = &r, nil; needed {
			r.clearance = &c
		}
	}
	return plan(in.want, &have, in.memory, in.now)
}

// after runs a reconcile that sends nothing, and lets time go by.
func (in *input) after(d time.Duration) { in.memory, in.now = in.plan().memory, in.now.Add(d) }

func (in *input) list(ids ...string) { in.want.subnets = resolved("subnetIds", ids...) }

// sends lists the calls that a decision makes.
func sends(d *decision) string {
	var calls []string
	if c := d.create; c != nil {
		calls = append(calls, fmt.Sprint("create ", *c.TransitGatewayId, " ", *c.VpcId, " ", c.SubnetIds))
		if c.Options != nil {
			calls = append(calls, "dns="+string(c.Options.DnsSupport))
		}
	}
	if m := d.modify; m != nil {
		calls = append(calls, fmt.Sprintf("modify +%v -%v", m.add, m.remove))
		if m.options != (ec2v1alpha1.AttachmentOptions{}) {
			calls = append(calls, fmt.Sprintf("%q", m.options))
		}
	}
	for _, c := range d.routing {
		calls = append(calls, strings.TrimSpace(string(c.operation)+" "+c.table))
	}
	return strings.Join(calls, " ")
}

type planCase struct {
	reason string
	edit   func(*input)
	want   verdict
	sends  string
}

func runCases(t *testing.T, base func() *input, usual string, cases map[string]planCase) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := base()
			tc.edit(in)
			d := in.plan()
			if diff := tc.want.Diff(d.Verdict, usual) + cmp.Diff(tc.sends, sends(&d)); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

var tooFew = verdict{Conditions: "ReferencesResolved=False/SubnetCountMismatch", Holds: "SubnetCountMismatch/waiting"}

// subnetsHeld is the verdict on a selection that is not applied.
func subnetsHeld(reason, pending string) verdict {
	return verdict{Conditions: "ReferencesResolved=False/" + reason, Holds: reason, Pending: pending}
}

func TestPlanCreation(t *testing.T) {
	const create = "create tgw vpc [a1 b1]"
	rejected := verdict{Conditions: "Ready=False/Rejected", Holds: "Rejected"}
	reject := func(in *input) {
		in.have.previous = previous{id: "old", state: stateRejected}
		in.after(time.Hour)
	}
	other := func(gateway, state string) func(*input) {
		return func(in *input) {
			in.have.others = []observation{{ID: "other", TransitGatewayID: gateway, VPCID: "vpc", State: state}}
		}
	}
	runCases(t, absent, "", map[string]planCase{
		"Plain":       {"A missing attachment is created.", func(*input) {}, verdict{}, create},
		"Options":     {"Options go with the create.", func(in *input) { in.want.DNSSupport = "disable" }, verdict{}, create + " dns=disable"},
		"NoGateway":   {"A gateway is needed.", func(in *input) { in.want.gateway = reference.Result{} }, verdict{Holds: "InvalidSpec"}, ""},
		"NoVPC":       {"A VPC is needed.", func(in *input) { in.want.vpc = reference.Result{} }, verdict{Holds: "InvalidSpec"}, ""},
		"NoSubnets":   {"Subnets are needed.", func(in *input) { in.want.subnets = reference.Result{} }, verdict{Holds: "InvalidSpec"}, ""},
		"GatewayLate": {"An unresolved gateway is waited for.", func(in *input) { in.want.gateway = unresolved(reference.FromRefs) }, verdict{}, ""},
		"VPCLate":     {"An unresolved VPC is waited for.", func(in *input) { in.want.vpc = unresolved(reference.FromRefs) }, verdict{}, ""},
		"SubnetsLate": {"Unresolved subnets are waited for.", func(in *input) { in.want.subnets = unresolved(reference.FromRefs) }, verdict{}, ""},
		"TooFew":      {"subnetCount waits for the rest.", func(in *input) { in.want.SubnetCount = 3 }, tooFew, ""},

		"AlreadyAttached": {"Another's attachment is not adopted.", other("tgw", stateAvailable), verdict{Holds: "AlreadyAttached"}, ""},
		"OtherLeaving":    {"An attachment on its way out is waited for.", other("tgw", stateDeleting), verdict{Busy: true}, ""},
		"OtherGateway":    {"A VPC may be attached to several gateways.", other("tgw-2", stateAvailable), verdict{}, create},

		"Failed": {"A failure is reported, and tried again.", func(in *input) { in.have.previous = previous{id: "old", state: stateFailed} },
			verdict{Conditions: "Ready=False/AttachmentFailed", Holds: "AttachmentFailed"}, create},
		"Rejected":           {"The owner is not asked twice.", reject, rejected, ""},
		"RejectedLongAgo":    {"A rejection outlasts AWS's record of it.", func(in *input) { reject(in); in.have.previous = previous{} }, rejected, ""},
		"RejectedThenEdited": {"An edit asks again.", func(in *input) { reject(in); in.want.SubnetCount = 2 }, verdict{}, create},
		"RejectedThenRetry":  {"A new retry token asks again.", func(in *input) { reject(in); in.want.retryToken = "again" }, verdict{}, create},
	})
}

func TestPlan(t *testing.T) {
	state := func(s string) func(*input) { return func(in *input) { in.have.State = s } }
	runCases(t, settled, ready, map[string]planCase{
		"Settled":     {"A match causes nothing, and unset options are left alone.", func(*input) {}, verdict{}, ""},
		"Pending":     {"AWS is creating it.", state("pending"), verdict{Conditions: "Ready=False/Creating", Busy: true}, ""},
		"Unaccepted":  {"A person is not polled quickly.", state(statePendingAcceptance), verdict{Conditions: "Ready=False/PendingAcceptance"}, ""},
		"RollingBack": {"Traffic flows during a rollback.", state(stateRollingBack), verdict{Warnings: "RollingBack", Busy: true}, ""},
		"Rejecting":   {"A rejection shows at once.", state(stateRejecting), verdict{Conditions: "Ready=False/Rejected", Busy: true}, ""},
		"Failing":     {"A failure shows at once.", state(stateFailing), verdict{Conditions: "Ready=False/AttachmentFailed", Busy: true}, ""},
		"Deleting":    {"Another's deletion is waited for.", state(stateDeleting), verdict{Conditions: "Ready=False/Unavailable", Busy: true}, ""},
		"Modifying": {"Only an available attachment is modified.", func(in *input) { in.have.State, in.want.IPv6Support = stateModifying, "enable" },
			verdict{Pending: "ipv6Support", Busy: true}, ""},

		"OtherGateway": {"Nothing is replaced.", func(in *input) { in.want.gateway = resolved("transitGatewayId", "tgw-2") },
			verdict{Holds: "ImmutableField", Pending: "transitGatewayId"}, ""},
		"OtherVPC": {"The subnets of a spec that means another VPC are not followed.", func(in *input) { in.want.vpc = resolved("vpcId", "another"); in.list("x1") },
			verdict{Holds: "ImmutableField", Pending: "vpcId"}, ""},
		"OneCall": {"Subnets and the options that differ go in one call.", func(in *input) {
			in.list("a2", "b1")
			in.want.DNSSupport, in.want.IPv6Support = "enable", "enable"
		}, verdict{Pending: "subnetIds ipv6Support"}, `modify +[a2] -[a1] {"" "" "enable" ""}`},
		"OptionsDespiteSubnets": {"Held subnets do not hold the options.", func(in *input) { in.list("x1"); in.want.ApplianceModeSupport = "enable" },
			subnetsHeld("SubnetNotInVPC", "subnetIds applianceModeSupport"), `modify +[] -[] {"enable" "" "" ""}`},
	})
}

func TestPassingStatesLeaveMemoryAsItIs(t *testing.T) {
	in := settled()
	in.memory = absent().plan().memory
	for _, in.have.State = range []string{"pending", stateAvailable, stateModifying, stateAvailable} {
		if got := in.plan().memory; got.Guard != in.memory.Guard {
			t.Errorf("%s: want the guard to stay %+v, got %+v", in.have.State, in.memory.Guard, got.Guard)
		}
	}
}

func TestPlanDeletion(t *testing.T) {
	cases := map[string]struct {
		reason, state string
		want          verdict
	}{
		"Available":  {"An attachment at rest is deleted.", stateAvailable, verdict{}},
		"Unaccepted": {"A request can be withdrawn.", statePendingAcceptance, verdict{}},
		"Modifying":  {"AWS refuses a deletion during a change.", stateModifying, verdict{Busy: true}},
		"Deleting":   {"A deletion is sent once.", stateDeleting, verdict{Busy: true}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := tc.want.Diff(planDeletion(&observation{State: tc.state}), ""); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}
