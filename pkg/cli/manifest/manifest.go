// Package manifest reads Kubernetes objects from the files that users save.
//
// Its messages name fields and never their values, which may be private keys.
package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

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
	// InFolder is the path below the folder that the user named, or "" if they named the file.
	InFolder string
}

// An Object is one of an input, and where it stands.
type Object struct {
	unstructured.Unstructured
	Place string
}

func (s Object) String() string {
	return fmt.Sprintf("%s (%s)", s.Place, strings.TrimSpace(s.GetKind()+" "+s.GetName()))
}

// eachDocument visits the documents of a file that are not empty.
func eachDocument(input Input, visit func(document any, place string) error) error {
	if len(input.Text) > maxFileSize {
		return fmt.Errorf("%s: %w", input.Name, errTooLarge)
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), input.Text) // It replaces what is invalid.
	if !utf8.Valid(text) {
		return fmt.Errorf("%s: the text is neither UTF-8, nor UTF-16 with a byte order mark", input.Name)
	}
	// YAML ends a line at a lone CR too, and kubectl's splitter does not.
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	parts, budget := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lines))), aliasBudget(aliasFactor*len(text)+aliasAllowance)

	for count := 0; ; {
		part, err := parts.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var documents []any
		if err == nil {
			documents, err = decode(part, &budget)
		}
		for _, document := range documents {
			count++
			if err := visit(document, fmt.Sprintf("%s, document %d", input.Name, count)); err != nil {
				return err
			}
		}
		if err != nil {
			return fmt.Errorf("%s, document %d: %w", input.Name, count+1, withoutValues(err))
		}
	}
}

// sniffSize is how far kubectl looks for the brace that starts JSON.
const sniffSize = 4096

var errTemplate = errors.New("it looks like a template that is not rendered; render it first, as with helm template")

// decode reads the text between two --- lines, which is one YAML document or any number of JSON ones.
// Beside an error it returns the documents before that.
func decode(part []byte, budget *aliasBudget) (documents []any, _ error) {
	if err := budget.spend(part); err != nil {
		return nil, err
	}
	for decoder := utilyaml.NewYAMLOrJSONDecoder(bytes.NewReader(part), sniffSize); ; {
		var raw json.RawMessage
		var document any
		err := decoder.Decode(&raw)
		if err == nil && len(raw) > 0 {
			err = kjson.UnmarshalCaseSensitivePreserveInts(raw, &document)
		}
		switch {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil && templateAction.Match(part):
			return documents, errTemplate
		case err != nil:
			return documents, err
		case depthOf(document) > maxDepth:
			return documents, errTooDeep
		case document != nil:
			documents = append(documents, document)
		}
	}
}

// templateAction matches the start of an action in a Go template.
var templateAction = regexp.MustCompile(`\{\{(-|\s|\.|/\*|\$|include\b|if\b|range\b|with\b)`)

// withoutValues cuts a YAML error where it begins to quote the document.
func withoutValues(err error) error {
	for _, quote := range []string{"`", "map key:", "key:", "unknown anchor", "document separator", "invalid character"} {
		if before, _, quotes := strings.Cut(err.Error(), quote); quotes {
			return errors.New(strings.TrimRight(before+quote, " `:"))
		}
	}
	return err
}

// A NotAnObjectError is a document without apiVersion or kind. Fields are the keys that it has.
type NotAnObjectError struct {
	Place  string
	Fields []string
}

func (e NotAnObjectError) Error() string {
	return e.Place + ": it is not a Kubernetes object, which has apiVersion and kind"
}

// objectsOf returns a document's object, or those of a list.
func objectsOf(document any, place string) ([]Object, error) {
	fields, _ := document.(map[string]any)
	s := Object{Unstructured: unstructured.Unstructured{Object: fields}, Place: place}
	if s.GetKind() == "" || s.GetAPIVersion() == "" {
		return nil, NotAnObjectError{Place: place, Fields: slices.Sorted(maps.Keys(fields))}
	}
	if templateAction.MatchString(s.GetName() + s.GetNamespace()) {
		return nil, fmt.Errorf("%s: %w", place, errTemplate)
	}
	items, isList := fields["items"].([]any)
	if !isList {
		return []Object{s}, nil
	}
	var objects []Object
	for i, item := range items {
		// The items of a typed list, such as an AddonList, may leave out their kind.
		if member, ok := item.(map[string]any); ok && member["kind"] == nil && member["apiVersion"] == nil {
			member["kind"], member["apiVersion"] = strings.TrimSuffix(s.GetKind(), "List"), s.GetAPIVersion()
		}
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
	if err != nil {
		if strings.HasPrefix(err.Error(), "time: ") {
			err = errors.New("must be a duration in h, m or s, such as 168h for a week")
		}
		return nil, fmt.Errorf("%s: %w", strings.Join(undecodable(nil, fields, reflect.TypeOf(target).Elem()), "."), err)
	}
	for _, problem := range problems {
		if field, ok := errors.AsType[kjson.FieldError](problem); ok {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, nil
}

// undecodable returns the path of a field that a t cannot decode, given the fields at a path. The error
// of a type that decodes itself, such as a duration, does not name its field.
func undecodable(path []string, fields map[string]any, t reflect.Type) []string {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		below, alone := append(slices.Clone(path), name), fields[name]
		for _, parent := range slices.Backward(below) {
			alone = map[string]any{parent: alone}
		}
		text, _ := json.Marshal(alone) // Decode has marshalled the whole.
		if kjson.UnmarshalCaseSensitivePreserveInts(text, reflect.New(t).Interface()) != nil {
			members, _ := fields[name].(map[string]any)
			return undecodable(below, members, t)
		}
	}
	return path
}
