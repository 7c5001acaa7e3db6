package lifecycle

import (
	"context"
	"errors"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// A slow reconcile can still be running when its object moves to another shard, or when another
// replica becomes the leader. The checks in this file keep it from undoing what the other process
// has done since.

// errSuperseded is a conflict, so that the reconcile ends without an error in status.
var errSuperseded = kerrors.NewConflict(schema.GroupResource{}, "", errors.New("the object has changed, or is another shard's now"))

// stillOurs reads the object, and returns its generation unless it has gone, has left the
// shard, or has been taken further by another process.
func (s *store[T]) stillOurs(ctx context.Context) (generation int64, _ error) {
	live := s.newObject()
	err := s.live.Get(ctx, client.ObjectKeyFromObject(s.object), live)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return 0, err
	case live.GetUID() != s.object.GetUID() || !s.inShard(live) || identity.Overtaken(s.object, live):
		return 0, errSuperseded
	default:
		return live.GetGeneration(), nil
	}
}

// fence confirms that the object is unedited and still this process's. It comes before each write
// to AWS that no save under optimistic lock precedes.
func (s *store[T]) fence(ctx context.Context) error {
	generation, err := s.stillOurs(ctx)
	if err == nil && generation != s.object.GetGeneration() {
		return errSuperseded
	}
	return err
}
