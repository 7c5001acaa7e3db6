package lifecycle

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	kubeevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
)

// A kindController decides when a kind's reconciler is called: by watches, and by its work queue.
type kindController[T Object[T], M any] struct {
	*reconciler[T, M]

	// queue is set by controller-runtime before it starts any worker or watch.
	queue priorityqueue.PriorityQueue[reconcile.Request]
	// resumed counts the unchanged objects that existed when the process started.
	resumed atomic.Int64
}

// Setup adds a kind's controller to a manager. The context must last as long as the manager runs.
func Setup[T Object[T], M any](ctx context.Context, mgr manager.Manager, o Options, kind Kind[T, M]) error {
	name, c := kind.controllerName(), &kindController[T, M]{}
	events, err := newRecorder(ctx, mgr, name)
	if err != nil {
		return err
	}
	c.reconciler, err = newReconciler(ctx, mgr, o, Outlets{Events: events, Enqueue: func(req reconcile.Request) { c.queue.Add(req) }}, kind)
	if err != nil {
		return err
	}
	if err := o.Metrics.follow(mgr, kind.GroupVersionKind, c.newObject()); err != nil {
		return err
	}
	if err := mgr.Add(logWhenCached(mgr.GetCache(), o.Log.WithValues("controller", name), c.newObject(), &v1alpha1.ProviderConfigUsage{})); err != nil {
		return err
	}

	// The configs that exist at the start enqueue nothing, since every object is reconciled then anyway.
	specChanged := builder.WithPredicates(predicate.GenerationChangedPredicate{}, predicate.Funcs{
		CreateFunc: func(e kubeevent.CreateEvent) bool { return !e.IsInInitialList },
	})
	b := builder.ControllerManagedBy(mgr).
		Named(name).
		WithOptions(controller.Options{
			NewQueue: func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
				c.queue = priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter })
				return c.queue
			},
			// There are enough workers for the other partitions to go on while a few are full.
			MaxConcurrentReconciles: max(4*o.Concurrency, 128),
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](min(time.Second, o.Poll), min(time.Minute, 8*o.Poll)),
		}).
		For(c.newObject(), builder.WithPredicates(predicate.Funcs{CreateFunc: c.resume, UpdateFunc: editedByOthers, DeleteFunc: c.release})).
		Watches(&v1alpha1.ProviderConfig{}, c.usersOf(v1alpha1.ProviderConfigGroupVersionKind.Kind), specChanged).
		Watches(&v1alpha1.ClusterProviderConfig{}, c.usersOf(v1alpha1.ClusterProviderConfigGroupVersionKind.Kind), specChanged)
	if kind.Watch != nil {
		kind.Watch(b)
	}
	return b.Complete(c)
}

// logWhenCached logs once the caches are full, which is when reconciles can begin.
// controller-runtime's own line about starting workers can come earlier, if the controller was added
// to a running manager.
func logWhenCached(informers cache.Informers, log logr.Logger, kinds ...client.Object) manager.RunnableFunc {
	return func(ctx context.Context) error {
		for _, kind := range kinds {
			if _, err := informers.GetInformer(ctx, kind); err != nil {
				return nil //nolint:nilerr // The controller reports it, unless the manager is stopping.
			}
		}
		log.Info("The caches are full")
		return nil
	}
}

// editedByOthers reports whether an update of an object calls for a reconcile. It ignores status, and
// the annotations in which the provider records its attempts, or each attempt would trigger the next.
// Losing the memory annotation or a finalizer does call for one.
func editedByOthers(e kubeevent.UpdateEvent) bool {
	before, after := e.ObjectOld, e.ObjectNew
	ours := []string{
		v1alpha1.AnnotationKeyMemory,
		meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed,
	}
	if meta.GetExternalName(before) == "" && !meta.GetExternalCreateSucceeded(before).Equal(meta.GetExternalCreateSucceeded(after)) {
		ours = append(ours, meta.AnnotationKeyExternalName)
	}
	others := func(o client.Object) map[string]string {
		annotations := maps.Clone(o.GetAnnotations())
		maps.DeleteFunc(annotations, func(key, _ string) bool { return slices.Contains(ours, key) })
		return annotations
	}
	_, remembers := after.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	_, remembered := before.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	if remembered && !remembers || len(after.GetFinalizers()) < len(before.GetFinalizers()) {
		return true
	}
	return before.GetGeneration() != after.GetGeneration() || before.GetUID() != after.GetUID() || !maps.Equal(others(before), others(after))
}

// resumeEvery spaces out the first reconciles after a start, which leaves CPU for edits and for
// listing the objects that those refer to.
const resumeEvery = 5 * time.Millisecond

// resume is the predicate for create events. It enqueues each object that existed at the start itself,
// so that one which was edited or replaced meanwhile goes ahead of the unchanged ones.
func (c *kindController[T, M]) resume(e kubeevent.CreateEvent) bool {
	mg, ok := e.Object.(T)
	if !ok || !e.IsInInitialList {
		return true
	}
	var turn priorityqueue.AddOpts
	if _, replaced := identity.Restored(mg); !replaced && !schedule.Edited(mg) {
		turn = priorityqueue.AddOpts{After: time.Duration(c.resumed.Add(1)) * resumeEvery % c.Poll, Priority: new(handler.LowPriority)}
	}
	c.queue.AddWithOpts(turn, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(mg)})
	return false
}

func (c *kindController[T, M]) release(e kubeevent.DeleteEvent) bool {
	c.References.Forget(e.Object.GetUID())
	return true
}

// usersOf maps a config to the objects that use it.
func (c *kindController[T, M]) usersOf(configKind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, config client.Object) []reconcile.Request {
		list := c.newList()
		if err := c.kube.List(ctx, list, client.InNamespace(config.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
			c.Log.V(1).Info("Cannot list the users of a config; they see it at their next poll", "error", err)
			return nil
		}
		var users []reconcile.Request
		for _, item := range list.GetItems() {
			if mg, ok := item.(T); ok && v1alpha1.Uses(mg, xpv2.ProviderConfigReference{Kind: configKind, Name: config.GetName()}) {
				users = append(users, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(mg)})
			}
		}
		return users
	})
}
