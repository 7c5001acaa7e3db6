// Package attachment manages the attachments of VPCs to transit gateways.
package attachment

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const operationDelete = "DeleteTransitGatewayVpcAttachment"

type (
	object      = ec2v1alpha1.TransitGatewayVPCAttachment
	parameters  = ec2v1alpha1.TransitGatewayVPCAttachmentParameters
	observation = ec2v1alpha1.TransitGatewayVPCAttachmentObservation
	association = ec2v1alpha1.Association
	gateway     = ec2v1alpha1.TransitGateway
	pass        = lifecycle.Pass[*object]
	action      = lifecycle.Action[memory]
)

// Setup adds the TransitGatewayVPCAttachment controller to a manager.
func Setup(ctx context.Context, mgr manager.Manager, o lifecycle.Options) error {
	return lifecycle.Setup(ctx, mgr, o, newKind())
}

// NewPreviewer returns what tells of the next pass over an attachment.
func NewPreviewer(o lifecycle.PreviewOptions) lifecycle.Previewer {
	return lifecycle.NewPreviewer(o, newKind())
}

func newKind() lifecycle.Kind[*object, memory] {
	stateDigests, vpcSubnets := batch.NewReader[string](clock.RealClock{}), batch.NewReader[[]subnet](clock.RealClock{})
	associations, gatewayReads := batch.NewReader[association](clock.RealClock{}), expiring.New(clock.RealClock{})
	return lifecycle.Kind[*object, memory]{
		GroupVersionKind:    ec2v1alpha1.TransitGatewayVPCAttachmentGroupVersionKind,
		Visibility:          5 * time.Minute,
		KubectlName:         "tgwattach",
		DeleteOperation:     operationDelete,
		NamesResourceOf:     namesAttachmentOf,
		SetTagsOperation:    "CreateTags",
		RemoveTagsOperation: "DeleteTags",
		ObservedARN:         func(a *object) string { return a.Status.AtProvider.ARN },
		Status:              func(a *object) any { return &a.Status },
		NewExternal: func(p pass) lifecycle.External[memory] {
			return &external{pass: p, stateDigests: stateDigests, vpcSubnets: vpcSubnets, associations: associations, gatewayReads: gatewayReads}
		},
		ConnectionDetails: func(a *object) managed.ConnectionDetails {
			return managed.ConnectionDetails{"id": []byte(a.Status.AtProvider.ID)}
		},
	}
}
