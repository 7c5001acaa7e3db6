package controller

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/intern"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/salvage"
)

// newCache returns a cache that keeps little of each object, and of the managed kinds only
// a shard's objects. Its own ByObject would ask for every kind at once, though some may
// not be served yet.
func newCache(shard labels.Selector) cache.NewCacheFunc {
	return func(cluster *rest.Config, o cache.Options) (cache.Cache, error) {
		c := &leanCache{shard: shard, source: salvage.Source{Config: cluster, HTTPClient: o.HTTPClient, Scheme: o.Scheme, Mapper: o.Mapper}}
		o.NewInformer, o.DefaultTransform = c.newInformer, c.transform
		return cache.New(cluster, o)
	}
}

type leanCache struct {
	shard  labels.Selector
	source salvage.Source
	shared intern.Table
}

func (c *leanCache) newInformer(source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	selector := labels.Everything()
	if _, managed := example.(v1alpha1.Managed); managed && c.shard != nil {
		selector = c.shard
	}
	if _, secret := example.(*metav1.PartialObjectMetadata); !secret {
		source = c.source.ListWatch(example, selector, c.trim)
	}
	return toolscache.NewSharedIndexInformer(source, example, resync, indexers)
}

func (c *leanCache) transform(in any) (any, error) {
	if o, ok := in.(runtime.Object); ok {
		return c.trim(o), nil
	}
	return in, nil
}

func (c *leanCache) trim(in runtime.Object) runtime.Object {
	switch o := in.(type) {
	case *metav1.PartialObjectMetadata:
		// Of a Secret only the name and version matter; kubectl's annotation would hold its data.
		o.ObjectMeta = metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name, ResourceVersion: o.ResourceVersion}
	case metav1.Object:
		o.SetManagedFields(nil)
		// An object that comes here again has shared maps, and even an idle delete is a write.
		if annotations := o.GetAnnotations(); annotations[corev1.LastAppliedConfigAnnotation] != "" {
			delete(annotations, corev1.LastAppliedConfigAnnotation)
		}
	}
	c.shared.Compact(in)
	return in
}
