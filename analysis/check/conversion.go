package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
)

// Conversion is the first step from one type to another, implicit or by `as`.
type Conversion uint8

// Conversions.
const (
	NoConversion  Conversion = iota // the types are not convertible
	Same                            // the same representation: identical types, two pointers, or twin structs
	Numeric                         // between integers, floats and, from a boolean, to either
	FromNull                        // `null` as the target's null or zero value
	Wrap                            // to `T?`: convert to T first
	Unwrap                          // from `T?`: convert on from T
	Rewrap                          // from `T?` to a type that can be null: null stays null, the rest converts from T
	ToUnion                         // to the member UnionMember(from, to), converting first
	FromUnion                       // from a union, by its active member; a member that does not convert panics
	ToInterface                     // from a struct; Type.Implementation gives each method
	FromInterface                   // to the struct that it holds; any other panics
	ToAny
	FromAny
	ToText        // a value's text form; a `u8` that is added to a string is one byte
	StringBytes   // a string's bytes, as a pointer or an integer
	CopyCString   // a pointer's bytes up to the NUL, as a string
	AddressOf     // a struct, array or enum as the address of the value itself
	Dereference   // `*Struct` as that struct
	PointerToInt  // by `as` only
	IntToPointer  // by `as` only
	VariantNumber // an enum's tag, by `as` only
)

// ConversionOf says how a value of type from becomes one of type to, given that the checker allowed it.
// A function's name is not converted: its TypeOf is already the closure or pointer type that is wanted.
func ConversionOf(from, to *types.Type) Conversion {
	switch {
	case types.Identical(from, to) || twins(from, to):
		return Same
	case to.Kind == types.AnyKind:
		return ToAny
	case from.Kind == types.AnyKind:
		return FromAny
	case from.Kind == types.Optional && canBeNull(to):
		return Rewrap
	case from.Kind == types.Union:
		if to.Kind == types.StringKind && from.MemberIndex(to) < 0 {
			return ToText
		}
		return FromUnion
	case to.Kind == types.Union:
		return ToUnion
	case from.Kind == types.NullKind:
		return FromNull
	case to.Kind == types.Optional:
		return Wrap
	case to.Kind == types.StringKind && from.Kind == types.Pointer:
		return CopyCString
	case to.Kind == types.StringKind && from.Required().Kind != types.StringKind:
		return ToText
	case from.Kind == types.Optional:
		return Unwrap
	}
	return plainConversion(from, to)
}

func plainConversion(from, to *types.Type) Conversion {
	address := to.Kind == types.Pointer || to.Kind == types.IntKind
	switch {
	case to.IsNumber() && (from.IsNumber() || from.Kind == types.BoolKind):
		return Numeric
	case from.Kind == types.Struct && to.Kind == types.Interface:
		return ToInterface
	case from.Kind == types.Interface && to.Kind == types.Struct:
		return FromInterface
	case from.Kind == types.StringKind && address:
		return StringBytes
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return Same
	case from.Kind == types.Pointer && to.Kind == types.IntKind:
		return PointerToInt
	case from.Kind == types.IntKind && to.Kind == types.Pointer:
		return IntToPointer
	case from.Kind == types.Pointer && to.Kind == types.Struct && types.Identical(from.Elem, to):
		return Dereference
	case from.Kind == types.Enum && to.Kind == types.IntKind:
		return VariantNumber
	case to.Kind == types.Pointer && (from.Kind == types.Struct || from.Kind == types.Array || from.Kind == types.Enum):
		return AddressOf
	}
	return NoConversion
}

// Converts reports whether every step from one type to another exists, implicitly or by `as`.
func Converts(from, to *types.Type) bool { return assignable(from, to) || castable(from, to) }

func canBeNull(t *types.Type) bool {
	return t.Kind == types.Optional || t.Kind == types.Pointer || t.Kind == types.Union
}

// UnionMember returns the index of the member of a union that holds a value of type from, or -1.
func UnionMember(from, union *types.Type) int {
	if i := union.MemberIndex(from); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(union.Args, func(m *types.Type) bool { return m.Kind == from.Kind && assignable(from, m) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(union.Args, func(m *types.Type) bool { return assignable(from, m) })
}

// twins are structs that modules declare apart under one name, with the same fields. Real code passes one for the other.
func twins(a, b *types.Type) bool {
	if a.Kind != b.Kind {
		return false
	}
	if a.Kind == types.Array || a.Kind == types.Optional {
		return twins(a.Elem, b.Elem)
	}
	return a.Kind == types.Struct && a.Symbol != b.Symbol && a.Symbol.Name == b.Symbol.Name &&
		slices.EqualFunc(a.Fields(), b.Fields(), func(x, y types.Field) bool {
			return x.Symbol.Name == y.Symbol.Name && types.Identical(x.Type, y.Type)
		})
}
