package document

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

// trimmings are the ways in which AWS may change text when it stores it.
var trimmings = map[string]func(string) string{
	"none":     func(s string) string { return s },
	"newline":  func(s string) string { return strings.TrimSuffix(s, "\n") },
	"trailing": func(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) },
	"both":     strings.TrimSpace,
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustParse(t failer, text string) *Document {
	t.Helper()
	d, err := Parse(text)
	if err != nil || d == nil {
		t.Fatalf("Parse(%q) = %v, %v; want a document", text, d, err)
	}
	return d
}

func checkSettles(t failer, d *Document) {
	t.Helper()
	for name, trim := range trimmings {
		if paths := d.Diff(trim(d.Wire())); paths != nil {
			t.Fatalf("with trimming %q, sent text %q differs at %q", name, d.Wire(), paths)
		}
	}
}

func TestUnset(t *testing.T) {
	for _, text := range []string{
		"", " \t\r\n", "\ufeff", "\u00a0\n", "# a: 1", "\ufeff# one\r\n\r\n\t# two\r\n", "---\n", "--- # a\n# b\n...\n",
	} {
		d, err := Parse(text)
		if d != nil || err != nil {
			t.Errorf("Parse(%q) = %v, %v; want nil, nil", text, d, err)
		}
		if d.Wire()+d.Opaque()+d.Digest() != "" || d.Diff("a: 1") != nil {
			t.Errorf("the unset document %q asks for something", text)
		}
	}
}

func TestRefused(t *testing.T) {
	const hint = ", not a mapping of keys to values; write {} to clear the configuration"
	cases := map[string]struct{ reason, text, want string }{
		"Null":        {"A template that renders null must not wipe the configuration.", "null", "line 1: the document is null" + hint},
		"Tilde":       {"Every spelling of null is refused.", "\n# a\n--- ~\n", "line 3: the document is null" + hint},
		"NullFirst":   {"A parser that reads one document would see only the null.", "null\n---\na: 1", "line 1: the document is null" + hint},
		"TabbedNull":  {"Indentation does not hide the root.", "\tNULL\n\t", "line 1: the document is null" + hint},
		"Text":        {"A missing space makes a scalar, which is not quoted.", "password:hunter2", "line 1: the document is a single value" + hint},
		"EmptyString": {"An empty string is not blank text.", `""`, "line 1: the document is a single value" + hint},
		"JSONInJSON":  {"JSON that was encoded twice is a string.", `"{\"a\":1}"`, "line 1: the document is a single value" + hint},
		"JSONList":    {"The root matters more than a duplicate key.", `[{"a":1,"a":2}]`, "line 1: the document is a list" + hint},
		"YAMLList":    {"Lines are counted in the user's text.", "\r\n\r\n  - a\r\n", "line 3: the document is a list" + hint},
		"Cycle":       {"A cycle expands without end.", "a: &x\n  b: *x", "line 2: an alias stands for a value that contains it"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d, err := Parse(tc.text)
			if diff := cmp.Diff(tc.want, fmt.Sprint(err)); diff != "" || d != nil {
				t.Errorf("%s\nParse() = %v; error -want +got:\n%s", tc.reason, d, diff)
			}
		})
	}
}

func TestOpaque(t *testing.T) {
	const syntax = "the text is not valid JSON or YAML: "
	cases := map[string]struct{ reason, text, want string }{
		"JSONDuplicate":   {"Parsers disagree on which value wins.", "{\"a\":1,\n\"\\u0061\":2}", "line 2: " + reasonDuplicateKey},
		"YAMLDuplicate":   {"Lines are counted in the user's text.", "\n\n  x:\n    a: 1\n    a: 2\n", "line 5: " + reasonDuplicateKey},
		"QuotedDuplicate": {"Both keys become one string.", "80: a\n'80': b", "line 2: " + reasonDuplicateKey},
		"AddedMarker":     {"A marker that Wire adds is not counted.", "  a: 1\n# b\n  a: 2", "line 3: " + reasonDuplicateKey},
		"TwoDocuments":    {"AWS may read one or both.", "a: 1\n---\nb: 2", "line 3: the text holds more than one document"},
		"EmptyFirst":      {"AWS may read only the empty one.", "---\n---\nb: 2", "line 3: the text holds more than one document"},
		"CustomTag":       {"The tag's name may be a password.", "a: 1\nb: !hunter2 x", "line 2: " + reasonTag},
		"ConvertingTag":   {"A tag that changes the type is left to AWS.", `a: !!int "1"`, "line 1: " + reasonTag},
		"BareTag":         {"It makes a string in some dialects.", "a: 1\nb: ! true", "line 2: " + reasonTag},
		"Template":        {"Braces make a key of a mapping.", "a: {{ .Values.a }}", "line 1: a key is a mapping or a list, as in a template that was not rendered"},
		"Tabs":            {"YAML cannot be indented with tabs.", "a:\n\tb: 1", "near line 2: " + syntax + "found character that cannot start any token; look for a tab in the indentation"},
		"Fence":           {"It was pasted from a chat.", "```yaml\na: 1\n```", "near line 1: " + syntax + "found character that cannot start any token; look for a Markdown code fence"},
		"NoBreakSpace":    {"It was pasted from a web page.", "# c\na:\u00a01\nb: 2", "near line 3: " + syntax + "mapping values are not allowed in this context; look for a no-break or wide space"},
		"JSONComment":     {"JSON has no comments.", "// c\n{\n\"a\": 1}", "near line 3: " + syntax + "mapping values are not allowed in this context; look for a // or /* comment"},
		"InnerComment":    {"JSON has no comments.", "{\n// c\n\"a\": 1}", "near line 2: " + syntax + "did not find expected ',' or '}'; look for a // or /* comment"},
		"OpenQuote":       {"The value is not quoted.", "a: 1\nb: \"hunter2", "near line 2: " + syntax + "found unexpected end of stream"},
		"TwoJSONValues":   {"Nothing may follow the value.", "{}\n{}", "near line 1: " + syntax + "did not find expected <document start>"},
		"UnknownAlias":    {"The library's message would quote the value.", "a: 1\nb: *hunter2", "near line 2: an alias has no anchor; quote a value that starts with *"},
		"LoneSurrogate":   {"All of them decode to one character.", `{"a":"\ud800"}`, "line 1: a string holds half of a surrogate pair"},
		"NotUTF8":         {"All bad bytes decode to one character.", "{\n\"a\":\"\xe9\"}", "line 2: the text is not valid UTF-8"},
		"NextLine":        {"It is a line break only in YAML 1.1.", "a: 1\nb: 'x\u0085y'", "line 2: the text holds a control character or a Unicode line separator"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d := mustParse(t, tc.text)
			if diff := cmp.Diff(tc.want, d.Opaque()); diff != "" {
				t.Errorf("%s\nOpaque() -want +got:\n%s", tc.reason, diff)
			}
			checkSettles(t, d)
			if diff := cmp.Diff([]string{""}, d.Diff(d.Wire()+"\n# more")); diff != "" {
				t.Errorf("only the same text satisfies an opaque document; -want +got:\n%s", diff)
			}
			if d.Digest() != mustParse(t, "\n"+tc.text+"\n").Digest() || d.Digest() == mustParse(t, tc.text+"\n# more").Digest() {
				t.Error("Digest() does not follow the text that is sent")
			}
		})
	}
}

func TestWire(t *testing.T) {
	cases := map[string]struct{ reason, text, want string }{
		"AsWritten": {"Comments, order and quoting are the user's.", "# c\nb: 'x'  # d\r\na: 1", "# c\nb: 'x'  # d\r\na: 1"},
		"Outer":     {"A BOM and outer whitespace go.", "\ufeff\n \t\r\n{\"a\": 1} \t\r\n\n", `{"a": 1}`},

		"Indented":       {"Trimming would make a syntax error.", "  a: 1\n\n  b: 2\n", "a: 1\n\nb: 2"},
		"WouldNest":      {"Trimming would nest b under a.", "  a:\n  b: 2\n", "a:\nb: 2"},
		"StrayTabs":      {"Parsers refuse a tab before a comment or on a blank line.", "a: 1\r\n\t\r\n \t# c\r\nb: 2", "a: 1\r\n\r\n# c\r\nb: 2"},
		"TabInString":    {"One that is data stays, and so do the others.", "\t# c\n\t\na: 1\n\t\nb: |\n  x\n  \t# y", "# c\n\t\na: 1\n\t\nb: |\n  x\n  \t# y"},
		"Tabs":           {"Common tabs are indentation too.", "\ta:\n\t  b: 2\n", "a:\n  b: 2"},
		"IndentedMarker": {"The marker is one only at the margin.", "  ---\n  a: 1\n", "---\na: 1"},
		"BlockScalar":    {"Spaces inside a block are data.", "  a: |\n    x\n      \n    y\n  b: 1", "a: |\n  x\n    \n  y\nb: 1"},
		"MarginComment":  {"No indentation is common, so a marker guards it.", "  a:\n# c\n  b: 2\n", "---\n  a:\n# c\n  b: 2"},
		"MakesMarker":    {"At the margin, the dashes would end the document.", "  a: 'x\n  --- y'", "---\n  a: 'x\n  --- y'"},
		"RaggedJSON":     {"Columns mean nothing in JSON.", "  {\n\"a\": 1\n}", "{\n\"a\": 1\n}"},
		"RaggedOpaque":   {"Trimming must not make sense of broken text.", "  a:\n b: 2", "---\n a:\nb: 2"},
		"NoBreakSpace":   {"It is data, not whitespace.", "a: x\u00a0\n", "a: x\u00a0"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d := mustParse(t, tc.text)
			if diff := cmp.Diff(tc.want, d.Wire()); diff != "" {
				t.Errorf("%s\nWire() -want +got:\n%s", tc.reason, diff)
			}
			checkSettles(t, d)
		})
	}
}

func TestFinalBlockScalar(t *testing.T) {
	cases := map[string]struct {
		reason, text         string
		satisfied, different []string
	}{
		"Literal": {"The value as written and as sent both satisfy.", "c: |\n  x\n", []string{`"x\n"`, `"x"`}, []string{`"x\n\n"`, `"x "`}},
		"Folded":  {"So it is for a folded block.", "c: >\n  x\n", []string{`"x\n"`, `"x"`}, []string{`"y"`}},
		"Keep":    {"Trimming takes all the kept lines.", "c: |+\n  x\n\n", []string{`"x\n\n"`, `"x"`}, []string{`"x\n"`}},
		"Strip":   {"Trimming takes the spaces.", "c: |-\n  x  \n", []string{`"x  "`, `"x"`}, []string{`"x\n"`}},
		"NotLast": {"Elsewhere the line break is data.", "c: |\n  x\n# end\n", []string{`"x\n"`}, []string{`"x"`}},
		"Quoted":  {"Other strings are never trimmed.", `c: "x\n"`, []string{`"x\n"`}, []string{`"x"`}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d := mustParse(t, tc.text)
			checkSettles(t, d)
			for _, v := range tc.satisfied {
				if paths := d.Diff(`{"c":` + v + `}`); paths != nil {
					t.Errorf("%s\n%s differs at %q", tc.reason, v, paths)
				}
				if diff := cmp.Diff([]string{".z"}, d.Diff(`{"z":1,"c":`+v+`}`)); diff != "" {
					t.Errorf("another change must not implicate the block; -want +got:\n%s", diff)
				}
			}
			for _, v := range tc.different {
				if diff := cmp.Diff([]string{".c"}, d.Diff(`{"c":`+v+`}`)); diff != "" {
					t.Errorf("%s\nDiff(%s) -want +got:\n%s", tc.reason, v, diff)
				}
			}
			if d.Digest() != mustParse(t, d.Wire()).Digest() {
				t.Error("Digest() is not that of the text that is sent")
			}
		})
	}
}
