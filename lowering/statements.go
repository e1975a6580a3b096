package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (l *Lowerer) block(n syntax.Node) {
	keep := len(l.cleanups)
	l.statements(n)
	l.closeScope(keep, n)
}

func (l *Lowerer) statements(block syntax.Node) {
	for _, n := range l.tree.List(l.tree.At(block).A) {
		l.statement(n)
	}
}

func (l *Lowerer) statement(n syntax.Node) {
	l.at(n)
	switch d := l.tree.At(n); d.Kind {
	case syntax.Let:
		l.let(d)
	case syntax.ExprStmt:
		l.discard(d.A)
	case syntax.Block:
		l.block(n)
	case syntax.Unsafe:
		l.block(d.A)
	case syntax.With:
		for _, head := range l.tree.List(d.A) {
			l.discard(head)
		}
		l.block(d.B)
	case syntax.Routine:
		l.routine(n, d)
	case syntax.If:
		l.conditional(n)
	case syntax.Loop, syntax.While:
		l.repeat(d)
	case syntax.For:
		l.forEach(n, d)
	case syntax.Match:
		l.match(n, d)
	case syntax.Try:
		l.try(d)
	case syntax.Break, syntax.Continue:
		l.loopJump(n, d.Kind)
	case syntax.Return:
		result := l.resultOf(d.A)
		l.at(n)
		l.finish(result, n)
	case syntax.Throw:
		message := l.expression(d.A)
		l.at(n)
		l.throw(message, 0)
	case syntax.Assert:
		l.assert(n, d.A)
	case syntax.Fn: // it is among the module's functions
	default:
		l.fail(n, "this statement")
	}
}

func (l *Lowerer) routine(n syntax.Node, d *syntax.Data) {
	keep := len(l.cleanups)
	l.b.Call(l.builtin("_nursery_enter", n), l.unwind())
	l.cleanups = append(l.cleanups, cleanup{kind: joinRoutine})
	l.block(d.A)
	l.closeScope(keep, n)
}

func (l *Lowerer) conditional(n syntax.Node) {
	end := l.b.NewBlock()
	for ; l.tree.Kind(n) == syntax.If; n = l.tree.At(n).C {
		d, next := l.tree.At(n), end
		if d.C != syntax.None {
			next = l.b.NewBlock()
		}
		l.condition(d.A, next)
		if l.block(d.B); next != end {
			l.continueAt(end, next)
		}
	}
	if n != syntax.None {
		l.block(n)
	}
	l.b.Start(end)
}

// A loop is where `break` and `continue` go.
type loop struct {
	cleanups            int
	breakTo, continueTo native.Block
}

func (l *Lowerer) openLoop() loop {
	l.loops = append(l.loops, loop{cleanups: len(l.cleanups), breakTo: l.b.NewBlock(), continueTo: l.b.NewBlock()})
	return l.loops[len(l.loops)-1]
}

func (l *Lowerer) loopBody(current loop, body syntax.Node) {
	l.statements(body)
	l.closeScope(current.cleanups, body)
	l.loops = l.loops[:len(l.loops)-1]
}

func (l *Lowerer) loopJump(n syntax.Node, kind syntax.Kind) {
	current := l.loops[len(l.loops)-1]
	if kind == syntax.Break {
		l.jumpOut(current.cleanups, n, current.breakTo)
	} else {
		l.jumpOut(current.cleanups, n, current.continueTo)
	}
}

func (l *Lowerer) repeat(d *syntax.Data) {
	current := l.openLoop()
	l.b.Start(current.continueTo)
	if d.Kind == syntax.While {
		l.conditionOrLeave(d.A, current.cleanups, current.breakTo)
	}
	l.loopBody(current, d.B)
	l.continueAt(current.continueTo, current.breakTo)
}

// A counter runs from a start towards an end that it never reaches.
type counter struct{ start, end, step native.Value }

// counterOf evaluates a range. Its step is 0 if none is written.
func (l *Lowerer) counterOf(n syntax.Node) counter {
	d := l.tree.At(l.tree.Unparen(n))
	c := counter{start: l.integer(d.A), end: l.integer(d.B)}
	if d.C != syntax.None {
		c.step = l.integer(d.C)
	}
	return c
}

// count emits a loop around a body, which ends at next.
func (l *Lowerer) count(c counter, next, done native.Block, source syntax.Node, body func(i native.Value)) {
	slot, test := l.b.Slot(native.I64, ""), l.b.NewBlock()
	l.b.Store(slot, c.start)
	l.b.Start(test)
	i := l.b.Load(native.I64, slot)
	more := l.b.Binary(native.OpLess, i, c.end)
	if c.step != 0 {
		zero := l.b.Int(native.I64, 0)
		falling := l.b.Binary(native.OpAnd, l.b.Binary(native.OpLess, c.step, zero), l.b.Binary(native.OpGreater, i, c.end))
		more = l.b.Select(l.b.Binary(native.OpGreater, c.step, zero), more, falling)
	}
	l.require(more, done)
	body(i)
	l.at(source)
	l.b.Start(next)
	if c.step == 0 {
		l.b.Store(slot, l.b.Binary(native.OpAdd, i, l.b.Int(native.I64, 1)))
	} else { // a step that wraps around has passed the end
		after := l.b.Binary(native.OpAdd, i, c.step)
		rising := l.b.Binary(native.OpGreater, c.step, l.b.Int(native.I64, 0))
		l.require(l.b.Binary(native.OpEqual, l.b.Binary(native.OpGreater, after, i), rising), done)
		l.b.Store(slot, after)
	}
	l.continueAt(test, done)
}

func (l *Lowerer) forEach(n syntax.Node, d *syntax.Data) {
	symbol := l.info.SymbolOf(d.A)
	var c counter
	var subject value
	keep := 0
	if ownership.IsRange(l.tree, d.B) {
		c = l.counterOf(d.B)
		keep = len(l.cleanups)
	} else {
		subject = l.expression(d.B)
		keep = len(l.cleanups)
		id := l.plan.HiddenFor(n)
		l.declare(id, subject)
		subject = l.load(l.variables[id])
		c = counter{start: l.b.Int(native.I64, 0), end: l.length(subject)}
	}
	current := l.openLoop()
	l.tight = l.openTightLoop(d, c)
	l.count(c, current.continueTo, current.breakTo, d.B, func(i native.Value) {
		l.tight.Counter = i
		item := value{Value: i, t: types.Int}
		if subject.t != nil && subject.t.Kind == types.Array {
			address := l.b.ElementAddress(subject.Value, i, native.Run{})
			l.b.Prove() // no array ever shrinks
			item = l.load(l.elementAt(address, subject.Value, subject.t.Elem))
		} else if subject.t != nil {
			item = l.itemOf(subject, i)
		}
		l.declare(l.plan.BindingOf(symbol), l.convert(item, symbol.Type(), d.A))
		l.loopBody(current, d.C)
	})
	l.tight = tightLoop{}
	l.closeScope(keep, n)
}

// rangeArray lowers a range that is used as a value.
func (l *Lowerer) rangeArray(n syntax.Node) value {
	c, t := l.counterOf(n), l.info.TypeOf(n)
	l.at(n)
	array := l.b.NewArray(l.stored(t.Elem))
	l.count(c, l.b.NewBlock(), l.b.NewBlock(), n, func(i native.Value) { l.b.Push(array, l.b.Convert(l.stored(t.Elem), i)) })
	return owned(array, t)
}
