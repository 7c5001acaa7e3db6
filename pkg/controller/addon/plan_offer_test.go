package addon

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNextVersion(t *testing.T) {
	versions := compatibleVersions{clusterInfo: clusterInfo{kubernetes: "1.31"}}
	for _, v := range []string{"v1.18.1-eksbuild.9", "v1.18.1-eksbuild.14", "v1.19.0-eksbuild.1", "v1.19.2-eksbuild.1", "v1.21.0-eksbuild.1", "v1.22.0-eksbuild.preview"} {
		versions.add(v, v == "v1.19.0-eksbuild.1")
	}
	cases := map[string]struct {
		reason, keyword, addon, current string
		want, wantHold                  string
	}{
		"New":           {"A new add-on starts at the goal.", "default", "vpc-cni", "", "v1.19.0-eksbuild.1", ""},
		"NoPreview":     {"A preview is not the latest.", "latest", "coredns", "v1.17.0", "v1.21.0-eksbuild.1", ""},
		"NoDowngrade":   {"A newer version stays.", "default", "coredns", "v1.19.2-eksbuild.1", "v1.19.2-eksbuild.1", ""},
		"Step":          {"vpc-cni takes the next minor's newest build, by number.", "latest", "vpc-cni", "v1.17.0", "v1.18.1-eksbuild.14", ""},
		"Agent":         {"So does the pod identity agent.", "latest", "eks-pod-identity-agent", "v1.17.0", "v1.18.1-eksbuild.14", ""},
		"LastStep":      {"The last step does not overshoot.", "default", "vpc-cni", "v1.18.1-eksbuild.9", "v1.19.0-eksbuild.1", ""},
		"Gap":           {"A missing minor is not skipped.", "latest", "vpc-cni", "v1.19.2-eksbuild.1", "", "none between v1.19.2-eksbuild.1 and v1.21.0"},
		"NotComparable": {"An odd version might be newer.", "latest", "coredns", "nightly", "", "cannot tell whether"},
		"PinUp":         {"A pin takes steps too.", "v1.21.0-eksbuild.1", "vpc-cni", "v1.17.0", "v1.18.1-eksbuild.14", ""},
		"PinDown":       {"So does a pin to a lower version.", "v1.18.1-eksbuild.9", "vpc-cni", "v1.20.0", "v1.19.2-eksbuild.1", ""},
		"PinOverGap":    {"A pin is the way across a gap.", "v1.21.0-eksbuild.1", "vpc-cni", "v1.19.2-eksbuild.1", "v1.21.0-eksbuild.1", ""},
		"PinWithTypo":   {"No step leads to a version that does not exist.", "v1.29.0-eksbuild.1", "vpc-cni", "v1.17.0", "", "does not offer"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := settled()
			in.want.versions, in.want.AddonVersion, in.have.AddonName, in.have.AddonVersion = versions, tc.keyword, tc.addon, tc.current
			var d decision
			got := d.findCourse(in.want, in.have, in.now).next
			if tc.current == "" {
				got = d.findFirstVersion(in.want, tc.addon, in.now).next
			}
			if got != tc.want || (d.Holds == nil) != (tc.wantHold == "") || !strings.Contains(fmt.Sprint(d.Holds), tc.wantHold) {
				t.Errorf("%s\nwant %q and the hold %q, got %q and %v", tc.reason, tc.want, tc.wantHold, got, d.Holds)
			}
		})
	}
}

func TestOfferFollowsThePlatformVersion(t *testing.T) {
	listed := listing{byKubernetes: map[string][]listedVersion{"1.31": {
		{"v1.1.0", false, []string{"*"}}, {"v1.2.0", true, []string{"eks.4+"}}, {"v1.3.0", false, []string{"eks.2", "eks.10+"}},
	}}}
	for platform, want := range map[string]string{
		"eks.1": "v1.1.0 v1.1.0", "eks.2": "v1.1.0 v1.3.0", "eks.4": "v1.2.0 v1.2.0", "eks.9": "v1.2.0 v1.2.0", "eks.11": "v1.2.0 v1.3.0",
		"eks-local-outposts.1": "v1.2.0 v1.3.0",
	} {
		offer := listed.offerFor(clusterInfo{kubernetes: "1.31", platform: platform})
		if diff := cmp.Diff(want, offer.meaning("default")+" "+offer.meaning("latest")); diff != "" {
			t.Errorf("%s: default and latest, -want +got:\n%s", platform, diff)
		}
	}
}
