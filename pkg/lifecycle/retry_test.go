package lifecycle

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

func TestPause(t *testing.T) {
	cases := map[string]struct {
		reason                 string
		result                 v1alpha1.WriteResult
		attempts               int32
		request, circumstances string
		want                   time.Duration
		hold                   xpv2.ConditionReason
	}{
		"NewRequest":     {reason: "Another request never waits.", result: v1alpha1.WriteRefused, attempts: 9, request: "other"},
		"NotShownYet":    {reason: "Not even an edit repeats a write that AWS may just not show yet.", result: v1alpha1.WriteAccepted, attempts: 1, circumstances: "edited", want: 30 * time.Second},
		"NeverShown":     {reason: "A write without effect slows down.", result: v1alpha1.WriteAccepted, attempts: 3, want: 2 * time.Minute, hold: v1alpha1.ReasonNotConverging},
		"Drift":          {reason: "Drift is repaired at once.", result: v1alpha1.WriteApplied, attempts: 1},
		"Rival":          {reason: "A rival is met at least hourly.", result: v1alpha1.WriteApplied, attempts: 1000, want: time.Hour, hold: v1alpha1.ReasonContested},
		"Busy":           {reason: "A short wait is no fault.", result: v1alpha1.WriteDeferred, attempts: 1, want: 2 * time.Second},
		"BusyForLong":    {reason: "A long one is.", result: v1alpha1.WriteDeferred, attempts: 5, want: 32 * time.Second, hold: "Stored"},
		"Refused":        {reason: "A refusal is retried slowly.", result: v1alpha1.WriteRefused, attempts: 1000, want: 30 * time.Minute, hold: "Stored"},
		"RefusedAndEdit": {reason: "An edit ends the wait.", result: v1alpha1.WriteRefused, attempts: 9, circumstances: "edited"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, hold := pause(&v1alpha1.Write{Result: tc.result, Attempts: tc.attempts, Reason: "Stored"}, tc.request, tc.circumstances)
			if reason := ptr.Deref(hold, Hold{}).Reason; got != tc.want || reason != tc.hold {
				t.Errorf("%s\nwant %s and hold %q, got %s and %q", tc.reason, tc.want, tc.hold, got, reason)
			}
		})
	}
}
