// Package render prints findings for terminals, scripts and CI services.
package render

import (
	"fmt"
	"io"
	"time"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// File is one file's findings, in source order.
type File struct {
	Path        string
	Diagnostics []diagnostics.Diagnostic
}

// Report is the outcome of one run.
type Report struct {
	Files    []File // clean files may be left out
	Checked  int    // how many files were checked
	Duration time.Duration
	Rebuilt  []string // the paths that a watch redid; nil outside a watch
	Failure  error    // why the run could not be made or finished
	Version  string   // of sfnd

	// Source gives the text that spans in path refer to. It is asked only about files that findings point into.
	Source func(path string) string
	// Name gives a path as the user should see it.
	Name func(path string) string
}

// Counts returns how many errors and warnings the report holds. Hints count as warnings.
func (r *Report) Counts() (errors, warnings int) {
	for _, file := range r.Files {
		for _, finding := range file.Diagnostics {
			if finding.Severity == diagnostics.Error {
				errors++
			} else {
				warnings++
			}
		}
	}
	return errors, warnings
}

// ExitCode is 2 for a failed run, 1 for errors or no sources, and 0 otherwise.
func (r *Report) ExitCode() int {
	if r.Failure != nil {
		return 2
	}
	if errors, _ := r.Counts(); errors > 0 || r.Checked == 0 {
		return 1
	}
	return 0
}

// Summary is the closing line that scripts search for, such as "checked 1 files: ok".
func (r *Report) Summary() string {
	verdict := "ok"
	if errors, _ := r.Counts(); errors > 0 {
		verdict = counted(errors, "error")
	}
	return fmt.Sprintf("checked %d files: %s", r.Checked, verdict)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Format names an output format. It is a flag value.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// Set parses a flag's value.
func (f *Format) Set(name string) error {
	switch Format(name) {
	case Text, JSON, SARIF, GitHub:
		*f = Format(name)
		return nil
	}
	return fmt.Errorf("the formats are %s, %s, %s and %s", Text, JSON, SARIF, GitHub)
}

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (*Format) Type() string { return "format" }

// Write prints the findings, without the summary line. Only Text uses colour.
func (r *Report) Write(w io.Writer, format Format, colour bool) error {
	switch format {
	case JSON:
		return r.writeJSON(w)
	case SARIF:
		return r.writeSARIF(w)
	case GitHub:
		return r.writeGitHub(w)
	default:
		return r.writeText(w, colour)
	}
}
