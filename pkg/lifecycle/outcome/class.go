package outcome

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A Class sorts outcomes by what they need from a person. It decides what GitOps tools are told, and
// when the next reconcile is. If several classes apply, the one furthest down this list is reported.
type Class int

const (
	// Settled means that nothing is left to do.
	Settled Class = iota
	// Busy means that AWS is at work.
	Busy
	// Waiting means that something which the spec needs is not there yet.
	Waiting
	// Unavailable means that a call failed in a way that usually ends by itself.
	Unavailable
	// Refused means that AWS refused a request.
	Refused
	// Held means that the provider will not go on until a person changes something.
	Held
)

// Class returns the class of an outcome that has this hold alone.
func (h Hold) Class() Class {
	switch h.Reason {
	case v1alpha1.ReasonWaitingForDependency, v1alpha1.ReasonNoMatch, v1alpha1.ReasonTargetNotReady, v1alpha1.ReasonReferenceFailed:
		return Waiting
	case v1alpha1.ReasonAWSUnavailable, xpv2.ReasonReconcileError:
		return Unavailable
	case v1alpha1.ReasonAWSRefused:
		return Refused
	}
	if h.Waiting {
		return Waiting
	}
	return Held
}

// classify returns an outcome's class, and the hold that gives it that, if one does.
func (o Outcome) classify() (class Class, cause Hold) {
	if o.Busy || o.Wrote || o.Ending == Failed {
		class = Busy
	}
	for _, hold := range o.Holds {
		if hold.Class() > class {
			class, cause = hold.Class(), hold
		}
	}
	return class, cause
}

// progress returns the condition Reconciling or Stalled, which kstatus and Flux read, or neither if
// the resource is settled.
func (o Outcome) progress(ready xpv2.Condition) []xpv2.Condition {
	class, cause := o.classify()
	switch {
	case cause.Reason == xpv2.ReasonReconcilePaused && ready.Status == corev1.ConditionUnknown:
		// kstatus would take an object without Ready for a ready one.
		return []xpv2.Condition{True(v1alpha1.TypeReconciling, cause.Reason, cause.Message)}
	case cause.Reason == xpv2.ReasonReconcilePaused:
		return nil
	case class >= Refused || o.Ending == Stopped:
		return []xpv2.Condition{True(v1alpha1.TypeStalled, cause.Reason, cause.Message)}
	case class >= Waiting:
		return []xpv2.Condition{True(v1alpha1.TypeReconciling, cause.Reason, cause.Message)}
	case class == Busy:
		return []xpv2.Condition{True(v1alpha1.TypeReconciling, v1alpha1.ReasonProgressing, "")}
	case o.Dead:
		return []xpv2.Condition{True(v1alpha1.TypeStalled, ready.Reason, ready.Message)}
	default:
		return nil
	}
}
