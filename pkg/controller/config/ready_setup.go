package config

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
)

const (
	secretIndex = "secret"

	// readyWorkers lets most configs go on while a few wait for STS.
	readyWorkers = 16
)

// ReadyOptions configure the controllers that say whether a config is Ready.
type ReadyOptions struct {
	Log      logging.Logger
	Clock    clock.PassiveClock
	Sessions *awsclient.Factory

	// Poll is the time between two looks at a config.
	Poll time.Duration

	// Region is where STS is asked about a config without users. It may be empty.
	Region string

	// Shard, if set, selects the configs that this process judges. Shards could disagree, as
	// each knows the regions of its own users only.
	Shard labels.Selector

	// UserLists are the list kinds of the managed resources, served or not.
	UserLists []schema.GroupVersionKind
}

// SetupReady adds those controllers to a manager. They are apart from the ones that
// count users, so that a wait for STS never holds up a deletion.
func SetupReady(ctx context.Context, mgr manager.Manager, o ReadyOptions) error {
	for _, gvk := range []schema.GroupVersionKind{v1alpha1.ProviderConfigGroupVersionKind, v1alpha1.ClusterProviderConfigGroupVersionKind} {
		r := &readiness{
			ReadyOptions: o,
			kube:         mgr.GetClient(),
			users:        users{kube: mgr.GetClient(), configKind: gvk.Kind, lists: o.UserLists},
			//nolint:forcetypeassert // Both kinds are configs.
			newConfig: func() v1alpha1.Config { return resource.MustCreateObject(gvk, mgr.GetScheme()).(v1alpha1.Config) },
		}
		if err := mgr.GetFieldIndexer().IndexField(ctx, r.newConfig(), secretIndex, secretOf); err != nil {
			return fmt.Errorf("cannot index by Secret: %w", err)
		}
		if err := builder.ControllerManagedBy(mgr).
			Named("ready/"+strings.ToLower(gvk.GroupKind().String())).
			WithOptions(controller.Options{MaxConcurrentReconciles: readyWorkers}).
			For(r.newConfig(), builder.WithPredicates(predicate.Funcs{UpdateFunc: worthJudging})).
			Watches(secrets.Metadata(), configsOfSecret(mgr.GetClient(), gvk, o.Log)).
			Complete(r); err != nil {
			return err
		}
	}
	return nil
}

// worthJudging ignores Ready itself, or two processes that disagree would answer each other
// without end. A change of status.users is how a first user shows.
func worthJudging(e event.UpdateEvent) bool {
	before, _ := e.ObjectOld.(v1alpha1.Config)
	after, ok := e.ObjectNew.(v1alpha1.Config)
	return ok && (before.GetGeneration() != after.GetGeneration() || before.GetUID() != after.GetUID() ||
		before.GetUsers() != after.GetUsers() || !maps.Equal(before.GetLabels(), after.GetLabels()))
}

func secretOf(o client.Object) []string {
	if config, ok := o.(v1alpha1.Config); ok {
		if name, ok := awsclient.SecretOf(config); ok {
			return []string{name.String()}
		}
	}
	return nil
}

func configsOfSecret(kube client.Client, gvk schema.GroupVersionKind, log logging.Logger) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret client.Object) (configs []reconcile.Request) {
		//nolint:forcetypeassert // It is a list kind.
		list := resource.MustCreateObject(gvk.GroupVersion().WithKind(gvk.Kind+"List"), kube.Scheme()).(client.ObjectList)
		err := kube.List(ctx, list, client.MatchingFields{secretIndex: client.ObjectKeyFromObject(secret).String()})
		if err == nil {
			err = meta.EachListItem(list, func(o runtime.Object) error {
				if config, ok := o.(client.Object); ok {
					configs = append(configs, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(config)})
				}
				return nil
			})
		}
		if err != nil {
			log.Debug("Cannot list the configs of a Secret; they see it at their next poll", "error", err)
		}
		return configs
	})
}
