package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// TestRecipeForPullRequests runs the command of the guide.
func TestRecipeForPullRequests(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t, harness.WithManager())
	w.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = true })
	must(t, w.AWS.AddRole(awssim.Role{ARN: "arn:aws:iam::" + awssim.Account + ":role/plan"}))
	main := map[string]string{
		"addon":       manifestFor(t, w, "addon/vpc-cni.yaml", forProvider("preserve: null")),
		"attachment":  manifestFor(t, w, "attachment/ids.yaml"),
		"certificate": manifestFor(t, w, "certificate/private.yaml", replaceable, forProvider("subjectAlternativeNames: [api.example.net]")),
	}
	for _, text := range main {
		harness.ApplyYAML[v1alpha1.Managed](w, text)
	}
	w.Settle()
	awaitAccount(w.Config, awssim.Account)
	subnets := w.AWS.Region(fixtures.NetworkRegion).Snapshot().Attachments[0].SubnetIDs

	guide, err := os.ReadFile("../../docs/guides/pull-requests.md")
	must(t, err)
	recipe := regexp.MustCompile(`(?s)run: \|\n( +provider plan.*?)\n *(?:- name|\x60)`).FindSubmatch(guide)[1]
	environment := append(newPlanner(t, w, "ci").environment(), "PATH="+filepath.Dir(harness.BinaryPath(t)), "GITHUB_STEP_SUMMARY=summary.md")
	for mention, tc := range map[string]struct {
		file, patch string
		code        int
	}{
		"removed from the input\n  - DeleteAddon: deletes the add-on, and keeps its software    destructive": {"addon", "", 3},
		"replaces it; adds admin.example.net, drops api.example.net    destructive":                          {"certificate", "subjectAlternativeNames: [admin.example.net]", 3},
		"removes " + subnets[1] + ", so us-west-1c loses the gateway    destructive":                         {"attachment", "subnetIds: [" + subnets[0] + "]", 3},
		"x held, InvalidConfiguration":                        {"addon", "configurationValues: '[]'", 3},
		"renewal.renewBefore: must be a duration in h":        {"certificate", "region: us-east-1, renewal: {renewBefore: 30d}", 1},
		"spec.forProvider.region is not in the required form": {"addon", "region: us-east1", 1},
		"replaces it; adds www.example.net\n":                 {"certificate", "subjectAlternativeNames: [api.example.net, www.example.net]", 0},
		"sets the tags that are missing or differ: team":      {"attachment", "tags: {team: shop}", 0},
	} {
		dir := t.TempDir()
		save := func(branch, file, text string) {
			must(t, os.MkdirAll(filepath.Join(dir, branch, "platform"), 0o700))
			must(t, os.WriteFile(filepath.Join(dir, branch, "platform", file+".yaml"), []byte(text), 0o600))
		}
		for file, text := range main {
			save("main", file, text)
			save("head", file, text)
		}
		save("head", "kustomization", "resources: [addon.yaml]")
		if save("head", tc.file, ""); tc.patch != "" {
			save("head", tc.file, w.Merged(main[tc.file], forProvider(tc.patch)))
		}

		cmd := exec.CommandContext(t.Context(), "bash", "-ec", string(recipe))
		cmd.Dir, cmd.Env = dir, environment
		_, stderr, code := outputOf(t, cmd)
		summary, err := os.ReadFile(filepath.Join(dir, "summary.md"))
		must(t, err)
		expectEqual(t, "the exit code for "+string(summary)+stderr, tc.code, code)
		expectMentions(t, string(summary)+stderr, "| To change |", mention, "Skipped 1 ")
	}
	w.ExpectAWSWrites("CreateAddon", createAttachment, requestCertificate)
}

func TestPlanShowsARenameAsAHandOver(t *testing.T) {
	for name, policy := range map[string]string{"Delete": "Delete", "Orphan": "Orphan"} {
		t.Run(name, func(t *testing.T) {
			a := activeAddon(t, "spec: {deletionPolicy: "+policy+"}")
			p, old := newPlanner(t, a.World, "reader"), manifestFor(t, a.World, a.example)
			report := p.against(old, a.Merged(old, "metadata: {name: renamed}", forProvider("configurationValues: '{}'")))
			expectEqual(t, report.Text(false), 0, report.ExitCode("destructive", "held", "not-planned"))
			expectMentions(t, report.Text(false), "it hands its resource over to "+a.Namespace+"/renamed", "~ UpdateAddon: removes configurationValues.env\n")
		})
	}
}

func TestPlanShowsWhatGoesWithANamespace(t *testing.T) {
	a := activeAddon(t)
	p := newPlanner(t, a.World, "reader")
	for _, head := range []string{"", manifestFor(t, a.World, a.example)} {
		report := p.against("{apiVersion: v1, kind: Namespace, metadata: {name: "+a.Namespace+"}}", head)
		expectMentions(t, report.Text(false), "it is deleted with Namespace", "1 to change (1 destructive)")
	}
}

func TestPlanMarksADeletionThatHasToWait(t *testing.T) {
	w := exampleWorld(t, harness.WithPoll(time.Minute))
	defer w.AWS.Hold(awssim.AttachmentCreation)()
	text := manifestFor(t, w, "attachment/ids.yaml")
	harness.ApplyYAML[v1alpha1.Managed](w, text)
	w.Run(time.Minute)
	expectMentions(t, newPlanner(t, w, "reader").against(text, "").Text(false), "> later: the deletion continues", "(1 destructive)")
}

func TestPlanDoesNotPassWhatItCannotSee(t *testing.T) {
	w := exampleWorld(t)
	p := newPlanner(t, w, "reader", mayReadKeys)
	must(t, w.Client.Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "tls"}, Data: map[string][]byte{corev1.TLSCertKey: []byte("old")},
	}))
	subnet := targets.Object(reference.Subnet, w.Namespace, map[string]string{"tier": "transit"}, fixtures.Subnet1)
	must(t, w.Client.Create(t.Context(), subnet.DeepCopy()))
	labelled, err := subnet.MarshalJSON()
	must(t, err)
	secret := func(certificate string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: tls}, stringData: {tls.crt: " + certificate + "}}"
	}
	elsewhere := w.Merged(example(t, "certificate/private.yaml"), "metadata: {namespace: null}")

	for mention, tc := range map[string]struct{ base, head string }{
		"the new certificate in this Secret": {secret("old"), secret("new")},
		"the new labels":                     {string(labelled), strings.Replace(string(labelled), "transit", "private", 1)},
		"give that with -n":                  {elsewhere, elsewhere},
	} {
		expectMentions(t, p.against(tc.base, tc.head).Text(false), "? not planned: ", mention)
	}
	added := strings.Replace(string(labelled), `"name":"`, `"name":"new-`, 1)
	expectEqual(t, "the exit code for a new subnet that nothing can select", 0, p.against("", added).ExitCode("not-planned"))
	harness.ApplyYAML[v1alpha1.Managed](w, manifestFor(t, w, "attachment/ids.yaml", forProvider("subnetIdSelector: {matchLabels: {tier: none}}")))
	w.Polls(2)
	for _, report := range []plan.Report{p.against("", added), p.against(string(labelled), secret("old"))} {
		expectMentions(t, report.Text(false), "? not planned: what adding or removing this object")
	}
	for _, same := range []string{secret("old"), string(labelled)} {
		expectEqual(t, "the exit code for "+same, 0, p.against(same, same).ExitCode("not-planned"))
	}
}

func TestPlanShowsTwoObjectsForOneResourceAsAConflict(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t)
	p := newPlanner(t, w, "reader")
	expectConflict := func(example string) {
		t.Helper()
		report := p.run(manifestFor(t, w, example, "metadata: {name: a}")+"\n---\n"+manifestFor(t, w, example, "metadata: {name: b}"), plan.Request{})
		expectEqual(t, report.Text(false), 2, strings.Count(report.Text(false), "/b name one resource"))
	}
	expectConflict("attachment/ids.yaml")
	expectConflict("addon/vpc-cni.yaml")
	_, err := w.AWS.Region(fixtures.ClusterRegion).AddAddon(awssim.Addon{Cluster: fixtures.Cluster, Name: "vpc-cni", Configuration: `{"env": {"WARM_IP_TARGET": "2"}}`})
	must(t, err)
	expectConflict("addon/vpc-cni.yaml")

	adoption := p.one(manifestFor(t, w, "addon/vpc-cni.yaml"), plan.Request{})
	expectResult(t, adoption, plan.ResultChange, "removes configurationValues.env.WARM_IP_TARGET, from a configuration that was not the spec's")
	expectEqual(t, "destructive", true, adoption.Destructive)
}

func TestPlanChecksACreate(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t)
	p := newPlanner(t, w, "reader")
	for mention, tc := range map[string]struct{ example, fields string }{
		"waiting for the cluster deb":            {"addon/vpc-cni.yaml", "clusterName: deb"},
		"offers no add-on vpc-cnii":              {"addon/vpc-cni.yaml", "addonName: vpc-cnii"},
		"does not offer v9.0.0":                  {"addon/vpc-cni.yaml", "addonVersion: v9.0.0"},
		"would wait for tgw-0eeeeeeeeeeeeeee1":   {"attachment/ids.yaml", "transitGatewayId: tgw-0eeeeeeeeeeeeeee1"},
		mistypedTable + ", which AWS does not":   {"attachment/ids.yaml", "associationRouteTableId: " + mistypedTable},
		"no public hosted zone matches shop.org": {"certificate/route53.yaml", "domainName: shop.org, subjectAlternativeNames: null"},
	} {
		expectResult(t, p.one(manifestFor(t, w, tc.example, forProvider(tc.fields)), plan.Request{}), plan.ResultHeld, mention)
	}
}
