package keypair

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"strings"
	"time"
	"unicode/utf16"
)

// must is for fixtures, which fail only when the test itself is wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type identity struct {
	cert *x509.Certificate
	key  crypto.Signer
}

// The certificates expired long ago, which this package must not mind.
var (
	root  = issue("root", ecKey(elliptic.P256()), nil, asCA)
	upper = issue("upper", ecKey(elliptic.P256()), root, asCA)
	lower = issue("lower", ecKey(elliptic.P256()), upper, asCA)
	leaf  = issue("leaf", ecKey(elliptic.P256()), lower)

	leafKey   = pkcs8PEM(leaf.key)
	fullChain = bundle(leaf, lower, upper, root)
)

func asCA(c *x509.Certificate) {
	c.IsCA, c.BasicConstraintsValid = true, true
}

func padded(size int) func(*x509.Certificate) {
	return func(c *x509.Certificate) {
		c.ExtraExtensions = []pkix.Extension{{Id: []int{2, 999, 1}, Value: make([]byte, size)}}
	}
}

func ecKey(curve elliptic.Curve) *ecdsa.PrivateKey {
	return must(ecdsa.GenerateKey(curve, rand.Reader))
}

// issue makes a self-signed certificate when issuer is nil.
func issue(name string, key crypto.Signer, issuer *identity, options ...func(*x509.Certificate)) *identity {
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1001),
		Subject:      pkix.Name{CommonName: name},
		NotBefore:    time.Unix(0, 0),
		NotAfter:     time.Unix(1, 0),
	}
	for _, option := range options {
		option(template)
	}
	if issuer == nil {
		issuer = &identity{cert: template, key: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.cert, key.Public(), issuer.key))
	return &identity{cert: must(x509.ParseCertificate(der)), key: key}
}

func encode(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

func bundle(ids ...*identity) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(encode("CERTIFICATE", id.cert.Raw))
	}
	return text.String()
}

func pkcs8PEM(key crypto.Signer) string {
	return encode("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
}

func toUTF16(text string, bigEndian bool) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		out = append(out, byte(unit&0xff), byte(unit>>8))
	}
	return string(out)
}

// pairText is all that a Pair gives to AWS.
type pairText struct{ Leaf, Chain, Key string }

func textOf(p *Pair) pairText {
	return pairText{Leaf: string(p.LeafPEM()), Chain: string(p.ChainPEM()), Key: string(p.KeyPEM())}
}
