package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/runtime"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/crds"
)

// inlined returns a template's patches with its patch sets spelled out, since other kinds may share those.
func inlined(template fields, sets []fields) ([]fields, error) {
	var patches []fields
	for _, patch := range listOf(template["patches"]) {
		i := slices.IndexFunc(sets, func(set fields) bool { return set["name"] == patch["patchSetName"] })
		switch {
		case patch["type"] != "PatchSet":
			patches = append(patches, patch)
		case i < 0:
			return nil, fmt.Errorf("there is no patch set %v", patch["patchSetName"])
		default:
			patches = append(patches, listOf(sets[i]["patches"])...)
		}
	}
	return patches, nil
}

func textOf(object fields, name string) string {
	text, _ := object[name].(string)
	return text
}

// leadsOut reports whether a patch reads the composed resource, and does not write it.
func leadsOut(patch fields) bool {
	return strings.HasPrefix(strings.TrimPrefix(textOf(patch, "type"), "Combine"), "To")
}

// targetPath is where a patch writes the composed resource, if it does.
func targetPath(patch fields) string {
	if leadsOut(patch) {
		return ""
	}
	path := cmp.Or(textOf(patch, "toFieldPath"), textOf(patch, "fromFieldPath"))
	if segments, err := fieldpath.Parse(path); err == nil {
		return segments.String() // One spelling, for spec.a and spec[a].
	}
	return path
}

func patchedPaths(patches []fields) []string {
	var paths []string
	for _, patch := range patches {
		if path := targetPath(patch); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// setsPolicy includes a patch of the whole spec.
func setsPolicy(patch fields) bool {
	path := targetPath(patch)
	return path == "spec" || path == "spec.deletionPolicy" || strings.HasPrefix(path, "spec.managementPolicies")
}

func setsOnlyPolicy(patch fields) bool { return setsPolicy(patch) && targetPath(patch) != "spec" }

// convertPatch returns nil for a patch that has no equal.
func (m move) convertPatch(theirs fields) fields {
	patch := runtime.DeepCopyJSON(theirs)
	if !leadsOut(patch) {
		path, ok := m.convertPath(targetPath(patch))
		if !ok {
			return nil
		}
		if path != targetPath(patch) {
			patch["toFieldPath"] = path
		}
		return patch
	}

	reads := []fields{patch}
	if combine, ok := patch["combine"].(fields); ok {
		reads = listOf(combine["variables"])
	} else {
		patch["toFieldPath"] = cmp.Or(textOf(patch, "toFieldPath"), textOf(patch, "fromFieldPath"))
	}
	for _, read := range reads {
		var ok bool
		if read["fromFieldPath"], ok = m.convertPath(textOf(read, "fromFieldPath")); !ok {
			return nil
		}
	}
	return patch
}

// convertReads converts the path in each item of a template's list, and leaves out those that have no equal.
func (m move) convertReads(template fields, list, pathField string) {
	var items []fields
	for _, item := range listOf(template[list]) {
		item, ok := runtime.DeepCopyJSON(item), true
		if path := textOf(item, pathField); path != "" {
			item[pathField], ok = m.convertPath(path)
		} else if key := textOf(item, "fromConnectionSecretKey"); key != "" && key != "arn" && key != "id" {
			m.note("the connection detail %s needs a hand: this provider publishes only the ARN or the ID", key)
		}
		if ok {
			items = append(items, item)
		}
	}
	if template[list] = items; len(items) == 0 {
		delete(template, list)
	}
}

// convertPath returns our spelling of a path in the composed resource, or says why there is none.
func (m move) convertPath(theirs string) (_ string, ok bool) {
	segments, err := fieldpath.Parse(theirs)
	if err != nil || len(segments) == 0 || segments[0].Field == "metadata" {
		return theirs, true
	}
	path := segments.String()
	if field, initial := strings.CutPrefix(path, "spec.initProvider."); initial && slices.ContainsFunc(m.kind.identity, func(id string) bool { return strings.HasPrefix(field, id) }) {
		path = "spec.forProvider." + field
	}
	for from, to := range m.kind.paths {
		if rest, ok := cutPath(path, from); ok {
			path = to + rest
			break
		}
	}
	path = m.convertTagPath(path)

	segments, _ = fieldpath.Parse(path) // It has been parsed before.
	node, found := crds.Of(m.kind.gvk.Kind).At(segments)
	switch {
	case path == "spec.writeConnectionSecretToRef.namespace":
		m.note("the patch of %s is dropped: the Secret goes to the resource's own namespace", theirs)
	case !found, m.from == community && m.kind.gvk != eksv1alpha1.AddonGroupVersionKind && strings.HasSuffix(path, ".tags"):
		m.note("%s needs a hand, and is left out: this provider has no such field, or has it in another shape", theirs)
	case laterRecord.MatchString(path):
		m.note("%s needs a hand: this provider lists one entry for each DNS record, sorted, and a name shares one with its wildcard, so the index may find another entry or none", theirs)
		return path, true
	case node.Type == "object" && node.AdditionalProperties == nil && len(segments) <= 2 || strings.HasSuffix(path, ".options"):
		m.note("%s needs a hand: it is patched as a whole, so check that all its fields are this provider's", theirs)
		return path, true
	default:
		return path, true
	}
	return "", false
}

var laterRecord = regexp.MustCompile(`^status\.atProvider\.domainValidationOptions\[[1-9]`)

// cutPath returns what follows the steps of a prefix.
func cutPath(path, prefix string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, prefix)
	return rest, ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// convertTagPath is for the community provider's list, where the base has the tag's key.
func (m move) convertTagPath(path string) string {
	base, _ := m.template["base"].(fields)
	if tag, ok := strings.CutSuffix(path, "].value"); ok && strings.HasPrefix(path, "spec.forProvider.tag") {
		if key, err := fieldpath.Pave(base).GetString(tag + "].key"); err == nil && !slices.Contains(patchedPaths(m.patches), tag+"].key") {
			return "spec.forProvider.tags[" + key + "]"
		}
	}
	return path
}
