package incremental

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Unit is a checked module, with its tree.
type Unit struct {
	*File
	Tree *syntax.Tree
	Info *check.Info

	engine *Engine
}

// A document is what only a file with a buffer keeps.
type document struct {
	arena
	unit       *Unit
	generation uint64 // of the unit
}

// Unit returns a checked module, which lasts until the snapshot is released.
// That of a buffer is kept until it goes stale; others are made afresh.
func (s *Snapshot) Unit(path string) (unit *Unit, err error) {
	f := s.File(path)
	if f == nil {
		return nil, notFound(path)
	}
	err = guarded(f, func() error {
		unit = s.e.plainRun().unit(f, new(arena))
		return nil
	})
	return unit, err
}

// Diagnose brings the findings of one source file or manifest up to date, with as little work as it can.
func (s *Snapshot) Diagnose(path string) (*File, error) {
	if manifest := s.e.manifestAt(path); manifest != nil {
		return findingsFile(path, manifest.Content, manifest.Diagnostics), nil
	}
	f := s.File(path)
	if f == nil {
		return nil, notFound(path)
	}
	err := s.e.diagnose(f)
	// Link warnings need the whole input, which an open file never waits for.
	if set := s.e.inputs.Load(); set != nil && f.concernsLinkage {
		s.linkage(set).warn(f)
	}
	return f, err
}

func (e *Engine) diagnose(f *File) error {
	if f.isChecked() {
		return nil
	}
	return guarded(f, func() error {
		w := e.workers.take()
		if !e.checkEditedBody(f, &w.arena) {
			e.plainRun().unit(f, &w.arena)
		}
		w.rewind()
		e.workers.put(w)
		return nil
	})
}

// unit checks a file in an arena, or, if it has a buffer, in its own. It returns nil if a keystroke ends the run.
func (r *run) unit(f *File, a *arena) *Unit {
	if _, open := r.e.buffers[f.Path]; !open {
		return r.check(f, a)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	doc := f.open
	if doc == nil {
		doc = &document{}
	}
	if doc.unit == nil || doc.generation != f.generation {
		f.open = nil // if the check panics, its arena is not used again
		doc.unit, doc.generation = r.check(f, &doc.arena), f.generation
		f.open = doc
	}
	return doc.unit
}

func (r *run) check(f *File, a *arena) *Unit {
	start := r.Stats.start()
	a.tree.Parse(f.Text)
	start = r.Stats.finish(parsing, start, a.tree.Bytes())
	// Events on disk do not stop a check halfway, or a busy folder could starve a huge module.
	if a.checker.Stop = nil; r.Interruptible {
		a.checker.Stop = r.e.queue.typed.Load
	}
	info := a.checker.Check(f.Module, &a.tree)
	if info == nil {
		return nil
	}
	r.Stats.finish(checking, start, a.bytes())

	r.e.recordReads(f, info.Reads, true)
	if f.problem != nil {
		f.setDiagnostics([]diagnostics.Diagnostic{*f.problem})
	} else {
		f.setDiagnostics(merged(info.Diagnostics, externs.FreedStrings(info)))
	}
	return &Unit{File: f, Tree: &a.tree, Info: info, engine: r.e}
}
