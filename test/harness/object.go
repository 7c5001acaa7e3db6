package harness

import (
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// An Object is a manifest that the test has applied, like a file in the user's
// repository. Change managed resources only through it: the check for silence
// takes any other change of a spec for the provider's.
type Object[T client.Object] struct {
	w        *World
	manifest *unstructured.Unstructured
}

// Name returns the object's name.
func (o *Object[T]) Name() string { return o.manifest.GetName() }

// Kind returns the object's kind.
func (o *Object[T]) Kind() string { return o.manifest.GetKind() }

// Get returns the object as the API server has it now.
func (o *Object[T]) Get() T {
	o.w.t.Helper()
	live, err := o.w.read(o.manifest)
	o.w.must(err)
	return decode[T](o.w, live)
}

// Exists reports whether the API server has the object.
func (o *Object[T]) Exists() bool {
	o.w.t.Helper()
	_, err := o.w.read(o.manifest)
	o.w.must(client.IgnoreNotFound(err))
	return err == nil
}

// ExternalName returns the object's external name, if it has one by now.
func (o *Object[T]) ExternalName() string {
	o.w.t.Helper()
	return meta.GetExternalName(o.Get())
}

// Events returns those of World.Events that are about this object.
func (o *Object[T]) Events() []corev1.Event {
	o.w.t.Helper()
	return slices.DeleteFunc(o.w.Events(), func(e corev1.Event) bool {
		return e.InvolvedObject.Kind != o.manifest.GetKind() || e.InvolvedObject.Name != o.Name()
	})
}

// Reapply applies the manifest again, as a Composition keeps doing. After a
// deletion it makes a new object.
func (o *Object[T]) Reapply() {
	o.w.t.Helper()
	o.w.must(o.w.apply(o.manifest))
}

// Edit changes the manifest and applies it. The function sees only what the test
// wrote: no status, no defaults, no annotations of the provider's.
func (o *Object[T]) Edit(change func(T)) {
	o.w.t.Helper()
	o.w.must(o.TryEdit(change))
}

// TryEdit is Edit for a change that the API server may refuse. A refused change
// leaves the manifest as it was.
func (o *Object[T]) TryEdit(change func(T)) error {
	o.w.t.Helper()
	edited := decode[T](o.w, o.manifest)
	change(edited)
	return o.applyEdited(o.w.manifestOf(edited))
}

// Merge is Edit by a merge patch in YAML, in which null removes a field:
//
//	cert.Merge(`spec: {forProvider: {tags: {team: payments, old: null}}}`)
func (o *Object[T]) Merge(patch string) {
	o.w.t.Helper()
	o.w.must(o.TryMerge(patch))
}

// TryMerge is TryEdit by a merge patch.
func (o *Object[T]) TryMerge(patch string) error {
	o.w.t.Helper()
	return o.applyEdited(o.w.merged(o.manifest, patch))
}

// Annotate is Edit for one annotation. An empty value removes it.
func (o *Object[T]) Annotate(key, value string) {
	o.w.t.Helper()
	edited := o.manifest.DeepCopy()
	meta.AddAnnotations(edited, map[string]string{key: value})
	if value == "" {
		meta.RemoveAnnotations(edited, key)
	}
	o.w.must(o.applyEdited(edited))
}

func (o *Object[T]) applyEdited(manifest *unstructured.Unstructured) error {
	if err := o.w.apply(manifest); err != nil {
		return err
	}
	o.manifest = manifest
	return nil
}

// Replace is Merge by `kubectl replace`, which takes away all annotations and finalizers
// that the manifest lacks. A later Merge cannot remove the fields that it sets.
func (o *Object[T]) Replace(patches ...string) {
	o.w.t.Helper()
	for _, patch := range patches {
		o.manifest = o.w.merged(o.manifest, patch)
	}
	o.w.must(o.w.write(o.manifest, func(u *unstructured.Unstructured) error {
		return retry.OnError(wait.Backoff{Steps: 100}, apierrors.IsConflict, func() error {
			live, err := o.w.read(u)
			if err != nil {
				return err
			}
			u.SetResourceVersion(live.GetResourceVersion())
			return o.w.Client.Update(o.w.ctx, u)
		})
	}))
}

// Patch sends a merge patch in YAML for the live object, as kubectl patch would,
// and leaves the manifest alone. It can change what the provider wrote, such as
// its annotations.
func (o *Object[T]) Patch(patch string) {
	o.w.t.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(patch))
	o.w.must(err)
	o.w.must(o.w.write(o.manifest, func(u *unstructured.Unstructured) error {
		return o.w.Client.Patch(o.w.ctx, u, client.RawPatch(types.MergePatchType, data))
	}))
}

// DropStatus removes the whole status, as a restore from backup does.
func (o *Object[T]) DropStatus() {
	o.w.t.Helper()
	o.w.must(o.w.Client.Status().Patch(o.w.ctx, o.manifest.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"status":null}`))))
}

// Delete asks for the object's deletion, and does not wait: see WaitGone.
func (o *Object[T]) Delete() {
	o.w.t.Helper()
	o.w.must(o.w.write(o.manifest, func(u *unstructured.Unstructured) error {
		if err := o.w.Client.Delete(o.w.ctx, u); err != nil {
			return err
		}
		// The answer is dropped, but the start of a deletion moves the generation.
		live, err := o.w.read(u)
		if err == nil {
			live.DeepCopyInto(u)
		}
		return client.IgnoreNotFound(err)
	}))
}

// DeleteAndAwaitHeir is Delete, and then lets the time pass for which an owner waits for an heir.
func (o *Object[T]) DeleteAndAwaitHeir() {
	o.w.t.Helper()
	o.Delete()
	o.w.Polls(1)
	o.w.Step(10 * time.Second)
}

// WaitGone waits until the object is gone. Like Settle, it steps the clock so that
// AWS can finish. Then, in place of Kubernetes' garbage collector, it deletes the
// usages and Secrets that the object controlled.
func (o *Object[T]) WaitGone() {
	o.w.t.Helper()
	o.w.StepUntil(func() error {
		if o.Exists() {
			return fmt.Errorf("%s still exists", describe(o.manifest))
		}
		return nil
	})
	for _, list := range []client.ObjectList{&v1alpha1.ProviderConfigUsageList{}, &corev1.SecretList{}} {
		o.w.must(o.w.Client.List(o.w.ctx, list, client.InNamespace(o.w.Namespace)))
		o.w.must(apimeta.EachListItem(list, func(item runtime.Object) error {
			dependent := item.(client.Object)
			if owner := metav1.GetControllerOf(dependent); owner == nil || owner.Kind != o.manifest.GetKind() || owner.Name != o.Name() {
				return nil
			}
			return client.IgnoreNotFound(o.w.Client.Delete(o.w.ctx, dependent))
		}))
	}
}

// Merged returns a YAML document with a merge patch applied, to vary a manifest
// before its first Apply.
func (w *World) Merged(text string, patches ...string) string {
	w.t.Helper()
	u := w.parse(text)
	for _, patch := range patches {
		u = w.merged(u, patch)
	}
	out, err := yaml.Marshal(u)
	w.must(err)
	return string(out)
}

func (w *World) merged(u *unstructured.Unstructured, patch string) *unstructured.Unstructured {
	w.t.Helper()
	original, err := u.MarshalJSON()
	w.must(err)
	data, err := yaml.YAMLToJSONStrict([]byte(patch))
	w.must(err)
	data, err = jsonpatch.MergePatch(original, data)
	w.must(err)
	merged := &unstructured.Unstructured{}
	w.must(merged.UnmarshalJSON(data))
	return merged
}

// read returns the live object that a manifest names.
func (w *World) read(manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(manifest.GroupVersionKind())
	reader := client.Reader(w.Client)
	if w.isManaged(manifest) {
		reader = w.managedReader()
	}
	return live, reader.Get(w.ctx, client.ObjectKeyFromObject(manifest), live)
}

// write has send change the object that a manifest names, and keeps the record of
// the generations that the test caused. Send gets a copy, and leaves the result in it.
func (w *World) write(manifest *unstructured.Unstructured, send func(*unstructured.Unstructured) error) error {
	u := manifest.DeepCopy()
	if !w.isManaged(u) {
		return send(u)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch before, err := w.read(u); {
	case err == nil:
		w.checkGeneration(before)
	case !apierrors.IsNotFound(err):
		return err
	}
	if err := send(u); err != nil {
		return err
	}
	w.generations[u.GetUID()] = u.GetGeneration()
	return nil
}
