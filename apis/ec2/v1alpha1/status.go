package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// TransitGatewayVPCAttachmentStatus is the observed state of an attachment.
type TransitGatewayVPCAttachmentStatus struct {
	v1alpha1.ManagedStatus `json:",inline"`

	// The attachment as AWS shows it.
	// +optional
	// +structType=atomic
	AtProvider TransitGatewayVPCAttachmentObservation `json:"atProvider,omitzero"`

	// A move between route tables that has begun and not ended.
	// +optional
	Move *Move `json:"move,omitempty"`
}

// A Move is a change of association. The attachment is in no route table in the middle of it.
type Move struct {
	// The table that the attachment goes back to if it cannot join the new one.
	// +optional
	From string `json:"from,omitempty"`

	// The new table.
	To string `json:"to"`

	// The config of the gateway's owner. The move ends with it even if gatewayOwner is edited or removed.
	// +optional
	ProviderConfigRef *v1alpha1.ConfigReference `json:"providerConfigRef,omitempty"`
}

// TransitGatewayVPCAttachmentObservation is an attachment as AWS shows it.
type TransitGatewayVPCAttachmentObservation struct {
	AttachmentOptions `json:",inline"`

	// The attachment's ID.
	// +optional
	ID string `json:"id,omitempty"`

	// The attachment's ARN.
	// +optional
	ARN string `json:"arn,omitempty"`

	// AWS's state, such as pendingAcceptance, pending, available or modifying.
	// +optional
	State string `json:"state,omitempty"`

	// The transit gateway.
	// +optional
	TransitGatewayID string `json:"transitGatewayId,omitempty"`

	// The VPC.
	// +optional
	VPCID string `json:"vpcId,omitempty"`

	// The account that owns the VPC.
	// +optional
	VPCOwnerID string `json:"vpcOwnerId,omitempty"`

	// The attached subnets, sorted.
	// +optional
	// +listType=atomic
	SubnetIDs []string `json:"subnetIds,omitempty"`

	// The attached subnets with their zones.
	// +optional
	// +listType=atomic
	Subnets []Subnet `json:"subnets,omitempty"`

	// The zones that can reach the gateway, sorted.
	// +optional
	// +listType=atomic
	AvailabilityZones []string `json:"availabilityZones,omitempty"`

	// Whether it is associated with the gateway's default route table. Read only
	// while the spec sets the field of this name.
	// +optional
	TransitGatewayDefaultRouteTableAssociation *bool `json:"transitGatewayDefaultRouteTableAssociation,omitempty"`

	// Whether it propagates to the gateway's default route table. Read only while
	// the spec sets the field of this name.
	// +optional
	TransitGatewayDefaultRouteTablePropagation *bool `json:"transitGatewayDefaultRouteTablePropagation,omitempty"`

	// Its gateway. Read only while the spec has a route table field, or an acceptance is due.
	// +optional
	TransitGateway *TransitGateway `json:"transitGateway,omitempty"`

	// The table that routes its traffic, if it has one. Read along with transitGateway.
	// +optional
	Association *Association `json:"association,omitempty"`

	// The route tables that learn its routes, sorted. Read only while the spec has a
	// propagation field, and only as the gateway's owner.
	// +optional
	// +listType=atomic
	Propagations []Propagation `json:"propagations,omitempty"`

	// When it was created.
	// +optional
	CreationTime *metav1.Time `json:"creationTime,omitempty"`

	// All of its tags.
	// +optional
	Tags map[string]string `json:"tags,omitempty"`

	// The tags that the gateway's owner sees. Read only under gatewayOwner.tags.
	// +optional
	GatewayOwnerTags map[string]string `json:"gatewayOwnerTags,omitempty"`
}

// A Subnet is a subnet and its zone.
type Subnet struct {
	// The subnet's ID.
	ID string `json:"id"`

	// The zone's name in this account, such as us-west-1a.
	AvailabilityZone string `json:"availabilityZone"`

	// The zone's ID, which is the same in all accounts.
	AvailabilityZoneID string `json:"availabilityZoneId"`
}

// A TransitGateway is what an attachment depends on of its gateway. Of one that is no
// longer shared, only the owner is known.
type TransitGateway struct {
	// The account that owns it.
	OwnerID string `json:"ownerId"`

	// Whether a new attachment is associated with the default association route table.
	// +optional
	DefaultRouteTableAssociation Switch `json:"defaultRouteTableAssociation,omitempty"`

	// The gateway's default association route table.
	// +optional
	AssociationDefaultRouteTableID string `json:"associationDefaultRouteTableId,omitempty"`

	// Whether a new attachment propagates to the default propagation route table.
	// +optional
	DefaultRouteTablePropagation Switch `json:"defaultRouteTablePropagation,omitempty"`

	// The gateway's default propagation route table.
	// +optional
	PropagationDefaultRouteTableID string `json:"propagationDefaultRouteTableId,omitempty"`
}

// An Association is that of an attachment with a route table, or else a policy table.
type Association struct {
	// The route table.
	// +optional
	RouteTableID string `json:"routeTableId,omitempty"`

	// The policy table.
	// +optional
	PolicyTableID string `json:"policyTableId,omitempty"`

	// AWS's state: associating, associated or disassociating.
	State string `json:"state"`
}

// A Propagation is that of an attachment to a route table.
type Propagation struct {
	// The route table.
	RouteTableID string `json:"routeTableId"`

	// AWS's state: enabling, enabled or disabling.
	State string `json:"state"`
}
