// Package watch says which paths may have changed in a set of folders. Every
// report is only a hint to look again: the caller reads and compares.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quietTime outlasts the moment of a save in which the file is empty or absent.
	quietTime = 15 * time.Millisecond
	// maxDelay bounds the wait for quiet during a storm of events.
	maxDelay = 250 * time.Millisecond
	// DefaultPoll is the interval for folders that the system cannot watch.
	DefaultPoll = 500 * time.Millisecond
)

// Options say how to watch.
type Options struct {
	// Poll, if not zero, replaces system events with a look at every folder this often.
	Poll time.Duration
	// Warn, if set, is told once when the system refuses to watch and polling takes over.
	Warn func(error)
}

// Watcher watches folders, not the folders under them.
type Watcher struct {
	options  Options
	relevant func(name string) bool
	system   *fsnotify.Watcher // nil when everything is polled
	addWatch func(dir string) error
	polling  chan struct{} // signals that a folder is now polled
	warnOnce sync.Once

	mu      sync.Mutex
	watched map[string]bool
	polled  map[string]snapshot
}

// New returns a watcher. Polling looks only at folders and at files whose name is relevant.
func New(options Options, relevant func(name string) bool) *Watcher {
	w := &Watcher{
		options:  options,
		relevant: relevant,
		polling:  make(chan struct{}, 1),
		watched:  map[string]bool{},
		polled:   map[string]snapshot{},
	}
	if options.Poll == 0 {
		w.options.Poll = DefaultPoll
		var err error
		if w.system, err = fsnotify.NewWatcher(); err != nil {
			w.warn(err)
		} else {
			w.addWatch = w.system.Add
		}
	}
	return w
}

// Add starts to watch a folder. Call it before listing the folder, so that
// whatever the listing misses is reported.
func (w *Watcher) Add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watched[dir] || w.polled[dir] != nil {
		return
	}
	if w.addWatch != nil {
		err := w.addWatch(dir)
		if err == nil {
			w.watched[dir] = true
			return
		}
		// The folder above reports when such a folder appears or opens up.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fsnotify.ErrClosed) {
			return
		}
		w.warn(err)
	}
	w.polled[dir] = w.scan(dir)
	select {
	case w.polling <- struct{}{}:
	default:
	}
}

// Retain stops watching the folders that are no longer needed.
func (w *Watcher) Retain(needed func(dir string) bool) {
	w.mu.Lock()
	dirs := slices.AppendSeq(slices.Collect(maps.Keys(w.watched)), maps.Keys(w.polled))
	w.mu.Unlock()
	for _, dir := range dirs {
		if !needed(dir) {
			w.mu.Lock()
			w.remove(dir)
			w.mu.Unlock()
		}
	}
}

func (w *Watcher) remove(dir string) {
	if w.watched[dir] {
		_ = w.system.Remove(dir) // fails only if the watch has gone with its folder
	}
	delete(w.watched, dir)
	delete(w.polled, dir)
}

// forget drops the watches at and under a folder that was moved or deleted,
// which would otherwise go on reporting under their old names.
func (w *Watcher) forget(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.watched[path] {
		return
	}
	for dir := range w.watched {
		if dir == path || strings.HasPrefix(dir, path+string(filepath.Separator)) {
			w.remove(dir)
		}
	}
}

// Run reports batches of paths until ctx ends, then closes the watcher. A
// folder in a batch stands for everything beneath it.
func (w *Watcher) Run(ctx context.Context, report func(paths []string)) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.system != nil {
		defer func() { _ = w.system.Close() }()
		events, failures = w.system.Events, w.system.Errors
	}
	// A nil timer never fires, so an idle watcher uses no CPU.
	var quiet, overdue, poll <-chan time.Time
	batch := map[string]bool{}
	add := func(paths ...string) {
		for _, path := range paths {
			if len(batch) == 0 {
				overdue = time.After(maxDelay)
			}
			batch[path], quiet = true, time.After(quietTime)
		}
	}
	flush := func() {
		report(slices.Sorted(maps.Keys(batch)))
		clear(batch)
		quiet, overdue = nil, nil
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if event.Has(fsnotify.Rename | fsnotify.Remove) {
				w.forget(event.Name)
			}
			// A file that is being written is no folder, so its name decides.
			if event.Op != fsnotify.Write || w.relevant(event.Name) {
				add(event.Name)
			}
		case <-failures:
			add(w.forgetAll()...) // events were lost, as when the kernel's queue overflows
		case <-w.polling:
			if poll == nil {
				poll = time.Tick(w.options.Poll)
			}
		case <-poll:
			add(w.poll()...)
		case <-quiet:
			flush()
		case <-overdue:
			flush()
		}
	}
}

func (w *Watcher) forgetAll() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	dirs := slices.Collect(maps.Keys(w.watched))
	for _, dir := range dirs {
		w.remove(dir)
	}
	return dirs
}

func (w *Watcher) warn(err error) {
	cause := err.Error()
	switch {
	case errors.Is(err, syscall.ENOSPC):
		cause = "the limit on watched folders is reached (raise fs.inotify.max_user_watches)"
	case errors.Is(err, syscall.EMFILE):
		cause = "the limit on open files is reached (raise `ulimit -n` or fs.inotify.max_user_instances)"
	}
	w.warnOnce.Do(func() {
		if w.options.Warn != nil {
			w.options.Warn(fmt.Errorf("cannot watch for changes: %s; looking every %v instead", cause, w.options.Poll))
		}
	})
}
