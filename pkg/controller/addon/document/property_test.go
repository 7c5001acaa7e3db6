package document

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes property tests repeatable. The command line overrides it.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A tree is a document as Go values: nil, bool, int, string, []any or map[string]any.
type tree = any

var words = rapid.OneOf(
	rapid.StringMatching(`k[a-c]{0,2}`),
	rapid.SampledFrom([]string{"", "true", "null", "yes", "1", "010", "<<", "a.b", "---", "x\n", "x\r\n"}),
	rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\n#:-!*&'\"\\/{é😀")), 0, 8, -1),
)

func trees(depth int) *rapid.Generator[tree] {
	options := []*rapid.Generator[tree]{rapid.Just[tree](nil), rapid.Bool().AsAny(), rapid.Int().AsAny(), words.AsAny()}
	if depth > 0 {
		options = append(options, rapid.SliceOfN(trees(depth-1), 0, 3).AsAny(), mappings(depth-1).AsAny())
	}
	return rapid.OneOf(options...)
}

func mappings(depth int) *rapid.Generator[map[string]tree] {
	return rapid.MapOfN(words, trees(depth), 0, 4)
}

func pick(t *rapid.T, options ...string) string {
	return rapid.SampledFrom(options).Draw(t, "spelling")
}

func toJSON(t *rapid.T, v tree) string {
	text, err := json.MarshalIndent(v, "", pick(t, "", "  ", "\t"))
	if err != nil {
		t.Fatalf("cannot write JSON: %v", err)
	}
	return strings.ReplaceAll(string(text), "/", pick(t, "/", `\/`))
}

func shuffledKeys(t *rapid.T, m map[string]tree) []string {
	return rapid.Permutation(slices.Sorted(maps.Keys(m))).Draw(t, "order")
}

func toFlow(t *rapid.T, v tree) string {
	var parts []string
	switch v := v.(type) {
	case bool:
		s := strconv.FormatBool(v)
		return pick(t, s, strings.ToUpper(s))
	case int:
		return strconv.Itoa(v) + pick(t, "", ".0", "e0", ".00E+0")
	case string:
		options := []string{strconv.Quote(v), strconv.QuoteToASCII(v)}
		if !strings.ContainsAny(v, lineBreaks) {
			options = append(options, "'"+strings.ReplaceAll(v, "'", "''")+"'")
		}
		if strings.HasPrefix(v, "k") && v == strings.TrimSpace(v) {
			options = append(options, v)
		}
		return pick(t, options...)
	case []tree:
		for _, item := range v {
			parts = append(parts, toFlow(t, item))
		}
		return "[" + strings.Join(parts, pick(t, ",", " , ")) + "]"
	case map[string]tree:
		for _, key := range shuffledKeys(t, v) {
			parts = append(parts, toFlow(t, key)+": "+toFlow(t, v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return pick(t, "null", "~", "NULL")
	}
}

func toBlock(t *rapid.T, v tree, indent string) string {
	var text strings.Builder
	entry := func(lead string, child tree) {
		text.WriteString(indent + lead + pick(t, "\n", " # note\n", "\n\n", "\n# note\n"))
		text.WriteString(toBlock(t, child, indent+pick(t, " ", "    ")))
	}
	if rapid.IntRange(0, 3).Draw(t, "style") < 3 {
		switch v := v.(type) {
		case []tree:
			for _, item := range v {
				entry("-", item)
			}
		case map[string]tree:
			for _, key := range shuffledKeys(t, v) {
				entry(toFlow(t, key)+":", v[key])
			}
		}
	}
	if text.Len() == 0 {
		return indent + toFlow(t, v) + "\n"
	}
	return text.String()
}

// spell writes a tree in some syntax and saves it as some editor or template would.
func spell(t *rapid.T, v tree) string {
	var text string
	if rapid.Bool().Draw(t, "json") {
		text = toJSON(t, v)
	} else {
		text = pick(t, "", "---\n", "# head\n") + toBlock(t, v, "") + pick(t, "", "...\n", "---\n")
	}
	text = pick(t, "", "\n", " \n\n") + text
	margin := pick(t, "", "  ", "\t")
	text = margin + strings.ReplaceAll(text, "\n", pick(t, "\n", "\r\n")+margin)
	return pick(t, "", bom) + text + pick(t, "", "\n", " \n\n")
}

// change returns a copy of v that differs in one place, and the path to it.
func change(t *rapid.T, v tree) (tree, string) {
	switch v := v.(type) {
	case map[string]tree:
		changed := maps.Clone(v)
		key := pick(t, append(slices.Sorted(maps.Keys(v)), "new")...)
		var path string
		if _, ok := v[key]; ok {
			changed[key], path = change(t, v[key])
		} else {
			changed[key] = trees(1).Draw(t, "added")
		}
		return changed, segment(key) + path
	case []tree:
		changed := append(slices.Clone(v), nil)
		i := rapid.IntRange(0, len(v)).Draw(t, "index")
		var path string
		if i < len(v) {
			changed = changed[:len(v)]
			changed[i], path = change(t, v[i])
		}
		return changed, fmt.Sprintf("[%d]%s", i, path)
	default:
		lookalikes := rapid.SampledFrom([]tree{fmt.Sprint(v), fmt.Sprint(v, " "), fmt.Sprint(v, "\n")})
		return rapid.OneOf(lookalikes, trees(1)).Filter(func(other tree) bool { return other != v }).Draw(t, "other"), ""
	}
}

func TestRespellingIsEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := mappings(3).Draw(t, "tree")
		a, b := spell(t, v), spell(t, v)
		d := mustParse(t, a)
		if paths := d.Diff(b); paths != nil || d.Opaque() != "" || d.Digest() != mustParse(t, b).Digest() {
			t.Fatalf("%q and %q differ at %q or in digest; Opaque() = %q", a, b, paths, d.Opaque())
		}
	})
}

func TestChangeIsNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := mappings(3).Draw(t, "tree")
		changed, path := change(t, v)
		a, b := spell(t, v), spell(t, changed)
		da, db := mustParse(t, a), mustParse(t, b)
		if want := []string{path}; !slices.Equal(da.Diff(b), want) || !slices.Equal(db.Diff(a), want) || da.Digest() == db.Digest() {
			t.Fatalf("%q and %q differ at %q and %q; want %q and two digests", a, b, da.Diff(b), db.Diff(a), want)
		}
	})
}

func TestAnyTextSettles(t *testing.T) {
	fragments := rapid.SampledFrom([]string{
		"a: ", "b:", "c: |\n", "d: >+\n", "- ", "x", "1", "\n", "\r\n", "\n  ", "  ", "\t", "# c", "---", "...",
		"{", "}", "[", "]", `"`, "&x ", "*x", "! ", bom, "\u00a0", "\u0085",
	})
	rapid.Check(t, func(t *rapid.T) {
		checkAnyText(t, strings.Join(rapid.SliceOfN(fragments, 1, 20).Draw(t, "text"), ""))
	})
}
