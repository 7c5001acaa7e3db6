package addon

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // The provider's image has no zone files.

	"github.com/robfig/cron/v3"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// A window is a recurring maintenance window.
type window struct {
	schedule cron.Schedule
	duration time.Duration
	zone     *time.Location
}

func parseWindow(spec *eksv1alpha1.Window, now time.Time) (*window, error) {
	zone, err := time.LoadLocation(spec.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", explain.Field("rollout.window.timeZone"), err)
	}
	field := explain.Field("rollout.window.schedule")
	// The CRD admits only five fields, and so neither a descriptor such as @daily nor a prefix with a zone.
	schedule, err := cron.ParseStandard(strings.TrimSpace(spec.Schedule))
	if err != nil {
		return nil, fmt.Errorf("%s is no valid cron schedule: %w", field, err)
	}
	w := &window{schedule: schedule, duration: spec.Duration.Duration, zone: zone}
	if w.opensAfter(now).IsZero() {
		return nil, fmt.Errorf("%s names a date that never comes", field)
	}
	return w, nil
}

// opensAfter returns the first opening after a time, in the window's zone.
func (w *window) opensAfter(t time.Time) time.Time { return w.schedule.Next(t.In(w.zone)) }

func (w *window) isOpen(now time.Time) bool { return !w.opensAfter(now.Add(-w.duration)).After(now) }
