package lsp

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// nearby answers what needs no more than some modules by name, so it never waits for the workspace to load.
func (v *view) nearby() *query.Workspace {
	none := func() []*types.Module { return nil }
	return &query.Workspace{Modules: none, Runtime: v.runtimeOf, Targets: v.targetsOf, Check: v.check}
}

// projectFiles leaves out the buffers that have no file, such as an old revision in a diff.
func (v *view) projectFiles() []*incremental.File {
	return slices.DeleteFunc(slices.Clone(v.snapshot.Inputs()), isLoneBuffer)
}

func isLoneBuffer(f *incremental.File) bool {
	return !filepath.IsAbs(f.Path) && !workspace.IsEmbedded(f.Path)
}

// scopeOf loads the files that can mention what src declares. Later requests do not wait for it.
func (v *view) scopeOf(src source) []*incremental.File {
	if yieldTurn(v.ctx); isLoneBuffer(src.File) {
		return []*incremental.File{src.File}
	}
	return v.projectFiles()
}

// declarations answers what needs the outlines of files, but no check of them.
func (v *view) declarations(files []*incremental.File) *query.Workspace {
	w := v.nearby()
	w.Modules = sync.OnceValue(func() []*types.Module { return modulesOf(v.snapshot.Closure(files...)) })
	return w
}

// workspaceFor loads and indexes as much as a question about a symbol of src needs.
func (v *view) workspaceFor(src source, s *types.Symbol) (*query.Workspace, error) {
	if s == nil || s.InBody() {
		return v.nearby(), nil
	}
	inputs := v.scopeOf(src)
	w := v.declarations(inputs)
	var missing []*incremental.File
	if w.Indexes, missing = v.indexes.lookup(inputs); len(missing) == 0 {
		return w, nil
	}
	err := v.snapshot.Each(v.ctx, missing, incremental.Pass{Visit: v.indexes.add})
	// A module that crashes the checker has its own diagnostic, and must not take every search with it.
	if _, internal := errors.AsType[*incremental.InternalError](err); err != nil && !internal {
		return nil, err
	}
	w.Indexes, _ = v.indexes.lookup(inputs)
	return w, nil
}

func modulesOf(files []*incremental.File) []*types.Module {
	return convert(files, func(f *incremental.File) *types.Module { return f.Module })
}

func (v *view) allTargets(runtime *workspace.Capsule) []string {
	active := v.snapshot.Workspace().Target()
	return append([]string{active}, runtime.OtherTargets(active)...)
}

func (v *view) runtimeOf(m *types.Module) (modules []*types.Module) {
	runtime := v.snapshot.File(m.Path).Prelude
	paths := []string{runtime.Prelude}
	for _, target := range v.allTargets(runtime) {
		paths = append(paths, runtime.Sources(target)...)
	}
	for _, path := range paths {
		if f := v.snapshot.File(path); f != nil && !slices.Contains(modules, f.Module) {
			modules = append(modules, f.Module)
		}
	}
	return modules
}

// targetsOf counts a module that no manifest lists as part of every target.
func (v *view) targetsOf(m *types.Module) []string {
	runtime := v.snapshot.File(m.Path).Prelude
	all := v.allTargets(runtime)
	listing := slices.DeleteFunc(slices.Clone(all), func(target string) bool { return !slices.Contains(runtime.Sources(target), m.Path) })
	if len(listing) == 0 {
		return all
	}
	return listing
}

// indexCache keeps each input's index of mentions for as long as its check holds.
type indexCache struct {
	mu     sync.Mutex
	byPath map[string]datedIndex
}

type datedIndex struct {
	*query.Index
	generation uint64
}

func (c *indexCache) add(unit *incremental.Unit) error {
	index := datedIndex{query.NewIndex(unit.Info), unit.Generation()}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPath == nil {
		c.byPath = map[string]datedIndex{}
	}
	c.byPath[unit.Path] = index
	return nil
}

func (c *indexCache) remove(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byPath, path)
}

func (c *indexCache) lookup(files []*incremental.File) (indexes []*query.Index, missing []*incremental.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	indexes = make([]*query.Index, 0, len(files))
	for _, f := range files {
		if index := c.byPath[f.Path]; index.Index != nil && index.generation == f.Generation() {
			indexes = append(indexes, index.Index)
		} else {
			missing = append(missing, f)
		}
	}
	return indexes, missing
}
