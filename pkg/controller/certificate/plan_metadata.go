package certificate

import (
	"crypto/x509"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

const (
	keyAuthority = "ca.crt"

	ownPrefix = "steady.crossplane.io/"
	// These annotations list the keys that came from exportTo, so that the provider removes no others.
	annotationKeyLabels      = ownPrefix + "managed-labels"
	annotationKeyAnnotations = ownPrefix + "managed-annotations"
)

// metadataProblem says why the API server would refuse exportTo's labels and annotations, or "".
func metadataProblem(m acmv1alpha1.SecretMetadata) string {
	path := field.NewPath(explain.Field("exportTo"))
	errs := slices.Concat(metav1validation.ValidateLabels(m.Labels, path.Child("labels")), apivalidation.ValidateAnnotations(m.Annotations, path.Child("annotations")))
	for key := range m.Annotations {
		if strings.HasPrefix(key, ownPrefix) {
			errs = append(errs, field.Forbidden(path.Child("annotations").Key(key), "the prefix is the provider's own"))
		}
	}
	problems := make([]string, len(errs))
	for i, err := range errs {
		problems[i] = err.Error()
	}
	if len(problems) == 0 {
		return ""
	}
	// The smallest message is picked, so that the result does not depend on the order of the maps.
	return explain.Cut(slices.Min(problems), explain.MaxMessage)
}

// dress updates the parts of an exported Secret that need no export: exportTo's labels and
// annotations, and the root certificate in ca.crt. It reports whether it changed the Secret.
func dress(secret *corev1.Secret, to *acmv1alpha1.TLSSecret, root *x509.Certificate) bool {
	before := secret.DeepCopy()
	if m := to.Metadata(); metadataProblem(m) == "" {
		if secret.Annotations == nil {
			secret.Annotations = map[string]string{}
		}
		secret.Labels = syncKeys(secret.Labels, m.Labels, secret.Annotations, annotationKeyLabels)
		secret.Annotations = syncKeys(secret.Annotations, m.Annotations, secret.Annotations, annotationKeyAnnotations)
	}
	// If ca.crt has the root among other certificates, the user has extended it, and it is left alone.
	// A ca.crt that cannot be read is replaced.
	if trusted, _ := keypair.Certificates(secret.Data[keyAuthority]); root != nil && !slices.ContainsFunc(trusted, root.Equal) {
		secret.Data[keyAuthority] = keypair.PEM(root)
	}
	return !equality.Semantic.DeepEqual(before, secret)
}

// syncKeys sets the wanted keys, and removes the keys that it set last time and are no longer wanted.
// It keeps the list of its keys in an annotation.
func syncKeys(current, wanted, annotations map[string]string, listKey string) map[string]string {
	if current == nil {
		current = map[string]string{}
	}
	for key := range strings.SplitSeq(annotations[listKey], ",") {
		delete(current, key)
	}
	maps.Copy(current, wanted)
	if annotations[listKey] = strings.Join(slices.Sorted(maps.Keys(wanted)), ","); len(wanted) == 0 {
		delete(annotations, listKey)
	}
	return current
}

// rootOf returns what ca.crt is to hold. A public certificate needs none.
func rootOf(pair *keypair.Pair, certificateType string) *x509.Certificate {
	if pair == nil || len(pair.Chain) == 0 || certificateType != typePrivate {
		return nil
	}
	return pair.Chain[len(pair.Chain)-1]
}
