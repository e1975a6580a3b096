// Package types gives meaning to declarations: modules, symbols, types and layouts.
//
// Whatever crosses modules is resolved on demand and memoised. Any number of
// goroutines may read at once, but Module's Set methods must run alone.
package types

import (
	"slices"
	"sync/atomic"
)

// Kind is the form of a type.
type Kind uint8

// Type kinds, with the fields of Type that each uses.
const (
	InvalidKind Kind = iota // the type of a mistake that has been reported; it fits everything
	VoidKind
	NullKind // the literal `null`, and that member of a union
	BoolKind
	IntKind   // Bits, Signed
	FloatKind // Bits, Brain
	StringKind
	AnyKind
	Array     // Elem
	Optional  // Elem, which is never Optional, Union, Pointer or any: those hold null themselves
	Pointer   // Elem; a pointer to a Function is a bare C code pointer
	Function  // Args are the parameters and Elem the result; Effects. As a value, a closure
	Union     // Args are the members
	Struct    // Symbol, Args
	Enum      // Symbol, Args
	Interface // Symbol, Args
	Opaque    // an undeclared name behind a pointer
	Parameter // Symbol; never seen in an instance
)

// Type is immutable. Compare types with Identical, and use Key in maps: equal types need not be one object.
type Type struct {
	Kind    Kind
	Bits    uint8
	Signed  bool
	Brain   bool // bf16
	generic bool // mentions a Parameter
	broken  bool // mentions Invalid
	depth   uint16
	parts   uint16 // how many types its spelling names; it saturates
	Elem    *Type
	Args    []*Type
	Symbol  *Symbol
	Effects Effects

	name    string
	array   atomic.Pointer[Type]
	derived atomic.Pointer[derived]
}

// derived holds what is worked out from a type on demand.
type derived struct {
	optional, pointer atomic.Pointer[Type]
	members           atomic.Pointer[members]
	layout            atomic.Pointer[Layout]
	key               atomic.Pointer[string]
}

// memo fills a slot once. Racing goroutines compute the same value, and the first is kept.
func memo[T any](slot *atomic.Pointer[T], compute func() *T) *T {
	if value := slot.Load(); value != nil {
		return value
	}
	slot.CompareAndSwap(nil, compute())
	return slot.Load()
}

func (t *Type) memos() *derived { return memo(&t.derived, func() *derived { return new(derived) }) }

// Primitive types.
var (
	Invalid = NewInvalid()
	Null    = &Type{Kind: NullKind, name: "null"}
	Void    = primitive("void", &Type{Kind: VoidKind})
	Bool    = primitive("boolean", &Type{Kind: BoolKind})
	Int     = integer("int", 64, true)
	I32     = integer("i32", 32, true)
	U8      = integer("u8", 8, false)
	U64     = integer("u64", 64, false)
	Float   = float("float", 64)
	String  = primitive("string", &Type{Kind: StringKind})
	Any     = primitive("any", &Type{Kind: AnyKind})

	_ = []*Type{
		integer("i8", 8, true), integer("i16", 16, true), integer("i64", 64, true), integer("isize", 64, true),
		integer("u16", 16, false), integer("u32", 32, false), integer("usize", 64, false),
		float("f16", 16), float("f32", 32), float("f64", 64), float("number", 64),
		primitive("bf16", &Type{Kind: FloatKind, Bits: 16, Brain: true}),
		primitive("bool", &Type{Kind: BoolKind}), primitive("SfnString", &Type{Kind: StringKind}),
	}
)

// NewInvalid returns a type that acts as Invalid, and can be told from it.
func NewInvalid() *Type { return &Type{name: "?", broken: true} }

// NewAny returns a type that acts as Any, and can be told from it.
func NewAny() *Type { return &Type{Kind: AnyKind, name: "any"} }

// Primitives holds the built-in types by name. Synonyms are separate objects, so that messages spell them as written.
var Primitives = map[string]*Type{}

// Primitive returns the built-in type of that name, or nil. The commonest need no hashing.
func Primitive(name string) *Type {
	switch name {
	case "int":
		return Int
	case "string":
		return String
	case "boolean":
		return Bool
	}
	return Primitives[name]
}

func primitive(name string, t *Type) *Type {
	t.name, Primitives[name] = name, t
	return t
}

func integer(name string, bits uint8, signed bool) *Type {
	return primitive(name, &Type{Kind: IntKind, Bits: bits, Signed: signed})
}

func float(name string, bits uint8) *Type { return primitive(name, &Type{Kind: FloatKind, Bits: bits}) }

// compose finishes a type that is made of others.
func compose(t *Type) *Type {
	include := func(part *Type) {
		t.generic, t.broken = t.generic || part.generic, t.broken || part.broken
		t.depth = max(t.depth, min(part.depth, 1<<15)+1)
		t.parts = min(t.parts+part.parts+1, MaxTypeParts+1)
	}
	if t.Elem != nil {
		include(t.Elem)
	}
	for _, arg := range t.Args {
		include(arg)
	}
	return t
}

// ArrayOf returns `t[]`.
func ArrayOf(t *Type) *Type {
	return memo(&t.array, func() *Type { return compose(&Type{Kind: Array, Elem: t}) })
}

// PointerTo returns `*t`.
func PointerTo(t *Type) *Type {
	return memo(&t.memos().pointer, func() *Type { return compose(&Type{Kind: Pointer, Elem: t}) })
}

// OptionalOf returns `t?`, which is t itself if t can already be null.
func OptionalOf(t *Type) *Type {
	switch t.Kind {
	case InvalidKind, NullKind, AnyKind, Optional, Pointer:
		return t
	case Union:
		return UnionOf([]*Type{t, Null})
	}
	return memo(&t.memos().optional, func() *Type { return compose(&Type{Kind: Optional, Elem: t}) })
}

// FunctionOf returns `fn(params) -> result ![effects]`.
func FunctionOf(params []*Type, result *Type, effects Effects) *Type {
	return compose(&Type{Kind: Function, Args: params, Elem: result, Effects: effects})
}

// UnionOf returns the union of the given types, flattened and without repeats. `T | null` is `T?`.
func UnionOf(given []*Type) *Type {
	var members []*Type
	seen := map[string]bool{}
	var add func(*Type)
	add = func(t *Type) {
		switch {
		case t.Kind == Union:
			for _, member := range t.Args {
				add(member)
			}
		case t.Kind == Optional:
			add(t.Elem)
			add(Null)
		case !seen[t.Key()]:
			seen[t.Key()], members = true, append(members, t)
		}
	}
	for _, t := range given {
		if t.Kind == AnyKind || t.Kind == InvalidKind {
			return t
		}
		add(t)
	}
	if null := slices.Index(members, Null); null >= 0 && len(members) == 2 {
		return OptionalOf(members[1-null])
	}
	if len(members) == 1 {
		return members[0]
	}
	return compose(&Type{Kind: Union, Args: members})
}

// Identical reports whether values of a and b are interchangeable. Effects play no part.
func Identical(a, b *Type) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind || a.Symbol != b.Symbol || a.Bits != b.Bits || a.Signed != b.Signed || a.Brain != b.Brain {
		return false
	}
	if a.Kind == Opaque {
		return a.name == b.name
	}
	return (a.Elem == nil || Identical(a.Elem, b.Elem)) && slices.EqualFunc(a.Args, b.Args, Identical)
}

// IsNumber reports whether t is an integer or a float.
func (t *Type) IsNumber() bool { return t.Kind == IntKind || t.Kind == FloatKind }

// IsCodePointer reports whether t is `*fn(...)`.
func (t *Type) IsCodePointer() bool { return t.Kind == Pointer && t.Elem.Kind == Function }

// IsGeneric reports whether t mentions a type parameter.
func (t *Type) IsGeneric() bool { return t.generic }

// IsBroken reports whether t is, or is made from, Invalid.
func (t *Type) IsBroken() bool { return t.broken }

// Depth is how deeply t's spelling nests.
func (t *Type) Depth() int { return int(t.depth) }

// Parts is how many types t is made of, up to just past MaxTypeParts.
func (t *Type) Parts() int { return int(t.parts) }

// Required returns T for `T?`, and any other type unchanged.
func (t *Type) Required() *Type {
	if t.Kind == Optional {
		return t.Elem
	}
	return t
}

// MemberIndex returns the place of member in a union, or -1.
func (t *Type) MemberIndex(member *Type) int {
	return slices.IndexFunc(t.Args, func(m *Type) bool { return Identical(m, member) })
}
