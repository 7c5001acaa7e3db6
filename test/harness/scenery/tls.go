package scenery

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Leaf describes a certificate such as cert-manager would issue.
type Leaf struct {
	Name                string
	NotBefore, NotAfter time.Time
	// Curve is P-256 if it is nil.
	Curve elliptic.Curve
}

// TLSSecret returns a Secret with a new certificate, its issuer's, and its key.
func TLSSecret(name string, leaf Leaf) (*corev1.Secret, error) {
	if leaf.Curve == nil {
		leaf.Curve = elliptic.P256()
	}
	issuerKey, issuerErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	key, keyErr := ecdsa.GenerateKey(leaf.Curve, rand.Reader)
	if err := errors.Join(issuerErr, keyErr); err != nil {
		return nil, err
	}

	issuer := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Example CA"}, NotBefore: leaf.NotBefore, NotAfter: leaf.NotAfter,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	issuerDER, issuerErr := x509.CreateCertificate(rand.Reader, issuer, issuer, issuerKey.Public(), issuerKey)
	leafDER, leafErr := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{CommonName: leaf.Name}, DNSNames: []string{leaf.Name}, NotBefore: leaf.NotBefore, NotAfter: leaf.NotAfter,
	}, issuer, key.Public(), issuerKey)
	keyDER, keyErr := x509.MarshalECPrivateKey(key)
	if err := errors.Join(issuerErr, leafErr, keyErr); err != nil {
		return nil, err
	}

	encode := func(label string, der []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}) }
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Type:       corev1.SecretTypeTLS,
		Data: map[string][]byte{
			corev1.TLSCertKey:       append(encode("CERTIFICATE", leafDER), encode("CERTIFICATE", issuerDER)...),
			corev1.TLSPrivateKeyKey: encode("EC PRIVATE KEY", keyDER),
		},
	}, nil
}
