package incremental

import (
	"reflect"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// An extern may disagree with a module that its own never imports, so those
// warnings are a layer over the checks' findings, made from the whole input.

// A linkage has an index of C symbols for each runtime that the input is linked with.
// It lasts until the input changes, or a module that concerns it goes stale.
type linkage struct {
	set     *inputSet
	indexes map[*workspace.Capsule]*externs.Index
	members []*File // the inputs that can draw a warning
}

// linkWarnings are a file's findings of this layer, for one state of its text.
type linkWarnings struct {
	generation  uint64
	diagnostics []diagnostics.Diagnostic
}

func (s *Snapshot) linkage(set *inputSet) *linkage {
	e := s.e
	if known := e.linkage.Load(); known != nil && known.set == set {
		return known
	}
	l := &linkage{set: set, indexes: map[*workspace.Capsule]*externs.Index{}}
	groups := map[*workspace.Capsule][]*File{}
	for _, f := range set.sources {
		if f.Module.Role != types.EmbeddedRuntime && f.concernsLinkage {
			l.members, groups[f.Prelude] = append(l.members, f), append(groups[f.Prelude], f)
		}
	}
	for runtime, files := range groups {
		l.indexes[runtime] = s.indexExterns(runtime, files)
	}
	e.linkage.Store(l)
	return l
}

func (s *Snapshot) indexExterns(runtime *workspace.Capsule, files []*File) *externs.Index {
	active := s.e.workspace.Target()
	targets := append([]string{active}, runtime.OtherTargets(active)...)
	listedOn := map[string][]string{}
	for _, target := range targets {
		for _, path := range runtime.Sources(target) {
			listedOn[path] = append(listedOn[path], target)
		}
	}
	files = append(files, s.runtimeFiles(runtime, targets...)...)
	slices.SortFunc(files, byPath)
	var sources []externs.Source
	for _, f := range slices.Compact(files) {
		sources = append(sources, externs.Source{Module: f.Module, Targets: listedOn[f.Path]})
	}
	return externs.NewIndex(sources, targets, !runtime.HasForeignSources)
}

// warn renews a file's link warnings, and reports whether they changed.
func (l *linkage) warn(f *File) bool {
	var now []diagnostics.Diagnostic
	if index := l.indexes[f.Prelude]; index != nil {
		now = index.Check(f.Module)
	}
	before := f.linkWarnings.Swap(&linkWarnings{f.generation, now})
	return before == nil && now != nil || before != nil && !reflect.DeepEqual(before.diagnostics, now)
}

// relink renews the link warnings that a Refresh can have changed, and returns the files whose did.
func (s *Snapshot) relink(set *inputSet) (changed []*File) {
	e := s.e
	before := e.warned
	e.warned = s.linkage(set)
	if before == e.warned && !e.externsMoved {
		return nil
	}
	e.externsMoved = false
	for _, f := range e.warned.members {
		if e.warned.warn(f) {
			changed = append(changed, f)
		}
	}
	return changed
}
