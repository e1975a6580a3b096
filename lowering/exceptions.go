package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A finally block is emitted once. Each route into it leaves a number that says where to carry on afterwards.
type finally struct {
	block       native.Block
	route       native.Value // slots
	message     native.Value
	result      native.Value
	resumptions []native.Case
}

// throw starts a throw, and ends all but the first few temporaries.
func (l *Lowerer) throw(message value, keep int) {
	text := l.borrow(message)
	l.b.CallHelper(native.HelperThrow, l.unwind(), text)
	l.forgetTemporaries(keep)
}

func (l *Lowerer) resultType() native.Type {
	if l.byValue {
		return l.stored(l.result)
	}
	return l.passed(l.result)
}

// passThrough runs a finally block, and carries on here. A result that is being returned waits in a slot.
func (l *Lowerer) passThrough(f *finally, result *native.Value) {
	returning := result != nil && *result != 0
	if returning {
		l.b.Store(f.result, *result)
	}
	resume := l.enterFinally(f)
	if l.b.Start(resume); returning {
		*result = l.b.Load(l.resultType(), f.result)
	}
}

func (l *Lowerer) enterFinally(f *finally) (resume native.Block) {
	route := native.Case{Value: int32(len(f.resumptions)), To: l.b.NewBlock()}
	f.resumptions = append(f.resumptions, route)
	l.b.Store(f.route, l.b.Int(native.I32, int64(route.Value)))
	l.b.Jump(f.block)
	return route.To
}

func (l *Lowerer) try(d *syntax.Data) {
	if d.D == syntax.None {
		l.tryAndCatch(d)
		return
	}
	keep, thrown := len(l.cleanups), l.b.NewBlock()
	f := &finally{
		block: l.b.NewBlock(), route: l.b.Slot(native.I32, ""),
		message: l.b.Slot(native.String, ""), result: l.b.Slot(l.resultType(), ""),
	}
	l.b.Store(f.message, l.b.Zero(native.String))
	l.b.Store(f.result, l.b.Zero(l.resultType()))
	l.cleanups = append(l.cleanups, cleanup{kind: runFinally, finally: f, pad: thrown})
	l.tryAndCatch(d)
	l.cleanups = l.cleanups[:keep]
	l.at(d.D)
	end := l.enterFinally(f)

	l.b.Start(thrown)
	l.b.Store(f.message, l.b.CallHelper(native.HelperCatch, 0))
	rethrow := l.enterFinally(f)

	// If the block itself jumps or throws, it abandons the message or result that was waiting.
	l.b.Start(f.block)
	l.cleanups = append(l.cleanups,
		cleanup{kind: dropPlace, value: f.message, t: native.String}, cleanup{kind: dropPlace, value: f.result, t: l.resultType()})
	l.block(d.D)
	l.cleanups = l.cleanups[:keep]
	l.b.Switch(l.b.Load(native.I32, f.route), f.resumptions, end)

	l.b.Start(rethrow)
	l.throw(owned(l.b.Load(native.String, f.message), types.String), 0)
	l.b.Start(end)
}

func (l *Lowerer) tryAndCatch(d *syntax.Data) {
	if d.C == syntax.None {
		l.block(d.A)
		return
	}
	keep, catch, end := len(l.cleanups), l.b.NewBlock(), l.b.NewBlock()
	l.cleanups = append(l.cleanups, cleanup{kind: catchThrow, pad: catch})
	l.block(d.A)
	l.cleanups = l.cleanups[:keep]

	l.continueAt(end, catch)
	l.at(d.C)
	message := owned(l.b.CallHelper(native.HelperCatch, 0), types.String)
	if d.B == syntax.None {
		l.b.Release(message.Value)
	} else {
		l.declare(l.plan.BindingOf(l.info.SymbolOf(d.B)), message)
	}
	l.statements(d.C)
	l.closeScope(keep, d.C)
	l.b.Start(end)
}
