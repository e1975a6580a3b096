package types

import (
	"slices"
	"sync/atomic"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// SymbolKind says what a name stands for.
type SymbolKind uint8

// Symbol kinds.
const (
	LocalSymbol SymbolKind = iota + 1 // a `let`, or a binding of `for`, `catch` or a pattern
	ParamSymbol
	GlobalSymbol
	ExternVarSymbol
	FuncSymbol // top-level or nested
	MethodSymbol
	ExternFuncSymbol
	TestSymbol
	LambdaSymbol
	FieldSymbol
	VariantSymbol
	NamespaceSymbol // `fs` and its kin; Module is the namespace's module, and Node is None
	// RoutedSymbol is a global of a workspace's own runtime that only names a
	// function. A call of it is an external call, typed from the call.
	RoutedSymbol
	StructSymbol
	EnumSymbol
	InterfaceSymbol
	AliasSymbol
	TypeParamSymbol
)

// SymbolFlags are facts about a symbol.
type SymbolFlags uint16

// Symbol flags. Assigned, Captured and AddressTaken are set on locals only, and are final once their function is checked.
const (
	Mutable SymbolFlags = 1 << iota
	Annotated
	Assigned // after its declaration
	Captured
	AddressTaken
	ThreadLocal
	Async
	HasReceiver // a method whose first parameter is `self`
	Generic     // has type parameters, or its owner has
	Intrinsic   // implemented by lowering, by name
	Prints      // its string parameters take any value that has a text form
	Decorator
	Implements     // a struct that lists interfaces
	HoldsSingleUse // a field that is declared `Affine` or `Linear`, or as an array of either
)

// Symbol is one declared name. Those inside a body live as long as their check's Info; the
// others keep their identity until their module reports them stale.
type Symbol struct {
	Name  string
	Kind  SymbolKind
	Flags SymbolFlags
	// Index is the place of a field, variant, method or type parameter among its kind, and of a local in Info.Locals.
	Index int32
	// Node is the declaration in Tree(). For a binding that has no node of its own, it is the Ident.
	Node   syntax.Node
	Module *Module
	// Owner is the type or variant of a member, and the function around a local, nested function or lambda.
	Owner *Symbol

	body    *syntax.Tree // set for a symbol declared inside a body
	typ     atomic.Pointer[Type]
	details atomic.Pointer[details]
}

// Declare makes s a symbol of a body in tree.
func (s *Symbol) Declare(tree *syntax.Tree, t *Type) {
	s.body = tree
	s.typ.Store(t)
}

// Has reports whether any of the flags is set.
func (s *Symbol) Has(flags SymbolFlags) bool { return s.Flags&flags != 0 }

// IsType reports whether s names a type.
func (s *Symbol) IsType() bool { return s.Kind >= StructSymbol }

// IsLocal reports whether s is a local variable or a parameter.
func (s *Symbol) IsLocal() bool { return s.Kind <= ParamSymbol }

// IsFunction reports whether s names a function, method or extern function.
func (s *Symbol) IsFunction() bool { return FuncSymbol <= s.Kind && s.Kind <= ExternFuncSymbol }

// InBody reports whether s is declared inside a function, so that no other module can name it.
func (s *Symbol) InBody() bool { return s.body != nil }

// Tree is the tree that Node belongs to: the module's latest outline, or the checked tree if InBody.
func (s *Symbol) Tree() *syntax.Tree {
	if s.body != nil {
		return s.body
	}
	return s.Module.summary.Outline()
}

// DeclSpan is the whole declaration, in the module's latest text.
func (s *Symbol) DeclSpan() diagnostics.Span { return s.Tree().Span(s.Node) }

// NameSpan is the declared name, in the module's latest text.
func (s *Symbol) NameSpan() diagnostics.Span {
	tree := s.Tree()
	if d := tree.At(s.Node); d.Kind != syntax.Ident && d.A != syntax.None {
		return tree.Span(d.A)
	}
	return tree.Span(s.Node)
}

// QualifiedName is unique among a module's declarations, as in `Shape.Dot.centre`.
func (s *Symbol) QualifiedName() string {
	if s.Owner == nil {
		return s.Name
	}
	return s.Owner.QualifiedName() + "." + s.Name
}

// LinkName is the name of a function or global in object code.
func (s *Symbol) LinkName() string {
	switch {
	case s.body != nil:
		return s.details.Load().link
	case s.Kind == ExternFuncSymbol || s.Kind == ExternVarSymbol:
		return s.Name
	case s.Kind == FuncSymbol && s.Module.Role == OwnRuntime:
		return s.Name
	}
	return s.QualifiedName() + "__" + s.Module.Name
}

// SetLinkName names a nested function.
func (s *Symbol) SetLinkName(name string) { s.details.Store(&details{link: name}) }

// Type is the type of a value, the signature of a function, or the type that a type name
// declares, with its own parameters as arguments. It is nil for an unannotated global that
// no check has read yet; check.GlobalType works that out.
func (s *Symbol) Type() *Type {
	if t := s.typ.Load(); t != nil {
		return t
	}
	return s.Settle(s.declaredType(nil))
}

// Settle records the type of s unless it has one, and returns the one it then has.
func (s *Symbol) Settle(t *Type) *Type {
	s.typ.CompareAndSwap(nil, t)
	return s.typ.Load()
}

// Params returns the Param nodes of a function, in Tree().
func (s *Symbol) Params() []syntax.Node {
	tree := s.Tree()
	return tree.List(tree.At(tree.At(s.Node).B).B)
}

// RequiredParams is how many arguments a call must give, any receiver included.
func (s *Symbol) RequiredParams() int {
	tree, params := s.Tree(), s.Params()
	n := len(params)
	for n > 0 && tree.At(params[n-1]).C != syntax.None {
		n--
	}
	return n
}

// Decorated reports whether a function or test carries `@name`.
func (s *Symbol) Decorated(name string) bool {
	tree := s.Tree()
	d := tree.At(s.Node)
	return (d.Kind == syntax.Fn || d.Kind == syntax.Test) &&
		slices.ContainsFunc(tree.List(d.D), func(n syntax.Node) bool { return tree.NameText(tree.At(n).A) == name })
}

// IsBroken reports whether a syntax error may have cost the declaration some parameters or members.
func (s *Symbol) IsBroken() bool {
	tree := s.Tree()
	d := tree.At(s.Node)
	if s.IsFunction() {
		d = tree.At(d.B)
	}
	return d.Has(syntax.Broken)
}
