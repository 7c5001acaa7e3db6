package e2e

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// A laggingWorld can keep back what the provider's watches of a kind have to tell.
type laggingWorld struct {
	kindWorld

	gate *sync.RWMutex
}

// newLaggingWorld has a hand on the watches that select a shard, or else on those that do not.
func newLaggingWorld(t *testing.T, kind managedKind, ofShards bool, o ...harness.Option) laggingWorld {
	t.Helper()
	t.Parallel()
	w := laggingWorld{kindWorld{exampleWorld(t, append(o, harness.WithManager(), harness.WithoutProvider())...), kind, t}, &sync.RWMutex{}}
	w.Intercept(func(r harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		answer, err := send()
		if err == nil && r.Verb == "watch" && r.Resource == strings.ToLower(kind.name)+"s" && answer.Request.URL.Query().Has("labelSelector") == ofShards {
			answer.Body = gatedBody{ReadCloser: answer.Body, gate: w.gate}
		}
		return answer, err
	})
	w.StartProvider()
	return w
}

// lag lasts until catchUp, or the end of the test.
func (w laggingWorld) lag() (catchUp func()) {
	w.gate.Lock()
	catchUp = sync.OnceFunc(w.gate.Unlock)
	w.t.Cleanup(catchUp)
	return catchUp
}

// createdUnseen returns an object of which the watches show nothing after its create.
func (w laggingWorld) createdUnseen(patches ...string) (_ *harness.Object[v1alpha1.Managed], catchUp func()) {
	w.t.Helper()
	arrived, answer := holdAnswer(w.World, w.create)
	mg := w.apply(patches...)
	arrived()
	catchUp = w.lag()
	answer()
	mg.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
	return mg, catchUp
}

// awaitReconciles waits for those of the first shard, which Polls would not count.
func (w laggingWorld) awaitReconciles(n int) {
	w.t.Helper()
	n += w.Reconciles(w.name)
	w.Eventually(func() error { return equal("enough reconciles", true, w.Reconciles(w.name) >= n) })
}

type gatedBody struct {
	io.ReadCloser

	gate *sync.RWMutex
}

func (b gatedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.gate.RLock()
	defer b.gate.RUnlock()
	return n, err
}

func TestWatchThatHangsStopsNoObject(t *testing.T) {
	w := newLaggingWorld(t, managedKinds[0], false)
	mg, catchUp := w.createdUnseen()
	name := mg.ExternalName()
	mg.Replace()
	mg.Wait(func(live v1alpha1.Managed) error { return equal("finalizers", 1, len(live.GetFinalizers())) })
	catchUp()
	expectEqual(t, "the resource", name, mg.Settle().GetObservedID())
	w.ExpectAWSWrites(w.create)
}

func TestShardLeavesAnObjectThatOnlyItsCacheHas(t *testing.T) {
	w := newLaggingWorld(t, managedKinds[1], true, twoShards)
	mg, catchUp := w.createdUnseen(inShard("a"))
	mg.Merge(inShard("none"))
	w.awaitReconciles(2)
	must(t, w.destroy(w.AWS, mg.ExternalName()))
	for range 5 {
		w.Clock.Step(time.Minute)
		w.awaitReconciles(3)
	}
	catchUp()
	w.ExpectAWSWrites(w.create)
}

func TestOwnerThatAShardIsYetToSeeIsAnOwner(t *testing.T) {
	w := newLaggingWorld(t, managedKinds[0], false, twoShards)
	// This makes shard b watch the whole kind.
	foreign, err := w.seed(w.AWS, map[string]string{v1alpha1.TagKeyUID: foreignUID})
	must(t, err)
	w.apply("metadata: {name: observer}", inShard("b"), externalNamePatch(foreign), "spec: {managementPolicies: [Observe]}").
		WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")

	catchUp := w.lag()
	owner := w.apply(inShard("a"))
	owner.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, "")
	second := w.apply("metadata: {name: second}", inShard("b"), externalNamePatch(owner.ExternalName()), forProvider("tags: {team: b}"))
	w.Config.Wait(func(live *v1alpha1.ClusterProviderConfig) error { return equal("users", 3, live.GetUsers()) })
	tagged, enough := func() bool { return w.AWS.Count(awssim.Filter{Operation: w.tag}) > 0 }, w.Reconciles(w.name)+10
	w.Eventually(func() error {
		return equal("ten more polls of the owner", true, w.Reconciles(w.name) >= enough || tagged())
	})
	if tagged() {
		t.Fatal("the second object has taken the resource over")
	}

	catchUp()
	w.expectSteadyFailure(second, v1alpha1.ReasonOwnedByAnother, owner.Name())
	w.ExpectAWSWrites(w.create)
}
