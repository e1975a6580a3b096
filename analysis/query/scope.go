package query

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// localsAt lists the locals, nested functions and type parameters in scope at offset, innermost first.
// Shadowed ones are included.
func localsAt(in *check.Info, offset uint32) (locals []*types.Symbol) {
	tree := in.Tree
	add := func(name syntax.Node) {
		if s := in.SymbolOf(name); name != syntax.None && s != nil && s.Name != "" && s.Name != "_" {
			locals = append(locals, s)
		}
	}
	inside := func(n syntax.Node) bool { return n != syntax.None && tree.Span(n).Contains(offset) }
	for _, n := range tree.PathTo(offset) {
		switch d := tree.At(n); d.Kind {
		case syntax.Struct, syntax.Enum, syntax.Interface, syntax.Alias:
			for _, param := range tree.List(d.B) {
				add(tree.At(param).A)
			}
		case syntax.Fn, syntax.Lambda:
			if d.Kind == syntax.Fn {
				// A nested function captures nothing.
				locals = slices.DeleteFunc(locals, (*types.Symbol).IsLocal)
			}
			for _, param := range slices.Concat(tree.List(tree.At(d.B).A), tree.List(tree.At(d.B).B)) {
				add(tree.At(param).A)
			}
		case syntax.Block:
			for _, statement := range tree.List(d.A) {
				if s := tree.At(statement); s.Kind == syntax.Fn || s.Kind == syntax.Let && endsBefore(tree, s, offset) {
					add(s.A)
				}
			}
		case syntax.For:
			if inside(d.C) {
				add(d.A)
			}
		case syntax.Try:
			if inside(d.C) {
				add(d.B)
			}
		case syntax.Arm:
			tree.Walk(d.A, func(part syntax.Node) bool {
				if s := in.SymbolOf(part); tree.Kind(part) == syntax.Ident && s != nil && s.IsLocal() {
					add(part)
				}
				return true
			})
		}
	}
	slices.Reverse(locals)
	return locals
}

// endsBefore reports whether offset is past a statement. One with no `;` is still being typed while the cursor is on its line.
func endsBefore(tree *syntax.Tree, statement *syntax.Data, offset uint32) bool {
	if statement.End > offset {
		return false
	}
	return tree.Source[statement.End-1] == ';' || !onOneLine(tree.Source[statement.End:offset])
}

func onOneLine(text string) bool {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			return false
		}
	}
	return true
}

// lookupAt resolves a bare name as the code at offset would.
func lookupAt(in *check.Info, name string, offset uint32) *types.Symbol {
	for _, s := range localsAt(in, offset) {
		if s.Name == name {
			return s
		}
	}
	return in.Module.Lookup(name, types.AllNames, types.Untracked)
}
