package caller

import (
	"fmt"
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether a person reads a file as it is written.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Progress returns a function that keeps one line such as "Planned 3 of 7" up to date on standard error,
// if that is a terminal.
func Progress(verb string) func(done, total int) {
	const eraseLine = "\r\x1b[K"
	if !IsTerminal(os.Stderr) {
		return func(int, int) {}
	}
	return func(done, total int) {
		if fmt.Fprint(os.Stderr, eraseLine); done < total {
			fmt.Fprintf(os.Stderr, "%s %d of %d", verb, done, total)
		}
	}
}
