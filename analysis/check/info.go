// Package check works out the names, types, effects and moves of one module,
// from its own text and other modules' summaries.
package check

import (
	"strconv"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Info is what a check found: of a module, one declaration, or one instance of a generic function.
type Info struct {
	Module *types.Module
	// Tree is the checked tree. For an instance it is the outline of the module that declares the generic.
	Tree *syntax.Tree
	// Functions has every function, method, test, nested function and lambda, each after the one around it.
	Functions []*Function
	// Locals has every parameter and local, at its symbol's Index.
	Locals []*types.Symbol

	// The rest is not set on an instance.

	// Diagnostics is sorted by position and includes syntax errors. The caller may keep it.
	Diagnostics []diagnostics.Diagnostic
	// Instances has each generic function that the module needs, directly or not, checked with
	// its concrete types. The first of each one's Functions is the instance itself.
	Instances []*Info
	// Reads has the other modules that the result depends on.
	Reads []Read
	// AssignedGlobals has the module's globals that some function assigns or takes the address of.
	AssignedGlobals map[*types.Symbol]bool

	first  syntax.Node // the node that facts[0] is about
	facts  []fact
	calls  []Call
	traits []trait // of each of Locals
}

// Read is a dependency on another module. Its going stale always matters.
type Read struct {
	Module *types.Module
	Lines  bool // a generic body was instantiated: a change of its Summary.Lines changes the IR
	Text   bool // a diagnostic points into it: any edit of it matters
}

// Function is one body, or the signature of an intrinsic or of an interface's method.
type Function struct {
	// Node is a Fn, Test or Lambda.
	Node syntax.Node
	// Func is the function's symbol, with its type arguments in an instance.
	Func types.Func
	// Type has any receiver as its first parameter. An async function's result is not yet a Task.
	Type   *types.Type
	Parent *Function
	// Ordinal tells apart the lambdas and nested functions of one declaration.
	Ordinal int
	// Locals has the function's own symbols in order of declaration; the first len(Type.Args) are its parameters.
	Locals []*types.Symbol
	// Captures has the outer locals that a lambda, or one inside it, uses.
	Captures []*types.Symbol
	// Template is set in a generic declaration checked with its type parameters unknown. Only its instances are lowered.
	Template bool
	// Uses has the first cause of each effect that the body needs.
	Uses []EffectUse

	linkPrefix string // of a lambda that no function encloses
}

// LinkName is the function's name in object code.
func (f *Function) LinkName() string {
	switch {
	case f.Func.Symbol.Kind != types.LambdaSymbol:
		return f.Func.LinkName()
	case f.Parent == nil:
		return f.linkPrefix + ".lambda" + strconv.Itoa(f.Ordinal)
	}
	return f.Parent.LinkName() + ".lambda" + strconv.Itoa(f.Ordinal)
}

// EffectUse is why a function needs an effect.
type EffectUse struct {
	Effect string
	Node   syntax.Node   // the callee or decorator
	Callee *types.Symbol // nil for a call of a function value that has no name
}

type fact struct {
	typ, target *types.Type
	symbol      *types.Symbol
	// detail is an Access, or one more than an index into calls or Functions.
	detail   int32
	constant bool // made of number literals alone, so that it adapts to any number type
}

func (in *Info) fact(n syntax.Node) *fact { return &in.facts[n-in.first] }

// Covers reports whether n is one of the nodes that were checked.
func (in *Info) Covers(n syntax.Node) bool { return n >= in.first && int(n-in.first) < len(in.facts) }

// TypeOf returns the type of an expression, a type node, a declared Ident, or what a
// pattern tests for. It is nil for other nodes, and for names of types and namespaces.
// A number literal already has the type of its context. `null` is types.Null.
func (in *Info) TypeOf(n syntax.Node) *types.Type { return in.fact(n).typ }

// TargetOf returns the type that an expression is used as: TypeOf, unless it is
// implicitly converted. ConversionOf tells how. The operands of a Binary share a target,
// except in pointer arithmetic (the offset is `int`) and in a comparison with `null`.
// The operands of a string `+` and the holes of a Template have the target `string`. In `x += v`,
// v has the target that it would have in `x + v`, and x's own type is that of the result.
func (in *Info) TargetOf(n syntax.Node) *types.Type {
	if f := in.fact(n); f.target != nil {
		return f.target
	}
	return in.TypeOf(n)
}

// SymbolOf returns the symbol that an Ident declares or uses, or nil. A Member has its name's symbol,
// a declaration its own, and a StructLit, PathPattern or Is that of its struct or variant.
// A PathPattern that binds the whole value has the new local.
func (in *Info) SymbolOf(n syntax.Node) *types.Symbol { return in.fact(n).symbol }

// FunctionOf returns the function of a Fn, Test or Lambda node.
func (in *Info) FunctionOf(n syntax.Node) *Function {
	if detail := in.fact(n).detail; detail > 0 {
		return in.Functions[detail-1]
	}
	return nil
}

// Access is what a Member node reads.
type Access int32

// Accesses. The operand's target is never optional.
const (
	NoAccess    Access = iota // a callee (see CallOf), or a mistake
	FieldAccess               // field SymbolOf(n).Index of a struct, or of the struct behind a pointer
	// PayloadAccess reads the field of this name from an enum's active variant, or from a union's active
	// struct. Where that has no such field, or one of another type (`T` and `T?` aside), it gives zero.
	PayloadAccess
	LengthAccess      // of a string or array; a `*u8` operand has the target `string`
	VariantNameAccess // `.variant`
	TagAccess         // `.tag`, an `int`
	VariantAccess     // `E.V`: the variant SymbolOf(n) with every field zero; the operand is no value
	NameAccess        // the namespace member or static method SymbolOf(n); the operand is no value
	DynamicAccess     // a member of an `any`, looked up at run time
)

// AccessOf returns what a Member node reads.
func (in *Info) AccessOf(n syntax.Node) Access { return Access(in.fact(n).detail) }

// CallKind is how a call reaches its callee.
type CallKind uint8

// Call kinds.
const (
	BadCall       CallKind = iota
	StaticCall             // Func: a function, method, extern or intrinsic
	InterfaceCall          // slot Func.Symbol.Index of the Receiver's vtable
	ClosureCall            // the callee expression is a closure
	PointerCall            // the callee expression is a `*fn`
	PushCall               // Receiver.push(value), which gives the Receiver
	TextCall               // Receiver.toString(): the Receiver has the target `string`
	VariantCall            // `E.V()`: the same as the callee expression
	DynamicCall            // the callee expression is an `any`; Type is made of `any`
	ExternalCall           // the undeclared symbol Name, with a Type taken from this call
)

// Call is a resolved call.
type Call struct {
	Kind CallKind
	Func types.Func
	// Type is the callee's concrete signature. If there is a Receiver it is the first parameter.
	// Parameters past the written arguments take their defaults.
	Type     *types.Type
	Receiver syntax.Node
	// Spawn is set if the callee is async and not awaited at once, or the call follows `spawn`:
	// the call runs inside a closure that is passed to it.
	Spawn types.Func
	Name  string
}

// CallOf returns the call that a Call, Spawn, Await, Parallel or Decorator node makes, or nil.
// Spawn and Await pass their operand, and Parallel an array of its operands. An Await of
// a value that is no task, a Spawn of a call, and a decorator that only labels, make none. A decorator's callee takes, by
// parameter type, the decorator's arguments as a `string[]` and the function's name as a `string` or `any`.
func (in *Info) CallOf(n syntax.Node) *Call {
	if detail := in.fact(n).detail; detail > 0 {
		return &in.calls[detail-1]
	}
	return nil
}
