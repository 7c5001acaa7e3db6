package lifecycle

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/salvage"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// A Decision is what a reconcile is to send to AWS, to remember, and to tell the user.
type Decision[M any] struct {
	outcome.Verdict

	// References are the results of refs and selectors, for status.references.
	References []v1alpha1.ResolvedReference

	Location identity.Location

	// Memory is saved, under optimistic lock, before anything is sent.
	Memory identity.Memory[M]

	// Writes are the writes that the identity rule and the management policies allow, in the order in
	// which they are sent.
	Writes []Action[identity.Memory[M]]

	// Converged means that AWS is idle and matches the spec, apart from tags.
	Converged bool

	// Release means that the object is being deleted, and that its finalizer can go now.
	Release bool

	// Creates means that the only write creates the resource. Promoted means that the successor has
	// just taken the resource's place. Adopted means that the object has just become the owner of an
	// existing resource.
	Creates, Promoted, Adopted bool

	// Unpublished means that the connection Secret is to stay as it is, since the resource in
	// status may be the wrong one, or the Secret may still be its owner's.
	Unpublished bool

	// Donor is the object that hands its resource over to this one in a rename. Heir is the object that
	// is to take this one's resource.
	Donor, Heir *identity.Peer

	// NeedsLiveRead means that a routine poll has left out a read that is due, so the object must be
	// evaluated again with reads of its own.
	NeedsLiveRead bool

	// claims means that the only write takes the resource over from another owner.
	claims bool
	// unique names the resource that is to be created, if an account can have only one like it.
	unique string

	// liveRelatives are the successor and the predecessors that this reconcile has read from AWS.
	liveRelatives []string
	// waived are the holds that are reported as warnings, because the policies allow no update anyway.
	waived []outcome.Hold

	// The rest is set by gate. history is what status.writes is to hold, and delays has an entry
	// for each write.
	history retry.History
	delays  []retry.Delay
	// inputsHash covers the generation, the credentials and the retry token. A change resets the back-off.
	inputsHash string
}

// An evaluation holds the inputs that the steps of Evaluate share.
type evaluation[T Object[T], M any] struct {
	Input[T]

	kind     Kind[T, M]
	external External[M]
	// storedID is the resource that status showed before the reconcile.
	storedID string
}

// Evaluate loads an object's memory, locates its resource, decides who owns that, and has the kind
// plan. It puts the resource into the status of in.Object, and writes nothing to AWS or Kubernetes. If
// it returns an error, it still returns a decision, which may have a Ready condition.
func Evaluate[T Object[T], M any](ctx context.Context, kind Kind[T, M], cluster Cluster, in Input[T]) (*Decision[M], error) {
	if err := salvage.SpecError(in.Object); err != nil && !meta.WasDeleted(in.Object) {
		return &Decision[M]{}, outcome.Holdf(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	in.Policies, in.cluster = adapter.Policies(in.Object), cluster
	e := &evaluation[T, M]{Input: in, kind: kind, external: kind.NewExternal(in), storedID: in.Object.GetObservedID()}
	memory, err := e.load()
	if err != nil {
		return &Decision[M]{}, err
	}
	object, refs := e.describe(ctx), e.references(memory.Pins)
	at, main, err := e.locate(ctx, object, memory, refs)
	if err != nil {
		return e.readiness(main), err
	}
	permit, err := e.identify(ctx, object, at)
	if err != nil {
		return e.readiness(&at.Resource), err
	}
	if at.BoundElsewhere != "" && !permit.Release {
		// AWS has not been read, so status is left as it is.
		return &Decision[M]{}, permit.Hold
	}

	d := e.begin(object, at, permit, memory.Kind)
	if at.NewlyBound {
		refs = e.references(nil)
	}
	var unread error
	survey := identity.Survey{Relatives: d.Memory.Relatives}
	if at.BoundElsewhere == "" {
		survey, unread = e.surveyRelatives(ctx, object, d.Memory.Record)
	}
	d.Memory.Relatives, d.liveRelatives = survey.Relatives, survey.Live
	if finisher, ok := e.external.(Finisher[M]); ok && permit.Finish && kind.mustFinish(e.Object) {
		e.planFinish(ctx, d, finisher)
	} else if object.Deleting {
		e.planDeletion(d, permit)
	} else if err = e.plan(ctx, d, permit, refs); err != nil {
		return e.readiness(&at.Resource), err
	}
	if hold := HoldFor(unread); hold != nil {
		d.Holds = append(d.Holds, *hold)
	} else if unread != nil {
		return e.readiness(&at.Resource), unread
	}
	if survey.Hold != nil {
		d.Holds = append(d.Holds, *survey.Hold)
	}
	if len(d.Writes) == 0 {
		d.Holds = append(d.Holds, e.lostAnswer(d.Memory.PendingCreate)...)
	}
	d.Busy = d.Busy || permit.Waiting
	d.RecheckIn(permit.Recheck)
	d.warnOfIdentity()
	return d, nil
}

// begin returns the part of a decision that follows from the identity rule alone.
func (e *evaluation[T, M]) begin(o identity.Object, at identity.Location, permit identity.Permit, remembered M) *Decision[M] {
	d := &Decision[M]{Location: at, Memory: identity.Memory[M]{Record: permit.Record, Kind: remembered}, Donor: permit.Donor, Heir: permit.Heir}
	d.Memory.RetryToken = o.RetryToken
	d.Adopted = at.IsBound() && !at.Record.HasOwn() && permit.Record.HasOwn()
	d.Unpublished = at.Presence == identity.Live && (!at.IsBound() || permit.Record.Match == identity.NeverMatched || o.MayUpdate && !permit.Update)
	// An object that has just got its resource must not act on what it remembers from before, such as a
	// renewal that it could not send: the previous owner has handled that. Memory from a backup is kept,
	// because the previous owner wrote it.
	switch {
	case permit.Donor != nil:
		d.Memory = e.kind.inherit(d.Memory, permit.Donor)
	case at.NewlyBound:
		d.Memory.Kind = *new(M)
	case d.Adopted && !at.Record.IsRestored():
		d.Memory.Kind = e.kind.heritageOf(d.Memory.Kind)
	}
	if o.ExternalName == "" && !permit.Record.KeepsName() {
		d.Location.ExternalName = ""
	}
	return d
}

func (e *evaluation[T, M]) load() (identity.Memory[M], error) {
	memory, err := identity.Load[M](e.Object)
	if err != nil && !meta.WasDeleted(e.Object) {
		return memory, outcome.Holdf(v1alpha1.ReasonInvalidMemory,
			`cannot read the %s annotation: %v; remove it to get the last good one back from status, or set it to {"v":1} to have the provider forget the resource and adopt it again`,
			v1alpha1.AnnotationKeyMemory, err)
	}
	return memory, nil
}

func (e *evaluation[T, M]) history() retry.History { return e.Object.GetManagedStatus().Writes }

// describe returns the object in the terms of package identity.
func (e *evaluation[T, M]) describe(ctx context.Context) identity.Object {
	self := e.kind.peerOf(e.Object)
	// Before there is a resource there is no ARN, and so no account.
	observed, _ := arn.Parse(self.Resource)
	deletion, tagging := e.history().Last(e.kind.DeleteOperation), e.history().Last(e.ownTagKey())
	return identity.Object{
		NamespacedName: self.NamespacedName, Kind: e.kind.GroupVersionKind.Kind, KubectlName: e.kind.KubectlName,
		Region: e.AWS.Region, Config: self.Config, Account: e.AWS.Account.ID(ctx), Credentials: e.AWS.ID,
		ExternalName: meta.GetExternalName(e.Object), TakeOverFrom: e.Object.GetAnnotations()[v1alpha1.AnnotationKeyTakeOverFrom],
		ObservedID: e.Object.GetObservedID(), ObservedAccount: observed.AccountID, Owned: self.Owned(), RetryToken: e.RetryToken(),
		MayUpdate: self.MayUpdate, MayDelete: self.MayDelete, DryRun: !e.Policies.ShouldCreate() && !self.MayUpdate && !self.MayDelete,
		JustTagged: retry.Succeeded(tagging) && e.Now.Sub(tagging.Time.Time) < retry.StaleWindow,
		Deleting:   self.Deleting, DeleteAccepted: self.Deleting && retry.Succeeded(deletion),
	}
}

// locate finds the object's resource. Even beside an error, it returns what AWS has said about the
// resource that status shows, if AWS has said anything.
func (e *evaluation[T, M]) locate(ctx context.Context, o identity.Object, m identity.Memory[M], refs *References) (identity.Location, *identity.Resource, error) {
	var main *identity.Resource
	storedARN := e.kind.ObservedARN(e.Object)
	at, err := identity.Locate(ctx, identity.Lookup{
		Visibility: e.kind.Visibility,
		Account:    e.AWS.Account.Ask,
		Parse: func(ctx context.Context, name string) identity.Name {
			return e.external.ParseName(ctx, name, m.Name, refs)
		},
		Read: func(ctx context.Context, name identity.Name) (identity.Resource, error) {
			resource, err := e.external.Read(ctx, name, m.Kind)
			if e.ownerTag != nil {
				resource.Tags = tags.Merge(resource.Tags, map[string]string{v1alpha1.TagKeyUID: *e.ownerTag})
			}
			if resource.ARN = e.kind.ObservedARN(e.Object); resource.ARN != storedARN {
				// Status shows the resource from here on, even if a later step fails.
				e.Object.GetManagedStatus().Ownership = v1alpha1.OwnershipNone
			}
			if name.ID == o.ObservedID && (err == nil || resource.Ready.Type != "") {
				main = &resource
			}
			return resource, err
		},
		Inspect: e.inspect,
		Find: func(ctx context.Context, s identity.Search) (string, error) {
			s.OwnedHere = e.ownedHere
			return e.external.Find(ctx, s, refs)
		},
	}, o, m.Record, e.Now)
	return at, main, err
}

// inspect reads a resource into a copy of the object, so that status does not show it.
func (e *evaluation[T, M]) inspect(ctx context.Context, name identity.Name) (identity.Resource, identity.Comparison, error) {
	scratch := e.Input
	scratch.Object = e.Object.DeepCopyObject().(T) //nolint:forcetypeassert // A copy has the type of its original.
	external := e.kind.NewExternal(scratch)
	resource, err := external.Read(ctx, name, *new(M))
	if err != nil || resource.Presence != identity.Live {
		return resource, identity.Comparison{}, err
	}
	comparison, err := external.Compare(ctx, e.referencesToCompare(false))
	return resource, comparison, err
}

// readiness returns the decision of an evaluation that has failed. It has only the Ready condition,
// which follows from the read of the resource itself.
func (e *evaluation[T, M]) readiness(main *identity.Resource) *Decision[M] {
	d := &Decision[M]{}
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

// identify gathers the evidence for the identity rule, and shows the result in status.
func (e *evaluation[T, M]) identify(ctx context.Context, o identity.Object, at identity.Location) (identity.Permit, error) {
	if at.NeedsComparison(o) {
		comparison, err := e.external.Compare(ctx, e.referencesToCompare(at.Record.Match == ""))
		if err != nil {
			return identity.Permit{}, err
		}
		at = at.Compared(comparison, o)
	}
	peers, err := e.findPeers(ctx, o, at)
	if err != nil {
		return identity.Permit{}, err
	}
	permit := identity.Judge(o, at, peers, e.Now)
	if at.Presence == identity.Live {
		e.Object.GetManagedStatus().Ownership = permit.Ownership
	}
	return permit, nil
}

func (d *Decision[M]) warnOfIdentity() {
	if at := d.Location; at.Replaced && !d.Promoted {
		d.Warn(v1alpha1.ReasonStaleExternalName, "the %s annotation is %s, but that resource was replaced or has not taken over yet; the object has %s, so set the annotation in the manifest to that",
			meta.AnnotationKeyExternalName, at.ExternalName, at.Name)
	}
	if d.Location.Account == "" {
		d.Warn(v1alpha1.ReasonAccountUnchecked, "STS has not said which account the config's credentials belong to, so the provider cannot tell whether a resource that it does not find is gone; let it reach STS")
	}
}
