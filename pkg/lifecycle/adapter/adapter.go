// Package adapter runs a reconcile inside crossplane-runtime's managed reconciler, which
// brings policies, pause, finalizers, connection Secrets, change logs and metrics.
//
// All that bends that reconciler is here. Left alone, it sends whole objects, spec
// included; lets the replies erase the status that was just observed; writes status on
// every poll; caches all Secrets; and words every failure itself.
package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// An Object is a pointer to one of the managed kinds.
type Object[T any] interface {
	v1alpha1.Managed
	DeepCopyInto(out T)
}

// Steps are the provider's part in one reconcile of one object. Their errors are failures of
// Kubernetes, which the runtime reports. A failure of AWS is part of an outcome instead.
type Steps[T any] struct {
	// Stored is the object as the API server has it. The functions get a copy.
	Stored T

	// Finishing has Observe decide when an object that is being deleted may go. Without Delete in its
	// policies, the runtime would let it go at once.
	Finishing bool

	// Observe reads and plans.
	Observe func(ctx context.Context, mg T) (Observation, error)

	// SaveMetadata saves annotations and finalizers under optimistic lock, and
	// ForceMetadata saves annotations whatever has happened to the object.
	SaveMetadata, ForceMetadata func(ctx context.Context, mg T) error
}

// An Observation is what a reconcile has decided.
type Observation struct {
	// Outcome is how the reconcile ends if nothing is sent.
	Outcome outcome.Outcome

	// Absent means that Send creates the resource, or that an object which is being
	// deleted may go.
	Absent bool

	// Unpublished means that the connection Secret is to stay as it is.
	Unpublished bool

	// Send is nil unless a write is due.
	Send func(ctx context.Context) (outcome.Outcome, error)
}

// An Adapter is the managed reconciler of one kind.
type Adapter[T Object[T]] struct {
	reconciler        reconcile.Reconciler
	connectionDetails func(T) managed.ConnectionDetails
}

// Run takes a reconcile through the runtime. It returns the reconcile's copy of the object, and
// the outcome. It saves no status: that is for the caller to do, from the outcome.
func (a *Adapter[T]) Run(ctx context.Context, steps Steps[T]) (T, outcome.Outcome, error) {
	r := &run[T]{Steps: steps, connectionDetails: a.connectionDetails, ready: steps.Stored.GetCondition(xpv2.TypeReady)}
	result, err := a.reconciler.Reconcile(context.WithValue(ctx, runKey{}, r), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(steps.Stored)})
	// The runtime only logs some failed writes. One that the adapter has refused must fail the
	// reconcile.
	err = errors.Join(err, r.unexpected)
	return r.object, r.conclude(result.IsZero() && err == nil), err
}

// A run is the state of one reconcile inside the runtime. It is also the runtime's external client.
type run[T Object[T]] struct {
	Steps[T]
	connectionDetails func(T) managed.ConnectionDetails

	// object is the runtime's copy.
	object      T
	observation Observation
	// ready is the condition as it was before the runtime could set it.
	ready xpv2.Condition

	// handed is the error that was last returned to the runtime.
	handed error
	// marked has the conditions with which the runtime would have saved status.
	marked *xpv2.ConditionedStatus
	// unexpected is the error for a write by the runtime that the adapter has refused.
	unexpected error
	// foreignSecret means that the connection Secret is not this object's. The runtime then ends the
	// reconcile, with a message that does not name the Secret.
	foreignSecret bool
}

type runKey struct{}

// runFrom returns the current run. It travels in the context, because that is all that the runtime
// passes to each of its hooks.
func runFrom[T Object[T]](ctx context.Context) *run[T] {
	return ctx.Value(runKey{}).(*run[T]) //nolint:forcetypeassert // Run always sets it.
}

// A reportedError tells the runtime that the reconcile has failed, where the outcome already explains
// why.
type reportedError struct{ error }

func (r *run[T]) Observe(ctx context.Context, mg T) (managed.ExternalObservation, error) {
	mg.SetManagementPolicies(slices.Clone(r.Stored.GetManagementPolicies()))
	if r.observation, r.handed = r.Steps.Observe(ctx, mg); r.handed == nil && (r.observation.Outcome.Ending == outcome.Failed || awaitsFinalizer(mg)) {
		r.handed = reportedError{fmt.Errorf("held: %v", r.observation.Outcome.Holds)}
	}
	if r.observation.Unpublished {
		// This is the runtime's own copy, whose spec is never saved.
		mg.SetWriteConnectionSecretToReference(nil)
	}
	// The runtime reads the conditions for its metrics and its change log.
	mg.SetConditions(r.observation.Outcome.Conditions...)
	r.ready = mg.GetCondition(xpv2.TypeReady)
	return managed.ExternalObservation{
		ResourceExists:    !r.observation.Absent,
		ResourceUpToDate:  r.observation.Send == nil,
		ConnectionDetails: r.connectionDetails(mg),
	}, r.handed
}

// awaitsFinalizer reports whether an object's deletion waits for another controller's finalizer. The
// runtime would then end the reconcile without saying so in status.
func awaitsFinalizer(mg v1alpha1.Managed) bool {
	return meta.WasDeleted(mg) && len(meta.NonGCFinalizers(mg)) > 1
}

func (r *run[T]) Create(ctx context.Context, mg T) (managed.ExternalCreation, error) {
	changes, err := r.send(ctx)
	return managed.ExternalCreation{ConnectionDetails: r.connectionDetails(mg), AdditionalDetails: changes}, err
}

func (r *run[T]) Update(ctx context.Context, mg T) (managed.ExternalUpdate, error) {
	changes, err := r.send(ctx)
	return managed.ExternalUpdate{ConnectionDetails: r.connectionDetails(mg), AdditionalDetails: changes}, err
}

// Delete is called for as long as the resource exists, whether or not anything is due.
func (r *run[T]) Delete(ctx context.Context, _ T) (managed.ExternalDelete, error) {
	changes, err := r.send(ctx)
	return managed.ExternalDelete{AdditionalDetails: changes}, err
}

func (r *run[T]) Disconnect(context.Context) error { return nil }

func (r *run[T]) send(ctx context.Context) (managed.AdditionalDetails, error) {
	if r.observation.Send == nil {
		return nil, nil
	}
	sent, err := r.observation.Send(ctx)
	r.observation.Outcome, r.handed = sent, err
	switch {
	case kerrors.IsConflict(err):
		// A conflict only means that there is a newer object to reconcile, so status does not report it.
		r.handed = reportedError{err}
		if sent.Ending != outcome.Abandoned {
			r.observation.Outcome.Ending = outcome.Failed
		}
	case err == nil && sent.SendError != nil:
		r.handed = reportedError{sent.SendError}
	}
	return sent.Sent, r.handed
}

// conclude adds what the runtime has decided to the outcome. The argument done means that the runtime
// asks for no further reconcile.
func (r *run[T]) conclude(done bool) outcome.Outcome {
	o := r.observation.Outcome
	if r.marked == nil {
		if o.Ending = outcome.Abandoned; done {
			o.Ending = outcome.Released
		}
		return o
	}

	o.HandledRequest = r.object.GetManagedStatus().LastHandledReconcileAt
	// The runtime sets Creating and Deleting.
	if ready := r.marked.GetCondition(xpv2.TypeReady); !ready.Equal(r.ready) {
		o.Conditions = append(o.Conditions, ready)
	}
	if synced := r.marked.GetCondition(xpv2.TypeSynced); synced.Status != corev1.ConditionTrue && !errors.As(r.handed, new(reportedError)) {
		if r.foreignSecret {
			synced.Message = fmt.Sprintf("spec.writeConnectionSecretToRef: Secret %s exists and is not this object's connection Secret, so nothing is sent to AWS; "+
				"name another Secret, or delete that one if nothing needs it", r.Stored.GetWriteConnectionSecretToReference().Name)
		}
		o.Ending, o.Holds = outcome.Failed, []outcome.Hold{{Reason: synced.Reason, Message: synced.Message}}
		if done {
			o.Ending = outcome.Stopped
		}
	}
	return o
}
