package addon

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

// onCluster is settled with a known offer: v1.1.0, which is the default, v1.2.0 and v1.3.0.
func onCluster(spec, installed string) *input {
	in := settled()
	in.want.versions.kubernetes, in.want.AddonVersion, in.have.AddonVersion = "1.31", spec, installed
	in.memory.History = history{Version: installed, Kubernetes: "1.31"}
	return in
}

func TestPlanTellsTheOffer(t *testing.T) {
	const moves = "addonVersion"
	cases := map[string]struct {
		reason, spec, installed     string
		want                        verdict
		target, upgrade, configures string
	}{
		"Pinned":       {"A pin is its own target.", "v1.1.0", "v1.1.0", verdict{}, "v1.1.0", "v1.3.0", "v1.1.0"},
		"Unmanaged":    {"An unset version has no target.", "", "v1.2.0", verdict{}, "", "v1.3.0", "v1.2.0"},
		"Newest":       {"There is no upgrade of the latest.", "latest", "v1.3.0", verdict{}, "v1.3.0", "", "v1.3.0"},
		"Stepping":     {"The target is the end, not the step.", "latest", "v1.1.0", verdict{Pending: moves}, "v1.3.0", "v1.3.0", "v1.3.0"},
		"Ahead":        {"No downgrade is held in silence.", "default", "v1.2.0", verdict{Warnings: "VersionAhead"}, "v1.2.0", "v1.3.0", "v1.2.0"},
		"Upgraded":     {"A pin that the cluster has outgrown is told once.", "v1.0.0", "v1.0.0", verdict{Warnings: "VersionIncompatible"}, "v1.0.0", "v1.3.0", "v1.0.0"},
		"BadPin":       {"AWS judges a pin that it does not offer.", "v1.2.9", "v1.1.0", verdict{Warnings: "VersionIncompatible", Pending: moves}, "v1.2.9", "v1.3.0", "v1.2.9"},
		"BadInstalled": {"An unmanaged version is checked too.", "", "v1.0.0", verdict{Warnings: "VersionIncompatible"}, "", "v1.3.0", "v1.0.0"},
		"Withdrawn":    {"A build that AWS has withdrawn stays, and says so.", "latest", "v1.4.0", verdict{Warnings: "VersionAhead VersionIncompatible"}, "v1.4.0", "", "v1.4.0"},
		"New":          {"A create without a version takes the default.", "", "", verdict{}, "", "", "v1.1.0"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in, usual := onCluster(tc.spec, tc.installed), ready
			if tc.installed == "" {
				in.have, usual = nil, ""
			}
			d := in.plan()
			want := &eksv1alpha1.AddonVersions{Kubernetes: "1.31", Default: "v1.1.0", Latest: "v1.3.0", Target: tc.target, Upgrade: tc.upgrade}
			want.Compatible = new(!strings.Contains(tc.want.Warnings, "VersionIncompatible"))
			if diff := tc.want.Diff(d.Verdict, usual) + cmp.Diff(want, d.versions) + cmp.Diff(tc.configures, d.configures); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestPlanOfSteps(t *testing.T) {
	const all = "addonVersion configurationValues.a serviceAccountRoleArn podIdentityAssociation"
	failed := verdict{Conditions: "Ready=False/UpdateFailed", Dead: true, Pending: "configurationValues.a serviceAccountRoleArn podIdentityAssociation"}
	failAt := func(in *input, version string) {
		in.failed(1)
		in.have.AddonVersion, in.have.Status = version, "UPDATE_FAILED"
		in.after(5 * time.Minute)
	}
	cases := map[string]planCase{
		"Intermediate": {"A step leaves the rest as it is.", func(*input) {}, verdict{Pending: all}, "update NONE version=v1.2.0 role=arn:role"},
		"NewRole": {"A new role does not wait, as the old one may be gone.", func(in *input) { in.want.role = resolved("serviceAccountRoleArn", "arn:new") },
			verdict{Pending: all}, "update NONE version=v1.2.0 role=arn:new"},
		"Last": {"The last step carries the rest.", func(in *input) { in.have.AddonVersion = "v1.2.0" },
			verdict{Pending: all}, "update NONE version=v1.3.0 configuration=a: 1 associations=1"},
		"Retried": {"A step that failed is a step again.", func(in *input) { failAt(in, "v1.2.0") }, failed, "update NONE version=v1.2.0 role=arn:role"},
		"NoStep": {"A new version does not make a step of a failed configuration.", func(in *input) {
			in.have.AddonVersion = "v1.3.0"
			failAt(in, "v1.3.0")
			in.want.versions.add("v1.4.0", false)
		}, verdict{Conditions: failed.Conditions, Dead: true, Pending: failed.Pending, Delayed: "addonVersion"}, "update NONE configuration=a: 1 associations=1"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := onCluster("latest", "v1.1.0")
			in.configure("a: 1")
			in.want.PodIdentityAssociation, in.want.ServiceAccountRoleARN, in.have.ServiceAccountRoleARN = oneAssociation(), new(""), "arn:role"
			tc.check(t, in, ready)
		})
	}
}

func TestPlanOfAnUnchangedVersion(t *testing.T) {
	const (
		key           = "configurationValues.a"
		without, with = "update NONE configuration=a: 1", "update NONE version=v1.2.0 configuration=a: 1"
	)
	failed := verdict{Conditions: "Ready=False/UpdateFailed", Dead: true, Pending: key}
	withdraw := func(in *input) { in.want.versions.all = []string{"v1.1.0"} }
	moved := func(in *input) {
		in.updated("Successful")
		in.have.AddonVersion = "v1.1.0"
	}
	fixed := func(in *input) {
		moved(in)
		in.updated("Successful")
		in.have.AddonVersion, in.have.ConfigurationValues = "v1.2.0", "a: 1"
		in.after(time.Minute)
		in.have.ConfigurationValues = ""
	}
	cases := map[string]planCase{
		"Offered": {"It is left out.", func(*input) {}, verdict{Pending: key}, without},
		"Unknown": {"That needs no catalogue.", func(in *input) { in.want.versions = compatibleVersions{} }, verdict{Pending: key}, without},
		"Retried": {"A retry is the same request.", func(in *input) {
			in.failed(1)
			in.have.Status = "UPDATE_FAILED"
			in.after(5 * time.Minute)
		}, failed, without},
		"Unproven": {"One that may have failed is sent.", func(in *input) { in.have.Status = "UPDATE_FAILED" }, failed, with},
		"UnprovenWithdrawn": {"Unless AWS would refuse it.", func(in *input) { in.have.Status = "UPDATE_FAILED"; withdraw(in) },
			verdict{Conditions: failed.Conditions, Dead: true, Pending: key, Warnings: "VersionIncompatible"}, without},
		"Moved":          {"One that EKS did not keep is put back.", moved, verdict{Pending: "addonVersion " + key}, with},
		"MovedBefore":    {"From then on it is sent.", fixed, verdict{Pending: key}, with},
		"MovedWithdrawn": {"Unless AWS would refuse it.", func(in *input) { fixed(in); withdraw(in) }, verdict{Pending: key, Warnings: "VersionIncompatible"}, without},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := onCluster("v1.2.0", "v1.2.0")
			in.configure("a: 1")
			tc.check(t, in, ready)
		})
	}
}

func TestPlanOfAMarketplaceAddon(t *testing.T) {
	const toDefault = "update NONE version=v1.1.0"
	moves := verdict{Warnings: "FollowsDefault", Pending: "addonVersion"}
	cases := map[string]planCase{
		"Default": {"The default is followed to a lower number.", func(*input) {}, moves, toDefault},
		"Latest":  {"So it is for latest.", func(in *input) { in.want.AddonVersion = "latest" }, moves, toDefault},
		"Adopted": {"And for an add-on that was there.", func(in *input) { in.memory = memory{} }, moves, toDefault},
		"AtLatest": {"Latest says what it means.", func(in *input) { in.want.AddonVersion, in.have.AddonVersion = "latest", "v1.1.0" },
			verdict{Warnings: "FollowsDefault"}, ""},
		"AtDefault": {"Default needs no word.", func(in *input) { in.have.AddonVersion = "v1.1.0" }, verdict{}, ""},
		"Pinned":    {"A pin stays.", func(in *input) { in.want.AddonVersion = "v1.3.0" }, verdict{}, ""},
		"NoDefault": {"No other version stands in.", func(in *input) { in.want.AddonVersion, in.want.versions.defaultVersion = "latest", "" },
			verdict{Holds: "VersionUnavailable"}, ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := onCluster("default", "v1.3.0")
			in.want.AddonName, in.have.AddonName, in.want.versions.marketplace = "vendor_dns", "vendor_dns", true
			tc.check(t, in, ready)
		})
	}
}

func TestPlanAroundAChangeOfTheCluster(t *testing.T) {
	const moves = "addonVersion"
	// rollBack leaves the add-on on v1.4.0, which only Kubernetes 1.32 is offered.
	rollBack := func(in *input, spec string) {
		in.want.AddonVersion, in.have.AddonVersion, in.memory.History = spec, "v1.4.0", history{Version: "v1.4.0", Kubernetes: "1.32"}
	}
	pinAhead := func(in *input) {
		in.want.AddonVersion, in.want.versions.afterUpgrade = "v1.4.0", &compatibleVersions{clusterInfo: clusterInfo{kubernetes: "1.32"}, all: []string{"v1.4.0"}}
	}
	cases := map[string]planCase{
		"RolledBack": {"A keyword follows the cluster down.", func(in *input) { rollBack(in, "latest") }, verdict{Pending: moves}, "update NONE version=v1.3.0"},
		"RolledBackInSteps": {"The steps go on from a version that is offered.", func(in *input) {
			rollBack(in, "default")
			in.after(time.Minute)
			in.have.AddonVersion = "v1.3.0"
		}, verdict{Pending: moves}, "update NONE version=v1.2.0"},
		"RollbackIsOver": {"Once the add-on has arrived, a withdrawn build moves nothing.", func(in *input) {
			rollBack(in, "latest")
			in.after(time.Minute)
			in.have.AddonVersion = "v1.3.0"
			in.after(time.Minute)
			in.want.versions.all = []string{"v1.1.0"}
		}, verdict{Warnings: "VersionAhead VersionIncompatible"}, ""},
		"StillOffered": {"A version that the older cluster is offered stays.", func(in *input) { rollBack(in, "default"); in.want.versions.add("v1.4.0", false) },
			verdict{Warnings: "VersionAhead"}, ""},
		"RolledBackUnderAPin": {"A pin stays.", func(in *input) { rollBack(in, "v1.4.0") }, verdict{Warnings: "VersionIncompatible"}, ""},

		"PinBeforeTheUpgrade": {"The pin waits for an upgrade that has not begun.", pinAhead, verdict{Delayed: moves}, ""},
		"PinIsNoVersion": {"No step leads to a pin that lacks its v.", func(in *input) { in.want.AddonVersion = "1.4.0" },
			verdict{Holds: "VersionUnavailable", Warnings: "VersionIncompatible", Pending: moves}, ""},
		"PinOfAnotherMajor": {"Nor to one with a mistyped major version.", func(in *input) { in.want.AddonVersion, in.have.AddonVersion = "v2.1.0", "v1.1.0" },
			verdict{Holds: "VersionUnavailable", Warnings: "VersionIncompatible", Pending: moves}, ""},
		"PinDuringTheUpgrade": {"It waits for one that has begun.", func(in *input) { pinAhead(in); in.want.versions.updating = true }, verdict{Delayed: moves}, ""},
		"PinWithoutCatalogue": {"Steps that cannot be read are skipped, with a warning.", func(in *input) { in.want.AddonVersion, in.want.versions = "v1.1.0", compatibleVersions{} },
			verdict{Warnings: "StepsSkipped", Pending: moves}, "update NONE version=v1.1.0"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) { tc.check(t, onCluster("latest", "v1.3.0"), ready) })
	}
}
