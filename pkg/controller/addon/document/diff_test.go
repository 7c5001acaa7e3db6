package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestEqual(t *testing.T) {
	cases := map[string]struct {
		reason    string
		spellings []string
	}{
		"Layout": {"Layout and comments mean nothing.", []string{
			`{"a":1,"b":2}`, "\n{\n\t\"a\":\t1,\n\t\"b\": 2\n}\n", "# c\na: 1 # d\n\nb:\t2\t\n", "  a: 1\n  b: 2\n",
			"\ta: 1\n\tb: 2\n", "\ufeffa: 1\r\nb: 2\r\n", "a: 1\rb: 2\r", "\ufeff{\"a\":1,\"b\":2}", "  a: 1\n# c\n  b: 2",
		}},
		"KeyOrder": {"Keys have no order at any depth.", []string{`{"a":[{"x":1,"z":2}],"b":2}`, `{"b":2,"a":[{"z":2,"x":1}]}`}},
		"Style":    {"Style and quoting mean nothing.", []string{`{"a":["x"]}`, "a:\n- x", "'a': ['x']", "{a: [x]}", "a:\n  - |-\n    x", "a: !!seq [!!str x]"}},
		"Escapes":  {"Some of these are valid only in JSON.", []string{`{"a":"\u0041\/\ud83d\ude00"}`, `a: A/😀`, `a: "\x41/\U0001F600"`}},
		"One":      {"Numbers are compared by value.", []string{`{"a":1}`, `{"a":1.0}`, `{"a":1e0}`, "a: 0.10E+1", "a: 100e-2", "a: +1", "a: 1.", "a: !!int 1"}},
		"Zero":     {"Zero has no sign or scale.", []string{`{"a":0}`, `{"a":-0.0}`, "a: 0e9"}},
		"Huge":     {"An exponent is never expanded.", []string{`{"a":1e999999999}`, "a: 10e999999998"}},
		"Null":     {"Null has several spellings.", []string{`{"a":null}`, "a:", "a: ~", "a: Null", "a: NULL"}},
		"Bool":     {"So has a boolean.", []string{`{"a":true}`, "a: True", "a: TRUE"}},
		"Breaks":   {"YAML normalises line breaks in blocks.", []string{"a: |\n  x\n  y\nb: 1", "a: |\r\n  x\r\n  y\r\nb: 1\r\n", `{"a":"x\ny\n","b":1}`}},
		"Markers":  {"It is one document.", []string{"a: 1", "---\na: 1\n...\n", "a: 1\n---\n", "a: 1\n--- # end\n", "%YAML 1.1\n---\na: 1", "  ---\n  a: 1"}},
		"Aliases":  {"An alias is its expansion.", []string{"a: &x {&k b: [1]}\nc: *x\n*k : 2", `{"a":{"b":[1]},"c":{"b":[1]},"b":2}`}},
		"Merge":    {"A merge key is an ordinary key.", []string{"a: &x {b: 1}\nc: {<<: *x}", "c:\n  <<: {b: 1}\na: {b: 1}"}},
		"Port":     {"A decimal key becomes a string.", []string{"80: x", `"80": x`, `{"80":"x"}`}},
		"Strings":  {"No dialect reads these as numbers.", []string{"a: [10.0.0.1, 1.2.3, 100m, 8080:80, e1]", `{"a":["10.0.0.1","1.2.3","100m","8080:80","e1"]}`}},
		"Bang":     {"An exclamation mark in text is no tag.", []string{"a: if ! x # or ! y", `{"a":"if ! x"}`}},
		"Empty":    {"An empty mapping clears.", []string{"{}", "{ }\n", "--- {} # none"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			digest := mustParse(t, tc.spellings[0]).Digest()
			for _, desired := range tc.spellings {
				d := mustParse(t, desired)
				if d.Opaque() != "" || d.Digest() != digest {
					t.Errorf("%s\n%q has another digest; Opaque() = %q", tc.reason, desired, d.Opaque())
				}
				for _, stored := range tc.spellings {
					if paths := d.Diff(stored); paths != nil {
						t.Errorf("%s\n%q and %q differ at %q", tc.reason, desired, stored, paths)
					}
				}
			}
		})
	}
}

func TestNotEqual(t *testing.T) {
	cases := map[string]struct {
		reason, a, b string
		want         []string
	}{
		"QuotedBool":   {"Schemas tell strings from booleans.", `env: {ENABLE_POD_ENI: "true"}`, "env: {ENABLE_POD_ENI: true}", []string{".env.ENABLE_POD_ENI"}},
		"QuotedNumber": {"Schemas tell strings from numbers.", `{"a":"1"}`, `{"a":1}`, []string{".a"}},
		"Precision":    {"A float64 would merge them.", `{"a":9007199254740993}`, `{"a":9007199254740992}`, []string{".a"}},
		"Numbers":      {"Sign and scale count.", "a: [1, 10, 1e99999999999999999999]", "a: [-1, 1, 1e99999999999999999998]", []string{".a[0]", ".a[1]", ".a[2]"}},
		"ListOrder":    {"Lists are ordered.", "a: [1, 2, 3]", "a: [2, 1, 3]", []string{".a[0]", ".a[1]"}},
		"Repeat":       {"Lists are not sets.", "a: [1]", "a: [1, 1]", []string{".a[1]"}},
		"Absent":       {"An empty value overrides a default.", "{a: null, b: {}, c: [], d: ''}", "{}", []string{".a", ".b", ".c", ".d"}},
		"Empties":      {"Empty values differ from each other.", "a: [null, {}, [], '', null, null]", "a: [{}, [], '', null, [], {}]", []string{".a[0]", ".a[1]", ".a[2]", ".a[3]", ".a[4]", ".a[5]"}},
		"Whitespace":   {"In a string it is data.", `{"a":"x y","b":"x\r\n","c":"x "}`, `{"a":"x  y","b":"x\n","c":"x"}`, []string{".a", ".b", ".c"}},
		"InnerJSON":    {"JSON in a string is a string.", `a: '{"b":1}'`, `a: '{"b": 1}'`, []string{".a"}},
		"Quantity":     {"Units are not interpreted.", "cpu: 100m", "cpu: 0.1", []string{".cpu"}},
		"KeyCase":      {"Keys are case-sensitive.", "a: 1", "A: 1", []string{".A", ".a"}},
		"NormalForm":   {"Unicode is not normalised.", "a: \u00e9", "a: e\u0301", []string{".a"}},
		"Subset":       {"An update replaces the whole document.", "a: 1", "a: 1\nreplicaCount: 2", []string{".replicaCount"}},
		"Merge":        {"Not every parser merges.", "a: {<<: {b: 1}}", "a: {b: 1}", []string{".a.b", `.a["<<"]`}},
		"DialectKey":   {"YAML 1.1 turns the key into true.", "on: 1", "'on': 1", []string{".on"}},
		"NumberKey":    {"The keys may become different strings.", "1.0: x", "1: x", []string{`["1"]`, `["1.0"]`}},
		"OddKeys":      {"A path is one unambiguous line.", `{"a.b":1,"":1,"c\n":1}`, "{}", []string{`[""]`, `["a.b"]`, `["c\n"]`}},
		"Nesting":      {"The texts differ only in outer whitespace.", "  a:\n  b: 2", "a:\n  b: 2", []string{".a", ".b"}},
		"MovedBlock":   {"Only the last block loses its line break.", "c: |\n  x\nr: 2", "r: 2\nc: |\n  x", []string{".c"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			a, b := mustParse(t, tc.a), mustParse(t, tc.b)
			for _, got := range [][]string{a.Diff(tc.b), b.Diff(tc.a)} {
				if diff := cmp.Diff(tc.want, got); diff != "" {
					t.Errorf("%s\nDiff() -want +got:\n%s", tc.reason, diff)
				}
			}
			if a.Digest() == b.Digest() {
				t.Errorf("%s\nthe digests are equal", tc.reason)
			}
		})
	}
}

func TestDialectEqualsOnlyItsSpelling(t *testing.T) {
	meanings := map[string]string{
		"yes": "true", "no": "false", "On": "true", "OFF": "false", "y": "true", "n": "false", "tRUE": "true",
		"010": "8", "09": "9", "0o10": "8", "0x10": "16", "0b10": "2", "1_000": "1000", "1:30": "90", "0_x1": "1",
		"2024-01-02": "2024-1-2", "2024-01-02 03:04:05 +1": "2024-01-02T02:04:05Z", ".inf": ".Inf", ".nan": ".NaN",
	}
	for spelling, meaning := range meanings {
		d := mustParse(t, "a: "+spelling)
		if paths := d.Diff("# c\n'a':   " + spelling); paths != nil {
			t.Errorf("%s differs from itself at %q", spelling, paths)
		}
		for _, other := range []string{meaning, `"` + spelling + `"`} {
			if d.Diff("a: "+other) == nil {
				t.Errorf("%s equals %s", spelling, other)
			}
		}
	}
}

func TestStoredText(t *testing.T) {
	cases := map[string]struct {
		reason, desired, stored string
		want                    []string
	}{
		"Cleared":    {"There is nothing to clear.", "{}", "", nil},
		"Comments":   {"Comments configure nothing.", "{}", "# a: 1\n", nil},
		"Nothing":    {"Every key is new.", "b: 1\na: 2", "", []string{".a", ".b"}},
		"Null":       {"A stored null has no paths.", "{}", "null", []string{""}},
		"Broken":     {"Bad stored text is a difference, not an error.", "a: 1", "a: [", []string{""}},
		"Duplicates": {"The meaning is unknown.", "a: 1", "a: 1\na: 1", []string{""}},
		"Padded":     {"Outer whitespace is ignored without a parser.", "a: 1\nb: 2", " a: 1\nb: 2\n", nil},
		"TooLong":    {"Stored text has the same limits.", "a: 1", "a: 1 #" + strings.Repeat("x", MaxSize), []string{""}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, mustParse(t, tc.desired).Diff(tc.stored)); diff != "" {
				t.Errorf("%s\nDiff() -want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestPathsAreBounded(t *testing.T) {
	var text strings.Builder
	var want []string
	for i := range 3 * MaxPaths {
		fmt.Fprintf(&text, "k%02d: 1\n", i)
		want = append(want, fmt.Sprintf(".k%02d", i))
	}
	if diff := cmp.Diff(want[:MaxPaths], mustParse(t, text.String()).Diff("{}")); diff != "" {
		t.Errorf("many differences; -want +got:\n%s", diff)
	}

	long := strings.Repeat("é", MaxPathLength)
	got := mustParse(t, long+": {a: 1, b: 1}").Diff(long + ": {}")
	if diff := cmp.Diff([]string{`["` + strings.Repeat("é", 97) + "..."}, got); diff != "" {
		t.Errorf("a long key; -want +got:\n%s", diff)
	}
}

func checkPaths(t failer, paths []string) {
	t.Helper()
	bad := func(p string) bool {
		return len(p) > MaxPathLength || !utf8.ValidString(p) || strings.ContainsAny(p, lineBreaks)
	}
	if len(paths) > MaxPaths || !slices.IsSorted(paths) || slices.ContainsFunc(paths, bad) {
		t.Fatalf("paths %q are not short, sorted, single lines", paths)
	}
}
