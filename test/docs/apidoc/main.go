// Apidoc prints docs/reference/api.md from the CRDs that it is given. `make generate` runs it.
package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type schema = apiextensionsv1.JSONSchemaProps

const header = `# API reference

<!-- make generate writes this page from the comments in apis/. -->

This page has the same text as ` + "`kubectl explain`" + `. A field that is unset is [not managed](../concepts.md#unset-fields).

Some descriptions come from Crossplane. In this provider, management policies are always on, and a connection Secret is in its object's namespace.
`

// A page is the text so far. It describes each structure once, and links to that from other places.
type page struct {
	strings.Builder

	// links has the link to each structure that has been described, by its JSON.
	links map[string]string
}

func main() {
	var crds []apiextensionsv1.CustomResourceDefinition
	for _, file := range os.Args[1:] {
		var crd apiextensionsv1.CustomResourceDefinition
		text, err := os.ReadFile(file) //nolint:gosec // The Makefile names the files.
		if err = errors.Join(err, yaml.Unmarshal(text, &crd)); err != nil {
			log.Fatal(err)
		}
		crds = append(crds, crd)
	}
	// The managed kinds come before the configs.
	isConfig := func(c apiextensionsv1.CustomResourceDefinition) int {
		return strings.Count(c.Spec.Names.Kind, "Config")
	}
	slices.SortStableFunc(crds, func(a, b apiextensionsv1.CustomResourceDefinition) int { return isConfig(a) - isConfig(b) })

	p := page{links: map[string]string{}}
	p.WriteString(header + "\n")
	for _, crd := range crds {
		fmt.Fprintf(&p, "- %s\n", link(crd.Spec.Names.Kind))
	}
	for _, crd := range crds {
		p.kind(crd.Spec)
	}
	if _, err := os.Stdout.WriteString(p.String()); err != nil {
		log.Fatal(err)
	}
}

func link(heading string) string {
	return "[" + heading + "](#" + strings.NewReplacer(" ", "-", ".", "").Replace(strings.ToLower(heading)) + ")"
}

func (p *page) kind(crd apiextensionsv1.CustomResourceDefinitionSpec) {
	version := crd.Versions[0]
	root := version.Schema.OpenAPIV3Schema
	fmt.Fprintf(p, "\n## %s\n\n%s\n\n`apiVersion: %s/%s`. Scope: %s.", crd.Names.Kind, prose(root.Description), crd.Group, version.Name, crd.Scope)
	if len(crd.Names.ShortNames) > 0 {
		fmt.Fprintf(p, " Short name: `%s`.", crd.Names.ShortNames[0])
	}
	p.WriteString("\n")
	for _, part := range []string{"spec", "status"} {
		if s, ok := root.Properties[part]; ok {
			p.section(crd.Names.Kind+" "+part, s)
		}
	}
}

// section writes the table of a structure's fields, and then those of the structures in it.
func (p *page) section(heading string, s schema) {
	fmt.Fprintf(p, "\n### %s\n\n| Field | Type | Description |\n|---|---|---|\n", heading)
	var inner []func()
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field := s.Properties[name]
		element, kind := field, ""
		if field.Items != nil {
			element, kind = *field.Items.Schema, "list of "
		}
		switch key := fmt.Sprint(slices.Sorted(maps.Keys(element.Properties)), descriptions(element)); {
		case element.AdditionalProperties != nil:
			kind += "map"
		case len(element.Properties) == 0:
			kind += element.Type
		default:
			if p.links[key] == "" {
				p.links[key] = strings.Replace(link(heading+"."+name), heading+"."+name, "object", 1)
				inner = append(inner, func() { p.section(heading+"."+name, element) })
			}
			kind += p.links[key]
		}
		fmt.Fprintf(p, "| `%s` | %s | %s |\n", name, kind, describe(field, slices.Contains(s.Required, name)))
	}
	for _, write := range inner {
		write()
	}
}

// descriptions tells structures apart whose fields have the same names.
func descriptions(s schema) (all []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field := s.Properties[name]
		all = append(append(all, field.Description), descriptions(field)...)
	}
	return all
}

func describe(field schema, required bool) string {
	text := prose(field.Description)
	var values []string
	for _, value := range field.Enum {
		values = append(values, "`"+strings.Trim(string(value.Raw), `"`)+"`")
	}
	if len(values) > 0 {
		text += " One of " + strings.Join(values, ", ") + "."
	}
	if field.Default != nil {
		text += " Default: `" + string(field.Default.Raw) + "`."
	} else if required {
		text += " Required."
	}
	return text
}

// prose puts a comment on one line, and keeps Markdown from reading anything into it.
func prose(comment string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;").Replace(strings.Join(strings.Fields(comment), " "))
}
