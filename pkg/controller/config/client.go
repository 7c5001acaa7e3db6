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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/metapatch"
)

// A quietClient is the client of the runtime's config reconciler, which would
// write the whole config and its status on every pass.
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

// List copies only the usages that may be changed. A config can have thousands, and they are
// counted every few seconds while a fleet is created.
func (c quietClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	usages, ok := list.(*v1alpha1.ProviderConfigUsageList)
	if !ok {
		return c.Client.List(ctx, list, opts...)
	}
	err := c.Client.List(ctx, usages, append(slices.Clip(opts), client.UnsafeDisableDeepCopy)...)
	for i := range usages.Items {
		if usage := &usages.Items[i]; meta.WasDeleted(usage) || metav1.GetControllerOfNoCopy(usage) == nil {
			*usage = *usage.DeepCopy()
		}
	}
	return err
}

// Delete is called for a usage that lost its owner in a restore. Crossplane does not
// let a provider delete, so the usage gets its owner back: it is named after that
// owner's UID, and the garbage collector removes it unless the owner lives.
func (c quietClient) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	usage, ok := obj.(*v1alpha1.ProviderConfigUsage)
	if !ok {
		return c.Client.Delete(ctx, obj, opts...)
	}
	owned, owner := usage.DeepCopy(), usage.ResourceReference
	owner.UID = types.UID(strings.TrimSuffix(usage.Name, v1alpha1.SecondUsageSuffix))
	meta.AddOwnerReference(owned, meta.AsController(&owner))
	return c.Patch(ctx, owned, client.MergeFrom(usage))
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
	reportSpec(obj)
	before, _ := stored.(resource.ProviderConfig)
	after, ok := obj.(resource.ProviderConfig)
	same := func(t xpv2.ConditionType) bool { return before.GetCondition(t).Equal(after.GetCondition(t)) }
	if ok && before.GetUsers() == after.GetUsers() && same(providerconfig.TypeTerminating) && same(xpv2.TypeSynced) {
		return nil
	}
	// A conflict means a newer config, whose event brings on another pass.
	return resource.Ignore(kerrors.IsConflict, w.SubResourceWriter.Update(ctx, obj, opts...))
}
