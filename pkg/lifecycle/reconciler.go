package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
)

// awaitCache is how soon a cache that lags is looked at again.
const awaitCache = time.Second

var errLagging = errors.New("the cache lacks the last write")

// A reconciler takes the objects of one kind through their passes.
type reconciler[T Object[T], M any] struct {
	Options

	kind      Kind[T, M]
	runtime   *adapter.Adapter[T]
	cluster   Cluster
	kube      client.Client
	live      client.Reader
	events    event.Recorder
	usage     *resource.ProviderConfigUsageTracker
	newObject func() T
	newList   func() resource.ManagedList

	// queue is the controller's, which makes it before it starts any worker.
	queue priorityqueue.PriorityQueue[reconcile.Request]
	// resumed counts the unchanged objects that were there at the start.
	resumed atomic.Int64

	tracker  schedule.Tracker
	drafts   drafts
	bulkhead *schedule.Bulkhead
}

func (r *reconciler[T, M]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	mg, state, err := r.get(ctx, req.NamespacedName)
	switch {
	case kerrors.IsNotFound(err):
		r.tracker.Forget(req.NamespacedName)
		return reconcile.Result{}, nil
	case errors.Is(err, errLagging):
		return reconcile.Result{RequeueAfter: min(awaitCache, schedule.Interval(mg, r.Poll))}, nil
	case err != nil:
		return reconcile.Result{}, fmt.Errorf("cannot get managed resource: %w", err)
	}
	mirror := r.drafts.resume(mg)

	interval := schedule.Interval(mg, r.Poll)
	// The work queue runs on the real clock.
	poll := state.Poll(mg, interval, time.Now())
	partition := schedule.PartitionOf(mg, poll)
	if !r.bulkhead.Enter(partition, req.NamespacedName) {
		// The bulkhead wakes the object; the interval is only a safety net.
		return reconcile.Result{RequeueAfter: interval}, nil
	}
	defer func() {
		for _, next := range r.bulkhead.Leave(partition) {
			r.queue.Add(reconcile.Request{NamespacedName: next})
		}
	}()

	stored := &store[T]{
		kube: r.kube, live: r.live, kind: r.kind.GroupVersionKind, newObject: r.newObject, status: r.kind.Status,
		shard: r.Shard, object: mg, version: mg.GetResourceVersion(), mirror: mirror,
	}
	ended, err := r.pass(ctx, stored, Pass[T]{Poll: poll, Now: r.Clock.Now().UTC(), Sharded: r.Shard != nil, Wake: func() { r.queue.Add(req) }, peers: r.peers})
	if err != nil {
		ended.Ending = outcome.Failed
	}
	state = state.After(poll, ended, time.Now())
	r.tracker.Set(mg, state, stored.version, time.Now())
	if err != nil {
		return reconcile.Result{}, err
	}
	return state.Requeue(ended.Next(), interval, time.Now()), nil
}

// get reads an object from the cache, unless that lacks the provider's own last write. The
// object shares its maps and slices with the cache, so its fields can only be replaced.
func (r *reconciler[T, M]) get(ctx context.Context, key types.NamespacedName) (mg T, state schedule.State, err error) {
	mg = r.newObject()
	if err := r.kube.Get(ctx, key, mg, client.UnsafeDisableDeepCopy); err != nil {
		return mg, state, err
	}
	state, freshness := r.tracker.Get(mg, schedule.Interval(mg, r.Poll), time.Now())
	switch freshness {
	case schedule.Lagging:
		err = errLagging
	case schedule.Stale:
		mg = r.newObject()
		if err = r.live.Get(ctx, key, mg); err == nil && r.Shard != nil && !r.Shard.Matches(labels.Set(mg.GetLabels())) {
			// It has left, as the cache is yet to show.
			err = errLagging
		}
	}
	mg.GetObjectKind().SetGroupVersionKind(r.kind.GroupVersionKind)
	return mg, state, err
}

// peers returns the cached objects with the same config and region as one. They must not be modified.
func (r *reconciler[T, M]) peers(ctx context.Context, of T) []T {
	list, partition := r.newList(), schedule.PartitionOf(of, schedule.Poll{})
	// Without them, each only reads by itself once more.
	_ = r.kube.List(ctx, list, client.UnsafeDisableDeepCopy)
	var peers []T
	for _, item := range list.GetItems() {
		if mg, ok := item.(T); ok && schedule.PartitionOf(mg, schedule.Poll{}) == partition {
			peers = append(peers, mg)
		}
	}
	return peers
}

// pass takes an object through the runtime, and reports the outcome.
func (r *reconciler[T, M]) pass(ctx context.Context, stored *store[T], p Pass[T]) (outcome.Outcome, error) {
	if err := r.restore(ctx, stored); err != nil {
		return outcome.Outcome{Ending: outcome.Abandoned}, resource.IgnoreAny(err, kerrors.IsConflict, kerrors.IsNotFound)
	}
	if orphans(stored.object) {
		r.orphan(ctx, p, stored)
	}
	mg, ended, err := r.runtime.Run(ctx, adapter.Pass[T]{
		Stored: stored.object, SaveMetadata: stored.saveMetadata, ForceMetadata: stored.forceMetadata,
		Observe: func(ctx context.Context, mg T) (adapter.Observation, error) {
			p.Object = mg
			return r.observe(ctx, p, stored)
		},
	})

	report := ended.Report(stored.object.GetManagedStatus(), stored.object.GetGeneration(), p.Now)
	if report.Status == nil {
		return ended, err
	}
	report.Status.Memory, report.Status.Ownership = identity.Mirror(stored.object), mg.GetManagedStatus().Ownership
	// A shard keeps no draft, since the next pass may be another's.
	if err == nil && r.Shard == nil && mayDraft(stored.object.GetManagedStatus(), ended, report) {
		r.drafts.keep(mg.GetUID(), draft{status: report.Status, mirror: stored.storedMirror()})
		return ended, nil
	}
	*mg.GetManagedStatus() = *report.Status
	if saveErr := stored.saveStatus(ctx, mg); saveErr != nil {
		return ended, errors.Join(err, resource.IgnoreAny(saveErr, kerrors.IsNotFound, kerrors.IsConflict))
	}
	r.drafts.drop(mg.GetUID())
	for _, e := range report.Events {
		r.events.Event(mg, e)
	}
	return ended, err
}

// restore undoes what a replace has done to an object's metadata. It needs nothing of AWS.
func (r *reconciler[T, M]) restore(ctx context.Context, stored *store[T]) error {
	metadata, changed := identity.Restored(stored.object)
	if !changed {
		return nil
	}
	mg := r.newObject()
	stored.object.DeepCopyInto(mg)
	mg.SetAnnotations(metadata.Annotations)
	mg.SetFinalizers(metadata.Finalizers)
	if err := stored.saveMetadata(ctx, mg); err != nil {
		return err
	}
	stored.object = mg
	return nil
}

// observe decides, saves what the decision must remember, and gates its writes.
func (r *reconciler[T, M]) observe(ctx context.Context, p Pass[T], stored *store[T]) (_ adapter.Observation, err error) {
	if p, err = r.connect(ctx, p); err != nil {
		return failed(p.Poll, err)
	}
	var d Decision[M]
	if p.Poll.Routine {
		if d, err = Evaluate(awsclient.Routine(ctx), r.kind, r.cluster, p); err == nil && (d.Afresh || len(d.Writes) > 0 || !d.Memory.IsStored(p.Object)) {
			// A shared read is never the ground for a write or a memory, so start again from fresh ones.
			stored.object.DeepCopyInto(p.Object)
			p.Poll = schedule.Poll{Tenth: p.Poll.Tenth}
		}
	}
	if !p.Poll.Routine {
		d, err = Evaluate(ctx, r.kind, r.cluster, p)
	}
	if err != nil {
		return failed(p.Poll, err, d.Conditions...)
	}
	if err := r.handOver(ctx, p.Object, d); err != nil {
		return failed(p.Poll, err)
	}
	if d.Release {
		return adapter.Observation{Absent: true}, nil
	}

	if d.Location.ExternalName != meta.GetExternalName(p.Object) {
		meta.SetExternalName(p.Object, d.Location.ExternalName)
	}
	g := gate(r.kind, p, d)
	stored.postponed = d.Creates && g.anyDue()
	if err := stored.saveMemory(ctx, p.Object, d.Memory); err != nil {
		return failed(p.Poll, err)
	}
	if d.Adopted {
		r.events.Event(p.Object, adoptedEvent(d.Location))
	}
	if d.Promoted {
		r.events.Event(p.Object, event.Normal(eventReplaced, d.Memory.Name+" takes the place of "+d.Location.Name))
	}

	observation := adapter.Observation{Outcome: g.outcome(), Unpublished: d.Unpublished}
	observation.Outcome.Fresh = !p.Poll.Routine
	if g.anyDue() {
		observation.Absent = d.Creates
		observation.Send = func(ctx context.Context) (adapter.Sent, error) { return r.send(ctx, p, stored, g) }
	}
	return observation, nil
}

// failed ends a pass that has no plan. It leaves a failure of Kubernetes to the runtime.
func failed(poll schedule.Poll, err error, conditions ...xpv2.Condition) (adapter.Observation, error) {
	o := outcome.Outcome{Ending: outcome.Failed, Conditions: conditions, Fresh: !poll.Routine}
	if hold := HoldFor(err); hold != nil {
		o.Holds, err = []outcome.Hold{*hold}, nil
	}
	return adapter.Observation{Outcome: o}, err
}
