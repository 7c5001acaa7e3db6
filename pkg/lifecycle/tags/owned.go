package tags

import (
	"maps"
	"slices"
	"time"
)

// visibility is how long AWS may take to show a tag.
const visibility = time.Minute

// Owned are the keys that the provider manages, and so may remove.
type Owned struct {
	Keys []string `json:"tags,omitempty"`

	// Unseen are those that AWS has yet to show, and Dropped says since when one of them
	// has been out of the spec. It may still show up, and must then be removed.
	Unseen  []string             `json:"unseenTags,omitempty"`
	Dropped map[string]time.Time `json:"droppedTags,omitempty"`
}

// Next returns the keys that are owned, given what AWS shows and is about to be asked for.
// A key stays owned until its removal has been seen.
func (o Owned) Next(desired, observed map[string]string, now time.Time) Owned {
	keys := slices.AppendSeq(slices.Clone(o.Keys), maps.Keys(desired))
	slices.Sort(keys)

	var next Owned
	for _, key := range slices.Compact(keys) {
		_, wanted := desired[key]
		_, shown := observed[key]
		since, dropped := o.Dropped[key]
		switch {
		case shown:
		case wanted:
			next.Unseen = append(next.Unseen, key)
		case dropped && now.Sub(since) < visibility || slices.Contains(o.Unseen, key):
			if next.Dropped == nil {
				next.Dropped = map[string]time.Time{}
			}
			if next.Dropped[key] = now; dropped {
				next.Dropped[key] = since
			}
		default:
			continue
		}
		next.Keys = append(next.Keys, key)
	}
	return next
}
