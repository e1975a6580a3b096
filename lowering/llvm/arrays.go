package llvm

import (
	"slices"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

func (e *Emitter) arrayInstruction(in *native.Instruction, a, b *typedValue) value {
	switch in.Op {
	case native.OpNewArray:
		t, elements := e.Element(in.Type), e.List(in.List)
		array := e.emptyArray(t, len(elements), native.Placement(in.Mode))
		e.fillArray(array.first, t, elements)
		return array
	case native.OpDropElements:
		e.do("call void $(ptr $, ptr $)", e.support(dropElements), a.first, a.second)
		return value{}
	case native.OpLength:
		if e.plainKind(a.t) == native.KindString {
			return one(a.second)
		}
		return one(e.let("load i64, ptr $, !tbaa !5, !range !10", e.offset(a.first, 8)))
	case native.OpElement:
		return e.element(e.Element(e.Plain(a.t)), e.checkedData(in, a.first, b.first), b.first)
	case native.OpPush:
		e.shareInto(a.first, b)
		e.push(in, a, b)
		return value{}
	case native.OpPushSovereign:
		e.settle(a.first, b.t, e.push(in, a, b))
		return value{}
	default:
		return one(e.let("call ptr $(ptr $)", e.support(holdElements), a.first))
	}
}

// checkedData returns an array's data once the index is known to lie within it.
func (e *Emitter) checkedData(in *native.Instruction, array, index operand) operand {
	if in.Mode == native.Proven {
		return e.arrayData(array)
	}
	file, line := e.site()
	if run := e.List(in.List); len(run) > 0 {
		return e.let("call ptr $(ptr $, i64 $, i64 $, i64 $, i64 $, ptr $, i64 $)", e.support(checkRun),
			array, index, e.register(run[0]), e.register(run[1]), e.register(run[2]), file, line)
	}
	return e.let("call ptr $(ptr $, i64 $, ptr $, i64 $)", e.support(checkIndex), array, index, file, line)
}

// push appends the bits of v, and returns their address.
func (e *Emitter) push(in *native.Instruction, array, v *typedValue) value {
	extend := extendArray
	if in.Mode == native.Proven {
		extend = lengthenArray
	}
	index := e.let("call i64 $(ptr $)", e.support(extend), array.first)
	address := e.element(e.Element(e.Plain(array.t)), e.arrayData(array.first), index)
	e.store(v.t, address, v.value)
	return address
}

// settle makes an array own the borrowed t at an address in its last element.
func (e *Emitter) settle(array operand, t native.Type, address value) {
	switch {
	case !e.Types[t].Counted:
	case e.plainKind(t) == native.KindString:
		s := e.load(t, address)
		kept := e.let("call ptr $(ptr $, ptr $, i64 $)", e.helper(native.HelperSovereignString), array, s.first, s.second)
		e.do("store ptr $, ptr $", kept, address.first)
	default:
		fields := e.FieldsOf(t)
		for i := range fields {
			e.settle(array, fields[i].Type, e.field(address, t, &fields[i]))
		}
	}
}

func (e *Emitter) arrayData(array operand) operand { return e.let("load ptr, ptr $, !tbaa !3", array) }

func (e *Emitter) element(t native.Type, data, index operand) value {
	return value{first: e.let("getelementptr inbounds [$ x i8], ptr $, i64 $", e.size(t), data, index), access: elementAccess}
}

// An array in the frame keeps plain elements there too, up to the larger size, and always has room for the smaller.
const leastStackBuffer, largestStackBuffer = 64, 256

// emptyArray returns an array with room for count elements. In the frame, its second register is its first data.
func (e *Emitter) emptyArray(t native.Type, count int, placement native.Placement) value {
	if placement == native.Heap {
		return one(e.let("call ptr $(ptr $, i64 $)", e.helper(native.HelperArrayNew), e.descriptor(t), number(count)))
	}
	const arrayBytes, bufferPrefix = 24, headerSize + 8
	size, data, capacity := int(e.Types[t].Size), null, 0
	if !e.Types[t].Counted && size > 0 && max(count, 1)*size <= largestStackBuffer {
		capacity = max(count, leastStackBuffer/size, 1)
		buffer := e.reserve(e.fresh("%m"), uint32(bufferPrefix+capacity*size))
		e.do("store i64 $, ptr $", number(uncountedHeader), buffer)
		e.do("store i64 0, ptr $", e.offset(buffer, headerSize))
		data = e.offset(buffer, bufferPrefix)
	}
	block := e.reserve(e.fresh("%m"), headerSize+arrayBytes)
	array := e.let("call ptr $(ptr $, ptr $, ptr $, i64 $)", e.support(stackArray), block, e.descriptor(t), data, number(capacity))
	if capacity < count {
		e.do("call void $(ptr $, i64 $)", e.helper(native.HelperArrayReserve), array, number(count))
	}
	return value{first: array, second: data}
}

// A literal of more numbers than this is copied from a constant, which compiles much faster than its stores.
const longestStoredLiteral = 8

func (e *Emitter) fillArray(array operand, t native.Type, elements []uint32) {
	if len(elements) == 0 {
		return
	}
	count, data := number(len(elements)), e.arrayData(array)
	isComputed := func(v uint32) bool {
		return e.Instructions[v].Op != native.OpInt && e.Instructions[v].Op != native.OpFloat
	}
	if len(elements) > longestStoredLiteral && !slices.ContainsFunc(elements, isComputed) {
		table, name, separator := numbered("@.a", len(e.data)), e.scalarName(t), operand{}
		e.printData("$ = private unnamed_addr constant [$ x $] [", table, count, name)
		for _, v := range elements {
			e.printData("$$ $", separator, name, e.register(v))
			separator = text(", ")
		}
		e.printData("]\n")
		e.do("call void $(ptr $, ptr $, i64 $, i1 false)", e.support(memmove), data, table, number(len(elements)*int(e.Types[t].Size)))
	} else {
		for i, v := range elements {
			e.store(t, e.element(t, data, number(i)), e.value(native.Value(v)))
		}
	}
	e.do("store i64 $, ptr $, !tbaa !5", count, e.offset(array, 8))
}
