package certificate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// A validation is how far one name has got.
type validation struct {
	record *types.ResourceRecord
	status string
}

func addValidation(o *acmv1alpha1.CertificateObservation, c *types.CertificateDetail) {
	validations := map[string]validation{}
	for _, v := range c.DomainValidationOptions {
		name := shortName(v.DomainName)
		if _, repeated := validations[name]; repeated {
			continue
		}
		validations[name] = validation{record: v.ResourceRecord, status: validationStatus(c, v)}
		// While a move to DNS is half done, some names still depend on email.
		if o.ValidationMethod != methodEmail {
			o.ValidationMethod = cmp.Or(string(v.ValidationMethod), o.ValidationMethod)
		}
		o.ValidationEmails = append(o.ValidationEmails, v.ValidationEmails...)
		if v.ValidationDomain != nil && v.ValidationMethod == types.ValidationMethodEmail {
			o.ValidationOption = append(o.ValidationOption, acmv1alpha1.ValidationOption{DomainName: name, ValidationDomain: shortName(v.ValidationDomain)})
		}
	}
	slices.Sort(o.ValidationEmails)
	o.ValidationEmails = explain.CutList(slices.Compact(o.ValidationEmails), maxEmails)
	slices.SortFunc(o.ValidationOption, func(a, b acmv1alpha1.ValidationOption) int { return cmp.Compare(a.DomainName, b.DomainName) })
	o.ValidationOption = o.ValidationOption[:min(len(o.ValidationOption), maxNames)]
	o.DomainValidationOptions, o.PendingNames = toRecords(o.SubjectAlternativeNames, validations), pendingNames(o.SubjectAlternativeNames, validations)
}

// validationStatus is that of the renewal while one waits for validation. Where AWS gives
// a name none, the whole speaks for it.
func validationStatus(c *types.CertificateDetail, v types.DomainValidation) string {
	if renewal := c.RenewalSummary; renewal != nil && renewal.RenewalStatus == types.RenewalStatusPendingValidation {
		for _, again := range renewal.DomainValidationOptions {
			if shortName(again.DomainName) == shortName(v.DomainName) {
				return cmp.Or(string(again.ValidationStatus), statusPending)
			}
		}
		return statusPending
	}
	ended := c.Status == types.CertificateStatusFailed || c.Status == types.CertificateStatusValidationTimedOut
	switch {
	case ended && v.ValidationStatus == types.DomainStatusPendingValidation:
		// ACM leaves the name pending, but no longer waits for it.
		return string(types.DomainStatusFailed)
	case v.ValidationStatus != "":
		return string(v.ValidationStatus)
	case c.Status == types.CertificateStatusPendingValidation:
		return statusPending
	case c.NotAfter != nil:
		return validationSuccess
	default:
		return string(types.DomainStatusFailed)
	}
}

func pendingNames(names []string, byName map[string]validation) []string {
	var pending []string
	for _, name := range names {
		if byName[name].status == statusPending {
			pending = append(pending, name)
		}
	}
	return pending
}

// toRecords returns the validation records of all names, or none: DNS records that
// are composed from a part of them would shift as the rest arrive.
func toRecords(names []string, byName map[string]validation) []acmv1alpha1.ValidationRecord {
	var records []acmv1alpha1.ValidationRecord
	for _, name := range names {
		r := byName[name].record
		if r == nil || aws.ToString(r.Name) == "" || aws.ToString(r.Value) == "" {
			return nil
		}
		records = append(records, acmv1alpha1.ValidationRecord{
			DomainName: name, ResourceRecordName: *r.Name, ResourceRecordType: string(r.Type), ResourceRecordValue: *r.Value,
			ValidationStatus: byName[name].status,
		})
	}
	return distinctRecords(records)
}

// distinctRecords sorts records, and merges those that are the same. A name and its wildcard
// share one, which is listed under the name and has succeeded once both have.
func distinctRecords(records []acmv1alpha1.ValidationRecord) []acmv1alpha1.ValidationRecord {
	slices.SortStableFunc(records, func(a, b acmv1alpha1.ValidationRecord) int {
		return cmp.Or(
			cmp.Compare(strings.TrimPrefix(a.DomainName, "*."), strings.TrimPrefix(b.DomainName, "*.")),
			cmp.Compare(len(a.DomainName), len(b.DomainName)))
	})
	var distinct []acmv1alpha1.ValidationRecord
	for _, r := range records {
		if last := len(distinct) - 1; last < 0 || distinct[last].ResourceRecordName != r.ResourceRecordName {
			distinct = append(distinct, r)
		} else if !unvalidated(distinct[last]) {
			distinct[last].ValidationStatus = r.ValidationStatus
		}
	}
	return distinct
}

// withoutStatus returns records that AWS does not show now, and so has no status for.
func withoutStatus(records []acmv1alpha1.ValidationRecord) []acmv1alpha1.ValidationRecord {
	records = slices.Clone(records)
	for i := range records {
		records[i].ValidationStatus = ""
	}
	return records
}

// nowValidatedByDNS corrects a certificate that has moved to DNS validation. DescribeCertificate may go on
// showing how it was validated at first.
func nowValidatedByDNS(o *acmv1alpha1.CertificateObservation) {
	o.ValidationMethod, o.ValidationEmails, o.ValidationOption = methodDNS, nil, nil
}

// addListedValidations adds what ListCertificateDomainValidations says of a move from email to DNS: the
// records that it waits for, or that it has ended.
func addListedValidations(o *acmv1alpha1.CertificateObservation, listed []types.DomainValidationSummary) {
	validations, allByDNS := map[string]validation{}, len(listed) > 0
	for _, v := range listed {
		allByDNS = allByDNS && v.ActiveValidationConfiguration != nil && v.ActiveValidationConfiguration.ValidationMethod == types.ValidationMethodDns
		if c := cmp.Or(v.RequestedValidationConfiguration, v.ActiveValidationConfiguration); c != nil {
			if dns, ok := c.ValidationChallenge.(*types.ValidationChallengeMemberDnsValidationChallenge); ok {
				validations[shortName(v.DomainName)] = validation{record: dns.Value.ResourceRecord, status: cmp.Or(string(c.ValidationStatus), statusPending)}
			}
		}
	}
	if allByDNS {
		nowValidatedByDNS(o)
	}
	if complete := toRecords(o.SubjectAlternativeNames, validations); complete != nil {
		o.DomainValidationOptions, o.PendingNames = complete, pendingNames(o.SubjectAlternativeNames, validations)
	}
}
