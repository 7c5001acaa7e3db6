package plan

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/caller"
)

// Print writes the report in the format "json", "markdown" or "text". Text is coloured on a terminal.
func (r Report) Print(out *os.File, format string) (err error) {
	switch format {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(r)
	case "markdown":
		_, err = out.WriteString(r.Markdown())
	default:
		_, err = out.WriteString(r.Text(caller.IsTerminal(out) && os.Getenv("NO_COLOR") == ""))
	}
	return err
}

// Markdown returns the report for a pull request's comment. All text from users and from AWS is in a code
// block, whose fence is longer than any run of backticks in it.
func (r Report) Markdown() string {
	s, text, fence := r.Summary, r.Text(false), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fmt.Sprintf("| To change | Destructive | Held | Not planned | Failed | Unchanged |\n|--:|--:|--:|--:|--:|--:|\n| %d | %d | %d | %d | %d | %d |\n\n%stext\n%s%[7]s\n",
		s.Change, s.Destructive, s.Held, s.NotPlanned, s.Error, s.Unchanged, fence, text)
}
