package config

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/metapatch"
)

// A quietClient is the client of the runtime's config reconciler, which would
// write the whole config and its status on every reconcile.
type quietClient struct{ client.Client }

func (c quietClient) Update(ctx context.Context, obj client.Object, _ ...client.UpdateOption) error {
	stored, err := c.stored(ctx, obj)
	if err != nil || !metapatch.Changed(stored, obj) {
		return err
	}
	version, err := metapatch.Locked(ctx, c.Client, stored, obj)
	if err == nil {
		obj.SetResourceVersion(version)
	}
	return err
}

// List gives each usage that has lost its owner reference, as in a restore, that reference back in
// the copy that it returns, if the owner exists. The runtime would otherwise take the usage for an
// orphan, and stop counting it.
func (c quietClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	usages, ok := list.(*v1alpha1.ProviderConfigUsageList)
	if !ok {
		return c.Client.List(ctx, list, opts...)
	}
	// A config can have thousands of usages, which are counted every few seconds while a fleet is
	// created. So only those that the runtime may change are copied.
	if err := c.Client.List(ctx, usages, append(slices.Clip(opts), client.UnsafeDisableDeepCopy)...); err != nil {
		return err
	}
	for i := range usages.Items {
		usage := &usages.Items[i]
		ownerless := metav1.GetControllerOfNoCopy(usage) == nil
		if ownerless || meta.WasDeleted(usage) {
			*usage = *usage.DeepCopy()
		}
		if ownerless {
			if err := c.findOwner(ctx, usage); err != nil {
				return err
			}
		}
	}
	return nil
}

// findOwner adds an owner reference to a usage if the object that it is named after exists.
func (c quietClient) findOwner(ctx context.Context, usage *v1alpha1.ProviderConfigUsage) error {
	ref := usage.ResourceReference
	ref.UID = types.UID(strings.TrimSuffix(usage.Name, v1alpha1.SecondUsageSuffix))
	owner := &unstructured.Unstructured{}
	owner.SetGroupVersionKind(ref.GroupVersionKind())
	// An unstructured object is read from the API server, which unlike a shard's cache has them all.
	err := c.Get(ctx, client.ObjectKey{Namespace: usage.Namespace, Name: ref.Name}, owner)
	// An owner that is being deleted removes the usage's finalizer when it no longer needs the config.
	if err == nil && owner.GetUID() == ref.UID && (!meta.WasDeleted(owner) || len(usage.Finalizers) > 0) {
		meta.AddOwnerReference(usage, meta.AsController(&ref))
	}
	return resource.IgnoreAny(err, kerrors.IsNotFound, apimeta.IsNoMatchError)
}

// Delete is called for a usage whose owner no longer exists, after its finalizer has been removed.
// Crossplane does not let a provider delete usages, so Delete removes the labels by which the usage
// is counted. Setting an owner for the garbage collector is no alternative: with the
// OwnerReferencesPermissionEnforcement admission plugin, that takes the right to delete too.
func (c quietClient) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	usage, ok := obj.(*v1alpha1.ProviderConfigUsage)
	if !ok {
		return c.Client.Delete(ctx, obj, opts...)
	}
	ended := usage.DeepCopy()
	meta.RemoveLabels(ended, xpv2.LabelKeyProviderName, xpv2.LabelKeyProviderKind)
	return c.Patch(ctx, ended, client.MergeFrom(usage))
}

func (c quietClient) Status() client.SubResourceWriter {
	return quietStatusWriter{SubResourceWriter: c.Client.Status(), client: c}
}

func (c quietClient) stored(ctx context.Context, obj client.Object) (client.Object, error) {
	stored, ok := obj.DeepCopyObject().(client.Object)
	if !ok {
		return nil, fmt.Errorf("cannot copy a %T", obj)
	}
	return stored, c.Get(ctx, client.ObjectKeyFromObject(obj), stored)
}

type quietStatusWriter struct {
	client.SubResourceWriter
	client quietClient
}

func (w quietStatusWriter) Update(ctx context.Context, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	stored, err := w.client.stored(ctx, obj)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	before, _ := stored.(resource.ProviderConfig)
	after, ok := obj.(resource.ProviderConfig)
	if ok && before.GetUsers() == after.GetUsers() && before.GetCondition(providerconfig.TypeTerminating).Equal(after.GetCondition(providerconfig.TypeTerminating)) {
		return nil
	}
	// A conflict means a newer config, whose event brings on another reconcile.
	return resource.Ignore(kerrors.IsConflict, w.SubResourceWriter.Update(ctx, obj, opts...))
}
