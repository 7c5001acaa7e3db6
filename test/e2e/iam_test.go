package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim/iam"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// These stories narrow cluster/iam in the ways that the docs describe.

const (
	describeCertificate = "acm:DescribeCertificate"
	listCertificateTags = "acm:ListTagsForCertificate"

	isOurs = `{"StringEquals": {"aws:ResourceTag/team": "a"}}`
	always = "{}"
)

var ourTag = forProvider("tags: {team: a}")

// allow returns a policy of one statement.
func allow(t *testing.T, resource, condition string, actions ...string) iam.Policy {
	t.Helper()
	list, err := json.Marshal(actions)
	must(t, err)
	policy, err := iam.Parse(fmt.Appendf(nil,
		`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": %s, "Resource": %q, "Condition": %s}]}`, list, resource, condition))
	must(t, err)
	return policy
}

// narrow returns a policy in which some actions are allowed only on a resource, under a condition.
func narrow(t *testing.T, policy iam.Policy, resource, condition string, actions ...string) iam.Policy {
	t.Helper()
	return append(policy.Without(actions...), allow(t, resource, condition, actions...)...)
}

// readOnlyOurs puts a condition on ACM's reads, which ourTag meets.
func (c *certificateStory) readOnlyOurs(denied ...string) {
	c.t.Helper()
	c.Restrict(awssim.Account, narrow(c.t, c.KindsPolicy(), iam.Any, isOurs, describeCertificate, listCertificateTags), denied...)
}

func TestKindLivesWithoutTheStatementsOfOtherFeatures(t *testing.T) {
	sids := map[string][]string{
		"Certificate":                 {"RequestAndList", "Manage", "IndirectPrivateCA"},
		"Addon":                       {"Manage"},
		"TransitGatewayVPCAttachment": {"Read", "Manage", "Tag", "IndirectServiceLinkedRole"},
	}
	// A pinned add-on asks for advice, and does without.
	denied := map[string][]string{"Addon": {"eks:DescribeCluster", "eks:DescribeAddonConfiguration"}}
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		w.Restrict(awssim.Account, w.KindsPolicy().Only(fixtures.ForKind(sids, w.name)...), denied[w.name]...)
		mg := w.created()
		mg.Merge(forProvider("tags: {team: null, stage: b}"))
		mg.Settle()
		w.expectTags(mg, map[string]string{"stage": "b"})
		name := mg.ExternalName()
		mg.Delete()
		mg.WaitGone()
		w.expectInAWS(name, false)
	})
}

func TestAddonWithAnothersPodIdentityNeedsOnlyManage(t *testing.T) {
	a := newAddonStory(t)
	a.Restrict(awssim.Account, a.KindsPolicy().Only("Manage", "FollowVersions", "CheckConfiguration"))
	_, err := a.aws.AddAddon(awssim.Addon{Cluster: fixtures.Cluster, Name: "vpc-cni", PodIdentities: []awssim.PodIdentity{{ServiceAccount: "aws-node", RoleARN: cniRole}}})
	must(t, err)
	a.apply(externalNamePatch(fixtures.Cluster + ":vpc-cni"))
	expectEqual(t, "the associations", 1, len(a.mg.Settle().Status.AtProvider.PodIdentityAssociation))
}

func TestTagConditionOnWrites(t *testing.T) {
	services := map[string]string{"Certificate": "acm:", "Addon": "eks:", "TransitGatewayVPCAttachment": "ec2:"}
	forEachKind(t, func(t *testing.T, w kindWorld) {
		service := fixtures.ForKind(services, w.name)
		create, tag := service+w.create, service+w.tag
		restrict := func(keys string, denied ...string) {
			policy := narrow(t, w.KindsPolicy(), iam.Any, `{"StringEquals": {"aws:RequestTag/owner": "platform"}}`, create)
			policy = narrow(t, policy, iam.Any, `{"ForAllValues:StringEquals": {"aws:TagKeys": [`+keys+`]}}`, tag)
			// EC2 gives the request's tags to the attachment alone.
			for _, untagged := range []string{"subnet", "vpc", "transit-gateway"} {
				policy = append(policy, allow(t, "arn:aws:ec2:*:*:"+untagged+"/*", always, create)...)
			}
			w.Restrict(awssim.Account, policy, denied...)
		}
		restrict(`"team", "owner"`, create, tag)
		mg := w.apply()
		held := story[v1alpha1.Managed]{World: w.World, t: t, mg: mg}
		held.expectHold(v1alpha1.ReasonAWSRefused, "perform: "+create)

		w.Config.Merge("spec: {defaultTags: {owner: platform}}")
		w.Step(time.Hour)
		held.expectHold(v1alpha1.ReasonAWSRefused, "perform: "+tag)

		restrict(`"team", "owner", "` + v1alpha1.TagKeyUID + `"`)
		w.Step(time.Hour)
		mg.Settle()
		w.expectTags(mg, map[string]string{"team": "a", "owner": "platform"})
	})
}

func TestTagConditionHidesACertificate(t *testing.T) {
	t.Parallel()
	for name, hide := range map[string]func(*certificateStory) error{
		"Deleted": func(c *certificateStory) error { return c.aws.DeleteCertificate(c.arn()) },
		"Untagged": func(c *certificateStory) error {
			return c.aws.EditCertificate(c.arn(), func(in *awssim.Certificate) { delete(in.Tags, "team") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := issuedCertificate(t, ourTag, noFlag)
			c.readOnlyOurs(describeCertificate)
			must(t, hide(c))
			c.expectHold(v1alpha1.ReasonAWSRefused, "allow "+describeCertificate, "no tag condition")
			c.ExpectAWSWrites()
		})
	}
}

func TestSearchThatMeetsOnlyHiddenCertificatesHolds(t *testing.T) {
	c := newCertificateStory(t)
	c.readOnlyOurs(listCertificateTags)
	c.searchBesideAnothersCertificate(awssim.ServerError())
	c.Step(time.Hour)
	c.expectHold(v1alpha1.ReasonAWSRefused, "allow "+listCertificateTags)
	c.ExpectAWSWrites()
}

func TestDescribeAddonIsLimitedByARNNotByTag(t *testing.T) {
	const describe = "eks:DescribeAddon"
	a := newAddonStory(t)
	byTag := narrow(t, a.KindsPolicy(), iam.Any, isOurs, describe)
	byARN := narrow(t, a.KindsPolicy(), a.aws.ARN("eks", "addon/"+fixtures.Cluster+"/vpc-cni/*"), always, describe)

	a.Restrict(awssim.Account, byTag, describe)
	a.apply(ourTag)
	a.expectHold(v1alpha1.ReasonAWSRefused, "allow "+describe, "no tag condition")
	a.ExpectAWSWrites()
	a.Restrict(awssim.Account, byARN)
	a.settle("CreateAddon")

	a.Restrict(awssim.Account, byTag)
	a.mg.DeleteAndAwaitHeir()
	a.ExpectAWSWrites("DeleteAddon")
	a.Step(time.Hour)
	a.expectHold(v1alpha1.ReasonAWSRefused, "allow "+describe)
	a.Restrict(awssim.Account, byARN)
	a.mg.WaitGone()
}

func TestPassRoleIsNarrowedToTheAddonsRoles(t *testing.T) {
	a := activeAddon(t)
	policy := a.KindsPolicy()
	policy[slices.IndexFunc(policy, func(s iam.Statement) bool { return s.Sid == "PassRoles" })].Resources = []string{cniRole}
	a.Restrict(awssim.Account, policy, "iam:PassRole")

	a.edit("serviceAccountRoleArn: " + cniRole + ", podIdentityAssociation: [{serviceAccount: aws-node, roleArn: " + cniRole + "}]")
	a.settle("UpdateAddon")
	a.edit("serviceAccountRoleArn: " + otherRole)
	a.expectHold(v1alpha1.ReasonAWSRefused, "iam:PassRole", otherRole)
	expectEqual(t, "the role", cniRole, a.inAWS().RoleARN)
}

func TestGatewayOwnerIsConfinedToTheTablesOnOffer(t *testing.T) {
	s := newSpokeStory(t)
	policy := s.ReadPolicy(fixtures.GatewayOwnerPolicy)
	policy[slices.IndexFunc(policy, func(s iam.Statement) bool { return s.Sid == "RouteTables" })].Resources = []string{
		"arn:aws:ec2:*:*:transit-gateway-attachment/*", s.hub.ARN("ec2", "transit-gateway-route-table/"+staging),
	}
	s.Restrict(fixtures.NetworkAccount, policy, "ec2:"+associate)
	s.applySpoke("associationRouteTableId: " + staging + ", propagationRouteTableIds: [" + staging + "]")
	s.settle(createAttachment, acceptAttachment, associate, enablePropagation)

	s.edit("associationRouteTableId: " + production)
	s.expectHold(v1alpha1.ReasonAWSRefused, "ec2:"+associate, production)
	s.ExpectAWSWrites()
	s.expectTables(staging, staging)
}

func TestNamedZoneNeedsNoListing(t *testing.T) {
	c := newCertificateStory(t)
	zone := c.aws.AddZone(awssim.Zone{Name: "example.org"})
	c.Restrict(awssim.Account, narrow(t, c.KindsPolicy().Without("route53:ListHostedZones"), "arn:aws:route53:::hostedzone/"+zone.ID, always,
		"route53:GetHostedZone", "route53:ListResourceRecordSets"))
	c.apply(selfValidating, forProvider("dnsValidation: {route53: {hostedZoneIds: ["+zone.ID+"]}}"))
	c.settle("RequestCertificate", changeRecords)
}

func TestObservingNeedsOnlyTheReads(t *testing.T) {
	reads := map[string][]string{
		"Certificate":                 {describeCertificate, listCertificates, listCertificateTags},
		"Addon":                       {"eks:DescribeAddon", "eks:DescribeCluster", "eks:DescribeAddonVersions", "eks:DescribeAddonConfiguration"},
		"TransitGatewayVPCAttachment": {"ec2:DescribeTransitGatewayVpcAttachments", "ec2:DescribeSubnets"},
	}
	forEachKind(t, func(t *testing.T, w kindWorld) {
		w.Restrict(awssim.Account, allow(t, iam.Any, always, fixtures.ForKind(reads, w.name)...))
		mg := w.apply(externalNamePatch(w.existing()), "spec: {managementPolicies: [Observe]}")
		mg.Wait(func(live v1alpha1.Managed) error { return harness.HasCondition(live, "Ready", "True", "") })
		w.ExpectAWSWrites()
	})
}
