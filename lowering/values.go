package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A value is the result of an expression. A struct is a reference, or else its fields: a new struct, or a copy.
// Whoever receives an owned value must store it, or make it a temporary, before anything can throw.
type value struct {
	native.Value
	t     *types.Type
	owned bool
}

func owned(v native.Value, t *types.Type) value { return value{Value: v, t: t, owned: true} }

func (l *Lowerer) void() value { return value{Value: l.b.Zero(native.Void), t: types.Void} }

func (l *Lowerer) isFields(v value) bool {
	return v.t.Kind == types.Struct && l.b.Kind(l.b.TypeOf(v.Value)) == native.KindStruct
}

// counts reports whether retaining or releasing v does anything.
func (l *Lowerer) counts(v value) bool {
	if !ownership.IsCounted(v.t) || l.b.Instructions[v.Value].Op.IsConstant() {
		return false
	}
	return !l.isFields(v) || v.t.Layout().Counted
}

// retain returns v as owned.
func (l *Lowerer) retain(v value) native.Value {
	if v.owned || !l.counts(v) {
		return v.Value
	}
	l.spareCopy(v.Value)
	return l.b.Retain(v.Value)
}

// spareCopy is for a value whose only use is to be copied at once. If it was just loaded, it can stay where it lies.
func (l *Lowerer) spareCopy(v native.Value) {
	if in := &l.b.Instructions[v]; in.Op == native.OpLoad && int(v) == len(l.b.Instructions)-1 && !l.b.IsNullable(in.Type) {
		in.Op = native.OpView
	}
}

// borrow returns v as borrowed. If it was owned, it lasts as a temporary.
func (l *Lowerer) borrow(v value) native.Value {
	if v.owned && l.counts(v) {
		l.temporaries = append(l.temporaries, cleanup{kind: releaseValue, value: v.Value})
	}
	return v.Value
}

// hold makes a borrowed value owned without changing what it refers to, as retaining a struct with no owner would.
func (l *Lowerer) hold(v value) value {
	if v.owned || v.t.Required().Kind != types.Struct || l.isFields(v) {
		return owned(l.retain(v), v.t)
	}
	l.b.Retain(l.b.Owner(v.Value))
	return owned(v.Value, v.t)
}

// box consumes v and returns a reference to it.
func (l *Lowerer) box(v native.Value, placement native.Placement) native.Value {
	l.spareCopy(v)
	ref := l.b.New(l.b.TypeOf(v), placement)
	l.b.Store(l.b.Address(ref), v)
	return ref
}

// asPassed puts a struct's fields on the heap.
func (l *Lowerer) asPassed(v value) value {
	if l.isFields(v) {
		return owned(l.box(l.retain(v), native.Heap), v.t)
	}
	return v
}

// asStored reads the fields of a struct that is held by reference.
func (l *Lowerer) asStored(v value) value {
	if v.t.Kind == types.Struct && !l.isFields(v) {
		return value{Value: l.b.Load(l.stored(v.t), l.b.Address(l.borrow(v))), t: v.t}
	}
	return v
}

// own evaluates n as an owned value in its passed form, and leaves no temporaries.
func (l *Lowerer) own(n syntax.Node) native.Value {
	keep := len(l.temporaries)
	v := l.retain(l.asPassed(l.expression(n)))
	l.releaseTemporaries(keep)
	return v
}

// ownStored evaluates n as an owned value in its stored form, and leaves no temporaries.
func (l *Lowerer) ownStored(n syntax.Node) native.Value {
	keep := len(l.temporaries)
	v := l.retain(l.asStored(l.expression(n)))
	l.releaseTemporaries(keep)
	return v
}

// scalar evaluates an expression whose type holds no memory.
func (l *Lowerer) scalar(n syntax.Node) native.Value { return l.ownStored(n) }

func (l *Lowerer) integer(n syntax.Node) native.Value { return l.b.Convert(native.I64, l.scalar(n)) }

func (l *Lowerer) discard(n syntax.Node) {
	keep := len(l.temporaries)
	l.borrow(l.expression(n))
	l.releaseTemporaries(keep)
}

// operand evaluates n as a borrowed value that stays good until the caller releases its temporaries.
func (l *Lowerer) operand(n syntax.Node) value { return l.lend(l.expression(n), n) }

// storedOperand is operand in the form that a field or element takes.
func (l *Lowerer) storedOperand(n syntax.Node) value { return l.lend(l.asStored(l.expression(n)), n) }

func (l *Lowerer) lend(v value, n syntax.Node) value {
	if l.plan.Has(n, ownership.Hold) {
		v = l.hold(v)
	}
	return value{Value: l.borrow(v), t: v.t}
}

// expression evaluates n, with its implicit conversion.
func (l *Lowerer) expression(n syntax.Node) value {
	from, to := l.info.TypeOf(n), l.info.TargetOf(n)
	if from == nil {
		l.fail(n, "an expression that has no type")
	}
	if from == to {
		return l.read(n)
	}
	if l.pointsAtPlace(from, to, n) {
		return value{Value: l.addressOf(n), t: to}
	}
	return l.convert(l.read(n), to, n)
}

// pointsAtPlace reports whether a conversion gives the address of a struct or enum where it already lies.
func (l *Lowerer) pointsAtPlace(from, to *types.Type, n syntax.Node) bool {
	return to.Kind == types.Pointer && check.ConversionOf(from, to) == check.AddressOf &&
		from.Kind != types.Array && l.plan.HiddenFor(n) == 0
}
