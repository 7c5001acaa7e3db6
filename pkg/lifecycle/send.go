package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// An attempt is a write that was sent.
type attempt struct {
	// err is from AWS, or a hold.
	err error
	// announced means that it cost a write to Kubernetes as well.
	announced bool
}

// result returns how an attempt goes into status.writes, if it does, and why it failed.
func (a attempt) result() (v1alpha1.WriteResult, outcome.Hold) {
	switch {
	case a.err == nil:
		return v1alpha1.WriteAccepted, outcome.Hold{}
	case errors.As(a.err, new(deferredError)):
		return v1alpha1.WriteDeferred, outcome.Hold{Message: awsclient.Clean(a.err).Error()}
	case HoldFor(a.err).Class() == outcome.Waiting:
		return v1alpha1.WriteDeferred, *HoldFor(a.err)
	case HoldFor(a.err).Class() != outcome.Unavailable:
		return v1alpha1.WriteRefused, *HoldFor(a.err)
	case a.announced:
		// Each try writes to Kubernetes anyway, so tries must become rare.
		return v1alpha1.WriteFailed, *HoldFor(a.err)
	default:
		// Counting the tries in status would turn an outage into a stream of writes.
		return "", *HoldFor(a.err)
	}
}

// send sends the writes that are due. Its error is a failure of Kubernetes, which ends
// the sending, though the outcome has all that came before.
func (r *reconciler[T, M]) send(ctx context.Context, p Pass[T], stored *store[T], g gated[M]) (adapter.Sent, error) {
	sent, ending, wrote := adapter.Sent{Changes: managed.AdditionalDetails{}}, outcome.Completed, false
	g.delays = slices.Clone(g.delays)
	var err error
	for i, w := range g.Writes {
		if g.delays[i].Wait > 0 {
			continue
		}
		var a *attempt
		if a, g.Memory, err = r.attempt(ctx, p, stored, g, w); a != nil {
			sent.Changes[w.key()], sent.Failure = w.Summary, errors.Join(sent.Failure, awsclient.Clean(a.err))
			result, why := a.result()
			if result == "" {
				ending, g.delays[i] = outcome.Failed, retry.Delay{Hold: &why}
			} else if g.history = g.history.With(g.request(w), result, why, p.Now); a.err != nil {
				g.delays[i] = g.history.DelayAfter(g.request(w), p.Now)
			}
			wrote = wrote || a.err == nil
		}
		if err != nil {
			break
		}
	}
	if kerrors.IsConflict(err) && len(sent.Changes) == 0 && stored.mirror == "" {
		// Whoever was quicker may be another process, whose status must stand.
		ending = outcome.Abandoned
	}
	sent.Outcome = g.outcome()
	sent.Outcome.Ending, sent.Outcome.Fresh = ending, true
	sent.Outcome.Wrote, sent.Outcome.Created = wrote, wrote && g.Creates
	return sent, err
}

// attempt makes one write, between the saves of memory that it asks for. It returns no
// attempt if the call was not made, and the memory that results.
func (r *reconciler[T, M]) attempt(ctx context.Context, p Pass[T], stored *store[T], g gated[M], w write[M]) (*attempt, identity.Memory[M], error) {
	a, memory := &attempt{}, g.Memory
	if w.Announce != nil {
		w.Announce(&memory)
		var err error
		if a.announced, err = stored.announce(ctx, p.Object, memory); err != nil {
			return nil, g.Memory, fmt.Errorf("cannot record the intent to send %s: %w", w.Operation, err)
		}
	}

	if !a.announced {
		if err := stored.fence(ctx); err != nil {
			return nil, g.Memory, fmt.Errorf("cannot confirm the object before %s: %w", w.Operation, err)
		}
	}

	callCtx, requestID := awsclient.WithRequestID(ctx)
	if a.err = w.Send(callCtx, &memory); a.err != nil && HoldFor(a.err) == nil {
		return nil, memory, a.err
	}
	if g.Creates && a.err == nil && !g.Location.Given.Redundant {
		meta.SetExternalName(p.Object, memory.Name)
	}
	// The write is reported first, so that a failure to save cannot hide it.
	r.logWrite(p.Object, g.Creates, w, a.err, requestID())

	err := memory.Annotate(p.Object)
	// After a create the runtime saves the annotations, with one of its own.
	if err == nil && !g.Creates {
		err = stored.forceMetadata(ctx, p.Object)
	}
	return a, memory, err
}

func (r *reconciler[T, M]) logWrite(mg T, creates bool, w write[M], err error, requestID string) {
	log := r.Log.WithValues("kind", r.kind.GroupVersionKind.Kind, "namespace", mg.GetNamespace(), "name", mg.GetName(),
		"external-name", meta.GetExternalName(mg), "operation", w.Operation, "change", w.Summary, "request-id", requestID)
	place := "AWS"
	if w.Local {
		place = "Kubernetes"
	}
	if err != nil {
		log.Info("Cannot write to "+place, "error", awsclient.Clean(err).Error())
		return
	}
	log.Info("Wrote to " + place)
	reason := eventUpdated
	if creates {
		reason = eventCreated
	} else if w.Deletes && meta.WasDeleted(mg) {
		reason = eventDeleted
	}
	r.events.Event(mg, event.Normal(reason, w.Operation+": "+w.Summary))
}
