package types

import "slices"

// Substitute replaces each type parameter in t by the argument at its index. A nil argument leaves it.
func Substitute(t *Type, args []*Type) *Type {
	if !t.generic {
		return t
	}
	switch t.Kind {
	case Parameter:
		if i := int(t.Symbol.Index); i < len(args) && args[i] != nil {
			return args[i]
		}
		return t
	case Array:
		return ArrayOf(Substitute(t.Elem, args))
	case Optional:
		return OptionalOf(Substitute(t.Elem, args))
	case Pointer:
		return PointerTo(Substitute(t.Elem, args))
	}
	parts := make([]*Type, len(t.Args))
	for i, part := range t.Args {
		parts[i] = Substitute(part, args)
	}
	switch t.Kind {
	case Function:
		return FunctionOf(parts, Substitute(t.Elem, args), t.Effects)
	case Union:
		return UnionOf(parts)
	}
	return Instantiate(t.Symbol, parts)
}

// Instantiate returns the type that a generic struct, enum, interface or alias makes of args.
func Instantiate(generic *Symbol, args []*Type) *Type {
	if generic.Kind == AliasSymbol {
		return Substitute(generic.Type(), args)
	}
	return compose(&Type{Kind: generic.Type().Kind, Symbol: generic, Args: args})
}

// Infer fills the nil entries of args with what makes pattern look like actual.
func Infer(pattern, actual *Type, args []*Type) {
	switch {
	case !pattern.generic || actual.Kind == NullKind:
	case pattern.Kind == Parameter:
		if i := int(pattern.Symbol.Index); i < len(args) && args[i] == nil {
			args[i] = actual
		}
	case actual.Kind == InvalidKind || actual.Kind == AnyKind:
		for _, part := range append(slices.Clip(pattern.Args), pattern.Elem) {
			if part != nil {
				Infer(part, actual, args)
			}
		}
	case pattern.Kind == Optional:
		Infer(pattern.Elem, actual.Required(), args)
	case actual.Kind == Optional:
		Infer(pattern, actual.Elem, args)
	case pattern.Kind == Interface && actual.Kind == Struct:
		for _, method := range pattern.Symbol.Methods() {
			if own := actual.Symbol.Member(method.Name); own != nil && own.Kind == MethodSymbol {
				Infer(pattern.InterfaceMethod(method, actual), Substitute(own.Type(), actual.Args), args)
			}
		}
	case pattern.Kind == actual.Kind && pattern.Symbol == actual.Symbol && len(pattern.Args) == len(actual.Args):
		for i, part := range pattern.Args {
			Infer(part, actual.Args[i], args)
		}
		if pattern.Elem != nil {
			Infer(pattern.Elem, actual.Elem, args)
		}
	}
}

// Func is a function or method with its type arguments: its owner's first, then its own.
type Func struct {
	Symbol *Symbol
	Args   []*Type
}

// Type is the signature, with any receiver as the first parameter. An async function's result is not yet a Task.
func (f Func) Type() *Type { return Substitute(f.Symbol.Type(), f.Args) }

// LinkName is unique in a program. Every module that uses an instance emits it under this name.
func (f Func) LinkName() string {
	if len(f.Args) == 0 {
		return f.Symbol.LinkName()
	}
	return string(appendTypes(append([]byte(f.Symbol.LinkName()), '<'), f.Args, ",", true)) + ">"
}

// InterfaceMethod returns the signature that self needs in order to provide a method of the interface t.
func (t *Type) InterfaceMethod(method *Symbol, self *Type) *Type {
	signature := Substitute(method.Type(), append(slices.Clip(t.Args), self))
	if method.Has(HasReceiver) && signature.Args[0] != self { // it is annotated with the interface's own name
		return FunctionOf(append([]*Type{self}, signature.Args[1:]...), signature.Elem, signature.Effects)
	}
	return signature
}

// Implementation returns the method of the struct t that provides an interface's method; its Symbol is nil if none has the name.
func (t *Type) Implementation(method *Symbol) Func {
	if own := t.Symbol.Member(method.Name); own != nil && own.Kind == MethodSymbol {
		return Func{own, t.Args}
	}
	return Func{}
}
