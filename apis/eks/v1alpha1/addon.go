package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// The values of addonVersion that follow the cluster's Kubernetes version.
const (
	VersionDefault = "default"
	VersionLatest  = "latest"
)

// An Addon is an add-on of an EKS cluster. Its external name is cluster:addon;
// its ARN is accepted too.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=eksaddon,categories={crossplane,managed,steady}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".status.atProvider.id"
// +kubebuilder:printcolumn:name="VERSION",type=string,JSONPath=".status.atProvider.addonVersion"
// +kubebuilder:printcolumn:name="UPGRADE",type=string,JSONPath=".status.versions.upgrade"
// +kubebuilder:printcolumn:name="WAITING",type=string,JSONPath=".status.rollout.waitingFor"
// +kubebuilder:printcolumn:name="COMPATIBLE",type=boolean,JSONPath=".status.versions.compatible"
// +kubebuilder:printcolumn:name="STATE",type=string,JSONPath=".status.atProvider.status"
// +kubebuilder:printcolumn:name="ISSUE",type=string,JSONPath=".status.atProvider.health.issues[0].code"
// +kubebuilder:printcolumn:name="REGION",type=string,JSONPath=".spec.forProvider.region",priority=1
// +kubebuilder:printcolumn:name="KUBERNETES",type=string,JSONPath=".status.versions.kubernetes",priority=1
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?addonName.hasValue() || (oldSelf.spec.forProvider.?addonName.hasValue() && self.spec.forProvider.addonName == oldSelf.spec.forProvider.addonName) || (has(oldSelf.status.atProvider.addonName) && self.spec.forProvider.addonName == oldSelf.status.atProvider.addonName)",fieldPath=".spec.forProvider.addonName",message="AWS cannot change this once the add-on exists: use the value in status.atProvider, or create another add-on"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?clusterName.hasValue() || (oldSelf.spec.forProvider.?clusterName.hasValue() && self.spec.forProvider.clusterName == oldSelf.spec.forProvider.clusterName) || (has(oldSelf.status.atProvider.clusterName) && ('/' + self.spec.forProvider.clusterName).endsWith('/' + oldSelf.status.atProvider.clusterName))",fieldPath=".spec.forProvider.clusterName",message="AWS cannot change this once the add-on exists: use the value in status.atProvider, or create another add-on"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?namespaceConfig.hasValue() || (oldSelf.spec.forProvider.?namespaceConfig.hasValue() && self.spec.forProvider.namespaceConfig == oldSelf.spec.forProvider.namespaceConfig) || (has(oldSelf.status.atProvider.namespaceConfig) && self.spec.forProvider.namespaceConfig.__namespace__ == oldSelf.status.atProvider.namespaceConfig.__namespace__)",fieldPath=".spec.forProvider.namespaceConfig",message="AWS cannot change this once the add-on exists: use the value in status.atProvider, or create another add-on"
type Addon struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state. The provider never writes it.
	Spec AddonSpec `json:"spec"`

	// The observed state. Until the first reconcile, observedGeneration is -1,
	// so that no tool reports the resource as ready.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status AddonStatus `json:"status,omitzero"`
}

// AddonSpec is the desired state of an Addon.
type AddonSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// The add-on in AWS. A field that is unset is not managed.
	ForProvider AddonParameters `json:"forProvider"`

	// Orphan keeps the resource in AWS when the object is deleted, whatever managementPolicies say.
	// With Delete, or if this is unset, managementPolicies decide.
	// +optional
	DeletionPolicy xpv2.DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// A ConflictMode says what EKS does about fields that were changed inside the
// cluster: fail (NONE), reset them (OVERWRITE) or keep them (PRESERVE).
//
// +kubebuilder:validation:Enum=NONE;OVERWRITE;PRESERVE
type ConflictMode string

// AddonParameters describe an add-on in AWS.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.configuration) && has(self.configurationValues))",message="set configuration or configurationValues, not both"
type AddonParameters struct {
	// The AWS region, such as us-east-1. It cannot be changed.
	Region v1alpha1.Region `json:"region"`

	// The add-on, such as vpc-cni or coredns. Needed unless the external name is set.
	// +optional
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:Pattern=`^[0-9A-Za-z][\w.-]*$`
	AddonName string `json:"addonName,omitempty"`

	// The cluster's name or ARN. This, its ref or its selector is needed unless
	// the external name is set.
	// +optional
	// +kubebuilder:validation:MaxLength=200
	// +kubebuilder:validation:Pattern=`^(arn:aws[a-z-]*:eks:[a-z0-9-]+:\d{12}:cluster/)?[0-9A-Za-z][\w-]{0,99}$`
	ClusterName string `json:"clusterName,omitempty"`

	// Names another provider's EKS Cluster. It takes precedence over clusterName.
	// +optional
	ClusterNameRef *v1alpha1.Reference `json:"clusterNameRef,omitempty"`

	// Selects another provider's EKS Cluster. It takes precedence over the ref.
	// +optional
	ClusterNameSelector *v1alpha1.Selector `json:"clusterNameSelector,omitempty"`

	// A version such as v1.19.0-eksbuild.1, or one of the keywords default and latest.
	// The keywords follow what AWS offers for the cluster, and downgrade only after a
	// rollback of the cluster. For a Marketplace add-on, whose versions have no order,
	// both mean AWS's default. vpc-cni and eks-pod-identity-agent always move one minor
	// version at a time.
	// +optional
	// +kubebuilder:validation:MaxLength=100
	AddonVersion string `json:"addonVersion,omitempty"`

	// Delays upgrades until other Addons have proven the version, or until a maintenance
	// window opens. It never delays a downgrade or another edit.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`

	// The configuration as JSON or YAML text, compared with AWS's by meaning.
	// {} resets it. Blank text, like removing the field, resets nothing.
	// +optional
	ConfigurationValues string `json:"configurationValues,omitempty"`

	// The configuration as an object, so that a Composition can patch one key.
	// {} resets it.
	// +optional
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Configuration *runtime.RawExtension `json:"configuration,omitempty"`

	// The IAM role of the add-on's service account (IRSA). "" removes the role.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^(arn:aws[a-z-]*:iam::\d{12}:role/\S+)?$`
	ServiceAccountRoleARN *string `json:"serviceAccountRoleArn,omitempty"`

	// Names another provider's IAM Role. It takes precedence over the ARN.
	// +optional
	ServiceAccountRoleARNRef *v1alpha1.Reference `json:"serviceAccountRoleArnRef,omitempty"`

	// Selects another provider's IAM Role. It takes precedence over the ref.
	// +optional
	ServiceAccountRoleARNSelector *v1alpha1.Selector `json:"serviceAccountRoleArnSelector,omitempty"`

	// All of the add-on's EKS Pod Identity associations. [] removes them. A change
	// restarts the add-on's pods.
	// +optional
	// +listType=map
	// +listMapKey=serviceAccount
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:XValidation:rule="has(self.roleArn) || has(self.roleArnRef) || has(self.roleArnSelector)",message="set roleArn, roleArnRef or roleArnSelector"
	PodIdentityAssociation []PodIdentityAssociation `json:"podIdentityAssociation,omitzero"`

	// Where the add-on is installed. It cannot be changed afterwards.
	// +optional
	NamespaceConfig *NamespaceConfig `json:"namespaceConfig,omitempty"`

	// Whether deleting the add-on leaves its software running in the cluster.
	// The default is false only if this object installed the software: it created the
	// add-on without OVERWRITE, that succeeded, and the add-on is not coredns,
	// kube-proxy or vpc-cni, which EKS installs itself. Otherwise the default is true.
	// +optional
	Preserve *bool `json:"preserve,omitempty"`

	// The default for resolveConflictsOnCreate and resolveConflictsOnUpdate.
	// Default: NONE.
	// +optional
	ResolveConflicts ConflictMode `json:"resolveConflicts,omitempty"`

	// What a create does about an installation that is in the cluster already:
	// NONE and PRESERVE fail on a conflict, OVERWRITE takes it over.
	// +optional
	ResolveConflictsOnCreate ConflictMode `json:"resolveConflictsOnCreate,omitempty"`

	// What an update does about edits made inside the cluster: NONE fails,
	// OVERWRITE resets them, PRESERVE keeps them.
	// +optional
	ResolveConflictsOnUpdate ConflictMode `json:"resolveConflictsOnUpdate,omitempty"`

	// AWS tags. Tags that others set are left alone.
	// +optional
	Tags v1alpha1.Tags `json:"tags,omitempty"`
}

// A PodIdentityAssociation gives one of the add-on's service accounts a role.
type PodIdentityAssociation struct {
	// The service account's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ServiceAccount string `json:"serviceAccount"`

	// The IAM role's ARN.
	// +optional
	RoleARN v1alpha1.RoleARN `json:"roleArn,omitempty"`

	// Names another provider's IAM Role. It takes precedence over the ARN. Never set in status.
	// +optional
	RoleARNRef *v1alpha1.Reference `json:"roleArnRef,omitempty"`

	// Selects another provider's IAM Role. It takes precedence over the ref. Never set in status.
	// +optional
	RoleARNSelector *v1alpha1.Selector `json:"roleArnSelector,omitempty"`
}

// NamespaceConfig says where an add-on is installed.
type NamespaceConfig struct {
	// A namespace of the EKS cluster.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`
}

// AddonList is a list of Addon objects.
//
// +kubebuilder:object:root=true
type AddonList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Addon `json:"items"`
}
