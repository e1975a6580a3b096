package check

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// foreignNames says what Sailfin writes for names that other languages have.
var foreignNames = map[string]string{
	"nil": "write `null`", "None": "write `null`", "undefined": "write `null`", "this": "write `self`, and make it the method's first parameter",
	"str": "write `string`", "Vec": "an array type is written `T[]`", "List": "an array type is written `T[]`",
	"Option": "an optional type is written `T?`", "len": "write `value.length`",
}

// undefined reports an Ident that names nothing of the kind that it should.
// suits says whether another symbol would do in its place.
func (c *Checker) undefined(code diagnostics.Code, n syntax.Node, kind string, suits func(*types.Symbol) bool) {
	name := c.tree.NameText(n)
	if name == "" || slices.ContainsFunc(c.skipped, func(line string) bool { return strings.Contains(line, name) }) || c.missesImport(name) {
		return // a syntax error or the import explains it
	}
	finding := c.report(code, n, "undefined %s `%s`", kind, name)
	finding.Hint = foreignNames[name]
	c.suggest(finding, n, c.inScope(name, code == diagnostics.UnknownType), suits)
}

// missesImport notes a use of a name whose import did not resolve. The import is then reported instead.
func (c *Checker) missesImport(name string) bool {
	if c.info != &c.root || !c.module.Imports(name) || c.module.Lookup(name, types.AllNames, c.observer()) != nil {
		return false
	}
	put(&c.missed, name, true)
	return true
}

// inScope yields the names of types, or else of values, that typed may have meant.
func (c *Checker) inScope(typed string, ofTypes bool) iter.Seq2[string, *types.Symbol] {
	return func(yield func(string, *types.Symbol) bool) {
		for name, s := range c.module.Visible(func(name string) bool { return slipCost(typed, name) >= 0 }) {
			if s.IsType() == ofTypes && !yield(name, s) {
				return
			}
		}
		if ofTypes {
			for name := range types.Primitives {
				yield(name, nil)
			}
			byName(c.resolver.Params)(yield)
			return
		}
		for _, hidden := range c.shadowed {
			s := c.meanings[hidden.name].local
			yield(s.Name, s)
		}
	}
}

func byName(symbols []*types.Symbol) iter.Seq2[string, *types.Symbol] {
	return func(yield func(string, *types.Symbol) bool) {
		for _, s := range symbols {
			if !yield(s.Name, s) {
				return
			}
		}
	}
}

// suggest names the candidate that is spelt most like an Ident. It is also a fix, if it suits and no other is as near.
func (c *Checker) suggest(finding *diagnostics.Diagnostic, n syntax.Node, candidates iter.Seq2[string, *types.Symbol], suits func(*types.Symbol) bool) {
	const longestName = 100
	typed := c.tree.NameText(n)
	if finding == &c.discarded || c.info != &c.root || len(c.found) > syntax.MaxDiagnostics || len(typed) > longestName {
		return
	}
	best, bestCost, bestSuits, tied := "", 0, false, false
	for name, s := range candidates {
		cost := slipCost(typed, name)
		if cost < 0 || name == best {
			continue
		}
		fits := s == nil || suits == nil || suits(s)
		if !fits && 4*cost > len(typed) {
			continue
		} else if !fits {
			cost += reach(typed) + 1
		}
		if best == "" || cost < bestCost {
			best, bestCost, bestSuits, tied = name, cost, fits, false
		} else if cost == bestCost {
			best, tied = min(best, name), true
		}
	}
	if best == "" {
		return
	}
	finding.Hint = "did you mean `" + best + "`?"
	if bestSuits && !tied {
		offer(finding, "Change to `"+best+"`", diagnostics.Edit{Span: c.tree.Span(n), Text: strings.Clone(best)})
	}
}

// holding returns the test for a variable or field whose value can be used as want.
func (c *Checker) holding(want *types.Type) func(*types.Symbol) bool {
	return func(s *types.Symbol) bool {
		if s.Kind == types.NamespaceSymbol || s.IsFunction() {
			return want != nil && want.Kind == types.Function && assignable(s.Type(), want)
		}
		return want == nil || assignable(c.typeOf(s), want)
	}
}

// taking returns the test for a function that can be called with the arguments, after any receiver.
// Only those that have been checked are judged by type.
func (c *Checker) taking(arguments []syntax.Node) func(*types.Symbol) bool {
	return func(s *types.Symbol) bool {
		if !s.IsFunction() && !s.IsLocal() || s.Type().Kind != types.Function {
			return false
		}
		params, optional := s.Type().Args, 0
		if s.IsFunction() {
			optional = len(params) - s.RequiredParams()
		}
		if s.Has(types.HasReceiver) {
			params = params[1:]
		}
		if len(arguments) > len(params) || len(arguments) < len(params)-optional {
			return false
		}
		for i, argument := range arguments {
			if t := c.info.TypeOf(argument); t != nil && !t.IsBroken() && !s.Has(types.Generic|types.Prints) && !assignable(t, params[i]) {
				return false
			}
		}
		return true
	}
}

// reach is how many letters a slip may change.
func reach(typed string) int { return min((len(typed)+2)/3, 2) }

// slipCost is the number of letters, case aside, that typed has wrong if it meant name, or -1 if it cannot have.
func slipCost(typed, name string) int {
	if name == typed || max(len(name)-len(typed), len(typed)-len(name)) > reach(typed) {
		return -1
	}
	cost := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name))
	if cost > reach(typed) || cost >= len(typed) {
		return -1
	}
	return cost
}
