package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// advisoryReads are the calls that a pinned add-on can do without.
var advisoryReads = []string{"DescribeCluster", "DescribeAddonVersions", "DescribeAddonConfiguration"}

// offer changes the versions of vpc-cni in AWS's catalogue.
func (a *addonStory) offer(change func(*awssim.AddonVersion)) {
	catalogue := awssim.DefaultCatalogue()
	for i := range catalogue[0].Versions {
		change(&catalogue[0].Versions[i])
	}
	a.AWS.SetCatalogue(catalogue)
}

// publish adds a version of vpc-cni to AWS's catalogue.
func (a *addonStory) publish(version string) {
	catalogue := awssim.DefaultCatalogue()
	catalogue[0].Versions = append(catalogue[0].Versions, awssim.AddonVersion{Version: version, Kubernetes: []string{awssim.DefaultKubernetesVersion}})
	a.AWS.SetCatalogue(catalogue)
}

// expectWarning waits until there is one warning, with a reason, and returns its message.
func (a *addonStory) expectWarning(reason xpv2.ConditionReason, mentions ...string) string {
	a.t.Helper()
	return a.mg.Wait(func(live *eksv1alpha1.Addon) error {
		warnings := live.Status.Warnings
		if len(warnings) != 1 || warnings[0].Reason != reason || slices.ContainsFunc(mentions, func(m string) bool { return !strings.Contains(warnings[0].Message, m) }) {
			return fmt.Errorf("want one %s that mentions %q, got %v", reason, mentions, warnings)
		}
		return nil
	}).Status.Warnings[0].Message
}

func (a *addonStory) expectNoWarning() {
	a.t.Helper()
	a.mg.Wait(func(live *eksv1alpha1.Addon) error { return equal("warnings", nil, live.Status.Warnings) })
}

// envSchema knows the example's keys, and some more.
func envSchema(keys ...string) string {
	properties := `"ENABLE_POD_ENI": {"type": "string"}, "POD_SECURITY_GROUP_ENFORCING_MODE": {}`
	for _, key := range keys {
		properties += `, "` + key + `": {}`
	}
	return `{"properties": {"env": {"additionalProperties": false, "properties": {` + properties + `}}}}`
}

func TestAddonWarnsOfATypoBeforeAWSRefusesIt(t *testing.T) {
	a := newAddonStory(t)
	a.offer(func(v *awssim.AddonVersion) { v.Schema = envSchema() })
	a.apply()
	expectEqual(t, "warnings", nil, a.settle("CreateAddon").Status.Warnings)

	a.mg.Merge("spec: {managementPolicies: [Observe]}")
	a.configure("env: {ENABLE_POD_ENIS: hunter2}")
	warning := a.expectWarning(eksv1alpha1.ReasonSchemaViolation, "configurationValues.env.ENABLE_POD_ENIS is not", "nearest is ENABLE_POD_ENI)")
	a.ExpectAWSWrites()

	a.mg.Merge("spec: {managementPolicies: null}")
	a.expectHold(v1alpha1.ReasonAWSRefused, "schema validation failed")
	a.ExpectAWSWrites("UpdateAddon")
	a.expectOneEvent(string(eksv1alpha1.ReasonSchemaViolation))
	expectEqual(t, "reads of the schema", 1, a.AWS.Count(awssim.Filter{Operation: "DescribeAddonConfiguration"}))
	if strings.Contains(fmt.Sprint(warning, a.Events(), a.Logs()), "hunter2") {
		t.Error("a value is in the warning, an event or the log")
	}

	// AWS changes schemas in place.
	a.offer(func(v *awssim.AddonVersion) { v.Schema = envSchema("ENABLE_POD_ENIS") })
	a.Step(time.Hour)
	a.settle("UpdateAddon")
	a.expectNoWarning()
}

func TestAddonWithASchemaThatDoesNotCompile(t *testing.T) {
	a := newAddonStory(t)
	a.offer(func(v *awssim.AddonVersion) {
		v.Schema = `{"additionalProperties": false, "$ref": "#/definitions/Absent"}`
	})
	a.apply()
	expectEqual(t, "warnings", nil, a.settle("CreateAddon").Status.Warnings)
	a.Polls(5)
	expectEqual(t, "reads of the schema", 1, a.AWS.Count(awssim.Filter{Operation: "DescribeAddonConfiguration"}))
}

func TestPinnedAddonSurvivesAClusterUpgrade(t *testing.T) {
	const pinned, latest = "v1.17.1-eksbuild.1", "v1.21.1-eksbuild.1"
	a := activeAddon(t, forProvider("addonVersion: "+pinned))
	want := &eksv1alpha1.AddonVersions{
		Kubernetes: "1.31", Platform: "eks.1", Default: "v1.19.0-eksbuild.1", Latest: latest, Target: pinned, Upgrade: latest, Compatible: new(true),
		Next: &eksv1alpha1.NextVersions{Kubernetes: "1.32", InstalledOffered: false, Default: "v1.20.4-eksbuild.9"},
	}
	expectEqual(t, "versions", want, a.mg.Get().Status.Versions)
	table, err := a.Kubectl("get", "eksaddon", "--namespace", a.Namespace)
	must(t, err)
	expectMentions(t, table, "UPGRADE", latest)

	must(t, a.aws.UpgradeCluster(fixtures.Cluster, "1.32"))
	a.Step(time.Hour)
	a.expectWarning(eksv1alpha1.ReasonVersionIncompatible, pinned, "1.32")

	// An outage takes nothing back.
	want.Kubernetes, want.Default, want.Compatible = "1.32", "v1.20.4-eksbuild.9", new(false)
	want.Next = &eksv1alpha1.NextVersions{Kubernetes: "1.33", Default: "v1.20.4-eksbuild.14"}
	outage := a.fail("DescribeCluster", awssim.ServerError(), 0)
	a.Step(time.Hour)
	a.Polls(2)
	expectEqual(t, "whether the outage was met", true, outage.Hits() > 0)
	expectEqual(t, "versions", want, a.settle().Status.Versions)
	a.expectOneEvent(string(eksv1alpha1.ReasonVersionIncompatible))
	outage.Remove()

	// AWS would refuse the installed version.
	a.configure("env: {}")
	a.settle("UpdateAddon")
	expectEqual(t, "the version", pinned, a.inAWS().Version)
}

func TestPinEditedAfterAClusterUpgradeIsNoSurprise(t *testing.T) {
	a := newAddonStory(t)
	must(t, a.aws.UpgradeCluster(fixtures.Cluster, "1.30"))
	a.apply()
	a.settle("CreateAddon")
	must(t, a.aws.UpgradeCluster(fixtures.Cluster, "1.31"))
	a.edit("addonVersion: v1.21.1-eksbuild.1")
	status := a.settle("UpdateAddon", "UpdateAddon").Status
	expectEqual(t, "Kubernetes and warnings", []any{"1.31", 0}, []any{status.Versions.Kubernetes, len(status.Warnings)})
}

func TestPinnedAddonLivesWithoutTheCatalogue(t *testing.T) {
	t.Parallel()
	for _, operation := range advisoryReads {
		t.Run(operation, func(t *testing.T) {
			a := newAddonStory(t)
			denial := a.fail(operation, awssim.Deny(), 0)
			a.apply()
			a.settle("CreateAddon")
			a.configure("env: {}")
			status := a.settle("UpdateAddon").Status
			expectEqual(t, "warnings", nil, status.Warnings)
			expectEqual(t, "whether versions are shown", operation == "DescribeAddonConfiguration", status.Versions != nil)

			a.Step(30 * time.Minute)
			a.Polls(10)
			expectEqual(t, "denied calls", 1, denial.Hits())
			a.Step(30 * time.Minute)
			a.Eventually(func() error { return equal("denied calls", 2, denial.Hits()) })
		})
	}
}

func TestAddonKeepsItsVersionIfEKSWouldNot(t *testing.T) {
	t.Parallel()
	const installed = "v1.19.2-eksbuild.1"
	for _, version := range []string{installed, "default", "null"} {
		t.Run(version, func(t *testing.T) {
			a := activeAddon(t, forProvider("addonVersion: "+installed))
			a.behave(func(b *awssim.EKSBehavior) { b.OmittedVersionIsDefault = true })
			a.edit("addonVersion: " + version + ", configurationValues: 'step: 1'")
			a.ExpectAWSWrites("UpdateAddon", "UpdateAddon")
			a.settle()
			expectEqual(t, "the version", installed, a.inAWS().Version)

			a.RestartProvider()
			a.configure("step: 2")
			a.settle("UpdateAddon")
			a.expectParams("UpdateAddon", awssim.Params{"addonVersion": installed})
		})
	}
}

func TestConfigurationGoesFirstIfAStepWouldRefuseTheOldOne(t *testing.T) {
	const first = "v1.18.6-eksbuild.1"
	a := newAddonStory(t)
	a.behave(func(b *awssim.EKSBehavior) { b.RevalidateStored = true })
	a.offer(func(v *awssim.AddonVersion) {
		if v.Schema = envSchema(); v.Version == first {
			v.Schema = envSchema("OLD_KEY")
		}
	})
	a.apply(forProvider("addonVersion: " + first + ", configurationValues: 'env: {OLD_KEY: x}'"))
	a.settle("CreateAddon")
	a.edit("addonVersion: latest, configurationValues: 'env: {}'")
	a.settle("UpdateAddon", "UpdateAddon", "UpdateAddon")
}

func TestNewConfigurationGoesWithTheLastStep(t *testing.T) {
	const latest, text = "v1.21.1-eksbuild.1", "env: {NEW_KEY: x}"
	a := newAddonStory(t)
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseMinorSkips, b.RevalidateStored = true, true })
	a.offer(func(v *awssim.AddonVersion) {
		if v.Schema = envSchema(); v.Version == latest {
			v.Schema = envSchema("NEW_KEY")
		}
	})
	a.apply(forProvider("addonVersion: v1.18.6-eksbuild.1"))
	a.settle("CreateAddon")

	a.edit(`addonVersion: latest, configurationValues: "` + text + `"`)
	a.settle("UpdateAddon", "UpdateAddon", "UpdateAddon")
	a.expectParams("UpdateAddon", awssim.Params{"addonVersion": latest, "configurationValues": text})
	for _, e := range a.mg.Events() {
		if e.Reason == string(eksv1alpha1.ReasonSchemaViolation) {
			t.Errorf("the configuration was checked for another version: %s", e.Message)
		}
	}
}

func TestPodIdentityAgentMovesOneMinorAtATime(t *testing.T) {
	a := activeAddon(t, forProvider("addonName: eks-pod-identity-agent, addonVersion: v1.1.0-eksbuild.1, configurationValues: null"))
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseMinorSkips = true })
	a.edit("addonVersion: latest")
	expectEqual(t, "the version", "v1.3.4-eksbuild.1", a.settle("UpdateAddon", "UpdateAddon").Status.AtProvider.AddonVersion)
}

func TestMarketplaceAddonFollowsTheDefault(t *testing.T) {
	const older, newer = "v1.0.200001-eksbuild.1", "v1.0.100002-eksbuild.1"
	a, cluster := newAddonStory(t), []string{awssim.DefaultKubernetesVersion}
	a.AWS.SetCatalogue([]awssim.AddonOffer{{Name: "vendor_dns", Marketplace: true, Versions: []awssim.AddonVersion{
		{Version: older, Kubernetes: cluster}, {Version: newer, Kubernetes: cluster, DefaultFor: cluster},
	}}})
	a.apply(forProvider("addonName: vendor_dns, addonVersion: " + older))
	a.settle("CreateAddon")

	a.edit("addonVersion: latest")
	status := a.settle("UpdateAddon").Status
	expectEqual(t, "the version and the latest", []string{newer, newer}, []string{status.AtProvider.AddonVersion, status.Versions.Latest})
	a.expectWarning(eksv1alpha1.ReasonFollowsDefault, newer)
}

func TestOneReadOfASchemaServesEveryConfig(t *testing.T) {
	a := activeAddon(t)
	a.aws.AddCluster(awssim.Cluster{Name: "staging"})
	other := harness.Apply(a.World, a.ClusterConfig(a.Name("other"), harness.SecretName))
	a.apply("metadata: {name: second}", forProvider("clusterName: staging"), "spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "+other.Name()+"}}")
	a.settle("CreateAddon")
	expectEqual(t, "reads of the schema", 1, a.AWS.Count(awssim.Filter{Operation: "DescribeAddonConfiguration"}))
}
