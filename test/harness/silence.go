package harness

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

const (
	// silentPolls includes a tenth poll, at which the provider reads more than usual.
	silentPolls = 10

	// restRounds is how many rounds of polls the provider gets to finish saving
	// what the story's last step led to.
	restRounds = 5

	// silentTime outlasts the provider's first pause before it repeats a write.
	silentTime = 2 * time.Minute
)

// ExpectSilence is the check that ends every test. It may also be called midway.
// It starts the provider if none is running.
//
// From its start on, AWS must get no write. The provider may finish saving status
// and events; then, over ten further polls, it must send the API server no write
// request at all. If every resource is settled, two minutes pass meanwhile. (If one
// is not, a retry would be due by then, so the clock stays.) Each spec's generation
// must be the one that the test's edits led to, and the simulator must have seen no
// call that it does not model, and no denial by a policy that the story does not expect.
func (w *World) ExpectSilence() {
	w.t.Helper()
	awsBefore := len(w.awsWrites.since(0))
	if !w.hasProvider() {
		w.StartProvider()
	}
	w.comeToRest()

	before := len(w.Writes())
	if w.allSettled() == nil {
		w.Clock.Step(silentTime)
	}
	w.Polls(silentPolls)

	if writes := w.awsWrites.since(awsBefore); len(writes) > 0 {
		w.t.Errorf("not silent: AWS got writes: %v", writes)
	}
	if writes := w.Writes()[before:]; len(writes) > 0 {
		w.t.Errorf("not silent: the API server got writes: %v", writes)
	}
	for _, call := range w.AWS.Unmodelled() {
		w.t.Errorf("the simulator does not model a call to %s: %s", call.Operation, call.ErrorMessage)
	}
	w.must(w.unexpectedDenials())
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, mg := range w.Managed() {
		w.checkGeneration(mg)
	}
}

// comeToRest returns after a round of polls with no write, or else after restRounds.
func (w *World) comeToRest() {
	w.t.Helper()
	for range restRounds {
		before := len(w.Writes())
		w.Polls(2)
		if w.driver() == nil {
			w.Eventually(w.caughtUp)
		}
		if len(w.Writes()) == before {
			return
		}
	}
}

// caughtUp returns nil once the work that no poll waits for is done: a write in
// flight, and each config's count of users and its Ready.
func (w *World) caughtUp() error {
	w.t.Helper()
	usages, local, cluster := &v1alpha1.ProviderConfigUsageList{}, &v1alpha1.ProviderConfigList{}, &v1alpha1.ClusterProviderConfigList{}
	w.must(errors.Join(
		w.Client.List(w.ctx, usages, client.InNamespace(w.Namespace)),
		w.Client.List(w.ctx, local, client.InNamespace(w.Namespace)),
		w.Client.List(w.ctx, cluster, client.MatchingLabels{labelWorld: w.Namespace}),
	))
	users := map[xpv2.ProviderConfigReference]int64{}
	for _, usage := range usages.Items {
		if usage.Labels[xpv2.LabelKeyProviderName] != "" {
			users[usage.ProviderConfigReference]++
		}
	}
	var errs []error
	check := func(config v1alpha1.Config) {
		got, ready := config.GetUsers(), config.GetCondition(xpv2.TypeReady)
		if want := users[xpv2.ProviderConfigReference{Kind: kindOf(config), Name: config.GetName()}]; got != want {
			errs = append(errs, fmt.Errorf("%s has %d usages, but its status counts %d", describe(config), want, got))
		} else if len(config.GetFinalizers()) == 0 {
			errs = append(errs, fmt.Errorf("%s has no finalizer", describe(config)))
		} else if w.providers != nil && ready.ObservedGeneration != config.GetGeneration() {
			// A binary may be of a release whose configs have no Ready.
			errs = append(errs, fmt.Errorf("the Ready of %s is out of date", describe(config)))
		}
	}
	for _, config := range local.Items {
		check(&config)
	}
	for _, config := range cluster.Items {
		check(&config)
	}
	if w.traffic.isWriting() {
		errs = append(errs, errors.New("the provider is writing to the API server"))
	}
	return errors.Join(errs...)
}

// checkGeneration needs w.mu.
func (w *World) checkGeneration(mg client.Object) {
	w.t.Helper()
	if want := w.generations[mg.GetUID()]; mg.GetGeneration() != want {
		w.t.Errorf("the spec of %s was written, and not through the harness: the test's edits led to generation %d, but it has %d",
			describe(mg), want, mg.GetGeneration())
	}
}

// ExpectAWSWrites checks the attempts to write that AWS has got since the last such
// check: exactly these operations, in any order. With no argument it expects none.
// It waits for that many to arrive, and then for two polls in case there are more.
// The clock stays where it is. For parameters and reads, see w.AWS.Calls.
func (w *World) ExpectAWSWrites(operations ...string) {
	w.t.Helper()
	writes := &w.awsWrites
	w.Eventually(func() error {
		if got := writes.since(writes.checked); len(got) < len(operations) {
			return fmt.Errorf("want the AWS writes %v, got %v", operations, got)
		}
		return nil
	})
	if w.hasProvider() {
		w.Polls(2)
	}
	got := writes.since(writes.checked)
	writes.checked += len(got)
	if !cmp.Equal(slices.Sorted(slices.Values(operations)), slices.Sorted(slices.Values(got)), cmpopts.EquateEmpty()) {
		w.t.Fatalf("want the AWS writes %v, got %v", operations, got)
	}
}

// awsWrites is kept apart from the simulator's log, which a test may reset.
type awsWrites struct {
	// checked is how many of them ExpectAWSWrites has seen.
	checked int

	mu         sync.Mutex
	operations []string
}

func (a *awsWrites) record(call awssim.Call) awssim.Verdict {
	if call.Mutates {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.operations = append(a.operations, call.Operation)
	}
	return awssim.Proceed
}

func (a *awsWrites) since(n int) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.operations[n:])
}
