package lifecycle

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// minPoll is the floor under the poll-interval annotation.
	minPoll = time.Second
	// busyPoll is the interval while AWS is at work.
	busyPoll = 4 * time.Second
	// firstLook is how soon after a write its effect is looked for.
	firstLook = time.Second
)

// A reconciler sets up a pass around the runtime's managed reconciler, and decides
// when the next one is due.
type reconciler[T Object[T], M any] struct {
	Options

	kind      Kind[T, M]
	managed   reconcile.Reconciler
	kube      client.Client
	live      client.Reader
	events    event.Recorder
	usage     *resource.ProviderConfigUsageTracker
	newObject func() T
	newList   func() resource.ManagedList

	// queue is the controller's, which makes it before it starts any worker.
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]
	progress progressTable
	lanes    *lanes
}

func (r *reconciler[T, M]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	mg, err := r.get(ctx, req.NamespacedName)
	if kerrors.IsNotFound(err) {
		r.progress.forget(req.NamespacedName)
		return reconcile.Result{}, nil
	}
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("cannot get managed resource: %w", err)
	}

	poll := r.nextPoll(mg)
	lane := laneOf(mg, poll.Routine)
	if !r.lanes.enter(lane, req.NamespacedName) {
		// The lane calls the object up; the interval is only a safety net.
		return reconcile.Result{RequeueAfter: r.interval(mg)}, nil
	}
	defer func() {
		for _, next := range r.lanes.leave(lane) {
			r.queue.Add(reconcile.Request{NamespacedName: next})
		}
	}()

	p := &Pass[T, M]{
		Poll:       poll,
		Now:        r.Clock.Now().UTC(),
		Wake:       func() { r.queue.Add(req) },
		controller: r,
		policy:     managed.NewManagementPoliciesResolver(true, mg.GetManagementPolicies()),
		stored:     mg,
	}
	result, err := r.managed.Reconcile(context.WithValue(ctx, passKey{}, p), req)

	settled := err == nil && p.finished && !p.backOff
	state := r.progress.update(mg, func(state *progress) {
		// A pass that failed is repeated as it was, or Synced would flap between the
		// polls that make the failing call and those that do not.
		state.unconfirmed = !settled && !p.Poll.Routine
		if settled {
			state.busy = p.decision.Busy || p.sent > 0
			state.polls++
		}
	})
	if !settled {
		return result, err
	}
	// The runtime's poll hook is skipped after a create, a delete and a refusal.
	return p.next(r.interval(mg), state.phase), nil
}

// get reads an object from the cache, unless that lacks the provider's own last write.
func (r *reconciler[T, M]) get(ctx context.Context, key types.NamespacedName) (T, error) {
	mg := r.newObject()
	if err := r.kube.Get(ctx, key, mg); err != nil || !r.progress.of(mg).behind(mg) {
		return mg, err
	}
	mg = r.newObject()
	err := r.live.Get(ctx, key, mg)
	mg.GetObjectKind().SetGroupVersionKind(r.kind.GroupVersionKind)
	return mg, err
}

func (r *reconciler[T, M]) nextPoll(mg T) Poll {
	state, status := r.progress.of(mg), mg.GetManagedStatus()
	token, _ := meta.GetReconcileRequest(mg)
	if state.unconfirmed || meta.WasDeleted(mg) || status.ObservedGeneration != mg.GetGeneration() || token != "" && token != status.LastHandledReconcileAt {
		return Poll{}
	}
	poll := Poll{Routine: true, Busy: state.busy, Tenth: state.polls%thoroughEvery == 0, Interval: r.interval(mg)}
	if poll.Busy {
		poll.Interval = min(poll.Interval, busyPoll)
	}
	return poll
}

func (r *reconciler[T, M]) interval(mg T) time.Duration {
	if interval, ok := meta.GetPollInterval(mg); ok {
		return max(interval, minPoll)
	}
	return r.Poll
}

// next returns when the next pass is due.
func (p *Pass[T, M]) next(interval, phase time.Duration) reconcile.Result {
	// Each object is polled at a moment of its own in every interval. That spreads a
	// fleet which was created at once, and neither adds polls nor delays one.
	after, priority := interval-(time.Duration(time.Now().UnixNano())+phase)%interval, handler.LowPriority
	soon := p.decision.Verdict
	if soon.Busy {
		soon.RecheckIn(busyPoll)
	}
	if p.sent > 0 {
		soon.RecheckIn(firstLook)
	}
	if soon.Recheck > 0 && soon.Recheck < after {
		after, priority = soon.Recheck, 0
	}
	return reconcile.Result{RequeueAfter: after, Priority: &priority}
}
