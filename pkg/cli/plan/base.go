package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
)

var (
	namespaceKind = schema.GroupKind{Kind: "Namespace"}

	errConfigRemoved = errors.New("what the removal of a config does to its resources, which are planned under the live one")
)

// An objectID is the same for the manifests of one object in the base and in the input.
type objectID struct {
	schema.GroupKind
	namespace, name string
}

// removed returns the deletions that follow from what the base has and the input lacks. Its result may
// include composed resources that the input has under another name.
func (f *finder) removed(ctx context.Context, r Request) (subjects []subject, _ error) {
	idOf := func(m manifest.Object) objectID {
		return objectID{m.GroupVersionKind().GroupKind(), cmp.Or(m.GetNamespace(), r.Namespace), m.GetName()}
	}
	kept := sets.New[objectID]()
	for _, m := range r.Manifests {
		kept.Insert(idOf(m))
	}
	for _, m := range r.Base {
		switch id := idOf(m); {
		case slices.ContainsFunc(f.kinds, func(k controller.Kind) bool { return k.GroupKind() == id.GroupKind }):
			// A rendered manifest has no name of its own, so the caller compares these after pairing.
			s := f.pair(ctx, m, r)
			s.deleted, s.removed, s.note = true, true, ""
			subjects = append(subjects, s)
		case kept.Has(id):
		case id.Group == configGroup:
			subjects = append(subjects, subject{manifest: m.DeepCopy(), removed: true, err: errConfigRemoved})
		default:
			dependants, err := f.goingWith(ctx, id)
			if err != nil {
				return nil, err
			}
			subjects = append(subjects, dependants...)
		}
	}
	return subjects, nil
}

// goingWith returns the live objects that Kubernetes deletes with an object of another kind: their
// namespace, or the composite that owns them.
func (f *finder) goingWith(ctx context.Context, id objectID) (subjects []subject, _ error) {
	namespace, whole := id.namespace, id.GroupKind == namespaceKind
	if whole {
		namespace = id.name
	}
	all, err := f.listAll(ctx, namespace)
	for _, live := range all {
		if whole || slices.ContainsFunc(live.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			return owner.Name == id.name && schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == id.GroupKind
		}) {
			subjects = append(subjects, subject{live: live, deleted: true, note: "it is deleted with " + id.Kind + " " + id.name + ", which is removed from the input"})
		}
	}
	return subjects, err
}
