package schema

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
)

const example = `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "$ref": "#/definitions/Root",
  "definitions": {
    "Root": {"type": "object", "additionalProperties": false, "properties": {
      "replicaCount": {"type": "integer", "minimum": 1},
      "mode": {"enum": ["standard", "strict"]},
      "name": {"type": "string", "pattern": "^[a-z]+$"},
      "env": {"$ref": "#/definitions/Env Vars"},
      "empty": {"additionalProperties": false},
      "retired": false,
      "tags": {"propertyNames": {"maxLength": 3}},
      "tolerations": {"items": {"required": ["key"]}},
      "limit": {"anyOf": [{"type": "string"}, {"type": "integer"}]},
      "probe": {"anyOf": [{"type": "null"}, {"additionalProperties": false, "properties": {"port": {}}}]},
      "loop": {"$ref": "#/definitions/Root/properties/loop"}
    }},
    "Env Vars": {"additionalProperties": false, "properties": {"ENABLE_POD_ENI": {"type": "string"}, "WARM_IP_TARGET": {"type": "string"}}}
  }
}`

func check(t *testing.T, s *Schema, text string) []string {
	t.Helper()
	d, err := document.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range s.Check(d) {
		got = append(got, v.Path+" "+v.Problem)
	}
	return got
}

func compileExample(t *testing.T) *Schema {
	t.Helper()
	s, err := Compile(example)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCheck(t *testing.T) {
	cases := map[string]struct {
		text string
		want []string
	}{
		"Fits":        {`{replicaCount: 2.0, mode: strict, env: {ENABLE_POD_ENI: "true"}, limit: 1, probe: null}`, nil},
		"Typo":        {"replicaCuont: 2", []string{".replicaCuont is not a known key (the nearest is replicaCount)"}},
		"OtherWord":   {"replicas: 2", []string{".replicas is not a known key (the nearest is replicaCount)"}},
		"Unrelated":   {"banana: []", []string{".banana is not a known key"}},
		"NestedTypo":  {"env: {warm_ip_target: hunter2}", []string{".env.warm_ip_target is not a known key (the nearest is WARM_IP_TARGET)"}},
		"NoKnownKey":  {"empty: {a.b: 1}", []string{`.empty["a.b"] is not a known key`}},
		"Type":        {"env: {ENABLE_POD_ENI: true}", []string{".env.ENABLE_POD_ENI must be of type string, not boolean"}},
		"Enum":        {"mode: hunter2", []string{".mode must be one of standard, strict"}},
		"OtherRules":  {"{replicaCount: -7, name: hunter2}", []string{".name is not in the required form", ".replicaCount breaks the schema's rule minimum"}},
		"Required":    {"tolerations: [{key: a}, {}]", []string{".tolerations[1].key is required"}},
		"Forbidden":   {"retired: hunter2", []string{".retired is not allowed"}},
		"KeyName":     {"{tags: {long: hunter2}, mode: strict, name: a}", []string{` has a key whose name is not allowed: "long"`}},
		"NoForm":      {"limit: [hunter2]", []string{".limit does not fit one of the schema's alternatives"}},
		"MeantForm":   {"probe: {prot: 1}", []string{".probe.prot is not a known key (the nearest is port)"}},
		"Dialects":    {"{name: yes, replicaCount: 1e999999999, limit: 010, env: {<<: {ENABLE_POD_ENI: a}}}", nil},
		"BesideDoubt": {"{name: yes, mod: strict}", []string{".mod is not a known key (the nearest is mode)"}},
		"Cycle":       {"loop: 1", nil},
		"Opaque":      {"typo: [", nil},
		"Unset":       {"", nil},
	}
	s := compileExample(t)
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			// The validator walks maps, so its order differs from run to run.
			for range 20 {
				if diff := cmp.Diff(tc.want, check(t, s, tc.text)); diff != "" {
					t.Fatalf("-want +got:\n%s", diff)
				}
			}
		})
	}
}

func TestCheckReturnsTheFirstFew(t *testing.T) {
	var keys, want []string
	for i := range 10 * MaxViolations {
		keys, want = append(keys, fmt.Sprintf("k%03d: 1", i)), append(want, fmt.Sprintf(".empty.k%03d is not a known key", i))
	}
	if diff := cmp.Diff(want[:MaxViolations], check(t, compileExample(t), "empty: {"+strings.Join(keys, ", ")+"}")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestUnusableSchemaAllowsEverything(t *testing.T) {
	const closed = `{"additionalProperties": false}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		t.Error("a reference was followed")
		fmt.Fprint(w, closed)
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "closed.json")
	if err := os.WriteFile(file, []byte(closed), 0o600); err != nil {
		t.Fatal(err)
	}

	for name, text := range map[string]string{
		"Empty":      "",
		"Invalid":    `{"type": "bool"}`,
		"Dangling":   `{"$ref": "#/definitions/Absent"}`,
		"Remote":     `{"$ref": "` + server.URL + `"}`,
		"RemoteMeta": `{"$schema": "` + server.URL + `"}`,
		"File":       `{"$ref": "file://` + file + `"}`,
	} {
		s, err := Compile(text)
		if got := check(t, s, "a: 1"); err == nil || got != nil {
			t.Errorf("%s: want an error and no violations, got %v and %q", name, err, got)
		}
	}
}
