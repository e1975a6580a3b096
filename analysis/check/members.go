package check

import (
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A qualifier is what stands before a dot, if that is no value: a namespace or a type.
type qualifier struct {
	namespace *types.Symbol
	t         *types.Type
	known     []*types.Type // t's arguments, unless it is named as a generic
}

func (c *Checker) qualifier(n syntax.Node) (q qualifier, ok bool) {
	if c.tree.Kind(n) != syntax.Ident {
		return q, false
	}
	// A function has no members, so `print.err` means the namespace.
	if s := c.lookup(n); s != nil && s.Kind != types.NamespaceSymbol && !s.IsFunction() {
		return q, false
	}
	if q.namespace = c.module.Env().Namespace(c.tree.NameText(n)); q.namespace != nil {
		c.info.fact(n).symbol = q.namespace
		return q, true
	}
	t, s := c.namedType(n)
	if t == nil && c.lookup(n) == nil && types.IsOpaqueName(c.tree.NameText(n)) {
		t, s = c.unimportedType(n)
	}
	if t != nil {
		q.t, q.known = t, knownArguments(t, s)
	}
	return q, t != nil
}

func (c *Checker) member(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	if q, ok := c.qualifier(d.A); ok {
		return c.qualifiedValue(n, q, want)
	}
	if s := c.openArray(d.A); s != nil && c.tree.Name(d.B) == syntax.NameLength {
		uses := c.open[s] // its length says nothing of its elements
		defer put(&c.open, s, append(uses, d.A))
	}
	return c.memberOf(n, c.operand(d), want)
}

// operand checks what stands before a dot, and returns the type that it is used as.
func (c *Checker) operand(member *syntax.Data) *types.Type {
	n := member.A
	t := c.required(n, c.valueOf(n, nil))
	if t.Kind == types.Interface && t.Symbol.Member(c.tree.NameText(member.B)) == nil {
		if known := c.knownType(n); known != nil && known.Kind == types.Struct && satisfies(known, t) {
			c.setTarget(n, known)
			return known
		}
	}
	return c.narrowed(n, t)
}

// access records what a Member reads, and returns its type.
func (c *Checker) access(n syntax.Node, access Access, s *types.Symbol, t *types.Type) *types.Type {
	about := c.info.fact(n)
	about.detail, about.symbol, about.typ = int32(access), s, t
	c.name(c.tree.At(n).B, s, t)
	return t
}

// qualified returns the member of a namespace or a type that n names. It is nil after a mistake.
func (c *Checker) qualified(n syntax.Node, q qualifier, suits func(*types.Symbol) bool) *types.Symbol {
	name := c.tree.At(n).B
	switch {
	case q.namespace != nil:
		s := q.namespace.Module.NamespaceMember(c.tree.NameText(name), c.observer())
		if s == nil && c.tree.Name(name) != syntax.NoName {
			finding := c.report(diagnostics.UnknownMethod, name, "`%s` has no member `%s`", q.namespace.Name, c.tree.NameText(name))
			c.suggest(finding, name, q.namespace.Module.Offered(), suits)
		}
		return s
	case q.t.Kind == types.Enum:
		return c.variantNamed(diagnostics.UnknownField, n, q.t)
	case q.t.Kind == types.Struct:
		s := q.t.Symbol.Member(c.tree.NameText(name))
		if s != nil && s.Kind == types.MethodSymbol {
			return s
		}
		c.unknownMember(diagnostics.UnknownMethod, name, q.t.Symbol, "method", suits)
	case !q.t.IsBroken() && q.t.Kind != types.Parameter:
		c.fail(diagnostics.NotAValue, c.tree.At(n).A, "", "`%s` is a type, not a value", q.t)
	}
	return nil
}

func (c *Checker) qualifiedValue(n syntax.Node, q qualifier, want *types.Type) *types.Type {
	s := c.qualified(n, q, c.holding(want))
	switch {
	case s == nil:
		return types.Invalid
	case s.Kind == types.VariantSymbol:
		return c.variantValue(n, s, q, want)
	case s.Has(types.Generic): // a Member has no room for both its access and an instance
		c.access(n, NameAccess, s, types.Invalid)
		return c.fail(diagnostics.FunctionAsValue, n, "call it from a lambda", "the generic function `%s` is not a value here", s.Name)
	}
	return c.access(n, NameAccess, s, c.namedValue(n, s, want))
}

func (c *Checker) variantValue(n syntax.Node, variant *types.Symbol, q qualifier, want *types.Type) *types.Type {
	t := q.t
	if q.known == nil && len(t.Args) > 0 {
		args := make([]*types.Type, len(t.Args))
		c.inferArguments(nil, nil, t, want, args)
		if t = types.Invalid; c.settleArguments(n, variant.Owner, args, undecided) {
			t = types.Instantiate(variant.Owner, args)
		}
	}
	return c.access(n, VariantAccess, variant, t)
}

// variantNamed returns the variant of t that the Member n names. It is nil after a mistake.
func (c *Checker) variantNamed(code diagnostics.Code, n syntax.Node, t *types.Type) *types.Symbol {
	d := c.tree.At(n)
	if t.Kind != types.Enum {
		if !t.IsBroken() && t.Kind != types.Parameter {
			c.fail(code, d.A, "", "`%s` is not an enum", t)
		}
		return nil
	}
	variant := t.Symbol.Member(c.tree.NameText(d.B))
	if variant == nil {
		c.unknownMember(code, d.B, t.Symbol, "variant", nil)
		return nil
	}
	c.access(n, VariantAccess, variant, t)
	return variant
}

// fieldNamed returns the field that an Ident names in the struct t, or in t's variant s. Its Symbol is nil if there is none.
func (c *Checker) fieldNamed(t *types.Type, s *types.Symbol, name syntax.Node) types.Field {
	member := s.Member(c.tree.NameText(name))
	if member == nil || member.Kind != types.FieldSymbol {
		return types.Field{}
	}
	field := types.Field{Symbol: member, Type: types.Substitute(member.Type(), t.Args)}
	c.name(name, member, field.Type)
	return field
}

func (c *Checker) unknownMember(code diagnostics.Code, name syntax.Node, owner *types.Symbol, kind string, suits func(*types.Symbol) bool) {
	if c.tree.Name(name) == syntax.NoName || owner.Module != nil && owner.IsBroken() {
		return
	}
	finding := c.report(code, name, "`%s` has no %s `%s`", owner.QualifiedName(), kind, c.tree.NameText(name))
	c.suggest(finding, name, byName(owner.Members()), suits)
	c.relateTo(finding, owner, declaredHere)
}

// memberOf gives the type of the Member n, whose operand is used as a t.
func (c *Checker) memberOf(n syntax.Node, t, want *types.Type) *types.Type {
	d := c.tree.At(n)
	if t.Kind == types.Pointer && t.Elem.Kind == types.Struct {
		t = t.Elem
	}
	isLength := c.tree.Name(d.B) == syntax.NameLength
	switch {
	case t.Kind == types.Struct:
		return c.structField(n, t, want)
	case isLength && (t.Kind == types.Array || t.Kind == types.StringKind):
		return c.access(n, LengthAccess, nil, types.Int)
	case isLength && isBytes(t):
		c.setTarget(d.A, types.String)
		return c.access(n, LengthAccess, nil, types.Int)
	case t.Kind == types.AnyKind && isLength:
		return c.access(n, DynamicAccess, nil, types.Int)
	case t.Kind == types.AnyKind:
		return c.access(n, DynamicAccess, nil, t)
	case t.Kind == types.Enum || t.Kind == types.Union:
		return c.payload(n, t, want)
	case t.IsBroken() || t.Kind == types.Parameter || c.tree.Name(d.B) == syntax.NoName:
		return types.Invalid
	}
	finding := c.report(diagnostics.UnknownField, d.B, "`%s` has no field `%s`", t, c.tree.NameText(d.B))
	if t.Kind == types.Array || t.Kind == types.StringKind {
		c.suggest(finding, d.B, func(yield func(string, *types.Symbol) bool) { yield("length", nil) }, nil)
	}
	return types.Invalid
}

func (c *Checker) structField(n syntax.Node, t, want *types.Type) *types.Type {
	name := c.tree.At(n).B
	field := c.fieldNamed(t, t.Symbol, name)
	switch s := field.Symbol; {
	case s != nil && (!c.isBuiltin(s) || c.module.Role == types.EmbeddedRuntime || !strings.HasPrefix(s.Name, "_")):
		c.tracksMoves = c.tracksMoves || s.Has(types.HoldsSingleUse)
		return c.access(n, FieldAccess, s, field.Type)
	case s == nil && t.Symbol.Member(c.tree.NameText(name)) != nil:
		c.access(n, NoAccess, t.Symbol.Member(c.tree.NameText(name)), types.Invalid)
		return c.fail(diagnostics.FunctionAsValue, name, "call it, or wrap the call in a lambda", "the method `%s` is not a value", c.tree.NameText(name))
	}
	c.unknownMember(diagnostics.UnknownField, name, t.Symbol, "field", c.holding(want))
	return types.Invalid
}

// payload gives the type of a field that is read straight off an enum or a union.
func (c *Checker) payload(n syntax.Node, t, want *types.Type) *types.Type {
	d := c.tree.At(n)
	name := c.tree.NameText(d.B)
	var found, other types.Field
	for _, field := range t.Payloads(name) {
		switch {
		case found.Symbol == nil:
			found = field
		case !types.Identical(field.Type.Required(), found.Type.Required()):
			other = field
		case field.Type.Kind == types.Optional:
			found.Type = field.Type
		}
	}
	switch {
	case t.Kind == types.Enum && name == "variant" && found.Symbol == nil:
		return c.access(n, VariantNameAccess, nil, types.String)
	case t.Kind == types.Enum && name == "tag" && found.Symbol == nil:
		return c.access(n, TagAccess, nil, types.Int)
	case found.Symbol != nil && other.Symbol == nil:
		return c.access(n, PayloadAccess, found.Symbol, found.Type)
	case found.Symbol != nil:
		return c.ambiguousPayload(n, t, found, other)
	case name == "" || t.Kind == types.Enum && t.Symbol.IsBroken():
		return types.Invalid
	}
	finding := c.report(diagnostics.UnknownField, d.B, "`%s` has no field `%s`", t, name)
	c.suggest(finding, d.B, func(yield func(string, *types.Symbol) bool) {
		if t.Kind != types.Enum || yield("variant", nil) && yield("tag", nil) {
			t.PayloadNames(yield)
		}
	}, c.holding(want))
	return types.Invalid
}

func (c *Checker) ambiguousPayload(n syntax.Node, t *types.Type, one, other types.Field) *types.Type {
	d := c.tree.At(n)
	if t.Kind == types.Enum {
		if variant := c.knownVariant(d.A, t); variant != nil {
			if field := c.fieldNamed(t, variant, d.B); field.Symbol != nil {
				return c.access(n, PayloadAccess, field.Symbol, field.Type)
			}
		}
	}
	if one.Type.IsBroken() || other.Type.IsBroken() {
		return types.Invalid
	}
	finding := c.report(diagnostics.AmbiguousPayload, d.B, "`%s` is `%s` in `%s`, but `%s` in `%s`",
		one.Symbol.Name, one.Type, one.Symbol.Owner.Name, other.Type, other.Symbol.Owner.Name)
	finding.Hint = "use `match`, or test first with `is " + one.Symbol.Owner.Name + "`"
	return types.Invalid
}
