package check

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// isHandle reports whether t is the built-in generic of that name: a Task or a Channel.
func isHandle(t *types.Type, name string) bool {
	return t.Kind == types.Struct && len(t.Args) == 1 && t.Symbol.Module.Role == types.EmbeddedRuntime && t.Symbol.Name == name
}

func isTask(t *types.Type) bool    { return isHandle(t, "Task") }
func isChannel(t *types.Type) bool { return isHandle(t, "Channel") }

func (c *Checker) routine(body syntax.Node) {
	outer := c.fn
	c.fn.inRoutine, c.fn.throwLeavesRoutine, c.tracksMoves = true, true, true
	c.fn.inLoop, c.fn.loopOutsideRoutine = false, outer.inLoop || outer.loopOutsideRoutine
	c.block(body)
	outer.result = c.fn.result
	c.fn = outer
}

// leaveRoutine reports a jump, by the given keyword, that would skip the wait at the end of a routine.
func (c *Checker) leaveRoutine(n syntax.Node, keyword string) {
	if c.fn.inRoutine && (keyword != "throw" || c.fn.throwLeavesRoutine) {
		c.fail(diagnostics.LeavesRoutine, n, "keep the outcome in a variable, and act on it after the block", "`%s` cannot leave a `routine`", keyword)
	}
}

// taskBuiltin returns the instance, for a result type, of the builtin behind `spawn`, `await` or `parallel`.
func (c *Checker) taskBuiltin(n syntax.Node, name string, result *types.Type) (f types.Func, ok bool) {
	c.tracksMoves = true
	if f.Symbol = c.builtin(name); f.Symbol == nil || result.IsBroken() {
		return f, false
	}
	f.Args = []*types.Type{result}
	c.instantiate(n, f)
	return f, true
}

func (c *Checker) callTaskBuiltin(n syntax.Node, name string, result *types.Type) *types.Type {
	f, ok := c.taskBuiltin(n, name, result)
	if !ok {
		return types.Invalid
	}
	t := f.Type()
	c.record(n, Call{Kind: StaticCall, Func: f, Type: t})
	return t.Elem
}

// taskBody checks a function that is to run as a task, and returns its result type.
func (c *Checker) taskBody(n syntax.Node, result *types.Type) *types.Type {
	return c.taskResult(n, c.valueOf(n, types.FunctionOf(nil, result, nil)))
}

func (c *Checker) taskResult(n syntax.Node, body *types.Type) *types.Type {
	t := c.required(n, body)
	if t.Kind == types.Function && len(t.Args) == 0 {
		c.need(n, c.info.SymbolOf(n), t.Effects)
		return t.Elem
	}
	if t.IsBroken() || t.Kind == types.Parameter {
		return types.Invalid
	}
	return c.fail(diagnostics.TypeMismatch, n, "write `fn() -> T { ... }`", "a task runs a function with no parameters, not `%s`", t)
}

// spawnCall checks `spawn f(x)`, which calls f as if it were async, unless f gives the function to run.
func (c *Checker) spawnCall(n, operand syntax.Node) *types.Type {
	t := c.expr(operand, nil)
	call := c.info.CallOf(operand)
	if call == nil || call.Kind != StaticCall || t.IsBroken() || t.Kind == types.Function && len(t.Args) == 0 {
		return c.callTaskBuiltin(n, "_spawn", c.taskResult(operand, t))
	}
	if call.Spawn.Symbol == nil {
		spawn, ok := c.taskBuiltin(n, "_spawn", t)
		if !ok {
			return types.Invalid
		}
		t = spawn.Type().Elem
		c.info.CallOf(operand).Spawn, c.info.fact(operand).typ = spawn, t
	}
	return t
}

func (c *Checker) spawn(n, operand syntax.Node) *types.Type {
	if c.tree.Kind(operand) == syntax.Call {
		return c.spawnCall(n, operand)
	}
	result := c.taskBody(operand, unknown)
	if d := c.tree.At(operand); d.Kind == syntax.Lambda && c.tree.At(d.B).C == syntax.None && !result.IsBroken() {
		start := c.tree.At(n).Start
		finding := c.reportAt(diagnostics.SpawnResultType, diagnostics.Span{Start: start, End: c.tree.At(d.B).End}, "a spawned lambda must declare its result type")
		finding.Hint = "add `-> " + result.String() + "`"
	}
	return c.callTaskBuiltin(n, "_spawn", result)
}

func (c *Checker) await(n, operand syntax.Node) *types.Type {
	t := c.required(operand, c.expr(operand, nil))
	if isTask(t) && c.tree.Kind(operand) == syntax.Call {
		// Nothing could run beside a task that is awaited at once, so the call is made in place.
		if call := c.info.CallOf(operand); call != nil && call.Spawn.Symbol != nil {
			call.Spawn, c.info.fact(operand).typ = types.Func{}, t.Args[0]
			return t.Args[0]
		}
	}
	if isTask(t) {
		return c.callTaskBuiltin(n, "_await", t.Args[0])
	}
	if inner := c.tree.Unparen(operand); c.tree.Kind(inner) == syntax.Call {
		// A channel's operations block already, so awaiting one adds nothing.
		if call := c.info.CallOf(inner); call != nil && call.Receiver != syntax.None && isChannel(c.info.TargetOf(call.Receiver)) {
			return t
		}
	}
	if t.IsBroken() || t.Kind == types.Parameter {
		return types.Invalid
	}
	return c.fail(diagnostics.AwaitOperand, n, "only `spawn` and a call of an `async fn` give a task", "`await` needs a task, not `%s`", t)
}

func (c *Checker) parallel(n syntax.Node, bodies []syntax.Node) *types.Type {
	result := unknown
	for _, body := range bodies {
		switch t := c.taskBody(body, result); {
		case result == unknown:
			result = t
		case !types.Identical(t, result) && !t.IsBroken() && !result.IsBroken():
			c.report(diagnostics.TypeMismatch, body, "this task gives `%s`, but the first gives `%s`", t, result)
		}
	}
	if result == unknown {
		result = types.Void
	}
	return c.callTaskBuiltin(n, "_parallel", result)
}
