// Package docs holds the manual, and the files that operators apply, to the code.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

func read(t *testing.T, patterns ...string) string {
	t.Helper()
	var all strings.Builder
	for _, pattern := range patterns {
		files, err := filepath.Glob(filepath.Join("../..", pattern))
		if err != nil || len(files) == 0 {
			t.Fatalf("there is no %s: %v", pattern, err)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			all.Write(text)
		}
	}
	return all.String()
}

// find returns the first group of each match, of which there must be one.
func find(t *testing.T, pattern, text string) []string {
	t.Helper()
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return found
}

// expectCovered checks that some pages have each word, as code.
func expectCovered(t *testing.T, words []string, pages ...string) {
	t.Helper()
	code := strings.Join(find(t, "`([^`\n]+)`", read(t, pages...)), " ")
	for _, word := range words {
		if !regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(word) + `\b`).MatchString(code) {
			t.Errorf("%s is missing from %v", word, pages)
		}
	}
}

const reasonPattern = `xpv2.ConditionReason = "(\w+)"`

func TestEveryReasonCanBeLookedUp(t *testing.T) {
	expectCovered(t, find(t, reasonPattern, read(t, "apis/v1alpha1/*.go", "apis/*/v1alpha1/*.go")), "docs/reference/conditions.md")
}

func TestEveryActionIsExplained(t *testing.T) {
	for _, kind := range controller.Kinds {
		expectCovered(t, find(t, `"([a-z0-9-]+:[A-Z][a-z]\w+)",?\n`, read(t, fixtures.PolicyFile(kind))), "docs/reference/iam.md")
	}
}

func TestEveryFieldIsInTheReference(t *testing.T) {
	fields := find(t, `json:"(\w+)`, read(t, "apis/*/v1alpha1/*.go"))
	fields = slices.DeleteFunc(fields, func(field string) bool {
		return slices.Contains([]string{"metadata", "items", "spec", "status"}, field)
	})
	expectCovered(t, fields, "docs/reference/api.md")
}

func TestPlanPolicyHasEveryReadAndNoMore(t *testing.T) {
	reads := sets.New[string]()
	for _, kind := range controller.Kinds {
		reads.Insert(find(t, `"((?:acm|eks|ec2|route53):(?:Describe|List|Get)\w+)"`, read(t, fixtures.PolicyFile(kind)))...)
	}
	if diff := cmp.Diff(sets.List(reads), find(t, `"(\w+:\w+)"`, read(t, "cluster/iam/plan.json"))); diff != "" {
		t.Errorf("-needed +policy:\n%s", diff)
	}
}

func TestEveryFieldExplainsItself(t *testing.T) {
	var walk func(path string, schema apiextensionsv1.JSONSchemaProps)
	walk = func(path string, schema apiextensionsv1.JSONSchemaProps) {
		if schema.Items != nil {
			schema = *schema.Items.Schema
		}
		for name, field := range schema.Properties {
			// kubectl explains metadata itself.
			if field.Description == "" && name != "metadata" {
				t.Errorf("%s.%s has no description", path, name)
			}
			walk(path+"."+name, field)
		}
	}
	kustomization := read(t, "package/kustomization.yaml")
	for _, document := range strings.Split(read(t, "package/crds/*.yaml"), "---\napiVersion")[1:] {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal([]byte("apiVersion"+document), &crd); err != nil {
			t.Fatal(err)
		}
		walk(crd.Spec.Names.Kind, *crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
		if !strings.Contains(kustomization, crd.Spec.Group+"_"+crd.Spec.Names.Plural) {
			t.Errorf("package/kustomization.yaml lacks %s", crd.Name)
		}
	}
}

func TestManualShowsTheRulesAndNoMore(t *testing.T) {
	block := find(t, "(?s)```yaml\nrules:\n(.*?)```", read(t, "docs/reference/references.md"))[0]
	var shown []rbacv1.PolicyRule
	if err := yaml.UnmarshalStrict([]byte(block), &shown); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(targets.Rules(), shown); diff != "" {
		t.Errorf("-needed +manual:\n%s", diff)
	}
}

func TestDockerfileBuildsTheSameImage(t *testing.T) {
	dockerfile, image := read(t, "Dockerfile"), read(t, "package/image/main.go")
	for _, want := range []string{
		"golang:" + find(t, `\ngo (\S+)`, read(t, "go.mod"))[0] + " ",
		"USER " + find(t, `user += "(.+)"`, image)[0],
		`ENTRYPOINT ["/` + find(t, `entrypoint += "(.+)"`, image)[0] + `"]`,
	} {
		if !strings.Contains(dockerfile, want) {
			t.Errorf("the Dockerfile lacks %s", want)
		}
	}
}

func TestBothInstallsHaveTheAdmissionPolicy(t *testing.T) {
	if !strings.Contains(read(t, "cluster/install.yaml"), read(t, "cluster/standalone/admission.yaml")) {
		t.Error("cluster/install.yaml lacks the text of cluster/standalone/admission.yaml")
	}
	if !strings.Contains(read(t, "cluster/standalone/kustomization.yaml"), "- admission.yaml") {
		t.Error("cluster/standalone/kustomization.yaml does not list admission.yaml")
	}
}

func TestEveryPodTellsGoItsMemoryLimit(t *testing.T) {
	fromLimit := regexp.MustCompile(`name: GOMEMLIMIT\s+valueFrom:\s+resourceFieldRef: \{resource: limits\.memory\}`)
	for _, file := range []string{"cluster/install.yaml", "cluster/shard.yaml", "cluster/standalone/deployment.yaml"} {
		if text := read(t, file); !fromLimit.MatchString(text) || !strings.Contains(text, "limits: {memory: ") {
			t.Errorf("%s does not set GOMEMLIMIT from a memory limit", file)
		}
	}
}
