package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	goruntime "runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/atomicfile"
	"github.com/sfnd-dev/sfnd/runtime"
	"github.com/sfnd-dev/sfnd/syntax"
	"github.com/sfnd-dev/sfnd/syntax/format"
)

// formatJob is one run of `sfnd fmt`.
type formatJob struct {
	global       *globalFlags
	inputs       inputFlags
	check, write bool
	failed       bool
}

func newFmtCommand(g *globalFlags) *cobra.Command {
	j := &formatJob{global: g}
	command := &cobra.Command{
		Use:   "fmt [paths]",
		Short: "Format source files",
		Long: `Format source files, and print the result unless a flag says otherwise.

A path means every .sfn file under it, and - means standard input. With no path,
the input is the workspace or capsule around the current folder. A file that
does not parse is reported and left as it is.

The exit status is 1 if a path is missing, a file does not parse or --check
lists a file, and 2 for bad usage or a failed write.`,
		Example: `  sfnd fmt src/main.sfn
  sfnd fmt --write
  sfnd fmt --check src tests`,
		ValidArgsFunction: completeSources,
		RunE: func(_ *cobra.Command, paths []string) error {
			if err := j.run(paths); err != nil || !j.failed {
				return err
			}
			return exitStatus(1)
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&j.write, "write", "w", false, "rewrite the files that would change")
	flags.BoolVar(&j.check, "check", false, "list the files that would change, and fail if there are any")
	flags.StringArrayVar(&j.inputs.exclude, "exclude", nil, "leave out files and folders that match `GLOB` (repeatable)")
	command.MarkFlagsMutuallyExclusive("write", "check")
	return command
}

func (j *formatJob) run(paths []string) error {
	if slices.Contains(paths, "-") {
		return j.standardInput(len(paths))
	}
	for _, path := range paths {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			j.fail("error: path not found: " + path)
		}
	}
	if j.failed {
		return nil
	}
	options, err := j.inputs.options(j.global, paths)
	if err != nil {
		return err
	}
	inputs := workspace.New(options, runtime.Files, nil, func(string) {}).Inputs()
	sources, name := slices.Concat(inputs.Sources, inputs.Helpers), speller(paths)
	if len(sources) == 0 {
		j.fail("sfnd: no .sfn files found")
	}
	for _, folder := range slices.Sorted(maps.Keys(inputs.Unreadable)) {
		err = errors.Join(err, j.report(name(folder), "", inputs.Unreadable[folder]))
	}
	if err != nil {
		return err
	}
	paceForStreaming()
	var pending []chan func() error
	var workers errgroup.Group
	workers.SetLimit(goruntime.GOMAXPROCS(0))
	for i := range sources {
		for next := len(pending); next < min(i+filesAhead, len(sources)); next++ {
			source, done := sources[next], make(chan func() error, 1)
			pending = append(pending, done)
			workers.Go(func() error {
				done <- j.prepareFile(source.Path, name(source.Name))
				return nil
			})
		}
		if err := (<-pending[i])(); err != nil {
			return err
		}
	}
	return nil
}

// filesAhead bounds the formatted files that wait for their turn to be written.
const filesAhead = 16

func (j *formatJob) prepareFile(path, name string) (finish func() error) {
	text, exists := workspace.Read(runtime.Files, path)
	switch {
	case text.Problem != nil:
		return func() error { return j.report(name, "", *text.Problem) }
	case !exists:
		return func() error { return nil }
	}
	formatted, err := format.Source(text.Content)
	return func() error { return j.finish(path, name, text.Content, formatted, err) }
}

func (j *formatJob) standardInput(paths int) error {
	if j.write || paths > 1 {
		return errors.New("standard input goes with no other path, and cannot be rewritten")
	}
	text, err := io.ReadAll(io.LimitReader(os.Stdin, syntax.MaxFileSize+1))
	if err != nil {
		return err
	}
	formatted, err := format.Source(string(text))
	return j.finish("", "<stdin>", string(text), formatted, err)
}

// finish acts on what the formatter made of a text.
func (j *formatJob) finish(path, name, text, formatted string, err error) error {
	if broken, ok := errors.AsType[*format.SyntaxError](err); ok {
		return j.report(name, text, broken.Diagnostics...)
	}
	switch {
	case !j.check && !j.write:
		_, err = os.Stdout.WriteString(formatted)
	case formatted == text:
	case j.write:
		err = atomicfile.Replace(path, []byte(formatted))
	default:
		j.failed = true
		_, err = fmt.Println(render.Printable(name))
	}
	return err
}

func (j *formatJob) report(name, text string, findings ...diagnostics.Diagnostic) error {
	j.failed = true
	report := render.Report{
		Files:  []render.File{{Path: name, Diagnostics: findings}},
		Source: func(string) string { return text },
		Name:   func(string) string { return name },
	}
	return report.Write(os.Stderr, render.Text, j.global.colored(os.Stderr))
}

func (j *formatJob) fail(message string) {
	j.failed = true
	fmt.Fprintln(os.Stderr, render.Printable(message))
}
