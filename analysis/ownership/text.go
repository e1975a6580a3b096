package ownership

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// IsConcat reports whether n joins text: a template, or a `+` that gives a string.
func IsConcat(info *check.Info, n syntax.Node) bool {
	switch d := info.Tree.At(n); d.Kind {
	case syntax.Template:
		return true
	case syntax.Binary:
		t := info.TypeOf(n)
		return d.Op == syntax.Plus && t != nil && t.Kind == types.StringKind
	}
	return false
}

// AppendParts appends the expressions whose text forms n joins, however it nests, so that one allocation serves all.
func AppendParts(parts []syntax.Node, info *check.Info, n syntax.Node) []syntax.Node {
	start := len(parts)
	parts = appendPartsBackwards(parts, info, n)
	slices.Reverse(parts[start:])
	return parts
}

func appendPartsBackwards(parts []syntax.Node, info *check.Info, n syntax.Node) []syntax.Node {
	tree := info.Tree
	for IsConcat(info, tree.Unparen(n)) {
		d := tree.At(tree.Unparen(n))
		if d.Kind == syntax.Template {
			for _, part := range slices.Backward(tree.List(d.A)) {
				parts = append(parts, part)
			}
			return parts
		}
		parts, n = appendPartsBackwards(parts, info, d.B), d.A
	}
	return append(parts, n)
}

func (p *Planner) firstPart(n syntax.Node) syntax.Node {
	return AppendParts(p.nodes[len(p.nodes):], p.info, n)[0]
}

func (p *Planner) parts(n syntax.Node)      { p.partsFrom(0, n) }
func (p *Planner) laterParts(n syntax.Node) { p.partsFrom(1, n) }

// partsFrom lends the parts of n. They are joined as they are, with no conversion.
func (p *Planner) partsFrom(first int, n syntax.Node) {
	base := len(p.nodes)
	p.nodes = AppendParts(p.nodes, p.info, n)
	for i, end := base+first, len(p.nodes); i < end; i++ {
		part := p.nodes[i]
		if value := p.read(part); IsCounted(p.typeOf(part)) {
			p.lend(part, value)
		} else {
			p.lookAt(value)
		}
	}
	p.nodes = p.nodes[:base]
}

// concat walks a join. If it starts with a variable at its last use, that string is moved in and grows in place.
func (p *Planner) concat(n syntax.Node) {
	first := p.firstPart(n)
	if id := p.ownVariable(first); id != 0 && p.Bindings[id].Type.Required().Kind == types.StringKind && !p.Bindings[id].Enclosed {
		p.appendToVariable(first, id, func() { p.laterParts(n) })
		return
	}
	p.parts(n)
}

// appendToVariable takes the variable only after the other parts, which may read it or throw.
func (p *Planner) appendToVariable(name syntax.Node, id BindingID, otherParts func()) {
	value := p.variable(id, name)
	first := p.operandOf(name, value)
	otherParts()
	p.endOperand(first)
	p.emit(event{kind: take, binding: id, node: name})
}

// appendTo walks an assignment that adds text to the end of the string that it overwrites.
// The other parts stay lent across the overwrite, so any that is that same string is held.
func (p *Planner) appendTo(assignment, first syntax.Node, place origin, otherParts func()) {
	old := p.operandOf(first, place)
	otherParts()
	p.endOperand(old)
	p.mark(assignment, InPlace)
}
