package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// tolerateChanges keeps a script going after a plan that has found changes, which exits with 2.
const tolerateChanges = `provider() { command provider "$@" || { code=$?; [ $code = 2 ] || return $code; }; }`

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```")
	fileName  = regexp.MustCompile(`^# (\S+\.yaml)\n`)
)

// TestGuides follows the pages in one world, as a reader of them all would in `make dev`.
// CONTRIBUTING.md says which code blocks it uses.
func TestGuides(t *testing.T) {
	must := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, provider := &world{}, harness.BinaryPath(t)
	t.Cleanup(w.Stop)
	must(t, w.start(t.Context(), provider))
	exports, err := w.prepareGuides(t.Context(), provider)
	must(t, err)
	guides, err := filepath.Glob("../../docs/guides/*.md")
	must(t, err)

	for _, page := range append([]string{"../../docs/getting-started.md"}, guides...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			must(t, err)
			dir, output := t.TempDir(), ""
			for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
				switch language, code := block[1], block[2]; {
				case language == "yaml" && fileName.MatchString(code):
					must(t, os.WriteFile(filepath.Join(dir, fileName.FindStringSubmatch(code)[1]), []byte(code), 0o600))
				case language == "sh":
					cmd := exec.CommandContext(t.Context(), "bash", "-ec", exports+tolerateChanges+"\n"+code)
					cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin", "HTTPS_PROXY=" + w.AWS.URL()}
					printed, err := cmd.CombinedOutput()
					output = string(printed)
					t.Logf("%s\n%s", code, output)
					must(t, w.withLog(err))
				case language == "text":
					for line := range strings.Lines(code) {
						if !strings.Contains(output+"\n", line) {
							t.Errorf("the output lacks the line %q", line)
						}
					}
				}
			}
		})
	}
	if calls := w.AWS.Unmodelled(); len(calls) > 0 {
		t.Errorf("the simulator does not model a call to %s", calls[0].Operation)
	}
}
