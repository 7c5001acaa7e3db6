// Package lifecycle wires a kind to crossplane-runtime's managed reconciler.
//
// A kind reads AWS and plans. This package does the rest, the same way for all
// kinds: it finds a lost create, settles who owns a resource, sets tags, paces
// every write, and keeps Kubernetes silent while nothing changes.
package lifecycle

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// An Object is a pointer to one of the managed kinds.
type Object[T any] interface {
	v1alpha1.Managed
	DeepCopyInto(out T)
}

// A Kind describes a managed kind T, whose plan remembers an M.
type Kind[T Object[T], M any] struct {
	GroupVersionKind schema.GroupVersionKind

	// Visibility is how long AWS may take to show a resource that it has created.
	Visibility time.Duration

	// SetTagsOperation and RemoveTagsOperation are the AWS operations behind the
	// External methods of those names.
	SetTagsOperation, RemoveTagsOperation string

	// CheckName says what is wrong with an external name, as the rest of a sentence:
	// "is not an ARN". Read is given only names that pass.
	CheckName func(mg T, name string) error

	// Status returns a pointer to an object's whole status.
	Status func(T) any

	// NewExternal returns the kind's side of one pass.
	NewExternal func(*Pass[T, M]) External[M]

	// ConnectionDetails must always return the same keys: the runtime patches the
	// Secret on every poll for as long as one is missing.
	ConnectionDetails func(T) managed.ConnectionDetails

	// Watch, if set, adds watches to the kind's controller.
	Watch func(*builder.Builder)
}

// External is one kind's side of one pass over one object.
type External[M any] interface {
	// Read looks for the named resource, and shows it in status if it is Live. It
	// answers Missing only on a fresh and complete answer from AWS.
	Read(ctx context.Context, name string) (Sighting, error)

	// Find returns the external name of a resource that should be this object's,
	// or "". It is called while there is none; doubt is set if a create may have
	// been applied.
	Find(ctx context.Context, doubt *Doubt) (string, error)

	// Forget removes a resource that is gone from status.
	Forget()

	// Plan decides what to do about the resource in status, or about its absence.
	Plan(ctx context.Context) (Plan[M], error)

	// PlanDeletion decides how to delete the resource in status. It needs nothing
	// that the spec refers to.
	PlanDeletion() Plan[M]

	SetTags(ctx context.Context, tags map[string]string) error
	RemoveTags(ctx context.Context, keys []string) error
}

// Presence is whether a resource exists.
type Presence int

const (
	// Missing means that AWS does not know the resource, or does not yet.
	Missing Presence = iota
	// Dead means that AWS shows the remains of the resource.
	Dead
	// Live means that the resource exists.
	Live
)

// A Sighting is the result of a read.
type Sighting struct {
	Presence Presence
	Tags     map[string]string
}

// A Doubt is a create that was about to be sent, and whose answer is unknown.
type Doubt struct {
	At      time.Time `json:"at"`
	Request string    `json:"request"`
	// Target is the Creation's.
	Target string `json:"target,omitempty"`
}

// A Poll says how fresh the reads of a pass must be. Its zero value asks for
// everything afresh.
type Poll struct {
	// Routine means that the object has not changed since the last pass. Status may
	// then stand in for a read, provided that a shared read agrees with it. If the
	// plan has anything to do, the pass is repeated afresh first.
	Routine bool

	// Busy means that the last pass wrote to AWS, or found AWS at work.
	Busy bool

	// Tenth marks every tenth poll, for reads that are too dear for each.
	Tenth bool

	// Interval is the time between such polls.
	Interval time.Duration
}

// Thorough reports whether the pass should read everything, however dear.
func (p Poll) Thorough() bool { return !p.Routine || p.Busy || p.Tenth }
