package lifecycle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// saveStatus stands in for the status update with which the runtime ends every
// pass. It completes the status, and saves it only if it has changed.
func (p *Pass[T, M]) saveStatus(ctx context.Context) error {
	ours := p.completeSynced()
	p.stampConditions()

	// As JSON, nil and empty lists, and fractions of a second, make no difference.
	before, beforeErr := json.Marshal(p.controller.kind.Status(p.stored))
	after, afterErr := json.Marshal(p.controller.kind.Status(p.Object))
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return fmt.Errorf("cannot encode status: %w", err)
	}
	if !bytes.Equal(before, after) {
		// Status is the provider's alone, and holds the record of writes that have
		// happened. An edit of the spec meanwhile must not cost us that, so no lock.
		patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, p.Object.GetUID(), after)
		reply := p.controller.newObject()
		reply.SetNamespace(p.Object.GetNamespace())
		reply.SetName(p.Object.GetName())
		if err := p.controller.kube.Status().Patch(ctx, reply, client.RawPatch(types.JSONPatchType, patch)); err != nil {
			return client.IgnoreNotFound(err)
		}
		p.controller.progress.wrote(p.Object, reply.GetResourceVersion())
		p.announceNews()
	}
	p.finished = ours
	return nil
}

// completeSynced puts the pass's holds into Synced. It reports false, and does
// nothing, if the runtime has something of its own to say there.
func (p *Pass[T, M]) completeSynced() bool {
	if !p.reported && p.Object.GetCondition(xpv2.TypeSynced).Status != corev1.ConditionTrue {
		return false
	}
	holds := slices.Clone(p.decision.Holds)
	for _, s := range p.decision.steps {
		if s.hold != nil {
			holds = append(holds, *s.hold)
		}
	}
	if p.failure != nil {
		holds = []Hold{*p.failure}
	}

	if len(holds) > 0 {
		p.Object.SetConditions(falseFor(xpv2.TypeSynced, holds))
	} else {
		p.Object.SetConditions(xpv2.ReconcileSuccess())
	}
	return true
}

// falseFor returns a condition with the first hold's reason and all their messages.
func falseFor(t xpv2.ConditionType, holds []Hold) xpv2.Condition {
	messages := make([]string, len(holds))
	for i, hold := range holds {
		messages[i] = hold.Message
	}
	return False(t, holds[0].Reason, strings.Join(messages, ". Also: "))
}

// stampConditions gives each condition that the pass judged its generation, and a
// new time only if its status changed.
func (p *Pass[T, M]) stampConditions() {
	status := p.Object.GetManagedStatus()
	status.ObservedGeneration = p.Object.GetGeneration()
	for i := range status.Conditions {
		c := &status.Conditions[i]
		if c.ObservedGeneration == 0 || p.decided || c.Type == xpv2.TypeSynced {
			c.ObservedGeneration = p.Object.GetGeneration()
		}
		c.LastTransitionTime = metav1.NewTime(p.Now)
		if previous := p.stored.GetCondition(c.Type); previous.Status == c.Status && !previous.LastTransitionTime.IsZero() {
			c.LastTransitionTime = previous.LastTransitionTime
		}
	}
}
