package llvm

import (
	"math"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// A class is how values of a type are held while in use.
type class uint8

const (
	nothing  class = iota
	scalar         // one register
	pair           // two registers, the first a pointer
	inMemory       // the address of a copy that nothing changes
)

// A value is a native value in registers.
type value struct {
	first, second operand
	access        access // of an address: what is known of the memory there
	hasOwner      bool   // of a reference: it is null or has an owner
}

func one(o operand) value { return value{first: o} }

var scalarNames = [...]string{
	native.Bool: "i1", native.I8: "i8", native.I16: "i16", native.I32: "i32", native.I64: "i64",
	native.U8: "i8", native.U16: "i16", native.U32: "i32", native.U64: "i64",
	native.F16: "half", native.BF16: "bfloat", native.F32: "float", native.F64: "double",
}

// shape returns t's class, and the LLVM type of its last register.
func (u *unit) shape(t native.Type) (class, operand) {
	switch info := &u.Types[u.Plain(t)]; info.Kind {
	case native.Kind(native.Void):
		return nothing, text("void")
	case native.KindPtr, native.KindObject, native.KindArray:
		return scalar, text("ptr")
	case native.KindString:
		return pair, text("i64")
	case native.KindAny, native.KindClosure, native.KindInterface, native.KindRef:
		return pair, text("ptr")
	case native.KindEnum, native.KindUnion, native.KindStruct, native.KindOptional:
		if info.Kind == native.KindEnum && info.FieldCount == 0 {
			return scalar, text("i32")
		}
		return inMemory, text("ptr")
	default:
		return scalar, text(scalarNames[info.Kind])
	}
}

func (u *unit) scalarName(t native.Type) operand {
	_, name := u.shape(t)
	return name
}

func (u *unit) plainKind(t native.Type) native.Kind { return u.Kind(u.Plain(t)) }

func (u *unit) size(t native.Type) operand { return number(u.Types[t].Size) }

// value returns the registers of v. For a constant it may write instructions.
func (e *Emitter) value(v native.Value) value {
	in := &e.Instructions[v]
	switch in.Op {
	case native.OpInt:
		return one(e.integer(in.Type, in.Bits()))
	case native.OpFloat:
		return one(floatConstant(in.Type, math.Float64frombits(in.Bits())))
	case native.OpString:
		return e.literal(e.Text(in.Text()))
	case native.OpNone, native.OpZero:
		return e.zero(in.Type)
	case native.OpSizeOf:
		return one(e.size(native.Type(in.A)))
	case native.OpDescriptor:
		return one(e.descriptor(native.Type(in.A)))
	case native.OpSymbol:
		return e.globalAddress(native.Symbol(in.A))
	case native.OpFunctionAddress:
		return one(e.cFunction(native.Symbol(in.A)))
	case native.OpFunctionValue:
		return value{first: e.closureFunction(native.Symbol(in.A)), second: null}
	default:
		return e.values[v-e.source.First]
	}
}

// register returns the first register of the value in an instruction's operand.
func (e *Emitter) register(v uint32) operand { return e.value(native.Value(v)).first }

func (e *Emitter) integer(t native.Type, bits uint64) operand {
	switch {
	case t == native.Bool:
		return number(int64(bits & 1))
	case e.plainKind(t) != native.KindPtr:
		unused := 64 - 8*e.Types[t].Size
		return number(int64(bits<<unused) >> unused)
	case bits == 0:
		return null
	default:
		return sprint("inttoptr (i64 $ to ptr)", number(int64(bits)))
	}
}

var floatFormats = map[native.Type]struct{ digits, maxExponent int }{
	native.F16: {11, 16}, native.BF16: {8, 128}, native.F32: {24, 128},
}

// floatConstant rounds x to t, since LLVM takes only a double that t can hold exactly.
func floatConstant(t native.Type, x float64) operand {
	if f, isNarrow := floatFormats[t]; isNarrow && math.IsNaN(x) {
		return text("0x7FF8000000000000")
	} else if isNarrow {
		_, exponent := math.Frexp(x)
		step := max(exponent, 3-f.maxExponent) - f.digits
		x = math.Ldexp(math.RoundToEven(math.Ldexp(x, -step)), step)
		if math.Abs(x) >= math.Ldexp(1, f.maxExponent) {
			x = math.Copysign(math.Inf(1), x)
		}
	}
	return operand{number: int64(math.Float64bits(x)), form: hexadecimal}
}

// literal returns an immortal string: a zero header, the bytes and a NUL.
func (e *Emitter) literal(bytes []byte) value {
	id, known := e.literals[string(bytes)]
	if !known {
		id = len(e.literals)
		key := string(bytes)
		e.literals[key] = id
		room := number(len(bytes) + 1)
		e.printData(`@.s$ = private unnamed_addr constant { i64, [$ x i8] } { i64 0, [$ x i8] c"$\00" }`+"\n",
			number(id), room, room, text(escape(key)))
	}
	return value{first: operand{number: int64(id), form: literalAddress}, second: number(len(bytes))}
}

func (e *Emitter) zero(t native.Type) value {
	class, name := e.shape(t)
	last := text("0")
	switch {
	case class == inMemory:
		address := e.temporary(t)
		e.clear(typed(address), t)
		return one(address)
	case name.text == "ptr":
		last = null
	case t.IsFloat():
		last = text("0.0")
	}
	if class == pair {
		return value{first: null, second: last, hasOwner: true}
	}
	return one(last)
}
