package certificate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// A zone is a public hosted zone that the provider can write to.
type zone struct{ id, name string }

func (z zone) String() string { return z.name + " (" + z.id + ")" }

// A recordBatch is the records that one zone lacks.
type recordBatch struct {
	zone    zone
	records []acmv1alpha1.ValidationRecord
}

// plainName spells a DNS name so that it can be compared.
func plainName(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

// possibleRecords returns the validation records that plan may want in Route 53, whatever it
// decides about a replacement. These are the ones to look up.
func possibleRecords(want *desired, have *observed, now time.Time) []acmv1alpha1.ValidationRecord {
	return neededRecords(want, have, replacement{}, now)
}

// neededRecords returns the validation records that are to be in Route 53. The provider never
// deletes a record, so this leaves out those of a certificate that the step abandons.
func neededRecords(want *desired, have *observed, step replacement, now time.Time) []acmv1alpha1.ValidationRecord {
	if want.DNSValidation == nil {
		return nil
	}
	var records []acmv1alpha1.ValidationRecord
	if next := have.successor; next != nil && next.shown != nil && next.shown.Status == statusPending && !step.drop {
		records = slices.Clone(next.shown.DomainValidationOptions)
	}
	byDNS := have.ValidationMethod == methodDNS || have.ValidationMethodUpdate == migrationPending
	if byDNS && (usable(have, now) || have.Status == statusPending && !step.replacing) {
		// During a replacement, only the records of names that stay are needed. The user may have
		// removed the record of a dropped name on purpose.
		kept := inherit(want.CertificateParameters, have)
		for _, r := range have.DomainValidationOptions {
			if !step.replacing || slices.ContainsFunc(normalNames(append(slices.Clone(kept.SubjectAlternativeNames), kept.DomainName)...), sharesRecordWith(r.DomainName)) {
				records = append(records, r)
			}
		}
	}
	// A record without a validation status is only remembered from an earlier read, and AWS does not
	// show it now.
	records = slices.DeleteFunc(records, func(r acmv1alpha1.ValidationRecord) bool { return r.ValidationStatus == "" })
	return distinctRecords(records)
}

func sharesRecordWith(name string) func(string) bool {
	return func(other string) bool { return strings.TrimPrefix(name, "*.") == strings.TrimPrefix(other, "*.") }
}

// place returns the hosted zone that a record belongs in, or why there is none. It does not say
// whether the record exists.
func place(r acmv1alpha1.ValidationRecord, zones []zone) acmv1alpha1.DNSRecord {
	var best []zone
	for _, z := range zones {
		switch {
		case !strings.HasSuffix(plainName(r.ResourceRecordName), "."+z.name):
		case len(best) == 0 || len(z.name) > len(best[0].name):
			best = []zone{z}
		case z.name == best[0].name:
			best = append(best, z)
		}
	}
	placed := acmv1alpha1.DNSRecord{Name: r.ResourceRecordName, ValidationStatus: r.ValidationStatus}
	switch len(best) {
	case 0:
		placed.State = acmv1alpha1.DNSRecordNoZone
		placed.Message = fmt.Sprintf("no public hosted zone matches %s, among %s; create one, or correct dnsValidation.route53", r.DomainName, cmp.Or(listZones(zones), "none"))
	case 1:
		placed.HostedZoneID, placed.HostedZoneName = best[0].id, best[0].name
	default:
		placed.State = acmv1alpha1.DNSRecordAmbiguousZone
		placed.Message = fmt.Sprintf("the zones %s match %s equally well; name the one that public DNS uses in dnsValidation.route53.hostedZoneIds", listZones(best), r.DomainName)
	}
	return placed
}

func listZones(zones []zone) string {
	names := make([]string, len(zones))
	for i, z := range zones {
		names[i] = z.String()
	}
	slices.Sort(names)
	return explain.List(slices.Compact(names))
}

func zoneOf(r acmv1alpha1.DNSRecord) zone { return zone{id: r.HostedZoneID, name: r.HostedZoneName} }

func findingFor(r acmv1alpha1.ValidationRecord, found []acmv1alpha1.DNSRecord) (acmv1alpha1.DNSRecord, bool) {
	if i := slices.IndexFunc(found, func(f acmv1alpha1.DNSRecord) bool { return f.Name == r.ResourceRecordName }); i >= 0 {
		return found[i], true
	}
	return acmv1alpha1.DNSRecord{}, false
}

// A check is how much of Route 53 is to be read for a record that has been checked before.
type check int

const (
	checkNothing check = iota
	// checkZone reads the record only if it now belongs in another zone.
	checkZone
	checkRecord
)

// checkDue decides how much to read for a record. Route 53's quota is small, so only the records that
// ACM waits for are read again.
func checkDue(r acmv1alpha1.ValidationRecord, last acmv1alpha1.DNSRecord, tenthPoll bool) check {
	present, awaited := last.State == acmv1alpha1.DNSRecordPresent, r.ValidationStatus == statusPending
	switch {
	case present && r.ValidationStatus == validationSuccess:
		return checkNothing
	case r.ValidationStatus != last.ValidationStatus || tenthPoll && (awaited || last.State == acmv1alpha1.DNSRecordUnreadable):
		return checkRecord
	case awaited && !present && last.State != acmv1alpha1.DNSRecordUnreadable:
		return checkZone
	default:
		return checkNothing
	}
}

// findRecordsDue must follow findReplacementDue, which says whose records are needed.
func (d *decision) findRecordsDue(want *desired, have *observed, now time.Time) {
	d.Holds, d.Busy = append(d.Holds, have.dns.failures...), d.Busy || have.dns.unfinished
	differs := false
	for _, r := range neededRecords(want, have, d.replacement, now) {
		if found, ok := findingFor(r, have.dns.records); ok && d.judgeRecord(r, found, have.dns.unfinished) {
			differs = true
		}
	}
	if differs {
		d.Differs("dnsValidation")
	}
}

// judgeRecord reports whether Route 53 lacks a record that it should have.
func (d *decision) judgeRecord(r acmv1alpha1.ValidationRecord, found acmv1alpha1.DNSRecord, unfinished bool) bool {
	outOfReach := found.State == acmv1alpha1.DNSRecordNoZone || found.State == acmv1alpha1.DNSRecordDelegated
	switch {
	case found.State == acmv1alpha1.DNSRecordPresent:
		// ACM sees a new record within minutes, so the certificate is polled quickly.
		d.Busy = d.Busy || r.ValidationStatus == statusPending
		return false
	case found.State == acmv1alpha1.DNSRecordMissing:
		// Each zone gets one batch of records, so nothing is sent until all records have been checked.
		if !unfinished {
			d.addRecord(zoneOf(found), r)
		}
	case found.State == acmv1alpha1.DNSRecordUnreadable:
		if refusal := *outcome.Failuref(v1alpha1.ReasonAWSRefused, "%s", found.Message); !slices.Contains(d.Holds, refusal) {
			d.Holds = append(d.Holds, refusal)
		}
		return false
	case outOfReach && !unvalidated(r):
		d.Warn(acmv1alpha1.ReasonDNSValidationBlocked, "AWS has validated %s by a DNS record that the provider cannot check or repair, and each renewal needs that record: %s", r.DomainName, found.Message)
		return false
	case found.State == acmv1alpha1.DNSRecordNoZone:
		d.Wait(acmv1alpha1.ReasonDNSValidationBlocked, "%s", found.Message)
	default:
		d.Hold(acmv1alpha1.ReasonDNSValidationBlocked, "%s", found.Message)
	}
	return true
}

func (d *decision) addRecord(z zone, r acmv1alpha1.ValidationRecord) {
	i := slices.IndexFunc(d.records, func(b recordBatch) bool { return b.zone == z })
	if i < 0 {
		i, d.records = len(d.records), append(d.records, recordBatch{zone: z})
	}
	d.records[i].records = append(d.records[i].records, r)
}

// awaitedRecords says which records AWS waits for, and where the provider has put them.
func awaitedRecords(have *observed) string {
	var written []zone
	for _, r := range have.DomainValidationOptions {
		if found, _ := findingFor(r, have.dns.records); found.State == acmv1alpha1.DNSRecordPresent && unvalidated(r) {
			written = append(written, zoneOf(found))
		}
	}
	message := "AWS waits for the DNS records in status.atProvider.domainValidationOptions" + forPendingNames(have)
	if len(written) > 0 {
		message += "; the provider has put records in " + listZones(written) + ", which AWS sees only if public DNS delegates there"
	}
	return message
}

func forPendingNames(have *observed) string {
	if len(have.PendingNames) == 0 {
		return ""
	}
	return ", to validate " + explain.List(have.PendingNames)
}
