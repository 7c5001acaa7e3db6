package e2e

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// forEachReadingOfEKS runs a story under each reading of what EKS shows during and
// after an update.
func forEachReadingOfEKS(t *testing.T, story func(t *testing.T, a *addonStory)) {
	t.Parallel()
	for name, behavior := range map[string]awssim.EKSBehavior{
		"Likeliest": {},
		"Lagging":   {OldValuesWhileUpdating: true, LateStatus: true},
		"Eager":     {NewValuesAfterFailure: true},
	} {
		t.Run(name, func(t *testing.T) {
			a := activeAddon(t, forProvider("resolveConflicts: NONE"))
			a.behave(func(b *awssim.EKSBehavior) { *b = behavior })
			story(t, a)
		})
	}
}

func TestAddonMakesNoCallWhileAWSIsBusy(t *testing.T) {
	forEachReadingOfEKS(t, func(t *testing.T, a *addonStory) {
		release := a.AWS.Hold(awssim.AddonUpdating)
		a.configure("step: 1")
		a.ExpectAWSWrites("UpdateAddon")
		a.configure("step: 2")
		a.configure("step: 3")
		a.Step(time.Hour)
		a.expectTrue(xpv2.TypeSynced, "")
		a.expectTrue(xpv2.TypeReady, "")
		a.ExpectAWSWrites()

		release()
		shown := a.settle("UpdateAddon").Status.AtProvider
		expectEqual(t, "the configuration", "step: 3", shown.ConfigurationValues)
		a.Eventually(func() error {
			return equal("lastUpdate", &eksv1alpha1.AddonUpdate{ID: a.inAWS().Updates[1].ID, Status: "Successful"}, a.shown().LastUpdate)
		})
	})
}

func TestAddonWaitsOutAConflictOfCalls(t *testing.T) {
	a := activeAddon(t)
	a.fail("UpdateAddon", awssim.Refuse(http.StatusConflict, "ResourceInUseException", "currently in UPDATING state"), 1)
	a.configure("step: 1")
	a.ExpectAWSWrites("UpdateAddon")
	a.expectTrue(xpv2.TypeSynced, "")
	a.settle("UpdateAddon")
}

func TestFailedUpdateIsRetriedSlowlyThenHeld(t *testing.T) {
	forEachReadingOfEKS(t, func(t *testing.T, a *addonStory) {
		a.aws.SetAddonConflict(fixtures.Cluster, "vpc-cni", true)
		a.configure("step: 1")
		for _, delay := range []time.Duration{5 * time.Minute, 20 * time.Minute, 80 * time.Minute} {
			a.ExpectAWSWrites("UpdateAddon")
			a.expectHold(eksv1alpha1.ReasonUpdateFailed, conflict, "tries again", "OVERWRITE")
			a.RestartProvider()
			a.Step(delay - time.Second)
			a.ExpectAWSWrites()
			a.Step(time.Second)
		}
		a.ExpectAWSWrites("UpdateAddon")
		a.expectHold(eksv1alpha1.ReasonUpdateFailed, "stopped trying")
		update := a.shown().LastUpdate
		expectEqual(t, "lastUpdate", []string{"Failed", conflict}, []string{update.Status, update.Errors[0].Code})
		a.Step(10 * day)
		a.ExpectAWSWrites()

		a.edit("resolveConflictsOnUpdate: OVERWRITE")
		a.ExpectAWSWrites("UpdateAddon")
		expectEqual(t, "the configuration", "step: 1", a.settle().Status.AtProvider.ConfigurationValues)
	})
}

func TestFailedCreateRecoversWithoutDeleting(t *testing.T) {
	a := newAddonStory(t)
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseUpdateAfterFailedCreate = true })
	a.aws.SetAddonConflict(fixtures.Cluster, "vpc-cni", true)
	a.apply(forProvider("resolveConflicts: null, preserve: null"))
	a.ExpectAWSWrites("CreateAddon")
	a.expectHold(eksv1alpha1.ReasonCreateFailed, conflict, "resolveConflictsOnCreate")
	a.expectFalse(xpv2.TypeReady, eksv1alpha1.ReasonCreateFailed)

	a.RestartProvider()
	a.Step(4 * time.Minute)
	a.ExpectAWSWrites()
	a.Step(time.Minute)
	a.ExpectAWSWrites("CreateAddon")
	a.expectHold(eksv1alpha1.ReasonCreateFailed)

	a.edit("resolveConflictsOnCreate: OVERWRITE")
	a.ExpectAWSWrites("CreateAddon")
	a.settle()
}

func TestFailedCreateRecoversIfEKSTakesOnlyAnUpdate(t *testing.T) {
	a := newAddonStory(t)
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseCreateAfterFailedCreate = true })
	a.aws.SetAddonConflict(fixtures.Cluster, "vpc-cni", true)
	a.apply(forProvider("resolveConflicts: null"))
	a.ExpectAWSWrites("CreateAddon")
	a.expectHold(eksv1alpha1.ReasonCreateFailed, conflict)

	// If AWS takes neither, that is a refusal like any other.
	a.behave(func(b *awssim.EKSBehavior) { b.RefuseUpdateAfterFailedCreate = true })
	a.edit("resolveConflictsOnCreate: OVERWRITE")
	a.expectHold(v1alpha1.ReasonAWSRefused, "UpdateAddon", "CREATE_FAILED")
	a.ExpectAWSWrites("CreateAddon", "UpdateAddon")

	a.behave(func(b *awssim.EKSBehavior) { b.RefuseUpdateAfterFailedCreate = false })
	a.settle("CreateAddon", "UpdateAddon")
	a.mg.Wait(func(live *eksv1alpha1.Addon) error {
		return equal("the update", "Successful", live.Status.AtProvider.LastUpdate.Status)
	})
}

func TestDegradedAddon(t *testing.T) {
	a := activeAddon(t)
	// The rollout times out: the update has failed, yet its values stay.
	a.aws.FailNextAddon(fixtures.Cluster, "vpc-cni", awssim.AddonUpdating, awssim.AddonFailure{Degraded: true})
	a.configure("replicas: 100")
	a.ExpectAWSWrites("UpdateAddon")
	a.expectFalse(xpv2.TypeReady, eksv1alpha1.ReasonDegraded, "InsufficientNumberOfReplicas")
	expectEqual(t, "the issue", "InsufficientNumberOfReplicas", a.shown().Health.Issues[0].Code)
	a.Step(day)
	a.expectTrue(xpv2.TypeSynced, "")
	a.ExpectAWSWrites()

	a.configure("replicas: 2")
	a.ExpectAWSWrites("UpdateAddon")
	must(t, a.aws.SetAddonHealth(fixtures.Cluster, "vpc-cni"))
	a.settle()
}

func TestRefusedVersionIsTriedSlowlyUntilItIsValid(t *testing.T) {
	const unpublished = "v1.19.3-eksbuild.1"
	a := activeAddon(t)
	a.edit("addonVersion: " + unpublished)
	a.expectHold(v1alpha1.ReasonAWSRefused, "InvalidParameterException", "not supported")
	a.ExpectAWSWrites("UpdateAddon")

	a.publish(unpublished)
	a.settle("UpdateAddon")
}

func TestFailedDeleteSuggestsPreserve(t *testing.T) {
	a := activeAddon(t)
	a.aws.FailNextAddon(fixtures.Cluster, "vpc-cni", awssim.AddonDeletion, awssim.AddonFailure{Issue: awssim.Issue{Code: "AccessDenied"}})
	a.mg.DeleteAndAwaitHeir()
	a.ExpectAWSWrites("DeleteAddon")
	a.expectHold(eksv1alpha1.ReasonDeleteFailed, "AccessDenied", "preserve")
	a.ExpectSilence()
	a.mg.WaitGone()
	a.ExpectAWSWrites("DeleteAddon")
}

func TestLoopBreakerNamesTheField(t *testing.T) {
	forEachReadingOfEKS(t, func(_ *testing.T, a *addonStory) {
		a.behave(func(b *awssim.EKSBehavior) {
			b.Respell = func(text string) string { return strings.ReplaceAll(text, "100m", "0.1") }
		})
		a.configure("cpu: 100m")
		a.ExpectAWSWrites("UpdateAddon")
		a.expectHold(v1alpha1.ReasonNotConverging, "configurationValues.cpu")
		a.RestartProvider()
		a.mg.DropStatus()
		a.Step(10 * day)
		a.ExpectAWSWrites()

		a.configure("cpu: 0.1")
		a.settle()
	})
}

func TestRivalIsMetEverMoreSlowly(t *testing.T) {
	a := activeAddon(t)
	ours := a.inAWS().Configuration
	undo := func() { a.meddle(func(addon *awssim.Addon) { addon.Configuration = "theirs: true" }) }
	expectRepair := func() {
		t.Helper()
		a.ExpectAWSWrites("UpdateAddon")
		a.mg.Wait(func(live *eksv1alpha1.Addon) error {
			return equal("the write", v1alpha1.WriteApplied, live.Status.Writes[len(live.Status.Writes)-1].Result)
		})
		expectEqual(t, "the configuration", ours, a.inAWS().Configuration)
	}
	for range 2 {
		undo()
		expectRepair()
	}
	for _, delay := range []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute} {
		undo()
		a.expectHold(v1alpha1.ReasonContested, "UpdateAddon")
		a.Step(delay - time.Second)
		a.ExpectAWSWrites()
		a.Step(time.Second)
		expectRepair()
	}
}

func TestAddonIsGoneWithItsCluster(t *testing.T) {
	a := activeAddon(t)
	a.Step(time.Minute)
	must(t, a.aws.DeleteCluster(fixtures.Cluster))
	a.expectHold(v1alpha1.ReasonWaitingForDependency, "No cluster found")
	a.ExpectAWSWrites("CreateAddon")

	a.mg.Delete()
	a.mg.WaitGone()
	a.ExpectAWSWrites()
}

// AWS may show a step that failed as taken, and the next must not build on that.
func TestFailedStepOfVPCCNIIsNotSkipped(t *testing.T) {
	forEachReadingOfEKS(t, func(_ *testing.T, a *addonStory) {
		a.aws.SetAddonConflict(fixtures.Cluster, "vpc-cni", true)
		a.edit("addonVersion: latest")
		for range 2 {
			a.ExpectAWSWrites("UpdateAddon")
			a.expectParams("UpdateAddon", awssim.Params{"addonVersion": "v1.20.4-eksbuild.14"})
			a.expectHold(eksv1alpha1.ReasonUpdateFailed, conflict)
			a.aws.SetAddonConflict(fixtures.Cluster, "vpc-cni", len(a.inAWS().Updates) < 2)
			a.Step(20 * time.Minute)
		}
		a.StepUntil(func() error { return equal("the version", "v1.21.1-eksbuild.1", a.inAWS().Version) })
		a.settle("UpdateAddon", "UpdateAddon")
	})
}

func TestVersionThatRefusesTheConfigurationWaitsForAnother(t *testing.T) {
	a := activeAddon(t)
	a.behave(func(b *awssim.EKSBehavior) { b.RevalidateStored = true })
	catalogue := awssim.DefaultCatalogue()
	catalogue[0].Schema = func(_, configuration string) error {
		if strings.Contains(configuration, "ENABLE_POD_ENI") {
			return errors.New("$.env.ENABLE_POD_ENI: is not defined in the schema")
		}
		return nil
	}
	a.AWS.SetCatalogue(catalogue)
	a.edit("addonVersion: v1.19.2-eksbuild.1, configurationValues: null")
	a.expectHold(v1alpha1.ReasonAWSRefused, "$.env.ENABLE_POD_ENI")
	a.ExpectAWSWrites("UpdateAddon")

	a.configure("{}")
	a.ExpectAWSWrites("UpdateAddon")
	a.settle()
}

func TestAddonWithNoVersionOnOffer(t *testing.T) {
	a := newAddonStory(t)
	a.apply(forProvider("addonName: vpc-cnl, addonVersion: default"))
	a.expectHold(eksv1alpha1.ReasonVersionUnavailable, "vpc-cnl", "check addonName")
	a.ExpectAWSWrites()
}

func TestDeletionByOthersThatFailsIsLeftToThem(t *testing.T) {
	a := activeAddon(t)
	a.meddle(func(addon *awssim.Addon) { addon.Status, addon.Configuration = "DELETE_FAILED", "" })
	a.expectHold(eksv1alpha1.ReasonDeleteFailed, "Someone else")
	a.expectFalse(xpv2.TypeReady, eksv1alpha1.ReasonDeleteFailed)
	a.ExpectAWSWrites()
}
