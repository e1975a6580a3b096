package check

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// block checks a Block in a scope of its own. Like statement, it reports whether control can reach its end.
func (c *Checker) block(n syntax.Node) (completes bool) {
	d, mark, wasQuiet := c.tree.At(n), c.openScope(), c.quiet
	statements := c.tree.List(d.A)
	for _, statement := range statements {
		if c.tree.Kind(statement) == syntax.Fn {
			c.hoist(statement, d)
		}
	}
	completes = true
	for _, statement := range statements {
		if c.quiet = c.tree.At(statement).Has(syntax.Broken); c.quiet && len(c.skipped) < syntax.MaxDiagnostics {
			line := c.tree.Source[c.tree.At(statement).Start:]
			if end := strings.IndexAny(line, ";\r\n"); end >= 0 {
				c.skipped = append(c.skipped, line[:end])
			}
		}
		completes = c.statement(statement) && completes
	}
	c.closeScope(mark)
	c.quiet = wasQuiet
	return completes
}

func (c *Checker) statement(n syntax.Node) (completes bool) {
	switch d := c.tree.At(n); d.Kind {
	case syntax.Let:
		c.let(n, d)
	case syntax.ExprStmt:
		c.expr(d.A, types.Void)
		return !c.neverReturns(d.A)
	case syntax.If:
		return c.conditional(n)
	case syntax.Return:
		c.returnStatement(n, d)
		return false
	case syntax.Block:
		return c.block(n)
	case syntax.Unsafe:
		return c.block(d.A)
	case syntax.With:
		for _, head := range c.tree.List(d.A) {
			c.expr(head, nil)
		}
		return c.block(d.B)
	case syntax.Loop:
		return c.loopBody(d.B)
	case syntax.While:
		c.expect(d.A, types.Bool)
		mark := c.assume(d.A, true)
		broke := c.loopBody(d.B)
		c.closeScope(mark)
		return broke || !c.isLiterally(d.A, true)
	case syntax.For:
		c.forEach(d)
	case syntax.Break, syntax.Continue:
		c.loopJump(n, d.Kind)
		return false
	case syntax.Match:
		return c.match(n, d)
	case syntax.Try:
		return c.try(d)
	case syntax.Throw:
		c.leaveRoutine(n, "throw")
		c.expectText(d.A, diagnostics.TypeMismatch)
		return false
	case syntax.Assert:
		c.assertion(n, d.A)
		return !c.isLiterally(d.A, false)
	case syntax.Routine:
		c.routine(d.A)
	case syntax.Fn:
		c.nestedFunction(n)
	}
	return true
}

func (c *Checker) isLiterally(n syntax.Node, truth bool) bool {
	n = c.tree.Unparen(n)
	return c.tree.Kind(n) == syntax.BoolLit && c.tree.BoolValue(n) == truth
}

// endings are the C functions and builtins that do not return.
var endings = []string{"abort", "exit", "_exit", "longjmp", "pthread_exit", "match_exhaustive_failed"}

func (c *Checker) neverReturns(n syntax.Node) bool {
	if c.tree.Kind(n) != syntax.Call || c.info.CallOf(n) == nil {
		return false
	}
	s := c.info.CallOf(n).Func.Symbol
	return s != nil && (s.Kind == types.ExternFuncSymbol || s.Module.Role != types.Ordinary) &&
		(slices.Contains(endings, s.Name) || s.Decorated("noreturn"))
}

func (c *Checker) let(n syntax.Node, d *syntax.Data) {
	t := c.initialValue(d)
	s := c.declareLocal(types.LocalSymbol, n, d.A, t)
	switch {
	case d.C == syntax.None:
		c.give(s, mayAssign)
	case d.B == syntax.None && (t.Kind == types.Array || t.Kind == types.Enum):
		c.noteOpen(s, d)
	default:
		c.noteValue(s, d.C)
	}
}

// initialValue checks the annotation and the value of a Let, and returns its variable's type.
func (c *Checker) initialValue(d *syntax.Data) *types.Type {
	switch {
	case d.B != syntax.None:
		t := c.storedType(d.B)
		if d.C != syntax.None {
			c.convert(d.C, c.valueOf(d.C, t), t, use{truncates: true})
		}
		return t
	case d.C == syntax.None && d.Has(syntax.Broken):
		return types.Invalid
	case d.C == syntax.None:
		return types.Any
	}
	t := c.valueOf(d.C, nil)
	if t.Kind == types.NullKind {
		t = types.Any
		c.setTarget(d.C, t)
	}
	return t
}

func (c *Checker) conditional(n syntax.Node) (completes bool) {
	start := c.openScope()
	// known is how many of the failed conditions stay false after the statement, since their branches left.
	known, leaving := start.guards, true
	for ; c.tree.Kind(n) == syntax.If; n = c.tree.At(n).C {
		d := c.tree.At(n)
		c.expect(d.A, types.Bool)
		c.assume(d.A, true)
		through := c.block(d.B)
		c.guards[len(c.guards)-1].holds = false
		if completes, leaving = completes || through, leaving && !through; leaving {
			known++
		}
	}
	completes = n == syntax.None || c.block(n) || completes
	c.guards = c.guards[:known]
	return completes
}

// loopBody reports whether a `break` leaves the loop.
func (c *Checker) loopBody(n syntax.Node) (broke bool) {
	inLoop, brokeOuter := c.fn.inLoop, c.fn.broke
	c.fn.inLoop, c.fn.broke = true, false
	c.block(n)
	broke, c.fn.inLoop, c.fn.broke = c.fn.broke, inLoop, brokeOuter
	return broke
}

func (c *Checker) loopJump(n syntax.Node, kind syntax.Kind) {
	word := "continue"
	if kind == syntax.Break {
		word, c.fn.broke = "break", true
	}
	switch {
	case c.fn.inLoop:
	case c.fn.loopOutsideRoutine:
		c.leaveRoutine(n, word)
	default:
		c.report(diagnostics.JumpOutsideLoop, n, "`%s` is not inside a loop", word)
	}
}

func (c *Checker) forEach(d *syntax.Data) {
	t := c.required(d.B, c.valueOf(d.B, nil))
	item := types.Invalid
	switch t.Kind {
	case types.Array:
		item = t.Elem
	case types.StringKind, types.AnyKind:
		item = t
	case types.InvalidKind, types.Parameter:
	default:
		c.fail(diagnostics.BadOperand, d.B, "`for` takes an array, a range such as `0..n`, or a string", "cannot loop over `%s`", t)
	}
	mark := c.openScope()
	if s := c.declareLocal(types.LocalSymbol, d.A, d.A, item); c.tree.Kind(c.tree.Unparen(d.B)) == syntax.Range {
		c.give(s, counter)
	}
	c.loopBody(d.C)
	c.closeScope(mark)
}

func (c *Checker) returnStatement(n syntax.Node, d *syntax.Data) {
	c.leaveRoutine(n, "return")
	switch t := c.fn.result; {
	case d.A != syntax.None:
		c.returned(d.A)
	case t == nil:
		c.fn.result = types.Void
	case t.Kind != types.VoidKind && t.Kind != types.Parameter && !t.IsBroken():
		c.report(diagnostics.TypeMismatch, n, "this `return` needs a value of type `%s`", t)
	}
}

// returned checks the value that a function gives back.
func (c *Checker) returned(n syntax.Node) {
	want := c.fn.result
	switch {
	case want == nil:
		if c.fn.result = c.expr(n, nil); c.fn.result.Kind == types.NullKind {
			c.fn.result = types.Any
			c.setTarget(n, types.Any)
		}
	case want.Kind != types.VoidKind:
		c.convert(n, c.valueOf(n, want), want, use{leaves: true})
		c.refuseLocalAddress(n)
	default:
		if t := c.expr(n, want); t.Kind != types.VoidKind && !t.IsBroken() {
			c.fail(diagnostics.TypeMismatch, n, "declare the result with `-> "+t.String()+"`", "the function has no result, but this returns `%s`", t)
		}
	}
}

func (c *Checker) refuseLocalAddress(n syntax.Node) {
	for n = c.tree.Unparen(n); c.tree.Kind(n) == syntax.Cast && c.info.TypeOf(n).Kind == types.Pointer; {
		n = c.tree.Unparen(c.tree.At(n).A)
	}
	d := c.tree.At(n)
	if d.Kind != syntax.Unary || d.Op != syntax.Amp {
		return
	}
	if s := c.info.SymbolOf(c.tree.Unparen(d.A)); s != nil && s.IsLocal() {
		finding := c.report(diagnostics.ReturnsLocalAddress, n, "this returns the address of `%s`, which ends with the function", s.Name)
		c.relateTo(finding, s, declaredHere)
	}
}

func (c *Checker) try(d *syntax.Data) (completes bool) {
	inRoutine := c.fn.throwLeavesRoutine
	c.fn.throwLeavesRoutine = inRoutine && d.C == syntax.None
	completes = c.block(d.A)
	if c.fn.throwLeavesRoutine = inRoutine; d.C != syntax.None {
		mark := c.openScope()
		if d.B != syntax.None {
			c.declareLocal(types.LocalSymbol, d.B, d.B, types.String)
		}
		completes = c.block(d.C) || completes
		c.closeScope(mark)
	}
	return (d.D == syntax.None || c.block(d.D)) && completes
}

func (c *Checker) assertion(n, condition syntax.Node) {
	c.expect(condition, types.Bool)
	c.assume(condition, true)
	d := c.tree.At(c.tree.Unparen(condition))
	if d.Kind == syntax.Unary && d.Op == syntax.Not {
		d = c.tree.At(c.tree.Unparen(d.A))
	}
	if matcher := d.Kind == syntax.Member && c.tree.NameText(d.B) == "ok"; !matcher && c.owner.Kind == types.TestSymbol {
		start := c.tree.At(n).Start
		finding := c.reportAt(diagnostics.BareAssert, diagnostics.Span{Start: start, End: start + uint32(len("assert"))}, "bare `assert` in a test")
		finding.Hint = "a matcher, as in `assert expect_eq_int(a, b).ok;`, says what was expected"
	}
}
