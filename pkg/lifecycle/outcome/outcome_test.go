package outcome

import (
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func holds(reasons ...xpv2.ConditionReason) []Hold {
	var all []Hold
	for _, reason := range reasons {
		all = append(all, Hold{Reason: reason, Message: "why"})
	}
	return all
}

// settled is the status of a Ready resource.
func settled() *v1alpha1.ManagedStatus {
	return Outcome{Verdict: Verdict{Conditions: []xpv2.Condition{xpv2.Available()}}}.Status(&v1alpha1.ManagedStatus{}, 1, now)
}

func TestReport(t *testing.T) {
	expired := []xpv2.Condition{False(xpv2.TypeReady, "Expired", "it has")}
	cases := map[string]struct {
		outcome Outcome
		// conditions leaves out Ready=Available. Events are reasons.
		conditions, events string
		next               Next
	}{
		"Settled":  {conditions: "Synced=ReconcileSuccess"},
		"Recheck":  {outcome: Outcome{Verdict: Verdict{Recheck: time.Hour}}, conditions: "Synced=ReconcileSuccess", next: Next{Within: time.Hour}},
		"Busy":     {outcome: Outcome{Verdict: Verdict{Busy: true}}, conditions: "Synced=ReconcileSuccess Reconciling=Progressing", next: Next{Trigger: WhileBusy, Class: Busy}},
		"Wrote":    {outcome: Outcome{Wrote: true}, conditions: "Synced=ReconcileSuccess Reconciling=Progressing", next: Next{Trigger: WhileBusy, Class: Busy, Within: time.Second}},
		"Waiting":  {outcome: Outcome{Verdict: Verdict{Holds: holds("NoMatch")}}, conditions: "Synced=NoMatch Reconciling=NoMatch", events: "NoMatch", next: Next{Class: Waiting}},
		"Refused":  {outcome: Outcome{Verdict: Verdict{Holds: holds("AWSRefused"), Recheck: time.Minute}}, conditions: "Synced=AWSRefused Stalled=AWSRefused", events: "AWSRefused", next: Next{Class: Refused, Within: time.Minute}},
		"Held":     {outcome: Outcome{Verdict: Verdict{Holds: holds("NotFound")}}, conditions: "Synced=NotFound Stalled=NotFound", events: "NotFound", next: Next{Class: Held}},
		"Conflict": {outcome: Outcome{Ending: Failed}, conditions: "Synced=ReconcileSuccess Reconciling=Progressing", next: Next{Trigger: AfterBackOff, Class: Busy}},
		"UnavailableEvenWhileBusy": {
			outcome: Outcome{Verdict: Verdict{Holds: holds("AWSUnavailable"), Busy: true}}, conditions: "Synced=AWSUnavailable Reconciling=AWSUnavailable",
			events: "AWSUnavailable", next: Next{Trigger: AfterBackOff, Class: Unavailable},
		},
		"WorstHoldCounts": {
			outcome: Outcome{Verdict: Verdict{Holds: holds("NoMatch", "ImmutableField"), Busy: true}}, conditions: "Synced=NoMatch Stalled=ImmutableField",
			events: "NoMatch", next: Next{Trigger: WhileBusy, Class: Held},
		},
		"Dead": {outcome: Outcome{Verdict: Verdict{Conditions: expired, Dead: true}}, conditions: "Ready=Expired Synced=ReconcileSuccess Stalled=Expired", events: "ReadyLost"},
		"BeingMended": {
			outcome: Outcome{Verdict: Verdict{Conditions: expired, Dead: true, Busy: true}}, conditions: "Ready=Expired Synced=ReconcileSuccess Reconciling=Progressing",
			events: "ReadyLost", next: Next{Trigger: WhileBusy, Class: Busy},
		},
		"DeletionIsNoLoss": {outcome: Outcome{Verdict: Verdict{Conditions: []xpv2.Condition{xpv2.Deleting()}}}, conditions: "Ready=Deleting Synced=ReconcileSuccess"},
		"Paused": {
			outcome: Outcome{Ending: Stopped, Verdict: Verdict{Holds: holds("ReconcilePaused")}}, conditions: "Synced=ReconcilePaused",
			events: "ReconciliationPaused", next: Next{Trigger: OnEdit, Class: Held},
		},
		"Warning": {outcome: Outcome{Planned: true, Verdict: Verdict{Warnings: []v1alpha1.Warning{{Reason: "ExpiresSoon"}}}}, conditions: "Synced=ReconcileSuccess", events: "ExpiresSoon"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			status := tc.outcome.Status(settled(), 1, now)
			var conditions, events []string
			for _, c := range status.Conditions {
				if c.Reason != xpv2.ReasonAvailable {
					conditions = append(conditions, string(c.Type)+"="+string(c.Reason))
				}
			}
			for _, e := range Events(settled(), status) {
				events = append(events, string(e.Reason))
			}
			if diff := cmp.Diff([]any{tc.conditions, tc.events, tc.next}, []any{strings.Join(conditions, " "), strings.Join(events, " "), tc.outcome.Next()}); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}

			again := tc.outcome.Status(status, 1, now.Add(time.Hour))
			if diff := cmp.Diff(status.Conditions, again.Conditions, cmp.Comparer(func(a, b xpv2.Condition) bool { return a == b })); diff != "" || len(Events(status, again)) > 0 {
				t.Errorf("the same outcome again is not silent: events %v, and -before, +after:\n%s", Events(status, again), diff)
			}
			if after := (Outcome{}).Status(status, 1, now); len(after.Conditions) != 2 {
				t.Errorf("want only Ready and Synced once it has settled, got %v", after.Conditions)
			}
		})
	}
}

func TestNextReconcileAfterOneWithNothingToReport(t *testing.T) {
	for ending, trigger := range map[Ending]Trigger{Abandoned: AfterBackOff, Released: OnEdit} {
		if next := (Outcome{Ending: ending}).Next(); next.Trigger != trigger {
			t.Errorf("ending %d: want trigger %d, got %v", ending, trigger, next)
		}
	}
}
