package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// body is the state of the function that is being lowered.
type body struct {
	node    syntax.Node
	result  *types.Type
	byValue bool // the result is a struct's fields
	hasRoom bool // it is marked @has_room: none of its pushes grows an array

	cleanups    []cleanup // of the scopes, outermost first
	temporaries []cleanup // of the current statement
	pads        []pad
	loops       []loop
	exits
	tight tightLoop

	// Scratch stacks.
	nodes    []syntax.Node
	operands []native.Value
}

func (l *Lowerer) functions() {
	for _, f := range l.info.Functions {
		if f.Template {
			continue
		}
		for position, parameter := range ownership.Parameters(l.tree, f.Node) {
			if value := l.tree.At(parameter).C; value != syntax.None && l.tree.Kind(f.Node) == syntax.Fn {
				l.begin(l.defaultArgument(f.Func, position), l.linkage(!f.Func.Symbol.InBody()), f.Func.Symbol.Name, parameter, f.Type.Args[position])
				l.finish(l.own(value), parameter)
				l.end()
			}
		}
		if ownership.HasCode(l.tree, f) {
			l.define(f)
		}
	}
	l.defineThunks()
}

func (l *Lowerer) defineThunks() {
	for _, thunk := range l.thunks {
		thunk()
	}
	l.thunks = nil
}

func (l *Lowerer) define(f *check.Function) {
	name, linkage := f.Func.Symbol.QualifiedName(), l.linkage(false)
	var symbol native.Symbol
	switch l.tree.Kind(f.Node) {
	case syntax.Lambda:
		symbol = l.lambda(f)
	case syntax.Test:
		symbol = l.testBlock(f)
	default:
		if symbol = l.function(f.Func); l.plan.Has(f.Node, ownership.ByValue) {
			l.defineBoxing(f, symbol)
			symbol = l.functionByValue(f.Func)
		} else {
			linkage = l.linkage(!f.Func.Symbol.InBody())
		}
	}
	if l.plan.Has(f.Node, ownership.NeverThrows) {
		l.b.Symbols[symbol].Attributes |= native.NoThrow
	}
	l.begin(symbol, linkage, name, f.Node, f.Type.Elem)
	l.byValue = l.plan.Has(f.Node, ownership.ByValue)
	l.parameters(f)
	l.functionBody(f)
	l.end()
}

// defineBoxing defines a function under its usual convention, in terms of the variant that gives fields.
func (l *Lowerer) defineBoxing(f *check.Function, symbol native.Symbol) {
	name := l.spanOf(l.tree.At(f.Node).A)
	name.End = name.Start // so that editors show the variant that has the body
	l.b.BeginFunction(symbol, l.linkage(!f.Func.Symbol.InBody()), f.Func.Symbol.QualifiedName(), l.file, name)
	arguments := make([]native.Value, len(f.Type.Args))
	for i := range arguments {
		arguments[i] = l.b.Parameter(i)
	}
	l.b.Return(l.box(l.b.Call(l.functionByValue(f.Func), 0, arguments...), native.Heap))
	l.b.EndFunction()
}

func (l *Lowerer) begin(symbol native.Symbol, linkage native.Linkage, name string, n syntax.Node, result *types.Type) {
	l.b.BeginFunction(symbol, linkage, name, l.file, l.spanOf(n))
	l.body = body{
		node: n, result: result, cleanups: l.cleanups[:0], temporaries: l.temporaries[:0], pads: l.pads[:0],
		loops: l.loops[:0], nodes: l.nodes[:0], operands: l.operands[:0],
	}
	l.preparePointees(n)
}

func (l *Lowerer) end() {
	l.emitPads()
	l.b.EndFunction()
}

func (l *Lowerer) parameters(f *check.Function) {
	first := 0
	if l.tree.Kind(f.Node) == syntax.Lambda {
		l.openEnvironment(f, l.b.Parameter(0))
		first++
	}
	for i, t := range f.Type.Args {
		l.at(f.Locals[i].Node)
		id, argument := l.plan.BindingOf(f.Locals[i]), value{Value: l.b.Parameter(first + i), t: t}
		if l.plan.Bindings[id].Adopts {
			argument = l.adopt(argument)
		}
		l.declare(id, argument)
	}
	if l.options.Debug {
		l.b.EndParameters()
	}
}

func (l *Lowerer) functionBody(f *check.Function) {
	d := l.tree.At(f.Node)
	if d.Kind != syntax.Lambda {
		for _, decorator := range l.tree.List(d.D) {
			l.hasRoom = l.hasRoom || f.Func.Symbol.Module.Role == types.EmbeddedRuntime && l.tree.NameText(l.tree.At(decorator).A) == "has_room"
			l.decorate(f, decorator)
		}
	}
	if l.tree.Kind(d.C) != syntax.Block {
		l.finish(l.resultOf(d.C), d.C)
		return
	}
	l.statements(d.C)
	if !l.b.IsOpen() {
		return
	}
	end := l.tree.At(d.C).End
	l.b.At(l.span(end-1, end))
	if l.result.Kind == types.VoidKind {
		l.finish(0, d.C)
		return
	}
	l.leave(0, d.C, nil)
	l.stop("missing result", "`"+f.Func.Symbol.Name+"` ended without its result")
}

// resultOf evaluates what a function returns.
func (l *Lowerer) resultOf(n syntax.Node) native.Value {
	switch {
	case n == syntax.None && l.result.Kind != types.VoidKind:
		return l.b.Zero(l.passed(l.result))
	case n == syntax.None:
		return 0
	case l.result.Kind == types.VoidKind:
		l.discard(n)
		return 0
	case l.byValue:
		return l.ownStored(n)
	}
	return l.own(n)
}

// decorate makes the call that a decorator stands for.
func (l *Lowerer) decorate(f *check.Function, decorator syntax.Node) {
	call := l.info.CallOf(decorator)
	if call == nil {
		return
	}
	l.at(decorator)
	var arguments []native.Value
	for _, t := range call.Type.Args {
		argument := value{Value: l.b.String(f.Func.Symbol.Name), t: types.String}
		if t.Kind == types.Array {
			var texts []native.Value
			for _, n := range l.tree.List(l.tree.At(decorator).B) {
				text := l.tree.Text(n)
				if l.tree.Kind(n) == syntax.StringLit {
					text = l.tree.StringValue(n)
				}
				texts = append(texts, l.b.String(text))
			}
			argument = owned(l.b.NewArray(native.String, texts...), t)
		}
		arguments = append(arguments, l.borrow(l.convert(argument, t, decorator)))
	}
	l.borrow(owned(l.b.Call(l.function(call.Func), l.unwind(), arguments...), call.Type.Elem))
	l.releaseTemporaries(0)
}
