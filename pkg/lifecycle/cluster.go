package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const (
	peerIndex = "peers"

	// watchWait is how long a reconcile waits for a watch to catch up, its first listing included.
	watchWait = 30 * time.Second
)

// A Cluster is what an evaluation asks of Kubernetes. It only reads.
type Cluster interface {
	// Resolve and Forget are those of reference.Resolver.
	Resolve(ctx context.Context, from metav1.Object, q reference.Query, wake func()) reference.Result
	Forget(uid types.UID)

	// Peers returns the objects of the kind under evaluation that have a key. The answer is
	// no older than the object that asks.
	Peers(ctx context.Context, from metav1.Object, key identity.Key) ([]identity.Peer, error)
}

// A cachedCluster is the Cluster of a controller that has all objects in its cache.
type cachedCluster[T Object[T], M any] struct {
	*reference.Resolver

	kind    Kind[T, M]
	cache   client.Reader
	newList func() resource.ManagedList
	// index builds the index when it is first needed.
	index func() error
}

// newCluster returns the Cluster that the kind's evaluations ask. The context must last as long as the
// controller runs.
func (r *reconciler[T, M]) newCluster(ctx context.Context, mgr manager.Manager) (Cluster, error) {
	if r.Shard != nil {
		return r.newFleetCluster(ctx, mgr)
	}
	keys := func(o client.Object) []string { return r.kind.peerOf(o.(T)).Keys() } //nolint:forcetypeassert // The index is of this kind.
	return cachedCluster[T, M]{
		Resolver: r.References, kind: r.kind, cache: r.kube, newList: r.newList,
		index: sync.OnceValue(func() error { return mgr.GetFieldIndexer().IndexField(ctx, r.newObject(), peerIndex, keys) }),
	}, nil
}

func (c cachedCluster[T, M]) Peers(ctx context.Context, from metav1.Object, key identity.Key) ([]identity.Peer, error) {
	if err := c.index(); err != nil {
		return nil, fmt.Errorf("cannot index the cache: %w", err)
	}
	err := awaitWatch(ctx, from, func() string {
		// If the list fails, the empty version makes awaitWatch go on waiting.
		self, _ := c.list(ctx, identity.WithUID(string(from.GetUID())))
		if items := self.GetItems(); len(items) > 0 {
			return items[0].GetResourceVersion()
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	list, err := c.list(ctx, key)
	return c.kind.peersIn(list), err
}

func (c cachedCluster[T, M]) list(ctx context.Context, key identity.Key) (resource.ManagedList, error) {
	list := c.newList()
	return list, c.cache.List(ctx, list, client.MatchingFields{peerIndex: string(key)}, client.UnsafeDisableDeepCopy)
}

func (k Kind[T, M]) peersIn(list resource.ManagedList) []identity.Peer {
	var peers []identity.Peer
	for _, item := range list.GetItems() {
		if mg, ok := item.(T); ok {
			peers = append(peers, k.peerOf(mg))
		}
	}
	return peers
}

// awaitWatch waits until a watch has reached an object's resource version. The watch then has every
// peer that existed before that version. The function watched returns the version that the watch has
// of the object, or "".
func awaitWatch(ctx context.Context, o metav1.Object, watched func() string) error {
	ctx, cancel := context.WithTimeout(ctx, watchWait)
	defer cancel()
	caughtUp := toolscache.WaitForCacheSync(ctx.Done(), func() bool {
		version := watched()
		order, err := resourceversion.CompareResourceVersion(version, o.GetResourceVersion())
		return version != "" && (err != nil || order >= 0)
	})
	if !caughtUp {
		return errors.New("the watch of the other objects has not caught up")
	}
	return nil
}
