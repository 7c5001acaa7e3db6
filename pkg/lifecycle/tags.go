package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// ownTagPurpose marks a write of the provider's own tag alone.
const ownTagPurpose = "uid"

// ownTagKey is the entry of such a write in status.writes.
func (e *evaluation[T, M]) ownTagKey() string {
	return path.Join(e.kind.SetTagsOperation, ownTagPurpose)
}

func (e *evaluation[T, M]) userTags() map[string]string {
	return tags.Merge(e.AWS.DefaultTags, e.Object.GetTags())
}

func (e *evaluation[T, M]) ownTag() map[string]string {
	return map[string]string{v1alpha1.TagKeyUID: string(e.Object.GetUID())}
}

// planTags adds the tags, the provider's own among them, to a decision.
func (e *evaluation[T, M]) planTags(d *Decision[M], mayWrite bool) {
	desired, at := e.userTags(), d.Location
	change, claim := tags.Diff(desired, at.Tags, d.Memory.Keys), tags.Diff(e.ownTag(), at.Tags, nil).Set
	for _, key := range change.Keys() {
		d.Differs("tags[" + key + "]")
	}
	if !mayWrite {
		return
	}

	if len(claim) > 0 && e.Now.Sub(d.Memory.CreatedAt) < e.kind.Visibility {
		// AWS does not show the tags of the create yet.
		d.Memory.Unseen = d.Memory.Keys
	}
	d.Memory.Owned = d.Memory.Next(desired, at.Tags, e.Now)
	for key := range d.Memory.Dropped {
		d.Differs("tags[" + key + "]")
		d.Busy = true
	}

	// Removal goes first, to make room under AWS's limit.
	if len(change.Remove) > 0 {
		d.Writes = append(d.Writes, e.removeTags(change.Remove))
	}
	if len(claim) > 0 {
		var along map[string]string
		if !e.tagsGoApart() {
			along, change.Set = change.Set, nil
		}
		d.Writes = append(d.Writes, e.setOwnTag(along))
	}
	if len(change.Set) > 0 {
		d.Writes = append(d.Writes, e.setTags(change.Set))
	}
}

// tagsGoApart reports whether the provider's tag and the user's tags are sent in separate calls. They
// are after a refusal, so that an IAM policy which forbids one does not block the other.
func (e *evaluation[T, M]) tagsGoApart() bool {
	users := e.history().Last(e.kind.SetTagsOperation)
	own := e.history().Last(e.ownTagKey())
	return users != nil && users.Result == v1alpha1.WriteRefused || own != nil && own.Result != v1alpha1.WriteApplied
}

func (e *evaluation[T, M]) removeTags(keys []string) write[M] {
	return write[M]{
		Operation: e.kind.RemoveTagsOperation,
		Request:   digest.Of(keys),
		Summary:   "removes the tags that are no longer in the spec: " + strings.Join(keys, ", "),
		Send:      func(ctx context.Context, _ *identity.Memory[M]) error { return e.external.RemoveTags(ctx, keys) },
	}
}

func (e *evaluation[T, M]) setTags(set map[string]string) write[M] {
	return write[M]{
		Operation: e.kind.SetTagsOperation,
		Request:   digest.Of(set),
		Summary:   "sets the tags that are missing or differ: " + strings.Join(slices.Sorted(maps.Keys(set)), ", "),
		Send:      func(ctx context.Context, _ *identity.Memory[M]) error { return e.external.SetTags(ctx, set) },
	}
}

func (e *evaluation[T, M]) setOwnTag(along map[string]string) write[M] {
	w := e.setTags(tags.Merge(along, e.ownTag()))
	if len(along) == 0 {
		w.Purpose = ownTagPurpose
	}
	return w
}

// claim returns the write that replaces another owner's tag with this object's.
func (e *evaluation[T, M]) claim(at identity.Location) write[M] {
	w := e.setOwnTag(nil)
	w.Request = digest.Of(w.Request, at.OwnerTag())
	w.Summary = fmt.Sprintf("takes %s over from the object with UID %.64s, by setting the tag %s", at.Name, at.OwnerTag(), v1alpha1.TagKeyUID)
	return w
}

func (e *evaluation[T, M]) removeOwnTag() write[M] {
	w := e.removeTags([]string{v1alpha1.TagKeyUID})
	w.Summary = "removes the tag " + v1alpha1.TagKeyUID + ", and leaves the resource"
	return w
}
