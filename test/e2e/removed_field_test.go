package e2e

import (
	"testing"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// expectUnmanaged waits for a NoLongerManaged warning with the mentions, or without mentions for none.
func (s *story[T]) expectUnmanaged(mentions ...string) {
	s.t.Helper()
	var message string
	for _, w := range s.mg.Settle().GetManagedStatus().Warnings {
		if w.Reason == v1alpha1.ReasonNoLongerManaged {
			message += w.Message
		}
	}
	expectEqual(s.t, "whether there is a warning: "+message, len(mentions) > 0, message != "")
	expectMentions(s.t, message, mentions...)
}

func TestRevertedConfigurationIsReported(t *testing.T) {
	a := activeAddon(t, forProvider("configurationValues: null"))
	a.edit("configuration: {replicas: 0}")
	a.settle("UpdateAddon")
	a.edit("configuration: null")
	a.expectUnmanaged("configuration", `"{}"`)
	a.expectOneEvent(string(v1alpha1.ReasonNoLongerManaged))
	expectMentions(t, newPlanner(t, a.World, "reviewer").run("", plan.Request{}).Text(false), "was removed")

	a.edit("configurationValues: '{}'")
	a.settle("UpdateAddon")
	a.edit("configurationValues: null")
	a.expectUnmanaged()
}

func TestRevertedOptionIsReportedUntilARequest(t *testing.T) {
	a := availableAttachment(t, forProvider("applianceModeSupport: enable"))
	a.retry("before")
	a.settle()
	a.edit("applianceModeSupport: null")
	a.mg.DropStatus()
	a.expectUnmanaged("applianceModeSupport", "set it to disable")
	a.retry("after")
	a.expectUnmanaged()
	a.ExpectAWSWrites()
}

func TestDroppedPropagationOfSomeoneElseIsReported(t *testing.T) {
	s := newSpokeStory(t)
	s.applySpoke("propagationRouteTableIds: [" + production + "]")
	s.settle(createAttachment, acceptAttachment, enablePropagation)
	must(t, s.aws.EditAttachment(s.mg.ExternalName(), func(a *awssim.Attachment) { a.Propagations = []string{production, staging} }))
	s.edit("propagationRouteTableIds: [" + production + ", " + staging + "]")
	s.settle()

	s.edit("propagationRouteTableIds: []")
	s.settle(disablePropagation)
	s.expectUnmanaged(staging, "disable-transit-gateway-route-table-propagation")
	must(t, s.aws.EditAttachment(s.mg.ExternalName(), func(a *awssim.Attachment) { a.Propagations = nil }))
	s.Step(day)
	s.Polls(11)
	s.expectUnmanaged()
}

func TestRevertedTypoIsNotReported(t *testing.T) {
	a := availableAttachment(t)
	a.edit("associationRouteTableId: " + mistypedTable + ", propagationRouteTableIds: [" + mistypedTable + "]")
	a.expectHold(v1alpha1.ReasonWaitingForDependency)
	a.edit("associationRouteTableId: null, propagationRouteTableIds: null")
	a.expectUnmanaged()
}

func TestEditThatComesWithARenameIsApplied(t *testing.T) {
	s := newSpokeStory(t)
	s.applySpoke("applianceModeSupport: enable, propagationRouteTableIds: [" + production + "]")
	s.settle(createAttachment, acceptAttachment, enablePropagation)

	old := s.mg
	s.apply("metadata: {name: renamed}", forProvider("applianceModeSupport: null, transitGatewayId: "+fixtures.SharedGateway+
		", gatewayOwner: {providerConfigRef: {name: "+s.config.Name()+"}}, propagationRouteTableIds: ["+staging+"]"))
	old.Delete()
	old.WaitGone()
	s.expectUnmanaged("applianceModeSupport")
	s.expectTables("", staging)
}
