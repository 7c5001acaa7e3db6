package lifecycle

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// connect adds the AWS sessions of an object's configs to the input, and records that those configs
// are in use.
func (r *reconciler[T, M]) connect(ctx context.Context, in Input[T]) (_ Input[T], err error) {
	mg := in.Object
	if in.AWS, err = r.Sessions.Session(ctx, mg); err != nil {
		return in, configHold(err)
	}
	// An object that is being deleted needs its second config only to finish what it has begun. It gets no
	// usage, because a namespace that is being deleted would refuse that.
	in.SecondAWS = in.AWS
	if ref := v1alpha1.SecondConfigOf(mg); ref != nil && (!meta.WasDeleted(mg) || r.kind.mustFinish(mg)) {
		if in.SecondAWS, err = r.Sessions.SessionOf(ctx, mg, ref); err != nil {
			in.SecondHold = configHold(err)
		}
	}
	if meta.WasDeleted(mg) {
		return in, nil
	}
	if err := r.trackUsage(ctx, mg, "", mg.GetProviderConfigReference(), true); err != nil {
		return in, fmt.Errorf("cannot track the use of the config: %w", err)
	}
	if _, ok := v1alpha1.Managed(mg).(v1alpha1.SecondConfigUser); !ok {
		return in, nil
	}
	if err := r.trackUsage(ctx, mg, v1alpha1.SecondUsageSuffix, v1alpha1.SecondConfigOf(mg), in.SecondHold == nil); err != nil {
		return in, fmt.Errorf("cannot track the use of the second config: %w", err)
	}
	return in, nil
}

func configHold(err error) *outcome.Hold {
	temporary := awsclient.Missing(err) || awsclient.Transient(err) && !awsclient.ConfigFault(err)
	return &outcome.Hold{Reason: v1alpha1.ReasonConfigUnusable, Message: err.Error(), Waiting: temporary}
}

// trackUsage keeps the ProviderConfigUsage that blocks the deletion of one of an object's configs.
// A config gets one only once it is usable by the object, or any tenant could block its deletion.
//
// Crossplane does not let a provider delete usages, so one is ended by removing the labels by which
// it is counted. For the same reason the owner is set only when the usage is created: with the
// OwnerReferencesPermissionEnforcement admission plugin, changing an owner takes the right to delete.
func (r *reconciler[T, M]) trackUsage(ctx context.Context, mg T, suffix string, ref *xpv2.ProviderConfigReference, usable bool) error {
	usage := &v1alpha1.ProviderConfigUsage{ObjectMeta: metav1.ObjectMeta{Namespace: mg.GetNamespace(), Name: string(mg.GetUID()) + suffix}}
	err := r.kube.Get(ctx, client.ObjectKeyFromObject(usage), usage)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	exists, counted := err == nil, usage.Labels[xpv2.LabelKeyProviderName] != ""
	switch wanted := ref != nil && usable; {
	case counted && ref != nil && usage.ProviderConfigReference == *ref, !counted && !wanted:
		return nil
	case !wanted:
		meta.RemoveLabels(usage, xpv2.LabelKeyProviderName, xpv2.LabelKeyProviderKind)
		return r.kube.Update(ctx, usage)
	}

	owner := meta.TypedReferenceTo(mg, r.kind.GroupVersionKind)
	meta.AddLabels(usage, map[string]string{xpv2.LabelKeyProviderName: ref.Name, xpv2.LabelKeyProviderKind: ref.Kind})
	usage.ProviderConfigReference = *ref
	usage.ResourceReference = xpv2.TypedReference{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name}
	if exists {
		return r.kube.Update(ctx, usage)
	}
	usage.OwnerReferences = []metav1.OwnerReference{meta.AsController(owner)}
	if suffix == "" {
		// The runtime would add this finalizer with a further request. It removes it when the object goes.
		usage.Finalizers = []string{resource.ProviderConfigUsageFinalizer}
	}
	// The cache may not show a usage that the last reconcile created.
	return resource.Ignore(kerrors.IsAlreadyExists, r.kube.Create(ctx, usage))
}
