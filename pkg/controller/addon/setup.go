// Package addon manages add-ons of EKS clusters.
package addon

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const (
	operationUpdate = "UpdateAddon"
	operationDelete = "DeleteAddon"
)

type (
	reconcileInput = lifecycle.Input[*eksv1alpha1.Addon]
	action         = lifecycle.Action[memory]
)

// Setup adds the Addon controller to a manager.
func Setup(ctx context.Context, mgr manager.Manager, o lifecycle.Options) error {
	if err := o.Metrics.Serve(mgr, versionGauge()); err != nil {
		return fmt.Errorf("cannot serve the version metric: %w", err)
	}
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
		Heritage:            memory.heritage,
		Outline:             outline,
		Events:              rolloutEvents,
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

func versionGauge() lifecycle.Gauge {
	return lifecycle.Gauge{
		Desc: prometheus.NewDesc("steady_addon_version_info", "1 for each add-on that exists, with its installed and target versions, and what its upgrade waits for.",
			[]string{"namespace", "name", "cluster_name", "addon", "installed", "target", "waiting_for"}, nil),
		Of: &eksv1alpha1.Addon{},
		Measure: func(objects []resource.Managed, report func(float64, ...string)) {
			for _, mg := range objects {
				if a, ok := mg.(*eksv1alpha1.Addon); ok && a.Status.AtProvider.ID != "" {
					have, versions := &a.Status.AtProvider, ptr.Deref(a.Status.Versions, eksv1alpha1.AddonVersions{})
					report(1, a.Namespace, a.Name, have.ClusterName, have.AddonName, have.AddonVersion, versions.Target, string(a.Status.Rollout.WaitingFor))
				}
			}
		},
	}
}
