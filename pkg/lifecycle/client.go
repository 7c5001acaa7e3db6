package lifecycle

import (
	"context"
	"maps"
	"slices"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/metapatch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/secrets"
)

// forceTimeout bounds a write that goes on after the pass was cancelled.
const forceTimeout = 10 * time.Second

// WithClient returns a manager that hands out another client. The runtime's
// reconcilers have no other way to be given one.
func WithClient(mgr manager.Manager, c client.Client) manager.Manager {
	return managerWithClient{Manager: mgr, client: c}
}

type managerWithClient struct {
	manager.Manager
	client client.Client
}

func (m managerWithClient) GetClient() client.Client { return m.client }

// A passClient is the managed reconciler's client. Left alone, that reconciler
// sends whole objects, spec included; lets the replies erase the status that was
// just observed; writes status on every poll; and caches all Secrets.
type passClient[T Object[T], M any] struct {
	client.Client
	secrets *secrets.Reader
}

func (c passClient[T, M]) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	switch out := obj.(type) {
	case T:
		p := passFrom[T, M](ctx)
		p.stored.DeepCopyInto(out)
		p.Object = out
		return nil
	case *corev1.Secret:
		secret, err := c.secrets.Get(ctx, key)
		if err == nil {
			secret.DeepCopyInto(out)
		}
		return err
	default:
		return c.Client.Get(ctx, key, obj, opts...)
	}
}

func (c passClient[T, M]) Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error {
	if _, ok := obj.(T); ok {
		return passFrom[T, M](ctx).saveMetadata(ctx)
	}
	return c.Client.Update(ctx, obj, opts...)
}

func (c passClient[T, M]) Status() client.SubResourceWriter {
	return passStatusWriter[T, M]{c.Client.Status()}
}

type passStatusWriter[T Object[T], M any] struct{ client.SubResourceWriter }

func (passStatusWriter[T, M]) Update(ctx context.Context, _ client.Object, _ ...client.SubResourceUpdateOption) error {
	return passFrom[T, M](ctx).saveStatus(ctx)
}

// saveMetadata saves annotations and finalizers under optimistic lock. The lock is
// what keeps a pass over a stale object from creating or renewing twice.
func (p *Pass[T, M]) saveMetadata(ctx context.Context) error {
	if !metapatch.Changed(p.stored, p.Object) {
		return nil
	}
	version, err := metapatch.Locked(ctx, p.controller.kube, p.stored, p.Object)
	if err != nil {
		return err
	}
	p.Object.SetResourceVersion(version)
	p.savedMetadata(version)
	return nil
}

// forceMetadata saves annotations that record what has happened in AWS.
func (p *Pass[T, M]) forceMetadata(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), forceTimeout)
	defer cancel()
	if err := p.saveMetadata(ctx); !kerrors.IsConflict(err) {
		return err
	}
	// The object keeps its old version, so any later locked write still fails.
	version, err := metapatch.Forced(ctx, p.controller.kube, p.stored, p.Object)
	if err != nil {
		return err
	}
	p.savedMetadata(version)
	return nil
}

func (p *Pass[T, M]) savedMetadata(version string) {
	p.saves++
	p.stored.SetAnnotations(maps.Clone(p.Object.GetAnnotations()))
	p.stored.SetFinalizers(slices.Clone(p.Object.GetFinalizers()))
	p.controller.progress.wrote(p.Object, version)
}

// A changeLogger leaves out the passes that sent nothing: the runtime logs a
// deletion for as long as the resource exists.
type changeLogger struct{ next managed.ChangeLogger }

func (l changeLogger) Log(ctx context.Context, mg resource.Managed, op changelogs.OperationType, err error, details managed.AdditionalDetails) error {
	if l.next == nil || len(details) == 0 {
		return nil
	}
	return l.next.Log(ctx, mg, op, err, details)
}
