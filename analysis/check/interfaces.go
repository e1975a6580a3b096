package check

import (
	"fmt"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// interfaceType resolves a type that must be an interface.
func (c *Checker) interfaceType(n syntax.Node, wrongArity, wrongKind diagnostics.Code) *types.Type {
	c.wrongArity = wrongArity
	t := c.resolver.Resolve(n)
	if c.wrongArity = ""; t.Kind != types.Interface && !t.IsBroken() {
		return c.fail(wrongKind, n, "", "`%s` is not an interface", t)
	}
	return t
}

// implemented checks a struct's `implements` list.
func (c *Checker) implemented(d *syntax.Data, s *types.Symbol) {
	for _, n := range c.tree.List(d.D) {
		wanted := c.interfaceType(n, diagnostics.ImplementsTypeArgs, diagnostics.InterfaceNotSatisfied)
		if wanted.IsBroken() {
			continue
		}
		if method, problem := unmet(s.Type(), wanted); method != nil {
			finding := c.report(diagnostics.InterfaceNotSatisfied, n, "`%s` does not implement `%s`: %s", s.Name, wanted, problem)
			c.relateTo(finding, method, "the interface declares it here")
		} else {
			c.requireMethodEffects(n, s.Type(), wanted)
		}
	}
}

// unmet returns a method of an interface that the struct t does not provide, and why. It is nil if there is none.
func unmet(t, wanted *types.Type) (*types.Symbol, string) {
	for _, method := range wanted.Symbol.Methods() {
		own, signature := t.Implementation(method), wanted.InterfaceMethod(method, t)
		switch {
		case own.Symbol == nil && t.Symbol.IsBroken() || signature.IsBroken():
		case own.Symbol == nil:
			return method, fmt.Sprintf("it has no method `%s`", method.Name)
		case own.Symbol.Type().IsBroken():
		case !types.Identical(own.Type(), signature) || (own.Symbol.Flags^method.Flags)&(types.HasReceiver|types.Async) != 0 ||
			len(own.Symbol.TypeParams()) > len(t.Args):
			return method, fmt.Sprintf("its method is `%s`, not `%s`", own.Symbol.Header(), method.Header())
		}
	}
	return nil, ""
}

func satisfies(t, wanted *types.Type) bool {
	if t.Kind != types.Struct {
		return types.Identical(t, wanted)
	}
	method, _ := unmet(t, wanted)
	return method == nil
}

// convertToInterface notes that the struct t is used as an interface at n, through which any of its methods may be called.
func (c *Checker) convertToInterface(n syntax.Node, t, wanted *types.Type) {
	if !t.Symbol.Implements(wanted.Symbol) {
		c.requireMethodEffects(n, t, wanted)
	}
	for _, method := range wanted.Symbol.Methods() {
		if own := t.Implementation(method); own.Symbol != nil {
			c.instantiate(n, own)
		}
	}
}

// checkBounds reports type arguments, given at n, that do not meet the bounds of a generic's parameters.
func (c *Checker) checkBounds(n syntax.Node, generic *types.Symbol, args []*types.Type) (met bool) {
	for i, param := range generic.TypeParams() {
		for _, bound := range param.Bounds() {
			t, wanted := args[i], types.Substitute(bound, args)
			// Numbers and strings compare and print without methods. Their instance shows whether that is enough.
			innate := t.Kind <= types.AnyKind && wanted.Symbol.Module == c.module.Env().Prelude
			if !innate && !t.IsBroken() && t.Kind != types.Parameter && !satisfies(t, wanted) {
				finding := c.report(diagnostics.BoundNotSatisfied, n, "`%s` does not implement `%s`, as `%s` of `%s` must", t, wanted, param.Name, generic.Name)
				c.relateTo(finding, param, "the bound is declared here")
				return false
			}
		}
	}
	return true
}
