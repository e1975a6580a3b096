package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/driver"
	"github.com/sfnd-dev/sfnd/driver/testrun"
	"github.com/sfnd-dev/sfnd/incremental"
)

type testJob struct {
	*compilation
	run             testrun.Options
	seconds         float64
	shard           shard
	slowest         int
	json, verbose   bool
	updateSnapshots bool
}

func newTestCommand(g *globalFlags) *cobra.Command {
	j := &testJob{compilation: &compilation{global: g}}
	var noCache bool
	command := &cobra.Command{
		Use:   "test [paths]",
		Short: "Run the tests of *_test.sfn files",
		Long: `Run the test blocks of every *_test.sfn file under the paths, or in the project
around the current folder. A crash or a hang fails one test, and the rest still run.`,
		Example: `  sfnd test
  sfnd test tests/parser_test.sfn -k "empty input"
  sfnd test --sanitize address --shard 1/4`,
		RunE: func(command *cobra.Command, paths []string) (err error) {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			if noCache {
				if j.options.Cache, err = os.MkdirTemp("", "sfnd-cache-"); err != nil {
					return err
				}
				defer os.RemoveAll(j.options.Cache)
			}
			if err = j.test(ctx, paths); ctx.Err() != nil {
				return errors.New("interrupted")
			}
			return err
		},
	}
	j.register(command)
	j.registerTesting(command)
	flags := command.Flags()
	flags.BoolVar(&j.json, "json", false, "print one JSON event a line")
	flags.BoolVar(&noCache, "no-test-cache", false, "compile everything afresh")
	flags.Var(&j.shard, "shard", "run only the `I/N`th share of the files")
	flags.StringArrayVar(&j.inputs.exclude, "exclude", nil, "leave out files and folders that match `GLOB` (repeatable)")
	return command
}

// registerTesting adds the flags that `watch --test` has too.
func (j *testJob) registerTesting(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&j.run.Filter.Name, "filter", "k", "", "run only tests whose name contains `TEXT`")
	flags.BoolVar(&j.run.Filter.Exact, "exact", false, "-k gives a test's whole name")
	flags.StringVar(&j.run.Filter.Tag, "tag", "", "run only tests marked @tag(\"`TAG`\")")
	flags.IntVarP(&j.run.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run `N` test files at once; also $SAILFIN_TEST_JOBS")
	flags.Float64Var(&j.seconds, "timeout", 900, "fail a test after `SECONDS`; also $SAILFIN_TEST_TIMEOUT")
	flags.IntVar(&j.slowest, "slowest", 5, "list the `N` slowest test files")
	flags.BoolVarP(&j.verbose, "verbose", "v", false, "name passing tests too")
	flags.BoolVar(&j.updateSnapshots, "update-snapshots", false, "have tests rewrite their snapshots")
}

// startWith works out what the flags and the environment mean together.
func (j *testJob) startWith(paths []string) error {
	flags := j.command.Flags()
	for flag, variable := range map[string]string{"jobs": "SAILFIN_TEST_JOBS", "timeout": "SAILFIN_TEST_TIMEOUT"} {
		if value := os.Getenv(variable); value != "" && !flags.Changed(flag) && flags.Set(flag, value) != nil {
			return fmt.Errorf("%s=%s is not a number", variable, value)
		}
	}
	const mostSeconds = 1e9 // a Duration holds little more
	if j.run.Jobs < 1 || !(j.seconds > 0) || j.slowest < 0 {
		return errors.New("--jobs and --timeout must be above 0, and --slowest at least 0")
	}
	j.run.Timeout = time.Duration(min(j.seconds, mostSeconds) * float64(time.Second))
	j.run.Scratch, j.run.KeepScratch = os.Getenv("SAILFIN_TEST_SCRATCH"), os.Getenv("SAILFIN_TEST_KEEP_SCRATCH") != ""

	j.run.Name = speller(paths)

	self, err := os.Executable()
	if err != nil {
		return err
	}
	j.run.Environment = append(os.Environ(), "SAILFIN_BIN="+cmp.Or(os.Getenv("SAILFIN_BIN"), self))
	if j.updateSnapshots {
		j.run.Environment = append(j.run.Environment, "SAILFIN_UPDATE_SNAPSHOTS=1")
	}
	return j.start(paths)
}

func (j *testJob) test(ctx context.Context, paths []string) error {
	if err := j.startWith(paths); err != nil {
		return err
	}
	snapshot := j.engine.Snapshot()
	defer snapshot.Release()
	files, clean, err := j.suite(ctx, snapshot)
	if err != nil {
		return err
	}
	tally, err := testrun.Run(ctx, files, j.run, j.reporter())
	if err == nil && (!clean || !tally.OK()) {
		return statusErrors
	}
	return err
}

// suite returns the test files, ready to run, and whether nothing is amiss so far.
func (j *testJob) suite(ctx context.Context, snapshot *incremental.Snapshot) (files []*testrun.File, clean bool, err error) {
	all, name, filter := driver.TestSources(snapshot, j.paths), namer(snapshot, j.paths), j.run.Filter
	var sources []*incremental.File
	matched := filter == testrun.Filter{}
	for i, source := range all {
		file := driver.TestFile(source, name(source.Path))
		selected := filter == testrun.Filter{} || filter.Count([]*testrun.File{file}) > 0
		if matched = matched || selected; selected && j.shard.holds(i) {
			sources, files = append(sources, source), append(files, file)
		}
	}
	switch {
	case all == nil:
		fmt.Fprintln(os.Stderr, "sfnd: no *_test.sfn files found")
		return nil, true, nil
	case !matched:
		fmt.Fprintln(os.Stderr, "sfnd: no test matches", filter)
		return nil, false, nil
	}
	if clean, err = j.lower(ctx, snapshot, sources); err != nil {
		return nil, false, err
	}
	for i, source := range sources {
		j.builder.Prepare(snapshot, source, files[i])
	}
	return files, clean, nil
}

func (j *testJob) reporter() testrun.Reporter {
	stdout := j.progress.above(os.Stdout)
	if j.json {
		return &testrun.JSONReporter{Out: stdout, Output: j.progress.above(os.Stderr)}
	}
	return &testrun.TextReporter{Out: stdout, Colour: j.global.colored(os.Stdout), Verbose: j.verbose, Slowest: j.slowest}
}

// shard is the flag value I/N. Its zero value holds every file.
type shard struct{ index, count int }

func (s *shard) holds(file int) bool { return s.count == 0 || file%s.count == s.index-1 }

func (s *shard) Set(value string) error {
	if _, err := fmt.Sscanf(value+"\n", "%d/%d\n", &s.index, &s.count); err != nil || s.index < 1 || s.index > s.count {
		return errors.New("write I/N, with I from 1 to N")
	}
	return nil
}

func (*shard) String() string { return "" }

func (*shard) Type() string { return "I/N" }
