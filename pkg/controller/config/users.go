package config

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
)

// users finds the resources that name a config. Usages would not do: a resource gets
// one only once its config has worked.
type users struct {
	kube       client.Client
	configKind string
	lists      []schema.GroupVersionKind
}

// regions returns the regions in which a config is used, sorted.
func (u users) regions(ctx context.Context, config v1alpha1.Config) ([]string, error) {
	ref, regions := xpv2.ProviderConfigReference{Kind: u.configKind, Name: config.GetName()}, sets.New[string]()
	for _, gvk := range u.lists {
		list := resource.MustCreateObject(gvk, u.kube.Scheme()).(resource.ManagedList) //nolint:forcetypeassert // Anything else is a bug.
		err := u.kube.List(ctx, list, client.InNamespace(config.GetNamespace()), client.UnsafeDisableDeepCopy)
		if err != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("cannot list the config's users: %w", err)
		}
		for _, item := range list.GetItems() {
			if mg, ok := item.(v1alpha1.Managed); ok && v1alpha1.Uses(mg, ref) && allows(config, mg.GetNamespace()) {
				regions.Insert(awsclient.RegionOf(mg, &ref))
			}
		}
	}
	return sets.List(regions), nil
}

func allows(config v1alpha1.Config, namespace string) bool {
	cluster, ok := config.(*v1alpha1.ClusterProviderConfig)
	return !ok || len(cluster.Spec.AllowedNamespaces) == 0 || slices.Contains(cluster.Spec.AllowedNamespaces, namespace)
}
