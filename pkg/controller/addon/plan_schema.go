package addon

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// schemaVersions returns the versions whose schemas plan may need. The choice of versions does not
// depend on any schema.
func schemaVersions(want *desired, have *observed, m memory, now time.Time) []string {
	if want.document == nil {
		return nil
	}
	var d decision
	var c course
	installed := ""
	if have == nil {
		c = d.findFirstVersion(want, want.AddonName, now)
	} else {
		d.remember(want, have, m)
		c, installed = d.findCourse(want, have, now), have.AddonVersion
	}
	versions := []string{cmp.Or(c.meant, installed, want.versions.defaultVersion), c.target, c.next}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(versions))), func(v string) bool { return v == "" })
}

// withoutPrematureConfiguration returns the part of the spec that can be applied now. A configuration
// waits with the upgrade if only the version that the add-on is waiting for accepts it.
func (d *decision) withoutPrematureConfiguration(want *desired, have *observed, c course) *desired {
	present, future := want.schemas[c.configured()], want.schemas[c.meant]
	if c.configured() == c.meant || have.is(types.AddonStatusCreateFailed) || len(want.document.Diff(have.ConfigurationValues)) == 0 ||
		len(present.Check(want.document)) == 0 || len(future.Check(want.document)) > 0 {
		return want
	}
	field, _ := configurationOf(want.AddonParameters)
	d.Delayed = append(d.Delayed, explain.Field(field))
	d.Then("the new %s is sent together with the upgrade to %s, because the schema of %s does not accept it", field, c.meant, c.configured())
	due := *want
	due.document = nil
	return &due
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
