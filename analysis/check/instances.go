package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// An instance is a generic function, checked with concrete types.
type instance struct {
	depth int
	// failure is its first error, in the text of failedIn. That may lie in another generic that it calls.
	failure  *diagnostics.Diagnostic
	failedIn *types.Module
}

// instantiate checks a generic function for its type arguments, which the code at n gives it.
func (c *Checker) instantiate(n syntax.Node, f types.Func) {
	s := f.Symbol
	if len(f.Args) == 0 || s.Has(types.Intrinsic) || s.Kind == types.ExternFuncSymbol || c.global != nil || c.quiet ||
		c.instance != nil && len(c.found) > 0 || slices.ContainsFunc(f.Args, (*types.Type).IsGeneric) {
		return
	}
	name := f.LinkName()
	made := c.instances[name]
	if made == nil {
		if made = new(instance); c.instance != nil {
			made.depth = c.instance.depth + 1
		}
		if made.depth >= types.MaxGenericDepth {
			c.tooDeep(n, s)
			return
		}
		put(&c.instances, name, made)
		c.checkInstance(made, f)
	}
	if made.failure != nil {
		c.reportInstance(n, f, made)
	}
}

func (c *Checker) tooDeep(n syntax.Node, generic *types.Symbol) {
	c.fail(diagnostics.InstantiationDepth, n, "a generic that calls itself must pass the same types on",
		"the types of `%s` grow without end, or nest more than %d deep", generic.Name, types.MaxGenericDepth)
}

func (c *Checker) checkInstance(made *instance, f types.Func) {
	c.read(f.Symbol.Module).Lines = true
	first := len(c.root.Instances)
	info := c.checkOutline(made, f)
	if made.failure == nil {
		c.root.Instances = append(c.root.Instances, info)
		return
	}
	// Those inside it may have called it back while it still seemed sound.
	for _, inner := range c.root.Instances[first:] {
		delete(c.instances, inner.Functions[0].Func.LinkName())
	}
	c.root.Instances = c.root.Instances[:first]
}

// checkOutline checks a generic's body as its module's summary has it, and keeps the first error.
func (c *Checker) checkOutline(made *instance, f types.Func) *Info {
	s := f.Symbol
	outer := c.enterOutline(s)
	c.instance, c.owner = made, s
	c.within(s, f.Args)
	c.declaredFunction(s.Node, f)
	if body := c.tree.At(s.Node).C; c.tree.At(body).Has(syntax.HasErrors) {
		c.found = append(c.found[:0], diagnostics.Diagnostic{Span: s.NameSpan(), Message: "its body has a syntax error"})
	}
	if len(c.found) > 0 && made.failure == nil {
		made.failure, made.failedIn = &c.found[0], s.Module
	}
	info := c.info
	c.unit = outer
	return info
}

func (c *Checker) reportInstance(n syntax.Node, f types.Func, made *instance) {
	if c.instance != nil { // the caller fails for the same reason
		c.found = append(c.found, *made.failure)
		c.instance.failure, c.instance.failedIn = made.failure, made.failedIn
		return
	}
	if made.failure.Code == diagnostics.InstantiationDepth {
		c.tooDeep(n, f.Symbol)
		return
	}
	if template := new(instance); f.Symbol.Module == c.module {
		// An error that the generic has for any types is reported where it stands.
		if c.checkOutline(template, types.Func{Symbol: f.Symbol}); template.failure != nil {
			return
		}
	}
	finding := c.report(diagnostics.BadInstance, n, "`%s` does not work for `%s`: %s", f.Symbol.QualifiedName(), types.List(f.Args), made.failure.Message)
	if made.failedIn.Role != types.EmbeddedRuntime {
		c.relateIn(finding, made.failedIn, made.failure.Span, made.failure.Message)
	}
}
