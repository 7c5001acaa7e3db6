package addon

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// plan decides what to do about an add-on; have is nil if there is none. Each
// check adds to the decision, and may build on those before it.
func plan(want *desired, have *observed, m memory, now time.Time) decision {
	var d decision
	d.findBadConfiguration(want)
	d.findInvalidRollout(want)
	if have == nil {
		d.planCreation(want, now)
		d.findSchemaViolations(want)
		return d
	}

	d.remember(want, have, m)
	d.findReadiness(have)
	d.findImmutableDrift(want, have)
	c := d.findCourse(want, have, now)
	d.findOffer(want, have.AddonVersion, c)
	due := d.withoutPrematureConfiguration(want, have, c)
	d.findDrift(due, have, c.next)
	last := d.memory.Attempt
	d.findRequestDue(due, have, c, now)
	d.findFailedVersions(want, have, c, last)
	d.reportRollout(want, c, now)
	d.findEffect(want, have, c)
	d.findSchemaViolations(want)
	for _, field := range d.changes {
		d.Differs(field)
	}
	return d
}

// remember starts the decision's memory from the stored one, and adds what has just been read.
func (d *decision) remember(want *desired, have *observed, m memory) {
	d.memory = m.recognise(have)
	d.memory.History = d.memory.History.after(want, have)
	d.findMovedVersion(have)
}

// installedByEKS are the add-ons whose software a cluster runs before any object asks for it.
var installedByEKS = []string{"coredns", "kube-proxy", "vpc-cni"}

// planDeletion returns a Busy verdict if there is nothing to send. Unless the spec says
// otherwise, the software is removed only if this object is known to have installed it.
func planDeletion(want *eksv1alpha1.AddonParameters, have *observed, m memory) (verdict outcome.Verdict, preserve bool) {
	verdict.Busy = have.is(types.AddonStatusDeleting)
	if have.is(types.AddonStatusDeleteFailed) {
		verdict.Hold(eksv1alpha1.ReasonDeleteFailed, "%s. The provider tries again at intervals that double up to an hour. "+
			"To delete the add-on and leave its software in the cluster, set spec.forProvider.preserve to true", trouble(have, nil))
	}
	if want.Preserve != nil {
		return verdict, *want.Preserve
	}
	return verdict, m.recognise(have).Software != installed
}

// A decision says what to send to AWS, and what to tell the user.
type decision struct {
	outcome.Verdict

	memory memory

	// changes are the fields that an update would change.
	changes []string

	versions *eksv1alpha1.AddonVersions
	rollout  eksv1alpha1.RolloutStatus
	// configures is the version that the configuration is meant for, if that is known.
	configures string

	// If both create and update are set, the add-on has failed to create, and the update is sent only
	// if EKS refuses a second create.
	create *eks.CreateAddonInput
	update *eks.UpdateAddonInput
	// effect says what the update changes.
	effect effect
	// next is the attempt to remember once AWS has accepted the create or the update.
	next attempt
}

func (d *decision) findBadConfiguration(want *desired) {
	field, _ := configurationOf(want.AddonParameters)
	if want.badDocument != nil {
		d.Differs(field)
		d.Hold(eksv1alpha1.ReasonInvalidConfiguration, "%s: %v; the add-on is neither created nor updated until that is fixed", explain.Field(field), want.badDocument)
	}
	if why := want.document.Opaque(); why != "" {
		d.Warn(eksv1alpha1.ReasonComparedAsText, "%s is compared as text, so even a change of formatting causes an update: %s", explain.Field(field), why)
	}
}

func (d *decision) planCreation(want *desired, now time.Time) {
	if want.AddonName == "" || want.cluster.Source == reference.Unset {
		d.Hold(v1alpha1.ReasonInvalidSpec, "to create an add-on, set spec.forProvider.addonName and one of clusterName, clusterNameRef and clusterNameSelector; "+
			"to import one, set the %s annotation to cluster:addon", meta.AnnotationKeyExternalName)
		return
	}
	if want.cluster.Problem != nil {
		return
	}
	c := d.findFirstVersion(want, want.AddonName, now)
	d.findOffer(want, "", c)
	d.planCreate(name{cluster: want.cluster.Value(), addon: want.AddonName}, want, c.next)
	d.memory.FirstRequest, d.memory.Configured = d.next.Request, want.document.Digest()
	d.memory.History = history{Version: c.next, Kubernetes: want.versions.kubernetes}
	// With OVERWRITE, EKS takes over software that the cluster runs already. Without, it fails.
	if d.create != nil && d.create.ResolveConflicts != types.ResolveConflictsOverwrite && !slices.Contains(installedByEKS, want.AddonName) {
		d.memory.Software = installing
	}
}

// planCreate plans the create only once every reference has resolved, so that the add-on never runs
// with less than the spec asks for.
func (d *decision) planCreate(n name, want *desired, version string) {
	if want.badDocument != nil || want.role.Problem != nil || want.awaitsPodRole() || version == "" && want.AddonVersion != "" {
		return
	}
	d.create = toCreateRequest(n, want, version)
	d.next = d.memory.Attempt.followedBy(requestDigest(want, version, d.create.ResolveConflicts), version)
}

// readiness returns the Ready condition for a reconcile that has read the add-on, and has then failed.
func readiness(have *eksv1alpha1.AddonObservation) xpv2.Condition {
	var d decision
	d.findReadiness(&observed{AddonObservation: have})
	return d.Conditions[0]
}

func (d *decision) findReadiness(have *observed) {
	notReady := func(reason xpv2.ConditionReason) { d.Set(outcome.False(xpv2.TypeReady, reason, trouble(have, nil))) }
	d.Dead = have.is(types.AddonStatusCreateFailed, types.AddonStatusUpdateFailed, types.AddonStatusDeleteFailed)
	switch {
	case have.is(types.AddonStatusActive), have.is(types.AddonStatusUpdating) && have.Health == nil:
		d.Set(xpv2.Available())
	case have.is(types.AddonStatusCreating):
		d.Set(xpv2.Creating())
	case have.is(types.AddonStatusDegraded, types.AddonStatusUpdating):
		notReady(eksv1alpha1.ReasonDegraded)
	case have.is(types.AddonStatusCreateFailed):
		notReady(eksv1alpha1.ReasonCreateFailed)
	case have.is(types.AddonStatusUpdateFailed):
		notReady(eksv1alpha1.ReasonUpdateFailed)
	case have.is(types.AddonStatusDeleteFailed):
		notReady(eksv1alpha1.ReasonDeleteFailed)
	default:
		notReady(xpv2.ReasonUnavailable)
	}
}

// trouble puts an update's errors, or else the add-on's health issues, into words.
func trouble(have *observed, update *eksv1alpha1.AddonUpdate) string {
	var issues []eksv1alpha1.Issue
	if have.Health != nil {
		issues = have.Health.Issues
	}
	if update != nil && len(update.Errors) > 0 {
		issues = update.Errors
	}
	parts := []string{"the add-on is " + have.Status}
	for _, issue := range issues {
		parts = append(parts, issue.Code+": "+strings.TrimRight(issue.Message, ". \n"))
	}
	return strings.Join(parts, "; ")
}

func (d *decision) findImmutableDrift(want *desired, have *observed) {
	if want.AddonName != "" && want.AddonName != have.AddonName {
		d.Immutable("addonName", want.AddonName, have.AddonName)
	}
	if cluster := want.cluster.Value(); cluster != "" && cluster != have.ClusterName {
		d.Immutable(want.cluster.Field, cluster, have.ClusterName)
	}
	if want.NamespaceConfig != nil && have.NamespaceConfig != nil && *want.NamespaceConfig != *have.NamespaceConfig {
		d.Immutable("namespaceConfig.namespace", want.NamespaceConfig.Namespace, have.NamespaceConfig.Namespace)
	}
}

func (d *decision) findDrift(want *desired, have *observed, version string) {
	if version != "" && version != have.AddonVersion {
		d.changes = append(d.changes, "addonVersion")
	}
	field, _ := configurationOf(want.AddonParameters)
	for _, path := range want.document.Diff(have.ConfigurationValues) {
		d.changes = append(d.changes, field+path)
	}
	if want.roleOr(have.ServiceAccountRoleARN) != have.ServiceAccountRoleARN {
		d.changes = append(d.changes, cmp.Or(want.role.Field, "serviceAccountRoleArn"))
	}
	if associationsDiffer(want, have) {
		d.changes = append(d.changes, "podIdentityAssociation")
	}
}

func associationsDiffer(want *desired, have *observed) bool {
	associations := want.associations()
	return associations != nil && !slices.Equal(sortedAssociations(associations), have.PodIdentityAssociation)
}
