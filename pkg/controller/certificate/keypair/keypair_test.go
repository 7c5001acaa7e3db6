package keypair

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/youmark/pkcs8"
)

func TestKeyFormats(t *testing.T) {
	rsaKey, p256, p384, p521 := must(rsa.GenerateKey(rand.Reader, 2048)), ecKey(elliptic.P256()), ecKey(elliptic.P384()), ecKey(elliptic.P521())
	cases := map[string]struct {
		reason     string
		key        crypto.Signer
		text, want string
	}{
		"PKCS1":       {"It is cert-manager's default.", rsaKey, encode("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)), "RSA_2048"},
		"PKCS8":       {"It is OpenSSL's default.", rsaKey, pkcs8PEM(rsaKey), "RSA_2048"},
		"Mislabelled": {"The content decides.", rsaKey, encode("PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)), "RSA_2048"},
		"Parameters":  {"openssl ecparam writes them first.", p256, encode("EC PARAMETERS", []byte{6}) + encode("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(p256))), "EC_prime256v1"},
		"SEC1":        {"ACM takes P-384.", p384, encode("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(p384))), "EC_secp384r1"},
		"P521":        {"ACM takes P-521.", p521, pkcs8PEM(p521), "EC_secp521r1"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			cert := bundle(issue("www", tc.key, root))
			p, err := Parse([]byte(cert), []byte(tc.text))
			if err != nil {
				t.Fatalf("%s\nParse(): %v", tc.reason, err)
			}
			if diff := cmp.Diff(pairText{Leaf: cert, Key: pkcs8PEM(tc.key)}, textOf(p)); diff != "" {
				t.Errorf("%s\nParse() -want +got:\n%s", tc.reason, diff)
			}
			if p.KeyAlgorithm() != tc.want || p.ChainPEM() != nil {
				t.Errorf("KeyAlgorithm(), ChainPEM() = %q, %#v; want %q, nil", p.KeyAlgorithm(), p.ChainPEM(), tc.want)
			}
		})
	}
}

func permutations(ids []*identity) [][]*identity {
	if len(ids) == 0 {
		return [][]*identity{nil}
	}
	var all [][]*identity
	for _, p := range permutations(ids[1:]) {
		for i := range len(p) + 1 {
			all = append(all, append(append(p[:i:i], ids[0]), p[i:]...))
		}
	}
	return all
}

func TestChainInAnyOrder(t *testing.T) {
	oldRoot := issue("old root", ecKey(elliptic.P256()), nil, asCA)
	crossSigned := issue("root", root.key, oldRoot, asCA)
	rekeyed := issue("upper", ecKey(elliptic.P256()), upper, asCA, func(c *x509.Certificate) { c.AuthorityKeyId = upper.cert.SubjectKeyId })
	sharing := issue("sharing", leaf.key, nil, asCA)

	cases := map[string]struct {
		reason string
		want   []*identity
	}{
		"Full":        {"Each is followed by its issuer.", []*identity{leaf, lower, upper, root}},
		"NoRoot":      {"The root is optional.", []*identity{leaf, lower, upper}},
		"Gap":         {"Nothing is dropped; ACM judges the chain.", []*identity{leaf, upper, root}},
		"CrossSigned": {"Both paths are kept.", []*identity{lower, upper, crossSigned, oldRoot, root}},
		"SameName":    {"Key identifiers tell generations apart.", []*identity{issue("www", leaf.key, rekeyed), rekeyed, upper, root}},
		"SharedKey":   {"The CA is not the leaf.", []*identity{issue("www", leaf.key, sharing), sharing}},
		"SelfSigned":  {"A CA may be the leaf.", []*identity{root}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			want := pairText{Leaf: bundle(tc.want[0]), Chain: bundle(tc.want[1:]...), Key: pkcs8PEM(tc.want[0].key)}
			for _, order := range permutations(tc.want) {
				p, err := Parse([]byte(bundle(order...)+bundle(order[0])), []byte(want.Key))
				if err != nil {
					t.Fatalf("%s\nParse(): %v", tc.reason, err)
				}
				if diff := cmp.Diff(want, textOf(p)); diff != "" {
					t.Fatalf("%s\nParse() -want +got:\n%s", tc.reason, diff)
				}
			}
		})
	}
}

func TestParseErrors(t *testing.T) {
	encrypted := encode("ENCRYPTED PRIVATE KEY", must(pkcs8.MarshalPrivateKey(leaf.key, []byte("secret"), nil)))
	legacy := strings.Replace(leafKey, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n", 1)
	cases := map[string]struct{ reason, certs, key, want string }{
		"Mismatch":     {"The Secret may be half rotated.", bundle(lower, upper), leafKey, "the private key does not match any of the certificates"},
		"TwoLeaves":    {"Only the user knows which is meant.", bundle(leaf, issue("renewed", leaf.key, lower)), leafKey, "matches more than one certificate, such as serials 03:e9 and"},
		"NoCerts":      {"cert-manager writes the key first.", "", leafKey, "cannot read the certificates: there is no CERTIFICATE block"},
		"NoKey":        {"The entry may be empty.", fullChain, "\n", "cannot read the private key: it is empty"},
		"Swapped":      {"The entries may be swapped.", leafKey, fullChain, "there is no PRIVATE KEY block; the text starts with the CERTIFICATE block at line 1"},
		"TwoKeys":      {"Only the user knows which is meant.", fullChain, leafKey + pkcs8PEM(root.key), "more than one key, at lines 1 and 6"},
		"Encrypted":    {"ACM takes no passphrase.", fullChain, encrypted, "the ENCRYPTED PRIVATE KEY block at line 1 is encrypted"},
		"Legacy":       {"A header says that it is encrypted.", fullChain, legacy, "the PRIVATE KEY block at line 1 is encrypted"},
		"CutOff":       {"The key is not quoted.", fullChain, leafKey[:150], "the PRIVATE KEY block at line 1 is damaged: its END line"},
		"LostLine":     {"The parser's error is not quoted.", fullChain, leafKey[:93] + leafKey[158:], "the PRIVATE KEY block at line 1 is damaged, or"},
		"Escaped":      {"The line breaks were left as JSON has them.", fullChain, strings.ReplaceAll(leafKey, "\n", `\n`), "its content is not base64"},
		"Ed25519":      {"cert-manager offers it.", fullChain, pkcs8PEM(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))), "the private key is Ed25519; " + supportedKeys},
		"P224":         {"ACM takes three curves.", fullChain, pkcs8PEM(ecKey(elliptic.P224())), "the private key is ECDSA on P-224; "},
		"OddRSA":       {"ACM takes four sizes.", fullChain, pkcs8PEM(must(rsa.GenerateKey(rand.Reader, 1280))), "the private key is RSA of 1280 bits; "},
		"KeyTooLong":   {"RSA of 8192 bits is this long.", fullChain, encode("PRIVATE KEY", make([]byte, 4680)), "is 6392 bytes and the limit is 5120"},
		"LeafTooLong":  {"The limit counts PEM, not DER.", bundle(issue("www", leaf.key, root, padded(25<<10))), leafKey, "bytes of PEM; ACM takes at most 32768"},
		"ChainTooLong": {"The chain has its own limit.", bundle(leaf, issue("ca", root.key, nil, padded(1600<<10))), leafKey, "bytes of PEM; ACM takes at most 2097152"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			_, err := Parse([]byte(tc.certs), []byte(tc.key))
			if err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Fatalf("%s\nthe error is %v; want %q", tc.reason, err, tc.want)
			}
			checkError(t, err)
		})
	}
}

func TestDecrypt(t *testing.T) {
	der := must(pkcs8.MarshalPrivateKey(leaf.key, []byte("secret"), nil))
	encrypted := encode("ENCRYPTED PRIVATE KEY", der)

	p, err := Decrypt([]byte(fullChain), []byte(encrypted), []byte("secret"))
	if err != nil {
		t.Fatalf("Decrypt(): %v", err)
	}
	if diff := cmp.Diff(pairText{Leaf: bundle(leaf), Chain: bundle(lower, upper, root), Key: leafKey}, textOf(p)); diff != "" {
		t.Errorf("Decrypt() -want +got:\n%s", diff)
	}

	var short struct {
		Algorithm pkix.AlgorithmIdentifier
		Data      []byte
	}
	must(asn1.Unmarshal(der, &short))
	short.Data = short.Data[1:]

	cases := map[string]struct{ reason, certs, key, passphrase, want string }{
		"Wrong":    {"The passphrase is not quoted.", fullChain, encrypted, "hunter2", "has another passphrase"},
		"Empty":    {"The library would not decrypt at all.", fullChain, encrypted, "", "the passphrase is empty"},
		"Plain":    {"ACM always encrypts.", fullChain, leafKey, "secret", "is not encrypted PKCS #8"},
		"Short":    {"The library panics on part of a cipher block.", fullChain, encode("ENCRYPTED PRIVATE KEY", must(asn1.Marshal(short))), "secret", "is damaged"},
		"Mismatch": {"The key is checked as in Parse.", bundle(root), encrypted, "secret", "does not match"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			_, err := Decrypt([]byte(tc.certs), []byte(tc.key), []byte(tc.passphrase))
			if err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("%s\nthe error is %v; want %q", tc.reason, err, tc.want)
			}
			checkError(t, err)
		})
	}
}

// TestPrintingHidesKey prints two pairs that differ only in their keys.
func TestPrintingHidesKey(t *testing.T) {
	p := must(Parse([]byte(bundle(leaf)), []byte(leafKey)))
	printed := func() string {
		// In an unexported field, a String method would not be called.
		holder := struct{ pair Pair }{*p}
		return fmt.Sprintf("%v %+v %#v %+v %#v %s", p, *p, p, holder, holder, must(json.Marshal(p)))
	}
	before := printed()

	other := must(Parse([]byte(bundle(root)), []byte(pkcs8PEM(root.key))))
	other.Leaf = p.Leaf
	*p = *other
	if bytes.Equal(p.KeyPEM(), []byte(leafKey)) {
		t.Fatal("the pairs have the same key")
	}
	if diff := cmp.Diff(before, printed()); diff != "" {
		t.Errorf("what is printed depends on the key:\n%s", diff)
	}
}
