package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
)

// untagTimeout bounds the attempt to remove an orphaned resource's tag.
const untagTimeout = 5 * time.Second

// handOver does the Kubernetes side of a hand-over: the old owner wakes its heir, and the heir takes
// the Secrets. The heir does that before it sets its tag, because the old owner goes once the tag
// shows, and Kubernetes would then delete the Secrets.
func (r *reconciler[T, M]) handOver(ctx context.Context, mg T, d *Decision[M]) error {
	if d.Heir != nil {
		// Otherwise the heir would notice only at its next poll.
		r.Enqueue(reconcile.Request{NamespacedName: d.Heir.NamespacedName})
	}
	if d.Donor == nil {
		return nil
	}
	return r.passSecrets(ctx, d.Donor.UID, mg)
}

// inherit returns an heir's memory with what the old owner knew of the fields and tags that it managed, so
// that an edit which comes with a rename is applied like any other.
func (k Kind[T, M]) inherit(m identity.Memory[M], donor *identity.Peer) identity.Memory[M] {
	old, _ := identity.Load[M](donor.Departing) // Memory that cannot be read is blank.
	m.Managed, m.Owned, m.Kind = old.Managed, old.Owned, k.heritageOf(old.Kind)
	return m
}

func (k Kind[T, M]) heritageOf(m M) (heritage M) {
	if k.Heritage != nil {
		return k.Heritage(m)
	}
	return heritage
}

// passSecrets makes an heir the controller of those of its Secrets that the old owner controls.
func (r *reconciler[T, M]) passSecrets(ctx context.Context, owner types.UID, heir T) error {
	var names []string
	if r.kind.WrittenSecrets != nil {
		names = r.kind.WrittenSecrets(heir)
	}
	if ref := heir.GetWriteConnectionSecretToReference(); ref != nil {
		names = append(names, ref.Name)
	}
	for _, name := range names {
		secret, err := r.Secrets.GetFresh(ctx, types.NamespacedName{Namespace: heir.GetNamespace(), Name: name})
		if kerrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return fmt.Errorf("cannot read Secret %s: %w", name, err)
		}
		if i := slices.IndexFunc(secret.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner }); i >= 0 {
			secret = secret.DeepCopy()
			secret.OwnerReferences[i] = meta.AsController(meta.TypedReferenceTo(heir, r.kind.GroupVersionKind))
			if err := r.kube.Update(ctx, secret); err != nil {
				return fmt.Errorf("cannot take Secret %s over: %w", name, err)
			}
		}
	}
	return nil
}

// leavesItsResource reports whether an object is about to go and leave a resource that it may update.
func leavesItsResource[T Object[T]](mg T) bool {
	if !meta.WasDeleted(mg) || !meta.FinalizerExists(mg, managed.FinalizerName) || meta.IsPaused(mg) {
		return false
	}
	policies := adapter.Policies(mg)
	return policies.Validate() == nil && policies.ShouldUpdate() && !policies.ShouldDelete()
}

// untag tries once to remove the object's tag, so that the next object can adopt the resource.
// It runs ahead of the runtime, which lets such an object go without calling the provider. A
// failure is only logged: the next object then needs the take-over-from annotation.
func (r *reconciler[T, M]) untag(ctx context.Context, in Input[T], stored *store[T]) {
	ctx, cancel := context.WithTimeout(ctx, untagTimeout)
	defer cancel()
	in.Object, in.Poll = r.newObject(), schedule.Poll{}
	stored.object.DeepCopyInto(in.Object)

	var d *Decision[M]
	in, err := r.connect(ctx, in)
	if err == nil {
		d, err = Evaluate(ctx, r.kind, r.cluster, in)
	}
	if err == nil {
		err = stored.fence(ctx)
	}
	log := r.logFor(in.Object)
	if err != nil {
		log.Error(nil, "Cannot remove the provider's tag from an orphaned resource", "error", awsclient.Clean(err).Error())
		return
	}
	for _, w := range d.Writes {
		callCtx, requestID := awsclient.WithRequestID(ctx)
		err := w.Send(callCtx, &d.Memory)
		r.logWrite(in.Object, false, w, err, requestID())
	}
	if d.Heir == nil {
		return
	}
	// This object does not wait for its heir, so it has to give the Secrets away itself.
	if heir, ok := d.Heir.Candidate.(T); ok {
		if err := r.passSecrets(ctx, in.Object.GetUID(), heir); err != nil {
			log.Error(nil, "Cannot pass the Secrets on to the object that takes this one's place", "error", err.Error())
		}
	}
	r.Enqueue(reconcile.Request{NamespacedName: d.Heir.NamespacedName})
}
