package certificate

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	defaultMinInterval = day

	// confirmationWait is how long AWS gets to show a renewal after the answer to the call was lost.
	confirmationWait = 2 * time.Minute
	// maxCalls is how many calls AWS may have accepted for one request before the provider stops.
	maxCalls = 2

	// quickRenewal is how long a renewal is polled quickly. Private ones take a minute.
	quickRenewal = 10 * time.Minute
	// overdue is how long a renewal that shows no progress keeps later requests waiting.
	overdue = 72 * time.Hour
)

func (w *desired) trigger() int64 {
	if w.Renewal == nil {
		return 0
	}
	return w.Renewal.Trigger
}

func (w *desired) minInterval() time.Duration {
	if w.Renewal == nil || w.Renewal.MinInterval == nil {
		return defaultMinInterval
	}
	return w.Renewal.MinInterval.Duration
}

func inWindow(want *desired, have *observed, now time.Time) bool {
	return want.Renewal != nil && want.Renewal.RenewBefore != nil && have.NotAfter != nil &&
		!now.Before(windowStart(have, want.Renewal.RenewBefore.Duration))
}

// A renewal is the state of one certificate's renewal requests.
type renewal struct {
	renewalMemory

	want *desired
	have *observed
	now  time.Time
}

// newRenewal brings the memory up to date with the spec and with AWS.
func newRenewal(want *desired, have *observed, m renewalMemory, now time.Time) *renewal {
	if !m.Begun {
		m = baseline(want)
	}
	r := &renewal{renewalMemory: m, want: want, have: have, now: now}
	if !want.RenewCertificate {
		r.Flag, r.Last.For.Flag = false, false
	}
	if r.unfinished() && r.summary() != r.Last.Summary {
		r.Last.Accepted = true
	}
	// If AWS is renewing the certificate already, that also satisfies renewal.renewBefore.
	if inWindow(want, have, now) && renewalOpen(have.CertificateObservation) && renewalTrouble(have) == "" {
		r.Window = have.NotAfter.UTC()
	}
	if !r.outstanding().asks() {
		r.Refusal = refusal{}
	}
	return r
}

// needsExportHistory reports whether plan needs neverExported. AWS shows a certificate that is in use
// as eligible for renewal whether or not it was exported, so eligibility does not tell.
func needsExportHistory(want *desired, have *observed, m renewalMemory, now time.Time) bool {
	return len(have.InUseBy) > 0 && have.Type != typeImported && newRenewal(want, have, m, now).outstanding().asks()
}

func (r *renewal) summary() string { return digest.Of(latestRenewal(r.have.CertificateObservation)) }

// unfinished reports whether the last attempt has yet to change the serial, which
// is the only proof of a renewal.
func (r *renewal) unfinished() bool {
	return r.Last.Calls > 0 && (r.have.Serial == "" || keypair.SameSerial(r.have.Serial, r.Last.Serial))
}

func (r *renewal) unconfirmed() bool { return r.unfinished() && !r.Last.Accepted }

// fresh returns the renewal requests in the spec that have not been handled.
func (r *renewal) fresh() request {
	asked := request{
		Flag:   r.want.RenewCertificate && !r.Flag,
		Window: inWindow(r.want, r.have, r.now) && r.have.NotAfter.After(r.Window),
	}
	if r.want.trigger() > r.Trigger {
		asked.Trigger = r.want.trigger()
	}
	return asked
}

// repeatable returns the requests that a call with a lost answer was made for, as far as the spec
// still has them.
func (r *renewal) repeatable() request {
	if !r.unconfirmed() || r.Last.Calls >= maxCalls {
		return request{}
	}
	asked := r.Last.For
	asked.Window = asked.Window && inWindow(r.want, r.have, r.now)
	if r.want.trigger() < asked.Trigger {
		asked.Trigger = 0
	}
	return asked
}

func (r *renewal) outstanding() request { return r.fresh().with(r.repeatable()) }

// inputs is a digest of everything whose change could make AWS accept a renewal that it has refused.
func (r *renewal) inputs() string {
	return digest.Of(r.outstanding(), r.have.Serial, r.have.Status, r.have.RenewalEligibility, r.have.neverExported,
		r.summary(), r.want.target.serial, r.want.retryToken, r.want.credentials)
}

// A wait is why Renewed is False.
type wait struct {
	reason  xpv2.ConditionReason
	message string
	// busy asks for quick polls, and until is when the wait ends by itself.
	busy  bool
	until time.Time
}

// underWay returns why the last attempt is not over yet, or nil if another call may follow it.
func (r *renewal) underWay() *wait {
	age := r.now.Sub(r.Last.At)
	switch {
	case r.unconfirmed() && age < confirmationWait:
		return &wait{reason: acmv1alpha1.ReasonInProgress, message: "AWS did not answer the renewal request; the provider checks whether a renewal has begun before it asks again", busy: true}
	case !r.unfinished() || r.unconfirmed() || age >= overdue:
		return nil
	case r.summary() != r.Last.Summary && renewalTrouble(r.have) != "":
		return nil
	default:
		return &wait{reason: acmv1alpha1.ReasonInProgress, message: "AWS is renewing the certificate; its serial changes when that is done", busy: age < quickRenewal}
	}
}

// obstacle returns why a request cannot be sent now.
func (r *renewal) obstacle(exportDue bool) *wait {
	have := r.have
	switch {
	case have.Type == typeImported:
		return &wait{reason: acmv1alpha1.ReasonNotSupported, message: "AWS cannot renew an imported certificate; import a new one"}
	case have.Status == statusPending:
		return &wait{reason: acmv1alpha1.ReasonWaitingForIssuance, message: notIssued}
	case !exportable(have):
		return &wait{reason: acmv1alpha1.ReasonNotSupported, message: "AWS renews a public certificate on request only if it was requested with options.export ENABLED"}
	case !usable(have, r.now):
		_, why := ended(have)
		return &wait{reason: acmv1alpha1.ReasonNotSupported, message: "AWS renews only a valid certificate, and " + why}
	case latestRenewal(have.CertificateObservation).RenewalStatus == string(types.RenewalStatusPendingValidation):
		return &wait{reason: acmv1alpha1.ReasonActionRequired, message: renewalTrouble(have)}
	case renewalOpen(have.CertificateObservation) && renewalTrouble(have) == "":
		return &wait{reason: acmv1alpha1.ReasonInProgress, message: "AWS is renewing the certificate already; the request waits for that to end"}
	case have.RenewalEligibility != eligible || have.neverExported || exportDue:
		return &wait{reason: acmv1alpha1.ReasonNotExported, message: "AWS renews on request only a certificate that has been exported since it was last issued; set exportTo, or export it yourself"}
	case r.Refusal.Inputs == r.inputs():
		return &wait{reason: r.Refusal.Reason, message: r.Refusal.Message + "; the provider tries again when the certificate changes, or the " +
			meta.AnnotationKeyReconcileRequestedAt + " annotation does"}
	}
	// renewal.minInterval does not delay the repeat of a call whose answer was lost.
	if next := r.Last.At.Add(r.want.minInterval()); r.Last.Calls > 0 && !r.repeatable().asks() && r.now.Before(next) {
		return &wait{reason: acmv1alpha1.ReasonRateLimited, message: "renewal.minInterval allows the next renewal at " + stamp(next), until: next}
	}
	return nil
}

// atRest returns the state of Renewed while nothing is asked for, or nil if the last renewal is done.
func (r *renewal) atRest() *wait {
	switch {
	case r.Last.Calls == 0 || r.unconfirmed() && r.Last.Calls < maxCalls:
		return &wait{reason: acmv1alpha1.ReasonNotRequested}
	case !r.unfinished():
		return nil
	case r.unconfirmed():
		return &wait{reason: acmv1alpha1.ReasonActionRequired, message: "two calls went unanswered and AWS shows no renewal; to ask again, raise renewal.trigger"}
	case renewalTrouble(r.have) != "":
		return &wait{reason: acmv1alpha1.ReasonActionRequired, message: renewalTrouble(r.have)}
	default:
		return &wait{reason: acmv1alpha1.ReasonActionRequired, message: "AWS took the request, yet has not renewed the certificate in 72 hours; to ask again, raise renewal.trigger"}
	}
}

// call returns the RenewCertificate call, with memory that marks every outstanding request as handled.
func (r *renewal) call() *renewalCall {
	next, asked := r.renewalMemory, r.outstanding()
	next.Flag, next.Trigger, next.Refusal = r.want.RenewCertificate, max(r.Trigger, asked.Trigger), refusal{}
	if asked.Window {
		next.Window = r.have.NotAfter.UTC()
	}
	next.Last = attempt{At: r.now, For: asked, Serial: r.have.Serial, Summary: r.summary(), Calls: 1}
	if r.repeatable().asks() {
		next.Last.Calls += r.Last.Calls
	}
	return &renewalCall{intent: next, inputs: r.inputs(), credentials: r.want.credentials}
}

func (d *decision) findRenewalDue(want *desired, have *observed, now time.Time) {
	r := newRenewal(want, have, d.memory.Renewal, now)
	d.memory.Renewal = r.renewalMemory
	asked := r.outstanding()
	for _, field := range asked.fields() {
		d.Differs(field)
	}

	w := r.underWay()
	switch {
	case w != nil:
	case !asked.asks():
		w = r.atRest()
	default:
		if w = r.obstacle(d.export != ""); w == nil {
			d.renew = r.call()
			w = &wait{reason: acmv1alpha1.ReasonRequested, message: "a renewal is due, and has not reached AWS yet"}
		} else {
			d.Then("the renewal waits: %s", w.message)
		}
	}
	if w == nil {
		d.Set(outcome.True(acmv1alpha1.TypeRenewed, acmv1alpha1.ReasonRenewed, "the serial is no longer "+r.Last.Serial))
		return
	}

	d.Set(outcome.False(acmv1alpha1.TypeRenewed, w.reason, w.message))
	d.Busy = d.Busy || w.busy
	d.RecheckIn(w.until.Sub(now))
	// A request that only waits leaves Synced True. One that AWS refuses until a person acts is a hold.
	if r.Refusal.Reason == acmv1alpha1.ReasonActionRequired && r.Refusal.Inputs == r.inputs() {
		d.Hold(v1alpha1.ReasonAWSRefused, "%s", w.message)
	}
}
