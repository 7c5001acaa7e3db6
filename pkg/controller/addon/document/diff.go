package document

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Limits on what Diff returns, which ends up in status and events.
const (
	// MaxPaths is the greatest number of paths. Further ones are left out.
	MaxPaths = 20

	// MaxPathLength is the greatest length of a path, in bytes. A longer one
	// is cut and ends in three dots.
	MaxPathLength = 200
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// differences returns the sorted paths at which two values differ.
func differences(a, b *value) []string {
	return differencesWhere(a, b, func(_, _ *value) bool { return true })
}

// differencesWhere leaves out the differences that fail a test, which gets nil for an absent value.
func differencesWhere(a, b *value, test func(a, b *value) bool) []string {
	paths := appendDifferences(nil, "", a, b, test)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Changes sorts the paths of a Diff by what sending the document would do to them. If the two texts cannot
// be compared by meaning, all that AWS has stored counts as removed.
func (d *Document) Changes(stored string) (added, changed, removed []string) {
	got := parseStored(stored)
	switch {
	case len(d.Diff(stored)) == 0:
		return nil, nil, nil
	case got != nil && d.sent == nil && len(got.members) == 0:
		return []string{""}, nil, nil
	case got == nil || d.sent == nil:
		return nil, nil, []string{""}
	}
	// A mapping or a list that gives way to something else loses all that it had.
	removes := func(sent, got *value) bool { return sent == nil || got != nil && len(got.members)+len(got.items) > 0 }
	return differencesWhere(d.sent, got, func(_, got *value) bool { return got == nil }),
		differencesWhere(d.sent, got, func(sent, got *value) bool { return got != nil && !removes(sent, got) }),
		differencesWhere(d.sent, got, removes)
}

// appendDifferences takes nil for a value that is absent.
func appendDifferences(paths []string, path string, a, b *value, test func(a, b *value) bool) []string {
	switch {
	case len(paths) == MaxPaths || a != nil && b != nil && a.kind == b.kind && a.sum == b.sum:
	case len(path) > MaxPathLength:
		const ellipsis = "..."
		if test(a, b) {
			paths = append(paths, strings.ToValidUTF8(path[:MaxPathLength-len(ellipsis)], "")+ellipsis)
		}
	case a == nil || b == nil || a.kind != b.kind || a.kind != kindList && a.kind != kindMapping:
		if test(a, b) {
			paths = append(paths, path)
		}
	case a.kind == kindList:
		for i := range max(len(a.items), len(b.items)) {
			paths = appendDifferences(paths, path+"["+strconv.Itoa(i)+"]", item(a, i), item(b, i), test)
		}
	default:
		for _, name := range names(a, b) {
			x, y := a.members[name], b.members[name]
			if x.key != nil && y.key != nil && x.key.sum != y.key.sum {
				// One name, but two keys: on and "on".
				y.value = nil
			}
			paths = appendDifferences(paths, path+segment(name), x.value, y.value, test)
		}
	}
	return paths
}

func item(list *value, i int) *value {
	if i < len(list.items) {
		return list.items[i]
	}
	return nil
}

// names returns the keys of either mapping, in order.
func names(a, b *value) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a.members)), maps.Keys(b.members))
	slices.Sort(all)
	return slices.Compact(all)
}

func segment(name string) string {
	if identifier.MatchString(name) {
		return "." + name
	}
	return "[" + strconv.Quote(name) + "]"
}
