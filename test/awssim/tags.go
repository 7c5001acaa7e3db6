package awssim

import (
	"maps"
	"strings"
	"unicode/utf8"
)

const (
	maxTags     = 50
	maxTagValue = 256
)

// tagRules are one service's limits on tags, and its error codes for them.
type tagRules struct {
	maxKey           int
	invalid, tooMany string
}

func reservedTag(key string) bool { return strings.HasPrefix(strings.ToLower(key), "aws:") }

func (t tagRules) checkKey(key string) *apiError {
	if n := utf8.RuneCountInString(key); n == 0 || n > t.maxKey {
		return badRequest(t.invalid, "A tag key must have 1 to %d characters.", t.maxKey)
	}
	if reservedTag(key) {
		return badRequest(t.invalid, "Tag keys starting with 'aws:' are reserved for internal use.")
	}
	return nil
}

// merge returns a new map of the tags that a resource has after adding some.
func (t tagRules) merge(have, add map[string]string) (map[string]string, *apiError) {
	merged := copyTags(have)
	for _, key := range sortedKeys(add) {
		if err := t.checkKey(key); err != nil {
			return nil, err
		}
		if utf8.RuneCountInString(add[key]) > maxTagValue {
			return nil, badRequest(t.invalid, "A tag value must have at most %d characters.", maxTagValue)
		}
		merged[key] = add[key]
	}
	counted := 0
	for key := range merged {
		if !reservedTag(key) {
			counted++
		}
	}
	if counted > maxTags {
		return nil, badRequest(t.tooMany, "A resource can have at most %d tags.", maxTags)
	}
	return merged, nil
}

// remove returns a new map without the tags in a list of Key and Value. An entry
// with a value removes only a tag with that value.
func (t tagRules) remove(have map[string]string, p Params, list string) (map[string]string, *apiError) {
	left := copyTags(have)
	for _, tag := range p.members(list, "Key") {
		key := p[tag+"Key"]
		if err := t.checkKey(key); err != nil {
			return nil, err
		}
		if value, ok := p[tag+"Value"]; !ok || value == left[key] {
			delete(left, key)
		}
	}
	return left, nil
}

// copyTags never returns nil, so that an Edit function can assign to the result.
func copyTags(tags map[string]string) map[string]string {
	out := make(map[string]string, len(tags))
	maps.Copy(out, tags)
	return out
}

// tagList reads a list of Key and Value.
func (p Params) tagList(name string) map[string]string {
	tags := map[string]string{}
	for _, tag := range p.members(name, "Key") {
		tags[p[tag+"Key"]] = p[tag+"Value"]
	}
	return tags
}
