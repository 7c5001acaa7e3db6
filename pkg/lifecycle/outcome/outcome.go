// Package outcome is how a pass ends, and what follows from that: the conditions,
// the events and the next try. It is pure.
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

	eventPaused    event.Reason = "ReconciliationPaused"
	eventReadyLost event.Reason = "ReadyLost"
)

// An Ending is how far a pass got.
type Ending int

const (
	// Completed means that the pass did all that was due. It may hold the rest.
	Completed Ending = iota
	// Failed means that it could not, and is to be repeated.
	Failed
	// Stopped means that the object is paused, or has policies that cannot be followed.
	Stopped
	// Abandoned means that the pass has nothing to report, as its object was out of date.
	Abandoned
	// Released means that the object's finalizer is gone.
	Released
)

// An Outcome is how one pass ended.
type Outcome struct {
	Ending Ending

	// Holds are why Synced is False, and Conditions the other conditions that the pass judged.
	Holds      []Hold
	Conditions []xpv2.Condition

	// Findings is nil if the pass ended before it had a plan.
	Findings *Findings

	// Busy, Dead and Recheck are as in a Verdict.
	Busy, Dead bool
	Recheck    time.Duration

	// Wrote means that AWS accepted a write, and Created that this made the resource.
	Wrote, Created bool

	// Fresh means that the pass shared no read.
	Fresh bool

	// HandledRequest is the last reconcile request that has been served.
	HandledRequest string
}

// Findings are the fields of status that a plan replaces.
type Findings struct {
	Pending    []string
	References []v1alpha1.ResolvedReference
	Warnings   []v1alpha1.Warning
	Writes     []v1alpha1.Write
}

// A Report is what follows from an outcome.
type Report struct {
	// Status is nil if it is to stay as it is.
	Status *v1alpha1.ManagedStatus

	// Events tell what is new in Status, and are due once that is saved. Status is thus
	// the record of what has been said, across restarts too.
	Events []event.Event
}

// A Trigger is what brings on the next pass. An edit always does.
type Trigger int

const (
	// AtPoll is the object's next poll.
	AtPoll Trigger = iota
	// WhileBusy is a wait of seconds, which grows to the poll for as long as AWS is at work.
	WhileBusy
	// AfterBackOff is a wait that grows with each failure.
	AfterBackOff
	// OnEdit is nothing but an edit.
	OnEdit
)

// Next says when the next pass is due.
type Next struct {
	Trigger Trigger
	Class   Class
	// Within, if set, brings it forward.
	Within time.Duration
}

// Report derives the status and the events from an outcome, given the
// stored status and the generation that the pass saw.
func (o Outcome) Report(stored *v1alpha1.ManagedStatus, generation int64, now time.Time) Report {
	var report Report
	if o.Ending != Abandoned && o.Ending != Released {
		report.Status = o.status(stored, generation, now)
		report.Events = news(stored, report.Status)
	}
	return report
}

// Next returns when the next pass is due.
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

func (o Outcome) status(stored *v1alpha1.ManagedStatus, generation int64, now time.Time) *v1alpha1.ManagedStatus {
	status := stored.DeepCopy()
	status.ObservedGeneration, status.LastHandledReconcileAt = generation, o.HandledRequest
	if f := o.Findings; f != nil {
		status.PendingChanges, status.References, status.Warnings, status.Writes = f.Pending, f.References, f.Warnings, f.Writes
		// A plan stands behind the conditions that it leaves alone, too.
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

	// Last in the list, they move no other condition when they come and go.
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c xpv2.Condition) bool {
		return c.Type == v1alpha1.TypeReconciling || c.Type == v1alpha1.TypeStalled
	})
	set(o.progress(status.GetCondition(xpv2.TypeReady))...)
	return status
}

// news returns an event for a hold that begins or changes, for the loss of Ready, and for
// each new warning.
func news(before, after *v1alpha1.ManagedStatus) []event.Event {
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
		events = append(events, event.Warning(eventReadyLost, errors.New("the resource is no longer Ready: "+why)))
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
