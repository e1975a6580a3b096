package ownership

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (p *Planner) match(n syntax.Node, d *syntax.Data) {
	value := p.value(d.A)
	value.site = syntax.None
	outer, end := len(p.live), p.newLabel()
	subject := p.bind(nil, n, p.targetOf(d.A), value, d.A)
	last := p.lastResort(d)
	for _, armNode := range p.tree.List(d.B) {
		arm, next, keep := p.tree.At(armNode), p.newLabel(), len(p.live)
		if p.emit(event{kind: borrow, binding: subject}); armNode != last {
			p.branchTo(next)
		}
		p.pattern(arm.A, p.variable(subject, syntax.None), p.Bindings[subject].Type)
		if arm.B != syntax.None {
			passed := p.newLabel()
			p.glance(arm.B)
			p.branchTo(passed)
			p.leave(keep, arm.B, AtFailedGuard)
			p.jumpTo(next)
			p.place(passed)
		}
		if p.tree.Kind(arm.C) == syntax.Block {
			p.statements(arm.C)
		} else {
			p.statement(arm.C)
		}
		p.closeScope(keep, armNode, EndOfArm)
		p.jumpTo(end)
		p.place(next)
	}
	p.place(end)
	p.closeScope(outer, n, EndOfStatement)
}

// lastResort returns the arm that takes every value which gets as far as it, or None.
func (p *Planner) lastResort(match *syntax.Data) syntax.Node {
	variants := p.targetOf(match.A).Variants()
	covered, missing := make([]bool, len(variants)), len(variants)
	hasTest := func(field syntax.Node) bool { return p.tree.At(field).B != syntax.None }
	for _, n := range p.tree.List(match.B) {
		arm := p.tree.At(n)
		if arm.A == syntax.None || arm.B != syntax.None {
			continue
		}
		switch pattern, symbol := p.tree.At(arm.A), p.info.SymbolOf(arm.A); {
		case pattern.Kind == syntax.WildcardPattern:
			return n
		case pattern.Kind != syntax.PathPattern || symbol == nil:
		case symbol.IsLocal():
			return n
		case int(symbol.Index) < len(variants) && variants[symbol.Index].Symbol == symbol && !covered[symbol.Index] &&
			!slices.ContainsFunc(p.tree.List(pattern.B), hasTest):
			if covered[symbol.Index], missing = true, missing-1; missing == 0 {
				return n
			}
		}
	}
	return syntax.None
}

// pattern binds the names in a pattern that has matched a value of type t.
func (p *Planner) pattern(n syntax.Node, value origin, t *types.Type) {
	d := p.tree.At(n)
	if d.Kind != syntax.PathPattern {
		return
	}
	symbol := p.info.SymbolOf(n)
	if symbol == nil {
		return
	}
	if symbol.IsLocal() {
		p.bindMatched(symbol, value, t)
		return
	}
	for _, fieldNode := range p.tree.List(d.B) {
		field := p.tree.At(fieldNode)
		name := p.tree.NameText(field.A)
		index, fieldType := FieldOfPattern(p.typeOf(n), symbol, name)
		if index < 0 {
			continue
		}
		where := places(0)
		if symbol.Kind != types.VariantSymbol {
			where = fieldPlace(name)
		}
		if part := inside(value, where, fieldType); field.B != syntax.None {
			p.pattern(field.B, part, fieldType)
		} else if local := p.info.SymbolOf(field.A); local != nil && local.IsLocal() {
			p.bindMatched(local, part, fieldType)
		}
	}
}

func (p *Planner) bindMatched(local *types.Symbol, value origin, t *types.Type) {
	p.bind(local, local.Node, local.Type(), p.convert(value, t, local.Type(), local.Node), local.Node)
}

// FieldOfPattern finds a field of the struct t, or of the given variant of the enum t. The index is -1 if there is none.
func FieldOfPattern(t *types.Type, structOrVariant *types.Symbol, name string) (int, *types.Type) {
	fields := t.Fields()
	if variants := t.Variants(); structOrVariant.Kind == types.VariantSymbol && int(structOrVariant.Index) < len(variants) {
		fields = variants[structOrVariant.Index].Fields
	}
	for i, field := range fields {
		if field.Symbol.Name == name {
			return i, field.Type
		}
	}
	return -1, nil
}
