// Package lifecycle takes a managed resource through one reconcile, in one direction:
//
//	load -> locate -> identity -> gather -> plan -> gate -> send -> report
//
// A kind reads AWS and plans. This package and those below it do the rest, the same
// way for all kinds. The steps up to plan are Evaluate, which writes nothing.
package lifecycle

import (
	"context"
	"path"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/schedule"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// An Object is a pointer to one of the managed kinds.
type Object[T any] = adapter.Object[T]

// A Kind describes a managed kind T, whose plan remembers an M.
type Kind[T Object[T], M any] struct {
	GroupVersionKind schema.GroupVersionKind

	// Visibility is how long AWS may take to show a resource that it has created.
	Visibility time.Duration

	// KubectlName is the kind's short name, for the commands in messages.
	KubectlName string

	// SecondConfigField is the field of spec.forProvider that can name a second config, if the kind has one.
	SecondConfigField string

	// SetTagsOperation and RemoveTagsOperation are the AWS operations behind the
	// External methods of those names. DeleteOperation deletes the resource.
	SetTagsOperation, RemoveTagsOperation, DeleteOperation string

	// ObservedARN returns the ARN that status shows, if it has one.
	ObservedARN func(T) string

	// ObservedRelatives, if set, returns the ARNs of the successor and the predecessors that
	// status shows as the object's own.
	ObservedRelatives func(T) []string

	// NamesResourceOf says whether the spec or the external name of a possible heir leads to
	// the resource in an owner's status. Resolve resolves the heir's references.
	NamesResourceOf func(heir, owner T, resolve func(reference.Query) reference.Result) Naming

	// WrittenSecrets, if set, names the Secrets that an object writes beside its connection Secret.
	WrittenSecrets func(T) []string

	// Outline, if set, lets objects of the kind look at each other, through Input.Siblings. It returns
	// the object's group, and a copy with only what its siblings need.
	Outline func(T) (group string, outline T)

	// Unfinished is set by a kind whose External is a Finisher. It reports whether memory has work that
	// must not be left half done.
	Unfinished func(M) bool

	// Heritage, if set, returns the part of memory that still holds when the resource gets another owner.
	Heritage func(M) M

	// Events, if set, returns the events for what has changed in the kind's own part of status.
	Events func(before, after T) []event.Event

	// Status returns a pointer to an object's whole status.
	Status func(T) any

	// NewExternal returns the kind's side of one reconcile.
	NewExternal func(Input[T]) External[M]

	// ConnectionDetails must always return the same keys. They are published once all have values.
	ConnectionDetails func(T) managed.ConnectionDetails

	// Caches are what the kind keeps between reconciles, by the name that their metric gives them.
	Caches map[string]expiring.Sweepable

	// Watch, if set, adds watches to the kind's controller.
	Watch func(*builder.Builder)
}

// An Input is what one reconcile of one object starts from.
type Input[T Object[T]] struct {
	// Object is the reconcile's own copy. A kind writes only its status.
	Object T
	AWS    *awsclient.Session
	Poll   schedule.Poll
	Now    time.Time

	// SecondAWS is the session of the object's second config, or the same as AWS if there is none. It
	// is nil if that config cannot be used, and SecondHold then says why.
	SecondAWS  *awsclient.Session
	SecondHold *outcome.Hold

	// Sharded means that other processes run, one of which may have had the object until now.
	Sharded bool

	// SiblingsStaleFor is positive until the process has had time to poll every object. Until then, the
	// status of a sibling may be from before a long stop.
	SiblingsStaleFor time.Duration

	// Wake requests another reconcile of the object. It may be called after this reconcile has ended.
	Wake func()

	// Policies says what the object's management and deletion policies allow. Evaluate fills it in
	// before it hands the input to the kind.
	Policies managed.ManagementPoliciesChecker

	// cluster is filled in by Evaluate too.
	cluster Cluster
	// ownerTag, if set, takes the place of the owner's tag that AWS shows. With it a preview looks beyond a
	// change of owner.
	ownerTag *string
	// polledWith is nil in a preview, which shares no read.
	polledWith func(ctx context.Context, of T) []T
}

// RetryToken changes when the user asks for a reconcile, which means "try again".
func (in Input[T]) RetryToken() string {
	token, _ := meta.GetReconcileRequest(in.Object)
	return token
}

// Shared returns the request with which a routine poll takes part in a shared read of a key. Objects
// share a read only if they have the same credentials, variant and poll interval. keyOf returns the
// key that another object will ask for, or "".
func (in Input[T]) Shared(variant, key string, keyOf func(T) string) batch.Request {
	expected := func(ctx context.Context) (keys []string) {
		for _, peer := range in.polledWith(ctx, in.Object) {
			if key := keyOf(peer); key != "" {
				keys = append(keys, key)
			}
		}
		return keys
	}
	return batch.Request{Scope: in.AWS.ID + variant, Interval: in.Poll.Interval, Object: in.Object.GetUID(), Key: key, Wake: in.Wake, Expected: expected}
}

// External is one kind's side of one reconcile over one object.
type External[M any] interface {
	// ParseName says what an external name means beside the spec. Remembered is the
	// name that the object is bound to, if there is one.
	ParseName(ctx context.Context, name, remembered string, refs *References) identity.Name

	// Read looks for the named resource, and shows it in status if it is Live. It
	// answers Missing only on a fresh and complete answer from AWS. If a later call of
	// its own fails, it returns what the first has shown beside the error.
	Read(ctx context.Context, name identity.Name, m M) (identity.Resource, error)

	// Compare compares the resource in status with the spec, in the fields that AWS cannot change.
	Compare(ctx context.Context, refs *References) (identity.Comparison, error)

	// Find returns the external name of a resource that should be this object's,
	// or "". It is called while there is none, and with no refs for a successor.
	Find(ctx context.Context, s identity.Search, refs *References) (string, error)

	// Ready judges the resource in status.
	Ready() xpv2.Condition

	// Forget removes a resource that is gone from status.
	Forget()

	// Plan gathers what the spec points to, and decides what to do about the resource
	// in status, or about its absence.
	Plan(ctx context.Context, m identity.Memory[M], refs *References) (Plan[M], error)

	// PlanDeletion decides how to delete the resource in status. It needs nothing
	// that the spec refers to.
	PlanDeletion(m identity.Memory[M]) Plan[M]

	SetTags(ctx context.Context, tags map[string]string) error
	RemoveTags(ctx context.Context, keys []string) error
}

// A Plan is a kind's decision, bound to the calls that carry it out.
type Plan[M any] struct {
	outcome.Verdict

	// Memory is saved, under optimistic lock, before anything is sent.
	Memory M

	// Creation is set for a resource that is absent and can be created.
	Creation *Creation

	// Created, if set, notes in memory what the answer to Creation has said beside the name.
	Created func(*M)

	// Actions change a resource that exists. None depends on another.
	Actions []Action[M]

	// Fields are all fields whose removal would leave a value in AWS, whether or not the spec has them.
	Fields []Field

	// Replacement is for a kind whose External is a Replacer.
	Replacement Replacement[M]

	// NeedsLiveRead means that a routine reconcile has left out a read that is due, and is to be
	// repeated as a fresh one.
	NeedsLiveRead bool
}

// An Action is one write to AWS, by a plan that remembers an M.
type Action[M any] struct {
	// Operation is AWS's name for the call.
	Operation string

	// Purpose, if set, keeps this use of the operation apart from others in status.writes.
	Purpose string

	// Request is a digest of what is sent. An action that comes up again with the
	// same digest is sent at growing intervals, so that no fault can become a loop.
	Request string

	// Summary says what the write does, as in "removes subnet-1", for the event, the log and
	// `provider plan`. It holds no configuration values.
	Summary string

	// Destructive means that it deletes a resource, or takes away a name, a zone, a route, a role, or
	// configuration keys that the spec never had.
	Destructive bool

	// Check, if set, reads whether AWS would refuse the write, and returns the hold that would follow.
	// Only a preview calls it, since the controller learns the same from the write itself.
	Check func(context.Context) error

	// Adds means that it only creates something, which Create allows as well as Update.
	Adds bool

	// Deletes means that it deletes a resource.
	Deletes bool

	// Local means that it writes to Kubernetes, and calls no operation of AWS.
	Local bool

	// RecordIntent, if set, changes memory ahead of a write that must not be sent twice. That
	// is saved under optimistic lock, so a reconcile over a stale object never reaches AWS.
	RecordIntent func(*M)

	// Send makes the call. What it notes in memory is saved, whatever it returns. It may
	// return a Hold, which is retried as a refusal is.
	Send func(ctx context.Context, m *M) error
}

// key is the action's entry in status.writes.
func (a Action[M]) key() string { return path.Join(a.Operation, a.Purpose) }

// A Creation is the write that creates a resource.
type Creation struct {
	// These are as in an Action.
	Operation, Request, Summary string
	Destructive                 bool
	Check                       func(context.Context) error

	// Unique names the resource, if an account can have only one like it in a region.
	Unique string

	// Target tells Find where to look if the answer is lost.
	Target string

	// Repeatable means that sending the same request twice cannot create two
	// resources, so that a lost answer need not be waited out.
	Repeatable bool

	// Send returns the external name. The token is the same for each try at one
	// resource, and the tags must be part of the call.
	Send func(ctx context.Context, token string, tags map[string]string) (string, error)
}

// Time returns one of AWS's times as status stores it, to the second.
func Time(t *time.Time) *metav1.Time {
	if t == nil {
		return nil
	}
	return new(metav1.NewTime(t.UTC().Truncate(time.Second)))
}
