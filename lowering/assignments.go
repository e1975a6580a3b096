package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (l *Lowerer) assignment(n syntax.Node, d *syntax.Data) {
	keep, target := len(l.temporaries), l.tree.Unparen(d.A)
	t := l.info.TypeOf(target)
	switch id := l.ownVariable(target); {
	case l.tree.Kind(target) == syntax.Member && l.info.AccessOf(target) == check.DynamicAccess:
		l.assignDynamically(n, d, l.tree.At(target))
	case l.plan.Has(n, ownership.InPlace) && l.appendInPlace(n, d):
	case id != 0 && d.Op == syntax.Equals:
		l.assignVariable(id, l.assigned(d.B), n)
	case id != 0 && t.Required().Kind == types.StringKind:
		l.assignVariable(id, l.convert(l.concat(n, target, d.B), t, n), n)
	case id != 0:
		l.assignVariable(id, l.combine(n, l.lend(l.load(l.variables[id]), target)), n)
	case l.isPayload(target):
		l.assignPayload(n, d, target)
	default:
		l.assignPlace(n, d, target)
	}
	l.releaseTemporaries(keep)
}

// ownVariable returns the binding that an identifier names, if the current function declares it.
func (l *Lowerer) ownVariable(n syntax.Node) ownership.BindingID { return l.plan.DeclaredIn(l.node, n) }

func (l *Lowerer) assignPlace(n syntax.Node, d *syntax.Data, target syntax.Node) {
	a := l.anchorOf(target, writing)
	var v value
	if d.Op == syntax.Equals {
		v = l.assigned(d.B)
	} else {
		v = l.combine(n, l.lend(l.load(l.resolve(target, &a)), target))
	}
	if a.node != target || !a.place.holdsReference || a.place.copied {
		v = l.asStored(v)
	}
	v = owned(l.retain(v), v.t)
	p := l.resolve(target, &a)
	l.at(n)
	l.replace(p, v, func(v value) { l.overwrite(p, v.Value) })
}

// assignPayload assigns a field straight on an enum. It may be optional in some variants only.
func (l *Lowerer) assignPayload(n syntax.Node, d *syntax.Data, target syntax.Node) {
	a := l.anchorOf(target, writing)
	enum := func() place { return l.present(l.resolve(l.tree.At(target).A, &a)) }
	var v value
	if d.Op == syntax.Equals {
		v = l.expression(d.B)
	} else {
		v = l.combine(n, l.lend(l.readPayload(enum(), target), target))
	}
	v.Value, v.owned = l.borrow(owned(l.retain(l.asStored(v)), v.t)), false
	done := l.b.NewBlock()
	l.at(n)
	l.changePayload(enum(), target, func(field place) {
		keep := len(l.temporaries)
		l.overwrite(field, l.retain(l.asStored(l.convert(v, field.t, syntax.None))))
		l.releaseTemporaries(keep)
		l.b.Jump(done)
	})
	l.b.Start(done)
}

// assignVariable gives a new value to a variable of the current function.
func (l *Lowerer) assignVariable(id ownership.BindingID, v value, site syntax.Node) {
	binding, p := &l.plan.Bindings[id], l.variables[id]
	_, dropped := l.plan.DropAt(site, id)
	p.keepsOld = !dropped
	l.at(site)
	l.replace(p, v, func(v value) {
		next := l.fit(binding, v)
		l.dropBinding(&cleanup{kind: dropPlace, value: p.address, t: l.contentOf(binding), binding: id}, site, BindingDrop)
		l.put(p, next)
	})
}

// assigned evaluates what is assigned. A new struct that is to be an optional stays as its fields, for replace.
func (l *Lowerer) assigned(n syntax.Node) value {
	from, to := l.info.TypeOf(n), l.info.TargetOf(n)
	if from.Kind != types.Struct || to.Kind != types.Optional || !types.Identical(from, to.Elem) {
		return l.expression(n)
	}
	v := l.read(n)
	if l.isFields(v) {
		return v
	}
	return l.wrap(v, to)
}

// replace assigns a value to a place, by calling store. Where a new struct takes the place of one
// that nothing else refers to, it moves into that one's cell instead.
func (l *Lowerer) replace(p place, v value, store func(value)) {
	if !l.isFields(v) || !p.holdsReference && p.t.Kind != types.Optional {
		store(v)
		return
	}
	v = owned(l.retain(v), v.t)
	done := l.b.NewBlock()
	if !p.keepsOld && !p.contended && !l.options.CountEverything {
		old, taken := l.loadContent(p).Value, l.b.NewBlock()
		l.require(l.b.IsSole(old), taken)
		l.overwrite(place{address: l.b.Address(old), t: v.t, inFrame: true}, v.Value)
		l.continueAt(done, taken)
	}
	store(l.convert(l.asPassed(v), p.t, syntax.None))
	l.b.Start(done)
}

// combine evaluates what `x += v` and its kin assign, given x.
func (l *Lowerer) combine(n syntax.Node, old value) value {
	d, t := l.tree.At(n), old.t
	if t.Required().Kind == types.StringKind {
		return l.convert(l.join(n, old, d.B), t, n)
	}
	if t.Kind != types.Pointer {
		old = l.convert(old, l.info.TargetOf(d.B), n)
		old = value{Value: l.borrow(old), t: old.t}
	}
	return l.convert(l.operate(n, d.Op, old, l.operand(d.B)), t, n)
}

func (l *Lowerer) assignDynamically(n syntax.Node, d, member *syntax.Data) {
	object, name := l.borrow(owned(l.own(member.A), types.Any)), l.b.String(l.tree.NameText(member.B))
	var v value
	if d.Op == syntax.Equals {
		v = l.expression(d.B)
	} else {
		old := l.borrow(owned(l.b.CallHelper(native.HelperAnyMember, 0, object, name), types.Any))
		v = l.combine(n, value{Value: old, t: types.Any})
	}
	boxed := l.borrow(l.convert(v, types.Any, n))
	l.at(n)
	l.b.CallHelper(native.HelperAnySetMember, 0, object, name, boxed)
}
