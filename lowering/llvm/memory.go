package llvm

import (
	"slices"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// An access says what kind of place an address is. Places of different kinds never overlap, and LLVM is told so.
type access uint32

const (
	rawAccess     access = iota // anything, at any alignment
	typedAccess                 // within a value that the compiler laid out
	refSlotAccess               // a slot that keeps a reference as two words, so that it can stay in registers
	captureAccess               // a function that a closure captured, which is stored once
	payloadAccess               // may overlap the three kinds below, but no header or array object
	globalAccess
	elementAccess
	fieldAccess // plus the offset: structs that are declared twice and cast to each other must still overlap
)

// temporary returns room for a t in the frame.
func (e *Emitter) temporary(t native.Type) operand { return e.reserve(e.fresh("%m"), e.Types[t].Size) }

func (e *Emitter) reserve(name operand, size uint32) operand {
	e.allocas = format(e.allocas, "  $ = alloca [$ x i8], align 8\n", []operand{name, number(size)})
	return name
}

func (e *Emitter) offset(address operand, bytes uint32) operand {
	if bytes == 0 {
		return address
	}
	return e.let("getelementptr inbounds i8, ptr $, i64 $", address, number(bytes))
}

// copy moves a t between a temporary and a place with the given access.
func (e *Emitter) copy(to, from operand, t native.Type, place access) {
	e.do("call void $(ptr $, ptr $, i64 $, i1 false)$", e.support(memmove), to, from, e.size(t), wholeValueSuffix(place))
}

func (e *Emitter) clear(address value, t native.Type) {
	e.do("call void $(ptr $, i8 0, i64 $, i1 false)$", e.support(memset), address.first, e.size(t), wholeValueSuffix(address.access))
}

func wholeValueSuffix(place access) operand { return text(pick(place == rawAccess, "", ", !tbaa !11")) }

func (e *Emitter) load(t native.Type, address value) value {
	class, name := e.shape(t)
	at := address.first
	switch class {
	case nothing:
		return value{}
	case inMemory:
		result := e.temporary(t)
		e.copy(result, at, t, address.access)
		return one(result)
	case scalar:
		return one(e.let("load $, ptr $$", name, at, e.accessSuffix(address.access, name)))
	}
	first := e.let("load ptr, ptr $$", at, e.accessSuffix(address.access, text("ptr")))
	if e.isPacked(t, address) {
		return e.unpack(first)
	}
	return value{first: first, second: e.let("load $, ptr $$", name, e.offset(at, 8), e.accessSuffix(address.access, name))}
}

func (e *Emitter) store(t native.Type, address, v value) {
	class, name := e.shape(t)
	at := address.first
	switch {
	case class == nothing:
	case class == inMemory:
		e.copy(at, v.first, t, address.access)
	case class == scalar:
		e.do("store $ $, ptr $$", name, v.first, at, e.accessSuffix(address.access, name))
	case e.isPacked(t, address):
		e.do("store ptr $, ptr $$", e.pack(v), at, e.accessSuffix(address.access, text("ptr")))
	default:
		e.do("store ptr $, ptr $$", v.first, at, e.accessSuffix(address.access, text("ptr")))
		e.do("store $ $, ptr $$", name, v.second, e.offset(at, 8), e.accessSuffix(address.access, name))
	}
}

func (e *Emitter) isPacked(t native.Type, address value) bool {
	return e.plainKind(t) == native.KindRef && address.access != refSlotAccess
}

// pack returns a reference as one word.
func (e *Emitter) pack(ref value) operand {
	if ref.first == ref.second {
		return ref.first
	}
	return e.let("call ptr $(ptr $, ptr $)", e.support(packRef), ref.first, ref.second)
}

func (e *Emitter) unpack(word operand) value {
	return value{first: e.addressIn(word), second: e.ownerIn(word), hasOwner: true}
}

func (e *Emitter) addressIn(word operand) operand {
	return e.let("call ptr $(ptr $)", e.support(refAddress), word)
}

func (e *Emitter) ownerIn(word operand) operand {
	return e.let("call ptr $(ptr $)", e.support(refOwner), word)
}

// spill returns an address at which v can be read.
func (e *Emitter) spill(t native.Type, v value) operand {
	if class, _ := e.shape(t); class == inMemory {
		return v.first
	}
	address := e.temporary(t)
	e.store(t, typed(address), v)
	return address
}

func typed(address operand) value { return value{first: address, access: typedAccess} }

func (e *Emitter) field(base value, t native.Type, field *native.Field) value {
	result := value{first: e.offset(base.first, field.Offset), access: min(base.access, typedAccess)}
	if base.access != rawAccess && e.Types[t].IsEnvironment && e.Kind(field.Type) == native.KindClosure {
		result.access = captureAccess
	} else if base.access != rawAccess && e.Kind(t) == native.KindStruct {
		result.access = fieldAccess + access(field.Offset)
	} else if base.access > payloadAccess {
		result.access = payloadAccess
	}
	return result
}

// slot reserves a local. A reference is kept as two words unless something takes the slot's address.
func (e *Emitter) slot(v native.Value, in *native.Instruction) value {
	t, name := native.Type(in.C), numbered("%m.", v-e.source.First)
	if variable := e.Text(in.Text()); len(variable) > 0 && classOf(variable)&bare != 0 {
		name.text = "%" + string(variable) + "."
	}
	slot, size := typed(name), e.Types[t].Size
	if e.plainKind(t) == native.KindRef && !e.isAddressTaken(v) {
		slot.access, size = refSlotAccess, 16
	}
	e.reserve(name, size)
	return slot
}

// isAddressTaken reports whether a slot is used as more than the address of a Load, Store or Drop.
func (e *Emitter) isAddressTaken(slot native.Value) bool {
	if len(e.addressTaken) == 0 {
		e.findAddressesTaken(e.source)
	}
	return e.addressTaken[slot-e.source.First]
}

func (e *Emitter) findAddressesTaken(f *native.Function) {
	e.addressTaken = append(e.addressTaken[:0], make([]bool, f.End-f.First)...)
	note := func(v uint32) {
		if e.Instructions[v].Op == native.OpSlot {
			e.addressTaken[native.Value(v)-f.First] = true
		}
	}
	for v := f.First; v < f.End; v++ {
		switch in := &e.Instructions[v]; in.Op {
		case native.OpLoad, native.OpView, native.OpDrop, native.OpSwitch, native.OpVariable:
		case native.OpStore:
			note(in.B)
		default:
			in.EachValue(e.Module, note)
		}
	}
}

// Header bits, as in runtime/sfn/memory/header.sfn.
const (
	headerSize        = 8
	largestInlineSize = 248 // the largest payload whose size class is its words
	uncountedHeader   = 1 << 32
)

// newObject returns a reference to an uninitialised t.
func (e *Emitter) newObject(t native.Type, placement native.Placement) value {
	size := e.Types[t].Size
	var object operand
	switch {
	case placement == native.Stack:
		block := e.reserve(e.fresh("%m"), headerSize+size)
		e.do("store i64 $, ptr $", number(uncountedHeader), block)
		object = e.offset(block, headerSize)
	case placement == native.Arena:
		object = e.let("call ptr $(i64 $)", e.helper(native.HelperArenaAllocate), number(size))
	case size <= largestInlineSize:
		sizeClass := (headerSize + max(size, 1) + 7) / 8
		object = e.let("call ptr $(ptr $, i32 $)", e.support(newSmall), e.descriptor(t), number(sizeClass))
	default:
		object = e.let("call ptr $(ptr $)", e.helper(native.HelperObjectNew), e.descriptor(t))
	}
	if e.Types[t].IsEnvironment && slices.ContainsFunc(e.FieldsOf(t), func(f native.Field) bool { return e.Kind(f.Type) == native.KindClosure }) {
		object = e.let("call ptr $(ptr $)", e.support(launder), object) // the same memory may have held other captures
	}
	return value{first: object, second: object, hasOwner: true}
}
