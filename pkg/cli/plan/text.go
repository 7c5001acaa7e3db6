package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A color is the parameter of a terminal's escape sequence.
type color string

const (
	bold    color = "1"
	dim     color = "2"
	red     color = "31"
	green   color = "32"
	yellow  color = "33"
	magenta color = "35"
	cyan    color = "36"
)

type line struct {
	color color
	text  string
}

var effectMarks = map[Effect]line{EffectCreate: {green, "+"}, EffectUpdate: {yellow, "~"}, EffectDelete: {red, "-"}}

// Text returns the report for people. It leaves out the resources of which there is nothing to say.
func (r Report) Text(colored bool) string {
	var lines []line
	for _, resource := range r.Resources {
		lines = append(lines, resource.lines()...)
	}
	if slices.ContainsFunc(r.Resources, func(r Resource) bool { return r.AdmissionUnchecked }) {
		lines = append(lines, line{dim, "Admission was not checked where a dry run is not possible: those manifests were merged locally."})
	}
	lines = append(lines, line{bold, r.Summary.String()})

	var text strings.Builder
	for _, l := range lines {
		if colored {
			l.text = "\x1b[" + string(l.color) + "m" + l.text + "\x1b[0m"
		}
		text.WriteString(l.text + "\n")
	}
	return text.String()
}

func (r Resource) lines() []line {
	lines := []line{{bold, r.Kind + " " + path.Join(r.Namespace, r.Name)}}
	if r.ExternalName != "" {
		lines[0].text += " (" + r.ExternalName + ")"
	}
	add := func(c color, prefix string, texts ...string) {
		for _, text := range texts {
			lines = append(lines, line{c, "  " + prefix + strings.ReplaceAll(text, "\n", "\n    ")})
		}
	}

	add(dim, "= ", r.Notes...)
	for _, w := range r.Writes {
		if w.RefusedBefore {
			w.Summary += " (AWS has refused this before; see the object's Synced)"
		}
		mark := effectMarks[w.Effect]
		add(mark.color, mark.text+" "+w.Operation+": ", w.Summary)
	}
	add(cyan, "> later: ", r.Later...)
	for _, hold := range r.Holds {
		add(red, "x held, "+hold.Reason+": ", hold.Message)
	}
	for _, warning := range r.Warnings {
		add(magenta, "! ", warning.Message)
	}
	add(cyan, "? not planned: ", r.NotPlanned...)
	if r.Error != "" {
		add(red, "x error: ", r.Error)
	}
	if len(lines) == 1 {
		return nil
	}
	return lines
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d to change, %d held, %d unchanged", s.Change, s.Held, s.Unchanged)
	for _, rare := range []struct {
		count int
		words string
	}{{s.NotPlanned, "not planned"}, {s.Error, "failed"}, {s.Skipped, "of other kinds skipped"}} {
		if rare.count > 0 {
			text += fmt.Sprintf(", %d %s", rare.count, rare.words)
		}
	}
	return text + "."
}
