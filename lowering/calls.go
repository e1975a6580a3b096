package lowering

import (
	"slices"
	"strconv"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (l *Lowerer) call(n syntax.Node, d *syntax.Data) value {
	call := l.info.CallOf(n)
	switch {
	case call == nil && (d.Kind == syntax.Await || d.Kind == syntax.Spawn):
		return l.expression(d.A)
	case call == nil || call.Kind == check.BadCall:
		l.fail(n, "a call that was not resolved")
	case call.Kind == check.VariantCall:
		return value{Value: l.variant(l.info.TypeOf(n), int(l.info.SymbolOf(d.A).Index)), t: l.info.TypeOf(n)}
	case call.Kind == check.TextCall:
		return l.expression(call.Receiver)
	case call.Kind == check.PushCall:
		return l.push(n, call.Receiver, l.tree.List(d.C)[0])
	}
	keep, base := len(l.temporaries), len(l.operands)
	var callee native.Value
	switch {
	case d.Kind == syntax.Parallel:
		bodies := l.array(n, call.Type.Args[0])
		l.operands = append(l.operands, l.borrow(bodies))
	case d.Kind != syntax.Call:
		l.pass(d.A)
	default:
		callee = l.arguments(n, d, call)
	}
	l.at(n)
	arguments := l.operands[base:]
	l.operands = l.operands[:base]
	var result value
	if call.Spawn.Symbol != nil {
		result = l.spawnCall(n, call, arguments)
	} else {
		result = l.dispatch(n, call, callee, arguments)
	}
	l.releaseTemporaries(keep)
	return l.convert(result, l.info.TypeOf(n), syntax.None)
}

func (l *Lowerer) push(n, receiver, argument syntax.Node) value {
	array := l.operand(receiver)
	if !l.plan.Has(n, ownership.InReceiver) {
		item := l.ownStored(argument)
		l.at(n)
		if l.b.Push(array.Value, item); n == l.tight.fills || l.hasRoom {
			l.b.Prove()
		}
		return array
	}
	keep := len(l.temporaries)
	item := l.storedOperand(argument)
	l.at(n)
	l.b.PushSovereign(array.Value, item.Value)
	l.releaseTemporaries(keep)
	return array
}

// arguments pushes a call's arguments on the operands, and returns its callee if that is a value.
func (l *Lowerer) arguments(n syntax.Node, d *syntax.Data, call *check.Call) (callee native.Value) {
	base := len(l.operands)
	switch call.Kind {
	case check.ClosureCall, check.PointerCall:
		callee = l.operand(d.A).Value
	case check.DynamicCall:
		callee = l.borrow(l.convert(l.operand(d.A), call.Type, syntax.None))
	}
	var self anchor
	if call.Receiver != syntax.None {
		self = l.receiver(call.Receiver)
	}
	for _, argument := range l.tree.List(d.C) {
		l.pass(argument)
	}
	for position := len(l.operands) - base; position < len(call.Type.Args); position++ {
		l.at(n)
		fallback := owned(l.b.Call(l.defaultArgument(call.Func, position), l.unwind()), call.Type.Args[position])
		l.operands = append(l.operands, l.borrow(fallback))
	}
	if self.node != syntax.None {
		if self.array != 0 && l.plan.Has(self.container, ownership.HoldElements) {
			l.temporaries = append(l.temporaries, cleanup{kind: releaseValue, value: l.b.HoldElements(self.array)})
		}
		l.operands[base] = l.referenceTo(l.resolve(call.Receiver, &self)).Value
	}
	return callee
}

// receiver pushes `self`, which is the place itself and never a copy. If that lies inside something
// it returns the anchor, and leaves the operand to be filled in once the arguments are ready.
func (l *Lowerer) receiver(n syntax.Node) anchor {
	switch {
	case ownership.IsInline(l.info, n):
		l.operands = append(l.operands, 0)
		return l.anchorOf(n, changing)
	case ownership.IsStructVariable(l.info, n):
		self := l.referenceTo(l.object(n, changing))
		l.operands = append(l.operands, self.Value)
	default:
		l.pass(n)
	}
	return anchor{}
}

// pass pushes a borrowed argument. A new or copied struct goes on the stack if the callee cannot keep it.
func (l *Lowerer) pass(n syntax.Node) {
	v := l.viewed(n)
	switch {
	case !l.isFields(v):
		v = l.lend(v, n)
	case !l.plan.Has(n, ownership.Scoped):
		v.Value = l.borrow(l.asPassed(v))
	default:
		if l.plan.Has(n, ownership.Hold) {
			v = l.hold(v)
		}
		cell := l.box(v.Value, native.Stack)
		if v.owned && v.t.Layout().Counted {
			l.temporaries = append(l.temporaries, cleanup{kind: dropPlace, value: l.b.Address(cell), t: l.stored(v.t)})
		}
		v.Value = cell
	}
	l.operands = append(l.operands, v.Value)
}

// dispatch makes a call whose callee and arguments are evaluated, and returns its owned result.
func (l *Lowerer) dispatch(n syntax.Node, call *check.Call, callee native.Value, arguments []native.Value) value {
	t, symbol := call.Type.Elem, call.Func.Symbol
	if call.Kind == check.StaticCall && symbol.Has(types.Intrinsic) {
		return l.intrinsic(n, call, arguments)
	}
	var unwind native.Block
	if !l.plan.Has(n, ownership.NeverThrows) {
		unwind = l.unwind()
	}
	var result native.Value
	foreign := false
	switch call.Kind {
	case check.ClosureCall, check.DynamicCall:
		l.b.CheckNull(callee)
		result = l.b.CallClosure(l.passed(t), callee, unwind, arguments...)
	case check.PointerCall:
		result, foreign = l.b.CallPointer(l.passed(t), callee, unwind, arguments...), true
	case check.InterfaceCall:
		l.b.CheckNull(arguments[0])
		result = l.b.CallMethod(l.passed(t), arguments[0], int(symbol.Index), unwind, arguments[1:]...)
	case check.ExternalCall:
		result = l.b.Call(l.b.DeclareFunction(call.Name, l.signature(call.Type)), unwind, arguments...)
	default:
		if l.plan.Has(n, ownership.ByValue) {
			return owned(l.b.Call(l.functionByValue(call.Func), unwind, arguments...), t)
		}
		result, foreign = l.b.Call(l.function(call.Func), unwind, arguments...), symbol.Kind == types.ExternFuncSymbol
	}
	if foreign && symbol != nil && t.Kind == types.Struct { // C memory has no owner, so this copies it
		result = l.b.Retain(result)
	}
	return owned(result, t)
}

func (l *Lowerer) intrinsic(n syntax.Node, call *check.Call, arguments []native.Value) value {
	stored, t := native.Void, call.Type.Elem
	if len(call.Func.Args) > 0 {
		stored = l.stored(call.Func.Args[0])
	}
	result, known := l.b.Intrinsic(call.Func.Symbol.Name, stored, l.stored(t), arguments...)
	if !known {
		l.fail(n, "the intrinsic %s", call.Func.Symbol.Name)
	}
	return owned(result, t)
}

// spawnCall lowers a call of an async function, as a task whose closure holds the arguments and makes the call.
func (l *Lowerer) spawnCall(n syntax.Node, call *check.Call, arguments []native.Value) value {
	kept := slices.Clone(arguments)
	for i, argument := range kept {
		kept[i] = l.b.Retain(argument)
	}
	name := string(l.b.Text(l.b.Symbols[l.b.Functions[len(l.b.Functions)-1].Symbol].Name)) + ".task" + strconv.Itoa(len(l.thunks))
	thunk := l.b.DeclareFunction(name, native.Signature{Parameters: []native.Type{native.Ptr}, Result: l.passed(call.Type.Elem)})
	environment, t := l.environment(name, kept, strconv.Itoa, native.Heap)
	l.thunks = append(l.thunks, func() {
		l.begin(thunk, l.linkage(false), call.Func.Symbol.Name, n, call.Type.Elem)
		for i, argument := range kept {
			kept[i] = l.b.Load(l.b.TypeOf(argument), l.b.Field(l.b.Parameter(0), t, i))
		}
		l.b.Return(l.dispatch(n, call, 0, kept).Value)
		l.end()
	})
	spawn := call.Spawn.Type()
	body := l.borrow(owned(l.b.MakeClosure(thunk, environment), spawn.Args[0]))
	return owned(l.b.Call(l.function(call.Spawn), l.unwind(), body), spawn.Elem)
}
