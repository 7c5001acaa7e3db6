// Package config keeps a ProviderConfig or ClusterProviderConfig from being
// deleted while it is in use, and says in its status whether it works.
package config

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
)

// Setup adds the controllers of both kinds of config to a manager. A config's
// users are counted at most once in each countEvery, since each count lists them all.
func Setup(mgr manager.Manager, log logging.Logger, countEvery time.Duration) error {
	if err := setup(mgr, log, countEvery, &v1alpha1.ProviderConfig{}, v1alpha1.ProviderConfigGroupVersionKind); err != nil {
		return err
	}
	return setup(mgr, log, countEvery, &v1alpha1.ClusterProviderConfig{}, v1alpha1.ClusterProviderConfigGroupVersionKind)
}

func setup(mgr manager.Manager, log logging.Logger, countEvery time.Duration, config client.Object, gvk schema.GroupVersionKind) error {
	name := providerconfig.ControllerName(gvk.GroupKind().String())
	usage := v1alpha1.ProviderConfigUsageGroupVersionKind
	kube := quietClient{mgr.GetClient()}
	// It gets no event recorder: it would repeat on each reconcile what Terminating says.
	r := providerconfig.NewReconciler(
		adapter.WithClient(mgr, kube),
		resource.ProviderConfigKinds{Config: gvk, Usage: usage, UsageList: usage.GroupVersion().WithKind(usage.Kind + "List")},
		providerconfig.WithLogger(log.WithValues("controller", name)),
	)
	return builder.ControllerManagedBy(mgr).
		Named(name).
		For(config).
		Watches(&v1alpha1.ProviderConfigUsage{}, configOfUsage(gvk.Kind, countEvery)).
		Complete(usageReleaser{Reconciler: r, kube: kube, kind: gvk.Kind, config: config})
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

func configOfUsage(kind string, delay time.Duration) handler.EventHandler {
	enqueue := func(q queue, objects ...client.Object) {
		for _, o := range objects {
			usage, ok := o.(*v1alpha1.ProviderConfigUsage)
			if !ok || usage.ProviderConfigReference.Kind != kind {
				continue
			}
			var req reconcile.Request
			req.Name = usage.ProviderConfigReference.Name
			if kind == v1alpha1.ProviderConfigGroupVersionKind.Kind {
				req.Namespace = usage.Namespace
			}
			q.AddAfter(req, delay)
		}
	}
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { enqueue(q, e.Object) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { enqueue(q, e.ObjectOld, e.ObjectNew) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { enqueue(q, e.Object) },
	}
}
