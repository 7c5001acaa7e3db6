// Package v1alpha1 holds the provider's configs, and the types that all managed kinds share.
//
// +kubebuilder:object:generate=true
// +groupName=aws.steady.crossplane.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API group and version of this package, and its kinds.
var (
	SchemeGroupVersion = schema.GroupVersion{Group: "aws.steady.crossplane.io", Version: "v1alpha1"}

	ProviderConfigGroupVersionKind        = SchemeGroupVersion.WithKind("ProviderConfig")
	ClusterProviderConfigGroupVersionKind = SchemeGroupVersion.WithKind("ClusterProviderConfig")
	ProviderConfigUsageGroupVersionKind   = SchemeGroupVersion.WithKind("ProviderConfigUsage")
)

// AddToScheme adds this package's kinds to a scheme.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(SchemeGroupVersion,
		&ProviderConfig{}, &ProviderConfigList{},
		&ClusterProviderConfig{}, &ClusterProviderConfigList{},
		&ProviderConfigUsage{}, &ProviderConfigUsageList{},
	)
	metav1.AddToGroupVersion(s, SchemeGroupVersion)
	return nil
}
