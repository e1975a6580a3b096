package types

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

// Observer follows a Resolver. A check uses one to record and report; declarations resolve silently.
type Observer interface {
	Reader
	// Resolved gives the type of a type node, and the symbol that a NamedType names, if any.
	Resolved(n syntax.Node, t *Type, s *Symbol)
	// Unknown reports a NamedType that names no type.
	Unknown(n syntax.Node)
	// Unimported reports a NamedType that only some module in the import closure declares.
	Unimported(n syntax.Node, s *Symbol)
	// WrongArgumentCount reports a NamedType that should have want type arguments.
	WrongArgumentCount(n syntax.Node, want int)
	// TooLarge reports a NamedType that stands for more than MaxTypeParts.
	TooLarge(n syntax.Node)
}

// Resolver turns type syntax into types.
type Resolver struct {
	Module   *Module
	Tree     *syntax.Tree
	Params   []*Symbol // the type parameters in scope
	Args     []*Type   // their values in an instance, else nil
	Self     *Type
	Observer Observer
	aliases  *aliasChain
}

// aliasChain is the aliases being resolved. One that leads to a cycle is Invalid, wherever resolution began.
type aliasChain struct {
	open   map[*Symbol]bool
	cyclic bool
}

// ResolverFor returns a resolver for the types written in the declaration of s.
func ResolverFor(s *Symbol, tree *syntax.Tree, args []*Type) Resolver {
	r := Resolver{Module: s.Module, Tree: tree, Params: s.TypeParams(), Args: args}
	for owner := s; owner != nil; owner = owner.Owner {
		switch owner.Kind {
		case InterfaceSymbol:
			r.Self = owner.inner().self
		case StructSymbol, EnumSymbol:
			r.Self = Substitute(owner.Type(), args)
		}
	}
	return r
}

func (r *Resolver) reader() Reader {
	if r.Observer != nil {
		return r.Observer
	}
	return typeReader{r.Module}
}

// Resolve returns the type that n spells.
func (r *Resolver) Resolve(n syntax.Node) *Type { return r.resolve(n, false) }

func (r *Resolver) resolve(n syntax.Node, behindPointer bool) *Type {
	t, symbol := Invalid, (*Symbol)(nil)
	switch d := r.Tree.At(n); d.Kind {
	case syntax.NamedType:
		t, symbol = r.named(n, behindPointer)
	case syntax.PointerType:
		t = PointerTo(r.resolve(d.A, true))
	case syntax.ArrayType:
		t = ArrayOf(r.Resolve(d.A))
	case syntax.OptionalType:
		t = OptionalOf(r.Resolve(d.A))
	case syntax.UnionType:
		t = UnionOf(r.ResolveAll(d.A))
	case syntax.FnType:
		t = FunctionOf(r.ResolveAll(d.B), r.result(d.C), EffectsOf(r.Tree, d.D))
	}
	if r.Observer != nil {
		r.Observer.Resolved(n, t, symbol)
	}
	return t
}

// ResolveAll resolves a list of type nodes.
func (r *Resolver) ResolveAll(list syntax.Node) []*Type {
	if list == syntax.None {
		return nil
	}
	nodes := r.Tree.List(list)
	resolved := make([]*Type, len(nodes))
	for i, n := range nodes {
		resolved[i] = r.Resolve(n)
	}
	return resolved
}

func (r *Resolver) result(n syntax.Node) *Type {
	if n == syntax.None {
		return Void
	}
	return r.Resolve(n)
}

// Signature resolves a Signature node. A parameter with no type is `any`, or Self if it is a receiver.
func (r *Resolver) Signature(n syntax.Node, receiver bool) *Type {
	d := r.Tree.At(n)
	nodes := r.Tree.List(d.B)
	params := make([]*Type, len(nodes))
	for i, param := range nodes {
		switch annotation := r.Tree.At(param).B; {
		case annotation != syntax.None:
			params[i] = r.Resolve(annotation)
		case i == 0 && receiver:
			params[i] = r.Self
		default:
			params[i] = Any
		}
	}
	result := r.result(d.C)
	if d.Has(syntax.Broken) {
		result = Invalid
	}
	return FunctionOf(params, result, EffectsOf(r.Tree, r.Tree.EffectList(n)))
}

// IsOpaqueName reports whether a name may stand behind `*` with no declaration.
func IsOpaqueName(name string) bool {
	return name == "opaque" || name != "" && 'A' <= name[0] && name[0] <= 'Z'
}

// wrappers mark a type for the move checks, and otherwise are the type itself.
var wrappers = []string{"Affine", "Linear", "PII", "Secret"}

func (r *Resolver) named(n syntax.Node, behindPointer bool) (*Type, *Symbol) {
	d := r.Tree.At(n)
	name, args := r.Tree.NameText(d.A), r.ResolveAll(d.B)
	if t, s := r.BuiltIn(name); t != nil {
		return r.withArguments(n, t, 0, len(args)), s
	}
	s := r.Module.Lookup(name, TypeNames, r.reader())
	if s == nil && slices.Contains(wrappers, name) {
		return r.withArguments(n, append(args, Invalid)[0], 1, len(args)), nil
	}
	// A bare `Task` may mean a plain struct of some imported module, not the generic builtin.
	if s == nil || len(args) == 0 && s.Has(Generic) && s.Module.Role == EmbeddedRuntime {
		if far := r.Module.InClosure(name, TypeNames, r.reader()); far != nil && far != s {
			if s = far; r.Observer != nil && !behindPointer {
				r.Observer.Unimported(n, s)
			}
		} else if behindPointer && len(args) == 0 && IsOpaqueName(name) {
			return &Type{Kind: Opaque, name: strings.Clone(name)}, nil
		}
	}
	if s == nil {
		if r.Observer != nil {
			r.Observer.Unknown(n)
		}
		return Invalid, nil
	}
	t, want := r.typeOf(s), len(s.TypeParams())
	if want > 0 && want == len(args) && t != Invalid {
		t = Instantiate(s, args)
	}
	if t.Parts() > MaxTypeParts {
		if t = Invalid; r.Observer != nil {
			r.Observer.TooLarge(n)
		}
	}
	return r.withArguments(n, t, want, len(args)), s
}

// BuiltIn returns the primitive, type parameter or Self of that name, or nil.
func (r *Resolver) BuiltIn(name string) (*Type, *Symbol) {
	if t := Primitive(name); t != nil {
		return t, nil
	}
	for _, param := range slices.Backward(r.Params) {
		if param.Name == name {
			return Substitute(param.Type(), r.Args), param
		}
	}
	switch name {
	case "Self":
		return r.Self, nil
	case "null":
		return Null, nil
	}
	return nil, nil
}

func (r *Resolver) withArguments(n syntax.Node, t *Type, want, given int) *Type {
	if want == given {
		return t
	}
	if r.Observer != nil {
		r.Observer.WrongArgumentCount(n, want)
	}
	return Invalid
}

// cyclicAlias is the type of an alias that leads to a cycle.
var cyclicAlias = NewInvalid()

// IsCyclicAlias reports whether s is an alias that is defined, at some remove, in terms of itself.
func (s *Symbol) IsCyclicAlias() bool { return s.Type() == cyclicAlias }

func (r *Resolver) typeOf(s *Symbol) *Type {
	if s.Kind != AliasSymbol {
		return s.Type()
	}
	t := s.typ.Load()
	if t == nil && r.aliases != nil && r.aliases.open[s] {
		t = cyclicAlias
	} else if t == nil {
		t = s.Settle(s.declaredType(r.aliases))
	}
	if t != cyclicAlias {
		return t
	}
	if r.aliases != nil {
		r.aliases.cyclic = true
	}
	return Invalid
}

var namedKinds = [...]Kind{StructSymbol: Struct, EnumSymbol: Enum, InterfaceSymbol: Interface}

func (s *Symbol) declaredType(aliases *aliasChain) *Type {
	switch s.Kind {
	case StructSymbol, EnumSymbol, InterfaceSymbol:
		t := &Type{Kind: namedKinds[s.Kind], Symbol: s}
		for _, param := range s.TypeParams() {
			t.Args = append(t.Args, param.Type())
		}
		return compose(t)
	case VariantSymbol:
		return s.Owner.Type()
	case RoutedSymbol:
		return Any
	}
	r := ResolverFor(s, s.Tree(), nil)
	switch d := r.Tree.At(s.Node); {
	case s.Kind == AliasSymbol:
		if aliases == nil {
			aliases = &aliasChain{open: map[*Symbol]bool{}}
		}
		r.aliases = &aliasChain{open: aliases.open}
		aliases.open[s] = true
		defer delete(aliases.open, s)
		if t := r.Resolve(d.C); !r.aliases.cyclic {
			return t
		}
		return cyclicAlias
	case s.Kind == ExternFuncSymbol:
		return forC(r.Signature(d.B, false))
	case s.IsFunction() || s.Kind == TestSymbol:
		return r.Signature(d.B, s.Has(HasReceiver))
	case s.Kind != GlobalSymbol || s.Has(Annotated):
		return r.Resolve(d.B)
	}
	return nil
}

// forC makes each `fn` type in an extern's signature a bare code pointer, since C has no closures.
func forC(signature *Type) *Type {
	asPointer := func(t *Type) *Type {
		if t.Kind == Function {
			return PointerTo(t)
		}
		return t
	}
	for i, param := range signature.Args {
		signature.Args[i] = asPointer(param)
	}
	return FunctionOf(signature.Args, asPointer(signature.Elem), nil)
}
