package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
)

func TestBinaryCommandLine(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		reason   string
		args     []string
		fails    bool
		mentions []string
	}{
		"Version": {
			reason:   "The version is the one that the build stamped.",
			args:     []string{"--version"},
			mentions: []string{binary.Version},
		},
		"Help": {
			reason: "Help lists the flags, those that fleets pass to every provider included.",
			args:   []string{"--help"},
			mentions: []string{
				"--poll", "--max-reconcile-rate", "--leader-election", "--debug", "--metrics-bind-address", "--health-probe-bind-address",
				"--aws-quota-share", "--sync", "--enable-management-policies", "--enable-changelogs", "--poll-state-metric",
			},
		},
		"UnknownFlag":   {reason: "A mistyped flag is named.", args: []string{"--pol=1m"}, fails: true, mentions: []string{"--pol"}},
		"PollTooShort":  {reason: "The shortest poll is one second.", args: []string{"--poll=100ms"}, fails: true, mentions: []string{"--poll", "1s"}},
		"PollNoUnit":    {reason: "A poll needs a unit.", args: []string{"--poll=60"}, fails: true, mentions: []string{"--poll"}},
		"NoRate":        {reason: "A rate of zero would do nothing.", args: []string{"--max-reconcile-rate=0"}, fails: true, mentions: []string{"--max-reconcile-rate"}},
		"NegativeShare": {reason: "A share cannot be negative.", args: []string{"--aws-quota-share=-1"}, fails: true, mentions: []string{"--aws-quota-share"}},
		"NoCluster":     {reason: "With no cluster to reach, it says what is missing.", fails: true, mentions: []string{"KUBECONFIG"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			cmd := exec.CommandContext(t.Context(), harness.BinaryPath(t), tc.args...)
			cmd.Env = []string{"HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none"), "AWS_EC2_METADATA_DISABLED=true"}
			out, err := cmd.CombinedOutput()
			if failed := err != nil; failed != tc.fails || strings.Contains(string(out), "goroutine") {
				t.Errorf("%s\nwant failure: %t, got %v with output:\n%s", tc.reason, tc.fails, err, out)
			}
			expectMentions(t, string(out), tc.mentions...)
		})
	}
}

func TestBinaryRuns(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t, harness.WithoutProvider())
	flags := []string{
		"--poll=1s", "--debug", "--leader-election", "--max-reconcile-rate=10", "--aws-quota-share=0.9",
		"--sync=1h", "--enable-management-policies", "--poll-state-metric=1s",
	}
	provider := w.StartBinary(flags...)
	for _, probe := range []string{"/healthz", "/readyz"} {
		if _, err := binary.Fetch(t.Context(), provider.ProbeURL+probe); err != nil {
			t.Error(err)
		}
	}

	var creates []string
	for _, kind := range managedKinds {
		harness.ApplyYAML[v1alpha1.Managed](w, example(t, kind.example))
		creates = append(creates, kind.create)
	}
	w.Settle()
	w.ExpectAWSWrites(creates...)
	expectMentions(t, w.Logs(), append(creates, binary.Version)...)
	for _, operation := range creates {
		if got := w.Metric("steady_aws_calls_total", "operation="+operation); got != 1 {
			t.Errorf("the metrics count %v calls to %s, want 1", got, operation)
		}
	}
	w.Eventually(func() error {
		if got := w.Metric("crossplane_managed_resource_ready"); got != float64(len(managedKinds)) {
			return fmt.Errorf("the metrics count %v ready resources", got)
		}
		return nil
	})

	leader := func() string {
		leases := &coordinationv1.LeaseList{}
		if err := w.Client.List(t.Context(), leases, client.InNamespace(w.Namespace)); err != nil || len(leases.Items) != 1 {
			t.Fatalf("want one lease, got %d and error %v", len(leases.Items), err)
		}
		return ptr.Deref(leases.Items[0].Spec.HolderIdentity, "")
	}
	if leader() == "" {
		t.Error("the provider works without holding the lease")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := provider.Terminate(ctx); err != nil {
		t.Errorf("want exit status 0 after SIGTERM, got %v", err)
	}
	if holder := leader(); holder != "" {
		t.Errorf("a clean shutdown frees the lease for the next replica, but %s holds it", holder)
	}

	// The check for silence that ends the test is on this second process.
	w.StartBinary(flags...)
}

func TestEveryFlagIsDocumented(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/reference/commands.md")
	must(t, err)
	for _, command := range []string{"run", "plan", "import", "migrate"} {
		help, err := exec.CommandContext(t.Context(), harness.BinaryPath(t), command, "--help").Output()
		must(t, err)
		flags := regexp.MustCompile(`--[a-z-]+`).FindAllString(string(help), -1)
		if len(flags) == 0 {
			t.Errorf("the help of %s shows no flag", command)
		}
		for _, flag := range flags {
			if flag != "--help" && !bytes.Contains(manual, []byte("`"+flag+"`")) {
				t.Errorf("%s of %s is missing from the reference", flag, command)
			}
		}
	}
}
