package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/atomicfile"
)

func newCheckCommand(g *globalFlags) *cobra.Command {
	j := &job{global: g}
	command := &cobra.Command{
		Use:   "check [paths]",
		Short: "Check syntax, types, effects and ownership",
		Long: `Check syntax, types, effects and ownership, without making IR.

A path means every .sfn file under it. With no path, the input is the workspace
or capsule around the current folder, else the files under it.

The exit status is 0 if there are no errors, 1 for errors or no sources, and 2
for bad usage or a failure of sfnd.`,
		Example: `  sfnd check
  sfnd check src/main.sfn --fix
  sfnd check --format github --deny-warnings`,
		RunE: func(command *cobra.Command, paths []string) error { return j.runOnce(command.Context(), paths) },
	}
	j.register(command)
	command.Flags().BoolVar(&j.fix, "fix", false, "rewrite files with the fixes that need no choice")
	return command
}

// applyFixes writes the fixes of the input, so that the next snapshot reads them.
func (j *job) applyFixes(ctx context.Context) error {
	fixed, err := j.engine.Fix(ctx, j.findings.policy)
	for _, file := range fixed {
		if err == nil {
			err = writeFix(file)
		}
		j.engine.CloseBuffer(file.Path)
	}
	return err
}

func writeFix(file incremental.Fixed) error {
	if now, err := os.ReadFile(file.Path); err != nil || string(now) != file.Before {
		return fmt.Errorf("%s changed during the check, so it was not fixed", file.Path)
	}
	if err := atomicfile.Replace(file.Path, []byte(file.After)); err != nil {
		return err
	}
	name := file.Path
	if here, err := os.Getwd(); err == nil {
		if rest, err := filepath.Rel(here, name); err == nil && filepath.IsLocal(rest) {
			name = rest
		}
	}
	fmt.Fprintf(os.Stderr, "fixed %d in %s\n", file.Count, render.Printable(name))
	return nil
}
