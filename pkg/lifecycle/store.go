package lifecycle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/metapatch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// forceTimeout bounds a save that goes on after the reconcile was cancelled.
const forceTimeout = 10 * time.Second

// A store saves what a reconcile has changed in its copy of an object. When a save returns nil,
// the API server has the data. A save that would change nothing makes no request.
type store[T Object[T]] struct {
	kube      client.Client
	live      client.Reader
	kind      schema.GroupVersionKind
	newObject func() T
	status    func(T) any
	inShard   func(metav1.Object) bool

	// object is a copy of what the API server has. Each save updates it, except saveStatus, which is
	// the last.
	object T
	// version is the resource version after the last save.
	version string
}

// saveMetadata saves annotations and finalizers under optimistic lock. The lock keeps a
// reconcile of a stale object from creating or renewing a second time.
func (s *store[T]) saveMetadata(ctx context.Context, mg T) error {
	if !metapatch.Changed(s.object, mg) {
		return nil
	}
	version, err := metapatch.Locked(ctx, s.kube, s.object, mg)
	if err != nil {
		return err
	}
	mg.SetResourceVersion(version)
	s.savedMetadata(mg, version)
	return nil
}

// A memory is an identity.Memory of any kind.
type memory interface{ Annotate(v1alpha1.Managed) error }

// recordIntent saves memory that says a write is about to be sent, and reports whether it had to
// write to the API server. The mirror in status is saved first, so that no `kubectl replace` can lose the
// intent. After a failure the write is not sent, so the intent is taken back from both places.
func (s *store[T]) recordIntent(ctx context.Context, mg T, m memory) (wrote bool, _ error) {
	annotations, mirror, version := maps.Clone(mg.GetAnnotations()), s.object.GetManagedStatus().Memory, s.version
	err := m.Annotate(mg)
	if err == nil {
		err = s.saveMirror(ctx, mg)
	}
	if err == nil {
		err = s.saveMetadata(ctx, mg)
	}
	if err != nil {
		mg.SetAnnotations(annotations)
		s.revertMirror(ctx, mirror)
	}
	return s.version != version, err
}

// saveMirror copies the memory annotation to status.memory, under optimistic lock.
func (s *store[T]) saveMirror(ctx context.Context, mg T) error {
	text, status := mg.GetAnnotations()[v1alpha1.AnnotationKeyMemory], s.object.GetManagedStatus()
	if text == status.Memory {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"status":{"memory":%s}}`, mg.GetResourceVersion(), jsonString(text))
	if err := s.patchStatus(ctx, types.MergePatchType, patch); err != nil {
		return err
	}
	status.Memory = text
	mg.SetResourceVersion(s.version)
	return nil
}

// revertMirror undoes saveMirror, unless another process has written status.memory since. If the
// request fails, the next save of status corrects the mirror.
func (s *store[T]) revertMirror(ctx context.Context, earlier string) {
	status := s.object.GetManagedStatus()
	if status.Memory == earlier {
		return
	}
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/status/memory","value":%s},{"op":"replace","path":"/status/memory","value":%s}]`, jsonString(status.Memory), jsonString(earlier))
	if s.patchStatus(ctx, types.JSONPatchType, patch) == nil {
		status.Memory = earlier
	}
}

func jsonString(text string) []byte {
	quoted, _ := json.Marshal(text) // Every string can be encoded.
	return quoted
}

// forceMetadata saves annotations that record what has happened in AWS. It does so even if the
// object has been edited meanwhile, or the provider is shutting down.
func (s *store[T]) forceMetadata(ctx context.Context, mg T) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), forceTimeout)
	defer cancel()
	if err := s.saveMetadata(ctx, mg); !kerrors.IsConflict(err) {
		return err
	}
	// Another process may have carried on from the intent and recorded more. Its memory must stay.
	if live := s.newObject(); s.live.Get(ctx, client.ObjectKeyFromObject(mg), live) == nil && identity.Overtaken(s.object, live) {
		return nil
	}
	// The copy keeps its old resource version, so any later save under optimistic lock still fails.
	version, err := metapatch.Forced(ctx, s.kube, s.object, mg)
	if err != nil {
		return err
	}
	s.savedMetadata(mg, version)
	return nil
}

func (s *store[T]) savedMetadata(mg T, version string) {
	s.object.SetAnnotations(maps.Clone(mg.GetAnnotations()))
	s.object.SetFinalizers(slices.Clone(mg.GetFinalizers()))
	s.version = version
}

// saveStatus saves the whole status. Status records the writes that were sent to AWS, so an edit
// of the object meanwhile does not stop the save. Only another process that has taken the object
// further does.
func (s *store[T]) saveStatus(ctx context.Context, mg T) error {
	// The comparison is of JSON, in which nil and empty lists, and fractions of a second, do not differ.
	before, beforeErr := json.Marshal(s.status(s.object))
	after, afterErr := json.Marshal(s.status(mg))
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return fmt.Errorf("cannot encode status: %w", err)
	}
	if bytes.Equal(before, after) {
		return nil
	}
	locked := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`, mg.GetResourceVersion(), after)
	if err := s.patchStatus(ctx, types.JSONPatchType, locked); !kerrors.IsConflict(err) {
		return err
	}
	if _, err := s.stillOurs(ctx); err != nil {
		return err
	}
	return s.patchStatus(ctx, types.JSONPatchType, fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, mg.GetUID(), after))
}

func (s *store[T]) patchStatus(ctx context.Context, patchType types.PatchType, patch []byte) error {
	// Only the resource version is needed from the reply.
	reply := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: s.object.GetNamespace(), Name: s.object.GetName()}}
	reply.SetGroupVersionKind(s.kind)
	if err := s.kube.Status().Patch(ctx, reply, client.RawPatch(patchType, patch)); err != nil {
		return fmt.Errorf("cannot save status: %w", err)
	}
	s.version = reply.GetResourceVersion()
	return nil
}
