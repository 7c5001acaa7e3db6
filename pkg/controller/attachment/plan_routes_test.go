package attachment

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/plantest"
)

const (
	blocked  = "RouteTableBlocked"
	unrouted = "Ready=False/RoutesPending"

	sendAccept       = string(accept)
	sendAssociate    = string(associate) + " "
	sendDisassociate = string(disassociate) + " "
	sendEnable       = string(enablePropagation) + " "
	sendDisable      = string(disablePropagation) + " "
)

// onOwnGateway returns an attachment that is in no table. The gateway's defaults are off.
func onOwnGateway() *input {
	in := settled()
	in.want.account, in.want.uid, in.have.VPCOwnerID, in.have.Tags = "spoke", "uid", "spoke", map[string]string{v1alpha1.TagKeyUID: "uid"}
	in.have.TransitGateway = &gateway{OwnerID: "spoke", DefaultRouteTableAssociation: "disable", AssociationDefaultRouteTableID: "rtb-a", PropagationDefaultRouteTableID: "rtb-p"}
	tables := map[string]routeTable{"rtb-far": {"tgw-2", stateAvailable}, "rtb-new": {"tgw", "pending"}}
	for _, table := range []string{"rtb-a", "rtb-p", "red", "green", "blue"} {
		tables[table] = routeTable{"tgw", stateAvailable}
	}
	in.have.routes = &routes{caller: "spoke", clearance: &clearance{tables: tables}}
	return in
}

func (in *input) share() { in.have.TransitGateway.OwnerID = "hub" }

func (in *input) throughOwner() {
	in.share()
	in.want.GatewayOwner, in.have.routes.caller, in.have.routes.clearance.ownersView = &ec2v1alpha1.GatewayOwner{}, "hub", in.have.DeepCopy()
}

func (in *input) associated(table string) {
	in.have.Association = &association{RouteTableID: table, State: stateAssociated}
}

func (in *input) propagates(tables ...string) {
	in.have.Propagations = nil
	for _, table := range tables {
		in.have.Propagations = append(in.have.Propagations, ec2v1alpha1.Propagation{RouteTableID: table, State: stateEnabled})
	}
}

func (in *input) associateWith(table string) {
	in.want.AssociationRouteTableID, in.want.association = table, resolved("association", table)
}

func (in *input) propagateTo(tables ...string) {
	in.want.PropagationRouteTableIDs, in.want.propagation = append([]string{}, tables...), resolved("propagation", tables...)
}

// matching returns a selector and its result. A new label is an edit.
func matching(field, label string, tables ...string) (*v1alpha1.Selector, reference.Result) {
	result := reference.Result{Source: reference.FromSelector, Field: field, Values: tables}
	if len(tables) == 0 {
		result.Problem = &reference.Problem{Reason: v1alpha1.ReasonNoMatch}
	}
	return &v1alpha1.Selector{MatchLabels: map[string]string{"set": label}}, result
}

func (in *input) selectsAssociation(label string, tables ...string) {
	in.want.AssociationRouteTableIDSelector, in.want.association = matching("association", label, tables...)
}

func (in *input) selectsPropagations(label string, tables ...string) {
	in.want.PropagationRouteTableIDSelector, in.want.propagation = matching("propagation", label, tables...)
}

func TestPlanDefaultTables(t *testing.T) {
	const field, both = defaultAssociationField, defaultAssociationField + " " + defaultPropagationField
	unlinked := func() *input {
		in := onOwnGateway()
		in.want.TransitGatewayDefaultRouteTableAssociation = new(true)
		return in
	}
	keepOut := func(in *input) { in.want.TransitGatewayDefaultRouteTableAssociation = new(false) }
	runCases(t, unlinked, ready, map[string]planCase{
		"Matching": {"A match causes nothing.", func(in *input) { in.associated("rtb-a") }, verdict{}, ""},
		"On": {"Each link has its own call and table.", func(in *input) { in.want.TransitGatewayDefaultRouteTablePropagation = new(true) },
			verdict{Pending: both}, sendAssociate + "rtb-a " + sendEnable + "rtb-p"},
		"Off": {"False undoes a link.", func(in *input) {
			keepOut(in)
			in.want.TransitGatewayDefaultRouteTablePropagation = new(false)
			in.associated("rtb-a")
			in.propagates("rtb-p")
		}, verdict{Pending: both}, sendDisassociate + "rtb-a " + sendDisable + "rtb-p"},
		"Changing": {"A link that is changing is waited for.", func(in *input) { in.have.Association = &association{State: "associating"} }, verdict{Busy: true}, ""},
		"Unreadable": {"What cannot be read is not changed.", func(in *input) { in.have.TransitGateway, in.have.routes.failure = nil, &outcome.Hold{Reason: blocked} },
			verdict{Holds: blocked}, ""},
		"NoDefault": {"A gateway may have no default table.", func(in *input) { in.have.TransitGateway.AssociationDefaultRouteTableID = "" },
			verdict{Holds: blocked, Pending: field}, ""},
		"OtherTable":  {"Another association is never replaced.", func(in *input) { in.associated("red") }, verdict{Holds: blocked, Pending: field}, ""},
		"AfterModify": {"Routes wait for a Modify.", func(in *input) { in.list("a1") }, verdict{Pending: "subnetIds " + field}, "modify +[] -[b1]"},

		"SpokeTrue":    {"True cannot apply from a spoke.", (*input).share, verdict{Warnings: "DefaultRouteTable"}, ""},
		"SpokeKeptOut": {"False may hold all the same.", func(in *input) { in.share(); keepOut(in); in.associated("red") }, verdict{}, ""},
		"SpokeInside":  {"Or be seen not to.", func(in *input) { in.share(); keepOut(in); in.associated("rtb-a") }, verdict{Holds: blocked, Pending: field}, ""},
		"SpokeUnshared": {"Of a gateway that is no longer shared, it cannot tell.", func(in *input) {
			in.have.TransitGateway = &gateway{OwnerID: "hub"}
			keepOut(in)
			in.associated("rtb-a")
		}, verdict{Warnings: "DefaultRouteTable"}, ""},
		"SpokePropagation": {"Nor does it see propagations.", func(in *input) {
			in.share()
			in.want.TransitGatewayDefaultRouteTableAssociation, in.want.TransitGatewayDefaultRouteTablePropagation = nil, new(false)
		}, verdict{Warnings: "DefaultRouteTable"}, ""},
		"OwnerAsCaller": {"The caller's account counts, not the VPC's.", func(in *input) { in.have.VPCOwnerID = "another" }, verdict{Pending: field}, sendAssociate + "rtb-a"},
		"ThroughOwner":  {"The owner's config serves these fields too.", (*input).throughOwner, verdict{Pending: field}, sendAssociate + "rtb-a"},
	})
}

func TestPlanAssociation(t *testing.T) {
	const field = "association"
	asked := func() *input {
		in := onOwnGateway()
		in.associateWith("red")
		return in
	}
	due, held := verdict{Conditions: unrouted, Pending: field}, verdict{Conditions: unrouted, Pending: field, Holds: blocked}
	reach := func(in *input) { in.associated("red"); in.after(time.Hour) }
	selectRed := func(in *input) { in.selectsAssociation("prod", "red"); reach(in) }
	// leave gets to the middle of a move from red to green.
	leave := func(in *input) {
		reach(in)
		in.associateWith("green")
		in.after(0)
		in.have.Association = nil
		in.after(0)
	}
	runCases(t, asked, ready, map[string]planCase{
		"None":         {"An attachment in no table is associated.", func(*input) {}, due, sendAssociate + "red"},
		"Associating":  {"Ready waits for AWS.", func(in *input) { in.have.Association = &association{RouteTableID: "red", State: "associating"} }, verdict{Conditions: unrouted, Pending: field, Busy: true}, ""},
		"Reached":      {"A match causes nothing.", reach, verdict{}, ""},
		"FromDefault":  {"The default table is left when the field is first set.", func(in *input) { in.associated("rtb-a") }, due, sendDisassociate + "rtb-a"},
		"Foreign":      {"Another tool's table is not.", func(in *input) { in.associated("blue") }, held, ""},
		"PutBack":      {"Nor the default one, later.", func(in *input) { reach(in); in.associated("rtb-a") }, held, ""},
		"PolicyTable":  {"Nor a policy table.", func(in *input) { in.have.Association = &association{PolicyTableID: "policy", State: stateAssociated} }, held, ""},
		"Edited":       {"An edit moves it.", func(in *input) { reach(in); in.associateWith("green") }, due, sendDisassociate + "red"},
		"EditedUnseen": {"Also if the provider never saw it arrive.", func(in *input) { in.after(0); in.associated("red"); in.associateWith("green") }, due, sendDisassociate + "red"},
		"OtherGateway": {"No table is left for one of another gateway.", func(in *input) { reach(in); in.associateWith("rtb-far") }, held, ""},
		"NotThere": {"Nor for one that is not there yet.", func(in *input) { reach(in); in.associateWith("rtb-new") },
			verdict{Conditions: unrouted, Pending: field, Holds: "WaitingForDependency/waiting"}, ""},
		"PropagationFirst": {"The new propagations come first.", func(in *input) { reach(in); in.associateWith("green"); in.propagateTo("green") },
			verdict{Conditions: unrouted, Pending: "propagation " + field}, sendEnable + "green"},
		"Contradiction": {"Two fields do not fight.", func(in *input) {
			in.associateWith("rtb-a")
			in.want.TransitGatewayDefaultRouteTableAssociation = new(false)
		}, held, ""},
		"Removed": {"Removing the field resets nothing.", func(in *input) {
			reach(in)
			in.want.AssociationRouteTableID, in.want.association = "", reference.Result{}
		}, verdict{}, ""},

		"Relabelled": {"A relabel is a hold, and traffic goes on.", func(in *input) { selectRed(in); in.selectsAssociation("prod", "green") }, verdict{Pending: field, Holds: blocked}, ""},
		"NoMatch":    {"So it does with an empty match.", func(in *input) { selectRed(in); in.selectsAssociation("prod") }, verdict{}, ""},
		"Reselected": {"An edit of the selector moves it.", func(in *input) { selectRed(in); in.selectsAssociation("test", "green") }, due, sendDisassociate + "red"},
		"EditSpent": {"An edit that matches nothing allows no later relabel.", func(in *input) {
			selectRed(in)
			in.selectsAssociation("test")
			in.after(settleTime)
			in.after(0)
			in.selectsAssociation("test", "green")
		}, verdict{Pending: field, Holds: blocked}, ""},
		"MoveEnds": {"A move that has begun ends, whatever the selector says by then.", func(in *input) {
			selectRed(in)
			in.selectsAssociation("test", "green")
			in.after(0)
			in.have.Association = nil
			in.selectsAssociation("test")
		}, due, sendAssociate + "green"},
		"ModifyWaits": {"No Modify draws a move out.", func(in *input) {
			in.have.Association = &association{RouteTableID: "rtb-a", State: stateDisassociating}
			in.list("a1")
		},
			verdict{Conditions: unrouted, Pending: "subnetIds " + field, Busy: true}, ""},

		"ModifyWaitsForAssociate": {"Not before the new table has been joined, either.", func(in *input) { leave(in); in.list("a1") },
			verdict{Conditions: unrouted, Pending: "subnetIds " + field}, sendAssociate + "green"},
		"VPCUnresolved": {"Nor does a reference stop it.", func(in *input) { leave(in); in.want.vpc = unresolved(reference.FromSelector) }, due, sendAssociate + "green"},
		"Rival":         {"A table that another tool puts back is not left again.", func(in *input) { leave(in); in.associated("red") }, held, ""},
		"RivalThenEdit": {"Until the next edit.", func(in *input) { leave(in); in.associated("red"); in.associateWith("blue") }, due, sendDisassociate + "red"},
		"Reverted": {"Our own association may show only after a revert.", func(in *input) {
			leave(in)
			in.associateWith("red")
			in.after(0)
			in.associated("green")
		}, due, sendDisassociate + "green"},
		"Recreated": {"With no table to lose, a new match is followed.", func(in *input) {
			selectRed(in)
			in.have.Association = nil
			in.selectsAssociation("prod", "green")
		}, due, sendAssociate + "green"},
		"PropagationLate": {"A move waits for propagations that do not resolve yet.", func(in *input) { reach(in); in.associateWith("green"); in.selectsPropagations("late") }, due, ""},
		"EditedToLate": {"Ready waits for an edit that does not resolve yet.", func(in *input) { reach(in); in.selectsAssociation("late") },
			verdict{Conditions: unrouted, Recheck: settleTime}, ""},
		"Terminating":   {"A table that is being deleted is not joined.", func(in *input) { in.want.association.Terminating = []string{"red"} }, held, ""},
		"InTerminating": {"One that waits for us is named.", func(in *input) { reach(in); in.want.association.Terminating = []string{"red"} }, verdict{Holds: blocked}, ""},
		"DefaultPropagation": {"The gateway's default propagation is told of for good.", func(in *input) { reach(in); in.have.TransitGateway.DefaultRouteTablePropagation = enable },
			verdict{Warnings: "DefaultRouteTable"}, ""},

		"Spoke":        {"A spoke cannot associate.", (*input).share, held, ""},
		"SpokeReached": {"But it sees that the owner has.", func(in *input) { in.share(); reach(in) }, verdict{}, ""},
	})
}

func TestPlanPropagations(t *testing.T) {
	const field = "propagation"
	// enabled returns an attachment for which the provider has enabled red and green, and another tool blue.
	enabled := func() *input {
		in := onOwnGateway()
		in.selectsPropagations("prod", "green", "red")
		in.propagates("blue", "green", "red")
		in.memory.Propagation.Enabled = []string{"green", "red"}
		in.after(time.Hour)
		return in
	}
	differs := verdict{Pending: field}
	runCases(t, enabled, ready, map[string]planCase{
		"Settled":  {"Another tool's propagation is left alone.", func(*input) {}, verdict{}, ""},
		"Missing":  {"A named table is enabled, and Ready waits.", func(in *input) { in.propagates("red") }, verdict{Conditions: unrouted, Pending: field}, sendEnable + "green"},
		"Enabling": {"Once.", func(in *input) { in.have.Propagations[1].State = "enabling" }, verdict{Conditions: unrouted, Pending: field, Busy: true}, ""},
		"Listed":   {"A list drops what we have enabled.", func(in *input) { in.propagateTo("red") }, differs, sendDisable + "green"},
		"Emptied":  {"An empty one drops all of that.", func(in *input) { in.propagateTo() }, differs, sendDisable + "green " + sendDisable + "red"},
		"Removed": {"Removing the field resets nothing, then or later.", func(in *input) {
			in.want.PropagationRouteTableIDSelector, in.want.propagation = nil, reference.Result{}
			in.after(0)
			in.propagateTo()
		}, verdict{}, ""},
		"MakeFirst": {"Nothing is dropped before the new tables work.", func(in *input) { in.propagateTo("red", "rtb-new") },
			verdict{Conditions: unrouted, Pending: field, Holds: "WaitingForDependency/waiting"}, ""},
		"MoveFirst": {"Nor before a move has ended.", func(in *input) {
			in.associateWith("green")
			in.associated("green")
			in.after(0)
			in.associateWith("red")
			in.propagateTo("red")
		}, verdict{Conditions: unrouted, Pending: field + " association"}, sendDisassociate + "green"},
		"NotShownYet": {"One that AWS shows late is still ours to drop.", func(in *input) {
			in.memory.Propagation.enable("blue", in.now)
			in.propagates("green", "red")
			in.propagateTo("green", "red")
			in.after(time.Second)
			in.propagates("blue", "green", "red")
		}, differs, sendDisable + "blue"},
		"EditedToLate": {"Ready waits for an edit that does not resolve yet.", func(in *input) { in.selectsPropagations("late") }, verdict{Conditions: unrouted, Recheck: settleTime}, ""},
		"Terminating":  {"A table that waits for us is named.", func(in *input) { in.want.propagation.Terminating = []string{"red"} }, verdict{Holds: blocked}, ""},
		"Relabelled":   {"A lost match is a hold.", func(in *input) { in.selectsPropagations("prod", "red"); in.after(time.Hour) }, verdict{Pending: field, Holds: blocked}, ""},
		"NoMatch":      {"No match at all changes nothing.", func(in *input) { in.selectsPropagations("prod") }, verdict{}, ""},
		"NeverMatched": {"Unless there never was one.", func(in *input) { in.memory = memory{}; in.selectsPropagations("prod") }, verdict{Conditions: unrouted}, ""},
		"Settling":     {"An edit's result must stand.", func(in *input) { in.selectsPropagations("test", "red") }, verdict{Pending: field, Busy: true, Recheck: settleTime}, ""},
		"Reselected":   {"Then it drops a table.", func(in *input) { in.selectsPropagations("test", "red"); in.after(settleTime) }, differs, sendDisable + "green"},
		"EditSpent": {"An edit that drops nothing allows no later loss.", func(in *input) {
			in.selectsPropagations("test", "green", "red")
			in.after(time.Second)
			in.selectsPropagations("test", "red")
			in.after(time.Hour)
		}, verdict{Pending: field, Holds: blocked}, ""},
		"Default": {"The default table is not disabled unasked.", func(in *input) { in.propagates("green", "red", "rtb-p") }, verdict{Warnings: "DefaultRouteTable"}, ""},
		"KeptDefault": {"Nor while the other field asks for it.", func(in *input) {
			in.propagates("green", "red", "rtb-p")
			in.memory.Propagation.enable("rtb-p", in.now)
			in.want.TransitGatewayDefaultRouteTablePropagation = new(true)
		}, verdict{Warnings: "DefaultRouteTable"}, ""},
		"Contradiction": {"Two fields do not fight.", func(in *input) {
			in.propagateTo("green", "red", "rtb-p")
			in.want.TransitGatewayDefaultRouteTablePropagation = new(false)
		}, verdict{Conditions: unrouted, Pending: field, Holds: blocked}, ""},
		"Spoke": {"A spoke cannot propagate.", func(in *input) { in.share(); in.propagates() }, verdict{Conditions: unrouted, Holds: blocked}, ""},
	})
}

func TestPlanAcceptance(t *testing.T) {
	const field = "gatewayOwner"
	unaccepted := func() *input {
		in := onOwnGateway()
		in.have.State = statePendingAcceptance
		in.throughOwner()
		return in
	}
	view := func(edit func(*observation)) func(*input) {
		return func(in *input) { edit(in.have.routes.clearance.ownersView) }
	}
	due, held := verdict{Pending: field}, verdict{Pending: field, Holds: "AcceptanceBlocked"}
	runCases(t, unaccepted, "Ready=False/PendingAcceptance", map[string]planCase{
		"Due":          {"The object's own attachment is accepted.", func(*input) {}, due, sendAccept},
		"NotAsked":     {"Only on request.", func(in *input) { in.want.GatewayOwner = nil }, verdict{}, ""},
		"Unchecked":    {"And never before the owner's view has been read.", func(in *input) { in.have.routes.clearance = nil }, due, ""},
		"NotTheOwner":  {"The config must be the owner's.", func(in *input) { in.have.routes.caller = "third" }, held, ""},
		"OtherVPC":     {"It must see the spec's VPC.", view(func(o *observation) { o.VPCID = "another" }), held, ""},
		"OtherGateway": {"And gateway.", view(func(o *observation) { o.TransitGatewayID = "tgw-2" }), held, ""},
		"OtherAccount": {"And the object's own account.", func(in *input) { in.want.account = "third" }, held, ""},
		"OtherSpec": {"A spec that means another VPC accepts nothing.", func(in *input) { in.want.vpc = resolved("vpcId", "another") },
			verdict{Pending: "vpcId " + field, Holds: "ImmutableField"}, ""},
		"Unresolved": {"Nor one that may.", func(in *input) { in.want.vpc = unresolved(reference.FromRefs) }, due, ""},
		"Untagged":   {"An imported attachment gets our tag first.", func(in *input) { in.have.Tags = nil }, due, ""},
		"NotShown": {"The owner may see it late.", func(in *input) { in.have.routes.clearance.ownersView = nil },
			verdict{Pending: field, Holds: "WaitingForDependency/waiting", Busy: true}, ""},
		"Accepted":      {"A stale read accepts nothing twice.", view(func(o *observation) { o.State = "pending" }), verdict{Pending: field, Busy: true}, ""},
		"JustRejected":  {"Nor what the owner has just rejected.", view(func(o *observation) { o.State = stateRejected }), verdict{Pending: field, Busy: true}, ""},
		"SeenRejecting": {"Nor what was ever seen to be.", func(in *input) { in.memory.Rejection.ID = in.have.ID }, held, ""},
		"Defaults": {"Tables that were not asked for are told of.", func(in *input) {
			in.associateWith("red")
			in.have.TransitGateway.DefaultRouteTableAssociation, in.have.TransitGateway.DefaultRouteTablePropagation = enable, enable
		}, verdict{Pending: field, Warnings: "DefaultRouteTable DefaultRouteTable"}, sendAccept},
		"DefaultsAskedFor": {"Those that were are not.", func(in *input) {
			in.associateWith("rtb-a")
			in.propagateTo("rtb-p")
			in.have.TransitGateway.DefaultRouteTableAssociation, in.have.TransitGateway.DefaultRouteTablePropagation = enable, enable
		}, due, sendAccept},
	})
}

func TestStoredRoutesKeepTheirForm(t *testing.T) {
	in := onOwnGateway()
	in.associateWith("red")
	in.associated("red")
	in.want.PropagationRouteTableIDRefs = []v1alpha1.Reference{{Name: "a"}}
	in.want.propagation = reference.Result{Source: reference.FromRefs}
	in.memory.Propagation.Enabled, in.want.propagation.Values = []string{"red"}, []string{"red"}
	in.propagates("red")
	text, err := json.Marshal(in.plan().memory)
	_, got, _ := strings.Cut(string(text), `"association":`)
	const want = `{"source":"589cced1cf339303c94c078cb0666035","target":"red","reached":"red"},"propagation":{"enabled":["red"],"reached":true,` +
		`"guard":{"spec":"f856ec67579622eac410136c6b61f3c1","candidate":{"result":"589cced1cf339303c94c078cb0666035","since":"2026-01-01T00:00:00Z"}}}}`
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v, and -want +got:\n%s", err, diff)
	}
}

func TestForgedMemoryCausesNoPanic(t *testing.T) {
	in := onOwnGateway()
	in.associated("red")
	in.associateWith("green")
	in.selectsPropagations("a", "blue")
	in.list("a1")
	plantest.SurvivesForgedMemory(t, plan(in.want, in.have, in.memory, in.now).memory, func(m memory) { plan(in.want, in.have, m, in.now) })
}
