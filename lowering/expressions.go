package lowering

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// read evaluates n, short of its implicit conversion.
func (l *Lowerer) read(n syntax.Node) value {
	d, t := l.tree.At(n), l.info.TypeOf(n)
	switch d.Kind {
	case syntax.IntLit, syntax.FloatLit, syntax.StringLit, syntax.BoolLit, syntax.NullLit:
		return l.emitConstant(l.literal(n))
	case syntax.Ident:
		return l.name(n)
	case syntax.Paren:
		return l.convert(l.expression(d.A), t, n)
	case syntax.Member:
		return l.member(n, d)
	case syntax.Index:
		return l.index(n, d)
	case syntax.Call, syntax.Spawn, syntax.Await, syntax.Parallel:
		return l.call(n, d)
	case syntax.Binary, syntax.Template:
		if ownership.IsConcat(l.info, n) {
			return l.concat(n, syntax.None, n)
		}
		return l.chain(n)
	case syntax.Unary:
		return l.unary(n, d)
	case syntax.Assign:
		l.assignment(n, d)
		return l.void()
	case syntax.Cast:
		if l.pointsAtPlace(l.info.TargetOf(d.A), t, n) {
			return value{Value: l.addressOf(d.A), t: t}
		}
		return l.convert(l.expression(d.A), t, n)
	case syntax.Is:
		return l.is(n, d)
	case syntax.Range:
		return l.rangeArray(n)
	case syntax.ArrayLit:
		return l.array(n, t)
	case syntax.StructLit:
		return l.record(n, d)
	case syntax.Lambda:
		return l.closure(n)
	case syntax.Ternary:
		return l.ternary(d, t)
	case syntax.Propagate:
		return l.propagate(n, d)
	}
	l.fail(n, "this expression")
	return value{}
}

// name reads what an identifier, or a member of a namespace or type, stands for.
func (l *Lowerer) name(n syntax.Node) value {
	symbol, t := l.info.SymbolOf(n), l.info.TypeOf(n)
	switch {
	case symbol == nil:
	case symbol.IsLocal():
		return l.convert(l.variable(symbol, n), t, n)
	case symbol.Kind == types.GlobalSymbol || symbol.Kind == types.ExternVarSymbol:
		if c, known := l.constantOf(symbol); known {
			return l.emitConstant(c)
		}
		return l.load(l.global(symbol))
	case symbol.Kind == types.VariantSymbol:
		return value{Value: l.variant(t, int(symbol.Index)), t: t}
	case symbol.IsFunction() && !symbol.Has(types.Intrinsic):
		f := types.Func{Symbol: symbol}
		if symbol.Has(types.Generic) {
			f = l.info.CallOf(n).Func
		}
		if t.Kind == types.Pointer {
			return value{Value: l.b.FunctionAddress(l.function(f)), t: t}
		}
		return value{Value: l.functionValue(f, n), t: t}
	}
	l.fail(n, "`%s` as a value", l.tree.Text(n))
	return value{}
}

func (l *Lowerer) member(n syntax.Node, d *syntax.Data) value {
	access, t := l.info.AccessOf(n), l.info.TypeOf(n)
	switch access {
	case check.FieldAccess:
		p := l.placeOf(n, reading)
		l.at(n)
		return l.load(p)
	case check.PayloadAccess:
		return l.readPayload(l.inspect(d.A), n)
	case check.VariantAccess, check.NameAccess:
		return l.name(n)
	}
	keep := len(l.temporaries)
	result := value{t: t}
	switch access {
	case check.LengthAccess:
		result.Value = l.b.Length(l.operand(d.A).Value)
	case check.TagAccess:
		result.Value = l.b.Convert(native.I64, l.b.Tag(l.inspect(d.A).address))
	case check.VariantNameAccess:
		enum := l.inspect(d.A)
		result.Value = l.b.VariantName(l.b.Tag(enum.address), l.stored(enum.t))
	case check.DynamicAccess:
		object := l.operand(d.A).Value
		l.at(n)
		member := l.b.CallHelper(native.HelperAnyMember, 0, object, l.b.String(l.tree.NameText(d.B)))
		result = l.convert(owned(member, types.Any), t, n)
	default:
		l.fail(n, "the member `%s`", l.tree.NameText(d.B))
	}
	l.releaseTemporaries(keep)
	return result
}

func (l *Lowerer) index(n syntax.Node, d *syntax.Data) value {
	if l.namesPlace(n) {
		return l.load(l.placeOf(n, reading))
	}
	keep := len(l.temporaries)
	outer := l.operand(d.A)
	index := l.integer(d.B)
	l.at(n)
	result := l.itemOf(outer, index)
	l.releaseTemporaries(keep)
	return result
}

// itemOf indexes a string or an `any`.
func (l *Lowerer) itemOf(outer value, index native.Value) value {
	if outer.t.Kind == types.StringKind {
		return value{Value: l.b.ByteAt(outer.Value, index), t: types.String}
	}
	return owned(l.b.CallHelper(native.HelperAnyIndex, 0, outer.Value, index), types.Any)
}

// length measures an array, a string or an `any`.
func (l *Lowerer) length(v value) native.Value {
	if v.t.Kind != types.AnyKind {
		return l.b.Length(v.Value)
	}
	boxed := l.b.CallHelper(native.HelperAnyMember, 0, v.Value, l.b.String("length"))
	return l.b.Unbox(native.I64, boxed)
}

// gather evaluates n as one part of a new value, pushing it on the operands. It is a temporary until that is built.
func (l *Lowerer) gather(n syntax.Node) {
	v := owned(l.ownStored(n), l.info.TargetOf(n))
	l.operands = append(l.operands, l.borrow(v))
}

// array builds the array of an array literal's or a `parallel`'s operands.
// If the plan has it die with its expression, the last temporary drops its elements.
func (l *Lowerer) array(n syntax.Node, t *types.Type) value {
	keep, base := len(l.temporaries), len(l.operands)
	for _, element := range l.tree.List(l.tree.At(n).A) {
		l.gather(element)
	}
	l.at(n)
	elements := l.operands[base:]
	l.forgetTemporaries(keep)
	l.operands = l.operands[:base]
	if !l.plan.Has(n, ownership.Scoped) {
		return owned(l.b.NewArray(l.stored(t.Elem), elements...), t)
	}
	array := l.b.NewStackArray(l.stored(t.Elem), elements...)
	l.temporaries = append(l.temporaries, cleanup{kind: dropElements, value: array})
	return value{Value: array, t: t}
}

// record builds a struct, or a variant with fields.
func (l *Lowerer) record(n syntax.Node, d *syntax.Data) value {
	t, symbol := l.info.TypeOf(n), l.info.SymbolOf(n)
	if t.Kind == types.AnyKind {
		return l.untypedObject(n, d)
	}
	isVariant, borrows := t.Kind == types.Enum, l.plan.Has(n, ownership.InReceiver)
	declared := t.Fields()
	if isVariant {
		declared = t.Variants()[symbol.Index].Fields
	}
	keep, base := len(l.temporaries), len(l.operands)
	l.operands = append(l.operands, make([]native.Value, len(declared))...)
	for _, init := range l.tree.List(d.C) {
		field := l.tree.At(init)
		switch known := l.info.SymbolOf(field.A); {
		case known == nil || l.operands[base+int(known.Index)] != 0:
			l.discard(field.B)
		case borrows:
			part := l.storedOperand(field.B)
			l.operands[base+int(known.Index)] = part.Value
		default:
			l.gather(field.B)
			l.operands[base+int(known.Index)], l.operands = l.operands[base+len(declared)], l.operands[:base+len(declared)]
		}
	}
	l.at(n)
	fields := l.operands[base:]
	if !borrows {
		l.forgetTemporaries(keep)
	}
	l.operands = l.operands[:base]
	if isVariant {
		return owned(l.variant(t, int(symbol.Index), fields...), t)
	}
	if slices.Contains(fields, 0) {
		l.fail(n, "a struct with a missing field")
	}
	return value{Value: l.build(l.stored(t), fields), t: t, owned: !borrows}
}

// build returns a struct's fields as one value.
func (l *Lowerer) build(t native.Type, fields []native.Value) native.Value {
	slot := l.b.Slot(t, "")
	l.fill(slot, t, fields)
	return l.b.View(t, slot)
}

func (l *Lowerer) fill(address native.Value, t native.Type, fields []native.Value) {
	for i, field := range fields {
		l.b.Store(l.b.Field(address, t, i), field)
	}
}

// structOf declares the struct that has the given values as its fields. Its key must tell it from every other.
func (l *Lowerer) structOf(key, name string, fields []native.Value, nameOf func(int) string) native.Type {
	t, isNew := l.b.DeclareType(native.KindStruct, key, name)
	if isNew {
		specs := make([]native.FieldSpec, len(fields))
		for i, field := range fields {
			specs[i] = native.FieldSpec{Name: nameOf(i), Type: l.b.TypeOf(field)}
		}
		l.b.DefineStruct(t, specs)
	}
	return t
}

// untypedObject lowers `{ a: 1 }` where no struct is expected, as an `any` that has those members.
func (l *Lowerer) untypedObject(n syntax.Node, d *syntax.Data) value {
	keep, base, inits := len(l.temporaries), len(l.operands), l.tree.List(d.C)
	nameOf := func(i int) string { return l.tree.NameText(l.tree.At(inits[i]).A) }
	key := "{"
	for i, init := range inits {
		l.gather(l.tree.At(init).B)
		key += nameOf(i) + ": " + l.info.TargetOf(l.tree.At(init).B).Key() + ";"
	}
	l.at(n)
	fields := l.operands[base:]
	l.forgetTemporaries(keep)
	l.operands = l.operands[:base]
	return owned(l.b.Box(l.box(l.build(l.structOf(key+"}", "object", fields, nameOf), fields), native.Heap)), types.Any)
}

func (l *Lowerer) ternary(d *syntax.Data, t *types.Type) value {
	result, otherwise := l.newMerge(l.passed(t)), l.b.NewBlock()
	l.condition(d.A, otherwise)
	l.give(result, l.own(d.B))
	l.b.Start(otherwise)
	l.give(result, l.own(d.C))
	return owned(l.merged(result), t)
}
