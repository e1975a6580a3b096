package check

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) globalVariable(d *syntax.Data, s *types.Symbol) {
	t := c.typeOf(s)
	c.name(d.A, s, t)
	if d.Has(syntax.ThreadLocal) && !d.Has(syntax.Mutable) {
		finding := c.report(diagnostics.ImmutableThreadLocal, d.A, "the `thread_local` variable `%s` must be `mut`", s.Name)
		offer(finding, "Add `mut`", insertion(c.tree.At(d.A).Start, "mut "))
	}
	switch {
	case s.Kind == types.RoutedSymbol:
	case t == cyclicGlobal:
		c.valueOf(d.C, nil)
		c.fail(diagnostics.DefinitionCycle, d.A, "give it a type", "the type of `%s` depends on itself", s.Name)
	case d.B != syntax.None:
		c.initialValue(d)
	case d.C != syntax.None:
		c.setTarget(d.C, c.initialValue(d))
	}
}

// requireInitialised reports a global's value that reads one which is computed later. Literals are there from the start.
func (c *Checker) requireInitialised(n syntax.Node, s *types.Symbol) {
	if s.Kind != types.GlobalSymbol || s.Module != c.module || s.Node < c.owner.Node || c.typeOf(s) == cyclicGlobal {
		return
	}
	value := s.Tree().At(s.Tree().At(s.Node).C)
	if value.Kind == syntax.Unary && value.Op == syntax.Minus {
		value = s.Tree().At(value.A)
	}
	if value.Kind < syntax.IntLit || value.Kind > syntax.NullLit {
		finding := c.report(diagnostics.UsedBeforeComputed, n, "`%s` has no value yet, since globals are computed in order", s.Name)
		c.relateTo(finding, s, "it is computed here")
	}
}

// cyclicGlobal is the type of a global whose value leads to a cycle of globals that have no annotation.
var cyclicGlobal = types.NewInvalid()

// GlobalType returns the type of a global, working it out from its value if it has no annotation.
func GlobalType(s *types.Symbol) *types.Type {
	if t := s.Type(); t != nil {
		return t
	}
	return new(Checker).typeOf(s)
}

// typeOf returns the type of any symbol.
func (c *Checker) typeOf(s *types.Symbol) *types.Type {
	t := s.Type()
	if t == nil {
		t = c.inferGlobal(s)
	}
	if t == cyclicGlobal {
		c.cyclic = true
	}
	return t
}

func (c *Checker) inferGlobal(s *types.Symbol) *types.Type {
	if c.inferring[s] {
		return cyclicGlobal
	}
	put(&c.inferring, s, true)
	outer, wasCyclic := c.enterOutline(s), c.cyclic
	c.global, c.owner, c.cyclic = s, s, false
	c.within(s, nil)
	t := c.initialValue(c.tree.At(s.Node))
	if c.cyclic {
		t = cyclicGlobal
	}
	c.unit, c.cyclic = outer, wasCyclic
	delete(c.inferring, s)
	return s.Settle(t)
}
