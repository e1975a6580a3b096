// Package testrun runs compiled test files and reports their results.
//
// Each file is one process that runs a block whenever it is asked (runtime/sfn/testing.sfn). Order, hooks and time
// limits are decided here, so a crash or a hang costs one test, and the rest run in a new process.
package testrun

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sfnd-dev/sfnd/internal/clang"
)

// Block is a test or a hook.
type Block struct {
	Hook    string // "before_all", "before_each", "after_each" or "after_all"; empty for a test
	Name    string
	Line    int
	Tags    []string
	Effects []string
}

// File is a test file.
type File struct {
	Path   string  // as shown to the user
	Blocks []Block // in source order
	// Whole marks a file that has a `main` and no blocks. Its one entry in Blocks stands for a run of the program.
	Whole bool
	Link  func(context.Context) (clang.Executable, error)
	State string // changes whenever the results may
}

// Filter selects tests. Its zero value selects all.
type Filter struct {
	Name  string // part of the name
	Exact bool   // Name is the whole name
	Tag   string
}

// String spells the filter as flags.
func (f Filter) String() string {
	var flags []string
	if f.Name != "" {
		flags = append(flags, fmt.Sprintf("-k %q", f.Name))
	}
	if f.Tag != "" {
		flags = append(flags, fmt.Sprintf("--tag %q", f.Tag))
	}
	return strings.Join(flags, " ")
}

func (f Filter) selects(block Block) bool {
	return block.Hook == "" && strings.Contains(block.Name, f.Name) && (!f.Exact || block.Name == f.Name) &&
		(f.Tag == "" || slices.Contains(block.Tags, f.Tag))
}

// selected returns the indexes of a file's selected tests.
func (f Filter) selected(file *File) []int {
	var tests []int
	for i, block := range file.Blocks {
		if f.selects(block) {
			tests = append(tests, i)
		}
	}
	return tests
}

// Count is how many tests of the files the filter selects.
func (f Filter) Count(files []*File) (tests int) {
	for _, file := range files {
		tests += len(f.selected(file))
	}
	return tests
}

// Options control a run.
type Options struct {
	Filter      Filter
	Jobs        int           // files at once
	Timeout     time.Duration // for each test or hook
	Environment []string
	Name        func(path string) string // spells a source file for the user
	Scratch     string                   // each file gets a new folder under it; empty for the system's temporary folder
	KeepScratch bool
}

// Status is how a block ended.
type Status string

// The statuses, as the JSON events spell them.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	Skip Status = "skip"
)

// Result is the outcome of a test or a hook. The end of a file's process counts as the hook "exit".
type Result struct {
	File      *File
	Block     Block
	After     string // for after_each, the test that it followed
	Status    Status
	Message   string // why it failed or was skipped
	Assertion Place  // of the `assert` that failed, if one did
	Output    string // what it printed, on both streams
	Duration  time.Duration
}

// Tally counts results.
type Tally struct {
	Passed, Failed, Skipped int
	FailedHooks             int
	CacheHits, CacheMisses  int
	Duration                time.Duration
}

// OK reports whether nothing failed.
func (t Tally) OK() bool { return t.Failed+t.FailedHooks == 0 }

func (t *Tally) count(result Result) {
	switch {
	case result.Block.Hook != "":
		if result.Status == Fail {
			t.FailedHooks++
		}
	case result.Status == Pass:
		t.Passed++
	case result.Status == Skip:
		t.Skipped++
	default:
		t.Failed++
	}
}

// Reporter is told of a run's progress from one goroutine, in file order.
type Reporter interface {
	Start(tests int)
	Result(Result)
	FileDone(*File, Tally)
	Done(Tally)
}

// Run runs the selected tests. If the context ends first, it stops them and returns the context's error.
func Run(ctx context.Context, files []*File, options Options, reporter Reporter) (Tally, error) {
	started := time.Now()
	var runs []*fileRun
	for _, file := range files {
		if tests := options.Filter.selected(file); len(tests) > 0 {
			runs = append(runs, newFileRun(file, tests, options))
		}
	}
	reporter.Start(options.Filter.Count(files))
	go func() {
		var workers errgroup.Group
		workers.SetLimit(options.Jobs)
		for _, run := range runs {
			workers.Go(func() error { run.execute(ctx); return nil })
		}
	}()

	var total Tally
	for _, run := range runs {
		var tally Tally
		for result := range run.results {
			if ctx.Err() == nil {
				tally.count(result)
				total.count(result)
				reporter.Result(result)
			}
		}
		if ctx.Err() != nil {
			continue
		}
		if run.executable.Cached {
			total.CacheHits++
		} else if run.executable.Path != "" {
			total.CacheMisses++
		}
		tally.Duration = run.duration
		reporter.FileDone(run.file, tally)
	}
	if ctx.Err() != nil {
		return total, ctx.Err()
	}
	total.Duration = time.Since(started)
	reporter.Done(total)
	return total, nil
}
