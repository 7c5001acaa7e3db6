package harness

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// reportLines is how much of each of the logs a failure shows.
const reportLines = 40

// reportFailure shows a failed test what its world has come to.
func (w *World) reportFailure() {
	if !w.t.Failed() {
		return
	}
	var calls, events []string
	for _, c := range w.AWS.Calls(awssim.Filter{}) {
		calls = append(calls, strings.TrimSpace(fmt.Sprintln(c.Time.Format("15:04:05"), c.Operation, c.Resource, c.ErrorCode, c.ErrorMessage)))
	}
	w.t.Logf("AWS calls:\n%s", lastLines(calls))
	w.t.Logf("the provider's log:\n%s", lastLines(strings.Split(w.Logs(), "\n")))
	for _, e := range w.Events() {
		events = append(events, fmt.Sprintf("%s %s %s (%dx): %s", e.InvolvedObject.Name, e.Type, e.Reason, e.Count, e.Message))
	}
	w.t.Logf("events:\n%s", lastLines(events))
	for _, mg := range w.Managed() {
		mg.SetManagedFields(nil)
		text, err := yaml.Marshal(mg)
		w.must(err)
		w.t.Logf("%s:\n%s", describe(mg), text)
	}
}

// lastLines drops repeats first, since polls would crowd out all else.
func lastLines(lines []string) string {
	seen := map[string]bool{}
	lines = slices.DeleteFunc(lines, func(line string) bool {
		repeat := seen[line]
		seen[line] = true
		return repeat
	})
	return strings.Join(lines[max(0, len(lines)-reportLines):], "\n")
}
