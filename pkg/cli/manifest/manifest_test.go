package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func object(name string) string { return "apiVersion: v1\nkind: A\nmetadata: {name: " + name + "}\n" }

func namesOf(objects []Object) (names []string) {
	for _, o := range objects {
		names = append(names, o.GetKind()+"/"+o.GetName())
	}
	return names
}

func TestReadsWhatKubectlApplies(t *testing.T) {
	for name, text := range map[string]string{
		"MergeKeyWithOverride": "apiVersion: v1\nkind: List\nitems:\n- &a {apiVersion: v1, kind: A, metadata: {name: a}}\n- {<<: *a, metadata: {name: b}}",
		"RepeatedKey":          object("a") + "---\n" + object("c") + "metadata: {name: b}",
		"JoinedWindowsFiles":   "\ufeff" + object("a") + "---\r\n\ufeff" + object("b"),
		"TypedList":            `{"apiVersion": "v1", "kind": "AList", "items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]}`,
		"BracesInAValue":       object("a") + "data: '{{ .Values.x }}'\n---\n" + object("b"),
	} {
		var got Set
		err := got.Add(Input{Text: []byte(text)})
		if diff := cmp.Diff([]string{"A/a", "A/b"}, namesOf(got.Objects)); diff != "" || err != nil {
			t.Errorf("%s: error %v, and -want +got:\n%s", name, err, diff)
		}
	}
}

func TestRefusesWhatIsPastALimitOrNotRendered(t *testing.T) {
	aliased := func(aliases int) string {
		return object("a") + "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", aliases) + "]\n---\n"
	}
	nested := func(depth int) string {
		return object("a") + "a: " + strings.Repeat("[", depth) + strings.Repeat("]", depth)
	}
	for name, tc := range map[string]struct {
		text string
		want error
	}{
		"SomeAliases":       {aliased(30), nil},
		"Aliases":           {aliased(40_000), errTooAliased},
		"AliasesInEachPart": {strings.Repeat(aliased(30), 5), errTooAliased},
		"Deep":              {nested(maxDepth - 1), nil},
		"TooDeep":           {nested(maxDepth), errTooDeep},
		"TooLarge":          {strings.Repeat(" ", maxFileSize+1), errTooLarge},
		"TemplateAction":    {"{{- if .Values.on }}\n" + object("a"), errTemplate},
		"TemplateValue":     {object("{{ .Values.name }}"), errTemplate},
		"TemplateInAString": {object(`"{{ .Values.name }}"`), errTemplate},
	} {
		if err := new(Set).Add(Input{Text: []byte(tc.text)}); !errors.Is(err, tc.want) {
			t.Errorf("%s: want %v, got %v", name, tc.want, err)
		}
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range map[string]string{
		".hidden/a.yml": object("a"), "b.yaml": object("b"), "empty.yaml": "", "README.md": "# A: B: C",
		"Chart.yaml": "apiVersion: v2\nname: x", "values.yaml": "replicas: 1", "kustomization.yaml": "resources: [b.yaml]", "patch.json": `[{"op": "add"}]`,
	} {
		save(name, text)
	}
	got, err := ReadPaths([]string{dir})
	if diff := cmp.Diff([]string{"A/a", "A/b"}, namesOf(got.Objects)); diff != "" || err != nil || len(got.Skipped) != 4 {
		t.Errorf("error %v, skipped %q, and -want +got:\n%s", err, got.Skipped, diff)
	}

	for _, file := range []string{"values.yaml", "empty.yaml"} {
		if _, err := ReadPaths([]string{filepath.Join(dir, file)}); err == nil {
			t.Errorf("want an error for %s by itself", file)
		}
	}
	save("c.yaml", "apiVersion: v1\nKind: A\nmetadata: {name: c}")
	if _, err := ReadPaths([]string{dir}); !errors.As(err, new(NotAnObjectError)) {
		t.Errorf("want a manifest without a kind to be refused, got %v", err)
	}
}

func TestEditedKustomizations(t *testing.T) {
	folder := func(resources string) (s Set) {
		t.Helper()
		if err := s.Add(Input{Name: "head/kustomization.yaml", InFolder: "kustomization.yaml", Text: []byte("resources: " + resources)}); err != nil {
			t.Fatal(err)
		}
		return s
	}
	for head, want := range map[string][]string{"[a.yaml]": nil, "[]": {"head/kustomization.yaml"}} {
		if diff := cmp.Diff(want, folder(head).EditedKustomizations(folder("[a.yaml]"))); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", head, diff)
		}
	}
}
