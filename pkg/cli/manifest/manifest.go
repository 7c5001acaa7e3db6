// Package manifest reads Kubernetes objects from the files that users save.
//
// Its messages name fields and never their values, which may be private keys.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"
)

// An Input is one file of YAML or JSON documents.
type Input struct {
	Name string
	Text []byte

	// Lenient lets the last of two equal keys in YAML win, as kubectl does.
	Lenient bool
}

// An Object is one of an input, and where it stands.
type Object struct {
	unstructured.Unstructured
	Place string
}

func (s Object) String() string {
	return fmt.Sprintf("%s (%s)", s.Place, strings.TrimSpace(s.GetKind()+" "+s.GetName()))
}

// Read returns the objects of a file, as kubectl would read them.
func Read(input Input) ([]Object, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), input.Text) // It replaces what is invalid.
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("%s: the text is neither UTF-8, nor UTF-16 with a byte order mark", input.Name)
	}

	var objects []Object
	for next, n := documents(text, input.Lenient), 1; ; n++ {
		place := fmt.Sprintf("%s, document %d", input.Name, n)
		document, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		if document == nil {
			n-- // People do not count what holds only comments.
			continue
		}
		found, err := objectsOf(document, place)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

// documents returns a function that gives each document in turn, and then io.EOF.
// apimachinery's YAMLOrJSONDecoder cuts at --- lines, so it misses documents and
// miscounts lines, and it lets a repeated key pass.
func documents(text []byte, lenient bool) func() (any, error) {
	// JSON has its own parser because YAML's refuses some of its escapes.
	values := json.NewDecoder(bytes.NewReader(text))
	_, err := nextJSON(values)
	if rest := text[values.InputOffset():]; err == nil && (utilyaml.IsJSONBuffer(rest) || len(bytes.TrimSpace(rest)) == 0) {
		values = json.NewDecoder(bytes.NewReader(text))
		return func() (any, error) { return nextJSON(values) }
	}

	stream := goyaml.NewDecoder(bytes.NewReader(text))
	stream.SetStrict(!lenient)
	return func() (any, error) {
		var parsed, document any
		if err := stream.Decode(&parsed); err != nil {
			return nil, withoutValues(err)
		}
		one, err := goyaml.Marshal(parsed)
		if err == nil {
			err = utilyaml.Unmarshal(one, &document)
		}
		if err != nil {
			return nil, withoutValues(err)
		}
		return document, nil
	}
}

func nextJSON(values *json.Decoder) (any, error) {
	var raw json.RawMessage
	if err := values.Decode(&raw); err != nil {
		return nil, err
	}
	var document any
	duplicates, err := kjson.UnmarshalStrict(raw, &document, kjson.DisallowDuplicateFields)
	return document, errors.Join(err, errors.Join(duplicates...))
}

// withoutValues cuts a YAML error where it begins to quote the document.
func withoutValues(err error) error {
	for _, quote := range []string{"`", "map key:", "key:", "unknown anchor"} {
		if before, _, quotes := strings.Cut(err.Error(), quote); quotes {
			return errors.New(strings.TrimRight(before+quote, " `:"))
		}
	}
	return err
}

// objectsOf returns a document's object, or those of a list.
func objectsOf(document any, place string) ([]Object, error) {
	fields, _ := document.(map[string]any)
	s := Object{Unstructured: unstructured.Unstructured{Object: fields}, Place: place}
	if s.GetKind() == "" || s.GetAPIVersion() == "" {
		return nil, fmt.Errorf("%s: it is not a Kubernetes object, which has apiVersion and kind", place)
	}
	items, isList := fields["items"].([]any)
	if !isList || !strings.HasSuffix(s.GetKind(), "List") {
		return []Object{s}, nil
	}
	var objects []Object
	for i, item := range items {
		found, err := objectsOf(item, fmt.Sprintf("%s, item %d", place, i+1))
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

// Decode fills in a typed value, and returns the paths of the fields that it has no place for.
func Decode(fields map[string]any, target any) (unknown []string, _ error) {
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	problems, err := kjson.UnmarshalStrict(text, target, kjson.DisallowUnknownFields)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		found, _, _ := strings.Cut(mismatch.Value, " ")
		return nil, fmt.Errorf("%s cannot be of type %s", mismatch.Field, found)
	}
	for _, problem := range problems {
		if field, ok := errors.AsType[kjson.FieldError](problem); ok {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, err
}
