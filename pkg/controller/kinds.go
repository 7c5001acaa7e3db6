package controller

import (
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/attachment"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// A Kind is a kind of managed resource.
type Kind struct {
	schema.GroupVersionKind

	addToScheme func(*runtime.Scheme) error
	setup       func(context.Context, manager.Manager, lifecycle.Options) error

	// NewReconciler is for tests that call Reconcile themselves, and NewPreviewer for `provider plan`.
	NewReconciler func(context.Context, manager.Manager, lifecycle.Options, lifecycle.Outlets) (reconcile.Reconciler, error)
	NewPreviewer  func(lifecycle.PreviewOptions) lifecycle.Previewer

	// Discover is for `provider import`.
	Discover lifecycle.Discoverer
}

// Kinds is the one list of the managed kinds. The manager's scheme, the controllers,
// the metrics and the tests take theirs from it.
var Kinds = []Kind{
	{acmv1alpha1.CertificateGroupVersionKind, acmv1alpha1.AddToScheme, certificate.Setup, certificate.NewReconciler, certificate.NewPreviewer, certificate.Discover},
	{eksv1alpha1.AddonGroupVersionKind, eksv1alpha1.AddToScheme, addon.Setup, addon.NewReconciler, addon.NewPreviewer, addon.Discover},
	{ec2v1alpha1.TransitGatewayVPCAttachmentGroupVersionKind, ec2v1alpha1.AddToScheme, attachment.Setup, attachment.NewReconciler, attachment.NewPreviewer, attachment.Discover},
}

// List returns the kind of this kind's lists.
func (k Kind) List() schema.GroupVersionKind { return k.GroupVersion().WithKind(k.Kind + "List") }

// NewScheme returns a scheme with the provider's kinds, and those of Kubernetes that it uses.
func NewScheme() (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, authorizationv1.AddToScheme, v1alpha1.AddToScheme)
	for _, kind := range Kinds {
		builder.Register(kind.addToScheme)
	}
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, fmt.Errorf("cannot build the scheme: %w", err)
	}
	return scheme, nil
}
