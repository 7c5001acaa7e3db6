package plan

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
	"golang.org/x/time/rate"
)

// Print writes the report in the format "json" or "text". Text is coloured on a terminal.
func (r Report) Print(out *os.File, format string) error {
	if format == "json" {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r)
	}
	_, err := out.WriteString(r.Text(isTerminal(out) && os.Getenv("NO_COLOR") == ""))
	return err
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Progress returns an Options.Progress that keeps one line up to date on a terminal, and writes one every few seconds to a log.
func Progress() func(done, total int) {
	const eraseLine = "\r\x1b[K"
	if !isTerminal(os.Stderr) {
		sometimes := rate.Sometimes{Interval: 5 * time.Second}
		return func(done, total int) {
			sometimes.Do(func() { fmt.Fprintf(os.Stderr, "Planned %d of %d\n", done, total) })
		}
	}
	return func(done, total int) {
		if fmt.Fprint(os.Stderr, eraseLine); done < total {
			fmt.Fprintf(os.Stderr, "Planned %d of %d", done, total)
		}
	}
}
