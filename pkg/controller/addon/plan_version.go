package addon

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/mod/semver"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// A course is the version that the add-on should end at, and the version to move to next. Both are
// empty while the version is unmanaged or held.
type course struct{ target, next string }

// intermediate reports whether the next version is only a step.
func (c course) intermediate() bool { return c.next != c.target }

// findCourse decides the version of an add-on that exists.
func (d *decision) findCourse(want *desired, have *observed) course {
	current, last := have.AddonVersion, d.memory.Attempt
	if pinned := want.AddonVersion != "" && !follows(want.AddonVersion); pinned || d.memory.Restore == current || want.versions.lacks(d.memory.Restore) {
		d.memory.Restore = ""
	}
	switch {
	case d.memory.Restore != "":
		return course{d.memory.Restore, d.memory.Restore}
	case have.is(types.AddonStatusCreateFailed):
		return d.resolveCourse(want, have.AddonName, "")
	case follows(want.AddonVersion) && !want.versions.marketplace && last.Version == current && d.unproven(have):
		// AWS can show the version of a step that has failed as installed. That step is repeated before
		// the next one is taken.
		target, err := want.versions.target(want.AddonVersion, have.AddonName, current)
		if err != nil || last.VersionLeftOut || !needsSteps(have.AddonName, current, target) {
			target = current
		}
		return course{target, current}
	default:
		return d.resolveCourse(want, have.AddonName, current)
	}
}

// unproven reports whether AWS may show values that have failed to take effect.
func (d *decision) unproven(have *observed) bool {
	return have.is(types.AddonStatusCreateFailed, types.AddonStatusUpdateFailed) || d.memory.updateFailed() && !have.is(types.AddonStatusActive)
}

// resolveCourse returns the course from the current version, which is empty if nothing runs yet.
func (d *decision) resolveCourse(want *desired, addon, current string) course {
	keyword, offer := want.AddonVersion, &want.versions
	if !follows(keyword) {
		return course{keyword, keyword}
	}
	var c course
	var err error
	if c.target, err = offer.target(keyword, addon, current); err == nil {
		c.next, err = offer.step(addon, current, c.target)
	}
	switch {
	case err != nil:
		d.Hold(eksv1alpha1.ReasonVersionUnavailable, "addonVersion %s: %v; check addonName, or name a version", keyword, err)
		return course{}
	case offer.marketplace && (keyword == eksv1alpha1.VersionLatest || semver.Compare(c.target, current) < 0):
		d.Warn(eksv1alpha1.ReasonFollowsDefault, "addonVersion %s follows AWS's default, %s, as the numbers of a Marketplace add-on do not say which version is newer; "+
			"name a version to choose another", keyword, c.target)
	case c.target != offer.meaning(keyword):
		d.Warn(eksv1alpha1.ReasonVersionAhead, "addonVersion %s is %s for Kubernetes %s, and %s stays, as the provider does not downgrade; name a version to go back",
			keyword, offer.meaning(keyword), offer.kubernetes, current)
	}
	return c
}

// findOffer fills in status.versions, and warns of a version that AWS does not offer. installed is
// empty if there is no add-on.
func (d *decision) findOffer(want *desired, installed string, c course) {
	offer := &want.versions
	// Without a version, a create takes the default.
	d.configures = cmp.Or(c.target, installed, offer.defaultVersion)
	if !offer.known() {
		return
	}
	d.versions = &eksv1alpha1.AddonVersions{
		Kubernetes: offer.kubernetes, Default: offer.defaultVersion, Latest: offer.meaning(eksv1alpha1.VersionLatest), Target: c.target,
	}
	// A version with a higher number than a vendor's default may be newer or older.
	if installed != "" && semver.Compare(d.versions.Latest, installed) > 0 {
		d.versions.Upgrade = d.versions.Latest
	}

	const incompatible = "the %s version, %s, is not offered for Kubernetes %s; %s"
	wayOut := "check addonName"
	if offer.defaultVersion != "" {
		wayOut = "AWS's default is " + offer.defaultVersion
	}
	if offer.lacks(installed) {
		d.Warn(eksv1alpha1.ReasonVersionIncompatible, incompatible, "installed", installed, offer.kubernetes, wayOut)
	}
	if want.pinLacking() && want.AddonVersion != installed {
		d.Warn(eksv1alpha1.ReasonVersionIncompatible, incompatible, "pinned", want.AddonVersion, offer.kubernetes, wayOut)
	}
}

// findMovedVersion notices that EKS changed the version on an update that sent none. AWS does not
// document that such an update keeps the version.
func (d *decision) findMovedVersion(have *observed) {
	if last := d.memory.Attempt; last.VersionLeftOut && last.Version != have.AddonVersion && d.memory.updateIs(types.UpdateStatusSuccessful) {
		d.memory.Attempt, d.memory.VersionMoves, d.memory.Restore = attempt{}, true, last.Version
	}
}

// leavesVersionOut reports whether an update is sent without the version. AWS refuses a version that
// it has withdrawn, even the installed one, so an unchanged version is sent only where it is needed.
func (d *decision) leavesVersionOut(want *desired, have *observed, version string) bool {
	if version != "" && version != have.AddonVersion {
		return false
	}
	needed := d.memory.VersionMoves || d.unproven(have) && !d.memory.Attempt.VersionLeftOut
	return !needed || want.versions.lacks(have.AddonVersion)
}
