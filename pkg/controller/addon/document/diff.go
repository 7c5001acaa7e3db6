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
	paths := appendDifferences(nil, "", a, b)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// appendDifferences takes nil for a value that is absent.
func appendDifferences(paths []string, path string, a, b *value) []string {
	switch {
	case len(paths) == MaxPaths:
	case len(path) > MaxPathLength && (a == nil || b == nil || a.sum != b.sum):
		const ellipsis = "..."
		paths = append(paths, strings.ToValidUTF8(path[:MaxPathLength-len(ellipsis)], "")+ellipsis)
	case a == nil || b == nil || a.kind != b.kind:
		paths = append(paths, path)
	case a.sum == b.sum:
	case a.kind == kindList:
		for i := range max(len(a.items), len(b.items)) {
			paths = appendDifferences(paths, path+"["+strconv.Itoa(i)+"]", item(a, i), item(b, i))
		}
	case a.kind == kindMapping:
		for _, name := range names(a, b) {
			x, y := a.members[name], b.members[name]
			if x.key != nil && y.key != nil && x.key.sum != y.key.sum {
				// One name, but two keys: on and "on".
				y.value = nil
			}
			paths = appendDifferences(paths, path+segment(name), x.value, y.value)
		}
	default:
		paths = append(paths, path)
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
