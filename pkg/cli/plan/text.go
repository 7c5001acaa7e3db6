package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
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

const destructiveMark = "    destructive"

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
		if l.text = strings.Map(printable, l.text); colored {
			l.text = "\x1b[" + string(l.color) + "m" + l.text + "\x1b[0m"
		}
		text.WriteString(l.text + "\n")
	}
	return text.String()
}

// printable keeps a tag or a message of AWS's from moving a terminal's cursor, or from hiding text.
func printable(r rune) rune {
	if r == '\n' || unicode.IsGraphic(r) {
		return r
	}
	return unicode.ReplacementChar
}

func (r Resource) lines() []line {
	lines := []line{{bold, r.Kind + " " + strings.Join(strings.Fields(path.Join(r.Namespace, r.Name)), " ")}}
	if r.ExternalName != "" {
		lines[0].text += " (" + r.ExternalName + ")"
	}
	if r.Removed {
		lines[0].text += ", removed from the input"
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
		if w.Destructive {
			mark.color, w.Summary = red, w.Summary+destructiveMark
		}
		add(mark.color, mark.text+" "+w.Operation+": ", w.Summary)
	}
	for _, later := range r.Later {
		if slices.Contains(r.DestructiveLater, later) {
			add(red, "> later: ", later+destructiveMark)
		} else {
			add(cyan, "> later: ", later)
		}
	}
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
	text := fmt.Sprintf("%d to change", s.Change)
	if s.Destructive > 0 {
		text += fmt.Sprintf(" (%d destructive)", s.Destructive)
	}
	text += fmt.Sprintf(", %d held, %d unchanged", s.Held, s.Unchanged)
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
