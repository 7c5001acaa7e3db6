package keypair

import (
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"math/big"
	"testing"
)

func TestCertificates(t *testing.T) {
	for _, blank := range []string{"", "\ufeff \r\n"} {
		if got, err := Certificates([]byte(blank)); got != nil || err != nil {
			t.Errorf("Certificates(%q) = %v, %v; want none", blank, got, err)
		}
	}
	text := bundle(root, leaf, root)
	if got := must(Certificates([]byte(text))); string(PEM(got...)) != text {
		t.Error("Certificates() did not keep the order and the repeat")
	}
}

func TestFingerprint(t *testing.T) {
	if got := Fingerprint(); got != "" {
		t.Errorf("Fingerprint() = %q for no certificates", got)
	}
	if got, want := Fingerprint(leaf.cert), fmt.Sprintf("%x", sha256.Sum256(leaf.cert.Raw)); got != want {
		t.Errorf("Fingerprint() = %s; want %s", got, want)
	}
	given := []*x509.Certificate{root.cert, leaf.cert, root.cert}
	both := Fingerprint(given...)
	if both != Fingerprint(leaf.cert, root.cert) || both != Fingerprint(root.cert, leaf.cert) {
		t.Error("Fingerprint() depends on order or repeats")
	}
	if both == Fingerprint(leaf.cert) || both == Fingerprint(leaf.cert, upper.cert) {
		t.Error("Fingerprint() is the same for another set")
	}
	if given[0] != root.cert || given[1] != leaf.cert || given[2] != root.cert {
		t.Error("Fingerprint() reordered its argument")
	}
}

func TestSerial(t *testing.T) {
	for number, want := range map[int64]string{0: "00", 1: "01", 1001: "03:e9", 0xff0001: "ff:00:01"} {
		if got := Serial(&x509.Certificate{SerialNumber: big.NewInt(number)}); got != want {
			t.Errorf("Serial(%d) = %q; want %q", number, got, want)
		}
	}
}

func TestSameSerial(t *testing.T) {
	cases := []struct {
		reason, a, b string
		want         bool
	}{
		{"Case, colons and leading zeros are spelling.", "00:03:e9", "3E9", true},
		{"Zero is a serial.", "00", "0", true},
		{"Nothing has changed.", "", "", true},
		{"No serial is not zero.", "", "00", false},
		{"Trailing zeros count.", "03:e9", "03:e9:00", false},
		{"Digits count.", "03:e9", "03:ea", false},
	}
	for _, tc := range cases {
		if SameSerial(tc.a, tc.b) != tc.want || SameSerial(tc.b, tc.a) != tc.want {
			t.Errorf("%s\nSameSerial(%q, %q) is not %t both ways", tc.reason, tc.a, tc.b, tc.want)
		}
	}
}
