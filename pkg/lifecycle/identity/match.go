package identity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// Match says whether a resource has ever been the one that the spec describes. It is empty
// in memory that was stored without it, until the fields have been compared.
type Match string

const (
	// Matched is final: a later difference is an edit of the spec, and not a wrong name.
	Matched Match = "yes"
	// MatchedForNow is for an object without Update. Its spec may still be nearly empty, so the
	// comparison is repeated until it manages the resource.
	MatchedForNow Match = "for now"
	// NeverMatched means that the external name may be a mistake, so nothing is written.
	NeverMatched Match = "no"
)

// A Comparison is how a resource compares with the spec, in the fields that AWS cannot
// change. Its zero value means that the two agree.
type Comparison struct {
	differences []string

	// undecided explains why a field cannot be compared yet.
	undecided *outcome.Hold
}

// Differs records a field in which the resource is not what the spec asks for.
func (c *Comparison) Differs(field, desired, observed string) {
	c.differences = append(c.differences, fmt.Sprintf("%s asks for %q, but AWS has %q", explain.Field(field), desired, observed))
}

// Undecided records that a field cannot be compared yet. The hold says what it waits for.
func (c *Comparison) Undecided(hold outcome.Hold) {
	if c.undecided == nil {
		c.undecided = &hold
	}
}

// Hold explains why a resource is not known to be the spec's. It returns nil if it is.
func (c Comparison) Hold(name string) *outcome.Hold {
	switch {
	case len(c.differences) > 0:
		return Mismatchf(v1alpha1.ReasonImmutableField, name, "is not the resource that the spec describes (%s)", strings.Join(c.differences, "; "))
	case c.undecided != nil:
		hold := *c.undecided
		hold.Message = fmt.Sprintf("the provider changes nothing until it can check %.300q against the spec: %s", name, hold.Message)
		return &hold
	default:
		return nil
	}
}

// NeedsComparison reports whether the resource has to be compared with the spec. A user can
// write Matched into memory, so for an untagged resource status has to agree.
func (l Location) NeedsComparison(o Object) bool {
	return l.IsBound() && (l.Record.Match != Matched || l.OwnerTag() == "" && !slices.Contains(o.Owned, l.ARN))
}

// Compared returns the location once its resource has been compared with the spec.
func (l Location) Compared(c Comparison, o Object) Location {
	l.Unmatched = c.Hold(l.Name)
	switch r := &l.Record; {
	case r.Match == Matched:
		// Memory stays as it is: AWS may just not show the tags of a new resource yet.
		if len(c.differences) == 0 {
			l.Unmatched = nil
		}
	case len(c.differences) > 0:
		r.Match = NeverMatched
	case c.undecided != nil:
		// Memory that was stored without a Match counts as matched until a difference shows.
		if r.Match == MatchedForNow && o.MayUpdate && !o.Deleting {
			r.Match = NeverMatched
		}
	case o.Deleting && r.Match == NeverMatched && !l.HasOwnTag():
		// An object on its way out adopts nothing.
	case o.MayUpdate || l.HasOwnTag():
		r.Match = Matched
	default:
		r.Match = MatchedForNow
	}
	return l
}
