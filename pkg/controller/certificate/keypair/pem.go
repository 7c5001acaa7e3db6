package keypair

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	labelCertificate  = "CERTIFICATE"
	labelKey          = "PRIVATE KEY"
	labelEncryptedKey = "ENCRYPTED PRIVATE KEY"
)

var (
	beginLine = regexp.MustCompile(`-----BEGIN ([A-Z0-9 #]{1,40})-----`)

	// strayContent matches what is left of a block when neither boundary is
	// intact: the start of base64 DER, or a boundary that is cut off or has
	// the wrong dashes. A block in UTF-16 that was appended to UTF-8 has a zero byte after each dash.
	strayContent = regexp.MustCompile(`\bM[HI][A-Za-z0-9+/]{58}|--(BEGIN|END)|(BEGIN|END) (CERTIFICATE|[A-Z ]*PRIVATE KEY)\p{Pd}|-\x00-\x00-`)

	legacyEncryption = regexp.MustCompile(`Proc-Type:\s*4,\s*ENCRYPTED`)
)

// A block is one PEM block.
type block struct {
	label string
	line  int

	// der is nil when the block has OpenSSL's legacy encryption.
	der       []byte
	encrypted bool
}

func (b block) String() string {
	return fmt.Sprintf("the %s block at line %d", b.label, b.line)
}

func (b block) isKey() bool {
	return strings.HasSuffix(b.label, labelKey)
}

// readBlocks returns every PEM block in the text; blank text has none. It does
// not use pem.Decode, which skips in silence a block that is damaged, indented or
// on one line. To notice that is to find the blocks, and the rest is base64.
func readBlocks(data []byte) ([]block, error) {
	text := normalize(data)
	var blocks []block
	for line := 1; strings.TrimSpace(text) != ""; {
		between, begin := text, beginLine.FindStringSubmatchIndex(text)
		if begin != nil {
			between = text[:begin[0]]
		}
		if at := strayContent.FindStringIndex(between); at != nil {
			return nil, fmt.Errorf("the block near line %d is damaged: its BEGIN line is missing or misspelled", line+strings.Count(between[:at[0]], "\n"))
		}
		if begin == nil && len(blocks) == 0 {
			return nil, errors.New("the text has no -----BEGIN line; it must be PEM, not DER, PKCS #12 or base64 of PEM")
		}
		if begin == nil {
			break
		}

		b := block{label: text[begin[2]:begin[3]], line: line + strings.Count(between, "\n")}
		body, rest, ended := strings.Cut(text[begin[1]:], "-----END "+b.label+"-----")
		if !ended || beginLine.MatchString(body) {
			return nil, fmt.Errorf("%s is damaged: its END line is missing or misspelled", b)
		}
		if b.encrypted = legacyEncryption.MatchString(body); !b.encrypted {
			der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(body), ""))
			if err != nil {
				return nil, fmt.Errorf("%s is damaged: its content is not base64", b)
			}
			b.der, b.encrypted = der, b.label == labelEncryptedKey
		}
		blocks = append(blocks, b)
		text, line = rest, b.line+strings.Count(body, "\n")
	}
	return blocks, nil
}

// normalize returns the text in UTF-8, with LF line ends and no leading byte order mark.
func normalize(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // It replaces what is invalid.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}
