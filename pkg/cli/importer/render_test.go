package importer

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
)

func TestNameOf(t *testing.T) {
	const hash = "0123456789abcdef"
	for title, want := range map[string]string{
		"*.Example.org":                 "wildcard-example-org-01234567",
		"Prod_1:vpc-cni":                "prod-1-vpc-cni-01234567",
		"…":                             "unnamed-01234567",
		strings.Repeat("a", 53) + ".bc": strings.Repeat("a", 53) + "-01234567",
		"taken":                         "taken-" + hash,
	} {
		if got := nameOf(title, hash, sets.New("taken-01234567")); got != want {
			t.Errorf("%s: want %s, got %s", title, want, got)
		}
	}
}
