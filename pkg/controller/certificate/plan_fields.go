package certificate

import (
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// managedFields returns the fields whose values stay when they leave the spec, since a successor inherits
// them. have is nil if there is no certificate.
func managedFields(want *desired, have *observed) []lifecycle.Field {
	const byReplacement = ", under replacementPolicy CreateBeforeDelete"
	// The names beside importFrom are only a condition, and set nothing.
	exists, imports := have != nil, want.ImportFrom != nil
	dropNames := "set it to []" + byReplacement
	if exists {
		dropNames += ", which gives a new certificate without " + explain.List(furtherNames(have))
	}
	return []lifecycle.Field{{
		Name: "subjectAlternativeNames", InSpec: want.SubjectAlternativeNames != nil && !imports,
		AtDefault: imports || exists && len(furtherNames(have)) == 0,
		Reset:     dropNames,
	}, {
		Name: "keyAlgorithm", InSpec: want.KeyAlgorithm != "",
		AtDefault: imports || exists && have.KeyAlgorithm == string(types.KeyAlgorithmRsa2048),
		Reset:     "set it to RSA_2048" + byReplacement,
	}, {
		Name: "options.export", InSpec: exportOption(want.Options) != "",
		AtDefault: exists && (have.Type != typePublic || shownExport(have.CertificateObservation) == defaultExport(have.RootHierarchyType)),
		Reset:     "set it to the opposite of its last value" + byReplacement,
	}, {
		Name: "certificateAuthorityArn", InSpec: want.authority.Source != reference.Unset,
		AtDefault: exists && have.Type != typePrivate,
		Reset:     "create another Certificate, as a private certificate cannot become a public one",
	}, {
		Name: "validationMethod", InSpec: want.ValidationMethod != "",
		AtDefault: exists && have.ValidationMethod != methodEmail,
		Reset:     "set it to DNS",
	}, {
		Name: "importFrom", InSpec: imports,
		Reset: "put it back, or delete the Certificate, as nothing renews the imported certificate now",
	}, {
		Name: "exportTo", InSpec: want.ExportTo != nil,
		Reset: "delete the Secret, which has the private key and is no longer kept up to date",
	}}
}
