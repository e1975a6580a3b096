package incremental

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/summary"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
	"github.com/sfnd-dev/sfnd/syntax"
)

// An arena is the slabs that hold one module between its text and its native
// IR. Each phase appends to its own, and a rewind empties them all for reuse.
type arena struct {
	tree    syntax.Tree
	checker check.Checker
	isLarge bool // it has held a large module
}

// largeModule is the arena use above which an idle worker may be worth less than its memory.
const largeModule = 32 << 20

// rewind poisons in tests, so that whatever outlives its module fails loudly.
func (a *arena) rewind() {
	a.isLarge = a.isLarge || a.bytes() > largeModule
	a.tree.Reset(testing.Testing())
	a.checker.Reset(testing.Testing())
}

func (a *arena) bytes() int { return a.tree.Bytes() + a.checker.Bytes() }

// A worker takes one module at a time through the pipeline.
type worker struct {
	arena
	summarizer summary.Summarizer
	lowerer    lowering.Lowerer
	flat       []uint64 // the native IR, relocated
	emitter    llvm.Emitter
	text       []byte
	stats      *Stats // of the current pass; may be nil
}

// workerPool keeps idle workers, so that their memory serves the next pass.
type workerPool struct {
	mu   sync.Mutex
	idle []*worker
}

func (p *workerPool) take() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return &worker{}
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return w
}

// put keeps a large worker only if it emits: a watcher redoes a whole module at each save, and an editor one function.
func (p *workerPool) put(w *worker) {
	if w.isLarge && w.text == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.stats = nil; len(p.idle) < runtime.GOMAXPROCS(0) {
		p.idle = append(p.idle, w)
	}
}

// each calls do with 0 to n-1, on a worker per core, until a call returns false.
func (p *workerPool) each(n int, do func(w *worker, i int) bool) {
	if n == 0 {
		return
	}
	var next atomic.Int64
	work := func() {
		w := p.take()
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if !do(w, i) {
				next.Store(int64(n))
			}
		}
		p.put(w)
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
