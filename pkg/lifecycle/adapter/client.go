package adapter

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// ErrUnexpectedWrite is returned for a write that the adapter does not know how to make
// safe, such as one that a later version of the runtime has added.
var ErrUnexpectedWrite = errors.New("crossplane-runtime tried a write that the provider does not expect")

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

// A runtimeClient is the managed reconciler's client. It embeds no writer, so that a
// new way to write does not compile until it is dealt with here.
type runtimeClient[T Object[T]] struct {
	readOnlyClient

	kube    client.Writer
	secrets SecretReader
}

type readOnlyClient interface {
	client.Reader
	Scheme() *runtime.Scheme
	RESTMapper() meta.RESTMapper
	GroupVersionKindFor(runtime.Object) (schema.GroupVersionKind, error)
	IsObjectNamespaced(runtime.Object) (bool, error)
}

func (c runtimeClient[T]) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	switch out := obj.(type) {
	case T:
		r := runFrom[T](ctx)
		r.Stored.DeepCopyInto(out)
		r.object = out
		out.SetManagementPolicies(runtimePolicies(effectivePolicies(out), r.Finishing))
		return nil
	case *corev1.Secret:
		secret, err := c.secrets.Get(ctx, key)
		if err != nil {
			return err
		}
		secret.DeepCopyInto(out)
		r := runFrom[T](ctx)
		r.foreignSecret = resource.ConnectionSecretMustBeControllableBy(r.Stored.GetUID())(ctx, out, nil) != nil
		return nil
	default:
		return c.readOnlyClient.Get(ctx, key, obj, opts...)
	}
}

// Update is how the runtime saves finalizers and annotations.
func (c runtimeClient[T]) Update(ctx context.Context, obj client.Object, _ ...client.UpdateOption) error {
	if mg, ok := obj.(T); ok {
		return runFrom[T](ctx).SaveMetadata(ctx, mg)
	}
	return refuse[T](ctx, "Update", obj)
}

// Create and Patch are called by the runtime to publish the connection Secret.
func (c runtimeClient[T]) Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error {
	return publish[T](ctx, "Create", obj, func() error { return c.kube.Create(ctx, obj, opts...) })
}

func (c runtimeClient[T]) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	err := publish[T](ctx, "Patch", obj, func() error { return c.kube.Patch(ctx, obj, patch, opts...) })
	if resource.IsAPIError(err) {
		// The error loses its type here. On an API error the runtime would retry with the Secret that it
		// has just read, find no difference, and report success.
		return errors.New(err.Error())
	}
	return err
}

// publish leaves the Secret as it is while there is no resource: a consumer would take an
// empty value for a real one.
func publish[T Object[T]](ctx context.Context, call string, obj client.Object, write func() error) error {
	r := runFrom[T](ctx)
	_, isSecret := obj.(*corev1.Secret)
	if ref := r.Stored.GetWriteConnectionSecretToReference(); !isSecret || ref == nil || obj.GetName() != ref.Name || obj.GetNamespace() != r.Stored.GetNamespace() {
		return refuse[T](ctx, call, obj)
	}
	for _, value := range r.connectionDetails(r.object) {
		if len(value) == 0 {
			return nil
		}
	}
	return write()
}

func (runtimeClient[T]) Apply(ctx context.Context, obj runtime.ApplyConfiguration, _ ...client.ApplyOption) error {
	return refuse[T](ctx, "Apply", obj)
}

func (runtimeClient[T]) Delete(ctx context.Context, obj client.Object, _ ...client.DeleteOption) error {
	return refuse[T](ctx, "Delete", obj)
}

func (runtimeClient[T]) DeleteAllOf(ctx context.Context, obj client.Object, _ ...client.DeleteAllOfOption) error {
	return refuse[T](ctx, "DeleteAllOf", obj)
}

func (runtimeClient[T]) Status() client.SubResourceWriter { return subResourceClient[T]("status") }

func (runtimeClient[T]) SubResource(name string) client.SubResourceClient {
	return subResourceClient[T](name)
}

// A subResourceClient is the name of its subresource.
type subResourceClient[T Object[T]] string

// Update is called by the runtime to save status at the end of a reconcile. It only records the
// conditions for Run's outcome, from which the caller builds and saves the status.
func (c subResourceClient[T]) Update(ctx context.Context, obj client.Object, _ ...client.SubResourceUpdateOption) error {
	if mg, ok := obj.(T); ok && c == "status" {
		runFrom[T](ctx).marked = &mg.GetManagedStatus().ConditionedStatus
		return nil
	}
	return refuse[T](ctx, string(c)+" Update", obj)
}

func (c subResourceClient[T]) Get(ctx context.Context, obj, _ client.Object, _ ...client.SubResourceGetOption) error {
	return refuse[T](ctx, string(c)+" Get", obj)
}

func (c subResourceClient[T]) Create(ctx context.Context, obj, _ client.Object, _ ...client.SubResourceCreateOption) error {
	return refuse[T](ctx, string(c)+" Create", obj)
}

func (c subResourceClient[T]) Patch(ctx context.Context, obj client.Object, _ client.Patch, _ ...client.SubResourcePatchOption) error {
	return refuse[T](ctx, string(c)+" Patch", obj)
}

func (c subResourceClient[T]) Apply(ctx context.Context, obj runtime.ApplyConfiguration, _ ...client.SubResourceApplyOption) error {
	return refuse[T](ctx, string(c)+" Apply", obj)
}

func refuse[T Object[T]](ctx context.Context, call string, obj any) error {
	r := runFrom[T](ctx)
	r.unexpected = fmt.Errorf("%w: %s of a %T", ErrUnexpectedWrite, call, obj)
	return r.unexpected
}
