package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/driver"
	"github.com/sfnd-dev/sfnd/incremental"
)

// statusErrors is for faults in the user's code.
const statusErrors = exitStatus(1)

// compilation is what the commands that go through clang share.
type compilation struct {
	global  *globalFlags
	inputs  inputFlags
	options driver.Options
	command *cobra.Command

	paths    []string
	engine   *incremental.Engine
	builder  *driver.Builder
	progress *progress
}

func (c *compilation) register(command *cobra.Command) {
	c.command = command
	flags := command.Flags()
	flags.IntVarP(&c.options.Optimize, "optimize", "O", 2, "optimise at `LEVEL` 0, 1 or 2; with -g the default is 0")
	flags.BoolVarP(&c.options.Debug, "debug", "g", false, "add debug information")
	flags.StringVar(&c.options.Sanitizer, "sanitize", "", "build with a sanitizer of `KIND` address or thread")
	flags.StringSliceVar(&c.options.Oracles, "oracle", nil, "check the memory model by `MODE`: rc, heap or malloc (repeatable)")
	if flags.Lookup("skip-toolchain-check") == nil {
		flags.Bool("skip-toolchain-check", false, "accepted as sfn does; sfnd never refuses a toolchain pin")
	}
	completeWith(command, "sanitize", driver.Sanitizers...)
	completeWith(command, "oracle", driver.Oracles...)
	command.ValidArgsFunction = completeSources
}

// start makes an engine for some paths, or for the project around the current folder.
func (c *compilation) start(paths []string) error {
	if c.options.Debug && !c.command.Flags().Changed("optimize") {
		c.options.Optimize = 0
	}
	c.progress = newProgress()
	c.options.Progress = c.progress.update
	options, err := c.inputs.options(c.global, paths)
	options.Linked = true
	c.paths, c.engine = paths, incremental.New(options)
	return err
}

// lower lowers some files and what they import, prints the errors, and reports whether there were none.
func (c *compilation) lower(ctx context.Context, snapshot *incremental.Snapshot, roots []*incremental.File) (clean bool, err error) {
	if c.builder == nil {
		if c.builder, err = driver.New(snapshot, c.options); err != nil {
			return false, err
		}
		if name := driver.ForeignRuntime(snapshot, roots); name != "" {
			fmt.Fprintf(os.Stderr, "sfnd: linking sfnd's runtime instead of the workspace's `%s`\n", render.Printable(name))
		}
	}
	err = c.builder.Lower(ctx, snapshot, roots)
	c.progress.erase()
	if err != nil {
		return false, err
	}
	return c.printErrors(snapshot, roots)
}

func (c *compilation) printErrors(snapshot *incremental.Snapshot, roots []*incremental.File) (clean bool, err error) {
	report := &render.Report{Files: driver.Errors(snapshot, roots), Name: speller(c.paths), Source: snapshot.Text}
	return report.Files == nil, report.Write(os.Stderr, render.Text, c.global.colored(os.Stderr))
}

// blameManifests returns why there is nothing to build: a broken manifest if there is one, else the given cause.
func (c *compilation) blameManifests(snapshot *incremental.Snapshot, cause error) error {
	if clean, err := c.printErrors(snapshot, nil); !clean {
		return cmp.Or[error](err, statusErrors)
	}
	return cause
}

// explained prints a fault in the user's code and turns it into an exit status. Other errors pass.
func (c *compilation) explained(err error) error {
	fault, ok := errors.AsType[*driver.SourceError](err)
	if !ok {
		return err
	}
	if fault.Findings != nil {
		fault.Findings.Name = speller(c.paths)
		if err := fault.Findings.Write(os.Stderr, render.Text, c.global.colored(os.Stderr)); err != nil {
			return err
		}
	}
	fmt.Fprintln(os.Stderr, "sfnd:", render.Printable(fault.Message))
	return statusErrors
}
