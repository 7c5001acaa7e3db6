package harness

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache/informertest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllertest"
)

// A snapshot stands in for the manager's cache when a test calls Reconcile directly. It has no
// watches and never lags: it reads an object again once the test or the provider has written it.
type snapshot struct {
	informertest.FakeInformers

	w *World

	mu      sync.Mutex
	kinds   map[schema.GroupKind]*snapshotKind
	indexes map[reflect.Type]client.IndexerFunc
}

type snapshotKind struct {
	// resource is the kind's name in requests.
	resource string
	objects  map[client.ObjectKey]client.Object
	// stale are the objects that were written since they were read.
	stale sets.Set[client.ObjectKey]
}

func newSnapshot(w *World) *snapshot {
	return &snapshot{w: w, kinds: map[schema.GroupKind]*snapshotKind{}, indexes: map[reflect.Type]client.IndexerFunc{}}
}

// managedReader returns the reader for a test's looks at its managed resources. The snapshot is as
// current as the API server, and saves it thousands of requests.
func (w *World) managedReader() client.Reader {
	if w.driver() != nil {
		return w.snapshot
	}
	return w.Client
}

// written takes note of a request that may have changed something.
func (s *snapshot) written(r Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	resource, _, _ := strings.Cut(r.Resource, "/")
	for gk, kind := range s.kinds {
		switch {
		case gk.Group != r.Group || kind.resource != resource:
		case r.objectName() == "":
			delete(s.kinds, gk)
		default:
			kind.stale.Insert(client.ObjectKey{Namespace: r.Namespace, Name: r.objectName()})
		}
	}
}

// forget is for changes that were made by another client than the world's.
func (s *snapshot) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.kinds)
}

// objects returns the world's objects of a kind. The map and the objects must not be modified.
func (s *snapshot) objects(ctx context.Context, gvk schema.GroupVersionKind) (map[client.ObjectKey]client.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind := s.kinds[gvk.GroupKind()]
	if kind == nil {
		var err error
		if kind, err = s.list(ctx, gvk); err != nil {
			return nil, err
		}
		s.kinds[gvk.GroupKind()] = kind
	}
	for key := range kind.stale {
		o, err := s.w.Client.Scheme().New(gvk)
		if err == nil {
			err = s.w.Client.Get(ctx, key, o.(client.Object))
		}
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		kind.objects = maps.Clone(kind.objects)
		if delete(kind.objects, key); err == nil {
			kind.add(o, gvk)
		}
		kind.stale.Delete(key)
	}
	return kind.objects, nil
}

func (s *snapshot) list(ctx context.Context, gvk schema.GroupVersionKind) (*snapshotKind, error) {
	mapping, err := s.w.Client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return nil, err
	}
	var ours client.ListOption = client.InNamespace(s.w.Namespace)
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		ours = client.MatchingLabels{labelWorld: s.w.Namespace}
	}
	list, err := s.w.Client.Scheme().New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	if err == nil {
		err = s.w.Client.List(ctx, list.(client.ObjectList), ours)
	}
	if err != nil {
		return nil, err
	}
	kind := &snapshotKind{resource: mapping.Resource.Resource, objects: map[client.ObjectKey]client.Object{}, stale: sets.New[client.ObjectKey]()}
	return kind, meta.EachListItem(list, func(o runtime.Object) error {
		kind.add(o, gvk)
		return nil
	})
}

func (k *snapshotKind) add(item runtime.Object, gvk schema.GroupVersionKind) {
	o := item.(client.Object)
	o.SetManagedFields(nil)
	o.GetObjectKind().SetGroupVersionKind(gvk)
	k.objects[client.ObjectKeyFromObject(o)] = o
}

func (s *snapshot) Get(ctx context.Context, key client.ObjectKey, out client.Object, _ ...client.GetOption) error {
	gvk, err := s.w.Client.GroupVersionKindFor(out)
	if err != nil {
		return err
	}
	objects, err := s.objects(ctx, gvk)
	if err != nil {
		return err
	}
	o := objects[key]
	if o == nil {
		return apierrors.NewNotFound(schema.GroupResource{Group: gvk.Group, Resource: gvk.Kind}, key.Name)
	}
	switch out := out.(type) {
	case *metav1.PartialObjectMetadata:
		out.ObjectMeta = meta.AsPartialObjectMetadata(o).ObjectMeta
	case *unstructured.Unstructured:
		out.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	default:
		reflect.ValueOf(out).Elem().Set(reflect.ValueOf(o.DeepCopyObject()).Elem())
	}
	return err
}

func (s *snapshot) List(ctx context.Context, out client.ObjectList, opts ...client.ListOption) error {
	gvk, err := s.w.Client.GroupVersionKindFor(out)
	if err != nil {
		return err
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	objects, err := s.objects(ctx, gvk)
	if err != nil {
		return err
	}
	var items []runtime.Object
	options := (&client.ListOptions{}).ApplyOptions(opts)
	byName := func(a, b client.Object) int { return strings.Compare(a.GetName(), b.GetName()) }
	for _, o := range slices.SortedFunc(maps.Values(objects), byName) {
		if s.selects(options, o) {
			items = append(items, o.DeepCopyObject())
		}
	}
	return meta.SetList(out, items)
}

func (s *snapshot) selects(options *client.ListOptions, o client.Object) bool {
	if options.LabelSelector != nil && !options.LabelSelector.Matches(labels.Set(o.GetLabels())) {
		return false
	}
	return options.FieldSelector == nil || slices.Contains(s.indexes[reflect.TypeOf(o)](o), options.FieldSelector.Requirements()[0].Value)
}

// IndexField keeps one index for each kind, which is all that a reconciler has.
func (s *snapshot) IndexField(_ context.Context, o client.Object, _ string, keys client.IndexerFunc) error {
	s.indexes[reflect.TypeOf(o)] = keys
	return nil
}

// GetInformer returns one that never has an event.
func (*snapshot) GetInformer(context.Context, client.Object, ...cache.InformerGetOption) (cache.Informer, error) {
	return controllertest.NewFakeInformer(controllertest.Synced), nil
}
