package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// variant builds an enum or union, consuming its fields. One that is 0 or missing is left zero.
func (l *Lowerer) variant(t *types.Type, tag int, fields ...native.Value) native.Value {
	enum := l.stored(t)
	slot := l.b.Slot(enum, "")
	l.b.Store(slot, l.b.Zero(enum))
	l.b.SetTag(slot, tag)
	for i, field := range fields {
		if field == 0 {
			continue
		}
		if isBoxed(t, tag, i) {
			field = l.box(field, native.Heap)
		}
		l.b.Store(l.b.PayloadField(slot, enum, tag, i), field)
	}
	return l.b.View(enum, slot)
}

func (l *Lowerer) hasTag(enum place, tag int) native.Value {
	return l.b.Binary(native.OpEqual, l.b.Tag(enum.address), l.b.Int(native.I32, int64(tag)))
}

// payload returns the place, for reading, of a field of an enum's active variant, or of a union's active member.
func (l *Lowerer) payload(enum place, tag, index int) place {
	p := l.payloadSlot(enum, tag, index)
	if !p.holdsReference {
		return p
	}
	return l.boxed(l.loadContent(p).Value, p.t)
}

// payloadSlot is payload, short of looking into a box.
func (l *Lowerer) payloadSlot(enum place, tag, index int) place {
	p := enum
	p.address, p.copied = l.b.PayloadField(enum.address, l.stored(enum.t), tag, index), true
	if enum.t.Kind == types.Union {
		p.t = enum.t.Args[tag]
	} else {
		p.t, p.holdsReference = enum.t.Variants()[tag].Fields[index].Type, isBoxed(enum.t, tag, index)
	}
	return p
}

// boxed returns the place, for reading, of what a box holds. A literal may leave a field out: its box is then null, and reads as zero.
func (l *Lowerer) boxed(box native.Value, t *types.Type) place {
	zero := l.b.DeclareGlobal("sfnd.zero."+t.Key(), l.stored(t), 0)
	l.b.DefineGlobal(zero, native.Merged, 0)
	return place{address: l.b.Select(l.b.IsNull(box), l.b.SymbolAddress(zero), l.b.Address(box)), t: t, copied: true, fixed: true}
}

// unshare gives a place that holds a box a copy of its own, and returns the place of the t in that.
// Enums are values, so a write must not reach the other values that share the box.
func (l *Lowerer) unshare(p place, t *types.Type) place {
	keep := len(l.temporaries)
	old := l.boxed(l.borrow(l.loadContent(p)), t)
	box := l.box(l.retain(l.loadContent(old)), native.Heap)
	l.releaseTemporaries(keep)
	l.overwrite(p, box)
	return l.referent(value{Value: box, t: t})
}

// eachPayload branches on the active variant, and visits the place of its field with the given name.
// Where it has none, control goes to otherwise.
func (l *Lowerer) eachPayload(enum place, name string, t *types.Type, how use, otherwise native.Block, visit func(place)) {
	var cases []native.Case
	var indexes []int
	ownership.PayloadFields(enum.t, name, t, func(tag, index int, _ *types.Type) {
		cases, indexes = append(cases, native.Case{Value: int32(tag), To: l.b.NewBlock()}), append(indexes, index)
	})
	l.b.Switch(l.b.Tag(enum.address), cases, otherwise)
	for i, c := range cases {
		l.b.Start(c.To)
		switch tag := int(c.Value); {
		case enum.t.Kind == types.Union:
			visit(l.field(l.payload(enum, tag, 0), indexes[i]))
		case how == writing && isBoxed(enum.t, tag, indexes[i]):
			slot := l.payloadSlot(enum, tag, indexes[i])
			visit(l.unshare(slot, slot.t))
		default:
			visit(l.payload(enum, tag, indexes[i]))
		}
	}
}

// readPayload reads the field that n names straight off an enum. A variant that lacks it gives zero.
func (l *Lowerer) readPayload(enum place, n syntax.Node) value {
	name, t := l.tree.NameText(l.tree.At(n).B), l.info.TypeOf(n)
	l.at(n)
	enum.contended = false
	borrowed := ownership.PayloadIsStored(enum.t, name, t)
	result, absent := l.newMerge(l.stored(t)), l.b.NewBlock()
	l.eachPayload(enum, name, t, reading, absent, func(field place) {
		v := l.load(field)
		if borrowed {
			l.give(result, v.Value)
			return
		}
		if field.t.Kind == types.Optional {
			l.require(l.b.Not(l.b.IsNull(v.Value)), absent)
		}
		l.give(result, l.retain(l.asStored(l.convert(v, t, syntax.None))))
	})
	l.b.Start(absent)
	l.give(result, l.b.Zero(result.t))
	return value{Value: l.merged(result), t: t, owned: !borrowed}
}

// changePayload visits the place of the field that n names, for writing. A variant that lacks it panics.
func (l *Lowerer) changePayload(enum place, n syntax.Node, visit func(place)) {
	name, absent := l.tree.NameText(l.tree.At(n).B), l.b.NewBlock()
	l.eachPayload(enum, name, l.info.TypeOf(n), writing, absent, visit)
	l.b.Start(absent)
	l.stop("missing field", "this value of `"+enum.t.String()+"` has no field `"+name+"`")
}

// payloadPlace returns the place of the field that n names, so that something inside it can be assigned.
func (l *Lowerer) payloadPlace(enum place, n syntax.Node) place {
	result := l.newMerge(native.Ptr)
	l.changePayload(enum, n, func(field place) { l.give(result, l.present(field).address) })
	return place{address: l.merged(result), t: l.info.TypeOf(n).Required(), copied: true, contended: enum.contended}
}

// present returns the place, for writing, of the struct or enum that an optional must hold. It keeps any other place.
func (l *Lowerer) present(p place) place {
	if p.t.Kind != types.Optional || p.t.Elem.Kind == types.StringKind {
		return p
	}
	ref := l.b.Load(l.stored(p.t), p.address)
	if l.b.CheckNull(ref); p.t.Elem.Kind == types.Enum {
		return l.unshare(p, p.t.Elem)
	}
	return l.referent(value{Value: l.b.Unwrap(ref), t: p.t.Elem})
}

// propagate lowers `x?`: it gives what an Ok holds, and returns an Err.
func (l *Lowerer) propagate(n syntax.Node, d *syntax.Data) value {
	t := l.info.TargetOf(d.A)
	outcome := owned(l.own(d.A), t)
	l.at(n)
	enum := place{address: l.b.AddressOf(outcome.Value), t: t}
	tagOf := func(t *types.Type, variant string) int { return int(t.Symbol.Member(variant).Index) }
	takeField := func(variant string) value {
		tag := tagOf(t, variant)
		field := l.load(l.payload(enum, tag, 0))
		if isBoxed(t, tag, 0) {
			field.Value = l.retain(field)
			l.b.Release(outcome.Value)
		}
		return owned(field.Value, field.t)
	}

	succeeded, failed := l.b.NewBlock(), l.b.NewBlock()
	l.b.Branch(l.hasTag(enum, tagOf(t, "Ok")), succeeded, failed)
	l.b.Start(failed)
	result := l.result.Required()
	failure := owned(l.variant(result, tagOf(result, "Err"), takeField("Err").Value), result)
	l.finish(l.convert(failure, l.result, syntax.None).Value, n)
	l.b.Start(succeeded)
	return takeField("Ok")
}
