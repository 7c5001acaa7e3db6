package lifecycle

import (
	"context"
	"fmt"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const claimIndex = "claims"

// A cachedCluster is the Cluster of a controller, which answers from watches.
type cachedCluster struct {
	*reference.Resolver

	cache   client.Reader
	newList func() resource.ManagedList
	// index builds the index when it is first needed. Most fleets never meet another's tag.
	index func() error
}

// newCluster returns the Cluster of the kind's controller. The context must last as long as that runs.
func (r *reconciler[T, M]) newCluster(ctx context.Context, mgr manager.Manager) (Cluster, error) {
	if r.Shard != nil {
		return r.newFleetCluster(ctx, mgr)
	}
	index := sync.OnceValue(func() error { return mgr.GetFieldIndexer().IndexField(ctx, r.newObject(), claimIndex, r.kind.claimsOf) })
	return cachedCluster{Resolver: r.References, cache: r.kube, newList: r.newList, index: index}, nil
}

func (c cachedCluster) Claimants(ctx context.Context, _ metav1.Object, claim string) ([]identity.Claimant, error) {
	if err := c.index(); err != nil {
		return nil, fmt.Errorf("cannot index by UID: %w", err)
	}
	list := c.newList()
	if err := c.cache.List(ctx, list, client.MatchingFields{claimIndex: claim}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	var found []identity.Claimant
	for _, item := range list.GetItems() {
		if mg, ok := item.(v1alpha1.Managed); ok {
			found = append(found, identity.ClaimantOf(mg))
		}
	}
	return found, nil
}

// claimsOf returns all under which Cluster.Claimants finds an object.
func (k Kind[T, M]) claimsOf(o client.Object) []string {
	mg, ok := o.(v1alpha1.Managed)
	if !ok {
		return nil
	}
	claims := identity.Claims(mg)
	if k.SeenByOtherAccounts {
		if binding := identity.Binding(mg); binding != "" {
			claims = append(claims, binding)
		}
	}
	return claims
}
