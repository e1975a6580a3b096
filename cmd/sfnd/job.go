package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
)

// job is the main job, which `check`, `--once` and `watch` share.
type job struct {
	global   *globalFlags
	inputs   inputFlags
	findings findingFlags
	stats    bool
	fix      bool
	lower    bool
	out      outputs

	paths  []string
	engine *incremental.Engine
}

func (j *job) register(command *cobra.Command) {
	j.inputs.register(command)
	j.findings.register(command)
	command.Flags().BoolVar(&j.stats, "stats", false, "show time and arena use per phase")
}

// registerLowering makes the job go on to LLVM text.
func (j *job) registerLowering(command *cobra.Command) {
	j.lower = true
	command.Flags().StringVar(&j.out.dir, "out", "", "write a .ll file per module under `DIR`")
	_ = command.MarkFlagDirname("out")
}

// addOnce gives the root command its --once job.
func addOnce(root *cobra.Command, g *globalFlags) {
	j := &job{global: g}
	once := root.Flags().Bool("once", false, "run the whole pipeline once, down to LLVM text")
	j.register(root)
	j.registerLowering(root)
	root.Args = cobra.ArbitraryArgs
	root.SuggestionsMinimumDistance = 2
	root.RunE = func(command *cobra.Command, paths []string) error {
		switch {
		case *once:
			return j.runOnce(command.Context(), paths)
		case len(paths) == 0 && command.Flags().NFlag() == 0:
			return command.Help()
		case len(paths) == 0:
			return errors.New("name a command, or add --once (see `sfnd --help`)")
		}
		if _, err := os.Stat(paths[0]); err == nil {
			return fmt.Errorf("say what to do with %[1]s: `sfnd check %[1]s`, `sfnd run %[1]s` or `sfnd --once %[1]s`", paths[0])
		}
		if near := command.SuggestionsFor(paths[0]); len(near) > 0 {
			return fmt.Errorf("unknown command %q; did you mean `sfnd %s`?", paths[0], near[0])
		}
		return fmt.Errorf("unknown command %q (see `sfnd --help`)", paths[0])
	}
}

func (j *job) start(paths []string) error {
	if err := j.findings.prepare(); err != nil {
		return err
	}
	options, err := j.inputs.options(j.global, paths)
	j.paths, j.engine = paths, incremental.New(options)
	return err
}

func (j *job) runOnce(ctx context.Context, paths []string) error {
	start := time.Now()
	err := j.start(paths)
	if err == nil && j.fix {
		err = j.applyFixes(ctx)
	}
	if err != nil {
		return j.findings.finish(j.global, &render.Report{Failure: err})
	}
	snapshot := j.engine.Snapshot()
	defer snapshot.Release()
	_, err = j.refresh(ctx, snapshot, incremental.Pass{Loaded: paceForOneRun()})
	report := j.findings.report(snapshot, snapshot.Reported(), paths, start)
	report.Failure = err
	return j.findings.finish(j.global, report)
}

// refresh redoes what is stale, and keeps --out in step.
func (j *job) refresh(ctx context.Context, snapshot *incremental.Snapshot, pass incremental.Pass) (incremental.Delta, error) {
	progress := newProgress()
	pass.Progress = progress.update
	if j.stats {
		pass.Stats = &incremental.Stats{}
	}
	if j.lower {
		pass.LLVM.Target = j.global.target
		pass.Emit = j.out.writer(snapshot, j.paths)
	}
	delta, err := snapshot.Refresh(ctx, pass)
	progress.erase()
	if fault, ok := errors.AsType[*incremental.InternalError](err); ok {
		_, _ = os.Stderr.Write(fault.Stack)
	}
	j.out.removeStale(delta)
	if j.stats && len(delta.Redone) > 0 {
		pass.Stats.Write(os.Stderr)
	}
	return delta, err
}
