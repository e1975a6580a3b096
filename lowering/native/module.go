// Package native is the IR between the checked tree and LLVM text.
//
// A Module is a handful of pointer-free tables that refer to each other by index, so it can be moved as one
// buffer and read with no other input. docs/runtime-abi.md gives the meaning of its types at run time.
package native

import "unsafe"

// Value is the result of an instruction, and that instruction's index. 0 is none.
type Value uint32

// Block labels a run of instructions within one function. 0 is none.
type Block uint32

// Symbol is a function, global variable or method table. 0 is none.
type Symbol uint32

// Text is a range of Module.Bytes.
type Text struct{ Start, Length uint32 }

// List is a range of Module.Operands.
type List struct{ Start, Length uint32 }

// Span is the source of an instruction: a range of bytes, and the line, counted from 1, on which it starts.
type Span struct{ Start, End, Line uint32 }

// Instruction is one operation. Its Op says what A, B and C hold.
type Instruction struct {
	Op      Op
	Mode    uint8
	Type    Type // of the result
	A, B, C uint32
	List    List
	Span    uint32 // index into Module.Spans
}

// Linkage says who else may see or define a symbol.
type Linkage uint8

// The linkages.
const (
	Declared Linkage = iota // defined elsewhere
	Public                  // defined here alone
	Private                 // invisible to other modules
	Merged                  // defined alike by every module that uses it, as generic instances are
)

// Attributes are facts about a symbol.
type Attributes uint8

// The attributes.
const (
	Inline Attributes = 1 << iota
	NoInline
	Cold
	NoReturn
	NoThrow
	ThreadLocal
	// Foreign marks an extern function, which is called with C's convention.
	Foreign
)

// SymbolKind tells functions, variables and method tables apart.
type SymbolKind uint8

// The kinds of symbol.
const (
	FunctionSymbol SymbolKind = iota
	GlobalSymbol
	TableSymbol
)

// SymbolInfo describes a Symbol.
type SymbolInfo struct {
	Name       Text
	Kind       SymbolKind
	Linkage    Linkage
	Attributes Attributes
	Fixed      uint8 // how many parameters precede the "..." of a variadic C function, else 0
	Type       Type  // a function's result, a variable's type, or a table's struct
	List       List  // a function's parameter types, or a table's methods
	Initial    Value // a variable's first value: a constant, or 0 for zero
}

// Function is the body of a function symbol.
type Function struct {
	Symbol     Symbol
	Name       Text // as a debugger shows it
	File       Text // differs from Module.File for an instance of another module's generic
	Span       Span
	First, End Value
}

// Module is one compiled source file.
type Module struct {
	File         Text
	Instructions []Instruction
	Operands     []uint32
	Spans        []Span
	Types        []TypeInfo
	Fields       []Field
	Variants     []Variant
	Symbols      []SymbolInfo
	Functions    []Function
	Bytes        []byte
}

// Mapping ties a line of IR text, counted from 0, to the bytes of the module's source that it came from.
type Mapping struct {
	Line       int
	Start, End uint32
}

// Text returns the bytes of t, which the module still owns.
func (m *Module) Text(t Text) []byte { return m.Bytes[t.Start : t.Start+t.Length] }

// List returns the items of l, which the module still owns.
func (m *Module) List(l List) []uint32 { return m.Operands[l.Start : l.Start+l.Length] }

// TypeOf returns the type of v.
func (m *Module) TypeOf(v Value) Type { return m.Instructions[v].Type }

// IsOwn reports whether f's spans lie in the module's own file.
func (m *Module) IsOwn(f *Function) bool { return string(m.Text(f.File)) == string(m.Text(m.File)) }

// FunctionAt returns the innermost function whose source holds the byte at offset, or nil.
func (m *Module) FunctionAt(offset uint32) *Function {
	var found *Function
	for i := range m.Functions {
		f := &m.Functions[i]
		if f.Span.Start <= offset && offset <= f.Span.End && m.IsOwn(f) &&
			(found == nil || f.Span.End-f.Span.Start < found.Span.End-found.Span.Start) {
			found = f
		}
	}
	return found
}

// Size is the number of bytes that Relocate needs.
func (m *Module) Size() int {
	var measure relocation
	m.move(&measure)
	return measure.used * wordSize
}

// Relocate copies the module into one flat buffer, which it grows if need be and returns for reuse.
// The copy outlives the Builder's next Reset.
func (m *Module) Relocate(buffer []uint64) (*Module, []uint64) {
	words := m.Size() / wordSize
	if cap(buffer) < words {
		buffer = make([]uint64, words)
	}
	moved := m.move(&relocation{buffer: buffer[:words]})
	return &moved, buffer[:words]
}

const wordSize = 8

// A relocation with no buffer only measures.
type relocation struct {
	buffer []uint64
	used   int
}

func (m *Module) move(r *relocation) Module {
	return Module{
		File:         m.File,
		Instructions: moveTable(r, m.Instructions),
		Operands:     moveTable(r, m.Operands),
		Spans:        moveTable(r, m.Spans),
		Types:        moveTable(r, m.Types),
		Fields:       moveTable(r, m.Fields),
		Variants:     moveTable(r, m.Variants),
		Symbols:      moveTable(r, m.Symbols),
		Functions:    moveTable(r, m.Functions),
		Bytes:        moveTable(r, m.Bytes),
	}
}

// moveTable is sound only because no table holds a Go pointer, which a test checks.
func moveTable[T any](r *relocation, table []T) []T {
	start := r.used
	r.used += (len(table)*int(unsafe.Sizeof(table[0])) + wordSize - 1) / wordSize
	if r.buffer == nil || len(table) == 0 {
		return nil
	}
	moved := unsafe.Slice((*T)(unsafe.Pointer(&r.buffer[start])), len(table))
	copy(moved, table)
	return moved
}
