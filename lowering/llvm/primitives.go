package llvm

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

var heapModes = map[string]int{"check": 1, "malloc": 2}

func (e *Emitter) primitive(in *native.Instruction) value {
	var arguments [3]typedValue
	for i, v := range e.List(in.List) {
		arguments[i] = e.typedValue(v)
	}
	a, b, c := arguments[0].first, arguments[1].first, arguments[2].first
	switch p := native.Primitive(in.Mode); p {
	case native.AtomicLoad:
		return one(e.let("load atomic i64, ptr $ seq_cst, align 8", a))
	case native.AtomicStore:
		e.do("store atomic i64 $, ptr $ seq_cst, align 8", b, a)
	case native.AtomicAdd, native.AtomicAdd32:
		return one(e.let("atomicrmw add ptr $, $ $ seq_cst", a, e.scalarName(in.Type), b))
	case native.AtomicSubtract:
		return one(e.let("atomicrmw sub ptr $, i64 $ seq_cst", a, b))
	case native.AtomicSwap:
		return one(e.let("atomicrmw xchg ptr $, i64 $ seq_cst", a, b))
	case native.AtomicCompareAndSwap:
		return one(e.let("extractvalue { i64, i1 } $, 1", e.let("cmpxchg ptr $, i64 $, i64 $ seq_cst seq_cst", a, b, c)))
	case native.AtomicFence:
		e.do("fence seq_cst")
	case native.ReleaseStore:
		e.do("store atomic i64 $, ptr $ release, align 8", b, a)
	case native.AcquireLoad32:
		return one(e.let("load atomic i32, ptr $ acquire, align 4", a))
	case native.RelaxedLoad32:
		return one(e.let("load atomic i32, ptr $ unordered, align 4", a))
	case native.CopyBytes:
		e.do("call void $(ptr $, ptr $, i64 $, i1 false)", e.support(memmove), a, b, c)
	case native.FillBytes:
		e.do("call void $(ptr $, i8 $, i64 $, i1 false)", e.support(memset), a, b, c)
	case native.SecureZero:
		e.do("call void $(ptr $, i8 0, i64 $, i1 true)", e.support(memset), a, b)
	case native.LeadingZeros:
		return one(e.let("call i64 $(i64 $, i1 false)", e.support(leadingZeros), a))
	case native.TrailingZeros:
		return one(e.let("call i64 $(i64 $, i1 false)", e.support(trailingZeros), a))
	case native.MultiplyHigh:
		product := e.let("mul i128 $, $", e.let("zext i64 $ to i128", a), e.let("zext i64 $ to i128", b))
		return one(e.let("trunc i128 $ to i64", e.let("lshr i128 $, 64", product)))
	case native.Reinterpret:
		return one(e.let("bitcast $ $ to $", e.scalarName(arguments[0].t), a, e.scalarName(in.Type)))
	case native.SquareRoot:
		return one(e.let("call double $(double $)", e.support(squareRoot), a))
	case native.Likely:
		return one(e.let("call i1 $(i1 $, i1 true)", e.support(expect), a))
	case native.SpinHint:
		isArm := strings.HasPrefix(e.options.Target, "aarch64") || strings.HasPrefix(cmp.Or(e.options.Target, runtime.GOARCH), "arm64")
		e.do(`call void asm sideeffect "$", ""()`, text(pick(isArm, "yield", "pause")))
	case native.MakeString, native.MakeAny:
		return value{first: a, second: b}
	case native.ByteString:
		index := e.let("zext i8 $ to i64", a)
		return value{first: e.let("call ptr $(i64 $)", e.support(byteString), index), second: text("1")}
	case native.AnyDescriptor:
		return one(a)
	case native.AnyWord:
		return one(arguments[0].second)
	case native.FreeLists:
		return one(e.support(freeLists))
	case native.ThreadsFlag:
		return one(e.support(threadsFlag))
	case native.DescriptorBase:
		return one(e.support(descriptorBase))
	case native.IsSanitized:
		return one(text(pick(e.options.Sanitizer != "", "true", "false")))
	case native.HeapMode:
		return one(number(heapModes[e.options.Heap]))
	}
	return value{}
}
