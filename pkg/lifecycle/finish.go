package lifecycle

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// A Finisher is an External with work that takes several writes, and does harm if it stops in between.
type Finisher[M any] interface {
	// PlanFinish decides how to end that work for an object that is about to go and leave its resource.
	// It needs nothing that the spec refers to.
	PlanFinish(ctx context.Context, m identity.Memory[M]) Plan[M]
}

// mustFinish reports whether an object is being deleted in the middle of such work, and may finish it.
func (k Kind[T, M]) mustFinish(mg T) bool {
	if k.Unfinished == nil || !meta.WasDeleted(mg) || !adapter.Policies(mg).ShouldUpdate() {
		return false
	}
	m, err := identity.Load[M](mg)
	return err == nil && k.Unfinished(m.Kind)
}

// planFinish keeps the object until its work has ended. The next reconcile then lets it go.
func (e *evaluation[T, M]) planFinish(ctx context.Context, d *Decision[M], finisher Finisher[M]) {
	plan := finisher.PlanFinish(ctx, d.Memory)
	d.Verdict, d.Memory.Kind, d.Writes = plan.Verdict, plan.Memory, kindWrites(plan.Actions)
	d.References, d.Holds = e.Object.GetManagedStatus().References, slices.Clone(d.Holds)
	if last := len(d.Holds) - 1; last >= 0 {
		d.Holds[last].Message += identity.DeletionWaits
	} else {
		d.Busy = true
	}
}
