package certificate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

func namesOfRequest(in *acm.RequestCertificateInput) []string {
	return normalNames(append(slices.Clone(in.SubjectAlternativeNames), *in.DomainName)...)
}

func isBilled(in *acm.RequestCertificateInput) bool {
	return in.CertificateAuthorityArn == nil && in.Options != nil && in.Options.Export == types.CertificateExportEnabled
}

const billedRequest = "it is exportable, which AWS bills"

func describeRequest(in *acm.RequestCertificateInput, region string) string {
	summary := "requests a public certificate"
	if in.CertificateAuthorityArn != nil {
		summary = "requests a private certificate"
	}
	summary += " in " + region + " for " + explain.List(namesOfRequest(in))
	if isBilled(in) {
		summary += "; " + billedRequest
	}
	return summary
}

// describeSuccessor says how the certificate of a request differs from the one that it replaces.
func describeSuccessor(in *acm.RequestCertificateInput, have *acmv1alpha1.CertificateObservation) (summary string, destructive bool) {
	names, destructive := describeNames(have, namesOfRequest(in))
	parts := append([]string{"replaces it"}, names...)
	if algorithm := string(in.KeyAlgorithm); algorithm != "" && algorithm != have.KeyAlgorithm {
		parts = append(parts, "changes the key algorithm from "+have.KeyAlgorithm+" to "+algorithm)
	}
	if authority := aws.ToString(in.CertificateAuthorityArn); authority != have.CertificateAuthorityARN {
		parts = append(parts, "changes the CA from "+cmp.Or(have.CertificateAuthorityARN, "Amazon's public one")+" to "+authority)
	}
	if isBilled(in) {
		parts = append(parts, billedRequest)
	}
	return strings.Join(parts, "; "), destructive
}

// describeNames says which names a certificate gains and loses, if any. Dropping a name is destructive
// unless a wildcard goes on covering it.
func describeNames(have *acmv1alpha1.CertificateObservation, next []string) (parts []string, destructive bool) {
	current := namesOr(have.SubjectAlternativeNames, have.DomainName)
	added := slices.DeleteFunc(slices.Clone(next), func(name string) bool { return slices.Contains(current, name) })
	dropped := slices.DeleteFunc(slices.Clone(current), func(name string) bool { return slices.Contains(next, name) })
	var changes []string
	if len(added) > 0 {
		changes = append(changes, "adds "+explain.List(added))
	}
	if len(dropped) > 0 {
		changes = append(changes, "drops "+explain.List(dropped))
	}
	if len(changes) == 0 {
		return nil, false
	}
	return []string{strings.Join(changes, ", ")}, slices.ContainsFunc(dropped, func(name string) bool { return !covers(next, name) })
}

// findLaterLosses names what a replacement takes away, if its request is not the one that is sent now.
func (d *decision) findLaterLosses(want *desired, have *observed) {
	if !d.replacing || d.successor != nil {
		return
	}
	spec := inherit(want.CertificateParameters, have)
	if names, destructive := describeNames(have.CertificateObservation, normalNames(append(slices.Clone(spec.SubjectAlternativeNames), spec.DomainName)...)); destructive {
		d.ThenLose("the replacement %s", names[0])
	}
}
