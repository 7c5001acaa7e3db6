package harness

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
)

// Logs returns all that the provider has logged, debug lines included, across restarts.
func (w *World) Logs() string { return w.logs.String() }

// Events returns the events in the world's namespace, oldest first. An event
// that was sent again appears once, with a Count above 1. Events are sent in the
// background, so wait for one that must come: see Object.WaitForEvent.
func (w *World) Events() []corev1.Event {
	w.t.Helper()
	list := &corev1.EventList{}
	w.must(w.Client.List(w.ctx, list, client.InNamespace(w.Namespace)))
	slices.SortFunc(list.Items, func(a, b corev1.Event) int { return cmp.Compare(versionOf(&a), versionOf(&b)) })
	return append(w.events.all(), list.Items...)
}

// A Sample is one series of a metric.
type Sample struct {
	Labels map[string]string
	// Value is that of a counter or gauge, or a histogram's count.
	Value float64
}

// Metrics returns the series of one of the running provider's metrics. In process
// that leaves out controller-runtime's own, which all worlds share.
func (w *World) Metrics(name string) []Sample {
	w.t.Helper()
	var samples []Sample
	for _, family := range w.gather() {
		if family.GetName() != name {
			continue
		}
		for _, m := range family.GetMetric() {
			s := Sample{
				Labels: map[string]string{},
				Value:  m.GetCounter().GetValue() + m.GetGauge().GetValue() + float64(m.GetHistogram().GetSampleCount()),
			}
			for _, label := range m.GetLabel() {
				s.Labels[label.GetName()] = label.GetValue()
			}
			samples = append(samples, s)
		}
	}
	return samples
}

// Metric returns the sum of a metric's series that have all the given labels,
// each as "name=value". With no such series it is 0.
func (w *World) Metric(name string, labels ...string) float64 {
	w.t.Helper()
	var sum float64
	for _, s := range w.Metrics(name) {
		differs := func(label string) bool {
			key, value, _ := strings.Cut(label, "=")
			return s.Labels[key] != value
		}
		if !slices.ContainsFunc(labels, differs) {
			sum += s.Value
		}
	}
	return sum
}

// MetricNames returns the names of the running provider's metrics that have a series.
func (w *World) MetricNames() sets.Set[string] {
	w.t.Helper()
	names := sets.New[string]()
	for _, family := range w.gather() {
		names.Insert(family.GetName())
	}
	return names
}

func (w *World) gather() []*dto.MetricFamily {
	w.t.Helper()
	var families []*dto.MetricFamily
	for _, p := range w.providers {
		gathered, err := p.metrics.Gather()
		w.must(err)
		families = append(families, gathered...)
	}
	for _, p := range w.sandbox.Providers() {
		page, err := binary.Fetch(w.ctx, p.MetricsURL)
		w.must(err)
		parser := expfmt.NewTextParser(model.UTF8Validation)
		parsed, err := parser.TextToMetricFamilies(strings.NewReader(page))
		w.must(err)
		for _, family := range parsed {
			families = append(families, family)
		}
	}
	return families
}

// A logBuffer can be written and read at the same time.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// Kubectl runs kubectl as an administrator in the world's namespace, and returns its output.
func (w *World) Kubectl(args ...string) (string, error) {
	defer w.snapshot.forget()
	return w.ControlPlane.Kubectl(w.ctx, nil, append([]string{"--namespace=" + w.Namespace}, args...)...)
}

// Shell runs a script that calls kubectl as an administrator, and returns its output.
func (w *World) Shell(script string) (string, error) {
	defer w.snapshot.forget()
	return w.ControlPlane.Shell(w.ctx, script)
}
