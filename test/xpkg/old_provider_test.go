//go:build xpkg

package xpkg

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// An oldProvider is provider-upjet-aws as far as a move can tell: it creates a Certificate
// that has no external name, and deletes one whose object goes, as its policies allow.
type oldProvider struct{ *cluster }

var oldScopes = []targets.Peer{targets.Upjet, targets.UpjetNamespaced}

func oldCertificateKind(scope targets.Peer) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: "acm." + string(scope), Version: "v1beta1", Kind: "Certificate"}
}

func (p oldProvider) install() {
	p.t.Helper()
	for _, scope := range oldScopes {
		crd, kind := scope.CRD(reference.VPC), oldCertificateKind(scope)
		crd.Name, crd.Spec.Group = "certificates."+kind.Group, kind.Group
		crd.Spec.Names = apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: "certificates"}
		p.must(p.Plane.InstallCRDs(crd))
	}
}

func (p oldProvider) certificates() []unstructured.Unstructured {
	p.t.Helper()
	var all []unstructured.Unstructured
	for _, scope := range oldScopes {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(oldCertificateKind(scope))
		p.must(p.Client.List(p.t.Context(), list))
		all = append(all, list.Items...)
	}
	return all
}

func onlyObserves(o *unstructured.Unstructured) bool {
	policies, _, _ := unstructured.NestedStringSlice(o.Object, "spec", "managementPolicies")
	return fmt.Sprint(policies) == "[Observe]"
}

func mayDelete(o *unstructured.Unstructured) bool {
	policies, set, _ := unstructured.NestedStringSlice(o.Object, "spec", "managementPolicies")
	deletion, _, _ := unstructured.NestedString(o.Object, "spec", "deletionPolicy")
	// An explicit Delete outweighs Orphan, and * does not.
	return slices.Contains(policies, "Delete") || deletion != "Orphan" && (!set || slices.Contains(policies, "*"))
}

func (p oldProvider) sync() error {
	var errs []error
	for _, o := range p.certificates() {
		patch, err := p.reconcile(&o)
		if err == nil && patch != "" {
			err = p.Client.Patch(p.t.Context(), &o, client.RawPatch(types.MergePatchType, []byte(patch)))
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

const healthy = `[{"type": "Ready", "status": "True"}, {"type": "Synced", "status": "True"}]`

func (p oldProvider) reconcile(o *unstructured.Unstructured) (patch string, err error) {
	acm, arn := p.AWS.Region(fixtures.CertificateRegion), meta.GetExternalName(o)
	shown, _, _ := unstructured.NestedString(o.Object, "status", "atProvider", "arn")
	switch {
	case meta.WasDeleted(o):
		if _, exists := acm.Certificate(arn); exists && mayDelete(o) {
			err = acm.DeleteCertificate(arn)
		}
		return `{"metadata": {"finalizers": null}}`, err
	case arn == "" && !onlyObserves(o):
		domain, _, _ := unstructured.NestedString(o.Object, "spec", "forProvider", "domainName")
		created, err := acm.AddCertificate(awssim.Certificate{DomainName: domain})
		return fmt.Sprintf(`{"metadata": {"annotations": {%q: %q}}}`, meta.AnnotationKeyExternalName, created.ARN), err
	case arn != shown:
		return fmt.Sprintf(`{"metadata": {"finalizers": ["example.org/managed"]}, "status": {"atProvider": {"arn": %q}, "conditions": %s}}`, arn, healthy), nil
	default:
		return "", nil
	}
}
