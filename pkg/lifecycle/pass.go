package lifecycle

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// A Pass is one reconcile of one object.
type Pass[T Object[T], M any] struct {
	// Object is the object under reconciliation. A kind writes only its status.
	Object T
	AWS    *awsclient.Session
	Poll   Poll
	Now    time.Time

	// Wake asks for another pass over the object. It stays valid after this one.
	Wake func()

	controller *reconciler[T, M]
	external   External[M]
	policy     managed.ManagementPoliciesChecker

	// stored is the object as the API server has it.
	stored T
	memory memory[M]
	// remembered means that memory has news from AWS which is not saved yet.
	remembered bool
	references []resolution
	decision   decision[M]

	// decided means that status shows the decision.
	decided bool
	// failure is why the pass could not reach a decision.
	failure *Hold
	// reported means that the runtime was given an error that status explains better.
	reported bool
	// backOff leaves the next pass to the work queue's back-off.
	backOff bool
	// saves counts metadata writes, and sent counts writes to AWS.
	saves, sent int
	// finished means that status is saved, and shows no error of the runtime's own.
	finished bool
}

type resolution struct {
	key string
	reference.Result
}

type passKey struct{}

// The runtime's hooks share nothing but the context.
func passFrom[T Object[T], M any](ctx context.Context) *Pass[T, M] {
	return ctx.Value(passKey{}).(*Pass[T, M]) //nolint:forcetypeassert // Reconcile always sets it.
}

// Memory returns what the kind's plan remembers.
func (p *Pass[T, M]) Memory() M { return p.memory.Kind }

// Created reports whether the provider created the resource, rather than adopted it.
func (p *Pass[T, M]) Created() bool { return !p.memory.CreatedAt.IsZero() }

// RetryToken changes when the user asks for a reconcile, which means "try again".
func (p *Pass[T, M]) RetryToken() string {
	token, _ := meta.GetReconcileRequest(p.Object)
	return token
}

// Announce saves memory ahead of a write that must not be sent twice. It fails
// if the object has changed since the pass read it.
func (p *Pass[T, M]) Announce(ctx context.Context, change func(*M)) error {
	change(&p.memory.Kind)
	return p.saveMemory(ctx)
}

// Remember notes what an action has done in AWS. It is saved when the action ends.
func (p *Pass[T, M]) Remember(change func(*M)) {
	change(&p.memory.Kind)
	p.remembered = true
}

// saveRemembered saves even if the object has changed or the provider is shutting down.
func (p *Pass[T, M]) saveRemembered(ctx context.Context) error {
	if !p.remembered {
		return nil
	}
	p.remembered = false
	if err := p.memory.store(p.Object); err != nil {
		return err
	}
	return p.forceMetadata(ctx)
}

func (p *Pass[T, M]) saveMemory(ctx context.Context) error {
	if err := p.memory.store(p.Object); err != nil {
		return err
	}
	return p.saveMetadata(ctx)
}

// circumstances is a digest of all that may make a failed request worth sending again.
func (p *Pass[T, M]) circumstances() string {
	return digest.Of(p.Object.GetGeneration(), p.AWS.ID, p.RetryToken())
}

func (p *Pass[T, M]) deleting() bool { return meta.WasDeleted(p.Object) }

// Shared returns the request by which a routine pass shares the read of a key. It
// is shared only under the same credentials, and with the same variant.
func (p *Pass[T, M]) Shared(variant, key string) batch.Request {
	return batch.Request{Scope: p.AWS.ID + variant, Interval: p.Poll.Interval, Object: p.Object.GetUID(), Key: key, Wake: p.Wake}
}
