// Package schedule decides when an object's next reconcile is due, how fresh its reads must
// be, and how many reconciles run at once.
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
	// minInterval is the shortest interval that the poll-interval annotation can set.
	minInterval = time.Second

	thoroughEvery = 10

	// slots is the number of moments in each interval at which objects are polled. Waking the process
	// for each object by itself would cost about as much CPU as the poll.
	slots = 60

	// While AWS is at work, an object is reconciled every firstBusyPoll, or after 1/busyShare of the
	// time that the work has taken so far, whichever is longer.
	firstBusyPoll = 4 * time.Second
	busyShare     = 10

	// During an outage the back-off grows to outagePolls poll intervals, but never beyond
	// longestBackOff.
	outagePolls    = 4
	longestBackOff = 5 * time.Minute
)

// A Poll says how fresh the reads of a reconcile must be. With its zero value, everything is read from
// AWS for this object alone.
type Poll struct {
	// Routine means that the object has not changed since the last reconcile. Status may then stand in
	// for a read of the resource, if a shared read agrees with it. If the plan has anything to do, the
	// evaluation is first repeated with fresh reads.
	Routine bool

	// Busy means that the last reconcile wrote to AWS, or found AWS at work.
	Busy bool

	// Retry means that the last reconcile failed, and that nobody has asked for this one.
	Retry bool

	// Resumed marks this process's first reconcile of a settled object. It only picks up what has
	// changed in Kubernetes, so status may stand in for the object's own reads. The first real poll
	// follows within the interval.
	Resumed bool

	// Tenth marks every tenth poll, which makes the reads that are too expensive for every poll.
	Tenth bool

	// Interval is the object's poll interval, even while it is polled more often.
	Interval time.Duration
}

// Shares reports whether the reconcile may use reads that it shares with other objects. A resource
// in transition may not: it is polled every few seconds, and needs a new answer each time.
func (p Poll) Shares() bool { return p.Routine && !p.Busy }

// Thorough reports whether the reconcile should read everything, whatever that costs.
func (p Poll) Thorough() bool { return !p.Shares() || p.Tenth }

// Interval returns the time between an object's polls.
func Interval(mg v1alpha1.Managed, standard time.Duration) time.Duration {
	if interval, ok := meta.GetPollInterval(mg); ok {
		return max(interval, minInterval)
	}
	return standard
}

// A State is what the process knows of an object between reconciles. Losing it costs a
// few reads, and nothing else.
type State struct {
	// polls counts the object's polls, to find every tenth.
	polls int
	// phase places the object's polls within their interval.
	phase time.Duration
	// busySince is when AWS began the work that makes the next poll a quick one.
	busySince time.Time
	// failures counts the reconciles in a row that ended in a back-off.
	failures int
	// unconfirmed means that the next reconcile must not use shared reads.
	unconfirmed bool
	// first means that the process has made no reconcile over the object.
	first bool
}

// Poll returns how the next reconcile over an object is to read.
func (s State) Poll(mg v1alpha1.Managed, interval time.Duration) Poll {
	if Edited(mg) {
		return Poll{}
	}
	if s.unconfirmed || meta.WasDeleted(mg) {
		return Poll{Retry: s.failures > 0}
	}
	if s.first && settled(mg.GetManagedStatus()) {
		return Poll{Routine: true, Resumed: true, Interval: interval}
	}
	return Poll{Routine: true, Retry: s.failures > 0, Busy: !s.busySince.IsZero(), Tenth: s.polls%thoroughEvery == 0, Interval: interval}
}

// Edited reports whether an object has a spec or a reconcile request that no reconcile has seen.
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

// After returns the state that a reconcile leaves.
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
		// A reconcile that failed is repeated with the same kind of reads. Otherwise Synced would flap
		// between the polls that make the failing call and those that do not.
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

// Requeue returns the result that has the work queue call Reconcile when it is next due. The queue's
// own back-off is not used, because it starts over whenever an object has had to wait for a worker.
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

// backOff doubles with each failure. Only an outage of AWS takes it beyond the poll interval, because
// a fixed Secret or IAM policy is noticed only by the next reconcile.
func (s State) backOff(class outcome.Class, interval time.Duration) time.Duration {
	first, limit := time.Second, interval
	switch class {
	case outcome.Unavailable:
		limit = outagePolls * interval
	case outcome.Refused:
		first = 30 * time.Second
	}
	wait := min(min(first, interval)<<min(s.failures-1, 20), limit, longestBackOff)
	// Each object's phase shortens its wait by up to a fifth, so that objects which failed together do
	// not retry together.
	return wait - s.phase%(wait/5+1)
}
