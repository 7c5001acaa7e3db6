package document

import (
	"fmt"
	"strings"
	"testing"
)

func nest(open, inner, closing string, levels int) string {
	return strings.Repeat(open, levels) + inner + strings.Repeat(closing, levels)
}

// laughs returns a few lines whose aliases multiply tenfold at each level.
func laughs(levels int) string {
	var text strings.Builder
	text.WriteString("k0: &k0 x\n")
	for i := range levels {
		fmt.Fprintf(&text, "k%d: &k%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*k%d,", i), 10))
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const (
		deep     = "nested more than 100 levels deep"
		expanded = "aliases expand to more than 4194304 bytes"
	)
	kibibytes := func(n int) string {
		return "a: &x " + strings.Repeat("x", 1023) + "\nb: [" + strings.Repeat("*x,", n) + "]"
	}
	deepAlias := func(levels int) string {
		return "a: &x " + nest("[", "", "]", 50) + "\nb: " + nest("[", "*x", "]", levels-51)
	}
	cases := map[string]struct{ reason, within, past, want string }{
		"Size":      {"Size is in bytes.", "a: " + strings.Repeat("x", MaxSize-3), "a: " + strings.Repeat("x", MaxSize-2), "the text is 262145 bytes long; the limit is 262144"},
		"JSON":      {"The root counts as one level.", nest(`{"a":`, "1", "}", MaxDepth), nest(`{"a":`, "1", "}", MaxDepth+1), "line 1: " + deep},
		"YAML":      {"YAML has the same limit.", nest("{a: ", "1", "}", MaxDepth), nest("{a: ", "1", "}", MaxDepth+1), "line 1: " + deep},
		"Block":     {"So have block lists.", "a:\n" + strings.Repeat("- ", MaxDepth-1), "a:\n" + strings.Repeat("- ", MaxDepth), "line 2: " + deep},
		"Library":   {"The parsers' own limits read like ours.", "{}", nest(`{"a":`, "1", "}", 20000), "line 1: " + deep},
		"DeepAlias": {"Aliases add their depth.", deepAlias(MaxDepth), deepAlias(MaxDepth + 1), "line 2: " + deep},
		"LongAlias": {"A long string counts each time.", kibibytes(MaxAliasExpansion >> 10), kibibytes(MaxAliasExpansion>>10 + 1), "line 2: " + expanded},
		"Laughs":    {"Expansion is counted, never done.", laughs(6), laughs(90), "line 8: " + expanded},
		"Opaque":    {"A duplicate key does not lift the limits.", "{}", "a: 1\na: 2\n" + laughs(9), "line 10: " + expanded},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if why := mustParse(t, tc.within).Opaque(); why != "" {
				t.Errorf("%s\nwithin the limit, Opaque() = %q", tc.reason, why)
			}
			if _, err := Parse(tc.past); fmt.Sprint(err) != tc.want {
				t.Errorf("%s\npast the limit, the error is %v; want %s", tc.reason, err, tc.want)
			}
		})
	}
}

// BenchmarkCompare reports throughput at two sizes. Equal figures mean linear time.
func BenchmarkCompare(b *testing.B) {
	shapes := []struct{ name, head, unit, tail string }{
		{"YAMLKeys", "", "k@: v\n", ""},
		{"Indented", "", "  k@: v\n", ""},
		{"JSONKeys", "{", `"k@":1.5,`, `"z":1}`},
		{"Duplicates", "{", `"k":@,`, `"z":1}`},
		{"FlowList", "a: [", "@,", "]"},
		{"Comments", "a:\n", "  # c\n  k@: # d\n    - v\n\n", ""},
		{"CommentRun", "a:\n  b: 1\n", "  # @\n\n# c\n", "z: 1"},
		{"Aliases", "a: &x [1, 2]\n", "k@: *x\n", ""},
		{"Block", "a: |\n", "  line ! @\n", ""},
		{"Digits", "a: 1", "@", ""},
		{"Documents", "a: 1\n", "--- # @\n", ""},
	}
	for _, shape := range shapes {
		for _, size := range []int{MaxSize / 16, MaxSize - 100} {
			var text strings.Builder
			text.WriteString(shape.head)
			for i := 0; text.Len() < size; i++ {
				text.WriteString(strings.ReplaceAll(shape.unit, "@", fmt.Sprint(i)))
			}
			text.WriteString(shape.tail)
			stored := strings.Replace(text.String(), "1", "1000000", 1)

			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					mustParse(b, text.String()).Diff(stored)
				}
			})
		}
	}
}
