package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// connect gives the runtime the pass as its external client.
func connect[T Object[T], M any](ctx context.Context, mg T) (managed.TypedExternalClient[T], error) {
	p := passFrom[T, M](ctx)
	session, err := p.controller.Sessions.Session(ctx, mg)
	if err != nil {
		return nil, p.fail(Holdf(v1alpha1.ReasonConfigUnusable, "%v", err))
	}
	// A namespace that is being deleted refuses new objects, and a usage just made may
	// not be cached yet.
	if !p.deleting() {
		if err := p.controller.usage.Track(ctx, mg); err != nil && !kerrors.IsAlreadyExists(err) {
			return nil, fmt.Errorf("cannot track the use of the config: %w", err)
		}
	}
	p.AWS = session
	p.external = p.controller.kind.NewExternal(p)
	return p, nil
}

// Observe reads and plans. The runtime is told only whether there is something
// to send now; holds and waits reach Synced when status is saved.
func (p *Pass[T, M]) Observe(ctx context.Context, _ T) (managed.ExternalObservation, error) {
	if err := p.observe(ctx); err != nil {
		return managed.ExternalObservation{}, p.fail(err)
	}
	due := slices.ContainsFunc(p.decision.steps, func(s *step) bool { return s.due })
	return managed.ExternalObservation{
		ResourceExists:    !p.decision.gone && (p.decision.Creation == nil || !due),
		ResourceUpToDate:  !due,
		ConnectionDetails: p.connectionDetails(),
	}, nil
}

func (p *Pass[T, M]) observe(ctx context.Context) error {
	var err error
	p.memory, err = loadMemory[M](p.Object)
	if err != nil && !p.deleting() {
		return Holdf(v1alpha1.ReasonInvalidMemory, "cannot read the %s annotation: %v; restore it, or remove it to adopt the resource afresh", v1alpha1.AnnotationKeyMemory, err)
	}

	p.decision, err = p.decideSurely(ctx)
	if err != nil || p.decision.gone {
		return err
	}

	if err := p.saveMemory(ctx); err != nil {
		return err
	}
	if p.decision.at.adopted {
		p.controller.events.Event(p.Object, event.Normal(eventAdopted, "Adopted "+p.decision.at.name+", which exists already"))
	}
	p.schedule()
	p.publish()
	p.decided = true
	return nil
}

// publish shows the decision in status.
func (p *Pass[T, M]) publish() {
	d, status := &p.decision, p.Object.GetManagedStatus()
	if p.deleting() {
		status.PendingChanges, status.Warnings = nil, d.Warnings
		return
	}

	references, shown := judgeReferences(p.references)
	if !d.at.awaited {
		status.References = shown
		p.Object.SetConditions(True(v1alpha1.TypeReferencesResolved, v1alpha1.ReasonResolved, ""))
	}
	p.Object.SetConditions(slices.Concat(d.Conditions, references.Conditions)...)
	d.Holds = slices.Concat(references.Holds, d.Holds)
	d.Warnings = slices.Concat(references.Warnings, d.Warnings)
	if d.at.Presence == Live && !p.policy.ShouldUpdate() {
		// Nothing is held where nothing would be done, but a dry run should tell.
		for _, hold := range d.Holds {
			d.Warn(hold.Reason, "%s", hold.Message)
		}
		d.Holds = nil
	}
	slices.Sort(d.Pending)
	status.PendingChanges, status.Warnings = slices.Compact(d.Pending), d.Warnings
}

// fail notes why the pass cannot go on, for status, and returns the error.
func (p *Pass[T, M]) fail(err error) error {
	p.backOff = true
	p.failure = HoldFor(err)
	p.reported = p.failure != nil
	return err
}

func (p *Pass[T, M]) connectionDetails() managed.ConnectionDetails {
	return p.controller.kind.ConnectionDetails(p.Object)
}

// Disconnect does nothing: sessions are shared.
func (p *Pass[T, M]) Disconnect(context.Context) error { return nil }
