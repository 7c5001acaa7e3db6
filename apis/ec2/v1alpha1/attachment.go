package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A TransitGatewayVPCAttachment attaches a VPC to a transit gateway, through one
// subnet in each availability zone. Its external name is its ID.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=tgwattach,categories={crossplane,managed,steady}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".status.atProvider.id"
// +kubebuilder:printcolumn:name="STATE",type=string,JSONPath=".status.atProvider.state"
// +kubebuilder:printcolumn:name="ZONES",type=string,JSONPath=".status.atProvider.availabilityZones"
// +kubebuilder:printcolumn:name="VPC",type=string,JSONPath=".status.atProvider.vpcId",priority=1
// +kubebuilder:printcolumn:name="GATEWAY",type=string,JSONPath=".status.atProvider.transitGatewayId",priority=1
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?vpcId.hasValue() || (oldSelf.spec.forProvider.?vpcId.hasValue() && self.spec.forProvider.vpcId == oldSelf.spec.forProvider.vpcId) || (has(oldSelf.status.atProvider.vpcId) && self.spec.forProvider.vpcId == oldSelf.status.atProvider.vpcId)",fieldPath=".spec.forProvider.vpcId",message="AWS cannot change this once the attachment exists: use the value in status.atProvider, or create another attachment"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?transitGatewayId.hasValue() || (oldSelf.spec.forProvider.?transitGatewayId.hasValue() && self.spec.forProvider.transitGatewayId == oldSelf.spec.forProvider.transitGatewayId) || (has(oldSelf.status.atProvider.transitGatewayId) && self.spec.forProvider.transitGatewayId == oldSelf.status.atProvider.transitGatewayId)",fieldPath=".spec.forProvider.transitGatewayId",message="AWS cannot change this once the attachment exists: use the value in status.atProvider, or create another attachment"
type TransitGatewayVPCAttachment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state. The provider never writes it.
	Spec TransitGatewayVPCAttachmentSpec `json:"spec"`

	// The observed state. Until the first reconcile, observedGeneration is -1,
	// so that no tool reports the resource as ready.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status TransitGatewayVPCAttachmentStatus `json:"status,omitzero"`
}

// TransitGatewayVPCAttachmentSpec is the desired state of an attachment.
type TransitGatewayVPCAttachmentSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// The attachment in AWS. A field that is unset is not managed.
	ForProvider TransitGatewayVPCAttachmentParameters `json:"forProvider"`

	// Orphan keeps the resource in AWS when the object is deleted, whatever managementPolicies say.
	// With Delete, or if this is unset, managementPolicies decide.
	// +optional
	DeletionPolicy xpv2.DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// TransitGatewayVPCAttachmentParameters describe an attachment in AWS.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.subnetIdSelector) && has(self.subnetTagSelector))",message="set subnetIdSelector or subnetTagSelector, not both"
// +kubebuilder:validation:XValidation:rule="!self.?transitGatewayDefaultRouteTableAssociation.orValue(false) || !(has(self.associationRouteTableId) || has(self.associationRouteTableIdRef) || has(self.associationRouteTableIdSelector))",message="an attachment has one association: name its route table, or set transitGatewayDefaultRouteTableAssociation to true, not both"
type TransitGatewayVPCAttachmentParameters struct {
	AttachmentOptions `json:",inline"`

	// The AWS region, such as us-west-1. It cannot be changed.
	Region v1alpha1.Region `json:"region"`

	// The transit gateway. This, its ref or its selector is needed to create the
	// attachment, and cannot be changed afterwards.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^tgw-[0-9a-f]{8,17}$`
	TransitGatewayID string `json:"transitGatewayId,omitempty"`

	// Names another provider's TransitGateway. It takes precedence over the ID.
	// +optional
	TransitGatewayIDRef *v1alpha1.Reference `json:"transitGatewayIdRef,omitempty"`

	// Selects another provider's TransitGateway. It takes precedence over the ref.
	// +optional
	TransitGatewayIDSelector *v1alpha1.Selector `json:"transitGatewayIdSelector,omitempty"`

	// The VPC. This, its ref or its selector is needed to create the attachment,
	// and cannot be changed afterwards.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^vpc-[0-9a-f]{8,17}$`
	VPCID string `json:"vpcId,omitempty"`

	// Names another provider's VPC. It takes precedence over the ID.
	// +optional
	VPCIDRef *v1alpha1.Reference `json:"vpcIdRef,omitempty"`

	// Selects another provider's VPC. It takes precedence over the ref.
	// +optional
	VPCIDSelector *v1alpha1.Selector `json:"vpcIdSelector,omitempty"`

	// The subnets, one in each zone. A zone without one cannot reach the gateway.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:Pattern=`^subnet-[0-9a-f]{8,17}$`
	SubnetIDs []string `json:"subnetIds,omitempty"`

	// Names another provider's Subnets. It takes precedence over the IDs.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	SubnetIDRefs []v1alpha1.Reference `json:"subnetIdRefs,omitempty"`

	// Selects another provider's Subnets, and follows them. It takes precedence over the refs. A
	// zone is dropped only after an edit of the selector, or under subnetCount.
	// +optional
	SubnetIDSelector *v1alpha1.Selector `json:"subnetIdSelector,omitempty"`

	// Selects subnets of the VPC by their AWS tags, under the same rules as
	// subnetIdSelector. It takes precedence over the refs.
	// +optional
	SubnetTagSelector *TagSelector `json:"subnetTagSelector,omitempty"`

	// How many subnets must match. The attachment is not created, nor its subnets
	// changed, until exactly this many do; then a zone may be dropped.
	// ---
	// The API server takes 3.0000000000000004 for an integer, and a rule on an integer
	// would refuse 3.0 too.
	// +optional
	// +kubebuilder:validation:Type=number
	// +kubebuilder:validation:Format=""
	// +kubebuilder:validation:XValidation:rule="self == double(int(self))",message="must be a whole number"
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	SubnetCount int32 `json:"subnetCount,omitempty"`

	// Whether the attachment is associated with the gateway's default association
	// route table. An association with another table is never replaced.
	// +optional
	TransitGatewayDefaultRouteTableAssociation *bool `json:"transitGatewayDefaultRouteTableAssociation,omitempty"`

	// Whether the attachment propagates to the gateway's default propagation
	// route table.
	// +optional
	TransitGatewayDefaultRouteTablePropagation *bool `json:"transitGatewayDefaultRouteTablePropagation,omitempty"`

	// Has the provider accept the attachment, and make the route table calls, in the
	// account that owns a shared gateway.
	// +optional
	GatewayOwner *GatewayOwner `json:"gatewayOwner,omitempty"`

	// The route table that routes the VPC's traffic. An edit moves the attachment to
	// another, which is a short outage.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^tgw-rtb-[0-9a-f]{8,17}$`
	AssociationRouteTableID string `json:"associationRouteTableId,omitempty"`

	// Names another provider's TransitGatewayRouteTable. It takes precedence over the ID.
	// +optional
	AssociationRouteTableIDRef *v1alpha1.Reference `json:"associationRouteTableIdRef,omitempty"`

	// Selects another provider's TransitGatewayRouteTable. It takes precedence over the ref. Only an
	// edit of the selector moves the attachment.
	// +optional
	AssociationRouteTableIDSelector *v1alpha1.Selector `json:"associationRouteTableIdSelector,omitempty"`

	// The route tables that learn the VPC's routes. Of those that leave the list, the
	// provider disables only what it has enabled. An empty list drops the last.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=32
	// +kubebuilder:validation:items:Pattern=`^tgw-rtb-[0-9a-f]{8,17}$`
	PropagationRouteTableIDs []string `json:"propagationRouteTableIds,omitzero"`

	// Names another provider's TransitGatewayRouteTables. It takes precedence over the IDs.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	PropagationRouteTableIDRefs []v1alpha1.Reference `json:"propagationRouteTableIdRefs,omitempty"`

	// Selects another provider's TransitGatewayRouteTables, and follows them. It takes precedence over
	// the refs. A table is dropped only after an edit of the selector.
	// +optional
	PropagationRouteTableIDSelector *v1alpha1.Selector `json:"propagationRouteTableIdSelector,omitempty"`

	// AWS tags. Tags that others set are left alone.
	// +optional
	Tags v1alpha1.Tags `json:"tags,omitempty"`
}

// A GatewayOwner is the account that owns a shared transit gateway.
type GatewayOwner struct {
	// That account's config. Whoever may use it may choose their own route table.
	ProviderConfigRef v1alpha1.ConfigReference `json:"providerConfigRef"`

	// The tags that the gateway's owner sees on the attachment, such as Name. AWS keeps
	// each account's tags apart. That config's defaultTags are set with them, and tags
	// that others set are left alone.
	// ---
	// A pointer, so that a GatewayOwner can be compared.
	// +optional
	Tags *v1alpha1.Tags `json:"tags,omitempty"`
}

// A Switch is enable or disable.
//
// +kubebuilder:validation:Enum=enable;disable
type Switch string

// AttachmentOptions are the options of an attachment.
type AttachmentOptions struct {
	// Whether a flow keeps to one zone in both directions, as stateful appliances
	// need. AWS's default is disable.
	// +optional
	ApplianceModeSupport Switch `json:"applianceModeSupport,omitempty"`

	// Whether public DNS names resolve to private addresses across the gateway.
	// AWS's default is enable.
	// +optional
	DNSSupport Switch `json:"dnsSupport,omitempty"`

	// Whether the attachment carries IPv6. AWS's default is disable.
	// +optional
	IPv6Support Switch `json:"ipv6Support,omitempty"`

	// Whether security groups can refer to those of other attached VPCs. AWS's
	// default is enable.
	// +optional
	SecurityGroupReferencingSupport Switch `json:"securityGroupReferencingSupport,omitempty"`
}

// A TagSelector selects AWS resources by their tags.
type TagSelector struct {
	// Tags that a resource must have. Values are compared exactly, with no wildcards.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=50
	MatchTags map[string]string `json:"matchTags"`
}

// TransitGatewayVPCAttachmentList is a list of TransitGatewayVPCAttachment objects.
//
// +kubebuilder:object:root=true
type TransitGatewayVPCAttachmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TransitGatewayVPCAttachment `json:"items"`
}
