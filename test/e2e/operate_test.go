package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/grpc"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func TestKubectlGetAnswersTheUsualQuestion(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		var want []string
		switch live := w.created().Get().(type) {
		case *acmv1alpha1.Certificate:
			want = []string{"ISSUED", live.Status.AtProvider.NotAfter.UTC().Format(time.DateOnly)}
		case *eksv1alpha1.Addon:
			must(t, w.AWS.Region(fixtures.ClusterRegion).SetAddonHealth(fixtures.Cluster, "vpc-cni", awssim.Issue{Code: "ClusterUnreachable"}))
			w.Polls(2)
			want = []string{"v1.19.0-eksbuild.1", "DEGRADED", "ClusterUnreachable"}
		default:
			want = []string{"available", "us-west-1a", "us-west-1c"}
		}
		out, err := w.Kubectl("get", "managed")
		must(t, err)
		expectMentions(t, out, want...)
	})
}

func TestObserveIsADryRun(t *testing.T) {
	cases := map[string]struct{ fields, pending, write string }{
		"Certificate":                 {"exportTo: {secretName: tls}", "exportTo", "ExportCertificate"},
		"Addon":                       {"addonVersion: v1.19.2-eksbuild.1", "addonVersion", "UpdateAddon"},
		"TransitGatewayVPCAttachment": {"subnetIds: [" + fixtures.InspectionSubnet1 + "]", "subnetIds", modifyAttachment},
	}
	forEachKind(t, func(t *testing.T, w kindWorld) {
		tc := fixtures.ForKind(cases, w.name)
		mg := w.apply(externalNamePatch(w.existing()), "spec: {managementPolicies: [Observe]}", forProvider(tc.fields+", tags: {team: b}"))
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionTrue, "")
		want := []string{"spec.forProvider." + tc.pending, "spec.forProvider.tags[team]"}
		expectEqual(t, "pendingChanges", want, mg.Get().GetManagedStatus().PendingChanges)
		w.ExpectSilence()
		w.ExpectAWSWrites()

		mg.Merge("spec: {managementPolicies: null}")
		mg.Settle()
		w.ExpectAWSWrites(w.tag, tc.write)
	})
}

func TestObserveWarnsOfWhatFullControlWouldHold(t *testing.T) {
	cases := map[string]struct{ field, value string }{
		"Certificate":                 {"domainName", "other.example.org"},
		"Addon":                       {"addonName", "coredns"},
		"TransitGatewayVPCAttachment": {"transitGatewayId", "tgw-0ffffffffffffffff"},
	}
	forEachKind(t, func(t *testing.T, w kindWorld) {
		tc := fixtures.ForKind(cases, w.name)
		mg := w.apply(externalNamePatch(w.existing()), "spec: {managementPolicies: [Observe]}", forProvider(tc.field+": "+tc.value))
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionTrue, "")
		status := mg.Get().GetManagedStatus()
		expectEqual(t, "pendingChanges", []string{"spec.forProvider." + tc.field}, status.PendingChanges)

		mg.Merge("spec: {managementPolicies: null}")
		held := mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonImmutableField)
		expectEqual(t, "the warnings of the dry run", []v1alpha1.Warning{{Reason: held.Reason, Message: held.Message}}, status.Warnings)
		w.ExpectAWSWrites()
	})
}

func TestEachWriteIsOneEventAndOneLogLine(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		mg.Merge(forProvider("tags: {team: null, owner: b}"))
		mg.Settle()
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.untag, w.tag, w.remove)

		w.Eventually(func() error {
			var announced []string
			for _, e := range w.Events() {
				operation, _, _ := strings.Cut(e.Message, ": ")
				announced = append(announced, slices.Repeat([]string{operation}, int(e.Count))...)
			}
			return equal("events", []string{w.create, w.untag, w.tag, w.remove}, announced)
		})
		for _, call := range w.AWS.Calls(awssim.Filter{Mutates: true}) {
			lines := regexp.MustCompile(`Wrote to AWS.*"`+call.Operation+`".*"change"=.*`).FindAllString(w.Logs(), -1)
			if len(lines) != 1 || !strings.Contains(lines[0], call.RequestID) {
				t.Errorf("want one line for %s, with its request ID, got %q", call.Operation, lines)
			}
		}
	})
}

// Left alone, client-go merges an object's events after 10, and drops them after 25.
func TestManyWritesAreAsManyEvents(t *testing.T) {
	a := activeAddon(t)
	want := []string{"CreateAddon: creates vpc-cni v1.19.0-eksbuild.1 in the cluster dev in us-east-1"}
	for n := range 30 {
		key := fmt.Sprint("key", n)
		a.edit("tags: {" + key + ": x}")
		a.ExpectAWSWrites("TagResource")
		want = append(want, "TagResource: sets the tags that are missing or differ: "+key)
	}
	a.Eventually(func() error {
		var got []string
		for _, e := range a.mg.Events() {
			got = append(got, e.Message)
		}
		return equal("events", want, got)
	})
}

func TestWriteIsAnnouncedThoughItsRecordIsLost(t *testing.T) {
	a := activeAddon(t)
	var lost atomic.Bool
	a.Intercept(func(r harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if r.IsWrite() && r.Resource == "addons" && a.AWS.Count(awssim.Filter{Operation: "UpdateAddon"}) > 0 && lost.CompareAndSwap(false, true) {
			return nil, errors.New("the connection broke")
		}
		return send()
	})
	a.configure("step: 1")
	a.settle("UpdateAddon")
	expectEqual(t, "that the record was lost", true, lost.Load())
	expectEqual(t, "log lines", 1, len(regexp.MustCompile(`Wrote to AWS.*"UpdateAddon"`).FindAllString(a.Logs(), -1)))
	a.expectOneEvent("UpdatedExternalResource", "UpdateAddon")
}

// A sidecar stands in for Crossplane's change log sidecar.
type sidecar struct {
	changelogs.UnimplementedChangeLogServiceServer
	entries chan *changelogs.ChangeLogEntry
}

func (s sidecar) SendChangeLog(_ context.Context, r *changelogs.SendChangeLogRequest) (*changelogs.SendChangeLogResponse, error) {
	s.entries <- r.GetEntry()
	return &changelogs.SendChangeLogResponse{}, nil
}

func TestChangeLogs(t *testing.T) {
	a := &addonStory{newStory[*eksv1alpha1.Addon](t, "addon/vpc-cni.yaml", fixtures.ClusterRegion, harness.WithoutProvider())}
	socket := filepath.Join(a.ControlPlane.Dir(), a.Name("changelogs"))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	must(t, err)
	server, log := grpc.NewServer(), sidecar{entries: make(chan *changelogs.ChangeLogEntry, 100)}
	changelogs.RegisterChangeLogServiceServer(server, log)
	go server.Serve(listener) //nolint:errcheck // Entries would be missing.
	defer server.Stop()

	a.StartBinary("--poll=1s", "--enable-changelogs", "--changelogs-socket-path="+socket)
	a.apply()
	a.settle("CreateAddon")
	a.configure("step: 1")
	a.settle("UpdateAddon")
	a.mg.Delete()
	a.mg.WaitGone()

	var got []string
	for range len(log.entries) {
		entry := <-log.entries
		got = append(got, fmt.Sprint(entry.GetOperation(), slices.Collect(maps.Keys(entry.GetAdditionalDetails()))))
	}
	want := []string{"OPERATION_TYPE_CREATE [CreateAddon]", "OPERATION_TYPE_UPDATE [UpdateAddon]", "OPERATION_TYPE_DELETE [DeleteAddon]"}
	expectEqual(t, "the change log", want, got)
}

func TestMonitoringNamesOnlyServedMetrics(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t, harness.WithoutProvider())
	w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: "DescribeCertificate"}, Effect: awssim.Throttle(), Times: 1})
	provider := w.StartBinary("--poll=1s", "--poll-state-metric=1s")
	harness.ApplyYAML[v1alpha1.Managed](w, example(t, "certificate/private.yaml")).Settle()
	harness.ApplyYAML[v1alpha1.Managed](w, w.Merged(example(t, "addon/vpc-cni.yaml"), forProvider("configurationValues: 'null'")))
	harness.ApplyYAML[v1alpha1.Managed](w, w.Merged(example(t, "addon/observe.yaml"), forProvider("configurationValues: '{unclosed'")))

	named := sets.New[string]()
	for _, file := range []string{"cluster/monitoring/alerts.yaml", "cluster/monitoring/dashboard.json", "docs/reference/metrics.md"} {
		text, err := os.ReadFile(filepath.Join("../..", file))
		must(t, err)
		// Of the other words in these files, none has two underscores or the provider's prefix.
		found := regexp.MustCompile(`\b(steady_\w+|[a-z]+(_[a-z]+){2,})\b`).FindAllString(string(text), -1)
		if named.Insert(found...); len(found) == 0 {
			t.Errorf("%s names no metric", file)
		}
	}
	w.Eventually(func() error {
		page, err := binary.Fetch(t.Context(), provider.MetricsURL)
		for name := range named {
			if !regexp.MustCompile(`(?m)^` + name + `(_count)?[ {]`).MatchString(page) {
				err = errors.Join(err, fmt.Errorf("%s is not served", name))
			}
		}
		for _, served := range regexp.MustCompile(`TYPE (steady_\w+)`).FindAllStringSubmatch(page, -1) {
			if !named.Has(served[1]) {
				err = errors.Join(err, fmt.Errorf("%s is not documented", served[1]))
			}
		}
		return err
	})
	expectEqual(t, "throttles", 1, w.Metric("steady_aws_throttles_total", "service=acm"))
	expectEqual(t, "held add-ons", 1, w.Metric("steady_held_resources", "kind=Addon", "reason=InvalidConfiguration"))
	expectEqual(t, "the held add-on", 1, w.Metric("steady_resource_condition_false", "name=vpc-cni", "condition=Synced", "reason=InvalidConfiguration"))
	expectEqual(t, "warnings", 1, w.Metric("steady_warnings", "kind=Addon", "reason=ComparedAsText"))
}
