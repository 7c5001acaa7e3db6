package salvage

import "io"

const (
	// maxDepth is how deeply a field may nest. No field in use comes near it.
	maxDepth = 1000

	// readDepth is how much of an answer is read. Go's decoder refuses all of a list
	// that nests beyond 10,000. A field that is cut here is still beyond maxDepth,
	// whatever encloses it.
	readDepth = 2 * maxDepth
)

// A nesting follows the depth of JSON text, byte by byte.
type nesting struct {
	depth           int
	quoted, escaped bool
}

// next returns the depth at a byte. A bracket belongs to what encloses it.
func (n *nesting) next(c byte) int {
	switch {
	case n.escaped:
		n.escaped = false
	case c == '"':
		n.quoted = !n.quoted
	case n.quoted:
		n.escaped = c == '\\'
	case c == '{' || c == '[':
		n.depth++
		return n.depth - 1
	case c == '}' || c == ']':
		n.depth--
	}
	return n.depth
}

func tooDeep(text []byte) bool {
	var n nesting
	for _, c := range text {
		if n.next(c); n.depth > maxDepth {
			return true
		}
	}
	return false
}

// A shallowReader empties the objects and arrays at readDepth.
type shallowReader struct {
	text    io.Reader
	nesting nesting
}

func (r *shallowReader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	for i, c := range p[:n] {
		if r.nesting.next(c) >= readDepth {
			p[i] = ' '
		}
	}
	return n, err
}
