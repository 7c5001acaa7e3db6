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
	AtProvider TransitGatewayVPCAttachmentObservation `json:"atProvider,omitzero"`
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

	// When it was created.
	// +optional
	CreationTime *metav1.Time `json:"creationTime,omitempty"`

	// All of its tags.
	// +optional
	Tags map[string]string `json:"tags,omitempty"`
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
