package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Reference names an object of another provider.
type Reference struct {
	// The object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// The object's namespace. Default: this resource's own, and the
	// cluster-scoped kinds. Another one needs the operator's permission.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// When to resolve. Default: on every change.
	// +optional
	Policy *ReferencePolicy `json:"policy,omitempty"`
}

// A Selector selects objects of another provider. All of its terms must hold.
//
// +kubebuilder:validation:XValidation:rule="size(self.?matchLabels.orValue({})) > 0 || size(self.?matchExpressions.orValue([])) > 0 || self.?matchControllerRef.orValue(false)",message="an empty selector would match everything: set matchLabels, matchExpressions or matchControllerRef"
type Selector struct {
	// Labels that an object must have.
	// +optional
	MatchLabels map[string]string `json:"matchLabels,omitempty"`

	// Requirements that an object's labels must meet.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self.all(e, size(e.?values.orValue([])) > 0 ? e.operator in ['In', 'NotIn'] : e.operator in ['Exists', 'DoesNotExist'])",message="operator must be In or NotIn with values, or Exists or DoesNotExist without"
	MatchExpressions []metav1.LabelSelectorRequirement `json:"matchExpressions,omitempty"`

	// Selects only objects with the same controller as this resource, such as
	// those of the same composite.
	// +optional
	MatchControllerRef bool `json:"matchControllerRef,omitempty"`

	// The namespace to search. Default: this resource's own, and the
	// cluster-scoped kinds. Another one needs the operator's permission.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// When to resolve. Default: on every change.
	// +optional
	Policy *ReferencePolicy `json:"policy,omitempty"`
}

// A ReferencePolicy says when a reference or selector is resolved.
type ReferencePolicy struct {
	// Always, the default, follows the targets. IfNotPresent keeps the result
	// that AWS has until the reference or selector itself is edited.
	// +optional
	// +kubebuilder:validation:Enum=Always;IfNotPresent
	Resolve xpv2.ResolvePolicy `json:"resolve,omitempty"`

	// Accepted so that other providers' manifests apply. Under both values, a
	// reference that does not resolve holds only the change that needs it.
	// +optional
	// +kubebuilder:validation:Enum=Required;Optional
	Resolution xpv2.ResolutionPolicy `json:"resolution,omitempty"`
}

// A ResolvedReference shows what a reference or selector resolved to.
type ResolvedReference struct {
	// The field of spec.forProvider, such as subnetIdSelector.
	Field string `json:"field"`

	// What it matched.
	// +optional
	// +listType=atomic
	Targets []ResolvedTarget `json:"targets,omitempty"`
}

// A ResolvedTarget is one match of a reference or selector.
type ResolvedTarget struct {
	// The object, as Kind.group/name or Kind.group/namespace/name. Empty for a
	// match by AWS tags.
	// +optional
	Object string `json:"object,omitempty"`

	// Its ID, name or ARN in AWS. Empty while it has none.
	// +optional
	Value string `json:"value,omitempty"`
}
