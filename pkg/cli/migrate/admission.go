package migrate

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/crds"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
)

// refusalsOf says what the API server would refuse in an object's spec. The peers' schemas
// admit far more than ours.
func refusalsOf(o client.Object) ([]string, error) {
	kind := o.GetObjectKind().GroupVersionKind().Kind
	whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return nil, err
	}
	s, err := schema.Compile(crds.Text(kind))
	if err != nil {
		return nil, err
	}

	var refusals []string
	data := fields{"spec": whole["spec"]}
	for _, v := range s.Violations(data) {
		refusals = append(refusals, v.Path[1:]+" "+v.Problem)
	}
	for _, path := range crds.Of(kind).Repeats(data) {
		refusals = append(refusals, path[1:]+" has an entry twice")
	}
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
