package process

import (
	"os"
	"strings"
)

const tailLines = 20

// Tail returns the last lines of a log file, to go with a failure.
func Tail(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
