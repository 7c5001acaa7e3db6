package addon

import (
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/mod/semver"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// steppedAddons are those that AWS says to move one minor version at a time.
var steppedAddons = []string{"vpc-cni", "eks-pod-identity-agent"}

// release matches a version that is not a preview, such as v1.4.0-eksbuild.preview.
var release = regexp.MustCompile(`^v\d+\.\d+\.\d+(-eksbuild\.\d+)?$`)

// compatibleVersions are the versions of one add-on that one cluster can take. The zero value means
// that they are not known.
type compatibleVersions struct {
	clusterInfo

	defaultVersion string
	all            []string

	// marketplace means that a vendor numbers the versions, so that a higher number need not be newer.
	marketplace bool

	// afterUpgrade are the versions for the next minor version of Kubernetes, or nil.
	afterUpgrade *compatibleVersions
}

func (c *compatibleVersions) add(version string, isDefault bool) {
	if isDefault {
		c.defaultVersion = version
	}
	c.all = append(c.all, version)
}

func (c *compatibleVersions) known() bool { return c.kubernetes != "" }

// lacks reports whether a version is known not to be offered.
func (c *compatibleVersions) lacks(version string) bool {
	return c.known() && version != "" && !slices.Contains(c.all, version)
}

func follows(version string) bool {
	return version == eksv1alpha1.VersionDefault || version == eksv1alpha1.VersionLatest
}

// meaning returns the version that a keyword stands for, if there is one.
func (c *compatibleVersions) meaning(keyword string) string {
	if keyword == eksv1alpha1.VersionDefault || c.marketplace {
		return c.defaultVersion
	}
	return c.newest(func(string) bool { return true })
}

// newest returns the newest release that passes a test, or "".
func (c *compatibleVersions) newest(test func(version string) bool) string {
	var newest string
	for _, v := range c.all {
		if semver.Compare(v, newest) > 0 && release.MatchString(v) && test(v) {
			newest = v
		}
	}
	return newest
}

// target returns the version that `default` or `latest` leads to from the current one, which is empty
// for a new add-on. That is never a lower version, unless the cluster has been rolled back.
func (c *compatibleVersions) target(keyword, addon, current string, rolledBack bool) (string, error) {
	goal := c.meaning(keyword)
	switch {
	case goal == "":
		return "", fmt.Errorf("AWS has no %s version of %s for Kubernetes %s", keyword, addon, c.kubernetes)
	case current == "" || current == goal || c.marketplace || rolledBack:
		return goal, nil
	case !semver.IsValid(current) || !semver.IsValid(goal):
		return "", fmt.Errorf("the provider cannot tell whether %s is newer than %s", goal, current)
	case semver.Compare(goal, current) <= 0:
		return current, nil
	default:
		return goal, nil
	}
}

// lower reports whether one version is known to be lower than another.
func lower(version, than string) bool {
	return semver.IsValid(version) && semver.Compare(version, than) < 0
}

func sameMinor(a, b string) bool { return semver.MajorMinor(a) == semver.MajorMinor(b) }

// skipsMinor reports whether a move would leave out a minor version of an add-on that must not.
func skipsMinor(addon, from, to string) bool {
	var fromMajor, fromMinor, toMajor, toMinor int
	_, fromErr := fmt.Sscanf(from, "v%d.%d", &fromMajor, &fromMinor)
	_, toErr := fmt.Sscanf(to, "v%d.%d", &toMajor, &toMinor)
	return slices.Contains(steppedAddons, addon) && fromErr == nil && toErr == nil && fromMajor == toMajor && max(toMinor-fromMinor, fromMinor-toMinor) > 1
}

// step returns the next version on the way from current to target, up or down: the newest build of the
// nearest minor version that is offered between the two, or else the target.
func (c *compatibleVersions) step(addon, current, target string) string {
	if !slices.Contains(steppedAddons, addon) {
		return target
	}
	direction, nearest := semver.Compare(target, current), semver.MajorMinor(target)
	for _, v := range c.all {
		minor := semver.MajorMinor(v)
		if semver.Compare(minor, semver.MajorMinor(current)) == direction && semver.Compare(nearest, minor) == direction && release.MatchString(v) {
			nearest = minor
		}
	}
	if sameMinor(nearest, target) {
		return target
	}
	return c.newest(func(v string) bool { return sameMinor(v, nearest) })
}
