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
	relative := map[string]bool{}
	for i, imported := range c.module.Summary().Imports {
		d := c.tree.At(c.tree.Decls[imported.Decl])
		c.quiet = d.Has(syntax.Broken)
		c.importedNames(d, i)
		if d.Kind == syntax.Import && strings.HasPrefix(imported.Path, ".") {
			for _, spec := range c.tree.List(d.A) {
				relative[c.tree.NameText(c.boundName(spec))] = true
			}
		}
	}
	for _, n := range c.tree.Decls {
		if d := c.tree.At(n); d.Kind == syntax.Export && d.B == syntax.None {
			c.quiet = d.Has(syntax.Broken)
			c.exportedNames(d, relative)
		}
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
	var missing []syntax.Node
	specs := c.tree.List(d.A)
	for _, spec := range specs {
		name := c.tree.At(spec).A
		s, astray := c.module.Imported(i, c.tree.NameText(name), types.AllNames, c.observer())
		if c.nameSpec(spec, s); s == nil {
			missing = append(missing, spec)
		} else if astray {
			finding := c.report(diagnostics.StaleImport, name, "%s does not offer `%s`; another module does", c.tree.Text(d.B), s.Name)
			c.relateTo(finding, s, declaredHere)
		}
	}
	for _, spec := range missing {
		// A leftover in an import that still works does no harm.
		code, name := diagnostics.StaleImport, c.tree.At(spec).A
		if len(missing) == len(specs) || d.Kind == syntax.Export || c.missed[c.tree.NameText(c.boundName(spec))] {
			code = diagnostics.ImportedNameNotFound
		}
		finding := c.report(code, name, "%s has no `%s`", c.tree.Text(d.B), c.tree.NameText(name))
		if target.Module != nil {
			// Its uses keep the misspelt name, so correcting the import alone would fix nothing.
			c.suggest(finding, name, target.Module.Offered(), func(*types.Symbol) bool { return c.boundName(spec) != name || !c.missed[c.tree.NameText(name)] })
		}
	}
}

func (c *Checker) exportedNames(d *syntax.Data, importedRelatively map[string]bool) {
	for _, spec := range c.tree.List(d.A) {
		n := c.tree.At(spec).A
		name := c.tree.NameText(n)
		s := c.module.Lookup(name, types.AllNames, c.observer())
		switch c.nameSpec(spec, s); {
		case s == nil && !c.module.Imports(name):
			c.undefined(diagnostics.UndefinedValue, n, "name", nil)
		case s != nil && s.Module != c.module && importedRelatively[name] && c.module.Role != types.EmbeddedRuntime:
			c.fail(diagnostics.ImplicitReexport, n, "write `export { "+name+" } from \"...\";`", "`%s` is only imported here, so it cannot be exported by name", name)
		}
	}
}
