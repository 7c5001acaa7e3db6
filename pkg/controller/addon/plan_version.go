package addon

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/mod/semver"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A course says which versions an add-on is headed for. All are empty while the version is unmanaged
// or held.
type course struct {
	// meant is what addonVersion stands for.
	meant string
	// target is meant, or an older version if the canaries have cleared only that.
	target string
	// next is the version to send: the target, a step towards it, or the installed version during a wait.
	next string

	wait *wait
}

func straightTo(version string) course { return course{meant: version, target: version, next: version} }

// intermediate reports whether the next version is only a step.
func (c course) intermediate() bool { return c.wait == nil && c.next != c.target }

// configured returns the version that a new configuration would be sent with.
func (c course) configured() string {
	if c.intermediate() {
		return c.target
	}
	return c.next
}

// findFirstVersion decides the version of an add-on that does not run yet.
func (d *decision) findFirstVersion(want *desired, addon string, now time.Time) course {
	if want.awaitsCluster() {
		d.Hold(v1alpha1.ReasonWaitingForDependency, "AWS does not offer %s for Kubernetes %s, so the add-on waits for an upgrade of its cluster; if none is planned, change addonVersion",
			want.AddonVersion, want.versions.kubernetes)
		return course{}
	}
	c := straightTo(d.findMeaning(want, addon, ""))
	if follows(want.AddonVersion) && c.meant != "" && want.rollout.hasCanaries() {
		cleared, _ := clearance(want, c.meant, "", now)
		c.target = cmp.Or(cleared, want.versions.defaultVersion, c.meant)
		c.next = c.target
	}
	return c
}

// findCourse decides the version of an add-on that exists.
func (d *decision) findCourse(want *desired, have *observed, now time.Time) course {
	current := have.AddonVersion
	if pinned := want.AddonVersion != "" && !follows(want.AddonVersion); pinned || d.memory.Restore == current || want.versions.lacks(d.memory.Restore) {
		d.memory.Restore = ""
	}
	switch {
	case d.memory.Restore != "":
		return straightTo(d.memory.Restore)
	case have.is(types.AddonStatusCreateFailed):
		return d.findFirstVersion(want, have.AddonName, now)
	}

	c := straightTo(d.findMeaning(want, have.AddonName, current))
	switch {
	case c.meant == "" || c.meant == current:
		return c
	case want.awaitsCluster():
		return c.waiting(current, waitFor(eksv1alpha1.WaitingForClusterUpdate,
			"an upgrade of the cluster, as AWS does not offer that version for Kubernetes %s; if none is planned, change addonVersion", want.versions.kubernetes))
	case want.pinLacking() && (skipsMinor(have.AddonName, current, c.meant) || want.versions.step(have.AddonName, current, c.meant) != c.meant):
		// No step is taken towards what may be a typo. Nor is the pin sent, since AWS may have just published it.
		d.Differs("addonVersion")
		d.Hold(eksv1alpha1.ReasonVersionUnavailable, "AWS does not offer %s of %s for this cluster; set addonVersion to a version that it offers", c.meant, have.AddonName)
		return course{}
	case d.movesDown(want, current, c.meant):
		c.next = want.versions.step(have.AddonName, current, c.target)
	default:
		c = d.findUpgrade(want, have, c, now)
	}
	return d.checkStep(want, have, c)
}

// movesDown reports whether a move is a downgrade. The numbers of a Marketplace add-on do not say so,
// and a new default counts as an upgrade.
func (d *decision) movesDown(want *desired, from, to string) bool {
	return lower(to, from) && (!follows(want.AddonVersion) || !want.versions.marketplace || d.memory.History.RolledBack)
}

// checkStep deals with a next version that is more than one minor version away, which it can be only
// if the catalogue is unknown or has a gap. A keyword does not upgrade across a gap.
func (d *decision) checkStep(want *desired, have *observed, c course) course {
	const rule = "%s should move one minor version at a time, but "
	addon, current := have.AddonName, have.AddonVersion
	switch {
	case !skipsMinor(addon, current, c.next):
	case !want.versions.known():
		d.Warn(eksv1alpha1.ReasonStepsSkipped, rule+"goes straight from %s to %s, because the provider may not read the versions in between; "+
			"allow eks:DescribeCluster and eks:DescribeAddonVersions", addon, current, c.next)
	case follows(want.AddonVersion) && lower(current, c.next):
		d.Hold(eksv1alpha1.ReasonVersionUnavailable, rule+"AWS offers none between %s and %s for this cluster; set addonVersion to %[3]s to skip the gap", addon, current, c.next)
		return course{}
	default:
		d.Warn(eksv1alpha1.ReasonStepsSkipped, rule+"goes straight from %s to %s, because AWS offers none in between for this cluster", addon, current, c.next)
	}
	return c
}

// unproven reports whether AWS may show values that have failed to take effect.
func (d *decision) unproven(have *observed) bool {
	return have.is(types.AddonStatusCreateFailed, types.AddonStatusUpdateFailed) || d.memory.updateFailed() && !have.is(types.AddonStatusActive)
}

// findMeaning returns the version that addonVersion stands for, or "". current is empty if nothing runs yet.
func (d *decision) findMeaning(want *desired, addon, current string) string {
	keyword, offer := want.AddonVersion, &want.versions
	if !follows(keyword) {
		return keyword
	}
	meant, err := offer.target(keyword, addon, current, d.memory.History.RolledBack)
	switch {
	case err != nil:
		d.Hold(eksv1alpha1.ReasonVersionUnavailable, "addonVersion %s: %v; check addonName, or name a version", keyword, err)
	case offer.marketplace && (keyword == eksv1alpha1.VersionLatest || semver.Compare(meant, current) < 0):
		d.Warn(eksv1alpha1.ReasonFollowsDefault, "addonVersion %s follows AWS's default, %s, as the numbers of a Marketplace add-on do not say which version is newer; "+
			"name a version to choose another", keyword, meant)
	case meant != offer.meaning(keyword):
		d.Warn(eksv1alpha1.ReasonVersionAhead, "addonVersion %s is %s for Kubernetes %s, and %s stays, as the provider does not downgrade; name a version to go back",
			keyword, offer.meaning(keyword), offer.kubernetes, current)
	}
	return meant
}

// findOffer fills in status.versions, and warns of a version that AWS does not offer. installed is
// empty if there is no add-on.
func (d *decision) findOffer(want *desired, installed string, c course) {
	offer := &want.versions
	// Without a version, a create takes the default.
	d.configures = cmp.Or(c.meant, installed, offer.defaultVersion)
	if !offer.known() {
		return
	}
	badPin := want.pinLacking() && want.AddonVersion != installed && !want.awaitsCluster()
	d.versions = &eksv1alpha1.AddonVersions{
		Kubernetes: offer.kubernetes, Platform: offer.platform, Default: offer.defaultVersion, Latest: offer.meaning(eksv1alpha1.VersionLatest),
		Target: c.target, Compatible: new(!badPin && !offer.lacks(installed)),
	}
	// A version with a higher number than a vendor's default may be newer or older.
	if installed != "" && semver.Compare(d.versions.Latest, installed) > 0 {
		d.versions.Upgrade = d.versions.Latest
	}
	if after := offer.afterUpgrade; after != nil && installed != "" {
		d.versions.Next = &eksv1alpha1.NextVersions{Kubernetes: after.kubernetes, InstalledOffered: !after.lacks(installed), Default: after.defaultVersion}
	}

	const incompatible = "AWS does not offer the %s version, %s, for this cluster, which has Kubernetes %s; %s"
	wayOut := "check addonName"
	if offer.defaultVersion != "" {
		wayOut = "AWS's default is " + offer.defaultVersion + ", and aws eks describe-addon-versions lists the others"
	}
	// An add-on that is on its way to a version that is offered needs no warning.
	leaving := c.next != "" && !offer.lacks(c.next) && !want.observeOnly && !d.memory.updateFailed()
	if offer.lacks(installed) && !leaving {
		d.Warn(eksv1alpha1.ReasonVersionIncompatible, incompatible, "installed", installed, offer.kubernetes, wayOut)
	}
	if badPin {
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
