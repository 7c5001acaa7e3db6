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
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/tags"
)

// A step is an action and what stands in its way.
type step struct {
	Action

	due  bool
	hold *Hold
}

// schedule decides which steps are due, and brings the records of earlier writes up to date.
func (p *Pass[T, M]) schedule() {
	d, status := &p.decision, p.Object.GetManagedStatus()
	for _, s := range d.steps {
		p.pace(s)
	}
	if p.deleting() || d.at.awaited {
		return
	}

	var kept []v1alpha1.Write
	for _, w := range status.Writes {
		planned := slices.ContainsFunc(d.steps, func(s *step) bool { return s.Operation == w.Operation })
		tagging := w.Operation == p.controller.kind.SetTagsOperation || w.Operation == p.controller.kind.RemoveTagsOperation
		switch {
		case planned || w.Result == v1alpha1.WriteApplied:
		case w.Result == v1alpha1.WriteAccepted:
			if d.confirmed || tagging {
				w.Result = v1alpha1.WriteApplied
			}
		case !d.Busy:
			continue // The request that failed is no longer wanted.
		}
		kept = append(kept, w)
	}
	status.Writes = kept
}

// pace works out from the last write of a step's operation whether it is due.
func (p *Pass[T, M]) pace(s *step) {
	last := p.lastWrite(s.Operation)
	wait, hold := pause(last, s.Request, p.circumstances())
	if wait > 0 {
		wait = last.Time.Add(wait).Sub(p.Now)
	}
	if s.due = wait <= 0; s.due {
		return
	}
	s.hold = hold
	p.decision.RecheckIn(wait)
	// Until AWS shows a write, it is at work on it.
	p.decision.Busy = p.decision.Busy || hold == nil
}

func (p *Pass[T, M]) lastWrite(operation string) *v1alpha1.Write {
	writes := p.Object.GetManagedStatus().Writes
	if i := slices.IndexFunc(writes, func(w v1alpha1.Write) bool { return w.Operation == operation }); i >= 0 {
		return &writes[i]
	}
	return nil
}

// Create sends the creation that Observe planned.
func (p *Pass[T, M]) Create(ctx context.Context, _ T) (managed.ExternalCreation, error) {
	details, err := p.send(ctx, eventCreated)
	return managed.ExternalCreation{ConnectionDetails: p.connectionDetails(), AdditionalDetails: details}, err
}

// Update sends what Observe planned, and compares nothing.
func (p *Pass[T, M]) Update(ctx context.Context, _ T) (managed.ExternalUpdate, error) {
	details, err := p.send(ctx, eventUpdated)
	return managed.ExternalUpdate{ConnectionDetails: p.connectionDetails(), AdditionalDetails: details}, err
}

// Delete sends what Observe planned, which is nothing while AWS is at it already.
func (p *Pass[T, M]) Delete(ctx context.Context, _ T) (managed.ExternalDelete, error) {
	details, err := p.send(ctx, eventDeleted)
	return managed.ExternalDelete{AdditionalDetails: details}, err
}

// send sends the steps that are due, and describes them for the change log.
func (p *Pass[T, M]) send(ctx context.Context, reason event.Reason) (managed.AdditionalDetails, error) {
	details := managed.AdditionalDetails{}
	var failures []error
	for _, s := range p.decision.steps {
		if !s.due {
			continue
		}
		saves := p.saves
		callCtx, requestID := awsclient.WithRequestID(ctx)
		err := s.Send(callCtx)
		if err != nil && HoldFor(err) == nil {
			return details, p.yield(err)
		}

		// The write is reported first, so that a failure to save cannot hide it.
		details[s.Operation] = s.Summary
		log := p.controller.Log.WithValues("kind", p.controller.kind.GroupVersionKind.Kind, "namespace", p.Object.GetNamespace(), "name", p.Object.GetName(),
			"external-name", meta.GetExternalName(p.Object), "operation", s.Operation, "change", s.Summary, "request-id", requestID())
		if err == nil {
			p.sent++
			p.recordWrite(s, v1alpha1.WriteAccepted, &Hold{})
			log.Info("Wrote to AWS")
			p.controller.events.Event(p.Object, event.Normal(reason, s.Operation+": "+s.Summary))
		} else {
			log.Info("Cannot write to AWS", "error", awsclient.Clean(err).Error())
			p.recordFailure(s, err, p.saves > saves)
			failures = append(failures, awsclient.Clean(err))
			p.reported = true
		}
		if err := p.saveRemembered(ctx); err != nil {
			return details, p.yield(err)
		}
	}
	return details, errors.Join(failures...)
}

// yield leaves a failure of Kubernetes for the runtime to report and retry. A conflict
// only means that there is a newer object to look at.
func (p *Pass[T, M]) yield(err error) error {
	p.reported, p.backOff = kerrors.IsConflict(err), true
	return err
}

func (p *Pass[T, M]) recordFailure(s *step, err error, costly bool) {
	hold := HoldFor(err)
	switch {
	case errors.As(err, new(deferredError)):
		p.recordWrite(s, v1alpha1.WriteDeferred, Holdf(v1alpha1.ReasonAWSUnavailable, "%v; the provider keeps trying", awsclient.Clean(err)))
	case !awsclient.Transient(err):
		p.recordWrite(s, v1alpha1.WriteRefused, hold)
	case costly:
		// Each try writes to Kubernetes anyway, so tries must become rare.
		p.recordWrite(s, v1alpha1.WriteFailed, hold)
	default:
		// Counting the tries in status would turn an outage into a stream of writes.
		s.hold, p.backOff = hold, true
		return
	}
	p.pace(s)
}

func (p *Pass[T, M]) recordWrite(s *step, result v1alpha1.WriteResult, why *Hold) {
	last := p.lastWrite(s.Operation)
	next := follow(last, v1alpha1.Write{
		Operation: s.Operation, Result: result, Reason: why.Reason, Message: why.Message, Request: s.Request, Circumstances: p.circumstances(),
	}, p.Now)
	if last != nil {
		*last = next
		return
	}
	status := p.Object.GetManagedStatus()
	status.Writes = append(status.Writes, next)
}

// creationAction brackets a create with the records that find it again: the doubt
// before, and the name after, which the runtime saves.
func (p *Pass[T, M]) creationAction(c *Creation) Action {
	initialTags := tags.Merge(p.userTags(), p.ownTag())
	send := func(ctx context.Context) error {
		earlier := p.memory.Doubt
		p.memory.Doubt = &Doubt{At: p.Now, Request: c.Request, Target: c.Target}
		if err := p.saveMemory(ctx); err != nil {
			// The runtime saves the annotations after a failure too.
			p.memory.Doubt = earlier
			return errors.Join(fmt.Errorf("cannot record the intent to create: %w", err), p.memory.store(p.Object))
		}

		// The previous name is part of the token, so that a replacement gets a new one.
		name, err := c.Send(ctx, digest.Of(p.Object.GetUID(), p.memory.Name, c.Request), initialTags)
		switch {
		case err == nil && name == "":
			err = Incomplete(c.Operation)
		case err == nil:
			p.rememberCreated(name, p.Now)
		case !awsclient.Ambiguous(err):
			p.memory.Doubt = earlier
		}
		if storeErr := p.memory.store(p.Object); storeErr != nil {
			return storeErr
		}
		return err
	}
	return Action{Operation: c.Operation, Request: c.Request, Summary: c.Summary, Send: send}
}
