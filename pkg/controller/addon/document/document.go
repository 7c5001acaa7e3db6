// Package document compares EKS add-on configuration, JSON or YAML, by meaning.
//
// The two possible mistakes are unequal. A false "different" costs one update,
// but a false "equal" loses a user's change for good. So whatever YAML dialects
// disagree on equals only its own spelling, and settling is guaranteed apart
// from any parser: the text that was sent always satisfies its document.
package document

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// Limits on a document. Parse refuses text that is past any of them.
const (
	// MaxSize is the greatest length of the text, in bytes.
	MaxSize = 256 << 10

	// MaxDepth is how deeply mappings and lists may nest, with aliases
	// expanded. The root mapping counts as one.
	MaxDepth = 100

	// MaxAliasExpansion is how much all aliases together may stand for, in
	// bytes. Each key and value counts as its length plus one.
	MaxAliasExpansion = 4 << 20
)

// A Document is a desired configuration. It is immutable. A nil Document is an
// unset one, which anything satisfies.
type Document struct {
	wire   string
	opaque string

	// sent is the meaning of wire, or nil when the document is opaque.
	sent *value
	// untrimmed has a second reading if it ends in a block scalar, which trimming changes.
	untrimmed string
}

// Parse reads a desired configuration. It returns nil, nil for text that means
// unset: only blanks, comments and document markers. It refuses text that is
// past a limit or whose root is not a mapping. Other text that it cannot read
// is left for AWS to judge; see Opaque. Errors never quote the text.
func Parse(text string) (*Document, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the text is %d bytes long; the limit is %d", len(text), MaxSize)
	}
	text = strings.TrimPrefix(text, bom)
	if isUnset(text) {
		return nil, nil //nolint:nilnil // Unset is not an error.
	}

	aligned := alignLeft(withoutStrayTabs(text))
	if strings.HasPrefix(aligned, bom) {
		// Sent as it is, the mark would lead the text, and AWS's copy would read differently.
		return nil, errors.New("a byte order mark follows leading whitespace; remove the mark")
	}
	d := &Document{wire: strings.TrimRight(aligned, whitespace), untrimmed: aligned}

	sent, why := parse(d.wire)
	if why != nil {
		// Users count lines in their own text, not in the one that is sent.
		message := why.describe(countBreaks(text) - countBreaks(aligned))
		if why.refused {
			return nil, errors.New(message)
		}
		d.opaque = message
		return d, nil
	}

	d.sent = sent
	return d, nil
}

// Wire returns the text to send to AWS: the user's own, without a byte order
// mark, outer whitespace or common indentation, so that trimming cannot change
// its meaning.
func (d *Document) Wire() string {
	if d == nil {
		return ""
	}
	return d.wire
}

// Opaque says why the document can be compared only as text, with a line number
// and no values. It is empty for a document that is compared by meaning.
func (d *Document) Opaque() string {
	if d == nil {
		return ""
	}
	return d.opaque
}

// Diff returns nil when the text that AWS has stored satisfies the document.
// Otherwise it returns the sorted paths that differ, each ready to append to a
// field name: .env.ENABLE_POD_ENI, .tolerations[0] or ["a.b"]. It returns one
// empty path when none can be named. Paths hold keys but never values, and are
// bounded by MaxPaths and MaxPathLength.
func (d *Document) Diff(stored string) []string {
	if d == nil {
		return nil
	}
	sameText := strings.TrimSpace(stored) == strings.TrimSpace(d.wire)
	// Indenting the first line alone can change what is nested in what. AWS
	// adds no indentation, so such text is someone else's and worth parsing.
	if sameText && (d.sent == nil || !isIndented(withoutLeadingBlankLines(stored))) {
		return nil
	}
	if d.sent == nil {
		return []string{""}
	}

	got := parseStored(stored)
	if got == nil {
		if sameText {
			return nil
		}
		return []string{""}
	}

	paths := differences(d.sent, got)
	if len(paths) == 0 || d.untrimmed == d.wire {
		return paths
	}
	if written, why := parse(d.untrimmed); why == nil {
		if other := differences(written, got); len(other) < len(paths) {
			return other
		}
	}
	return paths
}

// Digest returns a hex SHA-256 of the meaning of Wire, which is the same for
// every respelling. A block scalar at the very end of the text counts as it is
// sent, without its last line break. An opaque document has only its text to go
// by.
func (d *Document) Digest() string {
	if d == nil {
		return ""
	}
	if d.sent == nil {
		sum := sha256.Sum256([]byte("text:" + d.wire))
		return hex.EncodeToString(sum[:])
	}
	return hex.EncodeToString(d.sent.sum[:])
}

// parseStored returns nil for text that cannot be compared by meaning.
func parseStored(text string) *value {
	if len(text) > MaxSize {
		return nil
	}
	text = strings.TrimPrefix(text, bom)
	if isUnset(text) {
		return newMapping(nil)
	}
	v, _ := parse(alignLeft(withoutStrayTabs(text)))
	return v
}
