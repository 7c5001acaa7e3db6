package document

import (
	"regexp"
	"strings"
)

const (
	bom         = "\ufeff"
	indentation = " \t"
	lineBreaks  = "\r\n"
	whitespace  = indentation + lineBreaks

	documentStart = "---\n"
)

// isUnset reports whether text has only blanks, comments and document markers.
func isUnset(text string) bool {
	for _, line := range splitLines(text) {
		words := strings.Fields(line)
		if len(words) > 0 && (words[0] == "---" || words[0] == "...") {
			words = words[1:]
		}
		if len(words) > 0 && words[0][0] != '#' {
			return false
		}
	}
	return true
}

// strayTabs matches a blank line or a comment that a tab indents.
var strayTabs = regexp.MustCompile(`(?m)^( *)\t[ \t]*(#[^\r\n]*)?(\r?)$`)

// withoutStrayTabs removes tabs that YAML allows and its parsers refuse. Such a line
// can also be part of a string, which shows if it reads differently as a bare comment.
func withoutStrayTabs(text string) string {
	cleaned := strayTabs.ReplaceAllString(text, "$2$3")
	if cleaned == text {
		return text
	}
	if _, why := parse(alignLeft(text)); why == nil {
		return text
	}
	a, _ := parse(alignLeft(cleaned))
	b, _ := parse(alignLeft(strayTabs.ReplaceAllString(text, "$1#$3")))
	if a == nil || b == nil || a.sum != b.sum {
		return text
	}
	return cleaned
}

// alignLeft returns text of the same meaning that does not start with
// whitespace. Trimming an indented document would move its first line alone,
// which breaks it or, worse, nests the second key under the first.
func alignLeft(text string) string {
	text = withoutLeadingBlankLines(text)
	if !isIndented(text) {
		return text
	}
	dedented := dedent(text)
	aligned := strings.TrimLeft(dedented, indentation)

	if before, why := parse(text); why == nil {
		if after, why := parse(aligned); why == nil && after.sum == before.sum {
			return aligned
		}
		return documentStart + text
	}

	// There is no value to check against, so move the first line alone only
	// when its column has no meaning.
	if aligned == dedented || strings.IndexAny(aligned, "#{") == 0 {
		return aligned
	}
	return documentStart + dedented
}

// dedent removes the indentation of the first line, as far as all lines share it.
func dedent(text string) string {
	lines := splitLines(text)
	common := text[:len(text)-len(strings.TrimLeft(text, indentation))]
	for _, line := range lines {
		if strings.Trim(line, whitespace) != "" {
			common = common[:sharedPrefix(common, line)]
		}
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line[sharedPrefix(common, line):])
	}
	return out.String()
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func withoutLeadingBlankLines(text string) string {
	start := len(text) - len(strings.TrimLeft(text, whitespace))
	return text[strings.LastIndexAny(text[:start], lineBreaks)+1:]
}

func isIndented(text string) bool {
	return strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t")
}

// splitLines cuts text after each CR and each LF.
func splitLines(text string) []string {
	var lines []string
	for text != "" {
		end := strings.IndexAny(text, lineBreaks) + 1
		if end == 0 {
			end = len(text)
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

func countBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

func lineAt(text string, offset int) int {
	return 1 + countBreaks(text[:offset])
}
