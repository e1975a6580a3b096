package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A place is where a value lies.
type place struct {
	address native.Value
	owner   native.Value // the object around it, or 0
	t       *types.Type
	// content is what a variable always holds, if it needs no address.
	content native.Value

	holdsReference bool // to a struct, rather than its fields
	copied         bool // reading a struct here copies it
	element        bool // it lies in an array's buffer, into which no reference can be counted
	inFrame        bool // no other thread can see it
	contended      bool // a global that other threads may overwrite
	fixed          bool // it does not change while anything borrows from it
	keepsOld       bool // what was here is not this code's to release
}

// An anchor is the evaluated part of a place: the variable, object or element that its fields lie in.
// An element's address is taken last, since other code may make the array grow before then.
type anchor struct {
	node         syntax.Node
	place        place
	array, index native.Value
	container    syntax.Node // the array
}

type use uint8

const (
	reading  use = iota
	changing     // by a method, which may work on a copy of a payload
	writing
)

// isPlace reports whether n, with no conversion, is a local variable, a field, an element or raw memory.
func (l *Lowerer) isPlace(n syntax.Node) bool {
	inner := l.tree.Unparen(n)
	t := l.info.TypeOf(inner)
	return t == l.info.TargetOf(inner) && t == l.info.TargetOf(n) && l.namesPlace(inner)
}

func (l *Lowerer) namesPlace(n syntax.Node) bool {
	switch d := l.tree.At(n); d.Kind {
	case syntax.Ident:
		symbol := l.info.SymbolOf(n)
		return symbol.IsLocal() && types.Identical(symbol.Type(), l.info.TypeOf(n))
	case syntax.Member:
		return l.info.AccessOf(n) == check.FieldAccess
	case syntax.Index:
		kind := l.info.TargetOf(d.A).Kind
		return kind == types.Array || kind == types.Pointer
	default:
		return d.Kind == syntax.Unary && d.Op == syntax.Star
	}
}

func (l *Lowerer) placeOf(n syntax.Node, how use) place {
	a := l.anchorOf(n, how)
	return l.resolve(n, &a)
}

func (l *Lowerer) anchorOf(n syntax.Node, how use) anchor {
	for {
		n = l.tree.Unparen(n)
		d := l.tree.At(n)
		switch {
		case d.Kind == syntax.Ident || d.Kind == syntax.Member && l.info.AccessOf(n) == check.NameAccess:
			return anchor{node: n, place: l.named(l.info.SymbolOf(n))}
		case d.Kind == syntax.Index:
			return l.indexed(n, d)
		case d.Kind == syntax.Unary:
			p := l.rawMemory(l.scalar(d.A), l.info.TypeOf(n))
			p.copied = true
			return anchor{node: n, place: p}
		case d.Kind != syntax.Member:
			l.fail(n, "this as a place")
		}
		outer, inner := l.info.TargetOf(d.A), l.tree.Unparen(d.A)
		switch {
		case outer.Kind == types.Pointer:
			return anchor{node: inner, place: l.rawMemory(l.scalar(d.A), outer.Elem)}
		case ownership.IsInline(l.info, d.A), how == writing && l.isPayload(inner) && l.info.TypeOf(inner).Required() == outer:
		case outer.Kind == types.Struct:
			return anchor{node: inner, place: l.object(d.A, how)}
		case l.holdsEnum(inner, outer):
		default:
			return anchor{node: inner, place: l.spill(l.expression(d.A))}
		}
		n = d.A
	}
}

func (l *Lowerer) named(symbol *types.Symbol) place {
	if symbol.IsLocal() {
		return l.variables[l.plan.BindingOf(symbol)]
	}
	return l.global(symbol)
}

// rawMemory is not known to be initialised, except in the runtime, so a store there releases nothing.
func (l *Lowerer) rawMemory(address native.Value, t *types.Type) place {
	return place{address: address, t: t, keepsOld: l.info.Module.Role != types.EmbeddedRuntime}
}

func (l *Lowerer) indexed(n syntax.Node, d *syntax.Data) anchor {
	outer := l.operand(d.A)
	index := l.integer(d.B)
	if outer.t.Kind == types.Pointer {
		p := l.rawMemory(l.b.Offset(outer.Value, index, l.pointee(outer.t)), outer.t.Elem)
		p.copied = true
		return anchor{node: n, place: p}
	}
	return anchor{node: n, array: outer.Value, index: index, container: d.A, place: place{t: outer.t.Elem}}
}

func (l *Lowerer) elementAt(address, array native.Value, t *types.Type) place {
	p := place{address: address, t: t, copied: true, element: true}
	if ownership.IsCounted(t) {
		p.owner = l.b.Owner(array)
	}
	return p
}

// object returns the place of a struct that is not inside anything: a variable's, or an expression's.
func (l *Lowerer) object(n syntax.Node, how use) place {
	inner := l.tree.Unparen(n)
	if !ownership.IsStructVariable(l.info, n) {
		v := l.expression(n)
		if !l.isFields(v) {
			return l.referent(l.lend(v, n))
		}
		if how == reading {
			return place{address: l.b.AddressOf(l.borrow(v)), t: v.t, copied: true}
		}
		return l.spill(v)
	}
	p := l.named(l.info.SymbolOf(inner))
	if !p.holdsReference {
		return p
	}
	ref := l.lend(l.loadContent(p), n)
	if inner != n {
		ref = l.lend(ref, inner)
	}
	fields := l.referent(ref)
	fields.copied = p.copied
	return fields
}

func (l *Lowerer) referent(ref value) place {
	return place{address: l.b.Address(ref.Value), owner: l.b.Owner(ref.Value), t: ref.t}
}

// spill puts a value in a temporary place that may be written to.
func (l *Lowerer) spill(v value) place {
	t := l.b.TypeOf(v.Value)
	p := place{address: l.b.Slot(t, ""), t: v.t, copied: true, inFrame: true}
	l.b.Store(p.address, l.retain(v))
	l.temporaries = append(l.temporaries, cleanup{kind: dropPlace, value: p.address, t: t})
	return p
}

// holdsEnum reports whether n names a place that holds an enum or union, or that enum as an optional.
func (l *Lowerer) holdsEnum(n syntax.Node, enum *types.Type) bool {
	switch kind := l.tree.Kind(n); {
	case !types.Identical(l.info.TypeOf(n).Required(), enum):
		return false
	case kind == syntax.Ident:
		symbol := l.info.SymbolOf(n)
		return symbol.Kind == types.GlobalSymbol || symbol.IsLocal() && types.Identical(symbol.Type().Required(), enum)
	default:
		return l.namesPlace(n)
	}
}

func (l *Lowerer) isPayload(n syntax.Node) bool {
	return l.tree.Kind(n) == syntax.Member && l.info.AccessOf(n) == check.PayloadAccess
}

// resolve returns the place that n names, given its anchor.
func (l *Lowerer) resolve(n syntax.Node, a *anchor) place {
	if n = l.tree.Unparen(n); n == a.node {
		if a.array == 0 {
			return a.place
		}
		l.at(n)
		return l.elementAt(l.b.ElementAddress(a.array, a.index, l.runOf(l.tree.At(n))), a.array, a.place.t)
	}
	d := l.tree.At(n)
	outer := l.resolve(d.A, a)
	if l.info.AccessOf(n) == check.PayloadAccess {
		return l.payloadPlace(l.present(outer), n)
	}
	return l.field(outer, int(l.info.SymbolOf(n).Index))
}

func (l *Lowerer) field(outer place, index int) place {
	outer.address, outer.t = l.b.Field(outer.address, l.stored(outer.t), index), outer.t.Fields()[index].Type
	return outer
}

// load reads a place. The result is borrowed, unless it is an enum that another thread could free.
func (l *Lowerer) load(p place) value {
	switch {
	case p.holdsReference && p.copied:
		return l.asStored(l.loadContent(p))
	case p.t.Kind == types.Struct && !p.holdsReference && !p.copied:
		return l.referenceTo(p)
	}
	return l.loadContent(p)
}

// view is load for a value that is only lent on, which spares the copy of an enum at a fixed place.
func (l *Lowerer) view(p place) value {
	if p.fixed && p.t.Kind == types.Enum {
		return value{Value: l.b.View(l.stored(p.t), p.address), t: p.t}
	}
	return l.load(p)
}

// viewed is expression for a value that is only lent on.
func (l *Lowerer) viewed(n syntax.Node) value {
	if id := l.ownVariable(n); id != 0 && l.variables[id].fixed && l.isPlace(n) {
		return l.view(l.variables[id])
	}
	return l.expression(n)
}

func (l *Lowerer) loadContent(p place) value {
	if p.content != 0 {
		return value{Value: p.content, t: p.t}
	}
	t := l.stored(p.t)
	if p.holdsReference {
		t = l.b.RefTo(t)
	}
	switch {
	case !p.contended:
		return value{Value: l.b.Load(t, p.address), t: p.t}
	case l.b.Instructions[p.address].Op != native.OpSymbol || !l.b.IsNullable(t):
		return owned(l.b.LoadShared(t, p.address), p.t)
	}
	// The plan guards against this thread's own writes, so only other threads make a count needful.
	threads := l.b.ThreadsRun()
	v := l.b.PeekShared(t, p.address, threads)
	l.borrow(owned(l.b.Select(threads, v, l.b.Zero(t)), p.t))
	return value{Value: v, t: p.t}
}

func (l *Lowerer) referenceTo(p place) value {
	if p.element {
		p.owner = 0
	}
	return value{Value: l.b.MakeRef(l.stored(p.t), p.address, p.owner), t: p.t}
}

func (p place) holdsMemory() bool { return p.holdsReference || p.t.Layout().Counted }

// put stores an owned value in a place that holds nothing.
func (l *Lowerer) put(p place, v native.Value) {
	if !p.inFrame && p.holdsMemory() {
		if p.owner == 0 {
			p.owner = l.b.Zero(native.Object)
		}
		l.b.ShareInto(p.owner, v)
	}
	l.b.Store(p.address, v)
}

// overwrite stores an owned value in a place, and releases what was there.
func (l *Lowerer) overwrite(p place, v native.Value) {
	switch {
	case p.contended:
		l.b.Release(l.b.SwapShared(p.address, v))
	case p.keepsOld || !p.holdsMemory():
		l.put(p, v)
	default:
		old := l.loadContent(p)
		l.put(p, v)
		l.b.Release(old.Value)
	}
}

// addressOf returns where the value of n lies, for `&` and for conversions to raw pointers.
func (l *Lowerer) addressOf(n syntax.Node) native.Value {
	inner := l.tree.Unparen(n)
	var p place
	if l.tree.Kind(inner) == syntax.Ident || l.namesPlace(inner) {
		p = l.placeOf(inner, changing)
	} else if v := l.read(inner); v.t.Kind == types.Struct && !l.isFields(v) {
		return l.b.Address(l.borrow(v))
	} else {
		p = l.spill(v)
	}
	if p.holdsReference {
		return l.b.Address(l.borrow(l.loadContent(p)))
	}
	return p.address
}

// inspect returns a place from which an enum's or union's tag and payload can be read, with no copy if possible.
func (l *Lowerer) inspect(n syntax.Node) place {
	if l.isPlace(n) {
		return l.placeOf(n, reading)
	}
	v := l.operand(n)
	return place{address: l.b.AddressOf(v.Value), t: v.t}
}
