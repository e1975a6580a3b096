package check

import (
	"cmp"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A use is where a value goes, as far as that changes what may be converted or how a mismatch is reported.
type use struct {
	code      diagnostics.Code // of a mismatch, if not the usual one
	callee    *types.Symbol    // of an argument
	leaves    bool             // the value outlives the function
	truncates bool             // a float may become an integer, with a warning
}

func (c *Checker) setTarget(n syntax.Node, t *types.Type) {
	if about := c.info.fact(n); about.typ != t {
		about.target = t
	} else {
		about.target = nil
	}
}

// convert uses a checked expression of type from as a to, or reports that it cannot be.
func (c *Checker) convert(n syntax.Node, from, to *types.Type, use use) {
	switch {
	case from == to:
	case assignable(from, to):
		c.setTarget(n, to)
		c.noteConversion(n, from, to, use)
	case use.truncates && from.Kind == types.FloatKind && to.Kind == types.IntKind:
		c.setTarget(n, to)
		c.offerCast(c.report(diagnostics.ImplicitTruncation, n, "this `%s` loses its fraction as it becomes `%s`", from, to), n, to)
	default:
		c.mismatch(n, from, to, use)
	}
}

// noteConversion makes the checks and instances that an allowed conversion brings with it.
func (c *Checker) noteConversion(n syntax.Node, from, to *types.Type, use use) {
	if from.Kind == types.Optional && !canBeNull(to) && to.Kind != types.AnyKind && !to.IsBroken() && to.Kind != types.Parameter {
		c.requireNullTest(n, from)
	}
	switch from = from.Required(); from.Kind {
	case types.Struct:
		if wanted := kindIn(to, types.Interface); wanted != nil && satisfies(from, wanted) {
			c.convertToInterface(n, from, wanted)
		}
	case types.Function:
		if wanted := functionIn(to); wanted != nil {
			c.requireValueEffects(n, from, wanted, use)
		}
	case types.Union:
		for _, member := range from.Args {
			c.noteConversion(n, member, to, use)
		}
	}
}

func (c *Checker) mismatch(n syntax.Node, from, to *types.Type, use use) {
	code := cmp.Or(use.code, diagnostics.TypeMismatch)
	if s := c.info.SymbolOf(n); s != nil && s.IsFunction() && c.tree.Kind(n) != syntax.Call {
		code = diagnostics.FunctionMismatch
	}
	finding := c.report(code, n, "expected `%s`, found `%s`", to, from)
	switch wanted := to.Required(); {
	case from.Kind == types.Struct && wanted.Kind == types.Interface:
		method, problem := unmet(from, wanted)
		finding.Hint = problem
		c.relateTo(finding, method, "the interface declares it here")
	case from.Kind == types.NullKind:
		finding.Hint = "only an optional type, such as `" + types.OptionalOf(to).String() + "`, can be null"
	case wanted.Kind == types.BoolKind && from.IsNumber():
		finding.Hint = "compare it, as in `x != 0`"
	case from.Symbol != nil && wanted.Symbol != nil && from.Symbol != wanted.Symbol && from.Symbol.Name == wanted.Symbol.Name:
		c.relateTo(finding, wanted.Symbol, "the expected type is declared here")
		c.relateTo(finding, from.Symbol, "and the other one here")
	case (from.IsNumber() || from.Kind == types.BoolKind) && (wanted.IsNumber() || wanted.Kind == types.StringKind):
		c.offerCast(finding, n, wanted)
	}
	c.relateTo(finding, use.callee, "the function is declared here")
}

// assignable reports whether a from may be used as a to with no cast. A generic's instances decide for its type parameters.
func assignable(from, to *types.Type) bool {
	switch {
	case types.Identical(from, to) || from.IsBroken() || to.IsBroken() || twins(from, to):
		return true
	case from.Kind == types.Parameter || to.Kind == types.Parameter || to.Kind == types.AnyKind:
		return true
	case from.Kind == types.AnyKind:
		return to.Kind != types.VoidKind
	case from.Kind == types.Union:
		fits := func(member *types.Type) bool { return assignable(member, to) }
		if to.Kind == types.Union {
			return !slices.ContainsFunc(from.Args, func(member *types.Type) bool { return member.Kind != types.NullKind && !fits(member) })
		}
		return slices.ContainsFunc(from.Args, fits)
	case from.Kind == types.Optional:
		return assignable(from.Elem, to)
	case to.Kind == types.Union:
		return UnionMember(from, to) >= 0
	case from.Kind == types.NullKind:
		return canBeNull(to)
	case to.Kind == types.Optional:
		return assignable(from, to.Elem)
	}
	switch plainConversion(from, to) {
	case Numeric:
		return from.Kind == types.IntKind || from.Kind == to.Kind
	case Same, Dereference:
		return true
	case ToInterface:
		return satisfies(from, to)
	case StringBytes:
		return isBytes(to)
	case AddressOf:
		return from.Kind == types.Struct && (to.Elem.Symbol == from.Symbol || to.Elem.String() == from.Symbol.Name)
	}
	return to.Kind == types.StringKind && isBytes(from)
}

// isBytes reports whether t can point to a C string.
func isBytes(t *types.Type) bool {
	return t.Kind == types.Pointer && (t.Elem.Bits == 8 || t.Elem.Kind == types.VoidKind)
}

// castable reports whether `as` converts a from that is not assignable.
func castable(from, to *types.Type) bool {
	if to.Kind == types.StringKind {
		return hasTextForm(from) || from.Kind == types.Pointer
	}
	switch plainConversion(from.Required(), to) {
	case NoConversion, ToInterface:
		return from.Kind == types.NullKind && to.Kind == types.IntKind
	case FromInterface:
		return satisfies(to, from.Required())
	case StringBytes:
		// `text as int` reads as parsing, which it is not; an address is spelt with its width.
		return to.Kind == types.Pointer || to.Bits == 64 && to != types.Int
	}
	return true
}

func hasTextForm(t *types.Type) bool {
	switch t.Kind {
	case types.Array, types.Optional:
		return hasTextForm(t.Elem)
	case types.Pointer:
		return isBytes(t)
	}
	return t.Kind <= types.AnyKind || t.Kind == types.Union || t.Kind == types.Parameter
}

// expectText checks an expression that is shown as text. code is for a struct or enum, which has no text form.
func (c *Checker) expectText(n syntax.Node, code diagnostics.Code) {
	c.convertToText(n, c.valueOf(n, types.String), code)
}

func (c *Checker) convertToText(n syntax.Node, t *types.Type, code diagnostics.Code) {
	if hasTextForm(t) {
		c.setTarget(n, types.String)
		return
	}
	hint := ""
	switch t.Required().Kind {
	case types.Struct:
		hint = "use its fields"
	case types.Enum:
		hint = "`.variant` gives its name"
	case types.Function, types.Pointer, types.Interface:
		if code == diagnostics.NoTextForm {
			code = diagnostics.InterpolatedNoText
		}
	}
	c.fail(code, n, hint, "`%s` has no text form", t)
}
