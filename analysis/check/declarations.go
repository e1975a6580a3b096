package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) topLevel(n syntax.Node, s *types.Symbol) {
	d := c.tree.At(n)
	c.quiet, c.declaration = d.Has(syntax.Broken), declaration{owner: s}
	c.within(s, nil)
	c.info.fact(n).symbol = s
	c.requireUnique(d, s)
	switch d.Kind {
	case syntax.Fn, syntax.Test:
		c.declaredFunction(n, types.Func{Symbol: s})
		if d.Kind == syntax.Fn && s.Name == "main" {
			c.entryPoint(d, s)
		}
	case syntax.ExternFn:
		c.externFunction(d, s)
	case syntax.ExternVar:
		c.externVariable(d, s)
	case syntax.Let:
		c.globalVariable(d, s)
	default:
		c.typeDeclaration(n, s)
	}
}

// requireUnique reports a top-level name, or a test's title, that an earlier declaration has.
func (c *Checker) requireUnique(d *syntax.Data, s *types.Symbol) {
	first := s
	if d.Kind != syntax.Test {
		for _, space := range [...]types.Space{types.ValueNames, types.TypeNames} {
			if other := c.module.Own(s.Name, space); other != nil && other.Node < first.Node {
				first = other
			}
		}
	} else if !d.Has(syntax.Hook) {
		if c.titles == nil {
			for _, test := range slices.Backward(c.module.Decls()) {
				if test != nil && test.Kind == types.TestSymbol && !test.Tree().At(test.Node).Has(syntax.Hook) {
					put(&c.titles, test.Name, test)
				}
			}
		}
		first = c.titles[s.Name]
	}
	if first != s {
		c.duplicate(d.A, first)
	}
}

func (c *Checker) duplicate(name syntax.Node, first *types.Symbol) {
	if first.Name != "" {
		c.relateTo(c.report(diagnostics.DuplicateName, name, "`%s` is declared twice", first.Name), first, "first declared here")
	}
}

func (c *Checker) entryPoint(d *syntax.Data, s *types.Symbol) {
	const hint = "write `fn main()` or `fn main(argv: string[])`"
	signature, t := c.tree.At(d.B), s.Type()
	params := c.tree.List(signature.B)
	switch {
	case signature.Has(syntax.Broken):
	case len(params) > 1:
		c.fail(diagnostics.MainParameterCount, params[1], hint, "`main` takes at most one parameter")
	case len(params) == 1 && !t.Args[0].IsBroken() && !types.Identical(t.Args[0], types.ArrayOf(types.String)):
		c.fail(diagnostics.MainParameterType, params[0], hint, "the parameter of `main` must be a `string[]`")
	}
}

func (c *Checker) typeDeclaration(n syntax.Node, s *types.Symbol) {
	d := c.tree.At(n)
	c.name(d.A, s, s.Type())
	c.typeParameters(d.B, s)
	if d.Kind == syntax.Alias {
		if c.resolver.Resolve(d.C); s.IsCyclicAlias() {
			c.fail(diagnostics.DefinitionCycle, d.A, "a type can only refer to itself through a struct or an enum", "the type `%s` is defined in terms of itself", s.Name)
		}
		return
	}
	if d.Kind != syntax.Interface {
		c.requireFiniteSize(d.A, s)
	}
	c.implemented(d, s)
	c.members(d.C, s)
}

func (c *Checker) members(list syntax.Node, owner *types.Symbol) {
	symbols := owner.Members()
	for i, n := range c.tree.List(list) {
		d, s := c.tree.At(n), symbols[i]
		c.quiet, c.info.fact(n).symbol = d.Has(syntax.Broken), s
		if first := owner.Member(s.Name); first != s {
			c.duplicate(d.A, first)
		}
		c.within(s, nil)
		switch d.Kind {
		case syntax.Field:
			c.name(d.A, s, c.storedType(d.B))
		case syntax.Variant:
			c.name(d.A, s, s.Type())
			c.members(d.C, s)
		default:
			c.declaration = declaration{owner: s}
			c.declaredFunction(n, types.Func{Symbol: s})
		}
	}
}

func (c *Checker) requireFiniteSize(name syntax.Node, s *types.Symbol) {
	const enoughSizeless = 16 // each report walks the cycle, which may be very long
	t := s.Type()
	switch layout := t.Layout(); {
	case layout.Infinite && c.sizeless >= enoughSizeless:
	case layout.Infinite:
		for _, field := range t.Fields() {
			if field.Type.Contains(t, false) {
				finding := c.report(diagnostics.InfiniteSize, name, "`%s` contains itself, so it has no size", s.Name)
				finding.Hint = "make the field optional, or an array"
				c.relateTo(finding, field.Symbol, "through this field")
				c.sizeless++
				return
			}
		}
	case layout.Size > types.MaxSize && !slices.ContainsFunc(t.Fields(), func(f types.Field) bool { return f.Type.Layout().Size > types.MaxSize }):
		c.fail(diagnostics.InfiniteSize, name, "keep large parts in arrays", "`%s` is larger than %d bytes", s.Name, types.MaxSize)
	}
}

// typeParameters checks the list that s declares itself.
func (c *Checker) typeParameters(list syntax.Node, s *types.Symbol) {
	nodes, all := c.tree.List(list), s.TypeParams()
	own := all[len(all)-len(nodes):]
	for i, n := range nodes {
		d := c.tree.At(n)
		c.name(d.A, own[i], own[i].Type())
		if first := slices.IndexFunc(own, func(p *types.Symbol) bool { return p.Name == own[i].Name }); first < i {
			c.duplicate(d.A, own[first])
		}
		for _, bound := range c.tree.List(d.B) {
			c.interfaceType(bound, diagnostics.BoundTypeArgs, diagnostics.BoundNotInterface)
		}
	}
}
