package addon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// schemaVersions returns the versions whose schemas plan may need: the one that the configuration
// is meant for, and the next one if the add-on gets there in steps.
func schemaVersions(want *desired, have *observed, m memory) []string {
	if want.document == nil {
		return nil
	}
	addon, installed := want.AddonName, ""
	if have != nil {
		addon, installed = have.AddonName, have.AddonVersion
	}
	versions := []string{cmp.Or(want.AddonVersion, installed, want.versions.defaultVersion), m.Restore}
	if follows(want.AddonVersion) {
		current := installed
		if have != nil && have.is(types.AddonStatusCreateFailed) {
			current = ""
		}
		// After an error, plan holds the version, and the configuration is meant for the installed one.
		target, _ := want.versions.target(want.AddonVersion, addon, current)
		next, _ := want.versions.step(addon, current, target)
		versions = append(versions[1:], target, next, cmp.Or(installed, target, want.versions.defaultVersion))
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(versions))), func(v string) bool { return v == "" })
}

// findSchemaViolations only warns, and changes nothing that is sent: AWS stays the judge.
func (d *decision) findSchemaViolations(want *desired) {
	if want.document == nil {
		return
	}
	s := want.schemas[d.configures]
	field, _ := configurationOf(want.AddonParameters)
	var problems []string
	for _, v := range s.Check(want.document) {
		problems = append(problems, field+v.Path+" "+v.Problem)
	}
	if len(problems) > 0 {
		d.Warn(eksv1alpha1.ReasonSchemaViolation, "%s does not fit the schema of %s, so AWS may refuse it: %s", explain.Field(field), d.configures, strings.Join(problems, "; "))
	}
}

// needsEarlyConfiguration reports whether the version of an intermediate step would refuse the
// configuration that AWS has, and would accept the one in the spec.
func needsEarlyConfiguration(want *desired, have *observed, step string) bool {
	stored, err := document.Parse(have.ConfigurationValues)
	s := want.schemas[step]
	return err == nil && want.document != nil && len(s.Check(stored)) > 0 && len(s.Check(want.document)) == 0
}
