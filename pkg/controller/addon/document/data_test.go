package document

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestData(t *testing.T) {
	type object = map[string]any
	doubtful := Doubtful{}
	cases := map[string]struct {
		text string
		want object
	}{
		"Unset":     {"# Nothing.", nil},
		"Opaque":    {"a: [", nil},
		"Scalars":   {`{a: ~, b: True, c: false, d: -1.50, e: "1", 80: x}`, object{"a": nil, "b": true, "c": false, "d": -1.5, "e": "1", "80": "x"}},
		"Alias":     {"a: &x [1, {}]\nb: *x", object{"a": []any{1.0, object{}}, "b": []any{1.0, object{}}}},
		"AsSent":    {"a: |\n  x\n", object{"a": "x"}},
		"Dialects":  {"{a: yes, b: 010, c: 1e999999999, d: {<<: {e: 1}}}", object{"a": doubtful, "b": doubtful, "c": doubtful, "d": doubtful}},
		"QuotedKey": {`{"<<": 1}`, object{"<<": 1.0}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d, err := Parse(tc.text)
			if diff := cmp.Diff(tc.want, d.Data()); err != nil || diff != "" {
				t.Errorf("error %v, -want +got:\n%s", err, diff)
			}
		})
	}
}

func TestPath(t *testing.T) {
	data := map[string]any{"list": []any{map[string]any{"0": nil}}}
	long := strings.Repeat("k", MaxPathLength)
	for want, steps := range map[string][]string{
		"":                     nil,
		`.list[0]["0"]`:        {"list", "0", "0"},
		`["a.b"].absent`:       {"a.b", "absent"},
		"." + long[4:] + "...": {long},
	} {
		if got := Path(data, steps...); got != want {
			t.Errorf("%q: want %s, got %s", steps, want, got)
		}
	}
}
