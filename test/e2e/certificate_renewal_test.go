package e2e

import (
	"net/http"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

const renewed = acmv1alpha1.TypeRenewed

// expectWaiting checks that a renewal request waits without calls, and is no fault.
func (c *certificateStory) expectWaiting(reason xpv2.ConditionReason, mentions ...string) {
	c.t.Helper()
	c.expectFalse(renewed, reason, mentions...)
	c.expectTrue(xpv2.TypeSynced, "")
	c.ExpectAWSWrites()
}

func TestRenewalThatCannotBeServed(t *testing.T) {
	t.Parallel()
	t.Run("NotExportable", func(t *testing.T) {
		c := issuedCertificate(t, public, noFlag)
		c.expectFalse(renewed, acmv1alpha1.ReasonNotRequested)
		c.edit("renewCertificate: true")
		c.expectWaiting(acmv1alpha1.ReasonNotSupported, "options.export")
	})
	t.Run("Imported", func(t *testing.T) {
		c := newCertificateStory(t)
		harness.Apply(c.World, c.issue())
		c.apply(importFrom)
		c.settle("ImportCertificate")
		c.edit("renewCertificate: true")
		c.expectWaiting(acmv1alpha1.ReasonNotSupported, "imported")
	})
	t.Run("EligibleButNeverExported", func(t *testing.T) {
		c := issuedCertificate(t, noFlag)
		must(t, c.aws.SetInUse(c.arn(), balancer))
		c.expectEligibility("ELIGIBLE")
		c.edit("renewCertificate: true")
		c.expectWaiting(acmv1alpha1.ReasonNotExported, "exportTo")

		c.export()
		c.expectRenewal()
	})
	t.Run("RevertCancels", func(t *testing.T) {
		c := issuedCertificate(t, noFlag)
		c.edit("renewCertificate: true, renewal: {trigger: 1}")
		c.expectWaiting(acmv1alpha1.ReasonNotExported)
		c.expectPending("renewCertificate", "renewal.trigger")

		c.edit("renewCertificate: null, renewal: null")
		c.expectWaiting(acmv1alpha1.ReasonNotRequested)
		c.export()
		c.settle()
	})
	t.Run("NotIssued", func(t *testing.T) {
		c := newCertificateStory(t)
		c.apply(publicExportable, noFlag, forProvider("exportTo: {secretName: tls}"))
		c.ExpectAWSWrites("RequestCertificate")
		c.edit("renewal: {trigger: 1}")
		c.expectWaiting(acmv1alpha1.ReasonWaitingForIssuance)

		must(t, c.aws.ValidateCertificate(c.arn()))
		c.expectRenewal("ExportCertificate", "ExportCertificate")
	})
}

func TestRenewalIsDoneOnlyWithANewSerial(t *testing.T) {
	c := issuedCertificate(t, noFlag, forProvider("renewal: {minInterval: 0s}"))
	c.UseManager()
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.OldSummaryLingers = true })
	c.export()
	c.edit("renewal: {trigger: 1}")
	c.expectRenewal()

	// The summary goes on saying SUCCESS, of the renewal before.
	c.export()
	release := c.AWS.Hold(awssim.CertificateRenewal)
	c.edit("renewal: {trigger: 2}")
	c.ExpectAWSWrites("RenewCertificate")
	c.Step(time.Hour)
	c.expectWaiting(acmv1alpha1.ReasonInProgress)
	expectEqual(t, "the summary", "SUCCESS", c.shown().RenewalSummary[0].RenewalStatus)
	handled := c.mg.Get().Status.Renewal
	expectEqual(t, "handledTrigger", 2, handled.HandledTrigger)
	expectEqual(t, "lastRequestedSerial", c.serial, handled.LastRequestedSerial)

	release()
	out, err := c.Kubectl("wait", "acmcert/poc", "--for=condition=Renewed", "--timeout=1m")
	must(t, err)
	expectMentions(t, out, "condition met")
	expectEqual(t, "renewals", 2, c.inAWS().Renewals)
}

func TestRenewalThatNeedsAction(t *testing.T) {
	t.Parallel()
	t.Run("NoPermissionOnTheCA", func(t *testing.T) {
		c := issuedCertificate(t, noFlag)
		c.export()
		c.aws.DenyCA(exampleCA)
		c.edit("renewCertificate: true")
		c.ExpectAWSWrites("RenewCertificate")
		c.Step(2 * day)
		c.expectWaiting(acmv1alpha1.ReasonActionRequired, "PCA_ACCESS_DENIED")
		c.expectFalse(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonActionRequired, "PCA_ACCESS_DENIED")

		c.aws.AllowCA(exampleCA)
		c.awaitNewSerial()
		c.ExpectAWSWrites()
	})
	t.Run("RecordsRemoved", func(t *testing.T) {
		c := issuedCertificate(t, publicExportable, noFlag)
		c.export()
		must(t, c.aws.EditCertificate(c.arn(), func(cert *awssim.Certificate) { cert.RecordsRemoved = true }))
		c.edit("renewCertificate: true")
		c.ExpectAWSWrites("RenewCertificate")
		c.expectWaiting(acmv1alpha1.ReasonActionRequired, "PENDING_VALIDATION", "DNS records")
	})
	t.Run("Refused", func(t *testing.T) {
		c := issuedCertificate(t, noFlag)
		c.export()
		c.fail("RenewCertificate", awssim.Refuse(http.StatusBadRequest, "ValidationException", "not this one"), 1)
		c.edit("renewCertificate: true")
		c.expectFalse(renewed, acmv1alpha1.ReasonActionRequired, "ValidationException", "not this one")
		c.ExpectAWSWrites("RenewCertificate")

		// None of these is a reason for AWS to answer otherwise.
		c.edit("tags: {team: a}")
		c.RestartProvider()
		c.Step(10 * day)
		c.ExpectAWSWrites("AddTagsToCertificate")

		c.retry("again")
		c.expectRenewal()
	})
}

// These refusals say "not yet", so they are no fault.
func TestRenewalThatAWSPutsOff(t *testing.T) {
	t.Parallel()
	for reason, refusal := range map[xpv2.ConditionReason]awssim.Effect{
		acmv1alpha1.ReasonInProgress:  awssim.Refuse(http.StatusBadRequest, "RequestInProgressException", "A request is in progress."),
		acmv1alpha1.ReasonNotExported: awssim.Refuse(http.StatusBadRequest, "ValidationException", "Certificate ARN: x has not been exported."),
	} {
		t.Run(string(reason), func(t *testing.T) {
			c := issuedCertificate(t, noFlag)
			c.export()
			c.fail("RenewCertificate", refusal, 1)
			c.edit("renewCertificate: true")
			c.ExpectAWSWrites("RenewCertificate")
			c.Step(day)
			c.expectWaiting(reason, "RenewCertificate")
		})
	}
}

func TestRenewalAfterAnAmbiguousFailure(t *testing.T) {
	t.Parallel()
	begin := func(t *testing.T, effect awssim.Effect, times int) *certificateStory {
		t.Helper()
		c := issuedCertificate(t, noFlag)
		c.export()
		c.fail("RenewCertificate", effect, times)
		c.edit("renewCertificate: true")
		c.ExpectAWSWrites("RenewCertificate") // The SDK has not tried again.
		return c
	}
	t.Run("Applied", func(t *testing.T) {
		c := begin(t, awssim.LoseAnswer(), 1)
		c.awaitNewSerial()
		c.export()
		c.Step(2 * day)
		c.ExpectAWSWrites()
	})
	t.Run("NotApplied", func(t *testing.T) {
		c := begin(t, awssim.ServerError(), 1)
		c.Step(time.Minute)
		c.expectWaiting(acmv1alpha1.ReasonInProgress, "checks whether a renewal has begun")
		c.expectRenewal()
	})
	t.Run("Twice", func(t *testing.T) {
		c := begin(t, awssim.ServerError(), 0)
		c.Step(3 * time.Minute)
		c.ExpectAWSWrites("RenewCertificate")
		c.RestartProvider()
		c.Step(2 * day)
		c.expectWaiting(acmv1alpha1.ReasonActionRequired, "two calls")
	})
}

func TestRenewalsMergeWithinMinInterval(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.export()
	c.edit("renewal: {trigger: 1}")
	c.expectRenewal()
	c.export()

	for _, fields := range []string{"renewal: {trigger: 2}", "renewCertificate: true", "renewal: {trigger: 3}"} {
		c.edit(fields)
		c.Step(7 * time.Hour)
		c.expectWaiting(acmv1alpha1.ReasonRateLimited, "minInterval")
	}
	c.Step(3 * time.Hour)
	c.expectRenewal()
	c.export()
	c.Step(2 * day)
	c.ExpectAWSWrites()
}

func TestAdoptionHandlesAllButTheWindow(t *testing.T) {
	c := newCertificateStory(t)
	now := c.Clock.Now()
	c.adopt(awssim.Certificate{
		DomainName: "poc.example.org", CertificateAuthorityARN: exampleCA, Exported: true, NotBefore: now.Add(-300 * day), NotAfter: now.Add(95 * day),
	}, forProvider("renewal: {trigger: 7, renewBefore: 2160h}"))
	c.settle()
	c.mg.DropStatus()
	c.settle()

	c.Step(6 * day)
	c.expectRenewal()
}
