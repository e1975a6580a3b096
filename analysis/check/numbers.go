package check

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// arithmetic is operate for two numbers.
func (c *Checker) arithmetic(n syntax.Node, op syntax.TokenKind, a, b syntax.Node, left, right *types.Type) *types.Type {
	first, second, t := c.info.fact(a), c.info.fact(b), left
	if left != right && op != syntax.Shl && op != syntax.Shr {
		t = c.commonNumber(a, b, left, right)
	}
	if !op.IsComparison() && op > syntax.Minus && (left.Kind == types.FloatKind || right.Kind == types.FloatKind) {
		return c.badOperands(n, op, left, right)
	}
	if !op.IsComparison() && left.Kind != right.Kind && !first.constant && !second.constant {
		finding := c.report(diagnostics.MixedArithmetic, n, "`%s` mixes `%s` and `%s`", op, left, right)
		if left.Kind == types.IntKind && c.tree.Kind(n) != syntax.Assign {
			c.offerCast(finding, a, t)
		} else if right.Kind == types.IntKind {
			c.offerCast(finding, b, t)
		}
		return types.Invalid
	}
	c.useAsNumber(a, t)
	c.useAsNumber(b, t)
	if op.IsComparison() {
		return types.Bool
	}
	c.info.fact(n).constant = first.constant && second.constant
	return t
}

// useAsNumber gives a literal the type of its context, and converts any other number.
func (c *Checker) useAsNumber(n syntax.Node, t *types.Type) {
	if about := c.info.fact(n); about.typ != t && (c.tree.Kind(n) == syntax.IntLit || c.tree.Kind(n) == syntax.FloatLit) {
		about.typ = c.literalType(n, t)
	}
	c.setTarget(n, t)
}

// commonNumber returns the type in which two numbers meet. A constant takes the other's type if its value fits.
func (c *Checker) commonNumber(a, b syntax.Node, left, right *types.Type) *types.Type {
	switch {
	case c.adapts(b, right, left):
		return left
	case c.adapts(a, left, right):
		return right
	case left.Kind != right.Kind:
		if left.Kind == types.FloatKind {
			return left
		}
		return right
	case left.Bits < right.Bits || left.Bits == right.Bits && left.Signed && !right.Signed:
		left, right = right, left
	}
	if right.Signed && !left.Signed && left.Bits < 64 { // neither holds all of the other's values
		return types.Int
	}
	return left
}

// adapts reports whether n, of type own, is a constant that other can hold.
func (c *Checker) adapts(n syntax.Node, own, other *types.Type) bool {
	if !c.info.fact(n).constant || own.Kind != other.Kind {
		return false
	}
	if own.Kind == types.FloatKind {
		return true
	}
	value, known := c.constantValue(n, 0)
	return known && own.Signed && holds(other, value)
}

// holds reports whether an integer type can represent a value.
func holds(t *types.Type, value int64) bool {
	if t.Signed {
		unused := 64 - t.Bits
		return value<<unused>>unused == value
	}
	return value >= 0 && value>>t.Bits == 0
}

func (c *Checker) constantValue(n syntax.Node, depth int) (value int64, known bool) {
	const deepest = 8
	d := c.tree.At(n)
	if d.Kind == syntax.IntLit {
		return int64(c.tree.IntValue(n)), true
	}
	if depth > deepest || d.Kind == syntax.Ident {
		return 0, false
	}
	if value, known = c.constantValue(d.A, depth+1); d.Kind == syntax.Unary {
		return -value, known
	} else if d.Kind != syntax.Binary || !known {
		return value, known
	}
	right, known := c.constantValue(d.B, depth+1)
	switch d.Op {
	case syntax.Plus:
		return value + right, known
	case syntax.Minus:
		return value - right, known
	case syntax.Star:
		return value * right, known
	case syntax.Shl:
		return value << (right & 63), known
	case syntax.Pipe:
		return value | right, known
	}
	return 0, false
}

// offerCast offers to wrap an expression in `as`.
func (c *Checker) offerCast(finding *diagnostics.Diagnostic, n syntax.Node, to *types.Type) {
	d, suffix := c.tree.At(n), " as "+to.String()
	finding.Hint = "convert it with `" + suffix[1:] + "`"
	edits := []diagnostics.Edit{insertion(d.End, suffix)}
	if syntax.Unary <= d.Kind && d.Kind <= syntax.Assign || d.Kind >= syntax.Spawn {
		edits = []diagnostics.Edit{insertion(d.Start, "("), insertion(d.End, ")"+suffix)}
	}
	offer(finding, "Cast to `"+to.String()+"`", edits...)
}
