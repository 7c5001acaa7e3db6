package outcome

import (
	"fmt"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// A Verdict is what a kind's pure plan function finds, beside what to send.
type Verdict struct {
	// Pending are the paths of the fields in which AWS differs.
	Pending []string
	// Delayed are the paths of further fields that differ, and whose change waits on purpose. That is
	// no fault, and does not keep the resource from counting as converged.
	Delayed []string

	Conditions []xpv2.Condition
	Holds      []Hold
	Warnings   []v1alpha1.Warning

	// Later says which writes are to follow, once AWS has answered those of this plan.
	Later []string
	// LaterLosses is Later for writes that are destructive.
	LaterLosses []string

	// Busy means that AWS is at work, and is worth polling quickly.
	Busy bool

	// Dead means that the resource has failed or ended, and will not fix by itself.
	Dead bool

	// Recheck, if set, is how soon time alone may change the verdict.
	Recheck time.Duration
}

// Differs records that AWS differs in a field of spec.forProvider.
func (v *Verdict) Differs(field string) {
	v.Pending = append(v.Pending, explain.Field(field))
}

// Then records writes that are to follow.
func (v *Verdict) Then(format string, args ...any) {
	v.Later = append(v.Later, fmt.Sprintf(format, args...))
}

// ThenLose records destructive writes that are to follow.
func (v *Verdict) ThenLose(format string, args ...any) {
	v.LaterLosses = append(v.LaterLosses, fmt.Sprintf(format, args...))
}

// Hold records something that the provider will not do, and the way out.
func (v *Verdict) Hold(reason xpv2.ConditionReason, format string, args ...any) {
	v.Holds = append(v.Holds, *Holdf(reason, format, args...))
}

// Wait is Hold for something that may only be late, and so needs no person.
func (v *Verdict) Wait(reason xpv2.ConditionReason, format string, args ...any) {
	v.Holds = append(v.Holds, Hold{Reason: reason, Message: fmt.Sprintf(format, args...), Waiting: true})
}

// Immutable records a field in which AWS differs, and which it cannot change.
func (v *Verdict) Immutable(field, desired, observed string) {
	v.Differs(field)
	v.Hold(v1alpha1.ReasonImmutableField, "%s asks for %q, but AWS has %q and cannot change it; the provider replaces nothing: "+
		"bring the spec in line with AWS, or create another resource", explain.Field(field), desired, observed)
}

// Warn records something that deserves attention, yet holds nothing up.
func (v *Verdict) Warn(reason xpv2.ConditionReason, format string, args ...any) {
	v.Warnings = append(v.Warnings, v1alpha1.Warning{Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// Set records conditions.
func (v *Verdict) Set(conditions ...xpv2.Condition) {
	v.Conditions = append(v.Conditions, conditions...)
}

// RecheckIn requests another reconcile after at most d. A d that is not positive is ignored.
func (v *Verdict) RecheckIn(d time.Duration) { v.Recheck = sooner(v.Recheck, d) }

// sooner returns the shorter of two waits. A wait that is not positive counts as none.
func sooner(wait, other time.Duration) time.Duration {
	if other > 0 && (wait == 0 || other < wait) {
		return other
	}
	return wait
}

// True returns a condition with status True. Its transition time is set when it is saved.
func True(t xpv2.ConditionType, reason xpv2.ConditionReason, message string) xpv2.Condition {
	return xpv2.Condition{Type: t, Status: corev1.ConditionTrue, Reason: reason, Message: message}
}

// False returns a condition with status False. Its transition time is set when it is saved.
func False(t xpv2.ConditionType, reason xpv2.ConditionReason, message string) xpv2.Condition {
	return xpv2.Condition{Type: t, Status: corev1.ConditionFalse, Reason: reason, Message: message}
}

// A Hold is a reason why Synced is False. It is also an error, so that a step which cannot go on can
// return it.
type Hold struct { //nolint:errname // Mostly a value in a Verdict, and an error only where a read cannot go on.
	Reason  xpv2.ConditionReason
	Message string

	// Waiting puts the hold into the class Waiting, where its reason alone would not.
	Waiting bool

	// Failure means that nothing was decided: a call failed, or could not be made.
	Failure bool
}

// Holdf returns a Hold with a formatted message.
func Holdf(reason xpv2.ConditionReason, format string, args ...any) *Hold {
	return &Hold{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Failuref is Holdf for a Failure.
func Failuref(reason xpv2.ConditionReason, format string, args ...any) *Hold {
	return &Hold{Reason: reason, Message: fmt.Sprintf(format, args...), Failure: true}
}

func (h *Hold) Error() string { return h.Message }

// FalseFor returns a condition with the first hold's reason and all their messages.
func FalseFor(t xpv2.ConditionType, holds []Hold) xpv2.Condition {
	messages := make([]string, len(holds))
	for i, hold := range holds {
		messages[i] = hold.Message
	}
	return False(t, holds[0].Reason, strings.Join(messages, ". Also: "))
}
