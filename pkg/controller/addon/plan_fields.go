package addon

import (
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// managedFields returns the fields whose values EKS keeps when they leave the spec. have is nil if there
// is no add-on.
func managedFields(want *desired, have *observed) []lifecycle.Field {
	exists := have != nil
	return []lifecycle.Field{{
		Name: "addonVersion", InSpec: want.AddonVersion != "",
		AtDefault: exists && have.AddonVersion == want.versions.defaultVersion,
		Reset:     "set it to the version that the add-on should run",
	}, {
		Name: "configuration", Spellings: "configuration or configurationValues", InSpec: want.document != nil || want.badDocument != nil,
		AtDefault: exists && len(noConfiguration.Diff(have.ConfigurationValues)) == 0,
		Reset:     `set configurationValues: "{}"`,
	}, {
		Name: "serviceAccountRoleArn", InSpec: want.role.Source != reference.Unset || want.ServiceAccountRoleARN != nil,
		AtDefault: exists && have.ServiceAccountRoleARN == "",
		Reset:     `set serviceAccountRoleArn: ""`,
	}, {
		Name: "podIdentityAssociation", InSpec: want.PodIdentityAssociation != nil,
		AtDefault: exists && len(have.PodIdentityAssociation) == 0,
		Reset:     "set podIdentityAssociation: []",
	}}
}

var noConfiguration, _ = document.Parse("{}") // This text is valid.
