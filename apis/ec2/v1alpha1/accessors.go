package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

var (
	_ v1alpha1.Managed          = &TransitGatewayVPCAttachment{}
	_ v1alpha1.SecondConfigUser = &TransitGatewayVPCAttachment{}
	_ resource.ManagedList      = &TransitGatewayVPCAttachmentList{}
)

// GetRegion returns the AWS region.
func (a *TransitGatewayVPCAttachment) GetRegion() string { return string(a.Spec.ForProvider.Region) }

// GetTags returns the tags that the spec asks for.
func (a *TransitGatewayVPCAttachment) GetTags() map[string]string { return a.Spec.ForProvider.Tags }

// GetObservedID returns the ID that status last showed.
func (a *TransitGatewayVPCAttachment) GetObservedID() string { return a.Status.AtProvider.ID }

// GetManagedStatus returns the part of the status that all kinds share.
func (a *TransitGatewayVPCAttachment) GetManagedStatus() *v1alpha1.ManagedStatus {
	return &a.Status.ManagedStatus
}

// GetCondition returns the condition of a type.
func (a *TransitGatewayVPCAttachment) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return a.Status.GetCondition(t)
}

// SetConditions sets conditions.
func (a *TransitGatewayVPCAttachment) SetConditions(conditions ...xpv2.Condition) {
	a.Status.SetConditions(conditions...)
}

// GetManagementPolicies returns the management policies.
func (a *TransitGatewayVPCAttachment) GetManagementPolicies() xpv2.ManagementPolicies {
	return a.Spec.ManagementPolicies
}

// GetDeletionPolicy returns the deletion policy.
func (a *TransitGatewayVPCAttachment) GetDeletionPolicy() xpv2.DeletionPolicy {
	return a.Spec.DeletionPolicy
}

// SetManagementPolicies sets the management policies.
func (a *TransitGatewayVPCAttachment) SetManagementPolicies(p xpv2.ManagementPolicies) {
	a.Spec.ManagementPolicies = p
}

// GetProviderConfigReference returns the reference to the config.
func (a *TransitGatewayVPCAttachment) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return a.Spec.ProviderConfigReference
}

// SetProviderConfigReference sets the reference to the config.
func (a *TransitGatewayVPCAttachment) SetProviderConfigReference(ref *xpv2.ProviderConfigReference) {
	a.Spec.ProviderConfigReference = ref
}

// GetSecondConfigReference returns the reference to the config of the gateway's owner, if there is one.
func (a *TransitGatewayVPCAttachment) GetSecondConfigReference() *xpv2.ProviderConfigReference {
	if move := a.Status.Move; move != nil && move.ProviderConfigRef != nil {
		return (*xpv2.ProviderConfigReference)(move.ProviderConfigRef)
	}
	if owner := a.Spec.ForProvider.GatewayOwner; owner != nil {
		return (*xpv2.ProviderConfigReference)(&owner.ProviderConfigRef)
	}
	return nil
}

// GetWriteConnectionSecretToReference returns the reference to the connection Secret.
func (a *TransitGatewayVPCAttachment) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return a.Spec.WriteConnectionSecretToReference
}

// SetWriteConnectionSecretToReference sets the reference to the connection Secret.
func (a *TransitGatewayVPCAttachment) SetWriteConnectionSecretToReference(ref *xpv2.LocalSecretReference) {
	a.Spec.WriteConnectionSecretToReference = ref
}

// GetLastHandledReconcileAt returns the last reconcile request that was handled.
func (a *TransitGatewayVPCAttachment) GetLastHandledReconcileAt() string {
	return a.Status.LastHandledReconcileAt
}

// SetLastHandledReconcileAt records a reconcile request as handled.
func (a *TransitGatewayVPCAttachment) SetLastHandledReconcileAt(token string) {
	a.Status.LastHandledReconcileAt = token
}

// GetItems returns the items of the list.
func (l *TransitGatewayVPCAttachmentList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}
