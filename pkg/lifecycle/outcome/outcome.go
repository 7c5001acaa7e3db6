// Package outcome describes how a reconcile ended, and derives the conditions, the events and the next
// reconcile from that. It is pure.
package outcome

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const (
	// afterWrite is how soon after a write its effect is looked for.
	afterWrite = time.Second

	eventPaused event.Reason = "ReconciliationPaused"

	// EventReadyLost is the reason of the event for a resource that is no longer Ready.
	EventReadyLost event.Reason = "ReadyLost"
)

// An Ending is how far a reconcile got.
type Ending int

const (
	// Completed means that the reconcile did all that was due. It may hold the rest.
	Completed Ending = iota
	// Failed means that the reconcile could not do all that was due, and is to be repeated.
	Failed
	// Stopped means that the object is paused, or has policies that cannot be followed.
	Stopped
	// Abandoned means that the reconcile has nothing to report, as its object was out of date.
	Abandoned
	// Released means that the object's finalizer is gone.
	Released
)

// An Outcome is how one reconcile ended. Status, events and the time of the next reconcile all
// follow from it.
type Outcome struct {
	Verdict

	Ending Ending

	// Planned means that the reconcile got as far as a plan. Only then do Pending, Warnings,
	// References and History replace what status has.
	Planned    bool
	References []v1alpha1.ResolvedReference
	History    []v1alpha1.Write

	// Sent has the summary of each write that was sent, by operation, and SendError has their
	// errors. Both are for the change log. Wrote means that AWS accepted at least one.
	Sent      map[string]string
	SendError error
	Wrote     bool

	// Fresh means that the reconcile used no shared read.
	Fresh bool

	// HandledRequest is the last reconcile request that has been served.
	HandledRequest string
}

// A Trigger is what brings on the next reconcile. An edit always does.
type Trigger int

const (
	// AtPoll is the object's next poll.
	AtPoll Trigger = iota
	// WhileBusy is a wait of a few seconds. It grows towards the poll interval the longer AWS is at
	// work.
	WhileBusy
	// AfterBackOff is a wait that grows with each failure.
	AfterBackOff
	// OnEdit means that only an edit of the object triggers the next reconcile.
	OnEdit
)

// Next says when the next reconcile is due.
type Next struct {
	Trigger Trigger
	Class   Class
	// Within, if set, is the longest that the wait may be.
	Within time.Duration
}

// Next returns when the next reconcile is due.
func (o Outcome) Next() Next {
	class, _ := o.classify()
	next := Next{Trigger: AtPoll, Class: class, Within: o.Recheck}
	switch {
	case o.Ending == Stopped || o.Ending == Released:
		return Next{Trigger: OnEdit, Class: class}
	case o.Ending != Completed || class == Unavailable:
		next.Trigger = AfterBackOff
	case o.Busy || o.Wrote:
		next.Trigger = WhileBusy
	}
	if o.Wrote {
		next.Within = sooner(next.Within, afterWrite)
	}
	return next
}

// Status returns the status to save, given the stored one and the generation that the reconcile saw.
func (o Outcome) Status(stored *v1alpha1.ManagedStatus, generation int64, now time.Time) *v1alpha1.ManagedStatus {
	status := stored.DeepCopy()
	status.ObservedGeneration, status.LastHandledReconcileAt = generation, o.HandledRequest
	if o.Planned {
		status.PendingChanges, status.References, status.Warnings, status.Writes = o.Pending, o.References, o.Warnings, o.History
		// A plan has checked the whole spec, so the conditions that it did not set are also current.
		for i := range status.Conditions {
			status.Conditions[i].ObservedGeneration = generation
		}
	}

	synced := xpv2.ReconcileSuccess()
	if len(o.Holds) > 0 {
		synced = FalseFor(xpv2.TypeSynced, o.Holds)
	}
	set := func(conditions ...xpv2.Condition) {
		for _, c := range conditions {
			c.ObservedGeneration, c.LastTransitionTime = generation, metav1.NewTime(now)
			if previous := stored.GetCondition(c.Type); previous.Status == c.Status && !previous.LastTransitionTime.IsZero() {
				c.LastTransitionTime = previous.LastTransitionTime
			}
			status.SetConditions(c)
		}
	}
	set(o.Conditions...)
	set(synced)

	// Reconciling and Stalled go last in the list, so that no other condition moves when they come and
	// go.
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c xpv2.Condition) bool {
		return c.Type == v1alpha1.TypeReconciling || c.Type == v1alpha1.TypeStalled
	})
	set(o.progress(status.GetCondition(xpv2.TypeReady))...)
	return status
}

// Events returns an event for a hold that begins or changes, for the loss of Ready, and for each
// new warning. They are emitted once the new status is saved, so a restart repeats none.
func Events(before, after *v1alpha1.ManagedStatus) []event.Event {
	var events []event.Event
	synced, previous := after.GetCondition(xpv2.TypeSynced), before.GetCondition(xpv2.TypeSynced)
	switch {
	case synced.Status == corev1.ConditionTrue || synced.Reason == previous.Reason && synced.Message == previous.Message:
	case synced.Reason == xpv2.ReasonReconcilePaused:
		events = append(events, event.Normal(eventPaused, "Paused by the crossplane.io/paused annotation or by empty managementPolicies"))
	default:
		events = append(events, warningEvent(synced.Reason, synced.Message))
	}
	ready := after.GetCondition(xpv2.TypeReady)
	if before.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue && ready.Status != corev1.ConditionTrue && ready.Reason != xpv2.ReasonDeleting {
		why := strings.TrimSuffix(string(ready.Reason)+": "+ready.Message, ": ")
		events = append(events, event.Warning(EventReadyLost, errors.New("the resource is no longer Ready: "+why)))
	}
	for _, warning := range after.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			events = append(events, warningEvent(warning.Reason, warning.Message))
		}
	}
	return events
}

func warningEvent(reason xpv2.ConditionReason, message string) event.Event {
	return event.Warning(event.Reason(reason), errors.New(message))
}
