package addon

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

var (
	clusterPattern = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,99}$`)
	addonPattern   = regexp.MustCompile(`^[0-9A-Za-z][\w.-]{0,99}$`)

	errBadName = errors.New("is neither cluster:addon nor the ARN of an add-on")
)

// A name identifies an add-on within an account and region.
type name struct{ cluster, addon string }

func (n name) String() string { return n.cluster + ":" + n.addon }

// parseName reads an external name: cluster:addon, an ARN, or, as early releases of
// other providers had it, the add-on's name beside clusterName in the spec.
func parseName(external string, p *eksv1alpha1.AddonParameters) (name, error) {
	var n name
	if parsed, err := arn.Parse(external); err == nil {
		parts := strings.Split(parsed.Resource, "/")
		if parsed.Service != "eks" || len(parts) != 4 || parts[0] != "addon" {
			return name{}, errBadName
		}
		if parsed.Region != string(p.Region) {
			return name{}, fmt.Errorf("is in %.32q, not in %s", parsed.Region, p.Region)
		}
		n = name{cluster: parts[1], addon: parts[2]}
	} else if cluster, addon, ok := strings.Cut(external, ":"); ok {
		n = name{cluster: cluster, addon: addon}
	} else {
		n = name{cluster: afterSlash(p.ClusterName), addon: external}
	}
	if !clusterPattern.MatchString(n.cluster) || !addonPattern.MatchString(n.addon) {
		return name{}, errBadName
	}
	return n, nil
}

func checkName(a *eksv1alpha1.Addon, external string) error {
	_, err := parseName(external, &a.Spec.ForProvider)
	return err
}

// afterSlash returns the name or ID that an ARN ends in. A plain name stays as it is.
func afterSlash(s string) string { return s[strings.LastIndex(s, "/")+1:] }
