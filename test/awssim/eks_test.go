package awssim_test

import (
	"cmp"
	"errors"
	"path"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

const (
	badParameter = "InvalidParameterException"
	inUse        = "ResourceInUseException"
	roleARN      = "arn:aws:iam::111122223333:role/cni"
)

var prod, cni = new("prod"), new("vpc-cni")

func newCluster(t *testing.T, b awssim.Behavior) *world {
	t.Helper()
	w := newWorld(t, b)
	w.here.AddCluster(awssim.Cluster{Name: *prod})
	return w
}

func newAddon(t *testing.T, b awssim.EKSBehavior) *world {
	t.Helper()
	w := newCluster(t, awssim.Behavior{EKS: b})
	must(w.here.AddAddon(awssim.Addon{Cluster: *prod, Name: *cni, Configuration: "a: 1", RoleARN: roleARN}))
	return w
}

func (w *world) createAddon(in eks.CreateAddonInput) string {
	in.ClusterName, in.AddonName = cmp.Or(in.ClusterName, prod), cmp.Or(in.AddonName, cni)
	return code(w.eks.CreateAddon(w.ctx, &in))
}

func (w *world) updateAddon(in eks.UpdateAddonInput) (*eks.UpdateAddonOutput, error) {
	in.ClusterName, in.AddonName = prod, cni
	return w.eks.UpdateAddon(w.ctx, &in)
}

func (w *world) addon() *types.Addon {
	return must(w.eks.DescribeAddon(w.ctx, &eks.DescribeAddonInput{ClusterName: prod, AddonName: cni})).Addon
}

func (w *world) addonStatus() string {
	out, err := w.eks.DescribeAddon(w.ctx, &eks.DescribeAddonInput{ClusterName: prod, AddonName: cni})
	if err != nil {
		return code(out, err)
	}
	return string(out.Addon.Status)
}

func identity(serviceAccount string) []types.AddonPodIdentityAssociations {
	return []types.AddonPodIdentityAssociations{{ServiceAccount: &serviceAccount, RoleArn: new(roleARN)}}
}

func TestAddonLife(t *testing.T) {
	w := newCluster(t, awssim.Behavior{})
	in := eks.CreateAddonInput{ClientRequestToken: new(strings.Repeat("t", 33)), ServiceAccountRoleArn: new(roleARN), Tags: map[string]string{"a.b/c d": "1", "e": ""}}
	w.equal("create, replay, create", []string{"", "", inUse}, []string{w.createAddon(in), w.createAddon(in), w.createAddon(eks.CreateAddonInput{})})
	w.equal("update while busy", inUse, code(w.updateAddon(eks.UpdateAddonInput{})))
	w.sees("created", w.addonStatus, "CREATING", "ACTIVE")
	a := w.addon()
	w.equal("defaults", []string{"v1.19.0-eksbuild.1", "kube-system", roleARN}, []string{*a.AddonVersion, *a.NamespaceConfig.Namespace, *a.ServiceAccountRoleArn})

	must(w.eks.TagResource(w.ctx, &eks.TagResourceInput{ResourceArn: a.AddonArn, Tags: map[string]string{"f": "2", "g": "3"}}))
	must(w.eks.UntagResource(w.ctx, &eks.UntagResourceInput{ResourceArn: a.AddonArn, TagKeys: []string{"g", "a.b/c d"}}))
	w.equal("tags", map[string]string{"e": "", "f": "2"}, w.addon().Tags)
	w.equal("tags of an earlier add-on", "NotFoundException", code(w.eks.TagResource(w.ctx, &eks.TagResourceInput{ResourceArn: new(*a.AddonArn + "0"), Tags: a.Tags})))

	must(w.updateAddon(eks.UpdateAddonInput{}))
	w.sees("an update that names nothing", w.addonStatus, "UPDATING", "ACTIVE")
	w.equal("the omitted role", "", aws.ToString(w.addon().ServiceAccountRoleArn))

	w.here.FailNextAddon(*prod, *cni, awssim.AddonDeletion, awssim.AddonFailure{})
	for _, end := range []string{"DELETE_FAILED", notFound} {
		must(w.eks.DeleteAddon(w.ctx, &eks.DeleteAddonInput{ClusterName: prod, AddonName: cni}))
		w.sees("deleted", w.addonStatus, "DELETING", end)
	}
}

func TestRefusedAddons(t *testing.T) {
	w := newCluster(t, awssim.Behavior{})
	catalogue := awssim.DefaultCatalogue()
	catalogue[1].Schema = func(string, string) error { return errors.New("$.a: is not defined") }
	w.SetCatalogue(catalogue)
	cases := []struct {
		reason, want string
		in           eks.CreateAddonInput
	}{
		{"The cluster must exist.", notFound, eks.CreateAddonInput{ClusterName: new("other")}},
		{"The add-on must be offered.", badParameter, eks.CreateAddonInput{AddonName: new("other")}},
		{"The version must fit the cluster.", badParameter, eks.CreateAddonInput{AddonName: new("coredns"), AddonVersion: new("v1.12.1-eksbuild.2")}},
		{"The text must parse.", badParameter, eks.CreateAddonInput{ConfigurationValues: new("a: [")}},
		{"The root must be an object.", badParameter, eks.CreateAddonInput{ConfigurationValues: new("null")}},
		{"The schema must hold.", badParameter, eks.CreateAddonInput{AddonName: new("coredns"), ConfigurationValues: new("a: 1")}},
		{"An empty role is no role.", "AccessDeniedException", eks.CreateAddonInput{ServiceAccountRoleArn: new("")}},
		{"A hash is too short a token.", badParameter, eks.CreateAddonInput{ClientRequestToken: new(strings.Repeat("t", 32))}},
		{"The service account must be the add-on's.", badParameter, eks.CreateAddonInput{PodIdentityAssociations: identity("other")}},
		{"A namespace is a label.", badParameter, eks.CreateAddonInput{NamespaceConfig: &types.AddonNamespaceConfigRequest{Namespace: new("A")}}},
	}
	for _, tc := range cases {
		w.equal(tc.reason, tc.want, w.createAddon(tc.in))
	}
	w.equal("add-ons", 0, len(w.here.Snapshot().Addons))
}

func TestStoredConfiguration(t *testing.T) {
	const sent = "\na: x \n"
	for want, behavior := range map[string]awssim.EKSBehavior{
		"\na: x ": {},
		sent:      {Trim: awssim.TrimNone},
		"\na: x":  {Trim: awssim.TrimTrailingSpace},
		"a: x":    {Trim: awssim.TrimBothEnds},
		"A: X":    {Trim: awssim.TrimBothEnds, Respell: strings.ToUpper},
	} {
		w := newAddon(t, behavior)
		must(w.updateAddon(eks.UpdateAddonInput{ConfigurationValues: new(sent)}))
		w.equal("stored", want, *w.addon().ConfigurationValues)
	}
}

func TestHowAnUpdateEnds(t *testing.T) {
	cases := map[string]struct {
		reason   string
		behavior awssim.EKSBehavior
		failures []awssim.AddonFailure
		want     []string
		update   types.UpdateStatus
	}{
		"Default":   {"New values show at once.", awssim.EKSBehavior{}, nil, []string{"UPDATING a: 2", "ACTIVE a: 2"}, "Successful"},
		"OldValues": {"New values show at the end.", awssim.EKSBehavior{OldValuesWhileUpdating: true}, nil, []string{"UPDATING a: 1", "ACTIVE a: 2"}, "Successful"},
		"Late":      {"The first read shows nothing.", awssim.EKSBehavior{LateStatus: true}, nil, []string{"ACTIVE a: 1", "UPDATING a: 2", "ACTIVE a: 2"}, "Successful"},
		"Failed":    {"Old values return.", awssim.EKSBehavior{}, []awssim.AddonFailure{{}}, []string{"UPDATING a: 2", "UPDATE_FAILED a: 1"}, "Failed"},
		"NewValues": {"New values stay.", awssim.EKSBehavior{NewValuesAfterFailure: true}, []awssim.AddonFailure{{}}, []string{"UPDATING a: 2", "UPDATE_FAILED a: 2"}, "Failed"},
		"TimedOut":  {"A rollout that times out keeps them.", awssim.EKSBehavior{}, []awssim.AddonFailure{{Degraded: true}}, []string{"UPDATING a: 2", "DEGRADED a: 2"}, "Failed"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := newAddon(t, tc.behavior)
			w.here.FailNextAddon(*prod, *cni, awssim.AddonUpdating, tc.failures...)
			id := must(w.updateAddon(eks.UpdateAddonInput{ConfigurationValues: new("a: 2")})).Update.Id
			w.sees(tc.reason, func() string {
				a := w.addon()
				return string(a.Status) + " " + *a.ConfigurationValues
			}, tc.want...)
			u := must(w.eks.DescribeUpdate(w.ctx, &eks.DescribeUpdateInput{Name: prod, AddonName: cni, UpdateId: id})).Update
			w.equal("status and errors", []any{tc.update, len(tc.failures)}, []any{u.Status, len(u.Errors)})
			w.equal("without the add-on's name", notFound, code(w.eks.DescribeUpdate(w.ctx, &eks.DescribeUpdateInput{Name: prod, UpdateId: id})))
		})
	}
}

func TestConflictYieldsToOverwrite(t *testing.T) {
	w := newCluster(t, awssim.Behavior{})
	w.here.SetAddonConflict(*prod, *cni, true)
	w.createAddon(eks.CreateAddonInput{ResolveConflicts: "PRESERVE"})
	w.sees("PRESERVE", w.addonStatus, "CREATING", "CREATE_FAILED")
	w.equal("issue", types.AddonIssueCodeConfigurationConflict, w.addon().Health.Issues[0].Code)
	w.createAddon(eks.CreateAddonInput{ResolveConflicts: "OVERWRITE"})
	w.sees("OVERWRITE", w.addonStatus, "CREATING", "ACTIVE")
}

func TestPodIdentity(t *testing.T) {
	w := newAddon(t, awssim.EKSBehavior{ListDeletedPodIdentities: true})
	update := func(to []types.AddonPodIdentityAssociations) []string {
		must(w.updateAddon(eks.UpdateAddonInput{PodIdentityAssociations: to}))
		w.sees("update", w.addonStatus, "UPDATING")
		return w.addon().PodIdentityAssociations
	}
	arns := update(identity("aws-node"))
	in := &eks.DescribePodIdentityAssociationInput{ClusterName: prod, AssociationId: new(path.Base(arns[0]))}
	w.equal("role", roleARN, *must(w.eks.DescribePodIdentityAssociation(w.ctx, in)).Association.RoleArn)
	w.equal("omitted", arns, update(nil))
	w.ok(w.here.DeletePodIdentity(*prod, *cni, "aws-node"))
	w.equal("still listed", arns, w.addon().PodIdentityAssociations)
	w.equal("but gone", notFound, code(w.eks.DescribePodIdentityAssociation(w.ctx, in)))
	w.equal("empty", 0, len(update([]types.AddonPodIdentityAssociations{})))

	update(identity("aws-node"))
	must(w.eks.DeleteAddon(w.ctx, &eks.DeleteAddonInput{ClusterName: prod, AddonName: cni, Preserve: true}))
	w.sees("deleted", w.addonStatus, "DELETING", notFound)
	w.equal("a preserved association is in the way", inUse, w.createAddon(eks.CreateAddonInput{PodIdentityAssociations: identity("aws-node")}))
}

func TestVersions(t *testing.T) {
	w := newAddon(t, awssim.EKSBehavior{RefuseMinorSkips: true})
	w.ok(w.here.UpgradeCluster(*prod, "1.33"))
	kubernetes := must(w.eks.DescribeCluster(w.ctx, &eks.DescribeClusterInput{Name: prod})).Cluster.Version
	var defaults []string
	for p := eks.NewDescribeAddonVersionsPaginator(w.eks, &eks.DescribeAddonVersionsInput{KubernetesVersion: kubernetes, MaxResults: new(int32(3))}); p.HasMorePages(); {
		for _, offer := range must(p.NextPage(w.ctx)).Addons {
			for _, v := range offer.AddonVersions {
				if v.Compatibilities[0].DefaultVersion {
					defaults = append(defaults, *v.AddonVersion)
				}
			}
		}
	}
	w.equal("defaults", []string{
		"v4.0.0-eksbuild.1", "v1.38.1-eksbuild.1", "v2.1.4-eksbuild.1", "v2.0.0-eksbuild.1", "v1.12.1-eksbuild.2", "v1.3.4-eksbuild.1",
		"v1.33.0-eksbuild.2", "v0.8.0-eksbuild.1", "v8.2.0-eksbuild.1", "v1.20.4-eksbuild.14",
	}, defaults)
	w.equal("an unknown name", 0, len(must(w.eks.DescribeAddonVersions(w.ctx, &eks.DescribeAddonVersionsInput{AddonName: new("other")})).Addons))
	w.equal("two minors", badParameter, code(w.updateAddon(eks.UpdateAddonInput{AddonVersion: new("v1.21.1-eksbuild.1")})))
	w.equal("one minor", "", code(w.updateAddon(eks.UpdateAddonInput{AddonVersion: new("v1.20.4-eksbuild.9")})))
}

func TestOmittedVersion(t *testing.T) {
	for want, isDefault := range map[string]bool{"v1.19.0-eksbuild.1": false, "v1.20.4-eksbuild.9": true} {
		w := newAddon(t, awssim.EKSBehavior{OmittedVersionIsDefault: isDefault})
		w.ok(w.here.UpgradeCluster(*prod, "1.32"))
		must(w.updateAddon(eks.UpdateAddonInput{}))
		w.equal("the version", want, *w.addon().AddonVersion)
	}
}

func TestPublishedSchemaIsEnforced(t *testing.T) {
	w, name := newCluster(t, awssim.Behavior{}), new("metrics-server")
	in := &eks.DescribeAddonConfigurationInput{AddonName: name, AddonVersion: new("v0.7.2-eksbuild.1")}
	w.equal("whether it has replicas", true, strings.Contains(*must(w.eks.DescribeAddonConfiguration(w.ctx, in)).ConfigurationSchema, `"replicas"`))
	in.AddonVersion = new("v0.0.1")
	w.equal("an unknown version", notFound, code(w.eks.DescribeAddonConfiguration(w.ctx, in)))

	w.equal("a typo", badParameter, w.createAddon(eks.CreateAddonInput{AddonName: name, ConfigurationValues: new("replica: 2")}))
	w.equal("a known key", "", w.createAddon(eks.CreateAddonInput{AddonName: name, ConfigurationValues: new("replicas: 2")}))
}
