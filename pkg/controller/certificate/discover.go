package certificate

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// Discover is the kind's lifecycle.Discoverer.
func Discover(ctx context.Context, session *awsclient.Session) (listed []lifecycle.Listed, _ error) {
	e := &external{reconcileInput: reconcileInput{AWS: session}}
	// ACM lists N2 certificates only apart from the others.
	for _, hierarchies := range [][]types.RootHierarchyType{nil, types.RootHierarchyType("").Values()} {
		in := &acm.ListCertificatesInput{RootHierarchyTypes: hierarchies, CertificateKeyPairOrigins: types.CertificateKeyPairOrigin("").Values()}
		err := e.listWith(ctx, in, func(page []types.CertificateSummary) bool {
			for _, s := range page {
				listed = append(listed, lifecycle.Listed{Read: func(ctx context.Context) ([]lifecycle.Discovered, error) {
					return e.discover(ctx, aws.ToString(s.CertificateArn))
				}})
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return listed, nil
}

func (e *external) discover(ctx context.Context, arn string) ([]lifecycle.Discovered, error) {
	switch shown, err := e.describe(ctx, arn); {
	case awsclient.Code(err) == codeNotFound:
		return nil, nil
	case err != nil:
		return nil, err
	default:
		return []lifecycle.Discovered{toDiscovered(&observed{CertificateObservation: shown}, e.AWS.Region)}, nil
	}
}

func toDiscovered(have *observed, region string) lifecycle.Discovered {
	c := &acmv1alpha1.Certificate{}
	d, p := lifecycle.Discovered{ExternalName: have.ARN, Title: have.DomainName, Tags: have.Tags, Object: c}, &c.Spec.ForProvider
	switch p.Region = v1alpha1.Region(region); {
	case have.ManagedBy != "":
		return d.LeftOut(have.ManagedBy + " manages it")
	case failed(have):
		return d.LeftOut("it is " + have.Status)
	case have.Type == typeImported:
		d.Notes = []string{"it was imported into ACM, so nothing renews it; set importFrom to have a Secret's certificate take its place"}
		return d
	}

	p.DomainName, p.CertificateAuthorityARN = have.DomainName, have.CertificateAuthorityARN
	if names := furtherNames(have); len(names) > 0 {
		p.SubjectAlternativeNames = names
	}
	p.KeyAlgorithm = lifecycle.UnlessDefault(have.KeyAlgorithm, string(types.KeyAlgorithmRsa2048))
	if have.Type != typePublic {
		return d
	}
	if p.RootHierarchyType = have.RootHierarchyType; p.RootHierarchyType != "" {
		p.CertificateUsage = lifecycle.UnlessDefault(have.CertificateUsage, string(types.CertificateUsageClientAndServerAuth))
	}
	if export := shownExport(have.CertificateObservation); export != defaultExport(have.RootHierarchyType) {
		p.Options = &acmv1alpha1.CertificateOptions{Export: export}
	}
	// The method stays unset: a successor should use DNS, and setting that would move this one.
	if have.ValidationMethod == methodEmail {
		d.Notes = []string{"it is validated by email. " + emailEnds}
	}
	return d
}
