package adapter

import (
	"context"
	"slices"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// A SecretReader reads Secrets without caching them all. Callers must not modify what it returns.
type SecretReader interface {
	Get(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error)
}

// Options configure an Adapter.
type Options[T any] struct {
	Kind    schema.GroupVersionKind
	Log     logging.Logger
	Secrets SecretReader
	Usage   resource.ProviderConfigUsageCleaner
	Metrics managed.MetricRecorder

	// ChangeLogger may be nil.
	ChangeLogger managed.ChangeLogger

	// ConnectionDetails must always return the same keys: the runtime patches the
	// Secret on every poll for as long as one is missing.
	ConnectionDetails func(T) managed.ConnectionDetails
}

// New returns a kind's Adapter. The runtime gets no event recorder, since it would
// repeat its events on every poll.
func New[T Object[T]](mgr manager.Manager, o Options[T]) *Adapter[T] {
	return &Adapter[T]{connectionDetails: o.ConnectionDetails, reconciler: managed.NewReconciler(
		WithClient(mgr, runtimeClient[T]{readOnlyClient: mgr.GetClient(), kube: mgr.GetClient(), secrets: o.Secrets}),
		resource.ManagedKind(o.Kind),
		managed.WithTypedExternalConnector(managed.TypedExternalConnectorFn[T](func(ctx context.Context, _ T) (managed.TypedExternalClient[T], error) {
			return runFrom[T](ctx), nil
		})),
		// The default would take the object's name for its external name.
		managed.WithInitializers(),
		// The provider itself finds a resource whose create was not answered, and waits for a new
		// resource to show.
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),
		// The default updater gives up when the provider is told to stop, which would lose the name of a
		// resource that was just created.
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, _ client.Object) error {
			r := runFrom[T](ctx)
			return r.ForceMetadata(ctx, r.object)
		})),
		managed.WithManagementPolicies(),
		managed.WithReconcilerSupportedManagementPolicies(supported),
		managed.WithProviderConfigUsageCleaner(o.Usage),
		managed.WithChangeLogger(changeLogger{next: o.ChangeLogger}),
		managed.WithMetricRecorder(o.Metrics),
		managed.WithLogger(o.Log),
	)}
}

// Policies returns an object's management policies as the runtime is to judge them.
func Policies(mg resource.Managed) managed.ManagementPoliciesChecker {
	return managed.NewManagementPoliciesResolver(true, effectivePolicies(mg), managed.WithSupportedManagementPolicies(supported))
}

// effectivePolicies takes Delete away under deletionPolicy Orphan, which the runtime ignores
// on a namespaced resource. A set that pauses, or is not supported, stays as it is.
func effectivePolicies(mg resource.Managed) xpv2.ManagementPolicies {
	policies := slices.Clone(mg.GetManagementPolicies())
	orphanable, ok := mg.(interface{ GetDeletionPolicy() xpv2.DeletionPolicy })
	switch {
	case !ok || orphanable.GetDeletionPolicy() != xpv2.DeletionOrphan:
		return policies
	case sets.New(policies...).Equal(sets.New(xpv2.ManagementActionAll)):
		return xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate}
	case slices.Contains(policies, xpv2.ManagementActionObserve):
		return slices.DeleteFunc(policies, func(a xpv2.ManagementAction) bool { return a == xpv2.ManagementActionDelete })
	default:
		return policies
	}
}

var supported = supportedPolicies()

// supportedPolicies are all, none, and every set that has Observe.
func supportedPolicies() []sets.Set[xpv2.ManagementAction] {
	policies := []sets.Set[xpv2.ManagementAction]{sets.New(xpv2.ManagementActionObserve)}
	for _, action := range []xpv2.ManagementAction{
		xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionDelete, xpv2.ManagementActionLateInitialize,
	} {
		for _, without := range policies {
			policies = append(policies, without.Clone().Insert(action))
		}
	}
	return append(policies, sets.New(xpv2.ManagementActionAll), sets.New[xpv2.ManagementAction]())
}

// runtimePolicies returns the policies that the runtime is shown. To the runtime, every write for an
// existing resource is an update, even one that creates a successor or deletes a predecessor, so
// Update is added. Every write for an object that is being deleted is a delete, so Delete is added for
// one that is finishing. The provider's own steps see the real policies, and plan only what those allow.
func runtimePolicies(policies xpv2.ManagementPolicies, finishing bool) xpv2.ManagementPolicies {
	switch has := sets.New(policies...); {
	case !has.Has(xpv2.ManagementActionObserve) || has.Has(xpv2.ManagementActionAll):
		return policies
	case finishing && !has.Has(xpv2.ManagementActionDelete):
		return append(policies, xpv2.ManagementActionDelete)
	case has.HasAny(xpv2.ManagementActionCreate, xpv2.ManagementActionDelete) && !has.Has(xpv2.ManagementActionUpdate):
		return append(policies, xpv2.ManagementActionUpdate)
	default:
		return policies
	}
}

// A changeLogger drops the entries of reconciles that sent nothing. The runtime would log a deletion
// at every reconcile for as long as the resource exists.
type changeLogger struct{ next managed.ChangeLogger }

func (l changeLogger) Log(ctx context.Context, mg resource.Managed, op changelogs.OperationType, err error, details managed.AdditionalDetails) error {
	if l.next == nil || len(details) == 0 {
		return nil
	}
	return l.next.Log(ctx, mg, op, err, details)
}
