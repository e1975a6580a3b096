// Package incremental is the engine behind the editor, `watch` and `--once`.
// It loads modules, knows what each result was computed from, and after a
// change redoes only those that it affects. Results equal a fresh run's.
//
// Changes are queued, and take effect at the next Snapshot. Module handles are
// updated in place, so that waits until older snapshots are released.
//
// Paths are those of workspace.Canonical, or lie under workspace.EmbeddedRoot.
// Any other name, such as "untitled:1", is a buffer with no file.
package incremental

import (
	"sync"
	"sync/atomic"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/incremental/watch"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// Options say what the input is and where capsules are sought.
type Options = workspace.Config

// Engine is safe for concurrent use.
type Engine struct {
	queue   queue
	workers workerPool
	watcher atomic.Pointer[watch.Watcher]

	// world is shared by snapshots, and exclusive while changes are applied.
	world     sync.RWMutex
	revision  uint64
	options   Options
	buffers   map[string]string
	workspace *workspace.Workspace

	// A snapshot may load more files. That alters no file already linked, since those include all they import.
	loading sync.Mutex
	files   map[string]*File
	envs    map[envKey]*environment

	// graph guards what checks record: which file read which.
	graph    sync.Mutex
	byModule map[*types.Module]*File
	due      map[*File]bool // reported files that Refresh has yet to redo

	listing sync.Mutex
	inputs  atomic.Pointer[inputSet] // nil until it is next needed

	refreshing sync.Mutex
	refreshed  *inputSet // what the last Refresh reported on

	linkage      atomic.Pointer[linkage]
	warned       *linkage // what the last Refresh made link warnings from
	externsMoved bool     // a module that concerns the linkage was edited since
}

// New returns an engine that has read nothing yet.
func New(options Options) *Engine {
	e := &Engine{buffers: map[string]string{}, due: map[*File]bool{}, refreshed: &inputSet{}}
	e.queue.signal = make(chan struct{}, 1)
	e.Configure(options)
	return e
}

// SetBuffer makes text stand in for a file until CloseBuffer. The file is input meanwhile.
func (e *Engine) SetBuffer(path, text string) {
	e.queue.add(func(c *changes) { c.buffers[path] = &text })
}

// CloseBuffer goes back to the file on disk, if there is one.
func (e *Engine) CloseBuffer(path string) {
	e.queue.add(func(c *changes) { c.buffers[path] = nil })
}

// Touch says that files, or anything under folders, may have changed on disk.
func (e *Engine) Touch(paths ...string) {
	e.queue.add(func(c *changes) {
		for _, path := range paths {
			c.touched[path] = true
		}
	})
}

// Configure replaces the options. Buffers stay open.
func (e *Engine) Configure(options Options) {
	e.queue.add(func(c *changes) { c.options = &options })
}

// Changed receives a value after something is queued. It serves one receiver.
func (e *Engine) Changed() <-chan struct{} { return e.queue.signal }

// Snapshot returns a view that includes every change queued so far. Release it
// before taking another on the same goroutine.
func (e *Engine) Snapshot() *Snapshot {
	if e.queue.pending.Load() {
		e.applyQueued()
	}
	e.world.RLock()
	return &Snapshot{e: e}
}

func (e *Engine) applyQueued() {
	e.world.Lock()
	defer e.world.Unlock()
	e.apply(e.queue.take())
}

// changes are what has been queued. A later one for a path replaces an earlier.
type changes struct {
	options *Options
	buffers map[string]*string // nil closes the buffer
	touched map[string]bool
}

type queue struct {
	mu      sync.Mutex
	changes changes
	pending atomic.Bool
	typed   atomic.Bool // a buffer is among the pending changes
	signal  chan struct{}
}

func (q *queue) add(change func(*changes)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.pending.Swap(true) {
		q.changes = changes{buffers: map[string]*string{}, touched: map[string]bool{}}
	}
	change(&q.changes)
	q.typed.Store(len(q.changes.buffers) > 0)
	select {
	case q.signal <- struct{}{}:
	default:
	}
}

func (q *queue) take() changes {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.changes
	q.changes = changes{}
	q.pending.Store(false)
	q.typed.Store(false)
	return taken
}
