package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
)

// findingFlags say which findings are shown, and how.
type findingFlags struct {
	format          render.Format
	json, quiet     bool
	allow, deny     []string
	denyWarnings    bool
	allowBareAssert bool

	policy diagnostics.Policy
}

func (f *findingFlags) register(command *cobra.Command) {
	f.format = render.Text
	flags := command.Flags()
	flags.Var(&f.format, "format", "print findings as text, json, sarif or github")
	flags.BoolVar(&f.json, "json", false, "the same as --format json: one sailfin-check/1 document")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print only the summary line")
	flags.StringSliceVar(&f.allow, "allow", nil, "hide the warning `CODE` (repeatable)")
	flags.StringSliceVar(&f.deny, "deny", nil, "treat the warning `CODE` as an error (repeatable)")
	flags.BoolVar(&f.denyWarnings, "deny-warnings", false, "treat every warning that is not allowed as an error")
	flags.BoolVar(&f.allowBareAssert, "allow-bare-assert", false, "the same as --allow "+string(diagnostics.BareAssert))
	flags.Bool("skip-toolchain-check", false, "accepted as sfn does; sfnd never refuses a toolchain pin")
	command.MarkFlagsMutuallyExclusive("json", "format")
	completeWith(command, "format", "text", "json", "sarif", "github")
}

// prepare works out what the flags mean together. Call it before any other method.
func (f *findingFlags) prepare() (err error) {
	if f.json {
		f.format = render.JSON
	}
	if f.allowBareAssert {
		f.allow = append(f.allow, string(diagnostics.BareAssert))
	}
	f.policy, err = diagnostics.NewPolicy(f.allow, f.deny, f.denyWarnings)
	return err
}

// report gathers the findings of some files, named after the paths that the user gave.
func (f *findingFlags) report(snapshot *incremental.Snapshot, files []*incremental.File, given []string, start time.Time) *render.Report {
	report := &render.Report{Duration: time.Since(start), Name: namer(snapshot, given), Source: snapshot.Text}
	fixer := snapshot.ImportFixer()
	for _, file := range files {
		if file.IsSource() {
			report.Checked++
		}
		if findings := f.policy.Apply(fixer.Findings(file)); len(findings) > 0 {
			report.Files = append(report.Files, render.File{Path: file.Path, Diagnostics: findings})
		}
	}
	return report
}

// print writes a report. Text goes to standard error and its summary line to
// standard output, as sfn does; the formats for programs go to standard output.
func (f *findingFlags) print(g *globalFlags, report *render.Report) error {
	report.Version = version()
	var err error
	switch {
	case f.format != render.Text:
		err = report.Write(os.Stdout, f.format, false)
	case !f.quiet:
		err = report.Write(os.Stderr, render.Text, g.colored(os.Stderr))
	}
	switch {
	case err != nil || report.Failure != nil:
	case report.Checked == 0:
		_, err = fmt.Fprintln(os.Stderr, "sfnd: no .sfn files found")
	case f.format == render.Text || f.format == render.GitHub:
		_, err = fmt.Println(report.Summary())
	}
	return err
}

// finish prints a report and returns the error that gives its exit status.
func (f *findingFlags) finish(g *globalFlags, report *render.Report) error {
	if err := cmp.Or(f.print(g, report), report.Failure); err != nil {
		return err
	}
	if status := report.ExitCode(); status != 0 {
		return exitStatus(status)
	}
	return nil
}
