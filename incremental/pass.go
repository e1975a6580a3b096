package incremental

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// ErrSuperseded ends an interruptible pass when a change is queued. What it finished is kept.
var ErrSuperseded = errors.New("superseded by a newer change")

// InternalError is a fault of sfnd's own in one module. Other modules are still done.
type InternalError struct {
	Path  string
	Cause any
	Stack []byte // of a panic
}

func (e *InternalError) Error() string {
	return fmt.Sprintf("internal error in %s: %v", e.Path, e.Cause)
}

// Pass says what to do with each module besides checking it. Its functions are
// called from several goroutines, and what they are given dies when they return.
type Pass struct {
	// Visit sees each checked module.
	Visit func(*Unit) error
	// Native gets the native IR of each module that has no errors.
	Native   func(*File, *native.Module) error
	Lowering lowering.Options
	// Emit gets the LLVM text of each module that has no errors.
	Emit func(*File, []byte) error
	LLVM llvm.Options
	// Loaded is told when a Refresh has read its input.
	Loaded func(inputs []*File)
	// Progress is told after each module.
	Progress func(done, total int)
	// Stats, if set, gathers time and arena use.
	Stats *Stats
	// Interruptible makes the pass end with ErrSuperseded once a change is queued.
	Interruptible bool
	// SkipChecked leaves out the files whose findings are current, as after Diagnose. They count as done.
	SkipChecked bool
	// Shed frees the outline of each closed file after its turn, for a process that stays.
	Shed bool
}

// Delta is what a Refresh changed.
type Delta struct {
	// Redone has the reported files whose findings are new, sorted by path.
	Redone []*File
	// Rewarned has the other files whose findings changed: an extern of theirs is declared elsewhere too.
	Rewarned []*File
	// Removed has the paths that are no longer reported on.
	Removed []string
}

// Refresh takes the inputs that are new or stale through a pass. Its delta holds even with an error.
func (s *Snapshot) Refresh(ctx context.Context, pass Pass) (Delta, error) {
	e := s.e
	e.refreshing.Lock()
	defer e.refreshing.Unlock()
	r := &run{Pass: pass, e: e, ctx: ctx}
	set, err := e.inputSet(r)
	if err != nil {
		return Delta{}, err
	}
	if pass.Loaded != nil {
		pass.Loaded(set.sources)
	}
	delta := e.adopt(set)
	done, err := r.process(slices.SortedFunc(maps.Keys(e.due), byPath))
	for _, f := range done {
		delete(e.due, f)
	}
	if len(e.due) == 0 {
		e.due = map[*File]bool{} // a map that was once large stays slow to walk
	}
	delta.Redone = append(delta.Redone, done...)
	slices.SortFunc(delta.Redone, byPath)
	for _, f := range s.relink(set) {
		if _, redone := slices.BinarySearchFunc(delta.Redone, f, byPath); !redone && !e.due[f] {
			delta.Rewarned = append(delta.Rewarned, f)
		}
	}
	return delta, err
}

// Each takes files through a pass, whether or not they are stale or input.
func (s *Snapshot) Each(ctx context.Context, files []*File, pass Pass) error {
	_, err := (&run{Pass: pass, e: s.e, ctx: ctx}).process(files)
	return err
}

// A run is a pass under way.
type run struct {
	Pass
	e   *Engine
	ctx context.Context
}

// plainRun is a run that nothing stops.
func (e *Engine) plainRun() *run { return &run{e: e, ctx: context.Background()} }

// each calls do on every file, until the run is to stop or a call fails.
func (r *run) each(files []*File, do func(*worker, *File) error) error {
	var once sync.Once
	var first error
	r.e.workers.each(len(files), func(w *worker, i int) bool {
		w.stats = r.Stats
		if r.Interruptible {
			runtime.Gosched() // or, with every core busy, the goroutine that reads a keystroke waits 10 ms for its turn
		}
		err := r.ctx.Err()
		if err == nil && r.Interruptible && r.e.queue.pending.Load() {
			err = ErrSuperseded
		}
		if err == nil {
			err = do(w, files[i])
		}
		if err != nil {
			once.Do(func() { first = err })
		}
		return err == nil
	})
	return first
}

// urgency puts buffers first, then long files, so that no core is left alone with one at the end. For the rest it is zero.
func (r *run) urgency(f *File) int {
	if _, open := r.e.buffers[f.Path]; open {
		return 1 << 30
	}
	return len(f.Text) >> 16
}

// inTurn orders files by urgency. Equals come before what they import, so a shed outline is seldom read again.
func (r *run) inTurn(files []*File) []*File {
	listed := make(map[*File]bool, len(files))
	for _, f := range files {
		listed[f] = true
	}
	files = importsFirst(files, func(f *File) bool { return listed[f] })
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b *File) int { return r.urgency(b) - r.urgency(a) })
	return files
}

// process returns the files that it finished.
func (r *run) process(files []*File) (done []*File, err error) {
	files = r.inTurn(files)
	var mu sync.Mutex
	var firstFault *InternalError
	err = r.each(files, func(w *worker, f *File) error {
		err := guarded(f, func() error { return r.pipeline(w, f) })
		if r.Shed && r.urgency(f) == 0 && !f.concernsLinkage {
			f.summary.Shed()
		}
		mu.Lock()
		defer mu.Unlock()
		if fault, ok := errors.AsType[*InternalError](err); ok {
			*w = worker{} // its state is unknown
			if firstFault == nil || fault.Path < firstFault.Path {
				firstFault = fault
			}
		} else if err != nil {
			return err
		}
		if done = append(done, f); r.Progress != nil {
			r.Progress(len(done), len(files))
		}
		return nil
	})
	if err == nil && firstFault != nil {
		err = firstFault
	}
	return done, err
}

func (r *run) pipeline(w *worker, f *File) error {
	if r.SkipChecked && f.isChecked() {
		return nil
	}
	defer w.rewind()
	unit := r.unit(f, &w.arena)
	if unit == nil {
		return ErrSuperseded
	}
	if r.Visit != nil {
		if err := r.Visit(unit); err != nil {
			return err
		}
	}
	if r.Native == nil && r.Emit == nil {
		return nil
	}
	return r.compile(w, unit)
}

// caught turns a panic into an InternalError.
func caught(f *File, do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &InternalError{f.Path, cause, debug.Stack()}
		}
	}()
	return do()
}

// guarded is caught, and also shows an InternalError as a finding of the file.
func guarded(f *File, do func() error) error {
	err := caught(f, do)
	if fault, ok := errors.AsType[*InternalError](err); ok {
		f.addFinding(diagnostics.Diagnostic{
			Code:    diagnostics.InternalError,
			Message: fmt.Sprintf("internal error: %v", fault.Cause),
			Hint:    "this is a fault in sfnd, not in your code; please report it",
		})
	}
	return err
}
