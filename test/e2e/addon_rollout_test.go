package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// The versions of the add-on in examples/addon/rollout.yaml.
const (
	s3Driver = "aws-mountpoint-s3-csi-driver"
	s3First  = "v2.0.0-eksbuild.1"
	s3Good   = "v2.1.0-eksbuild.1"
	s3Broken = "v2.2.0-eksbuild.1"
)

// waves applies that example's three Addons, each with its own patch, and returns a story about each.
func waves(t *testing.T, patches [3]string, options ...harness.Option) (dev, staging, production *addonStory) {
	t.Helper()
	first := newAddonStory(t, options...)
	var all []*addonStory
	for i, text := range strings.Split(example(t, "addon/rollout.yaml"), "---\n") {
		a := *first
		a.mg = harness.ApplyYAML[*eksv1alpha1.Addon](a.World, a.Merged(text, "{"+patches[i]+"}"))
		all = append(all, &a)
	}
	for _, a := range all {
		first.StepUntil(func() error { return harness.HasCondition(a.mg.Get(), xpv2.TypeReady, corev1.ConditionTrue, "") })
	}
	first.ExpectAWSWrites("CreateAddon", "CreateAddon", "CreateAddon")
	return all[0], all[1], all[2]
}

// expectWait also checks that the wait is no fault.
func (a *addonStory) expectWait(reason eksv1alpha1.WaitReason, mentions ...string) eksv1alpha1.RolloutStatus {
	a.t.Helper()
	live := a.mg.Wait(func(live *eksv1alpha1.Addon) error {
		if err := harness.HasCondition(live, xpv2.TypeSynced, corev1.ConditionTrue, ""); err != nil {
			return err
		}
		return equal("waitingFor", reason, live.Status.Rollout.WaitingFor)
	})
	for _, c := range []xpv2.ConditionType{v1alpha1.TypeReconciling, v1alpha1.TypeStalled} {
		expectEqual(a.t, string(c), corev1.ConditionUnknown, live.GetCondition(c).Status)
	}
	expectMentions(a.t, live.Status.Rollout.Message, mentions...)
	return live.Status.Rollout
}

func TestFleetMovesInWavesAndStopsAtABrokenCanary(t *testing.T) {
	friday := time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)
	dev, staging, production := waves(t, [3]string{}, harness.StartingAt(friday), harness.WithPoll(10*time.Minute))
	w := dev.World
	w.AWS.Configure(func(b *awssim.Behavior) { *b = fixtures.ProductionPace() })
	pinAll := func(version string) {
		for _, a := range []*addonStory{production, staging, dev} {
			a.edit("addonVersion: " + version)
		}
	}
	expectVersions := func(want ...string) {
		t.Helper()
		expectEqual(t, "the versions", want, []string{dev.shown().AddonVersion, staging.shown().AddonVersion, production.shown().AddonVersion})
	}

	pinAll(s3Good)
	w.Run(time.Hour)
	expectVersions(s3Good, s3First, s3First)
	soak := staging.expectWait(eksv1alpha1.WaitingForSoak, "s3-dev", s3Good)
	expectEqual(t, "the end of the soak", dev.mg.Get().Status.Rollout.HealthySince.Add(2*time.Hour), soak.Until.Time)
	canaries := production.expectWait(eksv1alpha1.WaitingForCanary).Canaries
	expectEqual(t, "the canaries", []eksv1alpha1.Canary{{Name: "s3-staging", Version: s3First, State: eksv1alpha1.CanaryHealthy}}, canaries)
	production.expectOneEvent("UpgradeWaiting", "s3-staging")
	production.expectPending("addonVersion")

	// The soak survives a restart, and ends on time.
	w.RestartProvider()
	w.Run(soak.Until.Sub(w.Clock.Now()) - time.Second)
	expectVersions(s3Good, s3First, s3First)
	w.Run(2 * time.Second)
	expectEqual(t, "updates", 2, w.AWS.Count(awssim.Filter{Operation: "UpdateAddon"}))

	// Over the weekend, waiting costs no write.
	w.Run(26 * time.Hour)
	monday := production.expectWait(eksv1alpha1.WaitingForWindow, "2027-01-11T02:00:00+01:00").Until.Time
	writes := len(w.Writes())
	w.Run(monday.Sub(w.Clock.Now()) - time.Second)
	expectEqual(t, "writes to Kubernetes", writes, len(w.Writes()))
	w.Run(5 * time.Minute)
	expectVersions(s3Good, s3Good, s3Good)

	pinAll(s3Broken)
	w.Run(day)
	expectVersions(s3Broken, s3Good, s3Good)
	staging.expectWait(eksv1alpha1.WaitingForFailedCanary, "s3-dev is unhealthy on "+s3Broken)
	table, err := w.Kubectl("get", "eksaddon", "s3-staging", "-o", "wide")
	must(t, err)
	expectMentions(t, table, "CanaryFailed", fixtures.ClusterRegion, awssim.DefaultKubernetesVersion)
	forecast := newPlanner(t, w, "reviewer").run("", plan.Request{}).Text(false)
	expectMentions(t, forecast, "waits for its canaries, of which s3-dev is unhealthy")

	// The canary's downgrade blocks the version too, even while a restore has left it paused and without status.
	dev.edit("addonVersion: " + s3Good)
	w.Run(time.Hour)
	dev.mg.Annotate(meta.AnnotationKeyReconciliationPaused, "true")
	dev.mg.DropStatus()
	w.Run(time.Hour)
	staging.expectWait(eksv1alpha1.WaitingForFailedCanary, "s3-dev has moved down from "+s3Broken)
	pinAll(s3Good)
	w.Run(time.Hour)
	expectEqual(t, "updates", 5, w.AWS.Count(awssim.Filter{Operation: "UpdateAddon"}))
}

func TestSoakStartsAgain(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(dev *addonStory){
		"AfterIllHealth": func(dev *addonStory) {
			must(dev.t, dev.aws.SetAddonHealth(fixtures.Cluster, s3Driver, awssim.Issue{Code: "InsufficientNumberOfReplicas"}))
			dev.Polls(1)
			must(dev.t, dev.aws.SetAddonHealth(fixtures.Cluster, s3Driver))
		},
		"AfterALostStatus": func(dev *addonStory) { dev.mg.DropStatus() },
	} {
		t.Run(name, func(t *testing.T) {
			dev, staging, _ := waves(t, [3]string{forProvider("addonVersion: " + s3Good), forProvider("addonVersion: latest")})
			expectEqual(t, "the version of a create", s3First, staging.shown().AddonVersion)
			dev.Step(time.Hour)
			interrupt(dev)
			dev.Polls(2)
			dev.Step(2*time.Hour - time.Minute)
			dev.ExpectAWSWrites()
			dev.Step(time.Minute)
			dev.ExpectAWSWrites("UpdateAddon")
			staging.expectParams("UpdateAddon", awssim.Params{"clusterName": "staging", "addonVersion": s3Good})
			staging.expectWait(eksv1alpha1.WaitingForCanary, s3Broken)
		})
	}
}

func TestCanaryThatFellIllDuringAStopClearsNothing(t *testing.T) {
	dev, staging, _ := waves(t, [3]string{forProvider("addonVersion: " + s3Good), forProvider("addonVersion: latest")}, harness.WithPoll(time.Minute))
	dev.Run(time.Hour)
	dev.StopProvider()
	must(t, dev.aws.SetAddonHealth(fixtures.Cluster, s3Driver, awssim.Issue{Code: "InsufficientNumberOfReplicas"}))
	dev.Clock.Step(2 * time.Hour)
	dev.StartProvider()
	dev.Run(10 * time.Minute)
	dev.ExpectAWSWrites()
	staging.expectWait(eksv1alpha1.WaitingForFailedCanary)
}

func TestCanaryInAnotherShard(t *testing.T) {
	soak := forProvider("rollout: {soak: 0s, after: {matchLabels: null, matchExpressions: [{key: wave, operator: In, values: [canary, early]}]}}")
	dev, staging, _ := waves(t, [3]string{1: soak}, harness.WithShards("wave=canary", "wave!=canary"))
	staging.edit("addonVersion: " + s3Good)
	// The selector matches the object itself too.
	expectEqual(t, "canaries", 1, len(staging.expectWait(eksv1alpha1.WaitingForCanary, "s3-dev").Canaries))
	dev.Eventually(func() error {
		return equal("the metric", 1.0, dev.Metric("steady_addon_version_info", "name=s3-staging", "installed="+s3First, "target="+s3Good, "waiting_for=Canary"))
	})

	dev.edit("addonVersion: " + s3Good)
	dev.ExpectAWSWrites("UpdateAddon", "UpdateAddon")
	dev.Settle()
}

func TestRolloutIsCheckedAtAdmission(t *testing.T) {
	a := activeAddon(t)
	window := func(schedule, more string) string {
		return fmt.Sprintf("rollout: {window: {schedule: %q, duration: 3h%s}}", schedule, more)
	}
	for fields, mention := range map[string]string{
		"rollout: {after: {}}": "matchLabels", "rollout: {soak: 1d}": "two days",
		window("@daily", ""): "five fields", window("0 0 2 * * *", ""): "five fields", window("TZ=UTC 0 2 * *", ""): "five fields",
		window("60 2 * * *", ""): "minute", window("0 2-24 * * *", ""): "hour", window("0 2 0 * *", ""): "day of the month",
		window("0 2 * 1,13 *", ""): "the month", window("0 2 * * 7", ""): "Sunday",
		window("0 2 * * *", ", timeZone: Europe/Berlni"): "time zone", window("0 2 * * *", ", timeZone: Local"): "time zone",
	} {
		a.expectRefused(fields, mention)
	}
	for _, schedule := range []string{"*/15 22-23,0-4 * * MON-FRI", "59 23 31 12 6", "0 02 01 jan-mar ?"} {
		a.edit(window(schedule, ", timeZone: America/Argentina/Buenos_Aires"))
		a.settle()
	}
	a.edit(window("0 0 30 2 *", ""))
	a.expectHold(v1alpha1.ReasonInvalidSpec, "rollout.window.schedule", "never comes")
}

func TestPinnedVPCCNITakesStepsAndStopsWhenUnhealthy(t *testing.T) {
	const first, broken, fixed, last = "v1.17.1-eksbuild.1", "v1.18.6-eksbuild.1", "v1.18.7-eksbuild.1", "v1.21.1-eksbuild.1"
	a := activeAddon(t, forProvider("addonVersion: "+first))
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseMinorSkips = true })
	a.offer(func(v *awssim.AddonVersion) { v.Broken = v.Version == broken })
	a.edit("addonVersion: " + last)
	a.ExpectAWSWrites("UpdateAddon")
	a.Step(day)
	a.expectWait(eksv1alpha1.WaitingForHealth, broken)
	a.ExpectAWSWrites()

	a.publish(fixed)
	a.Step(time.Hour)
	a.settle("UpdateAddon", "UpdateAddon", "UpdateAddon", "UpdateAddon")
	a.edit("addonVersion: " + first)
	a.settle("UpdateAddon", "UpdateAddon", "UpdateAddon", "UpdateAddon")
}

func TestPinSkipsItsStepsOnlyIfItMayNotReadThem(t *testing.T) {
	a := newAddonStory(t)
	outage := a.fail("DescribeAddonVersions", awssim.ServerError(), 0)
	a.apply(forProvider("addonVersion: v1.17.1-eksbuild.1"))
	a.settle("CreateAddon")
	a.edit("addonVersion: v1.21.1-eksbuild.1")
	a.expectHold(v1alpha1.ReasonAWSUnavailable, "DescribeAddonVersions")
	a.ExpectAWSWrites()

	outage.Remove()
	a.fail("DescribeAddonVersions", awssim.Deny(), 0)
	a.settle("UpdateAddon")
	a.expectOneEvent(string(eksv1alpha1.ReasonStepsSkipped), "eks:DescribeAddonVersions")
}

func TestKubeProxyThroughAnUpgradeAndARollbackOfItsCluster(t *testing.T) {
	const before, after = "v1.31.2-eksbuild.3", "v1.32.0-eksbuild.2"
	a := newAddonStory(t, harness.WithPoll(time.Minute))
	cluster := func(version, status string) {
		must(t, a.aws.EditCluster(fixtures.Cluster, func(c *awssim.Cluster) { c.Version, c.Status = version, status }))
	}
	a.apply(forProvider("addonName: kube-proxy, configurationValues: null, addonVersion: " + before))
	a.settle("CreateAddon")

	a.edit("addonVersion: " + after)
	a.expectWait(eksv1alpha1.WaitingForClusterUpdate, "if none is planned")
	cluster("1.31", "UPDATING")
	a.Run(10 * time.Minute)
	a.expectWait(eksv1alpha1.WaitingForClusterUpdate)
	a.ExpectAWSWrites()
	cluster("1.32", "ACTIVE")
	a.Run(time.Minute)
	expectEqual(t, "updates within a poll", 1, a.AWS.Count(awssim.Filter{Operation: "UpdateAddon"}))
	a.edit("addonVersion: default")
	a.settle("UpdateAddon")

	a.RestartProvider()
	cluster("1.31", "ACTIVE")
	a.Run(11 * time.Minute)
	expectEqual(t, "the version", before, a.settle("UpdateAddon").Status.AtProvider.AddonVersion)
	for _, e := range a.mg.Events() {
		if e.Reason == string(eksv1alpha1.ReasonVersionIncompatible) {
			t.Errorf("want no warning, got: %s", e.Message)
		}
	}
}

func TestLatestKeepsToThePlatformVersion(t *testing.T) {
	a := newAddonStory(t)
	a.offer(func(v *awssim.AddonVersion) {
		if v.Version == "v1.21.1-eksbuild.1" {
			v.LeastPlatform = 5
		}
	})
	a.apply(forProvider("addonVersion: latest"))
	expectEqual(t, "the version", "v1.20.4-eksbuild.14", a.settle("CreateAddon").Status.AtProvider.AddonVersion)
	must(t, a.aws.EditCluster(fixtures.Cluster, func(c *awssim.Cluster) { c.Platform = 5 }))
	a.Step(11 * time.Minute)
	a.settle("UpdateAddon")
}
