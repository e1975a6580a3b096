package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// assignment walks the target's container, then the value, and then overwrites.
func (p *Planner) assignment(n syntax.Node, d *syntax.Data) {
	keep, target := len(p.operands), p.tree.Unparen(d.A)
	t := p.typeOf(target)
	if id := p.ownVariable(target); id != 0 {
		p.assignVariable(n, d, id)
		return
	}
	place := p.read(target)
	container := place.container
	container.places &^= growth // the element's address is taken only once the value is ready
	if p.tree.Kind(target) != syntax.Ident {
		p.await(container)
	}
	p.lookAt(place)
	switch {
	case d.Op != syntax.Equals && t.Required().Kind == types.StringKind:
		p.appendTo(n, target, place, func() { p.parts(d.B) })
	case d.Op != syntax.Equals:
		p.lend(target, place)
		p.glance(d.B)
	case IsConcat(p.info, d.B) && t.Kind == types.StringKind && p.samePlace(target, p.firstPart(d.B)):
		p.appendTo(n, p.firstPart(d.B), place, func() { p.laterParts(d.B) })
	case p.tree.Kind(target) == syntax.Ident && !place.copied:
		p.own(d.B, Reason{Cause: stored, At: n, What: target})
	default:
		p.store(d.B, Reason{Cause: stored, At: n, What: target})
	}
	p.overwrite(p.placeOf(target, t), n)
	p.endOperands(keep)
}

func (p *Planner) ownVariable(n syntax.Node) BindingID { return p.DeclaredIn(p.current.node, n) }

func (p *Planner) assignVariable(n syntax.Node, d *syntax.Data, id BindingID) {
	keep, target := len(p.operands), p.tree.Unparen(d.A)
	t, enclosed, value := p.Bindings[id].Type, p.Bindings[id].Enclosed, origin{fresh: true}
	isText := t.Required().Kind == types.StringKind
	switch {
	case d.Op != syntax.Equals && isText && enclosed:
		p.appendTo(n, target, p.variable(id, target), func() { p.parts(d.B) })
	case d.Op != syntax.Equals && isText:
		p.appendToVariable(target, id, func() { p.parts(d.B) })
	case d.Op != syntax.Equals:
		p.lend(target, p.variable(id, target))
		p.glance(d.B)
	case enclosed && t.Kind == types.StringKind && IsConcat(p.info, d.B) && p.samePlace(target, p.firstPart(d.B)):
		p.appendTo(n, p.firstPart(d.B), p.variable(id, p.firstPart(d.B)), func() { p.laterParts(d.B) })
	default:
		value = p.value(d.B)
	}
	if !IsCounted(t) {
		return
	}
	if enclosed {
		p.overwrite(variables, n)
	}
	p.endOperands(keep)
	p.give(id, value, d.B)
	if p.Bindings[id].Copied {
		p.overwrite(p.placesIn(t), n)
	}
	p.facts[id].assigned = true
	p.emit(event{kind: assign, binding: id, node: n, exit: AtAssignment})
	p.lastChange = uint32(len(p.events))
}

// placeOf returns what an assignment overwrites.
func (p *Planner) placeOf(target syntax.Node, t *types.Type) places {
	d, base, inPayload := p.tree.At(target), target, false
	for ; p.tree.Kind(base) == syntax.Member; base = p.tree.Unparen(p.tree.At(base).A) {
		access := p.info.AccessOf(base)
		inPayload = inPayload || access == check.PayloadAccess || access == check.DynamicAccess
	}
	switch {
	case inPayload:
		if id := p.ownVariable(base); id != 0 { // the payload may be the variable's own
			p.facts[id].mustOwn = Reason{Cause: reassigned}
			p.emit(event{kind: overwrite, binding: id, node: target})
		}
		return everywhere
	case d.Kind == syntax.Ident && IsCounted(t):
		return variables | p.placesIn(t)
	case !holdsMemory(t):
		return 0
	case d.Kind == syntax.Member:
		return fieldPlace(p.tree.NameText(d.B)) | p.placesIn(t)
	}
	return elementPlace(t) | p.placesIn(t)
}

// samePlace reports whether two expressions with no side effects name one place.
func (p *Planner) samePlace(a, b syntax.Node) bool {
	x, y := p.tree.At(a), p.tree.At(b)
	switch {
	case x.Kind != y.Kind:
		return false
	case x.Kind == syntax.Ident:
		return p.info.SymbolOf(a) == p.info.SymbolOf(b)
	case x.Kind == syntax.IntLit:
		return p.tree.IntValue(a) == p.tree.IntValue(b)
	case x.Kind == syntax.Member:
		return p.info.AccessOf(a) == check.FieldAccess && p.info.SymbolOf(a) == p.info.SymbolOf(b) && p.samePlace(x.A, y.A)
	}
	return x.Kind == syntax.Index && p.samePlace(x.A, y.A) && p.samePlace(x.B, y.B)
}
