package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
)

// awaitCache is how soon an object is reconciled again if the cache lacks its last write.
const awaitCache = time.Second

var errLagging = errors.New("the cache lacks the last write")

// A reconciler reconciles the objects of one kind.
type reconciler[T Object[T], M any] struct {
	Options
	Outlets

	kind    Kind[T, M]
	runtime *adapter.Adapter[T]
	cluster Cluster
	// kube reads from the manager's cache, and live reads from the API server.
	kube      client.Client
	live      client.Reader
	newObject func() T
	newList   func() resource.ManagedList

	tracker  schedule.Tracker
	bulkhead *schedule.Bulkhead

	// allPolledBy is two poll intervals after the first reconcile.
	allPolledBy time.Time
	started     sync.Once
}

// Reconcile decides whether the object may be reconciled now and how fresh its reads must be,
// reconciles it, and says when the next reconcile is due.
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

	interval := schedule.Interval(mg, r.Poll)
	poll := state.Poll(mg, interval)
	partition := schedule.PartitionOf(mg, poll)
	if !r.bulkhead.Enter(partition, req.NamespacedName) {
		// The bulkhead enqueues the object when there is room. The interval is only a safety net.
		return reconcile.Result{RequeueAfter: interval}, nil
	}
	defer func() {
		for _, next := range r.bulkhead.Leave(partition) {
			r.Enqueue(reconcile.Request{NamespacedName: next})
		}
	}()

	stored := &store[T]{
		kube: r.kube, live: r.live, kind: r.kind.GroupVersionKind, newObject: r.newObject, status: r.kind.Status,
		inShard: r.inShard, object: mg, version: mg.GetResourceVersion(),
	}
	in := Input[T]{Poll: poll, Now: r.Clock.Now().UTC(), Sharded: r.Shard != nil, Wake: func() { r.Enqueue(req) }, polledWith: r.polledWith}
	r.started.Do(func() { r.allPolledBy = r.Timers.Now().Add(2 * r.Poll) })
	in.SiblingsStaleFor = r.allPolledBy.Sub(r.Timers.Now())
	ended, err := r.run(ctx, stored, in)
	if err != nil {
		ended.Ending = outcome.Failed
	}
	now := r.Timers.Now()
	state = state.After(poll, ended, now)
	r.tracker.Set(mg, state, stored.version, now)
	if err != nil {
		return reconcile.Result{}, err
	}
	return state.Requeue(ended.Next(), interval, now), nil
}

// get reads an object from the cache. If the cache lacks the provider's own last write, get
// returns errLagging, or reads from the API server if the object cannot wait.
func (r *reconciler[T, M]) get(ctx context.Context, key types.NamespacedName) (mg T, state schedule.State, err error) {
	mg = r.newObject()
	if err := r.kube.Get(ctx, key, mg); err != nil {
		return mg, state, err
	}
	state, freshness := r.tracker.Get(mg, schedule.Interval(mg, r.Poll), r.Timers.Now())
	switch freshness {
	case schedule.Lagging:
		err = errLagging
	case schedule.Stale:
		mg = r.newObject()
		if err = r.live.Get(ctx, key, mg); err == nil && !r.inShard(mg) {
			// The object has moved to another shard, and the cache does not show that yet.
			err = errLagging
		}
	}
	mg.GetObjectKind().SetGroupVersionKind(r.kind.GroupVersionKind)
	return mg, state, err
}

// polledWith returns the cached objects that have an object's config, region and poll interval,
// and so can share its reads. Callers must not modify them.
func (r *reconciler[T, M]) polledWith(ctx context.Context, of T) []T {
	list, partition, interval := r.newList(), schedule.PartitionOf(of, schedule.Poll{}), schedule.Interval(of, r.Poll)
	// If the list fails, each of the others reads its own resource once more.
	_ = r.kube.List(ctx, list, client.UnsafeDisableDeepCopy)
	var others []T
	for _, item := range list.GetItems() {
		if mg, ok := item.(T); ok && schedule.PartitionOf(mg, schedule.Poll{}) == partition && schedule.Interval(mg, r.Poll) == interval {
			others = append(others, mg)
		}
	}
	return others
}

// run takes an object through crossplane-runtime's reconciler, which calls observe and then send.
// It saves the status that follows from the outcome, and emits events for what is new in it.
func (r *reconciler[T, M]) run(ctx context.Context, stored *store[T], in Input[T]) (outcome.Outcome, error) {
	if err := r.restore(ctx, stored); err != nil {
		return outcome.Outcome{Ending: outcome.Abandoned}, resource.IgnoreAny(err, kerrors.IsConflict, kerrors.IsNotFound)
	}
	finishing := r.kind.mustFinish(stored.object)
	if leavesItsResource(stored.object) && !finishing {
		r.untag(ctx, in, stored)
	}
	mg, ended, err := r.runtime.Run(ctx, adapter.Steps[T]{
		Stored: stored.object, Finishing: finishing, SaveMetadata: stored.saveMetadata, ForceMetadata: stored.forceMetadata,
		Observe: func(ctx context.Context, mg T) (adapter.Observation, error) {
			in.Object = mg
			return r.observe(ctx, in, stored)
		},
	})
	if ended.Ending == outcome.Abandoned || ended.Ending == outcome.Released {
		return ended, err
	}

	before := stored.object.GetManagedStatus()
	status := ended.Status(before, stored.object.GetGeneration(), in.Now)
	status.Memory, status.Ownership = identity.Mirror(stored.object), mg.GetManagedStatus().Ownership
	*mg.GetManagedStatus() = *status
	if saveErr := stored.saveStatus(ctx, mg); saveErr != nil {
		return ended, errors.Join(err, resource.IgnoreAny(saveErr, kerrors.IsNotFound, kerrors.IsConflict))
	}
	events := outcome.Events(before, status)
	if r.kind.Events != nil {
		events = append(events, r.kind.Events(stored.object, mg)...)
	}
	for _, e := range events {
		if e.Reason == outcome.EventReadyLost {
			r.logFor(mg).Info("Lost Ready", "reason", status.GetCondition(xpv2.TypeReady).Reason, "message", status.GetCondition(xpv2.TypeReady).Message)
		}
		r.Events.Event(mg, e)
	}
	return ended, err
}

// restore puts back the annotations and the finalizer that `kubectl replace` has removed. It
// does not need AWS.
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

// observe makes the decision, saves its memory, and tells the runtime whether a write is due.
func (r *reconciler[T, M]) observe(ctx context.Context, in Input[T], stored *store[T]) (_ adapter.Observation, err error) {
	if in, err = r.connect(ctx, in); err != nil {
		return failed(in.Poll, err)
	}
	var d *Decision[M]
	if in.Poll.Routine {
		d, err = Evaluate(awsclient.Routine(ctx), r.kind, r.cluster, in)
		if err == nil && (d.NeedsLiveRead || len(d.Writes) > 0 || !d.Memory.IsStored(in.Object)) {
			// A shared read may be a poll old, so it must not lead to a write or to new memory.
			// The evaluation is repeated with reads of the object's own.
			stored.object.DeepCopyInto(in.Object)
			in.Poll = schedule.Poll{Tenth: in.Poll.Tenth}
		}
	}
	if !in.Poll.Routine {
		d, err = Evaluate(ctx, r.kind, r.cluster, in)
	}
	if err != nil {
		return failed(in.Poll, err, d.Conditions...)
	}
	if err := r.handOver(ctx, in.Object, d); err != nil {
		return failed(in.Poll, err)
	}
	if d.Release {
		return adapter.Observation{Absent: true}, nil
	}

	gate(r.kind, in, d)
	if err := r.remember(ctx, in.Object, stored, d); err != nil {
		return failed(in.Poll, err)
	}
	observation := adapter.Observation{Outcome: d.outcome(), Unpublished: d.Unpublished}
	observation.Outcome.Fresh = !in.Poll.Routine
	if d.anyDue() {
		observation.Absent = d.Creates
		observation.Send = func(ctx context.Context) (outcome.Outcome, error) { return r.send(ctx, in, stored, d) }
	}
	return observation, nil
}

// remember puts a decision's external name and memory into the object. It saves them, unless a create
// is due: the runtime then does so before it sends the create.
func (r *reconciler[T, M]) remember(ctx context.Context, mg T, stored *store[T], d *Decision[M]) error {
	if d.Location.ExternalName != meta.GetExternalName(mg) {
		meta.SetExternalName(mg, d.Location.ExternalName)
	}
	if err := d.Memory.Annotate(mg); err != nil {
		return err
	}
	if d.Creates && d.anyDue() {
		// The runtime's one request then carries the finalizer too.
		meta.AddFinalizer(mg, managed.FinalizerName)
		return nil
	}
	if err := stored.saveMetadata(ctx, mg); err != nil {
		return err
	}
	if d.Adopted {
		r.Events.Event(mg, adoptedEvent(d.Location))
	}
	if d.Promoted {
		r.Events.Event(mg, event.Normal(eventReplaced, d.Memory.Name+" takes the place of "+d.Location.Name))
	}
	return nil
}

// failed ends a reconcile that could not reach a decision. An error from AWS becomes a hold.
// An error from Kubernetes is returned, for the runtime to report.
func failed(poll schedule.Poll, err error, conditions ...xpv2.Condition) (adapter.Observation, error) {
	o := outcome.Outcome{Ending: outcome.Failed, Fresh: !poll.Routine}
	o.Set(conditions...)
	if hold := HoldFor(err); hold != nil {
		o.Holds, err = []outcome.Hold{*hold}, nil
	}
	return adapter.Observation{Outcome: o}, err
}
