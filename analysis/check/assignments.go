package check

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) assignment(n syntax.Node, d *syntax.Data) {
	var value *types.Type
	if s := c.openArray(d.A); s != nil && d.Op == syntax.Equals {
		value = c.valueOf(d.B, nil)
		c.settle(s, value)
	}
	t, target := c.expr(d.A, nil), c.tree.Unparen(d.A)
	if !t.IsBroken() && !c.isPlace(target) {
		t = c.fail(diagnostics.NotAssignable, d.A, c.whyNotPlace(target), "this cannot be assigned")
	} else if s := c.info.SymbolOf(target); s != nil && c.tree.Kind(target) == syntax.Ident && c.isPlace(target) {
		c.assignVariable(target, s)
	}
	if d.Op != syntax.Equals {
		result := c.operate(n, d.Op, d.A, d.B, t, c.valueOf(d.B, nil))
		if c.info.fact(d.A).target = nil; !assignable(result, t) {
			c.report(diagnostics.TypeMismatch, d.B, "this gives `%s`, which cannot be stored in `%s`", result, t)
		}
		return
	}
	if value == nil {
		value = c.valueOf(d.B, t)
	}
	s := c.info.SymbolOf(target)
	c.convert(d.B, value, t, use{leaves: s != nil && s.Kind == types.GlobalSymbol})
	if s != nil && s.IsLocal() {
		c.noteValue(s, d.B)
	}
}

// isPlace reports whether a checked expression names storage.
func (c *Checker) isPlace(n syntax.Node) bool {
	switch d := c.tree.At(n); d.Kind {
	case syntax.Ident:
		s := c.info.SymbolOf(n)
		return s.IsLocal() || s.Kind == types.ExternVarSymbol || s.Kind == types.GlobalSymbol && s.Module == c.module
	case syntax.Member:
		access := c.info.AccessOf(n)
		return access == FieldAccess || access == PayloadAccess || access == DynamicAccess
	case syntax.Index:
		if c.info.TargetOf(d.A).Kind == types.AnyKind {
			c.setTarget(d.A, types.ArrayOf(types.Any))
		}
		return c.info.TargetOf(d.A).Kind != types.StringKind
	case syntax.Unary:
		return d.Op == syntax.Star
	}
	return false
}

func (c *Checker) whyNotPlace(n syntax.Node) string {
	switch s := c.info.SymbolOf(n); {
	case c.tree.Kind(n) == syntax.Index:
		return "a string cannot be changed; build a new one"
	case s != nil && s.Kind == types.GlobalSymbol:
		return "only its own module can change a global"
	}
	return "only a variable, a field, an element or `*pointer` can"
}

func (c *Checker) assignVariable(n syntax.Node, s *types.Symbol) {
	c.noteChange(s, types.Assigned)
	if s.Has(types.Mutable) || c.has(s, mayAssign) {
		return
	}
	c.give(s, mayAssign)
	finding := c.report(diagnostics.AssignToImmutable, n, "`%s` is assigned, but is not declared `mut`", s.Name)
	c.relateTo(finding, s, declaredHere)
	if s.Tree().Kind(s.Node) != syntax.Ident {
		offer(finding, "Declare `"+s.Name+"` as `mut`", insertion(s.NameSpan().Start, "mut "))
	}
}

// noteChange notes that a variable is assigned, or may be through its address.
func (c *Checker) noteChange(s *types.Symbol, how types.SymbolFlags) {
	if s.IsLocal() {
		s.Flags |= how
	} else if s.Kind == types.GlobalSymbol && c.info == &c.root {
		put(&c.root.AssignedGlobals, s, true)
	}
}
