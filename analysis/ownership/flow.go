package ownership

import (
	"math/bits"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A bindingSet has one bit for each binding in scope that holds memory. Bindings past the last bit are
// planned with no analysis: they are owned and never moved. That keeps planning linear in a function's size.
type bindingSet uint64

const (
	trackedBindings = 63
	// listedBindings bounds the drops that one jump lists.
	listedBindings = 256
	// reachable is set in the forward pass wherever control can arrive.
	reachable bindingSet = 1 << trackedBindings
)

type label uint32

type eventKind uint8

const (
	placeLabel eventKind = iota
	jump
	branch // may go to a label, or carry on
	stop   // control leaves the function

	define
	assign
	leave // a binding's scope is left
	borrow
	take       // the value itself is wanted as owned
	takeFields // a struct's fields are wanted as owned
	endOperand // a borrowed operand's last moment

	overwrite
	call // of a function of this module, whose overwrites are known only once all have been walked
)

// An event is one step of a function, as far as ownership can tell. Events lie in the order of evaluation.
type event struct {
	kind    eventKind
	exit    Exit
	node    syntax.Node
	binding BindingID
	target  uint32 // a label; a callee; the binding that takes a value; or the event at which an operand was read
	places  places
}

// solve decides a function's holds, borrows, moves and drops, in that order: each depends on those before.
func (p *Planner) solve(f *function) {
	events := p.events[f.firstEvent:f.endEvent]
	p.findHolds(events, f.firstEvent)
	if f.tracks {
		p.walkBackwards(f, events, p.noteThreats)
	}
	for id := f.firstBinding; id < f.endBinding; id++ {
		p.decideOwner(id)
	}
	if f.tracks {
		p.walkBackwards(f, events, p.decideMove)
	}
	p.findDrops(f, events)
}

func (p *Planner) overwrites(e *event) places {
	if e.kind == call {
		return p.functions[e.target].overwrites
	}
	return e.places
}

// findHolds marks each operand whose place may be overwritten between its evaluation and its use.
func (p *Planner) findHolds(events []event, first uint32) {
	var written lastWrites
	for i := range events {
		e, now := &events[i], first+uint32(i)+1
		switch e.kind {
		case overwrite, call:
			if written.record(p.overwrites(e), now); e.binding != 0 {
				p.facts[e.binding].lastAssigned = now
			}
		case assign:
			p.facts[e.binding].lastAssigned = now
		case endOperand:
			if written.since(e.places&growth, e.target) || e.places&growth != 0 && p.options.CountEverything {
				p.mark(e.node, HoldElements)
			}
			if written.since(e.places&^growth, e.target) || p.facts[e.binding].lastAssigned > e.target || p.options.CountEverything {
				p.mark(e.node, Hold)
			}
		}
	}
}

// walkBackwards visits each event with the bindings that are live after it.
func (p *Planner) walkBackwards(f *function, events []event, visit func(e *event, live bindingSet)) {
	p.resetLabels(f)
	for f.loops && p.sweepBackwards(events, nil) {
	}
	p.sweepBackwards(events, visit)
}

func (p *Planner) resetLabels(f *function) {
	p.atLabel = append(p.atLabel[:0], make([]bindingSet, f.labels)...)
}

func (p *Planner) sweepBackwards(events []event, visit func(e *event, live bindingSet)) (changed bool) {
	var live bindingSet
	for i := len(events) - 1; i >= 0; i-- {
		e := &events[i]
		if visit != nil && e.kind > stop {
			visit(e, live)
		}
		switch e.kind {
		case placeLabel:
			changed = changed || live != p.atLabel[e.target]
			p.atLabel[e.target] = live
		case jump:
			live = p.atLabel[e.target]
		case branch:
			live |= p.atLabel[e.target]
		case stop:
			live = 0
		case define, assign:
			live &^= p.facts[e.binding].bit
		case borrow, take, takeFields, endOperand:
			live |= p.facts[e.binding].bit | p.facts[e.binding].anchors
		}
	}
	return changed
}

// noteThreats tells each live binding what happens that could free a value it borrows.
func (p *Planner) noteThreats(e *event, live bindingSet) {
	bit := p.facts[e.binding].bit
	switch e.kind {
	case leave:
		if bit != 0 {
			p.inScope[bits.TrailingZeros64(uint64(bit))] = e.binding
		}
	case assign, overwrite, call:
		written := p.overwrites(e)
		if written == 0 && bit == 0 {
			return
		}
		for rest := live &^ bit; rest != 0; rest &= rest - 1 {
			facts := &p.facts[p.inScope[bits.TrailingZeros64(uint64(rest))]]
			facts.outlivedPlaces |= written
			facts.outlivedBindings |= bit
			if facts.threat == 0 || written&facts.places != 0 {
				facts.threat = e.node
			}
		}
	}
}

func (p *Planner) decideMove(e *event, live bindingSet) {
	if e.kind != borrow && e.kind != take && e.kind != takeFields || e.node == syntax.None {
		return
	}
	access := Retains
	switch facts := &p.facts[e.binding]; {
	case e.kind == borrow || e.target != 0 && !p.Bindings[e.target].Owned:
		access = Borrows
	case facts.bit != 0 && live&facts.bit == 0 && p.canMove(e):
		access = Moves
		p.mark(e.node, Move)
	}
	p.Uses = append(p.Uses, Use{Node: e.node, Binding: e.binding, Access: access})
}

func (p *Planner) canMove(e *event) bool {
	binding, facts := &p.Bindings[e.binding], &p.facts[e.binding]
	if !binding.Owned || facts.pinned || p.Has(e.node, Hold) || p.options.CountEverything {
		return false
	}
	if e.kind == takeFields {
		return binding.Flat && binding.Storage == InFrameCell && !facts.aliased
	}
	return binding.Storage == InSlot
}

// findDrops keeps the drops of bindings that may still hold a value. One moved on every path has none.
func (p *Planner) findDrops(f *function, events []event) {
	p.resetLabels(f)
	for f.loops && p.sweepForwards(events, false) {
	}
	p.sweepForwards(events, true)
}

func (p *Planner) sweepForwards(events []event, record bool) (changed bool) {
	full := reachable
	for i := range events {
		e := &events[i]
		facts := &p.facts[e.binding]
		switch e.kind {
		case placeLabel:
			full |= p.atLabel[e.target]
		case jump, branch:
			changed = changed || full&^p.atLabel[e.target] != 0
			p.atLabel[e.target] |= full
		case take, takeFields:
			if p.Has(e.node, Move) {
				full &^= facts.bit
			}
		case assign, leave:
			if record && full&reachable != 0 && (facts.bit == 0 || full&facts.bit != 0) && p.releases(e) {
				p.Drops = append(p.Drops, Drop{Site: e.node, Binding: e.binding, Exit: e.exit})
			}
		}
		if e.kind == jump || e.kind == stop {
			full = 0
		} else if (e.kind == define || e.kind == assign) && full != 0 {
			full |= facts.bit
		}
	}
	return changed
}

// releases reports whether an assignment or the end of a scope has anything to give back.
func (p *Planner) releases(e *event) bool {
	binding := &p.Bindings[e.binding]
	if binding.Storage == InHeapCell && e.kind == leave {
		return true
	}
	return binding.Owned && (p.facts[e.binding].holdsMemory || binding.Type.Kind == types.Struct && !binding.Flat)
}
