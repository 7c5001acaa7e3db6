package keypair

import (
	"crypto/elliptic"
	"crypto/x509"
	"strings"
	"testing"
)

func TestCompletedFrom(t *testing.T) {
	namesake := issue("lower", ecKey(elliptic.P256()), upper, asCA, func(c *x509.Certificate) { c.SubjectKeyId = lower.cert.SubjectKeyId })
	stranger := issue("stranger", ecKey(elliptic.P256()), nil, asCA)
	cases := map[string]struct {
		have, authorities []*identity
		want              string
	}{
		"Issuer":         {authorities: []*identity{lower}, want: "lower"},
		"WholePath":      {authorities: []*identity{root, stranger, lower, upper}, want: "lower upper root"},
		"OnlyTheRoot":    {have: []*identity{upper, lower}, authorities: []*identity{root}, want: "lower upper root"},
		"Gap":            {authorities: []*identity{root}},
		"Repeated":       {have: []*identity{lower}, authorities: []*identity{lower, leaf}, want: "lower"},
		"WrongKey":       {authorities: []*identity{namesake}},
		"KeepsWhatItHad": {have: []*identity{stranger}, authorities: []*identity{lower}, want: "lower stranger"},
	}
	for name, tc := range cases {
		pair := must(Parse([]byte(bundle(append(tc.have, leaf)...)), []byte(leafKey)))
		var names []string
		for _, c := range pair.CompletedFrom(must(Certificates([]byte(bundle(tc.authorities...))))).Chain {
			names = append(names, c.Subject.CommonName)
		}
		if got := strings.Join(names, " "); got != tc.want || len(pair.Chain) != len(tc.have) {
			t.Errorf("%s: want the chain %q beside the old one, got %q and %d certificates", name, tc.want, got, len(pair.Chain))
		}
	}
}
