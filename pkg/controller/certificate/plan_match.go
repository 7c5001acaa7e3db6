package certificate

import (
	"cmp"
	"crypto/x509"
	"slices"
	"strings"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// compare says whether a certificate that others made is the one that the spec describes.
func compare(want *desired, have *observed) (c identity.Comparison) {
	for _, d := range differences(want, have) {
		c.Differs(d.field, d.desired, d.observed)
	}
	if want.authority.Problem != nil {
		lifecycle.CompareReference(&c, want.authority, have.CertificateAuthorityARN)
	}
	if have.DomainName == "" && have.Type != typeImported {
		c.Undecided(outcome.Hold{Reason: v1alpha1.ReasonWaitingForDependency, Message: "ACM does not show the certificate's names yet"})
	}
	if want.ImportFrom != nil {
		compareImport(&c, want, have)
	}
	return c
}

// compareImport lets the Secret of importFrom describe the certificate, as the spec need not have names.
// The Secret may hold a later issue than AWS does, so one name in common is enough.
func compareImport(c *identity.Comparison, want *desired, have *observed) {
	pair := want.source.pair
	switch {
	case have.Type != typeImported:
		c.Differs("importFrom", typeImported, have.Type)
		return
	case pair == nil:
		c.Undecided(outcome.Hold{
			Reason: acmv1alpha1.ReasonImportUnusable, Waiting: want.source.missing,
			Message: "importFrom: Secret " + want.ImportFrom.SecretName + " " + want.source.problem,
		})
		return
	case pair.KeyAlgorithm() != have.KeyAlgorithm:
		c.Differs("importFrom", pair.KeyAlgorithm(), have.KeyAlgorithm)
	}
	wanted := namesOfLeaf(pair.Leaf)
	shown := namesOr(have.SubjectAlternativeNames, have.DomainName)
	if !slices.ContainsFunc(wanted, func(name string) bool { return slices.Contains(shown, name) }) {
		c.Differs("importFrom", strings.Join(wanted, ", "), cmp.Or(strings.Join(shown, ", "), "no name"))
	}
}

// namesOr returns a certificate's DNS names, or its common name if it has none.
func namesOr(names []string, commonName string) []string {
	if len(names) == 0 {
		return []string{commonName}
	}
	return names
}

func namesOfLeaf(leaf *x509.Certificate) []string {
	return namesOr(normalNames(leaf.DNSNames...), strings.ToLower(leaf.Subject.CommonName))
}

// covers reports whether a certificate with some names is valid for a name, as itself or by a wildcard.
func covers(names []string, name string) bool {
	_, parent, _ := strings.Cut(name, ".")
	return slices.Contains(names, name) || slices.Contains(names, "*."+parent)
}
