// Package v1alpha1 holds the TransitGatewayVPCAttachment kind.
//
// +kubebuilder:object:generate=true
// +groupName=ec2.steady.crossplane.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API group and version of this package, and its kinds.
var (
	SchemeGroupVersion = schema.GroupVersion{Group: "ec2.steady.crossplane.io", Version: "v1alpha1"}

	TransitGatewayVPCAttachmentGroupVersionKind = SchemeGroupVersion.WithKind("TransitGatewayVPCAttachment")
)

// AddToScheme adds this package's kinds to a scheme.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(SchemeGroupVersion,
		&TransitGatewayVPCAttachment{}, &TransitGatewayVPCAttachmentList{},
	)
	metav1.AddToGroupVersion(s, SchemeGroupVersion)
	return nil
}
