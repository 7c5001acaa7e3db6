package e2e

import (
	"errors"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

const (
	exampleCA = "arn:aws:acm-pca:eu-central-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"
	balancer  = "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/app/web/1"
)

// Patches of the example, which is a private certificate with renewCertificate on.
var (
	noFlag           = forProvider("renewCertificate: null")
	public           = forProvider("certificateAuthorityArn: null")
	publicExportable = forProvider("certificateAuthorityArn: null, options: {export: ENABLED}")
)

type certificateStory struct {
	story[*acmv1alpha1.Certificate]
	// serial is the last that the story has taken note of.
	serial string
}

func newCertificateStory(t *testing.T, options ...harness.Option) *certificateStory {
	t.Helper()
	return &certificateStory{story: newStory[*acmv1alpha1.Certificate](t, "certificate/private.yaml", fixtures.CertificateRegion, options...)}
}

// issuedCertificate begins a story with a settled certificate.
func issuedCertificate(t *testing.T, patches ...string) *certificateStory {
	t.Helper()
	c := newCertificateStory(t)
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = true })
	c.apply(patches...)
	c.serial = c.settle("RequestCertificate").Status.AtProvider.Serial
	return c
}

// name seeds a certificate, and applies the example with its ARN.
func (c *certificateStory) name(seed awssim.Certificate, patches ...string) {
	c.t.Helper()
	existing, err := c.aws.AddCertificate(seed)
	must(c.t, err)
	c.serial = existing.Serial
	c.apply(append(patches, externalNamePatch(existing.ARN))...)
}

// adopt is name for a certificate that the spec describes.
func (c *certificateStory) adopt(seed awssim.Certificate, patches ...string) {
	c.t.Helper()
	c.name(seed, patches...)
	c.ExpectAWSWrites("AddTagsToCertificate")
}

func (c *certificateStory) arn() string { return c.mg.ExternalName() }

func (c *certificateStory) shown() acmv1alpha1.CertificateObservation {
	return c.mg.Get().Status.AtProvider
}

func (c *certificateStory) inAWS() awssim.Certificate {
	certificate, _ := c.aws.Certificate(c.arn())
	return certificate
}

// export has someone else export the certificate, so that ACM would renew it.
func (c *certificateStory) export() {
	c.t.Helper()
	must(c.t, c.aws.ExportCertificate(c.arn()))
	c.expectEligibility("ELIGIBLE")
}

func (c *certificateStory) expectEligibility(want string) {
	c.t.Helper()
	c.Eventually(func() error { return equal("renewalEligibility", want, c.shown().RenewalEligibility) })
}

// expectRenewal waits for a new serial, which must have taken one call and the further writes.
func (c *certificateStory) expectRenewal(further ...string) {
	c.t.Helper()
	c.awaitNewSerial()
	c.ExpectAWSWrites(append(further, "RenewCertificate")...)
}

func (c *certificateStory) awaitNewSerial() {
	c.t.Helper()
	c.StepUntil(func() error {
		if c.shown().Serial == c.serial {
			return errors.New("the serial has not changed")
		}
		return harness.HasCondition(c.mg.Get(), acmv1alpha1.TypeRenewed, corev1.ConditionTrue, acmv1alpha1.ReasonRenewed)
	})
	c.serial = c.mg.Settle().Status.AtProvider.Serial
}

func TestCertificateRequests(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		reason, fields string
		want           awssim.Params
	}{
		"Defaults": {
			reason: "AWS's default method is email, and export is billed, so both are sent.",
			want:   awssim.Params{"ValidationMethod": "DNS", "Options.Export": "DISABLED", "KeyAlgorithm": "", "SubjectAlternativeNames": ""},
		},
		"Respelled": {
			reason: "Letter case, order, the repeated domain and the hyphen are no difference.",
			fields: "domainName: POC.Example.org, subjectAlternativeNames: [z.example.org, poc.example.ORG, A.example.org], keyAlgorithm: RSA-2048",
			want: awssim.Params{
				"DomainName": "poc.example.org", "KeyAlgorithm": "RSA_2048",
				"SubjectAlternativeNames.1": "a.example.org", "SubjectAlternativeNames.2": "z.example.org", "SubjectAlternativeNames.3": "",
			},
		},
		"Email": {
			reason: "Validation emails can go to a parent domain.",
			fields: "validationMethod: EMAIL, validationOption: [{domainName: poc.example.org, validationDomain: example.org}]",
			want:   awssim.Params{"ValidationMethod": "EMAIL", "DomainValidationOptions.1.ValidationDomain": "example.org"},
		},
		"ExportableEC": {
			reason: "Being exportable is not being exported.",
			fields: "keyAlgorithm: EC_secp384r1, options: {export: ENABLED, certificateTransparencyLoggingPreference: DISABLED}",
			want:   awssim.Params{"KeyAlgorithm": "EC_secp384r1", "Options.Export": "ENABLED"},
		},
		"N2": {
			reason: "The N2 hierarchies and their usage are passed on.",
			fields: "rootHierarchyType: N2_AMAZON_MANAGED, certificateUsage: CLIENT_AUTH_ONLY",
			want:   awssim.Params{"RootHierarchyType": "N2_AMAZON_MANAGED", "CertificateUsage": "CLIENT_AUTH_ONLY"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Log(tc.reason)
			issuedCertificate(t, public, forProvider(tc.fields)).expectParams("RequestCertificate", tc.want)
		})
	}
}

func TestCertificateWaitsForItsAuthority(t *testing.T) {
	t.Parallel()
	for name, fields := range map[string]string{
		"Ref":      "certificateAuthorityArnRef: {name: NAME}",
		"Selector": "certificateAuthorityArnSelector: {matchLabels: {ca: issuing}}",
	} {
		t.Run(name, func(t *testing.T) {
			c := newCertificateStory(t)
			c.apply(public, forProvider(strings.Replace(fields, "NAME", c.Name("ca"), 1)))
			c.expectHold(v1alpha1.ReasonNoMatch)
			c.ExpectAWSWrites() // Going on would request a public certificate.

			ca := c.Target(reference.CertificateAuthority, "ca", map[string]string{"ca": "issuing"}, exampleCA)
			c.settle("RequestCertificate")
			c.expectParams("RequestCertificate", awssim.Params{"CertificateAuthorityArn": exampleCA})

			other := strings.Replace(exampleCA, "11111111", "99999999", 1)
			ca.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, other) })
			c.expectHold(v1alpha1.ReasonImmutableField, other, exampleCA)
			c.ExpectAWSWrites()
		})
	}
}

func TestCertificateValidationRecords(t *testing.T) {
	c := newCertificateStory(t)
	release := c.AWS.Hold(awssim.CertificateRecords)
	c.apply(public, forProvider(`subjectAlternativeNames: [z.example.org, "*.poc.example.org", a.example.org]`))
	c.Eventually(func() error { return equal("state", "PENDING_VALIDATION", c.shown().Status) })
	c.Polls(3)
	expectEqual(t, "records while AWS has only some", nil, c.shown().DomainValidationOptions)

	release()
	c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation, "domainValidationOptions")
	c.expectFalse(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonWaitingForIssuance)
	records := c.shown().DomainValidationOptions
	var names []string
	for _, record := range records {
		names = append(names, record.DomainName)
	}
	expectEqual(t, "the records' names", []string{"a.example.org", "poc.example.org", "z.example.org"}, names)
	c.ExpectAWSWrites("RequestCertificate")
	c.ExpectSilence()

	must(t, c.aws.ValidateCertificate(c.arn()))
	shown, inAWS := c.settle().Status.AtProvider, c.inAWS()
	expectEqual(t, "status", []string{inAWS.ARN, "ISSUED", inAWS.Serial}, []string{shown.ARN, shown.Status, shown.Serial})
	expectEqual(t, "the dates", []time.Time{inAWS.NotBefore, inAWS.NotAfter}, []time.Time{shown.NotBefore.Time, shown.NotAfter.Time})

	// Even a replacement that has no records yet does not blank them.
	c.AWS.Hold(awssim.CertificateRecords)
	c.Step(time.Minute)
	must(t, c.aws.DeleteCertificate(inAWS.ARN))
	c.ExpectAWSWrites("RequestCertificate")
	c.Eventually(func() error { return equal("state", "PENDING_VALIDATION", c.shown().Status) })
	for i := range records {
		expectEqual(t, "the status before validation", "PENDING_VALIDATION", records[i].ValidationStatus)
		records[i].ValidationStatus = ""
	}
	expectEqual(t, "records", records, c.shown().DomainValidationOptions)
}

func TestN2CertificateKeepsAWSsDefaultForExport(t *testing.T) {
	c := issuedCertificate(t, public, noFlag, forProvider("rootHierarchyType: N2_AMAZON_MANAGED"))
	c.edit("exportTo: {secretName: tls}")
	c.settle("ExportCertificate")
	c.expectEligibility("ELIGIBLE")
	expectEqual(t, "renewalTime", c.shown().NotAfter.Add(-60*day), c.mg.Get().Status.Renewal.RenewalTime.Time)
}

func TestCertificateMovesToDNS(t *testing.T) {
	c := newCertificateStory(t)
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.HideMigrationRecords = true })
	c.adopt(awssim.Certificate{DomainName: "poc.example.org", ValidationMethod: "EMAIL", InUseBy: []string{balancer}}, public)
	c.settle() // An unset method means DNS at creation only.
	c.expectFalse(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonEmailValidation)
	arn := c.arn()

	c.edit("validationMethod: DNS")
	c.ExpectAWSWrites("UpdateCertificateOptions")
	c.Eventually(func() error { return equal("records", 1, len(c.shown().DomainValidationOptions)) })

	c.Step(73 * time.Hour)
	c.expectHold(acmv1alpha1.ReasonValidationMigration, "lapsed")
	c.ExpectAWSWrites()
	c.retry("again")
	c.ExpectAWSWrites("UpdateCertificateOptions")

	must(t, c.aws.ValidateCertificate(arn))
	shown := c.settle().Status.AtProvider
	expectEqual(t, "the ARN and method", []string{arn, "DNS"}, []string{shown.ARN, shown.ValidationMethod})
	c.expectTrue(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonEligible)
	c.expectRefused("validationMethod: EMAIL", "validationMethod")
}

func TestCertificateRefusesWhatAWSCannotChange(t *testing.T) {
	c := issuedCertificate(t, public)
	for field, fields := range map[string]string{
		"domainName":              "domainName: other.example.org",
		"subjectAlternativeNames": "subjectAlternativeNames: [other.example.org]",
		"keyAlgorithm":            "keyAlgorithm: EC_prime256v1",
		"options.export":          "options: {export: ENABLED}",
		"certificateAuthorityArn": `certificateAuthorityArn: "` + exampleCA + `"`,
		"rootHierarchyType":       "rootHierarchyType: N2_AMAZON_MANAGED",
		"validationOption":        "validationOption: [{domainName: poc.example.org, validationDomain: example.org}]",
		"importFrom":              "domainName: null, importFrom: {secretName: tls}",
	} {
		c.expectRefused(fields, "spec.forProvider."+field)
	}

	// Spelling out what AWS has is no change.
	c.edit("domainName: POC.example.org, subjectAlternativeNames: [poc.example.org], keyAlgorithm: RSA-2048, options: {export: DISABLED}, validationMethod: DNS")
	c.settle()
}

func TestAdoptedCertificateThatDiffersIsNotReplaced(t *testing.T) {
	c := newCertificateStory(t)
	c.name(awssim.Certificate{DomainName: "old.example.org", KeyAlgorithm: "EC_prime256v1"}, public, forProvider("keyAlgorithm: RSA_2048"))
	c.expectHold(v1alpha1.ReasonImmutableField, "domainName", "old.example.org", "keyAlgorithm", "EC_prime256v1")
	c.expectFalse(xpv2.TypeReady, xpv2.ReasonUnavailable)
	c.expectPending("domainName", "keyAlgorithm")
	c.ExpectAWSWrites()

	c.edit("domainName: old.example.org, keyAlgorithm: EC_prime256v1")
	c.settle("AddTagsToCertificate")
}

func TestCertificateReadiness(t *testing.T) {
	t.Parallel()
	t.Run("Failed", func(t *testing.T) {
		c := newCertificateStory(t)
		c.apply(public)
		c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation)
		must(t, c.aws.FailCertificate(c.arn(), "CAA_ERROR"))
		c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonIssuanceFailed, "CAA_ERROR")
		expectEqual(t, "failureReason", "CAA_ERROR", c.shown().FailureReason)
		c.ExpectAWSWrites("RequestCertificate")
	})
	t.Run("NotValidatedInTime", func(t *testing.T) {
		c := newCertificateStory(t)
		c.apply(public)
		c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation)
		c.Step(3 * day)
		c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonIssuanceFailed, "72 hours")
		c.ExpectAWSWrites("RequestCertificate")
	})
	t.Run("Revoked", func(t *testing.T) {
		c := issuedCertificate(t)
		must(t, c.aws.RevokeCertificate(c.arn()))
		c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonRevoked)
	})
	t.Run("ExpiredThoughIssued", func(t *testing.T) {
		c := issuedCertificate(t)
		c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.IssuedPastExpiry = true })
		c.Step(396 * day)
		c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonExpired)

		must(t, c.aws.EditCertificate(c.arn(), func(cert *awssim.Certificate) { cert.NotAfter = cert.NotAfter.Add(365 * day) }))
		c.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
	})
}

func TestCertificateInUseOutlivesItsUsers(t *testing.T) {
	c := issuedCertificate(t)
	arn := c.arn()
	must(t, c.aws.SetInUse(arn, balancer))
	c.mg.DeleteAndAwaitHeir()
	c.expectHold(acmv1alpha1.ReasonInUse, balancer)
	expectEqual(t, "inUseBy", []string{balancer}, c.shown().InUseBy)
	c.ExpectSilence()

	must(t, c.aws.SetInUse(arn))
	c.mg.WaitGone()
	c.ExpectAWSWrites("DeleteCertificate")
}

func TestCertificateWarnsOnceOfItsEnd(t *testing.T) {
	const metric = "steady_certificate_expiry_timestamp_seconds"
	c := issuedCertificate(t)
	c.UseManager()
	expiry := float64(c.inAWS().NotAfter.Unix())
	c.expectFalse(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonNotEligible, "exported")
	c.Eventually(func() error { return equal(metric, expiry, c.Metric(metric, "name=poc", "auto_renewable=false")) })

	// One that will renew gets no warning.
	must(t, c.aws.SetInUse(c.arn(), balancer))
	c.expectTrue(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonEligible)
	c.Step(370 * day)
	c.Eventually(func() error { return equal(metric, expiry, c.Metric(metric, "auto_renewable=true")) })
	expectEqual(t, "warnings", nil, c.mg.Get().Status.Warnings)

	must(t, c.aws.SetInUse(c.arn()))
	c.mg.WaitForEvent(string(acmv1alpha1.ReasonExpiresSoon))
	c.RestartProvider()
	c.Step(10 * day)
	c.Step(30 * day)
	c.expectFalse(xpv2.TypeReady, acmv1alpha1.ReasonExpired)
	c.expectOneEvent(string(acmv1alpha1.ReasonExpiresSoon), "will not renew")
}
