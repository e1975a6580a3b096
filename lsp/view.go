package lsp

import (
	"context"
	"errors"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// view is the world as one request sees it.
type view struct {
	*server
	ctx      context.Context
	state    *state
	snapshot *incremental.Snapshot
	files    map[string]*fileView
}

// fileView turns spans of one file into locations.
type fileView struct {
	*mapper
	uri uri.URI
}

// errNotSource answers a request about a manifest, which has diagnostics and nothing else.
var errNotSource = errors.New("not a Sailfin source file")

// feature routes a request that reads a snapshot.
func feature[Params, Result any](answer func(*view, *Params) (Result, error)) route {
	return request(func(s *server, ctx context.Context, params *Params) (any, error) {
		v := s.newView(ctx)
		defer v.snapshot.Release()
		result, err := answer(v, params)
		if errors.Is(err, errNotSource) {
			return nil, nil
		}
		return result, err
	})
}

func (s *server) newView(ctx context.Context) *view {
	current := s.current()
	return &view{server: s, ctx: ctx, state: current, snapshot: s.engine.Snapshot(), files: map[string]*fileView{}}
}

func (v *view) file(path, text string) *fileView {
	if known := v.files[path]; known != nil {
		return known
	}
	f := &fileView{uri: v.uriOf(path)}
	switch doc := v.state.documentAt(path); {
	case doc == nil:
		f.mapper = newDiskMapper(text, v.encoding)
	case doc.text == text:
		f.mapper = doc.mapper()
	default:
		f.mapper = newMapper(text, v.encoding)
	}
	v.files[path] = f
	return f
}

func (v *view) module(m *types.Module) *fileView { return v.file(m.Path, query.SourceOf(m)) }

func (f *fileView) location(span query.Span) protocol.Location {
	return protocol.Location{URI: f.uri, Range: f.rangeOf(span)}
}

func (v *view) location(l query.Location) protocol.Location {
	return v.module(l.Module).location(l.Span)
}

func (v *view) sourcePath(location uri.URI) (string, error) {
	var path string
	if doc := v.state.documents[string(location)]; doc != nil {
		path = doc.path
	} else {
		path = v.pathOf(location)
	}
	if workspace.IsManifest(path) {
		return "", errNotSource
	}
	return path, nil
}

// source is a checked file that a request is about.
type source struct {
	*incremental.Unit
	*fileView
}

func (v *view) source(location uri.URI) (source, error) {
	path, err := v.sourcePath(location)
	if err != nil {
		return source{}, err
	}
	unit, err := v.snapshot.Unit(path)
	if err != nil {
		return source{}, err
	}
	return source{unit, v.file(path, unit.Text)}, nil
}

// at returns the file and offset that a request points to.
func (v *view) at(params protocol.TextDocumentPositionParams) (source, uint32, error) {
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return source{}, 0, err
	}
	return src, src.offset(params.Position), nil
}

// nearby answers what needs no more than some modules by name, so it never waits for the workspace to load.
func (v *view) nearby() *query.Workspace {
	return &query.Workspace{Runtime: v.runtimeOf, Targets: v.targetsOf, Check: func(m *types.Module) (*check.Info, error) {
		unit, err := v.snapshot.Unit(m.Path)
		if err != nil {
			return nil, err
		}
		return unit.Info, nil
	}}
}

// workspaceFor returns as much of the workspace as a question about the symbol at offset needs.
func (v *view) workspaceFor(src source, offset uint32) (*query.Workspace, *types.Symbol, error) {
	mentions := query.MentionsAt(src.Info, offset)
	if len(mentions) == 0 {
		return v.nearby(), nil, nil
	}
	if s := mentions[0].Symbol; s.InBody() {
		return v.nearby(), s, nil
	}
	w, err := v.workspace()
	return w, mentions[0].Symbol, err
}

// workspace loads and indexes whatever is not yet. Later requests need not wait for it.
func (v *view) workspace() (*query.Workspace, error) {
	yieldTurn(v.ctx)
	w, inputs := v.nearby(), v.snapshot.Inputs()
	_, missing := v.indexes.lookup(inputs)
	err := v.snapshot.Each(v.ctx, missing, incremental.Pass{Visit: v.indexes.add})
	// A module that crashes the checker has its own diagnostic, and must not take every search with it.
	if _, internal := errors.AsType[*incremental.InternalError](err); err != nil && !internal {
		return nil, err
	}
	w.Indexes, _ = v.indexes.lookup(inputs)
	w.Modules = modulesOf(v.snapshot.Closure(inputs...))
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
	for _, f := range files {
		if index := c.byPath[f.Path]; index.Index != nil && index.generation == f.Generation() {
			indexes = append(indexes, index.Index)
		} else {
			missing = append(missing, f)
		}
	}
	return indexes, missing
}
