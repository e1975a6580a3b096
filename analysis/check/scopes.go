package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// scopes finds what a name means by indexing, since a tree's names are small and dense.
type scopes struct {
	meanings []meaning // by syntax.Name
	shadowed []shadow
}

// A meaning holds only for the unit that stored it.
type meaning struct {
	local, global         *types.Symbol
	localUnit, globalUnit uint32
}

// A shadow is what a name meant before a declaration hid it.
type shadow struct {
	name  syntax.Name
	unit  uint32
	local *types.Symbol
}

func (s *scopes) forgetNames() { s.meanings, s.shadowed = s.meanings[:0], s.shadowed[:0] }

func (s *scopes) makeRoomForNames(n int) {
	if more := n - len(s.meanings); more > 0 {
		s.meanings = append(s.meanings, make([]meaning, more)...)
	}
}

// A scope is a mark to return to.
type scope struct{ shadowed, guards int }

func (c *Checker) openScope() scope { return scope{len(c.shadowed), len(c.guards)} }

func (c *Checker) closeScope(mark scope) {
	for i := len(c.shadowed) - 1; i >= mark.shadowed; i-- {
		old := &c.shadowed[i]
		m := &c.meanings[old.name]
		m.local, m.localUnit = old.local, old.unit
	}
	c.shadowed, c.guards = c.shadowed[:mark.shadowed], c.guards[:mark.guards]
}

// A trait is what the checker alone needs to know of a local.
type trait uint8

const (
	counter    trait = 1 << iota // of a `for` over a range, which real code also uses as a float
	nullTested                   // or known not to be null
	mayAssign                    // though it is not `mut`: it has no first value, or has had its warning
	owned                        // subject to the move checks
	linear                       // and must be consumed
)

func (c *Checker) has(s *types.Symbol, t trait) bool {
	return s != nil && s.IsLocal() && c.info.traits[s.Index]&t != 0
}

func (c *Checker) give(s *types.Symbol, t trait) {
	if s != nil && s.IsLocal() {
		c.info.traits[s.Index] |= t
	}
}

// bind makes a symbol of the current function, and brings it into scope. n declares it, under the Ident name.
func (c *Checker) bind(kind types.SymbolKind, n, name syntax.Node, t *types.Type) *types.Symbol {
	s := c.symbols.one()
	s.Name, s.Kind, s.Node, s.Module = c.tree.NameText(name), kind, n, c.module
	s.Owner, s.Flags = c.fn.Func.Symbol, types.FlagsOf(c.tree.At(n))
	s.Declare(c.tree, t)
	c.info.fact(n).symbol = s
	c.name(name, s, t)
	if id := c.tree.Name(name); id != syntax.NoName {
		m := &c.meanings[id]
		c.shadowed = append(c.shadowed, shadow{id, m.localUnit, m.local})
		m.local, m.localUnit = s, c.id
	}
	return s
}

// declareLocal is bind for a variable.
func (c *Checker) declareLocal(kind types.SymbolKind, n, name syntax.Node, t *types.Type) *types.Symbol {
	s := c.bind(kind, n, name, t)
	s.Index = int32(len(c.info.Locals))
	c.info.Locals, c.info.traits = append(c.info.Locals, s), append(c.info.traits, 0)
	c.declared = append(c.declared, s)
	c.noteOwnership(s, t)
	return s
}

// name records what an Ident stands for.
func (c *Checker) name(n syntax.Node, s *types.Symbol, t *types.Type) {
	f := c.info.fact(n)
	f.symbol, f.typ = s, t
}

// local returns the innermost declaration of an Ident's name inside the open functions, or nil.
func (c *Checker) local(n syntax.Node) *types.Symbol {
	if m := &c.meanings[c.tree.Name(n)]; m.localUnit == c.id {
		return m.local
	}
	return nil
}

// lookup returns the value that an Ident names, or nil.
func (c *Checker) lookup(n syntax.Node) *types.Symbol {
	m := &c.meanings[c.tree.Name(n)]
	if m.localUnit == c.id {
		return m.local
	}
	if m.globalUnit != c.id {
		m.global, m.globalUnit = c.module.Lookup(c.tree.NameText(n), types.ValueNames, c.observer()), c.id
	}
	return m.global
}

// capture notes a use of an outer function's local.
func (c *Checker) capture(n syntax.Node, s *types.Symbol) {
	seen := s.Has(types.Captured)
	for f := c.fn.Function; f.Func.Symbol != s.Owner; f = f.Parent {
		if f.Func.Symbol.Kind != types.LambdaSymbol {
			finding := c.report(diagnostics.NestedFunctionCapture, n, "the nested function `%s` cannot use `%s` of the function around it", f.Func.Symbol.Name, s.Name)
			finding.Hint = "pass it as a parameter, or use a lambda"
			c.relateTo(finding, s, declaredHere)
			return
		}
		if !seen || !slices.Contains(f.Captures, s) {
			f.Captures = append(f.Captures, s)
		}
	}
	s.Flags |= types.Captured
}
