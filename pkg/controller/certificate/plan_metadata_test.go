package certificate

import (
	"crypto/x509"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate/keypair"
)

type keys = map[string]string

func TestDressTouchesOnlyItsOwnKeys(t *testing.T) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Labels: keys{"theirs": "1"}, Annotations: keys{"theirs": "2"}}}
	for _, step := range []struct {
		spec                acmv1alpha1.SecretMetadata
		changes             bool
		labels, annotations keys
	}{
		{labels: keys{"theirs": "1"}, annotations: keys{"theirs": "2"}},
		{
			spec: acmv1alpha1.SecretMetadata{Labels: keys{"b": "", "a": "1"}, Annotations: keys{"c": "1,2"}}, changes: true,
			labels: keys{"theirs": "1", "a": "1", "b": ""}, annotations: keys{"theirs": "2", "c": "1,2", annotationKeyLabels: "a,b", annotationKeyAnnotations: "c"},
		},
		{
			spec:   acmv1alpha1.SecretMetadata{Labels: keys{"a": "no spaces"}},
			labels: keys{"theirs": "1", "a": "1", "b": ""}, annotations: keys{"theirs": "2", "c": "1,2", annotationKeyLabels: "a,b", annotationKeyAnnotations: "c"},
		},
		{changes: true, labels: keys{"theirs": "1"}, annotations: keys{"theirs": "2"}},
	} {
		to := &acmv1alpha1.TLSSecret{SecretMetadata: &step.spec}
		changed, again := dress(secret, to, nil), dress(secret, to, nil)
		if diff := cmp.Diff([]any{step.changes, false, step.labels, step.annotations}, []any{changed, again, secret.Labels, secret.Annotations}, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("for %v, -want +got:\n%s", step.spec, diff)
		}
	}
}

func TestMetadataProblem(t *testing.T) {
	for want, m := range map[string]acmv1alpha1.SecretMetadata{
		"exportTo.labels":      {Labels: keys{"app": "no spaces"}},
		"exportTo.annotations": {Annotations: keys{"a,b": ""}},
		"provider's own":       {Annotations: keys{annotationKeyARN: "arn"}},
	} {
		if got := metadataProblem(m); !strings.Contains(got, want) {
			t.Errorf("want a problem that mentions %q, got %q", want, got)
		}
	}
}

func TestOnlyAPrivateCertificateHasARoot(t *testing.T) {
	pair := &keypair.Pair{Chain: []*x509.Certificate{{Raw: []byte("issuer")}, {Raw: []byte("root")}}}
	if private, public := rootOf(pair, typePrivate), rootOf(pair, typePublic); private != pair.Chain[1] || public != nil {
		t.Errorf("want the chain's end and nothing, got %v and %v", private, public)
	}
}
