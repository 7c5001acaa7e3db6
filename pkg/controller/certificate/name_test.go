package certificate

import (
	"regexp"
	"testing"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
)

// FuzzCheckName checks that only a certificate's ARN in the spec's region passes.
func FuzzCheckName(f *testing.F) {
	c := &acmv1alpha1.Certificate{}
	c.Spec.ForProvider.Region = "eu-central-1"
	for name, valid := range map[string]bool{
		"arn:aws:acm:eu-central-1:111122223333:certificate/1":       true,
		"arn:aws:acm:eu-central-1:111122223333:certificate/1\n":     false,
		"arn:aws:acm:eu-central-1:111122223333:certificate/":        false,
		"arn:aws:acm:us-east-1:111122223333:certificate/1":          false,
		"arn:aws:iam:eu-central-1:111122223333:server-certificate/": false,
		"www": false,
	} {
		if err := checkName(c, name); (err == nil) != valid {
			f.Errorf("%q: want valid %t, got %v", name, valid, err)
		}
		f.Add(name)
	}
	shape := regexp.MustCompile(`^arn:[^:]*:acm:eu-central-1:[^:]+:certificate/.+$`)
	f.Fuzz(func(t *testing.T, name string) {
		if checkName(c, name) == nil && !shape.MatchString(name) {
			t.Errorf("%q passes", name)
		}
	})
}
