package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// undecided is the `any` that a literal has where nothing says otherwise: the element of `[]`,
// or the error of `Result.Ok { ... }`. A variable that starts as such a literal is open: its first use may decide.
var undecided = types.NewAny()

// noteOpen opens an unannotated variable, if its value leaves something undecided.
func (c *Checker) noteOpen(s *types.Symbol, d *syntax.Data) {
	t, value := s.Type(), c.tree.At(d.C)
	switch {
	case value.Kind == syntax.ArrayLit && t.Elem == undecided && value.A == syntax.None:
	case t.Kind != types.Enum || !slices.Contains(t.Args, undecided):
		return
	case value.Kind == syntax.Member && c.info.AccessOf(d.C) == VariantAccess:
	case value.Kind != syntax.StructLit || slices.ContainsFunc(c.tree.List(value.C), func(init syntax.Node) bool {
		return mentions(c.info.TargetOf(c.tree.At(init).B), undecided)
	}):
		return
	}
	put(&c.open, s, []syntax.Node{d.A, d.C})
}

// openArray returns the variable that n names, if that is an open array.
func (c *Checker) openArray(n syntax.Node) *types.Symbol {
	if c.open == nil || c.tree.Kind(n) != syntax.Ident || c.open[c.local(n)] == nil || c.local(n).Type().Kind != types.Array {
		return nil
	}
	return c.local(n)
}

// settle closes an open variable. It takes the type that is wanted of it, if that differs only in what was undecided.
func (c *Checker) settle(s *types.Symbol, want *types.Type) {
	uses, own := c.open[s], s.Type()
	delete(c.open, s)
	t := kindIn(want, own.Kind)
	if uses == nil || t == nil || isOpen(t) || t.Symbol != own.Symbol ||
		!slices.EqualFunc(own.Args, t.Args, func(a, b *types.Type) bool { return a == undecided || types.Identical(a, b) }) {
		return
	}
	s.Declare(c.tree, t)
	for _, n := range uses {
		c.info.fact(n).typ = t
	}
}
