package certificate

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/secrets"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// external gathers what plan needs, and binds its decisions to ACM's calls.
type external struct {
	reconcileInput

	kube    client.Client
	secrets *secrets.Reader
	listing *batch.Reader[summary]
	zones   *expiring.Cache

	// ownedARN is the certificate that status showed as the object's own before this reconcile, or "".
	ownedARN string

	// relatives are the successor and the retired certificates that this reconcile has read, by ARN.
	relatives map[string]*observed
}

func (e *external) Plan(ctx context.Context, m identity.Memory[memory], refs *lifecycle.References) (lifecycle.Plan[memory], error) {
	want, have, err := e.gather(ctx, m, refs)
	if err != nil {
		return lifecycle.Plan[memory]{}, err
	}
	d := plan(want, have, m.Kind, e.Now)

	p := lifecycle.Plan[memory]{Verdict: d.Verdict, Memory: d.memory, Fields: managedFields(want, have)}
	if have == nil {
		p.Replacement = lifecycle.Replacement[memory]{Drop: d.drop, Promote: func() memory { return d.memory }}
		switch {
		case d.request != nil:
			p.Creation = e.request(d.request, describeRequest(d.request, e.AWS.Region))
		case d.importPair:
			p.Creation = e.firstImport(want)
		}
		return p, nil
	}

	have.ReadyForRenewal, e.Object.Status.Renewal = d.readyForRenewal, d.memory.Renewal.status()
	e.Object.Status.Renewal.RenewalTime = lifecycle.Time(d.renewalTime)
	p.Replacement, p.NeedsLiveRead = e.replacement(want, &d), have.dns.unfinished
	for _, batch := range d.records {
		p.Actions = append(p.Actions, e.createRecords(batch))
	}
	if d.importPair {
		p.Actions = append(p.Actions, e.reimport(want))
	}
	if d.moveToDNS {
		p.Actions = append(p.Actions, e.moveToDNS())
	}
	if d.export != "" {
		p.Actions = append(p.Actions, e.export(want.target, d.export))
	}
	if d.dressed != nil {
		p.Actions = append(p.Actions, e.updateSecret(d.dressed))
	}
	if d.renew != nil {
		p.Actions = append(p.Actions, e.renew(d.renew, d.memory.Renewal))
	}
	return p, nil
}

func (e *external) gather(ctx context.Context, m identity.Memory[memory], refs *lifecycle.References) (*desired, *observed, error) {
	params, current := &e.Object.Spec.ForProvider, &e.Object.Status.AtProvider
	policies := e.Policies
	want := &desired{
		CertificateParameters: params, credentials: e.AWS.ID,
		retryToken: e.RetryToken(), handledToken: e.Object.Status.LastHandledReconcileAt,
		mayCreate: policies.ShouldCreate(), mayUpdate: policies.ShouldUpdate(), mayDelete: policies.ShouldDelete(),
	}
	if e.AWS.ReadOnly {
		// A preview takes the config's credentials to be as they were.
		want.credentials = m.Kind.Renewal.Refusal.Credentials
	}
	want.authority = e.resolveAuthority(ctx, refs)

	var err error
	if params.ImportFrom != nil {
		want.source, err = e.readSource(ctx)
	}
	if params.ExportTo != nil && err == nil {
		want.target, err = e.readTarget(ctx, m.Replaced)
	}
	next, retired := e.showRelatives(m.Relatives)
	if next != nil && current.ID == "" {
		want.heldOver = next.shown
	}
	if err != nil || current.ID == "" {
		return want, nil, err
	}

	have := &observed{CertificateObservation: current, created: !m.CreatedAt.IsZero(), successor: next, retired: retired}
	if needsExportHistory(want, have, m.Kind.Renewal, e.Now) {
		if have.neverExported, err = e.neverExported(ctx); err != nil {
			return want, nil, err
		}
	}
	have.dns, err = e.checkRecords(ctx, possibleRecords(want, have, e.Now))
	return want, have, err
}

func (e *external) resolveAuthority(ctx context.Context, refs *lifecycle.References) reference.Result {
	p := &e.Object.Spec.ForProvider
	return refs.Resolve(ctx, reference.Single(reference.CertificateAuthority, "certificateAuthorityArn",
		p.CertificateAuthorityARN, p.CertificateAuthorityARNRef, p.CertificateAuthorityARNSelector, e.Object.Status.AtProvider.CertificateAuthorityARN))
}

func (e *external) PlanDeletion(identity.Memory[memory]) lifecycle.Plan[memory] {
	if verdict := planDeletion(&e.Object.Status.AtProvider); len(verdict.Holds) > 0 {
		return lifecycle.Plan[memory]{Verdict: verdict}
	}
	return lifecycle.Plan[memory]{Actions: []action{e.deletion(*e.arn(), "deletes the certificate")}}
}

func (e *external) deletion(arn, summary string) action {
	return action{
		Operation:   operationDelete,
		Request:     deleteDigest(arn),
		Summary:     summary,
		Deletes:     true,
		Destructive: true,
		Send: func(ctx context.Context, _ *memory) error {
			_, err := e.AWS.ACM.DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: &arn})
			if awsclient.Code(err) == codeNotFound {
				return nil
			}
			return err
		},
	}
}

func (e *external) arn() *string { return new(e.Object.Status.AtProvider.ARN) }

func (e *external) SetTags(ctx context.Context, set map[string]string) error {
	_, err := e.AWS.ACM.AddTagsToCertificate(ctx, &acm.AddTagsToCertificateInput{CertificateArn: e.arn(), Tags: toTags(set)})
	return err
}

func (e *external) RemoveTags(ctx context.Context, keys []string) error {
	in := &acm.RemoveTagsFromCertificateInput{CertificateArn: e.arn()}
	for _, key := range keys {
		// With a value, ACM would remove the tag only if it has that value.
		in.Tags = append(in.Tags, types.Tag{Key: &key})
	}
	_, err := e.AWS.ACM.RemoveTagsFromCertificate(ctx, in)
	return err
}

func (e *external) request(in *acm.RequestCertificateInput, summary string) *lifecycle.Creation {
	return &lifecycle.Creation{
		Operation:  "RequestCertificate",
		Request:    requestDigest(in),
		Summary:    summary,
		Check:      func(ctx context.Context) error { return e.checkZones(ctx, namesOfRequest(in)) },
		Target:     requestTarget(*in.DomainName, string(in.RootHierarchyType)),
		Repeatable: true,
		Send: func(ctx context.Context, token string, set map[string]string) (string, error) {
			in.IdempotencyToken, in.Tags = &token, toTags(set)
			out, err := e.AWS.ACM.RequestCertificate(ctx, in)
			if err != nil {
				return "", err
			}
			return aws.ToString(out.CertificateArn), nil
		},
	}
}

func (e *external) firstImport(want *desired) *lifecycle.Creation {
	pair := want.source.pair
	return &lifecycle.Creation{
		Operation: "ImportCertificate",
		Request:   pairDigest(pair),
		Summary:   "imports the certificate for " + explain.List(namesOfLeaf(pair.Leaf)) + " from Secret " + want.ImportFrom.SecretName + " into " + e.AWS.Region,
		Target:    importTarget(pair.Leaf.NotAfter),
		Send: func(ctx context.Context, _ string, set map[string]string) (string, error) {
			in := toImport(want.source.completed(e.Now))
			in.Tags = toTags(set)
			out, err := e.AWS.ACM.ImportCertificate(ctx, in)
			if err != nil {
				return "", err
			}
			return aws.ToString(out.CertificateArn), nil
		},
	}
}

func (e *external) reimport(want *desired) action {
	pair := want.source.pair
	names, destructive := describeNames(&e.Object.Status.AtProvider, namesOfLeaf(pair.Leaf))
	summary := "imports the certificate with serial " + keypair.Serial(pair.Leaf) + " from Secret " + want.ImportFrom.SecretName + " to the same ARN"
	return action{
		Operation:   "ImportCertificate",
		Request:     pairDigest(pair),
		Summary:     strings.Join(append([]string{summary}, names...), "; "),
		Destructive: destructive,
		Send: func(ctx context.Context, m *memory) error {
			in := toImport(want.source.completed(e.Now))
			in.CertificateArn = e.arn()
			if _, err := e.AWS.ACM.ImportCertificate(ctx, in); err != nil {
				return err
			}
			m.Imported = pairDigest(pair)
			return nil
		},
	}
}

func (e *external) moveToDNS() action {
	return action{
		Operation: "UpdateCertificateOptions",
		Request:   moveToDNSDigest(*e.arn(), e.RetryToken()),
		Summary:   "moves from EMAIL to DNS validation, as validationMethod asks",
		Send: func(ctx context.Context, m *memory) error {
			if _, err := e.AWS.ACM.UpdateCertificateOptions(ctx, &acm.UpdateCertificateOptionsInput{
				CertificateArn: e.arn(),
				Options:        &types.CertificateOptions{ValidationMethod: types.ValidationMethodDns},
			}); err != nil {
				return err
			}
			m.Migration = migrationDigest(e.RetryToken())
			return nil
		},
	}
}

// renew has no idempotency token to lean on. The request is marked as handled
// before the call, and unmarked only if AWS surely did not take it.
func (e *external) renew(call *renewalCall, before renewalMemory) action {
	summary := "renews the certificate with serial " + call.intent.Last.Serial + ", as asked by " + strings.Join(call.intent.Last.For.fields(), " and ")
	if e.Object.Status.AtProvider.Type == typePublic {
		summary += "; AWS bills the renewal"
	}
	return action{
		Operation:    "RenewCertificate",
		Request:      renewDigest(call),
		Summary:      summary,
		RecordIntent: func(m *memory) { m.Renewal = call.intent },
		Send: func(ctx context.Context, m *memory) error {
			_, err := e.AWS.ACM.RenewCertificate(ctx, &acm.RenewCertificateInput{CertificateArn: e.arn()})
			a := answerOf(err)
			m.Renewal = call.settle(before, a)
			if a.result == accepted || a.result == retryable {
				return err
			}
			// From here the plan decides what follows, and Renewed says it.
			return lifecycle.Defer(err)
		},
	}
}
