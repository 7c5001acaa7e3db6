package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

const (
	cniRole   = "arn:aws:iam::111122223333:role/cni"
	otherRole = "arn:aws:iam::111122223333:role/other"
	conflict  = "ConfigurationConflict"
)

type addonStory struct{ story[*eksv1alpha1.Addon] }

func newAddonStory(t *testing.T, options ...harness.Option) *addonStory {
	t.Helper()
	return &addonStory{newStory[*eksv1alpha1.Addon](t, "addon/vpc-cni.yaml", fixtures.ClusterRegion, options...)}
}

// activeAddon begins a story with a settled add-on.
func activeAddon(t *testing.T, patches ...string) *addonStory {
	t.Helper()
	a := newAddonStory(t)
	a.apply(patches...)
	a.settle("CreateAddon")
	return a
}

func (a *addonStory) behave(change func(*awssim.EKSBehavior)) {
	a.AWS.Configure(func(b *awssim.Behavior) { change(&b.EKS) })
}

func (a *addonStory) shown() eksv1alpha1.AddonObservation { return a.mg.Get().Status.AtProvider }

func (a *addonStory) inAWS() awssim.Addon {
	addon, _ := a.aws.Addon(fixtures.Cluster, "vpc-cni")
	return addon
}

// meddle changes the add-on in AWS, as someone else would.
func (a *addonStory) meddle(change func(*awssim.Addon)) {
	a.t.Helper()
	must(a.t, a.aws.EditAddon(fixtures.Cluster, "vpc-cni", change))
}

func (a *addonStory) configure(text string) {
	a.t.Helper()
	a.mg.Edit(func(addon *eksv1alpha1.Addon) { addon.Spec.ForProvider.ConfigurationValues = text })
}

func TestAddonSettlesUnderEachTrimming(t *testing.T) {
	t.Parallel()
	for name, trim := range map[string]awssim.Trim{
		"None": awssim.TrimNone, "FinalNewlines": awssim.TrimFinalNewlines, "TrailingSpace": awssim.TrimTrailingSpace, "BothEnds": awssim.TrimBothEnds,
	} {
		t.Run(name, func(t *testing.T) {
			a := activeAddon(t)
			a.behave(func(b *awssim.EKSBehavior) { b.Trim, b.ParseAfterTrim = trim, true })
			for _, text := range []string{
				"corefile: |\n  .:53 {\n    errors\n  }\n",
				"corefile: |+\n  x\n\n",
				"corefile: |-\n  y  \n",
				"\n  a:\n  b: 2\n",
				"\ufeff# Saved on Windows.\r\nenv:\r\n  A: \"1\"\r\n",
			} {
				a.configure(text)
				a.settle("UpdateAddon")
			}
		})
	}
}

func TestAddonNamesPathsNotValues(t *testing.T) {
	a := activeAddon(t)
	a.mg.Merge("spec: {managementPolicies: [Observe]}")
	a.configure(`{"env": {"ENABLE_POD_ENI": "true", "TOKEN": "hunter2"}}`)
	a.expectPending("configurationValues.env.POD_SECURITY_GROUP_ENFORCING_MODE", "configurationValues.env.TOKEN")
	a.ExpectAWSWrites()

	a.mg.Merge("spec: {managementPolicies: null}")
	a.settle("UpdateAddon")
	a.expectOneEvent("UpdatedExternalResource", "configurationValues.env.TOKEN")
	if strings.Contains(fmt.Sprint(a.Events(), a.Logs()), "hunter2") {
		t.Error("a value is in an event or the log")
	}
}

func TestAddonWithBadTextCanBeObservedAndDeleted(t *testing.T) {
	a := activeAddon(t)
	for cause, text := range map[string]string{
		"null":       "null",
		"100 levels": "a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200),
	} {
		a.configure(text)
		a.expectHold(eksv1alpha1.ReasonInvalidConfiguration, "configurationValues", cause)
		a.expectTrue(xpv2.TypeReady, xpv2.ReasonAvailable)
		a.ExpectAWSWrites()
	}

	// Our parser may be stricter than AWS's, so AWS judges what it cannot read.
	a.configure("{unclosed")
	a.expectHold(v1alpha1.ReasonAWSRefused, "UpdateAddon")
	a.expectOneEvent(string(eksv1alpha1.ReasonComparedAsText))
	a.ExpectAWSWrites("UpdateAddon")

	a.mg.Delete()
	a.mg.WaitGone()
	a.ExpectAWSWrites("DeleteAddon")
}

func TestAddonConfigurationAsAnObject(t *testing.T) {
	a := activeAddon(t)
	a.expectRefused("configuration: {env: {}}", "not both")

	a.edit(`configurationValues: null, configuration: {env: {POD_SECURITY_GROUP_ENFORCING_MODE: standard, ENABLE_POD_ENI: "true"}}`)
	a.settle()
	a.edit(`configuration: {env: {ENABLE_POD_ENI: "false"}}`)
	a.settle("UpdateAddon")
	expectEqual(t, "the configuration", `{"env":{"ENABLE_POD_ENI":"false","POD_SECURITY_GROUP_ENFORCING_MODE":"standard"}}`, a.inAWS().Configuration)
}

func TestAddonUnsetIsUnmanagedAndClearingIsExplicit(t *testing.T) {
	a := activeAddon(t, forProvider(`serviceAccountRoleArn: "`+cniRole+`", podIdentityAssociation: [{serviceAccount: aws-node, roleArn: "`+otherRole+`"}]`))
	before := a.inAWS()
	expectEqual(t, "associations", []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "aws-node", RoleARN: otherRole}}, a.shown().PodIdentityAssociation)

	a.edit("addonVersion: null, configurationValues: null, serviceAccountRoleArn: null, podIdentityAssociation: null")
	a.settle()
	a.configure(" \n# Nothing.\n")
	a.settle()

	// An update carries the role, which AWS would drop, and nothing else that is unmanaged.
	a.edit("addonVersion: v1.19.2-eksbuild.1")
	a.settle("UpdateAddon")
	after := a.inAWS()
	expectEqual(t, "what is unmanaged", []any{before.Configuration, cniRole, before.PodIdentities}, []any{after.Configuration, after.RoleARN, after.PodIdentities})

	a.edit(`configurationValues: "{}", serviceAccountRoleArn: "", podIdentityAssociation: []`)
	a.settle("UpdateAddon")
	after = a.inAWS()
	expectEqual(t, "what was cleared", []any{"{}", "", 0}, []any{after.Configuration, after.RoleARN, len(after.PodIdentities)})
}

func TestAddonRepairsAPodIdentity(t *testing.T) {
	a := activeAddon(t, forProvider(`podIdentityAssociation: [{serviceAccount: aws-node, roleArn: "`+cniRole+`"}]`))
	a.behave(func(b *awssim.EKSBehavior) { b.ListDeletedPodIdentities = true })
	must(t, a.aws.DeletePodIdentity(fixtures.Cluster, "vpc-cni", "aws-node"))
	a.ExpectAWSWrites("UpdateAddon")
	a.settle()

	// Sending them restarts pods, so another change leaves them out.
	a.configure("env: {}")
	a.settle("UpdateAddon")
	a.expectParams("UpdateAddon", awssim.Params{"podIdentityAssociations.1.roleArn": ""})
	expectEqual(t, "associations", 1, len(a.inAWS().PodIdentities))
}

func TestAddonConflictModesAndNamespace(t *testing.T) {
	a := activeAddon(t, forProvider(`clusterName: "arn:aws:eks:us-east-1:111122223333:cluster/dev", namespaceConfig: {namespace: network}`))
	a.expectParams("CreateAddon", awssim.Params{"resolveConflicts": "OVERWRITE", "namespaceConfig.namespace": "network"})
	expectEqual(t, "the external name", "dev:vpc-cni", a.mg.ExternalName())
	a.expectRefused("namespaceConfig: {namespace: other}", "namespaceConfig")
	a.expectRefused("clusterName: other", "clusterName")
	a.expectRefused("addonName: coredns", "addonName")

	for mode, fields := range map[string]string{
		"NONE":      "resolveConflicts: null, resolveConflictsOnUpdate: null",
		"OVERWRITE": "resolveConflicts: OVERWRITE, resolveConflictsOnUpdate: null",
		"PRESERVE":  "resolveConflicts: OVERWRITE, resolveConflictsOnUpdate: PRESERVE",
	} {
		a.edit(fields)
		a.settle()
		a.configure("mode: " + mode)
		a.settle("UpdateAddon")
		a.expectParams("UpdateAddon", awssim.Params{"resolveConflicts": mode})
	}
}

func TestAddonReferences(t *testing.T) {
	t.Parallel()
	for name, fields := range map[string]string{
		"Refs":      "clusterNameRef: {name: NAME}, serviceAccountRoleArnRef: {name: NAME}",
		"Selectors": "clusterNameSelector: {matchLabels: {env: dev}}, serviceAccountRoleArnSelector: {matchLabels: {env: dev}}",
	} {
		t.Run(name, func(t *testing.T) {
			a := newAddonStory(t)
			labels := map[string]string{"env": "dev"}
			cluster, role := a.Target(reference.Cluster, "dev", labels, fixtures.Cluster), a.Target(reference.Role, "dev", labels, "")
			a.apply(forProvider("clusterName: null, " + strings.ReplaceAll(fields, "NAME", a.Name("dev"))))
			a.expectHold(v1alpha1.ReasonTargetNotReady, role.Name())
			a.ExpectAWSWrites()

			role.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, cniRole) })
			a.settle("CreateAddon")
			role.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, otherRole) })
			a.ExpectAWSWrites("UpdateAddon")
			expectEqual(t, "the role", otherRole, a.settle().Status.AtProvider.ServiceAccountRoleARN)

			a.aws.AddCluster(awssim.Cluster{Name: "other"})
			cluster.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, "other") })
			a.expectHold(v1alpha1.ReasonImmutableField, `"other"`, `"dev"`)
			a.mg.Delete()
			a.mg.WaitGone()
			a.ExpectAWSWrites("DeleteAddon")
			expectEqual(t, "the add-on in dev", "", a.inAWS().ARN)
		})
	}
}

func TestPodIdentityReferences(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{"Ref": "roleArnRef: {name: NAME}", "Selector": "roleArnSelector: {matchLabels: {env: dev}}"} {
		t.Run(name, func(t *testing.T) {
			a := newAddonStory(t)
			role := a.Target(reference.Role, "dev", map[string]string{"env": "dev"}, "")
			a.apply(forProvider("podIdentityAssociation: [{serviceAccount: aws-node, " + strings.ReplaceAll(source, "NAME", a.Name("dev")) + "}]"))
			a.expectHold(v1alpha1.ReasonTargetNotReady, "podIdentityAssociation[aws-node].roleArn"+name, role.Name())
			a.ExpectAWSWrites()

			role.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, cniRole) })
			a.settle("CreateAddon")
			role.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, otherRole) })
			a.ExpectAWSWrites("UpdateAddon")
			expectEqual(t, "associations", []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "aws-node", RoleARN: otherRole}}, a.settle().Status.AtProvider.PodIdentityAssociation)
			a.expectRefused("podIdentityAssociation: [{serviceAccount: aws-node}]", "set roleArn")
		})
	}
}

func TestPodIdentityIsPinnedOnlyWhileItIsInTheSpec(t *testing.T) {
	a := newAddonStory(t)
	role := a.Target(reference.Role, "dev", nil, cniRole)
	sticky := "podIdentityAssociation: [{serviceAccount: aws-node, roleArnRef: {name: " + a.Name("dev") + ", policy: {resolve: IfNotPresent}}}]"
	a.apply(forProvider(sticky))
	a.settle("CreateAddon")
	role.Edit(func(u *unstructured.Unstructured) { targets.SetID(u, otherRole) })
	a.settle()

	a.edit("podIdentityAssociation: null")
	a.settle()
	a.edit(sticky)
	a.settle("UpdateAddon")
	expectEqual(t, "the role", otherRole, a.inAWS().PodIdentities[0].RoleARN)
}

func TestAddonVersionFollowsTheCluster(t *testing.T) {
	a := activeAddon(t, forProvider("addonVersion: v1.17.1-eksbuild.1"))
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseMinorSkips, b.ReverseVersions = true, true })
	reach := func(version string, updates int) {
		t.Helper()
		a.StepUntil(func() error { return equal("the version", version, a.inAWS().Version) })
		a.settle(slices.Repeat([]string{"UpdateAddon"}, updates)...)
	}

	a.edit("addonVersion: default")
	reach("v1.19.0-eksbuild.1", 2)

	a.AWS.ResetCalls()
	a.Polls(12)
	expectEqual(t, "reads of the catalogue while idle", 0, a.AWS.Count(awssim.Filter{Operation: "DescribeAddonVersions"}))

	must(t, a.aws.UpgradeCluster(fixtures.Cluster, "1.32"))
	a.Step(11 * time.Minute)
	reach("v1.20.4-eksbuild.9", 1)

	a.edit("addonVersion: latest")
	reach("v1.21.1-eksbuild.1", 1)
	a.edit("addonVersion: default")
	reach("v1.21.1-eksbuild.1", 0)
}

func TestAddonDeletionPreservesWhatWasAdopted(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		exists, byARN   bool
		preserve, sends string
	}{
		"Created":           {preserve: "null"},
		"CreatedPreserve":   {preserve: "true", sends: "true"},
		"Adopted":           {exists: true, preserve: "null", sends: "true"},
		"AdoptedByARN":      {exists: true, byARN: true, preserve: "null", sends: "true"},
		"AdoptedNoPreserve": {exists: true, preserve: "false"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			a := newAddonStory(t)
			patches, write := []string{ownSoftware, forProvider("preserve: " + tc.preserve)}, "CreateAddon"
			if tc.exists {
				existing, err := a.aws.AddAddon(awssim.Addon{Cluster: fixtures.Cluster, Name: "metrics-server"})
				must(t, err)
				if write = "TagResource"; tc.byARN {
					patches = append(patches, externalNamePatch(existing.ARN))
				}
			}
			a.apply(patches...)
			expectEqual(t, "the ID", "dev:metrics-server", a.settle(write).Status.AtProvider.ID)
			if tc.exists {
				a.expectOneEvent("AdoptedExternalResource")
			}

			a.RestartProvider()
			a.mg.DropStatus()
			a.mg.Delete()
			a.mg.WaitGone()
			a.ExpectAWSWrites("DeleteAddon")
			a.expectParams("DeleteAddon", awssim.Params{"preserve": tc.sends})
		})
	}
}

// ownSoftware makes the example an add-on that EKS does not install, with the default for preserve.
var ownSoftware = forProvider("addonName: metrics-server, addonVersion: null, configurationValues: null, resolveConflicts: null, preserve: null")
