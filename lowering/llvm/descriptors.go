package llvm

import (
	"bytes"
	"hash/fnv"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// The structs of runtime/sfn/descriptor.sfn.
const (
	descriptorLayout = "{ i32, i32, i64, ptr, ptr, ptr, i64, ptr, i64, ptr, ptr, ptr, i64, ptr }"
	fieldLayout      = "{ ptr, i64, ptr, i64 }"
	variantLayout    = "{ ptr, i64, i64, i64 }"
)

func (e *Emitter) descriptor(t native.Type) operand { return e.typeArtifact(t, descriptorData) }

// defineDescriptor aligns it to 32 bytes, the unit in which headers locate it.
func (e *Emitter) defineDescriptor(name string, t native.Type) {
	info := &e.Types[t]
	drop, retain, share, element, variants := null, null, null, null, null
	if info.Counted {
		drop, retain, share = e.typeArtifact(t, dropGlue), e.typeArtifact(t, retainGlue), e.typeArtifact(t, shareGlue)
	}
	if info.Kind == native.KindArray || info.Kind == native.KindRef || info.Kind == native.KindOptional {
		element = e.descriptor(info.Element)
	}
	if info.VariantCount > 0 {
		variants = e.typeArtifact(t, variantTable)
	}
	id := fnv.New64a()
	e.scratch = e.AppendTypeKey(e.scratch[:0], t)
	id.Write(e.scratch)
	e.scratch = e.AppendTypeName(e.scratch[:0], t)
	shown := e.literal(e.scratch)
	e.printData("$ = $ constant "+descriptorLayout+" { i32 $, i32 $, i64 $, ptr $, ptr $, ptr $, i64 $, ptr $, i64 $, ptr $, ptr $, ptr $, i64 $, ptr $ }, align 32\n",
		text(name), text(linkages[info.Linkage]), number(info.Kind), number(info.FieldCount), number(info.Size), drop, retain, share,
		number(int64(id.Sum64()>>1)), shown.first, shown.second,
		element, e.fieldTable(t), variants, number(info.VariantCount), e.pointerBitmap(t))
}

func (e *Emitter) fieldTable(t native.Type) operand {
	fields, rows := e.FieldsOf(t), e.scratch[:0]
	if len(fields) == 0 {
		return null
	}
	for _, field := range fields {
		name := e.literal(e.Text(field.Name))
		rows = format(rows, ", "+fieldLayout+" { ptr $, i64 $, ptr $, i64 $ }", []operand{name.first, name.second, e.descriptor(field.Type), number(field.Offset)})
	}
	return e.table(numbered("@.f", len(e.data)), "private unnamed_addr", len(fields), fieldLayout, rows)
}

func (e *Emitter) defineVariants(name string, t native.Type) {
	variants, rows := e.VariantsOf(t), e.scratch[:0]
	for _, variant := range variants {
		name, first := e.literal(e.Text(variant.Name)), variant.FirstField-e.Types[t].FirstField
		rows = format(rows, ", "+variantLayout+" { ptr $, i64 $, i64 $, i64 $ }", []operand{name.first, name.second, number(first), number(variant.FieldCount)})
	}
	e.table(text(name), linkages[e.Types[t].Linkage], len(variants), variantLayout, rows)
}

// table defines a constant array. Each of its rows starts with a comma.
func (e *Emitter) table(name operand, linkage string, count int, layout string, rows []byte) operand {
	e.printData("$ = $ constant [$ x $] [", name, text(linkage), number(count), text(layout))
	e.data, e.scratch = append(append(e.data, bytes.TrimPrefix(rows, []byte(", "))...), "]\n"...), rows
	return name
}

// pointerBitmap has a bit for each word of t, set if the word may hold a pointer.
func (e *Emitter) pointerBitmap(t native.Type) operand {
	bits, rows := make([]uint64, (e.Types[t].Size+511)/512), e.scratch[:0]
	if len(bits) == 0 {
		return null
	}
	e.markPointers(bits, t, 0)
	for _, word := range bits {
		rows = format(rows, ", i64 $", []operand{number(int64(word))})
	}
	return e.table(numbered("@.p", len(e.data)), "private unnamed_addr", len(bits), "i64", rows)
}

func (u *unit) markPointers(bits []uint64, t native.Type, offset uint32) {
	mark := func(word uint32) { bits[word/64] |= 1 << (word % 64) }
	switch u.Kind(t) {
	case native.KindAny, native.KindClosure, native.KindInterface:
		mark(offset/8 + 1)
		fallthrough
	case native.KindPtr, native.KindString, native.KindObject, native.KindArray, native.KindRef:
		mark(offset / 8)
	case native.KindOptional:
		u.markPointers(bits, u.Element(t), offset)
	case native.KindStruct:
		for _, field := range u.FieldsOf(t) {
			if u.Types[field.Type].Size >= 8 {
				u.markPointers(bits, field.Type, offset+field.Offset)
			}
		}
	case native.KindEnum, native.KindUnion: // variants overlap, so any word of the payload may
		if info := &u.Types[t]; info.Align == 8 {
			for word := uint32(1); word < info.Size/8; word++ {
				mark(offset/8 + word)
			}
		}
	}
}
