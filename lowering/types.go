package lowering

import (
	"fmt"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// passed returns how a t is passed, returned and held in most variables: for a struct, by reference.
func (l *Lowerer) passed(t *types.Type) native.Type {
	if t.Kind == types.Struct {
		return l.b.RefTo(l.stored(t))
	}
	return l.stored(t)
}

// stored returns how a t lies in a field, an element or a payload.
func (l *Lowerer) stored(t *types.Type) native.Type {
	switch t.Kind {
	case types.VoidKind, types.NullKind:
		return native.Void
	case types.BoolKind:
		return native.Bool
	case types.IntKind, types.FloatKind:
		return numberType(t)
	case types.StringKind:
		return native.String
	case types.AnyKind:
		return native.Any
	case types.Pointer:
		return native.Ptr
	case types.Array:
		return l.b.ArrayOf(l.stored(t.Elem))
	case types.Optional:
		if t.Elem.Kind == types.Enum {
			return l.b.OptionalOf(l.b.RefTo(l.stored(t.Elem)))
		}
		return l.b.OptionalOf(l.passed(t.Elem))
	case types.Struct, types.Enum, types.Union, types.Function, types.Interface:
		if known, ok := l.types[t]; ok {
			return known
		}
		return l.declareType(t)
	}
	panic(gap{fmt.Errorf("%s: internal error: cannot lower the type %s", l.file, t)})
}

func numberType(t *types.Type) native.Type {
	doublings := native.Type(t.Bits/16 - t.Bits/64) // 0 to 3, for 8 to 64 bits
	switch {
	case t.Signed:
		return native.I8 + doublings
	case t.Kind == types.IntKind:
		return native.U8 + doublings
	case t.Bits == 16 && !t.Brain:
		return native.F16
	}
	return native.F16 + doublings
}

var nativeKinds = map[types.Kind]native.Kind{
	types.Struct: native.KindStruct, types.Enum: native.KindEnum, types.Union: native.KindUnion,
	types.Function: native.KindClosure, types.Interface: native.KindInterface,
}

// ownTypes declares the module's structs and enums, since other modules leave their descriptors to it.
func (l *Lowerer) ownTypes() {
	for _, decl := range l.tree.Decls {
		if d := l.tree.At(decl); (d.Kind == syntax.Struct || d.Kind == syntax.Enum) && len(l.tree.List(d.B)) == 0 {
			l.stored(l.info.SymbolOf(d.A).Type())
		}
	}
}

func (l *Lowerer) declareType(t *types.Type) native.Type {
	if t.Symbol != nil && t.Depth() > 2*types.MaxGenericDepth {
		panic(gap{fmt.Errorf("%s: the generic type %s nests without end", l.file, t.Symbol.Name)})
	}
	declared, isNew := l.b.DeclareType(nativeKinds[t.Kind], t.Key(), t.String())
	if l.types[t] = declared; !isNew || t.Kind == types.Function || t.Kind == types.Interface {
		return declared
	}
	if t.Symbol != nil && len(t.Args) == 0 {
		info := &l.b.Types[declared]
		if info.Linkage = native.Declared; t.Symbol.Module == l.info.Module {
			info.Linkage = native.Public
		}
	}
	if t.Kind == types.Struct {
		l.b.DefineStruct(declared, l.fieldSpecs(t.Fields(), nil))
		return declared
	}
	var variants []native.VariantSpec
	for i, variant := range t.Variants() {
		variants = append(variants, native.VariantSpec{Name: variant.Symbol.Name, Fields: l.fieldSpecs(variant.Fields, t.Layout().Boxed[i])})
	}
	if t.Kind == types.Union {
		for _, member := range t.Args {
			variants = append(variants, native.VariantSpec{Name: member.String(), Fields: []native.FieldSpec{{Name: "value", Type: l.stored(member)}}})
		}
	}
	l.b.DefineEnum(declared, variants)
	return declared
}

func (l *Lowerer) fieldSpecs(fields []types.Field, boxed []bool) []native.FieldSpec {
	specs := make([]native.FieldSpec, len(fields))
	for i, field := range fields {
		specs[i] = native.FieldSpec{Name: field.Symbol.Name, Type: l.stored(field.Type)}
		if boxed != nil && boxed[i] {
			specs[i].Type = l.b.RefTo(specs[i].Type)
		}
	}
	return specs
}

func isBoxed(enum *types.Type, variant, field int) bool {
	return enum.Kind == types.Enum && enum.Layout().Boxed[variant][field]
}

// pointee returns the unit of arithmetic on a pointer. What has no size counts in bytes.
func (l *Lowerer) pointee(pointer *types.Type) native.Type {
	switch pointer.Elem.Kind {
	case types.Opaque, types.VoidKind, types.Function:
		return native.U8
	}
	return l.stored(pointer.Elem)
}
