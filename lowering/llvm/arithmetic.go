package llvm

import "github.com/sfnd-dev/sfnd/lowering/native"

// The instruction or predicate for signed integers, for unsigned ones and pointers, and for floats.
var operators = [...]struct{ signed, unsigned, float string }{
	native.OpAdd:          {"add", "add", "fadd"},
	native.OpSubtract:     {"sub", "sub", "fsub"},
	native.OpMultiply:     {"mul", "mul", "fmul"},
	native.OpDivide:       {"sdiv", "udiv", "fdiv"},
	native.OpRemainder:    {"srem", "urem", "frem"},
	native.OpAnd:          {"and", "and", ""},
	native.OpOr:           {"or", "or", ""},
	native.OpXor:          {"xor", "xor", ""},
	native.OpShiftLeft:    {"shl", "shl", ""},
	native.OpShiftRight:   {"ashr", "lshr", ""},
	native.OpEqual:        {"icmp eq", "icmp eq", "fcmp oeq"},
	native.OpNotEqual:     {"icmp ne", "icmp ne", "fcmp une"},
	native.OpLess:         {"icmp slt", "icmp ult", "fcmp olt"},
	native.OpLessEqual:    {"icmp sle", "icmp ule", "fcmp ole"},
	native.OpGreater:      {"icmp sgt", "icmp ugt", "fcmp ogt"},
	native.OpGreaterEqual: {"icmp sge", "icmp uge", "fcmp oge"},
}

func (e *Emitter) arithmetic(in *native.Instruction, a, b *typedValue) value {
	class, name := e.shape(a.t)
	switch {
	case in.Op == native.OpConvert && class != scalar:
		return a.value
	case in.Op == native.OpConvert:
		return one(e.convert(e.Plain(in.Type), e.Plain(a.t), a.first))
	case in.Op == native.OpSelect:
		return e.choose(a.first, b.t, b.value, e.value(native.Value(in.C)))
	case in.Op == native.OpNot:
		return one(e.let("xor i1 $, true", a.first))
	case in.Op == native.OpNegate && a.t.IsFloat():
		return one(e.let("fneg $ $", name, a.first))
	case in.Op == native.OpNegate:
		return one(e.let("sub $ 0, $", name, a.first))
	case e.plainKind(a.t) == native.KindString:
		return one(e.compareStrings(in.Op, a.value, b.value))
	case e.plainKind(a.t) == native.KindClosure:
		sameCode := e.let("icmp eq ptr $, $", a.first, b.first)
		same := e.let("and i1 $, $", sameCode, e.let("icmp eq ptr $, $", a.second, b.second))
		return one(e.let("$ i1 $, true", text(operators[in.Op].signed), same))
	case class == pair:
		name = text("ptr")
	}
	operator, right := operators[in.Op].unsigned, b.first
	switch {
	case a.t.IsFloat():
		return one(e.let("$ $ $, $", text(operators[in.Op].float), name, a.first, right))
	case a.t.IsSigned():
		operator = operators[in.Op].signed
	}
	switch in.Op {
	case native.OpDivide, native.OpRemainder:
		if isConstant := right.text == "" && right.form == decimal; !isConstant || right.number == 0 || right.number == -1 {
			return one(e.checkedDivision(in.Op, text(operator), a, right))
		}
	case native.OpShiftLeft, native.OpShiftRight:
		right = e.let("and $ $, $", name, right, number(8*e.Types[a.t].Size-1))
	}
	return one(e.let("$ $ $, $", text(operator), name, a.first, right))
}

// checkedDivision panics on zero. It keeps -1 from the machine, where the least integer divided by it would trap.
func (e *Emitter) checkedDivision(op native.Op, operator operand, a *typedValue, divisor operand) operand {
	name := e.scalarName(a.t)
	file, line := e.site()
	e.do("call void $(i1 $, ptr $, i64 $)", e.support(checkDivisor), e.let("icmp eq $ $, 0", name, divisor), file, line)
	dividend := a.first
	if a.t.IsSigned() {
		negates := e.let("icmp eq $ $, -1", name, divisor)
		divisor = e.let("select i1 $, $ 1, $ $", negates, name, name, divisor)
		if op == native.OpDivide {
			dividend = e.let("select i1 $, $ $, $ $", negates, name, e.let("sub $ 0, $", name, dividend), name, dividend)
		}
	}
	return e.let("$ $ $, $", operator, name, dividend, divisor)
}

func (e *Emitter) choose(condition operand, t native.Type, yes, no value) value {
	switch class, name := e.shape(t); class {
	case nothing:
		return value{}
	case pair:
		return value{
			first:  e.let("select i1 $, ptr $, ptr $", condition, yes.first, no.first),
			second: e.let("select i1 $, $ $, $ $", condition, name, yes.second, name, no.second),
		}
	default:
		return one(e.let("select i1 $, $ $, $ $", condition, name, yes.first, name, no.first))
	}
}

var floatSuffixes = [...]string{native.F16: "f16", native.BF16: "bf16", native.F32: "f32", native.F64: "f64"}

func (e *Emitter) convert(to, from native.Type, v operand) operand {
	toName, fromName := e.scalarName(to), e.scalarName(from)
	toSize, fromSize := e.Types[to].Size, e.Types[from].Size
	var cast string
	switch {
	case toName == fromName:
		return v
	case fromName.text == "ptr":
		return e.convert(to, native.U64, e.let("ptrtoint ptr $ to i64", v))
	case toName.text == "ptr":
		return e.let("inttoptr i64 $ to ptr", e.convert(native.I64, from, v))
	case to == native.Bool && from.IsFloat():
		return e.let("fcmp une $ $, 0.0", fromName, v)
	case to == native.Bool:
		return e.let("icmp ne $ $, 0", fromName, v)
	case from.IsFloat() && fromSize == 2 && to != native.F32:
		return e.convert(to, native.F32, e.convert(native.F32, from, v))
	case from.IsFloat() && to.IsFloat():
		cast = pick(toSize > fromSize, "fpext", "fptrunc")
	case from.IsFloat():
		name := "@llvm." + pick(to.IsSigned(), "fptosi", "fptoui") + ".sat." + toName.text + "." + floatSuffixes[from]
		if !e.written[name] {
			e.written[name] = true
			e.printData("declare $ $($)\n", toName, text(name), fromName)
		}
		return e.let("call $ $($ $)", toName, text(name), fromName, v)
	case to.IsFloat():
		cast = pick(from.IsSigned(), "sitofp", "uitofp")
	case toSize < fromSize:
		cast = "trunc"
	default:
		cast = pick(from.IsSigned(), "sext", "zext")
	}
	return e.let("$ $ $ to $", text(cast), fromName, v, toName)
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
