package addon

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// Bounds on what AWS says. An update's errors are also in the memory annotation, and
// all annotations together may have 256 KiB.
const (
	maxIssues      = 10
	maxResourceIDs = 10

	// maxAssociations is the CRD's limit.
	maxAssociations = 50

	// maxConfiguration leaves room in etcd for the spec, which has the configuration too.
	maxConfiguration = 128 << 10
)

// toStatus returns the status to save. Only here is the configuration cut, as the plan
// compares all of it.
func toStatus(a *eksv1alpha1.Addon) any {
	status := a.Status
	status.AtProvider.ConfigurationValues = explain.Cut(status.AtProvider.ConfigurationValues, maxConfiguration)
	associations := status.AtProvider.PodIdentityAssociation
	status.AtProvider.PodIdentityAssociation = associations[:min(len(associations), maxAssociations)]
	return &status
}

func toObservation(n name, a *types.Addon) eksv1alpha1.AddonObservation {
	o := eksv1alpha1.AddonObservation{
		ID:                    n.String(),
		ARN:                   aws.ToString(a.AddonArn),
		AddonName:             n.addon,
		ClusterName:           n.cluster,
		Status:                string(a.Status),
		AddonVersion:          aws.ToString(a.AddonVersion),
		ConfigurationValues:   aws.ToString(a.ConfigurationValues),
		ServiceAccountRoleARN: aws.ToString(a.ServiceAccountRoleArn),
		CreatedAt:             lifecycle.Time(a.CreatedAt),
		ModifiedAt:            lifecycle.Time(a.ModifiedAt),
		Tags:                  a.Tags,
	}
	if a.NamespaceConfig != nil && aws.ToString(a.NamespaceConfig.Namespace) != "" {
		o.NamespaceConfig = &eksv1alpha1.NamespaceConfig{Namespace: *a.NamespaceConfig.Namespace}
	}
	if a.Health != nil && len(a.Health.Issues) > 0 {
		o.Health = &eksv1alpha1.AddonHealth{}
		for _, issue := range a.Health.Issues {
			o.Health.Issues = append(o.Health.Issues, toIssue(string(issue.Code), issue.Message, issue.ResourceIds))
		}
		o.Health.Issues = firstIssues(o.Health.Issues)
	}
	return o
}

func toUpdate(u *types.Update) *eksv1alpha1.AddonUpdate {
	update := &eksv1alpha1.AddonUpdate{ID: aws.ToString(u.Id), Status: string(u.Status)}
	for _, detail := range u.Errors {
		update.Errors = append(update.Errors, toIssue(string(detail.ErrorCode), detail.ErrorMessage, detail.ResourceIds))
	}
	update.Errors = firstIssues(update.Errors)
	return update
}

func toIssue(code string, message *string, resources []string) eksv1alpha1.Issue {
	return eksv1alpha1.Issue{
		Code:        explain.Cut(code, explain.MaxName),
		Message:     explain.Cut(aws.ToString(message), explain.MaxMessage),
		ResourceIDs: explain.CutList(slices.Sorted(slices.Values(resources)), maxResourceIDs),
	}
}

// firstIssues sorts before it cuts, so that AWS's order makes no difference.
func firstIssues(issues []eksv1alpha1.Issue) []eksv1alpha1.Issue {
	slices.SortFunc(issues, func(a, b eksv1alpha1.Issue) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message), slices.Compare(a.ResourceIDs, b.ResourceIDs))
	})
	return issues[:min(len(issues), maxIssues)]
}

func sortedAssociations(associations []eksv1alpha1.PodIdentityAssociation) []eksv1alpha1.PodIdentityAssociation {
	return slices.SortedFunc(slices.Values(associations), func(a, b eksv1alpha1.PodIdentityAssociation) int {
		return cmp.Compare(a.ServiceAccount, b.ServiceAccount)
	})
}

// toAssociations never returns nil: EKS reads an empty list as "remove all", and a
// missing one as "keep".
func toAssociations(associations []eksv1alpha1.PodIdentityAssociation) []types.AddonPodIdentityAssociations {
	list := []types.AddonPodIdentityAssociations{}
	for _, a := range sortedAssociations(associations) {
		list = append(list, types.AddonPodIdentityAssociations{ServiceAccount: &a.ServiceAccount, RoleArn: new(string(a.RoleARN))})
	}
	return list
}

// configurationOf returns the field that holds the configuration, and its text.
func configurationOf(p *eksv1alpha1.AddonParameters) (field, text string) {
	if p.Configuration != nil {
		return "configuration", string(p.Configuration.Raw)
	}
	return "configurationValues", p.ConfigurationValues
}

// conflictMode is always sent, as AWS's documents disagree on the default.
func conflictMode(specific, general eksv1alpha1.ConflictMode) types.ResolveConflicts {
	return cmp.Or(types.ResolveConflicts(specific), types.ResolveConflicts(general), types.ResolveConflictsNone)
}

func toCreateRequest(n name, want *desired, version string) *eks.CreateAddonInput {
	in := &eks.CreateAddonInput{
		ClusterName:           &n.cluster,
		AddonName:             &n.addon,
		AddonVersion:          optional(version),
		ConfigurationValues:   wire(want.document),
		ServiceAccountRoleArn: optional(want.role.Value()),
		ResolveConflicts:      conflictMode(want.ResolveConflictsOnCreate, want.ResolveConflicts),
	}
	if associations := want.associations(); len(associations) > 0 {
		in.PodIdentityAssociations = toAssociations(associations)
	}
	if want.NamespaceConfig != nil {
		in.NamespaceConfig = &types.AddonNamespaceConfigRequest{Namespace: &want.NamespaceConfig.Namespace}
	}
	return in
}

func toUpdateRequest(want *desired, have *observed, version string) *eks.UpdateAddonInput {
	in := &eks.UpdateAddonInput{
		ClusterName:         new(have.ClusterName),
		AddonName:           new(have.AddonName),
		AddonVersion:        optional(version),
		ConfigurationValues: wire(want.document),
		// An update without the role drops it.
		ServiceAccountRoleArn: optional(want.roleOr(have.ServiceAccountRoleARN)),
		ResolveConflicts:      conflictMode(want.ResolveConflictsOnUpdate, want.ResolveConflicts),
	}
	// Sending associations restarts the add-on's pods.
	if associationsDiffer(want, have) {
		in.PodIdentityAssociations = toAssociations(want.associations())
	}
	return in
}

// writableTags leaves out the tags that only AWS may set.
func writableTags(tags map[string]string) map[string]string {
	writable := maps.Clone(tags)
	maps.DeleteFunc(writable, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	if len(writable) == 0 {
		return nil
	}
	return writable
}

func wire(d *document.Document) *string {
	if d == nil {
		return nil
	}
	return new(d.Wire())
}

// optional omits an empty string, which EKS would refuse.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
