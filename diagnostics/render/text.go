package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// style is the parameter of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	red    style = "1;31"
	yellow style = "1;33"
	blue   style = "1;34"
)

// terminal prints findings in the layout of rustc.
type terminal struct {
	*bufio.Writer
	colour bool
	margin string // as wide as the current finding's longest line number
}

// writeText prints errors last, where a terminal leaves them in view.
func (r *Report) writeText(w io.Writer, colour bool) error {
	t := terminal{Writer: bufio.NewWriter(w), colour: colour}
	for code, line := range r.hintCounts() {
		t.heading(diagnostics.Hint, code, line)
		t.line()
	}
	for f := range r.findings(diagnostics.Warning, diagnostics.Warning) {
		t.finding(f)
	}
	for f := range r.findings(diagnostics.Error, diagnostics.Error) {
		t.finding(f)
	}
	return t.Flush()
}

func (t *terminal) paint(s style, text string) string {
	if !t.colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line leaves a failed write for Flush to return.
func (t *terminal) line(parts ...string) {
	_, _ = t.WriteString(strings.Join(parts, "") + "\n")
}

func severityStyle(severity diagnostics.Severity) style {
	if severity == diagnostics.Error {
		return red
	}
	return yellow
}

func (t *terminal) heading(severity diagnostics.Severity, code diagnostics.Code, message string) {
	label := fmt.Sprintf("%s[%s]", severity, code)
	t.line(t.paint(severityStyle(severity), label), t.paint(bold, ": "+indented(message, "  ")))
}

// indented makes a message printable, and indents all its lines but the first.
func indented(message, indent string) string {
	lines := strings.Split(clip(message, messageBytes), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n"+indent)
}

func (t *terminal) finding(f finding) {
	places := append([]note{{at: f.at}}, f.related...)
	lastLine := slices.MaxFunc(places, func(a, b note) int { return a.at.start.line - b.at.start.line }).at.start.line
	t.margin = strings.Repeat(" ", len(strconv.Itoa(lastLine)))

	t.heading(f.Severity, f.Code, f.Message)
	for i, place := range places {
		pointer, mark, markStyle := "::: ", "-", blue
		if i == 0 {
			pointer, mark, markStyle = "--> ", "^", severityStyle(f.Severity)
		}
		if i == 0 || place.at.source != places[i-1].at.source {
			where := fmt.Sprintf("%s:%d:%d", Printable(place.at.name), place.at.start.line, place.at.runeColumn(place.at.start))
			t.line(t.margin, t.paint(blue, pointer), where)
		}
		t.underlined(place, mark, markStyle)
	}
	if f.Hint != "" {
		t.footnote("hint", f.Hint)
	}
	for _, fix := range f.Fixes {
		t.footnote("fix", fix.Title)
	}
	t.line()
}

func (t *terminal) underlined(place note, mark string, markStyle style) {
	if place.at.text == "" {
		return
	}
	e := place.at.excerpt()
	bar := t.paint(blue, t.margin+" |")
	number := t.paint(blue, fmt.Sprintf("%*d |", len(t.margin), place.at.start.line))
	label := strings.Repeat(mark, max(1, columns(e.marked))) + " " + Printable(clip(place.message, messageBytes))
	t.line(bar)
	t.line(number, strings.TrimRight(" "+Printable(e.before+e.marked+e.after), " "))
	t.line(bar, strings.Repeat(" ", 1+columns(e.before)), t.paint(markStyle, strings.TrimRight(label, " ")))
}

func (t *terminal) footnote(kind, message string) {
	t.line(t.margin, t.paint(blue, " = "), t.paint(bold, kind), ": ", indented(message, t.margin+"   "))
}
