package plan

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

const errTargetComesOrGoes unplannedError = "what adding or removing this object does to the selectors that may match it"

// editedDependency reports whether a manifest of another kind edits something that the provider reads. Objects
// are planned with the live one, so such an edit must not pass for no change.
func (f *finder) editedDependency(ctx context.Context, m manifest.Object, r Request) (_ subject, edited bool) {
	s, live := subject{manifest: &m.Unstructured}, &unstructured.Unstructured{}
	get := func() error {
		s.manifest = m.DeepCopy()
		live.SetGroupVersionKind(m.GroupVersionKind())
		if namespaced, _ := f.kube.IsObjectNamespaced(live); namespaced { // The Get fails for an unknown kind too.
			s.manifest.SetNamespace(cmp.Or(m.GetNamespace(), r.Namespace))
		}
		return f.kube.Get(ctx, client.ObjectKeyFromObject(s.manifest), live)
	}
	switch kind := m.GroupVersionKind().GroupKind(); {
	case kind.Group == configGroup:
		err := get()
		s.err = cmp.Or[error](err, unplannedError("what the edit of a config does to its resources, which are planned under the live one"))
		// The resources of a new config are held until it is there.
		return s, !apierrors.IsNotFound(err) && !equality.Semantic.DeepEqual(m.Object["spec"], live.Object["spec"])
	case kind.String() == "Secret" && certificateIn(s.manifest) != "":
		s.err = unplannedError("what the new certificate in this Secret does to a Certificate that imports it")
		return s, get() == nil && certificateIn(s.manifest) != certificateIn(live)
	case reference.IsTarget(kind):
		s.err = unplannedError("what the new labels do to the selectors that match this object")
		if err := get(); err != nil {
			s.err = errTargetComesOrGoes
			return s, apierrors.IsNotFound(err) && f.selectorsIn(ctx, cmp.Or(m.GetNamespace(), r.Namespace))
		}
		// The cluster may have added labels of its own, so only the base can show that one is removed.
		for _, before := range r.Base {
			if before.GroupVersionKind().GroupKind() == kind && before.GetNamespace() == m.GetNamespace() && before.GetName() == m.GetName() {
				return s, !maps.Equal(before.GetLabels(), m.GetLabels())
			}
		}
		return s, !labels.SelectorFromValidatedSet(m.GetLabels()).Matches(labels.Set(live.GetLabels()))
	default:
		return s, false
	}
}

// selectorsIn reports whether a live object in a namespace selects other providers' objects.
func (f *finder) selectorsIn(ctx context.Context, namespace string) bool {
	all, err := f.listAll(ctx, namespace)
	return err != nil || slices.ContainsFunc(all, func(live *unstructured.Unstructured) bool {
		references, _, _ := unstructured.NestedSlice(live.Object, "status", "references")
		return slices.ContainsFunc(references, func(entry any) bool {
			resolved, _ := entry.(map[string]any)
			field, _ := resolved["field"].(string)
			return strings.HasSuffix(field, "Selector") && field != "subnetTagSelector"
		})
	})
}

// certificateIn returns a Secret's tls.crt in base64, or "".
func certificateIn(secret *unstructured.Unstructured) string {
	if text, found, _ := unstructured.NestedString(secret.Object, "stringData", corev1.TLSCertKey); found {
		return base64.StdEncoding.EncodeToString([]byte(text))
	}
	encoded, _, _ := unstructured.NestedString(secret.Object, "data", corev1.TLSCertKey)
	return encoded
}
