package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/go-logr/logr"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// An attempt is the result of sending one write.
type attempt struct {
	// err is AWS's error, or a hold.
	err error
	// savedIntent means that the attempt also cost a write to Kubernetes.
	savedIntent bool
}

// isDeferral reports whether a write has only to wait, for other work in AWS or for a dependency.
func isDeferral(err error) bool {
	hold := HoldFor(err)
	return errors.As(err, new(deferredError)) || hold != nil && hold.Class() == outcome.Waiting
}

// result returns the entry that an attempt gets in status.writes, or "" for none, and why it failed.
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
	case a.savedIntent:
		// AWS is unavailable, and each retry would save its intent to Kubernetes again. An entry makes
		// the gate delay those retries.
		return v1alpha1.WriteFailed, *HoldFor(a.err)
	default:
		// If status counted these attempts, an outage of AWS would become a stream of writes to Kubernetes.
		return "", *HoldFor(a.err)
	}
}

// send sends the writes that are due, in order. An error from AWS becomes part of the outcome, and
// the next write is still sent. An error from Kubernetes ends the sending, and is returned beside
// the outcome so far.
func (r *reconciler[T, M]) send(ctx context.Context, in Input[T], stored *store[T], d *Decision[M]) (_ outcome.Outcome, err error) {
	var (
		ending    = outcome.Completed
		summaries = map[string]string{}
		failures  error
		wrote     bool
	)
	for i, w := range d.Writes {
		if d.delays[i].Wait > 0 {
			continue
		}
		var a *attempt
		if a, d.Memory, err = r.sendOne(ctx, in, stored, d, w); a != nil {
			summaries[w.key()], failures = w.Summary, errors.Join(failures, awsclient.Clean(a.err))
			result, why := a.result()
			if result == "" {
				ending, d.delays[i] = outcome.Failed, retry.Delay{Hold: &why}
			} else if d.history = d.history.With(d.request(w), result, why, in.Now); a.err != nil {
				d.delays[i] = d.history.DelayAfter(d.request(w), in.Now)
			}
			wrote = wrote || a.err == nil
		}
		if err != nil {
			break
		}
	}
	if kerrors.IsConflict(err) && len(summaries) == 0 {
		// Nothing was sent, and the object is out of date. The next reconcile saves its status.
		ending = outcome.Abandoned
	}
	o := d.outcome()
	o.Ending, o.Fresh, o.Wrote, o.Sent, o.SendError = ending, true, wrote, summaries, failures
	return o, err
}

// sendOne sends one write. It saves the write's intent before the call, if the write has one, and
// the resulting memory after it. It returns that memory, and no attempt if the call was not made.
func (r *reconciler[T, M]) sendOne(ctx context.Context, in Input[T], stored *store[T], d *Decision[M], w write[M]) (*attempt, identity.Memory[M], error) {
	a, memory := &attempt{}, d.Memory
	if w.RecordIntent != nil {
		w.RecordIntent(&memory)
		var err error
		if a.savedIntent, err = stored.recordIntent(ctx, in.Object, memory); err != nil {
			return nil, d.Memory, fmt.Errorf("cannot record the intent to send %s: %w", w.Operation, err)
		}
	}
	if !a.savedIntent {
		if err := stored.fence(ctx); err != nil {
			return nil, d.Memory, fmt.Errorf("cannot confirm the object before %s: %w", w.Operation, err)
		}
	}

	callCtx, requestID := awsclient.WithRequestID(ctx)
	if a.err = w.Send(callCtx, &memory); a.err != nil && HoldFor(a.err) == nil {
		return nil, memory, a.err
	}
	if d.Creates && a.err == nil && !d.Location.Given.Redundant {
		meta.SetExternalName(in.Object, memory.Name)
	}
	// The write is logged before the save, so that a failure to save cannot hide it.
	r.logWrite(in.Object, d.Creates, w, a.err, requestID())

	err := memory.Annotate(in.Object)
	// After a create, the runtime calls forceMetadata, and adds an annotation of its own.
	if err == nil && !d.Creates {
		err = stored.forceMetadata(ctx, in.Object)
	}
	return a, memory, err
}

func (r *reconciler[T, M]) logFor(mg T) logr.Logger {
	return r.Log.WithValues("kind", r.kind.GroupVersionKind.Kind, "namespace", mg.GetNamespace(), "name", mg.GetName(), "external-name", meta.GetExternalName(mg))
}

func (r *reconciler[T, M]) logWrite(mg T, creates bool, w write[M], err error, requestID string) {
	log := r.logFor(mg).WithValues("operation", w.Operation, "change", w.Summary, "request-id", requestID)
	place := "AWS"
	if w.Local {
		place = "Kubernetes"
	}
	if err != nil {
		if isDeferral(err) {
			log.Info("Cannot write to "+place, "error", awsclient.Clean(err).Error())
		} else {
			log.Error(nil, "Cannot write to "+place, "error", awsclient.Clean(err).Error())
		}
		return
	}
	log.Info("Wrote to " + place)
	reason := eventUpdated
	if creates {
		reason = eventCreated
	} else if w.Deletes && meta.WasDeleted(mg) {
		reason = eventDeleted
	}
	r.Events.Event(mg, event.Normal(reason, w.Operation+": "+w.Summary))
}
