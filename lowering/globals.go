package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (l *Lowerer) globalSymbol(symbol *types.Symbol) native.Symbol {
	known, ok := l.symbols[symbol]
	if !ok {
		var attributes native.Attributes
		if symbol.Has(types.ThreadLocal) {
			attributes = native.ThreadLocal
		}
		t := l.passed(check.GlobalType(symbol))
		if isStaticStruct(symbol) {
			t = l.b.Element(t)
		}
		known = l.b.DeclareGlobal(symbol.LinkName(), t, attributes)
		l.symbols[symbol] = known
	}
	return known
}

// isStaticStruct reports whether a global is a struct's own fields. The runtime's are, so that they need no initialiser.
func isStaticStruct(symbol *types.Symbol) bool {
	t := check.GlobalType(symbol)
	return symbol.Module.Role == types.EmbeddedRuntime && t.Kind == types.Struct && !t.Layout().Counted
}

// global returns the place of a module-level variable, once it has its first value.
func (l *Lowerer) global(symbol *types.Symbol) place {
	if ownership.IsLazy(symbol) {
		l.awaken(symbol)
	}
	return l.globalPlace(symbol)
}

// A struct lies on the heap, so that it has an owner.
func (l *Lowerer) globalPlace(symbol *types.Symbol) place {
	t := check.GlobalType(symbol)
	if isStaticStruct(symbol) {
		return place{address: l.b.SymbolAddress(l.globalSymbol(symbol)), t: t, copied: true}
	}
	return place{
		address: l.b.SymbolAddress(l.globalSymbol(symbol)), t: t,
		holdsReference: t.Kind == types.Struct, copied: symbol.Has(types.Annotated),
		inFrame:   symbol.Has(types.ThreadLocal),
		contended: ownership.IsCounted(t) && !symbol.Has(types.ThreadLocal) && !ownership.NeverChanges(l.info, symbol),
	}
}

// lazyParts returns a lazy thread-local's flag, which says that this thread has begun its initialiser, and that function.
func (l *Lowerer) lazyParts(symbol *types.Symbol) (begun, initialiser native.Symbol) {
	name := symbol.LinkName()
	return l.b.DeclareGlobal(name+".begun", native.Bool, native.ThreadLocal), l.b.DeclareFunction(name+".init", native.Signature{Attributes: native.Cold})
}

func (l *Lowerer) awaken(symbol *types.Symbol) {
	begun, initialiser := l.lazyParts(symbol)
	done := l.b.NewBlock()
	l.require(l.b.Not(l.b.Load(native.Bool, l.b.SymbolAddress(begun))), done)
	l.b.Call(initialiser, l.unwind())
	l.b.Start(done)
}

func (l *Lowerer) defineLazy(decl syntax.Node, symbol *types.Symbol) {
	begun, initialiser := l.lazyParts(symbol)
	l.b.DefineGlobal(begun, native.Public, 0)
	l.begin(initialiser, native.Public, symbol.Name, decl, types.Void)
	l.b.Store(l.b.SymbolAddress(begun), l.b.Int(native.Bool, 1))
	l.initialise(decl)
	l.b.Return(0)
	l.end()
}

// globals defines the module's variables. Constants are static data, and the initialiser computes the rest in order.
func (l *Lowerer) globals() {
	var computed []syntax.Node
	for _, decl := range l.tree.Decls {
		d := l.tree.At(decl)
		if d.Kind != syntax.Let && (d.Kind != syntax.ExternVar || d.C == syntax.None) {
			continue
		}
		symbol := l.info.SymbolOf(d.A)
		if symbol.Kind == types.RoutedSymbol {
			continue
		}
		var first native.Value
		if ownership.IsLazy(symbol) {
			l.defineLazy(decl, symbol)
		} else if c, known := l.fold(d.C, 1); known {
			if v := l.emitConstant(c).Value; l.b.Instructions[v].Op != native.OpZero {
				first = v
			}
			if d.Kind == syntax.Let && ownership.NeverChanges(l.info, symbol) {
				l.constants[symbol] = c
			}
		} else if kind := check.GlobalType(symbol).Kind; d.C != syntax.None || kind == types.Struct && !isStaticStruct(symbol) || kind == types.Array {
			computed = append(computed, decl)
		}
		l.b.DefineGlobal(l.globalSymbol(symbol), native.Public, first)
	}
	if len(computed) == 0 {
		return
	}
	initialiser := l.b.DeclareFunction(initialiserPrefix+l.info.Module.Name, native.Signature{})
	l.begin(initialiser, native.Public, "initialiser", computed[0], types.Void)
	for i, decl := range computed {
		if l.node = decl; i > 0 {
			l.preparePointees(decl)
		}
		l.initialise(decl)
	}
	l.b.Return(0)
	l.end()
}

func (l *Lowerer) initialise(decl syntax.Node) {
	d := l.tree.At(decl)
	l.at(decl)
	symbol := l.info.SymbolOf(d.A)
	var v value
	if d.C == syntax.None {
		v = l.initial(check.GlobalType(symbol))
	} else if v = l.expression(d.C); symbol.Has(types.Annotated) {
		v = l.asStored(v)
	}
	first, p := l.retain(l.asPassed(v)), l.globalPlace(symbol)
	p.contended = ownership.IsCounted(p.t) && !symbol.Has(types.ThreadLocal)
	l.overwrite(p, first)
	l.releaseTemporaries(0)
	l.cleanups = l.cleanups[:0] // what a global's raw pointer points into lives as long as the global
}
