package check

import (
	"cmp"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// within makes the type parameters of s, and its Self, the ones in scope.
func (c *Checker) within(s *types.Symbol, args []*types.Type) {
	c.resolver = types.ResolverFor(s, c.tree, args)
	c.resolver.Observer = c.observer()
}

// storedType resolves the type of a variable, parameter or field.
func (c *Checker) storedType(n syntax.Node) *types.Type {
	t := c.resolver.Resolve(n)
	if t == types.Void && c.instance == nil {
		return c.fail(diagnostics.VoidValue, n, "", "`void` has no values, so nothing can be of this type")
	}
	return t
}

// Resolved records a type node.
func (o *observer) Resolved(n syntax.Node, t *types.Type, s *types.Symbol) {
	if n == syntax.None {
		return
	}
	c := (*Checker)(o)
	c.name(n, s, t)
	if s == nil {
		return
	}
	c.info.fact(c.tree.At(n).A).symbol = s
	if len(t.Args) > 0 && t.Symbol == s {
		c.checkBounds(n, s, t.Args)
	}
}

// Unknown reports a name that is no type.
func (o *observer) Unknown(n syntax.Node) {
	(*Checker)(o).undefined(diagnostics.UnknownType, o.tree.At(n).A, "type", nil)
}

// Unimported reports a type that the module names without importing it.
func (o *observer) Unimported(n syntax.Node, s *types.Symbol) {
	c := (*Checker)(o)
	if c.missesImport(s.Name) {
		return
	}
	finding := c.report(diagnostics.UnimportedType, n, "the type `%s` is not imported", s.Name)
	c.relateTo(finding, s, declaredHere)
}

// WrongArgumentCount reports a type that has too many or too few arguments.
func (o *observer) WrongArgumentCount(n syntax.Node, want int) {
	d := o.tree.At(n)
	(*Checker)(o).wrongTypeArguments(cmp.Or(o.wrongArity, diagnostics.TypeArgumentCount), n, o.tree.NameText(d.A), want, len(o.tree.List(d.B)))
}

// TooLarge reports a name that stands for a type of too many parts.
func (o *observer) TooLarge(n syntax.Node) {
	(*Checker)(o).report(diagnostics.InstantiationDepth, n, "this type is made of more than %d others", types.MaxTypeParts)
}

func (c *Checker) wrongTypeArguments(code diagnostics.Code, n syntax.Node, name string, want, given int) {
	c.report(code, n, "`%s` takes %s, not %d", name, counted(want, "type argument"), given)
}

// namedType returns the type that an Ident names in an expression or a pattern, with its symbol if it has one.
// A generic type comes with its own parameters as arguments. The type is nil if there is none.
func (c *Checker) namedType(n syntax.Node) (t *types.Type, s *types.Symbol) {
	name := c.tree.NameText(n)
	if t, s = c.resolver.BuiltIn(name); t == nil {
		if s = c.module.Lookup(name, types.TypeNames, c.observer()); s == nil {
			return nil, nil
		}
		t = s.Type()
	}
	c.info.fact(n).symbol = s
	return t, s
}

// requiredType is namedType where nothing else can be meant, so that a type that is not imported will do.
func (c *Checker) requiredType(n syntax.Node) (t *types.Type, s *types.Symbol) {
	if t, s = c.namedType(n); t != nil {
		return t, s
	}
	if t, s = c.unimportedType(n); t != nil {
		return t, s
	}
	c.undefined(diagnostics.UnknownType, n, "type", nil)
	return types.Invalid, nil
}

func (c *Checker) unimportedType(n syntax.Node) (*types.Type, *types.Symbol) {
	s := c.module.InClosure(c.tree.NameText(n), types.TypeNames, c.observer())
	if s == nil {
		return nil, nil
	}
	c.observer().Unimported(n, s)
	c.info.fact(n).symbol = s
	return s.Type(), s
}

// knownArguments returns the type arguments that a type's name fixes: none if it names the generic itself.
func knownArguments(t *types.Type, named *types.Symbol) []*types.Type {
	if t.Symbol == named {
		return nil
	}
	return t.Args
}
