package certificate

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/google/go-cmp/cmp"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/plantest"
)

const (
	issuanceFailed = "Ready=False/IssuanceFailed AutoRenewable=False/IssuanceFailed"
	// same is the request for a certificate like that of settled.
	same = "successor example.com www.example.com DNS export=ENABLED"
)

func (in *input) allowAll() {
	in.want.mayCreate, in.want.mayUpdate, in.want.mayDelete, in.have.ARN = true, true, true, "old"
}

func (in *input) replaceable() {
	in.allowAll()
	in.want.ReplacementPolicy = acmv1alpha1.ReplacementCreateBeforeDelete
}

// pass plans, and keeps the memory.
func (in *input) pass() decision {
	d := in.plan()
	in.memory = d.memory
	return d
}

// requested gives the certificate the successor that the spec asks for, in a state.
func (in *input) requested(status string) *observed {
	request := in.pass().successor
	next := settled().have
	next.ARN, next.Status, next.DomainName = "next-"+stamp(in.now), status, *request.DomainName
	in.have.successor = &successor{arn: next.ARN, request: requestDigest(request), shown: next}
	return next
}

func (in *input) retired(status string, users ...string) {
	in.have.retired = append(in.have.retired, &observed{CertificateObservation: &acmv1alpha1.CertificateObservation{ARN: status, Status: status, InUseBy: users}})
}

// referTo makes the certificate a private one, whose reference leads to a CA.
func (in *input) referTo(name, arn string) {
	in.have.Type, in.have.CertificateAuthorityARN, in.have.ValidationMethod = typePrivate, "arn:ca", ""
	in.want.CertificateAuthorityARNRef = &v1alpha1.Reference{Name: name}
	in.want.authority = reference.Result{Source: reference.FromRefs, Field: "certificateAuthorityArnRef", Values: []string{arn}}
}

func (in *input) fail(reason string) {
	in.have.Status, in.have.FailureReason, in.have.created = "FAILED", reason, true
}

func TestPlanReplacement(t *testing.T) {
	base := func() *input {
		in := settled()
		in.replaceable()
		return in
	}
	const ref = "certificateAuthorityArnRef"
	runCases(t, base, healthy, map[string]planCase{
		"Settled": {"The policy alone replaces nothing.", func(*input) {}, verdict{}, ""},
		"Names": {"Unset fields are inherited.", func(in *input) { in.want.SubjectAlternativeNames = []string{"a.example.com"} },
			verdict{Pending: "subjectAlternativeNames", Busy: true}, "successor example.com a.example.com DNS export=ENABLED"},
		"Algorithm": {"A key can be changed.", func(in *input) { in.want.KeyAlgorithm = "EC_prime256v1" }, verdict{Pending: "keyAlgorithm", Busy: true}, same},
		"ToPrivate": {"A CA can be added.", func(in *input) { in.want.authority = authority("arn:ca") },
			verdict{Pending: "certificateAuthorityArn", Busy: true}, "successor example.com www.example.com arn:ca"},
		"ToExportable": {"exportTo waits for the successor.", func(in *input) {
			in.want.Options, in.have.Options = in.have.Options, nil
			in.exportTo(target{})
		}, verdict{Pending: "options.export exportTo", Busy: true}, same},
		"ToUnexportable": {"What could not be exported is not requested.", func(in *input) {
			in.want.Options = &acmv1alpha1.CertificateOptions{Export: exportDisabled}
			in.exportTo(target{foreign: true})
		}, verdict{Pending: "options.export exportTo", Holds: "InvalidSpec ExportBlocked"}, ""},
		"ByEmail": {"A move to DNS is left to the successor.", func(in *input) {
			in.want.KeyAlgorithm, in.want.ValidationMethod, in.have.ValidationMethod = "EC_prime256v1", methodDNS, methodEmail
		}, verdict{Conditions: "AutoRenewable=False/EmailValidation", Pending: "keyAlgorithm validationMethod", Busy: true}, same},
		"NotShownYet": {"Nothing can be inherited from what AWS does not show.", func(in *input) {
			in.want.DomainName, in.have.Status, in.have.KeyAlgorithm = "example.org", statusPending, ""
		}, verdict{Conditions: "Ready=False/Creating" + unissued, Pending: "domainName", Busy: true}, ""},
		"Imported": {"An imported certificate is never replaced.", func(in *input) { in.have.Type, in.want.DomainName = typeImported, "example.org" },
			verdict{Conditions: "AutoRenewable=False/Imported", Pending: "domainName", Holds: "ImmutableField"}, ""},
		"Hierarchy": {"Not every field is a ground.", func(in *input) { in.want.DomainName, in.want.RootHierarchyType = "example.org", "N2" },
			verdict{Pending: "domainName rootHierarchyType", Holds: "ImmutableField"}, ""},
		"ToPublic": {"A private certificate does not pass for one that validates itself.", func(in *input) {
			in.have.Type, in.want.DNSValidation = typePrivate, &acmv1alpha1.DNSValidation{}
		}, verdict{Pending: "dnsValidation", Holds: "ImmutableField"}, ""},
		"NoUpdate": {"The policies must allow it.", func(in *input) { in.want.DomainName, in.want.mayUpdate = "example.org", false },
			verdict{Pending: "domainName", Holds: "ImmutableField"}, ""},

		"ReferenceEdited": {"An edit of the reference is followed.", func(in *input) { in.referTo("a", "arn:ca"); in.pass(); in.referTo("b", "arn:other") },
			verdict{Pending: ref, Busy: true}, "successor example.com www.example.com arn:other"},
		"ReferenceMoved": {"A reference that moves by itself is not.", func(in *input) { in.referTo("a", "arn:ca"); in.pass(); in.referTo("a", "arn:other"); in.pass() },
			verdict{Pending: ref, Holds: "ImmutableField"}, ""},
		"ReferenceMovedAgain": {"Nor after an edit.", func(in *input) {
			in.referTo("a", "arn:ca")
			in.pass()
			in.referTo("b", "arn:other")
			in.requested(statusIssued)
			in.referTo("b", "arn:third")
		}, verdict{Pending: ref, Holds: "ImmutableField"}, ""},
		"ReferenceNeverMatched": {"Nor one that may have moved before the provider looked.", func(in *input) { in.referTo("a", "arn:other") },
			verdict{Pending: ref, Holds: "ImmutableField"}, ""},

		"Expired": {"An expired certificate is requested again at once.", func(in *input) { in.onDay(201) },
			verdict{Conditions: "Ready=False/Expired AutoRenewable=False/Expired", Warnings: "ExpiresSoon", Dead: true, Busy: true}, same},
		"TimedOut": {"One that failed is, after a pause.", func(in *input) { in.have.Status = "VALIDATION_TIMED_OUT" },
			verdict{Conditions: issuanceFailed, Holds: "ReplacementFailed/waiting", Dead: true, Recheck: 30 * time.Second}, ""},
		"Revoked": {"A reconcile request from before the revocation was seen asks for nothing.", func(in *input) { in.have.Status, in.want.retryToken = "REVOKED", "early" },
			verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Dead: true}, ""},
		"RevokedAndAsked": {"One from after it does.", func(in *input) { in.have.Status = "REVOKED"; in.pass(); in.want.retryToken = "again" },
			verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Dead: true, Busy: true}, same},
		"ExpiredThenRevoked": {"A revocation counts, whatever came before.", func(in *input) { in.onDay(201); in.pass(); in.have.Status = "REVOKED" },
			verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Warnings: "ExpiresSoon", Dead: true}, ""},
		"RevokedAndReverted": {"An edit that is taken back does not.", func(in *input) {
			in.have.Status, in.want.DomainName = "REVOKED", "example.org"
			in.pass()
			in.want.DomainName = "example.com"
		}, verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Dead: true}, ""},
	})
}

func TestPlanSuccessor(t *testing.T) {
	const field, request = "domainName", "successor example.org www.example.com DNS export=ENABLED"
	edited := func() *input {
		in := settled()
		in.replaceable()
		in.want.DomainName = "example.org"
		return in
	}
	runCases(t, edited, healthy, map[string]planCase{
		"Domain":   {"The old domain is not inherited as a name.", func(*input) {}, verdict{Pending: field, Busy: true}, request},
		"NotShown": {"A lost request is repeated.", func(in *input) { in.requested(""); in.have.successor.shown = nil }, verdict{Pending: field, Busy: true}, request},
		"Pending":  {"There is one successor at a time.", func(in *input) { in.requested(statusPending) }, verdict{Pending: field, Busy: true, Warnings: "Replacing"}, ""},
		"Issued":   {"It takes over once it is issued.", func(in *input) { in.requested(statusIssued) }, verdict{Pending: field}, "promote"},
		"IssuedOtherwise": {"One that differs too would start a loop.", func(in *input) { in.requested(statusIssued).DomainName = "example.net" },
			verdict{Pending: field, Holds: "ReplacementFailed"}, ""},
		"Reverted": {"A revert drops it.", func(in *input) { in.requested(statusPending); in.want.DomainName = "example.com" }, verdict{}, "drop"},
		"Edited":   {"So does a further edit.", func(in *input) { in.requested(statusIssued); in.want.DomainName = "example.net" }, verdict{Pending: field, Busy: true}, "drop"},
		"Forbidden": {"And a change of mind.", func(in *input) { in.requested(statusPending); in.want.ReplacementPolicy = acmv1alpha1.ReplacementNever },
			verdict{Pending: field, Holds: "ImmutableField"}, "drop"},
		"Observed": {"A policy that only looks does not.", func(in *input) { in.requested(statusIssued); in.want.mayCreate = false },
			verdict{Pending: field, Holds: "ImmutableField"}, ""},
		"Unresolved": {"Nor a reference that has no answer.", func(in *input) {
			in.requested(statusIssued)
			in.want.DomainName, in.want.authority.Problem = "", &reference.Problem{}
		}, verdict{}, ""},
		"Failed": {"A failure stays in view until the next request is due.", func(in *input) { in.requested("FAILED") },
			verdict{Pending: field, Holds: "ReplacementFailed/waiting", Recheck: 30 * time.Second}, ""},
		"FailedAndEdited": {"An edit need not wait.", func(in *input) {
			in.requested("FAILED")
			in.pass()
			in.want.KeyAlgorithm, in.have.successor = "EC_prime256v1", nil
		}, verdict{Pending: field + " keyAlgorithm", Busy: true}, request},
		"Vanished": {"One that vanishes counts as a failure.", func(in *input) { in.requested(statusPending); in.pass(); in.have.successor = nil },
			verdict{Pending: field, Holds: "ReplacementFailed/waiting", Recheck: 30 * time.Second}, ""},
		"OlderIsStuck": {"An older one that cannot be deleted is not in the way.", func(in *input) { in.retired(statusIssued); in.retired(statusPending) },
			verdict{Pending: field, Busy: true}, "delete PENDING_VALIDATION"},
		"DroppedRemains": {"The next waits for the deletion of the last.", func(in *input) { in.retired(statusPending) }, verdict{Pending: field, Busy: true}, "delete PENDING_VALIDATION"},
	})
}

func TestPlanRetirement(t *testing.T) {
	base := func() *input {
		in := settled()
		in.allowAll()
		return in
	}
	runCases(t, base, healthy, map[string]planCase{
		"Unused":   {"A predecessor goes, whatever the replacement policy is by now.", func(in *input) { in.retired(statusIssued) }, verdict{}, "delete ISSUED"},
		"InUse":    {"One in use stays, and holds up no other.", func(in *input) { in.retired(statusIssued, "arn:balancer"); in.retired("FAILED") }, verdict{Warnings: "PredecessorRemains"}, "delete FAILED"},
		"NoDelete": {"So does one that may not be deleted.", func(in *input) { in.retired(statusIssued); in.want.mayDelete = false }, verdict{Warnings: "PredecessorRemains"}, ""},
		"StillExported": {"The Secret gets the successor first.", func(in *input) { in.retired(statusIssued); in.exportTo(target{}) },
			verdict{Pending: "exportTo"}, "export: Secret does not exist"},
		"OnlyValidOne": {"The last valid certificate stays.", func(in *input) { in.retired(statusIssued); in.have.Status = "REVOKED" },
			verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Dead: true}, ""},
	})
}

func TestPlanExceptionsToNever(t *testing.T) {
	const again = "successor example.com www.example.com arn:ca"
	// unready returns a request of ours that has just failed, as its CA is not active.
	unready := func() *input {
		in := settled()
		in.allowAll()
		in.referTo("ca", "arn:ca")
		in.pass()
		in.fail("PCA_INVALID_STATE")
		return in
	}
	asked := func(edit func(*input)) func(*input) {
		return func(in *input) { edit(in); in.pass(); in.want.retryToken = "again" }
	}
	dead, due := verdict{Dead: true}, verdict{Dead: true, Busy: true}
	runCases(t, unready, issuanceFailed+" Renewed=False/NotRequested", map[string]planCase{
		"Waits":       {"The CA may only be late.", func(*input) {}, verdict{Dead: true, Holds: "WaitingForDependency/waiting", Recheck: 30 * time.Second}, ""},
		"Activated":   {"A change of the CA ends the wait.", func(in *input) { in.want.authority.Activation = "active" }, due, again},
		"TakesOver":   {"Nothing depends on the one that failed.", func(in *input) { in.want.authority.Activation = "active"; in.requested(statusPending) }, dead, "promote"},
		"OtherReason": {"Any other failure needs a person.", func(in *input) { in.fail("CAA_ERROR"); in.pass(); in.onDay(1) }, dead, ""},
		"Fixed":       {"Who asks for a reconcile.", asked(func(in *input) { in.fail("CAA_ERROR") }), due, again},
		"AskedBefore": {"A request that has been served is not served again.", func(in *input) { in.fail("CAA_ERROR"); in.want.retryToken, in.want.handledToken = "old", "old" }, dead, ""},
		"Adopted":     {"Another's request is left alone.", asked(func(in *input) { in.have.created = false }), dead, ""},
		"NoCreate":    {"Create is needed.", asked(func(in *input) { in.want.mayCreate = false }), dead, ""},
		"NoDelete":    {"And Delete.", asked(func(in *input) { in.want.mayDelete = false }), dead, ""},
		"AuthorityHidden": {"A private certificate does not turn public.", asked(func(in *input) { in.want.authority, in.have.CertificateAuthorityARN = reference.Result{}, "" }),
			verdict{Dead: true, Holds: "InvalidSpec"}, ""},
		"Edited": {"It is no way round Never.", asked(func(in *input) { in.want.DomainName = "example.org" }), verdict{Dead: true, Pending: "domainName", Holds: "ImmutableField"}, ""},
		"WasIssued": {"What has been issued is kept.", asked(func(in *input) { in.have.Status = "REVOKED" }),
			verdict{Conditions: "Ready=False/Revoked AutoRenewable=False/Revoked", Dead: true}, ""},
	})
}

// TestFailuresSlowDownAndEnd fails each successor at once, and notes the pauses between them.
func TestFailuresSlowDownAndEnd(t *testing.T) {
	const second, minute = time.Second, time.Minute
	patient := []time.Duration{30 * second, minute, 2 * minute, 4 * minute, 8 * minute, 16 * minute, 32 * minute}
	for range 22 {
		patient = append(patient, time.Hour)
	}
	for reason, want := range map[string][]time.Duration{"CAA_ERROR": {30 * second, 2 * minute, 8 * minute, 32 * minute}, "PCA_INVALID_STATE": patient} {
		in := settled()
		in.replaceable()
		in.want.DomainName = "example.org"
		var pauses []time.Duration
		for len(pauses) <= len(want) {
			in.requested("FAILED").FailureReason = reason
			d := in.pass()
			if d.Recheck == 0 {
				if diff := (verdict{Pending: "domainName", Holds: "ReplacementFailed"}).Diff(d.Verdict, healthy); diff != "" {
					t.Errorf("%s: at the end, -want +got:\n%s", reason, diff)
				}
				break
			}
			pauses, in.now = append(pauses, d.Recheck), in.now.Add(d.Recheck)
			if !in.pass().drop {
				t.Fatalf("%s: the failed successor stays after %v", reason, pauses)
			}
			in.have.successor = nil
		}
		if diff := cmp.Diff(want, pauses); diff != "" {
			t.Errorf("%s: -want +got:\n%s", reason, diff)
		}
	}
}

func TestSuccessorInherits(t *testing.T) {
	in := settled()
	in.have.KeyAlgorithm, in.have.ValidationMethod, in.have.RootHierarchyType, in.have.CertificateUsage = "EC_secp384r1", methodEmail, "N2", "usage"
	in.have.ValidationOption = []acmv1alpha1.ValidationOption{
		{DomainName: "example.com", ValidationDomain: "example.com"},
		{DomainName: "old.example.com", ValidationDomain: "example.com"},
		{DomainName: "www.example.com", ValidationDomain: "example.com"},
	}
	want := &acmv1alpha1.CertificateParameters{
		DomainName: "example.com", SubjectAlternativeNames: []string{"www.example.com"}, KeyAlgorithm: "EC_secp384r1", Options: in.have.Options,
		ValidationMethod: methodEmail, ValidationOption: in.have.ValidationOption[2:], RootHierarchyType: "N2", CertificateUsage: "usage",
	}
	if diff := cmp.Diff(want, inherit(&acmv1alpha1.CertificateParameters{ValidationMethod: methodEmail}, in.have)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	got := toRequest(inherit(&acmv1alpha1.CertificateParameters{SubjectAlternativeNames: []string{}}, in.have), "")
	if got.ValidationMethod != types.ValidationMethodDns || slices.Contains(got.SubjectAlternativeNames, "www.example.com") {
		t.Errorf("want validation by DNS and no further name, got %s and %v", got.ValidationMethod, got.SubjectAlternativeNames)
	}
}

func TestPromotionBuysNoRenewal(t *testing.T) {
	in := settled()
	in.want.RenewCertificate, in.want.Renewal = true, &acmv1alpha1.Renewal{Trigger: 2}
	d := decision{memory: memory{Migration: "old", Renewal: renewalMemory{Begun: true, Trigger: 5, Last: attempt{Calls: 1}}}}
	if diff := cmp.Diff(memory{Renewal: renewalMemory{Begun: true, Flag: true, Trigger: 5}}, d.promoted(in.want)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestStoredFailuresKeepTheirKeys(t *testing.T) {
	const stored = `{"authority":{"query":"q","arn":"a"},"failures":{"current":"c","successor":"s","count":2,"cause":"authority",` +
		`"since":"2026-01-01T00:00:00Z","at":"2026-01-01T00:00:00Z","request":"r","retryToken":"t","activation":"x"}}`
	want := memory{Authority: chosenAuthority{Query: "q", ARN: "a"}, Failures: failures{
		Current: "c", Successor: "s", Count: 2, Cause: causeAuthority, Since: start, At: start, Request: "r", RetryToken: "t", Activation: "x",
	}}
	var got memory
	if err := json.Unmarshal([]byte(stored), &got); err != nil || !cmp.Equal(want, got) {
		t.Errorf("want %+v, got %+v and error %v", want, got, err)
	}
}

func TestForgedMemoryCausesNoPanic(t *testing.T) {
	for _, status := range []string{statusIssued, "VALIDATION_TIMED_OUT", "REVOKED"} {
		in := settled()
		in.replaceable()
		in.have.Status, in.want.RenewCertificate = status, true
		in.pass()
		plantest.SurvivesForgedMemory(t, in.memory, func(m memory) { plan(in.want, in.have, m, in.now) })
	}
}
