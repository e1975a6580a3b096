package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// An exit that passes more cleanups than this shares them with other exits, or the IR would grow as their product.
const longestOwnExit = 8

// exits holds what the exits of one function share.
type exits struct {
	rungs       map[rung]native.Block
	resultSlot  native.Value
	returnBlock native.Block
}

// A rung is a block that runs one cleanup, on the way to another block.
type rung struct {
	index   int // in the cleanups
	value   native.Value
	finally *finally
	towards native.Block
}

// leave runs the cleanups of the temporaries, and of all but the first few scope entries, as control goes past them.
func (l *Lowerer) leave(keep int, site syntax.Node, result *native.Value) {
	if !l.b.IsOpen() {
		return
	}
	l.leaveStatement()
	for i := len(l.cleanups) - 1; i >= keep; i-- {
		l.pastCleanup(i, site, result, BindingDrop)
	}
}

func (l *Lowerer) leaveStatement() {
	for i := len(l.temporaries) - 1; i >= 0; i-- {
		l.run(&l.temporaries[i])
	}
}

func (l *Lowerer) pastCleanup(i int, site syntax.Node, result *native.Value, mode uint8) {
	switch c := &l.cleanups[i]; {
	case c.binding != 0:
		l.dropBinding(c, site, mode)
	case c.kind == runFinally:
		l.passThrough(c.finally, result)
	case c.kind == joinRoutine:
		l.b.Call(l.builtin("_nursery_exit", site), l.padOf(l.cleanups[:i], 0))
	case c.kind != catchThrow:
		l.run(c)
	}
}

func (l *Lowerer) closeScope(keep int, site syntax.Node) {
	l.leave(keep, site, nil)
	l.cleanups = l.cleanups[:keep]
	if l.options.Debug {
		l.b.EndScope(l.tree.At(site).Start)
	}
}

// jumpOut leaves all but the first few scope entries, and goes to a block.
func (l *Lowerer) jumpOut(keep int, site syntax.Node, to native.Block) {
	if len(l.cleanups)-keep > longestOwnExit && l.b.IsOpen() {
		l.descend(keep, site, to, false)
		return
	}
	l.leave(keep, site, nil)
	l.b.Jump(to)
}

// finish leaves every scope and returns an owned result, or 0.
func (l *Lowerer) finish(result native.Value, site syntax.Node) {
	if len(l.cleanups) <= longestOwnExit || !l.b.IsOpen() {
		l.leave(0, site, &result)
		l.b.Return(result)
		return
	}
	isFirst := l.returnBlock == 0
	if isFirst {
		l.returnBlock, l.resultSlot = l.b.NewBlock(), l.b.Slot(l.resultType(), "")
	}
	if result != 0 {
		l.b.Store(l.resultSlot, result)
	}
	if l.descend(0, site, l.returnBlock, true); isFirst {
		l.b.Start(l.returnBlock)
		l.b.Return(l.b.Load(l.resultType(), l.resultSlot))
	}
}

// descend jumps to a ladder of the cleanups that this exit needs, and emits the rungs that no earlier exit did.
func (l *Lowerer) descend(keep int, site syntax.Node, to native.Block, returning bool) {
	l.leaveStatement()
	top, missing := l.ladder(keep, site, to)
	span := l.plan.DropSpan(ownership.Drop{Site: site, Exit: ownership.ExitAt(l.tree, site)})
	l.b.At(l.span(span.Start, span.End))
	l.b.Jump(top)
	l.b.Instructions[len(l.b.Instructions)-1].Mode = SharedDrop
	for i := len(missing) - 1; i >= 0; i-- {
		step := missing[i]
		l.b.Start(step.block)
		if returning && l.cleanups[step.cleanup].kind == runFinally {
			result := l.b.Load(l.resultType(), l.resultSlot)
			l.pastCleanup(step.cleanup, site, &result, SharedDrop)
			l.b.Store(l.resultSlot, result)
		} else {
			l.pastCleanup(step.cleanup, site, nil, SharedDrop)
		}
		l.b.Jump(step.next)
	}
}

type missingRung struct {
	cleanup     int
	block, next native.Block
}

// ladder returns the top of the rungs that lead from here to a block, and those that are yet to be emitted.
func (l *Lowerer) ladder(keep int, site syntax.Node, to native.Block) (top native.Block, missing []missingRung) {
	if l.rungs == nil {
		l.rungs = map[rung]native.Block{}
	}
	key := func(i int) rung { return rung{i, l.cleanups[i].value, l.cleanups[i].finally, to} }
	climb := func(i int) {
		if l.rungs[key(i)] == 0 {
			l.rungs[key(i)] = l.b.NewBlock()
			missing = append(missing, missingRung{i, l.rungs[key(i)], top})
		}
		top = l.rungs[key(i)]
	}
	top = to
	for ; keep < len(l.cleanups) && !l.plan.Bindings[l.cleanups[keep].binding].Unlisted; keep++ {
		if _, dropped := l.plan.DropAt(site, l.cleanups[keep].binding); dropped || l.cleanups[keep].binding == 0 {
			climb(keep)
			to = top
		}
	}
	// Every exit drops the rest, so they are known by the block that they all lead to, and need no visit if made.
	first := len(l.cleanups)
	for first > keep && l.rungs[key(first-1)] == 0 {
		first--
	}
	for i := max(first-1, keep); i < len(l.cleanups); i++ {
		climb(i)
	}
	return top, missing
}
