package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const scrapeTimeout = 5 * time.Second

// Metrics are the metrics about managed resources.
type Metrics struct {
	registry      prometheus.Registerer
	runtime       *managed.MRMetricRecorder
	state         *statemetrics.MRStateMetrics
	stateInterval time.Duration
}

// NewMetrics registers the runtime's metrics. Its counts of resources are taken
// once in each stateInterval, or never if that is zero.
func NewMetrics(registry prometheus.Registerer, stateInterval time.Duration) (*Metrics, error) {
	m := &Metrics{registry: registry, runtime: managed.NewMRMetricRecorder(), state: statemetrics.NewMRStateMetrics(), stateInterval: stateInterval}
	if err := errors.Join(registry.Register(m.runtime), registry.Register(m.state)); err != nil {
		return nil, fmt.Errorf("cannot register the runtime's metrics: %w", err)
	}
	return m, nil
}

// A Gauge is computed from the cached objects of a kind at each scrape, so that it
// is never stale and needs no cleaning up.
type Gauge struct {
	Desc *prometheus.Desc
	// Of is an object of the kind.
	Of client.Object
	// Measure must not modify the objects.
	Measure func(objects []resource.Managed, report func(value float64, labels ...string))
}

// Serve serves a gauge once this replica is the leader, so that alerts fire once.
func (m *Metrics) Serve(mgr manager.Manager, gauge Gauge) error {
	return mgr.Add(manager.RunnableFunc(func(context.Context) error {
		return m.registry.Register(gaugeCollector{gauge: gauge, cache: mgr.GetCache()})
	}))
}

func (m *Metrics) follow(mgr manager.Manager, kind schema.GroupVersionKind, of client.Object) error {
	if m.stateInterval > 0 {
		if err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			wait.UntilWithContext(ctx, func(ctx context.Context) { m.countState(ctx, mgr.GetCache(), kind, of) }, m.stateInterval)
			return nil
		})); err != nil {
			return fmt.Errorf("cannot count resources: %w", err)
		}
	}
	serve := func(name, help string, labels []string, measure func([]resource.Managed, func(float64, ...string))) error {
		return m.Serve(mgr, Gauge{Desc: prometheus.NewDesc(name, help, labels, prometheus.Labels{"kind": kind.Kind}), Of: of, Measure: measure})
	}
	return errors.Join(
		serve("steady_held_resources", "Managed resources whose Synced condition is False, by its reason.", []string{"reason"}, countFalse(xpv2.TypeSynced)),
		serve("steady_not_ready_resources", "Managed resources whose Ready condition is False, by its reason.", []string{"reason"}, countFalse(xpv2.TypeReady)),
		serve("steady_resource_condition_false", "1 for each managed resource whose Synced or Ready condition is False.",
			[]string{"namespace", "name", "condition", "reason"}, listFalse),
		serve("steady_warnings", "Entries in status.warnings, by their reason.", []string{"reason"}, countWarnings),
	)
}

// countState does the work of the runtime's recorder, which would keep a copy of every object.
func (m *Metrics) countState(ctx context.Context, from cache.Informers, kind schema.GroupVersionKind, of client.Object) {
	objects, full := cached(ctx, from, of)
	if !full {
		return
	}
	labels := prometheus.Labels{"gvk": kind.String()}
	m.state.Exists.With(labels).Set(float64(len(objects)))
	for t, gauge := range map[xpv2.ConditionType]*prometheus.GaugeVec{xpv2.TypeReady: m.state.Ready, xpv2.TypeSynced: m.state.Synced} {
		var count float64
		for _, mg := range objects {
			if mg.GetCondition(t).Status == corev1.ConditionTrue {
				count++
			}
		}
		gauge.With(labels).Set(count)
	}
}

func countFalse(t xpv2.ConditionType) func([]resource.Managed, func(float64, ...string)) {
	return func(objects []resource.Managed, report func(float64, ...string)) {
		counts := map[xpv2.ConditionReason]float64{}
		for _, mg := range objects {
			if c := mg.GetCondition(t); c.Status == corev1.ConditionFalse {
				counts[c.Reason]++
			}
		}
		for reason, count := range counts {
			report(count, string(reason))
		}
	}
}

func listFalse(objects []resource.Managed, report func(float64, ...string)) {
	for _, mg := range objects {
		for _, t := range []xpv2.ConditionType{xpv2.TypeSynced, xpv2.TypeReady} {
			if c := mg.GetCondition(t); c.Status == corev1.ConditionFalse {
				report(1, mg.GetNamespace(), mg.GetName(), string(t), string(c.Reason))
			}
		}
	}
}

func countWarnings(objects []resource.Managed, report func(float64, ...string)) {
	counts := map[xpv2.ConditionReason]float64{}
	for _, object := range objects {
		if mg, ok := object.(v1alpha1.Managed); ok {
			for _, warning := range mg.GetManagedStatus().Warnings {
				counts[warning.Reason]++
			}
		}
	}
	for reason, count := range counts {
		report(count, string(reason))
	}
}

type gaugeCollector struct {
	gauge Gauge
	cache cache.Informers
}

func (c gaugeCollector) Describe(out chan<- *prometheus.Desc) { out <- c.gauge.Desc }

func (c gaugeCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	// While the cache is filling, an error here would fail the whole scrape.
	objects, _ := cached(ctx, c.cache, c.gauge.Of)
	c.gauge.Measure(objects, func(value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(c.gauge.Desc, prometheus.GaugeValue, value, labels...)
	})
}

// cached returns the cache's own objects of a kind, for readers that only count: a list would
// copy them. It waits for the cache to be full, and reports whether it is.
func cached(ctx context.Context, from cache.Informers, of client.Object) (_ []resource.Managed, full bool) {
	informer, err := from.GetInformer(ctx, of)
	shared, ok := informer.(toolscache.SharedInformer)
	if err != nil || !ok || !shared.HasSynced() {
		return nil, false
	}
	var objects []resource.Managed
	for _, item := range shared.GetStore().List() {
		if mg, ok := item.(resource.Managed); ok {
			objects = append(objects, mg)
		}
	}
	return objects, true
}
