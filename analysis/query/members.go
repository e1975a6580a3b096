package query

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
)

// member is what can follow a dot. Those that the compiler provides have no symbol.
type member struct {
	name string
	operand
	// bound says that the value before the dot is the function's first argument.
	bound bool
}

// membersOf lists the members of a value, a type or a namespace.
func membersOf(env *types.Env, of operand) (members []member) {
	s := of.symbol
	if s != nil && s.Kind == types.AliasSymbol {
		s = s.Type().Symbol
	}
	switch {
	case s != nil && s.IsType():
		for _, m := range s.Members() {
			if m.Kind != types.FieldSymbol && !m.Has(types.HasReceiver) {
				members = append(members, member{name: m.Name, operand: operandOf(m)})
			}
		}
		return members
	case s != nil && (s.Kind == types.NamespaceSymbol || s.Kind == types.FuncSymbol && s.Module.Role != types.Ordinary):
		// `print` is a function and a namespace at once.
		return namespaceMembers(env.Namespaces[s.Name], nil)
	case of.typ != nil:
		return valueMembers(env, of.typ.Required())
	}
	return nil
}

func namespaceMembers(namespace *types.Module, receiver *types.Type) (members []member) {
	if namespace == nil {
		return nil
	}
	for name, s := range namespace.Offered() {
		if !s.IsType() && (receiver == nil || takesFirst(s, receiver)) {
			members = append(members, member{name, operandOf(s), receiver != nil})
		}
	}
	return members
}

// takesFirst reports whether s is a function that can be called as a method of a string, array or number.
func takesFirst(s *types.Symbol, t *types.Type) bool {
	if !s.IsFunction() || len(s.Type().Args) == 0 {
		return false
	}
	first := s.Type().Args[0]
	return first.Kind == t.Kind && (first.IsGeneric() || types.Identical(first, t))
}

func valueMembers(env *types.Env, t *types.Type) (members []member) {
	builtIn := func(name string, t *types.Type) {
		members = append(members, member{name: name, operand: operand{typ: t}})
	}
	methods := func(owner *types.Type) {
		for _, method := range owner.Symbol.Methods() {
			if method.Has(types.HasReceiver) {
				members = append(members, member{method.Name, operand{method, types.Substitute(method.Type(), owner.Args)}, true})
			}
		}
	}
	if t.Kind == types.Pointer && t.Elem.Kind == types.Struct {
		t = t.Elem
	}
	for _, field := range fieldsOf(t) {
		members = append(members, member{name: field.Symbol.Name, operand: operand{field.Symbol, field.Type}})
	}
	switch t.Kind {
	case types.Struct, types.Interface:
		methods(t)
	case types.Parameter:
		for _, bound := range t.Symbol.Bounds() {
			methods(bound)
		}
	case types.Enum:
		builtIn("variant", types.String)
		builtIn("tag", types.Int)
	case types.Array:
		builtIn("length", types.Int)
		builtIn("push", types.FunctionOf([]*types.Type{t.Elem}, t, nil))
		members = append(members, namespaceMembers(env.Namespaces["array"], t)...)
	case types.StringKind:
		builtIn("length", types.Int)
		members = append(members, namespaceMembers(env.Namespaces["string"], t)...)
	case types.IntKind, types.FloatKind, types.BoolKind:
		builtIn("toString", types.FunctionOf(nil, types.String, nil))
	}
	return slices.DeleteFunc(members, func(m member) bool {
		return m.symbol != nil && m.symbol.Module.Role == types.EmbeddedRuntime && strings.HasPrefix(m.name, "_")
	})
}
