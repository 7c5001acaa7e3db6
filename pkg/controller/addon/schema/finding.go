package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// A finding is a violation, with what it takes to suggest another key.
type finding struct {
	Violation

	// unknownTo is the part of the schema that does not know key.
	unknownTo, key string
}

// findings puts an error into words of our own, as the validator's quote values.
func findings(data any, e *jsonschema.ValidationError) []finding {
	at := func(problem string, key ...string) finding {
		return finding{Violation: Violation{Path: document.Path(data, slices.Concat(e.InstanceLocation, key)...), Problem: problem}}
	}
	var found []finding
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = append(found, findings(data, cause)...)
		}
	case *kind.AnyOf, *kind.OneOf:
		if meant := slices.DeleteFunc(slices.Clone(e.Causes), isOtherType(e)); len(meant) == 1 {
			return findings(data, meant[0])
		}
		if !isDoubtful(e) {
			found = append(found, at("does not fit one of the schema's alternatives"))
		}
	case *kind.AdditionalProperties:
		for _, key := range k.Properties {
			f := at("is not a known key", key)
			f.unknownTo, f.key = e.SchemaURL, key
			found = append(found, f)
		}
	case *kind.Required:
		for _, key := range k.Missing {
			found = append(found, at("is required", key))
		}
	case *kind.PropertyNames:
		// The validator goes on writing to this error's location, so that cannot be used.
		found = append(found, finding{Violation: Violation{Problem: fmt.Sprintf("has a key whose name is not allowed: %q", k.Property)}})
	case *kind.Type:
		found = append(found, at("must be of type "+strings.Join(k.Want, " or ")+", not "+k.Got))
	case *kind.Enum:
		var allowed []string
		for _, value := range k.Want {
			allowed = append(allowed, fmt.Sprint(value))
		}
		found = append(found, at("must be one of "+explain.List(allowed)))
	case *kind.Pattern:
		found = append(found, at("is not in the required form"))
	case *kind.FalseSchema, *kind.Not:
		found = append(found, at("is not allowed"))
	default:
		if !isDoubtful(e) {
			found = append(found, at("breaks the schema's rule "+strings.Join(k.KeywordPath(), "/")))
		}
	}
	return found
}

// isOtherType recognises the alternatives that are for another type of value.
func isOtherType(alternatives *jsonschema.ValidationError) func(*jsonschema.ValidationError) bool {
	return func(e *jsonschema.ValidationError) bool {
		_, wrongType := e.ErrorKind.(*kind.Type)
		return wrongType && len(e.InstanceLocation) == len(alternatives.InstanceLocation)
	}
}

// isDoubtful reports whether an error may be due to a document.Doubtful, or to the schema itself.
func isDoubtful(e *jsonschema.ValidationError) bool {
	switch e.ErrorKind.(type) {
	case *kind.InvalidJsonValue, *kind.RefCycle:
		return true
	default:
		return slices.ContainsFunc(e.Causes, isDoubtful)
	}
}
