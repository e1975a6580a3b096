package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (c *Checker) externFunction(d *syntax.Data, s *types.Symbol) {
	signature := c.tree.At(d.B)
	c.name(d.A, s, s.Type())
	if signature.A != syntax.None {
		c.fail(diagnostics.ExternGeneric, c.tree.List(signature.A)[0], "declare it once, with `*u8` for what varies", "the extern `%s` cannot have type parameters", s.Name)
	}
	if c.tree.At(signature.D).A != syntax.None {
		c.fail(diagnostics.ExternEffects, signature.D, "declare the effect on the Sailfin function that calls it", "the extern `%s` cannot declare effects", s.Name)
	}
	for _, n := range c.tree.List(signature.B) {
		param := c.tree.At(n)
		if param.B == syntax.None {
			c.fail(diagnostics.ExternType, n, "", "the extern's parameter `%s` has no type", c.tree.NameText(param.A))
			continue
		}
		if c.info.fact(param.A).typ = c.externType(param.B, false); param.C != syntax.None {
			c.fail(diagnostics.ExternType, param.C, "", "an extern's parameter cannot have a default value")
		}
	}
	if signature.C != syntax.None {
		c.externType(signature.C, true)
	}
}

func (c *Checker) externVariable(d *syntax.Data, s *types.Symbol) {
	c.name(d.A, s, s.Type())
	if t := c.externType(d.B, false); d.C != syntax.None {
		c.expect(d.C, t)
	}
}

// externType resolves a type that crosses to C. It is judged by how it is spelt.
func (c *Checker) externType(n syntax.Node, isResult bool) *types.Type {
	t, code, hint := c.resolver.Resolve(n), diagnostics.ExternType, "use a sized number, `bool` or a pointer"
	pointee := t
	for pointee.Kind == types.Pointer {
		pointee = pointee.Elem
	}
	switch {
	case t.IsBroken():
		return t
	case c.spellsArray(n):
		code, hint = diagnostics.ExternArray, "pass a pointer and a length"
	case pointee.Required() == types.String:
		code, hint = diagnostics.ExternString, "use `*u8`, and pass `text as *u8`"
	case c.isCType(n, isResult):
		return t
	case t.Kind == types.Struct || t.Kind == types.Enum:
		hint = "pass a pointer, `*" + t.String() + "`"
	}
	return c.fail(code, n, hint, "`%s` is not a C type, so an extern cannot use it", c.tree.Text(n))
}

func (c *Checker) spellsArray(n syntax.Node) (found bool) {
	c.tree.Walk(n, func(part syntax.Node) bool {
		found = found || c.tree.Kind(part) == syntax.ArrayType
		return c.tree.Kind(part) != syntax.NamedType
	})
	return found
}

func (c *Checker) isCType(n syntax.Node, orVoid bool) bool {
	switch d := c.tree.At(n); d.Kind {
	case syntax.PointerType:
		pointee := c.tree.At(d.A)
		if pointee.Kind == syntax.NamedType && pointee.B == syntax.None && types.IsOpaqueName(c.tree.NameText(pointee.A)) {
			return true
		}
		return c.isCType(d.A, true)
	case syntax.FnType:
		return (d.C == syntax.None || c.isCType(d.C, true)) &&
			!slices.ContainsFunc(c.tree.List(d.B), func(param syntax.Node) bool { return !c.isCType(param, false) })
	case syntax.NamedType:
		name := c.tree.NameText(d.A)
		t := types.Primitives[name]
		return t != nil && (t.IsNumber() && name != "number" || name == "bool" || orVoid && t == types.Void)
	}
	return false
}
