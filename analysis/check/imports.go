package check

import (
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// importsAndExports runs after the declarations, since an import that does not resolve is worse if it is used.
func (c *Checker) importsAndExports() {
	c.declaration = declaration{}
	for _, n := range c.tree.Decls {
		if d := c.tree.At(n); d.Kind == syntax.Export && d.B == syntax.None {
			c.quiet = d.Has(syntax.Broken)
			c.exportedNames(d)
		}
	}
	for i, imported := range c.module.Summary().Imports {
		d := c.tree.At(c.tree.Decls[imported.Decl])
		c.quiet = d.Has(syntax.Broken)
		c.importedNames(d, i)
	}
}

func (c *Checker) boundName(spec syntax.Node) syntax.Node {
	d := c.tree.At(spec)
	if d.B != syntax.None {
		return d.B
	}
	return d.A
}

func (c *Checker) nameSpec(spec syntax.Node, s *types.Symbol) {
	c.info.fact(spec).symbol, c.info.fact(c.tree.At(spec).A).symbol, c.info.fact(c.boundName(spec)).symbol = s, s, s
}

func (c *Checker) importedNames(d *syntax.Data, i int) {
	target := c.module.Targets()[i]
	if target.Problem != "" {
		c.fail(diagnostics.ModuleNotFound, d.B, target.Hint, "%s", target.Problem)
		return
	}
	for _, spec := range c.tree.List(d.A) {
		name := c.tree.At(spec).A
		s, astray := c.module.Imported(i, c.tree.NameText(name), types.AllNames, c.observer())
		if c.nameSpec(spec, s); s == nil {
			c.missingName(d, spec, target.Module)
		} else if astray {
			finding := c.report(diagnostics.StaleImport, name, "%s does not offer `%s`; another module does", c.tree.Text(d.B), s.Name)
			c.relateTo(finding, s, declaredHere)
		}
	}
}

// missingName reports a Spec that does not resolve. A leftover that nothing uses does no harm, and real code has some.
func (c *Checker) missingName(d *syntax.Data, spec syntax.Node, target *types.Module) {
	name, bound := c.tree.At(spec).A, c.boundName(spec)
	used := d.Kind == syntax.Export || c.missed[c.tree.NameText(bound)]
	finding := c.report(diagnostics.ImportedNameNotFound, name, "%s has no `%s`", c.tree.Text(d.B), c.tree.NameText(name))
	if !used {
		finding.Severity, finding.Hint = diagnostics.Warning, "nothing uses it, so remove it"
	}
	if target != nil {
		// Where its uses have the same misspelling, correcting the import alone would fix nothing.
		c.suggest(finding, name, target.Offered(), func(*types.Symbol) bool { return !used || bound != name })
	}
}

func (c *Checker) exportedNames(d *syntax.Data) {
	for _, spec := range c.tree.List(d.A) {
		n := c.tree.At(spec).A
		name := c.tree.NameText(n)
		s := c.module.Lookup(name, types.AllNames, c.observer())
		switch c.nameSpec(spec, s); {
		case s == nil:
			c.undefined(diagnostics.UndefinedValue, n, "name", nil)
		case s.Module != c.module && strings.HasPrefix(c.module.ImportPath(name), ".") && c.module.Role != types.EmbeddedRuntime:
			finding := c.report(diagnostics.ImplicitReexport, n, "`%s` is only imported here, so it should be exported from its own module", name)
			finding.Hint = "write `export { " + name + " } from \"...\";`"
		}
	}
}
