package plan

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
)

// A subject is one object to plan for. It has a manifest, is live, or both.
type subject struct {
	manifest, live *unstructured.Unstructured
	deleted        bool
	// removed means that it is deleted because the base has it and the input does not.
	removed bool
	// overrides means that this is what happens to the object even if the input has it.
	overrides bool

	// note says why it is planned, if the user has not named it.
	note string
	// err is why it cannot be.
	err error
}

func (s subject) object() *unstructured.Unstructured { return cmp.Or(s.manifest, s.live) }

func (s subject) key() string {
	return path.Join(s.object().GetKind(), s.object().GetNamespace(), s.object().GetName())
}

func (s subject) quota() string {
	region, _, _ := unstructured.NestedString(s.object().Object, "spec", "forProvider", "region")
	return path.Join(s.object().GetKind(), region)
}

func (s subject) resource() Resource {
	o := s.object()
	r := Resource{APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName(), ExternalName: meta.GetExternalName(cmp.Or(s.live, o)), Removed: s.removed}
	if s.note != "" {
		r.Notes = []string{s.note}
	}
	return r
}

// A finder pairs manifests with live objects. It lists each kind once in each namespace.
type finder struct {
	kube  client.Client
	kinds []controller.Kind
	lists map[string]listing
}

type listing struct {
	objects []*unstructured.Unstructured
	err     error
}

func newFinder(kube client.Client, kinds []controller.Kind) *finder {
	return &finder{kube: kube, kinds: kinds, lists: map[string]listing{}}
}

func (f *finder) list(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	key := path.Join(kind.Kind, namespace)
	l, listed := f.lists[key]
	if !listed {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		l.err = f.kube.List(ctx, list, client.InNamespace(namespace))
		for i := range list.Items {
			l.objects = append(l.objects, &list.Items[i])
		}
		f.lists[key] = l
	}
	return l.objects, l.err
}

// listAll passes over a kind that is not activated.
func (f *finder) listAll(ctx context.Context, namespace string) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, kind := range f.kinds {
		objects, err := f.list(ctx, kind.GroupVersionKind, namespace)
		if err != nil && !apimeta.IsNoMatchError(err) {
			return nil, fmt.Errorf("cannot list the kind %s: %w", kind.Kind, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// find also returns how many manifests are of other kinds.
func (f *finder) find(ctx context.Context, r Request) (subjects []subject, skipped int, _ error) {
	if len(r.Manifests)+len(r.Base) == 0 {
		all, err := f.listAll(ctx, r.Namespace)
		for _, live := range all {
			subjects = append(subjects, subject{live: live, deleted: r.Delete})
		}
		return subjects, 0, err
	}

	places := map[string]string{}
	for _, m := range r.Manifests {
		gvk := m.GroupVersionKind()
		switch i := slices.IndexFunc(f.kinds, func(k controller.Kind) bool { return k.Group == gvk.Group }); {
		case i < 0 && gvk.Group != configGroup && strings.Contains(gvk.Group, ".steady."):
			return nil, 0, fmt.Errorf("%s: the provider has no API group %s", m, gvk.Group)
		case i < 0:
			if s, edited := f.editedDependency(ctx, m, r); edited && !r.Delete {
				subjects = append(subjects, s)
			} else {
				skipped++
			}
			continue
		case !slices.ContainsFunc(f.kinds, func(k controller.Kind) bool { return k.GroupVersionKind == gvk }):
			return nil, 0, fmt.Errorf("%s: the provider has no such kind in %s; it has %s in %s", m, gvk.GroupVersion(), f.kinds[i].Kind, f.kinds[i].GroupVersion())
		}
		s := f.pair(ctx, m, r)
		if s.manifest.GetName() == "" {
			return nil, 0, fmt.Errorf("%s: metadata.name is missing", m)
		}
		if first, taken := places[s.key()]; taken {
			return nil, 0, fmt.Errorf("%s: it is the same object as %s", m, first)
		}
		places[s.key()], subjects = m.Place, append(subjects, s)
	}
	if r.Delete {
		return subjects, skipped, nil
	}
	dropped, err := f.dropped(ctx, r)
	if err != nil {
		return nil, 0, err
	}
	for _, s := range slices.Concat(f.removed(ctx, r), dropped) {
		if places[s.key()] == "" {
			places[s.key()], subjects = "the base", append(subjects, s)
		} else if s.overrides {
			subjects[slices.IndexFunc(subjects, func(kept subject) bool { return kept.key() == s.key() })] = s
		}
	}
	return subjects, skipped, nil
}

var configGroup = v1alpha1.ProviderConfigGroupVersionKind.Group

func (f *finder) pair(ctx context.Context, m manifest.Object, r Request) subject {
	s := subject{manifest: m.DeepCopy(), deleted: r.Delete}
	s.manifest.SetNamespace(cmp.Or(m.GetNamespace(), r.Namespace))
	objects, err := f.list(ctx, m.GroupVersionKind(), s.manifest.GetNamespace())
	if place, composed := placeOf(s.manifest); composed {
		s = f.pairComposed(ctx, s, place, objects)
	} else {
		s.live = named(objects, m.GetName())
	}
	s.err = cmp.Or(err, s.err)
	return s
}

// named returns nil if no object has the name.
func named(objects []*unstructured.Unstructured, name string) *unstructured.Unstructured {
	if i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetName() == name }); i >= 0 {
		return objects[i]
	}
	return nil
}
