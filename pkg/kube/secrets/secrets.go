// Package secrets reads the few Secrets that the provider uses, without caching
// the cluster's Secrets and without asking the API server on every poll.
package secrets

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
)

// Metadata returns the object by which Secrets are watched.
func Metadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
}

// maxAge is how long a Secret is kept at most, even if it does not change.
const maxAge = 30 * 24 * time.Hour

// A Reader keeps each Secret that it was asked for, until a watch of all Secrets' names and
// versions shows that the Secret has changed, or until nobody asks for it any more.
type Reader struct {
	versions client.Reader
	live     client.Reader
	kept     *expiring.Cache
}

// NewReader returns a Reader that watches through a cache and reads from live.
func NewReader(ctx context.Context, versions cache.Cache, live client.Reader, c clock.PassiveClock) (*Reader, error) {
	r := &Reader{versions: versions, live: live, kept: expiring.New(c)}
	informer, err := versions.GetInformer(ctx, Metadata(), cache.BlockUntilSynced(false))
	if err == nil {
		_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{DeleteFunc: r.drop})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot watch Secrets: %w", err)
	}
	return r, nil
}

// NewLiveReader returns a Reader with no watch, for a command.
func NewLiveReader(live client.Reader) *Reader {
	return &Reader{versions: live, live: live, kept: expiring.New(clock.RealClock{})}
}

// Get returns a Secret that may lag as a watch does. Callers must not modify it.
func (r *Reader) Get(ctx context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	kept, ok := expiring.Peek[*corev1.Secret](r.kept, key.String())
	current := Metadata()
	if ok && r.versions.Get(ctx, key, current) == nil && current.ResourceVersion == kept.ResourceVersion {
		return kept, nil
	}
	return r.GetFresh(ctx, key)
}

// GetFresh returns a Secret from the API server. Callers must not modify it.
func (r *Reader) GetFresh(ctx context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if err := r.live.Get(ctx, key, secret); err != nil {
		return nil, err
	}
	secret.ManagedFields = nil
	expiring.Set(r.kept, key.String(), maxAge, secret)
	return secret, nil
}

// Sweep implements expiring.Sweepable.
func (r *Reader) Sweep() int { return r.kept.Sweep() }

func (r *Reader) drop(deleted any) {
	if name, err := toolscache.DeletionHandlingObjectToName(deleted); err == nil {
		r.kept.Forget(name.AsNamespacedName().String())
	}
}
