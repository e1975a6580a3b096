package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) record(n syntax.Node, call Call) {
	c.info.calls = append(c.info.calls, call)
	c.info.fact(n).detail = int32(len(c.info.calls))
}

func (c *Checker) call(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	switch callee := c.tree.At(d.A); callee.Kind {
	case syntax.Ident:
		switch s := c.lookup(d.A); {
		case s == nil || s.Kind == types.NamespaceSymbol:
			return c.undefinedCall(n, d, want)
		case s.IsFunction():
			return c.callFunction(n, Call{Kind: StaticCall, Func: types.Func{Symbol: s}}, want)
		case s.Kind == types.RoutedSymbol:
			c.name(d.A, s, types.Any)
			return c.externalCall(n, s.Name, want)
		}
	case syntax.Member:
		return c.memberCall(n, d, want)
	}
	return c.callValue(n, d, c.valueOf(d.A, nil))
}

// badCall checks the arguments of a call that is a mistake, for their own sake.
func (c *Checker) badCall(arguments []syntax.Node) *types.Type {
	for _, argument := range arguments {
		c.expr(argument, types.Invalid)
	}
	return types.Invalid
}

func (c *Checker) undefinedCall(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	name, arguments := c.tree.NameText(d.A), c.tree.List(d.C)
	switch count, isSyscall := strings.CutPrefix(name, "syscall"); {
	case isSyscall && len(count) == 1 && '1' <= count[0] && count[0] <= '6':
		return c.syscall(n, d, int(count[0]-'0'))
	case strings.HasPrefix(name, "sailfin_intrinsic_") && c.module.Env().Lenient:
		c.unknownBuiltin(n)
		return c.externalCall(n, name, want)
	}
	c.badCall(arguments)
	if t, s := c.namedType(d.A); s != nil {
		c.fail(diagnostics.NotCallable, d.A, "build a value with `"+name+" { ... }`", "`%s` is a type, and cannot be called", t)
	} else {
		c.undefined(diagnostics.UndefinedFunction, d.A, "function", c.taking(arguments))
	}
	c.info.fact(d.A).typ = types.Invalid
	return types.Invalid
}

// syscall checks `syscallN(number, ...)`, which is libc's `syscall`.
func (c *Checker) syscall(n syntax.Node, d *syntax.Data, count int) *types.Type {
	arguments := c.tree.List(d.C)
	if len(arguments) != count+1 {
		c.report(diagnostics.SyscallOperands, d.A, "`%s` takes the call's number and %s", c.tree.NameText(d.A), counted(count, "operand"))
		return c.badCall(arguments)
	}
	for _, argument := range arguments {
		c.convert(argument, c.valueOf(argument, types.Int), types.Int, use{code: diagnostics.SyscallOperands})
	}
	c.record(n, Call{Kind: ExternalCall, Name: "syscall", Type: types.FunctionOf(slices.Repeat([]*types.Type{types.Int}, count+1), types.Int, nil)})
	return types.Int
}

func (c *Checker) unknownBuiltin(n syntax.Node) *diagnostics.Diagnostic {
	callee := c.tree.At(n).A
	finding := c.report(diagnostics.UnknownBuiltin, callee, "sfnd does not know the builtin `%s`", c.calleeText(callee))
	finding.Hint = "the call is not checked, and is lowered as an external function"
	return finding
}

// externalCall takes a function's signature from the call itself.
func (c *Checker) externalCall(n syntax.Node, name string, want *types.Type) *types.Type {
	arguments := c.tree.List(c.tree.At(n).C)
	params := make([]*types.Type, len(arguments))
	for i, argument := range arguments {
		if params[i] = c.valueOf(argument, types.Any); params[i].Kind == types.NullKind {
			params[i] = types.Any
			c.setTarget(argument, types.Any)
		}
	}
	if want == nil || isOpen(want) {
		want = types.Any
	}
	c.record(n, Call{Kind: ExternalCall, Name: name, Type: types.FunctionOf(params, want, nil)})
	return want
}

// callValue checks a call whose callee is a checked value of type t.
func (c *Checker) callValue(n syntax.Node, d *syntax.Data, t *types.Type) *types.Type {
	call, arguments := Call{Kind: ClosureCall, Type: c.narrowed(d.A, c.required(d.A, t))}, c.tree.List(d.C)
	switch t = call.Type; {
	case t.Kind == types.Function:
	case t.IsCodePointer():
		call.Kind, call.Type = PointerCall, t.Elem
	case t.Kind == types.AnyKind:
		call.Kind, call.Type = DynamicCall, types.FunctionOf(slices.Repeat([]*types.Type{t}, len(arguments)), t, nil)
	case t.IsBroken() || t.Kind == types.Parameter:
		return c.badCall(arguments)
	default:
		c.relateTo(c.report(diagnostics.NotCallable, d.A, "`%s` is not a function, so it cannot be called", t), c.info.SymbolOf(d.A), declaredHere)
		return c.badCall(arguments)
	}
	if d.B != syntax.None {
		c.wrongTypeArguments(diagnostics.TypeArgumentCount, d.A, c.calleeText(d.A), 0, len(c.tree.List(d.B)))
	}
	c.need(d.A, c.info.SymbolOf(d.A), call.Type.Effects)
	c.record(n, call)
	if params := call.Type.Args; len(arguments) != len(params) {
		c.wrongArgumentCount(d, len(params), len(params))
		c.badCall(arguments)
		return call.Type.Elem
	}
	for i, argument := range arguments {
		c.expect(argument, call.Type.Args[i])
	}
	return call.Type.Elem
}

func (c *Checker) wrongArgumentCount(d *syntax.Data, least, most int) *diagnostics.Diagnostic {
	takes := counted(most, "argument")
	if least < most {
		takes = strconv.Itoa(least) + " to " + takes
	}
	return c.report(diagnostics.ArgumentCount, d.A, "`%s` takes %s, but is given %d", c.calleeText(d.A), takes, len(c.tree.List(d.C)))
}

// callFunction checks a call of a named function. call has its Kind, its Func with any type arguments that are
// known, its checked Receiver if there is one, and for an interface's method its Type.
func (c *Checker) callFunction(n syntax.Node, call Call, want *types.Type) *types.Type {
	d, s := c.tree.At(n), call.Func.Symbol
	arguments, skipped := c.tree.List(d.C), 0
	if call.Type == nil {
		call.Type = s.Type()
	}
	if c.nameCallee(d.A, s, call.Type); call.Type.Kind != types.Function || s.IsBroken() {
		return c.badCall(arguments)
	}
	if call.Receiver != syntax.None {
		skipped = 1
	}
	if len(call.Type.Effects) > 0 {
		c.needCall(d.A, s, call.Type.Effects)
	}
	if given, most := len(arguments)+skipped, len(call.Type.Args); given > most || given < most && (given < s.RequiredParams() || call.Kind == InterfaceCall && s.Has(types.Generic)) {
		finding := c.wrongArgumentCount(d, max(s.RequiredParams()-skipped, 0), max(most-skipped, 0))
		finding.Hint = "it is `" + s.Header() + "`"
		c.relateTo(finding, s, declaredHere)
		c.record(n, call)
		return c.badCall(arguments)
	}
	generic := s.Has(types.Generic) && call.Kind == StaticCall
	if generic {
		if !c.inferCall(d, &call, want) {
			return types.Invalid
		}
		c.nameCallee(d.A, s, call.Type)
	} else if d.B != syntax.None {
		c.wrongTypeArguments(diagnostics.TypeArgumentCount, d.A, s.Name, 0, len(c.tree.List(d.B)))
	}
	if call.Receiver != syntax.None {
		c.convert(call.Receiver, c.info.TargetOf(call.Receiver), call.Type.Args[0], use{callee: s})
	}
	reported := len(c.found)
	for i, argument := range arguments {
		param := call.Type.Args[skipped+i]
		if generic {
			c.pass(argument, c.info.TypeOf(argument), param, s)
		} else {
			c.pass(argument, c.valueOf(argument, param), param, s)
		}
	}
	if generic && len(c.found) == reported || generic && c.found[len(c.found)-1].Severity != diagnostics.Error {
		c.instantiate(d.A, call.Func)
	}
	result := call.Type.Elem
	if s.Has(types.Async) {
		var ok bool
		if call.Spawn, ok = c.taskBuiltin(n, "_spawn", result); !ok {
			return types.Invalid
		}
		result = call.Spawn.Type().Elem
	}
	c.record(n, call)
	return result
}

func (c *Checker) nameCallee(n syntax.Node, s *types.Symbol, t *types.Type) {
	if c.name(n, s, t); c.tree.Kind(n) == syntax.Member {
		c.name(c.tree.At(n).B, s, t)
	}
}

// pass uses a checked argument as a parameter. Some builtins have rules or codes of their own.
func (c *Checker) pass(n syntax.Node, t, param *types.Type, callee *types.Symbol) {
	if t == param {
		return
	}
	use := use{callee: callee}
	switch {
	case callee.Kind == types.ExternFuncSymbol && (param.Required() == types.String || param.Kind == types.Array):
		return // the declaration has the error
	case callee.Module.Role == types.Ordinary:
	case callee.Has(types.Prints) && param.Kind == types.StringKind:
		c.convertToText(n, t, diagnostics.NoTextForm)
		return
	case callee.Name == "substring" && t.Kind == types.FloatKind && param.Kind == types.IntKind:
		c.setTarget(n, param)
		return
	case callee.Name == "send" && callee.Owner != nil && callee.Module.Role == types.EmbeddedRuntime:
		use.code = diagnostics.ChannelElement
	case callee.Module == c.module.Env().Intrinsics && !strings.HasPrefix(callee.Name, "sailfin_"):
		use.code = diagnostics.AtomicOperand
		if strings.HasPrefix(callee.Name, "atomic_") && t.Kind == types.Pointer && (t.Elem.Kind != types.IntKind || t.Elem.Bits != 64) && !t.IsBroken() {
			c.mismatch(n, t, param, use)
			return
		}
	}
	c.convert(n, t, param, use)
}
