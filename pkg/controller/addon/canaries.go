package addon

import (
	"cmp"
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

const eventUpgradeWaiting event.Reason = "UpgradeWaiting"

// outline groups Addons by their add-on's name, and keeps what toCanary reads.
func outline(a *eksv1alpha1.Addon) (group string, _ *eksv1alpha1.Addon) {
	o := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Name: a.Name, Labels: a.Labels, Generation: a.Generation, DeletionTimestamp: a.DeletionTimestamp}}
	if meta.IsPaused(a) {
		o.Annotations = map[string]string{meta.AnnotationKeyReconciliationPaused: "true"}
	}
	// A restore keeps memory and loses status. Memory that cannot be read holds the canary, which then
	// clears nothing.
	m, _ := identity.Load[memory](a)
	have, past := &a.Status.AtProvider, m.Kind.History
	o.SetConditions(a.GetCondition(xpv2.TypeSynced))
	o.Status.AtProvider = eksv1alpha1.AddonObservation{AddonVersion: have.AddonVersion, Status: have.Status, Health: have.Health}
	o.Status.Rollout = eksv1alpha1.RolloutStatus{HealthySince: a.Status.Rollout.HealthySince, FailedToReach: past.FailedToReach, MovedDownFrom: past.MovedDownFrom}
	return cmp.Or(have.AddonName, a.Spec.ForProvider.AddonName), o
}

func toCanary(a *eksv1alpha1.Addon) canary {
	have, rollout, synced := &observed{AddonObservation: &a.Status.AtProvider}, &a.Status.Rollout, a.GetCondition(xpv2.TypeSynced)
	c := canary{name: a.Name, version: have.AddonVersion, failedToReach: rollout.FailedToReach, movedDownFrom: rollout.MovedDownFrom}
	switch {
	case have.Health != nil || have.is(types.AddonStatusDegraded, types.AddonStatusCreateFailed, types.AddonStatusUpdateFailed):
		c.state = eksv1alpha1.CanaryUnhealthy
	case meta.IsPaused(a) || synced.Reason == xpv2.ReasonReconcilePaused:
		c.state = eksv1alpha1.CanaryPaused
	case synced.Status != corev1.ConditionTrue || synced.ObservedGeneration != a.Generation:
		c.state = eksv1alpha1.CanaryNotSynced
	case rollout.HealthySince == nil || meta.WasDeleted(a):
		c.state = eksv1alpha1.CanaryNotActive
	default:
		c.state, c.healthySince = eksv1alpha1.CanaryHealthy, rollout.HealthySince.Time
	}
	return c
}

// readCanaries reads from the cache, and makes no call to AWS or the API server.
func (e *external) readCanaries(ctx context.Context, addon string, after labels.Selector) ([]canary, error) {
	siblings, err := e.Siblings(ctx, addon, after)
	canaries := make([]canary, len(siblings))
	for i, sibling := range siblings {
		canaries[i] = toCanary(sibling)
	}
	return canaries, err
}

// healthySince returns status.rollout.healthySince after a read of the add-on. Every read updates it,
// even if the reconcile then fails, so that no sign of ill health is missed.
func healthySince(before *eksv1alpha1.AddonStatus, have *eksv1alpha1.AddonObservation, now time.Time) *metav1.Time {
	switch {
	case have.Status != string(types.AddonStatusActive) || have.Health != nil:
		return nil
	case have.ARN == before.AtProvider.ARN && have.AddonVersion == before.AtProvider.AddonVersion && before.Rollout.HealthySince != nil:
		return before.Rollout.HealthySince
	default:
		return lifecycle.Time(&now)
	}
}

// rolloutEvents returns one event when an upgrade begins to wait, and one whenever it waits for another reason.
func rolloutEvents(before, after *eksv1alpha1.Addon) []event.Event {
	if now := after.Status.Rollout; now.WaitingFor != "" && now.WaitingFor != before.Status.Rollout.WaitingFor {
		return []event.Event{event.Normal(eventUpgradeWaiting, now.Message)}
	}
	return nil
}
