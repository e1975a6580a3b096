package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// unknown stands, in a wanted type, for a type argument that is still to be inferred. No expression has it.
var unknown = types.NewAny()

func isOpen(t *types.Type) bool { return mentions(t, unknown) }

// mentions reports whether t is, or is made from, the very object part.
func mentions(t, part *types.Type) bool {
	return t == part || t.Elem != nil && mentions(t.Elem, part) ||
		slices.ContainsFunc(t.Args, func(arg *types.Type) bool { return mentions(arg, part) })
}

// inferFromWanted fills in the type arguments that make pattern the type that is wanted.
func inferFromWanted(pattern, want *types.Type, args []*types.Type) {
	if want == nil || want.Kind == types.AnyKind || want.Kind == types.VoidKind {
		return
	}
	if pattern.Symbol != nil && pattern.Kind != types.Parameter && !want.IsBroken() {
		if want = instanceIn(want, pattern.Symbol); want == nil {
			return
		}
	}
	types.Infer(pattern, want, args)
	for i, arg := range args {
		if arg != nil && isOpen(arg) {
			args[i] = nil
		}
	}
}

// inferArguments checks values against patterns, and fills in the type arguments that they and the wanted result imply.
func (c *Checker) inferArguments(values []syntax.Node, patterns []*types.Type, result, want *types.Type, args []*types.Type) {
	// A bare T may be converted afterwards, so the values come first. Any other result has to match.
	if result.Required().Kind != types.Parameter {
		inferFromWanted(result, want, args)
	}
	guesses := make([]*types.Type, len(args))
	for turn := ownType; turn <= lambdaType; turn++ {
		if turn == literalType {
			c.inferFromAnnotations(values, patterns, args)
		}
		for i, value := range values {
			if c.turnOf(value) != turn {
				continue
			}
			if copy(guesses, args); turn > ownType && !becomesText(result, want) {
				inferFromWanted(result, want, guesses)
			}
			for k := range guesses {
				if guesses[k] == nil {
					guesses[k] = unknown
				}
			}
			t := c.valueOf(value, types.Substitute(patterns[i], guesses))
			c.info.fact(value).typ = t // a void value has become a mistake
			if t.Elem != undecided || c.tree.Kind(value) != syntax.ArrayLit {
				types.Infer(patterns[i], t, args)
			}
		}
	}
	inferFromWanted(result, want, args)
	// An empty array could wait for its type, since it has no parts.
	for i, value := range values {
		if d := c.tree.At(value); d.Kind == syntax.ArrayLit && d.A == syntax.None {
			types.Infer(patterns[i], c.info.TypeOf(value), args)
			c.expr(value, types.Substitute(patterns[i], args))
		}
	}
}

// inferFromAnnotations lets the types that lambdas spell out decide before a literal does, as in `reduce(0, fn(a, b) -> float ...)`.
func (c *Checker) inferFromAnnotations(values []syntax.Node, patterns []*types.Type, args []*types.Type) {
	infer := func(pattern *types.Type, annotation syntax.Node) {
		if annotation != syntax.None {
			types.Infer(pattern, c.resolver.Resolve(annotation), args)
		}
	}
	wasQuiet := c.quiet
	c.quiet = true // the lambda's own check reports them
	for i, value := range values {
		d, pattern := c.tree.At(value), functionIn(patterns[i])
		if d.Kind != syntax.Lambda || pattern == nil {
			continue
		}
		signature := c.tree.At(d.B)
		infer(pattern.Elem, signature.C)
		for k, param := range c.tree.List(signature.B) {
			if k < len(pattern.Args) {
				infer(pattern.Args[k], c.tree.At(param).B)
			}
		}
	}
	c.quiet = wasQuiet
}

// becomesText reports whether a bare T is wanted as a string, which says nothing about T where any value converts.
func becomesText(result, want *types.Type) bool {
	return result.Kind == types.Parameter && want != nil && want.Kind == types.StringKind
}

// The order in which values are checked: those that depend on their context come later.
const (
	ownType = iota
	literalType
	lambdaType
)

func (c *Checker) turnOf(n syntax.Node) int {
	switch d := c.tree.At(c.tree.Unparen(n)); d.Kind {
	case syntax.Lambda:
		return lambdaType
	case syntax.Ident:
		if s := c.lookup(c.tree.Unparen(n)); s != nil && s.IsFunction() {
			return lambdaType
		}
	case syntax.IntLit, syntax.FloatLit, syntax.ArrayLit, syntax.StructLit:
		return literalType
	case syntax.Unary:
		return c.turnOf(d.A)
	}
	return ownType
}

// inferCall checks the arguments of a generic function, and makes call that of its instance.
func (c *Checker) inferCall(d *syntax.Data, call *Call, want *types.Type) (ok bool) {
	s, pattern, arguments := call.Func.Symbol, call.Type, c.tree.List(d.C)
	args := make([]*types.Type, len(s.TypeParams()))
	copy(args, call.Func.Args)
	if d.B != syntax.None {
		explicit := c.resolver.ResolveAll(d.B)
		if len(explicit) != len(args) {
			c.wrongTypeArguments(diagnostics.TypeArgumentCount, d.A, s.Name, len(args), len(explicit))
			c.badCall(arguments)
			return false
		}
		args = explicit
	}
	params := pattern.Args
	if call.Receiver != syntax.None {
		types.Infer(params[0], c.info.TargetOf(call.Receiver), args)
		params = params[1:]
	}
	if s.Has(types.Async) {
		want = nil
	}
	c.inferArguments(arguments, params, pattern.Elem, want, args)
	var fallback *types.Type
	if isChannel(pattern.Elem) && s.Module.Role == types.EmbeddedRuntime ||
		slices.ContainsFunc(arguments, func(n syntax.Node) bool { return c.info.TypeOf(n).Kind == types.NullKind }) {
		fallback = types.Any
	}
	if !c.settleArguments(d.A, s, args, fallback) {
		return false
	}
	call.Func.Args = args
	call.Type = call.Func.Type()
	return true
}

// settleArguments reports type arguments that are missing, too large or out of bounds. A fallback stands in for missing ones.
func (c *Checker) settleArguments(n syntax.Node, generic *types.Symbol, args []*types.Type, fallback *types.Type) (ok bool) {
	if slices.ContainsFunc(args, func(t *types.Type) bool { return t != nil && t.IsBroken() }) {
		return false
	}
	for i, arg := range args {
		switch {
		case arg == nil && fallback == nil:
			c.fail(diagnostics.UninferredTypeArgument, n, "annotate the variable that takes the result",
				"cannot infer the type argument `%s` of `%s`", generic.TypeParams()[i].Name, generic.QualifiedName())
			return false
		case arg == nil:
			args[i] = fallback
		case arg.Depth() > types.MaxGenericDepth || arg.Parts() > types.MaxTypeParts:
			c.tooDeep(n, generic)
			return false
		}
	}
	return c.checkBounds(n, generic, args)
}
