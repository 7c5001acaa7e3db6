package expiring

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/wait"
)

// SweepInterval is how often a running Sweeper sweeps.
const SweepInterval = time.Minute

// A Sweepable is any cache whose entries could outlive the objects that needed them.
type Sweepable interface {
	// Sweep drops the entries that are no longer needed, and returns how many remain.
	Sweep() int
}

// A Sweeper sweeps the provider's caches, and reports their sizes as a metric.
type Sweeper struct {
	entries *prometheus.GaugeVec

	mu     sync.Mutex
	caches map[string]Sweepable
}

// NewSweeper returns a Sweeper that has no caches yet.
func NewSweeper(registry prometheus.Registerer) (*Sweeper, error) {
	s := &Sweeper{caches: map[string]Sweepable{}, entries: prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "steady_cache_entries", Help: "Entries in each cache of answers from AWS or of Secrets, counted once a minute.",
	}, []string{"cache"})}
	if err := registry.Register(s.entries); err != nil {
		return nil, fmt.Errorf("cannot register the metric of the caches: %w", err)
	}
	return s, nil
}

// Add adds a cache, under the name by which the metric reports it.
func (s *Sweeper) Add(name string, cache Sweepable) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.caches[name] = cache
	s.entries.WithLabelValues(name).Set(0)
}

// Sweep sweeps each cache once.
func (s *Sweeper) Sweep() {
	s.mu.Lock()
	caches := maps.Clone(s.caches)
	s.mu.Unlock()
	for name, cache := range caches {
		s.entries.WithLabelValues(name).Set(float64(cache.Sweep()))
	}
}

// Start implements manager.Runnable. It sweeps until the context ends.
func (s *Sweeper) Start(ctx context.Context) error {
	wait.Until(s.Sweep, SweepInterval, ctx.Done())
	return nil
}
