package e2e

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func TestImportOfAnotherAttachmentWritesNothing(t *testing.T) {
	t.Parallel()
	for field, seed := range map[string]func(*awssim.Region) awssim.Attachment{
		"vpcId": func(*awssim.Region) awssim.Attachment {
			return awssim.Attachment{GatewayID: fixtures.Gateway, SubnetIDs: []string{fixtures.Subnet1}}
		},
		"transitGatewayId": func(in *awssim.Region) awssim.Attachment {
			return awssim.Attachment{GatewayID: in.AddGateway(awssim.Gateway{}).ID, SubnetIDs: []string{fixtures.InspectionSubnet1}}
		},
	} {
		t.Run(field, func(t *testing.T) {
			a := newAttachmentStory(t)
			theirs, err := a.aws.AddAttachment(seed(a.aws))
			must(t, err)
			a.apply(externalNamePatch(theirs.ID), forProvider("dnsSupport: disable, transitGatewayDefaultRouteTableAssociation: false"))
			a.expectHold(v1alpha1.ReasonImmutableField, field, theirs.ID)
			a.expectFalse(xpv2.TypeReady, xpv2.ReasonUnavailable)
			a.Step(time.Hour)
			a.mg.Delete()
			a.mg.WaitGone()
			a.ExpectAWSWrites()
		})
	}
}

func TestImportWaitsForItsReferences(t *testing.T) {
	a := newAttachmentStory(t)
	existing, err := a.aws.AddAttachment(awssim.Attachment{GatewayID: fixtures.Gateway, SubnetIDs: []string{fixtures.InspectionSubnet1, fixtures.InspectionSubnet2}})
	must(t, err)
	a.apply(externalNamePatch(existing.ID), forProvider("vpcId: null, vpcIdSelector: {matchLabels: {vpc: late}}"))
	a.expectHold(v1alpha1.ReasonNoMatch, "vpcIdSelector")
	a.ExpectAWSWrites()

	a.Target(reference.VPC, "late", map[string]string{"vpc": "late"}, fixtures.InspectionVPC)
	a.settle("CreateTags", modifyAttachment)
}

func TestARNOfAnotherCertificateIsNotFollowed(t *testing.T) {
	t.Parallel()
	for _, policy := range []string{"Never", "CreateBeforeDelete"} {
		t.Run(policy, func(t *testing.T) {
			c := newCertificateStory(t)
			c.apply(noFlag, "spec: {writeConnectionSecretToRef: {name: connection}}", forProvider("exportTo: {secretName: tls}, replacementPolicy: "+policy))
			shop := c.settle(requestCertificate, "ExportCertificate").Status.AtProvider
			secrets := func() (data []map[string][]byte) {
				for _, name := range []string{"connection", "tls"} {
					secret := &corev1.Secret{}
					must(t, client.IgnoreNotFound(c.Client.Get(t.Context(), client.ObjectKey{Namespace: c.Namespace, Name: name}, secret)))
					data = append(data, secret.Data)
				}
				return data
			}
			before := secrets()
			payroll, err := c.aws.AddCertificate(awssim.Certificate{DomainName: "payroll.example.org", CertificateAuthorityARN: shop.CertificateAuthorityARN})
			must(t, err)

			c.mg.Merge(externalNamePatch(payroll.ARN))
			c.expectHold(v1alpha1.ReasonImmutableField, "payroll.example.org", shop.ARN)
			c.retry("replace it")
			c.Step(time.Hour)
			c.mg.DeleteAndAwaitHeir()
			c.expectHold(v1alpha1.ReasonImmutableField, "The deletion waits")
			c.ExpectAWSWrites()
			expectEqual(t, "the certificate in status", shop.ARN, c.shown().ARN)
			expectEqual(t, "the Secrets", before, secrets())

			c.mg.Patch(externalNamePatch(shop.ARN))
			c.mg.WaitGone()
			c.ExpectAWSWrites(deleteCertificate)

			// A new object has no certificate to keep, and so goes at once.
			c.mg.Reapply()
			c.expectHold(v1alpha1.ReasonImmutableField, "payroll.example.org")
			c.retry("really")
			c.Step(time.Hour)
			expectEqual(t, "the Secrets", []map[string][]byte{nil, nil}, secrets())
			c.mg.Delete()
			c.mg.WaitGone()
			c.ExpectAWSWrites()
			c.expectCertificates(payroll.ARN)
		})
	}
}

func TestSubnetsSayWhichVPCAnImportMeans(t *testing.T) {
	a := newAttachmentStory(t)
	theirs, err := a.aws.AddAttachment(awssim.Attachment{GatewayID: fixtures.Gateway, SubnetIDs: []string{fixtures.Subnet1}})
	must(t, err)
	a.apply(externalNamePatch(theirs.ID), forProvider("vpcId: null, dnsSupport: disable"))
	a.expectHold(v1alpha1.ReasonImmutableField, "subnetIds", theirs.ID)
	a.mg.Delete()
	a.mg.WaitGone()
	a.ExpectAWSWrites()
}

func TestARNOfATwinDoesNotCostAnObjectItsCertificate(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	first, own := c.mg, c.arn()
	c.apply(noFlag, "metadata: {name: twin}")
	twins := c.settle(requestCertificate).Status.AtProvider.ARN

	c.mg = first
	first.Merge(externalNamePatch(twins))
	c.expectHold(v1alpha1.ReasonOwnedByAnother, "still has "+own)
	c.Step(2 * time.Hour)
	first.Merge("metadata: {annotations: null}")
	expectEqual(t, "the certificate after a revert", own, c.settle().Status.AtProvider.ARN)
}
