package identity

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

const (
	maxReplaced = 5
	maxLeft     = 5
)

// A Record is the part of memory that all kinds have.
type Record struct {
	Format int `json:"v"`

	// UID is the object that wrote this. A restored or copied object has another.
	UID types.UID `json:"uid"`

	// Revision counts the changes, so that an old copy is not taken for the latest.
	Revision int64 `json:"revision,omitempty"`

	// RestoredFrom has the UID of the object that wrote this memory before a restore. It is
	// cleared once the resource has this object's tag.
	RestoredFrom []string `json:"inherited,omitempty"`

	// Account, Region and Name identify the resource that the object is bound to. The other fields are
	// about that resource. Account is set only once STS or a role's ARN has confirmed it.
	Account string `json:"account,omitempty"`
	Region  string `json:"region,omitempty"`
	Name    string `json:"name,omitempty"`

	// Credentials is a digest of the credentials that sent a create while STS had not named their
	// account.
	Credentials string `json:"credentials,omitempty"`

	// Match records whether the resource has ever been the one that the spec describes.
	Match Match `json:"match,omitempty"`

	// Replaced are the resources that vanished and were created again, or had a successor.
	// A manifest in git may keep putting one of their names back.
	Replaced []string `json:"replaced,omitempty"`

	// Left are the resources that the object has moved away from, and which may still have its tag.
	Left []string `json:"left,omitempty"`

	// CreatedAt is set if the provider created the resource.
	CreatedAt time.Time `json:"createdAt,omitzero"`

	PendingCreate *PendingCreate `json:"doubt,omitempty"`

	// RetryToken is the last reconcile request. It is kept so that `kubectl replace`, which removes
	// that annotation, does not count as a new request.
	RetryToken string `json:"retryToken,omitempty"`

	tags.Owned

	// Managed names the fields that the object manages, and those that have left the spec while AWS
	// keeps their values.
	Managed []string `json:"managed,omitempty"`

	Bystander Bystander      `json:"bystander,omitzero"`
	HeirWait  HeirWait       `json:"heirWait,omitzero"`
	Pins      map[string]Pin `json:"pins,omitempty"`

	Relatives
}

// A PendingCreate is a create that was about to be sent, and whose answer is unknown.
type PendingCreate struct {
	At      time.Time `json:"at"`
	Request string    `json:"request"`
	// Target tells the kind where to look for the resource.
	Target string `json:"target,omitempty"`
}

// A Search is for a resource that has no name yet.
type Search struct {
	// Pending is set if a create may have been applied, with Owner in the tag.
	Pending *PendingCreate
	Owner   string

	// Known reports whether the object has had a resource before. The pending create cannot have made
	// such a resource, whatever its tag says.
	Known func(name string) bool

	// OwnedHere reports whether another object in this cluster has the resource with an ARN.
	// It is nil in the search for a successor.
	OwnedHere func(ctx context.Context, arn string) (bool, error)
}

func (r Record) searchFor(pending *PendingCreate, owner string) Search {
	return Search{Pending: pending, Owner: owner, Known: func(name string) bool {
		return name == r.Name || r.Has(name) || slices.Contains(r.Replaced, name) || slices.Contains(r.Left, name)
	}}
}

// A Bystander is an object whose resource was last seen to be another's.
type Bystander struct {
	// Owner is that object's UID, and Here means that it was in this cluster.
	Owner string `json:"owner"`
	Here  bool   `json:"here,omitempty"`
}

// A Pin is the result that a reference under resolve: IfNotPresent keeps.
type Pin struct {
	Query  string   `json:"query"`
	Values []string `json:"values"`
}

// IsBystander reports whether the resource was last seen to be another object's.
func (r Record) IsBystander() bool { return r.Bystander.Owner != "" }

// HasOwn reports whether the bound resource, if there is one, was last seen to be the object's own.
func (r Record) HasOwn() bool { return !r.IsBystander() && r.Match != NeverMatched }

// IsRestored reports whether another object wrote the memory, and the resource does not
// have this object's tag yet.
func (r Record) IsRestored() bool { return len(r.RestoredFrom) > 0 }

// KeepsName reports whether the provider writes the bound name into the external name
// annotation. It does not for another's resource, which the annotation would make an import.
func (r Record) KeepsName() bool { return r.HasOwn() || r.IsRestored() }

// BoundTo returns the record bound to the caller's account, if that is known, and to a region.
func (r Record) BoundTo(account, region string) Record {
	if account != "" {
		r.Account, r.Credentials = account, ""
	}
	r.Region = region
	return r
}

// Created returns the record once the provider has created a resource.
func (r Record) Created(name string, at time.Time) Record {
	if r.Name != "" && r.Name != name {
		r.Replaced = append(slices.Clone(r.Replaced), r.Name)
		if len(r.Replaced) > maxReplaced {
			// The first name is kept, because it is the likeliest to stand in a manifest.
			r.Replaced = slices.Delete(r.Replaced, 1, 2)
		}
	}
	r.Name, r.CreatedAt, r.Match = name, at, Matched
	r.PendingCreate, r.Bystander, r.RestoredFrom = nil, Bystander{}, nil
	return r
}

// unbound returns the record of an object that leaves its resource, and forgets all about it.
// The relatives stay, as nothing else would delete them, unless they came with restored memory.
func (r Record) unbound() Record {
	next := Record{Format: format, UID: r.UID, Left: r.Left}
	if !r.IsRestored() {
		next.Relatives = r.Relatives
	}
	if r.Name != "" && !slices.Contains(r.Left, r.Name) {
		next.Left = append([]string{r.Name}, r.Left[:min(len(r.Left), maxLeft-1)]...)
	}
	return next
}

// NotCreated returns the record once it is sure that a pending create has made nothing.
func (r Record) NotCreated() Record {
	if r.PendingCreate = nil; r.Name == "" {
		r.Account, r.Region, r.Credentials = "", "", ""
	}
	return r
}
