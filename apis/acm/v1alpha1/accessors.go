package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

var (
	_ v1alpha1.Managed          = &Certificate{}
	_ v1alpha1.SecondConfigUser = &Certificate{}
	_ resource.ManagedList      = &CertificateList{}
)

// GetRegion returns the AWS region.
func (c *Certificate) GetRegion() string { return string(c.Spec.ForProvider.Region) }

// GetTags returns the tags that the spec asks for.
func (c *Certificate) GetTags() map[string]string { return c.Spec.ForProvider.Tags }

// GetObservedID returns the ID that status last showed.
func (c *Certificate) GetObservedID() string { return c.Status.AtProvider.ID }

// GetManagedStatus returns the part of the status that all kinds share.
func (c *Certificate) GetManagedStatus() *v1alpha1.ManagedStatus { return &c.Status.ManagedStatus }

// GetCondition returns the condition of a type.
func (c *Certificate) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return c.Status.GetCondition(t)
}

// SetConditions sets conditions.
func (c *Certificate) SetConditions(conditions ...xpv2.Condition) {
	c.Status.SetConditions(conditions...)
}

// GetManagementPolicies returns the management policies.
func (c *Certificate) GetManagementPolicies() xpv2.ManagementPolicies {
	return c.Spec.ManagementPolicies
}

// GetDeletionPolicy returns the deletion policy.
func (c *Certificate) GetDeletionPolicy() xpv2.DeletionPolicy { return c.Spec.DeletionPolicy }

// SetManagementPolicies sets the management policies.
func (c *Certificate) SetManagementPolicies(p xpv2.ManagementPolicies) { c.Spec.ManagementPolicies = p }

// GetProviderConfigReference returns the reference to the config.
func (c *Certificate) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return c.Spec.ProviderConfigReference
}

// SetProviderConfigReference sets the reference to the config.
func (c *Certificate) SetProviderConfigReference(ref *xpv2.ProviderConfigReference) {
	c.Spec.ProviderConfigReference = ref
}

// GetSecondConfigReference returns the reference to the config for Route 53, if it has its own.
func (c *Certificate) GetSecondConfigReference() *xpv2.ProviderConfigReference {
	if dns := c.Spec.ForProvider.DNSValidation; dns != nil {
		return (*xpv2.ProviderConfigReference)(dns.Route53.ProviderConfigRef)
	}
	return nil
}

// GetWriteConnectionSecretToReference returns the reference to the connection Secret.
func (c *Certificate) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return c.Spec.WriteConnectionSecretToReference
}

// SetWriteConnectionSecretToReference sets the reference to the connection Secret.
func (c *Certificate) SetWriteConnectionSecretToReference(ref *xpv2.LocalSecretReference) {
	c.Spec.WriteConnectionSecretToReference = ref
}

// GetLastHandledReconcileAt returns the last reconcile request that was handled.
func (c *Certificate) GetLastHandledReconcileAt() string { return c.Status.LastHandledReconcileAt }

// SetLastHandledReconcileAt records a reconcile request as handled.
func (c *Certificate) SetLastHandledReconcileAt(token string) {
	c.Status.LastHandledReconcileAt = token
}

// GetItems returns the items of the list.
func (l *CertificateList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}

// UsesSecondConfigForDNS marks the Certificate as a v1alpha1.DNSConfigUser.
func (*Certificate) UsesSecondConfigForDNS() {}
