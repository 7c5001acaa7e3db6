package certificate

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

func TestCompare(t *testing.T) {
	imports := func(names ...string) func(*input) {
		return func(in *input) {
			in.want.DomainName, in.have.Type, in.have.KeyAlgorithm = "", typeImported, ""
			in.importFrom("leaf", "chain")
			in.want.source.pair.Leaf.DNSNames = names
		}
	}
	cases := map[string]struct {
		edit func(*input)
		want xpv2.ConditionReason
	}{
		"Described":      {func(*input) {}, ""},
		"OtherDomain":    {func(in *input) { in.want.DomainName = "payroll.example.com" }, "ImmutableField"},
		"OtherNames":     {func(in *input) { in.want.SubjectAlternativeNames = []string{"api.example.com"} }, "ImmutableField"},
		"OtherAuthority": {func(in *input) { in.want.authority = authority("arn:ca") }, "ImmutableField"},
		"AskedToReplace": {func(in *input) { in.replaceable(); in.want.DomainName, in.want.retryToken = "example.org", "now" }, "ImmutableField"},
		"LateAuthority":  {func(in *input) { in.want.authority.Problem = &reference.Problem{Reason: v1alpha1.ReasonNoMatch} }, "NoMatch"},
		"OtherDomainAndLateAuthority": {func(in *input) {
			in.want.DomainName, in.want.authority.Problem = "example.org", &reference.Problem{Reason: v1alpha1.ReasonNoMatch}
		}, "ImmutableField"},
		"NotShownYet": {func(in *input) { in.have.DomainName = "" }, "WaitingForDependency"},

		"SecretHasALaterIssue": {imports("WWW.example.com", "new.example.com"), ""},
		"SecretHasOtherNames":  {imports("payroll.example.com"), "ImmutableField"},
		"SecretHasAnotherKey":  {func(in *input) { imports("example.com")(in); in.have.KeyAlgorithm = "RSA_2048" }, "ImmutableField"},
		"SecretIsLate":         {func(in *input) { imports()(in); in.want.source = sourceOf(nil) }, "ImportUnusable"},
		"SecretForAnIssuedOne": {func(in *input) { in.importFrom("leaf", "chain") }, "ImmutableField"},
	}
	for name, tc := range cases {
		in := settled()
		tc.edit(in)
		var got xpv2.ConditionReason
		if hold := compare(in.want, in.have).Hold("arn"); hold != nil {
			got = hold.Reason
		}
		if got != tc.want {
			t.Errorf("%s: want %q, got %q", name, tc.want, got)
		}
	}
}
