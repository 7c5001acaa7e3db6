package lifecycle

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

const (
	// successorPurpose marks the create of a successor.
	successorPurpose = "successor"

	// nextStep is how soon the next reconcile follows a step that has changed only memory.
	nextStep = time.Second
)

// A Replacer is an External whose resource can be replaced by another.
type Replacer[M any] interface {
	// ReadRelative is Read for a successor or a retired resource.
	ReadRelative(ctx context.Context, name string, retired bool) (identity.Resource, error)

	// KeepRelatives tells the kind which of the relatives that it has just read belong to the object.
	// The kind must leave the others out of its plan and of status.
	KeepRelatives(names []string)

	// PlanRetirement decides how to delete the retired resources of an object that is being deleted.
	// handedOver means that the resource itself lives on under another object.
	PlanRetirement(m identity.Memory[M], handedOver bool) Plan[M]
}

// A Replacement is a plan's next step in replacing its resource.
type Replacement[M any] struct {
	// Request creates a successor, or repeats the create of one that has no name.
	Request *Creation

	// Drop retires the successor.
	Drop bool

	// Promote binds the object to the successor, and returns what the plan then remembers.
	Promote func() M

	// Retire deletes retired resources.
	Retire []Action[M]
}

// surveyRelatives reads the object's successor and predecessors. If one cannot be read, it returns the
// error beside a survey that is still valid.
func (e *evaluation[T, M]) surveyRelatives(ctx context.Context, o identity.Object, r identity.Record) (identity.Survey, error) {
	replacer, ok := e.external.(Replacer[M])
	if !ok || !r.HasRelatives() {
		return identity.Survey{Relatives: r.Relatives}, nil
	}
	survey, err := identity.SurveyRelatives(ctx, identity.Lookup{
		Visibility: e.kind.Visibility,
		Read: func(ctx context.Context, name identity.Name) (identity.Resource, error) {
			return replacer.ReadRelative(ctx, name.ID, slices.ContainsFunc(r.Retired, func(old identity.Relative) bool { return old.Name == name.ID }))
		},
		Find:  func(ctx context.Context, s identity.Search) (string, error) { return e.external.Find(ctx, s, nil) },
		Peers: e.peersWith,
	}, o, r, e.Now)
	replacer.KeepRelatives(survey.Live)
	return survey, err
}

// planReplacement adds a step of a replacement to a decision, as far as the identity rule and the
// policies allow it.
func (e *evaluation[T, M]) planReplacement(d *Decision[M], permit identity.Permit, step Replacement[M]) {
	if !permit.Replace {
		return
	}
	// A predecessor is deleted only once the saved status shows its successor. Until then, consumers
	// may still be given the predecessor's name.
	switch {
	case !e.Policies.ShouldDelete():
	case e.storedID == d.Memory.Name:
		d.Writes = append(d.Writes, kindWrites(step.Retire)...)
	case len(step.Retire) > 0:
		d.RecheckIn(nextStep)
	}

	successor := d.Memory.Successor
	shown := successor != nil && slices.Contains(d.liveRelatives, successor.Name)
	switch {
	case step.Drop && shown:
		d.Memory.Relatives, d.Busy = d.Memory.WithoutSuccessor(), true
		d.RecheckIn(nextStep)
	case !e.Policies.ShouldCreate():
	case step.Promote != nil && shown:
		d.Memory = identity.Memory[M]{Record: d.Memory.Promoted(d.Location.Resource, e.Now), Kind: step.Promote()}
		// The other writes were planned for the predecessor.
		d.Writes, d.Promoted, d.Busy, d.Location.ExternalName = nil, true, true, successor.Name
		d.RecheckIn(nextStep)
	case step.Request != nil && (successor == nil || e.repeats(step.Request, successor)):
		d.Writes = append(d.Writes, e.successorWrite(step.Request, d))
	}
}

// repeats reports whether a create would only repeat that of a successor whose answer was lost. It
// does not once AWS has had the time to show that successor: the search for it has then failed, and
// the idempotency token may have expired.
func (e *evaluation[T, M]) repeats(c *Creation, s *identity.Successor) bool {
	return s.Name == "" && e.mayRepeat(c, s.PendingCreate) && s.Owner == string(e.Object.GetUID()) && e.Now.Sub(s.At) < e.kind.Visibility
}

// successorWrite returns the write that creates a successor. Like creationWrite, it records the intent
// before the call and the name after it.
func (e *evaluation[T, M]) successorWrite(c *Creation, d *Decision[M]) write[M] {
	before := d.Memory.Record
	// The successor inherits the tags that others have set, since IAM policies or billing may depend on
	// them.
	inherited := maps.Clone(d.Location.Tags)
	maps.DeleteFunc(inherited, func(key, _ string) bool { return slices.Contains(before.Keys, key) || strings.HasPrefix(key, "aws:") })
	token := digest.Of(before.UID, before.Name, c.Request, before.Successors)
	return write[M]{
		Operation: c.Operation, Purpose: successorPurpose, Request: token, Summary: c.Summary, Destructive: c.Destructive, Check: c.Check, Adds: true,
		RecordIntent: func(m *identity.Memory[M]) {
			m.Successor = &identity.Successor{
				Relative:      identity.Relative{Owner: string(before.UID)},
				PendingCreate: identity.PendingCreate{At: e.Now, Request: c.Request, Target: c.Target},
				TagKeys:       slices.Sorted(maps.Keys(e.userTags())),
			}
		},
		Send: func(ctx context.Context, m *identity.Memory[M]) error {
			name, err := c.Send(ctx, token, tags.Merge(inherited, e.userTags(), e.ownTag()))
			switch {
			case err == nil && name == "":
				return Incomplete(c.Operation)
			case err == nil:
				m.Relatives = m.Named(name)
			case !awsclient.Ambiguous(err):
				m.Successor = before.Successor
			}
			return err
		},
	}
}

// planRetirement adds the deletion of the successor and the predecessors to the decision for an object
// that is being deleted. The object stays until they are all gone.
func (e *evaluation[T, M]) planRetirement(d *Decision[M], permit identity.Permit) {
	replacer, ok := e.external.(Replacer[M])
	if !ok || !permit.Replace || !d.Memory.HasRelatives() {
		return
	}
	if successor := d.Memory.Successor; successor != nil && slices.Contains(d.liveRelatives, successor.Name) {
		d.Memory.Relatives = d.Memory.WithoutSuccessor()
	}
	plan := replacer.PlanRetirement(d.Memory, permit.Release && d.Location.Presence == identity.Live)
	d.RecheckIn(plan.Recheck)
	d.Holds, d.Writes = append(d.Holds, plan.Holds...), append(d.Writes, kindWrites(plan.Actions)...)
	d.Release, d.Busy = false, d.Memory.Successor != nil || len(d.Holds) == 0
}
