package certificate

import (
	"github.com/aws/aws-sdk-go-v2/service/acm"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

// These digests are stored in objects, so their inputs must never change. They do not digest the SDK's
// structs, since any release of the SDK may add a field.

// digestedRequest and its parts fix the JSON that is digested: its names, their
// order, and the zero values of fields that are never set. Add a field only with
// omitzero.
type (
	digestedRequest struct {
		DomainName       *string              `json:"DomainName"`
		Authority        *string              `json:"CertificateAuthorityArn"`
		Usage            string               `json:"CertificateUsage"`
		Validations      []digestedValidation `json:"DomainValidationOptions"`
		IdempotencyToken *struct{}            `json:"IdempotencyToken"`
		KeyAlgorithm     string               `json:"KeyAlgorithm"`
		ManagedBy        string               `json:"ManagedBy"`
		Options          *digestedOptions     `json:"Options"`
		Hierarchy        string               `json:"RootHierarchyType"`
		Names            []string             `json:"SubjectAlternativeNames"`
		Tags             *struct{}            `json:"Tags"`
		ValidationMethod string               `json:"ValidationMethod"`
	}
	digestedValidation struct {
		DomainName       *string `json:"DomainName"`
		ValidationDomain *string `json:"ValidationDomain"`
	}
	digestedOptions struct {
		TransparencyLogging string `json:"CertificateTransparencyLoggingPreference"`
		Export              string `json:"Export"`
		ValidationMethod    string `json:"ValidationMethod"`
	}
)

// requestDigest feeds ACM's idempotency token, and must cover all that toRequest sets.
func requestDigest(in *acm.RequestCertificateInput) string {
	r := digestedRequest{
		DomainName:       in.DomainName,
		Authority:        in.CertificateAuthorityArn,
		Usage:            string(in.CertificateUsage),
		KeyAlgorithm:     string(in.KeyAlgorithm),
		Hierarchy:        string(in.RootHierarchyType),
		Names:            in.SubjectAlternativeNames,
		ValidationMethod: string(in.ValidationMethod),
	}
	for _, v := range in.DomainValidationOptions {
		r.Validations = append(r.Validations, digestedValidation{DomainName: v.DomainName, ValidationDomain: v.ValidationDomain})
	}
	if in.Options != nil {
		r.Options = &digestedOptions{Export: string(in.Options.Export)}
	}
	return digest.Of(r)
}

func pairDigest(pair *keypair.Pair) string {
	return digest.Of(keypair.Fingerprint(pair.Leaf), keypair.Fingerprint(pair.Chain...))
}

func exportDigest(secretName, serial string) string { return digest.Of(secretName, serial) }

func moveToDNSDigest(arn, retryToken string) string { return digest.Of(arn, retryToken) }

func migrationDigest(retryToken string) string { return digest.Of(retryToken) }

func renewDigest(c *renewalCall) string { return digest.Of(c.inputs, c.intent.Last.Calls) }

func deleteDigest(arn string) string { return digest.Of(arn) }

func authorityDigest(p *acmv1alpha1.CertificateParameters) string {
	return digest.Of(p.CertificateAuthorityARN, p.CertificateAuthorityARNRef, p.CertificateAuthorityARNSelector)
}

func checkInputsDigest(generation int64, retryToken string) string {
	return digest.Of(generation, retryToken)
}

func recordsDigest(credentials string, records []acmv1alpha1.ValidationRecord) string {
	var names []string
	for _, r := range records {
		names = append(names, r.ResourceRecordName)
	}
	return digest.Of(credentials, names)
}

func dressDigest(secretName string, m acmv1alpha1.SecretMetadata) string {
	return digest.Of(secretName, m.Labels, m.Annotations)
}
