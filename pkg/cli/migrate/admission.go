package migrate

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/crds"
)

// refusalsOf says what the API server would refuse in an object's spec. The peers' schemas
// admit far more than ours.
func refusalsOf(o client.Object) ([]string, error) {
	kind := o.GetObjectKind().GroupVersionKind().Kind
	whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return nil, err
	}
	refusals := crds.Refusals(kind, whole["spec"])
	if addon, ok := o.(*eksv1alpha1.Addon); ok {
		if i := slices.IndexFunc(addon.Spec.ForProvider.PodIdentityAssociation, hasNoRole); i >= 0 {
			refusals = append(refusals, fmt.Sprintf("spec.forProvider.podIdentityAssociation[%d] has no roleArn", i))
		}
	}
	return refusals, nil
}

func hasNoRole(a eksv1alpha1.PodIdentityAssociation) bool {
	return a.RoleARN == "" && a.RoleARNRef == nil && a.RoleARNSelector == nil
}
