package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// read walks an expression, short of its implicit conversion.
func (p *Planner) read(n syntax.Node) origin {
	switch d := p.tree.At(n); d.Kind {
	case syntax.IntLit, syntax.FloatLit, syntax.StringLit, syntax.BoolLit, syntax.NullLit:
		return origin{static: true}
	case syntax.Ident:
		return p.named(p.info.SymbolOf(n), n)
	case syntax.Paren:
		return p.value(d.A)
	case syntax.Member:
		return p.member(n, d)
	case syntax.Index:
		return p.element(n, d)
	case syntax.Call, syntax.Spawn, syntax.Await, syntax.Parallel:
		return p.call(n, d)
	case syntax.Binary, syntax.Template:
		return p.binary(n)
	case syntax.Unary:
		return p.unary(n, d)
	case syntax.Assign:
		p.assignment(n, d)
	case syntax.Cast:
		return p.convert(p.value(d.A), p.targetOf(d.A), p.typeOf(n), n)
	case syntax.Is:
		p.glance(d.A)
	case syntax.Range:
		p.glance(d.A)
		p.glance(d.B)
		p.glance(d.C)
	case syntax.ArrayLit:
		for _, element := range p.tree.List(d.A) {
			p.store(element, Reason{Cause: stored, At: element, What: n})
		}
		return origin{fresh: true, site: n}
	case syntax.StructLit:
		for _, field := range p.tree.List(d.C) {
			p.store(p.tree.At(field).B, Reason{Cause: stored, At: field, What: n})
		}
		return origin{fresh: true, built: true}
	case syntax.Lambda:
		return p.closure(n)
	case syntax.Ternary:
		p.ternary(n, d)
	case syntax.Propagate:
		p.propagate(n, d)
		return origin{fresh: true, built: true}
	}
	return origin{fresh: true}
}

func (p *Planner) named(symbol *types.Symbol, n syntax.Node) origin {
	switch {
	case symbol == nil || symbol.Kind == types.RoutedSymbol:
		return origin{fresh: true}
	case symbol.IsLocal():
		return p.convert(p.variable(p.BindingOf(symbol), n), symbol.Type(), p.typeOf(n), n)
	case symbol.Kind != types.GlobalSymbol:
		p.functionValue(symbol, n)
		return origin{static: true}
	}
	value := origin{copied: symbol.Has(types.Annotated) && p.typeOf(n).Kind == types.Struct}
	if IsLazy(symbol) {
		p.unknownCall(n)
	}
	if symbol.Has(types.ThreadLocal) {
		value.places = variables
	} else if !NeverChanges(p.info, symbol) {
		value.places, value.fresh = variables, true
	}
	value.container = p.operandOf(n, value)
	return value
}

// variable returns the origin of a binding's value, as read by the identifier n.
func (p *Planner) variable(id BindingID, n syntax.Node) origin {
	if id == 0 {
		return origin{fresh: true}
	}
	binding := &p.Bindings[id]
	if !IsCounted(binding.Type) {
		return origin{}
	}
	if why := p.facts[id].givenAway; why.Cause != noCause {
		p.escape(binding.Node, why)
	}
	value := origin{root: id, name: n, holder: binding.Node, copied: binding.Copied}
	if binding.Function != p.current.node {
		if value.root, value.name = 0, syntax.None; !binding.Copied {
			value.holder = syntax.None // it escaped when it was captured
		} else if !binding.Enclosed {
			value.holder = p.current.node
		}
		if binding.Symbol.Has(types.Assigned) || hasPayloads(binding.Type) {
			value.places = variables
		}
	} else if binding.Enclosed {
		value.places = variables
	}
	value.container = p.operandOf(n, value)
	return value
}

func (p *Planner) member(n syntax.Node, d *syntax.Data) origin {
	access := p.info.AccessOf(n)
	switch access {
	case check.VariantAccess:
		return origin{static: true}
	case check.NameAccess:
		return p.named(p.info.SymbolOf(n), n)
	}
	outer, t := p.value(d.A), p.typeOf(n)
	p.lookAt(outer)
	outerType := p.targetOf(d.A)
	switch {
	case access == check.VariantNameAccess:
		return origin{static: true}
	case access == check.PayloadAccess:
		return p.payload(d, outer, t)
	case access != check.FieldAccess:
		return origin{fresh: true}
	case outerType.Kind == types.Pointer:
		outer = origin{ownerless: true}
	case !IsInline(p.info, d.A) && !isPayload(p.info, d.A):
		outer.container = p.operandOf(d.A, outer)
	}
	if t.Kind == types.Struct { // it lies in the same object
		outer.name, outer.callee, outer.built = syntax.None, syntax.None, false
		return outer
	}
	field := inside(outer, fieldPlace(p.tree.NameText(d.B)), t)
	field.container = outer.container
	return field
}

// IsInline reports whether n names a struct that lies inside something else: a field, an element or raw memory.
func IsInline(info *check.Info, n syntax.Node) bool {
	for t := info.TypeOf(n); t != nil && t.Kind == types.Struct && types.Identical(t, info.TargetOf(n)); t = info.TypeOf(n) {
		switch d := info.Tree.At(n); d.Kind {
		case syntax.Paren:
			n = d.A
		case syntax.Member:
			return info.AccessOf(n) == check.FieldAccess
		default:
			return d.Kind == syntax.Index || d.Kind == syntax.Unary
		}
	}
	return false
}

// isPayload reports whether n reads a field straight off an enum, with no conversion.
func isPayload(info *check.Info, n syntax.Node) bool {
	inner := info.Tree.Unparen(n)
	return info.Tree.Kind(inner) == syntax.Member && info.AccessOf(inner) == check.PayloadAccess && info.TypeOf(inner) == info.TargetOf(n)
}

func (p *Planner) payload(d *syntax.Data, outer origin, t *types.Type) origin {
	if !PayloadIsStored(p.targetOf(d.A), p.tree.NameText(d.B), t) {
		return origin{fresh: true}
	}
	where := places(0)
	if p.targetOf(d.A).Kind == types.Union {
		where = fieldPlace(p.tree.NameText(d.B))
	}
	field := inside(outer, where, t)
	field.container = outer.container
	return field
}

// PayloadFields calls visit for each variant of an enum, or struct of a union, whose field of that name reads as a t.
func PayloadFields(outer *types.Type, name string, t *types.Type, visit func(variant, index int, field *types.Type)) {
	search := func(variant int, fields []types.Field) {
		for i, field := range fields {
			if field.Symbol.Name == name && types.Identical(field.Type.Required(), t.Required()) {
				visit(variant, i, field.Type)
			}
		}
	}
	for i, variant := range outer.Variants() {
		search(i, variant.Fields)
	}
	if outer.Kind == types.Union {
		for i, member := range outer.Args {
			search(i, member.Fields())
		}
	}
}

// PayloadIsStored reports whether every such field is stored as a t, so that reading it needs no new value.
func PayloadIsStored(outer *types.Type, name string, t *types.Type) bool {
	same := true
	PayloadFields(outer, name, t, func(_, _ int, field *types.Type) { same = same && field.Kind == t.Kind })
	return same
}

func (p *Planner) element(n syntax.Node, d *syntax.Data) origin {
	keep, outer := len(p.operands), p.value(d.A)
	container := p.operandOf(d.A, outer)
	p.lend(d.A, outer)
	p.glance(d.B)
	p.endOperands(keep)
	switch t := p.targetOf(d.A); t.Kind {
	case types.Array:
		element := inside(outer, elementPlace(t.Elem), t.Elem)
		// An array that had to be held is a temporary, so what lies in it may not be borrowed past the statement.
		element.fresh = element.fresh || p.changesSince(container.since)
		element.container = container
		element.container.places |= growth
		return element
	case types.StringKind:
		return origin{static: true}
	case types.Pointer:
		return rawMemory(p.typeOf(n))
	}
	return origin{fresh: true}
}

// changesSince reports whether anything may have been overwritten since an earlier event.
func (p *Planner) changesSince(since uint32) bool {
	return p.options.CountEverything || p.lastChange > since
}

func rawMemory(t *types.Type) origin {
	return origin{places: elementPlace(t), copied: t.Kind == types.Struct, ownerless: true}
}

func (p *Planner) unary(n syntax.Node, d *syntax.Data) origin {
	value := p.value(d.A)
	if d.Op == syntax.Amp && p.targetOf(d.A).Kind == types.Struct {
		p.pointInto(value, p.targetOf(d.A), n)
		return origin{}
	}
	if p.lookAt(value); d.Op == syntax.Star {
		return rawMemory(p.typeOf(n))
	}
	return origin{}
}

func (p *Planner) binary(n syntax.Node) origin {
	if IsConcat(p.info, n) {
		keep := len(p.operands)
		p.concat(n)
		p.endOperands(keep)
		return origin{fresh: true, site: n}
	}
	base, keep := len(p.nodes), len(p.operands)
	for ; p.tree.Kind(n) == syntax.Binary && !IsConcat(p.info, n); n = p.tree.At(n).A {
		p.nodes = append(p.nodes, n)
	}
	p.compared(n)
	for i := len(p.nodes) - 1; i >= base; i-- {
		d := p.tree.At(p.nodes[i])
		if d.Op == syntax.AndAnd || d.Op == syntax.OrOr {
			end := p.newLabel()
			p.branchTo(end)
			p.glance(d.B)
			p.place(end)
		} else {
			p.compared(d.B)
		}
		p.endOperands(keep)
	}
	p.nodes = p.nodes[:base]
	return origin{}
}

// compared walks an operand that is only read, as an operator's are.
func (p *Planner) compared(n syntax.Node) {
	value := p.value(n)
	if t := p.targetOf(n); IsCounted(t) {
		if p.lend(n, value); value.site != syntax.None && t.Kind == types.StringKind {
			p.mark(value.site, mayBeScoped)
		}
	}
}

func (p *Planner) ternary(n syntax.Node, d *syntax.Data) {
	otherwise, end := p.newLabel(), p.newLabel()
	p.glance(d.A)
	p.branchTo(otherwise)
	p.own(d.B, Reason{Cause: chosen, At: n})
	p.jumpTo(end)
	p.place(otherwise)
	p.own(d.C, Reason{Cause: chosen, At: n})
	p.place(end)
}

func (p *Planner) propagate(n syntax.Node, d *syntax.Data) {
	succeeded := p.newLabel()
	p.own(d.A, Reason{Cause: returned, At: n})
	p.branchTo(succeeded)
	p.jumpOut(0, 0, n)
	p.emit(event{kind: stop})
	p.place(succeeded)
}

func (p *Planner) closure(n syntax.Node) origin {
	f := p.info.FunctionOf(n)
	if f == nil || len(f.Captures) == 0 {
		return origin{static: true}
	}
	why := Reason{Cause: captured, At: n}
	for _, symbol := range f.Captures {
		id := p.BindingOf(symbol)
		if value := p.variable(id, syntax.None); p.Bindings[id].Enclosed {
			p.lookAt(value)
			p.escapeWith(p.Bindings[id].Node, n, n)
		} else {
			p.keep(value, why)
		}
	}
	return origin{fresh: true, site: n}
}
