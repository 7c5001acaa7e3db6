package keypair

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func replacing(pairs ...string) func(string) string {
	return strings.NewReplacer(pairs...).Replace
}

func TestParseAsSaved(t *testing.T) {
	cases := map[string]struct {
		reason string
		save   func(string) string
	}{
		"Clean":   {"The plain case.", replacing()},
		"CRLF":    {"Windows ends lines so.", replacing("\n", "\r\n")},
		"CR":      {"Old Mac editors end lines so.", replacing("\n", "\r")},
		"BOMs":    {"Each file of a bundle may have one.", replacing("-----BEGIN", "\ufeff-----BEGIN")},
		"UTF16LE": {"PowerShell redirects so.", func(s string) string { return toUTF16("\ufeffé\r\n"+s, false) }},
		"UTF16BE": {"Either byte order works, as its BOM says.", func(s string) string { return toUTF16("\ufeff"+s, true) }},

		"Indented":   {"It was pasted from YAML.", func(s string) string { return "  " + strings.ReplaceAll(s, "\n", " \n\t\u00a0") }},
		"BlankLines": {"Mail doubles line breaks.", replacing("\n", "\n\n")},
		"OneLine":    {"An unquoted shell variable loses its line breaks.", replacing("\n", " ")},
		"Joined":     {"The files had no final line break.", replacing("-----\n-----", "----------")},
		"Text":       {"OpenSSL writes attributes between blocks.", replacing("-----BEGIN", "Bag Attributes\n  friendlyName: caf\xe9\n# BEGIN CERTIFICATE for www\n-----\n-----BEGIN")},
		"Twice":      {"A repeat says nothing new.", func(s string) string { return s + s }},
		"Combined":   {"One file may hold everything.", func(string) string { return leafKey + encode("DH PARAMETERS", []byte{1}) + fullChain }},
	}
	want := pairText{Leaf: bundle(leaf), Chain: bundle(lower, upper, root), Key: leafKey}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			p, err := Parse([]byte(tc.save(fullChain)), []byte(tc.save(leafKey)))
			if err != nil {
				t.Fatalf("%s\nParse(): %v", tc.reason, err)
			}
			if diff := cmp.Diff(want, textOf(p)); diff != "" {
				t.Errorf("%s\nParse() -want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestDamagedBlockIsNeverSkipped(t *testing.T) {
	const (
		begin = "-----BEGIN CERTIFICATE-----\n"
		end   = "-----END CERTIFICATE-----\n"
	)
	cases := map[string]struct {
		reason string
		damage func(string) string
		want   string
	}{
		"NoEnd":     {"It must not swallow the next block.", replacing(end, ""), "the CERTIFICATE block at line 2 is damaged: its END line is missing"},
		"WrongEnd":  {"The labels must agree.", replacing(end, "-----END PRIVATE KEY-----\n"), "at line 2 is damaged: its END line is missing"},
		"NoBegin":   {"Its content is not text between blocks.", replacing(begin, ""), "near line 2 is damaged: its BEGIN line is missing"},
		"OnlyEnd":   {"Something was cut off.", func(string) string { return end }, "line 2 is damaged: its BEGIN line is missing"},
		"Neither":   {"The content alone gives it away.", replacing(begin, "", end, ""), "near line 2 is damaged: its BEGIN line is missing"},
		"Dashes":    {"Word processors join dashes.", replacing("-----", "—–"), "near line 2 is damaged: its BEGIN line is missing or misspelled"},
		"NotBase64": {"A stray character is damage.", replacing(begin, begin+"*"), "at line 2 is damaged: its content is not base64"},
		"LostLine":  {"What is left is still base64.", func(s string) string { return begin + s[len(begin)+65:] }, "at line 2 is damaged: x509: "},
		"Empty":     {"A template rendered nothing.", func(string) string { return begin + end }, "at line 2 is damaged: x509: "},
		"Request":   {"It may have been taken for a certificate.", replacing("CERTIFICATE-", "CERTIFICATE REQUEST-"), "the CERTIFICATE REQUEST block at line 2 is not a CERTIFICATE block"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			damaged := "\r\n" + tc.damage(bundle(lower))
			if _, err := Certificates([]byte(damaged + bundle(leaf))); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("%s\nthe error is %v; want %q", tc.reason, err, tc.want)
			}
			if _, err := Certificates([]byte(bundle(leaf) + damaged)); err == nil {
				t.Errorf("%s\nthe block is skipped when it comes last", tc.reason)
			}
		})
	}
}

func TestCutOffBundle(t *testing.T) {
	first, second := bundle(leaf), bundle(lower)
	for n := len("-----BEGIN"); n < len(second)-1; n++ {
		if _, err := Certificates([]byte(first + second[:n])); err == nil {
			t.Errorf("a block that is cut off after %d bytes is skipped", n)
		}
	}
}

func TestNotPEM(t *testing.T) {
	for name, text := range map[string]string{
		"DER":    string(leaf.cert.Raw),
		"Base64": base64.StdEncoding.EncodeToString([]byte(fullChain)),
		"Path":   "/etc/tls/tls.crt",
	} {
		if _, err := Certificates([]byte(text)); err == nil || !strings.Contains(err.Error(), "it must be PEM") {
			t.Errorf("%s: the error is %v; want one that asks for PEM", name, err)
		}
	}
}

func TestBlockInAnotherEncodingIsNotSkipped(t *testing.T) {
	if got, err := Certificates([]byte(bundle(leaf) + toUTF16(bundle(lower), false))); err == nil {
		t.Errorf("want an error, got %d certificates", len(got))
	}
}
