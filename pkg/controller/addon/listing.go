package addon

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/mod/semver"
)

// clusterInfo is what decides which versions a cluster can take. The zero value means that it is not known.
type clusterInfo struct {
	kubernetes, platform string
	// updating means that the cluster may be about to get another Kubernetes version.
	updating bool
}

// A listing is AWS's catalogue for one add-on. The zero value means that it is not known.
type listing struct {
	marketplace  bool
	byKubernetes map[string][]listedVersion
}

type listedVersion struct {
	version   string
	isDefault bool
	// platforms are the platform versions that it runs on, such as * or eks.4+.
	platforms []string
}

func (l *listing) add(info types.AddonInfo) {
	l.marketplace = l.marketplace || aws.ToString(info.Owner) == "aws-marketplace"
	for _, v := range info.AddonVersions {
		for _, c := range v.Compatibilities {
			kubernetes := aws.ToString(c.ClusterVersion)
			l.byKubernetes[kubernetes] = append(l.byKubernetes[kubernetes], listedVersion{aws.ToString(v.AddonVersion), c.DefaultVersion, c.PlatformVersions})
		}
	}
}

// offerFor returns the versions that a cluster can take now, and after its next upgrade.
func (l listing) offerFor(cluster clusterInfo) compatibleVersions {
	if l.byKubernetes == nil || cluster.kubernetes == "" {
		return compatibleVersions{}
	}
	offer := l.compatibleWith(cluster)
	var major, minor int
	if _, err := fmt.Sscanf(cluster.kubernetes, "%d.%d", &major, &minor); err == nil {
		// An upgraded cluster gets the newest platform version, so none is ruled out.
		offer.afterUpgrade = new(l.compatibleWith(clusterInfo{kubernetes: fmt.Sprintf("%d.%d", major, minor+1)}))
	}
	return offer
}

func (l listing) compatibleWith(cluster clusterInfo) compatibleVersions {
	offer, unreachableDefault := compatibleVersions{clusterInfo: cluster, marketplace: l.marketplace}, ""
	for _, v := range l.byKubernetes[cluster.kubernetes] {
		if len(v.platforms) == 0 || slices.ContainsFunc(v.platforms, cluster.meets) {
			offer.add(v.version, v.isDefault)
		} else if v.isDefault {
			unreachableDefault = v.version
		}
	}
	// Until EKS has updated the cluster's platform, the newest version below the default stands in for it.
	if unreachableDefault != "" && !l.marketplace {
		offer.defaultVersion = offer.newest(func(v string) bool { return semver.Compare(v, unreachableDefault) < 0 })
	}
	return offer
}

// meets reports whether the cluster has a platform version such as eks.4, or eks.4+ for that and
// later ones. If either is spelled otherwise, the judgement is left to AWS.
func (c clusterInfo) meets(requirement string) bool {
	least, orLater := strings.CutSuffix(requirement, "+")
	want, wantErr := strconv.Atoi(strings.TrimPrefix(least, "eks."))
	have, haveErr := strconv.Atoi(strings.TrimPrefix(c.platform, "eks."))
	return wantErr != nil || haveErr != nil || have == want || orLater && have > want
}
