package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/cache"
	"github.com/sfnd-dev/sfnd/internal/clang"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Program is all the code of one executable. It outlives the snapshot that it came from.
type Program struct {
	linker    *clang.Linker
	libraries []string
	sources   []*unit
	reached   clang.Program
}

// Program returns the program whose `main` is in a lowered file.
func (b *Builder) Program(snapshot *incremental.Snapshot, entry *incremental.File) (*Program, error) {
	return b.program(snapshot, entry, false)
}

func (b *Builder) program(snapshot *incremental.Snapshot, entry *incremental.File, tests bool) (*Program, error) {
	p := &Program{linker: b.linker, libraries: b.libraries}
	var initialisers []string
	for _, f := range Sources(snapshot, entry) {
		u := b.units[f.Path]
		if u == nil {
			return nil, &SourceError{Message: f.Path + " has errors"}
		}
		p.sources = append(p.sources, u)
		if symbol := lowering.Initialiser(u.native); symbol != "" {
			initialisers = append(initialisers, symbol)
		}
	}
	start, err := lowering.Entry(b.units[entry.Path].native, initialisers, tests)
	if err != nil {
		return nil, &SourceError{Message: err.Error()}
	}
	modules := []*clang.Module{b.text("the start of "+entry.Path, start)}
	for _, u := range p.sources {
		modules = append(modules, u.llvm)
	}
	p.reached = clang.Reach(append(modules, b.runtime...))
	if b.options.Optimize > 0 {
		p.reached.Seal(b.units[entry.Path].llvm)
	}
	return p, nil
}

func hasMain(f *incremental.File) bool {
	return declaration(f.Module.Summary().Outline(), "main", syntax.Fn) != syntax.None
}

// declaration returns the name of a top-level declaration of one of some kinds, or None.
func declaration(outline *syntax.Tree, name string, kinds ...syntax.Kind) syntax.Node {
	for _, decl := range outline.Decls {
		if d := outline.At(decl); slices.Contains(kinds, d.Kind) && outline.NameText(d.A) == name {
			return d.A
		}
	}
	return syntax.None
}

// Key changes whenever the program's behaviour may.
func (p *Program) Key() cache.Key { return p.reached.Key() }

// Link returns the program's executable, in the cache.
func (p *Program) Link(ctx context.Context) (clang.Executable, error) {
	executable, err := p.linker.Link(ctx, p.reached, p.libraries)
	if undefined, ok := errors.AsType[*clang.UndefinedError](err); ok {
		err = p.explain(undefined)
	}
	return executable, err
}

// Objects returns the paths of the program's object files, in the cache.
func (p *Program) Objects(ctx context.Context) ([]string, error) {
	return p.linker.Compile(ctx, p.reached)
}
