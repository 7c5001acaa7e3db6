package addon

import (
	"net/url"
	"testing"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// FuzzParseName checks that what passes is safe in a URL, and reads back the same.
func FuzzParseName(f *testing.F) {
	spec := &eksv1alpha1.AddonParameters{Region: "us-east-1", ClusterName: "dev"}
	for external, want := range map[string]string{
		"prod:vpc-cni": "prod:vpc-cni",
		"vpc-cni":      "dev:vpc-cni",
		"arn:aws:eks:us-east-1:111122223333:addon/prod/vpc-cni/1": "prod:vpc-cni",
		"arn:aws:eks:eu-west-1:111122223333:addon/prod/vpc-cni/1": ":",
		"arn:aws:eks:us-east-1:111122223333:cluster/prod":         ":",
		"prod:":    ":",
		"a:b:c":    ":",
		"../x:cni": ":",
	} {
		if got, _ := parseName(external, spec); got.String() != want {
			f.Errorf("%q: want %s, got %s", external, want, got)
		}
		f.Add(external)
	}
	f.Fuzz(func(t *testing.T, external string) {
		n, err := parseName(external, spec)
		if err != nil {
			return
		}
		if again, err := parseName(n.String(), spec); err != nil || again != n || url.PathEscape(n.cluster+n.addon) != n.cluster+n.addon {
			t.Errorf("%q gives %s, which reads back as %s with error %v", external, n, again, err)
		}
	})
}
