package certificate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

const (
	migrationPending = string(types.UpdateStatusPendingDomainValidation)
	migrationDone    = string(types.UpdateStatusSuccess)
	migrationFailed  = string(types.UpdateStatusFailed)
)

// A difference is a field that AWS cannot change in place.
type difference struct {
	field, desired, observed string
	// final means that a replacement cannot remove the difference either.
	final bool
}

// differences compares a certificate with the spec. It skips the fields that AWS does not show yet.
func differences(want *desired, have *observed) []difference {
	var found []difference
	check := func(d difference) {
		if d.desired != "" && d.desired != d.observed {
			found = append(found, d)
		}
	}
	// AWS shows all of an imported certificate from the start, so an empty list of names is really
	// empty.
	// Beside importFrom, the names only have to be covered, which findImportDue checks.
	imported, exactNames := have.Type == typeImported, want.ImportFrom == nil
	if exactNames && (have.DomainName != "" || imported) {
		check(difference{field: "domainName", desired: strings.ToLower(want.DomainName), observed: have.DomainName})
	}
	if exactNames && want.SubjectAlternativeNames != nil && (len(have.SubjectAlternativeNames) > 0 || imported) {
		withDomain := func(names []string) string {
			all := normalNames(append(slices.Clone(names), have.DomainName)...)
			return strings.Join(slices.DeleteFunc(all, func(name string) bool { return name == "" }), ", ")
		}
		check(difference{field: "subjectAlternativeNames", desired: withDomain(want.SubjectAlternativeNames), observed: withDomain(have.SubjectAlternativeNames)})
	}
	if have.KeyAlgorithm != "" {
		check(difference{field: "keyAlgorithm", desired: normalAlgorithm(want.KeyAlgorithm), observed: have.KeyAlgorithm})
	}
	if have.Type != typePrivate || have.CertificateAuthorityARN != "" {
		check(difference{field: want.authority.Field, desired: want.authority.Value(), observed: have.CertificateAuthorityARN})
	}
	check(difference{field: "rootHierarchyType", desired: want.RootHierarchyType, observed: have.RootHierarchyType, final: true})
	if have.CertificateUsage != "" {
		check(difference{field: "certificateUsage", desired: want.CertificateUsage, observed: have.CertificateUsage, final: true})
	}
	if have.Type == typePublic && (have.Options != nil || have.Status != statusPending) {
		check(difference{field: "options.export", desired: exportOption(want.Options), observed: shownExport(have.CertificateObservation)})
	}
	if have.Type == typePublic && have.ValidationMethod != "" && !movesToDNS(want, have) {
		check(difference{field: "validationMethod", desired: want.ValidationMethod, observed: have.ValidationMethod, final: true})
	}
	if want.DNSValidation != nil {
		check(difference{field: "dnsValidation", desired: typePublic, observed: cmp.Or(have.Type, typePublic), final: true})
	}
	return found
}

// emptyNames says whether an empty subjectAlternativeNames still needs the user's confirmation.
type emptyNames struct {
	// Checked is always stored as true. By it identity.Load tells the memory that needs no migration.
	Checked bool `json:"checked,omitempty"`
	// Ignored means that an empty list has no effect until the reconcile request differs from RetryToken.
	Ignored    bool   `json:"ignored,omitempty"`
	RetryToken string `json:"retryToken,omitempty"`
}

// withoutUnconfirmedEmptyNames returns the spec as it is to be applied.
func (d *decision) withoutUnconfirmedEmptyNames(want *desired, have *observed) *desired {
	m := &d.memory.EmptyNames
	kept, requested := furtherNames(have), want.retryToken != "" && want.retryToken != m.RetryToken
	if !m.Ignored || requested || want.SubjectAlternativeNames == nil || len(want.SubjectAlternativeNames) > 0 || len(kept) == 0 {
		*m = emptyNames{Checked: true}
		return want
	}
	d.Warn(acmv1alpha1.ReasonNamesKept, "%s is empty, which means no further names, but the certificate has %s. The provider has not seen this list being emptied, so it keeps the names. "+
		"To keep the names, list them or remove the field; to drop them, %s", explain.Field("subjectAlternativeNames"), explain.List(kept), explain.RequestReconcile)
	w, p := *want, *want.CertificateParameters
	w.CertificateParameters, p.SubjectAlternativeNames = &p, nil
	return &w
}

// furtherNames leaves out the domain name, which AWS lists among the alternative names.
func furtherNames(have *observed) []string {
	return slices.DeleteFunc(slices.Clone(have.SubjectAlternativeNames), func(name string) bool { return name == have.DomainName })
}

func movesToDNS(want *desired, have *observed) bool {
	return have.Type == typePublic && want.ValidationMethod == methodDNS && have.ValidationMethod == methodEmail
}

func (d *decision) findValidationDrift(want *desired, have *observed) {
	if want.DNSValidation != nil && want.ValidationMethod == "" && have.ValidationMethod == methodEmail && !d.replacing {
		d.Warn(acmv1alpha1.ReasonValidationMigration, "dnsValidation has no effect on a certificate that is validated by email; set validationMethod to DNS to move it")
	}
	if !movesToDNS(want, have) {
		return
	}

	d.Differs("validationMethod")
	switch {
	case d.replacing:
	case have.ValidationMethodUpdate == migrationPending:
		d.Warn(acmv1alpha1.ReasonValidationMigration, "AWS waits up to 72 hours for the DNS records in status.atProvider.domainValidationOptions, to move the certificate to DNS validation")
	case have.ValidationMethodUpdate == migrationFailed && d.memory.Migration == migrationDigest(want.retryToken):
		d.Hold(acmv1alpha1.ReasonValidationMigration, "the move to DNS validation has lapsed; create the DNS records in status.atProvider.domainValidationOptions, "+
			"then %s", explain.RequestReconcile)
	case have.Status != statusIssued:
		d.Warn(acmv1alpha1.ReasonValidationMigration, "AWS moves a certificate to DNS validation only while it is ISSUED, and this one is %s", have.Status)
	default:
		d.moveToDNS = true
	}
}
