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
		unit = s.e.unit(f, new(arena), nil)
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
			e.unit(f, &w.arena, nil)
		}
		w.rewind()
		e.workers.put(w)
		return nil
	})
}

// unit checks a file in an arena, or, if it has a buffer, in its own.
func (e *Engine) unit(f *File, a *arena, stats *Stats) *Unit {
	if _, open := e.buffers[f.Path]; !open {
		return e.check(f, a, stats)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	doc := f.open
	if doc == nil {
		doc = &document{}
	}
	if doc.generation != f.generation {
		f.open = nil // if the check panics, its arena is not used again
		doc.unit, doc.generation = e.check(f, &doc.arena, stats), f.generation
		f.open = doc
	}
	return doc.unit
}

func (e *Engine) check(f *File, a *arena, stats *Stats) *Unit {
	start := stats.start()
	a.tree.Parse(f.Text)
	start = stats.finish(parsing, start, a.tree.Bytes())
	info := a.checker.Check(f.Module, &a.tree)
	stats.finish(checking, start, a.bytes())

	e.recordReads(f, info.Reads, true)
	if f.problem != nil {
		f.setDiagnostics([]diagnostics.Diagnostic{*f.problem})
	} else {
		f.setDiagnostics(merged(info.Diagnostics, externs.FreedStrings(info)))
	}
	return &Unit{File: f, Tree: &a.tree, Info: info, engine: e}
}
