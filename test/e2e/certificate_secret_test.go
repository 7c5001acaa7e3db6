package e2e

import (
	"bytes"
	"crypto/elliptic"
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var importFrom = forProvider("domainName: null, certificateAuthorityArn: null, renewCertificate: null, importFrom: {secretName: tls}")

// issue returns the Secret of importFrom, with a new certificate for 90 days.
func (c *certificateStory) issue(changes ...func(*fixtures.Leaf)) *corev1.Secret {
	c.t.Helper()
	leaf := fixtures.Leaf{Name: "poc.example.org", NotBefore: c.Clock.Now().Add(-time.Hour), NotAfter: c.Clock.Now().Add(90 * day)}
	for _, change := range changes {
		change(&leaf)
	}
	secret, err := fixtures.TLSSecret("tls", leaf)
	must(c.t, err)
	return secret
}

// expectImported checks that AWS has a Secret's certificate, apart from its chain.
func (c *certificateStory) expectImported(secret *corev1.Secret) {
	c.t.Helper()
	leaf, chain := pem.Decode(secret.Data[corev1.TLSCertKey])
	inAWS := c.inAWS()
	expectEqual(c.t, "the certificate in AWS", string(pem.EncodeToMemory(leaf)), inAWS.CertificatePEM)
	expectEqual(c.t, "the chain in AWS", string(chain), inAWS.ChainPEM)
}

// expectKeyHidden looks for a line of a Secret's key wherever the provider writes.
func (c *certificateStory) expectKeyHidden(secret *corev1.Secret) {
	c.t.Helper()
	shown, err := json.Marshal([]any{c.mg.Get(), c.Events(), c.Logs()})
	must(c.t, err)
	if line := bytes.Split(secret.Data[corev1.TLSPrivateKeyKey], []byte("\n"))[2]; bytes.Contains(shown, line) {
		c.t.Error("the private key is in the resource, an event or the log")
	}
}

func TestImportFollowsTheSecret(t *testing.T) {
	c := newCertificateStory(t, harness.WithManager())
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.RespellChain = true })
	c.apply(importFrom)
	c.expectHold(acmv1alpha1.ReasonImportUnusable, "Secret tls does not exist")

	first := c.issue()
	harness.Apply(c.World, first)
	arn := c.settle("ImportCertificate").Status.AtProvider.ARN
	c.expectImported(first)
	c.expectFalse(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonImported)

	// The same certificate, as someone on Windows would save it.
	leaf, chain := pem.Decode(first.Data[corev1.TLSCertKey])
	respelled := first.DeepCopy()
	respelled.Data[corev1.TLSCertKey] = bytes.ReplaceAll(fmt.Appendf(nil, "\ufeffissuer:\n%s\nleaf:\n%s", chain, pem.EncodeToMemory(leaf)), []byte("\n"), []byte("\r\n"))
	harness.Apply(c.World, respelled)
	c.Polls(3)
	c.settle()

	// Without polls, only the watch can bring on the next import.
	c.mg.Annotate(meta.AnnotationKeyPollInterval, yearly)
	c.retry("slow")
	c.mg.Wait(func(live *acmv1alpha1.Certificate) error {
		return equal("request", "slow", live.Status.LastHandledReconcileAt)
	})
	second := c.issue()
	harness.Apply(c.World, second)
	c.ExpectAWSWrites("ImportCertificate")
	c.mg.Annotate(meta.AnnotationKeyPollInterval, "")
	expectEqual(t, "the ARN", arn, c.settle().Status.AtProvider.ARN)
	c.expectImported(second)
	c.expectKeyHidden(first)
	c.expectKeyHidden(second)
}

func TestImportOfAnotherSitesCertificateWaitsForARequest(t *testing.T) {
	c := newCertificateStory(t)
	harness.Apply(c.World, c.issue())
	c.apply(importFrom)
	c.settle("ImportCertificate")
	must(t, c.aws.SetInUse(c.arn(), balancer))

	other := c.issue(func(l *fixtures.Leaf) { l.Name = "payroll.example.org" })
	harness.Apply(c.World, other)
	c.expectHold(acmv1alpha1.ReasonImportUnusable, "payroll.example.org", balancer)

	// No request gets past a name in the spec.
	c.edit("domainName: poc.example.org")
	c.retry("first")
	c.expectHold(acmv1alpha1.ReasonImportUnusable, "does not cover poc.example.org")
	c.edit("domainName: null")
	c.expectHold(acmv1alpha1.ReasonImportUnusable, balancer)
	c.ExpectAWSWrites()

	c.retry("second")
	c.settle("ImportCertificate")
	c.expectImported(other)
}

func TestImportLeavesAWSAloneForABadSecret(t *testing.T) {
	c := newCertificateStory(t)
	good := c.issue()
	harness.Apply(c.World, good)
	c.apply(importFrom)
	c.settle("ImportCertificate")

	mismatched, garbled := c.issue(), c.issue()
	mismatched.Data[corev1.TLSPrivateKeyKey] = good.Data[corev1.TLSPrivateKeyKey]
	garbled.Data[corev1.TLSCertKey] = []byte("pending")
	for cause, secret := range map[string]*corev1.Secret{
		"match":            mismatched,
		"PEM":              garbled,
		"expired":          c.issue(func(l *fixtures.Leaf) { l.NotAfter = c.Clock.Now().Add(-time.Minute) }),
		"not valid before": c.issue(func(l *fixtures.Leaf) { l.NotBefore = c.Clock.Now().Add(day) }),
		"EC_secp384r1":     c.issue(func(l *fixtures.Leaf) { l.Curve = elliptic.P384() }),
	} {
		harness.Apply(c.World, secret)
		c.expectHold(acmv1alpha1.ReasonImportUnusable, cause)
		c.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
		c.ExpectAWSWrites()
		c.expectKeyHidden(secret)
	}
	c.expectImported(good)
}

func TestImportIsNotRepeatedAfterALostAnswer(t *testing.T) {
	c := newCertificateStory(t)
	c.fail("ImportCertificate", awssim.LoseAnswer(), 0)
	c.apply(importFrom)
	for range 2 {
		secret := c.issue()
		harness.Apply(c.World, secret)
		c.ExpectAWSWrites("ImportCertificate")
		c.settle()
		c.expectImported(secret)
	}
}

// exported returns the Secret of exportTo, which must hold AWS's certificate and its key.
func (c *certificateStory) exported() *corev1.Secret {
	c.t.Helper()
	secret := &corev1.Secret{}
	must(c.t, c.Client.Get(c.t.Context(), client.ObjectKey{Namespace: c.Namespace, Name: "tls"}, secret))
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	must(c.t, err)
	expectEqual(c.t, "the Secret's serial", c.inAWS().Serial, strings.ReplaceAll(fmt.Sprintf("% x", pair.Leaf.SerialNumber.Bytes()), " ", ":"))
	expectEqual(c.t, "the Secret's type", corev1.SecretTypeTLS, secret.Type)
	return secret
}

func TestExportKeepsTheSecretInStep(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.ExportFailsAfterRenewal = true })
	c.edit("exportTo: {secretName: tls}")
	c.settle("ExportCertificate")
	first := c.exported()
	c.RestartProvider()
	c.ExpectSilence()

	must(t, c.Client.Delete(t.Context(), first))
	c.ExpectAWSWrites("ExportCertificate")
	c.settle()

	// AWS renews by itself, and then refuses to export for a moment.
	must(t, c.aws.StartManagedRenewal(c.arn()))
	c.ExpectAWSWrites("ExportCertificate")
	c.settle("ExportCertificate")

	stale := c.exported()
	stale.Data = first.Data
	must(t, c.Client.Update(t.Context(), stale))
	c.ExpectAWSWrites("ExportCertificate")
	c.settle()
	c.expectKeyHidden(first)
	c.expectKeyHidden(c.exported())
}

func TestExportLeavesAForeignSecretAlone(t *testing.T) {
	c := issuedCertificate(t)
	foreign := harness.Apply(c.World, c.issue())
	before := foreign.Get()
	c.edit("exportTo: {secretName: tls}")
	c.expectHold(acmv1alpha1.ReasonExportBlocked, "Secret tls")
	c.ExpectAWSWrites()
	expectEqual(t, "the Secret", before, foreign.Get())

	foreign.Delete()
	c.settle("ExportCertificate")
	c.exported()
}

func TestExportNeedsAnExportableCertificate(t *testing.T) {
	c := newCertificateStory(t)
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = true })
	c.apply(public, forProvider("exportTo: {secretName: tls}"))
	c.expectHold(v1alpha1.ReasonInvalidSpec, "options.export")
	c.ExpectAWSWrites()

	c.edit("exportTo: null")
	c.settle("RequestCertificate")
	c.edit("exportTo: {secretName: tls}")
	c.expectHold(acmv1alpha1.ReasonExportBlocked, "options.export")
	c.ExpectAWSWrites()
}

func TestImportNeverOverwritesARequestedCertificate(t *testing.T) {
	c := newCertificateStory(t)
	harness.Apply(c.World, c.issue())
	c.name(awssim.Certificate{DomainName: "poc.example.org", KeyAlgorithm: "EC_prime256v1"}, importFrom)
	c.expectHold(v1alpha1.ReasonImmutableField, "importFrom", "AMAZON_ISSUED")
	c.ExpectAWSWrites()
}

func TestImportOfWhatAWSHasSendsNothing(t *testing.T) {
	c := newCertificateStory(t)
	secret := c.issue()
	harness.Apply(c.World, secret)
	leaf, chain := pem.Decode(secret.Data[corev1.TLSCertKey])
	c.adopt(awssim.Certificate{CertificatePEM: string(pem.EncodeToMemory(leaf)), ChainPEM: string(chain)}, importFrom)
	c.settle()
}

func TestImportCompletesTheChain(t *testing.T) {
	c := newCertificateStory(t)
	whole := c.issue()
	leaf, issuer := pem.Decode(whole.Data[corev1.TLSCertKey])
	bare := whole.DeepCopy()
	bare.Data[corev1.TLSCertKey] = pem.EncodeToMemory(leaf)
	split := bare.DeepCopy()
	split.Data["ca.crt"] = issuer

	harness.Apply(c.World, split)
	c.apply(importFrom)
	c.settle("ImportCertificate")
	c.expectImported(whole)

	// One that was imported without its issuer stays as it is.
	c.adopt(awssim.Certificate{CertificatePEM: string(bare.Data[corev1.TLSCertKey])}, importFrom, "metadata: {name: earlier}")
	c.settle()
}

func TestExportedSecretGainsItsRootAndMetadataWithNoExport(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.edit("exportTo: {secretName: tls, labels: {app: web}}")
	c.settle("ExportCertificate")
	secret := c.exported()
	root := secret.Data["ca.crt"]
	if len(root) == 0 || !bytes.HasSuffix(secret.Data[corev1.TLSCertKey], root) {
		t.Errorf("want the end of the chain in ca.crt, got %q", root)
	}
	expectEqual(t, "the labels", map[string]string{"app": "web"}, secret.Labels)

	// A Secret without ca.crt, and with another tool's label.
	delete(secret.Data, "ca.crt")
	secret.Labels["backup"] = "daily"
	must(t, c.Client.Update(t.Context(), secret))
	c.edit("exportTo: {labels: {app: null, tier: edge}, annotations: {reload: now}}")
	c.settle()
	secret = c.exported()
	expectEqual(t, "ca.crt", root, secret.Data["ca.crt"])
	expectEqual(t, "the labels", map[string]string{"backup": "daily", "tier": "edge"}, secret.Labels)
	expectEqual(t, "the annotation", "now", secret.Annotations["reload"])
}

func TestRenewalWhereTheListingDoesNotTellOfExports(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.ListingOmitsExported = true })
	must(t, c.aws.SetInUse(c.arn(), balancer))
	c.export()
	c.edit("renewCertificate: true")
	c.expectRenewal()
}

// Kubernetes would delete a Secret whose owner is gone, and keep the key of one that has no owner.
func TestRestoredSecretGetsItsOwnerBackWithNoExport(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.edit("exportTo: {secretName: tls}")
	c.settle("ExportCertificate")
	first := c.exported()
	beforeRestore := first.OwnerReferences[0]
	beforeRestore.UID = "00000000-0000-0000-0000-000000000000"

	for _, owners := range [][]metav1.OwnerReference{{beforeRestore}, nil} {
		secret := c.exported()
		secret.OwnerReferences = owners
		must(t, c.Client.Update(t.Context(), secret))
		c.StepUntil(func() error { return equal("the owners", first.OwnerReferences, c.exported().OwnerReferences) })
		c.settle()
		expectEqual(t, "the data", first.Data, c.exported().Data)
	}
}
