package lifecycle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/metapatch"
)

// forceTimeout bounds a write that goes on after the pass was cancelled.
const forceTimeout = 10 * time.Second

// A store is an object as the API server has it. It saves what a pass has changed in
// its own copy, and makes no request if that is nothing.
type store[T Object[T]] struct {
	kube      client.Client
	live      client.Reader
	kind      schema.GroupVersionKind
	newObject func() T
	status    func(T) any
	// shard is nil for a process that has all objects.
	shard labels.Selector

	// object follows the saves of metadata.
	object T
	// version is the resource version after the last save.
	version string
	// mirror is status.memory as it is stored, if object has another status: that from before
	// saveMirror, or a draft.
	mirror string
	// postponed means that metadata waits for the announcement of a create, so that one
	// request saves the finalizer, the memory and the runtime's own record.
	postponed bool
}

// saveMetadata saves annotations and finalizers under optimistic lock. The lock is
// what keeps a pass over a stale object from creating or renewing twice.
func (s *store[T]) saveMetadata(ctx context.Context, mg T) error {
	if s.postponed || !metapatch.Changed(s.object, mg) {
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

// saveMemory is saveMetadata with a new memory.
func (s *store[T]) saveMemory(ctx context.Context, mg T, m memory) error {
	if err := m.Annotate(mg); err != nil {
		return err
	}
	return s.saveMetadata(ctx, mg)
}

// announce is saveMemory ahead of a write, and reports whether that took a request. The
// mirror goes first, so that no `kubectl replace` can lose the intent. After a failure the
// copy has its old memory, so that no later save records an intent that was never acted on.
func (s *store[T]) announce(ctx context.Context, mg T, m memory) (bool, error) {
	annotations, version, postponed := maps.Clone(mg.GetAnnotations()), s.version, s.postponed
	s.postponed = false
	err := m.Annotate(mg)
	if err == nil {
		err = s.saveMirror(ctx, mg)
	}
	if err == nil {
		err = s.saveMetadata(ctx, mg)
	}
	if err != nil {
		mg.SetAnnotations(annotations)
		s.postponed = postponed
	}
	return s.version != version, err
}

func (s *store[T]) storedMirror() string { return cmp.Or(s.mirror, s.object.GetManagedStatus().Memory) }

// saveMirror copies the memory annotation to status, under optimistic lock.
func (s *store[T]) saveMirror(ctx context.Context, mg T) error {
	text := mg.GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	if text == s.storedMirror() {
		return nil
	}
	quoted, err := json.Marshal(text)
	if err == nil {
		patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"status":{"memory":%s}}`, mg.GetResourceVersion(), quoted)
		err = s.patchStatus(ctx, client.RawPatch(types.MergePatchType, patch))
	}
	if err != nil {
		return err
	}
	s.mirror = text
	mg.SetResourceVersion(s.version)
	return nil
}

// forceMetadata saves annotations that record what has happened in AWS, even if the
// object has changed or the provider is shutting down.
func (s *store[T]) forceMetadata(ctx context.Context, mg T) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), forceTimeout)
	defer cancel()
	if err := s.saveMetadata(ctx, mg); !kerrors.IsConflict(err) {
		return err
	}
	// Another process has gone on from the intent, as after a kill, and may have announced more.
	if live := s.newObject(); s.live.Get(ctx, client.ObjectKeyFromObject(mg), live) == nil && identity.Overtaken(s.object, live) {
		return nil
	}
	// The copy keeps its old version, so any later locked write still fails.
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

// saveStatus gives way only to another shard. Status is the provider's alone, and holds the
// record of writes that have happened: an edit of the spec meanwhile must not cost us that.
func (s *store[T]) saveStatus(ctx context.Context, mg T) error {
	if s.mirror == "" && reflect.DeepEqual(s.status(s.object), s.status(mg)) {
		return nil
	}
	// As JSON, nil and empty lists, and fractions of a second, make no difference.
	before, beforeErr := json.Marshal(s.status(s.object))
	after, afterErr := json.Marshal(s.status(mg))
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return fmt.Errorf("cannot encode status: %w", err)
	}
	if bytes.Equal(before, after) && s.mirror == "" {
		return nil
	}
	if s.shard != nil {
		locked := fmt.Appendf(nil, `[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":"/status","value":%s}]`, mg.GetResourceVersion(), after)
		if err := s.patchStatus(ctx, client.RawPatch(types.JSONPatchType, locked)); !kerrors.IsConflict(err) {
			return err
		}
		if _, err := s.stillOurs(ctx); err != nil {
			return err
		}
	}
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, mg.GetUID(), after)
	return s.patchStatus(ctx, client.RawPatch(types.JSONPatchType, patch))
}

func (s *store[T]) patchStatus(ctx context.Context, patch client.Patch) error {
	// Only the version is wanted of the reply.
	reply := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: s.object.GetNamespace(), Name: s.object.GetName()}}
	reply.SetGroupVersionKind(s.kind)
	if err := s.kube.Status().Patch(ctx, reply, patch); err != nil {
		return fmt.Errorf("cannot save status: %w", err)
	}
	s.version = reply.GetResourceVersion()
	return nil
}
