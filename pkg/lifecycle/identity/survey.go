package identity

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// A Survey is what AWS shows of an object's relatives.
type Survey struct {
	// Relatives leaves out those that are gone, or are another object's.
	Relatives Relatives

	// Live are the names of those that were read, and are known to be the object's. Nothing
	// is done to any other.
	Live []string

	// Hold is set if a relative has the tag of an earlier owner that the take-over-from annotation does
	// not name.
	Hold *outcome.Hold
}

// SurveyRelatives finds and reads an object's relatives. A relative that cannot be read is kept, and
// the survey is valid even beside the error. A read that answers Dead means that the relative is known
// to be deleted.
func SurveyRelatives(ctx context.Context, aws Lookup, o Object, r Record, now time.Time) (Survey, error) {
	s := surveyor{Survey: Survey{Relatives: r.Relatives}, aws: aws, object: o, record: r, now: now}
	if r.Successor != nil {
		s.surveySuccessor(ctx)
	}
	s.Relatives.Retired = nil
	for _, old := range r.Retired {
		if s.stays(ctx, &old, flickerWindow) {
			s.Relatives.Retired = append(s.Relatives.Retired, old)
		}
	}
	return s.Survey, s.err
}

type surveyor struct {
	Survey

	aws    Lookup
	object Object
	record Record
	now    time.Time
	err    error
}

func (s *surveyor) surveySuccessor(ctx context.Context) {
	next := *s.record.Successor
	recent := s.now.Sub(next.At) < s.aws.Visibility
	if next.Name == "" {
		name, err := s.aws.Find(ctx, s.record.searchFor(&next.PendingCreate, next.Owner))
		if s.err = err; name == "" {
			if err == nil && !recent {
				s.Relatives.Successor = nil
			}
			return
		}
		s.Relatives = s.Relatives.Named(name)
		next.Name = name
	}
	// A successor that was forgotten too early would be leaked, and another would be paid for.
	if s.Relatives.Successor = &next; !s.stays(ctx, &next.Relative, 2*s.aws.Visibility) {
		s.Relatives.Successor = nil
	}
}

// stays reports whether a relative may still be there, and be the object's. It is gone
// once AWS has not shown it for longer than patience.
func (s *surveyor) stays(ctx context.Context, relative *Relative, patience time.Duration) bool {
	resource, err := s.aws.Read(ctx, Name{ID: relative.Name})
	tag := resource.OwnerTag()
	switch {
	case err != nil:
		s.err = errors.Join(s.err, err)
		return true
	case resource.Presence == Dead:
		return false
	case resource.Presence == Missing, tag == "" && !slices.Contains(s.object.Owned, relative.Name):
		// Memory alone does not make an untagged resource the object's, but AWS may yet show the tag.
		relative.MissingSince = cmp.Or(relative.MissingSince, s.now)
		return s.now.Sub(relative.MissingSince) < patience
	}

	relative.MissingSince = time.Time{}
	if tag != "" && tag != string(s.record.UID) {
		return tag == relative.Owner && s.inherits(ctx, *relative)
	}
	s.Live = append(s.Live, relative.Name)
	return true
}

// inherits is stays for a relative that has the tag of the object whose memory was restored.
// The relative is taken over with the bound resource, by the same annotation.
func (s *surveyor) inherits(ctx context.Context, relative Relative) bool {
	tagged, tagErr := s.aws.Peers(ctx, WithUID(relative.Owner))
	showing, showErr := s.aws.Peers(ctx, Showing(relative.Name))
	switch err := errors.Join(tagErr, showErr); {
	case err != nil:
		s.err = errors.Join(s.err, err)
	case len(tagged) > 0 || slices.ContainsFunc(showing, func(p Peer) bool { return slices.Contains(p.Owned(), relative.Name) }):
		return false
	case s.record.IsRestored() || !s.record.HasOwn():
	case relative.Owner == s.object.TakeOverFrom || slices.Contains(s.object.Owned, relative.Name):
		s.Live = append(s.Live, relative.Name)
	case s.Hold == nil:
		s.Hold = outcome.Holdf(v1alpha1.ReasonManagedElsewhere, "%s is a successor or predecessor of the resource, and still has the tag %s=%.64q of an earlier owner, so it is left alone. %s",
			relative.Name, v1alpha1.TagKeyUID, relative.Owner, s.object.takeOverAdvice(relative.Owner))
	}
	return true
}
