package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A guard is a condition whose outcome is known at the code under check, or a match arm's pattern with its subject.
// Guards are only searched where an expression would otherwise be ambiguous, which is rare.
type guard struct {
	test, subject syntax.Node
	holds         bool
}

// guardsSearched keeps a function of thousands of tests from taking quadratic time. The nearest come first.
const guardsSearched = 256

// assume adds a guard, which lasts until the returned scope or the one around it closes.
func (c *Checker) assume(condition syntax.Node, holds bool) scope {
	mark := c.openScope()
	c.guards = append(c.guards, guard{test: condition, holds: holds})
	return mark
}

// narrowing returns the innermost known test of an expression: an Is, a pattern, or the StringLit that its `.variant` equals.
func (c *Checker) narrowing(n syntax.Node) syntax.Node {
	text := c.tree.Text(c.tree.Unparen(n))
	isSubject := func(other syntax.Node) bool { return c.tree.Text(c.tree.Unparen(other)) == text }
	steps := 0
	for _, outer := range slices.Backward(c.guards[c.firstGuard:]) {
		if outer.subject != syntax.None && isSubject(outer.subject) && c.tree.Kind(outer.test) == syntax.PathPattern {
			return outer.test
		}
		for parts := []guard{outer}; len(parts) > 0; {
			if steps++; steps > guardsSearched {
				return syntax.None
			}
			g := parts[len(parts)-1]
			parts = parts[:len(parts)-1]
			test := c.tree.Unparen(g.test)
			switch d := c.tree.At(test); {
			case d.Kind == syntax.Is && g.holds && isSubject(d.A):
				return test
			case d.Kind == syntax.Unary && d.Op == syntax.Not:
				parts = append(parts, guard{test: d.A, holds: !g.holds})
			case d.Kind != syntax.Binary:
			case d.Op == syntax.AndAnd && g.holds, d.Op == syntax.OrOr && !g.holds:
				parts = append(parts, guard{test: d.A, holds: g.holds}, guard{test: d.B, holds: g.holds})
			case d.Op == syntax.Eq && g.holds, d.Op == syntax.NotEq && !g.holds:
				if member := c.tree.At(d.A); member.Kind == syntax.Member && c.info.AccessOf(d.A) == VariantNameAccess &&
					c.tree.Kind(d.B) == syntax.StringLit && isSubject(member.A) {
					return d.B
				}
			}
		}
	}
	return syntax.None
}

// knownVariant returns the variant that the enum at n is known to be, or nil.
func (c *Checker) knownVariant(n syntax.Node, enum *types.Type) *types.Symbol {
	switch test := c.narrowing(n); c.tree.Kind(test) {
	case syntax.NoKind:
	case syntax.StringLit:
		return enum.Symbol.Member(c.tree.StringValue(test))
	default:
		if s := c.info.SymbolOf(test); s != nil && s.Owner == enum.Symbol {
			return s
		}
	}
	return nil
}

// knownType returns the type that a test has shown the value at n to hold, or nil.
func (c *Checker) knownType(n syntax.Node) *types.Type {
	switch test := c.narrowing(n); c.tree.Kind(test) {
	case syntax.Is:
		return c.info.TypeOf(c.tree.At(test).B)
	case syntax.PathPattern:
		return c.info.TypeOf(test)
	}
	return nil
}

// narrowed uses a union or an `any` as the type that it is known to hold, and returns that.
func (c *Checker) narrowed(n syntax.Node, t *types.Type) *types.Type {
	if t.Kind != types.Union && t.Kind != types.AnyKind {
		return t
	}
	if known := c.knownType(n); known != nil && known.Kind > types.NullKind && known.Kind != types.Interface && assignable(t, known) {
		c.setTarget(n, known)
		return known
	}
	return t
}

// required uses an optional as the value that it holds, and returns that value's type.
func (c *Checker) required(n syntax.Node, t *types.Type) *types.Type {
	if t.Kind == types.Optional {
		c.setTarget(n, t.Elem)
		c.requireNullTest(n, t)
		return t.Elem
	}
	return t
}

// requireNullTest warns of an optional that is read through with no test before it. A null string reads as "".
func (c *Checker) requireNullTest(n syntax.Node, t *types.Type) {
	n = c.tree.Unparen(n)
	s := c.info.SymbolOf(n)
	if t.Elem.Kind == types.StringKind || c.tree.Kind(n) != syntax.Ident || s == nil || !s.IsLocal() || c.has(s, nullTested) {
		return
	}
	c.give(s, nullTested)
	if c.failedSince(s.DeclSpan().Start) { // the test may be what failed
		return
	}
	c.report(diagnostics.UncheckedOptional, n, "`%s` may be null, and nothing has tested it", s.Name).Hint = "compare it with `null` first"
}

// noteNullTest notes that the value of an expression has been looked at.
func (c *Checker) noteNullTest(n syntax.Node) { c.give(c.info.SymbolOf(c.tree.Unparen(n)), nullTested) }

// noteValue notes that a variable is given the value at n.
func (c *Checker) noteValue(s *types.Symbol, n syntax.Node) {
	if s.Type().Kind != types.Optional {
		return
	}
	// A field or an element may have been tested where it lies.
	kind, t := c.tree.Kind(n), c.info.TypeOf(n)
	if t.Kind != types.Optional && t.Kind != types.NullKind || kind == syntax.Member || kind == syntax.Index ||
		kind == syntax.Ident && c.has(c.info.SymbolOf(n), nullTested) {
		c.give(s, nullTested)
	}
}
