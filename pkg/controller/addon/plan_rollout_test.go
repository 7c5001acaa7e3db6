package addon

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
)

// follow and within give the add-on canaries and a daily window of one hour.
func (in *input) follow(canaries ...canary) {
	in.roll(func(r *eksv1alpha1.Rollout) { r.After = &metav1.LabelSelector{} })
	in.want.rollout.canaries = canaries
}

func (in *input) within(schedule string) {
	in.roll(func(r *eksv1alpha1.Rollout) {
		r.Window = &eksv1alpha1.Window{Schedule: schedule, Duration: metav1.Duration{Duration: time.Hour}}
	})
}

func (in *input) roll(edit func(*eksv1alpha1.Rollout)) {
	if in.want.Rollout == nil {
		in.want.Rollout = &eksv1alpha1.Rollout{}
	}
	edit(in.want.Rollout)
	canaries := in.want.rollout.canaries
	in.want.rollout = parseRollout(in.want.Rollout, in.now)
	in.want.rollout.canaries = canaries
}

func healthyFor(version string, d time.Duration) canary {
	return canary{name: "c", version: version, state: eksv1alpha1.CanaryHealthy, healthySince: start.Add(-d)}
}

func soaked(version string) canary { return healthyFor(version, time.Hour) }

func inState(version string, state eksv1alpha1.CanaryState) canary {
	c := soaked(version)
	c.state = state
	return c
}

// outcomeOf returns the version that a decision sends, or else what it waits for.
func outcomeOf(d *decision) string {
	if request := sends(d); request != "" {
		_, version, _ := strings.Cut(request, "version=")
		return version
	}
	return string(d.rollout.WaitingFor)
}

func TestCanariesClearAVersion(t *testing.T) {
	const v1, v2, v3 = "v1.1.0", "v1.2.0", "v1.3.0"
	failed, movedDown := soaked(v1), soaked(v1)
	failed.failedToReach, movedDown.movedDownFrom = []string{v3}, []string{v3}
	cases := map[string]struct {
		spec, installed string
		canaries        []canary
		want            string
	}{
		"Cleared":           {"latest", v1, []canary{soaked(v3)}, v3},
		"NoMatch":           {"latest", v1, nil, "Canary"},
		"CanaryIsBehind":    {"latest", v1, []canary{soaked(v1)}, "Canary"},
		"Soaking":           {"latest", v1, []canary{healthyFor(v3, time.Hour-time.Second)}, "Soak"},
		"OneIsEnough":       {"latest", v1, []canary{healthyFor(v3, 0), soaked(v3), inState(v3, "NotActive")}, v3},
		"Paused":            {"latest", v1, []canary{inState(v3, "Paused")}, "Canary"},
		"NotSynced":         {"latest", v1, []canary{inState(v3, "NotSynced")}, "Canary"},
		"OneIsUnhealthy":    {"latest", v1, []canary{soaked(v3), inState(v3, "Unhealthy")}, "CanaryFailed"},
		"UnhealthyOnOther":  {"latest", v1, []canary{soaked(v3), inState(v2, "Unhealthy")}, v3},
		"OneFailedToReach":  {"latest", v1, []canary{soaked(v3), failed}, "CanaryFailed"},
		"OneMovedDown":      {"latest", v1, []canary{soaked(v3), movedDown}, "CanaryFailed"},
		"NewestCleared":     {"latest", v1, []canary{soaked(v2), soaked(v3), soaked(v1)}, v3},
		"OlderCleared":      {"latest", v1, []canary{soaked(v2), inState(v3, "Unhealthy")}, v2},
		"NotOfferedHere":    {"latest", v1, []canary{soaked("v1.2.5")}, "Canary"},
		"BeyondTheKeyword":  {"default", "v1.0.0", []canary{soaked(v2)}, "Canary"},
		"NoDowngrade":       {"latest", v2, []canary{soaked(v1)}, "Canary"},
		"Pin":               {v2, v1, []canary{soaked(v2)}, v2},
		"PinBelowCleared":   {v2, v1, []canary{soaked(v3)}, v2},
		"PinAboveCleared":   {v3, v1, []canary{soaked(v2)}, "Canary"},
		"PinThatFails":      {v2, v1, []canary{soaked(v3), inState(v2, "Unhealthy")}, "CanaryFailed"},
		"PinDown":           {v1, v3, nil, v1},
		"CreatePin":         {v3, "", nil, v3},
		"CreateCleared":     {"latest", "", []canary{soaked(v2)}, v2},
		"CreateWithDefault": {"latest", "", []canary{healthyFor(v3, 0)}, v1},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := onCluster(tc.spec, tc.installed)
			if in.want.AddonName, in.have.AddonName = "coredns", "coredns"; tc.installed == "" {
				in.have = nil
			}
			in.follow(tc.canaries...)
			d := in.plan()
			if got := outcomeOf(&d); got != tc.want || len(d.Holds) > 0 || d.Busy {
				t.Errorf("want %s and no hold, got %s and %+v", tc.want, got, d.Verdict)
			}
		})
	}
}

func TestWindowOpens(t *testing.T) {
	spec := &eksv1alpha1.Window{Schedule: "0 2 * * 1-4", Duration: metav1.Duration{Duration: 3 * time.Hour}, TimeZone: "Europe/Berlin"}
	w, err := parseWindow(spec, start)
	if err != nil {
		t.Fatal(err)
	}
	for moment, want := range map[string]bool{
		"2026-01-01T00:59:59Z": false, "2026-01-01T01:00:00Z": true, "2026-01-01T03:59:59Z": true, "2026-01-01T04:00:00Z": false,
		"2026-01-02T01:00:00Z": false,                               // It is Friday.
		"2026-07-01T00:00:00Z": true, "2026-07-01T03:00:00Z": false, // It is summer.
	} {
		if now, _ := time.Parse(time.RFC3339, moment); w.isOpen(now) != want {
			t.Errorf("%s: want open to be %t", moment, want)
		}
	}
	for schedule, zone := range map[string]string{"0 0 30 2 *": "", "0 2 * * thursday": "", "5-1 * * * *": "", "* * * * *": "Mars/Olympus"} {
		if _, err := parseWindow(&eksv1alpha1.Window{Schedule: schedule, TimeZone: zone}, start); !strings.Contains(fmt.Sprint(err), "rollout.window.") {
			t.Errorf("%q in %q: want an error that names the field, got %v", schedule, zone, err)
		}
	}
}

func TestWhatDelaysAnUpgrade(t *testing.T) {
	const (
		moves, key    = "addonVersion", "configurationValues.a"
		open, closed  = "0 0 * * *", "0 2 * * *"
		step, degrade = "update NONE version=v1.2.0", "Ready=False/Degraded"
	)
	untilOpen := verdict{Delayed: moves, Recheck: 2 * time.Hour}
	// stepTaken leaves the add-on on v1.2.0, with the end that an update can have.
	stepTaken := func(in *input, update, state string) {
		in.updated(update)
		in.have.AddonVersion, in.have.Status = "v1.2.0", state
	}
	onlyNewestKnows := func(t *testing.T, in *input) {
		t.Helper()
		strict, err := schema.Compile(`{"additionalProperties": false}`)
		if err != nil {
			t.Fatal(err)
		}
		in.want.schemas = map[string]*schema.Schema{"v1.1.0": strict, "v1.2.0": strict}
		in.configure("a: 1")
	}
	cases := map[string]planCase{
		"Open":     {"An upgrade begins in the window.", func(in *input) { in.within(open) }, verdict{Pending: moves}, step},
		"Closed":   {"It waits outside.", func(in *input) { in.within(closed) }, untilOpen, ""},
		"NextStep": {"So does each step.", func(in *input) { stepTaken(in, "Successful", "ACTIVE"); in.within(closed) }, untilOpen, ""},
		"Retry": {"A retry ignores the window, and the ill health that the failure has left.", func(in *input) {
			in.updated("Failed")
			in.have.Status = "UPDATE_FAILED"
			in.within(closed)
			in.after(5 * time.Minute)
		}, verdict{Conditions: "Ready=False/UpdateFailed", Dead: true, Pending: moves}, step},
		"Down": {"Nothing delays a downgrade.", func(in *input) {
			in.within(closed)
			in.follow()
			in.want.AddonVersion, in.have.AddonVersion, in.have.Status = "v1.1.0", "v1.3.0", "DEGRADED"
		}, verdict{Conditions: degrade, Pending: moves}, step},
		"BadSchedule": {"A bad schedule holds the upgrade alone.", func(in *input) { in.within("0 0 30 2 *"); in.configure("a: 1") },
			verdict{Holds: "InvalidSpec", Pending: moves + " " + key}, "update NONE configuration=a: 1"},
		"Steps": {"Only the target needs clearing.", func(in *input) { in.follow(soaked("v1.3.0")) }, verdict{Pending: moves}, step},

		"OtherEdit": {"Another edit goes to the installed version.", func(in *input) { in.follow(); in.configure("a: 1") },
			verdict{Delayed: moves, Pending: key, Warnings: "NoCanary"}, "update NONE configuration=a: 1"},
		"EditBetweenSteps": {"A step that left the configuration out has not failed to converge.", func(in *input) {
			in.configure("a: 1")
			stepTaken(in, "Successful", "ACTIVE")
			in.follow()
		}, verdict{Delayed: moves, Pending: key, Warnings: "NoCanary"}, "update NONE configuration=a: 1"},
		"NewKey": {"A configuration that only the new version accepts waits with it, and the role does not.", func(in *input) {
			in.follow()
			onlyNewestKnows(t, in)
			in.want.role = resolved("serviceAccountRoleArn", "arn:role")
		}, verdict{Delayed: "configurationValues " + moves, Pending: "serviceAccountRoleArn", Warnings: "NoCanary"}, "update NONE role=arn:role"},
		"NewKeyBeyondCleared": {"It is not sent with an older version that is cleared.", func(in *input) { in.follow(soaked("v1.2.0")); onlyNewestKnows(t, in) },
			verdict{Delayed: "configurationValues", Pending: moves}, step},

		"Degraded": {"No step follows one that left the add-on unhealthy.", func(in *input) { stepTaken(in, "Successful", "DEGRADED") },
			verdict{Conditions: degrade, Delayed: moves}, ""},
		"DegradedPin": {"That holds for a pin too.", func(in *input) { in.want.AddonVersion = "v1.3.0"; stepTaken(in, "Successful", "DEGRADED") },
			verdict{Conditions: degrade, Delayed: moves}, ""},
		"NewerBuild": {"A newer build of the same minor version may fix it.", func(in *input) { stepTaken(in, "Failed", "DEGRADED"); in.want.versions.add("v1.2.1", false) },
			verdict{Conditions: degrade, Pending: moves}, "update NONE version=v1.2.1"},
		"NewerBuildOfFailedStep": {"It also takes the place of a step that was rolled back.", func(in *input) {
			in.updated("Failed")
			in.have.Status = "UPDATE_FAILED"
			in.want.versions.add("v1.2.1", false)
		}, verdict{Conditions: "Ready=False/UpdateFailed", Dead: true, Pending: moves}, "update NONE version=v1.2.1"},
		"NoSteps": {"An add-on without steps leaves a broken version for any newer one.", func(in *input) {
			in.want.AddonName, in.have.AddonName, in.want.versions.all = "coredns", "coredns", []string{"v1.2.0"}
			stepTaken(in, "Failed", "DEGRADED")
			in.want.versions.add("v1.3.0", false)
		}, verdict{Conditions: degrade, Pending: moves}, "update NONE version=v1.3.0"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) { tc.check(t, onCluster("latest", "v1.1.0"), ready) })
	}
}

func TestWhatACanaryRemembers(t *testing.T) {
	moveTo := func(in *input, versions ...string) {
		for _, in.have.AddonVersion = range versions {
			in.want.AddonVersion = in.have.AddonVersion
			in.after(time.Minute)
		}
	}
	failStep := func(in *input) {
		in.updated("Failed")
		in.after(time.Minute)
	}
	cases := map[string]struct {
		story func(*input)
		want  string
	}{
		"Upgrade":           {func(in *input) { moveTo(in, "v1.2.0", "v1.3.0") }, "[] []"},
		"Downgrade":         {func(in *input) { moveTo(in, "v1.3.0", "v1.2.0", "v1.1.0") }, "[] [v1.3.0 v1.2.0]"},
		"UpAgain":           {func(in *input) { moveTo(in, "v1.3.0", "v1.1.0", "v1.2.0") }, "[] []"},
		"Running":           {func(in *input) { in.updated("InProgress") }, "[] []"},
		"FailedStep":        {failStep, "[v1.2.0 v1.3.0] []"},
		"Reverted":          {func(in *input) { failStep(in); moveTo(in, "v1.1.0") }, "[v1.2.0 v1.3.0] []"},
		"ReachedStep":       {func(in *input) { failStep(in); moveTo(in, "v1.2.0") }, "[v1.3.0] []"},
		"Refused":           {func(in *input) { in.have.updateRefused = true }, "[v1.2.0 v1.3.0] []"},
		"StuckOnTheWay":     {func(in *input) { in.updated("Successful"); in.have.AddonVersion, in.have.Status = "v1.2.0", "DEGRADED" }, "[v1.3.0] []"},
		"SickBeforeAnyStep": {func(in *input) { in.have.Status = "DEGRADED" }, "[] []"},
		"RefusedTypo":       {func(in *input) { in.want.AddonVersion, in.have.updateRefused = "v1.1.99", true }, "[] []"},
		"UpgradeRolledBack": {func(in *input) {
			moveTo(in, "v1.2.0", "v1.1.0")
			in.have.Status = "UPDATING"
			moveTo(in, "v1.3.0", "v1.1.0")
		}, "[] [v1.2.0]"},
		"RefusedWaiting": {func(in *input) { in.follow(); in.have.updateRefused = true }, "[] []"},
	}
	for name, tc := range cases {
		in := onCluster("latest", "v1.1.0")
		tc.story(in)
		shown := in.plan().rollout
		if diff := cmp.Diff(tc.want, fmt.Sprint(shown.FailedToReach, shown.MovedDownFrom)); diff != "" {
			t.Errorf("%s: failedToReach and movedDownFrom, -want +got:\n%s", name, diff)
		}
	}
}
