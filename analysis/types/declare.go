package types

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

// details are the symbols declared within another.
type details struct {
	typeParams []*Symbol // the owner's first
	all        []*Symbol // fields, variants and methods in source order
	data       []*Symbol // fields or variants
	methods    []*Symbol
	byName     map[string]*Symbol // only where a search would be slow
	self       *Type              // `Self` in an interface
	link       string
}

var noDetails details

var symbolKinds = [...]SymbolKind{
	syntax.Fn: FuncSymbol, syntax.ExternFn: ExternFuncSymbol, syntax.ExternVar: ExternVarSymbol, syntax.Let: GlobalSymbol,
	syntax.Test: TestSymbol, syntax.Struct: StructSymbol, syntax.Enum: EnumSymbol, syntax.Interface: InterfaceSymbol,
	syntax.Alias: AliasSymbol, syntax.Field: FieldSymbol, syntax.Variant: VariantSymbol, syntax.TypeParam: TypeParamSymbol,
}

// declare fills in s from a declaration of the outline. Names are copied so that old text can be freed.
func (m *Module) declare(s *Symbol, n syntax.Node, owner *Symbol) *Symbol {
	tree := m.summary.Outline()
	d := tree.At(n)
	s.Kind, s.Node, s.Module, s.Owner, s.Flags = symbolKinds[d.Kind], n, m, owner, FlagsOf(d)
	if tree.Kind(d.A) == syntax.StringLit {
		s.Name = strings.Clone(tree.StringValue(d.A))
	} else {
		s.Name = strings.Clone(tree.NameText(d.A))
	}
	if owner != nil {
		s.Flags |= owner.Flags & Generic
	}
	if s.typeParamNodes() != syntax.None {
		s.Flags |= Generic
	}
	switch {
	case d.Kind == syntax.Fn:
		s.declareFunction(tree, d)
	case d.Kind == syntax.Field && ContainsSingleUse(tree, d.B):
		s.Flags |= HoldsSingleUse
	case d.Kind == syntax.Let && m.Role == OwnRuntime && d.B == syntax.None && m.namesRoutine(tree, d.C):
		s.Kind = RoutedSymbol
	}
	return s
}

// IsSingleUse reports whether an annotation is `Affine<T>` or `Linear<T>`.
func IsSingleUse(tree *syntax.Tree, annotation syntax.Node) bool {
	d := tree.At(annotation)
	return d.Kind == syntax.NamedType && d.B != syntax.None && (tree.NameText(d.A) == "Affine" || tree.NameText(d.A) == "Linear")
}

// ContainsSingleUse is IsSingleUse for an annotation or for the elements of one.
func ContainsSingleUse(tree *syntax.Tree, annotation syntax.Node) bool {
	for tree.Kind(annotation) == syntax.ArrayType {
		annotation = tree.At(annotation).A
	}
	return IsSingleUse(tree, annotation)
}

// FlagsOf returns the symbol flags that a declaration's modifiers give.
func FlagsOf(d *syntax.Data) (flags SymbolFlags) {
	if d.Has(syntax.Mutable) || d.Kind == syntax.ExternVar {
		flags |= Mutable
	}
	if d.Has(syntax.ThreadLocal) {
		flags |= ThreadLocal
	}
	if d.Has(syntax.Async) {
		flags |= Async
	}
	if (d.Kind == syntax.Let || d.Kind == syntax.Param) && d.B != syntax.None {
		flags |= Annotated
	}
	if d.Kind == syntax.Struct && d.D != syntax.None {
		flags |= Implements
	}
	return flags
}

func (s *Symbol) declareFunction(tree *syntax.Tree, d *syntax.Data) {
	if s.Owner != nil {
		s.Kind = MethodSymbol
		if params := s.Params(); len(params) > 0 && tree.Name(tree.At(params[0]).A) == syntax.NameSelf {
			s.Flags |= HasReceiver
		}
	}
	for _, decorator := range tree.List(d.D) {
		switch name, embedded := tree.NameText(tree.At(decorator).A), s.Module.Role == EmbeddedRuntime; {
		case name == "decorator":
			s.Flags |= Decorator
		case name == "intrinsic" && embedded:
			s.Flags |= Intrinsic
		case name == "prints" && embedded:
			s.Flags |= Prints
		}
	}
}

// namesRoutine recognises `runtime.x`, and a bare name that is not one of the module's own globals.
func (m *Module) namesRoutine(tree *syntax.Tree, value syntax.Node) bool {
	d := tree.At(value)
	if d.Kind == syntax.Member {
		return tree.Kind(d.A) == syntax.Ident && tree.NameText(d.A) == RuntimeNamespace
	}
	if d.Kind != syntax.Ident {
		return false
	}
	for _, decl := range tree.Decls {
		if other := tree.At(decl); other.Kind == syntax.Let && tree.Name(other.A) == tree.Name(value) {
			return false
		}
	}
	return true
}

func (s *Symbol) typeParamNodes() syntax.Node {
	tree := s.Tree()
	switch d := tree.At(s.Node); d.Kind {
	case syntax.Fn, syntax.ExternFn:
		return tree.At(d.B).A
	case syntax.Struct, syntax.Enum, syntax.Interface, syntax.Alias:
		return d.B
	}
	return syntax.None
}

func (s *Symbol) hasMembers() bool {
	return s.Kind == VariantSymbol || StructSymbol <= s.Kind && s.Kind <= InterfaceSymbol
}

func (s *Symbol) inner() *details {
	if s.body != nil || !s.hasMembers() && !s.Has(Generic) {
		return &noDetails
	}
	return memo(&s.details, s.declareInner)
}

func (s *Symbol) declareInner() *details {
	const searchable = 12
	tree, in := s.Tree(), new(details)
	if s.Owner != nil {
		in.typeParams = append(in.typeParams, s.Owner.TypeParams()...)
	}
	for _, n := range tree.List(s.typeParamNodes()) {
		in.typeParams = append(in.typeParams, asTypeParam(s.Module.declare(new(Symbol), n, s), len(in.typeParams)))
	}
	if s.Kind == InterfaceSymbol {
		self := &Symbol{Name: "Self", Kind: TypeParamSymbol, Module: s.Module, Owner: s}
		in.self = asTypeParam(self, len(in.typeParams)).Type()
	}
	if !s.hasMembers() {
		return in
	}
	nodes := tree.List(tree.At(s.Node).C)
	symbols := make([]Symbol, len(nodes))
	in.all = make([]*Symbol, len(nodes))
	if len(nodes) > searchable {
		in.byName = make(map[string]*Symbol, len(nodes))
	}
	if !slices.ContainsFunc(nodes, func(n syntax.Node) bool { return tree.Kind(n) == syntax.Fn }) {
		in.data = in.all[:0] // the same symbols, so the same memory
	}
	for i, n := range nodes {
		member, group := s.Module.declare(&symbols[i], n, s), &in.data
		if member.Kind == MethodSymbol {
			group = &in.methods
		}
		member.Index, in.all[i] = int32(len(*group)), member
		*group = append(*group, member)
		if in.byName != nil && in.byName[member.Name] == nil {
			in.byName[member.Name] = member
		}
	}
	return in
}

func asTypeParam(s *Symbol, index int) *Symbol {
	s.Index = int32(index)
	s.typ.Store(&Type{Kind: Parameter, Symbol: s, generic: true})
	return s
}

// TypeParams returns the type parameters in scope in s: its owner's, then its own.
func (s *Symbol) TypeParams() []*Symbol { return s.inner().typeParams }

// Members returns the fields, variants and methods of a type or variant, one for each member node.
func (s *Symbol) Members() []*Symbol { return s.inner().all }

// Methods returns the methods of a struct or interface. An interface's Index is its slot in a vtable.
func (s *Symbol) Methods() []*Symbol { return s.inner().methods }

// Member returns the field, variant or method of that name, or nil.
func (s *Symbol) Member(name string) *Symbol {
	in := s.inner()
	if in.byName != nil {
		return in.byName[name]
	}
	for _, member := range in.all {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// Bounds returns the interfaces that a type parameter must satisfy.
func (s *Symbol) Bounds() (bounds []*Type) {
	tree := s.Tree()
	for _, n := range tree.List(tree.At(s.Node).B) {
		r := ResolverFor(s.Owner, tree, nil)
		if bound := r.Resolve(n); bound.Kind == Interface {
			bounds = append(bounds, bound)
		}
	}
	return bounds
}

// move follows a declaration, and all declared within it, to its place in a newer outline.
func (s *Symbol) move(by syntax.Node) {
	s.Node += by
	if in := s.details.Load(); in != nil {
		for _, group := range [...][]*Symbol{in.all, in.typeParams} {
			for _, inner := range group {
				if inner.Owner == s {
					inner.move(by)
				}
			}
		}
	}
}

// Implements reports whether a struct's `implements` list names the interface.
func (s *Symbol) Implements(wanted *Symbol) bool {
	tree := s.Tree()
	return slices.ContainsFunc(tree.List(tree.At(s.Node).D), func(n syntax.Node) bool {
		r := ResolverFor(s, tree, nil)
		return r.Resolve(n).Symbol == wanted
	})
}
