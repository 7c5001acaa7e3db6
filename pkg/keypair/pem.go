package keypair

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	labelCertificate  = "CERTIFICATE"
	labelKey          = "PRIVATE KEY"
	labelEncryptedKey = "ENCRYPTED PRIVATE KEY"
)

var (
	boundary = regexp.MustCompile(`-----(BEGIN|END) ([A-Z0-9 #]{1,40})-----`)

	// strayContent matches what is left of a block when neither boundary is
	// intact: the start of base64 DER, or a boundary that is cut off or has
	// the wrong dashes.
	strayContent = regexp.MustCompile(`\bM[HI][A-Za-z0-9+/]{58}|--(BEGIN|END)|(BEGIN|END) (CERTIFICATE|[A-Z ]*PRIVATE KEY)\p{Pd}`)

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
// not use pem.Decode, which skips a damaged or indented block in silence and
// would so drop a certificate from a chain.
func readBlocks(data []byte) ([]block, error) {
	text := normalize(data)
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}

	var blocks []block
	for line := 1; ; {
		between, begin, inside := cutAtBoundary(text)
		if at := strayContent.FindStringIndex(between); at != nil {
			return nil, fmt.Errorf("the block near line %d is damaged: its BEGIN line is missing or misspelled", line+strings.Count(between[:at[0]], "\n"))
		}
		if begin == nil {
			break
		}
		line += strings.Count(between, "\n")
		if !begin.opens {
			return nil, fmt.Errorf("the block that ends at line %d is damaged: its BEGIN line is missing or misspelled", line)
		}

		b := block{label: begin.label, line: line}
		body, end, rest := cutAtBoundary(inside)
		if end == nil || end.opens || end.label != b.label {
			return nil, fmt.Errorf("%s is damaged: its END line is missing or misspelled", b)
		}
		if err := b.decode(body); err != nil {
			return nil, err
		}
		blocks = append(blocks, b)
		text, line = rest, line+strings.Count(body, "\n")
	}
	if len(blocks) == 0 {
		return nil, errors.New("the text has no -----BEGIN line; it must be PEM, not DER, PKCS #12 or base64 of PEM")
	}
	return blocks, nil
}

func (b *block) decode(body string) error {
	if legacyEncryption.MatchString(body) {
		b.encrypted = true
		return nil
	}
	der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(body), ""))
	if err != nil {
		return fmt.Errorf("%s is damaged: its content is not base64", b)
	}
	b.der, b.encrypted = der, b.label == labelEncryptedKey
	return nil
}

// A marker is a BEGIN or END line.
type marker struct {
	opens bool
	label string
}

func cutAtBoundary(text string) (before string, m *marker, after string) {
	at := boundary.FindStringSubmatchIndex(text)
	if at == nil {
		return text, nil, ""
	}
	return text[:at[0]], &marker{opens: text[at[2]:at[3]] == "BEGIN", label: text[at[4]:at[5]]}, text[at[1]:]
}

// normalize returns the text with LF line ends and no byte order marks. PEM is
// ASCII, so dropping zero bytes decodes UTF-16 of either byte order, even in a
// bundle that was joined from files of several encodings.
func normalize(data []byte) string {
	text := string(bytes.ReplaceAll(data, []byte{0}, nil))
	return strings.NewReplacer("\ufeff", "", "\xff\xfe", "", "\xfe\xff", "", "\r\n", "\n", "\r", "\n").Replace(text)
}
