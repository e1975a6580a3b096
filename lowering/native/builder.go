package native

import (
	"math"
	"slices"
)

// Builder writes one module at a time, and keeps its memory for the next.
//
// Instructions are appended in order to one open function. There are no phi nodes: values that differ by path
// go through a Slot. Unless a method says that it consumes an operand it only borrows it, and a counted result
// is owned or borrowed as the method says. Nothing is retained or released behind the caller's back.
type Builder struct {
	Module
	typesByKey    map[string]Type
	symbolsByName map[string]Symbol
	helpers       [helperCount]Symbol
	span          uint32
	blocks        Block
	open          bool
}

// Reset starts the module of the given source file, whose name is what panics and debuggers show.
func (b *Builder) Reset(file string) {
	if b.typesByKey == nil {
		b.typesByKey, b.symbolsByName = map[string]Type{}, map[string]Symbol{}
	}
	clear(b.typesByKey)
	clear(b.symbolsByName)
	clear(b.helpers[:])
	b.Module = Module{
		Instructions: append(b.Instructions[:0], Instruction{}),
		Operands:     b.Operands[:0],
		Spans:        append(b.Spans[:0], Span{}),
		Types:        b.Types[:0],
		Fields:       b.Fields[:0],
		Variants:     b.Variants[:0],
		Symbols:      append(b.Symbols[:0], SymbolInfo{}),
		Functions:    b.Functions[:0],
		Bytes:        b.Bytes[:0],
	}
	b.File, b.span, b.open = b.text(file), 0, false
	for t, info := range predeclaredTypes {
		name := b.text(info.name)
		b.addType(TypeInfo{Kind: Kind(t), Key: name, Name: name})
	}
}

// Finish lays out the types, verifies the functions and returns the module, which is valid until the next Reset.
func (b *Builder) Finish() (*Module, error) {
	for t := range b.Types {
		if err := b.layOut(Type(t)); err != nil {
			return nil, err
		}
	}
	for i := range b.Functions {
		if err := b.verify(&b.Functions[i]); err != nil {
			return nil, err
		}
	}
	return &b.Module, nil
}

// At gives the source of the instructions that follow. It returns the previous span, for restoring it.
func (b *Builder) At(span Span) (previous Span) {
	previous = b.Spans[b.span]
	if span == previous {
		return previous
	}
	if b.span == 0 || b.Instructions[len(b.Instructions)-1].Span == b.span {
		b.span = uint32(len(b.Spans))
		b.Spans = append(b.Spans, span)
	} else {
		b.Spans[b.span] = span
	}
	return previous
}

// Signature is what a function takes and gives. Void parameters are allowed, and take no room.
type Signature struct {
	Parameters []Type
	Result     Type
	Attributes Attributes
	Fixed      int // how many parameters precede the "..." of a variadic C function, else 0
}

// DeclareFunction returns the function with the given link name, which may hold any bytes but NUL.
// One name may be declared with several signatures, as externs are.
func (b *Builder) DeclareFunction(name string, signature Signature) Symbol {
	if known, ok := b.symbolsByName[name]; ok {
		info := &b.Symbols[known]
		sameType := func(a uint32, b Type) bool { return Type(a) == b }
		if info.Kind == FunctionSymbol && info.Type == signature.Result && (info.Attributes^signature.Attributes)&Foreign == 0 &&
			slices.EqualFunc(b.List(info.List), signature.Parameters, sameType) {
			info.Attributes |= signature.Attributes
			return known
		}
	}
	return b.addSymbol(name, SymbolInfo{
		Type: signature.Result, List: list(b, signature.Parameters),
		Attributes: signature.Attributes, Fixed: uint8(signature.Fixed),
	})
}

// DeclareGlobal returns the variable with the given link name. Its one attribute is ThreadLocal.
func (b *Builder) DeclareGlobal(name string, t Type, attributes Attributes) Symbol {
	if known, ok := b.symbolsByName[name]; ok && b.Symbols[known].Kind == GlobalSymbol {
		return known
	}
	return b.addSymbol(name, SymbolInfo{Kind: GlobalSymbol, Type: t, Attributes: attributes})
}

// DefineGlobal makes this module define the variable. Its first value is an Int, Float or String, or 0 for zero.
func (b *Builder) DefineGlobal(global Symbol, linkage Linkage, initial Value) {
	b.Symbols[global].Linkage, b.Symbols[global].Initial = linkage, initial
}

// MethodTable returns the table through which an interface value calls the methods of a struct.
// Each method takes a reference to the struct first. Tables of the same name are merged.
func (b *Builder) MethodTable(name string, structType Type, methods []Symbol) Symbol {
	if known, ok := b.symbolsByName[name]; ok {
		return known
	}
	return b.addSymbol(name, SymbolInfo{Kind: TableSymbol, Linkage: Merged, Type: structType, List: list(b, methods)})
}

func (b *Builder) addSymbol(name string, info SymbolInfo) Symbol {
	symbol := Symbol(len(b.Symbols))
	info.Name = b.text(name)
	b.Symbols = append(b.Symbols, info)
	b.symbolsByName[name] = symbol
	return symbol
}

// BeginFunction opens the body of a declared function. The name is for debuggers, and file is where its spans lie.
func (b *Builder) BeginFunction(function Symbol, linkage Linkage, name, file string, span Span) {
	fileText := b.File
	if file != string(b.Text(b.File)) {
		fileText = b.text(file)
	}
	b.Symbols[function].Linkage = linkage
	b.Functions = append(b.Functions, Function{
		Symbol: function, Name: b.text(name), File: fileText, Span: span, First: Value(len(b.Instructions)),
	})
	b.At(span)
	b.blocks, b.open = 0, true
	for _, t := range b.List(b.Symbols[function].List) {
		b.add(Instruction{Op: OpParameter, Type: Type(t)})
	}
}

// EndFunction closes the open function. If its last block has no terminator, that block must be unreachable.
func (b *Builder) EndFunction() {
	if b.open {
		b.Unreachable()
	}
	b.Functions[len(b.Functions)-1].End = Value(len(b.Instructions))
}

// Parameter returns a parameter of the open function.
func (b *Builder) Parameter(index int) Value {
	return b.Functions[len(b.Functions)-1].First + Value(index)
}

// NewBlock returns a label, which Start must place if anything refers to it.
func (b *Builder) NewBlock() Block {
	b.blocks++
	return b.blocks
}

// Start places a block here. If the block before it has no terminator, it falls into this one.
func (b *Builder) Start(block Block) {
	if b.open {
		b.Jump(block)
	}
	b.add(Instruction{Op: OpLabel, A: uint32(block)})
	b.open = true
}

// IsOpen reports whether the current block lacks a terminator. What is emitted after one goes in a dead block.
func (b *Builder) IsOpen() bool { return b.open }

// Jump goes to a block.
func (b *Builder) Jump(to Block) { b.emit(Instruction{Op: OpJump, A: uint32(to)}) }

// Branch goes to one of two blocks.
func (b *Builder) Branch(condition Value, yes, no Block) {
	b.emit(Instruction{Op: OpBranch, A: uint32(condition), B: uint32(yes), C: uint32(no)})
}

// Case is one arm of a Switch.
type Case struct {
	Value int32
	To    Block
}

// Switch goes to the case that equals an integer. Cases are distinct. Its List holds each value, then its block.
func (b *Builder) Switch(value Value, cases []Case, otherwise Block) {
	pairs := List{uint32(len(b.Operands)), uint32(2 * len(cases))}
	for _, c := range cases {
		b.Operands = append(b.Operands, uint32(c.Value), uint32(c.To))
	}
	b.emit(Instruction{Op: OpSwitch, A: uint32(value), B: uint32(otherwise), List: pairs})
}

// Return leaves the function, consuming its result. The result of a Void function may be 0.
func (b *Builder) Return(result Value) { b.emit(Instruction{Op: OpReturn, A: uint32(result)}) }

// Resume passes the throw that led here on to the caller.
func (b *Builder) Resume() { b.emit(Instruction{Op: OpResume}) }

// Unreachable ends a block that control never leaves.
func (b *Builder) Unreachable() { b.emit(Instruction{Op: OpUnreachable}) }

// Int returns a constant Bool, integer or Ptr. The value is cut to the type's width.
func (b *Builder) Int(t Type, value int64) Value { return b.bits(OpInt, t, uint64(value)) }

// Float returns a floating-point constant, rounded to the type.
func (b *Builder) Float(t Type, value float64) Value {
	return b.bits(OpFloat, t, math.Float64bits(value))
}

func (b *Builder) bits(op Op, t Type, bits uint64) Value {
	return b.add(Instruction{Op: op, Type: t, A: uint32(bits), B: uint32(bits >> 32)})
}

// Bits returns the value of an OpInt, or the IEEE bits of an OpFloat.
func (in *Instruction) Bits() uint64 { return uint64(in.A) | uint64(in.B)<<32 }

// Text returns the bytes of an OpString, or the name of an OpSlot.
func (in *Instruction) Text() Text { return Text{in.A, in.B} }

// String returns an immortal string.
func (b *Builder) String(text string) Value {
	t := b.text(text)
	return b.add(Instruction{Op: OpString, Type: String, A: t.Start, B: t.Length})
}

// Zero returns the all-zero value of any type: 0, false, null, or the one value of Void.
func (b *Builder) Zero(t Type) Value { return b.add(Instruction{Op: OpZero, Type: t}) }

// SizeOf returns the I64 size of t in memory.
func (b *Builder) SizeOf(t Type) Value {
	return b.add(Instruction{Op: OpSizeOf, Type: I64, A: uint32(t)})
}

// Descriptor returns the address of t's run-time descriptor.
func (b *Builder) Descriptor(t Type) Value {
	return b.add(Instruction{Op: OpDescriptor, Type: Ptr, A: uint32(t)})
}

// SymbolAddress returns the address of a global variable: the current thread's, if it is ThreadLocal.
func (b *Builder) SymbolAddress(global Symbol) Value {
	return b.add(Instruction{Op: OpSymbol, Type: Ptr, A: uint32(global)})
}

// FunctionAddress returns a pointer through which C, or CallPointer, can call a function.
func (b *Builder) FunctionAddress(function Symbol) Value {
	return b.add(Instruction{Op: OpFunctionAddress, Type: Ptr, A: uint32(function)})
}

// FunctionValue returns a closure, with no environment, that calls a named function.
func (b *Builder) FunctionValue(function Symbol) Value {
	return b.add(Instruction{Op: OpFunctionValue, Type: Closure, A: uint32(function)})
}

// emit appends an instruction that runs.
func (b *Builder) emit(in Instruction) Value {
	if !b.open {
		b.Start(b.NewBlock())
	}
	b.open = !in.Op.IsTerminator()
	return b.add(in)
}

func (b *Builder) add(in Instruction) Value {
	in.Span = b.span
	b.Instructions = append(b.Instructions, in)
	return Value(len(b.Instructions) - 1)
}

func (b *Builder) text(s string) Text {
	b.Bytes = append(b.Bytes, s...)
	return Text{uint32(len(b.Bytes) - len(s)), uint32(len(s))}
}

func list[T ~uint32](b *Builder, items []T) List {
	start := len(b.Operands)
	for _, item := range items {
		b.Operands = append(b.Operands, uint32(item))
	}
	return List{uint32(start), uint32(len(items))}
}
