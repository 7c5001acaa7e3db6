package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// fleetOf returns a world with some settled resources of each kind.
func fleetOf(t *testing.T, each int, change func(fixtures.Site, v1alpha1.Managed)) (*harness.World, fixtures.Site) {
	t.Helper()
	t.Parallel()
	w := harness.New(t, harness.WithPoll(time.Second))
	site := fixtures.NewSite(w.AWS, awssim.Account, "us-east-1")
	for n := range len(controller.Kinds) * each {
		mg := site.NewResource(n, fmt.Sprint("r", n))
		change(site, mg)
		harness.Apply(w, mg)
	}
	w.Settle()
	w.Polls(3)
	return w, site
}

// idleCalls returns the calls to each operation for each poll, counting polls by the
// add-ons' reconciles. It checks that each of those is one DescribeAddon, which it leaves
// out, and that the API server is asked nothing meanwhile.
func idleCalls(t *testing.T, w *harness.World, each, atLeast int) map[string]float64 {
	t.Helper()
	earlier := w.Reconciles("Addon")
	w.AWS.ResetCalls()
	before := len(w.Requests())
	w.Polls(atLeast)
	counts := w.AWS.Counts(awssim.Filter{})
	reconciles := w.Reconciles("Addon") - earlier
	for _, r := range w.Requests()[before:] {
		if r.Verb != "watch" {
			t.Errorf("an idle provider sent the API server: %s", r)
		}
	}

	// Each add-on may have been in the middle of a reconcile at either end. The lower
	// bound keeps a count of reconciles that is too high from excusing other calls.
	if reads := counts["DescribeAddon"]; reads > reconciles+each || reads < reconciles*3/4 {
		t.Errorf("want one DescribeAddon in each of %d reconciles, got %d", reconciles, reads)
	}
	delete(counts, "DescribeAddon")

	polls := float64(reconciles) / float64(each)
	perPoll := map[string]float64{}
	for operation, count := range counts {
		perPoll[operation] = float64(count) / polls
	}
	return perPoll
}

func expectAtMost(t *testing.T, limits, got map[string]float64) {
	t.Helper()
	for operation, calls := range got {
		if calls > limits[operation] {
			t.Errorf("%s: want at most %.2f calls in each poll, got %.2f", operation, limits[operation], calls)
		}
	}
}

func TestIdleFleetSharesItsReads(t *testing.T) {
	const each = 30
	w, _ := fleetOf(t, each, func(_ fixtures.Site, mg v1alpha1.Managed) {
		switch mg := mg.(type) {
		case *acmv1alpha1.Certificate:
			mg.Spec.ForProvider.KeyAlgorithm = "EC_prime256v1" // ACM's listing hides these by default.
		case *eksv1alpha1.Addon:
			mg.Spec.ForProvider.PodIdentityAssociation = []eksv1alpha1.PodIdentityAssociation{{ServiceAccount: "aws-node", RoleARN: cniRole}}
		}
	})
	// Eleven or twelve polls can hold two tenth ones, and a slow pass can bring on a second listing.
	const tenth, shared = 0.2 * each, 2
	expectAtMost(t, map[string]float64{
		"ListCertificates": shared, "DescribeCertificate": tenth, "ListTagsForCertificate": tenth,
		"DescribePodIdentityAssociation":       tenth,
		"DescribeTransitGatewayVpcAttachments": shared, "DescribeSubnets": shared,
	}, idleCalls(t, w, each, 10))
}

// At a poll each minute, these three calls in an hour are the 0.05 that an add-on may cost
// beside DescribeAddon.
func TestPinnedAddonsShareHourlyReads(t *testing.T) {
	const clusters = 3
	w, _ := fleetOf(t, clusters, func(fixtures.Site, v1alpha1.Managed) {})
	w.AWS.ResetCalls()
	for range 12 {
		w.Step(10 * time.Minute)
	}
	w.Polls(2)
	counts := w.AWS.Counts(awssim.Filter{Service: awssim.EKS})
	delete(counts, "DescribeAddon")
	expectEqual(t, "calls in two hours", map[string]int{"DescribeCluster": 2 * clusters, "DescribeAddonVersions": 2, "DescribeAddonConfiguration": 2}, counts)
}

// No poll comes, so all calls are those of the restart itself.
func TestRestartReadsNoResourceByItself(t *testing.T) {
	const each = 10
	w, _ := fleetOf(t, each, func(fixtures.Site, v1alpha1.Managed) {})
	w.UseManager()
	w.ExpectSilence()
	w.StopProvider()
	w.Reconfigure(harness.WithPoll(100 * 365 * day))
	writes, logged := len(w.Writes()), len(w.Logs())
	w.StartProvider()
	w.Eventually(func() error {
		return equal("passes that have ended", true, strings.Count(w.Logs()[logged:], "External resource is up to date") >= len(controller.Kinds)*each)
	})
	// The simulator may yet see a call of the process before.
	counts := map[string]int{}
	for _, s := range w.Metrics("steady_aws_calls_total") {
		counts[s.Labels["operation"]] += int(s.Value)
	}
	w.StopProvider()
	expectEqual(t, "calls", map[string]int{
		"GetCallerIdentity": 1, "ListCertificates": 1, "DescribeAddonVersions": 1, "DescribeAddonConfiguration": 1, "DescribeTransitGatewayVpcAttachments": 1, "DescribeSubnets": 1,
	}, counts)
	expectEqual(t, "the writes to Kubernetes", nil, w.Writes()[writes:])
	w.Reconfigure(harness.WithPoll(time.Second))
	w.StartProvider()
}

// AWS shows one state between the create and Ready.
func TestRequestsFromApplyToReady(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		requests := func(mg *harness.Object[v1alpha1.Managed]) (got []string) {
			for _, r := range w.Requests() {
				if r.Name == mg.Name() || r.Resource == "providerconfigusages" && r.IsWrite() {
					_, subresource, _ := strings.Cut(r.Resource, "/")
					got = append(got, strings.TrimSpace(r.Verb+" "+subresource))
				}
			}
			return got
		}
		arrived, answer := holdAnswer(w.World, w.create)
		w.AWS.Configure(func(b *awssim.Behavior) {
			for _, step := range []awssim.Transition{awssim.CertificateVisibility, awssim.AttachmentVisibility, w.creation} {
				b.Timings[step] = awssim.Timing{}
			}
		})
		finish := w.AWS.Hold(w.creation)
		mg := w.apply("metadata: {annotations: {" + meta.AnnotationKeyPollInterval + ": " + yearly + "}}")
		arrived()
		before := []string{"create", "patch", "patch status", "patch"}
		expectEqual(t, "the usage, the finalizer, the mirror and the intent", before, requests(mg))
		expectEqual(t, "finalizers", 1, len(mg.Get().GetFinalizers()))

		answer()
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionTrue, "")
		expectEqual(t, "the gate's record", v1alpha1.WriteAccepted, retry.History(mg.Get().GetManagedStatus().Writes).Last(w.create).Result)
		mg.Wait(func(live v1alpha1.Managed) error {
			return equal("whether status shows the resource", true, live.GetObservedID() != "")
		})
		finish()
		mg.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
		mg.WaitForEvent("CreatedExternalResource")
		expectEqual(t, "those, the name, and status three times", append(before, "patch", "patch status", "patch status", "patch status"), requests(mg))
		events := slices.DeleteFunc(w.Writes(), func(r harness.Request) bool { return r.Resource != "events" })
		expectEqual(t, "events, which make it nine", 1, len(events))
		w.ExpectAWSWrites(w.create)
	})
}

func TestFewResourcesInALargeAccountCostNoMore(t *testing.T) {
	w, site := fleetOf(t, 1, func(fixtures.Site, v1alpha1.Managed) {})
	w.Step(time.Minute)
	for n := range 50 {
		_, err := site.AddCertificate(awssim.Certificate{DomainName: fmt.Sprintf("other%d.example.org", n), Status: "PENDING_VALIDATION"})
		must(t, err)
	}
	w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: "ListCertificates"}, Effect: awssim.ShortPages(5)})
	w.Polls(3)

	// Each resource may be a poll or two ahead of the add-on that counts them, so count many.
	const once = 1.2
	expectAtMost(t, map[string]float64{
		"DescribeCertificate": once, "ListTagsForCertificate": once,
		"DescribeTransitGatewayVpcAttachments": once, "DescribeSubnets": once,
	}, idleCalls(t, w, 1, 20))
}

func TestSharedReadChangesNothing(t *testing.T) {
	w, site := fleetOf(t, 2, func(fixtures.Site, v1alpha1.Managed) {})
	w.ExpectAWSWrites(slices.Repeat([]string{"RequestCertificate", "CreateAddon", createAttachment}, 2)...)

	// Only a read of both VPCs at once sees the blue and the green subnets swapped.
	subnets, other := site.Snapshot().Subnets, map[string]string{"blue": "green", "green": "blue"}
	var oneAtATime sync.Mutex
	var swaps atomic.Int64
	swap := func(call awssim.Call) {
		for _, subnet := range subnets {
			if len(call.Params.List("Filter.1.Value")) == 2 && call.Operation == "DescribeSubnets" {
				_ = site.EditSubnet(subnet.ID, func(s *awssim.Subnet) { s.Tags["set"] = other[s.Tags["set"]] }) // It exists.
				swaps.Add(1)
			}
		}
	}
	w.ExpectSilence()
	writes := len(w.Writes())
	remove := w.AWS.AddHook(awssim.Hook{
		Before: func(call awssim.Call) awssim.Verdict {
			oneAtATime.Lock()
			swap(call)
			return awssim.Proceed
		},
		After: func(call awssim.Call) awssim.Verdict {
			swap(call)
			oneAtATime.Unlock()
			return awssim.Proceed
		},
	})
	w.Eventually(func() error { return equal("whether a read was shared", true, swaps.Load() > 0) })
	w.Polls(2)
	w.Step(time.Minute)
	w.ExpectAWSWrites()
	expectEqual(t, "the writes to Kubernetes, as of a memory", nil, w.Writes()[writes:])
	remove()
	w.Polls(3)
}

func TestReadsAreNotSharedAcrossCredentials(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	site, key := fixtures.NewSite(w.AWS, awssim.Account, "us-east-1"), w.AWS.AddKey(awssim.Account, awssim.Credentials{})
	harness.Apply(w, harness.CredentialsSecret("team", key))
	theirs := site.NewAttachment("theirs")
	theirs.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: "ClusterProviderConfig", Name: harness.Apply(w, w.ClusterConfig(w.Name("team"), "team")).Name()})
	ids := map[string]string{
		awssim.AccessKeyID: harness.Apply(w, site.NewAttachment("ours")).Settle().Status.AtProvider.ID,
		key.AccessKeyID:    harness.Apply(w, theirs).Settle().Status.AtProvider.ID,
	}
	w.Polls(5)

	asked := map[string]string{}
	for _, call := range w.AWS.Calls(awssim.Filter{}) {
		if call.Params["Filter.1.Name"] == "transit-gateway-attachment-id" {
			asked[call.AccessKey] = strings.Join(call.Params.List("Filter.1.Value"), " ")
		}
	}
	expectEqual(t, "the IDs in each key's shared read", ids, asked)
}

func TestOthersSecretsAreNotCached(t *testing.T) {
	c := issuedCertificate(t, "spec: {writeConnectionSecretToRef: {name: connection}}")
	c.UseManager()
	c.edit("exportTo: {secretName: tls}")
	c.settle("ExportCertificate")

	asked := sets.New[bool]()
	for _, r := range c.Requests() {
		if r.Resource == "secrets" && (r.Verb == "list" || r.Verb == "watch") {
			asked.Insert(r.MetadataOnly)
		}
	}
	expectEqual(t, "whether lists and watches of Secrets are for metadata only", sets.New(true), asked)
}

func TestPollsAreQuickOnlyWhileAWSIsBusy(t *testing.T) {
	waiting := newAttachmentStory(t, harness.WithManager())
	rarely := "metadata: {annotations: {" + meta.AnnotationKeyPollInterval + ": " + yearly + "}}"
	waiting.apply(rarely, waiting.shareGateway())
	waiting.expectFalse(xpv2.TypeReady, ec2v1alpha1.ReasonPendingAcceptance)
	harness.ApplyYAML[*acmv1alpha1.Certificate](waiting.World, waiting.Merged(example(t, "certificate/public.yaml"), rarely)).
		WaitFor(xpv2.TypeReady, corev1.ConditionFalse, acmv1alpha1.ReasonPendingValidation)

	release := waiting.AWS.Hold(awssim.AddonCreation)
	busy := harness.ApplyYAML[*eksv1alpha1.Addon](waiting.World, waiting.Merged(example(t, "addon/vpc-cni.yaml"), rarely))
	busy.Wait(func(live *eksv1alpha1.Addon) error { return equal("state", "CREATING", live.Status.AtProvider.Status) })
	waiting.AWS.ResetCalls()
	release()
	busy.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
	if calls := waiting.AWS.Count(awssim.Filter{Service: awssim.EC2}); calls > 1 {
		t.Errorf("an attachment that waits for a person caused %d calls, beyond the one look after its create", calls)
	}
	if calls := waiting.AWS.Count(awssim.Filter{Service: awssim.ACM}); calls > 0 {
		t.Errorf("a certificate that waits for its DNS records caused %d calls", calls)
	}
}
