package migrate

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

const externalNamePath = "metadata.annotations[" + meta.AnnotationKeyExternalName + "]"

// A move makes up to three templates of one: the twin, which is the old resource; ours; and
// a reader of ours.
//
// Each composite has its own external names, so the Composition carries them itself, through
// the environment: from the twin to ours, and back, so that the twin follows a replacement
// and can take control again. Patches run in the order of the templates, so the way back
// needs the reader, in an earlier step.
type move struct {
	*conversion

	kind     kind
	from     peer
	name     string
	template fields
	// patches are the template's, with its patch sets spelled out.
	patches []fields
}

// The places of the two external names in the environment.
func (m move) oldName() string { return "steadyMigration[" + m.name + "].old" }
func (m move) newName() string { return "steadyMigration[" + m.name + "].new" }

func publish(from, key string) fields {
	return fields{"type": "ToEnvironmentFieldPath", "fromFieldPath": from, "toFieldPath": key}
}

// takeName, if required, keeps a resource from being composed before there is a name.
func takeName(key string, required bool) fields {
	patch := fields{"type": "FromEnvironmentFieldPath", "fromFieldPath": key, "toFieldPath": externalNamePath}
	if required {
		patch["policy"] = fields{"fromFieldPath": "Required"}
	}
	return patch
}

// reader composes nothing: it is passed over while ours does not exist, and then overwritten by it.
func (m move) reader() fields {
	shown := "status.atProvider.id"
	if m.from == community && m.kind.gvk == eksv1alpha1.AddonGroupVersionKind {
		shown = "status.atProvider.arn"
	}
	return fields{
		"name": m.name + suffix, "base": fields{"apiVersion": m.kind.gvk.GroupVersion().String(), "kind": m.kind.gvk.Kind},
		"patches": []fields{publish(shown, m.newName()), takeName(m.newName(), true)},
	}
}

// twin keeps all that leads out of the resource: status, connection details and its Secret.
// Whichever of the two has control has the last word on the external name.
func (m move) twin() fields {
	twin := runtime.DeepCopyJSON(m.template)
	remember := publish(externalNamePath, m.oldName())
	spec, patches := specOf(twin["base"]), slices.DeleteFunc(slices.Clone(m.patches), setsOnlyPolicy)
	if m.from != upjetNamespaced {
		spec["deletionPolicy"] = string(xpv2.DeletionOrphan)
	}
	if !m.Manage {
		// The community provider refuses managementPolicies unless it runs with a flag.
		if m.from == upjetNamespaced || spec["managementPolicies"] != nil {
			spec["managementPolicies"] = withoutDelete(spec["managementPolicies"])
		}
		if slices.ContainsFunc(m.patches, setsPolicy) {
			m.note("a patch of the policies needs a hand: the twin has those of the base, without Delete, so check any composite that was to allow less; " +
				"a patch of the whole spec is kept, and must not allow Delete")
		}
		twin["patches"] = append(patches, remember, takeName(m.newName(), false), takeName(m.oldName(), false))
		return twin
	}

	spec["managementPolicies"] = []any{string(xpv2.ManagementActionObserve)}
	if m.from == community {
		m.note("the twin only observes if provider-aws runs with --enable-management-policies")
	}
	twin["patches"] = append(slices.DeleteFunc(slices.Clone(m.patches), setsPolicy), remember, takeName(m.oldName(), false), takeName(m.newName(), true))
	return twin
}

// withoutDelete takes Delete out of a base's managementPolicies, which may be unset. Until the twins
// are dropped neither resource may delete, so that a revert or a skipped stage loses nothing.
func withoutDelete(policies any) []any {
	actions, set := policies.([]any)
	if !set || slices.Contains(actions, any(string(xpv2.ManagementActionAll))) {
		return []any{string(xpv2.ManagementActionObserve), string(xpv2.ManagementActionCreate), string(xpv2.ManagementActionUpdate), string(xpv2.ManagementActionLateInitialize)}
	}
	return slices.DeleteFunc(slices.Clone(actions), func(action any) bool { return action == string(xpv2.ManagementActionDelete) })
}

func specOf(base any) fields {
	object, _ := base.(fields)
	spec, ok := object["spec"].(fields)
	if !ok {
		spec = fields{}
		object["spec"] = spec
	}
	return spec
}

func (m move) ours() (fields, error) {
	base, err := m.convertBase()
	if err != nil {
		return nil, err
	}
	ours := maps.Clone(m.template)
	ours["name"], ours["base"] = m.name+suffix, base
	m.convertReads(ours, "readinessChecks", "fieldPath")
	m.convertReads(ours, "connectionDetails", "fromFieldPath")

	if !m.DropTwins && slices.ContainsFunc(m.patches, func(patch fields) bool { return targetPath(patch) == "spec" }) {
		return nil, errors.New(m.name + " has a patch of the whole spec, which could allow Delete during the move; replace it with patches of the fields below spec")
	}

	var patches []fields
	if m.DropTwins {
		// Crossplane alone owns the name of one that has yet to reach AWS, and would remove it.
		patches = []fields{publish(externalNamePath, m.newName()), takeName(m.newName(), false)}
	}
	for _, patch := range m.patches {
		converted := m.convertPatch(patch)
		twins := leadsOut(patch) || strings.HasPrefix(targetPath(patch), "spec.writeConnectionSecretToRef")
		// Beside the twin, deletionPolicy: Orphan outweighs any patch of managementPolicies.
		policyAllowed := m.DropTwins || m.Manage && strings.HasPrefix(targetPath(patch), "spec.managementPolicies")
		if converted != nil && (m.DropTwins || !twins) && (policyAllowed || !setsPolicy(patch)) {
			patches = append(patches, converted)
		}
	}
	if m.from != upjetNamespaced && m.Namespace == "" {
		m.note("it goes into the namespace of the claim, and is not composed without one; for one namespace, give --namespace")
		patches = append(patches, fields{
			"type": "FromCompositeFieldPath", "fromFieldPath": "spec.claimRef.namespace", "toFieldPath": "metadata.namespace", "policy": fields{"fromFieldPath": "Required"},
		})
	}
	if !m.DropTwins {
		if spec := specOf(base); m.Manage {
			spec["managementPolicies"], spec["deletionPolicy"] = withoutDelete(spec["managementPolicies"]), string(xpv2.DeletionOrphan)
		}
		delete(ours, "connectionDetails")
		delete(specOf(base), "writeConnectionSecretToRef")
		// Under full control, a new composite has no twin to take a name from.
		patches = append(patches, takeName(m.oldName(), !m.Manage))
	}
	ours["patches"] = patches
	return ours, nil
}

// convertBase keeps the policies under --manage, as one Composition serves many resources.
func (m move) convertBase() (fields, error) {
	base, _ := m.template["base"].(fields)
	var theirs peerObject
	if err := m.decode(base, &theirs); err != nil {
		return nil, err
	}
	mg, err := m.convertParameters(m.kind, &theirs, m.noteEmptySelectors)
	if err != nil {
		return nil, err
	}
	mg.SetNamespace(cmp.Or(theirs.Metadata.Namespace, m.Namespace))
	if m.from == upjetNamespaced {
		mg.SetNamespace(theirs.Metadata.Namespace)
	}
	m.carryMetadata(mg, &theirs.Metadata)
	m.carryReferences(mg, &theirs)
	mg.SetManagementPolicies(theirs.Spec.ManagementPolicies)
	if !m.Manage {
		mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	}
	return m.partial(mg, &theirs)
}

func (m move) noteEmptySelectors(params fields) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		selector, _ := params[name].(fields)
		labels, _ := selector["matchLabels"].(fields)
		path := "spec.forProvider." + name
		patched := slices.ContainsFunc(patchedPaths(m.patches), func(p string) bool { return strings.HasPrefix(p, path) })
		if strings.HasSuffix(name, "Selector") && selector != nil && len(labels) == 0 && selector["matchControllerRef"] != true && !patched {
			m.note("%s needs a hand: an empty selector is refused", path)
		}
	}
}

// partial returns a base, in which what patches fill in is left out.
func (m move) partial(mg v1alpha1.Managed, theirs *peerObject) (fields, error) {
	refusals, err := refusalsOf(mg)
	if err != nil {
		return nil, err
	}
	patched := patchedPaths(m.patches)
	for _, refusal := range refusals {
		if path, _, _ := strings.Cut(refusal, " "); !slices.ContainsFunc(patched, func(p string) bool { return strings.HasPrefix(path, p) || strings.HasPrefix(p, path) }) {
			m.note("%s, so the API server refuses the new resource until that is corrected", refusal)
		}
	}

	base, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mg)
	if err != nil {
		return nil, err
	}
	delete(base, "status")
	if mg.GetRegion() == "" {
		unstructured.RemoveNestedField(base, "spec", "forProvider", "region")
	}
	if metadata, _ := base["metadata"].(fields); len(metadata) == 0 {
		delete(base, "metadata")
	}
	if theirs.Spec.DeletionPolicy != "" && m.Manage {
		specOf(base)["deletionPolicy"] = theirs.Spec.DeletionPolicy
	}
	return base, nil
}
