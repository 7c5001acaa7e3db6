// Package apis holds the Kubernetes API of provider-aws-steady.
package apis

import (
	"k8s.io/apimachinery/pkg/runtime"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// AddToScheme adds all of the provider's kinds to a scheme.
func AddToScheme(s *runtime.Scheme) error {
	builder := runtime.NewSchemeBuilder(
		v1alpha1.AddToScheme,
		acmv1alpha1.AddToScheme,
		ec2v1alpha1.AddToScheme,
		eksv1alpha1.AddToScheme,
	)
	return builder.AddToScheme(s)
}
