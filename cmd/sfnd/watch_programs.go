package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/driver"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/watch"
)

// programWatch is `watch --test` and `watch --run`.
type programWatch struct {
	test, run bool
	compilation
	tests testJob
}

func (w *programWatch) register(command *cobra.Command) {
	w.compilation.register(command)
	w.tests.compilation = &w.compilation
	w.tests.registerTesting(command)
	command.Flags().BoolVar(&w.test, "test", false, "rerun the tests that each change can affect")
	command.Flags().BoolVar(&w.run, "run", false, "restart the program after each change")
	for _, flag := range []string{"run", "out", "format", "runtime"} {
		command.MarkFlagsMutuallyExclusive("test", flag)
	}
	for _, flag := range []string{"out", "format", "runtime", "json"} {
		command.MarkFlagsMutuallyExclusive("run", flag)
	}
}

func (w *programWatch) wanted() bool { return w.test || w.run }

// watch takes the flags that plain watching has too from its job.
func (w *programWatch) watch(ctx context.Context, shared *job, args []string, options watch.Options) error {
	w.inputs, w.tests.json = shared.inputs, shared.findings.json
	if w.test {
		return w.watchTests(ctx, args, options)
	}
	return w.watchProgram(ctx, args, options)
}

func (w *programWatch) watchTests(ctx context.Context, paths []string, options watch.Options) error {
	if err := w.tests.startWith(paths); err != nil {
		return err
	}
	var repeater driver.TestRepeater
	defer repeater.Stop()
	return w.engine.Loop(ctx, options, func(snapshot *incremental.Snapshot) error {
		files, _, err := w.tests.suite(ctx, snapshot)
		if err == nil && !repeater.Update(ctx, files, w.tests.run, w.tests.reporter()) {
			note("no test is affected")
		}
		return w.survivable(err)
	})
}

func (w *programWatch) watchProgram(ctx context.Context, args []string, options watch.Options) error {
	j := &runJob{compilation: &w.compilation}
	if err := j.startWith(args); err != nil {
		return err
	}
	restarter := driver.Restarter{Note: note}
	defer restarter.Stop()
	return w.engine.Loop(ctx, options, func(snapshot *incremental.Snapshot) error {
		program, argv, err := j.program(ctx, snapshot)
		if err == nil {
			err = restarter.Update(ctx, program, argv)
		}
		return w.survivable(err)
	})
}

// survivable prints an error that a later change may mend, and returns one that ends the watch.
func (w *programWatch) survivable(err error) error {
	if err == nil || w.builder == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if err = w.explained(err); errors.Is(err, statusErrors) {
		note("waiting for a change")
	} else {
		note(err.Error())
	}
	return nil
}

func note(text string) {
	fmt.Fprintf(os.Stderr, "[%s] %s\n", time.Now().Format(time.TimeOnly), render.Printable(text))
}
