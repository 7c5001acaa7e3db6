package migrate

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
)

// fields are a part of a manifest, in a peer's shape or on the way to ours.
type fields = map[string]any

// peerObject is the part of a manifest that is alike in all peers, scopes and kinds.
type peerObject struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Status          json.RawMessage   `json:"status"`
	Spec            struct {
		ForProvider        fields                  `json:"forProvider"`
		InitProvider       fields                  `json:"initProvider"`
		DeletionPolicy     string                  `json:"deletionPolicy"`
		ManagementPolicies xpv2.ManagementPolicies `json:"managementPolicies"`

		ProviderConfigRef          *xpv2.ProviderConfigReference `json:"providerConfigRef"`
		WriteConnectionSecretToRef *xpv2.SecretReference         `json:"writeConnectionSecretToRef"`
	} `json:"spec"`
}

// convertManaged converts a resource that stands by itself.
func (c *conversion) convertManaged(k kind, from peer) (v1alpha1.Managed, error) {
	var theirs peerObject
	if err := c.decode(c.source.Object, &theirs); err != nil {
		return nil, err
	}
	if theirs.Spec.ForProvider["region"] == nil {
		return nil, errors.New("spec.forProvider.region is missing")
	}
	if from != community {
		c.dropFilledDefaults(theirs.Spec.ForProvider)
	}
	mg, err := c.convertParameters(k, &theirs, c.checkSelectors)
	if err != nil {
		return nil, err
	}
	mg.SetNamespace(c.Namespace)
	if from == upjetNamespaced {
		mg.SetNamespace(theirs.Metadata.Namespace)
	}
	c.carryMetadata(mg, &theirs.Metadata)
	c.findExternalName(mg)
	c.carryReferences(mg, &theirs)
	c.carryPolicies(mg, &theirs)

	refusals, err := refusalsOf(mg)
	for _, refusal := range refusals {
		c.note("%s, so the API server refuses the new resource until that is corrected", refusal)
	}
	return mg, err
}

// dropFilledDefaults is for the two fields in which upjet writes true by itself. On a shared gateway it does
// so without reading them, and here true would join the hub's default tables once gatewayOwner is set.
func (c *conversion) dropFilledDefaults(params fields) {
	for _, name := range []string{"transitGatewayDefaultRouteTableAssociation", "transitGatewayDefaultRouteTablePropagation"} {
		if params[name] == true {
			delete(params, name)
			c.note("spec.forProvider.%s: true is dropped, as the old provider may have filled it in; AWS stays as it is, so put it back only if you mean it", name)
		}
	}
}

// findExternalName takes the name from status if the annotation lacks it.
func (c *conversion) findExternalName(mg v1alpha1.Managed) {
	candidates := []string{"id", "transitGatewayAttachmentID"}
	if _, ok := mg.(*acmv1alpha1.Certificate); ok {
		candidates = []string{"arn", "certificateARN", "id"}
	}
	name := meta.GetExternalName(mg)
	for _, field := range candidates {
		if shown, _, _ := unstructured.NestedString(c.source.Object, "status", "atProvider", field); name == "" && shown != "" {
			name = shown
			meta.SetExternalName(mg, name)
			c.note("the external name is taken from status.atProvider.%s", field)
		}
	}
	if name != "" {
		return
	}
	const lacks = "it has no " + meta.AnnotationKeyExternalName + " annotation, so %s; convert the live object, from kubectl get -o yaml"
	switch mg.(type) {
	case *acmv1alpha1.Certificate:
		c.note(lacks, "full control would request a second certificate")
	case *eksv1alpha1.Addon:
		// An add-on is found by its cluster and its name.
	default:
		c.note(lacks, "the provider would not adopt the attachment")
	}
}

// convertParameters returns an object with only its forProvider. Adjust sees that in our shape.
func (c *conversion) convertParameters(k kind, theirs *peerObject, adjust func(fields)) (v1alpha1.Managed, error) {
	params := theirs.Spec.ForProvider
	if params == nil {
		params = fields{}
	}
	c.takeIdentity(params, theirs.Spec.InitProvider, k.identity)
	if err := k.reshape(c, params); err != nil {
		return nil, err
	}
	c.dropReservedTags(params)
	adjust(params)

	mg := k.newObject()
	mg.GetObjectKind().SetGroupVersionKind(k.gvk)
	return mg, c.decode(fields{"spec": fields{"forProvider": params}}, mg)
}

// dropReservedTags is for the tags that a peer has copied from AWS into its spec.
func (c *conversion) dropReservedTags(params fields) {
	tags, _ := params["tags"].(fields)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if key == "" || key == v1alpha1.TagKeyUID || strings.HasPrefix(key, "aws:") {
			delete(tags, key)
			c.note("spec.forProvider.tags[%s] is dropped: that tag is not for a spec to set", key)
		}
	}
}

// decode names each field that the target has no place for.
func (c *conversion) decode(from fields, target any) error {
	unknown, err := manifest.Decode(from, target)
	for _, path := range unknown {
		c.note("%s is dropped: this provider has no such field", path)
	}
	return err
}

// takeIdentity moves the fields that say which resource is meant out of initProvider.
func (c *conversion) takeIdentity(params, initial fields, identity []string) {
	for _, name := range slices.Sorted(maps.Keys(initial)) {
		identifies := slices.ContainsFunc(identity, func(field string) bool { return strings.HasPrefix(name, field) })
		switch {
		case !identifies:
			c.note("spec.initProvider.%s is dropped: a field that is unset is not managed", name)
		case params[name] == nil:
			params[name] = initial[name]
		case !reflect.DeepEqual(params[name], initial[name]):
			c.note("spec.initProvider.%s is dropped: spec.forProvider has another value", name)
		}
	}
}

// checkSelectors drops those that would match nothing here, or be refused, provided
// that the peer has written down what they resolved to.
func (c *conversion) checkSelectors(params fields) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		field, isSelector := strings.CutSuffix(name, "Selector")
		selector, _ := params[name].(fields)
		labels, _ := selector["matchLabels"].(fields)
		if !isSelector || selector == nil || len(labels) > 0 && selector["matchControllerRef"] != true {
			continue
		}
		why := "an empty selector is refused"
		if selector["matchControllerRef"] == true {
			why = "matchControllerRef matches nothing outside a Composition"
		}
		if params[field] == nil && params[field+"s"] == nil {
			c.note("spec.forProvider.%s needs attention: %s", name, why)
			continue
		}
		delete(params, name)
		c.note("spec.forProvider.%s is dropped, and what it resolved to is kept: %s", name, why)
	}
}

func (c *conversion) carryMetadata(to metav1.Object, from *metav1.ObjectMeta) {
	if meta.IsPaused(from) {
		c.note("the annotation %s is dropped, so that the new resource is read", meta.AnnotationKeyReconciliationPaused)
	}
	// These are the peer's own records. The last one can hold a private key.
	meta.RemoveAnnotations(from, meta.AnnotationKeyReconciliationPaused,
		meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed,
		"upjet.crossplane.io/provider-meta", corev1.LastAppliedConfigAnnotation)
	// Other tools keep a copy of the manifest too, each under a name of its own.
	for _, key := range slices.Sorted(maps.Keys(from.Annotations)) {
		if strings.Contains(from.Annotations[key], "PRIVATE KEY-----") {
			delete(from.Annotations, key)
			c.note("the annotation %s is dropped, as it holds a private key", key)
		}
	}
	to.SetName(from.Name)
	to.SetLabels(from.Labels)
	to.SetAnnotations(from.Annotations)

	switch controller := metav1.GetControllerOf(from); {
	case controller != nil:
		c.note("%s %s controls it, and would undo the move or create the resource again; convert what that is made from, such as its Composition, instead", controller.Kind, controller.Name)
	case len(from.OwnerReferences) > 0:
		c.note("metadata.ownerReferences is dropped, so the new object does not go with %s %s", from.OwnerReferences[0].Kind, from.OwnerReferences[0].Name)
	}
}

func (c *conversion) carryReferences(mg v1alpha1.Managed, theirs *peerObject) {
	if ref := theirs.Spec.ProviderConfigRef; ref != nil {
		ref.Kind = cmp.Or(ref.Kind, v1alpha1.ClusterProviderConfigGroupVersionKind.Kind)
		mg.SetProviderConfigReference(ref)
	}
	if ref := theirs.Spec.WriteConnectionSecretToRef; ref != nil {
		mg.SetWriteConnectionSecretToReference(&xpv2.LocalSecretReference{Name: ref.Name})
		if ref.Namespace != "" && ref.Namespace != mg.GetNamespace() {
			c.note("spec.writeConnectionSecretToRef.namespace is dropped: the Secret goes to the resource's own namespace")
		}
	}
}

func (c *conversion) carryPolicies(mg v1alpha1.Managed, theirs *peerObject) {
	policies := theirs.Spec.ManagementPolicies
	allowed := func(action xpv2.ManagementAction) bool {
		return policies == nil || slices.Contains(policies, xpv2.ManagementActionAll) || slices.Contains(policies, action)
	}
	if c.Manage && !allowed(xpv2.ManagementActionUpdate) {
		c.note("spec.managementPolicies did not allow Update, and now does; convert it without --manage to go on observing")
	}
	switch {
	case !c.Manage:
		policies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	case allowed(xpv2.ManagementActionDelete) && theirs.Spec.DeletionPolicy != "Orphan":
		policies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	default:
		policies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate}
	}
	mg.SetManagementPolicies(policies)
}
