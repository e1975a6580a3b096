package check

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// capabilities returns the effects that the capsule allows the declaration being checked. None means all.
func (c *Checker) capabilities() types.Effects {
	if c.owner != nil && c.owner.Kind == types.TestSymbol {
		return c.module.Env().TestCapabilities
	}
	return c.module.Env().Capabilities
}

// declaredEffects checks the list of a Signature.
func (c *Checker) declaredEffects(signature syntax.Node) {
	allowed := c.capabilities()
	for _, n := range c.tree.List(c.tree.At(c.tree.EffectList(signature)).A) {
		switch name := c.tree.NameText(n); {
		case name == types.Pure:
		case !types.IsEffect(name):
			finding := c.report(diagnostics.UnknownEffect, n, "unknown effect `%s`", name)
			finding.Hint = "an effect is `" + strings.Join(types.EffectRoots, "`, `") + "`, or refines one, as `io.fs` does"
		case len(allowed) > 0 && !allowed.Covers(name):
			c.fail(diagnostics.EffectOutsideCapsule, n, "add it to `required` under `[capabilities]` in capsule.toml",
				"the capsule may use %s, which does not cover `%s`", allowed, name)
		}
	}
}

// need charges effects to the function around n. A lambda's also count against the function that it is written in.
func (c *Checker) need(n syntax.Node, callee *types.Symbol, effects types.Effects) {
	if len(effects) == 0 || c.quiet {
		return
	}
	f := c.fn.Function
	for ; f != nil; f = f.Parent {
		for _, effect := range effects {
			if !slices.ContainsFunc(f.Uses, func(use EffectUse) bool { return use.Effect == effect }) {
				f.Uses = append(f.Uses, EffectUse{effect, n, callee})
			}
		}
		if f.Func.Symbol.Kind != types.LambdaSymbol {
			return
		}
	}
	if c.fn.Function == nil {
		finding := c.report(diagnostics.ToleratedEffect, n, "this needs %s, and runs at start-up, where no function declares it", effects)
		finding.Hint = "compute the value in `main`"
	}
}

// needCall is need for a call of a named function.
func (c *Checker) needCall(n syntax.Node, callee *types.Symbol, effects types.Effects) {
	if callee == nil || callee.Name != "monotonic_millis" || callee.Module != c.module.Env().Prelude || c.module.Imports(callee.Name) {
		c.need(n, callee, effects)
		return
	}
	// Sailfin's own checker overlooks this builtin unless it is imported, and real code relies on that.
	f := c.fn.Function
	for f != nil && f.Func.Symbol.Kind == types.LambdaSymbol {
		f = f.Parent
	}
	if f == nil || len(f.Type.Effects.Missing(effects)) == 0 {
		c.need(n, callee, effects)
		return
	}
	c.report(diagnostics.ToleratedEffect, n, "`%s` calls `%s`, which needs %s", f.Func.Symbol.Name, callee.Name, effects).Hint = "declare the effect"
}

func (f *Function) needs() (effects types.Effects) {
	for _, use := range f.Uses {
		effects = effects.With(use.Effect)
	}
	return effects
}

// requireEffects reports, once, all that the innermost function needs and does not declare.
func (c *Checker) requireEffects(d *syntax.Data) {
	var missing types.Effects
	var causes []EffectUse
	code := diagnostics.MissingEffect
	for _, use := range c.fn.Uses {
		if c.fn.Type.Effects.Covers(use.Effect) {
			continue
		}
		missing, causes = missing.With(use.Effect), append(causes, use)
		if c.tree.Kind(use.Node) == syntax.Decorator || c.isImported(use.Callee) {
			code = diagnostics.MissingImportedEffect
		}
	}
	if len(missing) == 0 || c.hasUnknownEffect(d.B) {
		return
	}
	slices.SortStableFunc(causes, func(a, b EffectUse) int { return int(c.tree.At(a.Node).Start) - int(c.tree.At(b.Node).Start) })
	at, name := causes[0].Node, "`"+c.fn.Func.Symbol.Name+"`"
	if c.tree.Kind(at) == syntax.Decorator {
		at = d.A
	}
	if d.Kind == syntax.Test {
		name = "this test"
	}
	need := "needs"
	if causes[0].Node != causes[len(causes)-1].Node {
		need = "and later calls need"
	}
	finding := c.report(code, at, "%s does not declare %s, which `%s` %s", name, missing, c.calleeText(causes[0].Node), need)
	for i, cause := range causes {
		if i > 0 && cause.Node != causes[i-1].Node {
			c.relate(finding, cause.Node, "and this needs `"+cause.Effect+"`")
		}
		if cause.Callee != nil {
			c.relateTo(finding, cause.Callee, "`"+cause.Callee.Name+"` declares `"+cause.Effect+"` here")
		}
	}
	c.offerEffects(finding, d.B, missing)
}

func (c *Checker) calleeText(n syntax.Node) string {
	switch d := c.tree.At(n); {
	case d.Kind == syntax.Decorator:
		return "@" + c.tree.NameText(d.A)
	case d.Kind == syntax.Ident || d.Kind == syntax.Member && c.tree.Kind(d.A) == syntax.Ident:
		return c.tree.Text(n)
	case d.Kind == syntax.Member:
		return c.tree.NameText(d.B)
	}
	return "this call"
}

func (c *Checker) isImported(s *types.Symbol) bool {
	return s != nil && s.Module != c.module && s.Module.Role != types.EmbeddedRuntime && s.Module != c.module.Env().Prelude
}

// hasUnknownEffect reports whether a Signature's list has a mistake, which may be the very effect that seems missing.
func (c *Checker) hasUnknownEffect(signature syntax.Node) bool {
	return slices.ContainsFunc(c.tree.List(c.tree.At(c.tree.EffectList(signature)).A), func(n syntax.Node) bool {
		return c.tree.NameText(n) != types.Pure && !types.IsEffect(c.tree.NameText(n))
	})
}

func (c *Checker) offerEffects(finding *diagnostics.Diagnostic, signature syntax.Node, missing types.Effects) {
	merged := c.fn.Type.Effects
	for _, effect := range missing {
		merged = merged.With(effect)
	}
	finding.Hint = "declare " + merged.String()
	if allowed := c.capabilities(); len(allowed) > 0 && len(allowed.Missing(missing)) > 0 {
		finding.Hint += ", and allow it under `[capabilities]` in capsule.toml"
		return
	}
	edit := insertion(c.tree.At(signature).End, " "+merged.String())
	if list := c.tree.EffectList(signature); list != syntax.None {
		edit = diagnostics.Edit{Span: c.tree.Span(list), Text: merged.String()}
	}
	offer(finding, "Declare "+missing.String(), edit)
}

// requireValueEffects reports a function value, at n, that has effects which its new type hides.
// A named function's are an error, and so are those of a closure that leaves the function which was charged for them.
func (c *Checker) requireValueEffects(n syntax.Node, from, to *types.Type, use use) {
	hidden := to.Effects.Missing(from.Effects)
	s := c.info.SymbolOf(c.tree.Unparen(n))
	code := diagnostics.ToleratedEffect
	switch named := s != nil && s.IsFunction(); {
	case len(hidden) == 0:
		return
	case use.callee != nil && use.callee.Module.Role == types.EmbeddedRuntime: // `map` and its kin call it on the caller's behalf
		c.need(n, s, hidden)
		return
	case named || use.leaves:
		code = diagnostics.FunctionMismatch
	case use.callee != nil && len(use.callee.Type().Effects.Missing(hidden)) == 0:
		return
	}
	finding := c.report(code, n, "this function needs %s, which the type `%s` does not declare", hidden, to)
	finding.Hint = "add the effect to that type, as in `" + types.FunctionOf(to.Args, to.Elem, append(hidden, to.Effects...)).String() + "`"
}

// requireMethodEffects reports a struct whose methods have effects that calls through an interface would hide.
func (c *Checker) requireMethodEffects(n syntax.Node, t, wanted *types.Type) {
	for _, method := range wanted.Symbol.Methods() {
		own := t.Implementation(method).Symbol
		if own == nil {
			continue
		}
		if hidden := method.Type().Effects.Missing(own.Type().Effects); len(hidden) > 0 {
			finding := c.report(diagnostics.ToleratedEffect, n, "`%s` needs %s, which `%s` does not declare", own.QualifiedName(), hidden, method.QualifiedName())
			c.relateTo(finding, method, "calls through the interface are checked against this")
			return
		}
	}
}
