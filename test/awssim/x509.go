package awssim

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	pemCertificate = "CERTIFICATE"
	ecP256         = "EC_prime256v1"
	ecP384         = "EC_secp384r1"
	ecP521         = "EC_secp521r1"
)

var curves = map[string]elliptic.Curve{ecP256: elliptic.P256(), ecP384: elliptic.P384(), ecP521: elliptic.P521()}

type period struct{ notBefore, notAfter time.Time }

// material is the key and certificate of one serial. It is made on first use,
// since an RSA key costs more than a thousand calls.
type material struct {
	period   *period           // Overrides the dates that ACM reports, which can lag.
	imported *x509.Certificate // Nil unless real PEM was imported.

	once    sync.Once
	key     crypto.Signer
	leafPEM string
	err     error
}

func newMaterial(p *period) *material { return &material{period: p} }

func importedMaterial(leaf *x509.Certificate) *material { return &material{imported: leaf} }

// pems returns the certificate and its chain. It needs no lock.
func (v *certificateView) pems() (leaf, chain string, err error) {
	if v.CertificatePEM != "" {
		return v.CertificatePEM, v.ChainPEM, nil
	}
	ca, err := authority()
	if err != nil {
		return "", "", err
	}
	m := v.material
	m.once.Do(func() { m.err = m.generate(&v.Certificate, ca) })
	return m.leafPEM, ca.chainPEM, m.err
}

func (m *material) generate(c *Certificate, ca *issuer) error {
	var err error
	if curve, ok := curves[c.KeyAlgorithm]; ok {
		m.key, err = ecdsa.GenerateKey(curve, rand.Reader)
	} else {
		bits, _ := strconv.Atoi(strings.TrimPrefix(c.KeyAlgorithm, "RSA_")) // GenerateKey refuses 0.
		m.key, err = rsa.GenerateKey(rand.Reader, bits)
	}
	if err != nil {
		return fmt.Errorf("cannot make a %s key: %w", c.KeyAlgorithm, err)
	}
	serial, _ := new(big.Int).SetString(strings.ReplaceAll(c.Serial, ":", ""), 16)
	template := &x509.Certificate{
		SerialNumber: serial, Subject: pkix.Name{CommonName: c.DomainName}, DNSNames: c.Names,
		NotBefore: c.NotBefore, NotAfter: c.NotAfter,
	}
	template.KeyUsage, template.ExtKeyUsage = c.issuedUsages()
	if m.period != nil {
		template.NotBefore, template.NotAfter = m.period.notBefore, m.period.notAfter
	}
	der, err := x509.CreateCertificate(rand.Reader, template, ca.certificate, m.key.Public(), ca.key)
	if err != nil {
		return fmt.Errorf("cannot sign a certificate: %w", err)
	}
	m.leafPEM = encodePEM(pemCertificate, der)
	return nil
}

func (c *Certificate) issuedUsages() (x509.KeyUsage, []x509.ExtKeyUsage) {
	usage := x509.KeyUsageDigitalSignature
	if strings.HasPrefix(c.KeyAlgorithm, "RSA") {
		usage |= x509.KeyUsageKeyEncipherment
	}
	switch {
	case c.CertificateUsage == clientAuthOnly:
		return usage, []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	case c.Type == Public && c.RootHierarchyType == "":
		return usage, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	default:
		return usage, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	}
}

type issuer struct {
	certificate *x509.Certificate
	key         crypto.Signer
	chainPEM    string
}

// authority signs every certificate: an intermediate under a root.
var authority = sync.OnceValues(func() (*issuer, error) {
	root, err := newIssuer("Simulated Root CA", nil)
	if err != nil {
		return nil, err
	}
	return newIssuer("Simulated Issuing CA", root)
})

func newIssuer(name string, parent *issuer) (*issuer, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("cannot make the key of %s: %w", name, err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Unix(0, 0), NotAfter: time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	if parent == nil {
		parent = &issuer{certificate: template, key: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent.certificate, key.Public(), parent.key)
	if err != nil {
		return nil, fmt.Errorf("cannot sign %s: %w", name, err)
	}
	parsed, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("cannot parse %s: %w", name, err)
	}
	return &issuer{parsed, key, encodePEM(pemCertificate, der) + parent.chainPEM}, nil
}

func encodePEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// newSerial starts with a zero digit, as ACM's do, to catch a client that drops it.
func newSerial() string {
	b, _ := hex.DecodeString("0a" + randomHex(30))
	return formatSerial(b)
}

func formatSerial(b []byte) string { return strings.ReplaceAll(fmt.Sprintf("% x", b), " ", ":") }

// parsePEM takes nothing but PEM blocks and white space.
func parsePEM(text []byte) ([]*pem.Block, error) {
	var blocks []*pem.Block
	for rest := strings.TrimSpace(string(text)); rest != ""; {
		block, after := pem.Decode([]byte(rest))
		if block == nil || !strings.HasPrefix(rest, "-----BEGIN ") {
			return nil, errors.New("it is not in PEM format")
		}
		blocks, rest = append(blocks, block), strings.TrimSpace(string(after))
	}
	return blocks, nil
}

func parseCertificates(text []byte) ([]*x509.Certificate, error) {
	blocks, err := parsePEM(text)
	if err != nil {
		return nil, err
	}
	parsed := make([]*x509.Certificate, len(blocks))
	for i, block := range blocks {
		if parsed[i], err = x509.ParseCertificate(block.Bytes); err != nil || block.Type != pemCertificate {
			return nil, errors.New("it holds something other than certificates")
		}
	}
	return parsed, nil
}

func parseLeaf(text []byte) (*x509.Certificate, error) {
	parsed, err := parseCertificates(text)
	if err != nil {
		return nil, err
	}
	if len(parsed) != 1 {
		return nil, errors.New("it must contain exactly one certificate")
	}
	if keyAlgorithm(parsed[0]) == "" {
		return nil, errors.New("its key algorithm is not supported")
	}
	return parsed[0], nil
}

func checkKey(text []byte, leaf *x509.Certificate) error {
	blocks, err := parsePEM(text)
	if err != nil {
		return err
	}
	if len(blocks) != 1 {
		return errors.New("it must contain exactly one key")
	}
	var key any
	switch der := blocks[0].Bytes; blocks[0].Type {
	case "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(der)
	case "EC PRIVATE KEY":
		key, err = x509.ParseECPrivateKey(der)
	case "PRIVATE KEY":
		key, err = x509.ParsePKCS8PrivateKey(der)
	}
	signer, ok := key.(crypto.Signer)
	if err != nil || !ok {
		return errors.New("it is encrypted or not supported")
	}
	if public, ok := signer.Public().(interface{ Equal(x crypto.PublicKey) bool }); !ok || !public.Equal(leaf.PublicKey) {
		return errors.New("it does not match the certificate")
	}
	return nil
}

// keyAlgorithm returns "" for a key that ACM does not take.
func keyAlgorithm(leaf *x509.Certificate) string {
	switch key := leaf.PublicKey.(type) {
	case *rsa.PublicKey:
		if bits := key.N.BitLen(); bits%1024 == 0 && bits <= 4096 {
			return "RSA_" + strconv.Itoa(bits)
		}
	case *ecdsa.PublicKey:
		for name, curve := range curves {
			if key.Curve == curve {
				return name
			}
		}
	}
	return ""
}

func (c *Certificate) describeImport(leaf *x509.Certificate) {
	c.Type, c.KeyAlgorithm, c.Serial = Imported, keyAlgorithm(leaf), formatSerial(leaf.SerialNumber.Bytes())
	c.NotBefore, c.NotAfter = leaf.NotBefore, leaf.NotAfter
	c.DomainName, c.Names = "", distinctNames(leaf.Subject.CommonName, leaf.DNSNames)
	if len(c.Names) > 0 {
		c.DomainName = c.Names[0]
	}
}
