package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/driver"
	"github.com/sfnd-dev/sfnd/incremental"
)

type runJob struct {
	*compilation
	capsule   string
	arguments []string
}

func newRunCommand(g *globalFlags) *cobra.Command {
	j := &runJob{compilation: &compilation{global: g}}
	command := &cobra.Command{
		Use:   "run [FILE] [-- ARGUMENTS]",
		Short: "Compile a program and run it",
		Long: `Compile a program through clang and run it. With no file, run the binary capsule
around the current folder. The exit status is the program's.

Put -- before the program's arguments if any starts with a dash.`,
		Example: `  sfnd run hello.sfn
  sfnd run -O0 count.sfn notes.txt
  sfnd run -- --verbose`,
		RunE: func(command *cobra.Command, args []string) error {
			return j.explained(j.run(command.Context(), args))
		},
	}
	j.register(command)
	command.Flags().StringVarP(&j.capsule, "capsule", "p", "", "run the capsule at `PATH`, a folder or a manifest")
	return command
}

// startWith tells the program's path from its arguments.
func (j *runJob) startWith(args []string) error {
	var paths []string
	if j.capsule != "" {
		paths = []string{j.capsule}
	} else if len(args) > 0 && j.command.ArgsLenAtDash() != 0 {
		paths, args = args[:1:1], args[1:]
	}
	j.arguments = args
	return j.start(paths)
}

func (j *runJob) run(ctx context.Context, args []string) error {
	if err := j.startWith(args); err != nil {
		return err
	}
	snapshot := j.engine.Snapshot()
	defer snapshot.Release()
	program, argv, err := j.program(ctx, snapshot)
	if err != nil {
		return err
	}
	executable, err := program.Link(ctx)
	if err != nil {
		return err
	}
	// The program takes this process's place, so its signals and status need no passing on.
	return fmt.Errorf("cannot start the program: %w", syscall.Exec(executable.Path, argv, os.Environ()))
}

// program lowers the program, and returns it with its name and arguments.
func (j *runJob) program(ctx context.Context, snapshot *incremental.Snapshot) (*driver.Program, []string, error) {
	product, err := driver.Runnable(snapshot, subject(j.paths))
	if err != nil {
		return nil, nil, j.blameManifests(snapshot, err)
	}
	if clean, err := j.lower(ctx, snapshot, []*incremental.File{product.Entry}); !clean || err != nil {
		return nil, nil, cmp.Or[error](err, statusErrors)
	}
	program, err := j.builder.Program(snapshot, product.Entry)
	return program, append([]string{product.Name}, j.arguments...), err
}
