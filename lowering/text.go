package lowering

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// newString joins parts, and then ends all but the first few temporaries. If the plan has the string
// at n die with its expression, it lies in the arena, and the last temporary is the rewind that frees it.
func (l *Lowerer) newString(n syntax.Node, keep int, parts ...native.Value) value {
	if n == syntax.None || !l.plan.Has(n, ownership.Scoped) {
		text := l.b.Concat(native.Heap, parts...)
		l.releaseTemporaries(keep)
		return owned(text, types.String)
	}
	mark := l.b.CallHelper(native.HelperArenaMark, 0)
	text := l.b.Concat(native.Arena, parts...)
	l.releaseTemporaries(keep)
	l.temporaries = append(l.temporaries, cleanup{kind: rewindArena, value: mark, text: text})
	return value{Value: text, t: types.String}
}

// listParts pushes the parts of a join on the scratch nodes, after an extra first part if there is one.
func (l *Lowerer) listParts(first, joined syntax.Node) (base int) {
	if base = len(l.nodes); first != syntax.None {
		l.nodes = append(l.nodes, first)
	}
	l.nodes = ownership.AppendParts(l.nodes, l.info, joined)
	return base
}

// lendParts evaluates the scratch nodes from the given one on, and pushes them on the operands.
func (l *Lowerer) lendParts(from int) {
	for i, end := from, len(l.nodes); i < end; i++ {
		part := l.nodes[i]
		l.operands = append(l.operands, l.textPart(l.lend(l.read(part), part), part))
	}
}

// textPart returns a borrowed value as Concat takes it.
func (l *Lowerer) textPart(v value, n syntax.Node) native.Value {
	switch {
	case v.t.Kind == types.Pointer:
		return l.borrow(l.convert(v, types.String, syntax.None))
	case v.t.Required().Kind == types.Array || v.t.Kind == types.AnyKind || v.t.Kind == types.Union: // a later part may change it
		return l.borrow(owned(l.b.Concat(native.Heap, v.Value), types.String))
	case v.t.Kind == types.NullKind:
		return l.b.String("null")
	case v.t.Kind == types.IntKind && l.stored(v.t) == native.U8 && !l.isHole(n):
		return l.b.CallHelper(native.HelperByteString, 0, v.Value)
	}
	return l.asText(v).Value
}

// asText unwraps an optional string, whose null reads as "".
func (l *Lowerer) asText(v value) value {
	if v.t.Kind == types.Optional && v.t.Elem.Kind == types.StringKind {
		return l.unwrap(v)
	}
	return v
}

// isHole reports whether an expression is the whole of a template's `${ }`.
func (l *Lowerer) isHole(n syntax.Node) bool {
	before := l.tree.Source[:l.tree.At(n).Start]
	after := l.tree.Source[l.tree.At(n).End:]
	return strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), "${") && strings.HasPrefix(strings.TrimLeft(after, " \t\r\n"), "}")
}

// concat evaluates the join at n. If its first string is owned, or a variable at its last use, that grows in place.
func (l *Lowerer) concat(n, first, joined syntax.Node) value {
	keep, operands, base := len(l.temporaries), len(l.operands), l.listParts(first, joined)
	head := l.nodes[base]
	var start value
	if l.tree.Kind(head) == syntax.Ident && l.plan.Has(head, ownership.Move) {
		l.operands = append(l.operands, 0)
		l.lendParts(base + 1)
		start = l.asText(l.read(head))
		l.operands[operands] = l.borrow(start)
	} else {
		start = l.asText(l.read(head))
		start.owned = start.owned && l.counts(start)
		l.operands = append(l.operands, l.textPart(l.lend(start, head), head))
		l.lendParts(base + 1)
	}
	l.at(n)
	parts := l.operands[operands:]
	l.nodes, l.operands = l.nodes[:base], l.operands[:operands]
	if !start.owned || start.t.Kind != types.StringKind || l.plan.Has(n, ownership.Scoped) {
		return l.newString(n, keep, parts...)
	}
	text := l.b.Append(parts[0], parts[1:]...)
	others := slices.DeleteFunc(l.temporaries[keep:], func(c cleanup) bool { return c.value == parts[0] })
	l.forgetTemporaries(keep + len(others))
	l.releaseTemporaries(keep)
	return owned(text, types.String)
}

// join evaluates old + joined, for `+=` on a place.
func (l *Lowerer) join(n syntax.Node, old value, joined syntax.Node) value {
	keep, operands, base := len(l.temporaries), len(l.operands), l.listParts(syntax.None, joined)
	l.operands = append(l.operands, l.textPart(old, n))
	l.lendParts(base)
	l.at(n)
	parts := l.operands[operands:]
	l.nodes, l.operands = l.nodes[:base], l.operands[:operands]
	return l.newString(syntax.None, keep, parts...)
}

// appendInPlace lowers `p += x` and `p = p + x` by growing the string where it lies, so that a loop of them
// takes linear time. It declines if something else may overwrite p meanwhile.
func (l *Lowerer) appendInPlace(n syntax.Node, d *syntax.Data) bool {
	target, first := l.tree.Unparen(d.A), syntax.None
	if d.Op != syntax.Equals {
		first = target
	}
	operands, base := len(l.operands), l.listParts(first, d.B)
	defer func() { l.nodes, l.operands = l.nodes[:base], l.operands[:operands] }()
	if l.plan.Has(l.nodes[base], ownership.Hold) || l.info.TypeOf(target).Kind != types.StringKind {
		return false
	}
	a := l.anchorOf(target, writing)
	l.lendParts(base + 1)
	p := l.resolve(target, &a)
	l.at(n)
	if p.contended {
		l.appendToGlobal(p, l.operands[operands:])
		return true
	}
	old := l.loadContent(p)
	if p.keepsOld {
		old.Value = l.retain(old)
	}
	l.put(p, l.b.Append(old.Value, l.operands[operands:]...))
	return true
}

// appendToGlobal grows a string that other threads may read, under the lock that they take to read it.
func (l *Lowerer) appendToGlobal(global place, parts []native.Value) {
	if len(parts) != 1 || l.b.TypeOf(parts[0]) != native.String { // a text form may itself read a global
		parts = []native.Value{l.borrow(owned(l.b.Concat(native.Heap, parts...), types.String))}
	}
	l.b.CallHelper(native.HelperLockGlobal, 0)
	text := l.b.Append(l.b.Load(native.String, global.address), parts...)
	l.b.Publish(global.address, text)
	l.b.Store(global.address, text)
	l.b.CallHelper(native.HelperUnlockGlobal, 0)
}
