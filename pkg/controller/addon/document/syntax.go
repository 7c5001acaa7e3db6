package document

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

const reasonSyntax = "the text is not valid JSON or YAML"

var (
	// The parser's messages are fixed text, but for the one about an anchor.
	// It leaves out the number of the first line.
	syntaxMessage = regexp.MustCompile(`^yaml: (?:line ([0-9]+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)

	bareTag = regexp.MustCompile(`(^|[\s\[{,:])!(\s|$)`)
)

// slips are common in pasted text, and the parser's messages do not name them.
var slips = []struct {
	pattern *regexp.Regexp
	name    string
}{
	{regexp.MustCompile("(?m)^ *```"), "a Markdown code fence"},
	{regexp.MustCompile(`(?m)(^|\s)/[/*]`), "a // or /* comment"},
	{regexp.MustCompile(`[\x{a0}\x{202f}\x{3000}]`), "a no-break or wide space"},
	{regexp.MustCompile(`(?m)^ *\t`), "a tab in the indentation"},
}

// decodeYAML returns the root of each document that precedes the first syntax error.
func decodeYAML(text string) (roots []*yaml.Node, why *problem) {
	// The parser panics on what it takes for its own faults. Text that triggers
	// one must not stop the resource from being observed or deleted.
	defer func() {
		if recover() != nil {
			why = &problem{line: 1, approximate: true, reason: reasonSyntax}
		}
	}()

	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return roots, syntaxProblem(text, err)
		}
		roots = append(roots, document.Content...)
	}
}

func syntaxProblem(text string, err error) *problem {
	p := &problem{line: 1, approximate: true, reason: reasonSyntax}
	if m := unknownAnchor.FindStringSubmatch(err.Error()); m != nil {
		p.line = lineAt(text, max(0, strings.Index(text, "*"+m[1])))
		p.reason = "an alias has no anchor; quote a value that starts with *"
		return p
	}
	m := syntaxMessage.FindStringSubmatch(err.Error())
	if m == nil {
		return p
	}
	if line, err := strconv.Atoi(m[1]); err == nil {
		p.line = line
	}
	if strings.HasPrefix(m[2], "exceeded max depth") {
		return tooDeep(p.line)
	}
	p.reason += ": " + m[2] + hintNear(text, p.line)
	return p
}

// hintNear names a likely cause of a syntax error at a line or just around it.
func hintNear(text string, line int) string {
	lines := strings.Split(text, "\n")
	near := strings.Join(lines[min(max(0, line-3), len(lines)):min(line+1, len(lines))], "\n")
	for _, slip := range slips {
		if slip.pattern.MatchString(near) {
			return "; look for " + slip.name
		}
	}
	return ""
}

// ambiguousCharacter finds a character that YAML forbids, or that is a line
// break in one dialect and data in another.
func ambiguousCharacter(text string) *problem {
	i := strings.IndexFunc(text, func(r rune) bool {
		return r == '\u2028' || r == '\u2029' || unicode.IsControl(r) && !strings.ContainsRune(whitespace, r)
	})
	if i < 0 {
		return nil
	}
	return &problem{line: lineAt(text, i), reason: "the text holds a control character or a Unicode line separator"}
}

// nameBareTags turns the tag ! into a custom one. The parser drops it without a
// trace, though to others "! 1" is a string. The edit reaches into strings and
// comments too, so its result is good only for finding tags.
func nameBareTags(text string) string {
	return bareTag.ReplaceAllString(text, "$1!bare$2")
}
