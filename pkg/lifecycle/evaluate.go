package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/salvage"
)

// A Cluster is what an evaluation asks of Kubernetes. It only reads.
type Cluster interface {
	Resolve(ctx context.Context, from metav1.Object, q reference.Query, wake func()) reference.Result

	// Claimants returns the objects of the kind under evaluation that have a claim: a UID
	// among their identity.Claims, or their identity.Binding. The answer is no older than the
	// object that asks.
	Claimants(ctx context.Context, from metav1.Object, claim string) ([]identity.Claimant, error)
}

// A Decision is what a pass is to do, and to tell the user.
type Decision[M any] struct {
	outcome.Verdict

	// References are what status is to show of them.
	References []v1alpha1.ResolvedReference

	Location identity.Location

	// Memory is saved, under optimistic lock, before anything is sent.
	Memory identity.Memory[M]

	// Writes are those that the identity rule and the policies allow, in order.
	Writes []Action[identity.Memory[M]]

	// Converged means that AWS is idle and matches the spec, tags aside.
	Converged bool

	// Release means that an object which is being deleted leaves nothing to wait for.
	Release bool

	// Creates means that the one write creates the resource, and Promoted that the object
	// is now bound to its successor.
	Creates, Promoted bool

	// Afresh is as in a Plan.
	Afresh bool

	// liveRelatives are those that this pass has read.
	liveRelatives []string
	// waived are the holds that have become warnings.
	waived []outcome.Hold
}

// An evaluation is what the steps of Evaluate share. None of them changes it.
type evaluation[T Object[T], M any] struct {
	Pass[T]

	kind     Kind[T, M]
	external External[M]
	cluster  Cluster
	policy   managed.ManagementPoliciesChecker
	// storedID is the resource that status showed before the pass.
	storedID string
}

// Evaluate loads an object's memory, locates its resource, says whose that is, gathers
// and plans. It shows the resource in the status of the pass's copy of the object, and
// writes nothing to AWS or Kubernetes. Beside an error, the decision may still have Ready.
func Evaluate[T Object[T], M any](ctx context.Context, kind Kind[T, M], cluster Cluster, p Pass[T]) (Decision[M], error) {
	if err := salvage.SpecError(p.Object); err != nil && !meta.WasDeleted(p.Object) {
		return Decision[M]{}, outcome.Holdf(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	e := evaluation[T, M]{
		Pass: p, kind: kind, external: kind.NewExternal(p), cluster: cluster,
		policy: p.Policies(), storedID: p.Object.GetObservedID(),
	}
	memory, err := e.load()
	if err != nil {
		return Decision[M]{}, err
	}
	object, refs := e.describe(ctx, memory), e.references(memory.Pins)
	at, main, err := e.locate(ctx, object, memory, refs)
	if err != nil {
		return e.readiness(main), err
	}
	permit, err := e.identify(ctx, object, at)
	if err != nil {
		return e.readiness(&at.Resource), err
	}
	if at.BoundElsewhere != "" && !permit.Release {
		// Nothing has been read, so all that status says stands.
		return Decision[M]{}, permit.Hold
	}

	d := Decision[M]{Location: at, Memory: identity.Memory[M]{Record: permit.Record, Kind: memory.Kind}}
	if at.Adopted || permit.Afresh {
		d.Memory, refs = identity.Memory[M]{Record: permit.Record}, e.references(permit.Record.Pins)
	}
	d.Memory.RetryToken = object.RetryToken
	var unread error
	if at.BoundElsewhere == "" {
		var survey identity.Survey
		survey, unread = e.surveyRelatives(ctx, d.Memory.Record)
		d.Memory.Relatives, d.liveRelatives = survey.Relatives, survey.Live
	}
	if object.Deleting {
		d = e.planDeletion(d, permit)
	} else if d, err = e.plan(ctx, d, permit, refs); err != nil {
		return e.readiness(&at.Resource), err
	}
	if hold := HoldFor(unread); hold != nil {
		d.Holds = append(d.Holds, *hold)
	} else if unread != nil {
		return e.readiness(&at.Resource), unread
	}
	if len(d.Writes) == 0 {
		d.Holds = append(d.Holds, e.lostAnswer(d.Memory.PendingCreate)...)
	}
	d.Busy = d.Busy || permit.Waiting
	d.RecheckIn(permit.Recheck)
	return warnOfIdentity(d), nil
}

func (e evaluation[T, M]) load() (identity.Memory[M], error) {
	memory, err := identity.Load[M](e.Object)
	if err != nil && !meta.WasDeleted(e.Object) {
		return memory, outcome.Holdf(v1alpha1.ReasonInvalidMemory,
			`cannot read the %s annotation: %v; remove it to get the last good one back from status, or set it to {"v":1} to adopt the resource afresh`,
			v1alpha1.AnnotationKeyMemory, err)
	}
	return memory, nil
}

func (e evaluation[T, M]) history() retry.History { return e.Object.GetManagedStatus().Writes }

// describe returns the object in the terms of package identity.
func (e evaluation[T, M]) describe(ctx context.Context, m identity.Memory[M]) identity.Object {
	// Before there is a resource there is no ARN, and so no account.
	observed, _ := arn.Parse(e.kind.ObservedARN(e.Object))
	o := identity.Object{
		Kind: e.kind.GroupVersionKind.Kind, Region: e.AWS.Region, Account: e.AWS.Account.ID(ctx),
		ExternalName: meta.GetExternalName(e.Object), ObservedID: e.Object.GetObservedID(), ObservedAccount: observed.AccountID,
		RetryToken: e.RetryToken(), Deleting: meta.WasDeleted(e.Object),
		DryRun: !e.policy.ShouldCreate() && !e.policy.ShouldUpdate() && !e.policy.ShouldDelete(),
	}
	o.DeleteAccepted = o.Deleting && !slices.ContainsFunc(e.external.PlanDeletion(m).Actions, func(a Action[M]) bool {
		last := e.history().Last(a.Operation)
		return last == nil || last.Result != v1alpha1.WriteAccepted
	})
	return o
}

// locate also returns what AWS has said of the resource that status shows, if anything.
func (e evaluation[T, M]) locate(ctx context.Context, o identity.Object, m identity.Memory[M], refs *References) (identity.Location, *identity.Resource, error) {
	var main *identity.Resource
	at, err := identity.Locate(ctx, identity.Lookup{
		Visibility: e.kind.Visibility,
		Account:    e.AWS.Account.Ask,
		Parse: func(ctx context.Context, name string) identity.Name {
			return e.external.ParseName(ctx, name, m.Name, refs)
		},
		Read: func(ctx context.Context, name identity.Name) (identity.Resource, error) {
			resource, err := e.external.Read(ctx, name, m.Kind)
			if name.ID == o.ObservedID && (err == nil || resource.Ready.Type != "") {
				main = &resource
			}
			return resource, err
		},
		Find: func(ctx context.Context, s identity.Search) (string, error) {
			return e.external.Find(ctx, s, refs)
		},
	}, o, m.Record, e.Now)
	return at, main, err
}

// readiness is all that a pass decides if it fails: Ready follows the main read.
func (e evaluation[T, M]) readiness(main *identity.Resource) (d Decision[M]) {
	switch {
	case main == nil || meta.WasDeleted(e.Object):
	case main.Ready.Type != "":
		d.Set(main.Ready)
	case main.Presence == identity.Live:
		d.Set(e.external.Ready())
	case e.Object.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue:
		d.Set(xpv2.Unavailable())
	}
	return d
}

func (e evaluation[T, M]) identify(ctx context.Context, o identity.Object, at identity.Location) (identity.Permit, error) {
	if binding := at.ForeignBinding(); binding != "" {
		holders, err := e.cluster.Claimants(ctx, e.Object, binding)
		if err != nil {
			return identity.Permit{}, fmt.Errorf("cannot look up the owner of %s: %w", at.Name, err)
		}
		for _, holder := range holders {
			if holder.UID != e.Object.GetUID() {
				at.Holder = max(at.Holder, string(holder.UID))
			}
		}
	}
	var owner *types.NamespacedName
	if uid := at.Claimant(); uid != "" {
		others, err := e.cluster.Claimants(ctx, e.Object, uid)
		if err != nil {
			return identity.Permit{}, fmt.Errorf("cannot look up the owner of %s: %w", at.Name, err)
		}
		owner = identity.OwnerAmong(others, at)
	}
	return identity.Judge(o, at, owner, e.Now), nil
}

func warnOfIdentity[M any](d Decision[M]) Decision[M] {
	if at := d.Location; at.Replaced && !d.Promoted {
		d.Warn(v1alpha1.ReasonStaleExternalName, "the object stands for %s, and not for %s, which came before that or is yet to follow it; correct the manifest's %s annotation",
			at.Name, at.ExternalName, meta.AnnotationKeyExternalName)
	}
	if d.Location.Account == "" {
		d.Warn(v1alpha1.ReasonAccountUnchecked, "STS has not said whose the config's credentials are, so those of another account would go unnoticed; let the provider reach STS")
	}
	return d
}
