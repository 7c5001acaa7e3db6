package document

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var surrogateEscape = regexp.MustCompile(`\\u[dD][89a-fA-F]`)

// A jsonReader reads tokens, since decoding into a map hides duplicate keys.
type jsonReader struct {
	text    string
	decoder *json.Decoder

	// opaque is the first reason to compare as text. Reading goes on after it,
	// so that the limits hold for the whole document.
	opaque *problem
}

func parseJSON(text string) (*value, *problem) {
	r := &jsonReader{text: text, decoder: json.NewDecoder(strings.NewReader(text))}
	r.decoder.UseNumber()

	root, why := r.value(0)
	switch {
	case why != nil:
		return nil, why
	case root.kind != kindMapping:
		return nil, wrongRoot(1, root.kind)
	case r.opaque != nil:
		return nil, r.opaque
	}
	return root, nil
}

func (r *jsonReader) value(depth int) (*value, *problem) {
	token, why := r.token()
	if why != nil {
		return nil, why
	}
	switch t := token.(type) {
	case json.Delim:
		if depth == MaxDepth {
			return nil, tooDeep(r.line())
		}
		if t == '[' {
			return r.list(depth + 1)
		}
		return r.mapping(depth + 1)
	case string:
		return newScalar(kindString, t), nil
	case json.Number:
		return plainScalar(t.String()), nil
	case bool:
		return plainScalar(strconv.FormatBool(t)), nil
	default:
		return plainScalar("null"), nil
	}
}

func (r *jsonReader) list(depth int) (*value, *problem) {
	var items []*value
	for r.decoder.More() {
		item, why := r.value(depth)
		if why != nil {
			return nil, why
		}
		items = append(items, item)
	}
	_, why := r.token()
	return newList(items), why
}

func (r *jsonReader) mapping(depth int) (*value, *problem) {
	members := map[string]member{}
	for r.decoder.More() {
		token, why := r.token()
		if why != nil {
			return nil, why
		}
		name, _ := token.(string)
		if _, ok := members[name]; ok {
			r.suspect(reasonDuplicateKey)
		}
		v, why := r.value(depth)
		if why != nil {
			return nil, why
		}
		members[name] = member{key: newScalar(kindString, name), value: v}
	}
	_, why := r.token()
	return newMapping(members), why
}

func (r *jsonReader) token() (json.Token, *problem) {
	start := r.decoder.InputOffset()
	token, err := r.decoder.Token()
	if err != nil {
		return nil, &problem{line: r.line(), reason: "the text is not valid JSON"}
	}
	// The decoder turns every unpaired surrogate into the same character.
	if s, ok := token.(string); ok && strings.ContainsRune(s, utf8.RuneError) &&
		surrogateEscape.MatchString(r.text[start:r.decoder.InputOffset()]) {
		r.suspect("a string holds half of a surrogate pair")
	}
	return token, nil
}

func (r *jsonReader) suspect(reason string) {
	if r.opaque == nil {
		r.opaque = &problem{line: r.line(), reason: reason}
	}
}

func (r *jsonReader) line() int {
	return lineAt(r.text, int(r.decoder.InputOffset()))
}
