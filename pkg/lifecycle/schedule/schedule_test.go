package schedule

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// start is at the beginning of a minute, as is the poll of a State with no phase.
var start = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func failure(reason xpv2.ConditionReason) outcome.Outcome {
	return outcome.Outcome{Ending: outcome.Failed, Verdict: outcome.Verdict{Holds: []outcome.Hold{{Reason: reason}}}}
}

// waits returns the seconds between n passes that end in the outcomes in turn.
func waits(n int, outcomes ...outcome.Outcome) []int {
	var s State
	var all []int
	for i, now := 0, start; i < n; i++ {
		o := outcomes[i%len(outcomes)]
		s = s.After(s.Poll(&eksv1alpha1.Addon{}, time.Minute), o, now)
		wait := s.Requeue(o.Next(), time.Minute, now).RequeueAfter
		all, now = append(all, int(wait.Seconds())), now.Add(wait)
	}
	return all
}

func TestWaits(t *testing.T) {
	outage, refusal := failure(v1alpha1.ReasonAWSUnavailable), failure(v1alpha1.ReasonAWSRefused)
	cases := map[string]struct {
		outcomes []outcome.Outcome
		want     []int
	}{
		"Settled":             {[]outcome.Outcome{{}}, []int{60, 60}},
		"Recheck":             {[]outcome.Outcome{{Verdict: outcome.Verdict{Recheck: 25 * time.Second}}}, []int{25, 25, 10}},
		"Wrote":               {[]outcome.Outcome{{Wrote: true}, {Verdict: outcome.Verdict{Busy: true}}, {}}, []int{1, 4, 55}},
		"Paused":              {[]outcome.Outcome{{Ending: outcome.Stopped}}, []int{0}},
		"Outage":              {[]outcome.Outcome{outage}, []int{1, 2, 4, 8, 16, 32, 64, 128, 240, 240}},
		"RefusedRead":         {[]outcome.Outcome{refusal}, []int{30, 60, 60}},
		"FourAndFiveHundreds": {[]outcome.Outcome{outage, refusal}, []int{1, 60, 4, 60, 16, 60, 64, 60, 240}},
		"MissingConfig":       {[]outcome.Outcome{failure(v1alpha1.ReasonConfigUnusable)}, []int{1, 2, 4, 8, 16, 32, 60, 60}},
		"SuccessStartsAfresh": {[]outcome.Outcome{outage, outage, {}}, []int{1, 2, 57, 1, 2}},
	}
	for name, tc := range cases {
		if diff := cmp.Diff(tc.want, waits(len(tc.want), tc.outcomes...)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestBusyPollsGrowToThePoll(t *testing.T) {
	if got := waits(80, outcome.Outcome{Verdict: outcome.Verdict{Busy: true}}); got[0] != 4 || got[9] != 4 || got[79] != 60 {
		t.Errorf("want 4 seconds at first and 60 in the end, got %v", got)
	}
}

func TestPoll(t *testing.T) {
	edited := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Generation: 2}}
	deleted := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: &metav1.Time{Time: start}}}
	asked := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"crossplane.io/reconcile-requested-at": "1"}}}
	unchanged := &eksv1alpha1.Addon{}
	with := func(conditions ...xpv2.Condition) v1alpha1.Managed {
		mg := &eksv1alpha1.Addon{}
		mg.SetConditions(conditions...)
		return mg
	}
	settled, first := with(xpv2.Available(), xpv2.ReconcileSuccess()), State{polls: 10, first: true}
	tenth := Poll{Routine: true, Tenth: true, Interval: time.Minute}
	cases := map[string]struct {
		state State
		mg    v1alpha1.Managed
		want  Poll
	}{
		"Routine":           {State{polls: 1}, unchanged, Poll{Routine: true, Interval: time.Minute}},
		"Tenth":             {State{polls: 10}, unchanged, Poll{Routine: true, Tenth: true, Interval: time.Minute}},
		"Busy":              {State{polls: 1, busySince: start}, unchanged, Poll{Routine: true, Busy: true, Interval: time.Minute}},
		"FreshPassFailed":   {State{failures: 1, unconfirmed: true}, unchanged, Poll{Retry: true}},
		"RoutinePassFailed": {State{polls: 1, failures: 1}, unchanged, Poll{Routine: true, Retry: true, Interval: time.Minute}},
		"EditIsNoRetry":     {State{failures: 9}, edited, Poll{}},
		"NorIsARequest":     {State{failures: 9}, asked, Poll{}},
		"Deleted":           {State{}, deleted, Poll{}},
		"Resumed":           {first, settled, Poll{Routine: true, Resumed: true, Interval: time.Minute}},
		"ResumedOnce":       {first.After(Poll{Routine: true}, outcome.Outcome{Ending: outcome.Stopped}, start), settled, tenth},
		"HeldIsRead":        {first, with(xpv2.Available(), xpv2.ReconcilePaused()), tenth},
		"BusyIsRead":        {first, with(xpv2.Available(), xpv2.ReconcileSuccess(), xpv2.Condition{Type: v1alpha1.TypeReconciling, Status: "True"}), tenth},
		"EditedMeanwhile":   {first, edited, Poll{}},
	}
	for name, tc := range cases {
		if got := tc.state.Poll(tc.mg, time.Minute); got != tc.want {
			t.Errorf("%s: want %+v, got %+v", name, tc.want, got)
		}
	}
}

func TestRetriesQueueApartFromEditsAndPolls(t *testing.T) {
	mg := &eksv1alpha1.Addon{}
	if retry := PartitionOf(mg, Poll{Retry: true}); retry == PartitionOf(mg, Poll{}) || PartitionOf(mg, Poll{Routine: true, Retry: true}) != retry {
		t.Error("want all retries in one partition of their own")
	}
}
