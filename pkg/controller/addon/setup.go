// Package addon manages add-ons of EKS clusters.
package addon

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const operationDelete = "DeleteAddon"

type (
	pass   = lifecycle.Pass[*eksv1alpha1.Addon]
	action = lifecycle.Action[memory]
)

// Setup adds the Addon controller to a manager.
func Setup(ctx context.Context, mgr manager.Manager, o lifecycle.Options) error {
	return lifecycle.Setup(ctx, mgr, o, newKind(o.Clock))
}

// NewPreviewer returns what tells of the next pass over an Addon.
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
		NewExternal: func(p pass) lifecycle.External[memory] {
			return &external{pass: p, catalogue: versions}
		},
		ConnectionDetails: func(a *eksv1alpha1.Addon) managed.ConnectionDetails {
			return managed.ConnectionDetails{"arn": []byte(a.Status.AtProvider.ARN)}
		},
	}
}
