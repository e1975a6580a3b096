package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// contentOf returns the type of what lies in a variable.
func (l *Lowerer) contentOf(binding *ownership.Binding) native.Type {
	if binding.Flat {
		return l.stored(binding.Type)
	}
	return l.passed(binding.Type)
}

func variablePlace(binding *ownership.Binding, address, owner native.Value) place {
	return place{
		address: address, owner: owner, t: binding.Type,
		holdsReference: binding.Type.Kind == types.Struct && !binding.Flat, copied: binding.Copied,
	}
}

// fit returns a value in the form that a binding holds, owned if the binding is.
func (l *Lowerer) fit(binding *ownership.Binding, v value) native.Value {
	if binding.Flat {
		v = l.asStored(v)
	} else {
		v = l.asPassed(v)
	}
	switch {
	case !binding.Owned && v.owned && l.counts(v):
		l.fail(binding.Node, "a new value into a binding that the plan borrows")
	case !binding.Owned:
		return v.Value
	case binding.Ownerless && binding.Storage == ownership.InSlot:
		return l.hold(v).Value
	}
	return l.retain(v)
}

// declare gives a binding its storage and first value. It ends the statement's temporaries.
func (l *Lowerer) declare(id ownership.BindingID, v value) {
	binding, name := &l.plan.Bindings[id], ""
	if binding.Symbol != nil {
		name = binding.Symbol.Name
	}
	first, t := v.Value, l.contentOf(binding)
	drop := cleanup{kind: dropPlace, t: t}
	if binding.Scoped { // the temporary that would end the value becomes the binding's
		last := len(l.temporaries) - 1
		drop = l.temporaries[last]
		l.forgetTemporaries(last)
	} else {
		first = l.fit(binding, v)
	}
	l.releaseTemporaries(0)

	var address, owner native.Value
	switch {
	case l.needsNoAddress(binding):
		l.variables[id] = variablePlace(binding, 0, 0)
		l.variables[id].content = first
		return
	case binding.Fixed:
		address = l.b.AddressOf(first)
	case binding.Storage == ownership.InSlot:
		address = l.b.Slot(t, name)
		l.b.Store(address, first)
	default:
		placement := native.Stack
		if binding.Storage == ownership.InHeapCell {
			placement = native.Heap
		}
		cell := l.box(first, placement)
		if address, owner = l.b.Address(cell), l.b.Owner(cell); placement == native.Heap {
			drop = cleanup{kind: releaseValue, value: cell}
		}
	}
	l.variables[id] = variablePlace(binding, address, owner)
	l.variables[id].inFrame, l.variables[id].fixed = binding.Storage != ownership.InHeapCell, binding.Fixed
	l.showVariable(id)
	if drop.value == 0 {
		if !binding.Owned || !ownership.IsCounted(binding.Type) || binding.Flat && !binding.Type.Layout().Counted {
			return
		}
		drop.value = address
	}
	drop.binding, drop.pad = id, 0
	l.cleanups = append(l.cleanups, drop)
}

// needsNoAddress reports whether a binding is only a name for its first value.
func (l *Lowerer) needsNoAddress(binding *ownership.Binding) bool {
	t := binding.Type
	return !l.options.Debug && binding.Storage == ownership.InSlot && t.Kind != types.Enum && t.Kind != types.Union &&
		(binding.Symbol == nil || !binding.Symbol.Has(types.Assigned|types.AddressTaken)) && (!binding.Owned || !ownership.IsCounted(t))
}

func (l *Lowerer) showVariable(id ownership.BindingID) {
	if binding := &l.plan.Bindings[id]; l.options.Debug && binding.Symbol != nil {
		l.b.Variable(binding.Symbol.Name, l.variables[id].address, l.contentOf(binding))
	}
}

func (l *Lowerer) let(d *syntax.Data) {
	symbol := l.info.SymbolOf(d.A)
	if d.C == syntax.None {
		l.declare(l.plan.BindingOf(symbol), l.initial(symbol.Type()))
		return
	}
	v := l.expression(d.C)
	l.at(d.A)
	l.declare(l.plan.BindingOf(symbol), v)
}

// initial returns the value of a variable that is declared without one.
func (l *Lowerer) initial(t *types.Type) value {
	if t.Kind == types.Array {
		return owned(l.b.NewArray(l.stored(t.Elem)), t)
	}
	return value{Value: l.b.Zero(l.stored(t)), t: t}
}

// variable reads a parameter or local, moving its value out if the plan says so.
func (l *Lowerer) variable(symbol *types.Symbol, n syntax.Node) value {
	p := l.variables[l.plan.BindingOf(symbol)]
	if !l.plan.Has(n, ownership.Move) {
		return l.load(p)
	}
	p.copied = !p.holdsReference
	v := l.load(p)
	l.b.Store(p.address, l.b.Zero(l.b.TypeOf(v.Value)))
	return owned(v.Value, v.t)
}

// preparePointees clears the hidden variables that keep what raw pointers point into, since the conversion
// that fills one may not run.
func (l *Lowerer) preparePointees(function syntax.Node) {
	for _, id := range l.pointees[function] {
		binding := &l.plan.Bindings[id]
		t := l.contentOf(binding)
		l.variables[id] = variablePlace(binding, l.b.Slot(t, ""), 0)
		l.b.Store(l.variables[id].address, l.b.Zero(t))
	}
}

// keepPointee keeps a value alive to the end of the block, because the conversion at n points into it.
func (l *Lowerer) keepPointee(v value, n syntax.Node) native.Value {
	id := l.plan.HiddenFor(n)
	if id == 0 || !l.plan.Bindings[id].Owned {
		return l.borrow(l.asPassed(v))
	}
	kept, address := l.fit(&l.plan.Bindings[id], v), l.variables[id].address
	l.b.Store(address, kept)
	l.cleanups = append(l.cleanups, cleanup{kind: dropAndClear, value: address, t: l.b.TypeOf(kept), binding: id})
	for i := range l.temporaries {
		l.temporaries[i].pad = 0 // those pads lead past the new cleanup
	}
	return kept
}
