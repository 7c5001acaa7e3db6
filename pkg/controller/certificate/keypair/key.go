package keypair

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"

	"github.com/youmark/pkcs8"
)

const supportedKeys = "ACM takes RSA of 1024, 2048, 3072 or 4096 bits, and ECDSA on P-256, P-384 or P-521"

var (
	rsaSizes = []int{1024, 2048, 3072, 4096}

	curveAlgorithms = map[string]string{
		"P-256": "EC_prime256v1",
		"P-384": "EC_secp384r1",
		"P-521": "EC_secp521r1",
	}
)

type publicKey interface {
	Equal(other crypto.PublicKey) bool
}

// keyBlock returns the one private key in the text, whatever else it holds.
func keyBlock(text []byte) (block, error) {
	blocks, err := readBlocks(text)
	if err != nil {
		return block{}, err
	}
	first := slices.IndexFunc(blocks, block.isKey)
	switch {
	case len(blocks) == 0:
		return block{}, errors.New("it is empty")
	case first < 0:
		return block{}, fmt.Errorf("there is no %s block; the text starts with %s", labelKey, blocks[0])
	}
	key := blocks[first]
	for _, b := range blocks[first+1:] {
		if b.isKey() && !bytes.Equal(b.der, key.der) {
			return block{}, fmt.Errorf("there is more than one key, at lines %d and %d; keep only one", key.line, b.line)
		}
	}
	return key, nil
}

// parseKey drops the errors of the parsers, which may quote the key's bytes.
func parseKey(text []byte) (crypto.PrivateKey, error) {
	b, err := keyBlock(text)
	if err != nil {
		return nil, err
	}
	if b.encrypted {
		return nil, fmt.Errorf("%s is encrypted; ACM takes only a key without a passphrase", b)
	}
	// Checked before parsing, which takes long for a huge RSA key.
	if size := len(pem.EncodeToMemory(&pem.Block{Type: labelKey, Bytes: b.der})); size > maxKeySize {
		return nil, fmt.Errorf("%s is %d bytes and the limit is %d; %s", b, size, maxKeySize, supportedKeys)
	}

	// Tools mislabel keys, so the content decides. tls.X509KeyPair does the same,
	// but needs the leaf first, and only the key can tell which that is.
	if key, err := x509.ParsePKCS8PrivateKey(b.der); err == nil {
		return key, nil
	}
	if key, err := x509.ParsePKCS1PrivateKey(b.der); err == nil {
		return key, nil
	}
	if key, err := x509.ParseECPrivateKey(b.der); err == nil {
		return key, nil
	}
	return nil, fmt.Errorf("%s is damaged, or is not PKCS #1, PKCS #8 or SEC 1 of a supported type; %s", b, supportedKeys)
}

func decryptKey(text, passphrase []byte) (key crypto.PrivateKey, err error) {
	b, err := keyBlock(text)
	switch {
	case err != nil:
		return nil, err
	case b.label != labelEncryptedKey:
		return nil, fmt.Errorf("%s is not encrypted PKCS #8", b)
	case len(passphrase) == 0:
		return nil, errors.New("the passphrase is empty")
	}

	// The library panics when the ciphertext or its IV has the wrong length.
	defer func() {
		if recover() != nil {
			key, err = nil, fmt.Errorf("%s is damaged", b)
		}
	}()
	if key, err = pkcs8.ParsePKCS8PrivateKey(b.der, passphrase); err != nil {
		// With a passphrase, the library's errors hold at most an algorithm's OID.
		return nil, fmt.Errorf("%s is damaged or has another passphrase: %w", b, err)
	}
	return key, nil
}

// describeKey returns the public half of a key and ACM's name for its type.
func describeKey(key crypto.PrivateKey) (publicKey, string, error) {
	what := "of an unsupported type"
	switch k := key.(type) {
	case *rsa.PrivateKey:
		if slices.Contains(rsaSizes, k.N.BitLen()) {
			return &k.PublicKey, fmt.Sprintf("RSA_%d", k.N.BitLen()), nil
		}
		what = fmt.Sprintf("RSA of %d bits", k.N.BitLen())
	case *ecdsa.PrivateKey:
		if algorithm, ok := curveAlgorithms[k.Params().Name]; ok {
			return &k.PublicKey, algorithm, nil
		}
		what = "ECDSA on " + k.Params().Name
	case ed25519.PrivateKey:
		what = "Ed25519"
	}
	return nil, "", fmt.Errorf("the private key is %s; %s", what, supportedKeys)
}
