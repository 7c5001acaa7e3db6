package importer

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	goyaml "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/crds"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

func render(ctx context.Context, resources []resource, r Request) (result Result, _ error) {
	taken := sets.New[string]()
	for _, res := range resources {
		notes := res.Notes
		if res.Object != nil {
			name := nameOf(res.Title, digest.Of(res.session.Account.ID(ctx), res.session.Region, res.ExternalName), taken)
			taken.Insert(name)
			text, dropped, err := manifestOf(res, name, r)
			if err != nil {
				return Result{}, fmt.Errorf("%s: %w", res.ExternalName, err)
			}
			result.YAML = fmt.Appendf(result.YAML, "---\n%s", text)
			notes = append(append(notes, dropped...), otherManagers(res.Tags)...)
		}
		for _, note := range notes {
			result.Notes = append(result.Notes, fmt.Sprintf("%s %s in %s: %s", res.kind.Kind, res.ExternalName, res.session.Region, note))
		}
	}
	if len(result.YAML) == 0 {
		result.Notes = append(result.Notes, "There is nothing to import. Check the regions, the filters and the account of your credentials.")
	}
	return result, nil
}

const (
	// With its suffix a name has at most 63 characters, so that it can be a label's value.
	maxTitle     = 54
	suffixLength = 8
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameOf ends each name in a part of a hash of the resource's identity. A name that had a suffix only
// beside a namesake would change from one run to the next, and could replace an object of an earlier run.
func nameOf(title, hash string, taken sets.Set[string]) string {
	title = notInName.ReplaceAllString(strings.ReplaceAll(strings.ToLower(title), "*", "wildcard"), "-")
	title = cmp.Or(strings.Trim(title[:min(len(title), maxTitle)], "-"), "unnamed")
	if name := title + "-" + hash[:suffixLength]; !taken.Has(name) {
		return name
	}
	return title + "-" + hash
}

var refusedField = regexp.MustCompile(`^spec\.forProvider\.(\w+)`)

// manifestOf leaves out a field that the CRD would refuse, which leaves it unmanaged, and says so.
func manifestOf(res resource, name string, r Request) (text []byte, notes []string, _ error) {
	mg := res.Object
	mg.GetObjectKind().SetGroupVersionKind(res.kind.GroupVersionKind)
	mg.SetName(name)
	mg.SetNamespace(r.Namespace)
	mg.SetProviderConfigReference(r.Config)
	meta.SetExternalName(mg, cmp.Or(meta.GetExternalName(mg), res.ExternalName))
	if !r.Manage {
		mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mg)
	if tags := usersTags(res.Tags); err == nil && len(tags) > 0 {
		err = unstructured.SetNestedStringMap(fields, tags, "spec", "forProvider", "tags")
	}
	if err == nil && r.Manage {
		err = unstructured.SetNestedField(fields, string(xpv2.DeletionOrphan), "spec", "deletionPolicy")
	}
	if err != nil {
		return nil, nil, err
	}
	for _, refusal := range crds.Refusals(res.kind.Kind, fields["spec"]) {
		if match := refusedField.FindStringSubmatch(refusal); match != nil {
			unstructured.RemoveNestedField(fields, "spec", "forProvider", match[1])
			notes = append(notes, refusal+", so that field is left out")
		}
	}
	delete(fields, "status")
	text, err = goyaml.Marshal(fields)
	return text, notes, err
}
