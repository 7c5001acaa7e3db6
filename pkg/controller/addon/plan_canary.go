package addon

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"golang.org/x/mod/semver"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// maxCanariesShown keeps status small when the selector matches a whole wave.
const maxCanariesShown = 10

// A canary is another Addon, as its status shows it.
type canary struct {
	name, version string
	// state is what the canary is on its own version, and so neither FailedToReach nor MovedDown.
	state        eksv1alpha1.CanaryState
	healthySince time.Time

	failedToReach, movedDownFrom []string
}

// objection returns the state in which the canary blocks one of the versions that pass a test, and
// that version. It returns "" if the canary blocks none.
func (c canary) objection(test func(version string) bool) (_ eksv1alpha1.CanaryState, version string) {
	if c.state == eksv1alpha1.CanaryUnhealthy && test(c.version) {
		return c.state, c.version
	}
	if i := slices.IndexFunc(c.failedToReach, test); i >= 0 {
		return eksv1alpha1.CanaryFailedToReach, c.failedToReach[i]
	}
	if i := slices.IndexFunc(c.movedDownFrom, test); i >= 0 {
		return eksv1alpha1.CanaryMovedDown, c.movedDownFrom[i]
	}
	return "", ""
}

func (r rollout) blocked(version string) bool {
	return slices.ContainsFunc(r.canaries, func(c canary) bool {
		state, _ := c.objection(func(v string) bool { return v == version })
		return state != ""
	})
}

// clearance returns the version that the canaries let an add-on move to, or else why it waits. meant
// is what addonVersion stands for, and current is empty for a new add-on.
func clearance(want *desired, meant, current string, now time.Time) (cleared string, _ *wait) {
	r, useful := want.rollout, usefulVersions(want, meant, current)
	if !follows(want.AddonVersion) && r.blocked(meant) {
		// A newer version that works says nothing for a pin that is known to fail.
		return "", r.waitForCanaries(nil, func(v string) bool { return v == meant })
	}
	// first is the canary whose soak ends next.
	var first *canary
	for i, c := range r.canaries {
		switch {
		case c.state != eksv1alpha1.CanaryHealthy || !useful(c.version) || r.blocked(c.version):
		case !now.Before(c.healthySince.Add(r.soak)):
			if cleared == "" || semver.Compare(c.version, cleared) > 0 {
				cleared = c.version
			}
		case first == nil || c.healthySince.Before(first.healthySince):
			first = &r.canaries[i]
		}
	}
	switch {
	case cleared == "":
		return "", r.waitForCanaries(first, useful)
	case follows(want.AddonVersion):
		return cleared, nil
	default:
		return meant, nil
	}
}

// usefulVersions returns the test for the versions whose clearing lets an add-on move. For a pin those
// are the pin and newer ones. For a keyword they are the upgrades that its own cluster is offered, up to
// what the keyword means.
func usefulVersions(want *desired, meant, current string) func(version string) bool {
	return func(v string) bool {
		switch {
		case v == meant:
			return true
		case want.versions.marketplace:
			return false
		case !follows(want.AddonVersion):
			return lower(meant, v)
		default:
			return lower(v, meant) && semver.Compare(v, current) > 0 && release.MatchString(v) && !want.versions.lacks(v)
		}
	}
}

var objectionWords = map[eksv1alpha1.CanaryState]string{
	eksv1alpha1.CanaryUnhealthy:     "is unhealthy on",
	eksv1alpha1.CanaryFailedToReach: "has failed to reach",
	eksv1alpha1.CanaryMovedDown:     "has moved down from",
}

// waitForCanaries says why no useful version is cleared. soaking is nil if no soak is under way.
func (r rollout) waitForCanaries(soaking *canary, useful func(version string) bool) *wait {
	var blocking, others []eksv1alpha1.Canary
	var objections, states []string
	for _, c := range r.canaries {
		if state, version := c.objection(useful); state != "" {
			blocking = append(blocking, eksv1alpha1.Canary{Name: c.name, Version: c.version, State: state})
			objections = append(objections, fmt.Sprintf("%s %s %s", c.name, objectionWords[state], version))
		} else {
			others = append(others, eksv1alpha1.Canary{Name: c.name, Version: c.version, State: c.state})
			states = append(states, fmt.Sprintf("%s runs %s (%s)", c.name, cmp.Or(c.version, "no version"), c.state))
		}
	}

	var w *wait
	switch {
	case soaking != nil:
		until := soaking.healthySince.Add(r.soak).UTC()
		w = waitFor(eksv1alpha1.WaitingForSoak, "the canary %s to soak %s until %s", soaking.name, soaking.version, until.Format(time.RFC3339))
		w.until = until
	case len(blocking) > 0:
		w = waitFor(eksv1alpha1.WaitingForFailedCanary, "its canaries, of which %s; fix that canary, choose another version, or take the canary out of rollout.after",
			explain.List(objections))
	case len(others) > 0:
		w = waitFor(eksv1alpha1.WaitingForCanary, "a canary to be healthy on that version; %s", explain.List(states))
	default:
		w = waitFor(eksv1alpha1.WaitingForCanary, "a canary, but rollout.after matches no other Addon with this addonName in the namespace")
	}
	w.canaries = slices.Concat(blocking, others)[:min(len(r.canaries), maxCanariesShown)]
	return w
}
