package check

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) arrayLiteral(elements []syntax.Node, want *types.Type) *types.Type {
	var hint *types.Type
	if array := kindIn(want, types.Array); array != nil && !isOpen(array) {
		for _, n := range elements {
			c.expect(n, array.Elem)
		}
		return array
	} else if array != nil {
		hint = array.Elem
	} else if want != nil && want.IsBroken() {
		return c.badCall(elements)
	}
	if len(elements) == 0 {
		return types.ArrayOf(undecided)
	}
	// The elements meet in one type. widest is the element that has it.
	widest, t := elements[0], c.valueOf(elements[0], hint)
	for _, n := range elements[1:] {
		if hint == nil && !t.IsNumber() && t.Kind != types.NullKind {
			hint = t
		}
		if both := c.common(widest, n, t, c.valueOf(n, hint)); both != nil && (both != t || !c.info.fact(n).constant) {
			widest, t = n, both
		}
	}
	if t.Kind == types.NullKind || want != nil && want.Kind == types.AnyKind && !c.allFit(elements, t) {
		t = types.Any
	}
	for _, n := range elements {
		if own := c.info.TypeOf(n); own.Kind != types.VoidKind {
			c.convert(n, own, t, use{})
		}
	}
	return types.ArrayOf(t)
}

func (c *Checker) allFit(checked []syntax.Node, t *types.Type) bool {
	return !slices.ContainsFunc(checked, func(n syntax.Node) bool { return !assignable(c.info.TypeOf(n), t) })
}

func (c *Checker) structLiteral(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	inits := c.tree.List(d.C)
	if d.A == syntax.None && want != nil && want.Kind == types.AnyKind && want != unknown {
		for _, init := range inits {
			c.expect(c.tree.At(init).B, types.Any)
		}
		return types.Any
	}
	t, s, known := c.literalPath(n, d, want)
	if s == nil {
		for _, init := range inits {
			c.expr(c.tree.At(init).B, types.Invalid)
		}
		return types.Invalid
	}
	c.info.fact(n).symbol = s
	inferred := known == nil && len(t.Args) > 0
	if inferred {
		t = c.inferLiteral(n, t, s, want)
	}
	var few [64]bool
	given, misspelt := few[:], false
	if count := len(s.Members()); count > len(few) {
		given = make([]bool, count)
	}
	for _, init := range inits {
		name, value := c.tree.At(init).A, c.tree.At(init).B
		field := types.Field{Type: types.Invalid}
		if !t.IsBroken() {
			field = c.fieldNamed(t, s, name)
		}
		found := c.info.TypeOf(value)
		if !inferred || found == nil {
			found = c.valueOf(value, field.Type)
		}
		switch {
		case t.IsBroken():
		case field.Symbol == nil:
			misspelt = true
		case given[field.Symbol.Index]:
			c.report(diagnostics.DuplicateName, name, "the field `%s` is given twice", field.Symbol.Name)
		default:
			given[field.Symbol.Index] = true
			c.convert(value, found, field.Type, use{})
		}
	}
	if !t.IsBroken() && !s.IsBroken() && (misspelt || len(inits) < len(t.Fields())) {
		c.requireFields(d, t, s, given)
	}
	return t
}

// requireFields reports a literal's unknown and missing fields. If it has both, they are one mistake.
func (c *Checker) requireFields(d *syntax.Data, t *types.Type, s *types.Symbol, given []bool) {
	var missing []string
	for i, field := range t.Fields() {
		if !given[i] {
			missing = append(missing, field.Symbol.Name)
		}
	}
	explained := 0
	for _, init := range c.tree.List(d.C) {
		if name := c.tree.At(init).A; c.info.SymbolOf(name) == nil {
			code := diagnostics.UnknownLiteralField
			if explained < len(missing) {
				code = diagnostics.UnknownField
			}
			explained++
			c.unknownMember(code, name, s, "field", func(field *types.Symbol) bool {
				return field.Kind == types.FieldSymbol && !given[field.Index] && assignable(c.info.TypeOf(c.tree.At(init).B), field.Type())
			})
		}
	}
	if explained < len(missing) {
		at := c.tree.Span(d.A)
		if d.A == syntax.None {
			at = diagnostics.Span{Start: d.Start, End: d.Start + 1}
		}
		finding := c.reportAt(diagnostics.MissingField, at, "this `%s` lacks %s: `%s`", s.Name, counted(len(missing), "field"), strings.Join(missing, "`, `"))
		c.relateTo(finding, s, declaredHere)
	}
}

// literalPath returns the type that a literal builds, its struct or variant, and any type arguments that are known.
// The symbol is nil after a mistake.
func (c *Checker) literalPath(n syntax.Node, d *syntax.Data, want *types.Type) (t *types.Type, s *types.Symbol, known []*types.Type) {
	switch path := c.tree.At(d.A); {
	case d.A == syntax.None:
		if t = kindIn(want, types.Struct); t != nil && !isOpen(t) {
			return t, t.Symbol, t.Args
		}
		if want == nil || !want.IsBroken() {
			c.fail(diagnostics.UntypedObjectLiteral, n, "name the struct, as in `Point { x: 1 }`", "this literal has no struct type")
		}
		return nil, nil, nil
	case path.Kind == syntax.Member && c.tree.Kind(path.A) == syntax.Ident:
		t, s = c.requiredType(path.A)
		return t, c.variantNamed(diagnostics.UnknownField, d.A, t), knownArguments(t, s)
	case path.Kind == syntax.Member:
		c.fail(diagnostics.UnknownType, d.A, "", "`%s` is not a struct or a variant", c.tree.Text(d.A))
		return nil, nil, nil
	}
	if t, s = c.requiredType(d.A); t.Kind != types.Struct {
		if !t.IsBroken() && t.Kind != types.Parameter {
			c.fail(diagnostics.NotAValue, d.A, "", "`%s` is not a struct", t)
		}
		return nil, nil, nil
	}
	if d.B == syntax.None {
		if s != nil && s.Kind == types.AliasSymbol && s.Has(types.Generic) {
			return t.Symbol.Type(), t.Symbol, nil
		}
		return t, t.Symbol, knownArguments(t, s)
	}
	known = c.resolver.ResolveAll(d.B)
	if s == nil || len(known) != len(s.TypeParams()) {
		c.wrongTypeArguments(diagnostics.TypeArgumentCount, d.A, c.tree.NameText(d.A), len(t.Args), len(known))
		return nil, nil, nil
	}
	c.checkBounds(d.A, s, known)
	return types.Instantiate(s, known), t.Symbol, known
}

// inferLiteral checks the known fields of a generic's literal, and returns the type that they make of it.
func (c *Checker) inferLiteral(n syntax.Node, generic *types.Type, s *types.Symbol, want *types.Type) *types.Type {
	var values []syntax.Node
	var patterns []*types.Type
	for _, init := range c.tree.List(c.tree.At(n).C) {
		if field := c.fieldNamed(generic, s, c.tree.At(init).A); field.Symbol != nil {
			values, patterns = append(values, c.tree.At(init).B), append(patterns, field.Type)
		}
	}
	args := make([]*types.Type, len(generic.Args))
	c.inferArguments(values, patterns, generic, want, args)
	if !c.settleArguments(n, generic.Symbol, args, undecided) {
		return types.Invalid
	}
	return types.Instantiate(generic.Symbol, args)
}
