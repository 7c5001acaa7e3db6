package certificate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// Bounds on what AWS says. The API server refuses a status beyond the CRD's.
const (
	// maxNames is the most names that status holds; admission rules need a bound.
	maxNames     = 100
	maxAlgorithm = 64
	maxUsers     = 500
	// maxEmails allows for the five addresses that AWS writes to for each name.
	maxEmails = 5 * maxNames
)

// AWS's words, as status has them.
const (
	typeImported = string(types.CertificateTypeImported)
	typePrivate  = string(types.CertificateTypePrivate)
	typePublic   = string(types.CertificateTypeAmazonIssued)

	statusPending = string(types.CertificateStatusPendingValidation)
	statusIssued  = string(types.CertificateStatusIssued)

	validationSuccess = string(types.DomainStatusSuccess)

	methodDNS   = string(types.ValidationMethodDns)
	methodEmail = string(types.ValidationMethodEmail)

	exportEnabled  = string(types.CertificateExportEnabled)
	exportDisabled = string(types.CertificateExportDisabled)
	eligible       = string(types.RenewalEligibilityEligible)
)

// toObservation undoes AWS's respellings, so that nothing later has to know them.
func toObservation(c *types.CertificateDetail) acmv1alpha1.CertificateObservation {
	o := acmv1alpha1.CertificateObservation{
		ID:                      aws.ToString(c.CertificateArn),
		ARN:                     aws.ToString(c.CertificateArn),
		Type:                    string(c.Type),
		ManagedBy:               managerOf(c.ManagedBy, c.CertificateKeyPairOrigin),
		Status:                  string(c.Status),
		FailureReason:           explain.Cut(c.FailureReason, explain.MaxMessage),
		DomainName:              shortName(c.DomainName),
		SubjectAlternativeNames: explain.CutList(normalNames(c.SubjectAlternativeNames...), maxNames),
		KeyAlgorithm:            explain.Cut(normalAlgorithm(string(c.KeyAlgorithm)), maxAlgorithm),
		CertificateAuthorityARN: aws.ToString(c.CertificateAuthorityArn),
		RootHierarchyType:       string(c.RootHierarchyType),
		CertificateUsage:        string(c.CertificateUsage),
		Serial:                  aws.ToString(c.Serial),
		NotBefore:               lifecycle.Time(c.NotBefore),
		NotAfter:                lifecycle.Time(c.NotAfter),
		InUseBy:                 explain.CutList(slices.Sorted(slices.Values(c.InUseBy)), maxUsers),
		RenewalEligibility:      string(c.RenewalEligibility),
	}
	if c.Options != nil && (c.Options.Export == types.CertificateExportEnabled || c.Options.Export == types.CertificateExportDisabled) {
		o.Options = &acmv1alpha1.CertificateOptions{Export: string(c.Options.Export)}
	}
	if r := c.RenewalSummary; r != nil {
		o.RenewalSummary = []acmv1alpha1.RenewalSummary{{
			RenewalStatus:       string(r.RenewalStatus),
			RenewalStatusReason: explain.Cut(r.RenewalStatusReason, explain.MaxMessage),
			UpdatedAt:           lifecycle.Time(r.UpdatedAt),
		}}
	}
	if c.UpdateSummary != nil {
		o.ValidationMethodUpdate = string(c.UpdateSummary.Status)
	}
	if o.Type == typePublic {
		addValidation(&o, c)
	}
	if o.ValidationMethod == methodEmail && o.ValidationMethodUpdate == migrationDone {
		nowValidatedByDNS(&o)
	}
	return o
}

// managerOf names the service that manages a certificate, or returns "".
func managerOf(by types.CertificateManagedBy, origin types.CertificateKeyPairOrigin) string {
	switch {
	case by == types.CertificateManagedByCloudfront:
		return "CloudFront"
	case origin == types.CertificateKeyPairOriginAcme:
		return "ACME"
	default:
		return explain.Cut(string(by), explain.MaxName)
	}
}

// defaultExport returns the export option that a public certificate has unless its request says otherwise.
func defaultExport(rootHierarchyType string) string {
	if rootHierarchyType != "" {
		return exportEnabled
	}
	return exportDisabled
}

// requestedExport returns the export option of a request for a public certificate.
func requestedExport(p *acmv1alpha1.CertificateParameters) string {
	return cmp.Or(exportOption(p.Options), defaultExport(p.RootHierarchyType))
}

// shownExport returns the export option of a public certificate.
func shownExport(o *acmv1alpha1.CertificateObservation) string {
	return cmp.Or(exportOption(o.Options), defaultExport(o.RootHierarchyType))
}

// shortName is needed as an imported certificate's names can be any text.
func shortName(name *string) string {
	return explain.Cut(strings.ToLower(aws.ToString(name)), explain.MaxName)
}

func normalNames(names ...string) []string {
	normal := make([]string, len(names))
	for i, name := range names {
		normal[i] = strings.ToLower(name)
	}
	slices.Sort(normal)
	return slices.Compact(normal)
}

func normalAlgorithm(algorithm string) string { return strings.ReplaceAll(algorithm, "-", "_") }

func exportOption(options *acmv1alpha1.CertificateOptions) string {
	if options == nil {
		return ""
	}
	return options.Export
}

func toSuccessor(o *acmv1alpha1.CertificateObservation) *acmv1alpha1.Successor {
	return &acmv1alpha1.Successor{
		ARN: o.ARN, Status: o.Status, FailureReason: o.FailureReason, SubjectAlternativeNames: o.SubjectAlternativeNames,
		DomainValidationOptions: o.DomainValidationOptions, ValidationEmails: o.ValidationEmails,
	}
}

// toRequest leaves lists nil where they are empty: ACM refuses an empty one.
func toRequest(p *acmv1alpha1.CertificateParameters, authority string) *acm.RequestCertificateInput {
	domain := strings.ToLower(p.DomainName)
	in := &acm.RequestCertificateInput{
		DomainName:        &domain,
		KeyAlgorithm:      types.KeyAlgorithm(normalAlgorithm(p.KeyAlgorithm)),
		RootHierarchyType: types.RootHierarchyType(p.RootHierarchyType),
		CertificateUsage:  types.CertificateUsage(p.CertificateUsage),
	}
	for _, name := range normalNames(p.SubjectAlternativeNames...) {
		if name != domain {
			in.SubjectAlternativeNames = append(in.SubjectAlternativeNames, name)
		}
	}
	if authority != "" {
		in.CertificateAuthorityArn = &authority
		return in
	}

	// Both are always sent: AWS's default method is email, and export is billed.
	in.ValidationMethod = types.ValidationMethod(cmp.Or(p.ValidationMethod, methodDNS))
	in.Options = &types.CertificateOptions{Export: types.CertificateExport(requestedExport(p))}
	for _, option := range p.ValidationOption {
		in.DomainValidationOptions = append(in.DomainValidationOptions, types.DomainValidationOption{
			DomainName: new(strings.ToLower(option.DomainName)), ValidationDomain: new(strings.ToLower(option.ValidationDomain)),
		})
	}
	return in
}

func toImport(pair *keypair.Pair) *acm.ImportCertificateInput {
	return &acm.ImportCertificateInput{Certificate: pair.LeafPEM(), CertificateChain: pair.ChainPEM(), PrivateKey: pair.KeyPEM()}
}

func toTags(set map[string]string) []types.Tag {
	return tags.List(set, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

// A summary is what a listing tells of a certificate.
type summary struct {
	listedState
	// neverExported is false if ACM does not say.
	neverExported bool
}

// A listedState is what both a listing and status have, so that they can be compared.
type listedState struct {
	status, eligibility string
	notBefore, notAfter int64
	inUse               bool
}

func toSummary(s *types.CertificateSummary) summary {
	return summary{neverExported: s.Exported != nil && !*s.Exported, listedState: listedState{
		status:      string(s.Status),
		eligibility: string(s.RenewalEligibility),
		notBefore:   aws.ToTime(s.NotBefore).Unix(),
		notAfter:    aws.ToTime(s.NotAfter).Unix(),
		inUse:       aws.ToBool(s.InUse),
	}}
}

func listedStateOf(o *acmv1alpha1.CertificateObservation) listedState {
	notBefore, notAfter := validity(o)
	return listedState{status: o.Status, eligibility: o.RenewalEligibility, notBefore: notBefore.Unix(), notAfter: notAfter.Unix(), inUse: len(o.InUseBy) > 0}
}

// validity returns zero times for a certificate that has not been issued.
func validity(o *acmv1alpha1.CertificateObservation) (notBefore, notAfter time.Time) {
	if o.NotBefore != nil {
		notBefore = o.NotBefore.Time
	}
	if o.NotAfter != nil {
		notAfter = o.NotAfter.Time
	}
	return notBefore, notAfter
}
