package certificate

import "testing"

func TestSummaryOfASuccessor(t *testing.T) {
	const billed = "; it is exportable, which AWS bills"
	for name, tc := range map[string]struct {
		names          []string
		key, authority string
		want           string
		destructive    bool
	}{
		"Key":      {key: "EC_secp384r1", want: "replaces it; changes the key algorithm from RSA_2048 to EC_secp384r1" + billed},
		"Dropped":  {names: []string{"a.example.net"}, want: "replaces it; adds a.example.net, drops www.example.com" + billed, destructive: true},
		"Wildcard": {names: []string{"*.example.com"}, want: "replaces it; adds *.example.com, drops www.example.com" + billed},
		"Private":  {authority: "arn:ca", want: "replaces it; changes the CA from Amazon's public one to arn:ca"},
	} {
		in := settled()
		in.want.SubjectAlternativeNames, in.want.KeyAlgorithm = tc.names, tc.key
		got, destructive := describeSuccessor(toRequest(inherit(in.want.CertificateParameters, in.have), tc.authority), in.have.CertificateObservation)
		if got != tc.want || destructive != tc.destructive {
			t.Errorf("%s: want %q and %t, got %q and %t", name, tc.want, tc.destructive, got, destructive)
		}
	}
}
