// Package salvage keeps one object that Go cannot decode from stopping all others.
//
// The API server stores a few values that Go refuses, and client-go then fails the whole list or
// watch. So this package takes those values out of the server's answers before a client sees them.
// What is stored stays as it is.
package salvage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// annotationKey says which fields were taken out of a spec. It exists only in the provider's copy.
const annotationKey = "steady.crossplane.io/undecodable"

// fragileFields are the fields of a spec that can hold what Go cannot decode. A CRD cannot limit
// how deeply the configuration nests. The others may have been stored under a looser CRD, and
// the API server keeps a stored value that a stricter CRD would refuse.
var fragileFields = []struct{ path, problem string }{
	{"spec.forProvider.configuration", fmt.Sprintf("is nested more than %d levels deep", maxDepth)},
	{"spec.forProvider.renewal.minInterval", "has a value of the wrong type or form"},
	{"spec.forProvider.renewal.renewBefore", "has a value of the wrong type or form"},
	{"spec.forProvider.renewal.trigger", "is not a whole number of at most 64 bits"},
	{"spec.forProvider.subnetCount", "is not a whole number of at most 32 bits"},
}

// SpecError returns an error if fields were taken out of an object's spec. The error names the
// fields, but not their values. Nothing may be created or updated from such a spec.
func SpecError(o metav1.Object) error {
	if faults := o.GetAnnotations()[annotationKey]; faults != "" {
		return errors.New(faults + "; correct or remove that")
	}
	return nil
}

// object returns an object that can be decoded into a t. A status that cannot be is dropped
// without a note, as the provider fills it in again.
func object(raw json.RawMessage, t reflect.Type) (json.RawMessage, error) {
	decodes := func(text []byte) bool { return utiljson.Unmarshal(text, reflect.New(t).Interface()) == nil }
	if !tooDeep(raw) && decodes(raw) {
		return raw, nil
	}

	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return nil, err
	}
	// removeIfBad decodes an object that has only the field at a path.
	removeIfBad := func(path ...string) bool {
		value, found, _ := unstructured.NestedFieldNoCopy(fields, path...)
		text, _ := json.Marshal(value) // It was JSON a moment ago.
		alone := `{"` + strings.Join(path, `":{"`) + `":` + string(text) + strings.Repeat("}", len(path))
		bad := found && (tooDeep(text) || !decodes([]byte(alone)))
		if bad {
			unstructured.RemoveNestedField(fields, path...)
		}
		return bad
	}

	removeIfBad("status")
	var faults []string
	for _, field := range fragileFields {
		if removeIfBad(strings.Split(field.path, ".")...) {
			faults = append(faults, field.path+" "+field.problem)
		}
	}
	if len(faults) > 0 {
		if err := unstructured.SetNestedField(fields, explain.List(faults), "metadata", "annotations", annotationKey); err != nil {
			return nil, err
		}
	}
	return json.Marshal(fields)
}
