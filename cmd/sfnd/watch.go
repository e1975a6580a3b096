package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/watch"
)

// maxNamedRebuilds is how many rebuilt modules a text report names before it only counts them.
const maxNamedRebuilds = 5

func newWatchCommand(g *globalFlags) *cobra.Command {
	j := &job{global: g}
	programs := &programWatch{compilation: compilation{global: g}}
	options := watch.Options{Warn: func(err error) { fmt.Fprintln(os.Stderr, "sfnd:", err) }}
	command := &cobra.Command{
		Use:   "watch [paths]",
		Short: "Run the whole pipeline again on each change",
		Long: `Run the whole pipeline, then again on each change, for only the modules that
the change affects. Each report covers the whole input.

With --json, each report is one line, whose field "rebuilt" lists the paths redone.`,
		Example: `  sfnd watch
  sfnd watch src --out build/ir
  sfnd watch --test      # rerun the tests that a change can affect
  sfnd watch --run serve.sfn -- --port 8080
  sfnd watch --poll      # on a network disk or a container mount`,
		RunE: func(command *cobra.Command, paths []string) error {
			if options.Poll < 0 {
				return errors.New("--poll must be a positive interval")
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			if programs.wanted() {
				return programs.watch(ctx, j, paths, options)
			}
			return j.watch(ctx, paths, options)
		},
	}
	j.register(command)
	j.registerLowering(command)
	programs.register(command)
	command.Flags().DurationVar(&options.Poll, "poll", 0, "look for changes every `INTERVAL` rather than wait for events")
	command.Flags().Lookup("poll").NoOptDefVal = watch.DefaultPoll.String()
	return command
}

func (j *job) watch(ctx context.Context, paths []string, options watch.Options) error {
	if err := j.start(paths); err != nil {
		return j.findings.finish(j.global, &render.Report{Failure: err})
	}
	// What a superseded rebuild finished is reported with the next one.
	redone, due := map[string]bool{}, true
	return j.engine.Loop(ctx, options, func(snapshot *incremental.Snapshot) error {
		start := time.Now()
		delta, err := j.refresh(ctx, snapshot, incremental.Pass{Interruptible: true})
		for _, file := range delta.Redone {
			redone[file.Path] = file.IsSource()
		}
		for _, path := range delta.Removed {
			delete(redone, path)
		}
		due = due || len(delta.Redone)+len(delta.Rewarned)+len(delta.Removed) > 0
		if ctx.Err() != nil || errors.Is(err, incremental.ErrSuperseded) || !due && err == nil {
			return err
		}
		report := j.findings.report(snapshot, snapshot.Reported(), paths, start)
		report.Failure, report.Rebuilt = err, []string{}
		for _, path := range slices.Sorted(maps.Keys(redone)) {
			if redone[path] {
				report.Rebuilt = append(report.Rebuilt, path)
			}
		}
		clear(redone)
		due = false
		return j.printRebuild(report)
	})
}

func (j *job) printRebuild(report *render.Report) error {
	if j.findings.format == render.Text && !j.findings.quiet {
		what := fmt.Sprintf("%d modules", len(report.Rebuilt))
		if n := len(report.Rebuilt); n > 0 && n <= maxNamedRebuilds {
			names := make([]string, n)
			for i, path := range report.Rebuilt {
				names[i] = render.Printable(report.Name(path))
			}
			what = strings.Join(names, ", ")
		}
		fmt.Fprintf(os.Stderr, "[%s] rebuilt %s in %v\n", time.Now().Format(time.TimeOnly), what, report.Duration.Round(100*time.Microsecond))
	}
	if report.Failure != nil {
		fmt.Fprintln(os.Stderr, "sfnd:", render.Printable(report.Failure.Error()))
	}
	return j.findings.print(j.global, report)
}
