package lifecycle

import (
	"context"
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// A fleetCluster is the Cluster of a shard, whose cache lacks the objects of other shards.
// It watches the whole kind once it is first asked for a peer, and keeps little of each object.
type fleetCluster struct {
	*reference.Resolver

	informer toolscache.SharedIndexInformer
	start    func()
}

// A fleetMember is what is kept of an object.
type fleetMember struct {
	metav1.PartialObjectMetadata

	peer identity.Peer
}

// newFleetCluster returns a fleetCluster that watches for as long as the context lasts.
func (r *reconciler[T, M]) newFleetCluster(ctx context.Context, mgr manager.Manager) (Cluster, error) {
	kube, err := client.NewWithWatch(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return nil, fmt.Errorf("cannot create a client to watch the other shards' objects: %w", err)
	}
	source := &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			list := r.newList()
			return list, kube.List(ctx, list, &client.ListOptions{Raw: &o, Limit: o.Limit, Continue: o.Continue})
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			return kube.Watch(ctx, r.newList(), &client.ListOptions{Raw: &o})
		},
	}
	informer := toolscache.NewSharedIndexInformer(source, r.newObject(), 0, toolscache.Indexers{
		peerIndex: func(member any) ([]string, error) { return member.(*fleetMember).peer.Keys(), nil }, //nolint:forcetypeassert // The transform makes nothing else.
	})
	err = informer.SetTransform(func(in any) (any, error) {
		if o, ok := in.(runtime.Object); ok {
			return r.kind.memberOf(o), nil
		}
		return in, nil
	})
	return fleetCluster{Resolver: r.References, informer: informer, start: sync.OnceFunc(func() { go informer.RunWithContext(ctx) })}, err
}

// memberOf returns the fleetMember for an object. It returns a fleetMember unchanged.
func (k Kind[T, M]) memberOf(o runtime.Object) runtime.Object {
	mg, ok := o.(T)
	if !ok {
		return o
	}
	mg.SetManagedFields(nil)
	member := &fleetMember{peer: k.peerOf(mg)}
	member.Namespace, member.Name, member.ResourceVersion = mg.GetNamespace(), mg.GetName(), mg.GetResourceVersion()
	return member
}

func (c fleetCluster) Peers(ctx context.Context, from metav1.Object, key identity.Key) ([]identity.Peer, error) {
	c.start()
	err := awaitWatch(ctx, from, func() string {
		item, _, _ := c.informer.GetStore().Get(from) // An object always has a key.
		if member, ok := item.(*fleetMember); ok && c.informer.HasSynced() {
			return member.ResourceVersion
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	members, err := c.informer.GetIndexer().ByIndex(peerIndex, string(key))
	peers := make([]identity.Peer, len(members))
	for i, member := range members {
		peers[i] = member.(*fleetMember).peer //nolint:forcetypeassert // The transform makes nothing else.
	}
	return peers, err
}
