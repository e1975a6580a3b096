package check

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// builtinDecorators gives the function of builtins.sfn that each one calls.
var builtinDecorators = map[string]string{"logExecution": "_log_entry", "logexecution": "_log_entry", "trace": "_trace_entry"}

func (c *Checker) decorator(n syntax.Node) {
	ident := c.tree.At(n).A
	name, s := c.tree.NameText(ident), c.lookup(ident)
	switch {
	case name == "decorator" || name == "tag" || name == "" || c.module.Role == types.EmbeddedRuntime:
	case s != nil && s.Has(types.Decorator):
		c.name(ident, s, s.Type())
		c.applyDecorator(n, s)
	case builtinDecorators[name] != "" && (s == nil || s.Module == c.module.Env().Prelude):
		finding := c.report(diagnostics.BuiltinDecorator, c.tree.At(c.fn.Node).A, "the built-in `@%s` is deprecated", name)
		finding.Hint = "import it from \"sfn/log\""
		if entry := c.builtin(builtinDecorators[name]); entry != nil {
			c.record(n, Call{Kind: StaticCall, Func: types.Func{Symbol: entry}, Type: entry.Type()})
		}
		c.need(n, nil, types.Effects{"io"})
	case s != nil:
		finding := c.report(diagnostics.NotADecorator, ident, "`%s` is not a decorator", name)
		finding.Hint = "mark its declaration `@decorator`"
		c.relateTo(finding, s, declaredHere)
	default:
		c.undefined(diagnostics.UnknownDecorator, ident, "decorator", func(s *types.Symbol) bool { return s.Has(types.Decorator) })
	}
}

func (c *Checker) applyDecorator(n syntax.Node, s *types.Symbol) {
	t := s.Type()
	for _, param := range t.Args {
		if !assignable(types.String, param) && !types.Identical(param, types.ArrayOf(types.String)) || s.Has(types.Generic|types.Async) {
			finding := c.report(diagnostics.NotADecorator, n, "`%s` cannot be called as a decorator", s.Header())
			finding.Hint = "a decorator takes its arguments as a `string[]` and the function's name as a `string`"
			c.relateTo(finding, s, declaredHere)
			return
		}
	}
	c.record(n, Call{Kind: StaticCall, Func: types.Func{Symbol: s}, Type: t})
	c.need(n, s, t.Effects)
}

// builtin returns a function that the compiler turns syntax into, or nil if there is no runtime.
func (c *Checker) builtin(name string) *types.Symbol {
	return c.module.Env().Builtins.Provided(name, types.ValueNames, c.observer())
}
