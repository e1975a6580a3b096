package native

// Op is the operation of an instruction. The Builder method of the same name gives its meaning.
type Op uint8

// The constants come first. They belong to no block, and may be used anywhere in the module.
const (
	OpNone Op = iota
	OpInt
	OpFloat
	OpString
	OpZero
	OpSizeOf
	OpDescriptor
	OpSymbol
	OpFunctionAddress
	OpFunctionValue

	OpParameter
	OpSlot
	OpLabel
	OpVariable
	OpEndParameters
	OpEndScope

	OpAdd
	OpSubtract
	OpMultiply
	OpDivide
	OpRemainder
	OpAnd
	OpOr
	OpXor
	OpShiftLeft
	OpShiftRight
	OpEqual
	OpNotEqual
	OpLess
	OpLessEqual
	OpGreater
	OpGreaterEqual
	OpNegate
	OpNot
	OpConvert
	OpSelect

	OpLoad
	OpView
	OpStore
	OpField
	OpOffset
	OpAddressOf
	OpTag
	OpSetTag
	OpVariantName

	OpNew
	OpMakeRef
	OpAddress
	OpOwner
	OpIsSole
	OpIsUncounted
	OpRetain
	OpRelease
	OpDrop
	OpShare
	OpShareInto
	OpPublish
	OpThreadsRun
	OpPeekShared
	OpLoadShared
	OpSwapShared

	OpSome
	OpIsNull
	OpUnwrap
	OpCheckNull

	OpNewArray
	OpDropElements
	OpLength
	OpElement
	OpPush
	OpPushSovereign
	OpHoldElements

	OpConcat
	OpAppend
	OpStringData
	OpByteAt

	OpMakeClosure
	OpMakeInterface
	OpInterfaceRef
	OpBox
	OpUnbox
	OpIs

	OpCall
	OpCallPointer
	OpCallClosure
	OpCallMethod
	OpPrimitive

	OpJump
	OpBranch
	OpSwitch
	OpReturn
	OpResume
	OpUnreachable
	opCount
)

// IsConstant reports whether op makes a constant.
func (op Op) IsConstant() bool { return OpInt <= op && op <= OpFunctionValue }

// OnlyReads reports whether op is known to change nothing, though it may panic.
func (op Op) OnlyReads() bool {
	switch op {
	case OpLoad, OpView, OpField, OpOffset, OpAddressOf, OpTag, OpMakeRef, OpAddress, OpOwner,
		OpIsNull, OpUnwrap, OpCheckNull, OpLength, OpElement, OpByteAt, OpIs:
		return true
	}
	return op <= OpSelect
}

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpJump }

// Placement says where an instruction allocates.
type Placement uint8

// The placements. What is not on the Heap has no count: releasing it does nothing.
const (
	Heap  Placement = iota
	Stack           // in the function's frame; one instruction's memory is reused each time it runs
	Arena           // in the thread's scratch arena, until the next HelperArenaRewind to an earlier mark
)

// Operand says what one of an instruction's A, B and C holds.
type Operand byte

// The kinds of operand.
const (
	NoOperand     Operand = '-'
	ValueOperand  Operand = 'v'
	TypeOperand   Operand = 't'
	SymbolOperand Operand = 's'
	BlockOperand  Operand = 'b'
	UnwindOperand Operand = 'u'
	NumberOperand Operand = 'n'
	FieldOperand  Operand = 'f'
)

// Operand returns what A, B or C holds, for 0, 1 or 2. An instruction's List holds values, except in a switch.
func (op Op) Operand(i int) Operand { return Operand(ops[op].shape[i]) }

func (op Op) String() string { return ops[op].name }

var ops = [opCount]struct{ name, shape string }{
	OpNone: {"none", "---"}, OpInt: {"int", "---"}, OpFloat: {"float", "---"}, OpString: {"string", "---"},
	OpZero: {"zero", "---"}, OpSizeOf: {"size_of", "t--"}, OpDescriptor: {"descriptor", "t--"},
	OpSymbol: {"symbol", "s--"}, OpFunctionAddress: {"c_function", "s--"}, OpFunctionValue: {"closure", "s--"},

	OpParameter: {"parameter", "---"}, OpSlot: {"slot", "--t"}, OpLabel: {"label", "b--"},
	OpVariable: {"variable", "vvt"}, OpEndParameters: {"end_parameters", "---"}, OpEndScope: {"end_scope", "n--"},

	OpAdd: {"add", "vv-"}, OpSubtract: {"subtract", "vv-"}, OpMultiply: {"multiply", "vv-"},
	OpDivide: {"divide", "vv-"}, OpRemainder: {"remainder", "vv-"},
	OpAnd: {"and", "vv-"}, OpOr: {"or", "vv-"}, OpXor: {"xor", "vv-"},
	OpShiftLeft: {"shift_left", "vv-"}, OpShiftRight: {"shift_right", "vv-"},
	OpEqual: {"equal", "vv-"}, OpNotEqual: {"not_equal", "vv-"},
	OpLess: {"less", "vv-"}, OpLessEqual: {"less_equal", "vv-"},
	OpGreater: {"greater", "vv-"}, OpGreaterEqual: {"greater_equal", "vv-"},
	OpNegate: {"negate", "v--"}, OpNot: {"not", "v--"}, OpConvert: {"convert", "v--"}, OpSelect: {"select", "vvv"},

	OpLoad: {"load", "v--"}, OpView: {"view", "v--"},
	OpStore: {"store", "vv-"}, OpField: {"field", "vtf"}, OpOffset: {"offset", "vvt"},
	OpAddressOf: {"address_of", "v--"}, OpTag: {"tag", "v--"}, OpSetTag: {"set_tag", "vn-"},
	OpVariantName: {"variant_name", "vt-"},

	OpNew: {"new", "---"}, OpMakeRef: {"make_ref", "vv-"}, OpAddress: {"address", "v--"}, OpOwner: {"owner", "v--"},
	OpIsSole: {"is_sole", "v--"}, OpIsUncounted: {"is_uncounted", "v--"},
	OpRetain: {"retain", "v--"}, OpRelease: {"release", "v--"}, OpDrop: {"drop", "vt-"},
	OpShare: {"share", "v--"}, OpShareInto: {"share_into", "vv-"},
	OpPublish: {"publish", "vv-"}, OpThreadsRun: {"threads_run", "---"}, OpPeekShared: {"peek_shared", "vv-"},
	OpLoadShared: {"load_shared", "v--"}, OpSwapShared: {"swap_shared", "vv-"},

	OpSome: {"some", "v--"}, OpIsNull: {"is_null", "v--"}, OpUnwrap: {"unwrap", "v--"}, OpCheckNull: {"check_null", "v--"},

	OpNewArray: {"new_array", "---"}, OpDropElements: {"drop_elements", "v--"},
	OpLength: {"length", "v--"}, OpElement: {"element", "vv-"},
	OpPush: {"push", "vv-"}, OpPushSovereign: {"push.sovereign", "vv-"}, OpHoldElements: {"hold_elements", "v--"},

	OpConcat: {"concat", "v--"}, OpAppend: {"append", "v--"}, OpStringData: {"string_data", "v--"}, OpByteAt: {"byte_at", "vv-"},

	OpMakeClosure: {"make_closure", "sv-"}, OpMakeInterface: {"make_interface", "vs-"}, OpInterfaceRef: {"interface_ref", "v--"},
	OpBox: {"box", "v--"}, OpUnbox: {"unbox", "v--"}, OpIs: {"is", "vt-"},

	OpCall: {"call", "s-u"}, OpCallPointer: {"call_pointer", "v-u"}, OpCallClosure: {"call_closure", "v-u"},
	OpCallMethod: {"call_method", "vnu"}, OpPrimitive: {"primitive", "---"},

	OpJump: {"jump", "b--"}, OpBranch: {"branch", "vbb"}, OpSwitch: {"switch", "vb-"},
	OpReturn: {"return", "v--"}, OpResume: {"resume", "---"}, OpUnreachable: {"unreachable", "---"},
}

// EachValue calls visit with each value that the instruction uses.
func (in *Instruction) EachValue(m *Module, visit func(uint32)) {
	if in.Op.Operand(0) == ValueOperand {
		visit(in.A)
	}
	if in.Op.Operand(1) == ValueOperand {
		visit(in.B)
	}
	if in.Op.Operand(2) == ValueOperand {
		visit(in.C)
	}
	if in.Op != OpSwitch {
		for _, v := range m.List(in.List) {
			visit(v)
		}
	}
}
