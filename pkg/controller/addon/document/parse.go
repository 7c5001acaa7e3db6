package document

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// A problem is why text has no value to compare. It never quotes the text.
type problem struct {
	line   int
	reason string

	// approximate is set for syntax errors, which the parser may place at the
	// start of the enclosing block.
	approximate bool

	// refused is set when the text must not be sent to AWS at all.
	refused bool
}

func (p *problem) describe(lineOffset int) string {
	message := fmt.Sprintf("line %d: %s", max(1, p.line+lineOffset), p.reason)
	if p.approximate {
		return "near " + message
	}
	return message
}

func tooDeep(line int) *problem {
	return &problem{line: line, refused: true, reason: fmt.Sprintf("nested more than %d levels deep", MaxDepth)}
}

func wrongRoot(line int, root kind) *problem {
	what := "a single value"
	if root == kindNull {
		what = "null"
	}
	if root == kindList {
		what = "a list"
	}
	return &problem{line: line, refused: true, reason: "the document is " + what + ", not a mapping of keys to values; write {} to clear the configuration"}
}

const reasonDuplicateKey = "a key appears twice in one mapping"

// parse returns either the root mapping or a problem. JSON comes first because
// the YAML parser rejects some valid JSON, such as \/ and surrogate pairs.
func parse(text string) (*value, *problem) {
	if !utf8.ValidString(text) {
		return nil, &problem{line: lineAt(text, firstInvalidByte(text)), reason: "the text is not valid UTF-8"}
	}
	if json.Valid([]byte(text)) {
		return parseJSON(text)
	}
	return parseYAML(text)
}

func firstInvalidByte(text string) int {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
	return len(text)
}
