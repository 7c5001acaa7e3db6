package lifecycle

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// Options are what the controllers of all kinds share.
type Options struct {
	Log logr.Logger

	// Clock is the time of decisions, and Timers is the time of polls and back-offs. They differ
	// only in a test that freezes decisions while a real work queue runs.
	Clock, Timers clock.PassiveClock

	// Poll is the time between two reconciles of a settled resource.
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
	Sweeper    *expiring.Sweeper

	// ChangeLogger may be nil.
	ChangeLogger managed.ChangeLogger
}

func (o Options) inShard(mg metav1.Object) bool {
	return o.Shard == nil || o.Shard.Matches(labels.Set(mg.GetLabels()))
}

// Outlets take what a reconcile hands on, apart from its writes.
type Outlets struct {
	Events event.Recorder

	// Enqueue asks for a reconcile of an object of the same kind. It must not block.
	Enqueue func(reconcile.Request)
}

// NewReconciler returns a kind's reconciler without a controller, for a caller that decides
// itself when to call it. It uses the manager's clients, and does not need it to run.
func NewReconciler[T Object[T], M any](ctx context.Context, mgr manager.Manager, o Options, out Outlets, kind Kind[T, M]) (reconcile.Reconciler, error) {
	return newReconciler(ctx, mgr, o, out, kind)
}

func newReconciler[T Object[T], M any](ctx context.Context, mgr manager.Manager, o Options, out Outlets, kind Kind[T, M]) (_ *reconciler[T, M], err error) {
	gvk := kind.GroupVersionKind
	//nolint:forcetypeassert // A Kind that names another type than T is a bug to find at start-up.
	r := &reconciler[T, M]{
		Options:   o,
		Outlets:   out,
		kind:      kind,
		kube:      mgr.GetClient(),
		live:      mgr.GetAPIReader(),
		newObject: func() T { return resource.MustCreateObject(gvk, mgr.GetScheme()).(T) },
		newList: func() resource.ManagedList {
			return resource.MustCreateObject(gvk.GroupVersion().WithKind(gvk.Kind+"List"), mgr.GetScheme()).(resource.ManagedList)
		},
		bulkhead: schedule.NewBulkhead(o.Concurrency),
	}
	r.runtime = adapter.New(mgr, adapter.Options[T]{
		Kind: gvk, Log: logging.NewLogrLogger(o.Log.WithValues("controller", kind.controllerName())), Secrets: o.Secrets,
		Usage:   resource.NewProviderConfigUsageTracker(mgr.GetClient(), &v1alpha1.ProviderConfigUsage{}),
		Metrics: o.Metrics.runtime, ChangeLogger: o.ChangeLogger, ConnectionDetails: kind.ConnectionDetails,
	})
	for name, cache := range kind.Caches {
		o.Sweeper.Add(name, cache)
	}
	r.cluster, err = r.newCluster(ctx, mgr)
	return r, err
}

func (k Kind[T, M]) controllerName() string {
	return managed.ControllerName(k.GroupVersionKind.GroupKind().String())
}
