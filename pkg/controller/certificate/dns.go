package certificate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// checkBudget is how long one reconcile goes on checking records. At Route 53's pace a
// hundred names would outlast the reconcile.
const checkBudget = 20 * time.Second

func (e *external) route53() *hostedZones {
	return &hostedZones{
		session: e.SecondAWS, shared: e.zones, delegates: map[[2]string]bool{},
		ids: e.Object.Spec.ForProvider.DNSValidation.Route53.HostedZoneIDs,
	}
}

// checkRecords reads what is due of Route 53, and keeps the findings in status, so that
// neither a poll nor a restart has to read them again. A failure is a finding too, as it
// must not keep the certificate from being renewed or exported.
func (e *external) checkRecords(ctx context.Context, needed []acmv1alpha1.ValidationRecord) (dnsFindings, error) {
	status := &e.Object.Status
	if e.Object.Spec.ForProvider.DNSValidation == nil {
		status.DNSValidation = nil
		return dnsFindings{}, nil
	}
	if e.SecondHold != nil {
		return dnsFindings{failures: []outcome.Hold{*e.SecondHold}}, nil //nolint:nilerr // It is a finding.
	}

	last, inputs, fixed := e.lastFindings().records, checkInputsDigest(e.Object.Generation, e.RetryToken()), false
	if status.DNSValidation != nil && status.DNSValidation.Inputs != inputs {
		// The user may just have made the zone that was lacking.
		last, fixed = nil, slices.ContainsFunc(last, func(r acmv1alpha1.DNSRecord) bool { return r.State != acmv1alpha1.DNSRecordPresent })
	}
	dns := e.route53()
	c := recordCheck{
		dns: dns, routine: e.Poll.Routine, tenth: e.Poll.Tenth, deadline: time.Now().Add(checkBudget), failed: map[string]error{},
		zones: sync.OnceValues(func() ([]zone, error) { return dns.list(ctx, fixed) }),
	}
	for _, r := range needed {
		if err := c.check(ctx, r, last); err != nil {
			switch hold := lifecycle.HoldFor(err); {
			case hold == nil:
				return dnsFindings{}, err
			case hold.Reason == v1alpha1.ReasonAWSRefused:
				c.records = append(c.records, acmv1alpha1.DNSRecord{
					Name: r.ResourceRecordName, ValidationStatus: r.ValidationStatus, State: acmv1alpha1.DNSRecordUnreadable, Message: hold.Message,
				})
			case !slices.Contains(c.failures, *hold):
				c.failures = append(c.failures, *hold)
			}
		}
	}
	status.DNSValidation = &acmv1alpha1.DNSValidationStatus{Inputs: inputs, Records: c.records}
	return c.dnsFindings, nil
}

// checkZones returns the hold that a new certificate would run into, if a name has no hosted zone.
func (e *external) checkZones(ctx context.Context, names []string) error {
	switch {
	case e.Object.Spec.ForProvider.DNSValidation == nil:
		return nil
	case e.SecondHold != nil:
		return e.SecondHold
	}
	zones, err := e.route53().list(ctx, false)
	if err != nil {
		return err
	}
	for _, name := range names {
		// ACM has yet to choose the record's first label, which makes no difference to its zone.
		record := acmv1alpha1.ValidationRecord{DomainName: name, ResourceRecordName: "_." + strings.TrimPrefix(name, "*.")}
		if found := place(record, zones); found.HostedZoneID == "" {
			return outcome.Holdf(acmv1alpha1.ReasonDNSValidationBlocked, "%s", found.Message)
		}
	}
	return nil
}

func (e *external) lastFindings() dnsFindings {
	if status := e.Object.Status.DNSValidation; status != nil {
		return dnsFindings{records: status.Records}
	}
	return dnsFindings{}
}

// A recordCheck is one reconcile's look at the records.
type recordCheck struct {
	dnsFindings

	dns            *hostedZones
	zones          func() ([]zone, error)
	routine, tenth bool
	deadline       time.Time
	// failed has the zones that could not be read.
	failed map[string]error
}

// check adds what is known of a record, unless that is out of date and cannot be read now.
func (c *recordCheck) check(ctx context.Context, r acmv1alpha1.ValidationRecord, known []acmv1alpha1.DNSRecord) error {
	due := checkRecord
	last, ok := findingFor(r, known)
	if ok {
		due, last.ValidationStatus = checkDue(r, last, c.tenth), r.ValidationStatus
	}
	if due == checkNothing {
		c.records = append(c.records, last)
		return nil
	}

	zones, err := c.zones()
	if err != nil {
		return err
	}
	switch found := place(r, zones); {
	case found.HostedZoneID == "":
		if unusable := c.dns.unusable(zones); len(unusable) > 0 {
			found.Message += ". These hostedZoneIds are not public zones of the account: " + explain.List(unusable)
		}
		c.records = append(c.records, found)
	case due == checkZone && found.HostedZoneID == last.HostedZoneID:
		c.records = append(c.records, last)
	case c.failed[found.HostedZoneID] != nil:
		return c.failed[found.HostedZoneID]
	case c.routine || time.Now().After(c.deadline):
		// What a routine reconcile finds missing, the fresh one after it would read again.
		c.unfinished = true
	default:
		if found, err = c.dns.inspect(ctx, r, found); err != nil {
			c.failed[found.HostedZoneID] = err
			return err
		}
		c.records = append(c.records, found)
	}
	return nil
}

func (e *external) createRecords(b recordBatch) action {
	names := make([]string, len(b.records))
	for i, r := range b.records {
		names[i] = r.DomainName
	}
	return action{
		Operation: "ChangeResourceRecordSets", Purpose: b.zone.id, Adds: true,
		Request: recordsDigest(e.SecondAWS.GlobalID, b.records),
		Summary: fmt.Sprintf("creates the validation records of %s in the zone %s", explain.List(names), b.zone),
		Send: func(ctx context.Context, _ *memory) error {
			err := e.route53().create(ctx, b)
			switch awsclient.Code(err) {
			case "PriorRequestNotComplete":
				return lifecycle.Defer(err)
			case "InvalidChangeBatch":
				// Another certificate, or a call whose answer was lost, may have been first.
				if e.recheck(ctx, b) {
					return lifecycle.Defer(err)
				}
			}
			if err == nil {
				for _, r := range b.records {
					e.storedFinding(r).State = acmv1alpha1.DNSRecordPresent
				}
			}
			return err
		},
	}
}

// recheck reads a batch's records again, and reports whether one is no longer missing.
func (e *external) recheck(ctx context.Context, b recordBatch) (changed bool) {
	dns := e.route53()
	for _, r := range b.records {
		stored := e.storedFinding(r)
		found, err := dns.inspect(ctx, r, *stored)
		if err != nil {
			break
		}
		*stored, changed = found, changed || found.State != acmv1alpha1.DNSRecordMissing
	}
	return changed
}

// storedFinding returns status's entry for a record that this reconcile has found missing.
func (e *external) storedFinding(r acmv1alpha1.ValidationRecord) *acmv1alpha1.DNSRecord {
	found := e.Object.Status.DNSValidation.Records
	return &found[slices.IndexFunc(found, func(f acmv1alpha1.DNSRecord) bool { return f.Name == r.ResourceRecordName })]
}
