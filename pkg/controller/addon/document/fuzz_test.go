package document

import (
	"strings"
	"testing"
)

var fuzzSeeds = []string{
	`{"env":{"ENABLE_POD_ENI":"true"},"n":[1.0,null,"\/\ud83d\ude00"]}`,
	"corefile: |\n  .:53 {\n    errors\n  }\n",
	"\ufeff  a:\r\n# c\r\n  b: [yes, 010, 1e3]\r\n",
	"---\na: &x {b: !!str 1}\nc: {<<: *x}\n...\n",
	"a: 1\na: 2\n",
	"a:\n\tb: ! 1",
}

// checkAnyText holds what must be true of any text at all.
func checkAnyText(t failer, text string) {
	t.Helper()
	d, err := Parse(text)
	if err != nil && strings.ContainsAny(err.Error(), lineBreaks) {
		t.Fatalf("the error %q is not one line", err)
	}
	if d == nil {
		return
	}
	checkSettles(t, d)

	wire := d.Wire()
	if wire == "" || wire != strings.Trim(wire, whitespace) {
		t.Fatalf("trimming would change %q", wire)
	}
	if len(wire) > MaxSize {
		return
	}
	if again := mustParse(t, wire); again.Wire() != wire || again.Digest() != d.Digest() {
		t.Fatalf("%q is sent as %q, and that as %q", text, wire, again.Wire())
	}
	if d.Opaque() == "" && d.Diff(text) != nil {
		t.Fatalf("%q does not satisfy itself", text)
	}
}

func FuzzSettles(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyText(t, text) })
}

func FuzzDiff(f *testing.F) {
	for i, seed := range fuzzSeeds {
		f.Add(seed, seed+"\n# c")
		f.Add(seed, fuzzSeeds[(i+1)%len(fuzzSeeds)])
	}
	f.Fuzz(func(t *testing.T, desired, stored string) {
		d, err := Parse(desired)
		if err != nil || d == nil {
			return
		}
		checkPaths(t, d.Diff(stored))

		other, err := Parse(stored)
		if err == nil && other.Digest() == d.Digest() && d.Diff(other.Wire()) != nil {
			t.Fatalf("%q and %q have one digest, but differ", desired, stored)
		}
	})
}
