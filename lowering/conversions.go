package lowering

import (
	"cmp"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// convert returns v as another type. n is the expression that the conversion belongs to, if the plan knows of one.
// As the plan expects, only wrapping and unwrapping leave a counted value borrowed.
func (l *Lowerer) convert(v value, to *types.Type, n syntax.Node) value {
	if v.t == to {
		return v
	}
	switch check.ConversionOf(v.t, to) {
	case check.Same:
		return l.retype(v, to)
	case check.Numeric, check.PointerToInt, check.IntToPointer:
		return value{Value: l.b.Convert(l.stored(to), v.Value), t: to}
	case check.FromNull:
		return value{Value: l.b.Zero(l.passed(to)), t: to}
	case check.Wrap:
		return l.wrap(l.convert(v, to.Elem, n), to)
	case check.Unwrap:
		if v.t.Elem.Kind != types.StringKind { // a null string reads as ""
			l.b.CheckNull(v.Value)
		}
		return l.convert(l.unwrap(v), to, n)
	case check.Rewrap:
		return l.rewrap(v, to, n)
	case check.ToUnion:
		member := check.UnionMember(v.t, to)
		return owned(l.variant(to, member, l.retain(l.asStored(l.convert(v, to.Args[member], syntax.None)))), to)
	case check.FromUnion:
		return l.fromUnion(v, to)
	case check.ToInterface:
		return owned(l.b.MakeInterface(l.retain(l.asPassed(v)), l.methodTable(v.t, to)), to)
	case check.FromInterface:
		return l.fromInterface(v, to)
	case check.ToAny:
		if v.t.Kind == types.NullKind || v.t.Kind == types.VoidKind {
			return value{Value: l.b.Zero(native.Any), t: to}
		}
		return owned(l.b.Box(l.b.Convert(l.passed(v.t), l.retain(l.asPassed(v)))), to)
	case check.FromAny:
		return owned(l.b.Unbox(l.passed(to), l.borrow(v)), to)
	case check.ToText:
		keep := len(l.temporaries)
		return l.newString(n, keep, l.borrow(v))
	case check.StringBytes:
		return value{Value: l.b.Convert(l.stored(to), l.b.StringData(l.keepPointee(v, n))), t: to}
	case check.CopyCString:
		return owned(l.b.CallHelper(native.HelperStringFromC, 0, v.Value), to)
	case check.AddressOf:
		return value{Value: l.pointerTo(v, n), t: to}
	case check.Dereference:
		return l.referenceTo(l.rawMemory(v.Value, to))
	case check.VariantNumber:
		return value{Value: l.b.Convert(l.stored(to), l.b.Tag(l.b.AddressOf(l.borrow(v)))), t: to}
	}
	if to.Kind == types.VoidKind {
		l.borrow(v)
		return l.void()
	}
	l.fail(cmp.Or(n, l.node), "the conversion of %s to %s", v.t, to)
	return value{}
}

// retype changes the name of a value's type, for structs that modules declare alike.
func (l *Lowerer) retype(v value, to *types.Type) value {
	t := l.passed(to)
	if l.isFields(v) {
		t = l.stored(to)
	}
	return value{Value: l.b.Convert(t, v.Value), t: to, owned: v.owned}
}

func (l *Lowerer) wrap(v value, optional *types.Type) value {
	if v = l.asPassed(v); v.t.Kind == types.Enum {
		v = owned(l.box(l.retain(v), native.Heap), v.t)
	}
	return value{Value: l.b.Some(v.Value), t: optional, owned: v.owned}
}

// unwrap returns what an optional holds, which must not be null.
func (l *Lowerer) unwrap(v value) value {
	t := v.t.Elem
	if t.Kind == types.Enum {
		return value{Value: l.b.Load(l.stored(t), l.b.Address(l.borrow(v))), t: t}
	}
	return value{Value: l.b.Unwrap(v.Value), t: t, owned: v.owned}
}

// convertOnPath converts a borrowed value on one of several paths, and gives the owned result to their merge.
func (l *Lowerer) convertOnPath(result merge, v value, to *types.Type, n syntax.Node) {
	keep := len(l.temporaries)
	if v.t.Kind == types.NullKind && to.Kind != types.Optional && to.Kind != types.Pointer && to.MemberIndex(types.Null) < 0 ||
		!check.Converts(v.t, to) {
		l.stop("wrong type", "expected `"+to.String()+"`, found `"+v.t.String()+"`")
		return
	}
	converted := l.retain(l.asPassed(l.convert(v, to, n)))
	l.releaseTemporaries(keep)
	l.give(result, converted)
}

func (l *Lowerer) rewrap(v value, to *types.Type, n syntax.Node) value {
	v = value{Value: l.borrow(v), t: v.t}
	if to.Kind != types.Pointer {
		n = syntax.None
	}
	result, null := l.newMerge(l.passed(to)), l.b.NewBlock()
	l.require(l.b.Not(l.b.IsNull(v.Value)), null)
	l.convertOnPath(result, l.unwrap(v), to, n)
	l.b.Start(null)
	l.convertOnPath(result, value{Value: l.b.Zero(native.Void), t: types.Null}, to, syntax.None)
	return owned(l.merged(result), to)
}

func (l *Lowerer) fromUnion(v value, to *types.Type) value {
	union, result := place{address: l.b.AddressOf(l.borrow(v)), t: v.t}, l.newMerge(l.passed(to))
	cases := make([]native.Case, len(v.t.Args))
	for i := range cases {
		cases[i] = native.Case{Value: int32(i), To: l.b.NewBlock()}
	}
	l.b.Switch(l.b.Tag(union.address), cases[1:], cases[0].To)
	for i, c := range cases {
		l.b.Start(c.To)
		l.convertOnPath(result, l.load(l.payload(union, i, 0)), to, syntax.None)
	}
	return owned(l.merged(result), to)
}

func (l *Lowerer) fromInterface(v value, to *types.Type) value {
	held, other, matches := l.borrow(v), l.b.NewBlock(), l.b.NewBlock()
	l.b.Branch(l.b.Is(held, l.passed(to)), matches, other)
	l.b.Start(other)
	l.stop("wrong type", "this `"+v.t.String()+"` holds no `"+to.String()+"`")
	l.b.Start(matches)
	return owned(l.b.Retain(l.b.InterfaceRef(l.stored(to), held)), to)
}

// pointerTo returns the address of a value that has no place of its own.
func (l *Lowerer) pointerTo(v value, n syntax.Node) native.Value {
	switch v.t.Kind {
	case types.Array:
		return l.b.Convert(native.Ptr, l.keepPointee(v, n))
	case types.Struct:
		return l.b.Address(l.keepPointee(v, n))
	}
	return l.spill(v).address
}
