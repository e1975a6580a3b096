package native

// Primitive is a machine operation that has no Op of its own. It is the Mode of an OpPrimitive.
type Primitive uint8

// The primitives. runtime/sfn/intrinsics.sfn gives their signatures and meanings.
const (
	AtomicLoad Primitive = iota
	AtomicStore
	AtomicAdd
	AtomicSubtract
	AtomicSwap
	AtomicCompareAndSwap
	AtomicFence
	ReleaseStore
	RelaxedLoad32
	AcquireLoad32
	AtomicAdd32
	CopyBytes
	FillBytes
	SecureZero
	LeadingZeros
	TrailingZeros
	MultiplyHigh
	Reinterpret
	SquareRoot
	Likely
	SpinHint
	MakeString
	ByteString
	AnyDescriptor
	AnyWord
	MakeAny
	FreeLists
	ThreadsFlag
	DescriptorBase
	IsSanitized
	HeapMode
	primitiveCount
)

var primitiveNames = [primitiveCount]string{
	AtomicLoad: "atomic_load", AtomicStore: "atomic_store", AtomicAdd: "atomic_add", AtomicSubtract: "atomic_sub",
	AtomicSwap: "_atomic_swap", AtomicCompareAndSwap: "atomic_cas", AtomicFence: "atomic_fence",
	ReleaseStore: "_release_store", RelaxedLoad32: "_relaxed_load32", AcquireLoad32: "_acquire_load32", AtomicAdd32: "_atomic_add32",
	CopyBytes: "_copy_bytes", FillBytes: "_fill_bytes", SecureZero: "_secure_zero",
	LeadingZeros: "_leading_zeros", TrailingZeros: "_trailing_zeros", MultiplyHigh: "_multiply_high",
	Reinterpret: "_reinterpret", SquareRoot: "_square_root", Likely: "_likely", SpinHint: "_spin_hint",
	MakeString: "_adopt_string", ByteString: "_byte_string",
	AnyDescriptor: "_any_descriptor", AnyWord: "_any_word", MakeAny: "_adopt_any",
	FreeLists: "_free_lists", ThreadsFlag: "_threads_flag", DescriptorBase: "_descriptor_base", IsSanitized: "_is_sanitized",
	HeapMode: "_heap_mode",
}

func (p Primitive) String() string { return primitiveNames[p] }

var primitivesByName = func() map[string]Primitive {
	byName := make(map[string]Primitive, primitiveCount)
	for p, name := range primitiveNames {
		byName[name] = Primitive(p)
	}
	return byName
}()

// Intrinsic emits a call of an `@intrinsic fn`, and reports whether there is one of that name. It follows the
// ordinary convention, and never throws. stored is the first type argument as an array would hold it, or Void.
func (b *Builder) Intrinsic(name string, stored, result Type, arguments ...Value) (Value, bool) {
	switch name {
	case "load_byte":
		return b.Convert(result, b.Load(U8, b.Convert(Ptr, arguments[0]))), true
	case "sailfin_intrinsic_pointer_read_i32", "sailfin_intrinsic_pointer_read_i64", "sailfin_intrinsic_pointer_read_f64":
		return b.Load(result, b.Convert(Ptr, arguments[0])), true
	case "_size_of":
		return b.SizeOf(stored), true
	case "_descriptor":
		return b.Descriptor(stored), true
	case "_zero":
		return b.owning(b.Zero(stored), result), true
	case "_take":
		return b.owning(b.Load(stored, arguments[0]), result), true
	case "_put":
		b.Store(arguments[0], b.Retain(b.inline(arguments[1], stored)))
	case "_share":
		b.Share(arguments[0])
	case "_retain_object":
		b.Retain(b.Convert(Object, arguments[0]))
	case "_release_object":
		b.Release(b.Convert(Object, arguments[0]))
	case "_array_object":
		return b.Convert(Ptr, arguments[0]), true
	case "_adopt_array":
		return b.Convert(result, arguments[0]), true
	default:
		p, ok := primitivesByName[name]
		if !ok {
			return 0, false
		}
		return b.emit(Instruction{Op: OpPrimitive, Mode: uint8(p), Type: result, List: list(b, arguments)}), true
	}
	return b.Zero(Void), true
}

// owning consumes v and returns it as a result, which for a struct is a reference to it on the heap.
func (b *Builder) owning(v Value, result Type) Value {
	if result != b.Types[b.TypeOf(v)].ref || result == Void {
		return v
	}
	ref := b.New(b.TypeOf(v), Heap)
	b.Store(b.Address(ref), v)
	return ref
}

// inline returns the borrowed stored value that v is, or refers to.
func (b *Builder) inline(v Value, stored Type) Value {
	if t := b.TypeOf(v); t != b.Types[stored].ref || t == Void {
		return v
	}
	return b.Load(stored, b.Address(v))
}
