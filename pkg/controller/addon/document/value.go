package document

import (
	"crypto/sha256"
	"maps"
	"slices"
)

// A kind goes into every digest, so each has a fixed letter.
type kind byte

const (
	kindNull    kind = '0'
	kindBool    kind = 'b'
	kindNumber  kind = 'n'
	kindString  kind = 's'
	kindList    kind = 'l'
	kindMapping kind = 'm'

	// kindSpelling is a plain scalar that YAML dialects read differently, such
	// as yes or 010. It equals only the same spelling.
	kindSpelling kind = 'p'
)

// A value is a node of a document, with its spelling removed. Two values mean
// the same when their sums are equal. Aliases share their anchor's value, so
// nothing is ever expanded.
type value struct {
	kind    kind
	sum     [sha256.Size]byte
	items   []*value
	members map[string]member

	// canonical is a scalar's value.
	canonical string

	// With aliases expanded: the levels of nesting, and the size as
	// MaxAliasExpansion counts it.
	depth, size int
}

// A member is one entry of a mapping.
type member struct {
	key, value *value
}

func newScalar(k kind, canonical string) *value {
	return &value{kind: k, canonical: canonical, sum: sha256.Sum256(append([]byte{byte(k)}, canonical...)), size: 1 + len(canonical)}
}

func newList(items []*value) *value {
	v := newCollection(kindList, items)
	v.items = items
	return v
}

func newMapping(members map[string]member) *value {
	children := make([]*value, 0, 2*len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		children = append(children, members[name].key, members[name].value)
	}
	v := newCollection(kindMapping, children)
	v.members = members
	return v
}

func newCollection(k kind, children []*value) *value {
	v := &value{kind: k, depth: 1, size: 1}
	content := append(make([]byte, 0, 1+sha256.Size*len(children)), byte(k))
	for _, child := range children {
		content = append(content, child.sum[:]...)
		v.depth = max(v.depth, 1+child.depth)
		v.size += child.size
	}
	v.sum = sha256.Sum256(content)
	return v
}
