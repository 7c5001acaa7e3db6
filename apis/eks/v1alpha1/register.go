// Package v1alpha1 holds the Addon kind.
//
// +kubebuilder:object:generate=true
// +groupName=eks.steady.crossplane.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API group and version of this package, and its kinds.
var (
	SchemeGroupVersion = schema.GroupVersion{Group: "eks.steady.crossplane.io", Version: "v1alpha1"}

	AddonGroupVersionKind = SchemeGroupVersion.WithKind("Addon")
)

// AddToScheme adds this package's kinds to a scheme.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(SchemeGroupVersion,
		&Addon{}, &AddonList{},
	)
	metav1.AddToGroupVersion(s, SchemeGroupVersion)
	return nil
}
