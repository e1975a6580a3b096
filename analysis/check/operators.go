package check

import (
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) unary(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	switch d.Op {
	case syntax.Not:
		c.expect(d.A, types.Bool)
		return types.Bool
	case syntax.Amp:
		return c.addressOf(d.A)
	case syntax.Star:
		want = nil
	}
	if want != nil && want.Required().Kind == types.IntKind && !want.Required().Signed {
		want = nil
	}
	t := c.narrowed(d.A, c.required(d.A, c.valueOf(d.A, want)))
	switch {
	case t.IsBroken() || t.Kind == types.Parameter && d.Op == syntax.Star:
		return types.Invalid
	case d.Op == syntax.Star && t.Kind == types.Pointer && isSized(t.Elem):
		return t.Elem
	case d.Op == syntax.Minus && (t.IsNumber() || t.Kind == types.Parameter):
		if c.info.fact(n).constant = c.info.fact(d.A).constant; c.tree.Kind(d.A) == syntax.IntLit && t.Kind == types.IntKind && !t.Signed {
			return types.Int
		}
		return t
	}
	return c.fail(diagnostics.BadOperand, n, "", "`%s` does not apply to `%s`", d.Op, t)
}

func (c *Checker) addressOf(operand syntax.Node) *types.Type {
	t, inner := c.valueOf(operand, nil), c.tree.Unparen(operand)
	if t.IsBroken() {
		return types.Invalid
	}
	if !c.isPlace(inner) && (t.Kind != types.Struct || c.tree.Kind(inner) == syntax.Ident) || c.tree.Kind(inner) == syntax.Member && c.info.AccessOf(inner) == DynamicAccess {
		return c.fail(diagnostics.NotAssignable, operand, c.whyNotPlace(inner), "this has no address")
	}
	if c.tree.Kind(inner) == syntax.Ident {
		c.noteChange(c.info.SymbolOf(inner), types.AddressTaken)
	}
	return types.PointerTo(t)
}

// binary checks a run of operators from its left end, since a run has no limit on its length.
func (c *Checker) binary(n syntax.Node) *types.Type {
	base := len(c.chain)
	c.chain = c.tree.AppendChain(c.chain, n)
	left := c.valueOf(c.tree.At(c.chain[len(c.chain)-1]).A, nil)
	for i := len(c.chain) - 1; i >= base; i-- {
		link := c.chain[i]
		switch d := c.tree.At(link); d.Op {
		case syntax.AndAnd, syntax.OrOr:
			c.convert(d.A, left, types.Bool, use{})
			mark := c.assume(d.A, d.Op == syntax.AndAnd)
			c.expect(d.B, types.Bool)
			c.guards, left = c.guards[:mark.guards], types.Bool
		default:
			var hint *types.Type
			if !left.Required().IsNumber() {
				hint = left
			}
			left = c.operate(link, d.Op, d.A, d.B, left, c.valueOf(d.B, hint))
		}
		c.info.fact(link).typ = left
	}
	c.chain = c.chain[:base]
	return left
}

// operate gives the checked operands a and b their targets, and returns the type of the result.
func (c *Checker) operate(n syntax.Node, op syntax.TokenKind, a, b syntax.Node, left, right *types.Type) *types.Type {
	if left.IsNumber() && right.IsNumber() {
		return c.arithmetic(n, op, a, b, left, right)
	}
	if vague := left.IsBroken() || right.IsBroken() || left.Required().Kind == types.Parameter || right.Required().Kind == types.Parameter; vague {
		return vagueResult(op, left, right)
	}
	if op == syntax.Eq || op == syntax.NotEq {
		return c.equality(n, a, b, left, right)
	}
	if op == syntax.Plus && (left.Required().Kind == types.StringKind || right.Required().Kind == types.StringKind) {
		return c.concatenation(a, b, left, right)
	}
	left, right = c.narrowed(a, c.required(a, left)), c.narrowed(b, c.required(b, right))
	switch {
	case isLoose(left) && isLoose(right):
		return c.fail(diagnostics.BadOperand, n, "declare their types, test one with `is`, or cast it", "`%s` needs to know the type of `%s` or `%s`", op, left, right)
	case isLoose(left) && assignable(left, right):
		left = right
	case isLoose(right) && assignable(right, left):
		right = left
	}
	c.setTarget(a, left)
	c.setTarget(b, right)
	switch {
	case left.IsNumber() && right.IsNumber():
		return c.arithmetic(n, op, a, b, left, right)
	case op == syntax.Plus && (left.Kind == types.StringKind || right.Kind == types.StringKind):
		return c.concatenation(a, b, left, right)
	case left.Kind == right.Kind && op.IsComparison() && (left.Kind == types.StringKind || left.Kind == types.Pointer):
		return types.Bool
	case left.Kind == right.Kind && left.Kind == types.BoolKind && syntax.Amp <= op && op <= syntax.Pipe:
		return types.Bool
	case left.Kind == types.Pointer && right.Kind == types.Pointer && op == syntax.Minus:
		return types.Int
	case left.Kind == types.Pointer && right.Kind == types.IntKind && (op == syntax.Plus || op == syntax.Minus):
		c.setTarget(b, types.Int)
		return left
	case left.Kind == types.IntKind && right.Kind == types.Pointer && op == syntax.Plus:
		c.setTarget(a, types.Int)
		return right
	}
	return c.badOperands(n, op, left, right)
}

// isLoose reports whether t's values have their type only at run time.
func isLoose(t *types.Type) bool { return t.Kind == types.AnyKind || t.Kind == types.Union }

// vagueResult is the best guess at a result when an operand is a mistake or of a type parameter.
func vagueResult(op syntax.TokenKind, left, right *types.Type) *types.Type {
	switch {
	case op.IsComparison():
		return types.Bool
	case op == syntax.Plus && (left.Kind == types.StringKind || right.Kind == types.StringKind):
		return types.String
	case left.Kind == types.Parameter && !right.IsBroken():
		return left
	}
	return types.Invalid
}

func (c *Checker) badOperands(n syntax.Node, op syntax.TokenKind, left, right *types.Type) *types.Type {
	code, hint := diagnostics.BadOperand, ""
	switch {
	case op.IsComparison():
	case left.Kind == types.Array && right.Kind == types.Array:
		code, hint = diagnostics.ArrayArithmetic, "join arrays with `a.concat(b)`"
	case left.Kind == types.Struct && right.Kind == types.Struct:
		code, hint = diagnostics.StructArithmetic, "apply it to their fields, or write a method"
	case left.Kind == types.BoolKind || right.Kind == types.BoolKind:
		if syntax.Amp <= op {
			hint = "`==` binds tighter than `" + op.String() + "`, so add parentheses"
		}
	}
	finding := c.reportAt(code, c.operatorSpan(n), "`%s` does not apply to `%s` and `%s`", op, left, right)
	finding.Hint = hint
	return types.Invalid
}

// operatorSpan is the whole operation, or where that takes several lines, its right operand.
func (c *Checker) operatorSpan(n syntax.Node) diagnostics.Span {
	d := c.tree.At(n)
	const oneLine = 200
	if lead := c.tree.Source[d.Start:c.tree.At(d.B).Start]; len(lead) > oneLine || strings.ContainsAny(lead, "\r\n") {
		return c.tree.Span(d.B)
	}
	return c.tree.Span(n)
}

func (c *Checker) concatenation(a, b syntax.Node, left, right *types.Type) *types.Type {
	c.convertToText(a, left, diagnostics.InterpolatedNoText)
	c.convertToText(b, right, diagnostics.InterpolatedNoText)
	return types.String
}

func (c *Checker) equality(n, a, b syntax.Node, left, right *types.Type) *types.Type {
	c.noteNullTest(a)
	c.noteNullTest(b)
	if left.Kind == types.NullKind || right.Kind == types.NullKind {
		return types.Bool
	}
	var t *types.Type
	switch {
	case left.Required().IsNumber() && right.Required().IsNumber():
		t = types.OptionalOf(c.commonNumber(a, b, left.Required(), right.Required()))
	case left.Kind == types.Pointer && right.Kind == types.IntKind && c.info.fact(b).constant:
		t = left
	case left.Kind == types.Pointer && right.Kind == types.StringKind:
		t = right
	default:
		t = c.common(a, b, left, right)
	}
	if t == nil || t.Kind == types.Function || t.Kind == types.Interface && left.Kind != right.Kind {
		c.badOperands(n, c.tree.At(n).Op, left, right)
		return types.Bool
	}
	c.setTarget(a, t)
	c.setTarget(b, t)
	return types.Bool
}
