package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/crds"
)

// A change is the apply of a manifest. Live is nil for a new object, and manager is empty
// for an apply on the client side.
type change struct {
	manifest, live *unstructured.Unstructured
	manager        string
}

// withoutServerFields lets the output of kubectl get serve as a manifest.
func withoutServerFields(u *unstructured.Unstructured) *unstructured.Unstructured {
	u = u.DeepCopy()
	delete(u.Object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields"} {
		unstructured.RemoveNestedField(u.Object, "metadata", field)
	}
	return u
}

// unrecorded reports whether nothing tells which fields an earlier manifest had.
func (c change) unrecorded() bool {
	return c.live != nil && c.manager == "" && c.live.GetAnnotations()[corev1.LastAppliedConfigAnnotation] == ""
}

func removesField(before, after any) bool {
	was, _ := before.(map[string]any)
	is, _ := after.(map[string]any)
	for name, value := range was {
		if kept, ok := is[name]; !ok || removesField(value, kept) {
			return true
		}
	}
	return false
}

// keepEmptied puts back a list or map that the manifest has emptied. The first apply on the
// server side loses it, and the next one, which a GitOps tool makes by itself, does not.
func (c change) keepEmptied(result *unstructured.Unstructured) {
	wanted, _, _ := unstructured.NestedMap(c.manifest.Object, "spec", "forProvider")
	for name, value := range wanted {
		if got, _, _ := unstructured.NestedFieldNoCopy(result.Object, "spec", "forProvider", name); got == nil && value != nil {
			_ = unstructured.SetNestedField(result.Object, value, "spec", "forProvider", name) // The result has forProvider.
		}
	}
}

// clientSidePatch returns the merge patch that kubectl apply would send.
func (c change) clientSidePatch() ([]byte, error) {
	last, text := &unstructured.Unstructured{Object: map[string]any{}}, c.live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if text != "" && json.Unmarshal([]byte(text), &last.Object) != nil {
		return nil, errors.New("the annotation " + corev1.LastAppliedConfigAnnotation + " is not JSON")
	}
	if c.unrecorded() {
		last.Object["spec"] = c.live.Object["spec"]
	}
	// kubectl always sends that annotation, and so never removes all the others.
	next := c.manifest.DeepCopy()
	meta.AddAnnotations(next, map[string]string{corev1.LastAppliedConfigAnnotation: text})

	original, originalErr := json.Marshal(withoutServerFields(last).Object)
	modified, modifiedErr := next.MarshalJSON()
	current, currentErr := c.live.MarshalJSON()
	if err := errors.Join(originalErr, modifiedErr, currentErr); err != nil {
		return nil, err
	}
	return jsonmergepatch.CreateThreeWayJSONMergePatch(original, modified, current)
}

// mergeLocally does what a dry run does, but for CEL rules and admission policies.
func (c change) mergeLocally() (*unstructured.Unstructured, error) {
	result, err := c.merge()
	if err != nil {
		return nil, fmt.Errorf("cannot merge it with the live object: %w", err)
	}
	crds.Of(result.GetKind()).Properties["spec"].SetDefaults(result.Object["spec"])
	if refusals := c.refusals(result); len(refusals) > 0 {
		return nil, errors.New("the API server would refuse it: " + strings.Join(refusals, "; "))
	}

	if c.live == nil {
		result.SetUID(uuid.NewUUID())
		result.SetGeneration(1)
	} else if !equality.Semantic.DeepEqual(result.Object["spec"], c.live.Object["spec"]) {
		result.SetGeneration(c.live.GetGeneration() + 1)
	}
	return result, nil
}

// refusals leaves out what the live object has already, as the API server does.
func (c change) refusals(result *unstructured.Unstructured) []string {
	refusals := crds.Refusals(result.GetKind(), result.Object["spec"])
	if c.live != nil {
		before := crds.Refusals(result.GetKind(), c.live.Object["spec"])
		refusals = slices.DeleteFunc(refusals, func(refusal string) bool { return slices.Contains(before, refusal) })
	}
	if len(validation.IsDNS1123Subdomain(result.GetName())) > 0 {
		refusals = append(refusals, "metadata.name must be a DNS name in lower case")
	}
	return refusals
}

func (c change) merge() (*unstructured.Unstructured, error) {
	switch {
	case c.live == nil:
		return c.manifest.DeepCopy(), nil
	case c.manager != "":
		return c.mergeAsServer()
	}
	patch, patchErr := c.clientSidePatch()
	current, err := c.live.MarshalJSON()
	if err = errors.Join(patchErr, err); err == nil {
		current, err = jsonpatch.MergePatch(current, patch)
	}
	if err != nil {
		return nil, err
	}
	result := &unstructured.Unstructured{}
	return result, result.UnmarshalJSON(current)
}

// mergeAsServer runs the API server's own merge. With no schema, it takes each list as a whole.
func (c change) mergeAsServer() (*unstructured.Unstructured, error) {
	gvk := c.manifest.GroupVersionKind()
	fields, err := managedfields.NewDefaultCRDFieldManager(managedfields.NewDeducedTypeConverter(), oneVersion{},
		unstructuredscheme.NewUnstructuredDefaulter(), unstructuredscheme.NewUnstructuredCreator(), gvk, gvk.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	merged, err := fields.Apply(c.live.DeepCopy(), c.manifest.DeepCopy(), c.manager, true)
	result, _ := merged.(*unstructured.Unstructured)
	return result, err
}

// oneVersion converts among the versions of a kind that has only one.
type oneVersion struct{ runtime.ObjectConvertor }

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}
