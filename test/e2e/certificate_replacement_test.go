package e2e

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

const (
	requestCertificate = "RequestCertificate"
	deleteCertificate  = "DeleteCertificate"
)

var replaceable = forProvider("replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 0s")

// awaitSuccessor returns the ARN of a successor in that state.
func (c *certificateStory) awaitSuccessor(status string) string {
	c.t.Helper()
	return c.mg.Wait(func(live *acmv1alpha1.Certificate) error {
		if live.Status.Successor == nil {
			return equal("the successor", status, "none")
		}
		return equal("the successor", status, live.Status.Successor.Status)
	}).Status.Successor.ARN
}

// expectCertificates waits until AWS has just these.
func (c *certificateStory) expectCertificates(arns ...string) {
	c.t.Helper()
	c.StepUntil(func() error {
		var got []string
		for _, certificate := range c.aws.Snapshot().Certificates {
			got = append(got, certificate.ARN)
		}
		return equal("the certificates in AWS", arns, got)
	})
}

func (c *certificateStory) expectPublished(arn string) {
	c.t.Helper()
	c.Eventually(func() error {
		secret := &corev1.Secret{}
		must(c.t, c.Client.Get(c.t.Context(), client.ObjectKey{Namespace: c.Namespace, Name: "connection"}, secret))
		return equal("the ARN in the external name, status and the connection Secret", []string{arn, arn, arn}, []string{c.arn(), c.shown().ARN, string(secret.Data["arn"])})
	})
}

func TestCertificateGainsANameWithoutAnOutage(t *testing.T) {
	c := newCertificateStory(t)
	zone := c.addZone("example.org")
	c.apply(selfValidating, forProvider("keyAlgorithm: EC_secp384r1, options: {export: ENABLED}, exportTo: {secretName: tls}"),
		"spec: {writeConnectionSecretToRef: {name: connection}}")
	old := c.settle(requestCertificate, changeRecords, "ExportCertificate").Status.AtProvider.ARN
	must(t, c.aws.SetInUse(old, balancer))
	must(t, c.aws.EditCertificate(old, func(c *awssim.Certificate) { c.Tags["cost-centre"] = "7" }))
	c.expectRefused("subjectAlternativeNames: [www.example.org]", "replacementPolicy")

	issue := c.AWS.Hold(awssim.CertificateIssuance)
	c.edit("replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 0s, subjectAlternativeNames: [www.example.org], keyAlgorithm: null, options: null")
	next := c.awaitSuccessor("PENDING_VALIDATION")
	c.ExpectAWSWrites(requestCertificate, changeRecords)
	c.expectRecords(c.aws, zone, "poc.example.org", "www.example.org")
	expectEqual(t, "the successor's records", 2, len(c.mg.Get().Status.Successor.DomainValidationOptions))
	c.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
	c.expectTrue(v1alpha1.TypeReconciling, v1alpha1.ReasonProgressing)
	c.expectPublished(old)
	c.exported()

	issue()
	live := c.settle("ExportCertificate")
	c.expectPublished(next)
	c.exported()
	inAWS := c.inAWS()
	expectEqual(t, "what was inherited", []any{"EC_secp384r1", true, "7"}, []any{inAWS.KeyAlgorithm, inAWS.Exportable, inAWS.Tags["cost-centre"]})
	expectEqual(t, "the predecessors", []acmv1alpha1.Predecessor{{ARN: old, InUseBy: []string{balancer}}}, live.Status.Predecessors)
	c.expectOneEvent("ReplacedExternalResource", old, next)
	c.expectOneEvent(string(acmv1alpha1.ReasonPredecessorRemains), balancer)

	// Git puts the old ARN back.
	c.mg.Merge(externalNamePatch(old))
	c.expectOneEvent(string(v1alpha1.ReasonStaleExternalName), next)
	expectEqual(t, "the ARN", next, c.settle().Status.AtProvider.ARN)

	must(t, c.aws.SetInUse(old))
	c.expectCertificates(next)
	c.mg.Wait(func(live *acmv1alpha1.Certificate) error {
		return equal("the predecessors", nil, live.Status.Predecessors)
	})
	expectEqual(t, "the ARN", next, c.settle(deleteCertificate).Status.AtProvider.ARN)
}

func TestPredecessorIsKeptForItsGracePeriod(t *testing.T) {
	c := issuedCertificate(t, public, forProvider("replacementPolicy: CreateBeforeDelete, subjectAlternativeNames: [www.example.org]"))
	old := c.arn()
	c.edit("subjectAlternativeNames: []")
	until := c.settle(requestCertificate).Status.Predecessors[0].KeptUntil.Time
	expectEqual(t, "the names", []string{"poc.example.org"}, c.inAWS().Names)
	expectEqual(t, "the grace period", day, until.Sub(c.Clock.Now()).Round(time.Hour))

	c.RestartProvider()
	c.Step(until.Sub(c.Clock.Now()) - time.Minute)
	c.expectCertificates(old, c.arn())
	c.Step(2 * time.Minute)
	c.settle(deleteCertificate)
	c.expectCertificates(c.arn())

	// A rename does not cut the grace period short.
	c.edit("domainName: blog.example.org")
	c.settle(requestCertificate)
	renamed := c.mg
	c.apply(public, forProvider("replacementPolicy: CreateBeforeDelete, domainName: blog.example.org"), "metadata: {name: renamed}", externalNamePatch(c.arn()))
	renamed.Delete()
	c.Step(time.Hour)
	c.settle("AddTagsToCertificate")
	c.Step(day)
	renamed.WaitGone()
	c.ExpectAWSWrites(deleteCertificate)

	// Deleting the object does not wait.
	c.edit("domainName: shop.example.org")
	c.settle(requestCertificate)
	c.mg.Delete()
	c.mg.WaitGone()
	c.ExpectAWSWrites(deleteCertificate, deleteCertificate)
}

func TestCertificateThatAServiceManagesIsOnlyObserved(t *testing.T) {
	for manager, seed := range map[string]awssim.Certificate{"CloudFront": {ManagedBy: "CLOUDFRONT"}, "ACME": {KeyPairOrigin: "ACME"}} {
		t.Run(manager, func(t *testing.T) {
			c := newCertificateStory(t)
			seed.DomainName = "poc.example.org"
			c.name(seed, public, replaceable, "spec: {managementPolicies: [Observe]}")
			expectEqual(t, "managedBy", manager, c.settle().Status.AtProvider.ManagedBy)

			c.mg.Merge("spec: {managementPolicies: ['*'], forProvider: {tags: {team: web}}}")
			c.expectHold(v1alpha1.ReasonManagedElsewhere, manager)
			c.mg.Delete()
			c.mg.WaitGone()
			c.ExpectAWSWrites()
		})
	}
}

func TestSuccessorIsDroppedByAnEditAndByARevert(t *testing.T) {
	c := issuedCertificate(t, public, replaceable)
	old := c.arn()
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = false })

	c.edit("domainName: a.example.org")
	c.awaitSuccessor("PENDING_VALIDATION")
	c.ExpectAWSWrites(requestCertificate)
	c.edit("domainName: b.example.org")
	c.ExpectAWSWrites(deleteCertificate, requestCertificate)
	c.expectCertificates(old, c.awaitSuccessor("PENDING_VALIDATION"))

	c.edit("domainName: poc.example.org")
	c.expectCertificates(old)
	expectEqual(t, "the successor", nil, c.settle(deleteCertificate).Status.Successor)
}

func TestDeletionDealsWithAllOfAnObjectsCertificates(t *testing.T) {
	c := issuedCertificate(t, public, replaceable, "spec: {managementPolicies: [Observe, Create, Update]}")
	first := c.arn()
	c.edit("domainName: a.example.org")
	c.settle(requestCertificate)
	c.expectOneEvent(string(acmv1alpha1.ReasonPredecessorRemains), first, "Delete")

	must(t, c.aws.SetInUse(first, balancer))
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = false })
	c.mg.Merge(`spec: {managementPolicies: ["*"], forProvider: {domainName: b.example.org}}`)
	c.awaitSuccessor("PENDING_VALIDATION")
	c.mg.Delete()
	c.expectCertificates(first)
	c.expectHold(acmv1alpha1.ReasonInUse, first, balancer)

	must(t, c.aws.SetInUse(first))
	c.mg.WaitGone()
	c.ExpectAWSWrites(requestCertificate, deleteCertificate, deleteCertificate, deleteCertificate)
	c.expectCertificates()
}

func TestRepeatedFailuresEndInAHold(t *testing.T) {
	c := issuedCertificate(t, noFlag, replaceable)
	old := c.arn()
	c.aws.DenyCA(exampleCA)
	c.edit("domainName: a.example.org")
	c.ExpectAWSWrites(requestCertificate)
	for _, wait := range []time.Duration{30 * time.Second, 2 * time.Minute, 8 * time.Minute, 32 * time.Minute} {
		c.expectHold(acmv1alpha1.ReasonReplacementFailed, "PCA_ACCESS_DENIED", "is requested at "+c.Clock.Now().Add(wait).UTC().Format(time.RFC3339))
		c.Step(wait)
		c.ExpectAWSWrites(deleteCertificate, requestCertificate)
	}
	c.expectHold(acmv1alpha1.ReasonReplacementFailed, "no further certificate")
	c.aws.AllowCA(exampleCA)
	c.Step(30 * day)
	c.ExpectAWSWrites()
	expectEqual(t, "the ARN", old, c.arn())

	c.retry("fixed")
	c.settle(deleteCertificate, requestCertificate, deleteCertificate)
	c.expectCertificates(c.arn())
}

func TestExpiredCertificateIsRequestedAgainAndARevokedOneOnRequest(t *testing.T) {
	c := issuedCertificate(t, noFlag, replaceable)
	c.Step(400 * day)
	c.ExpectAWSWrites(requestCertificate, deleteCertificate)
	c.settle()

	must(t, c.aws.RevokeCertificate(c.arn()))
	c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonRevoked)
	c.Step(day)
	c.ExpectAWSWrites()
	c.retry("again")
	c.ExpectAWSWrites(requestCertificate, deleteCertificate)
	c.settle()
}

func TestCertificateBesideACAThatIsNotActiveYet(t *testing.T) {
	c := newCertificateStory(t)
	c.aws.SetCAActive(exampleCA, false)
	ca := c.Target(reference.CertificateAuthority, "ca", nil, exampleCA)
	c.apply(noFlag, forProvider("certificateAuthorityArn: null, certificateAuthorityArnRef: {name: "+ca.Name()+"}"))
	c.expectHold(v1alpha1.ReasonWaitingForDependency, "PCA_INVALID_STATE")
	c.ExpectAWSWrites(requestCertificate)

	c.Step(30 * time.Second)
	c.ExpectAWSWrites(requestCertificate, deleteCertificate)
	c.expectHold(v1alpha1.ReasonWaitingForDependency, "requested at "+c.Clock.Now().Add(time.Minute).UTC().Format(time.RFC3339))

	// The clock stands still, so only the CA's change can bring on the next request.
	c.aws.SetCAActive(exampleCA, true)
	ca.Edit(func(u *unstructured.Unstructured) {
		must(t, unstructured.SetNestedField(u.Object, "-----BEGIN CERTIFICATE-----", "status", "atProvider", "certificate"))
	})
	c.ExpectAWSWrites(requestCertificate, deleteCertificate)
	c.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
	c.expectCertificates(c.arn())
}

func TestFailedCertificateIsRequestedAgainOnRequest(t *testing.T) {
	c := newCertificateStory(t)
	zone := c.addZone("example.org")
	must(t, c.aws.PutRecord(zone.ID, awssim.Record{Name: "example.org", Type: "CAA", TTL: 60, Values: []string{`0 issue "ca.example"`}}))
	c.apply(selfValidating)
	c.StepUntil(func() error {
		return harness.HasCondition(c.mg.Get(), xpv2.TypeReady, corev1.ConditionFalse, acmv1alpha1.ReasonIssuanceFailed)
	})
	must(t, c.aws.DeleteRecord(zone.ID, "example.org", "CAA"))
	c.Step(day)
	c.ExpectAWSWrites(requestCertificate, changeRecords)

	c.retry("fixed")
	c.ExpectAWSWrites(requestCertificate, deleteCertificate)
	c.settle()
	c.expectCertificates(c.arn())
}

func TestCopiedManifestLeavesTheOriginalsCertificatesAlone(t *testing.T) {
	c := issuedCertificate(t, public, replaceable, "spec: {managementPolicies: [Observe, Create, Update]}")
	c.edit("domainName: a.example.org")
	memory := c.settle(requestCertificate).Annotations[v1alpha1.AnnotationKeyMemory]

	other, err := c.aws.AddCertificate(awssim.Certificate{DomainName: "poc.example.org"})
	must(t, err)
	c.apply(public, "metadata: {name: copy, annotations: {"+v1alpha1.AnnotationKeyMemory+": '"+memory+"'}}", externalNamePatch(other.ARN))
	expectEqual(t, "the copy's predecessors", nil, c.settle("AddTagsToCertificate").Status.Predecessors)
}

func TestLostSuccessorIsNotRequestedAgainWithoutASearch(t *testing.T) {
	c := issuedCertificate(t, public, replaceable)
	denial, loss := c.fail("ListCertificates", awssim.Deny(), 0), c.fail(requestCertificate, awssim.LoseAnswer(), 0)
	c.edit("domainName: a.example.org")
	c.ExpectAWSWrites(requestCertificate)
	c.StopProvider()
	loss.Remove()
	c.Step(2 * time.Hour)
	c.StartProvider()
	c.expectHold(v1alpha1.ReasonAWSRefused, "cannot look for the successor")
	c.ExpectAWSWrites()

	denial.Remove()
	c.settle(deleteCertificate)
	c.expectCertificates(c.arn())
}

func TestPredecessorStaysWhileTheConnectionSecretHasIt(t *testing.T) {
	c := issuedCertificate(t, noFlag, replaceable, "spec: {writeConnectionSecretToRef: {name: connection}}")
	c.expectPublished(c.arn())
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: "connection"}}
	must(t, c.Client.Patch(t.Context(), secret, client.RawPatch(types.MergePatchType, []byte(`{"immutable": true}`))))

	c.edit("domainName: a.example.org")
	c.expectHold(xpv2.ReasonReconcileError, "immutable")
	c.ExpectAWSWrites(requestCertificate)

	must(t, c.Client.Delete(t.Context(), secret))
	c.expectPublished(c.mg.Settle().Status.AtProvider.ARN)
	c.expectCertificates(c.arn())
}

func TestRevertedSuccessorDoesNotStandInForACertificateThatIsGone(t *testing.T) {
	c := issuedCertificate(t, public, replaceable)
	old := c.arn()
	issue := c.AWS.Hold(awssim.CertificateIssuance)
	c.edit("domainName: a.example.org")
	c.awaitSuccessor("PENDING_VALIDATION")
	c.StopProvider()
	c.Step(time.Hour)
	c.edit("domainName: poc.example.org")
	must(t, c.aws.DeleteCertificate(old))
	issue()

	c.StartProvider()
	expectEqual(t, "the domain", "poc.example.org", c.mg.Settle().Status.AtProvider.DomainName)
	c.expectCertificates(c.arn())
	c.ExpectAWSWrites(requestCertificate, requestCertificate, deleteCertificate)
}
