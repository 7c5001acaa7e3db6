// Package addon manages add-ons of EKS clusters.
package addon

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const operationDelete = "DeleteAddon"

type (
	reconcileInput = lifecycle.Input[*eksv1alpha1.Addon]
	action         = lifecycle.Action[memory]
)

// Setup adds the Addon controller to a manager.
func Setup(ctx context.Context, mgr manager.Manager, o lifecycle.Options) error {
	return lifecycle.Setup(ctx, mgr, o, newKind(o.Clock))
}

// NewReconciler returns the reconciler of that controller, without its watches and work queue.
func NewReconciler(ctx context.Context, mgr manager.Manager, o lifecycle.Options, out lifecycle.Outlets) (reconcile.Reconciler, error) {
	return lifecycle.NewReconciler(ctx, mgr, o, out, newKind(o.Clock))
}

// NewPreviewer returns the function that forecasts what the controller would do about an object.
func NewPreviewer(o lifecycle.PreviewOptions) lifecycle.Previewer {
	return lifecycle.NewPreviewer(o, newKind(o.Clock))
}

func newKind(c clock.PassiveClock) lifecycle.Kind[*eksv1alpha1.Addon, memory] {
	versions := newCatalogue(c)
	return lifecycle.Kind[*eksv1alpha1.Addon, memory]{
		GroupVersionKind:    eksv1alpha1.AddonGroupVersionKind,
		Visibility:          time.Minute,
		SetTagsOperation:    "TagResource",
		RemoveTagsOperation: "UntagResource",
		DeleteOperation:     operationDelete,
		KubectlName:         "eksaddon",
		NamesResourceOf:     namesAddonOf,
		ObservedARN:         func(a *eksv1alpha1.Addon) string { return a.Status.AtProvider.ARN },
		Status:              toStatus,
		Caches:              map[string]expiring.Sweepable{"addon_catalogue": versions.cache},
		NewExternal: func(in reconcileInput) lifecycle.External[memory] {
			return &external{reconcileInput: in, catalogue: versions}
		},
		ConnectionDetails: func(a *eksv1alpha1.Addon) managed.ConnectionDetails {
			return managed.ConnectionDetails{"arn": []byte(a.Status.AtProvider.ARN)}
		},
	}
}
