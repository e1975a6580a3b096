package check

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// match takes arms that all leave for a statement that leaves: if none fits at the end of a function, that panics.
func (c *Checker) match(n syntax.Node, d *syntax.Data) (completes bool) {
	t, arms, wasQuiet := c.valueOf(d.A, nil), c.tree.List(d.B), c.quiet
	c.noteNullTest(d.A)
	reported := len(c.found)
	for _, node := range arms {
		arm, mark := c.tree.At(node), c.openScope()
		c.quiet = wasQuiet || arm.Has(syntax.Broken)
		c.pattern(arm.A, t)
		c.guards = append(c.guards, guard{test: arm.A, subject: d.A, holds: true})
		if arm.B != syntax.None {
			c.expect(arm.B, types.Bool)
			c.assume(arm.B, true)
		}
		completes = c.statement(arm.C) || completes
		c.closeScope(mark)
	}
	if c.quiet = wasQuiet; t.Required().Kind == types.Enum && !slices.ContainsFunc(c.found[reported:], isPatternError) {
		c.requireEveryVariant(n, t.Required(), completes)
	}
	return completes || len(arms) == 0
}

func isPatternError(finding diagnostics.Diagnostic) bool {
	return finding.Code == diagnostics.BadPattern || finding.Code == diagnostics.UnknownType
}

func (c *Checker) pattern(n syntax.Node, subject *types.Type) {
	switch d := c.tree.At(n); d.Kind {
	case syntax.WildcardPattern:
		c.info.fact(n).typ = subject
	case syntax.PathPattern:
		c.pathPattern(n, d, subject)
	case syntax.NullLit:
		c.expr(n, nil)
	default:
		if t := c.expr(n, subject.Required()); !mayHold(subject, t) {
			c.report(diagnostics.BadPattern, n, "this pattern is `%s`, but the value is `%s`", t, subject)
		}
	}
}

// mayHold reports whether a value of type subject can turn out to be a t.
func mayHold(subject, t *types.Type) bool {
	switch subject = subject.Required(); {
	case subject.IsBroken() || t.IsBroken() || subject.IsGeneric() || subject.Kind == types.AnyKind:
		return true
	case subject.Kind == types.Union:
		return slices.ContainsFunc(subject.Args, func(member *types.Type) bool { return mayHold(member, t) })
	case subject.Kind == types.Interface:
		return satisfies(t, subject)
	}
	return types.Identical(subject, t) || twins(subject, t) || subject.Kind == t.Kind && t.IsNumber()
}

// variantOf returns the enum that subject is or may hold, and its variant of an Ident's name, or nils.
func (c *Checker) variantOf(subject *types.Type, name syntax.Node) (*types.Type, *types.Symbol) {
	if enum := kindIn(subject, types.Enum); enum != nil {
		if variant := enum.Symbol.Member(c.tree.NameText(name)); variant != nil {
			c.name(name, variant, enum)
			return enum, variant
		}
	}
	return nil, nil
}

func (c *Checker) pathPattern(n syntax.Node, d *syntax.Data, subject *types.Type) {
	t, s := c.patternPath(d, subject)
	if t == nil {
		c.name(n, c.declareLocal(types.LocalSymbol, d.A, d.A, subject), subject)
		c.noteNullTest(d.A)
		return
	}
	if !mayHold(subject, t) {
		t = c.fail(diagnostics.BadPattern, d.A, "", "this pattern is `%s`, but the value is `%s`", t, subject)
	}
	c.name(n, s, t)
	for _, node := range c.tree.List(d.B) {
		field, part := c.tree.At(node), types.Invalid
		if !t.IsBroken() && t.Kind != types.Parameter {
			if known := c.fieldNamed(t, s, field.A); known.Symbol != nil {
				part = known.Type
			} else {
				c.unknownMember(diagnostics.BadPattern, field.A, s, "field", func(*types.Symbol) bool { return field.B != syntax.None })
			}
		}
		if field.B != syntax.None {
			c.pattern(field.B, part)
		} else {
			c.declareLocal(types.LocalSymbol, field.A, field.A, part)
		}
	}
}

// patternPath returns the type that a pattern tests for, with its struct or variant. It is nil if the pattern binds a name.
func (c *Checker) patternPath(d *syntax.Data, subject *types.Type) (*types.Type, *types.Symbol) {
	if path := c.tree.At(d.A); path.Kind == syntax.Member {
		t := c.ofSubject(subject, path.A)
		variant := c.variantNamed(diagnostics.BadPattern, d.A, t)
		if variant == nil {
			return types.Invalid, nil
		}
		return t, variant
	}
	if enum, variant := c.variantOf(subject, d.A); variant != nil {
		return enum, variant
	}
	name := c.tree.NameText(d.A)
	if t, _ := c.namedType(d.A); t == nil && !d.Has(syntax.Braced) {
		enum := kindIn(subject, types.Enum)
		if enum == nil || !types.IsOpaqueName(name) {
			return nil, nil
		}
		// A capital letter means a variant. As a binding, a misspelt one would swallow every value.
		c.unknownMember(diagnostics.BadPattern, d.A, enum.Symbol, "variant", nil)
		return types.Invalid, nil
	}
	t := c.ofSubject(subject, d.A)
	if t.Symbol == nil && !t.IsBroken() {
		return t, primitivePattern
	}
	return t, t.Symbol
}

// primitivePattern stands for a built-in type, such as `int`, that a pattern names.
var primitivePattern = &types.Symbol{Kind: types.AliasSymbol}

// ofSubject resolves a type's name in a pattern. A generic takes its arguments from the subject.
func (c *Checker) ofSubject(subject *types.Type, name syntax.Node) *types.Type {
	t, s := c.requiredType(name)
	if t.Symbol != s || s == nil || len(t.Args) == 0 {
		return t
	}
	if held := instanceIn(subject, s); held != nil {
		return held
	}
	if subject.IsBroken() || subject.Kind == types.Parameter {
		return types.Invalid
	}
	return c.fail(diagnostics.BadPattern, name, "", "this pattern is `%s`, but the value is `%s`", s.Name, subject)
}

// instanceIn returns the type that t is or may hold, if the symbol declares it. Otherwise it returns nil.
func instanceIn(t *types.Type, s *types.Symbol) *types.Type {
	if t = t.Required(); t.Symbol == s {
		return t
	}
	if t.Kind == types.Union {
		if i := slices.IndexFunc(t.Args, func(member *types.Type) bool { return member.Symbol == s }); i >= 0 {
			return t.Args[i]
		}
	}
	return nil
}

func (c *Checker) is(n syntax.Node, d *syntax.Data) *types.Type {
	subject, tested := c.valueOf(d.A, nil), c.tree.At(d.B)
	c.noteNullTest(d.A)
	if enum, variant := c.variantOf(subject, tested.A); variant != nil {
		c.name(d.B, variant, enum)
		c.info.fact(n).symbol = variant
	} else if !subject.IsBroken() { // else the name may be a variant of a type that is unknown
		t := c.resolver.Resolve(d.B)
		if c.info.fact(n).symbol = t.Symbol; t.Kind == types.Interface && hidesItsStruct(subject.Required(), t) {
			c.fail(diagnostics.BadCast, n, "test for a struct instead", "cannot test `%s` against the interface `%s`", subject, t)
		}
	}
	return types.Bool
}

// hidesItsStruct reports whether a t may hold a struct whose methods are known neither now nor at run time.
func hidesItsStruct(t, wanted *types.Type) bool {
	if t.Kind == types.Union {
		return slices.ContainsFunc(t.Args, func(member *types.Type) bool { return hidesItsStruct(member, wanted) })
	}
	return t.Kind == types.AnyKind || t.Kind == types.Interface && !types.Identical(t, wanted)
}

func (c *Checker) requireEveryVariant(n syntax.Node, enum *types.Type, completes bool) {
	d := c.tree.At(n)
	covered, qualifier := make([]bool, len(enum.Variants())), ""
	for _, node := range c.tree.List(d.B) {
		arm := c.tree.At(node)
		pattern, s := c.tree.At(arm.A), c.info.SymbolOf(arm.A)
		switch {
		case arm.Has(syntax.Broken) || arm.End == d.End: // or the `match` is not closed
			return
		case pattern.Kind == syntax.NullLit || arm.B != syntax.None:
		case s == nil || s.Owner != enum.Symbol:
			return
		default:
			if covered[s.Index] = true; c.tree.Kind(pattern.A) == syntax.Member {
				qualifier = c.tree.NameText(c.tree.At(pattern.A).A) + "."
			}
		}
	}
	var missing []string
	for i, variant := range enum.Variants() {
		if !covered[i] {
			missing = append(missing, qualifier+variant.Symbol.Name)
		}
	}
	if len(missing) == 0 {
		return
	}
	const shown = 5
	list := "`" + strings.Join(missing[:min(len(missing), shown)], "`, `") + "`"
	if len(missing) > shown {
		list += " and " + counted(len(missing)-shown, "other")
	}
	finding := c.reportAt(diagnostics.MissingMatchArms, diagnostics.Span{Start: d.Start, End: c.tree.At(d.A).End}, "this `match` has no arm for %s", list)
	finding.Hint = "add the arms, or `_ => {}`"
	c.offerArms(finding, d, missing, completes)
}

// offerArms adds arms before a match's closing brace. If the others all leave, the new ones must too, so they throw.
func (c *Checker) offerArms(finding *diagnostics.Diagnostic, d *syntax.Data, missing []string, completes bool) {
	src, arms := c.tree.Source, c.tree.List(d.B)
	end := uint32(len(strings.TrimRight(src[:d.End-1], " \t\r\n")))
	lead, text := " ", ""
	var edits []diagnostics.Edit
	if len(arms) > 0 {
		last := c.tree.At(arms[len(arms)-1])
		if strings.ContainsAny(src[last.End:d.End], "\r\n") {
			lead = syntax.LineBreak(src) + syntax.Indentation(src, last.Start)
		}
		if c.tree.Kind(last.C) != syntax.Block && !strings.ContainsAny(src[last.End:last.End+1], ",;") {
			if text = ","; last.End != end {
				edits, text = append(edits, insertion(last.End, ",")), ""
			}
		}
	}
	for _, variant := range missing {
		body := "{}"
		if !completes && len(arms) > 0 && !c.fn.throwLeavesRoutine {
			body = `{ throw "unhandled ` + variant + `"; }`
		}
		text += lead + variant + " => " + body + ","
	}
	offer(finding, "Add the missing arms", append(edits, insertion(end, text))...)
}
