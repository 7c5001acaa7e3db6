package lifecycle

import (
	"context"
	"errors"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/salvage"
)

// fleetWait is how long a pass waits for the watch of the whole kind, its first listing included.
const fleetWait = 30 * time.Second

// A fleetCluster is the Cluster of a shard, whose cache lacks the owners in other shards.
// It watches the whole kind once it is first asked for one, and keeps little of each object.
type fleetCluster struct {
	*reference.Resolver

	informer toolscache.SharedIndexInformer
	start    func()
}

// A fleetMember is what is kept of an object.
type fleetMember struct {
	metav1.PartialObjectMetadata

	claimant identity.Claimant
	claims   []string
}

// newFleetCluster returns a fleetCluster that watches for as long as the context lasts.
func (r *reconciler[T, M]) newFleetCluster(ctx context.Context, mgr manager.Manager) (Cluster, error) {
	source := salvage.Source{Config: mgr.GetConfig(), HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()}
	informer := toolscache.NewSharedIndexInformer(source.ListWatch(r.newObject(), labels.Everything(), r.kind.memberOf), r.newObject(), 0, toolscache.Indexers{
		claimIndex: func(member any) ([]string, error) { return member.(*fleetMember).claims, nil }, //nolint:forcetypeassert // The transform makes nothing else.
	})
	err := informer.SetTransform(func(in any) (any, error) {
		if o, ok := in.(runtime.Object); ok {
			return r.kind.memberOf(o), nil
		}
		return in, nil
	})
	return fleetCluster{Resolver: r.References, informer: informer, start: sync.OnceFunc(func() { go informer.RunWithContext(ctx) })}, err
}

// memberOf returns a fleetMember, which may be what it is given.
func (k Kind[T, M]) memberOf(o runtime.Object) runtime.Object {
	mg, ok := o.(v1alpha1.Managed)
	if !ok {
		return o
	}
	member := &fleetMember{claimant: identity.ClaimantOf(mg), claims: k.claimsOf(mg)}
	member.Namespace, member.Name, member.ResourceVersion = mg.GetNamespace(), mg.GetName(), mg.GetResourceVersion()
	return member
}

func (c fleetCluster) Claimants(ctx context.Context, from metav1.Object, claim string) ([]identity.Claimant, error) {
	c.start()
	ctx, cancel := context.WithTimeout(ctx, fleetWait)
	defer cancel()
	if !toolscache.WaitForCacheSync(ctx.Done(), c.informer.HasSynced, func() bool { return c.hasSeen(from) }) {
		return nil, errors.New("the watch of the other shards' objects has not caught up")
	}
	members, err := c.informer.GetIndexer().ByIndex(claimIndex, claim)
	claimants := make([]identity.Claimant, len(members))
	for i, member := range members {
		claimants[i] = member.(*fleetMember).claimant //nolint:forcetypeassert // The transform makes nothing else.
	}
	return claimants, err
}

// hasSeen reports whether the watch has got as far as an object's version, and so has every
// owner that was there before it. One that it lacked would be taken for another cluster's.
func (c fleetCluster) hasSeen(o metav1.Object) bool {
	item, _, _ := c.informer.GetStore().Get(o) // An object always has a key.
	member, ok := item.(*fleetMember)
	if !ok {
		return false
	}
	order, err := resourceversion.CompareResourceVersion(member.ResourceVersion, o.GetResourceVersion())
	return err != nil || order >= 0
}
