package driver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/sfnd-dev/sfnd/driver/testrun"
	"github.com/sfnd-dev/sfnd/internal/cache"
	"github.com/sfnd-dev/sfnd/internal/process"
)

// background is at most one piece of work, which can be stopped.
type background struct {
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (b *background) start(ctx context.Context, work func(context.Context)) {
	ctx, b.cancel = context.WithCancel(ctx)
	b.running.Go(func() { work(ctx) })
}

// Stop ends the work and its processes, and waits for that.
func (b *background) Stop() {
	if b.cancel != nil {
		b.cancel()
	}
	b.running.Wait()
}

// TestRepeater runs test files in the background, each again only when it has changed. The zero value is ready.
type TestRepeater struct {
	background
	wanted   map[string]string // each file's state at the last update
	finished map[string]string // and at its last whole run
}

// Update starts the files that have yet to finish in their present state, in place of any run in progress. It
// reports whether any file has changed; if none has, that run goes on.
func (r *TestRepeater) Update(ctx context.Context, files []*testrun.File, options testrun.Options, reporter testrun.Reporter) bool {
	wanted := map[string]string{}
	for _, file := range files {
		wanted[file.Path] = file.State
	}
	if r.wanted != nil && maps.Equal(wanted, r.wanted) {
		return false
	}
	r.Stop()
	finished := map[string]string{}
	for path, state := range r.finished {
		if wanted[path] == state {
			finished[path] = state
		}
	}
	r.wanted, r.finished = wanted, finished
	due := slices.DeleteFunc(slices.Clone(files), func(file *testrun.File) bool { return finished[file.Path] == file.State })
	r.start(ctx, func(ctx context.Context) {
		_, _ = testrun.Run(ctx, due, options, finishRecorder{reporter, finished}) // it fails only when stopped
	})
	return true
}

type finishRecorder struct {
	testrun.Reporter
	finished map[string]string
}

func (r finishRecorder) FileDone(file *testrun.File, tally testrun.Tally) {
	r.finished[file.Path] = file.State
	r.Reporter.FileDone(file, tally)
}

// gracePeriod is how long a program has between being asked to end and being killed.
const gracePeriod = 2 * time.Second

// Restarter keeps the latest version of a program running.
type Restarter struct {
	Note func(string) // is told when the program starts and ends
	background
	current cache.Key
}

// Update replaces the program if it has changed. The old one runs on until the new one has been linked.
func (r *Restarter) Update(ctx context.Context, program *Program, argv []string) error {
	if program.Key() == r.current {
		r.Note("the program is unchanged")
		return nil
	}
	executable, err := program.Link(ctx)
	if err != nil {
		return err
	}
	r.Stop()
	r.current = program.Key()
	r.start(ctx, func(ctx context.Context) {
		r.Note("starting " + argv[0])
		if err := runUntilStopped(ctx, executable.Path, argv); ctx.Err() == nil {
			r.Note(fmt.Sprintf("%s ended with %v; waiting for a change", argv[0], cmp.Or[any](err, "exit status 0")))
		}
	})
	return nil
}

func runUntilStopped(ctx context.Context, path string, argv []string) error {
	command := exec.CommandContext(ctx, path)
	command.Args, command.Stdout, command.Stderr = argv, os.Stdout, os.Stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = gracePeriod
	group, err := process.Start(command)
	if err != nil {
		return err
	}
	defer group.Kill()
	return command.Wait()
}
