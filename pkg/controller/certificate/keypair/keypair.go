// Package keypair reads PEM certificates and keys as people save them, and
// writes them as ACM takes them. It never looks at the time, and its errors
// never hold key material.
package keypair

import (
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
)

// The sizes that ImportCertificate takes, in bytes of PEM.
const (
	maxLeafSize  = 32 << 10
	maxChainSize = 2 << 20
	maxKeySize   = 5120
)

// A Pair is a certificate with its chain and its private key. Printing or
// marshalling one does not reveal the key.
type Pair struct {
	// Leaf is the certificate that matches the key.
	Leaf *x509.Certificate

	// Chain has the other certificates: the leaf's issuer first, the root
	// last, and no duplicates.
	Chain []*x509.Certificate

	algorithm string

	// keyPEM is a function because reflection, and so any printer or logger,
	// can read unexported fields but cannot see into a closure.
	keyPEM func() []byte
}

// Parse reads the tls.crt and tls.key of a Secret. The certificates may come in
// any order. The key is unencrypted PKCS #1, PKCS #8 or SEC 1.
func Parse(certs, key []byte) (*Pair, error) {
	private, err := parseKey(key)
	if err != nil {
		return nil, fmt.Errorf("cannot read the private key: %w", err)
	}
	return newPair(certs, private)
}

// Decrypt reads the answer of ExportCertificate: the certificate and its chain
// in one text, and the key as encrypted PKCS #8.
func Decrypt(certs, encryptedKey, passphrase []byte) (*Pair, error) {
	private, err := decryptKey(encryptedKey, passphrase)
	if err != nil {
		return nil, fmt.Errorf("cannot decrypt the private key: %w", err)
	}
	return newPair(certs, private)
}

func newPair(certs []byte, key crypto.PrivateKey) (*Pair, error) {
	public, algorithm, err := describeKey(key)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, errors.New("cannot write the private key as PKCS #8")
	}

	all, err := Certificates(certs)
	if err != nil {
		return nil, err
	}
	all = distinct(all)
	leaf, err := findLeaf(all, public)
	if err != nil {
		return nil, err
	}

	p := &Pair{
		Leaf:      leaf,
		Chain:     orderChain(leaf, all),
		algorithm: algorithm,
		keyPEM:    func() []byte { return pem.EncodeToMemory(&pem.Block{Type: labelKey, Bytes: der}) },
	}
	if size := len(p.LeafPEM()); size > maxLeafSize {
		return nil, fmt.Errorf("the certificate is %d bytes of PEM; ACM takes at most %d", size, maxLeafSize)
	}
	if size := len(p.ChainPEM()); size > maxChainSize {
		return nil, fmt.Errorf("the certificate chain is %d bytes of PEM; ACM takes at most %d", size, maxChainSize)
	}
	return p, nil
}

// LeafPEM returns the leaf as one PEM block.
func (p *Pair) LeafPEM() []byte {
	return PEM(p.Leaf)
}

// ChainPEM returns the chain as PEM, or nil when it is empty.
func (p *Pair) ChainPEM() []byte {
	return PEM(p.Chain...)
}

// KeyPEM returns the private key as unencrypted PKCS #8.
func (p *Pair) KeyPEM() []byte {
	return p.keyPEM()
}

// KeyAlgorithm returns ACM's name for the type and size of the key, such as
// RSA_2048 or EC_prime256v1.
func (p *Pair) KeyAlgorithm() string {
	return p.algorithm
}
