package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

const annotationKeyResourceName = "crossplane.io/composition-resource-name"

// A composite is known by kind and name, as `crossplane render` has no real UID for it.
type composite struct {
	schema.GroupKind
	name string
}

// A place is what identifies a composed resource, whose name Crossplane generates.
type place struct {
	composite    composite
	resourceName string
}

func placeOf(o *unstructured.Unstructured) (_ place, composed bool) {
	owner, name := metav1.GetControllerOf(o), o.GetAnnotations()[annotationKeyResourceName]
	if owner == nil || name == "" {
		return place{}, false
	}
	return place{composite{schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind(), owner.Name}, name}, true
}

// pairComposed gives a rendered manifest the name and the owner that Crossplane would.
func (f *finder) pairComposed(ctx context.Context, s subject, at place, objects []*unstructured.Unstructured) subject {
	m := s.manifest
	for _, live := range objects {
		if its, _ := placeOf(live); its == at {
			s.live = live
			m.SetName(live.GetName())
			m.SetGenerateName(live.GetGenerateName())
			m.SetOwnerReferences(live.GetOwnerReferences())
			return s
		}
	}
	if m.GetName() == "" {
		m.SetName(strings.TrimSuffix(cmp.Or(m.GetGenerateName(), at.composite.name), "-") + "-" + digest.Of(at.composite.Kind, at.composite.name, at.resourceName)[:12])
		s.note = "it is the new resource " + at.resourceName + " of " + at.composite.Kind + " " + at.composite.name + ", and Crossplane chooses its name"
	} else {
		s.live = named(objects, m.GetName())
	}

	// matchControllerRef goes by the composite's UID.
	owner, xr := *metav1.GetControllerOf(m), &metav1.PartialObjectMetadata{}
	xr.SetGroupVersionKind(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind))
	if err := f.kube.Get(ctx, client.ObjectKey{Namespace: m.GetNamespace(), Name: owner.Name}, xr); err != nil && !apierrors.IsNotFound(err) && !apimeta.IsNoMatchError(err) {
		s.err = fmt.Errorf("cannot read its composite: %w", err)
	}
	owner.UID = cmp.Or(xr.UID, uuid.NewUUID())
	m.SetOwnerReferences([]metav1.OwnerReference{owner})
	return s
}

// dropped returns all live objects of the composites that the manifests were rendered for.
// Crossplane deletes those of them that are not rendered.
func (f *finder) dropped(ctx context.Context, r Request) ([]subject, error) {
	rendered := map[string]sets.Set[composite]{}
	for _, m := range r.Manifests {
		// What kubectl get prints has a version, and a composite from git has no conditions.
		if m.GetResourceVersion() != "" {
			continue
		}
		namespace := cmp.Or(m.GetNamespace(), r.Namespace)
		if at, composed := placeOf(&m.Unstructured); composed {
			rendered[namespace] = rendered[namespace].Union(sets.New(at.composite))
		} else if _, has, _ := unstructured.NestedSlice(m.Object, "status", "conditions"); has {
			rendered[namespace] = rendered[namespace].Union(sets.New(composite{m.GroupVersionKind().GroupKind(), m.GetName()}))
		}
	}
	var subjects []subject
	for _, namespace := range slices.Sorted(maps.Keys(rendered)) {
		all, err := f.listAll(ctx, namespace)
		if err != nil {
			return nil, err
		}
		for _, live := range all {
			if at, _ := placeOf(live); rendered[namespace].Has(at.composite) {
				subjects = append(subjects, subject{live: live, deleted: true, note: "its composite no longer has the resource " + at.resourceName + ", so Crossplane deletes the object"})
			}
		}
	}
	return subjects, nil
}
