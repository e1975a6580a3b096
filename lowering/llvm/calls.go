package llvm

import "github.com/sfnd-dev/sfnd/lowering/native"

// A signature is a function's type and convention.
type signature struct {
	result     native.Type
	parameters []uint32
	attributes native.Attributes
	fixed      int  // the parameters before a C function's "...", or 0
	isC        bool // a reference is one pointer
}

func (u *unit) signatureOf(info *native.SymbolInfo) signature {
	return signature{info.Type, u.List(info.List), info.Attributes, int(info.Fixed), info.Attributes&native.Foreign != 0}
}

// passedShape is shape for a parameter or result.
func (u *unit) passedShape(t native.Type, isC bool) (class, operand) {
	if isC && u.plainKind(t) == native.KindRef {
		return scalar, text("ptr")
	}
	return u.shape(t)
}

// extension is how C's convention widens a narrow integer.
func extension(t native.Type) operand {
	switch t {
	case native.I8, native.I16:
		return text(" signext")
	case native.Bool, native.U8, native.U16:
		return text(" zeroext")
	default:
		return operand{}
	}
}

func (e *Emitter) printResultType(s signature) {
	switch class, name := e.passedShape(s.result, s.isC); class {
	case pair:
		e.print(" { ptr, $ }", name)
	case inMemory:
		e.print(" void")
	default:
		e.print("$ $", extension(s.result), name)
	}
}

var attributeNames = []struct {
	attribute native.Attributes
	name      string
}{
	{native.Inline, " inlinehint"}, {native.NoInline, " noinline"}, {native.Cold, " cold"},
	{native.NoReturn, " noreturn"}, {native.NoThrow, " nounwind"},
}

// prototype writes the head of a declaration or, with named parameters, of a definition.
func (e *Emitter) prototype(name string, s signature, named bool) {
	e.out = e.out[:len(e.out)-1] // the result type brings its own space
	e.printResultType(s)
	e.print(" $(", text(name))
	separator, count := operand{}, 0
	parameter := func(llvmType, attributes operand) {
		e.print("$$$", separator, llvmType, attributes)
		if named {
			e.print(" %p$", number(count))
		}
		separator, count = text(", "), count+1
	}
	if class, _ := e.shape(s.result); class == inMemory {
		parameter(text("ptr"), sprint(" sret([$ x i8]) noalias nocapture align 8", e.size(s.result)))
	}
	for i, t := range s.parameters {
		if s.fixed > 0 && i == s.fixed {
			break
		}
		switch class, llvmType := e.passedShape(native.Type(t), s.isC); class {
		case scalar:
			parameter(llvmType, extension(native.Type(t)))
		case pair:
			parameter(text("ptr"), operand{})
			parameter(llvmType, operand{})
		case inMemory:
			parameter(llvmType, text(" noalias nocapture readonly align 1"))
		}
	}
	if s.fixed > 0 {
		e.print(", ...")
	}
	e.print(")")
	for _, a := range attributeNames {
		if s.attributes&a.attribute != 0 {
			e.print(a.name)
		}
	}
}

// parameters returns the values of the open function's parameters, in memory that the next call reuses.
func (e *Emitter) parameters() []value {
	count := 0
	next := func() operand {
		count++
		return numbered("%p", count-1)
	}
	if class, _ := e.shape(e.signature.result); class == inMemory {
		next()
	}
	e.arguments = e.arguments[:0]
	for _, t := range e.signature.parameters {
		v := value{second: null}
		switch class, _ := e.passedShape(native.Type(t), e.signature.isC); class {
		case pair:
			v.first, v.second = next(), next()
		case scalar, inMemory:
			v.first = next()
		}
		e.arguments = append(e.arguments, v)
	}
	return e.arguments
}

// call calls callee, and goes to the unwind block, if there is one, on a throw.
func (e *Emitter) call(callee operand, s signature, arguments []value, unwind native.Block) value {
	resultClass, resultType := e.passedShape(s.result, s.isC)
	var result, separator operand
	if resultClass == scalar || resultClass == pair {
		result = e.beginLet()
	} else {
		e.print("  ")
	}
	invokes := unwind != 0 && s.attributes&native.NoThrow == 0
	if invokes {
		e.print("invoke")
	} else {
		e.print("call")
	}
	e.printResultType(s)
	if s.fixed > 0 {
		e.print(" (")
		for _, t := range s.parameters[:s.fixed] {
			e.print("$, ", e.scalarName(native.Type(t)))
		}
		e.print("...)")
	}
	e.print(" $(", callee)
	if resultClass == inMemory {
		result, separator = e.temporary(s.result), text(", ")
		e.print("ptr sret([$ x i8]) $", e.size(s.result), result)
	}
	for i, t := range s.parameters {
		switch class, llvmType := e.passedShape(native.Type(t), s.isC); class {
		case nothing:
			continue
		case pair:
			e.print("$ptr $, $ $", separator, arguments[i].first, llvmType, arguments[i].second)
		default:
			e.print("$$$ $", separator, llvmType, extension(native.Type(t)), arguments[i].first)
		}
		separator = text(", ")
	}
	e.print(")")
	if invokes {
		next := e.fresh("k")
		e.print(" to label %$ unwind label %pad$", next, number(unwind))
		e.pads = append(e.pads, unwind)
		e.endLine()
		e.label(next)
	} else {
		e.endLine()
	}
	switch {
	case resultClass == pair:
		return e.split(result, resultType)
	case e.plainKind(s.result) == native.KindRef:
		return e.unpack(result)
	default:
		return one(result)
	}
}

// split takes apart a returned pair, which is owned.
func (e *Emitter) split(both, secondType operand) value {
	return value{
		first:    e.let("extractvalue { ptr, $ } $, 0", secondType, both),
		second:   e.let("extractvalue { ptr, $ } $, 1", secondType, both),
		hasOwner: true,
	}
}

func (e *Emitter) ret(result value) {
	t := e.signature.result
	switch class, name := e.passedShape(t, e.signature.isC); {
	case class == pair:
		half := e.let("insertvalue { ptr, $ } poison, ptr $, 0", name, result.first)
		e.do("ret { ptr, $ } $", name, e.let("insertvalue { ptr, $ } $, $ $, 1", name, half, name, result.second))
	case e.plainKind(t) == native.KindRef:
		e.do("ret ptr $", e.pack(result))
	case class == scalar:
		e.do("ret $ $", name, result.first)
	case class == inMemory:
		e.copy(text("%p0"), result.first, t, typedAccess)
		fallthrough
	default:
		e.do("ret void")
	}
}

// callInstruction writes any of the four kinds of call. Arguments are passed as their own types.
func (e *Emitter) callInstruction(in *native.Instruction) value {
	s := signature{result: in.Type, isC: in.Op == native.OpCallPointer}
	types, arguments := e.argumentTypes[:0], e.arguments[:0]
	var callee operand
	switch in.Op {
	case native.OpCall:
		s, callee = e.signatureOf(&e.Symbols[in.A]), e.symbol(native.Symbol(in.A))
		if native.Symbol(in.A) == e.source.Symbol {
			callee = text(e.as.self)
		}
	case native.OpCallPointer:
		callee = e.register(in.A)
	case native.OpCallClosure:
		closure := e.value(native.Value(in.A))
		callee = closure.first
		types, arguments = append(types, uint32(native.Ptr)), append(arguments, one(closure.second))
	case native.OpCallMethod:
		receiver := e.value(native.Value(in.A))
		callee = e.let("load ptr, ptr $, !invariant.load !{}", e.offset(receiver.second, 8*(1+in.B)))
		types = append(types, uint32(native.Ptr), uint32(native.Ptr))
		arguments = append(arguments, one(e.addressIn(receiver.first)), one(e.ownerIn(receiver.first)))
	}
	for _, v := range e.List(in.List) {
		types = append(types, uint32(e.TypeOf(native.Value(v))))
		arguments = append(arguments, e.value(native.Value(v)))
	}
	s.parameters, e.argumentTypes, e.arguments = types, types, arguments
	return e.call(callee, s, arguments, native.Block(in.C))
}
