package addon

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/google/go-cmp/cmp"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/plantest"
)

type verdict = plantest.Verdict

const (
	ready   = "Ready=True/Available"
	testARN = "arn:addon"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// An input is the arguments of plan.
type input struct {
	want   *desired
	have   *observed
	memory memory
	now    time.Time
}

// settled returns an add-on that the provider created, and that matches its spec.
func settled() *input {
	in := &input{
		want: &desired{AddonParameters: &eksv1alpha1.AddonParameters{AddonName: "vpc-cni", AddonVersion: "v1.1.0"}, cluster: resolved("clusterName", "prod")},
		have: &observed{created: true, tagged: true, AddonObservation: &eksv1alpha1.AddonObservation{
			ARN: testARN, AddonName: "vpc-cni", ClusterName: "prod", Status: "ACTIVE", AddonVersion: "v1.1.0",
		}},
		memory: memory{ARN: testARN, History: history{Version: "v1.1.0"}},
		now:    start,
	}
	for _, v := range []string{"v1.1.0", "v1.2.0", "v1.3.0"} {
		in.want.versions.add(v, v == "v1.1.0")
	}
	return in
}

func resolved(field, value string) reference.Result {
	return reference.Result{Source: reference.FromIDs, Field: field, Values: []string{value}}
}

func unresolved() reference.Result {
	return reference.Result{Source: reference.FromRefs, Problem: &reference.Problem{}}
}

func (in *input) plan() decision { return plan(in.want, in.have, in.memory, in.now) }

func (in *input) configure(text string) { in.want.document, in.want.badDocument = document.Parse(text) }

func oneAssociation() []eksv1alpha1.PodIdentityAssociation {
	return []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "aws-node", RoleARN: "arn:pods"}}
}

func (in *input) referToPodRole(role reference.Result) {
	in.want.PodIdentityAssociation, in.want.podRoles = oneAssociation(), map[string]reference.Result{"aws-node": role}
	in.want.PodIdentityAssociation[0].RoleARNRef = &v1alpha1.Reference{Name: "pods"}
}

// sends lists the fields of the request that a decision makes.
func sends(d *decision) string {
	var words []string
	add := func(key string, value *string) {
		if value != nil {
			words = append(words, key+"="+*value)
		}
	}
	common := func(version, configuration, role *string, associations []types.AddonPodIdentityAssociations) {
		add("version", version)
		add("configuration", configuration)
		add("role", role)
		if associations != nil {
			words = append(words, fmt.Sprint("associations=", len(associations)))
		}
	}
	if c := d.create; c != nil {
		words = append(words, "create", *c.ClusterName+":"+*c.AddonName, string(c.ResolveConflicts))
		common(c.AddonVersion, c.ConfigurationValues, c.ServiceAccountRoleArn, c.PodIdentityAssociations)
		if c.NamespaceConfig != nil {
			add("namespace", c.NamespaceConfig.Namespace)
		}
	}
	if u := d.update; u != nil {
		words = append(words, "update", string(u.ResolveConflicts))
		common(u.AddonVersion, u.ConfigurationValues, u.ServiceAccountRoleArn, u.PodIdentityAssociations)
	}
	return strings.Join(words, " ")
}

type planCase struct {
	reason string
	edit   func(*input)
	want   verdict
	sends  string
}

func (tc planCase) check(t *testing.T, in *input, usual string) decision {
	t.Helper()
	tc.edit(in)
	d := in.plan()
	if read := schemaVersions(in.want, in.have, in.memory, in.now); in.want.document != nil && d.configures != "" && !slices.Contains(read, d.configures) {
		t.Errorf("the configuration is meant for %s, and only the schemas of %v would be read", d.configures, read)
	}
	if diff := tc.want.Diff(d.Verdict, usual) + cmp.Diff(tc.sends, sends(&d)); diff != "" {
		t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
	}
	return d
}

func TestPlanCreation(t *testing.T) {
	cases := map[string]planCase{
		"Plain": {"A missing add-on is created, with a conflict mode.", func(*input) {}, verdict{}, "create prod:vpc-cni NONE version=v1.1.0"},
		"Everything": {"One call carries all that the spec asks for.", func(in *input) {
			in.configure(`{"a":1}`)
			in.want.role, in.want.PodIdentityAssociation = resolved("serviceAccountRoleArn", "arn:role"), oneAssociation()
			in.want.NamespaceConfig = &eksv1alpha1.NamespaceConfig{Namespace: "net"}
			in.want.ResolveConflicts, in.want.ResolveConflictsOnCreate = "NONE", "OVERWRITE"
		}, verdict{}, `create prod:vpc-cni OVERWRITE version=v1.1.0 configuration={"a":1} role=arn:role associations=1 namespace=net`},
		"AnyVersion":  {"An unset version is AWS's to choose.", func(in *input) { in.want.AddonVersion = "" }, verdict{}, "create prod:vpc-cni NONE"},
		"Latest":      {"A new add-on takes no steps.", func(in *input) { in.want.AddonVersion = "latest" }, verdict{}, "create prod:vpc-cni NONE version=v1.3.0"},
		"NoName":      {"A name is needed.", func(in *input) { in.want.AddonName = "" }, verdict{Holds: "InvalidSpec"}, ""},
		"NoCluster":   {"A cluster is needed.", func(in *input) { in.want.cluster = reference.Result{} }, verdict{Holds: "InvalidSpec"}, ""},
		"ClusterLate": {"An unresolved cluster is waited for.", func(in *input) { in.want.cluster = unresolved() }, verdict{}, ""},
		"RoleLate":    {"The add-on never runs without its role.", func(in *input) { in.want.role = unresolved() }, verdict{}, ""},
		"PodRoleLate": {"Nor without a role of pod identity.", func(in *input) { in.referToPodRole(unresolved()) }, verdict{}, ""},
		"NoVersion": {"A keyword that gives no version does not fall back to AWS's choice.",
			func(in *input) { in.want.AddonVersion, in.want.versions = "default", compatibleVersions{} }, verdict{Holds: "VersionUnavailable"}, ""},
		"BadConfiguration": {"The add-on never runs without its configuration.", func(in *input) { in.configure(strings.Repeat("a", document.MaxSize+1)) },
			verdict{Holds: "InvalidConfiguration", Pending: "configurationValues"}, ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := settled()
			in.have = nil
			d := tc.check(t, in, "")
			if m := d.memory; m.ARN != "" || (m.FirstRequest != "") != (tc.sends != "") {
				t.Errorf("want the old add-on forgotten, and a first request only with a create; got %+v", m)
			}
		})
	}
}

func TestCreateThatSucceedsLeavesMemoryAsItIs(t *testing.T) {
	for _, marketplace := range []bool{false, true} {
		in := settled()
		in.want.versions.marketplace = marketplace
		in.memory = plan(in.want, nil, memory{}, in.now).memory
		in.memory.ARN = in.have.ARN
		for _, in.have.Status = range []string{"CREATING", "ACTIVE"} {
			if diff := cmp.Diff(in.memory, in.plan().memory); diff != "" {
				t.Errorf("%s, Marketplace %v: -before, +after:\n%s", in.have.Status, marketplace, diff)
			}
		}
	}
}

func TestPlan(t *testing.T) {
	status := func(s string) func(*input) { return func(in *input) { in.have.Status = s } }
	cases := map[string]planCase{
		"Settled":   {"A match causes nothing.", func(*input) {}, verdict{}, ""},
		"Creating":  {"Nothing is sent while AWS creates.", status("CREATING"), verdict{Conditions: "Ready=False/Creating", Busy: true}, ""},
		"Deleting":  {"Nothing is sent while AWS deletes.", status("DELETING"), verdict{Conditions: "Ready=False/Unavailable", Busy: true}, ""},
		"Degraded":  {"No update cures bad health.", status("DEGRADED"), verdict{Conditions: "Ready=False/Degraded"}, ""},
		"Undeleted": {"Another's failed deletion is theirs to finish.", status("DELETE_FAILED"), verdict{Conditions: "Ready=False/DeleteFailed", Dead: true, Holds: "DeleteFailed"}, ""},
		"Updating": {"A healthy add-on stays ready in an update, and the next one waits.",
			func(in *input) { in.have.Status, in.want.AddonVersion = "UPDATING", "v1.2.0" }, verdict{Pending: "addonVersion", Busy: true}, ""},
		"UpdatingUnhealthy": {"An update does not hide bad health.", func(in *input) {
			in.have.Status, in.have.Health = "UPDATING", &eksv1alpha1.AddonHealth{Issues: []eksv1alpha1.Issue{{Code: "InsufficientNumberOfReplicas"}}}
		}, verdict{Conditions: "Ready=False/Degraded", Busy: true}, ""},
		"FailedElsewhere": {"Values that match but failed are sent again.", status("UPDATE_FAILED"),
			verdict{Conditions: "Ready=False/UpdateFailed", Dead: true, Pending: "resolveConflictsOnUpdate"}, "update NONE version=v1.1.0"},

		"Immutable": {"Nothing is replaced.", func(in *input) {
			in.want.AddonName, in.want.cluster = "coredns", resolved("clusterName", "test")
			in.want.NamespaceConfig, in.have.NamespaceConfig = &eksv1alpha1.NamespaceConfig{Namespace: "a"}, &eksv1alpha1.NamespaceConfig{Namespace: "b"}
		}, verdict{Holds: "ImmutableField ImmutableField ImmutableField", Pending: "addonName clusterName namespaceConfig.namespace"}, ""},
		"Unmanaged": {"Unset fields are left alone.", func(in *input) {
			in.want.AddonVersion = ""
			in.have.ConfigurationValues, in.have.ServiceAccountRoleARN, in.have.PodIdentityAssociation = "a: 1", "arn:role", oneAssociation()
		}, verdict{}, ""},

		"Version": {"An update keeps the role, and leaves matching associations out.", func(in *input) {
			in.want.AddonVersion, in.want.ResolveConflicts, in.have.ServiceAccountRoleARN = "v1.2.0", "PRESERVE", "arn:role"
			in.want.PodIdentityAssociation, in.have.PodIdentityAssociation = oneAssociation(), oneAssociation()
		}, verdict{Pending: "addonVersion"}, "update PRESERVE version=v1.2.0 role=arn:role"},
		"Step": {"vpc-cni follows one minor version at a time.", func(in *input) { in.want.AddonVersion = "latest" },
			verdict{Pending: "addonVersion"}, "update NONE version=v1.2.0"},
		"NoVersion": {"A keyword that gives no version holds only the version.", func(in *input) {
			in.want.AddonVersion, in.want.versions, in.want.PodIdentityAssociation = "latest", compatibleVersions{}, oneAssociation()
		}, verdict{Holds: "VersionUnavailable", Pending: "podIdentityAssociation"}, "update NONE associations=1"},

		"Respelled": {"Configuration is compared by meaning.", func(in *input) { in.configure("a: 1"); in.have.ConfigurationValues = `{"a":1}` }, verdict{}, ""},
		"Configuration": {"The path that differs is named.", func(in *input) { in.configure(`{"a":2}`); in.have.ConfigurationValues = `{"a":1}` },
			verdict{Pending: "configurationValues.a"}, `update NONE configuration={"a":2}`},
		"Text": {"What cannot be parsed is compared as text.", func(in *input) { in.configure("a: ["); in.have.ConfigurationValues = "a: [" },
			verdict{Warnings: "ComparedAsText"}, ""},
		"BadConfiguration": {"A refused configuration holds every update.", func(in *input) {
			in.configure(strings.Repeat("a", document.MaxSize+1))
			in.want.AddonVersion = "v1.2.0"
		}, verdict{Holds: "InvalidConfiguration", Pending: "configurationValues addonVersion"}, ""},

		"Role": {"A role is named by the field that gave it.", func(in *input) { in.want.role = resolved("serviceAccountRoleArnRef", "arn:new") },
			verdict{Pending: "serviceAccountRoleArnRef"}, "update NONE role=arn:new"},
		"RoleLate": {"An unresolved role keeps the one there is.", func(in *input) { in.want.role, in.have.ServiceAccountRoleARN = unresolved(), "arn:role" }, verdict{}, ""},
		"NoRole": {"An empty role removes it.", func(in *input) { in.want.ServiceAccountRoleARN, in.have.ServiceAccountRoleARN = new(""), "arn:role" },
			verdict{Pending: "serviceAccountRoleArn"}, "update NONE"},
		"NoAssociations": {"An empty list removes all.", func(in *input) {
			in.want.PodIdentityAssociation, in.have.PodIdentityAssociation = []eksv1alpha1.PodIdentityAssociation{}, oneAssociation()
		}, verdict{Pending: "podIdentityAssociation"}, "update NONE associations=0"},
		"PodRole": {"A resolved role wins over the ARN.", func(in *input) {
			in.referToPodRole(resolved("roleArnRef", "arn:new"))
			in.have.PodIdentityAssociation = oneAssociation()
		}, verdict{Pending: "podIdentityAssociation"}, "update NONE associations=1"},
		"PodRoleMatches": {"Only what a reference gives is compared.", func(in *input) {
			in.referToPodRole(resolved("roleArnRef", "arn:pods"))
			in.have.PodIdentityAssociation = oneAssociation()
		}, verdict{}, ""},
		"PodRoleLate": {"An unresolved role holds the associations and the removal of IRSA, and nothing else.", func(in *input) {
			in.referToPodRole(unresolved())
			in.want.AddonVersion, in.want.ServiceAccountRoleARN, in.have.ServiceAccountRoleARN = "v1.2.0", new(""), "arn:role"
		}, verdict{Pending: "addonVersion"}, "update NONE version=v1.2.0 role=arn:role"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) { tc.check(t, settled(), ready) })
	}
}

// TestOnlySoftwareThatWasInstalledIsRemoved takes an add-on from its create through some states.
func TestOnlySoftwareThatWasInstalledIsRemoved(t *testing.T) {
	const own = "aws-ebs-csi-driver"
	cases := map[string]struct {
		addon    string
		mode     eksv1alpha1.ConflictMode
		states   []string
		preserve bool
	}{
		"Installed":         {own, "", []string{"CREATING", "ACTIVE"}, false},
		"WithoutNodes":      {own, "NONE", []string{"DEGRADED"}, false},
		"LaterUpdateFailed": {own, "", []string{"ACTIVE", "UPDATE_FAILED"}, false},
		"Overwrote":         {own, "OVERWRITE", []string{"ACTIVE"}, true},
		"StillCreating":     {own, "", []string{"CREATING"}, true},
		"Conflict":          {own, "", []string{"CREATE_FAILED"}, true},
		"ConflictResolved":  {own, "", []string{"CREATE_FAILED", "ACTIVE"}, true},
		"NeverSucceeded":    {own, "", []string{"CREATING", "DELETE_FAILED"}, true},
		"CoreDNS":           {"coredns", "", []string{"ACTIVE"}, true},
		"KubeProxy":         {"kube-proxy", "", []string{"ACTIVE"}, true},
		"VPCCNI":            {"vpc-cni", "", []string{"ACTIVE"}, true},
	}
	for name, tc := range cases {
		in := settled()
		in.want.AddonName, in.have.AddonName, in.want.ResolveConflicts = tc.addon, tc.addon, tc.mode
		in.memory = plan(in.want, nil, memory{}, in.now).memory
		for _, in.have.Status = range tc.states {
			in.memory = in.plan().memory
		}
		if _, got := planDeletion(in.want.AddonParameters, in.have, in.memory); got != tc.preserve {
			t.Errorf("%s: want preserve %t, got %t", name, tc.preserve, got)
		}
	}
}

func TestForgedMemoryCausesNoPanic(t *testing.T) {
	for _, state := range []string{"ACTIVE", "CREATE_FAILED", "UPDATE_FAILED"} {
		in := settled()
		in.have.Status, in.want.AddonVersion = state, "latest"
		in.memory = in.plan().memory
		in.memory.Attempt, in.memory.Update = in.plan().next, &eksv1alpha1.AddonUpdate{}
		plantest.SurvivesForgedMemory(t, in.memory, func(m memory) {
			plan(in.want, in.have, m, in.now)
			planDeletion(in.want.AddonParameters, in.have, m)
		})
	}
}

func TestPlanDeletion(t *testing.T) {
	cases := map[string]struct {
		reason   string
		edit     func(*input)
		want     verdict
		preserve bool
	}{
		"Created":   {"What the provider installed, it removes.", func(*input) {}, verdict{}, false},
		"Adopted":   {"What was there before stays.", func(in *input) { in.memory.Adopted = true }, verdict{}, true},
		"FirstSeen": {"An add-on that was never planned for was there before.", func(in *input) { in.memory, in.have.created = memory{}, false }, verdict{}, true},
		"Replaced":  {"Another's add-on of the same name stays.", func(in *input) { in.have.ARN, in.have.tagged = "arn:other", false }, verdict{}, true},
		"Recreated": {"Our own second add-on is ours.", func(in *input) { in.have.ARN = "arn:other" }, verdict{}, false},
		"Preserve":  {"The spec can keep the software.", func(in *input) { in.want.Preserve = new(true) }, verdict{}, true},
		"Remove":    {"The spec can remove adopted software.", func(in *input) { in.want.Preserve, in.memory.Adopted = new(false), true }, verdict{}, false},
		"Deleting":  {"A deletion is waited for.", func(in *input) { in.have.Status = "DELETING" }, verdict{Busy: true}, false},
		"Failed":    {"A failed deletion is reported, and tried again.", func(in *input) { in.have.Status = "DELETE_FAILED" }, verdict{Holds: "DeleteFailed"}, false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := settled()
			in.memory.Software = installed
			tc.edit(in)
			got, preserve := planDeletion(in.want.AddonParameters, in.have, in.memory)
			if diff := tc.want.Diff(got, "") + cmp.Diff(tc.preserve, preserve); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}
