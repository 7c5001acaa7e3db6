// Package schedule decides when an object's next pass is due, how fresh its reads must
// be, and how many passes run at once.
package schedule

import (
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	// minInterval is the floor under the poll-interval annotation.
	minInterval = time.Second

	thoroughEvery = 10

	// slots is how many moments of an interval have polls. To wake the process for each
	// by itself would cost about as much as the poll.
	slots = 60

	// While AWS is at work, the time between two passes is firstBusyPoll, or else a
	// busyShare of how long that has lasted.
	firstBusyPoll = 4 * time.Second
	busyShare     = 10

	// An outage is waited out for up to outagePolls polls at a time, and at most longestBackOff.
	outagePolls    = 4
	longestBackOff = 5 * time.Minute
)

// A Poll says how fresh the reads of a pass must be. Its zero value asks for
// everything afresh.
type Poll struct {
	// Routine means that the object has not changed since the last pass. Status may
	// then stand in for a read, provided that a shared read agrees with it. If the
	// plan has anything to do, the pass is repeated afresh first.
	Routine bool

	// Busy means that the last pass wrote to AWS, or found AWS at work.
	Busy bool

	// Retry means that the last pass failed, and that nobody has asked for this one.
	Retry bool

	// Resumed marks the first pass of this process over a settled object. It is no poll, which
	// follows within the interval: it picks up what has changed in Kubernetes, and status may
	// stand in for any read of the object's own.
	Resumed bool

	// Tenth marks every tenth poll, for reads that cost too much for each.
	Tenth bool

	// Interval is the time between such polls.
	Interval time.Duration
}

// Thorough reports whether the pass should read everything, whatever that costs.
func (p Poll) Thorough() bool { return !p.Routine || p.Busy || p.Tenth }

// Interval returns the time between an object's polls.
func Interval(mg v1alpha1.Managed, standard time.Duration) time.Duration {
	if interval, ok := meta.GetPollInterval(mg); ok {
		return max(interval, minInterval)
	}
	return standard
}

// A State is what the process knows of an object between passes. Losing it costs a
// few reads, and nothing else.
type State struct {
	// polls counts up to the next thorough one.
	polls int
	// phase places the object's polls within their interval.
	phase time.Duration
	// busySince is when AWS began the work that makes the next poll a quick one.
	busySince time.Time
	// failures counts the passes in a row that ended in a back-off.
	failures int
	// unconfirmed means that the next pass must be fresh.
	unconfirmed bool
	// first means that the process has made no pass over the object.
	first bool
}

// Poll returns how the next pass over an object is to read.
func (s State) Poll(mg v1alpha1.Managed, interval time.Duration, now time.Time) Poll {
	if Edited(mg) {
		return Poll{}
	}
	if s.unconfirmed || meta.WasDeleted(mg) {
		return Poll{Retry: s.failures > 0}
	}
	if s.first && settled(mg.GetManagedStatus()) {
		return Poll{Routine: true, Resumed: true, Interval: interval}
	}
	busy := !s.busySince.IsZero()
	if busy {
		interval = min(interval, s.busyPoll(now))
	}
	return Poll{Routine: true, Retry: s.failures > 0, Busy: busy, Tenth: s.polls%thoroughEvery == 0, Interval: interval}
}

// Edited reports whether an object has a spec or a reconcile request that no pass has seen.
func Edited(mg v1alpha1.Managed) bool {
	status := mg.GetManagedStatus()
	token, _ := meta.GetReconcileRequest(mg)
	return status.ObservedGeneration != mg.GetGeneration() || token != "" && token != status.LastHandledReconcileAt
}

func settled(status *v1alpha1.ManagedStatus) bool {
	holds := func(t xpv2.ConditionType) bool { return status.GetCondition(t).Status == corev1.ConditionTrue }
	return holds(xpv2.TypeReady) && holds(xpv2.TypeSynced) && !holds(v1alpha1.TypeReconciling)
}

func (s State) busyPoll(now time.Time) time.Duration {
	return max(firstBusyPoll, now.Sub(s.busySince)/busyShare)
}

// After returns the state that a pass leaves.
func (s State) After(poll Poll, o outcome.Outcome, now time.Time) State {
	s.first = false
	backOff := o.Next().Trigger == outcome.AfterBackOff
	if !poll.Retry || !backOff {
		s.failures = 0
	}
	if backOff {
		s.failures++
	}
	if o.Ending != outcome.Completed {
		// A pass that failed is repeated as it was, or Synced would flap between the
		// polls that make the failing call and those that do not.
		s.unconfirmed = !poll.Routine || o.Fresh
		return s
	}
	switch {
	case o.Wrote || o.Busy && s.busySince.IsZero():
		s.busySince = now
	case !o.Busy:
		s.busySince = time.Time{}
	}
	s.unconfirmed = false
	s.polls++
	return s
}

// Requeue turns the next try into the work queue's terms. The queue's own back-off would
// start afresh whenever an object has had to wait for a worker.
func (s State) Requeue(next outcome.Next, interval time.Duration, now time.Time) reconcile.Result {
	// Each object is polled in a slot of its own in every interval. That spreads a
	// fleet which was created at once, and neither adds polls nor delays one.
	slot := (s.phase % interval).Truncate(interval / slots)
	after, priority := interval-(time.Duration(now.UnixNano())+slot)%interval, handler.LowPriority
	switch next.Trigger {
	case outcome.OnEdit:
		return reconcile.Result{}
	case outcome.AfterBackOff:
		after = s.backOff(next.Class, interval)
	case outcome.WhileBusy:
		if quick := s.busyPoll(now); quick < after {
			after, priority = quick, 0
		}
	}
	if next.Within > 0 && next.Within < after {
		after, priority = next.Within, 0
	}
	return reconcile.Result{RequeueAfter: after, Priority: &priority}
}

// backOff doubles with each failure. Only an outage takes it past the poll: nothing but a
// pass notices a Secret or a policy that has been mended.
func (s State) backOff(class outcome.Class, interval time.Duration) time.Duration {
	first, limit := time.Second, interval
	switch class {
	case outcome.Unavailable:
		limit = outagePolls * interval
	case outcome.Refused:
		first = 30 * time.Second
	}
	wait := min(min(first, interval)<<min(s.failures-1, 20), limit, longestBackOff)
	// The phase takes up to a fifth off, so that objects which failed together part.
	return wait - s.phase%(wait/5+1)
}
