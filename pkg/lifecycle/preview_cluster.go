package lifecycle

import (
	"context"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// A listedCluster is the Cluster of a command, which has no watches. It lists the kind once, when a
// peer is first asked for.
type listedCluster[T Object[T], M any] struct {
	*reference.Resolver

	kind    Kind[T, M]
	kube    client.Client
	planned []v1alpha1.Managed

	mu sync.Mutex
	// lists are by namespace, where "" stands for all.
	lists map[string]peerList
}

type peerList struct {
	byKey map[identity.Key][]identity.Peer
	err   error
}

// Peers falls back on the object's own namespace for a caller who may list no other. Owners in
// other namespaces then appear as those of another cluster, or not at all if they have set no tag.
func (c *listedCluster[T, M]) Peers(ctx context.Context, from metav1.Object, key identity.Key) ([]identity.Peer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := c.list(ctx, metav1.NamespaceAll)
	if kerrors.IsForbidden(list.err) {
		list = c.list(ctx, from.GetNamespace())
	}
	return list.byKey[key], list.err
}

func (c *listedCluster[T, M]) list(ctx context.Context, namespace string) peerList {
	if list, ok := c.lists[namespace]; ok {
		return list
	}
	gvk := c.kind.GroupVersionKind
	objects := resource.MustCreateObject(gvk.GroupVersion().WithKind(gvk.Kind+"List"), c.kube.Scheme()).(resource.ManagedList) //nolint:forcetypeassert // As in Setup.
	list := peerList{byKey: map[identity.Key][]identity.Peer{}, err: c.kube.List(ctx, objects, client.InNamespace(namespace))}

	peers := map[types.NamespacedName]identity.Peer{}
	for _, peer := range c.kind.peersIn(objects) {
		peers[peer.NamespacedName] = peer
	}
	for _, mg := range c.planned {
		if mg, ok := mg.(T); ok {
			peers[client.ObjectKeyFromObject(mg)] = c.kind.peerOf(mg)
		}
	}
	for _, peer := range peers {
		for _, key := range peer.Keys() {
			list.byKey[identity.Key(key)] = append(list.byKey[identity.Key(key)], peer)
		}
	}
	c.lists[namespace] = list
	return list
}
