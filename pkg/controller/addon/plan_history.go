package addon

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/mod/semver"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// maxVersionsKept bounds each list in a history.
const maxVersionsKept = 10

// A history is what memory has of the add-on's and the cluster's versions. It is not kept in status
// alone, since a restore must not make a canary forget that a version has failed.
type history struct {
	// Version and Kubernetes are the versions of the add-on and of its cluster when they were last seen.
	Version    string `json:"version,omitempty"`
	Kubernetes string `json:"kubernetes,omitempty"`

	// RolledBack means that the cluster's version has fallen below those that the add-on's version is
	// offered for. It lasts until the add-on has moved down.
	RolledBack bool `json:"rolledBack,omitempty"`

	// These are as in status.rollout.
	FailedToReach []string `json:"failedToReach,omitempty"`
	MovedDownFrom []string `json:"movedDownFrom,omitempty"`
}

// after returns the history once the add-on and its cluster have been read.
func (h history) after(want *desired, have *observed) history {
	current, offer := have.AddonVersion, &want.versions
	healthy := have.is(types.AddonStatusActive) && have.Health == nil
	switch {
	case lower(current, h.Version):
		h.Version, h.MovedDownFrom = current, withVersion(h.MovedDownFrom, h.Version)
	case have.is(types.AddonStatusUpdating):
		// AWS shows the new version during an upgrade, which may yet fail and be rolled back.
	case current != h.Version && healthy:
		h.Version, h.MovedDownFrom = current, nil
	default:
		h.Version = current
	}
	if healthy {
		reached := func(version string) bool { return !lower(current, version) }
		h.FailedToReach = slices.DeleteFunc(slices.Clone(h.FailedToReach), reached)
		h.MovedDownFrom = slices.DeleteFunc(slices.Clone(h.MovedDownFrom), reached)
	}

	if !offer.known() {
		return h
	}
	if offer.kubernetes != h.Kubernetes {
		h.RolledBack = h.clusterFell(offer.kubernetes) && offer.lacks(current)
	}
	h.Kubernetes = offer.kubernetes
	tooNew := offer.lacks(current) || follows(want.AddonVersion) && lower(offer.meaning(want.AddonVersion), current)
	h.RolledBack = h.RolledBack && tooNew
	return h
}

func (h history) clusterFell(to string) bool {
	return to != "" && semver.Compare("v"+to, "v"+h.Kubernetes) < 0
}

// findFailedVersions remembers the versions of an upgrade that has gone wrong: its step and its target.
// last is the attempt that was remembered when the reconcile began.
func (d *decision) findFailedVersions(want *desired, have *observed, c course, last attempt) {
	h := &d.memory.History
	var failed []string
	switch {
	case c.wait != nil && c.wait.reason == eksv1alpha1.WaitingForHealth && last.Step:
		failed = []string{c.target}
	case c.wait != nil || d.Busy:
	case have.updateRefused, last.Version == c.next && !last.VersionLeftOut && (d.memory.updateFailed() || have.is(types.AddonStatusUpdateFailed)):
		failed = []string{c.next, c.target}
	}
	for _, version := range failed {
		// A failure on the installed version shows in the add-on's health. A version that is not offered
		// is probably a typo.
		if lower(have.AddonVersion, version) && !want.versions.lacks(version) {
			h.FailedToReach = withVersion(h.FailedToReach, version)
		}
	}
}

func withVersion(list []string, version string) []string {
	if slices.Contains(list, version) {
		return list
	}
	return slices.Concat(list[max(len(list)+1-maxVersionsKept, 0):], []string{version})
}
