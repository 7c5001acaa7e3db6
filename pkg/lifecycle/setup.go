package lifecycle

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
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
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/secrets"
)

// Options are what the controllers of all kinds share.
type Options struct {
	Log   logging.Logger
	Clock clock.PassiveClock

	// Poll is the time between two looks at a settled resource.
	Poll time.Duration

	// Concurrency is how many objects of one kind, config and region may be polled
	// at once. As many again may be changed.
	Concurrency int

	// Shard selects the managed resources that the manager's cache has. Nil means all.
	Shard labels.Selector

	Sessions   *awsclient.Factory
	References *reference.Resolver
	Secrets    *secrets.Reader
	Metrics    *Metrics

	// ChangeLogger may be nil.
	ChangeLogger managed.ChangeLogger
}

// Setup adds a kind's controller to a manager. The context must last as long as that runs.
func Setup[T Object[T], M any](ctx context.Context, mgr manager.Manager, o Options, kind Kind[T, M]) error {
	gvk := kind.GroupVersionKind
	name := managed.ControllerName(gvk.GroupKind().String())
	listGVK := gvk.GroupVersion().WithKind(gvk.Kind + "List")
	// A usage is born with the finalizer that the runtime would add a pass later.
	usage := &v1alpha1.ProviderConfigUsage{ObjectMeta: metav1.ObjectMeta{Finalizers: []string{resource.ProviderConfigUsageFinalizer}}}
	events, err := newRecorder(ctx, mgr, name)
	if err != nil {
		return err
	}

	//nolint:forcetypeassert // A Kind that names another type than T is a bug to find at start-up.
	r := &reconciler[T, M]{
		Options:   o,
		kind:      kind,
		kube:      mgr.GetClient(),
		live:      mgr.GetAPIReader(),
		events:    events,
		usage:     resource.NewProviderConfigUsageTracker(mgr.GetClient(), usage),
		newObject: func() T { return resource.MustCreateObject(gvk, mgr.GetScheme()).(T) },
		newList: func() resource.ManagedList {
			return resource.MustCreateObject(listGVK, mgr.GetScheme()).(resource.ManagedList)
		},
		bulkhead: schedule.NewBulkhead(o.Concurrency),
	}
	r.runtime = adapter.New(mgr, adapter.Options[T]{
		Kind: gvk, Log: o.Log.WithValues("controller", name), Secrets: o.Secrets, Usage: r.usage,
		Metrics: o.Metrics.runtime, ChangeLogger: o.ChangeLogger, ConnectionDetails: kind.ConnectionDetails,
	})

	if r.cluster, err = r.newCluster(ctx, mgr); err != nil {
		return err
	}
	if err := o.Metrics.follow(mgr, gvk, r.newObject()); err != nil {
		return err
	}

	if err := mgr.Add(logWhenCached(mgr.GetCache(), o.Log.WithValues("controller", name), r.newObject(), usage)); err != nil {
		return err
	}

	// At the start every object gets a pass anyway.
	specChanged := builder.WithPredicates(predicate.GenerationChangedPredicate{}, predicate.Funcs{
		CreateFunc: func(e kubeevent.CreateEvent) bool { return !e.IsInInitialList },
	})
	b := builder.ControllerManagedBy(mgr).
		Named(name).
		WithOptions(controller.Options{
			NewQueue: func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
				r.queue = schedule.PreferRecentWorkers(priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter }))
				return r.queue
			},
			// Enough for the other partitions to go on while a few are full.
			MaxConcurrentReconciles: max(4*o.Concurrency, 128),
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](min(time.Second, o.Poll), min(time.Minute, 8*o.Poll)),
		}).
		For(r.newObject(), builder.WithPredicates(predicate.Funcs{CreateFunc: r.resume, UpdateFunc: editedByOthers, DeleteFunc: r.release})).
		Watches(&v1alpha1.ProviderConfig{}, r.usersOf(v1alpha1.ProviderConfigGroupVersionKind.Kind), specChanged).
		Watches(&v1alpha1.ClusterProviderConfig{}, r.usersOf(v1alpha1.ClusterProviderConfigGroupVersionKind.Kind), specChanged)
	if kind.Watch != nil {
		kind.Watch(b)
	}
	return b.Complete(r)
}

// logWhenCached says when passes can begin. The workers of a controller that is added to a
// running manager may start sooner.
func logWhenCached(informers cache.Informers, log logging.Logger, kinds ...client.Object) manager.RunnableFunc {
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

// editedByOthers ignores status, and the annotations in which the provider records its tries
// and their result: each try would otherwise bring on the next. Their loss counts, as does a finalizer's.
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

// resumeEvery paces the first passes of a process, which leaves CPU for edits and for
// listing what those refer to.
const resumeEvery = 5 * time.Millisecond

// resume queues the objects that were there at the start, and lets others through. One that
// was edited or replaced before the start goes ahead of those that have not changed.
func (r *reconciler[T, M]) resume(e kubeevent.CreateEvent) bool {
	mg, ok := e.Object.(T)
	if !ok || !e.IsInInitialList {
		return true
	}
	var turn priorityqueue.AddOpts
	if _, replaced := identity.Restored(mg); !replaced && !schedule.Edited(mg) {
		turn = priorityqueue.AddOpts{After: time.Duration(r.resumed.Add(1)) * resumeEvery % r.Poll, Priority: new(handler.LowPriority)}
	}
	r.queue.AddWithOpts(turn, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(mg)})
	return false
}

func (r *reconciler[T, M]) release(e kubeevent.DeleteEvent) bool {
	r.References.Forget(e.Object.GetUID())
	r.drafts.drop(e.Object.GetUID())
	return true
}

// usersOf maps a config to the objects that use it.
func (r *reconciler[T, M]) usersOf(configKind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, config client.Object) []reconcile.Request {
		list := r.newList()
		if err := r.kube.List(ctx, list, client.InNamespace(config.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
			r.Log.Debug("Cannot list the users of a config; they see it at their next poll", "error", err)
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
