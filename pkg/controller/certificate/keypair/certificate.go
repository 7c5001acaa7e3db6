package keypair

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
)

// Certificates returns the certificates in PEM text, in the order given. Blank
// text has none. Keys and their parameters, which some tools keep in the same
// file, are passed over; a damaged block or one of another type is an error.
func Certificates(pemText []byte) ([]*x509.Certificate, error) {
	certs, err := readCertificates(pemText)
	if err != nil {
		return nil, fmt.Errorf("cannot read the certificates: %w", err)
	}
	return certs, nil
}

func readCertificates(pemText []byte) ([]*x509.Certificate, error) {
	blocks, err := readBlocks(pemText)
	if err != nil {
		return nil, err
	}
	var certs []*x509.Certificate
	for _, b := range blocks {
		switch {
		case b.label == labelCertificate || b.label == "X509 CERTIFICATE":
			c, err := x509.ParseCertificate(b.der)
			if err != nil {
				return nil, fmt.Errorf("%s is damaged: %w", b, err)
			}
			certs = append(certs, c)
		case b.isKey() || strings.HasSuffix(b.label, " PARAMETERS"):
		default:
			return nil, fmt.Errorf("%s is not a %s block; remove or convert it", b, labelCertificate)
		}
	}
	return certs, nil
}

// PEM returns certificates as PEM, or nil for none.
func PEM(certs ...*x509.Certificate) []byte {
	var text []byte
	for _, c := range certs {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: labelCertificate, Bytes: c.Raw})...)
	}
	return text
}

// Fingerprint returns a hex SHA-256 of a set of certificates, whatever their
// order or repeats. For one certificate that is its usual SHA-256 fingerprint.
// For none it is empty.
func Fingerprint(certs ...*x509.Certificate) string {
	if len(certs) == 0 {
		return ""
	}
	// DER carries its own length, so no separator is needed.
	hash := sha256.New()
	for _, c := range distinct(certs) {
		hash.Write(c.Raw)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// distinct returns each certificate once, in an order that does not depend on
// the order given.
func distinct(certs []*x509.Certificate) []*x509.Certificate {
	sorted := slices.SortedFunc(slices.Values(certs), func(a, b *x509.Certificate) int {
		return bytes.Compare(a.Raw, b.Raw)
	})
	return slices.CompactFunc(sorted, (*x509.Certificate).Equal)
}

// Serial returns the serial number as ACM spells it, such as 03:e9.
func Serial(c *x509.Certificate) string {
	if c.SerialNumber.Sign() == 0 {
		return "00"
	}
	return strings.ReplaceAll(fmt.Sprintf("% x", c.SerialNumber.Bytes()), " ", ":")
}

// SameSerial reports whether two hex serial numbers are equal, whatever their
// case, colons or leading zeros. An empty one equals only another empty one.
func SameSerial(a, b string) bool {
	digits := func(serial string) string {
		return strings.TrimLeft(strings.ReplaceAll(serial, ":", ""), "0")
	}
	return (a == "") == (b == "") && strings.EqualFold(digits(a), digits(b))
}
