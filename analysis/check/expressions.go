package check

import (
	"math"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// expr checks an expression, and records and returns its type. want, which may be nil, only guides what has no type of its own.
func (c *Checker) expr(n syntax.Node, want *types.Type) *types.Type {
	t := types.Invalid
	switch d := c.tree.At(n); d.Kind {
	case syntax.Ident:
		t = c.ident(n, want)
	case syntax.IntLit, syntax.FloatLit:
		t, c.info.fact(n).constant = c.literalType(n, want), true
	case syntax.StringLit:
		t = types.String
	case syntax.BoolLit:
		t = types.Bool
	case syntax.NullLit:
		t = types.Null
	case syntax.Template:
		for _, part := range c.tree.List(d.A) {
			c.expectText(part, diagnostics.NoTextForm)
		}
		t = types.String
	case syntax.Paren:
		t = c.expr(d.A, want)
		c.info.fact(n).constant = c.info.fact(d.A).constant
	case syntax.ArrayLit:
		t = c.arrayLiteral(c.tree.List(d.A), want)
	case syntax.StructLit:
		t = c.structLiteral(n, d, want)
	case syntax.Lambda:
		t = c.lambda(n, want)
	case syntax.Call:
		t = c.call(n, d, want)
	case syntax.Member:
		t = c.member(n, d, want)
	case syntax.Index:
		t = c.index(d)
	case syntax.Unary:
		t = c.unary(n, d, want)
	case syntax.Binary:
		t = c.binary(n)
	case syntax.Range:
		for _, bound := range [...]syntax.Node{d.A, d.B, d.C} {
			if bound != syntax.None {
				c.position(bound)
			}
		}
		t = types.ArrayOf(types.Int)
	case syntax.Ternary:
		t = c.ternary(n, d, want)
	case syntax.Assign:
		c.assignment(n, d)
		t = types.Void
	case syntax.Propagate:
		t = c.propagate(n, d.A)
	case syntax.Cast:
		t = c.cast(n, d)
	case syntax.Is:
		t = c.is(n, d)
	case syntax.Spawn:
		t = c.spawn(n, d.A)
	case syntax.Await:
		t = c.await(n, d.A)
	case syntax.Parallel:
		t = c.parallel(n, c.tree.List(d.A))
	case syntax.NoKind:
		return t
	}
	c.info.fact(n).typ = t
	return t
}

// valueOf is expr where a value is needed. An instance may pass `void` around as a T.
func (c *Checker) valueOf(n syntax.Node, want *types.Type) *types.Type {
	t := c.expr(n, want)
	if t.Kind != types.VoidKind || c.instance != nil {
		return t
	}
	if d := c.tree.At(n); d.Kind == syntax.Call {
		return c.fail(diagnostics.VoidValue, d.A, "", "`%s` returns nothing, so its call is not a value", c.calleeText(d.A))
	} else if d.Kind == syntax.Assign {
		return c.fail(diagnostics.VoidValue, n, "to compare, write `==`", "an assignment is not a value")
	}
	return c.fail(diagnostics.VoidValue, n, "", "this gives nothing, so it is not a value")
}

// expect checks an expression that is used as a want.
func (c *Checker) expect(n syntax.Node, want *types.Type) {
	c.convert(n, c.valueOf(n, want), want, use{})
}

// position checks an index or a range's bound, which real code also gives as a float.
func (c *Checker) position(n syntax.Node) {
	if t := c.valueOf(n, types.Int); t.Kind == types.FloatKind {
		c.setTarget(n, types.Int)
	} else {
		c.convert(n, t, types.Int, use{})
	}
}

func (c *Checker) literalType(n syntax.Node, want *types.Type) *types.Type {
	if want != nil && want.Kind == types.Optional {
		want = want.Elem
	}
	switch {
	case want != nil && want.Kind == types.FloatKind:
		return want
	case c.tree.Kind(n) == syntax.FloatLit:
		return types.Float
	case c.tree.IntValue(n) > math.MaxInt64:
		return types.U64
	case want != nil && want.Kind == types.IntKind && holds(want, int64(c.tree.IntValue(n))):
		return want
	}
	return types.Int
}

func (c *Checker) ident(n syntax.Node, want *types.Type) *types.Type {
	s := c.lookup(n)
	if s == nil {
		return c.undefinedValue(n, want)
	}
	about := c.info.fact(n)
	if about.symbol = s; !s.IsLocal() {
		return c.namedValue(n, s, want)
	}
	if s.Owner != c.fn.Func.Symbol {
		c.capture(n, s)
	}
	if c.open != nil {
		c.settle(s, want)
	}
	about.constant = c.info.traits[s.Index]&counter != 0
	return s.Type()
}

// namedValue gives the type of a symbol that is not a local, where n uses it as a value.
func (c *Checker) namedValue(n syntax.Node, s *types.Symbol, want *types.Type) *types.Type {
	switch {
	case s.IsFunction():
		return c.functionValue(n, types.Func{Symbol: s}, want)
	case s.Kind == types.NamespaceSymbol:
		return c.fail(diagnostics.NotAValue, n, "name one of its members", "`%s` is a namespace, not a value", s.Name)
	case s.Kind == types.RoutedSymbol:
		return c.fail(diagnostics.FunctionAsValue, n, "call it", "`%s` stands for a function, and is not a value", s.Name)
	}
	if c.fn.Function == nil {
		c.requireInitialised(n, s)
	}
	return c.typeOf(s)
}

func (c *Checker) undefinedValue(n syntax.Node, want *types.Type) *types.Type {
	if _, s := c.namedType(n); s != nil {
		return c.fail(diagnostics.NotAValue, n, "", "`%s` is a type, not a value", s.Name)
	}
	c.undefined(diagnostics.UndefinedValue, n, "value", c.holding(want))
	return types.Invalid
}

func (c *Checker) index(d *syntax.Data) *types.Type {
	t := c.narrowed(d.A, c.required(d.A, c.valueOf(d.A, nil)))
	c.position(d.B)
	switch {
	case t.Kind == types.Array || t.Kind == types.Pointer && isSized(t.Elem):
		return t.Elem
	case t.Kind == types.StringKind:
		return types.String
	case t.Kind == types.AnyKind:
		return t
	case t.IsBroken() || t.Kind == types.Parameter:
		return types.Invalid
	}
	return c.fail(diagnostics.BadOperand, d.A, "", "`%s` cannot be indexed", t)
}

// isSized reports whether a pointer to t can be read through.
func isSized(t *types.Type) bool { return t.Kind != types.Opaque && t.Kind != types.VoidKind }

func (c *Checker) ternary(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	c.convert(d.A, c.valueOf(d.A, types.Bool), types.Bool, use{code: diagnostics.TernaryCondition})
	mark := c.assume(d.A, true)
	first := c.valueOf(d.B, want)
	c.guards[mark.guards].holds = false
	hint := want
	if hint == nil && !first.IsNumber() {
		hint = first
	}
	second := c.valueOf(d.C, hint)
	c.closeScope(mark)

	t := want
	if want == nil || want.Kind == types.VoidKind || isOpen(want) || !assignable(first, want) || !assignable(second, want) {
		if t = c.common(d.B, d.C, first, second); t == nil {
			return c.fail(diagnostics.TernaryArms, n, "", "the arms of `?:` differ: one is `%s`, the other `%s`", first, second)
		}
	}
	c.convert(d.B, first, t, use{})
	c.convert(d.C, second, t, use{})
	return t
}

// common returns the type that can hold both of two checked expressions, or nil.
func (c *Checker) common(a, b syntax.Node, first, second *types.Type) *types.Type {
	switch {
	case first.IsBroken() || second.IsBroken():
		return types.Invalid
	case first.IsNumber() && second.IsNumber():
		return c.commonNumber(a, b, first, second)
	case first.Kind == types.NullKind:
		return types.OptionalOf(second)
	case second.Kind == types.NullKind:
		return types.OptionalOf(first)
	case second.Kind == types.Optional || second.Kind == types.Union || second.Kind == types.AnyKind || second.Kind == types.Interface:
		first, second = second, first
	}
	if assignable(second, first) {
		return first
	}
	if assignable(first, second) {
		return second
	}
	return nil
}

func isResult(t *types.Type) bool {
	if t.Kind != types.Enum || t.Symbol.Name != "Result" || len(t.Variants()) != 2 {
		return false
	}
	ok, err := t.Symbol.Member("Ok"), t.Symbol.Member("Err")
	return ok != nil && err != nil && len(ok.Members()) == 1 && len(err.Members()) == 1
}

func resultPart(t *types.Type, variant string) *types.Type {
	return t.Variants()[t.Symbol.Member(variant).Index].Fields[0].Type
}

func (c *Checker) propagate(n, operand syntax.Node) *types.Type {
	t, end := c.required(operand, c.valueOf(operand, nil)), c.tree.At(n).End
	mark := diagnostics.Span{Start: end - 1, End: end}
	if t.IsBroken() || t.Kind == types.Parameter {
		return types.Invalid
	}
	if !isResult(t) {
		c.reportAt(diagnostics.PropagateOperand, mark, "`?` needs a `Result`, not `%s`", t)
		return types.Invalid
	}
	switch result := c.fn.result; {
	case result != nil && result.IsBroken():
	case result == nil || !isResult(result.Required()):
		c.reportAt(diagnostics.PropagateResult, mark, "`?` needs a function that returns a `Result`").Hint = "use `match` to handle the error here"
	case !types.Identical(resultPart(t, "Err"), resultPart(result.Required(), "Err")):
		c.reportAt(diagnostics.PropagateErrorType, mark, "`?` would return the error type `%s`, but the function's is `%s`", resultPart(t, "Err"), resultPart(result.Required(), "Err"))
	default:
		c.leaveRoutine(n, "?")
	}
	return resultPart(t, "Ok")
}

func (c *Checker) cast(n syntax.Node, d *syntax.Data) *types.Type {
	to, operand := c.resolver.Resolve(d.B), c.tree.Unparen(d.A)
	if c.tree.Kind(operand) == syntax.Ident && to.Kind == types.Pointer {
		if s := c.lookup(operand); s != nil && s.IsFunction() {
			t := c.functionAddress(operand, s, to, true)
			for inner := d.A; inner != operand; inner = c.tree.At(inner).A {
				c.info.fact(inner).typ = t
			}
			c.name(operand, s, t)
			return to
		}
	}
	hint := to
	if to.Kind == types.IntKind {
		hint = nil
	}
	switch from := c.valueOf(d.A, hint); {
	case assignable(from, to):
		c.noteNullTest(d.A)
		c.noteConversion(d.A, from, to, use{})
	case to.Kind == types.BoolKind:
		c.fail(diagnostics.BadCast, n, "compare it, as in `x != 0`", "cannot cast `%s` to a boolean", from)
	case !castable(from, to):
		c.fail(diagnostics.BadCast, n, "", "cannot cast `%s` to `%s`", from, to)
	}
	return to
}
