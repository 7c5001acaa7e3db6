package lifecycle

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

func (e *evaluation[T, M]) planDeletion(d *Decision[M], permit identity.Permit) {
	d.References = e.Object.GetManagedStatus().References
	// The runtime deletes nothing while another controller's finalizer is on the object, since that
	// controller may still need the resource.
	switch finalizers := meta.NonGCFinalizers(e.Object); {
	case !e.Policies.ShouldDelete():
		if d.Release = true; permit.Unclaim {
			d.Writes = append(d.Writes, e.removeOwnTag())
		}
		return
	case len(finalizers) > 1:
		others := slices.DeleteFunc(finalizers, func(f string) bool { return f == managed.FinalizerName })
		d.Hold(v1alpha1.ReasonWaitingForDependency, "the deletion waits until another controller removes its finalizer: %s", explain.List(others))
		return
	case permit.Delete:
		plan := e.external.PlanDeletion(d.Memory)
		d.Verdict, d.Writes = plan.Verdict, kindWrites(plan.Actions)
	case permit.Claim:
		d.Writes = append(d.Writes, e.claim(d.Location))
	case permit.Hold != nil:
		d.Holds = []outcome.Hold{*permit.Hold}
	default:
		d.Release = permit.Release
	}
	e.planRetirement(d, permit)
}

func (e *evaluation[T, M]) plan(ctx context.Context, d *Decision[M], permit identity.Permit, refs *References) (err error) {
	switch {
	case d.Location.Awaited:
		d.References = e.Object.GetManagedStatus().References
		d.Set(xpv2.Creating())
		return nil
	case d.Location.Presence == identity.Live:
		err = e.planChange(ctx, d, permit, refs)
	default:
		err = e.planCreation(ctx, d, permit, refs)
	}
	if err != nil {
		return err
	}

	d.Memory.Pins = refs.pins
	d.Verdict, d.References = refs.judge(d.Verdict)
	if d.Location.Presence == identity.Live && permit.Hold != nil && e.reportsIdentity(d) {
		// The identity rule's hold goes first, because the first hold gives Synced its reason.
		d.Holds = slices.Insert(d.Holds, 0, *permit.Hold)
	}
	if d.Location.Presence == identity.Live && !e.Policies.ShouldUpdate() && !d.Location.Misnamed() {
		// An object without Update would send nothing anyway, so it is not held. Its holds become
		// warnings, which show what allowing Update would run into.
		for _, hold := range d.Holds {
			d.Warn(hold.Reason, "%s", hold.Message)
		}
		d.Holds, d.waived = nil, d.Holds
	}
	slices.Sort(d.Pending)
	d.Pending = slices.Compact(d.Pending)
	return nil
}

func (e *evaluation[T, M]) planChange(ctx context.Context, d *Decision[M], permit identity.Permit, refs *References) error {
	plan, err := e.external.Plan(ctx, d.Memory, refs)
	if err != nil {
		return err
	}
	d.Verdict, d.Memory.Kind, d.Converged = plan.Verdict, plan.Memory, !plan.Busy && len(plan.Pending) == 0
	d.Pending = slices.Concat(d.Pending, d.Delayed)
	mayWrite := permit.Update && e.Policies.ShouldUpdate()
	e.planTags(d, mayWrite)
	if mayWrite {
		e.planFields(d, plan)
	}
	for _, w := range kindWrites(plan.Actions) {
		if mayWrite || w.Adds && permit.Update && e.Policies.ShouldCreate() {
			d.Writes = append(d.Writes, w)
		}
	}
	d.NeedsLiveRead = plan.NeedsLiveRead
	e.planReplacement(d, permit, plan.Replacement)
	if d.claims = permit.Claim; d.claims {
		d.Writes = append(d.Writes, e.claim(d.Location))
	}
	if !permit.Update {
		// These are about writes that the object may not make anyway.
		d.Holds, d.Later, d.LaterLosses = nil, nil, nil
	}
	if d.Memory.Match == identity.NeverMatched && e.Policies.ShouldUpdate() {
		// A Composition must not go on with what may be the wrong resource.
		d.Set(outcome.False(xpv2.TypeReady, xpv2.ReasonUnavailable, "the provider has not confirmed that the resource in status is the one that the spec describes"))
	}
	return nil
}

// reportsIdentity reports whether the identity rule's hold belongs in status. For an object that only
// observes, it is no fault that another object owns the resource.
func (e *evaluation[T, M]) reportsIdentity(d *Decision[M]) bool {
	mayWrite := e.Policies.ShouldCreate() || e.Policies.ShouldUpdate() || e.Policies.ShouldDelete()
	return mayWrite || d.Location.Unknown || d.Location.Mismatch != nil || d.Memory.Match == identity.NeverMatched
}

func (e *evaluation[T, M]) planCreation(ctx context.Context, d *Decision[M], permit identity.Permit, refs *References) error {
	e.external.Forget()
	e.Object.GetManagedStatus().Ownership = ""
	if !permit.Create {
		d.Set(xpv2.Unavailable())
		d.Holds = []outcome.Hold{*permit.Hold}
		return nil
	}

	d.Memory.CreatedAt = time.Time{}
	plan, err := e.external.Plan(ctx, d.Memory, refs)
	if err != nil {
		return err
	}
	d.Verdict, d.Pending = plan.Verdict, []string{explain.ForProvider}
	if !e.Policies.ShouldCreate() {
		d.Holds, d.Busy = nil, false
		d.Set(xpv2.Unavailable())
		d.Hold(v1alpha1.ReasonNotFound, "the resource does not exist in %s, and managementPolicies do not allow Create; allow it, or set the %s annotation to an existing resource",
			e.AWS.Region, meta.AnnotationKeyExternalName)
		return nil
	}

	// Creating is the default for Ready. A condition from the kind's plan comes later in the list, and
	// wins.
	d.Conditions = slices.Insert(d.Conditions, 0, xpv2.Creating())
	if d.Memory.Successor != nil {
		// The resource is gone, but a successor has been requested. That takes its place once AWS shows
		// it, so nothing is created.
		d.Busy = true
		e.planReplacement(d, permit, Replacement[M]{Promote: plan.Replacement.Promote, Drop: plan.Replacement.Drop})
		return nil
	}
	creation := plan.Creation
	if pending := d.Memory.PendingCreate; pending != nil && (creation == nil || !e.mayRepeat(creation, *pending)) {
		return nil
	}
	d.Memory.Kind = plan.Memory
	if creation != nil {
		d.Memory.Owned = tags.Owned{Keys: slices.Sorted(maps.Keys(e.userTags()))}
		d.Memory.Managed = trackFields(&d.Verdict, plan.Fields, nil, false, false)
		d.Writes, d.Creates, d.unique = append(d.Writes, e.creationWrite(plan, d.Memory.Record, d.Location.Account)), true, creation.Unique
	}
	return nil
}

// reconcileTimeout is how long crossplane-runtime lets a reconcile run.
const reconcileTimeout = time.Minute

// mayRepeat reports whether a create may be sent again while the answer to an earlier one is unknown.
// With shards, it waits until the process that sent the earlier one must have given up.
func (e *evaluation[T, M]) mayRepeat(c *Creation, earlier identity.PendingCreate) bool {
	return c.Repeatable && c.Request == earlier.Request && (!e.Sharded || e.Now.Sub(earlier.At) >= reconcileTimeout)
}

// lostAnswer returns the failure of a create as a hold, for as long as it is unknown whether AWS
// applied that create.
func (e *evaluation[T, M]) lostAnswer(pending *identity.PendingCreate) []outcome.Hold {
	for _, w := range e.history() {
		if pending != nil && w.Result == v1alpha1.WriteFailed && w.Request == pending.Request {
			return []outcome.Hold{{Reason: w.Reason, Message: w.Message}}
		}
	}
	return nil
}
