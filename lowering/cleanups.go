package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// The Modes of the instructions that carry out the plan's drops.
const (
	BindingDrop = iota + 1
	SharedDrop  // a drop that several exits share, or the jump by which one of them reaches such drops
)

type cleanupKind uint8

const (
	releaseValue cleanupKind = iota
	dropPlace
	dropAndClear // a place that may be dropped again before it is next filled
	dropElements // of an array in the frame
	rewindArena
	joinRoutine
	catchThrow
	runFinally
)

// A cleanup is what must happen when control leaves a scope or a statement, by any route.
// A move leaves its variable zero, so a throw can run every cleanup without asking what is still held.
type cleanup struct {
	kind    cleanupKind
	value   native.Value // what is released, the address that is dropped, or the mark
	t       native.Type  // of a place
	text    native.Value // the string that a rewind ends
	binding ownership.BindingID
	finally *finally
	// pad is where a throw goes to run this cleanup and those below it. It is made on demand.
	pad native.Block
}

// A pad is a cleanup on the path of a throw. Pads are emitted after the function's body.
type pad struct {
	cleanup
	next native.Block
}

// run is the drop funnel: every release of a binding or a temporary is emitted here.
func (l *Lowerer) run(c *cleanup) native.Value {
	switch c.kind {
	case releaseValue:
		return l.b.Release(c.value)
	case dropElements:
		return l.b.DropElements(c.value)
	case rewindArena:
		l.b.Release(c.text) // a long one is counted after all
		return l.b.CallHelper(native.HelperArenaRewind, 0, c.value)
	case joinRoutine:
		return l.b.Call(l.builtin("_nursery_abandon", l.node), 0)
	}
	drop := l.b.Drop(c.value, c.t)
	if c.kind == dropAndClear {
		l.b.Store(c.value, l.b.Zero(c.t))
	}
	return drop
}

// dropBinding runs a binding's cleanup, if the plan drops it at this site.
func (l *Lowerer) dropBinding(c *cleanup, site syntax.Node, mode uint8) {
	if drop, planned := l.plan.DropAt(site, c.binding); planned {
		span := l.plan.DropSpan(drop)
		previous := l.b.At(l.span(span.Start, span.End))
		instruction := l.run(c)
		l.b.Instructions[instruction].Mode = mode
		l.b.At(previous)
	}
}

// releaseTemporaries ends all but the first few temporaries.
func (l *Lowerer) releaseTemporaries(keep int) {
	for i := len(l.temporaries) - 1; i >= keep && l.b.IsOpen(); i-- {
		l.run(&l.temporaries[i])
	}
	l.forgetTemporaries(keep)
}

// forgetTemporaries is for temporaries whose values have found an owner.
func (l *Lowerer) forgetTemporaries(keep int) { l.temporaries = l.temporaries[:keep] }

// unwind returns where a throw from here goes, or 0 if there is nothing to do before it leaves the function.
func (l *Lowerer) unwind() native.Block { return l.padOf(l.temporaries, l.padOf(l.cleanups, 0)) }

func (l *Lowerer) padOf(stack []cleanup, next native.Block) native.Block {
	i := len(stack)
	for i > 0 && stack[i-1].pad == 0 {
		i--
	}
	if i > 0 {
		next = stack[i-1].pad
	}
	for ; i < len(stack); i++ {
		stack[i].pad = l.b.NewBlock()
		l.pads = append(l.pads, pad{stack[i], next})
		next = stack[i].pad
	}
	return next
}

func (l *Lowerer) emitPads() {
	if len(l.pads) == 0 {
		return
	}
	if l.b.IsOpen() {
		l.b.Unreachable()
	}
	end := l.tree.At(l.node).End
	l.b.At(l.span(end-1, end))
	for i := range l.pads {
		p := &l.pads[i]
		l.b.Start(p.pad)
		if l.run(&p.cleanup); p.next == 0 {
			l.b.Resume()
		} else {
			l.b.Jump(p.next)
		}
	}
}
