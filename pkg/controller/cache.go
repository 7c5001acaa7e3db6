package controller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// cacheOptions configure a cache that drops the parts of objects which the provider never reads,
// and that has only a shard's objects of the managed kinds. Options.ByObject cannot select those,
// because it needs every kind to be served when the manager is created.
func cacheOptions(shard labels.Selector) cache.Options {
	return cache.Options{
		DefaultTransform: trim,
		NewInformer: func(source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
			if _, managed := example.(v1alpha1.Managed); managed && shard != nil {
				source = selecting(toolscache.ToListerWatcherWithContext(source), shard)
			}
			return toolscache.NewSharedIndexInformer(source, example, resync, indexers)
		},
	}
}

func selecting(all toolscache.ListerWatcherWithContext, selector labels.Selector) toolscache.ListerWatcher {
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			o.LabelSelector = selector.String()
			return all.ListWithContext(ctx, o)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			o.LabelSelector = selector.String()
			return all.WatchWithContext(ctx, o)
		},
	}
}

func trim(in any) (any, error) {
	switch o := in.(type) {
	case *metav1.PartialObjectMetadata:
		// Of a Secret only the name and version are needed. kubectl's annotation would hold its data.
		o.ObjectMeta = metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name, ResourceVersion: o.ResourceVersion}
	case metav1.Object:
		// An object that is already in the cache can come here again, and must then not be written to.
		if o.GetManagedFields() != nil {
			o.SetManagedFields(nil)
		}
		if annotations := o.GetAnnotations(); annotations[corev1.LastAppliedConfigAnnotation] != "" {
			delete(annotations, corev1.LastAppliedConfigAnnotation)
		}
	}
	return in, nil
}
