package addon

import (
	"fmt"
	"strings"
	"testing"
	"time"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
)

func TestEffectOfAnUpdate(t *testing.T) {
	const foreign = ", from a configuration that was not the spec's"
	edit := func(from, to string) func(*input) {
		return func(in *input) { in.have.ConfigurationValues = from; in.configure(to) }
	}
	var many []string
	for n := range 30 {
		many = append(many, fmt.Sprintf("a%d: 1", n))
	}
	for name, tc := range map[string]struct {
		edit func(*input)
		// losses are those of the update and of later ones.
		changes, losses string
	}{
		"Upgrade":      {func(in *input) { in.want.AddonVersion = "v1.3.0" }, "upgrades from v1.2.0 to v1.3.0", ""},
		"Downgrade":    {func(in *input) { in.want.AddonVersion = "v1.1.0" }, "downgrades from v1.2.0 to v1.1.0", ""},
		"Keys":         {edit("{a: 1, b: {c: 1}}", "{a: 2, d: 1}"), "adds configurationValues.d; changes configurationValues.a", "removes configurationValues.b" + foreign},
		"EmptiedByNil": {edit("b: {c: 1}", "b: null"), "", "removes configurationValues.b" + foreign},
		"Unreadable":   {edit("{", "a: 1"), "", "replaces all of configurationValues" + foreign},
		"BehindMany":   {edit("z: 1", strings.Join(many, "\n")), "adds configurationValues.a0", "removes configurationValues.z" + foreign},
		"OwnKey": {func(in *input) {
			edit(`{"a": 1, "b": 1}`, "{b: 1, a: 1}")(in)
			in.after(time.Minute)
			in.configure("a: 1")
		}, "removes configurationValues.b", ""},
		"WithTheLastStep": {func(in *input) {
			edit("a: 1", "{}")(in)
			in.have.AddonVersion, in.want.AddonVersion = "v1.1.0", "v1.3.0"
		}, "upgrades from v1.1.0 to v1.2.0, on the way to v1.3.0", "an update removes configurationValues.a" + foreign},
		"Role": {func(in *input) { in.have.ServiceAccountRoleARN, in.want.ServiceAccountRoleARN = "arn:old", new("") }, "", "removes the role arn:old"},
		"OtherRole": {func(in *input) {
			in.have.ServiceAccountRoleARN, in.want.role = "arn:old", resolved("serviceAccountRoleArn", "arn:new")
		}, "", "replaces the role arn:old with arn:new"},
		"OtherPodIdentityRole": {func(in *input) {
			in.have.PodIdentityAssociation = []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "sa", RoleARN: "arn:a"}}
			in.want.PodIdentityAssociation = []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "sa", RoleARN: "arn:b"}}
		}, "", "replaces the role arn:a of the service account sa with arn:b"},
		"PodIdentity": {func(in *input) {
			in.have.PodIdentityAssociation = []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "old", RoleARN: "arn:a"}}
			in.want.PodIdentityAssociation = []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "new", RoleARN: "arn:a"}}
		}, "gives the service account new the role arn:a", "removes the pod identity role of old"},
	} {
		in := onCluster("v1.2.0", "v1.2.0")
		tc.edit(in)
		d := in.plan()
		changes, losses := strings.Join(d.effect.changes, "; "), strings.Join(append(d.effect.losses, d.LaterLosses...), "; ")
		if !strings.HasPrefix(changes, tc.changes) || (changes == "") != (tc.changes == "") || losses != tc.losses {
			t.Errorf("%s: want %q and %q, got %q and %q", name, tc.changes, tc.losses, changes, losses)
		}
	}
}
