// Package attachment manages the attachments of VPCs to transit gateways.
package attachment

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const operationDelete = "DeleteTransitGatewayVpcAttachment"

type (
	object         = ec2v1alpha1.TransitGatewayVPCAttachment
	parameters     = ec2v1alpha1.TransitGatewayVPCAttachmentParameters
	observation    = ec2v1alpha1.TransitGatewayVPCAttachmentObservation
	association    = ec2v1alpha1.Association
	gateway        = ec2v1alpha1.TransitGateway
	reconcileInput = lifecycle.Input[*object]
	action         = lifecycle.Action[memory]
)

// Setup adds the TransitGatewayVPCAttachment controller to a manager.
func Setup(ctx context.Context, mgr manager.Manager, o lifecycle.Options) error {
	return lifecycle.Setup(ctx, mgr, o, newKind(o.Timers))
}

// NewReconciler returns the reconciler of that controller, without its watches and work queue.
func NewReconciler(ctx context.Context, mgr manager.Manager, o lifecycle.Options, out lifecycle.Outlets) (reconcile.Reconciler, error) {
	return lifecycle.NewReconciler(ctx, mgr, o, out, newKind(o.Timers))
}

// NewPreviewer returns the function that forecasts what the controller would do about an object.
func NewPreviewer(o lifecycle.PreviewOptions) lifecycle.Previewer {
	return lifecycle.NewPreviewer(o, newKind(o.Clock))
}

func newKind(timers clock.PassiveClock) lifecycle.Kind[*object, memory] {
	stateDigests, vpcSubnets := batch.NewReader[string](timers), batch.NewReader[[]subnet](timers)
	associations, gatewayReads := batch.NewReader[association](timers), expiring.New(timers)
	ownerTags := batch.NewReader[map[string]string](timers)
	return lifecycle.Kind[*object, memory]{
		GroupVersionKind:    ec2v1alpha1.TransitGatewayVPCAttachmentGroupVersionKind,
		SecondConfigField:   "gatewayOwner",
		Visibility:          5 * time.Minute,
		KubectlName:         "tgwattach",
		DeleteOperation:     operationDelete,
		NamesResourceOf:     namesAttachmentOf,
		SetTagsOperation:    "CreateTags",
		RemoveTagsOperation: "DeleteTags",
		ObservedARN:         func(a *object) string { return a.Status.AtProvider.ARN },
		Status:              func(a *object) any { return &a.Status },
		Heritage:            memory.heritage,
		Unfinished:          func(m memory) bool { return m.currentMove().open() },
		Caches: map[string]expiring.Sweepable{
			"attachment_states": stateDigests, "vpc_subnets": vpcSubnets, "attachment_associations": associations, "gateways": gatewayReads,
			"gateway_owner_tags": ownerTags,
		},
		NewExternal: func(in reconcileInput) lifecycle.External[memory] {
			return &external{
				reconcileInput: in, stateDigests: stateDigests, vpcSubnets: vpcSubnets, associations: associations, ownerTags: ownerTags, gatewayReads: gatewayReads,
			}
		},
		ConnectionDetails: func(a *object) managed.ConnectionDetails {
			return managed.ConnectionDetails{"id": []byte(a.Status.AtProvider.ID)}
		},
	}
}
