package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
)

// asProgram makes the test binary the suite itself, at a pace that suits the simulator.
const asProgram = "STEADY_TEST_AS_PROGRAM"

var providerBinary func() (string, error)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		p := quickPace
		p.tick = 200 * time.Millisecond // Each look at an object costs the API server.
		os.Exit(execute(p))
	}
	dir, remove, err := process.TempDir("test-aws-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer remove()
	providerBinary = sync.OnceValues(func() (string, error) { return binary.Build(context.Background(), dir) })
	m.Run()
}

// A program is the suite as a user runs it.
type program struct {
	cmd              *exec.Cmd
	report, progress bytes.Buffer
}

// program inherits no AWS setting, so it can reach only the simulator.
func (w *world) program(t *testing.T, provider string) *program {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	home := t.TempDir()
	config, keys := filepath.Join(home, "config"), filepath.Join(home, "credentials")
	must(t, os.WriteFile(config, []byte("[default]\nregion = "+region+"\n"), 0o600))
	must(t, os.WriteFile(keys, []byte(awssim.DefaultCredentials().INI()), 0o600))

	p := &program{cmd: exec.CommandContext(t.Context(), self, "--provider", provider)}
	p.cmd.Stdout, p.cmd.Stderr = &p.report, &p.progress
	p.cmd.Env = []string{
		asProgram + "=true", "HOME=" + home, "PATH=" + os.Getenv("PATH"), "KUBEBUILDER_ASSETS=" + os.Getenv("KUBEBUILDER_ASSETS"), "GOGC=" + os.Getenv("GOGC"),
		"AWS_ENDPOINT_URL=" + w.url, "AWS_CONFIG_FILE=" + config, "AWS_SHARED_CREDENTIALS_FILE=" + keys, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_TEST_ACCOUNT=" + w.account, "AWS_TEST_ZONE=" + w.zone, "AWS_TEST_CA=" + w.ca, "AWS_TEST_MOVED_CERTIFICATE=" + w.moved,
		"AWS_TEST_CLUSTER=" + w.cluster, "AWS_TEST_ADDON_ROLE=" + w.addonRole, "AWS_TEST_VPC=" + w.vpc, "AWS_TEST_GATEWAY=" + w.gateway,
		"AWS_TEST_SHARED_GATEWAY=" + w.sharedGateway, "AWS_TEST_OWNER_ROLE=" + w.ownerRole, "AWS_TEST_CLEAN=" + w.clean,
	}
	return p
}

func (w *world) programWithProvider(t *testing.T) *program {
	t.Helper()
	provider, err := providerBinary()
	must(t, err)
	return w.program(t, provider)
}

func (p *program) expectExit(t *testing.T, want int) {
	t.Helper()
	if p.cmd.Process == nil {
		must(t, p.cmd.Start())
	}
	err := p.cmd.Wait()
	t.Logf("%s\n%s", &p.progress, &p.report)
	if got := p.cmd.ProcessState.ExitCode(); got != want {
		t.Errorf("want exit status %d, got %d: %v", want, got, err)
	}
}

func expectMentions(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

var accountDetail = regexp.MustCompile(`\d{12}|arn:|my-cluster|example\.|(vpc|subnet|tgw|rtb|attach)-[0-9a-f]{8}|steady-[a-z2-7]{12}`)

func (w *world) expectAnonymous(t *testing.T, report string) {
	t.Helper()
	if detail := accountDetail.FindString(report); detail != "" || w.zone != "" && strings.Contains(report, w.zone) {
		t.Errorf("the report names the zone or %q:\n%s", detail, report)
	}
}

func TestWholeRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, awssim.Behavior{})
	w.addBystanders(t)
	before, p := w.contents(t), w.programWithProvider(t)
	p.expectExit(t, 0)

	report := strings.Join(strings.Fields(p.report.String()), " ")
	for _, story := range stories() {
		expectMentions(t, report, story.name+" passed")
	}
	for _, e := range experiments() {
		for name, answer := range defaults(e) {
			// Another check's listing of certificates can use up the one read that sees a transition.
			if strings.HasPrefix(name, "ACM.") {
				answer = "(yes|no|unclear:)"
			}
			if !regexp.MustCompile(name + " " + answer + " ").MatchString(report) {
				t.Errorf("the report lacks %s %s", name, answer)
			}
		}
	}
	for _, o := range slices.Concat(unprobed, untold) {
		expectMentions(t, report, o.name+" "+o.reason)
	}
	w.expectAnonymous(t, report)
	if diff := cmp.Diff(before, w.contents(t)); diff != "" {
		t.Errorf("the account has changed:\n%s", diff)
	}

	for _, c := range w.sim.Calls(awssim.Filter{Applied: true}) {
		creates := slices.Contains([]string{"RequestCertificate", "ImportCertificate", "CreateAddon", opAttach}, c.Operation) && c.Params["CertificateArn"] == ""
		if creates && !slices.ContainsFunc(slices.Collect(maps.Values(c.Params)), runID.MatchString) {
			t.Errorf("a %s lacks the run's tag", c.Operation)
		}
	}

	// What is billed was announced before anything began, and no more than that was made.
	notice, _, _ := strings.Cut(p.progress.String(), "==>")
	private := w.sim.Count(awssim.Filter{Operation: "RenewCertificate", Applied: true})
	for _, c := range w.sim.Calls(awssim.Filter{Operation: "RequestCertificate", Applied: true}) {
		if c.Params["CertificateAuthorityArn"] != "" {
			private++
		}
	}
	for r, made := range map[resource]int{privateCertificate: private, attachmentHour: w.sim.Count(awssim.Filter{Operation: opAttach, Applied: true})} {
		var announced int
		if line := regexp.MustCompile(`\d+ ` + regexp.QuoteMeta(string(r))).FindString(notice); line != "" {
			_, err := fmt.Sscan(line, &announced)
			must(t, err)
		}
		if made == 0 || made > announced {
			t.Errorf("announced %d and made %d %s", announced, made, r)
		}
	}
}

func TestFailedStoryIsReportedAndCleanedUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, awssim.Behavior{})
	w.settings = settings{account: w.account}
	// It is as if the provider took another's tag away.
	w.sim.AddHook(awssim.Hook{After: func(c awssim.Call) awssim.Verdict {
		if c.Operation == "RemoveTagsFromCertificate" {
			if err := w.EditCertificate(c.Resource, func(c *awssim.Certificate) { delete(c.Tags, "foreign") }); err != nil {
				t.Error(err)
			}
		}
		return awssim.Proceed
	}})
	before, p := len(w.Snapshot().Certificates), w.programWithProvider(t)
	p.expectExit(t, 1)
	expectMentions(t, p.report.String(), "FAILED: step 12: expected our tag, beside another's")
	w.expectAnonymous(t, p.report.String())
	if left := len(w.Snapshot().Certificates) - before; left != 0 {
		t.Errorf("%d certificates are left", left)
	}
}

func TestNothingIsDoneInAnotherAccount(t *testing.T) {
	t.Parallel()
	for account, calls := range map[string]map[string]int{"": {}, "444455556666": {"GetCallerIdentity": 1}} {
		w := newWorld(t, awssim.Behavior{})
		w.account = account
		p := w.program(t, "/nonexistent")
		p.expectExit(t, 1)
		expectMentions(t, p.progress.String(), "nothing was done", "AWS_TEST_ACCOUNT")
		if diff := cmp.Diff(calls, w.sim.Counts(awssim.Filter{})); diff != "" {
			t.Errorf("calls with AWS_TEST_ACCOUNT=%q (-want +got):\n%s", account, diff)
		}
	}
}

// The signal comes while the provider's creates have taken effect and have no answer yet.
func TestInterruptCleansUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, awssim.Behavior{})
	w.addBystanders(t)
	before, p := w.contents(t), w.programWithProvider(t)

	var mu sync.Mutex
	awaited := []string{"CreateAddon", opAttach, "ChangeResourceRecordSets"}
	all, cleaning := make(chan struct{}), make(chan struct{})
	beginCleaning := sync.OnceFunc(func() { close(cleaning) })
	t.Cleanup(beginCleaning)
	w.sim.AddHook(awssim.Hook{After: func(c awssim.Call) awssim.Verdict {
		// The first story of that add-on is held, so only the cleanup sends this.
		if c.Operation == "DeleteAddon" && c.Params["addonName"] == plainAddon {
			beginCleaning()
		}
		mu.Lock()
		held := c.Applied && slices.Contains(awaited, c.Operation) && c.Params["addonName"] != roleAddon
		if held {
			if awaited = without(awaited, []string{c.Operation}); len(awaited) == 0 {
				close(all)
			}
		}
		mu.Unlock()
		if held {
			<-cleaning
			return awssim.Drop
		}
		return awssim.Proceed
	}})
	must(t, p.cmd.Start())
	// The second signal comes during the cleanup, and must not end it.
	for _, next := range []struct {
		when   chan struct{}
		signal os.Signal
	}{{all, os.Interrupt}, {cleaning, syscall.SIGTERM}} {
		select {
		case <-next.when:
			must(t, p.cmd.Process.Signal(next.signal))
		case <-time.After(quickPace.limit):
			t.Errorf("the moment for %s never came", next.signal)
		}
	}
	p.expectExit(t, exitInterrupted)

	expectMentions(t, p.report.String(), "interrupted", "nothing is left")
	w.expectAnonymous(t, p.report.String())
	if diff := cmp.Diff(before, w.contents(t)); diff != "" {
		t.Errorf("the account has changed:\n%s", diff)
	}
}

func TestKilledRunCanBeCleanedLater(t *testing.T) {
	t.Parallel()
	w := newWorld(t, awssim.Behavior{})
	w.addBystanders(t)
	w.clean = "steady-bbbbbbbbbbbb"
	name, tags := "v."+w.clean+".sandbox.example.net", map[string]string{runTag: w.clean}
	// The run's name alone does not make these the run's.
	_, err := w.AddCertificate(awssim.Certificate{DomainName: name})
	must(t, err)
	must(t, w.PutRecord(w.zone, awssim.Record{Name: name, Type: "CNAME", TTL: 60, Values: []string{"example.org."}}))
	before := w.contents(t)

	_, err = w.AddCertificate(awssim.Certificate{DomainName: name, Tags: tags})
	must(t, err)
	_, err = w.AddAddon(awssim.Addon{Cluster: w.cluster, Name: roleAddon, Tags: tags})
	must(t, err)
	_, err = w.AddAttachment(awssim.Attachment{GatewayID: w.gateway, SubnetIDs: []string{w.Snapshot().Subnets[0].ID}, Tags: tags})
	must(t, err)
	must(t, w.PutRecord(w.zone, w.ValidationRecord(name)))

	denial := w.sim.Inject(awssim.Fault{Filter: awssim.Filter{Operation: "DeleteAddon"}, Effect: awssim.Deny()})
	p := w.program(t, "/nonexistent")
	p.expectExit(t, 1)
	expectMentions(t, p.progress.String(), "something may be left", "AWS_TEST_CLEAN="+w.clean)

	denial.Remove()
	w.program(t, "/nonexistent").expectExit(t, 0)
	if diff := cmp.Diff(before, w.contents(t)); diff != "" {
		t.Errorf("the account has changed:\n%s", diff)
	}
}
