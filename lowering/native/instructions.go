package native

func (b *Builder) unary(op Op, t Type, v Value) Value {
	return b.emit(Instruction{Op: op, Type: t, A: uint32(v)})
}

func (b *Builder) binary(op Op, t Type, left, right Value) Value {
	return b.emit(Instruction{Op: op, Type: t, A: uint32(left), B: uint32(right)})
}

// Binary applies one of OpAdd to OpGreaterEqual to two values of one type, whose sign it follows.
//
// Integers wrap, division by zero panics, and a shift takes its amount modulo the width. Comparisons also take
// strings (by bytes), pointers, and, for identity, references, arrays, closures and interface values.
func (b *Builder) Binary(op Op, left, right Value) Value {
	if op >= OpEqual {
		return b.binary(op, Bool, left, right)
	}
	return b.binary(op, b.TypeOf(left), left, right)
}

// Negate returns -v.
func (b *Builder) Negate(v Value) Value { return b.unary(OpNegate, b.TypeOf(v), v) }

// Not returns !v.
func (b *Builder) Not(v Value) Value { return b.unary(OpNot, Bool, v) }

// Convert casts among Bool, numbers and Ptr. A float becomes an integer by truncating and saturating, NaN giving 0.
// It also gives the address that an Object or array is, and the Object that a Ptr is, and it gives any other
// value another type of the same representation.
func (b *Builder) Convert(to Type, v Value) Value {
	if b.TypeOf(v) == to {
		return v
	}
	return b.unary(OpConvert, to, v)
}

// Select returns yes or no.
func (b *Builder) Select(condition, yes, no Value) Value {
	return b.emit(Instruction{Op: OpSelect, Type: b.TypeOf(yes), A: uint32(condition), B: uint32(yes), C: uint32(no)})
}

// Slot returns the address of room for a t in the function's frame, valid in every block and not initialised.
// The name is for whoever reads the IR.
func (b *Builder) Slot(t Type, name string) Value {
	text := b.text(name)
	return b.add(Instruction{Op: OpSlot, Type: Ptr, A: text.Start, B: text.Length, C: uint32(t)})
}

// Variable tells debuggers that from here on the t at address has a name.
func (b *Builder) Variable(name string, address Value, t Type) {
	b.emit(Instruction{Op: OpVariable, A: uint32(address), B: uint32(b.String(name)), C: uint32(t)})
}

// EndParameters says that each Variable so far is a parameter, and that the function's own code starts here.
func (b *Builder) EndParameters() { b.add(Instruction{Op: OpEndParameters}) }

// EndScope ends each Variable whose source starts at the given byte or later.
func (b *Builder) EndScope(start uint32) { b.add(Instruction{Op: OpEndScope, A: start}) }

// Load copies the bits of a t out of memory. The result is borrowed, unless the caller treats the place as emptied.
func (b *Builder) Load(t Type, address Value) Value { return b.unary(OpLoad, t, address) }

// View is Load from memory that does not change while the result is in use, so that an enum needs no copy.
func (b *Builder) View(t Type, address Value) Value { return b.unary(OpView, t, address) }

// Store copies the bits of v into memory, and does not release what was there. A reference with no owner may
// be stored only in a Slot that is used by nothing but Load, Store and Drop.
func (b *Builder) Store(address, v Value) { b.binary(OpStore, Void, address, v) }

// Field returns the address of a field of the struct at address.
func (b *Builder) Field(address Value, structType Type, index int) Value {
	return b.field(address, structType, b.Types[structType].FirstField+uint32(index))
}

// PayloadField returns the address of a field of one variant of the enum or union at address.
func (b *Builder) PayloadField(address Value, enumType Type, variant, index int) Value {
	return b.field(address, enumType, b.VariantsOf(enumType)[variant].FirstField+uint32(index))
}

func (b *Builder) field(address Value, t Type, field uint32) Value {
	return b.emit(Instruction{Op: OpField, Type: Ptr, A: uint32(address), B: uint32(t), C: field})
}

// Offset returns address + count * the size of element, where count is an I64.
func (b *Builder) Offset(address, count Value, element Type) Value {
	return b.emit(Instruction{Op: OpOffset, Type: Ptr, A: uint32(address), B: uint32(count), C: uint32(element)})
}

// AddressOf returns an address, for reading only, at which v lies. For a struct, enum or union it costs nothing.
func (b *Builder) AddressOf(v Value) Value { return b.unary(OpAddressOf, Ptr, v) }

// Tag returns the I32 index of the variant of the enum or union at address.
func (b *Builder) Tag(address Value) Value { return b.unary(OpTag, I32, address) }

// SetTag sets the variant of the enum or union at address. Its fields must then be stored.
func (b *Builder) SetTag(address Value, variant int) {
	b.emit(Instruction{Op: OpSetTag, A: uint32(address), B: uint32(variant)})
}

// VariantName returns the immortal name of the variant with the given tag.
func (b *Builder) VariantName(tag Value, enumType Type) Value {
	return b.emit(Instruction{Op: OpVariantName, Type: String, A: uint32(tag), B: uint32(enumType)})
}

// New returns an owned reference to a t that is not initialised: it must be filled before anything can release it.
// Off the Heap it is its own immortal owner, and whoever made it must Drop its contents.
func (b *Builder) New(t Type, placement Placement) Value {
	return b.emit(Instruction{Op: OpNew, Type: b.RefTo(t), Mode: uint8(placement)})
}

// MakeRef returns a reference to the t at address, which lies within owner, an Object. No count changes.
// An owner of 0 means none, as for a local, raw memory or an array's element.
func (b *Builder) MakeRef(t Type, address, owner Value) Value {
	if owner == 0 {
		owner = b.Zero(Object)
	}
	return b.binary(OpMakeRef, b.RefTo(t), address, owner)
}

// Address returns where a reference points.
func (b *Builder) Address(ref Value) Value { return b.unary(OpAddress, Ptr, ref) }

// Owner returns, as a borrowed Object, the owner of a reference, the environment of a closure, or an array itself.
func (b *Builder) Owner(v Value) Value { return b.unary(OpOwner, Object, v) }

// IsSole reports whether a reference is the only one to a whole heap object, so that a new value may take its cell.
func (b *Builder) IsSole(ref Value) Value { return b.unary(OpIsSole, Bool, ref) }

// IsUncounted reports whether a reference has an owner with no count, which lies in some frame.
func (b *Builder) IsUncounted(ref Value) Value { return b.unary(OpIsUncounted, Bool, ref) }

// Retain returns an owned v. Use the result in v's place: a reference with no owner, or a string with no count
// of its own, is copied to the heap. It takes any type, and costs nothing for one that is not counted.
func (b *Builder) Retain(v Value) Value { return b.unary(OpRetain, b.TypeOf(v), v) }

// Release consumes v, which may be of any type, and null.
func (b *Builder) Release(v Value) Value { return b.unary(OpRelease, Void, v) }

// Drop releases the t at address.
func (b *Builder) Drop(address Value, t Type) Value {
	return b.emit(Instruction{Op: OpDrop, A: uint32(address), B: uint32(t)})
}

// Share makes the counts of all that v reaches atomic, before another thread can see it.
func (b *Builder) Share(v Value) { b.unary(OpShare, Void, v) }

// ShareInto must precede every Store of a counted v into an existing object or array element. It shares v if owner,
// an Object, is shared, or if owner is null and threads are running.
func (b *Builder) ShareInto(owner, v Value) { b.binary(OpShareInto, Void, owner, v) }

// Publish must precede a Store of v into the counted global at address.
func (b *Builder) Publish(address, v Value) { b.binary(OpPublish, Void, address, v) }

// ThreadsRun returns whether a second thread has ever started.
func (b *Builder) ThreadsRun() Value { return b.emit(Instruction{Op: OpThreadsRun, Type: Bool}) }

// PeekShared is LoadShared if threadsRun holds, and otherwise Load. The type is no enum or union.
func (b *Builder) PeekShared(t Type, address, threadsRun Value) Value {
	return b.binary(OpPeekShared, t, address, threadsRun)
}

// LoadShared returns an owned copy of a counted global, atomically once threads are running.
func (b *Builder) LoadShared(t Type, address Value) Value { return b.unary(OpLoadShared, t, address) }

// SwapShared publishes and consumes v, puts it in a counted global, and returns the owned value that was there.
func (b *Builder) SwapShared(address, v Value) Value {
	return b.binary(OpSwapShared, b.TypeOf(v), address, v)
}

// Some returns v as an optional, owned if v was. Null is Zero of the optional type.
func (b *Builder) Some(v Value) Value { return b.unary(OpSome, b.OptionalOf(b.TypeOf(v)), v) }

// IsNull tests an optional, or any nullable value.
func (b *Builder) IsNull(v Value) Value { return b.unary(OpIsNull, Bool, v) }

// Unwrap returns what an optional holds, owned if the optional was. Null gives Zero.
func (b *Builder) Unwrap(v Value) Value { return b.unary(OpUnwrap, b.Element(b.TypeOf(v)), v) }

// CheckNull panics if v is null.
func (b *Builder) CheckNull(v Value) { b.unary(OpCheckNull, Void, v) }

// NewArray returns an owned array, consuming the given elements.
func (b *Builder) NewArray(element Type, elements ...Value) Value {
	return b.emit(Instruction{Op: OpNewArray, Type: b.ArrayOf(element), List: list(b, elements)})
}

// NewStackArray is NewArray in the function's frame. The array has no count, and whoever made it must DropElements.
func (b *Builder) NewStackArray(element Type, elements ...Value) Value {
	return b.emit(Instruction{Op: OpNewArray, Type: b.ArrayOf(element), Mode: uint8(Stack), List: list(b, elements)})
}

// DropElements releases what an array in the frame holds.
func (b *Builder) DropElements(array Value) Value { return b.unary(OpDropElements, Void, array) }

// Length returns the I64 length of an array or string.
func (b *Builder) Length(v Value) Value { return b.unary(OpLength, I64, v) }

// ElementAddress returns the address of the element at an I64 index, and panics if there is none.
// The address is good until the array next grows.
// A run that is not zero lets the check be made once for the whole loop.
func (b *Builder) ElementAddress(array, index Value, run Run) Value {
	in := Instruction{Op: OpElement, Type: Ptr, A: uint32(array), B: uint32(index)}
	if run.Counter != 0 {
		in.List = list(b, []Value{run.Counter, run.Start, run.End})
	}
	return b.emit(in)
}

// A Run is a loop's turns: Start <= Counter < End.
type Run struct{ Counter, Start, End Value }

// Proven is the Mode of an ElementAddress whose index is known to be inside the array, or of a Push that has room.
const Proven = 1

// Prove gives that Mode to the last instruction.
func (b *Builder) Prove() { b.Instructions[len(b.Instructions)-1].Mode = Proven }

// Push consumes v and appends it to array, sharing it if the array is shared.
func (b *Builder) Push(array, v Value) { b.binary(OpPush, Void, array, v) }

// PushSovereign appends a borrowed v, whose strings are copied into an arena that goes with the array's elements.
// v is a string, or a struct that owns only strings, itself or in the structs inside it.
//
// A join that is part of v needs no copy: it is made in that arena, if nothing until the push could free the arena.
func (b *Builder) PushSovereign(array, v Value) {
	parts := map[Value]bool{v: true}
	for i := Value(len(b.Instructions) - 1); i > array && b.freesNothing(&b.Instructions[i]); i-- {
		if in := &b.Instructions[i]; in.Op == OpStore {
			parts[Value(in.B)] = true
		} else if in.Op == OpConcat && Placement(in.Mode) == Arena && parts[i] {
			in.A = uint32(array)
		}
	}
	b.binary(OpPushSovereign, Void, array, v)
}

// freesNothing is false of a label too, since any code may run before one.
func (b *Builder) freesNothing(in *Instruction) bool {
	return in.Op.OnlyReads() && in.Op != OpLabel || in.Op == OpStore || in.Op == OpConcat ||
		in.Op == OpCall && Symbol(in.A) == b.helpers[HelperArenaMark]
}

// HoldElements returns an owned Object that keeps the addresses of array's elements good, whatever becomes of it.
func (b *Builder) HoldElements(array Value) Value { return b.unary(OpHoldElements, Object, array) }

// Concat returns an owned string that joins the text forms of parts, which may be of any type. It is `+`,
// interpolation, and `as string`. The placement is Heap or Arena, which only a short string goes in: release it either way.
func (b *Builder) Concat(placement Placement, parts ...Value) Value {
	return b.emit(Instruction{Op: OpConcat, Type: String, Mode: uint8(placement), List: list(b, parts)})
}

// Append is Concat that consumes its first string, and grows it in place if nothing else owns it.
func (b *Builder) Append(text Value, parts ...Value) Value {
	return b.emit(Instruction{Op: OpAppend, Type: String, A: uint32(text), List: list(b, parts)})
}

// StringData returns the address of a string's bytes, which end in NUL. A null string gives null.
func (b *Builder) StringData(text Value) Value { return b.unary(OpStringData, Ptr, text) }

// ByteAt returns the immortal one-byte string at an I64 index, or "" if there is none.
func (b *Builder) ByteAt(text, index Value) Value { return b.binary(OpByteAt, String, text, index) }

// MakeClosure pairs a function, whose first parameter is a Ptr, with its environment: a reference from New, which
// it consumes, or 0. The function receives the environment's address, which is also its Object.
func (b *Builder) MakeClosure(function Symbol, environment Value) Value {
	return b.emit(Instruction{Op: OpMakeClosure, Type: Closure, A: uint32(function), B: uint32(environment)})
}

// MakeInterface pairs a reference, which must have an owner, with a MethodTable. The result is owned if ref was.
func (b *Builder) MakeInterface(ref Value, table Symbol) Value {
	return b.emit(Instruction{Op: OpMakeInterface, Type: Interface, A: uint32(ref), B: uint32(table)})
}

// InterfaceRef returns the reference to a structType inside an interface value, owned if that was.
func (b *Builder) InterfaceRef(structType Type, v Value) Value {
	return b.unary(OpInterfaceRef, b.RefTo(structType), v)
}

// Box consumes v and returns it as an owned Any. An optional, union or interface value gives what it holds.
// A struct is boxed as a reference.
func (b *Builder) Box(v Value) Value { return b.unary(OpBox, Any, v) }

// Unbox returns the owned t in an Any, converting between numbers, and panics if it holds something else.
func (b *Builder) Unbox(t Type, v Value) Value { return b.unary(OpUnbox, t, v) }

// Is reports whether an Any or an interface value holds a t. For a struct, t is a reference to it.
func (b *Builder) Is(v Value, t Type) Value {
	return b.emit(Instruction{Op: OpIs, Type: Bool, A: uint32(v), B: uint32(t)})
}

// Call calls a function, and returns its owned result. If the callee throws, control goes to unwind, an ordinary
// block that must reach Resume or HelperCatch; with 0 the throw leaves this function at once.
func (b *Builder) Call(function Symbol, unwind Block, arguments ...Value) Value {
	return b.call(OpCall, b.Symbols[function].Type, uint32(function), 0, unwind, arguments)
}

// CallPointer calls a C function pointer.
func (b *Builder) CallPointer(result Type, function Value, unwind Block, arguments ...Value) Value {
	return b.call(OpCallPointer, result, uint32(function), 0, unwind, arguments)
}

// CallClosure calls a closure.
func (b *Builder) CallClosure(result Type, closure Value, unwind Block, arguments ...Value) Value {
	return b.call(OpCallClosure, result, uint32(closure), 0, unwind, arguments)
}

// CallMethod calls a method of an interface value, by its index in the MethodTable.
func (b *Builder) CallMethod(result Type, receiver Value, index int, unwind Block, arguments ...Value) Value {
	return b.call(OpCallMethod, result, uint32(receiver), uint32(index), unwind, arguments)
}

func (b *Builder) call(op Op, result Type, callee, index uint32, unwind Block, arguments []Value) Value {
	return b.emit(Instruction{Op: op, Type: result, A: callee, B: index, C: uint32(unwind), List: list(b, arguments)})
}
