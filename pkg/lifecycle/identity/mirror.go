package identity

import (
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// Mirror returns the value for status.memory: the memory annotation if that is valid and applies to
// the object, and otherwise the value that status has.
func Mirror(o v1alpha1.Managed) string {
	text, mirror := o.GetAnnotations()[v1alpha1.AnnotationKeyMemory], o.GetManagedStatus().Memory
	if text == mirror {
		return mirror
	}
	if r, err := decodeRecord(text); err != nil || !r.appliesTo(o) {
		return mirror
	}
	return text
}

// Restored returns an object's metadata with what `kubectl replace` has taken put back from
// status: the memory, the external name, the last reconcile request and the finalizer.
func Restored(o v1alpha1.Managed) (_ metav1.ObjectMeta, changed bool) {
	mirror := o.GetManagedStatus().Memory
	restored := metav1.ObjectMeta{Annotations: o.GetAnnotations(), Finalizers: o.GetFinalizers()}
	if r, lost := lostRecord(o); lost {
		restored.Annotations, changed = maps.Clone(restored.Annotations), true
		meta.AddAnnotations(&restored, map[string]string{v1alpha1.AnnotationKeyMemory: mirror})
		// An object that created its resource has the name even after a take-over by another.
		if !r.KeepsName() && r.CreatedAt.IsZero() {
			r.Name = ""
		}
		for key, value := range map[string]string{meta.AnnotationKeyExternalName: r.Name, meta.AnnotationKeyReconcileRequestedAt: r.RetryToken} {
			if restored.Annotations[key] == "" && value != "" {
				restored.Annotations[key] = value
			}
		}
	}

	hadFinalizer := mirror != "" || o.GetObservedID() != ""
	// A user drops an object by hand by pausing it and removing its finalizer, so the finalizer is not
	// put back then.
	if hadFinalizer && !meta.FinalizerExists(o, managed.FinalizerName) && !meta.WasDeleted(o) && (changed || !meta.IsPaused(o)) {
		restored.Finalizers, changed = append(slices.Clone(restored.Finalizers), managed.FinalizerName), true
	}
	return restored, changed
}

// Overtaken reports whether the live object has a later memory than the one that was saved.
func Overtaken(saved, live metav1.Object) bool {
	ours, _ := decodeRecord(saved.GetAnnotations()[v1alpha1.AnnotationKeyMemory]) // What cannot be read has no revision.
	theirs, err := decodeRecord(live.GetAnnotations()[v1alpha1.AnnotationKeyMemory])
	return err == nil && theirs.UID == saved.GetUID() && theirs.Revision > ours.Revision
}

// lostRecord returns the mirror's record, if the annotation is gone or is an older one.
func lostRecord(o v1alpha1.Managed) (_ Record, lost bool) {
	text, stored := o.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	if text == o.GetManagedStatus().Memory {
		return Record{}, false
	}
	mirror, err := decodeRecord(o.GetManagedStatus().Memory)
	if err != nil {
		return Record{}, false
	}
	r, err := decodeRecord(text)
	if err != nil {
		// An annotation that cannot be read is left for the user to correct, unless the object is being
		// deleted.
		return mirror, !stored || meta.WasDeleted(o)
	}
	// A manifest that was saved with its annotations brings back old memory, or that of an earlier
	// object. A deliberate reset, {"v":1}, has no UID and is kept.
	return mirror, r.UID != "" && (r.UID != o.GetUID() || r.Revision < mirror.Revision)
}
