package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// environment has the planner's cluster, and its credentials in the profile ci. The profile mfa uses
// those to assume a role.
func (p planner) environment() []string {
	p.t.Helper()
	home := p.t.TempDir()
	kubeconfig, config := filepath.Join(home, "kubeconfig"), filepath.Join(home, "config")
	must(p.t, controlplane.WriteKubeconfig(kubeconfig, p.cluster, p.w.Namespace))
	must(p.t, os.WriteFile(config, []byte("[profile ci]\naws_access_key_id="+p.key.AccessKeyID+"\naws_secret_access_key="+p.key.SecretAccessKey+
		"\n[profile mfa]\nsource_profile=ci\nrole_arn="+govCloudRole+"\nmfa_serial=device\n"), 0o600))
	// The proxy keeps a call that ignores the endpoint on this machine.
	return []string{
		"HOME=" + home, "KUBECONFIG=" + kubeconfig, "AWS_CONFIG_FILE=" + config, "AWS_PROFILE=ci", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL=" + p.w.AWS.URL(), "HTTPS_PROXY=" + p.w.AWS.URL(),
	}
}

const govCloudRole = "arn:aws-us-gov:iam::" + awssim.Account + ":role/person"

// command runs provider plan.
func (p planner) command(input string, args ...string) (stdout, stderr string, code int) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), harness.BinaryPath(p.t), append([]string{"plan"}, args...)...)
	cmd.Env, cmd.Stdin = p.environment(), strings.NewReader(input)
	return outputOf(p.t, cmd)
}

// outputOf runs a command without a terminal.
func outputOf(t *testing.T, cmd *exec.Cmd) (stdout, stderr string, code int) {
	t.Helper()
	var out, errs strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &errs, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func TestPlanWithAnMFAProfileThatHasNoRegion(t *testing.T) {
	const region = "us-gov-east-1"
	a := newAddonStory(t)
	a.AWS.Region(region).AddCluster(awssim.Cluster{Name: fixtures.Cluster})
	must(t, a.AWS.AddRole(awssim.Role{ARN: govCloudRole}))
	a.Restrict(awssim.Account, a.ReadPolicy("cluster/iam/plan.json"))
	file := filepath.Join(t.TempDir(), "addon.yaml")
	must(t, os.WriteFile(file, []byte(manifestFor(t, a.World, a.example, forProvider("region: "+region))), 0o600))

	stdout, stderr, code := newPlanner(t, a.World, "reader").command("123456\n", "-f", file, "--profile=mfa")
	expectEqual(t, "the prompt and the exit code", []any{"MFA code: ", 2}, []any{stderr, code})
	expectMentions(t, stdout, "+ CreateAddon: creates vpc-cni v1.19.0-eksbuild.1 in the cluster dev in "+region)
	a.expectParams("AssumeRole", awssim.Params{"TokenCode": "123456"})
}

func TestPlanCommand(t *testing.T) {
	a := newAddonStory(t)
	a.offer(func(v *awssim.AddonVersion) { v.Schema = envSchema() })
	folder := t.TempDir()
	must(t, os.Mkdir(filepath.Join(folder, "dev"), 0o700))
	save := func(patches ...string) string {
		text := manifestFor(t, a.World, a.example, append(patches, "metadata: {namespace: "+a.Namespace+"}")...)
		must(t, os.WriteFile(filepath.Join(folder, "dev", "cni.yaml"), []byte(text), 0o600))
		return text
	}
	save(forProvider("tags: {team: network}"))
	_, err := a.Kubectl("apply", "--filename", filepath.Join(folder, "dev"))
	must(t, err)
	a.Settle()
	a.ExpectAWSWrites("CreateAddon")
	author, reader := newPlanner(t, a.World, "author", mayDryRun), newPlanner(t, a.World, "reader")

	stdout, stderr, code := reader.command("")
	expectEqual(t, "the plan of the live objects", []any{"0 to change, 0 held, 1 unchanged.\n", "", 0}, []any{stdout, stderr, code})

	must(t, os.WriteFile(filepath.Join(folder, "other.yml"), []byte("apiVersion: v1\nkind: ConfigMap\ndata: {<<: {a: b}, a: c}"), 0o600))
	edited := save(forProvider("addonVersion: v1.19.2-eksbuild.1, configurationValues: 'env: {ENABLE_POD_ENIS: hunter2}'"))
	want := "Addon " + a.Namespace + `/vpc-cni (dev:vpc-cni)
  ~ UntagResource: removes the tags that are no longer in the spec: team
  ~ UpdateAddon: upgrades from v1.19.0-eksbuild.1 to v1.19.2-eksbuild.1; adds configurationValues.env.ENABLE_POD_ENIS; ` +
		`removes configurationValues.env.ENABLE_POD_ENI, configurationValues.env.POD_SECURITY_GROUP_ENFORCING_MODE
  ! spec.forProvider.configurationValues does not fit the schema of v1.19.2-eksbuild.1, so AWS may refuse it: ` +
		"configurationValues.env.ENABLE_POD_ENIS is not a known key (the nearest is ENABLE_POD_ENI)\n"
	const summary = "1 to change, 0 held, 0 unchanged, 1 of other kinds skipped.\n"
	stdout, _, code = author.command("", "-f", folder)
	expectEqual(t, "the plan of a folder", []any{want + summary, 2}, []any{stdout, code})
	stdout, _, _ = reader.command("", "-f", folder)
	expectMentions(t, stdout, want+"Admission was not checked")

	stdout, _, code = reader.command(edited, "-f", "-", "--delete", "-o", "json")
	var report plan.Report
	must(t, json.Unmarshal([]byte(stdout), &report))
	expectEqual(t, "the plan of a deletion", []any{plan.EffectDelete, 2}, []any{report.Resources[0].Writes[0].Effect, code})

	for cause, args := range map[string][]string{
		"there is no object": {"-f", "-"},
		"missing.yaml":       {"-f", "missing.yaml"},
		"the same object":    {"-f", folder, "-f", folder},
		"--output":           {"-o", "yaml"},
		"absent":             {"--profile=absent"},
		"--fail-on":          {"--fail-on=destruction"},
		"--base needs -f":    {"--base", folder},
		"--assume-role":      {"--assume-role=plan"},
	} {
		if stdout, stderr, code := reader.command("", args...); code != 1 || stdout != "" || !strings.Contains(stderr, cause) {
			t.Errorf("want exit code 1, no output and %q, got %d, %q and %q", cause, code, stdout, stderr)
		}
	}
	a.ExpectAWSWrites()
	_, err = a.Kubectl("delete", "--wait=false", "--filename", filepath.Join(folder, "dev"))
	must(t, err)
	a.StepUntil(func() error { return equal("objects", 0, len(a.Managed())) })
}

func TestPlanOfWhatMigratePrints(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t)
	_, err := managedKinds[1].seed(w.AWS, nil)
	must(t, err)
	theirs := `{apiVersion: eks.aws.upbound.io/v1beta1, kind: Addon, metadata: {name: cni, annotations: {crossplane.io/external-name: "dev:vpc-cni"}},
  spec: {providerConfigRef: {name: ` + w.Config.Name() + `}, forProvider: {region: us-east-1, clusterName: dev, addonName: vpc-cni, addonVersion: v1.19.2-eksbuild.1}}}`
	p := newPlanner(t, w, "author", mayDryRun)

	ours, _, err := runMigrate(t, theirs)
	must(t, err)
	expectResult(t, p.one(ours, plan.Request{}), plan.ResultUnchanged, "AWS differ in addonVersion")
	ours, _, err = runMigrate(t, theirs, "--manage")
	must(t, err)
	expectEqual(t, "the writes", []string{"TagResource", "UpdateAddon"}, operationsOf(p.one(ours, plan.Request{})))
}
