// Package tags decides which AWS tags to set and to remove.
package tags

import (
	"maps"
	"slices"
)

// A Change makes a resource's tags what they should be.
type Change struct {
	Set    map[string]string
	Remove []string
}

// Diff returns the change that gives a resource the desired tags. It removes
// only keys that are owned, so that other people's tags stay.
func Diff(desired, observed map[string]string, owned []string) Change {
	var change Change
	for key, value := range desired {
		if current, ok := observed[key]; ok && current == value {
			continue
		}
		if change.Set == nil {
			change.Set = map[string]string{}
		}
		change.Set[key] = value
	}
	for _, key := range owned {
		_, wanted := desired[key]
		if _, present := observed[key]; present && !wanted {
			change.Remove = append(change.Remove, key)
		}
	}
	slices.Sort(change.Remove)
	return change
}

// Keys returns the keys that the change touches, sorted.
func (c Change) Keys() []string {
	keys := slices.AppendSeq(slices.Clone(c.Remove), maps.Keys(c.Set))
	slices.Sort(keys)
	return keys
}

// Merge returns all tags of the layers in a new map. Later layers win.
func Merge(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}

// List returns tags in the list form of an SDK, sorted by key.
func List[T any](tags map[string]string, newTag func(key, value *string) T) []T {
	var list []T
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, newTag(&key, new(tags[key])))
	}
	return list
}
