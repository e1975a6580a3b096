package testrun

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sfnd-dev/sfnd/internal/clang"
)

// fileRun takes one file through its hooks and tests.
type fileRun struct {
	file    *File
	pending []int // the tests that have no result yet
	options Options
	results chan Result

	// These may be read once results is closed.
	executable clang.Executable
	duration   time.Duration
}

func newFileRun(file *File, tests []int, options Options) *fileRun {
	// There is room for every result, so a file never waits for the files before it to be reported.
	const mostPerTest = 7 // itself, four hooks, and the start and exit of its process
	return &fileRun{file: file, pending: tests, options: options, results: make(chan Result, mostPerTest*len(tests))}
}

func (r *fileRun) execute(ctx context.Context) {
	defer close(r.results)
	if err := r.attempt(ctx); err != nil {
		r.settleRest(Result{Status: Fail, Message: err.Error()})
	}
}

func (r *fileRun) attempt(ctx context.Context) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if r.executable, err = r.file.Link(ctx); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(r.options.Scratch, "sfnd-test-")
	if err != nil {
		return err
	}
	if !r.options.KeepScratch {
		defer os.RemoveAll(scratch)
	}
	environment := append(slices.Clip(r.options.Environment), "SAILFIN_TEST_SCRATCH="+scratch)

	started := time.Now()
	defer func() { r.duration = time.Since(started) }()
	for len(r.pending) > 0 && ctx.Err() == nil {
		child, err := startChild(ctx, r.executable.Path, environment, r.options.Timeout)
		if err != nil {
			return err
		}
		if r.file.Whole {
			r.settle(child.finish())
		} else {
			r.drive(child)
		}
		child.close()
	}
	return nil
}

// drive runs pending tests until none is left or the process dies. It always settles at least one.
func (r *fileRun) drive(child *child) {
	start := child.await()
	if start.Status != Pass {
		start.Message = "before the first test: " + start.Message
		r.settleRest(start)
		return
	}
	r.reportHook("start", "", start)
	if setup, ok := r.setUp(child, "before_all"); !ok {
		r.settleRest(setup)
		return
	}
	for len(r.pending) > 0 && !child.dead {
		r.runNext(child)
	}
	if !child.dead {
		r.reportHook("after_all", "", r.runHook(child, "after_all"))
	}
	if !child.dead {
		r.reportHook("exit", "", child.finish()) // where sanitizers and the heap check give their verdict
	}
}

func (r *fileRun) runNext(child *child) {
	test := r.pending[0]
	result, ok := r.setUp(child, "before_each")
	if ok {
		result = child.run(test)
	}
	r.settle(result)
	if result.Status == Pass {
		r.reportHook("after_each", r.file.Blocks[test].Name, r.runHook(child, "after_each"))
	}
}

// setUp runs a hook that precedes tests. If it does not pass, its result is theirs.
func (r *fileRun) setUp(child *child, hook string) (result Result, ok bool) {
	result = r.runHook(child, hook)
	switch result.Status {
	case Pass:
		r.reportHook(hook, "", result)
	case Fail:
		result.Message = fmt.Sprintf("hook %s failed: %s", hook, result.Message)
	}
	return result, result.Status == Pass
}

func (r *fileRun) runHook(child *child, hook string) Result {
	index := slices.IndexFunc(r.file.Blocks, func(block Block) bool { return block.Hook == hook })
	if index < 0 {
		return Result{Status: Pass}
	}
	result := child.run(index)
	result.Block = r.file.Blocks[index]
	return result
}

func (r *fileRun) reportHook(hook, after string, result Result) {
	result.Block.Hook, result.After = hook, after
	r.report(result)
}

func (r *fileRun) report(result Result) {
	if result.File = r.file; result.Assertion.File != "" {
		result.Assertion.File = r.options.Name(result.Assertion.File)
	}
	r.results <- result
}

// settle gives the next pending test its result.
func (r *fileRun) settle(result Result) {
	result.Block, r.pending = r.file.Blocks[r.pending[0]], r.pending[1:]
	r.report(result)
}

func (r *fileRun) settleRest(result Result) {
	for len(r.pending) > 0 {
		r.settle(result)
		result.Output, result.Duration = "", 0
	}
}
