package certificate

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// plan decides what to do about a certificate; have is nil if there is none. Each
// check adds to the decision, and may build on those before it.
func plan(want *desired, have *observed, m memory, now time.Time) decision {
	d := decision{memory: m}
	if have == nil {
		d.planCreation(want, now)
		d.drop = want.heldOver != nil && len(differences(want, want.heldOver)) > 0
		return d
	}
	want = d.withoutUnconfirmedEmptyNames(want, have)
	d.findReadiness(have, now)
	d.findExpiryRisk(want, have, now)
	d.findReplacementDue(want, have, now)
	d.findValidationDrift(want, have)
	d.findRecordsDue(want, have, now)
	d.findImportDue(want, have, now)
	d.findExportDue(want, have, now)
	d.findRenewalDue(want, have, now)
	d.findRetirementDue(want, have, now)
	d.findLaterWrites(want, have)
	d.findLaterLosses(want, have)
	return d
}

func (d *decision) findLaterWrites(want *desired, have *observed) {
	switch {
	case d.successor != nil || (d.replacing || have.successor != nil && !d.drop) && !d.promote:
		d.thenUse(want)
		d.Then("the successor takes the place of %s once it is issued; if the policies allow Delete, the old certificate is deleted after replacementGracePeriod, once nothing uses it", have.ARN)
	case d.moveToDNS && want.DNSValidation != nil, d.renew != nil && want.ExportTo != nil, awaitsRecords(have):
		d.thenUse(want)
	case renewalOpen(have.CertificateObservation) && want.ExportTo != nil:
		d.Then("the certificate is exported to Secret %s once ACM has renewed it", want.ExportTo.SecretName)
	}
}

// awaitsRecords reports whether ACM has yet to show a new certificate's validation records.
func awaitsRecords(have *observed) bool {
	return have.Status == statusPending && !slices.ContainsFunc(have.DomainValidationOptions, func(r acmv1alpha1.ValidationRecord) bool { return r.ValidationStatus != "" })
}

// planDeletion returns a hold if there is nothing to send.
func planDeletion(have *acmv1alpha1.CertificateObservation) outcome.Verdict {
	var verdict outcome.Verdict
	if len(have.InUseBy) > 0 {
		verdict.Wait(acmv1alpha1.ReasonInUse, "%s is used by %s; the provider deletes it once nothing uses it (see inUseBy in status), "+
			"which AWS may take an hour to notice", have.ARN, explain.List(have.InUseBy))
	}
	return verdict
}

const needsExportOption = "exportTo needs an exportable certificate, and AWS cannot make it one afterwards: " +
	"set spec.forProvider.options.export to ENABLED, which AWS bills, or remove exportTo"

// A decision says what to send to AWS, and what to tell the user.
type decision struct {
	outcome.Verdict

	memory          memory
	readyForRenewal *bool
	// renewalTime is nil if no renewal is to come.
	renewalTime *time.Time

	request    *acm.RequestCertificateInput
	importPair bool
	moveToDNS  bool
	// export says what is wrong with the exportTo Secret, if the certificate is to be exported to it.
	export string
	// dressed is the exportTo Secret with its labels, annotations and ca.crt brought up to date, if
	// only those differ.
	dressed *corev1.Secret
	renew   *renewalCall
	records []recordBatch

	replacement
}

func (d *decision) planCreation(want *desired, now time.Time) {
	d.memory = memory{Renewal: baseline(want), EmptyNames: emptyNames{Checked: true}}
	d.Set(
		outcome.False(acmv1alpha1.TypeRenewed, acmv1alpha1.ReasonNotRequested, ""),
		outcome.False(acmv1alpha1.TypeAutoRenewable, acmv1alpha1.ReasonWaitingForIssuance, notIssued))

	switch public := want.authority.Source == reference.Unset; {
	case want.ImportFrom != nil:
		if d.importPair = d.coversSpec(want) && d.importable(want, now); d.importPair {
			d.memory.Imported = pairDigest(want.source.pair)
		}
	case want.authority.Problem != nil:
		// Without the CA, the request would be for a public certificate, so nothing is requested.
	case want.DomainName == "":
		d.Hold(v1alpha1.ReasonInvalidSpec, "there is nothing to create a certificate from: set spec.forProvider.domainName or importFrom, "+
			"or the %s annotation to the ARN of one that exists", meta.AnnotationKeyExternalName)
	case public && want.ExportTo != nil && requestedExport(want.CertificateParameters) != exportEnabled:
		d.Hold(v1alpha1.ReasonInvalidSpec, needsExportOption)
	default:
		d.request = toRequest(want.CertificateParameters, want.authority.Value())
		if !public {
			d.memory.Authority, d.memory.Failures.Activation = want.chosenAuthority(), want.authority.Activation
		}
		d.thenUse(want)
	}
}

// thenUse records the writes that will follow once a requested certificate exists.
func (d *decision) thenUse(want *desired) {
	if want.DNSValidation != nil {
		d.Then("the validation records that Route 53 lacks are created once ACM shows them")
	}
	if want.ExportTo != nil {
		d.Then("the certificate is exported to Secret %s once ACM has issued it", want.ExportTo.SecretName)
	}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
