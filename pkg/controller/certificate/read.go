package certificate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/sets"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

const (
	codeNotFound    = "ResourceNotFoundException"
	operationDelete = "DeleteCertificate"
	pageSize        = 1000

	// clockSkew is how far AWS's clock may be from ours when a lost create is sought.
	clockSkew = time.Hour

	// visibility is how long ACM may take to show a new certificate.
	visibility = 2 * time.Minute
)

func (e *external) Read(ctx context.Context, name identity.Name, _ memory) (identity.Resource, error) {
	arn, current := name.ID, &e.Object.Status.AtProvider
	// A listing does not show how a validation, a renewal or a move to DNS is going.
	underWay := current.Status == statusPending || renewalOpen(current) || current.ValidationMethodUpdate == migrationPending
	if !e.Poll.Thorough() && current.ID == arn && !underWay {
		listed, ok, err := e.sharedSummary(ctx)
		if err != nil || ok && listed.listedState == listedStateOf(current) {
			return liveResource(current), err
		}
	}

	shown, err := e.describe(ctx, arn)
	if err == nil {
		err = e.addDetails(ctx, shown)
	}
	if awsclient.Code(err) == codeNotFound || awsclient.Denied(err) && e.deleted() {
		return identity.Resource{}, nil
	}
	if err != nil && shown != nil {
		return identity.Resource{Ready: e.readiness(shown)}, err
	}
	if err != nil {
		return identity.Resource{}, err
	}
	// Records belong to names, not to certificates, so they outlast a re-creation too.
	sameNames := current.ID == arn || current.ID == "" || e.Object.Status.Successor != nil && e.Object.Status.Successor.ARN == arn
	if shown.DomainValidationOptions == nil && shown.Type == typePublic && sameNames {
		shown.DomainValidationOptions = withoutStatus(current.DomainValidationOptions)
	}
	*current = *shown
	return liveResource(current), nil
}

func liveResource(o *acmv1alpha1.CertificateObservation) identity.Resource {
	return identity.Resource{Presence: identity.Live, Tags: o.Tags, ManagedBy: o.ManagedBy}
}

func (e *external) Ready() xpv2.Condition { return e.readiness(&e.Object.Status.AtProvider) }

func (e *external) readiness(c *acmv1alpha1.CertificateObservation) xpv2.Condition {
	return readiness(&observed{CertificateObservation: c, dns: e.lastFindings()}, e.Now)
}

// deleted reports whether ACM has accepted the deletion. A policy with a tag condition
// then denies every read, as there are no tags left to meet it.
func (e *external) deleted() bool {
	last := retry.History(e.Object.Status.Writes).Last(operationDelete)
	return meta.WasDeleted(e.Object) && last != nil && last.Result == v1alpha1.WriteAccepted
}

func (e *external) Forget() {
	status := &e.Object.Status
	status.AtProvider = acmv1alpha1.CertificateObservation{DomainValidationOptions: withoutStatus(status.AtProvider.DomainValidationOptions)}
	status.Renewal, status.DNSValidation = nil, nil
}

// describe returns what DescribeCertificate has shown, even if a later call fails.
func (e *external) describe(ctx context.Context, arn string) (*acmv1alpha1.CertificateObservation, error) {
	out, err := e.AWS.ACM.DescribeCertificate(ctx, &acm.DescribeCertificateInput{CertificateArn: &arn})
	if err != nil {
		return nil, err
	}
	if out.Certificate == nil || out.Certificate.CertificateArn == nil {
		return nil, lifecycle.Incomplete("DescribeCertificate")
	}
	shown := toObservation(out.Certificate)
	shown.Tags, err = e.tagsOf(ctx, arn)
	return &shown, err
}

// addDetails adds what needs a call of its own, and is needed only at times.
func (e *external) addDetails(ctx context.Context, o *acmv1alpha1.CertificateObservation) error {
	switch {
	case meta.WasDeleted(e.Object):
	case o.Type == typeImported && e.Object.Spec.ForProvider.ImportFrom != nil:
		return e.addFingerprints(ctx, o)
	case o.ValidationMethodUpdate == migrationPending,
		o.ValidationMethodUpdate == migrationDone && o.DomainValidationOptions == nil,
		o.ValidationMethod == methodEmail && e.Object.Spec.ForProvider.ValidationMethod == methodDNS:
		return e.addMigration(ctx, o)
	}
	return nil
}

func (e *external) tagsOf(ctx context.Context, arn string) (map[string]string, error) {
	out, err := e.AWS.ACM.ListTagsForCertificate(ctx, &acm.ListTagsForCertificateInput{CertificateArn: &arn})
	if err != nil {
		return nil, err
	}
	set := make(map[string]string, len(out.Tags))
	for _, tag := range out.Tags {
		set[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return set, nil
}

func (e *external) addFingerprints(ctx context.Context, o *acmv1alpha1.CertificateObservation) error {
	out, err := e.AWS.ACM.GetCertificate(ctx, &acm.GetCertificateInput{CertificateArn: &o.ARN})
	if err != nil {
		return err
	}
	// What we cannot parse has no fingerprint, and so differs from any Secret.
	leaf, _ := keypair.Certificates([]byte(aws.ToString(out.Certificate)))
	chain, _ := keypair.Certificates([]byte(aws.ToString(out.CertificateChain)))
	o.Fingerprint, o.ChainFingerprint = keypair.Fingerprint(leaf...), keypair.Fingerprint(chain...)
	return nil
}

// addMigration adds what DescribeCertificate may lack about a move from email to DNS validation.
func (e *external) addMigration(ctx context.Context, o *acmv1alpha1.CertificateObservation) error {
	var listed []types.DomainValidationSummary
	pages := acm.NewListCertificateDomainValidationsPaginator(e.AWS.ACM, &acm.ListCertificateDomainValidationsInput{CertificateArn: &o.ARN})
	for page, err := range awsclient.Pages(ctx, pages, func(p *acm.ListCertificateDomainValidationsOutput) *string { return p.NextToken }) {
		if awsclient.Denied(err) && o.ValidationMethodUpdate != migrationPending {
			// Only a move that is under way cannot do without this call.
			return nil
		}
		if err != nil {
			return err
		}
		listed = append(listed, page.DomainValidationSummaryList...)
	}
	addListedValidations(o, listed)
	return nil
}

// Find looks for a lost create.
func (e *external) Find(ctx context.Context, s identity.Search, refs *lifecycle.References) (string, error) {
	if s.Pending == nil {
		return "", nil
	}
	arn, err := e.search(ctx, s)
	switch {
	case !awsclient.Denied(err):
		return arn, err
	case e.Now.Sub(s.Pending.At) < visibility:
		// So early, nothing follows from an empty search but that the same request is
		// sent again, whose token brings back the same certificate.
		return "", nil
	case refs == nil:
		return "", fmt.Errorf("cannot look for the successor of a request whose answer was lost: %w", err)
	default:
		return "", fmt.Errorf("cannot look for the certificate of a create whose answer was lost: %w. Or look for the tag %s=%s yourself, "+
			`and set the %s annotation to that certificate's ARN, or if there is none the %s annotation to {"v":1}`,
			err, v1alpha1.TagKeyUID, s.Owner, meta.AnnotationKeyExternalName, v1alpha1.AnnotationKeyMemory)
	}
}

// search narrows the candidates down by the listing, and lets their tags decide, as ACM
// cannot search by tag.
func (e *external) search(ctx context.Context, lost identity.Search) (string, error) {
	pending := lost.Pending
	_, hierarchy, _ := strings.Cut(pending.Target, " ")
	var candidates []string
	err := e.list(ctx, hierarchy, func(page []types.CertificateSummary) bool {
		for _, s := range page {
			target := requestTarget(aws.ToString(s.DomainName), hierarchy)
			if s.Type == types.CertificateTypeImported {
				target = importTarget(aws.ToTime(s.NotAfter))
			}
			recent := s.CreatedAt == nil || s.CreatedAt.After(pending.At.Add(-clockSkew))
			if arn := aws.ToString(s.CertificateArn); target == pending.Target && recent && !lost.Known(arn) {
				candidates = append(candidates, arn)
			}
		}
		return true
	})
	if err != nil {
		return "", err
	}

	var denial error
	for _, arn := range candidates {
		switch set, err := e.tagsOf(ctx, arn); {
		case awsclient.Denied(err):
			// A tag condition hides the certificates of others, and ours may be yet to come.
			denial = err
		case err != nil && awsclient.Code(err) != codeNotFound:
			return "", err
		case set[v1alpha1.TagKeyUID] == lost.Owner:
			return arn, nil
		}
	}
	return "", denial
}

func requestTarget(domain, hierarchy string) string {
	return strings.TrimSpace(strings.ToLower(domain) + " " + hierarchy)
}

func importTarget(notAfter time.Time) string { return fmt.Sprintf("imported:%d", notAfter.Unix()) }

// list pages through the certificates of one root hierarchy, or of none, newest
// first, for as long as visit returns true.
func (e *external) list(ctx context.Context, hierarchy string, visit func([]types.CertificateSummary) bool) error {
	in := &acm.ListCertificatesInput{}
	if hierarchy != "" {
		in.RootHierarchyTypes = []types.RootHierarchyType{types.RootHierarchyType(hierarchy)}
	}
	return e.listWith(ctx, in, visit)
}

func (e *external) listWith(ctx context.Context, in *acm.ListCertificatesInput, visit func([]types.CertificateSummary) bool) error {
	// By default ACM lists only RSA 2048.
	in.Includes = &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()}
	in.MaxItems, in.SortBy, in.SortOrder = new(int32(pageSize)), types.SortByCreatedAt, types.SortOrderDescending
	pages := acm.NewListCertificatesPaginator(e.AWS.ACM, in)
	for page, err := range awsclient.Pages(ctx, pages, func(p *acm.ListCertificatesOutput) *string { return p.NextToken }) {
		if err != nil || !visit(page.CertificateSummaryList) {
			return err
		}
	}
	return nil
}

// summaries lists until it has found all ARNs, or has read maxPages.
func (e *external) summaries(ctx context.Context, arns []string, maxPages int) (map[string]summary, error) {
	wanted := sets.New(arns...)
	found := make(map[string]summary, len(arns))
	pages := 0
	err := e.list(ctx, e.Object.Status.AtProvider.RootHierarchyType, func(page []types.CertificateSummary) bool {
		for i := range page {
			if arn := aws.ToString(page[i].CertificateArn); wanted.Has(arn) {
				found[arn] = toSummary(&page[i])
			}
		}
		pages++
		return len(found) < len(arns) && pages != maxPages
	})
	if err == nil && len(found) < len(arns) && pages == maxPages {
		return nil, batch.ErrTooExpensive
	}
	return found, err
}

func (e *external) listingRequest() batch.Request {
	current := &e.Object.Status.AtProvider
	return e.Shared(current.RootHierarchyType, current.ARN, func(other *acmv1alpha1.Certificate) string {
		if other.Status.AtProvider.RootHierarchyType != current.RootHierarchyType {
			return ""
		}
		return other.Status.AtProvider.ARN
	})
}

func (e *external) sharedSummary(ctx context.Context) (summary, bool, error) {
	return e.listing.Get(ctx, e.listingRequest(), func(ctx context.Context, arns []string) (map[string]summary, error) {
		// A certificate costs two calls by itself, so a page for each is still a gain.
		return e.summaries(ctx, arns, len(arns))
	})
}

// neverExported reports whether ACM says so, which only its listing does.
func (e *external) neverExported(ctx context.Context) (bool, error) {
	if e.Poll.Routine {
		if listed, ok, err := e.sharedSummary(ctx); ok || err != nil {
			return listed.neverExported, err
		}
		if e.listing.Unusable(e.listingRequest()) {
			return false, nil
		}
	}
	arn := e.Object.Status.AtProvider.ARN
	found, err := e.summaries(ctx, []string{arn}, math.MaxInt)
	if awsclient.Transient(err) && !errors.Is(err, awsclient.ErrEndlessListing) {
		return false, err
	}
	// Without an answer, RenewCertificate itself will tell.
	return found[arn].neverExported, nil
}
