package certificate

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

func (e *external) ParseName(_ context.Context, name, _ string, _ *lifecycle.References) identity.Name {
	return parseName(name, e.Object.GetRegion())
}

func parseName(name, region string) identity.Name {
	parsed, err := arn.Parse(name)
	id, isCertificate := strings.CutPrefix(parsed.Resource, "certificate/")
	if err != nil || parsed.Service != "acm" || parsed.AccountID == "" || !isCertificate || id == "" || strings.ContainsAny(name, " \t\r\n") {
		return identity.Name{Malformed: "is not the ARN of an ACM certificate"}
	}
	if parsed.Region != region {
		return identity.InOtherRegion(name, parsed.Region, region)
	}
	return identity.Name{ID: name, Account: parsed.AccountID}
}

func (e *external) Compare(ctx context.Context, refs *lifecycle.References) (_ identity.Comparison, err error) {
	want := &desired{CertificateParameters: &e.Object.Spec.ForProvider, authority: e.resolveAuthority(ctx, refs)}
	if want.ImportFrom != nil {
		want.source, err = e.readSource(ctx)
	}
	return compare(want, &observed{CertificateObservation: &e.Object.Status.AtProvider}), err
}

// namesCertificateOf needs the ARN, since any number of certificates can have the same names.
func namesCertificateOf(heir, owner *acmv1alpha1.Certificate, _ func(reference.Query) reference.Result) lifecycle.Naming {
	if meta.GetExternalName(heir) == owner.Status.AtProvider.ARN {
		return lifecycle.Names
	}
	return lifecycle.NamesOther
}
