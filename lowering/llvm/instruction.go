package llvm

import "github.com/sfnd-dev/sfnd/lowering/native"

// instruction writes an instruction that is not a constant, and returns its result.
func (e *Emitter) instruction(v native.Value, in *native.Instruction) value {
	switch {
	case in.Op == native.OpSlot:
		return e.slot(v, in)
	case in.Op == native.OpLabel:
		e.label(numbered("b", in.A))
		return value{}
	case in.Op.IsTerminator():
		e.terminator(in)
		return value{}
	case native.OpCall <= in.Op && in.Op <= native.OpCallMethod:
		return e.callInstruction(in)
	case native.OpVariable <= in.Op && in.Op <= native.OpEndScope:
		e.debugInstruction(in)
		return value{}
	case in.Op == native.OpStore && e.Instructions[in.B].Op == native.OpZero:
		t := e.TypeOf(native.Value(in.B))
		if class, _ := e.shape(t); class == inMemory {
			e.clear(e.value(native.Value(in.A)), t)
			return value{}
		}
	}
	var a, b typedValue
	if in.Op.Operand(0) == native.ValueOperand {
		a.value, a.t = e.value(native.Value(in.A)), e.TypeOf(native.Value(in.A))
	}
	if in.Op.Operand(1) == native.ValueOperand {
		b.value, b.t = e.value(native.Value(in.B)), e.TypeOf(native.Value(in.B))
	}
	switch {
	case in.Op <= native.OpSelect:
		return e.arithmetic(in, &a, &b)
	case in.Op <= native.OpVariantName:
		return e.memoryInstruction(in, &a, &b)
	case in.Op <= native.OpSwapShared:
		return e.ownershipInstruction(in, &a, &b)
	case in.Op <= native.OpCheckNull:
		return e.optionalInstruction(in, &a)
	case in.Op <= native.OpHoldElements:
		return e.arrayInstruction(in, &a, &b)
	case in.Op <= native.OpByteAt:
		return e.stringInstruction(in, &a, &b)
	case in.Op <= native.OpIs:
		return e.dynamicInstruction(in, &a, &b)
	default:
		return e.primitive(in)
	}
}

type typedValue struct {
	value
	t native.Type
}

func (e *Emitter) typedValue(v uint32) typedValue {
	return typedValue{e.value(native.Value(v)), e.TypeOf(native.Value(v))}
}

func (e *Emitter) memoryInstruction(in *native.Instruction, a, b *typedValue) value {
	switch in.Op {
	case native.OpLoad, native.OpView:
		if class, _ := e.shape(in.Type); class == inMemory && in.Op == native.OpView {
			return one(a.first)
		}
		return e.load(in.Type, a.value)
	case native.OpStore:
		e.store(b.t, a.value, b.value)
	case native.OpField:
		return e.field(a.value, native.Type(in.B), &e.Fields[in.C])
	case native.OpOffset:
		return one(e.let("getelementptr [$ x i8], ptr $, i64 $", e.size(native.Type(in.C)), a.first, b.first))
	case native.OpAddressOf:
		return typed(e.spill(a.t, a.value))
	case native.OpTag:
		return one(e.let("load i32, ptr $", a.first))
	case native.OpSetTag:
		e.do("store i32 $, ptr $", number(in.B), a.first)
	case native.OpVariantName:
		index := e.let("zext i32 $ to i64", a.first)
		variant := e.let("getelementptr inbounds "+variantLayout+", ptr $, i64 $", e.typeArtifact(native.Type(in.B), variantTable), index)
		return e.load(native.String, typed(variant))
	}
	return value{}
}

func (e *Emitter) ownershipInstruction(in *native.Instruction, a, b *typedValue) value {
	switch in.Op {
	case native.OpNew:
		return e.newObject(e.Element(in.Type), native.Placement(in.Mode))
	case native.OpMakeRef:
		return value{first: a.first, second: b.first}
	case native.OpAddress:
		return typed(a.first)
	case native.OpOwner:
		return one(e.owner(a.t, a.value))
	case native.OpIsSole:
		return one(e.let("call i1 $(ptr $, ptr $, ptr $)", e.support(isSole), a.first, a.second, e.descriptor(e.Element(e.Plain(a.t)))))
	case native.OpIsUncounted:
		return one(e.let("call i1 $(ptr $)", e.support(isUncounted), a.second))
	case native.OpRetain:
		return e.retain(a.t, a.value)
	case native.OpRelease:
		e.apply(dropGlue, a.t, a.value)
	case native.OpDrop:
		e.applyAt(dropGlue, native.Type(in.B), a.value)
	case native.OpShare:
		e.apply(shareGlue, a.t, a.value)
	case native.OpPublish:
		e.publish(in, b)
	case native.OpShareInto:
		e.shareInto(a.first, b)
	case native.OpThreadsRun:
		return one(e.let("call i1 $()", e.support(threadsRun)))
	case native.OpPeekShared:
		e.when(b.first, func() { e.do("call void $()", e.helper(native.HelperLockGlobal)) })
		result := e.load(in.Type, a.value)
		e.when(b.first, func() {
			e.do("call void $(ptr $)", e.support(retainObject), e.owner(in.Type, result))
			e.do("call void $()", e.helper(native.HelperUnlockGlobal))
		})
		return result
	case native.OpLoadShared:
		e.do("call void $()", e.support(enterGlobal))
		result := e.retain(in.Type, e.load(in.Type, a.value))
		e.do("call void $()", e.support(leaveGlobal))
		return result
	case native.OpSwapShared:
		e.publish(in, b)
		e.do("call void $()", e.support(enterGlobal))
		old := e.load(b.t, a.value)
		e.store(b.t, a.value, b.value)
		e.do("call void $()", e.support(leaveGlobal))
		return old
	}
	return value{}
}

// publish shares a value for a global if threads run. If they do not, the first to start will.
func (e *Emitter) publish(in *native.Instruction, v *typedValue) {
	global := &e.Instructions[in.A]
	if global.Op != native.OpSymbol { // a payload of some global
		e.apply(shareGlue, v.t, v.value)
		return
	}
	e.noteGlobal(native.Symbol(global.A))
	e.when(e.let("call i1 $()", e.support(threadsRun)), func() { e.apply(shareGlue, v.t, v.value) })
}

func (e *Emitter) shareInto(owner operand, v *typedValue) {
	if e.Types[v.t].Counted {
		e.when(e.let("call i1 $(ptr $)", e.support(isShared), owner), func() { e.apply(shareGlue, v.t, v.value) })
	}
}

func (e *Emitter) optionalInstruction(in *native.Instruction, a *typedValue) value {
	switch in.Op {
	case native.OpSome:
		if e.IsNullable(a.t) {
			return a.value
		}
		optional := e.temporary(in.Type)
		e.store(a.t, typed(optional), a.value)
		e.do("store i8 1, ptr $", e.offset(optional, e.Types[a.t].Size))
		return one(optional)
	case native.OpUnwrap:
		if class, _ := e.shape(in.Type); e.IsNullable(in.Type) || class == inMemory {
			return a.value
		}
		return e.load(in.Type, typed(a.first))
	case native.OpIsNull:
		return one(e.isNull(a))
	default:
		file, line := e.site()
		e.do("call void $(i1 $, ptr $, i64 $)", e.support(checkNull), e.isNull(a), file, line)
		return value{}
	}
}

func (e *Emitter) isNull(v *typedValue) operand {
	switch t := e.Plain(v.t); {
	case e.Kind(t) == native.KindOptional:
		return e.let("icmp eq i8 $, 0", e.let("load i8, ptr $", e.offset(v.first, e.Types[e.Element(t)].Size)))
	case e.IsNullable(t):
		return e.let("icmp eq ptr $, null", v.first)
	default:
		return text("false")
	}
}

func (e *Emitter) dynamicInstruction(in *native.Instruction, a, b *typedValue) value {
	switch in.Op {
	case native.OpMakeClosure:
		closure := value{first: e.symbol(native.Symbol(in.A)), second: null}
		if in.B != 0 {
			closure.second = b.first
		}
		return closure
	case native.OpMakeInterface:
		return value{first: e.pack(a.value), second: e.symbol(native.Symbol(in.B))}
	case native.OpInterfaceRef:
		return e.unpack(a.first)
	case native.OpBox:
		boxed := e.let("call { ptr, ptr } $(ptr $, ptr $)", e.helper(native.HelperAnyFrom), e.descriptor(a.t), e.spill(a.t, a.value))
		e.apply(dropGlue, a.t, a.value)
		return e.split(boxed, text("ptr"))
	case native.OpUnbox:
		result := e.temporary(in.Type)
		file, line := e.site()
		e.do("call void $(ptr $, ptr $, ptr $, ptr $, ptr $, i64 $)",
			e.helper(native.HelperAnyInto), a.first, a.second, e.descriptor(in.Type), result, file, line)
		return e.load(in.Type, typed(result))
	default:
		held, wanted := a.first, e.Plain(native.Type(in.B))
		if e.plainKind(a.t) == native.KindInterface {
			held = e.let("call ptr $(ptr $)", e.support(tableDescriptor), a.second)
		}
		if e.Kind(wanted) == native.KindRef {
			wanted = e.Element(wanted)
		}
		return one(e.let("icmp eq ptr $, $", held, e.descriptor(wanted)))
	}
}
