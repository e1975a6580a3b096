package incremental

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

// recordReads notes which modules a check of f depended on. A check of part of f adds to what is known.
func (e *Engine) recordReads(f *File, reads []check.Read, whole bool) {
	e.graph.Lock()
	defer e.graph.Unlock()
	if whole {
		f.forgetReads()
	}
	for _, read := range reads {
		source := e.byModule[read.Module]
		if source == nil || source == f {
			continue
		}
		earlier, known := source.readers[f]
		if !known {
			f.reads = append(f.reads, source)
		}
		if source.readers == nil {
			source.readers = map[*File]use{}
		}
		source.readers[f] = earlier | useOf(read)
		if useOf(read) != declarations {
			if source.closeReaders == nil {
				source.closeReaders = map[*File]bool{}
			}
			source.closeReaders[f] = true
		}
	}
}

// use is what a check took from another module besides its declarations.
type use uint8

const (
	declarations use = 0
	genericLines use = 1 << iota
	positions
)

func useOf(read check.Read) (u use) {
	if read.Lines {
		u |= genericLines
	}
	if read.Text {
		u |= positions
	}
	return u
}

func (f *File) forgetReads() {
	for _, source := range f.reads {
		delete(source.readers, f)
		delete(source.closeReaders, f)
	}
	f.reads = f.reads[:0]
}

// The rest runs only while changes are applied, when no check does.

// outdate notes that f's own text has changed.
func (e *Engine) outdate(f *File) {
	f.generation = generations.Add(1)
	if f.reported {
		e.due[f] = true
	}
	e.externsMoved = e.externsMoved || f.concernsLinkage
}

// invalidate notes that something f's result was computed from has changed, so that no part of it can be kept.
func (e *Engine) invalidate(f *File) {
	e.outdate(f)
	if r := f.result.Load(); r != nil {
		r.summary = nil
	}
}

// invalidateModules redoes the modules whose declarations went stale, and every check that read one.
func (e *Engine) invalidateModules(stale []*types.Module) {
	for _, module := range stale {
		if f := e.byModule[module]; f != nil {
			concerned := f.concernsLinkage
			if f.concernsLinkage = module.Summary() != nil && externs.Concerns(module); concerned || f.concernsLinkage {
				e.linkage.Store(nil)
			}
			e.invalidate(f)
			for reader := range f.readers {
				e.invalidate(reader)
			}
		}
	}
}

// invalidateUsers redoes the checks that took more than declarations from f.
// They are kept apart, so a body edit does not cost a look at every importer.
func (e *Engine) invalidateUsers(f *File, changed use) {
	for reader := range f.closeReaders {
		if f.readers[reader]&changed != 0 {
			e.invalidate(reader)
		}
	}
}
