package addon

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/mod/semver"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// steppedAddons are those that AWS says to move one minor version at a time.
var steppedAddons = []string{"vpc-cni", "eks-pod-identity-agent"}

// release matches a version that is not a preview, such as v1.4.0-eksbuild.preview.
var release = regexp.MustCompile(`^v\d+\.\d+\.\d+(-eksbuild\.\d+)?$`)

// compatibleVersions are the versions of one add-on for one version of Kubernetes. The
// zero value means that they are not known.
type compatibleVersions struct {
	kubernetes     string
	defaultVersion string
	all            []string

	// marketplace means that a vendor numbers the versions, so that a higher number need not be newer.
	marketplace bool
}

func (c *compatibleVersions) addListed(info types.AddonInfo) {
	c.marketplace = c.marketplace || aws.ToString(info.Owner) == "aws-marketplace"
	for _, v := range info.AddonVersions {
		for _, compatibility := range v.Compatibilities {
			if aws.ToString(compatibility.ClusterVersion) == c.kubernetes {
				c.add(aws.ToString(v.AddonVersion), compatibility.DefaultVersion)
			}
		}
	}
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
	return c.newest("")
}

// newest returns the newest release of one minor version, or of all versions if minor is "".
func (c *compatibleVersions) newest(minor string) string {
	var newest string
	for _, v := range c.all {
		if release.MatchString(v) && (minor == "" || semver.MajorMinor(v) == minor) && semver.Compare(v, newest) > 0 {
			newest = v
		}
	}
	return newest
}

// target returns the version that `default` or `latest` leads to from the current one, which is empty
// for a new add-on.
func (c *compatibleVersions) target(keyword, addon, current string) (string, error) {
	goal := c.meaning(keyword)
	switch {
	case goal == "":
		return "", fmt.Errorf("AWS has no %s version of %s for Kubernetes %s", keyword, addon, c.kubernetes)
	case current == "" || current == goal || c.marketplace:
		return goal, nil
	case !semver.IsValid(current) || !semver.IsValid(goal):
		return "", fmt.Errorf("it cannot be told whether %s is newer than %s", goal, current)
	case semver.Compare(goal, current) <= 0:
		return current, nil
	default:
		return goal, nil
	}
}

func needsSteps(addon, current, target string) bool {
	return slices.Contains(steppedAddons, addon) && current != "" && semver.MajorMinor(target) != semver.MajorMinor(current)
}

// step returns the next version on the way from current to target.
func (c *compatibleVersions) step(addon, current, target string) (string, error) {
	if !needsSteps(addon, current, target) {
		return target, nil
	}
	var major, minor int
	if _, err := fmt.Sscanf(semver.MajorMinor(current), "v%d.%d", &major, &minor); err != nil {
		return "", fmt.Errorf("cannot read the version %s: %w", current, err)
	}
	following := fmt.Sprintf("v%d.%d", major, minor+1)
	if semver.MajorMinor(target) == following {
		return target, nil
	}
	step := c.newest(following)
	if step == "" {
		return "", fmt.Errorf("%s moves one minor version at a time, and AWS has no %s for Kubernetes %s", addon, following, c.kubernetes)
	}
	return step, nil
}
