package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A merge gathers the value that several paths give.
type merge struct {
	slot native.Value
	t    native.Type
	end  native.Block
}

func (l *Lowerer) newMerge(t native.Type) merge {
	return merge{slot: l.b.Slot(t, ""), t: t, end: l.b.NewBlock()}
}

func (l *Lowerer) give(m merge, v native.Value) {
	l.b.Store(m.slot, v)
	l.b.Jump(m.end)
}

func (l *Lowerer) merged(m merge) native.Value {
	l.b.Start(m.end)
	return l.b.View(m.t, m.slot)
}

// require carries on if a condition holds, and otherwise goes to a block.
func (l *Lowerer) require(condition native.Value, otherwise native.Block) {
	next := l.b.NewBlock()
	l.b.Branch(condition, next, otherwise)
	l.b.Start(next)
}

// condition is require for an expression.
func (l *Lowerer) condition(n syntax.Node, otherwise native.Block) {
	holds := l.b.NewBlock()
	l.branch(n, holds, otherwise)
	l.b.Start(holds)
}

// branch goes to one of two blocks by a condition, and makes no value of its `&&`, `||` and `!`.
func (l *Lowerer) branch(n syntax.Node, yes, no native.Block) {
	d := l.tree.At(n)
	switch {
	case l.info.TypeOf(n).Kind != types.BoolKind:
	case d.Kind == syntax.Paren:
		l.branch(d.A, yes, no)
		return
	case d.Kind == syntax.Unary && d.Op == syntax.Not:
		l.branch(d.A, no, yes)
		return
	case d.Kind == syntax.Binary && (d.Op == syntax.AndAnd || d.Op == syntax.OrOr):
		l.branchOnRun(n, d.Op, yes, no)
		return
	}
	l.b.Branch(l.scalar(n), yes, no)
}

// branchOnRun is branch for operands that one logical operator joins, however many.
func (l *Lowerer) branchOnRun(n syntax.Node, operator syntax.TokenKind, yes, no native.Block) {
	base := len(l.nodes)
	for d := l.tree.At(n); d.Kind == syntax.Binary && d.Op == operator; d = l.tree.At(n) {
		l.nodes, n = append(l.nodes, d.B), d.A
	}
	for i := len(l.nodes) - 1; i >= base; i-- {
		next := l.b.NewBlock()
		if operator == syntax.AndAnd {
			l.branch(n, next, no)
		} else {
			l.branch(n, yes, next)
		}
		l.b.Start(next)
		n = l.nodes[i]
	}
	l.nodes = l.nodes[:base]
	l.branch(n, yes, no)
}

// conditionOrLeave is condition inside a scope, which it leaves if the condition fails.
func (l *Lowerer) conditionOrLeave(n syntax.Node, keep int, otherwise native.Block) {
	if len(l.cleanups) == keep && len(l.pointees[l.node]) == 0 {
		l.condition(n, otherwise)
		return
	}
	holds, fails := l.b.NewBlock(), l.b.NewBlock()
	l.branch(n, holds, fails)
	l.b.Start(fails)
	l.leave(keep, n, nil)
	l.continueAt(otherwise, holds)
}

// continueAt sends control, if it gets here, to one block, and starts another.
func (l *Lowerer) continueAt(to, next native.Block) {
	if l.b.IsOpen() {
		l.b.Jump(to)
	}
	l.b.Start(next)
}
