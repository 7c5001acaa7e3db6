package migrate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
)

var compositionKind = schema.GroupKind{Group: "apiextensions.crossplane.io", Kind: "Composition"}

const (
	patchAndTransformGroup = "pt.fn.crossplane.io"
	sequencerGroup         = "sequencer.fn.crossplane.io"

	// suffix makes the name of a new resource, or step. Under the old name, Crossplane would
	// give the resource the old one's namespace, which may be none, and leave the old one behind.
	suffix = "-steady"
)

// convertComposition changes only what concerns the three kinds. It skips a Composition in
// which it changes nothing.
func (c *conversion) convertComposition() (client.Object, error) {
	spec, _ := runtime.DeepCopyJSONValue(c.source.Object["spec"]).(fields)
	if spec["resources"] != nil {
		c.noteResourcesMode(listOf(spec["resources"]))
		return nil, nil
	}
	steps := listOf(spec["pipeline"])
	var pipeline []any
	var moved []string
	for _, step := range steps {
		reader, names, err := c.convertStep(step)
		if err != nil {
			return nil, fmt.Errorf("%s%w", c.part, err)
		}
		if reader != nil {
			pipeline = append(pipeline, reader)
		}
		pipeline, moved = append(pipeline, step), append(moved, names...)
	}
	for _, step := range steps {
		c.convertSequences(step, moved)
		c.noteHandwork(step, moved)
	}
	c.part = ""
	if len(moved) == 0 {
		c.note("skipped, as it has no base of the three kinds in the input of function-patch-and-transform")
		return nil, nil
	}
	if c.DropTwins {
		c.note("a composite that still runs the original would have its resources deleted in AWS; first check that every twin has a new resource beside it that is Ready")
	} else {
		c.note("until --drop-twins, neither the old nor the new resources may delete, so a composite that is deleted meanwhile leaves its resources in AWS")
	}

	var theirs struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	if _, err := manifest.Decode(c.source.Object, &theirs); err != nil {
		return nil, err
	}
	spec["pipeline"] = pipeline
	composition := &unstructured.Unstructured{Object: fields{"spec": spec}}
	composition.SetGroupVersionKind(c.source.GroupVersionKind())
	c.carryMetadata(composition, &theirs.Metadata)
	return composition, nil
}

func (c *conversion) noteResourcesMode(templates []fields) {
	if !slices.ContainsFunc(templates, func(t fields) bool { _, _, known := kindOf(groupKindOf(t["base"])); return known }) {
		if !c.noteMentions() {
			c.note("skipped, as it has none of the three kinds")
		}
		return
	}
	c.note("not converted: it has spec.resources, which Crossplane 2 does not run. Set spec.mode to Pipeline, move resources and patchSets into the input of a step " +
		"of function-patch-and-transform (apiVersion pt.fn.crossplane.io/v1beta1, kind Resources), and convert that. " +
		"The CLI of Crossplane 1.20, but not of 2, does the same with: crossplane beta convert pipeline-composition")
}

// convertSequences has function-sequencer wait for the new resources once the twins are gone.
func (c *conversion) convertSequences(step fields, moved []string) {
	input, _ := step["input"].(fields)
	if !c.DropTwins || groupKindOf(input).Group != sequencerGroup {
		return
	}
	for _, rule := range listOf(input["rules"]) {
		sequence, _ := rule["sequence"].([]any)
		for i, entry := range sequence {
			if name, ok := entry.(string); ok && slices.Contains(moved, name) {
				sequence[i] = name + suffix
			}
		}
	}
}

// listOf returns the objects in a list.
func listOf(value any) []fields {
	items, _ := value.([]any)
	var objects []fields
	for _, item := range items {
		if object, ok := item.(fields); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

func groupKindOf(value any) schema.GroupKind {
	object, _ := value.(fields)
	return (&unstructured.Unstructured{Object: object}).GroupVersionKind().GroupKind()
}

// convertStep changes a step in place. It returns a step that must come before it, if one
// must, and the names of the resources that it has moved.
func (c *conversion) convertStep(step fields) (reader fields, moved []string, _ error) {
	input, _ := step["input"].(fields)
	if groupKindOf(input).Group != patchAndTransformGroup {
		return nil, nil, nil
	}
	templates := listOf(input["resources"])
	var resources, readers []any
	for _, template := range templates {
		name := fmt.Sprint(template["name"])
		c.part = fmt.Sprintf("step %v, resource %s: ", step["step"], name)
		k, from, known := kindOf(groupKindOf(template["base"]))
		patches, err := inlined(template, listOf(input["patchSets"]))
		if !known {
			base, _ := template["base"].(fields)
			if _, isConfig := configPeer(groupKindOf(base)); isConfig {
				c.note("it needs a hand: the new resources cannot use this config, so compose one of this provider's beside it, under the same name")
			}
			c.noteDependant(base, patchedPaths(patches)...)
			resources = append(resources, template)
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(templates, func(t fields) bool { return t["name"] == name+suffix }) {
			return nil, nil, errors.New("the Composition has been converted before; convert the original, at every stage")
		}

		m := move{conversion: c, kind: k, from: from, name: name, template: template, patches: patches}
		ours, err := m.ours()
		if err != nil {
			return nil, nil, err
		}
		if !c.DropTwins {
			resources, readers = append(resources, m.twin()), append(readers, m.reader())
		}
		resources, moved = append(resources, ours), append(moved, name)
	}
	if len(moved) > 0 {
		input["resources"] = resources
	}
	if len(readers) > 0 {
		reader = fields{
			"step": fmt.Sprint(step["step"], suffix), "functionRef": step["functionRef"],
			"input": fields{"apiVersion": input["apiVersion"], "kind": input["kind"], "resources": readers},
		}
	}
	return reader, moved, nil
}

var (
	// mentionsPeer also finds the modules of KCL and Python, such as io.upbound.aws.acm.
	mentionsPeer = regexp.MustCompile(`(?i)aws(\.m)?\.(upbound|crossplane)\.io|upbound.{1,12}aws|provider.aws`)
	mentionsKind = regexp.MustCompile(`\b(Certificate|Addon|TransitGatewayVPCAttachment)\b`)

	// composesNothing matches the functions that are known to.
	composesNothing = regexp.MustCompile(`auto-ready|environment-configs|extra-resources|sequencer|status-transformer|cel-filter`)
)

// noteHandwork names the places in a step that may concern the three kinds, and are not converted.
func (c *conversion) noteHandwork(step fields, moved []string) {
	c.part = fmt.Sprintf("step %v: ", step["step"])
	input, _ := step["input"].(fields)
	patchAndTransform := groupKindOf(input).Group == patchAndTransformGroup
	readable := patchAndTransform
	walk("input", input, func(path string, value any) {
		if _, _, known := kindOf(groupKindOf(value)); known && (!patchAndTransform || strings.Count(path, ".") > 2) {
			c.note("%s needs a hand, as it has the kind %s", path, groupKindOf(value).Kind)
		}
		text, _ := value.(string)
		readable = readable || strings.Contains(strings.TrimSpace(text), "\n")
		for n, line := range strings.Split(text, "\n") {
			named := slices.IndexFunc(moved, func(name string) bool { return namesResource(line, name) })
			switch {
			case mentionsKind.MatchString(line) && mentionsPeer.MatchString(text):
				c.note("%s, line %d, needs a hand, as it has the kind %s", path, n+1, mentionsKind.FindString(line))
			case named >= 0 && (!patchAndTransform || strings.HasSuffix(path, "].name") && hasNoBase(input, line)):
				fate := "is now the twin of"
				if c.DropTwins {
					fate = "is gone; change it to"
				}
				c.note("%s, line %d, may mean the resource %s, which %s %[3]s%[5]s", path, n+1, moved[named], fate, suffix)
			}
		}
	})
	function, _, _ := unstructured.NestedString(step, "functionRef", "name")
	if !readable && !composesNothing.MatchString(function) {
		c.note("what %s composes is not in the Composition; look at its source by hand", function)
	}
}

// namesResource takes a line for a pattern too, as several functions do. A pattern that matches the new
// name as well needs no change.
func namesResource(line, name string) bool {
	if pattern, err := regexp.Compile("^(?:" + line + ")$"); err == nil && pattern.MatchString(name) {
		return !pattern.MatchString(name + suffix)
	}
	return line == name || strings.Contains(line, `"`+name+`"`) || strings.Contains(line, "'"+name+"'") || strings.Contains(line, "resources."+name)
}

// hasNoBase reports whether an input only patches a resource that an earlier step has made.
func hasNoBase(input fields, name string) bool {
	return slices.ContainsFunc(listOf(input["resources"]), func(t fields) bool { return t["name"] == name && t["base"] == nil })
}
