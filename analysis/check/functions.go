package check

import (
	"slices"
	"strconv"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A frame is the state of the innermost function. Outside any, its Function is nil.
type frame struct {
	*Function
	result *types.Type // nil until a lambda's first `return` gives it
	// inLoop and inRoutine say what is around the statement; a routine hides the loops outside it.
	inLoop, inRoutine, loopOutsideRoutine bool
	broke                                 bool // the innermost loop has a `break`
	throwLeavesRoutine                    bool // no `catch` lies in between
	firstLocal                            int
	scope                                 scope
}

// declaredFunction checks a top-level function, a method or a test.
func (c *Checker) declaredFunction(n syntax.Node, f types.Func) {
	c.typeParameters(c.tree.At(c.tree.At(n).B).A, f.Symbol)
	c.namedFunction(n, f, f.Type())
	if c.tracksMoves && c.instance == nil {
		c.checkMoves(c.info.FunctionOf(n))
	}
}

// openFunction makes n the innermost function, and returns the frame that closeFunction goes back to.
func (c *Checker) openFunction(n syntax.Node, callee types.Func) (outer frame) {
	f, parent := c.functions.one(), c.fn.Function
	f.Node, f.Func, f.Parent = n, callee, parent
	f.Template = callee.Symbol.Has(types.Generic) && callee.Args == nil || parent != nil && parent.Template
	c.info.Functions = append(c.info.Functions, f)
	about := c.info.fact(n)
	about.symbol, about.detail = callee.Symbol, int32(len(c.info.Functions))
	outer, c.fn = c.fn, frame{Function: f, firstLocal: len(c.declared), scope: c.openScope()}
	return outer
}

func (c *Checker) closeFunction(outer frame) {
	own := c.declared[c.fn.firstLocal:]
	c.fn.Locals = c.lists.take(len(own))
	copy(c.fn.Locals, own)
	c.closeScope(c.fn.scope)
	c.declared, c.fn = c.declared[:c.fn.firstLocal], outer
}

func (c *Checker) namedFunction(n syntax.Node, callee types.Func, t *types.Type) {
	d, wasQuiet := c.tree.At(n), c.quiet
	signature := c.tree.At(d.B)
	outer := c.openFunction(n, callee)
	c.fn.Type, c.fn.result, c.quiet = t, t.Elem, signature.Has(syntax.Broken)
	c.name(d.A, callee.Symbol, t)
	for i, param := range c.tree.List(signature.B) {
		// A default is checked before any parameter is in scope, since the caller computes it.
		p := c.tree.At(param)
		if p.B != syntax.None {
			c.storedType(p.B)
		}
		if p.C != syntax.None {
			c.expect(p.C, t.Args[i])
		}
	}
	if signature.C != syntax.None {
		c.resolver.Resolve(signature.C)
	}
	c.declaredEffects(d.B)
	for _, decorator := range c.tree.List(d.D) {
		c.decorator(decorator)
	}
	c.parameters(signature, t.Args)
	if d.C != syntax.None && !callee.Symbol.Has(types.Intrinsic) {
		c.body(d.C, signature)
	}
	c.requireEffects(d)
	c.closeFunction(outer)
	c.quiet = wasQuiet
}

func (c *Checker) parameters(signature *syntax.Data, of []*types.Type) {
	for i, n := range c.tree.List(signature.B) {
		name := c.tree.At(n).A
		if first := c.local(name); first != nil && first.Owner == c.fn.Func.Symbol && c.tree.Name(name) != syntax.NameBlank {
			c.duplicate(name, first)
		}
		c.declareLocal(types.ParamSymbol, n, name, of[i])
	}
}

func (c *Checker) body(n syntax.Node, signature *syntax.Data) {
	d := c.tree.At(n)
	completes := c.block(n)
	if t := c.fn.result; completes && t != nil && t.Kind != types.VoidKind && !t.IsBroken() && !d.Has(syntax.HasErrors) {
		finding := c.reportAt(diagnostics.MissingReturn, diagnostics.Span{Start: d.End - 1, End: d.End}, "the function can end here without returning `%s`", t)
		finding.Hint = "end every path with `return` or `throw`"
		if signature.C != syntax.None {
			c.relate(finding, signature.C, "its result is declared here")
		}
	}
}

// hoist brings a nested function into scope for the whole of its block.
func (c *Checker) hoist(n syntax.Node, block *syntax.Data) {
	d := c.tree.At(n)
	if first := c.local(d.A); first != nil && !first.IsLocal() && c.tree.At(first.Node).Start > block.Start {
		c.duplicate(d.A, first)
	}
	t := types.Invalid
	if c.tree.At(d.B).A == syntax.None {
		// The signature is reported when the function is checked.
		wasQuiet := c.quiet
		c.quiet = true
		t, c.quiet = c.resolver.Signature(d.B, false), wasQuiet
	} else {
		c.fail(diagnostics.BadStatement, d.A, "move it to the top level", "a nested function cannot have type parameters")
	}
	c.ordinals++
	s := c.bind(types.FuncSymbol, n, d.A, t)
	s.SetLinkName(c.fn.LinkName() + "." + s.Name + strconv.Itoa(c.ordinals))
}

func (c *Checker) nestedFunction(n syntax.Node) {
	if s := c.info.SymbolOf(n); s.Type() != types.Invalid {
		c.namedFunction(n, types.Func{Symbol: s}, s.Type())
	}
}

// lambda checks a function literal. What its signature leaves out comes from the function type that is wanted, if any.
func (c *Checker) lambda(n syntax.Node, want *types.Type) *types.Type {
	d := c.tree.At(n)
	signature := c.tree.At(d.B)
	nodes := c.tree.List(signature.B)
	unknown := types.Any
	if want == types.Invalid { // the call that would have typed the parameters has failed
		unknown = want
	}
	if want = functionIn(want); want != nil && len(want.Args) != len(nodes) {
		want = nil
	}
	params := make([]*types.Type, len(nodes))
	for i, param := range nodes {
		switch p := c.tree.At(param); {
		case p.C != syntax.None:
			params[i] = c.fail(diagnostics.BadExpression, p.C, "", "a lambda's parameter cannot have a default value")
		case p.B != syntax.None:
			params[i] = c.storedType(p.B)
		case want != nil && !isOpen(want.Args[i]):
			params[i] = want.Args[i]
		default:
			params[i] = unknown
		}
	}
	s := c.symbols.one()
	s.Name, s.Kind, s.Node, s.Module, s.Owner = "lambda", types.LambdaSymbol, n, c.module, c.owner
	if c.fn.Function != nil {
		s.Owner = c.fn.Func.Symbol
	}
	outer := c.openFunction(n, types.Func{Symbol: s})
	c.ordinals++
	if c.fn.Ordinal = c.ordinals; outer.Function == nil {
		c.fn.linkPrefix = c.owner.LinkName()
	}
	if signature.C != syntax.None {
		c.fn.result = c.resolver.Resolve(signature.C)
	} else if want != nil && !isOpen(want.Elem) {
		c.fn.result = want.Elem
	}
	c.declaredEffects(d.B)
	c.parameters(signature, params)
	if c.tree.Kind(d.C) == syntax.Block {
		c.body(d.C, signature)
	} else if c.fn.result == types.Void {
		c.expr(d.C, nil)
	} else {
		c.returned(d.C)
	}
	if c.fn.result == nil {
		c.fn.result = types.Void
	}
	t := types.FunctionOf(params, c.fn.result, c.fn.needs())
	c.fn.Type = t
	s.Declare(c.tree, t)
	c.closeFunction(outer)
	return t
}

// functionIn returns the function type that want is or may hold, or nil.
func functionIn(want *types.Type) *types.Type {
	return kindIn(want, types.Function)
}

// kindIn returns want, or its first alternative, if that is of the kind. Otherwise it returns nil.
func kindIn(want *types.Type, kind types.Kind) *types.Type {
	if want == nil {
		return nil
	}
	if want = want.Required(); want.Kind == kind {
		return want
	}
	if want.Kind == types.Union {
		for _, member := range want.Args {
			if member.Kind == kind {
				return member
			}
		}
	}
	return nil
}

// functionValue gives the type of a function's name where it is not called.
func (c *Checker) functionValue(n syntax.Node, f types.Func, want *types.Type) *types.Type {
	s, wanted := f.Symbol, functionIn(want)
	switch {
	case want != nil && want.IsBroken() || s.Type().IsBroken():
		return types.Invalid
	case want != nil && want.IsCodePointer():
		return c.functionAddress(n, s, want, false)
	case s.Has(types.Intrinsic) || wanted == nil && (want == nil || want.Kind != types.AnyKind):
		return c.fail(diagnostics.FunctionAsValue, n, "call it, give it a `fn` type, or take its address with `as *u8`", "the function `%s` is not a value here", s.Name)
	case s.Has(types.Async) || s.Name == "main" && s.Owner == nil:
		return c.fail(diagnostics.FunctionMismatch, n, "call it from a lambda", "`%s` cannot be a function value", s.Header())
	case s.Has(types.Generic):
		args := make([]*types.Type, len(s.TypeParams()))
		if copy(args, f.Args); wanted != nil {
			inferFromWanted(s.Type(), wanted, args)
		}
		if f.Args = args; !c.settleArguments(n, s, args, nil) {
			return types.Invalid
		}
		c.instantiate(n, f)
		c.record(n, Call{Kind: StaticCall, Func: f, Type: f.Type()})
	}
	if wanted == nil { // whoever calls it through an `any` cannot be charged
		c.need(n, s, f.Type().Effects)
	}
	return f.Type()
}

// functionAddress gives the type of a function's name as a C code pointer. A cast may claim any signature.
func (c *Checker) functionAddress(n syntax.Node, s *types.Symbol, pointer *types.Type, cast bool) *types.Type {
	switch {
	case s.Has(types.Generic):
		return c.fail(diagnostics.GenericAddress, n, "wrap it in a function that has no type parameters", "the generic function `%s` has no one address", s.Name)
	case s.Has(types.Intrinsic):
		return c.fail(diagnostics.FunctionAsValue, n, "wrap it in a function", "the intrinsic `%s` has no address", s.Name)
	case !cast && !sameForC(s.Type(), pointer.Elem):
		return c.fail(diagnostics.FunctionMismatch, n, "", "expected `%s`, found `%s`", pointer.Elem, s.Header())
	}
	return pointer
}

// sameForC reports whether two signatures differ at most in what their pointers point to.
func sameForC(a, b *types.Type) bool {
	same := func(x, y *types.Type) bool {
		return types.Identical(x, y) || x.Kind == types.Pointer && y.Kind == types.Pointer
	}
	return same(a.Elem, b.Elem) && slices.EqualFunc(a.Args, b.Args, same)
}
