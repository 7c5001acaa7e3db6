package e2e

import (
	"net/http"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// twoShards overlap in the label value both, and leave out the value none.
var twoShards = harness.WithShards("shard notin (b, none)", "shard in (b, both)")

func inShard(name string) string { return "metadata: {labels: {shard: " + name + "}}" }

// holdAnswer lets AWS apply the next call to an operation, and keeps its answer back until release.
func holdAnswer(w *harness.World, operation string) (arrived, release func()) {
	w.UseManager()
	var held atomic.Bool
	released := make(chan struct{})
	w.AWS.AddHook(awssim.Hook{After: func(call awssim.Call) awssim.Verdict {
		if call.Operation == operation && held.CompareAndSwap(false, true) {
			select {
			case <-released:
			case <-time.After(time.Minute): // The test has failed, and must be able to end.
			}
		}
		return awssim.Proceed
	}})
	return func() {
		w.Eventually(func() error { return equal("whether "+operation+" was sent", true, held.Load()) })
	}, func() { close(released) }
}

func TestOwnerInAnotherShardIsAnOwner(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		owner := w.created(inShard("a"))
		second := w.apply("metadata: {name: second}", inShard("b"), externalNamePatch(owner.ExternalName()), forProvider("tags: {team: b}"))
		w.expectSteadyFailure(second, v1alpha1.ReasonOwnedByAnother, w.Namespace+"/"+owner.Name())
		w.Config.Wait(func(live *v1alpha1.ClusterProviderConfig) error { return equal("users", 2, live.GetUsers()) })

		// Even one that no shard has.
		owner.Merge(inShard("none"))
		owner.Merge(forProvider("tags: {team: c}"))
		w.Step(time.Hour)
		w.Step(time.Hour)
		w.expectSteadyFailure(second, v1alpha1.ReasonOwnedByAnother, owner.Name())
		second.Delete()
		second.WaitGone()
		w.ExpectAWSWrites()

		w.Config.Delete()
		w.Polls(2)
		owner.Merge(inShard("b"))
		w.ExpectAWSWrites(w.tag)
		owner.Delete()
		owner.WaitGone()
		w.ExpectAWSWrites(w.remove)
		expectEqual(t, "resources", 0, len(w.Managed()))
	}, twoShards)
}

func TestHandOverInTheMiddleOfACreate(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		arrived, release := holdAnswer(w.World, w.create)
		mg := w.apply(inShard("a"))
		arrived()
		mg.Merge(inShard("b"))
		id := mg.Settle().GetObservedID()
		release()
		w.Polls(2)
		expectEqual(t, "the resource", id, mg.Settle().GetObservedID())
		w.ExpectAWSWrites(w.create)
	}, twoShards)
}

// The first shard's late record of the first renewal must not undo that of the second.
func TestHandOverInTheMiddleOfARenewal(t *testing.T) {
	c := newCertificateStory(t, twoShards)
	c.apply(inShard("a"), noFlag, forProvider("renewal: {minInterval: 0s}"))
	c.serial = c.settle("RequestCertificate").Status.AtProvider.Serial
	c.export()

	arrived, release := holdAnswer(c.World, "RenewCertificate")
	c.edit("renewal: {trigger: 1}")
	arrived()
	c.mg.Merge(inShard("b"))
	c.expectRenewal()
	c.export()
	c.edit("renewal: {trigger: 2}")
	c.expectRenewal()
	c.export()

	memory := c.mg.Get().Annotations[v1alpha1.AnnotationKeyMemory]
	release()
	// The first shard takes it up again only once its pass has ended.
	c.mg.Merge(inShard("a"))
	c.Step(time.Hour)
	expectEqual(t, "the memory", memory, c.settle().Annotations[v1alpha1.AnnotationKeyMemory])
	expectEqual(t, "renewals", 2, c.inAWS().Renewals)
}

// The first shard has read AWS for one edit, and hears back only after the second has served another.
func TestPassThatOutlastsAHandOverUndoesNothing(t *testing.T) {
	t.Parallel()
	for name, firstEdit := range map[string]string{"Write": "configurationValues: 'env: {A: old}'", "Status": "preserve: true"} {
		t.Run(name, func(t *testing.T) {
			a := newAddonStory(t, twoShards)
			a.apply(inShard("a"), "metadata: {annotations: {"+meta.AnnotationKeyPollInterval+": "+yearly+"}}")
			a.settle("CreateAddon")

			arrived, release := holdAnswer(a.World, "DescribeAddon")
			a.edit(firstEdit)
			arrived()
			a.mg.Merge(inShard("b"))
			a.configure("env: {A: new}")
			a.mg.Settle()
			updates, passes := a.AWS.Count(awssim.Filter{Mutates: true}), a.Reconciles("Addon")

			var saved atomic.Int64
			a.Intercept(func(r harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
				response, err := send()
				if r.Resource == "addons/status" && err == nil && response.StatusCode == http.StatusOK {
					saved.Add(1)
				}
				return response, err
			})
			release()
			// Back in the first shard, its next pass shows that the slow one has ended.
			a.mg.Merge(inShard("a"))
			a.Eventually(func() error { return equal("a further pass", true, a.Reconciles("Addon") > passes) })
			expectEqual(t, "writes to AWS", updates, a.AWS.Count(awssim.Filter{Mutates: true}))
			expectEqual(t, "saves of status", 0, saved.Load())
		})
	}
}

func TestOverlappingShardsCreateOnce(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) { w.created(inShard("both")) }, twoShards)
}

func TestOverlappingShardsRenewOnce(t *testing.T) {
	c := newCertificateStory(t, twoShards)
	c.apply(inShard("a"), noFlag, forProvider("renewal: {minInterval: 0s}"))
	c.serial = c.settle("RequestCertificate").Status.AtProvider.Serial
	c.mg.Merge(inShard("both"))
	for _, trigger := range []string{"1", "2", "3"} {
		c.export()
		c.edit("renewal: {trigger: " + trigger + "}")
		c.expectRenewal()
	}
}

func TestShardJudgesTheConfigsThatItSelects(t *testing.T) {
	t.Parallel()
	w := harness.New(t, twoShards)
	config := w.ClusterConfig(w.Name("other"), harness.SecretName)
	config.Labels = map[string]string{"shard": "none"}
	other := harness.Apply(w, config)
	other.Wait(func(live *v1alpha1.ClusterProviderConfig) error { return equal("finalizers", 1, len(live.Finalizers)) })
	w.Polls(3)
	expectEqual(t, "Ready", corev1.ConditionUnknown, other.Get().GetCondition(xpv2.TypeReady).Status)
	other.Merge(inShard("b"))
	other.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
}

func TestEachSelectorHasItsOwnLease(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.WithoutProvider())
	for _, selector := range []string{"shard=a,tier=gold", "tier = gold, shard = a", "shard!=a"} {
		w.StartBinary("--leader-election", "--watch-label-selector="+selector)
	}
	w.Eventually(func() error {
		leases := &coordinationv1.LeaseList{}
		must(t, w.Client.List(t.Context(), leases, client.InNamespace(w.Namespace)))
		return equal("leases, leaders and candidates", []int{2, 2, 3},
			[]int{len(leases.Items), int(w.Metric("leader_election_master_status")), len(w.Metrics("leader_election_master_status"))})
	})

	out, err := exec.CommandContext(t.Context(), harness.BinaryPath(t), "--watch-label-selector=shard in a").CombinedOutput()
	if err == nil {
		t.Error("want a malformed selector to be refused")
	}
	expectMentions(t, string(out), "--watch-label-selector", "expected: '('")
}
