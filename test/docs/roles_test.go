package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// A grant is what a role or a binding gives.
type grant struct {
	Rules           []rbacv1.PolicyRule
	AggregationRule *rbacv1.AggregationRule
	RoleRef         rbacv1.RoleRef
	Subjects        []rbacv1.Subject
}

// shippedGrants returns each role and binding under cluster/, by file, kind and name.
func shippedGrants(t *testing.T) map[string]grant {
	t.Helper()
	grants := map[string]grant{}
	err := fs.WalkDir(os.DirFS("../.."), "cluster", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".yaml" {
			return err
		}
		for _, document := range regexp.MustCompile(`(?m)^---.*$`).Split(read(t, file), -1) {
			var o struct {
				metav1.PartialObjectMetadata
				grant
			}
			if err := yaml.Unmarshal([]byte(document), &o); err != nil {
				return err
			}
			if o.GroupVersionKind().Group == rbacv1.GroupName {
				grants[file+": "+o.Kind+" "+o.Name] = o.grant
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return grants
}

func TestRolesGrantWhatIsNeededAndNoMore(t *testing.T) {
	const name, references = "provider-aws-steady", "provider-aws-steady-references"
	allButDelete := []string{"get", "list", "watch", "create", "update", "patch"}
	binding := func(kind, role, namespace string) grant {
		return grant{
			RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: role},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}},
		}
	}
	want := map[string]grant{
		"cluster/install.yaml: ClusterRole " + references:        {Rules: targets.Rules()},
		"cluster/install.yaml: ClusterRoleBinding " + references: binding("ClusterRole", references, "crossplane-system"),

		"cluster/standalone/rbac.yaml: ClusterRole " + name: {Rules: slices.Concat([]rbacv1.PolicyRule{
			{APIGroups: fixtures.Groups(), Resources: []string{"*"}, Verbs: allButDelete},
			{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: append(slices.Clone(allButDelete), "delete")},
			{APIGroups: []string{""}, Resources: []string{"events"}, Verbs: []string{"create", "patch"}},
		}, targets.Rules())},
		"cluster/standalone/rbac.yaml: ClusterRoleBinding " + name: binding("ClusterRole", name, ""),
		"cluster/standalone/rbac.yaml: Role leader-election": {Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{"coordination.k8s.io"}, Resources: []string{"leases"}, Verbs: []string{"get", "create", "update"}},
		}},
		"cluster/standalone/rbac.yaml: RoleBinding leader-election": binding("Role", "leader-election", ""),
	}
	if diff := cmp.Diff(want, shippedGrants(t)); diff != "" {
		t.Errorf("-needed +shipped:\n%s", diff)
	}
}
