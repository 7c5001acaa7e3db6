package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// AddonStatus is the observed state of an Addon.
type AddonStatus struct {
	v1alpha1.ManagedStatus `json:",inline"`

	// The add-on as AWS shows it.
	// +optional
	// +structType=atomic
	AtProvider AddonObservation `json:"atProvider,omitzero"`

	// The versions that AWS offers for the cluster. Absent if they cannot be read.
	// +optional
	Versions *AddonVersions `json:"versions,omitempty"`

	// What an upgrade waits for, and how the add-on has fared as a canary.
	// +optional
	Rollout RolloutStatus `json:"rollout,omitzero"`
}

// AddonVersions are the versions of an add-on that AWS offers for its cluster.
type AddonVersions struct {
	// The cluster's Kubernetes version.
	Kubernetes string `json:"kubernetes"`

	// The cluster's EKS platform version.
	// +optional
	Platform string `json:"platform,omitempty"`

	// AWS's default version.
	// +optional
	Default string `json:"default,omitempty"`

	// The newest version that is no preview. For a Marketplace add-on, the default.
	// +optional
	Latest string `json:"latest,omitempty"`

	// The version that the provider moves to, waits to move to, or stays at. Absent
	// while addonVersion is unset.
	// +optional
	Target string `json:"target,omitempty"`

	// The latest version, if that would be an upgrade of the installed one.
	// +optional
	Upgrade string `json:"upgrade,omitempty"`

	// False if AWS does not offer the installed or the pinned version for the cluster.
	// +optional
	Compatible *bool `json:"compatible,omitempty"`

	// What AWS offers for the next minor version of Kubernetes. Check it before you
	// upgrade the cluster.
	// +optional
	Next *NextVersions `json:"next,omitempty"`
}

// NextVersions say how an add-on would fare after an upgrade of its cluster.
type NextVersions struct {
	// The minor version of Kubernetes after the cluster's.
	Kubernetes string `json:"kubernetes"`

	// Whether AWS offers the installed version for it.
	InstalledOffered bool `json:"installedOffered"`

	// AWS's default version for it. It is absent if AWS has none yet.
	// +optional
	Default string `json:"default,omitempty"`
}

// AddonObservation is an add-on as AWS shows it.
type AddonObservation struct {
	// The external name: cluster:addon.
	// +optional
	ID string `json:"id,omitempty"`

	// The add-on's ARN.
	// +optional
	ARN string `json:"arn,omitempty"`

	// The add-on's name.
	// +optional
	AddonName string `json:"addonName,omitempty"`

	// The cluster's name.
	// +optional
	// +kubebuilder:validation:MaxLength=100
	ClusterName string `json:"clusterName,omitempty"`

	// AWS's state, such as CREATING, ACTIVE, DEGRADED or UPDATE_FAILED.
	// +optional
	Status string `json:"status,omitempty"`

	// What is wrong with the add-on. Absent while it is healthy.
	// +optional
	Health *AddonHealth `json:"health,omitempty"`

	// The add-on's version.
	// +optional
	AddonVersion string `json:"addonVersion,omitempty"`

	// The configuration, as AWS stores it, up to 128 KiB.
	// +optional
	ConfigurationValues string `json:"configurationValues,omitempty"`

	// The IAM role of the add-on's service account.
	// +optional
	ServiceAccountRoleARN string `json:"serviceAccountRoleArn,omitempty"`

	// The add-on's EKS Pod Identity associations: the first 50.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	PodIdentityAssociation []PodIdentityAssociation `json:"podIdentityAssociation,omitempty"`

	// Where the add-on is installed.
	// +optional
	NamespaceConfig *NamespaceConfig `json:"namespaceConfig,omitempty"`

	// When the add-on was created.
	// +optional
	CreatedAt *metav1.Time `json:"createdAt,omitempty"`

	// When it was last changed.
	// +optional
	ModifiedAt *metav1.Time `json:"modifiedAt,omitempty"`

	// The latest update that the provider started.
	// +optional
	LastUpdate *AddonUpdate `json:"lastUpdate,omitempty"`

	// All of its tags.
	// +optional
	Tags map[string]string `json:"tags,omitempty"`
}

// AddonHealth is what is wrong with an add-on.
type AddonHealth struct {
	// The issues that AWS reports: the first 10, by code.
	// +listType=atomic
	Issues []Issue `json:"issues"`
}

// An AddonUpdate is an update of an add-on.
type AddonUpdate struct {
	// AWS's ID for the update.
	ID string `json:"id"`

	// InProgress, Successful, Failed or Cancelled; Unknown if AWS has lost it.
	Status string `json:"status"`

	// Why it failed: the first 10 errors, by code.
	// +optional
	// +listType=atomic
	Errors []Issue `json:"errors,omitempty"`
}

// An Issue is a problem in AWS's words.
type Issue struct {
	// AWS's code, such as ConfigurationConflict.
	Code string `json:"code"`

	// AWS's message, up to 2 KiB.
	// +optional
	Message string `json:"message,omitempty"`

	// The resources concerned: the first 10.
	// +optional
	// +listType=atomic
	ResourceIDs []string `json:"resourceIds,omitempty"`
}
