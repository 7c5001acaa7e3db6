package document

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const reasonTag = "a value has a tag; quote a value that starts with !"

// standardTags are the explicit tags that may confirm what a value already is.
var standardTags = map[string]kind{
	"!!null":  kindNull,
	"!!bool":  kindBool,
	"!!int":   kindNumber,
	"!!float": kindNumber,
	"!!str":   kindString,
	"!!seq":   kindList,
	"!!map":   kindMapping,
}

// A yamlReader walks nodes, since decoding into Go values loses the spelling of
// scalars. The library checks aliases and duplicate keys only when it decodes.
type yamlReader struct {
	anchors  map[*yaml.Node]*value
	expanded int

	// opaque is the first reason to compare as text. Reading goes on after it,
	// so that the limits hold for the whole document.
	opaque *problem
}

func parseYAML(text string) (*value, *problem) {
	roots, syntax := decodeYAML(text)
	if syntax != nil && syntax.refused {
		return nil, syntax
	}

	r := &yamlReader{anchors: map[*yaml.Node]*value{}, opaque: cmp.Or(ambiguousCharacter(text), syntax)}
	var first *value
	for i, root := range roots {
		if isEmpty(root) {
			continue
		}
		v, why := r.value(root, 0)
		if why != nil {
			return nil, why
		}
		if first == nil {
			// Before a syntax error, a scalar may be a mapping with a typo.
			if v.kind != kindMapping && syntax == nil {
				return nil, wrongRoot(root.Line, v.kind)
			}
			first = v
		}
		if i > 0 {
			r.suspect(root, "the text holds more than one document")
		}
	}
	if why := cmp.Or(r.opaque, findBareTag(text)); why != nil {
		return nil, why
	}
	if first == nil {
		return nil, wrongRoot(1, kindNull)
	}
	return first, nil
}

func isEmpty(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}

func findBareTag(text string) *problem {
	if !strings.Contains(text, "!") || !bareTag.MatchString(text) {
		return nil
	}
	nodes, _ := decodeYAML(nameBareTags(text))
	for i := 0; i < len(nodes); i++ {
		if nodes[i].Tag == "!bare" {
			return &problem{line: nodes[i].Line, reason: reasonTag}
		}
		nodes = append(nodes, nodes[i].Content...)
	}
	return nil
}

func (r *yamlReader) value(n *yaml.Node, depth int) (*value, *problem) {
	var (
		v   *value
		why *problem
	)
	switch {
	case n.Kind == yaml.AliasNode:
		return r.alias(n, depth)
	case n.Kind == yaml.ScalarNode:
		v = yamlScalar(n)
	case depth == MaxDepth:
		why = tooDeep(n.Line)
	case n.Kind == yaml.SequenceNode:
		v, why = r.list(n, depth+1)
	default:
		v, why = r.mapping(n, depth+1)
	}
	if why != nil {
		return nil, why
	}
	if n.Style&yaml.TaggedStyle != 0 && standardTags[n.Tag] != v.kind {
		r.suspect(n, reasonTag)
	}
	if n.Anchor != "" {
		r.anchors[n] = v
	}
	return v, nil
}

func (r *yamlReader) alias(n *yaml.Node, depth int) (*value, *problem) {
	v, complete := r.anchors[n.Alias]
	if !complete {
		return nil, &problem{line: n.Line, refused: true, reason: "an alias stands for a value that contains it"}
	}
	if depth+v.depth > MaxDepth {
		return nil, tooDeep(n.Line)
	}
	if r.expanded += v.size; r.expanded > MaxAliasExpansion {
		return nil, &problem{line: n.Line, refused: true, reason: fmt.Sprintf("aliases expand to more than %d bytes", MaxAliasExpansion)}
	}
	return v, nil
}

func (r *yamlReader) list(n *yaml.Node, depth int) (*value, *problem) {
	items := make([]*value, len(n.Content))
	for i, child := range n.Content {
		var why *problem
		if items[i], why = r.value(child, depth); why != nil {
			return nil, why
		}
	}
	return newList(items), nil
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) (*value, *problem) {
	members := make(map[string]member, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		name, key, why := r.key(n.Content[i], depth)
		if why != nil {
			return nil, why
		}
		if _, ok := members[name]; ok {
			r.suspect(n.Content[i], reasonDuplicateKey)
		}
		v, why := r.value(n.Content[i+1], depth)
		if why != nil {
			return nil, why
		}
		members[name] = member{key: key, value: v}
	}
	return newMapping(members), nil
}

// key reads a key as the string that it becomes in JSON. Where that depends on
// the parser, as for 1.0, null or on, it equals only the same spelling.
func (r *yamlReader) key(n *yaml.Node, depth int) (string, *value, *problem) {
	v, why := r.value(n, depth)
	if why != nil {
		return "", nil, why
	}
	name := cmp.Or(n.Alias, n).Value
	switch {
	case v.kind == kindString:
		return name, v, nil
	case v.kind == kindList || v.kind == kindMapping:
		r.suspect(n, "a key is a mapping or a list, as in a template that was not rendered")
		return name, v, nil
	case integer.MatchString(name):
		return name, newScalar(kindString, name), nil
	default:
		return name, newScalar(kindSpelling, name), nil
	}
}

func (r *yamlReader) suspect(n *yaml.Node, reason string) {
	if r.opaque == nil {
		r.opaque = &problem{line: n.Line, reason: reason}
	}
}

func yamlScalar(n *yaml.Node) *value {
	tagged := n.Style&yaml.TaggedStyle != 0
	if n.Style&^yaml.TaggedStyle != 0 || tagged && n.Tag == "!!str" {
		return newScalar(kindString, n.Value)
	}
	v := plainScalar(n.Value)
	// The library is one more dialect, and finds numbers in the likes of 0_x1.
	if v.kind == kindString && n.Tag != "!!str" {
		return newScalar(kindSpelling, n.Value)
	}
	return v
}
