package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func expectResult(t *testing.T, got plan.Resource, want plan.Result, mentions ...string) {
	t.Helper()
	expectEqual(t, fmt.Sprintf("the result of %+v", got), want, got.Result)
	expectMentions(t, fmt.Sprint(got), mentions...)
}

func awaitAccount(config *harness.Object[*v1alpha1.ClusterProviderConfig], account string) {
	config.Wait(func(live *v1alpha1.ClusterProviderConfig) error {
		return equal("the account", account, live.Identity.Account)
	})
}

func TestPlanLeavesOutAnotherAccount(t *testing.T) {
	a := activeAddon(t)
	a.UseManager()
	awaitAccount(a.Config, awssim.Account)
	p := newPlanner(t, a.World, "reader")
	p.key = a.AWS.AddKey(fixtures.NetworkAccount, awssim.Credentials{})
	expectResult(t, p.one(manifestFor(t, a.World, a.example, "metadata: {name: new}"), plan.Request{}), plan.ResultNotPlanned, awssim.Account, fixtures.NetworkAccount)

	// With no word from the config, the binding tells.
	a.StopProvider()
	must(t, a.Client.Status().Patch(t.Context(), a.Config.Get(), client.RawPatch("application/merge-patch+json", []byte(`{"status":{"account":null}}`))))
	expectResult(t, p.one("", plan.Request{}), plan.ResultNotPlanned, awssim.Account, fixtures.NetworkAccount)
	expectEqual(t, "calls to EKS", 0, a.AWS.Count(awssim.Filter{Service: awssim.EKS, Account: fixtures.NetworkAccount}))
}

func TestPlanSaysWhatNeedsASecondConfig(t *testing.T) {
	s := newSpokeStory(t)
	s.UseManager()
	s.applySpoke("associationRouteTableId: " + production)
	s.mg.Settle()
	awaitAccount(s.config, fixtures.NetworkAccount)
	p := newPlanner(t, s.World, "reader")
	expectResult(t, p.one("", plan.Request{}), plan.ResultNotPlanned, s.config.Name())
	expectResult(t, p.one("", plan.Request{Delete: true}), plan.ResultChange, deleteAttachment)

	// With a role in each account, the spoke's route tables are planned too.
	p.role = "arn:aws:iam::{account}:role/plan"
	awaitAccount(s.Config, awssim.Account)
	expectResult(t, p.one("", plan.Request{}), plan.ResultNotPlanned, "account "+awssim.Account, "cannot be reached")
	for _, account := range []string{awssim.Account, fixtures.NetworkAccount} {
		must(t, s.AWS.AddRole(awssim.Role{ARN: "arn:aws:iam::" + account + ":role/plan"}))
	}
	expectResult(t, p.one("", plan.Request{}), plan.ResultUnchanged)
	moved := manifestFor(t, s.World, s.example, forProvider("transitGatewayId: "+fixtures.SharedGateway+", gatewayOwner: {providerConfigRef: {name: "+s.config.Name()+"}}, "+
		"associationRouteTableId: "+staging+", propagationRouteTableIds: ["+staging+"]"))
	expectEqual(t, "what a move takes away", []string{"the attachment leaves the route table " + production}, p.one(moved, plan.Request{}).DestructiveLater)
	p.role = ""

	// A dry run would have it as a warning.
	s.mg.Merge("spec: {managementPolicies: [Observe]}")
	expectResult(t, p.one("", plan.Request{}), plan.ResultNotPlanned, s.config.Name())
}

func TestPlanSaysWhatItCannotRead(t *testing.T) {
	s := selectedAttachment(t)
	p := newPlanner(t, s.World, "reader")
	expectResult(t, p.one(manifestFor(t, s.World, "certificate/private.yaml", forProvider("exportTo: {secretName: tls}")), plan.Request{}), plan.ResultNotPlanned, "Secret tls")

	blind := p
	blind.cluster = s.User("blind", mayRead[len(mayRead)-1])
	expectResult(t, blind.one("", plan.Request{}), plan.ResultNotPlanned, "subnetIdSelector")

	s.StopProvider()
	denial := s.fail("DescribeTransitGatewayVpcAttachments", awssim.Deny(), 0)
	expectResult(t, p.one("", plan.Request{}), plan.ResultError, "ec2:DescribeTransitGatewayVpcAttachments")
	denial.Remove()
}

func TestPlanPrintsNoConfigurationValue(t *testing.T) {
	a := activeAddon(t)
	p := newPlanner(t, a.World, "author", mayDryRun)
	for fields, mention := range map[string]string{
		"configurationValues: {password: hunter2}":                        "configurationValues cannot be of type object",
		"configurationValues: null, configuration: hunter2":               "configuration",
		"configuration: {password: hunter2}":                              "not both",
		"configurationValues: 'password: hunter2', configurationValue: x": "no field spec.forProvider.configurationValue",
		"configurationValues: 'password: hunter2', addonName: coredns":    "addonName",
		"configurationValues: 'password: hunter2'":                        "configurationValues.password",
	} {
		for _, name := range []string{"vpc-cni", "new"} {
			text := p.run(manifestFor(t, a.World, a.example, forProvider(fields), "metadata: {name: "+name+"}"), plan.Request{}).Text(false)
			if strings.Contains(text, "hunter2") || name != "new" && !strings.Contains(text, mention) {
				t.Errorf("%s: want %q and no value, got:\n%s", fields, mention, text)
			}
		}
	}
}

func TestPlanMatchesRenderedResources(t *testing.T) {
	a := newAddonStory(t)
	composed := func(resource, metadata, uid string, patches ...string) string {
		return manifestFor(t, a.World, a.example, append(patches, "metadata: {"+metadata+", annotations: {crossplane.io/composition-resource-name: "+resource+"}, "+
			"ownerReferences: [{apiVersion: example.org/v1, kind: Platform, name: dev, controller: true, uid: '"+uid+"'}]}")...)
	}
	coreDNS := forProvider("addonName: coredns, addonVersion: null, configurationValues: null")
	harness.ApplyYAML[v1alpha1.Managed](a.World, composed("cni", "name: dev-x7k2p", "real"))
	harness.ApplyYAML[v1alpha1.Managed](a.World, composed("dns", "name: dev-q9w4z", "real", coreDNS))
	a.Settle()

	const unnamed = "name: null, generateName: dev-"
	rendered := strings.Join([]string{
		"{apiVersion: example.org/v1, kind: Platform, metadata: {name: dev}}\n",
		composed("cni", unnamed, "", forProvider("addonVersion: v1.19.2-eksbuild.1")),
		composed("proxy", unnamed, "", coreDNS, forProvider("addonName: kube-proxy")),
	}, "---\n")
	for _, p := range []planner{newPlanner(t, a.World, "author", mayDryRun), newPlanner(t, a.World, "reader")} {
		got := map[string]string{}
		for _, r := range p.run(rendered, plan.Request{}).Resources {
			got[r.ExternalName] = strings.Join(operationsOf(r), " ") + r.Error
		}
		expectEqual(t, "the writes", map[string]string{"dev:vpc-cni": "UpdateAddon", "dev:coredns": "DeleteAddon", "": "CreateAddon"}, got)

		const composite = "{apiVersion: example.org/v1, kind: Platform, metadata: {name: dev}"
		changes := []int{p.run(composite+"}", plan.Request{}).Summary.Change, p.run(composite+", status: {conditions: []}}", plan.Request{}).Summary.Change}
		expectEqual(t, "the deletions for a composite from git, and for one rendered with nothing", []int{0, 2}, changes)
	}
}

func TestPlanSeesRemovalsHoweverTheObjectWasApplied(t *testing.T) {
	t.Parallel()
	for _, verb := range []string{"create", "apply"} {
		t.Run(verb, func(t *testing.T) {
			a := newAddonStory(t, harness.WithManager())
			kubectl := func(text string, args ...string) {
				t.Helper()
				_, err := a.ControlPlane.Kubectl(t.Context(), strings.NewReader(text), append(args, "--namespace="+a.Namespace, "--filename=-")...)
				must(t, err)
			}
			kubectl(manifestFor(t, a.World, a.example, forProvider("tags: {old: x}")), verb)
			kubectl("{apiVersion: eks.steady.crossplane.io/v1alpha1, kind: Addon, metadata: {name: vpc-cni}, spec: {forProvider: {preserve: false}}}",
				"apply", "--server-side", "--field-manager=hotfix")
			a.Settle()
			for _, p := range []planner{newPlanner(t, a.World, "author", mayDryRun), newPlanner(t, a.World, "reader")} {
				expectResult(t, p.one(manifestFor(t, a.World, a.example), plan.Request{}), plan.ResultChange, "no longer in the spec: old")
			}
			kubectl(manifestFor(t, a.World, a.example), "delete", "--wait=false")
			a.StepUntil(func() error { return equal("objects", 0, len(a.Managed())) })
		})
	}
}

func TestPlanDoesNotPassOverAnEditedConfig(t *testing.T) {
	a := newAddonStory(t)
	p, config := newPlanner(t, a.World, "reader"), a.Config.Get()
	config.SetGroupVersionKind(v1alpha1.ClusterProviderConfigGroupVersionKind)
	code := func() int {
		text, err := json.Marshal(config)
		must(t, err)
		return p.run(string(text), plan.Request{}).ExitCode()
	}
	expectEqual(t, "the exit code", 0, code())
	config.Spec.DefaultTags = v1alpha1.Tags{"team": "a"}
	expectEqual(t, "the exit code", 2, code())
}
