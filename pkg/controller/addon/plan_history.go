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
	if lower(current, h.Version) {
		h.MovedDownFrom = withVersion(h.MovedDownFrom, h.Version)
	} else if current != h.Version {
		h.MovedDownFrom = nil
	}
	h.Version = current
	if have.is(types.AddonStatusActive) && have.Health == nil {
		h.FailedToReach = slices.DeleteFunc(slices.Clone(h.FailedToReach), func(v string) bool { return !lower(current, v) })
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
func (d *decision) findFailedVersions(have *observed, c course) {
	last, h := d.memory.Attempt, &d.memory.History
	var failed []string
	switch {
	case c.wait != nil && c.wait.reason == eksv1alpha1.WaitingForHealth:
		failed = []string{c.target}
	case c.wait != nil || d.Busy:
	case have.updateRefused, last.Version == c.next && !last.VersionLeftOut && (d.memory.updateFailed() || have.is(types.AddonStatusUpdateFailed)):
		failed = []string{c.next, c.target}
	}
	for _, version := range failed {
		// A failure on the installed version shows in the add-on's health.
		if lower(have.AddonVersion, version) {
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
