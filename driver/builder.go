// Package driver takes the engine's modules the rest of the way: to executables and test suites.
package driver

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/cache"
	"github.com/sfnd-dev/sfnd/internal/clang"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Builder lowers the modules of one engine, and keeps each result until the engine says that it is stale. The
// engine's options must be Linked.
type Builder struct {
	options   Options
	llvm      llvm.Options
	cache     *cache.Cache
	linker    *clang.Linker
	libraries []string

	runtime []*clang.Module // never stale, since it is embedded
	units   map[string]*unit
}

// A unit is a lowered module. It is immutable, and outlives its snapshot.
type unit struct {
	path, text string
	generation uint64
	outline    *syntax.Tree
	native     *native.Module
	llvm       *clang.Module
}

// New returns a builder for the target of a snapshot's engine. It fails if clang or the cache cannot be had.
func New(snapshot *incremental.Snapshot, options Options) (*Builder, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	ws := snapshot.Workspace()
	triple, err := supportedTriple(ws.Target())
	if err != nil {
		return nil, err
	}
	compiler, err := clang.Find()
	if err != nil {
		return nil, err
	}
	products, err := cache.Open(options.Cache)
	if err != nil {
		return nil, err
	}
	linking := clang.Options{Optimize: options.Optimize, Sanitizer: options.Sanitizer, Triple: triple, Progress: options.Progress}
	return &Builder{
		options:   options,
		llvm:      options.llvm(triple),
		cache:     products,
		linker:    clang.NewLinker(compiler, products, linking),
		libraries: ws.Embedded().LinkLibs(triple),
		units:     map[string]*unit{},
	}, nil
}

// Lower brings some files and all that they import up to date. Those that have errors keep them as findings.
func (b *Builder) Lower(ctx context.Context, snapshot *incremental.Snapshot, roots []*incremental.File) error {
	if b.runtime == nil {
		if err := b.loadRuntime(ctx, snapshot); err != nil {
			return err
		}
	}
	current := map[string]*unit{}
	var stale []*incremental.File
	for _, f := range Sources(snapshot, roots...) {
		if known := b.units[f.Path]; known != nil && known.generation == f.Generation() {
			current[f.Path] = known
		} else {
			stale = append(stale, f)
		}
	}
	lowered, err := b.lower(ctx, snapshot, stale)
	b.emit(lowered)
	for _, u := range lowered {
		current[u.path] = u
	}
	b.units = current
	return err
}

// Sources returns the files that roots are built from, the runtime aside, in the order of their initialisers.
func Sources(snapshot *incremental.Snapshot, roots ...*incremental.File) []*incremental.File {
	return slices.DeleteFunc(snapshot.Closure(roots...), func(f *incremental.File) bool { return workspace.IsEmbedded(f.Path) })
}

// lower returns a unit, as yet without LLVM text, for each file that has no errors. They keep the files' order.
func (b *Builder) lower(ctx context.Context, snapshot *incremental.Snapshot, files []*incremental.File) ([]*unit, error) {
	var lowered sync.Map
	err := snapshot.Each(ctx, files, incremental.Pass{
		Lowering: b.options.lowering(),
		Progress: b.options.Progress,
		Native: func(f *incremental.File, module *native.Module) error {
			kept, _ := module.Relocate(nil)
			lowered.Store(f, &unit{path: f.Path, text: f.Text, generation: f.Generation(), outline: f.Module.Summary().Outline(), native: kept})
			return nil
		},
	})
	var units []*unit
	for _, f := range files {
		if u, ok := lowered.Load(f); ok {
			units = append(units, u.(*unit))
		}
	}
	return units, err
}

// emit gives units their LLVM text.
func (b *Builder) emit(units []*unit) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range units {
		group.Go(func() error {
			u.llvm = b.text(u.path, u.native)
			return nil
		})
	}
	_ = group.Wait() // none fails
}

var emitters = sync.Pool{New: func() any { return new(llvm.Emitter) }}

func (b *Builder) text(name string, module *native.Module) *clang.Module {
	emitter := emitters.Get().(*llvm.Emitter)
	defer emitters.Put(emitter)
	return clang.NewModule(name, emitter.Append(nil, module, b.llvm))
}

// CompileLibrary puts a lowered file and all that it imports in the cache.
func (b *Builder) CompileLibrary(ctx context.Context, snapshot *incremental.Snapshot, entry *incremental.File) error {
	var modules []*clang.Module
	for _, f := range Sources(snapshot, entry) {
		modules = append(modules, b.units[f.Path].llvm)
	}
	_, err := b.linker.Compile(ctx, clang.Program{Modules: modules})
	return err
}
