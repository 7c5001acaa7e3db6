package awssim

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

var authorizationPattern = regexp.MustCompile(
	`^AWS4-HMAC-SHA256 Credential=([^/]*)/(\d{8}/([^/]*)/([^/]+)/aws4_request), ?SignedHeaders=([^,]+), ?Signature=([0-9a-f]+)$`)

// A signature is a request's Signature Version 4. It is zero if there is none.
type signature struct {
	accessKey, sessionToken string
	scope, region, service  string
	stringToSign, value     string
}

func parseSignature(r *http.Request, body []byte) signature {
	m := authorizationPattern.FindStringSubmatch(r.Header.Get("Authorization"))
	if m == nil {
		return signature{}
	}
	canonical := canonicalRequest(r, m[5], body)
	return signature{
		accessKey: m[1], scope: m[2], region: m[3], service: m[4], value: m[6],
		sessionToken: r.Header.Get("X-Amz-Security-Token"),
		stringToSign: strings.Join([]string{"AWS4-HMAC-SHA256", r.Header.Get("X-Amz-Date"), m[2], digest([]byte(canonical))}, "\n"),
	}
}

func canonicalRequest(r *http.Request, signedHeaders string, body []byte) string {
	// The path is escaped twice, and the SDK sends the query in canonical form.
	lines := []string{r.Method, strings.ReplaceAll(r.URL.EscapedPath(), "%", "%25"), r.URL.RawQuery}
	for name := range strings.SplitSeq(signedHeaders, ";") {
		value := strings.Join(r.Header.Values(name), ",")
		switch name {
		case "host":
			value = r.Host
		case "content-length":
			value = strconv.Itoa(len(body))
		}
		lines = append(lines, name+":"+strings.Join(strings.Fields(value), " "))
	}
	return strings.Join(append(lines, "", signedHeaders, digest(body)), "\n")
}

// madeWith ignores the signature's date, since a test's clock may be anywhere.
func (s signature) madeWith(secret string) bool {
	key := []byte("AWS4" + secret)
	for _, part := range append(strings.Split(s.scope, "/"), s.stringToSign) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return hex.EncodeToString(key) == s.value
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
