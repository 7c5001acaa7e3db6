package identity

import (
	"slices"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// Relatives are the resources that an object has beside the one that it is bound to.
type Relatives struct {
	// Successor is the resource that is to take the bound resource's place.
	Successor *Successor `json:"successor,omitempty"`

	// Retired are predecessors and dropped successors, until they are gone.
	Retired []Relative `json:"retired,omitempty"`

	// Successors counts the successors that there have been, so that each gets its own idempotency
	// token.
	Successors int `json:"successors,omitempty"`
}

// A Relative is a successor or a retired resource.
type Relative struct {
	Name string `json:"name,omitempty"`
	// Owner is the UID that it was tagged with, which a restored object no longer has.
	Owner string `json:"owner,omitempty"`

	// ReplacedAt is when a successor took the resource's place. It is zero for a dropped successor.
	ReplacedAt time.Time `json:"replacedAt,omitzero"`

	// MissingSince is set while AWS does not find the resource, which may be temporary.
	MissingSince time.Time `json:"missingSince,omitzero"`
}

// A Successor has no name while the answer to its create is unknown.
type Successor struct {
	Relative
	PendingCreate

	// TagKeys are those of the user's tags that it was created with.
	TagKeys []string `json:"tags,omitempty"`
}

// HasRelatives reports whether the object has a relative, or may have created one.
func (r Relatives) HasRelatives() bool { return r.Successor != nil || len(r.Retired) > 0 }

// Has reports whether a relative has the name.
func (r Relatives) Has(name string) bool {
	return name != "" && (r.Successor != nil && r.Successor.Name == name ||
		slices.ContainsFunc(r.Retired, func(old Relative) bool { return old.Name == name }))
}

// Named returns the relatives once the successor's create is known to have been applied.
func (r Relatives) Named(name string) Relatives {
	successor := *r.Successor
	successor.Name = name
	r.Successor, r.Successors = &successor, r.Successors+1
	return r
}

// WithoutSuccessor returns the relatives with the successor retired.
func (r Relatives) WithoutSuccessor() Relatives {
	r.Successor, r.Retired = nil, append(slices.Clone(r.Retired), r.Successor.Relative)
	return r
}

// Promoted returns the record bound to its successor, given the resource that it was bound to.
func (r Record) Promoted(predecessor Resource, now time.Time) Record {
	successor := r.Successor
	if predecessor.Presence == Live {
		r.Retired = append(slices.Clone(r.Retired), Relative{Name: r.Name, Owner: predecessor.OwnerTag(), ReplacedAt: now})
	}
	r = r.Created(successor.Name, now)
	r.Successor, r.Owned = nil, tags.Owned{Keys: successor.TagKeys}
	if successor.Owner != string(r.UID) {
		r.RestoredFrom = []string{successor.Owner}
	}
	return r
}
