// Package schema checks a document, such as an add-on's configuration, against a JSON Schema.
// What it reports has keys and the schema's own words, and never a value of the document.
package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// MaxViolations is how many violations Check returns at most.
const MaxViolations = 10

// location is what the compiler calls the schema. Nothing is read from there.
const location = "schema:///configuration.json"

// A Schema is safe for concurrent use. A nil Schema allows everything.
type Schema struct {
	root *jsonschema.Schema

	// The compiler finds the part of the schema that an error names.
	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

// Compile reads a JSON Schema. It fails for one that refers to another document.
func Compile(text string) (*Schema, error) {
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("cannot parse the schema: %w", err)
	}
	compiler := jsonschema.NewCompiler()
	// The default loader reads files.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(location, parsed); err != nil {
		return nil, fmt.Errorf("cannot add the schema: %w", err)
	}
	root, err := compiler.Compile(location)
	if err != nil {
		return nil, fmt.Errorf("cannot compile the schema: %w", err)
	}
	return &Schema{root: root, compiler: compiler}, nil
}

// A Violation is one way in which a document does not fit a schema.
type Violation struct {
	// Path is spelled as by document.Diff.
	Path string
	// Problem continues a sentence that begins with the path.
	Problem string
}

// Check returns the first violations, by path. It passes over what AWS may read otherwise
// than package document does.
func (s *Schema) Check(d *document.Document) []Violation {
	data := d.Data()
	if s == nil || data == nil {
		return nil
	}
	return s.violations(data, MaxViolations)
}

// Violations returns all of them, for data in the types of encoding/json.
func (s *Schema) Violations(data map[string]any) []Violation { return s.violations(data, math.MaxInt) }

func (s *Schema) violations(data map[string]any, limit int) []Violation {
	failure, failed := errors.AsType[*jsonschema.ValidationError](s.root.Validate(data))
	if !failed {
		return nil
	}

	// The validator's order is that of Go's maps.
	found := slices.SortedFunc(slices.Values(findings(data, failure)), func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Problem, b.Problem), cmp.Compare(a.unknownTo, b.unknownTo), cmp.Compare(a.key, b.key))
	})
	found = slices.CompactFunc(found, func(a, b finding) bool { return a.Violation == b.Violation })

	var violations []Violation
	for _, f := range found[:min(len(found), limit)] {
		if similar := nearest(f.key, s.keysOf(f.unknownTo)); similar != "" {
			f.Problem += " (the nearest is " + similar + ")"
		}
		violations = append(violations, Violation{Path: f.Path, Problem: explain.Cut(f.Problem, explain.MaxName)})
	}
	return violations
}

// keysOf returns the sorted keys that a part of the schema knows.
func (s *Schema) keysOf(part string) []string {
	if part == "" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	compiled, err := s.compiler.Compile(part)
	if err != nil {
		return nil
	}
	return slices.Sorted(maps.Keys(compiled.Properties))
}

// maxChangedShare is how much of a key may differ from a known one that is suggested for it. It lets
// replicas lead to replicaCount.
const maxChangedShare = 0.42

// nearest returns the known key that is most like a key, or "" if none is like it. It ignores case, in
// which add-ons mix all conventions.
func nearest(key string, known []string) (best string) {
	key = strings.ToLower(explain.Cut(key, explain.MaxName))
	least := math.MaxInt
	for _, other := range known {
		distance, length := levenshtein.ComputeDistance(key, strings.ToLower(other)), max(len(key), len(other))
		// Two swapped letters count as two changes, which a short key must allow for.
		if similar := distance <= min(2, length/2) || float64(distance) <= maxChangedShare*float64(length); similar && distance < least {
			best, least = other, distance
		}
	}
	return best
}
