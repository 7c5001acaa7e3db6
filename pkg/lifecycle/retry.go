package lifecycle

import (
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const (
	// staleWindow is how long AWS may go on showing the state from before a write.
	staleWindow = 30 * time.Second

	// grudge is how long a repair counts towards the next one's delay.
	grudge = 6 * time.Hour

	// patience is how often AWS may say "not now" before Synced says so too.
	patience = 5
)

// doubling returns the nth of the delays first, 2·first, 4·first... up to limit.
func doubling(first, limit time.Duration, n int32) time.Duration {
	return min(first<<min(max(n-1, 0), 20), limit)
}

// pause returns how long after the last write the same request may be sent again,
// and the hold that explains the wait, if it is worth explaining.
func pause(last *v1alpha1.Write, request, circumstances string) (time.Duration, *Hold) {
	if last == nil || last.Request != request {
		return 0, nil
	}
	if last.Result == v1alpha1.WriteAccepted && last.Attempts == 1 {
		return staleWindow, nil
	}
	if last.Circumstances != circumstances {
		return 0, nil
	}

	switch last.Result {
	case v1alpha1.WriteAccepted:
		return doubling(staleWindow, time.Hour, last.Attempts), Holdf(v1alpha1.ReasonNotConverging,
			"AWS accepted %s more than once, yet it is still needed; the provider tries again ever more slowly, and at once when the spec or the %s annotation changes",
			last.Operation, meta.AnnotationKeyReconcileRequestedAt)
	case v1alpha1.WriteApplied:
		if last.Attempts == 1 {
			return 0, nil
		}
		return doubling(staleWindow, time.Hour, last.Attempts-1), Holdf(v1alpha1.ReasonContested,
			"something keeps undoing %s; the provider repairs it ever more slowly. Stop the other manager, or remove the fields in status.pendingChanges from the spec",
			last.Operation)
	case v1alpha1.WriteDeferred:
		if last.Attempts < patience {
			return doubling(2*time.Second, 5*time.Minute, last.Attempts), nil
		}
		return doubling(2*time.Second, 5*time.Minute, last.Attempts), &Hold{Reason: last.Reason, Message: last.Message}
	case v1alpha1.WriteFailed:
		return doubling(time.Second, 5*time.Minute, last.Attempts), &Hold{Reason: last.Reason, Message: last.Message}
	default:
		return doubling(30*time.Second, 30*time.Minute, last.Attempts), &Hold{Reason: last.Reason, Message: last.Message}
	}
}

// follow returns the record of a write, counted as a repeat of the last if it is one.
func follow(last *v1alpha1.Write, next v1alpha1.Write, now time.Time) v1alpha1.Write {
	next.Time, next.Attempts = metav1.NewTime(now), 1
	if last == nil || last.Request != next.Request || last.Circumstances != next.Circumstances || now.Sub(last.Time.Time) > grudge {
		return next
	}
	if last.Result == next.Result || last.Result == v1alpha1.WriteApplied && next.Result == v1alpha1.WriteAccepted {
		next.Attempts = last.Attempts + 1
	}
	return next
}
