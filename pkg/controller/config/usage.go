package config

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A usageReleaser does what the runtime's reconciler leaves undone once a config is
// gone, as after a partial restore or a forced deletion: the usages would keep their
// finalizers for good, and block the deletion of their namespaces.
type usageReleaser struct {
	reconcile.Reconciler

	kube   client.Client
	kind   string
	config client.Object
}

func (r usageReleaser) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	config := r.config.DeepCopyObject().(client.Object) //nolint:forcetypeassert // A copy has the same type.
	if err := r.kube.Get(ctx, req.NamespacedName, config); !kerrors.IsNotFound(err) {
		return r.Reconciler.Reconcile(ctx, req)
	}

	var usages v1alpha1.ProviderConfigUsageList
	ofConfig := client.MatchingLabels{xpv2.LabelKeyProviderKind: r.kind, xpv2.LabelKeyProviderName: req.Name}
	if err := r.kube.List(ctx, &usages, client.InNamespace(req.Namespace), ofConfig); err != nil {
		return reconcile.Result{}, fmt.Errorf("cannot list the usages of a config that is gone: %w", err)
	}
	for i := range usages.Items {
		if usage := &usages.Items[i]; meta.WasDeleted(usage) {
			meta.RemoveFinalizer(usage, resource.ProviderConfigUsageFinalizer)
			if err := r.kube.Update(ctx, usage); client.IgnoreNotFound(err) != nil {
				return reconcile.Result{}, fmt.Errorf("cannot release usage %s: %w", usage.Name, err)
			}
		}
	}
	return reconcile.Result{}, nil
}
