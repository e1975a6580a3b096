package testrun

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
)

// TextReporter reports for people: a line per file, and the details of whatever did not pass.
type TextReporter struct {
	Out     io.Writer
	Colour  bool
	Verbose bool // a line for each passing test too
	Slowest int  // how many of the slowest files to list

	timings     []timing
	lastFailure string
}

type timing struct {
	path     string
	duration time.Duration
}

var labels = map[Status]struct{ text, colour string }{Pass: {"PASS", "32"}, Fail: {"FAIL", "1;31"}, Skip: {"SKIP", "33"}}

func (r *TextReporter) label(status Status) string {
	label := labels[status]
	if r.Colour {
		return "\x1b[" + label.colour + "m" + label.text + "\x1b[0m"
	}
	return label.text
}

// Start implements Reporter.
func (*TextReporter) Start(int) {}

// Result implements Reporter.
func (r *TextReporter) Result(result Result) {
	if result.Output != "" {
		fmt.Fprintln(r.Out, strings.TrimSuffix(result.Output, "\n"))
	}
	if result.Status == Pass && (!r.Verbose || result.Block.Hook != "") {
		return
	}
	place := result.File.Path
	if result.Block.Line > 0 {
		place += fmt.Sprint(":", result.Block.Line)
	}
	name := cmp.Or(result.Block.Hook, result.Block.Name)
	if result.After != "" {
		name += " of " + result.After
	}
	fmt.Fprintf(r.Out, "  %s %s (%s)\n", r.label(result.Status), render.Printable(name), render.Printable(place))
	if result.Message == r.lastFailure && result.Duration == 0 {
		return // one cause, such as a failed build, has failed many tests
	}
	r.lastFailure = result.Message
	for line := range strings.Lines(result.placedMessage()) {
		fmt.Fprintf(r.Out, "       %s\n", render.Printable(strings.TrimSuffix(line, "\n")))
	}
}

// FileDone implements Reporter.
func (r *TextReporter) FileDone(file *File, tally Tally) {
	status := Pass
	if !tally.OK() {
		status = Fail
	}
	path := render.Printable(file.Path)
	ran := tally.Passed + tally.Failed + tally.Skipped
	fmt.Fprintf(r.Out, "%s %s (%d of %d, %.2fs)\n", r.label(status), path, tally.Passed, ran, tally.Duration.Seconds())
	r.timings = append(r.timings, timing{path, tally.Duration})
	r.lastFailure = ""
}

// noticeable is the time below which a file is not worth calling slow.
const noticeable = 100 * time.Millisecond

// Done implements Reporter.
func (r *TextReporter) Done(total Tally) {
	slow := slices.DeleteFunc(slices.Clone(r.timings), func(t timing) bool { return t.duration < noticeable })
	slices.SortStableFunc(slow, func(a, b timing) int { return cmp.Compare(b.duration, a.duration) })
	if slow = slow[:min(r.Slowest, len(slow))]; len(slow) > 0 && len(r.timings) > 1 {
		fmt.Fprintln(r.Out, "slowest files:")
		for _, file := range slow {
			fmt.Fprintf(r.Out, "  %6.2fs %s\n", file.duration.Seconds(), file.path)
		}
	}
	if total.FailedHooks > 0 {
		fmt.Fprintf(r.Out, "failures outside tests: %d\n", total.FailedHooks)
	}
	fmt.Fprintf(r.Out, "%d passed, %d failed", total.Passed, total.Failed+total.FailedHooks)
	if total.Skipped > 0 {
		fmt.Fprintf(r.Out, ", %d skipped", total.Skipped)
	}
	fmt.Fprintln(r.Out)
}
