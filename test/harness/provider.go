package harness

import (
	"context"
	"fmt"
	"maps"

	"github.com/go-logr/logr/funcr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
)

// An inProcess is a provider that runs inside the test process.
type inProcess struct {
	// shard is nil if it has all resources.
	shard   labels.Selector
	metrics *prometheus.Registry
	polls   *pollCounter
	// driver is nil if the provider runs under a manager.
	driver *driver
	cancel context.CancelFunc
	done   chan error
}

// StartProvider starts the provider in this process, with empty caches
// and metrics, once for each shard. New does so, unless it is given WithoutProvider.
func (w *World) StartProvider() {
	w.t.Helper()
	if w.providers != nil {
		w.t.Fatal("the provider is running already")
	}
	if w.shards == nil {
		w.startShard(nil)
	}
	for _, text := range w.shards {
		shard, err := labels.Parse(text)
		w.must(err)
		w.startShard(shard)
	}
}

func (w *World) startShard(shard labels.Selector) {
	w.t.Helper()
	p := &inProcess{shard: shard, metrics: prometheus.NewRegistry(), polls: newPollCounter(), done: make(chan error, 1)}
	log := funcr.New(func(prefix, args string) { fmt.Fprintln(w.logs, prefix, args) }, funcr.Options{Verbosity: 1})
	env := maps.Clone(w.env)

	mo, err := controller.ManagerOptions(shard)
	w.must(err)
	mo.Logger = log
	mo.Metrics.BindAddress = "0"
	mo.HealthProbeBindAddress = "0"
	mo.Controller.SkipNameValidation = new(true)
	newClient := mo.NewClient
	if newClient == nil {
		newClient = client.New
	}
	mo.NewClient = func(config *rest.Config, o client.Options) (client.Client, error) {
		c, err := newClient(config, o)
		return countingClient{Client: c, polls: p.polls}, err
	}

	o := controller.Options{
		Log:              log,
		Clock:            w.Clock,
		Timers:           clock.RealClock{},
		Metrics:          p.metrics,
		Poll:             pollInterval,
		MaxReconcileRate: 100,
		Shard:            shard,
		Version:          "test",
		Getenv:           func(name string) string { return env[name] },
	}
	if !w.withManager {
		o.Timers, o.Poll = hurriedClock{w.Clock}, directPoll
	}
	for _, change := range w.options {
		change(&o)
	}

	var ctx context.Context
	ctx, p.cancel = context.WithCancel(w.ctx)
	if w.withManager {
		mgr, err := controller.NewManager(w.providerConfig(), mo)
		w.must(err)
		w.must(controller.Setup(mgr, o))
		go func() { p.done <- mgr.Start(ctx) }()
	} else {
		w.startDriver(ctx, p, mo, o)
	}
	w.providers = append(w.providers, p)
}

// UseManager is WithManager from here on. It restarts a provider that runs without one.
func (w *World) UseManager() {
	w.t.Helper()
	if w.withManager = true; w.driver() != nil {
		w.RestartProvider()
	}
}

// has reports whether a resource is the provider's to reconcile.
func (p *inProcess) has(mg client.Object) bool {
	return p.shard == nil || p.shard.Matches(labels.Set(mg.GetLabels()))
}

// StopProvider shuts the in-process provider down, as SIGTERM would, and waits
// until it has gone. It does nothing if none is running.
func (w *World) StopProvider() {
	w.t.Helper()
	for _, p := range w.providers {
		p.cancel()
	}
	for _, p := range w.providers {
		if err := <-p.done; err != nil {
			w.t.Errorf("the provider ended with an error: %v", err)
		}
	}
	w.providers = nil
}

// RestartProvider replaces the in-process provider with one that remembers nothing.
func (w *World) RestartProvider() {
	w.t.Helper()
	w.StopProvider()
	w.StartProvider()
}

// GrantTargetAccess lets the provider of a world made WithoutTargetAccess read
// other providers' kinds.
func (w *World) GrantTargetAccess() {
	w.t.Helper()
	Apply(w, binding(groupTargetReaders, "User", w.Namespace))
}

// providerConfig is the provider's own way to the API server.
func (w *World) providerConfig() *rest.Config {
	w.t.Helper()
	config, err := w.ControlPlane.User(w.Namespace, w.groups...)
	w.must(err)
	config.Wrap(w.traffic.wrap)
	return config
}
