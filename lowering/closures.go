package lowering

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

const environmentSuffix = ".captures"

func (l *Lowerer) lambda(f *check.Function) native.Symbol {
	return l.b.DeclareFunction(f.LinkName(), l.signature(f.Type, native.Ptr))
}

// environment returns a reference to a new struct that owns the given values, and that struct's type.
func (l *Lowerer) environment(function string, values []native.Value, nameOf func(int) string, placement native.Placement) (native.Value, native.Type) {
	t := l.structOf(function+environmentSuffix, "closure", values, nameOf)
	l.b.Types[t].IsEnvironment = true
	ref := l.b.New(t, placement)
	l.fill(l.b.Address(ref), t, values)
	return ref, t
}

// closure evaluates a lambda. A variable that it may change is captured as its cell, and any other as its value.
// If the plan has the closure die with its expression, the last temporary drops its captures.
func (l *Lowerer) closure(n syntax.Node) value {
	f, t := l.info.FunctionOf(n), l.info.TypeOf(n)
	l.at(n)
	if len(f.Captures) == 0 {
		return value{Value: l.b.MakeClosure(l.lambda(f), 0), t: t}
	}
	captured := make([]native.Value, len(f.Captures))
	for i, symbol := range f.Captures {
		id := l.plan.BindingOf(symbol)
		if binding, p := &l.plan.Bindings[id], l.variables[id]; binding.Enclosed {
			captured[i] = l.b.Retain(l.b.MakeRef(l.contentOf(binding), p.address, p.owner))
		} else {
			captured[i] = l.retain(l.load(p))
		}
	}
	placement := native.Heap
	if l.plan.Has(n, ownership.Scoped) {
		placement = native.Stack
	}
	ref, environment := l.environment(f.LinkName(), captured, func(i int) string { return f.Captures[i].Name }, placement)
	if placement == native.Stack {
		l.temporaries = append(l.temporaries, cleanup{kind: dropPlace, value: l.b.Address(ref), t: environment})
	}
	return value{Value: l.b.MakeClosure(l.lambda(f), ref), t: t, owned: placement == native.Heap}
}

// openEnvironment makes a lambda's captures its variables. The function around it, which made them, is already lowered.
func (l *Lowerer) openEnvironment(f *check.Function, address native.Value) {
	if len(f.Captures) == 0 {
		return
	}
	t, _ := l.b.DeclareType(native.KindStruct, f.LinkName()+environmentSuffix, "closure")
	owner := l.b.Convert(native.Object, address)
	address = l.b.Address(l.b.MakeRef(t, address, owner)) // no longer raw memory, which any store might change
	for i, symbol := range f.Captures {
		id := l.plan.BindingOf(symbol)
		binding, field := &l.plan.Bindings[id], l.b.Field(address, t, i)
		if binding.Enclosed {
			cell := l.b.Load(l.b.RefTo(l.contentOf(binding)), field)
			l.variables[id] = variablePlace(binding, l.b.Address(cell), l.b.Owner(cell))
		} else {
			l.variables[id] = variablePlace(binding, field, owner)
		}
		l.showVariable(id)
	}
}

// adopt returns a closure's struct argument as one that it may keep, until the temporaries end.
// A caller leaves a new struct or a copy in its frame, where nothing else refers to it, so moving it cannot be seen.
func (l *Lowerer) adopt(argument value) value {
	result, counted := l.newMerge(l.passed(argument.t)), l.b.NewBlock()
	l.require(l.b.IsUncounted(argument.Value), counted)
	l.give(result, l.asPassed(l.asStored(argument)).Value)
	l.b.Start(counted)
	l.give(result, l.hold(argument).Value)
	return value{Value: l.borrow(owned(l.merged(result), argument.t)), t: argument.t}
}

// functionValue returns the closure that calls the function named at n. If that takes structs, a thunk adopts them.
func (l *Lowerer) functionValue(f types.Func, n syntax.Node) native.Value {
	t := f.Type()
	if !slices.ContainsFunc(t.Args, func(t *types.Type) bool { return t.Kind == types.Struct }) {
		return l.b.FunctionValue(l.function(f))
	}
	thunk := l.b.DeclareFunction(f.LinkName()+".adopting", l.signature(t, native.Ptr))
	l.thunks = append(l.thunks, func() {
		if l.b.Symbols[thunk].Linkage != native.Declared {
			return
		}
		l.begin(thunk, native.Merged, f.Symbol.Name, n, t.Elem)
		arguments := make([]native.Value, len(t.Args))
		for i, parameter := range t.Args {
			if arguments[i] = l.b.Parameter(1 + i); parameter.Kind == types.Struct && !l.plan.Has(n, ownership.Scoped) {
				arguments[i] = l.adopt(value{Value: arguments[i], t: parameter}).Value
			}
		}
		result := l.b.Call(l.function(f), l.unwind(), arguments...)
		l.releaseTemporaries(0)
		l.b.Return(result)
		l.end()
	})
	return l.b.MakeClosure(thunk, 0)
}
