// Package metapatch saves an object's annotations and finalizers, and nothing
// else. An update would send the spec too, as our types happen to spell it.
package metapatch

import (
	"context"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Changed reports whether the annotations or finalizers differ.
func Changed(before, after client.Object) bool {
	return !maps.Equal(before.GetAnnotations(), after.GetAnnotations()) ||
		!slices.Equal(before.GetFinalizers(), after.GetFinalizers())
}

// Locked saves what changed from before to after, and returns the new resource
// version. It fails with a conflict unless the object still has after's version.
func Locked(ctx context.Context, c client.Client, before, after client.Object) (string, error) {
	to := metadataOf(after)
	to.ResourceVersion = after.GetResourceVersion()
	return send(ctx, c, after, metadataOf(before), to)
}

// Forced saves the annotations that changed from before to after, whatever else
// happened to the object meanwhile, and returns the new resource version.
func Forced(ctx context.Context, c client.Client, before, after client.Object) (string, error) {
	from, to := metadataOf(before), metadataOf(after)
	to.Finalizers = from.Finalizers
	// The UID cannot change, so the patch fails on a new object of the same name.
	to.UID = after.GetUID()
	return send(ctx, c, after, from, to)
}

func metadataOf(o client.Object) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Namespace:   o.GetNamespace(),
		Name:        o.GetName(),
		Annotations: o.GetAnnotations(),
		Finalizers:  o.GetFinalizers(),
	}}
}

func send(ctx context.Context, c client.Client, o client.Object, from, to *metav1.PartialObjectMetadata) (string, error) {
	gvk, err := c.GroupVersionKindFor(o)
	if err != nil {
		return "", fmt.Errorf("cannot tell the object's kind: %w", err)
	}
	from.SetGroupVersionKind(gvk)
	to.SetGroupVersionKind(gvk)
	// The reply is decoded into the object, whose maps are the caller's.
	reply := to.DeepCopy()
	if err := c.Patch(ctx, reply, client.MergeFrom(from)); err != nil {
		return "", fmt.Errorf("cannot save metadata: %w", err)
	}
	return reply.ResourceVersion, nil
}
