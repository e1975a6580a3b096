package llvm

import "github.com/sfnd-dev/sfnd/lowering/native"

func (e *Emitter) stringInstruction(in *native.Instruction, a, b *typedValue) value {
	switch in.Op {
	case native.OpConcat:
		length := e.measureParts(e.List(in.List))
		var data operand
		switch {
		case in.A != 0:
			data = e.let("call ptr $(ptr $, i64 $)", e.helper(native.HelperStringNewForArray), a.first, length)
		case native.Placement(in.Mode) == native.Arena:
			data = e.let("call ptr $(i64 $)", e.helper(native.HelperStringNewInArena), length)
		default:
			data = e.let("call ptr $(i64 $)", e.helper(native.HelperStringNew), length)
		}
		e.writeParts(data)
		return value{first: data, second: length}
	case native.OpAppend:
		extra := e.measureParts(e.List(in.List))
		data := e.let("call ptr $(ptr $, i64 $, i64 $)", e.helper(native.HelperStringReserve), a.first, a.second, extra)
		for i := range e.parts {
			// The string may have moved, and a part may be the string itself.
			if p := &e.parts[i]; p.mayAlias {
				p.first = e.let("select i1 $, ptr $, ptr $", e.let("icmp eq ptr $, $", p.first, a.first), data, p.first)
			}
		}
		e.writeParts(e.let("getelementptr inbounds i8, ptr $, i64 $", data, a.second))
		return value{first: data, second: e.let("add nuw nsw i64 $, $", a.second, extra)}
	case native.OpStringData:
		return one(a.first)
	default:
		return e.split(e.let("call { ptr, i64 } $(ptr $, i64 $, i64 $)", e.support(byteAt), a.first, a.second, b.first), text("i64"))
	}
}

// A part is a piece of a string under construction: its bytes or its number, and then its length.
type part struct {
	value
	writer   native.Helper // of an integer
	isNumber bool
	isOwned  bool
	mayAlias bool
}

// floatTextSize holds the longest text of a float.
const floatTextSize = 32

// measureParts sets e.parts, and returns their total length.
func (e *Emitter) measureParts(values []uint32) operand {
	e.parts = e.parts[:0]
	total := text("0")
	for i, v := range values {
		p := e.measure(e.typedValue(v))
		e.parts = append(e.parts, p)
		if i == 0 {
			total = p.second
		} else {
			total = e.let("add nuw nsw i64 $, $", total, p.second)
		}
	}
	return total
}

func (e *Emitter) measure(v typedValue) part {
	switch {
	case v.t == native.String:
		return part{value: v.value, mayAlias: v.first.form != literalAddress}
	case v.t == native.Bool:
		return part{value: e.choose(v.first, native.String, e.literal([]byte("true")), e.literal([]byte("false")))}
	case v.t.IsInteger():
		n, measurer, writer := e.convert(native.I64, v.t, v.first), native.HelperIntLength, native.HelperWriteInt
		if v.t == native.U64 {
			measurer, writer = native.HelperUnsignedLength, native.HelperWriteUnsigned
		}
		return part{value: value{first: n, second: e.let("call i64 $(i64 $)", e.helper(measurer), n)}, writer: writer, isNumber: true}
	case v.t.IsFloat():
		buffer := e.reserve(e.fresh("%m"), floatTextSize)
		x := e.convert(native.F64, v.t, v.first)
		return part{value: value{first: buffer, second: e.let("call i64 $(ptr $, double $)", e.helper(native.HelperWriteFloat), buffer, x)}}
	default:
		both := e.let("call { ptr, i64 } $(ptr $, ptr $)", e.helper(native.HelperTextOf), e.descriptor(v.t), e.spill(v.t, v.value))
		return part{value: e.split(both, text("i64")), isOwned: true}
	}
}

// writeParts writes e.parts, then a NUL.
func (e *Emitter) writeParts(at operand) {
	for _, p := range e.parts {
		if p.isNumber {
			e.do("call void $(ptr $, i64 $, i64 $)", e.helper(p.writer), at, p.first, p.second)
		} else {
			e.do("call void $(ptr $, ptr $, i64 $)", e.support(copyText), at, p.first, p.second)
		}
		if p.isOwned {
			e.apply(dropGlue, native.String, p.value)
		}
		at = e.let("getelementptr inbounds i8, ptr $, i64 $", at, p.second)
	}
	e.do("store i8 0, ptr $", at)
}

func (e *Emitter) compareStrings(op native.Op, a, b value) operand {
	const arguments = "(ptr $, i64 $, ptr $, i64 $)"
	if op != native.OpEqual && op != native.OpNotEqual {
		order := e.let("call i64 $"+arguments, e.helper(native.HelperStringCompare), a.first, a.second, b.first, b.second)
		return e.let("$ i64 $, 0", text(operators[op].signed), order)
	}
	equal := e.let("call i1 $"+arguments, e.support(stringsEqual), a.first, a.second, b.first, b.second)
	if op == native.OpNotEqual {
		return e.let("xor i1 $, true", equal)
	}
	return equal
}
