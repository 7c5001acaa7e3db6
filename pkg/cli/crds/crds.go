// Package crds reads the schemas of the provider's own CRDs, for commands that have no API
// server to ask. The API server's code for that would bring all of CEL into the binary.
package crds

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	xpkg "github.com/provider-aws-steady/provider-aws-steady/package"
)

// A Node is a part of a schema.
type Node struct {
	Type                 string
	Default              any
	Properties           map[string]Node
	Items                *Node
	AdditionalProperties *Node

	ListType    string   `json:"x-kubernetes-list-type"`
	ListMapKeys []string `json:"x-kubernetes-list-map-keys"`
}

// Of returns the schema of one of the provider's kinds. Callers must not modify it.
func Of(kind string) Node { return roots()[kind] }

var roots = sync.OnceValue(func() map[string]Node {
	byKind := map[string]Node{}
	for kind, text := range schemas() {
		var root Node
		must(json.Unmarshal([]byte(text), &root))
		byKind[kind] = root
	}
	return byKind
})

var schemas = sync.OnceValue(func() map[string]string {
	files, err := fs.Glob(xpkg.CRDs, "crds/*.yaml")
	must(err)
	byKind := map[string]string{}
	for _, file := range files {
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Schema struct{ OpenAPIV3Schema json.RawMessage }
				}
			}
		}
		text, err := xpkg.CRDs.ReadFile(file)
		must(errors.Join(err, yaml.Unmarshal(text, &crd)))
		byKind[crd.Spec.Names.Kind] = string(crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
	return byKind
})

// must is for the files that are built into the binary.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// SetDefaults fills in what a value leaves out.
func (n Node) SetDefaults(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, property := range n.Properties {
			if value[name] == nil && property.Default != nil {
				value[name] = runtime.DeepCopyJSONValue(property.Default)
			}
			property.SetDefaults(value[name])
		}
	case []any:
		for i := 0; n.Items != nil && i < len(value); i++ {
			n.Items.SetDefaults(value[i])
		}
	}
}

// At returns the part that a path leads to, in which * stands for each item of a list.
func (n Node) At(path fieldpath.Segments) (_ Node, found bool) {
	for _, step := range path {
		property, known := n.Properties[step.Field]
		switch {
		case n.Items != nil && (step.Type == fieldpath.SegmentIndex || step.Field == "*"):
			n = *n.Items
		case known:
			n = property
		case n.AdditionalProperties != nil && step.Type == fieldpath.SegmentField:
			n = *n.AdditionalProperties
		default:
			return Node{}, false
		}
	}
	return n, true
}

// repeats returns the sorted paths of the lists in a value that have an item, or its key, twice
// where they may not.
func (n Node) repeats(value any) (paths []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, property := range n.Properties {
			for _, path := range property.repeats(value[name]) {
				paths = append(paths, "."+name+path)
			}
		}
	case []any:
		seen := map[any]bool{}
		for _, item := range value {
			if members, ok := item.(map[string]any); ok && len(n.ListMapKeys) == 1 {
				seen[members[n.ListMapKeys[0]]] = true
			} else if n.ListType == "set" {
				seen[item] = true
			}
			if n.Items != nil {
				paths = append(paths, n.Items.repeats(item)...)
			}
		}
		if len(seen) > 0 && len(seen) < len(value) {
			paths = append(paths, "")
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Print writes the CRDs as one YAML stream. Each file begins with its own ---.
func Print(out io.Writer) error {
	return fs.WalkDir(xpkg.CRDs, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := xpkg.CRDs.ReadFile(path)
		if err == nil {
			_, err = out.Write(text)
		}
		if err != nil {
			return fmt.Errorf("cannot print %s: %w", path, err)
		}
		return nil
	})
}
