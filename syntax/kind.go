package syntax

// Kind says what a node is, and so what its four slots hold.
type Kind uint8

// Node kinds. Each comment names the slots in order, A to D: `[x]` is a list,
// `x?` may be None, and `_` is unused. Every name is an Ident node.
const (
	NoKind Kind = iota
	Bad         // text that did not parse; already reported

	Import    // [Spec], path StringLit?
	Export    // [Spec], path StringLit?
	Spec      // name, alias?
	Decorator // name, [expression or FieldInit]
	Fn        // name, Signature, Block? (None in an interface), [Decorator]; also a method or a nested function
	ExternFn  // name, Signature
	ExternVar // name, type, value?
	Test      // title (StringLit or Ident; the keyword as an Ident for a hook), Signature, Block, [Decorator]
	Struct    // name, [TypeParam], [Field or Fn], [implemented type]
	Enum      // name, [TypeParam], [Variant]
	Interface // name, [TypeParam], [Fn]
	Alias     // name, [TypeParam], type
	Variant   // name, _, [Field]
	Field     // name, type
	Signature // [TypeParam], [Param], result?, Effects?
	TypeParam // name, [bound]
	Param     // name, type?, default?
	Effects   // [Ident], each holding a whole dotted name

	Let      // name, type?, value?; also a global
	Block    // [statement]
	If       // condition, Block, (If or Block)?
	Loop     // _, Block
	While    // condition, Block
	For      // name, iterated, Block
	Routine  // Block
	With     // [expression], Block
	Unsafe   // Block
	Try      // Block, caught name?, catch Block?, finally Block?
	Match    // subject, [Arm]
	Arm      // pattern, guard?, statement
	Break    //
	Continue //
	Return   // value?
	Throw    // value
	Assert   // condition
	ExprStmt // expression

	// A pattern is one of these, or a literal: IntLit, FloatLit, StringLit, BoolLit, NullLit or Unary minus.
	WildcardPattern //
	PathPattern     // Ident or Member, [FieldPattern]; a lone Ident that names no type or variant binds the value
	FieldPattern    // name, pattern?; without a pattern it binds the name

	Ident     // see Tree.Name
	IntLit    // see Tree.IntValue
	FloatLit  // see Tree.FloatValue
	StringLit // see Tree.StringValue; also a piece of text in a Template
	BoolLit   // see Tree.BoolValue
	NullLit   //
	Template  // [StringLit or expression]
	Paren     // expression
	ArrayLit  // [element]
	StructLit // (Ident or Member)?, [type argument], [FieldInit]
	FieldInit // name, value
	Lambda    // _, Signature, Block or expression
	Call      // callee, [type argument], [argument]
	Member    // operand, name
	Index     // operand, index
	Unary     // operand; Op is Minus, Not, Star or Amp
	Binary    // left, right; see Tree.AppendChain
	Range     // start, end, step?
	Ternary   // condition, then, else
	Assign    // target, value; Op is Equals, or the binary operator of `+=` and its kin
	Propagate // operand; postfix `?`
	Cast      // operand, type
	Is        // operand, NamedType
	Spawn     // operand
	Await     // operand
	Parallel  // [operand]

	NamedType    // name, [type argument], qualifier?
	PointerType  // pointee; Op is Star or Amp
	ArrayType    // element
	OptionalType // element
	UnionType    // [member]
	FnType       // _, [parameter type], result?, Effects?

	kinds
)

// IsExpression reports whether nodes of this kind can stand for a value.
func (k Kind) IsExpression() bool { return Ident <= k && k <= Parallel && k != FieldInit }

// IsType reports whether nodes of this kind spell a type.
func (k Kind) IsType() bool { return NamedType <= k && k <= FnType }

// listSlots has bit i set where slot i of a kind holds a list.
var listSlots = [kinds]uint8{
	Import: 1, Export: 1, Decorator: 2, Fn: 8, Test: 8, Struct: 2 | 4 | 8, Enum: 2 | 4, Interface: 2 | 4,
	Alias: 2, Variant: 4, Signature: 1 | 2, TypeParam: 2, Effects: 1, Block: 1, With: 1, Match: 2,
	PathPattern: 2, Template: 1, ArrayLit: 1, StructLit: 2 | 4, Call: 2 | 4, Parallel: 1,
	NamedType: 2, UnionType: 1, FnType: 2,
}

// Flags are modifiers on a node.
type Flags uint16

// Node flags.
const (
	Exported    Flags = 1 << iota // `export` before a declaration
	Mutable                       // `mut` on a Let, Param, Field or PointerType
	Const                         // `const` on a PointerType
	Async                         // on a Fn
	UnsafeFn                      // on a Fn or ExternFn
	ThreadLocal                   // on a Let
	Hook                          // a Test that is before_each or its kin
	Braced                        // a PathPattern that has `{ }`
	Piece                         // a StringLit inside a Template: its span holds no quotes
	Skipped                       // a Block or value that an outline leaves out
	Broken                        // the node's own text has a syntax error: analysis stays quiet about it
	HasErrors                     // a function's Block that has a syntax error somewhere inside
)
