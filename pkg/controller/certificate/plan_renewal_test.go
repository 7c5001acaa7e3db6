package certificate

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
)

const (
	triggerField = "renewal.trigger"
	renewalStuck = " AutoRenewable=False/ActionRequired"
)

// triggered returns a certificate whose renewal.trigger has been raised.
func triggered() *input {
	in := settled()
	in.want.Renewal = &acmv1alpha1.Renewal{Trigger: 1}
	return in
}

// called makes the call that is due, and lets time go by.
func (in *input) called(a answer, elapsed time.Duration) {
	d := in.plan()
	in.memory.Renewal, in.now = d.renew.settle(d.memory.Renewal, a), in.now.Add(elapsed)
}

func notRenewed(reason, pending string) verdict {
	return verdict{Conditions: "Renewed=False/" + reason, Pending: pending}
}

func TestPlanRenewalRequest(t *testing.T) {
	waits := func(reason string) verdict { return notRenewed(reason, triggerField) }
	revoked := waits("NotSupported Ready=False/Revoked AutoRenewable=False/Revoked")
	revoked.Dead = true
	runCases(t, triggered, healthy, map[string]planCase{
		"Trigger": {"A higher trigger renews.", func(*input) {}, waits("Requested"), "renew"},
		"Lower":   {"A lower one does not.", func(in *input) { in.memory.Renewal.Trigger = 2 }, verdict{}, ""},
		"Adopted": {"What the spec says at adoption is no request.", func(in *input) { in.memory, in.want.RenewCertificate = memory{}, true }, verdict{}, ""},
		"Flag": {"A flag that turns true renews.", func(in *input) { in.want.Renewal, in.want.RenewCertificate = nil, true },
			notRenewed("Requested", "renewCertificate"), "renew"},
		"Window": {"The window renews.", func(in *input) { in.renewBefore(50 * day); in.onDay(150) }, notRenewed("Requested", "renewal.renewBefore"), "renew"},
		"WindowServed": {"AWS's own renewal serves the window.", func(in *input) {
			in.renewBefore(50 * day)
			in.onDay(150)
			in.reports("PENDING_AUTO_RENEWAL", "")
		}, verdict{}, ""},

		"Imported":     {"An import cannot be renewed.", func(in *input) { in.have.Type = typeImported }, waits("NotSupported AutoRenewable=False/Imported"), ""},
		"Unexportable": {"Nor can a public certificate without export.", func(in *input) { in.have.Options = nil }, waits("NotSupported"), ""},
		"Revoked": {"Nor can a revoked one.", func(in *input) { in.have.Status = "REVOKED" },
			revoked, ""},
		"Unissued": {"A request waits for issuance.", func(in *input) { in.have.Status, in.have.ValidationMethod = statusPending, methodEmail },
			waits("WaitingForIssuance Ready=False/PendingValidation" + unissued), ""},
		"Unvalidated":   {"It waits for validation.", func(in *input) { in.reports("PENDING_VALIDATION", "") }, waits("ActionRequired" + renewalStuck), ""},
		"AWSRenews":     {"It waits for AWS's own renewal.", func(in *input) { in.reports("PENDING_AUTO_RENEWAL", "") }, waits("InProgress"), ""},
		"Ineligible":    {"It waits for an export.", func(in *input) { in.have.RenewalEligibility = "" }, waits("NotExported AutoRenewable=False/NotEligible"), ""},
		"NeverExported": {"Being in use is not enough.", func(in *input) { in.have.neverExported = true }, waits("NotExported"), ""},
		"ExportFirst": {"An export that is due goes first.", func(in *input) { in.exportTo(target{}) },
			notRenewed("NotExported", "exportTo "+triggerField), "export: Secret does not exist"},
	})
}

func TestPlanAfterRenewalCall(t *testing.T) {
	var (
		yes     = answer{result: accepted}
		silence = answer{result: lost}
		no      = answer{result: refused, reason: acmv1alpha1.ReasonActionRequired}
		due     = notRenewed("Requested", triggerField)
	)
	const inProgress = "Renewed=False/InProgress"
	askAgain := func(in *input) {
		in.called(yes, time.Hour)
		in.have.Serial, in.want.Renewal.Trigger = "02", 2
	}
	runCases(t, triggered, healthy, map[string]planCase{
		"Accepted": {"A new renewal is polled quickly.", func(in *input) { in.called(yes, time.Minute) }, verdict{Conditions: inProgress, Busy: true}, ""},
		"Slow":     {"A slow one is not.", func(in *input) { in.called(yes, 10*time.Minute) }, verdict{Conditions: inProgress}, ""},
		"Renewed":  {"A new serial is the proof.", func(in *input) { in.called(yes, time.Minute); in.have.Serial = "02" }, verdict{Conditions: "Renewed=True/Renewed"}, ""},
		"Overdue":  {"After 72 hours the user is told.", func(in *input) { in.called(yes, 72*time.Hour) }, notRenewed("ActionRequired", ""), ""},
		"Failed":   {"A failure is not paid for twice.", func(in *input) { in.called(yes, time.Minute); in.reports("FAILED", "") }, notRenewed("ActionRequired"+renewalStuck, ""), ""},

		"TooSoon":     {"The next renewal waits a day, and is looked at then.", askAgain, verdict{Conditions: "Renewed=False/RateLimited", Pending: triggerField, Recheck: 23 * time.Hour}, ""},
		"MinInterval": {"The spec can shorten that.", func(in *input) { askAgain(in); in.want.Renewal.MinInterval = &metav1.Duration{Duration: time.Hour} }, due, "renew"},

		"Lost":          {"A lost answer gets time to show.", func(in *input) { in.called(silence, time.Minute) }, verdict{Conditions: inProgress, Pending: triggerField, Busy: true}, ""},
		"LostNoSigns":   {"Then the call is repeated, despite minInterval.", func(in *input) { in.called(silence, 2*time.Minute) }, due, "renew"},
		"LostWithSigns": {"A changed summary shows that AWS took it.", func(in *input) { in.called(silence, time.Hour); in.reports("PENDING_AUTO_RENEWAL", "") }, verdict{Conditions: inProgress}, ""},
		"LostTwice":     {"There is no third call.", func(in *input) { in.called(silence, time.Hour); in.called(silence, time.Hour) }, notRenewed("ActionRequired", ""), ""},
		"LostWithdrawn": {"A withdrawn request is not repeated.", func(in *input) { in.called(silence, time.Hour); in.want.Renewal = nil }, verdict{}, ""},

		"Throttled": {"A call that AWS did not take is still due.", func(in *input) { in.called(answer{result: retryable}, 0) }, due, "renew"},
		"Refused":   {"A refusal stands, and is a fault.", func(in *input) { in.called(no, day) }, verdict{Conditions: "Renewed=False/ActionRequired", Holds: "AWSRefused", Pending: triggerField}, ""},
		"RefusedForNow": {"A refusal that ends by itself is no fault.", func(in *input) {
			in.called(answer{result: refused, reason: acmv1alpha1.ReasonInProgress}, day)
		}, notRenewed("InProgress", triggerField), ""},
		"RefusedThenRetry":       {"A new retry token asks again.", func(in *input) { in.called(no, 0); in.want.retryToken = "again" }, due, "renew"},
		"RefusedThenCredentials": {"So do new credentials.", func(in *input) { in.called(no, 0); in.want.credentials = "other" }, due, "renew"},
		"RefusedWithdrawn":       {"A refusal goes with its request.", func(in *input) { in.called(no, 0); in.want.Renewal = nil }, verdict{}, ""},
	})
}

func TestPlanRenewalMemory(t *testing.T) {
	in := triggered()
	in.renewBefore(50 * day)
	in.want.RenewCertificate, in.want.Renewal.Trigger = true, 4
	in.onDay(150)
	d := in.plan()

	if diff := cmp.Diff(in.memory, d.memory); diff != "" {
		t.Errorf("A plan alone handles no request.\n-want +got:\n%s", diff)
	}
	want := renewalMemory{Begun: true, Flag: true, Trigger: 4, Window: start.Add(200 * day), Last: attempt{
		At: in.now, For: request{Flag: true, Trigger: 4, Window: true}, Serial: "01", Summary: d.renew.intent.Last.Summary, Calls: 1,
	}}
	if diff := cmp.Diff(want, d.renew.intent); diff != "" {
		t.Errorf("One call handles all requests.\n-want +got:\n%s", diff)
	}
	status := &acmv1alpha1.RenewalStatus{HandledRenewCertificate: true, HandledTrigger: 4, LastRequestedAt: &metav1.Time{Time: in.now}, LastRequestedSerial: "01"}
	if diff := cmp.Diff(status, want.status()); diff != "" {
		t.Errorf("Status shows what was handled.\n-want +got:\n%s", diff)
	}
}
