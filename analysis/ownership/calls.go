package ownership

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A callee is what is known of the function that a call reaches.
type callee struct {
	body *function // if it is in this module
	// harmless says that it overwrites nothing and keeps nothing.
	harmless bool
	// isClosure says that it moves a struct to the heap itself, if that lies in a frame and it would keep it.
	isClosure bool
	// traverses is the declared type of an array method that keeps neither its arrays nor its closures.
	traverses *types.Type
}

var traversals = []string{"map", "filter", "reduce", "concat"}

func (p *Planner) call(n syntax.Node, d *syntax.Data) origin {
	resolved := p.info.CallOf(n)
	switch {
	case d.Kind == syntax.Parallel:
		for _, body := range p.tree.List(d.A) {
			p.store(body, Reason{Cause: stored, At: body, What: n})
		}
		p.unknownCall(n)
	case d.Kind != syntax.Call && resolved == nil:
		return p.value(d.A)
	case d.Kind != syntax.Call:
		keep := len(p.operands)
		p.argument(d.A, callee{}, 0, n)
		p.unknownCall(n)
		p.endOperands(keep)
	case resolved == nil || resolved.Kind == check.BadCall:
		for _, argument := range p.tree.List(d.C) {
			p.glance(argument)
		}
	case resolved.Kind == check.VariantCall:
		return origin{static: true}
	case resolved.Kind == check.TextCall:
		return p.value(resolved.Receiver)
	case resolved.Kind == check.PushCall:
		return p.push(n, resolved.Receiver, p.tree.List(d.C))
	default:
		return p.invoke(n, d, resolved)
	}
	return origin{fresh: true}
}

func (p *Planner) push(n, receiver syntax.Node, arguments []syntax.Node) origin {
	keep, array := len(p.operands), p.value(receiver)
	since := uint32(len(p.events))
	p.lend(receiver, array)
	sovereign := p.sovereignOf(receiver)
	for _, argument := range arguments {
		if sovereign == nil {
			p.store(argument, Reason{Cause: stored, At: n, What: receiver})
			continue
		}
		p.mark(n, InReceiver)
		p.sovereigns[sovereign] = n
		p.lendStored(argument)
	}
	array.name, array.site, array.fresh = syntax.None, syntax.None, array.fresh || p.changesSince(since)
	p.overwrite(growth, n)
	p.endOperands(keep)
	return array
}

func (p *Planner) invoke(n syntax.Node, d *syntax.Data, resolved *check.Call) origin {
	keep, target, position := len(p.operands), p.calleeOf(resolved), 0
	switch resolved.Kind {
	case check.ClosureCall, check.PointerCall, check.DynamicCall:
		p.lend(d.A, p.value(d.A))
	}
	if resolved.Receiver != syntax.None {
		p.receiver(resolved.Receiver, target, n)
		position++
	}
	for i, argument := range p.tree.List(d.C) {
		p.argument(argument, target, position+i, n)
	}
	if resolved.Type != nil && position+len(p.tree.List(d.C)) < len(resolved.Type.Args) && !target.harmless && !literalDefaults(resolved.Func.Symbol) {
		p.unknownCall(n)
	}
	result := origin{fresh: true, built: resolved.Kind == check.StaticCall && resolved.Func.Symbol.Has(types.Intrinsic)}
	switch {
	case target.body != nil:
		index := p.bySymbol[resolved.Func.Symbol]
		p.callEdges = append(p.callEdges, edge{source: index, target: p.index, at: n})
		p.emit(event{kind: call, target: index, node: n})
		if p.lastChange = uint32(len(p.events)); p.handler != 0 {
			p.branchTo(p.handler)
		}
		target.body.called, result.callee = true, target.body.node
	case !target.harmless:
		p.unknownCall(n)
	case !resolved.Func.Symbol.Has(types.Intrinsic):
		p.mayThrow()
	}
	p.endOperands(keep)
	return result
}

// literalDefaults reports whether a function's default arguments are literals, which run no code.
func literalDefaults(function *types.Symbol) bool {
	if function == nil {
		return true // a call of a function value that lacks arguments, which is a mistake
	}
	tree := function.Tree()
	return !slices.ContainsFunc(function.Params(), func(n syntax.Node) bool {
		kind := tree.Kind(tree.At(n).C)
		return kind != syntax.NoKind && (kind < syntax.IntLit || kind > syntax.NullLit)
	})
}

func (p *Planner) unknownCall(n syntax.Node) {
	p.overwrite(everywhere, n)
	p.mayThrow()
}

func (p *Planner) calleeOf(resolved *check.Call) callee {
	symbol := resolved.Func.Symbol
	if resolved.Kind != check.StaticCall || resolved.Spawn.Symbol != nil {
		return callee{isClosure: resolved.Kind == check.ClosureCall}
	}
	if index, ok := p.bySymbol[symbol]; ok {
		if f := &p.functions[index]; slices.EqualFunc(f.checked.Func.Args, resolved.Func.Args, types.Identical) {
			return callee{body: f}
		}
	}
	if symbol.Module.Role != types.EmbeddedRuntime || symbol.Kind == types.ExternFuncSymbol {
		return callee{}
	}
	// An atomic operation or a lock can make another thread's writes visible, so neither is harmless.
	if symbol.Has(types.Intrinsic) {
		return callee{harmless: !strings.Contains(symbol.Name, "atomic") && !slices.ContainsFunc(resolved.Type.Args, IsCounted)}
	}
	if symbol.Module == p.info.Module.Env().Namespaces["array"] && slices.Contains(traversals, symbol.Name) {
		return callee{traverses: symbol.Type()}
	}
	takesObjects := slices.ContainsFunc(resolved.Type.Args, func(t *types.Type) bool { return t.Kind > types.StringKind })
	return callee{harmless: p.info.Module.Role != types.EmbeddedRuntime && !takesObjects}
}

// IsStructVariable reports whether n names a variable that holds a struct, and is used as one.
func IsStructVariable(info *check.Info, n syntax.Node) bool {
	name := info.Tree.Unparen(n)
	if info.Tree.Kind(name) != syntax.Ident || orInvalid(info.TargetOf(n)).Kind != types.Struct {
		return false
	}
	symbol := info.SymbolOf(name)
	return symbol != nil && orInvalid(symbol.Type()).Kind == types.Struct
}

// receiver walks `self`, which is the place itself and never a copy.
func (p *Planner) receiver(n syntax.Node, target callee, at syntax.Node) {
	if !IsStructVariable(p.info, n) && !IsInline(p.info, n) {
		p.argument(n, target, 0, at)
		return
	}
	value := p.value(n)
	p.lookAt(value)
	p.await(value.container)
	p.pass(value.holder, target, 0, at)
}

func (p *Planner) argument(n syntax.Node, target callee, position int, at syntax.Node) {
	value, t := p.value(n), p.targetOf(n)
	if !IsCounted(t) {
		return
	}
	last := target.isClosure && t.Kind == types.Struct && !value.copied && p.mayBeLastUse(value)
	p.lend(n, value)
	switch {
	case last:
		p.facts[value.root].givenAway = Reason{Cause: passedToUnknown, At: at, What: p.tree.At(at).A}
		return
	case t.Kind == types.Struct && (value.copied || value.built || value.callee != syntax.None):
		if p.mark(n, mayBeScoped); target.isClosure {
			return
		}
		value.holder = n
	case value.site != syntax.None:
		value.holder = value.site
		p.mark(value.site, mayBeScoped)
	}
	if declared := target.traverses; declared == nil || position >= len(declared.Args) || declared.Args[position].Kind == types.Parameter {
		p.pass(value.holder, target, position, at)
	}
}

// mayBeLastUse reports whether a value is a local that nothing else refers to, and that only later text could use again.
func (p *Planner) mayBeLastUse(value origin) bool {
	binding, facts := &p.Bindings[value.root], &p.facts[value.root]
	return value.name != syntax.None && binding.Symbol.Kind == types.LocalSymbol && !binding.Symbol.Has(types.Assigned|types.AddressTaken) &&
		!facts.aliased && !facts.isAlias && facts.regions == len(p.regions) &&
		!slices.ContainsFunc(p.operands, func(o operand) bool { return o.root == value.root })
}

// pass records that a value escapes if the callee keeps that parameter.
func (p *Planner) pass(holder syntax.Node, target callee, position int, at syntax.Node) {
	switch {
	case target.body != nil && position < len(target.body.checked.Locals):
		p.escapeWith(holder, target.body.checked.Locals[position].Node, at)
	case p.tree.Kind(at) != syntax.Call:
		p.escape(holder, Reason{Cause: captured, At: at})
	case !target.harmless:
		p.escape(holder, Reason{Cause: passedToUnknown, At: at, What: p.tree.At(at).A})
	}
}

// functionValue walks a named function that is used as a closure. Its name is Scoped if it keeps no struct that it is given.
func (p *Planner) functionValue(function *types.Symbol, n syntax.Node) {
	index, known := p.bySymbol[function]
	if !known || function.Has(types.Generic) {
		return
	}
	p.mark(n, mayBeScoped)
	f := p.functions[index].checked
	for _, parameter := range f.Locals[:min(len(f.Type.Args), len(f.Locals))] {
		if parameter.Type().Kind == types.Struct {
			p.escapeWith(n, parameter.Node, n)
		}
	}
}
