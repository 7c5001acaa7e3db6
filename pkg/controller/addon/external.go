package addon

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"k8s.io/apimachinery/pkg/util/sets"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// external gathers what plan needs, and binds its decisions to EKS's calls.
type external struct {
	reconcileInput

	catalogue *catalogue
}

func (e *external) Plan(ctx context.Context, m identity.Memory[memory], refs *lifecycle.References) (lifecycle.Plan[memory], error) {
	want, have, err := e.gather(ctx, m, refs)
	if err != nil {
		return lifecycle.Plan[memory]{}, err
	}
	d := plan(want, have, m.Kind, e.Now)
	status := &e.Object.Status
	d.rollout.HealthySince = status.Rollout.HealthySince
	status.Versions, status.Rollout = d.versions, d.rollout

	p := lifecycle.Plan[memory]{Verdict: d.Verdict, Memory: d.memory, Fields: managedFields(want, have)}
	if have != nil {
		have.LastUpdate = d.memory.Update
	}
	switch {
	case d.create != nil && have == nil:
		p.Creation, p.Created = e.create(want, &d)
	case d.create != nil:
		p.Actions = []action{e.createAgain(&d)}
	case d.update != nil:
		p.Actions = []action{e.update(&d)}
	}
	return p, nil
}

func (e *external) gather(ctx context.Context, m identity.Memory[memory], refs *lifecycle.References) (*desired, *observed, error) {
	params, current := &e.Object.Spec.ForProvider, &e.Object.Status.AtProvider
	want := &desired{AddonParameters: params, retryToken: e.RetryToken(), cluster: e.resolveCluster(ctx, refs, current.ClusterName)}
	want.role = refs.Resolve(ctx, reference.Single(reference.Role, "serviceAccountRoleArn",
		aws.ToString(params.ServiceAccountRoleARN), params.ServiceAccountRoleARNRef, params.ServiceAccountRoleARNSelector, current.ServiceAccountRoleARN))
	want.podRoles = e.resolvePodRoles(ctx, m, refs)
	want.rollout, want.observeOnly = parseRollout(params.Rollout, e.Now), !e.Policies.ShouldUpdate()
	_, text := configurationOf(params)
	want.document, want.badDocument = document.Parse(text)

	n, named := e.specName(want.cluster)
	var have *observed
	if current.ID != "" {
		have, n, named = e.observed(m), e.name(), true
	}
	if !named {
		return want, have, nil
	}
	err := e.readOffer(ctx, n, want, m.Kind.History)
	if err == nil && want.rollout.hasCanaries() {
		want.rollout.staleFor = e.SiblingsStaleFor
		want.rollout.canaries, err = e.readCanaries(ctx, n.addon, want.rollout.after)
	}
	if err != nil {
		return nil, nil, err
	}
	want.schemas = map[string]*schema.Schema{}
	for _, version := range schemaVersions(want, have, m.Kind, e.Now) {
		want.schemas[version] = e.catalogue.schema(ctx, e.AWS, n.addon, version)
	}
	return want, have, nil
}

// readOffer fills in want.versions. A keyword cannot do without them, and any other add-on can.
func (e *external) readOffer(ctx context.Context, n name, want *desired, h history) (err error) {
	q, read := query{session: e.AWS, name: n, retryToken: want.retryToken}, e.catalogue.versions
	if !follows(want.AddonVersion) {
		read = e.catalogue.versionsIfKnown
		if shown := e.Object.Status.Versions; e.Poll.Resumed && shown != nil {
			e.catalogue.recall(q, clusterInfo{kubernetes: shown.Kubernetes, platform: shown.Platform})
		}
	}
	if want.versions, err = read(ctx, q); err != nil {
		return err
	}

	// The cache may be behind the cluster. So AWS is asked again before a version is newly called
	// incompatible, before a rollback is believed, and while a pin waits for the cluster's upgrade.
	installed, edited := e.Object.Status.AtProvider.AddonVersion, e.Object.Generation != e.Object.Status.ObservedGeneration
	q.freshListing = want.pinLacking() && edited || want.versions.lacks(installed) && installed != h.Version
	q.freshCluster = q.freshListing || h.clusterFell(want.versions.kubernetes) || want.awaitsCluster() && want.AddonVersion != installed
	if q.freshCluster {
		want.versions, err = read(ctx, q)
	}

	// A pin skips its steps if the provider may not read them, but not because of an outage.
	if !want.versions.known() && skipsMinor(n.addon, installed, want.AddonVersion) {
		if want.versions, err = e.catalogue.versions(ctx, q); isRefusal(err) {
			return nil
		}
	}
	return err
}

func (e *external) resolvePodRoles(ctx context.Context, m identity.Memory[memory], refs *lifecycle.References) map[string]reference.Result {
	const prefix = "podIdentityAssociation["
	live := map[string]string{}
	for _, a := range e.Object.Status.AtProvider.PodIdentityAssociation {
		live[a.ServiceAccount] = string(a.RoleARN)
	}
	roles, pinned := map[string]reference.Result{}, sets.KeySet(m.Pins)
	for _, a := range e.Object.Spec.ForProvider.PodIdentityAssociation {
		field := prefix + a.ServiceAccount + "].roleArn"
		roles[a.ServiceAccount] = refs.Resolve(ctx, reference.Single(reference.Role, field, string(a.RoleARN), a.RoleARNRef, a.RoleARNSelector, live[a.ServiceAccount]))
		pinned.Delete(field)
	}
	// An empty query drops the pin of an association that the spec no longer has.
	for field := range pinned {
		if strings.HasPrefix(field, prefix) {
			refs.Resolve(ctx, reference.Query{Target: reference.Role, IDField: field})
		}
	}
	return roles
}

// resolveCluster picks live if that is among several matches.
func (e *external) resolveCluster(ctx context.Context, refs *lifecycle.References, live string) reference.Result {
	return refs.Resolve(ctx, clusterQuery(&e.Object.Spec.ForProvider, live))
}

func clusterQuery(p *eksv1alpha1.AddonParameters, live string) reference.Query {
	return reference.Single(reference.Cluster, "clusterName", afterSlash(p.ClusterName), p.ClusterNameRef, p.ClusterNameSelector, live)
}

func (e *external) specName(cluster reference.Result) (name, bool) {
	n := name{cluster: cluster.Value(), addon: e.Object.Spec.ForProvider.AddonName}
	return n, n.cluster != "" && n.addon != ""
}

func (e *external) name() name {
	return name{cluster: e.Object.Status.AtProvider.ClusterName, addon: e.Object.Status.AtProvider.AddonName}
}

func (e *external) observed(m identity.Memory[memory]) *observed {
	current := &e.Object.Status.AtProvider
	last := retry.History(e.Object.Status.Writes).Last(operationUpdate)
	return &observed{
		AddonObservation: current, created: !m.CreatedAt.IsZero(), tagged: current.Tags[v1alpha1.TagKeyUID] == string(e.Object.UID),
		updateRefused: last != nil && last.Result == v1alpha1.WriteRefused && e.Object.Generation == e.Object.Status.ObservedGeneration,
	}
}

func (e *external) PlanDeletion(m identity.Memory[memory]) lifecycle.Plan[memory] {
	verdict, preserve := planDeletion(&e.Object.Spec.ForProvider, e.observed(m), m.Kind)
	if verdict.Busy {
		return lifecycle.Plan[memory]{Verdict: verdict}
	}
	n, summary := e.name(), "deletes the add-on and its software"
	if preserve {
		summary = "deletes the add-on, and keeps its software"
	}
	return lifecycle.Plan[memory]{Verdict: verdict, Actions: []action{{
		Operation:   operationDelete,
		Request:     deleteDigest(e.Object.Status.AtProvider.ARN, preserve),
		Summary:     summary,
		Deletes:     true,
		Destructive: true,
		Send: func(ctx context.Context, _ *memory) error {
			_, err := e.AWS.EKS.DeleteAddon(ctx, &eks.DeleteAddonInput{ClusterName: &n.cluster, AddonName: &n.addon, Preserve: preserve})
			if awsclient.Code(err) == codeNotFound {
				return nil
			}
			return explainWrite(err, nil)
		},
	}}}
}

func (e *external) SetTags(ctx context.Context, set map[string]string) error {
	_, err := e.AWS.EKS.TagResource(ctx, &eks.TagResourceInput{ResourceArn: &e.Object.Status.AtProvider.ARN, Tags: set})
	return err
}

func (e *external) RemoveTags(ctx context.Context, keys []string) error {
	_, err := e.AWS.EKS.UntagResource(ctx, &eks.UntagResourceInput{ResourceArn: &e.Object.Status.AtProvider.ARN, TagKeys: keys})
	return err
}

// create leaves the token to the SDK. The add-on's name prevents duplicates, and
// a token of ours could replay an old answer.
func (e *external) create(want *desired, d *decision) (_ *lifecycle.Creation, created func(*memory)) {
	var arn, version string
	n := name{cluster: *d.create.ClusterName, addon: *d.create.AddonName}
	return &lifecycle.Creation{
		Operation:  "CreateAddon",
		Request:    createDigest(n, d.next),
		Summary:    describeCreate(d.create, &want.versions, e.AWS.Region),
		Check:      func(ctx context.Context) error { return e.checkCreate(ctx, n, aws.ToString(d.create.AddonVersion)) },
		Unique:     n.String(),
		Target:     n.String(),
		Repeatable: true,
		Send: func(ctx context.Context, _ string, set map[string]string) (string, error) {
			d.create.Tags = set
			out, err := e.AWS.EKS.CreateAddon(ctx, d.create)
			if err == nil && out.Addon != nil {
				arn, version = aws.ToString(out.Addon.AddonArn), aws.ToString(out.Addon.AddonVersion)
			}
			return n.String(), explainCreate(err, d.create)
		},
	}, func(m *memory) { m.ARN, m.History.Version = arn, version }
}

// checkCreate returns the hold that a create would run into. version is empty for AWS's default.
func (e *external) checkCreate(ctx context.Context, n name, version string) error {
	switch offer, err := e.catalogue.versions(ctx, query{session: e.AWS, name: n}); {
	case err != nil:
		return err
	case len(offer.all) == 0:
		return outcome.Holdf(v1alpha1.ReasonAWSRefused, "AWS would refuse it, as it offers no add-on %s for Kubernetes %s; correct addonName", n.addon, offer.kubernetes)
	case offer.lacks(version):
		return outcome.Holdf(v1alpha1.ReasonAWSRefused, "AWS would refuse it, as it does not offer %s of %s for Kubernetes %s; correct addonVersion", version, n.addon, offer.kubernetes)
	default:
		return nil
	}
}

// createAgain recovers from CREATE_FAILED. Deleting first could take the cluster's DNS or
// network with it. Both calls are one action, so that one gate slows them down.
func (e *external) createAgain(d *decision) action {
	return action{
		Operation:   "CreateAddon",
		Request:     attemptDigest(d.next),
		Summary:     "creates the add-on again, as it is CREATE_FAILED; if EKS refuses that, an update " + d.effect.String(),
		Destructive: len(d.effect.losses) > 0,
		Send: func(ctx context.Context, m *memory) error {
			d.create.Tags = writableTags(e.Object.Status.AtProvider.Tags)
			switch _, err := e.AWS.EKS.CreateAddon(ctx, d.create); {
			case refusesSecondCreate(err):
				return e.sendUpdate(ctx, d, m)
			case err != nil:
				return explainWrite(err, rolesOf(d.create.ServiceAccountRoleArn, d.create.PodIdentityAssociations))
			}
			m.Attempt = d.next
			return nil
		},
	}
}

func (e *external) update(d *decision) action {
	return action{
		Operation:   operationUpdate,
		Request:     updateDigest(d),
		Summary:     d.effect.String(),
		Destructive: len(d.effect.losses) > 0,
		Send:        func(ctx context.Context, m *memory) error { return e.sendUpdate(ctx, d, m) },
	}
}

func (e *external) sendUpdate(ctx context.Context, d *decision, m *memory) error {
	out, err := e.AWS.EKS.UpdateAddon(ctx, d.update)
	if err != nil {
		return explainWrite(err, rolesOf(d.update.ServiceAccountRoleArn, d.update.PodIdentityAssociations))
	}
	m.Attempt, m.Update = d.next, nil
	if out.Update != nil && out.Update.Id != nil {
		m.Update = toUpdate(out.Update)
	}
	return nil
}
