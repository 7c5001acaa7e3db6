package keypair

import (
	"crypto/tls"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{41}`)

// checkError fails for an error that is not one line or that quotes a block.
func checkError(t *testing.T, err error) {
	t.Helper()
	if strings.Contains(err.Error(), "\n") || base64Run.MatchString(err.Error()) {
		t.Errorf("the error %q is not one line free of PEM content", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullChain), []byte(leafKey))
	f.Add([]byte("text\r\n"+bundle(root, leaf)), []byte(toUTF16("\ufeff"+leafKey, false)))
	f.Add([]byte(leafKey+bundle(leaf)), []byte(leafKey[:100]))

	f.Fuzz(func(t *testing.T, certs, key []byte) {
		if _, err := parseKey(key); err != nil {
			checkError(t, err)
		}
		p, err := Parse(certs, key)
		if err != nil {
			return
		}
		written := append(p.LeafPEM(), p.ChainPEM()...)
		if _, err := tls.X509KeyPair(written, p.KeyPEM()); err != nil {
			t.Fatalf("crypto/tls refuses the pair: %v", err)
		}
		if Fingerprint(must(Certificates(certs))...) != Fingerprint(must(Certificates(written))...) {
			t.Fatal("a certificate was lost")
		}
		if diff := cmp.Diff(textOf(p), textOf(must(Parse(written, p.KeyPEM())))); diff != "" {
			t.Fatalf("a second pass changes the pair:\n%s", diff)
		}
	})
}
