package awsclient

import (
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	resultSuccess   = "success"
	resultError     = "error"
	resultThrottled = "throttled"
)

// metrics count requests as AWS's quotas do: a retry is another call.
type metrics struct {
	calls     *prometheus.CounterVec
	throttles *prometheus.CounterVec
	duration  *prometheus.HistogramVec
}

func newMetrics(r prometheus.Registerer) (*metrics, error) {
	m := &metrics{
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "steady_aws_calls_total",
			Help: "Requests to AWS, retries included, by result: success, error or throttled.",
		}, []string{"service", "operation", "result"}),
		throttles: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "steady_aws_throttles_total",
			Help: "Requests that AWS throttled.",
		}, []string{"service", "operation"}),
		duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "steady_aws_call_duration_seconds",
			Help:    "Duration of requests to AWS, without the wait for a turn.",
			Buckets: []float64{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15},
		}, []string{"service", "operation"}),
	}
	for _, c := range []prometheus.Collector{m.calls, m.throttles, m.duration} {
		if err := r.Register(c); err != nil {
			return nil, fmt.Errorf("cannot register the AWS call metrics: %w", err)
		}
	}
	return m, nil
}

func (m *metrics) observe(service, operation, result string, elapsed time.Duration) {
	m.calls.WithLabelValues(service, operation, result).Inc()
	m.duration.WithLabelValues(service, operation).Observe(elapsed.Seconds())
	// The series starts at zero with the first call, so rate() sees the first throttle.
	throttles := m.throttles.WithLabelValues(service, operation)
	if result == resultThrottled {
		throttles.Inc()
	}
}
