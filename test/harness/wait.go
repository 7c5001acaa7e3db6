package harness

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// patience is generous because it only ever delays a failure.
var patience = flag.Duration("patience", 3*time.Minute, "how long a test waits for a condition before it fails")

const (
	// lookInterval is the pause between two looks at what is awaited.
	lookInterval = 40 * time.Millisecond

	// eagerLooks is how many looks need no pause when the harness calls Reconcile itself, since
	// nearly all that a test can wait for is then the effect of a reconcile.
	eagerLooks = 200

	// settleStep is how far StepUntil moves the clock at a time.
	settleStep = 15 * time.Second
)

// Eventually waits until check returns nil, and fails the test with its last
// error if it never does. An unexpected denial fails it at once. The clock stays where it is.
func (w *World) Eventually(check func() error) {
	w.t.Helper()
	for looks, deadline := 1, time.Now().Add(*patience); ; looks++ {
		err := check()
		if err == nil {
			return
		}
		if w.driver() != nil {
			w.Run(w.driver().poll)
		}
		if w.driver() == nil || looks > eagerLooks {
			time.Sleep(lookInterval)
		}
		w.must(w.unexpectedDenials())
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting: %v", err)
		}
	}
}

// Step moves the clock of AWS and the provider, and waits until each resource has
// been reconciled once at the new time. The provider may not have noticed an edit
// made just before, so wait for its effect first.
func (w *World) Step(d time.Duration) {
	w.t.Helper()
	w.Clock.Step(d)
	if w.hasProvider() {
		w.Polls(1)
	}
}

// StepUntil is Eventually while time passes, 15 seconds for each reconcile. It
// first gives the provider a whole reconcile at the present time.
func (w *World) StepUntil(check func() error) {
	w.t.Helper()
	var step time.Duration
	w.Eventually(func() error {
		w.Step(step)
		step = settleStep
		return check()
	})
}

// Settle lets time pass until all of the world's managed resources are settled:
// see Object.Settle.
func (w *World) Settle() {
	w.t.Helper()
	w.StepUntil(w.allSettled)
}

// Settle lets time pass, as StepUntil does, until a managed resource is Ready and
// Synced at its current generation with no pending changes. It returns the resource.
func (o *Object[T]) Settle() T {
	o.w.t.Helper()
	var live T
	o.w.StepUntil(func() error {
		live = o.Get()
		return Settled(live)
	})
	return live
}

// Wait waits until check returns nil for the live object, and returns that. The
// clock stays where it is.
func (o *Object[T]) Wait(check func(T) error) T {
	o.w.t.Helper()
	var live T
	o.w.Eventually(func() error {
		live = o.Get()
		if err := check(live); err != nil {
			return fmt.Errorf("%s: %w", describe(live), err)
		}
		return nil
	})
	return live
}

// WaitFor waits until the object has a condition at its current generation, and
// returns the condition. An empty reason matches any. The clock stays where it is.
//
//	c := cert.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAWSRefused)
func (o *Object[T]) WaitFor(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason) xpv2.Condition {
	o.w.t.Helper()
	return conditionOf(o.Wait(func(live T) error { return HasCondition(live, t, status, reason) }), t)
}

// WaitForEvent waits for an event about the object with this reason, and returns the latest.
func (o *Object[T]) WaitForEvent(reason string) corev1.Event {
	o.w.t.Helper()
	var found corev1.Event
	o.w.Eventually(func() error {
		err := fmt.Errorf("%s has no event with reason %s", describe(o.manifest), reason)
		for _, e := range o.Events() {
			if e.Reason == reason {
				found, err = e, nil
			}
		}
		return err
	})
	return found
}

// HasCondition returns nil if an object has the condition at its current
// generation, or else says what it has. An empty reason matches any. Use it with
// StepUntil, to let time pass until a condition holds.
func HasCondition(o client.Object, t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason) error {
	c := conditionOf(o, t)
	if c.Status == status && (reason == "" || c.Reason == reason) && c.ObservedGeneration == o.GetGeneration() {
		return nil
	}
	return fmt.Errorf("want %s=%s %s at generation %d, got %s %s at generation %d: %q",
		t, status, reason, o.GetGeneration(), c.Status, c.Reason, c.ObservedGeneration, c.Message)
}

func conditionOf(o client.Object, t xpv2.ConditionType) xpv2.Condition {
	if c, ok := o.(resource.Conditioned); ok {
		return c.GetCondition(t)
	}
	return xpv2.Condition{Message: "this Go type has no conditions"}
}

func (w *World) allSettled() error {
	w.t.Helper()
	var errs []error
	for _, mg := range w.Managed() {
		errs = append(errs, Settled(mg))
	}
	return errors.Join(errs...)
}

// Settled returns nil for a resource that is Ready and Synced, with no pending changes.
func Settled(o client.Object) error {
	err := errors.Join(
		HasCondition(o, xpv2.TypeSynced, corev1.ConditionTrue, ""),
		HasCondition(o, xpv2.TypeReady, corev1.ConditionTrue, ""),
	)
	if mg, ok := o.(v1alpha1.Managed); ok && len(mg.GetManagedStatus().PendingChanges) > 0 {
		err = errors.Join(err, fmt.Errorf("changes are pending: %v", mg.GetManagedStatus().PendingChanges))
	}
	if err != nil {
		return fmt.Errorf("%s is not settled: %w", describe(o), err)
	}
	return nil
}
