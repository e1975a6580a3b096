package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// sovereignOf returns the struct whose method adds strings to one of its own arrays by this push, or nil.
// Those strings are copied into an arena that goes with the array. Strings never change, so no alias can tell,
// and retaining one copies it out again, so none can dangle.
func (p *Planner) sovereignOf(array syntax.Node) *types.Symbol {
	f, t := p.current.checked, p.targetOf(array)
	if f == nil || !f.Func.Symbol.Has(types.HasReceiver) || f.Func.Symbol.Module.Role == types.EmbeddedRuntime ||
		p.options.CountEverything || t.Kind != types.Array || !holdsMemory(t.Elem) || !ownsOnlyStrings(t.Elem) {
		return nil
	}
	for n := p.tree.Unparen(array); p.tree.Kind(n) == syntax.Member && p.info.AccessOf(n) == check.FieldAccess; {
		if n = p.tree.Unparen(p.tree.At(n).A); p.tree.Kind(n) == syntax.Ident && p.info.SymbolOf(n) == f.Locals[0] {
			return f.Func.Symbol.Owner
		}
	}
	return nil
}

// lendStored walks a value whose strings are about to be copied, so that a struct literal need not own its fields.
func (p *Planner) lendStored(n syntax.Node) {
	t := p.targetOf(n)
	if d := p.tree.At(n); d.Kind == syntax.StructLit && t.Kind == types.Struct && p.typeOf(n) == t {
		p.mark(n, InReceiver)
		for _, field := range p.tree.List(d.C) {
			p.lendStored(p.tree.At(field).B)
		}
		return
	}
	if value := p.value(n); IsCounted(t) {
		value.copied = t.Kind == types.Struct
		if p.lend(n, value); value.site != syntax.None && t.Kind == types.StringKind {
			p.mark(value.site, mayBeScoped)
		}
	}
}

func ownsOnlyStrings(t *types.Type) bool {
	if t.Kind != types.Struct || !holdsMemory(t) {
		return t.Kind == types.StringKind || !holdsMemory(t)
	}
	for _, field := range t.Fields() {
		if !ownsOnlyStrings(field.Type) {
			return false
		}
	}
	return true
}

// crownSovereigns gives their kind to the bindings of structs that have such a method.
func (p *Planner) crownSovereigns() {
	for id := 1; id < len(p.Bindings) && len(p.sovereigns) > 0; id++ {
		binding := &p.Bindings[id]
		if push, ok := p.sovereigns[binding.Type.Required().Symbol]; ok && binding.Kind != Static {
			if binding.Kind = Sovereign; binding.Owned {
				binding.Reason = Reason{Cause: ownsArena, At: push}
			}
		}
	}
}
