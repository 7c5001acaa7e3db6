package e2e

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/caller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

var (
	reading     = []string{"get", "list", "watch"}
	mayRead     = append(targets.Rules(), rbacv1.PolicyRule{APIGroups: fixtures.Groups(), Resources: []string{"*"}, Verbs: reading})
	mayDryRun   = rbacv1.PolicyRule{APIGroups: fixtures.Groups(), Resources: []string{"*"}, Verbs: []string{"create", "patch"}}
	mayReadKeys = rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"get"}}
)

// A planner is someone who runs provider plan.
type planner struct {
	t       *testing.T
	w       *harness.World
	cluster *rest.Config
	key     awssim.Credentials
	// role is the value of --assume-role.
	role string
}

func newPlanner(t *testing.T, w *harness.World, name string, more ...rbacv1.PolicyRule) planner {
	t.Helper()
	return planner{t: t, w: w, cluster: w.User(name, slices.Concat(mayRead, more)...), key: w.AWS.AddKey(awssim.Account, awssim.Credentials{})}
}

// manifestFor returns an example, with the world's config and some patches.
func manifestFor(t *testing.T, w *harness.World, name string, patches ...string) string {
	t.Helper()
	config := "spec: {providerConfigRef: {kind: ClusterProviderConfig, name: " + w.Config.Name() + "}}"
	return w.Merged(example(t, name), append([]string{config}, patches...)...)
}

func (p planner) run(text string, r plan.Request) plan.Report {
	p.t.Helper()
	r.Manifests, r.Namespace = p.read("manifest", text), p.w.Namespace
	access := accessWith(p.w.AWS, p.key)
	access.Clock, access.Role = p.w.Clock, p.role
	report, err := plan.Run(p.t.Context(), plan.Options{Cluster: p.cluster, AWS: access, Progress: func(int, int) {}}, r)
	must(p.t, err)
	return report
}

func accessWith(sim *awssim.Server, key awssim.Credentials) caller.AWS {
	return caller.AWS{Clock: clock.RealClock{}, Config: func(context.Context, string) (aws.Config, error) {
		return aws.Config{BaseEndpoint: new(sim.URL()), Credentials: credentials.NewStaticCredentialsProvider(key.AccessKeyID, key.SecretAccessKey, "")}, nil
	}}
}

// against plans a change from one text of manifests to another.
func (p planner) against(base, head string) plan.Report {
	p.t.Helper()
	return p.run(head, plan.Request{Base: p.read("base", base)})
}

// read returns the objects of a file in a folder. There may be none.
func (p planner) read(name, text string) []manifest.Object {
	p.t.Helper()
	var set manifest.Set
	must(p.t, set.Add(manifest.Input{Name: name, InFolder: name, Text: []byte(text)}))
	return set.Objects
}

func (p planner) one(text string, r plan.Request) plan.Resource {
	p.t.Helper()
	report := p.run(text, r)
	if len(report.Resources) != 1 {
		p.t.Fatalf("want one resource, got:\n%s", report.Text(false))
	}
	return report.Resources[0]
}

func operationsOf(r plan.Resource) []string {
	var operations []string
	for _, w := range r.Writes {
		operations = append(operations, w.Operation)
	}
	return slices.Sorted(slices.Values(operations))
}

// A planStory plans each edit of a manifest, applies it, and holds the plan to what follows.
type planStory struct {
	t              *testing.T
	w              *harness.World
	author, reader planner
	text           string
	mg             *harness.Object[v1alpha1.Managed]
}

func newPlanStory(t *testing.T, w *harness.World, example string, patches ...string) *planStory {
	t.Helper()
	w.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = true })
	return &planStory{
		t: t, w: w, text: manifestFor(t, w, example, patches...),
		author: newPlanner(t, w, "author", mayDryRun, mayReadKeys), reader: newPlanner(t, w, "reader", mayReadKeys),
	}
}

// plan checks that a local merge gives the same plan as a dry run.
func (s *planStory) plan(r plan.Request) plan.Resource {
	s.t.Helper()
	checked, local := s.author.one(s.text, r), s.reader.one(s.text, r)
	expectEqual(s.t, "whose admission was not checked", []bool{false, !r.Delete}, []bool{checked.AdmissionUnchecked, local.AdmissionUnchecked})
	// The config may get its account between the two.
	for _, r := range []*plan.Resource{&checked, &local} {
		r.Warnings = slices.DeleteFunc(r.Warnings, func(w plan.Finding) bool { return w.Reason == string(v1alpha1.ReasonAccountUnchecked) })
	}
	local.AdmissionUnchecked = false
	expectEqual(s.t, "the plan from a local merge", checked, local)
	return checked
}

// edit takes the result that the plan is to have, so that no story passes by planning nothing.
func (s *planStory) edit(want plan.Result, patches ...string) {
	s.t.Helper()
	s.text = s.w.Merged(s.text, patches...)
	planned := s.plan(plan.Request{})
	if planned.Result != want {
		s.t.Fatalf("%v: want the result %s, got %+v", patches, want, planned)
	}
	s.expectWrites(planned, func() {
		s.mg = harness.ApplyYAML[v1alpha1.Managed](s.w, s.text)
		s.mg.Reapply()
		if len(planned.Holds) == 0 {
			s.w.StepUntil(func() error { return idle(s.mg.Get()) })
			return
		}
		s.w.StepUntil(func() error {
			live := s.mg.Get()
			return cmp.Or(harness.HasCondition(live, xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ConditionReason(planned.Holds[0].Reason)),
				equal("the hold", true, strings.Contains(live.GetCondition(xpv2.TypeSynced).Message, planned.Holds[0].Message)))
		})
	})
}

func (s *planStory) change(fields string) {
	s.t.Helper()
	s.edit(plan.ResultChange, forProvider(fields))
}

func (s *planStory) delete() {
	s.t.Helper()
	s.expectWrites(s.plan(plan.Request{Delete: true}), func() {
		s.mg.Delete()
		s.mg.WaitGone()
	})
}

// idle is harness.Settled for an object that may differ from AWS under its policies.
func idle(mg v1alpha1.Managed) error {
	if mg.GetCondition(v1alpha1.TypeReconciling).Status == corev1.ConditionTrue {
		return fmt.Errorf("%s is reconciling", mg.GetName())
	}
	return cmp.Or(harness.HasCondition(mg, xpv2.TypeSynced, corev1.ConditionTrue, ""), harness.HasCondition(mg, xpv2.TypeReady, corev1.ConditionTrue, ""))
}

// expectWrites allows further writes if, and only if, the plan says that they follow.
func (s *planStory) expectWrites(planned plan.Resource, act func()) {
	s.t.Helper()
	s.w.AWS.ResetCalls()
	act()
	for range 3 {
		s.w.Step(30 * time.Second)
	}
	var sent []string
	for _, call := range s.w.AWS.Calls(awssim.Filter{Mutates: true}) {
		sent = append(sent, call.Operation)
	}
	want := operationsOf(planned)
	if len(planned.Later) > 0 && len(sent) > len(want) {
		sent = sent[:len(want)]
	} else if len(planned.Later) > 0 {
		s.t.Errorf("the plan says %q, and only %v was sent", planned.Later, sent)
	}
	expectEqual(s.t, fmt.Sprintf("the writes after %+v", planned), want, slices.Sorted(slices.Values(sent)))
}

func TestPlanForeseesAnAddon(t *testing.T) {
	t.Parallel()
	s := newPlanStory(t, exampleWorld(t), "addon/vpc-cni.yaml", forProvider("addonVersion: v1.18.6-eksbuild.1, tags: {old: x}"))
	s.edit(plan.ResultChange)
	s.edit(plan.ResultUnchanged, forProvider(`configurationValues: "env: {POD_SECURITY_GROUP_ENFORCING_MODE: standard, ENABLE_POD_ENI: 'true'}"`))
	s.change("configurationValues: null, configuration: {env: {WARM_IP_TARGET: '2'}}, tags: {old: null, new: x}")
	s.change("addonVersion: latest")
	s.change("podIdentityAssociation: [{serviceAccount: aws-node, roleArn: " + cniRole + "}]")
	s.change("podIdentityAssociation: []")
	s.edit(plan.ResultHeld, forProvider("configuration: null, configurationValues: '[]'"))
	s.edit(plan.ResultUnchanged, forProvider("configurationValues: '{}'"), "spec: {managementPolicies: [Observe]}")
	s.edit(plan.ResultChange, "spec: {managementPolicies: null}")
	s.edit(plan.ResultHeld, "metadata: {annotations: {crossplane.io/external-name: 'dev:coredns'}}")
	s.edit(plan.ResultUnchanged, "metadata: {annotations: {crossplane.io/external-name: 'dev:vpc-cni'}}")
	s.delete()
}

func TestPlanForeseesAPrivateCertificate(t *testing.T) {
	t.Parallel()
	s := newPlanStory(t, exampleWorld(t), "certificate/private.yaml", noFlag)
	s.edit(plan.ResultChange)
	s.change("exportTo: {secretName: tls}")
	s.change("renewCertificate: true")
	s.edit(plan.ResultUnchanged)
	s.change("replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 0s, subjectAlternativeNames: [www.example.org]")
	s.edit(plan.ResultUnchanged, "spec: {managementPolicies: [Observe, Create, Update]}")
	s.delete()
}

func TestPlanForeseesAPublicCertificate(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t)
	w.AWS.Region(fixtures.CertificateRegion).AddZone(awssim.Zone{Name: "example.org"})
	s := newPlanStory(t, w, "certificate/private.yaml", noFlag, public)
	s.edit(plan.ResultChange)
	s.change("dnsValidation: {route53: {}}")
	s.change("replacementPolicy: CreateBeforeDelete, domainName: shop.example.org")
	s.delete()
}

func TestPlanForeseesAnAttachment(t *testing.T) {
	a := newSelectorStory(t)
	const red, blue = "tgw-rtb-0ddddddddddddddd1", "tgw-rtb-0ddddddddddddddd2"
	must(t, a.aws.EditGateway(fixtures.Gateway, func(g *awssim.Gateway) { g.RouteTables = []string{red, blue} }))
	a.label("green", "a2")
	s := newPlanStory(t, a.World, "attachment/ids.yaml", forProvider("subnetIds: null, vpcId: null, vpcIdSelector: {matchLabels: {role: spoke}}, "+selects("blue")))
	s.edit(plan.ResultChange)
	s.change("dnsSupport: disable")
	s.edit(plan.ResultHeld, forProvider("subnetCount: 3"))
	// This one is sent only once it has stood for 10 seconds.
	s.change("subnetCount: null, " + selects("green"))
	s.change("associationRouteTableId: " + red + ", propagationRouteTableIds: [" + red + "]")
	s.change("associationRouteTableId: " + blue)
	s.change("propagationRouteTableIds: [" + blue + "]")
	s.change("propagationRouteTableIds: []")
	s.delete()
}

func TestPlanForeseesAnAdoption(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		s := newPlanStory(t, w.World, w.example, externalNamePatch(w.existing()), "spec: {managementPolicies: [Observe]}")
		s.edit(plan.ResultUnchanged)
		s.edit(plan.ResultChange, "spec: {managementPolicies: null}")

		first := s.mg
		s.edit(plan.ResultHeld, "metadata: {name: second}")
		s.delete()
		s.text, s.mg = w.Merged(s.text, "metadata: {name: "+first.Name()+"}"), first
		s.edit(plan.ResultUnchanged)
	})
}

func TestPlanKnowsThatARefusedRenewalIsNotSentAgain(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.edit("exportTo: {secretName: tls}")
	c.settle("ExportCertificate")
	c.fail("RenewCertificate", awssim.Deny(), 0)
	c.edit("renewCertificate: true")
	c.expectHold(v1alpha1.ReasonAWSRefused)

	planned := newPlanner(t, c.World, "reader", mayReadKeys).one("", plan.Request{})
	expectEqual(t, "the result and the writes", []string{"held"}, append(operationsOf(planned), string(planned.Result)))
}
