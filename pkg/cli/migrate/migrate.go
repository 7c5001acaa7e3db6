// Package migrate converts the manifests of provider-upjet-aws and the community
// provider-aws to this provider's.
//
// Its messages name fields and never their values, which may be private keys.
package migrate

import (
	"fmt"
	"path"
	"strings"

	goyaml "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
)

// Options say what the converted manifests should be like.
type Options struct {
	// Namespace is given to resources that were cluster-scoped, and may use configs that were.
	Namespace string
	// Manage gives the provider full control, where the default is to observe.
	Manage bool
	// DropTwins takes the old resources out of a Composition, where the default keeps them.
	DropTwins bool
}

// A Result is the converted manifests, and all that the user should know about them.
type Result struct {
	YAML  []byte
	Notes []string
}

// Convert converts all inputs, or none. An error names the file, the document and the cause.
func Convert(inputs []manifest.Input, o Options) (Result, error) {
	var result Result
	origins := map[string]string{}
	for _, input := range inputs {
		var sources manifest.Set
		err := sources.Add(input)
		if isTerraform(input, err) {
			return Result{}, fmt.Errorf("%s: it is Terraform's, and %s", input.Name, useImport)
		}
		if err != nil {
			return Result{}, err
		}
		for _, place := range sources.Skipped {
			result.Notes = append(result.Notes, place+": skipped, as it is not a Kubernetes object")
		}
		for _, s := range sources.Objects {
			c := conversion{Options: o, source: s}
			converted, err := c.convert()
			if err != nil {
				return Result{}, fmt.Errorf("%s: %w", s, err)
			}
			result.Notes = append(result.Notes, c.notes...)
			if converted == nil {
				continue
			}
			if converted.GetName() == "" {
				return Result{}, fmt.Errorf("%s: metadata.name is missing", s)
			}

			// The second of two would silently replace the first when they are applied.
			identity := path.Join(converted.GetObjectKind().GroupVersionKind().Kind, converted.GetNamespace(), converted.GetName())
			if first, taken := origins[identity]; taken {
				return Result{}, fmt.Errorf("%s: it would get the same name as %s; rename one of them", s, first)
			}
			origins[identity] = s.Place

			text, err := marshal(converted)
			if err != nil {
				return Result{}, fmt.Errorf("%s: %w", s, err)
			}
			result.YAML = fmt.Appendf(result.YAML, "---\n%s", text)
		}
	}
	return result, nil
}

// marshal does not go by way of JSON text, as sigs.k8s.io/yaml does, which refuses long keys and some characters.
func marshal(o client.Object) ([]byte, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return nil, err
	}
	return goyaml.Marshal(fields)
}

// A conversion is of one object.
type conversion struct {
	Options
	source manifest.Object
	// part is the part of it that notes are about, if they are not about the whole.
	part  string
	notes []string
}

func (c *conversion) note(format string, args ...any) {
	c.notes = append(c.notes, c.source.String()+": "+c.part+fmt.Sprintf(format, args...))
}

func configPeer(kind schema.GroupKind) (_ peer, isConfig bool) {
	from, service := peerOf(kind.Group)
	return from, from != "" && service == "" && strings.HasSuffix(kind.Kind, "ProviderConfig")
}

// convert returns nil for an object that is skipped.
func (c *conversion) convert() (client.Object, error) {
	theirs := c.source.GroupVersionKind().GroupKind()
	if k, from, known := kindOf(theirs); known {
		return c.convertManaged(k, from)
	}
	switch from, isConfig := configPeer(theirs); {
	case theirs == compositionKind:
		return c.convertComposition()
	case isConfig:
		return c.convertConfig(from)
	case c.noteOtherTool(theirs), c.noteFoldedKind(theirs), c.noteDependant(c.source.Object), c.noteMentions():
	default:
		c.note("skipped, as there is nothing to convert in a %s", theirs)
	}
	return nil, nil
}
