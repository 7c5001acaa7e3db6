package harness

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// pollInterval is that of an in-process provider under a manager. It passes on the real clock.
const pollInterval = 100 * time.Millisecond

// These are the pauses between two looks that cost much CPU: at a binary's metrics, and at the list
// of all resources.
const (
	scrapeInterval = 250 * time.Millisecond
	relistInterval = time.Second
)

// Polls waits until each managed resource has been through n further whole
// reconciles that saw all the test's edits to it. Use it before asserting that
// something did not happen. It passes over resources that are paused or have a
// poll-interval annotation.
func (w *World) Polls(n int) {
	w.t.Helper()
	if d := w.driver(); d != nil {
		// An object that was edited is reconciled at once, and again at each of its polls.
		w.Run(time.Duration(n+1) * d.poll)
		return
	}
	switch polled := w.polled(); {
	case len(polled) == 0:
		// Nothing can be counted, so give a provider that wrongly polls the time to.
		time.Sleep(time.Duration(n) * pollInterval)
	case w.providers != nil:
		w.pollsInProcess(polled, n)
	case w.hasProvider():
		w.pollsOfBinaries(n)
	default:
		w.t.Fatal("cannot wait for polls: no provider is running")
	}
}

// pollsInProcess waits for n+1 beginnings, since the last proves that the one
// before it has ended.
func (w *World) pollsInProcess(polled []v1alpha1.Managed, n int) {
	w.t.Helper()
	for _, p := range w.providers {
		p.polls.reset(polled)
	}
	behind := func(mg v1alpha1.Managed) bool {
		return slices.ContainsFunc(w.providers, func(p *inProcess) bool { return p.has(mg) && p.polls.below(mg, n+1) })
	}
	listAt := time.Now().Add(time.Duration(n+2)*pollInterval + relistInterval)
	w.Eventually(func() error {
		if time.Now().After(listAt) {
			// A resource that is this late may have gone, or have been paused.
			polled, listAt = w.polled(), time.Now().Add(relistInterval)
		}
		if i := slices.IndexFunc(polled, behind); i >= 0 {
			return fmt.Errorf("%s has not been polled %d more times", describe(polled[i]), n)
		}
		return nil
	})
}

// Reconciles returns how many reconciles of a kind the first in-process provider has begun.
func (w *World) Reconciles(kind string) int {
	p := w.providers[0].polls
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.totals[kind]
}

// pollsOfBinaries can see only each kind's total, in the metrics.
func (w *World) pollsOfBinaries(n int) {
	w.t.Helper()
	reconciles := func() map[string]int {
		totals := map[string]int{}
		for _, s := range w.Metrics("controller_runtime_reconcile_total") {
			totals[strings.ToLower(s.Labels["controller"])] += int(s.Value)
		}
		return totals
	}
	before := reconciles()
	w.Eventually(func() error {
		time.Sleep(scrapeInterval)
		missing := map[string]int{}
		for _, mg := range w.polled() {
			missing[strings.ToLower(kindOf(mg))] += n + 1
		}
		now := reconciles()
		for kind, count := range missing {
			for name := range now {
				if strings.Contains(name, kind) {
					count -= now[name] - before[name]
				}
			}
			if count > 0 {
				return fmt.Errorf("each %s has not been polled %d more times", kind, n)
			}
		}
		return nil
	})
}

// Managed returns all of the world's managed resources.
func (w *World) Managed() []v1alpha1.Managed {
	w.t.Helper()
	all, err := fixtures.ListManaged(w.ctx, w.managedReader(), w.Client.Scheme(), w.Namespace)
	w.must(err)
	return all
}

// polled returns the managed resources that are reconciled at every poll.
func (w *World) polled() []v1alpha1.Managed {
	w.t.Helper()
	var polled []v1alpha1.Managed
	for _, mg := range w.Managed() {
		_, ownInterval := mg.GetAnnotations()[meta.AnnotationKeyPollInterval]
		if !ownInterval && !meta.IsPaused(mg) && len(mg.GetManagementPolicies()) > 0 {
			polled = append(polled, mg)
		}
	}
	return polled
}

// A pollCounter counts the reconciles that have begun since a reset, and that saw
// at least the version of that time, and of the provider's writes since.
type pollCounter struct {
	mu     sync.Mutex
	counts map[types.UID]*pollCount
	// totals are by kind, and are never reset.
	totals map[string]int
}

type pollCount struct {
	version uint64
	begun   int
}

func newPollCounter() *pollCounter {
	return &pollCounter{counts: map[types.UID]*pollCount{}, totals: map[string]int{}}
}

func (p *pollCounter) reset(all []v1alpha1.Managed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.counts)
	for _, mg := range all {
		p.counts[mg.GetUID()] = &pollCount{version: versionOf(mg)}
	}
}

func (p *pollCounter) begin(o client.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.totals[kindOf(o)]++
	if c := p.counts[o.GetUID()]; c != nil && versionOf(o) >= c.version {
		c.begun++
	}
}

// wrote leaves out the reconciles that only wait for the cache to have a write.
func (p *pollCounter) wrote(o client.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.counts[o.GetUID()]; c != nil {
		c.version = max(c.version, versionOf(o))
	}
}

// below reports whether a resource is being counted, and has not reached n.
func (p *pollCounter) below(mg v1alpha1.Managed, n int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.counts[mg.GetUID()]
	return c != nil && c.begun < n
}

func versionOf(o client.Object) uint64 {
	version, _ := strconv.ParseUint(o.GetResourceVersion(), 10, 64) // With etcd it is always a number.
	return version
}

// A countingClient sees the one Get with which each reconcile begins, and its patches.
type countingClient struct {
	client.Client

	polls *pollCounter
}

func (c countingClient) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	err := c.Client.Get(ctx, key, o, opts...)
	if _, managed := o.(v1alpha1.Managed); managed && err == nil {
		c.polls.begin(o)
	}
	return err
}

func (c countingClient) Patch(ctx context.Context, o client.Object, patch client.Patch, opts ...client.PatchOption) error {
	defer c.polls.wrote(o)
	return c.Client.Patch(ctx, o, patch, opts...)
}

func (c countingClient) Status() client.SubResourceWriter {
	return countingStatusWriter{SubResourceWriter: c.Client.Status(), polls: c.polls}
}

type countingStatusWriter struct {
	client.SubResourceWriter

	polls *pollCounter
}

func (w countingStatusWriter) Patch(ctx context.Context, o client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	defer w.polls.wrote(o)
	return w.SubResourceWriter.Patch(ctx, o, patch, opts...)
}
