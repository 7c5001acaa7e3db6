// Package retry decides when a write to AWS may be sent again. It works from the records in
// status.writes. The same request is sent at growing intervals, whatever the cause, so that a mistake in a
// plan cannot become a hot loop. It is pure.
package retry

import (
	"cmp"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	// StaleWindow is how long AWS may go on showing the state from before a write.
	StaleWindow = 30 * time.Second

	// resetAfter is how long an attempt counts towards the next one's delay.
	resetAfter = 6 * time.Hour

	// patience is how long AWS may defer a request before that counts as a refusal.
	patience = time.Hour

	// waitingPause is the least time between two tries of a request that waits for a dependency.
	waitingPause = 10 * time.Second

	firstRefusal, longestRefusal = 30 * time.Second, 30 * time.Minute
)

// RefusalSchedule tells a user when a request that AWS has refused is sent again.
const RefusalSchedule = "The provider tries again after 30 seconds, then doubles the wait up to 30 minutes. An edit of the spec makes it try at once"

// A Request is a write that is wanted.
type Request struct {
	Operation string
	// Digest stands for what is sent.
	Digest string
	// Inputs is a digest of everything whose change makes a failed request worth sending again at once.
	Inputs string
}

// A Delay holds a request back. Its zero value lets the request be sent now.
type Delay struct {
	Wait time.Duration
	// Hold explains the wait. It is nil if AWS has accepted the last attempt and is still at work on
	// it.
	Hold *outcome.Hold
}

// A History has the latest write of each operation. Its methods do not modify it.
type History []v1alpha1.Write

// Last returns an operation's record, or nil.
func (h History) Last(operation string) *v1alpha1.Write {
	if i := slices.IndexFunc(h, func(w v1alpha1.Write) bool { return w.Operation == operation }); i >= 0 {
		return &h[i]
	}
	return nil
}

// Succeeded reports whether there is a record, and AWS took its request.
func Succeeded(w *v1alpha1.Write) bool {
	return w != nil && (w.Result == v1alpha1.WriteAccepted || w.Result == v1alpha1.WriteApplied)
}

// Delay returns what keeps a request from being sent now.
func (h History) Delay(r Request, now time.Time) Delay {
	last := h.Last(r.Operation)
	if last == nil || last.Request != r.Digest {
		return Delay{}
	}
	delay := backOff(last, r.Inputs)
	if left := last.Time.Add(delay.Wait).Sub(now); delay.Wait > 0 && left > 0 {
		return Delay{Wait: left, Hold: delay.Hold}
	}
	return Delay{}
}

// DelayAfter is Delay for a request that has just been sent. If the request waits for a dependency,
// the result asks for no reconcile before the next poll.
func (h History) DelayAfter(r Request, now time.Time) Delay {
	delay := h.Delay(r, now)
	if delay.Hold != nil && delay.Hold.Class() == outcome.Waiting {
		delay.Wait = 0
	}
	return delay
}

// backOff returns how long after a write the same request may be sent again.
func backOff(last *v1alpha1.Write, inputs string) Delay {
	if last.Result == v1alpha1.WriteAccepted && last.Attempts == 1 {
		return Delay{Wait: StaleWindow}
	}
	if last.Circumstances != inputs {
		return Delay{}
	}

	stored := &outcome.Hold{Reason: last.Reason, Message: last.Message}
	switch last.Result {
	case v1alpha1.WriteAccepted:
		return Delay{doubling(StaleWindow, time.Hour, last.Attempts), outcome.Holdf(v1alpha1.ReasonNotConverging,
			"AWS has accepted %s more than once, but does not show the change. The provider tries again at intervals that double up to an hour, "+
				"and at once when the spec or the %s annotation changes",
			last.Operation, meta.AnnotationKeyReconcileRequestedAt)}
	case v1alpha1.WriteApplied:
		if last.Attempts == 1 {
			return Delay{}
		}
		return Delay{doubling(StaleWindow, time.Hour, last.Attempts-1), outcome.Holdf(v1alpha1.ReasonContested,
			"another tool keeps undoing the provider's %s, so the provider repairs it at intervals that double up to an hour. "+
				"Stop that tool, or remove the fields in status.pendingChanges from the spec",
			last.Operation)}
	case v1alpha1.WriteDeferred:
		return deferral(last, stored)
	case v1alpha1.WriteFailed:
		return Delay{doubling(time.Second, 5*time.Minute, last.Attempts), stored}
	default:
		return Delay{doubling(firstRefusal, longestRefusal, last.Attempts), stored}
	}
}

// deferral is backOff for a request that waits for a dependency, or for other work in AWS.
func deferral(last *v1alpha1.Write, stored *outcome.Hold) Delay {
	waiting := last.Reason == v1alpha1.ReasonWaitingForDependency
	overdue := last.Time.Sub(cmp.Or(last.Since, &last.Time).Time) - patience
	// Waiting for as long as the request has been overdue makes the wait double each time.
	slowly := min(max(overdue, firstRefusal), longestRefusal)
	switch {
	case waiting && overdue < 0:
		return Delay{waitingPause, stored}
	case waiting:
		return Delay{slowly, stored}
	case overdue < 0:
		return Delay{Wait: doubling(2*time.Second, time.Minute, last.Attempts)}
	default:
		return Delay{slowly, outcome.Holdf(v1alpha1.ReasonAWSRefused,
			"%s; that has lasted over an hour, so fix the cause in AWS. %s", last.Message, RefusalSchedule)}
	}
}

// doubling returns the nth of the delays first, 2·first, 4·first... up to limit.
func doubling(first, limit time.Duration, n int32) time.Duration {
	return min(first<<min(max(n-1, 0), 20), limit)
}

// With returns the history after an attempt, which counts as a repeat of the last if it is one.
func (h History) With(r Request, result v1alpha1.WriteResult, why outcome.Hold, now time.Time) History {
	next := v1alpha1.Write{
		Operation: r.Operation, Result: result, Time: metav1.NewTime(now), Attempts: 1,
		Reason: why.Reason, Message: why.Message, Request: r.Digest, Circumstances: r.Inputs,
	}
	if result == v1alpha1.WriteDeferred {
		next.Since = new(next.Time)
	}
	h = slices.Clone(h)
	last := h.Last(r.Operation)
	if last == nil {
		return append(h, next)
	}
	if last.Request == r.Digest && last.Circumstances == r.Inputs && now.Sub(last.Time.Time) <= resetAfter && continues(last, &next) {
		next.Attempts, next.Since = next.Attempts+last.Attempts, cmp.Or(last.Since, next.Since)
	}
	*last = next
	return h
}

// continues reports whether two attempts at one request ended in the same way. A refusal and a failure
// count as the same, or a request that gets them in turn would never slow down.
func continues(last, next *v1alpha1.Write) bool {
	switch next.Result {
	case v1alpha1.WriteAccepted:
		return last.Result == v1alpha1.WriteAccepted || last.Result == v1alpha1.WriteApplied
	case v1alpha1.WriteDeferred:
		return last.Result == v1alpha1.WriteDeferred && last.Reason == next.Reason
	default:
		return last.Result == v1alpha1.WriteRefused || last.Result == v1alpha1.WriteFailed
	}
}

// A Review is what a new plan says about earlier writes.
type Review struct {
	// Planned are the operations that are still wanted.
	Planned []string
	// Shown reports whether AWS now shows the effect of an operation.
	Shown func(operation string) bool
	// Busy means that AWS is at work, so that the plan may only be waiting.
	Busy bool
}

// Reviewed marks what AWS now shows as applied, and drops failures that are no longer wanted.
func (h History) Reviewed(r Review) History {
	var kept History
	for _, w := range h {
		switch {
		case slices.Contains(r.Planned, w.Operation) || w.Result == v1alpha1.WriteApplied:
		case w.Result == v1alpha1.WriteAccepted:
			if r.Shown(w.Operation) {
				w.Result = v1alpha1.WriteApplied
			}
		case !r.Busy:
			continue
		}
		kept = append(kept, w)
	}
	return kept
}
