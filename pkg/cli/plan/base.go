package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

var namespaceKind = schema.GroupKind{Kind: "Namespace"}

const (
	errConfigRemoved  unplannedError = "what the removal of a config does to its resources, which are planned under the live one"
	errWrongNamespace unplannedError = "what happens to this object, which the base has and the cluster lacks. If it is applied to another namespace, give that with -n"
)

// An objectID is the same for the manifests of one object in the base and in the input.
type objectID struct {
	schema.GroupKind
	namespace, name string
}

// removed returns the deletions that follow from what the base has and the input lacks. Its result may
// include composed resources that the input has under another name.
func (f *finder) removed(ctx context.Context, r Request) (subjects []subject) {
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
			if _, composed := placeOf(s.manifest); m.GetNamespace() == "" && !composed && s.live == nil && s.err == nil {
				s.removed, s.overrides, s.err = !kept.Has(id), true, errWrongNamespace
			}
			subjects = append(subjects, s)
		case kept.Has(id):
		case id.Group == configGroup:
			subjects = append(subjects, subject{manifest: m.DeepCopy(), removed: true, err: errConfigRemoved})
		case reference.IsTarget(id.GroupKind) && f.selectorsIn(ctx, id.namespace):
			subjects = append(subjects, subject{manifest: m.DeepCopy(), removed: true, err: errTargetComesOrGoes})
		default:
			dependants, err := f.goingWith(ctx, m, id)
			if err != nil {
				dependants = []subject{{manifest: m.DeepCopy(), removed: true, err: err}}
			}
			subjects = append(subjects, dependants...)
		}
	}
	return subjects
}

// goingWith returns the live objects that Kubernetes deletes with an object of another kind: their
// namespace, their owner, or the composite or claim at the root of their owners.
func (f *finder) goingWith(ctx context.Context, m manifest.Object, id objectID) (subjects []subject, _ error) {
	namespace, whole, composes := id.namespace, id.GroupKind == namespaceKind, f.composes(ctx, m, id)
	if whole {
		namespace = id.name
	} else if namespaced, _ := f.kube.IsObjectNamespaced(&m.Unstructured); composes && !namespaced {
		namespace = ""
	}
	all, err := f.listAll(ctx, namespace)
	for _, live := range all {
		owned := slices.ContainsFunc(live.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			return owner.Name == id.name && schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == id.GroupKind
		})
		composed := composes && (live.GetLabels()["crossplane.io/composite"] == id.name || live.GetLabels()["crossplane.io/claim-name"] == id.name)
		if whole || owned || composed {
			subjects = append(subjects, subject{
				live: live, deleted: true, overrides: true, note: "it is deleted with " + id.Kind + " " + id.name + ", which is removed from the input",
			})
		}
	}
	return subjects, err
}

// composes reports whether an object is a composite or a claim, or may be one because the caller cannot read it.
func (f *finder) composes(ctx context.Context, m manifest.Object, id objectID) bool {
	if !strings.Contains(id.Group, ".") || strings.HasSuffix(id.Group, ".k8s.io") {
		return false
	}
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(m.GroupVersionKind())
	err := f.kube.Get(ctx, client.ObjectKey{Namespace: id.namespace, Name: id.name}, live)
	spec, _ := live.Object["spec"].(map[string]any)
	return apierrors.IsForbidden(err) || spec["crossplane"] != nil || spec["resourceRefs"] != nil || spec["resourceRef"] != nil
}
