package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// Apply applies an object on the server side, as kubectl or a Composition would.
// It fills in the world's namespace, and the world's config for a managed
// resource that names none. It does not change o.
//
// T may be a kind (*acmv1alpha1.Certificate), an interface (v1alpha1.Managed) or
// *unstructured.Unstructured, as for another provider's object.
func Apply[T client.Object](w *World, o T) *Object[T] {
	w.t.Helper()
	return applyManifest[T](w, w.manifestOf(o))
}

// ApplyYAML is Apply for one YAML document. Fields that the schema lacks are refused.
func ApplyYAML[T client.Object](w *World, text string) *Object[T] {
	w.t.Helper()
	return applyManifest[T](w, w.parse(text))
}

// TryApplyYAML is ApplyYAML for a document that the API server may refuse.
func (w *World) TryApplyYAML(text string) error {
	w.t.Helper()
	return w.apply(w.parse(text))
}

// ApplyFile applies each document of a YAML file, as ApplyYAML does.
func (w *World) ApplyFile(path string) []*Object[client.Object] {
	w.t.Helper()
	text, err := os.ReadFile(path)
	w.must(err)
	var objects []*Object[client.Object]
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(string(text)))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects
		}
		w.must(err)
		objects = append(objects, ApplyYAML[client.Object](w, string(document)))
	}
}

func applyManifest[T client.Object](w *World, manifest *unstructured.Unstructured) *Object[T] {
	w.t.Helper()
	w.must(w.apply(manifest))
	return &Object[T]{w: w, manifest: manifest}
}

// apply places a manifest in the world and sends it.
func (w *World) apply(manifest *unstructured.Unstructured) error {
	if err := w.place(manifest); err != nil {
		return err
	}
	return w.write(manifest, func(u *unstructured.Unstructured) error {
		return w.Client.Apply(w.ctx, client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("test"), client.ForceOwnership)
	})
}

func (w *World) place(u *unstructured.Unstructured) error {
	namespaced, err := w.Client.IsObjectNamespaced(u)
	if err != nil {
		return err
	}
	if namespaced && u.GetNamespace() == "" {
		u.SetNamespace(w.Namespace)
	}
	if group := u.GroupVersionKind().Group; strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ourGroups) {
		// The provider follows other providers' objects by watches, at their own pace.
		w.UseManager()
	}
	if !namespaced || !w.Client.Scheme().Recognizes(u.GroupVersionKind()) {
		if err := unstructured.SetNestedField(u.Object, w.Namespace, "metadata", "labels", labelWorld); err != nil {
			return err
		}
	}
	if !namespaced {
		if owner, _ := w.cluster.names.LoadOrStore(clusterName{u.GroupVersionKind(), u.GetName()}, w); owner != w {
			return fmt.Errorf("%s belongs to another test: make the name with World.Name", describe(u))
		}
	}
	if !w.isManaged(u) {
		return nil
	}
	if u.GetNamespace() != w.Namespace {
		return fmt.Errorf("%s is outside the world's namespace, where its provider cannot see it", describe(u))
	}
	if _, set, _ := unstructured.NestedFieldNoCopy(u.Object, "spec", "providerConfigRef"); set || w.configName == defaultConfig {
		return nil
	}
	ref := map[string]string{"kind": v1alpha1.ClusterProviderConfigGroupVersionKind.Kind, "name": w.configName}
	return unstructured.SetNestedStringMap(u.Object, ref, "spec", "providerConfigRef")
}

func (w *World) isManaged(u *unstructured.Unstructured) bool {
	o, _ := w.Client.Scheme().New(u.GroupVersionKind()) // A kind that is not known is not ours.
	_, managed := o.(v1alpha1.Managed)
	return managed
}

func (w *World) parse(text string) *unstructured.Unstructured {
	w.t.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(text))
	w.must(err)
	u := &unstructured.Unstructured{}
	w.must(u.UnmarshalJSON(data))
	return u
}

// manifestOf returns a copy of an object with its kind set.
func (w *World) manifestOf(o client.Object) *unstructured.Unstructured {
	w.t.Helper()
	gvk, err := w.Client.GroupVersionKindFor(o)
	w.must(err)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o.DeepCopyObject())
	w.must(err)
	u := &unstructured.Unstructured{Object: fields}
	u.SetGroupVersionKind(gvk)
	return u
}

// decode returns a copy of u as a T: as its Go type if it has one that is a T.
func decode[T client.Object](w *World, u *unstructured.Unstructured) T {
	w.t.Helper()
	typed, _ := w.Client.Scheme().New(u.GroupVersionKind()) // Another provider's kind has no Go type.
	if o, ok := typed.(T); ok {
		w.must(runtime.DefaultUnstructuredConverter.FromUnstructured(u.DeepCopy().Object, o))
		return o
	}
	o, ok := any(u.DeepCopy()).(T)
	if !ok {
		w.t.Fatalf("%s is not a %s", describe(u), reflect.TypeFor[T]())
	}
	return o
}

func kindOf(o client.Object) string {
	if u, ok := o.(*unstructured.Unstructured); ok {
		return u.GetKind()
	}
	return reflect.TypeOf(o).Elem().Name()
}

func describe(o client.Object) string { return kindOf(o) + " " + o.GetName() }
