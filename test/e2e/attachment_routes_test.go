package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/sets"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const (
	acceptAttachment   = "AcceptTransitGatewayVpcAttachment"
	associate          = "AssociateTransitGatewayRouteTable"
	disassociate       = "DisassociateTransitGatewayRouteTable"
	enablePropagation  = "EnableTransitGatewayRouteTablePropagation"
	disablePropagation = "DisableTransitGatewayRouteTablePropagation"

	production = fixtures.ProductionRouteTable
	staging    = fixtures.StagingRouteTable
)

// A spokeStory is about an attachment to the network account's gateway.
type spokeStory struct {
	*attachmentStory
	hub    *awssim.Region
	config *harness.Object[*v1alpha1.ClusterProviderConfig]
}

func newSpokeStory(t *testing.T, options ...harness.Option) *spokeStory {
	t.Helper()
	a := newAttachmentStory(t, options...)
	harness.Apply(a.World, harness.CredentialsSecret("network", a.AWS.AddKey(fixtures.NetworkAccount, awssim.Credentials{})))
	return &spokeStory{a, a.AWS.In(fixtures.NetworkAccount, fixtures.NetworkRegion), harness.Apply(a.World, a.ClusterConfig(a.Name("network"), "network"))}
}

func (s *spokeStory) applySpoke(fields string) {
	s.t.Helper()
	s.apply(forProvider("transitGatewayId: "+fixtures.SharedGateway+", gatewayOwner: {providerConfigRef: {name: "+s.config.Name()+"}}"), forProvider(fields))
}

func (s *spokeStory) expectTables(association string, propagations ...string) {
	s.t.Helper()
	inAWS := s.inAWS()
	expectEqual(s.t, "the tables in AWS", append([]string{association}, propagations...), append([]string{inAWS.RouteTable}, slices.Sorted(slices.Values(inAWS.Propagations))...))
}

func TestSpokeJoinsItsTablesFromOneManifest(t *testing.T) {
	s := newSpokeStory(t)
	s.behave(awssim.EC2Behavior{SlowPropagation: true, ShowDisassociated: true})
	first := s.Target(reference.TransitGatewayRouteTable, "production", map[string]string{"routes": "ours", "learns": "ours"}, production)
	second := s.Target(reference.TransitGatewayRouteTable, "staging", map[string]string{"learns": "ours", "also": "yes"}, staging)

	release := s.AWS.Hold(awssim.RouteTableAssociation)
	s.applySpoke("associationRouteTableIdSelector: {matchLabels: {routes: ours}}, propagationRouteTableIdSelector: {matchLabels: {learns: ours}}")
	s.ExpectAWSWrites(createAttachment, acceptAttachment, associate, enablePropagation, enablePropagation)
	s.expectFalse(xpv2.TypeReady, ec2v1alpha1.ReasonRoutesPending, production, staging)
	release()
	shown := s.settle().Status.AtProvider
	s.expectTables(production, production, staging)
	expectEqual(t, "the association", &ec2v1alpha1.Association{RouteTableID: production, State: "associated"}, shown.Association)
	expectEqual(t, "the propagations", []ec2v1alpha1.Propagation{{RouteTableID: production, State: "enabled"}, {RouteTableID: staging, State: "enabled"}}, shown.Propagations)

	// A relabel neither moves it nor disables anything.
	second.Merge("metadata: {labels: {routes: ours}}")
	first.Merge("metadata: {labels: {routes: null, learns: null}}")
	s.Step(time.Hour)
	s.expectHold(ec2v1alpha1.ReasonRouteTableBlocked, "it now resolves to "+staging, "no longer matches "+production)
	s.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
	s.ExpectAWSWrites()

	s.edit("associationRouteTableIdSelector: {matchLabels: {also: 'yes'}}, propagationRouteTableIdSelector: {matchLabels: {also: 'yes'}}")
	s.settle(disassociate, associate, disablePropagation)
	s.expectTables(staging, staging)

	// Drift is repaired.
	must(t, s.aws.EditAttachment(s.mg.ExternalName(), func(a *awssim.Attachment) { a.Propagations = nil }))
	s.ExpectAWSWrites(enablePropagation)
	s.settle()

	s.edit("propagationRouteTableIdSelector: null, propagationRouteTableIds: [" + staging + "]")
	s.settle()
	s.edit("propagationRouteTableIds: []")
	s.settle(disablePropagation)
	s.edit("associationRouteTableIdSelector: null, propagationRouteTableIds: null")
	s.settle()
	s.expectTables(staging)

	// The owner's tags are apart from the VPC account's, and only the provider's own are removed.
	s.edit("tags: {team: shop}, gatewayOwner: {tags: {Name: shop, tier: gold}}")
	s.settle("CreateTags", "CreateTags")
	s.edit("gatewayOwner: {tags: {tier: null}}")
	expectEqual(t, "the owner's tags", map[string]string{"Name": "shop"}, s.settle("DeleteTags").Status.AtProvider.GatewayOwnerTags)
	expectEqual(t, "the VPC account's tag", "", s.inAWS().Tags["tier"])

	needed := sets.New[string]()
	for _, call := range s.AWS.Calls(awssim.Filter{Service: awssim.EC2, Account: fixtures.NetworkAccount}) {
		needed.Insert(call.Action)
	}
	expectEqual(t, "the actions of the owner's policy", harness.DirectActions(s.ReadPolicy(fixtures.GatewayOwnerPolicy)), needed)
}

func TestSpokeLeavesTheDefaultTable(t *testing.T) {
	for name, behavior := range map[string]awssim.EC2Behavior{"AtOnce": {}, "Late": {LateDefaultAssociation: true, LateState: true}} {
		t.Run(name, func(t *testing.T) {
			s := newSpokeStory(t)
			s.behave(behavior)
			must(t, s.hub.EditGateway(fixtures.SharedGateway, func(g *awssim.Gateway) { g.NoDefaultAssociation, g.NoDefaultPropagation = false, false }))
			s.applySpoke("associationRouteTableId: " + production + ", transitGatewayDefaultRouteTablePropagation: false")
			s.StepUntil(func() error {
				inAWS := s.inAWS()
				return equal("the tables", []string{production, "associated"}, append([]string{inAWS.RouteTable, inAWS.AssociationState}, inAWS.Propagations...))
			})
			s.mg.Settle()
			expectMentions(t, s.mg.WaitForEvent(string(ec2v1alpha1.ReasonDefaultRouteTable)).Message, "does not ask for")
			expectEqual(t, "acceptances", 1, len(s.AWS.Calls(awssim.Filter{Operation: acceptAttachment})))
		})
	}
}

func TestTrueBesideNamedPropagationsSaysWhatItOpens(t *testing.T) {
	a := availableAttachment(t)
	a.edit("propagationRouteTableIds: [], transitGatewayDefaultRouteTablePropagation: true")
	a.expectOneEvent(string(ec2v1alpha1.ReasonDefaultRouteTable), a.inAWS().RouteTable, "can reach the VPC")
}

func TestMoveThatCouldNotEndIsNotBegun(t *testing.T) {
	a := availableAttachment(t)
	table := a.inAWS().RouteTable
	must(t, a.aws.EditGateway(fixtures.Gateway, func(g *awssim.Gateway) { g.RouteTables = []string{"tgw-rtb-0ddddddddddddddd1"} }))
	a.expectRefused("associationRouteTableId: "+production+", transitGatewayDefaultRouteTableAssociation: true", "one association")

	a.edit("associationRouteTableId: " + production)
	a.expectHold(v1alpha1.ReasonWaitingForDependency, production)
	denial := a.fail(associate, awssim.Deny(), 0)
	a.edit("associationRouteTableId: tgw-rtb-0ddddddddddddddd1")
	a.expectHold(v1alpha1.ReasonAWSRefused, "ec2:"+associate)
	a.ExpectAWSWrites()
	expectEqual(t, "the table", table, a.inAWS().RouteTable)

	denial.Remove()
	a.settle(disassociate, associate)
}

func TestMoveIsFinishedThoughItsFieldIsRemoved(t *testing.T) {
	s := newSpokeStory(t)
	s.applySpoke("associationRouteTableId: " + production)
	s.settle(createAttachment, acceptAttachment, associate)
	release := s.AWS.Hold(awssim.RouteTableAssociation)
	s.edit("associationRouteTableId: " + staging)
	s.ExpectAWSWrites(disassociate)

	s.edit("associationRouteTableId: null")
	s.Polls(2)
	release()
	s.ExpectAWSWrites(associate)
	s.settle()
	s.expectTables(staging)
}

func TestOldPropagationStaysUntilTheMoveIsComplete(t *testing.T) {
	s := newSpokeStory(t)
	s.applySpoke("associationRouteTableId: " + production + ", propagationRouteTableIds: [" + production + "]")
	s.settle(createAttachment, acceptAttachment, associate, enablePropagation)

	s.edit("associationRouteTableId: null, associationRouteTableIdRef: {name: " + s.Name("late") + "}, propagationRouteTableIds: [" + staging + "]")
	s.ExpectAWSWrites(enablePropagation)
	s.Step(time.Hour)
	s.expectTables(production, production, staging)

	s.Target(reference.TransitGatewayRouteTable, "late", nil, staging)
	s.settle(disassociate, associate, disablePropagation)
}

func TestInterruptedMoveEndsInATable(t *testing.T) {
	deleteWith := func(s *spokeStory, spec string) {
		s.mg.Merge("spec: {" + spec + "}")
		s.mg.Delete()
	}
	for name, tc := range map[string]struct {
		interrupt func(s *spokeStory)
		table     string
	}{
		"Orphaned": {func(s *spokeStory) { deleteWith(s, "deletionPolicy: Orphan") }, staging},
		"Observed": {func(s *spokeStory) { deleteWith(s, "managementPolicies: [Observe]"); s.mg.WaitGone() }, ""},
		"Mistyped": {func(s *spokeStory) { s.edit("associationRouteTableId: tgw-rtb-0eeeeeeeeeeeeeee1") }, staging},
		"Renamed": {func(s *spokeStory) {
			old := s.mg
			s.apply("metadata: {name: renamed}", forProvider("transitGatewayId: "+fixtures.SharedGateway))
			old.Delete()
		}, staging},
		"RevertedAndOrphaned": {func(s *spokeStory) {
			s.edit("associationRouteTableId: " + production)
			s.Run(time.Second)
			deleteWith(s, "deletionPolicy: Orphan")
		}, production},
		"OwnerMistyped": {func(s *spokeStory) { s.edit("gatewayOwner: {providerConfigRef: {name: no-such-config}}") }, staging},
		"BothRefused": {func(s *spokeStory) {
			s.fail(associate, awssim.Refuse(http.StatusBadRequest, "InvalidParameterValue", "no"), 3)
		}, production},
		"Refused": {func(s *spokeStory) {
			s.fail(associate, awssim.Refuse(http.StatusBadRequest, "InvalidParameterValue", "no"), 1)
		}, production},
		"TableDeleted": {func(s *spokeStory) {
			must(s.t, s.hub.EditGateway(fixtures.SharedGateway, func(g *awssim.Gateway) { g.RouteTableStates = map[string]string{staging: "deleted"} }))
		}, production},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSpokeStory(t, harness.WithPoll(time.Minute))
			s.applySpoke("associationRouteTableId: " + production)
			id := s.settle(createAttachment, acceptAttachment, associate).Status.AtProvider.ID
			release := s.AWS.Hold(awssim.RouteTableAssociation)
			s.edit("associationRouteTableId: " + staging)
			s.ExpectAWSWrites(disassociate)

			tc.interrupt(s)
			s.Run(time.Minute)
			release()
			s.Run(20 * time.Minute)
			inAWS, _ := s.aws.Attachment(id)
			expectEqual(t, "the table", tc.table, inAWS.RouteTable)
			expectEqual(t, "the object's existence", !strings.HasSuffix(name, "Orphaned") && name != "Observed", s.mg.Exists())
			expectEqual(t, "outages", 1, s.AWS.Count(awssim.Filter{Operation: disassociate, Applied: true}))
		})
	}
}

func TestGatewayOwnersConfig(t *testing.T) {
	s := newSpokeStory(t)
	s.UseManager()
	s.config.Merge("spec: {allowedNamespaces: [another]}")
	s.applySpoke("associationRouteTableId: " + production)
	s.expectHold(v1alpha1.ReasonConfigUnusable, "allowedNamespaces")

	s.config.Merge("spec: {allowedNamespaces: null, credentials: {secretRef: {name: " + harness.SecretName + "}}}")
	s.expectHold(ec2v1alpha1.ReasonAcceptanceBlocked, fixtures.NetworkAccount, awssim.Account)
	s.ExpectAWSWrites(createAttachment)

	s.config.Merge("spec: {credentials: {secretRef: {name: network}}}")
	s.settle(acceptAttachment, associate)
	s.config.Wait(func(live *v1alpha1.ClusterProviderConfig) error { return equal("users", 1, live.Status.Users) })

	// Deletion does not need it.
	s.config.Merge("spec: {allowedNamespaces: [another]}")
	s.mg.Delete()
	s.mg.WaitGone()
	s.ExpectAWSWrites(deleteAttachment)
}

func TestIdleSpokesShareTheirReads(t *testing.T) {
	t.Parallel()
	const spokes, polls = 40, 20
	w := harness.New(t, harness.WithPoll(time.Minute))
	site := fixtures.NewSite(w.AWS, awssim.Account, "us-east-1")
	gateway := site.AddGateway(awssim.Gateway{NoDefaultAssociation: true, NoDefaultPropagation: true, RouteTables: []string{production, staging}})
	for n := range spokes {
		mg := site.NewAttachment(fmt.Sprint("spoke", n))
		p := &mg.Spec.ForProvider
		p.TransitGatewayID, p.AssociationRouteTableID, p.PropagationRouteTableIDs = gateway.ID, production, []string{production, staging}
		harness.Apply(w, mg)
	}
	w.Settle()
	// A table's shared answer may be from before the last spoke joined, until it expires.
	w.Run(11 * time.Minute)

	w.AWS.ResetCalls()
	w.Run(polls * time.Minute)
	perInterval := map[string]float64{}
	for operation, count := range w.AWS.Counts(awssim.Filter{}) {
		perInterval[operation] = float64(count) / polls
	}
	const shared, tenth = 2, 0.1 + 1.0/(polls-1)
	expectAtMost(t, map[string]float64{
		"DescribeTransitGatewayVpcAttachments": shared, "DescribeTransitGatewayAttachments": shared, "DescribeSubnets": shared,
		"DescribeTransitGateways": tenth, "GetTransitGatewayRouteTablePropagations": 2 * tenth,
	}, perInterval)
}

func TestTerminatingSubnetGivesWayToItsSuccessor(t *testing.T) {
	s := selectedAttachment(t)
	old := s.subnets["a1"]
	old.Merge("metadata: {finalizers: [example.org/in-use]}")
	old.Delete()
	s.expectHold(ec2v1alpha1.ReasonZoneWouldBeLost, old.Name(), "cannot delete a subnet while it is attached")

	s.label("blue", "a2")
	s.StepUntil(func() error { return equal("subnets", s.idsOf("a2", "b1"), s.inAWS().SubnetIDs) })
	s.settle(modifyAttachment)
	old.Patch("metadata: {finalizers: null}")
}

func TestObjectOfTheGatewaysOwnerLeavesASpokeAlone(t *testing.T) {
	s := newSpokeStory(t)
	s.applySpoke("associationRouteTableId: " + production)
	s.settle(createAttachment, acceptAttachment, associate)
	spoke := s.mg

	s.Restrict(fixtures.NetworkAccount, slices.Concat(s.KindsPolicy(), s.ReadPolicy(fixtures.GatewayOwnerPolicy)))
	s.apply("metadata: {name: hub}", externalNamePatch(spoke.ExternalName()), "spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "+s.config.Name()+"}}",
		forProvider("transitGatewayId: "+fixtures.SharedGateway+", propagationRouteTableIds: ["+staging+"]"))
	s.expectHold(v1alpha1.ReasonOwnedByAnother, spoke.Name())
	s.mg.Delete()
	s.mg.WaitGone()
	s.ExpectAWSWrites()
}

func TestMendedConfigOfTheOwnerIsTriedAtOnce(t *testing.T) {
	s := newSpokeStory(t)
	s.fail(acceptAttachment, awssim.Deny(), 1)
	s.applySpoke("associationRouteTableId: " + production)
	s.expectHold(v1alpha1.ReasonAWSRefused, acceptAttachment)
	s.ExpectAWSWrites(createAttachment, acceptAttachment)

	harness.Apply(s.World, harness.CredentialsSecret("network", s.AWS.AddKey(fixtures.NetworkAccount, awssim.Credentials{})))
	s.ExpectAWSWrites(acceptAttachment, associate)
	s.settle()
}

func TestReadyFollowsTheAssociationWithoutTheOwner(t *testing.T) {
	s := newSpokeStory(t)
	s.applySpoke("associationRouteTableId: " + production)
	s.settle(createAttachment, acceptAttachment, associate)

	s.config.Merge("spec: {allowedNamespaces: [another]}")
	s.expectHold(v1alpha1.ReasonConfigUnusable)
	must(t, s.aws.EditAttachment(s.mg.ExternalName(), func(a *awssim.Attachment) { a.RouteTable, a.AssociationState = "", "" }))
	s.expectFalse(xpv2.TypeReady, ec2v1alpha1.ReasonRoutesPending, production)
}
