package llvm

import (
	"hash/fnv"
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// The structs of runtime/sfn/descriptor.sfn.
const (
	descriptorLayout = "{ i32, i32, i64, ptr, ptr, ptr, i64, { ptr, i64 }, ptr, ptr, ptr, i64, ptr }"
	fieldLayout      = "{ { ptr, i64 }, ptr, i64 }"
	variantLayout    = "{ { ptr, i64 }, i64, i64 }"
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
	id.Write(e.AppendTypeKey(nil, t))
	e.printData("$ = $ constant "+descriptorLayout+" { i32 $, i32 $, i64 $, ptr $, ptr $, ptr $, i64 $, $, ptr $, ptr $, ptr $, i64 $, ptr $ }, align 32\n",
		text(name), text(linkages[native.Merged]), number(info.Kind), number(info.FieldCount), number(info.Size), drop, retain, share,
		number(int64(id.Sum64()>>1)), e.constantString(e.AppendTypeName(nil, t)),
		element, e.fieldTable(t), variants, number(info.VariantCount), e.pointerBitmap(t))
}

func (e *Emitter) fieldTable(t native.Type) operand {
	var rows []string
	for _, field := range e.FieldsOf(t) {
		rows = append(rows, sprint("{ $, ptr $, i64 $ }", e.constantString(e.Text(field.Name)), e.descriptor(field.Type), number(field.Offset)).text)
	}
	return e.table(numbered("@.f", len(e.data)), fieldLayout, rows)
}

func (e *Emitter) defineVariants(name string, t native.Type) {
	var rows []string
	for _, variant := range e.VariantsOf(t) {
		first := variant.FirstField - e.Types[t].FirstField
		rows = append(rows, sprint("{ $, i64 $, i64 $ }", e.constantString(e.Text(variant.Name)), number(first), number(variant.FieldCount)).text)
	}
	if e.table(text(name), variantLayout, rows) == null {
		e.printData("$ = private constant i8 0\n", text(name))
	}
}

// table defines a constant array, unless it would be empty.
func (e *Emitter) table(name operand, layout string, rows []string) operand {
	if len(rows) == 0 {
		return null
	}
	e.printData("$ = private unnamed_addr constant [$ x $] [$ $]\n",
		name, number(len(rows)), text(layout), text(layout), text(strings.Join(rows, ", "+layout+" ")))
	return name
}

// pointerBitmap has a bit for each word of t, set if the word may hold a pointer.
func (e *Emitter) pointerBitmap(t native.Type) operand {
	bits := make([]uint64, (e.Types[t].Size+511)/512)
	e.markPointers(bits, t, 0)
	rows := make([]string, len(bits))
	for i, word := range bits {
		rows[i] = sprint("$", number(int64(word))).text
	}
	return e.table(numbered("@.p", len(e.data)), "i64", rows)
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
