package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// A selectorStory is about a VPC with the subnets a1, a2, a3, b1, b2 and c1, whose
// letter is their zone. Each has an object of another provider.
type selectorStory struct {
	*attachmentStory
	ids     map[string]string
	subnets map[string]*harness.Target
	vpc     *harness.Target
}

// newSelectorStory labels a1 and b1 with set: blue.
func newSelectorStory(t *testing.T, options ...harness.Option) *selectorStory {
	t.Helper()
	s := &selectorStory{attachmentStory: newAttachmentStory(t, options...), ids: map[string]string{}, subnets: map[string]*harness.Target{}}
	vpc := s.aws.AddVPC(awssim.VPC{})
	s.vpc = s.Target(reference.VPC, "vpc", map[string]string{"role": "spoke"}, vpc.ID)
	for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
		s.ids[name] = s.aws.AddSubnet(awssim.Subnet{VPCID: vpc.ID, Zone: fixtures.NetworkRegion + name[:1]}).ID
		s.subnets[name] = s.Target(reference.Subnet, name, nil, s.ids[name])
	}
	s.label("blue", "a1", "b1")
	return s
}

// selectedAttachment begins a story with an attachment of the blue subnets.
func selectedAttachment(t *testing.T, patches ...string) *selectorStory {
	t.Helper()
	s := newSelectorStory(t)
	s.applySelector(patches...)
	s.settle(createAttachment)
	s.expectAttached("a1", "b1")
	return s
}

func selects(set string) string { return "subnetIdSelector: {matchLabels: {set: " + set + "}}" }

func (s *selectorStory) applySelector(patches ...string) {
	s.t.Helper()
	base := forProvider("subnetIds: null, vpcId: null, vpcIdSelector: {matchLabels: {role: spoke}}, " + selects("blue"))
	s.apply(append([]string{base}, patches...)...)
}

func (s *selectorStory) label(set string, names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.subnets[name].Merge("metadata: {labels: {set: " + set + "}}")
	}
}

func (s *selectorStory) idsOf(names ...string) []string {
	var ids []string
	for _, name := range names {
		ids = append(ids, s.ids[name])
	}
	slices.Sort(ids)
	return ids
}

// expectMatches waits until the provider has seen that these subnets match.
func (s *selectorStory) expectMatches(names ...string) {
	s.t.Helper()
	s.mg.Wait(func(live *ec2v1alpha1.TransitGatewayVPCAttachment) error {
		var got []string
		for _, ref := range live.Status.References {
			for _, target := range ref.Targets {
				if strings.HasPrefix(ref.Field, "subnet") {
					got = append(got, target.Value)
				}
			}
		}
		slices.Sort(got)
		return errors.Join(equal("matches", s.idsOf(names...), got), equal("generation", live.Generation, live.Status.ObservedGeneration))
	})
}

func (s *selectorStory) expectAttached(names ...string) {
	s.t.Helper()
	expectEqual(s.t, "the subnets in AWS", s.idsOf(names...), s.inAWS().SubnetIDs)
}

// expectMoveAtOnce expects one Modify without the clock moving.
func (s *selectorStory) expectMoveAtOnce(names ...string) {
	s.t.Helper()
	s.ExpectAWSWrites(modifyAttachment)
	s.settle()
	s.expectAttached(names...)
}

// expectMoveAfterTenSeconds expects one Modify, and no sooner.
func (s *selectorStory) expectMoveAfterTenSeconds(names ...string) {
	s.t.Helper()
	s.expectMatches(names...)
	s.expectTrue(v1alpha1.TypeReferencesResolved, ec2v1alpha1.ReasonSettling)
	s.expectTrue(xpv2.TypeSynced, "")
	s.Step(9 * time.Second)
	s.ExpectAWSWrites()
	s.Step(time.Second)
	s.expectMoveAtOnce(names...)
}

// expectSubnetsHeld checks that a hold lasts, and keeps the attachment as it is.
func (s *selectorStory) expectSubnetsHeld(reason xpv2.ConditionReason, mentions ...string) {
	s.t.Helper()
	s.expectFalse(v1alpha1.TypeReferencesResolved, reason, mentions...)
	s.Step(time.Hour)
	s.expectHold(reason, mentions...)
	s.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
	s.ExpectAWSWrites()
}

func TestEditThatAddsAndSwapsIsAppliedAtOnce(t *testing.T) {
	s := selectedAttachment(t)
	s.label("green", "a2", "b2", "c1")
	s.Polls(2)
	s.edit("subnetIdSelector: {matchLabels: null, matchExpressions: [{key: set, operator: In, values: [green]}]}")
	s.expectMoveAtOnce("a2", "b2", "c1")
}

func TestRelabellingIsAppliedAfterTenSeconds(t *testing.T) {
	s := selectedAttachment(t)
	s.label("blue", "a2")
	s.expectOneEvent(string(ec2v1alpha1.ReasonSubnetIgnored), s.ids["a2"])
	s.label("none", "a1")
	s.expectMatches("a2", "b1")
	s.Step(6 * time.Second)

	// Another result starts the wait anew, and a restart does not.
	s.label("blue", "c1")
	s.expectMatches("a2", "b1", "c1")
	s.RestartProvider()
	s.expectMoveAfterTenSeconds("a2", "b1", "c1")
}

func TestZoneIsDroppedOnlyByPermission(t *testing.T) {
	t.Parallel()
	t.Run("IDs", func(t *testing.T) {
		s := selectedAttachment(t)
		s.edit("subnetIdSelector: null, subnetIds: [" + s.ids["a1"] + "]")
		s.expectMoveAtOnce("a1")
	})
	t.Run("RefsThatAllResolve", func(t *testing.T) {
		s := selectedAttachment(t)
		s.edit("subnetIdSelector: null, subnetIdRefs: [{name: " + s.Name("a1") + "}, {name: missing}]")
		s.expectSubnetsHeld(v1alpha1.ReasonNoMatch, "missing")
		s.edit("subnetIdRefs: [{name: " + s.Name("a1") + "}]")
		s.expectMoveAtOnce("a1")
	})
	t.Run("SubnetCount", func(t *testing.T) {
		s := selectedAttachment(t)
		s.label("none", "b1")
		s.expectSubnetsHeld(ec2v1alpha1.ReasonZoneWouldBeLost, "us-west-1b", "subnetCount")
		s.edit("subnetCount: 1")
		s.expectMoveAtOnce("a1")
	})
	t.Run("EditOfTheSelector", func(t *testing.T) {
		s := selectedAttachment(t)
		s.label("green", "a2")
		s.edit(selects("green"))
		s.expectMoveAfterTenSeconds("a2")
	})
}

func TestPermissionIsSpent(t *testing.T) {
	t.Parallel()
	t.Run("ByApplying", func(t *testing.T) {
		s := selectedAttachment(t)
		s.label("green", "a2", "b2")
		s.Polls(2)
		s.edit(selects("green"))
		s.expectMoveAtOnce("a2", "b2")
		s.label("none", "b2")
		s.expectSubnetsHeld(ec2v1alpha1.ReasonZoneWouldBeLost)
	})
	t.Run("ByNoMatch", func(t *testing.T) {
		s := selectedAttachment(t)
		s.edit(selects("typo"))
		s.expectSubnetsHeld(v1alpha1.ReasonNoMatch)
		s.label("typo", "a2")
		s.expectSubnetsHeld(ec2v1alpha1.ReasonZoneWouldBeLost)
	})
	t.Run("NotByAMatchWithoutAnID", func(t *testing.T) {
		s := selectedAttachment(t)
		late := s.Target(reference.Subnet, "late", map[string]string{"set": "green"}, "")
		s.edit(selects("green"))
		s.expectSubnetsHeld(v1alpha1.ReasonTargetNotReady, late.Name())
		late.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, s.ids["a2"]) })
		s.expectMoveAfterTenSeconds("a2")
	})
}

func TestHoldKeepsTheSubnetsAndGoesOn(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		disturb func(s *selectorStory) (mention string)
		want    xpv2.ConditionReason
	}{
		"NoMatch": {want: v1alpha1.ReasonNoMatch, disturb: func(s *selectorStory) string {
			s.label("none", "a1", "b1")
			return "subnetIdSelector matches no Subnet"
		}},
		"MatchWithoutID": {want: v1alpha1.ReasonTargetNotReady, disturb: func(s *selectorStory) string {
			return s.Target(reference.Subnet, "new", map[string]string{"set": "blue"}, "").Name()
		}},
		"TargetVanished": {want: ec2v1alpha1.ReasonZoneWouldBeLost, disturb: func(s *selectorStory) string {
			s.subnets["b1"].Delete()
			return s.ids["b1"]
		}},
		"TwoInOneZone": {want: ec2v1alpha1.ReasonZoneConflict, disturb: func(s *selectorStory) string {
			s.label("blue", "a2", "a3")
			s.label("none", "a1")
			s.expectMatches("a2", "a3", "b1")
			return s.Name("a3")
		}},
		"AnotherVPC": {want: ec2v1alpha1.ReasonSubnetNotInVPC, disturb: func(s *selectorStory) string {
			return s.Target(reference.Subnet, "stranger", map[string]string{"set": "blue"}, fixtures.Subnet1).Name()
		}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			s := selectedAttachment(t)
			mention := tc.disturb(s)
			s.expectSubnetsHeld(tc.want, mention)

			// An edit of other fields is applied, and authorises nothing.
			s.edit("tags: {team: a}, dnsSupport: disable")
			s.ExpectAWSWrites("CreateTags", modifyAttachment)
			s.expectSubnetsHeld(tc.want, mention)
			s.expectAttached("a1", "b1")
		})
	}
}

func TestSubnetCountHoldsUntilThatManyMatch(t *testing.T) {
	s := newSelectorStory(t)
	s.applySelector(forProvider("subnetCount: 3"))
	s.expectHold(ec2v1alpha1.ReasonSubnetCountMismatch, "subnetCount is 3")
	s.ExpectAWSWrites()
	s.label("blue", "c1")
	s.settle(createAttachment)

	s.label("none", "a1")
	s.expectSubnetsHeld(ec2v1alpha1.ReasonSubnetCountMismatch)
	s.label("blue", "a2")
	s.expectMoveAfterTenSeconds("a2", "b1", "c1")
}

func TestRefusedSwapIsNotSplit(t *testing.T) {
	s := selectedAttachment(t)
	s.behave(awssim.EC2Behavior{RefuseSameZoneSwap: true})
	s.edit("subnetIdSelector: null, subnetIds: [" + s.ids["a2"] + ", " + s.ids["b1"] + "]")
	s.expectHold(v1alpha1.ReasonAWSRefused, "DuplicateSubnetsInSameZone", "does not remove and then add")
	s.ExpectAWSWrites(modifyAttachment)
	s.expectAttached("a1", "b1")
}

func TestImportHoldsWhileTheSelectorDisagrees(t *testing.T) {
	s := newSelectorStory(t)
	existing, err := s.aws.AddAttachment(awssim.Attachment{GatewayID: fixtures.Gateway, SubnetIDs: s.idsOf("a2", "b1")})
	must(t, err)
	s.applySelector(externalNamePatch(existing.ID), forProvider("applianceModeSupport: null"))
	s.ExpectAWSWrites("CreateTags")
	s.expectSubnetsHeld(ec2v1alpha1.ReasonImportMismatch, s.ids["a2"])

	s.edit("subnetCount: 2")
	s.expectMoveAtOnce("a1", "b1")
}

func TestSubnetTagSelector(t *testing.T) {
	s := newSelectorStory(t)
	tag := func(value string, names ...string) {
		for _, id := range s.idsOf(names...) {
			must(t, s.aws.EditSubnet(id, func(subnet *awssim.Subnet) { subnet.Tags = map[string]string{"tier": value} }))
		}
	}
	tag("transit*", "a2", "b2")
	tag("transit-old", "c1") // The star is no wildcard.
	s.aws.AddSubnet(awssim.Subnet{VPCID: fixtures.TestingVPC, Zone: "us-west-1c", Tags: map[string]string{"tier": "transit*"}})
	s.applySelector(forProvider(`subnetIdSelector: null, subnetTagSelector: {matchTags: {tier: "transit*"}}`))
	s.settle(createAttachment)
	s.expectAttached("a2", "b2")

	tag("none", "b2")
	s.expectSubnetsHeld(ec2v1alpha1.ReasonZoneWouldBeLost, "subnetTagSelector")
	tag("transit*", "b1")
	s.expectMoveAfterTenSeconds("a2", "b1")
}

func TestSubnetInAZoneThatGatewaysDoNotServe(t *testing.T) {
	s := newSelectorStory(t)
	must(t, s.aws.EditSubnet(s.ids["c1"], func(subnet *awssim.Subnet) { subnet.Unserved = true }))
	expectStalled := func() {
		t.Helper()
		s.expectHold(v1alpha1.ReasonAWSRefused, fixtures.NetworkRegion+"c")
		s.expectTrue(v1alpha1.TypeStalled, v1alpha1.ReasonAWSRefused)
	}
	s.label("red", "c1")
	s.applySelector(forProvider(selects("red")))
	expectStalled()
	s.edit(selects("blue"))
	s.settle(createAttachment, createAttachment)

	s.label("blue", "c1")
	s.expectMatches("a1", "b1", "c1")
	s.Step(time.Minute)
	expectStalled()
}

func TestSelectorPassesOverSubnetsThatCannotBeAttached(t *testing.T) {
	s := newSelectorStory(t)
	must(t, s.aws.EditSubnet(s.ids["c1"], func(subnet *awssim.Subnet) { subnet.IPv6Only = true }))
	must(t, s.aws.EditSubnet(s.ids["a2"], func(subnet *awssim.Subnet) { subnet.Zone = fixtures.NetworkRegion + "-lax-1a" }))
	s.label("blue", "c1", "a2")
	s.applySelector()
	expectMentions(t, fmt.Sprint(s.settle(createAttachment).Status.Warnings), string(ec2v1alpha1.ReasonSubnetIgnored), s.ids["c1"], s.ids["a2"])
	s.expectAttached("a1", "b1")
}
