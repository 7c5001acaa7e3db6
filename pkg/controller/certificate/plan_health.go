package certificate

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	day = 24 * time.Hour

	// expiryNotice is how long before expiry the provider warns. It is capped at a quarter of the
	// certificate's life, by when cert-manager has renewed the source of an import.
	expiryNotice = 30 * day

	notIssued = "the certificate has not been issued yet"

	emailEnds = "ACM issues no email-validated certificate from 2027-03-31, and renews none from 2027-09-30; " +
		"set spec.forProvider.validationMethod to DNS, which keeps the ARN"

	requestAgain = "; fix the cause, then " + explain.RequestReconcile + " to request another certificate. " +
		"That needs Create and Delete in managementPolicies, and for an adopted certificate also replacementPolicy CreateBeforeDelete"
)

// usable reports whether a certificate is issued and has not expired. It checks the date itself,
// because AWS has been seen to say ISSUED after expiry.
func usable(have *observed, now time.Time) bool {
	return have.Status == statusIssued && (have.NotAfter == nil || !now.After(have.NotAfter.Time))
}

// dead reports whether a certificate is not valid, and will not become so.
func dead(have *observed, now time.Time) bool {
	return !usable(have, now) && have.Status != statusPending
}

// failed reports whether a certificate was never issued, and will not be.
func failed(have *observed) bool {
	status := types.CertificateStatus(have.Status)
	return status == types.CertificateStatusFailed || status == types.CertificateStatusValidationTimedOut
}

// ended returns the reason and the message for a certificate that is neither usable nor pending.
func ended(have *observed) (xpv2.ConditionReason, string) {
	switch status := types.CertificateStatus(have.Status); status {
	case types.CertificateStatusIssued, types.CertificateStatusExpired:
		_, notAfter := validity(have.CertificateObservation)
		return acmv1alpha1.ReasonExpired, "the certificate expired at " + stamp(notAfter)
	case types.CertificateStatusRevoked:
		return acmv1alpha1.ReasonRevoked, "the certificate has been revoked, which is final; create another Certificate, or, with replacementPolicy CreateBeforeDelete, " + explain.RequestReconcile
	case types.CertificateStatusFailed:
		return acmv1alpha1.ReasonIssuanceFailed, "AWS did not issue the certificate: " + have.FailureReason + requestAgain
	case types.CertificateStatusValidationTimedOut:
		return acmv1alpha1.ReasonIssuanceFailed, "the names were not validated within 72 hours" + requestAgain
	default:
		return xpv2.ReasonUnavailable, "AWS reports the state " + have.Status
	}
}

// readiness returns the Ready condition for a reconcile that has read the certificate, and has then
// failed.
func readiness(have *observed, now time.Time) xpv2.Condition {
	var d decision
	d.findReadiness(have, now)
	return d.Conditions[0]
}

func (d *decision) findReadiness(have *observed, now time.Time) {
	switch {
	case usable(have, now):
		d.Set(xpv2.Available())
	case have.Status != statusPending:
		reason, message := ended(have)
		d.Set(outcome.False(xpv2.TypeReady, reason, message))
		d.Dead = true
	case have.ValidationMethod == methodEmail:
		d.Set(outcome.False(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation, "AWS waits for an answer to its validation emails"+forPendingNames(have)+
			"; status.atProvider.validationEmails has the addresses, if AWS shows them"))
	case len(have.DomainValidationOptions) > 0 && !slices.ContainsFunc(have.DomainValidationOptions, unvalidated):
		d.Set(outcome.False(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation, "AWS has validated all names, and is issuing the certificate"))
		d.Busy = true
	case len(have.DomainValidationOptions) > 0:
		d.Set(outcome.False(xpv2.TypeReady, acmv1alpha1.ReasonPendingValidation, awaitedRecords(have)))
	default:
		d.Set(xpv2.Creating())
		d.Busy = have.ValidationMethod != string(types.ValidationMethodHttp)
	}
}

func unvalidated(r acmv1alpha1.ValidationRecord) bool { return r.ValidationStatus != validationSuccess }

func (d *decision) findExpiryRisk(want *desired, have *observed, now time.Time) {
	condition := autoRenewable(have, now)
	d.Set(condition)

	notBefore, notAfter := validity(have.CertificateObservation)
	if notAfter.IsZero() {
		return
	}
	byAWS := windowStart(have, renewalWindow(have))
	start := byAWS
	if have.RenewalEligibility == eligible && usable(have, now) {
		d.renewalTime = &byAWS
	}
	if want.Renewal != nil && want.Renewal.RenewBefore != nil {
		start = windowStart(have, want.Renewal.RenewBefore.Duration)
		if d.renewalTime != nil && exportable(have) && start.Before(byAWS) {
			d.renewalTime = &start
		}
	}
	d.readyForRenewal = new(!now.Before(start))

	// The warning's text does not change with the cause or at expiry, so that it leads to only one
	// event.
	if condition.Status != corev1.ConditionTrue && notAfter.Sub(now) <= min(expiryNotice, notAfter.Sub(notBefore)/4) {
		d.Warn(acmv1alpha1.ReasonExpiresSoon, "the certificate's validity ends at %s, and AWS will not renew it by itself; the AutoRenewable condition says why", stamp(notAfter))
	}
}

// renewalWindow returns how long before expiry AWS renews a certificate.
func renewalWindow(have *observed) time.Duration {
	switch hierarchy := types.RootHierarchyType(have.RootHierarchyType); {
	case hierarchy == types.RootHierarchyTypeN2Sfg2AmazonManaged:
		return 30 * day
	case hierarchy != "" || have.Type == typePrivate:
		return 60 * day
	default:
		return 45 * day
	}
}

// windowStart caps a window at half the certificate's life, so that a renewed
// certificate is never due again at once.
func windowStart(have *observed, window time.Duration) time.Time {
	notBefore, notAfter := validity(have.CertificateObservation)
	return notAfter.Add(-min(window, notAfter.Sub(notBefore)/2))
}

func autoRenewable(have *observed, now time.Time) xpv2.Condition {
	no := func(reason xpv2.ConditionReason, message string) xpv2.Condition {
		return outcome.False(acmv1alpha1.TypeAutoRenewable, reason, message)
	}
	switch {
	case have.Type == typeImported:
		return no(acmv1alpha1.ReasonImported, "AWS never renews an imported certificate; import a new one, as importFrom does when its Secret changes")
	case have.Status == statusPending:
		return no(acmv1alpha1.ReasonWaitingForIssuance, notIssued)
	case !usable(have, now):
		return no(ended(have))
	case renewalTrouble(have) != "":
		return no(acmv1alpha1.ReasonActionRequired, renewalTrouble(have))
	case have.RenewalEligibility != eligible:
		message := "AWS renews only a certificate that an AWS service uses, or that has been exported since it was last issued"
		if have.ValidationMethod == methodEmail {
			message += ". Also, " + emailEnds
		}
		return no(acmv1alpha1.ReasonNotEligible, message)
	case have.ValidationMethod == methodEmail:
		return no(acmv1alpha1.ReasonEmailValidation, "each renewal needs an answer to an email. "+emailEnds)
	default:
		return outcome.True(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonEligible, "")
	}
}

func latestRenewal(o *acmv1alpha1.CertificateObservation) acmv1alpha1.RenewalSummary {
	if len(o.RenewalSummary) == 0 {
		return acmv1alpha1.RenewalSummary{}
	}
	return o.RenewalSummary[0]
}

// renewalOpen reports whether AWS has begun a renewal and not ended it.
func renewalOpen(o *acmv1alpha1.CertificateObservation) bool {
	status := types.RenewalStatus(latestRenewal(o).RenewalStatus)
	return status == types.RenewalStatusPendingAutoRenewal || status == types.RenewalStatusPendingValidation
}

// renewalTrouble says why AWS's latest renewal cannot succeed, or returns "". A private certificate's
// renewal can be stuck while its status is still pending, and only its reason shows that.
func renewalTrouble(have *observed) string {
	latest := latestRenewal(have.CertificateObservation)
	switch status := types.RenewalStatus(latest.RenewalStatus); {
	case status == types.RenewalStatusSuccess:
		return ""
	case latest.RenewalStatusReason != "":
		return "AWS cannot renew the certificate: " + latest.RenewalStatusReason + "; fix that in AWS"
	case status == types.RenewalStatusPendingValidation:
		return "AWS's renewal is PENDING_VALIDATION: restore the DNS records in status.atProvider.domainValidationOptions, or answer its email"
	case status == types.RenewalStatusFailed:
		return "AWS's renewal has FAILED, as the names were not validated in time"
	default:
		return ""
	}
}
