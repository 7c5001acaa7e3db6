//go:build terraform

// Package terraform follows the guide for moving in from Terraform, with OpenTofu and its real AWS provider.
package terraform

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim/iam"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var prefix = flag.String("tofu", "", "the folder with bin/tofu, and the AWS provider under plugins")

func TestMain(m *testing.M) { harness.Main(m) }

func TestMoveFromTerraform(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, dir := harness.New(t), t.TempDir()
	must(fixtures.Seed(w.AWS))
	// Terraform and the import need more than the provider's own policy allows.
	everything := iam.Policy{{Actions: []string{iam.Any}, Resources: []string{iam.Any}}}
	w.Restrict(awssim.Account, everything)
	w.Restrict(fixtures.NetworkAccount, everything)
	w.AWS.Configure(func(b *awssim.Behavior) {
		// Terraform does not wait for an attachment to appear in the gateway owner's account.
		b.Timings[awssim.HubVisibility] = awssim.Timing{}
		// The clock stands still, and Terraform polls the table, which does not count as a read of the attachment.
		b.Timings[awssim.RouteTableAssociation] = awssim.Timing{}
	})
	in := w.AWS.Region(fixtures.NetworkRegion)
	in.AddCluster(awssim.Cluster{Name: "dev"})
	hub := strings.Replace(w.AWS.AddKey(fixtures.NetworkAccount, awssim.Credentials{}).INI(), "[default]", "[hub]", 1)
	must(os.CopyFS(dir, os.DirFS("testdata")))
	must(os.WriteFile(filepath.Join(dir, "credentials"), []byte(awssim.DefaultCredentials().INI()+"\n"+hub), 0o600))
	environment := []string{
		"HOME=" + dir, "AWS_SHARED_CREDENTIALS_FILE=" + filepath.Join(dir, "credentials"), "AWS_ENDPOINT_URL=" + w.AWS.URL(), "AWS_EC2_METADATA_DISABLED=true",
		"TF_VAR_zone=" + in.AddZone(awssim.Zone{Name: "example.org"}).ID, "TF_CLI_ARGS=-no-color", "CHECKPOINT_DISABLE=true",
		// The proxy keeps a call that ignores the endpoint on this machine.
		"HTTPS_PROXY=" + w.AWS.URL(),
	}
	run := func(program string, args ...string) string {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, environment, &stderr
		stdout, err := cmd.Output()
		if t.Logf("%s %v\n%s%s", filepath.Base(program), args, stdout, &stderr); err != nil {
			t.Fatal(err)
		}
		return string(stdout)
	}
	tofu := filepath.Join(*prefix, "bin", "tofu")
	importAll := func(flags ...string) {
		t.Helper()
		for _, text := range strings.Split(run(harness.BinaryPath(t), append([]string{"import", "--region", fixtures.NetworkRegion}, flags...)...), "---\n")[1:] {
			harness.ApplyYAML[v1alpha1.Managed](w, text)
		}
		w.Settle()
		w.Step(time.Hour)
	}

	run(tofu, "init", "-plugin-dir="+filepath.Join(*prefix, "plugins"))
	run(tofu, "apply", "-auto-approve")
	before := w.AWS.Snapshot()
	w.ExpectAWSWrites("CreateAddon", "RequestCertificate", "ChangeResourceRecordSets", "CreateTransitGatewayVpcAttachment",
		"AcceptTransitGatewayVpcAttachment", "AssociateTransitGatewayRouteTable", "EnableTransitGatewayRouteTablePropagation")

	t.Log("Objects that observe leave Terraform with nothing to do.")
	importAll()
	run(tofu, "plan", "-detailed-exitcode")

	t.Log("Terraform forgets all with the guide's blocks.")
	guide, err := os.ReadFile("../../docs/guides/from-terraform.md")
	must(err)
	must(os.WriteFile(filepath.Join(dir, "main.tf"), regexp.MustCompile("(?s)```hcl\n(removed.*?)```").FindSubmatch(guide)[1], 0o600))
	run(tofu, "apply", "-auto-approve")
	if left := run(tofu, "state", "list"); left != "" {
		t.Errorf("Terraform's state still has %s", left)
	}
	w.ExpectAWSWrites()

	t.Log("The provider takes control with one tag on each resource.")
	importAll("--manage")
	w.ExpectAWSWrites("AddTagsToCertificate", "TagResource", "CreateTags")
	ourTag := cmpopts.IgnoreMapEntries(func(key, _ string) bool { return key == v1alpha1.TagKeyUID })
	if diff := cmp.Diff(before, w.AWS.Snapshot(), ourTag); diff != "" {
		t.Errorf("AWS has changed: -before, +after:\n%s", diff)
	}
}
