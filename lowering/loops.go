package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A tightLoop is a short `for` that calls nothing, so that its checks can be made once, before its first turn.
type tightLoop struct {
	native.Run
	variable *types.Symbol // nil unless it runs over a range
	fills    syntax.Node   // its only statement, if that is a push for which there is room
}

// The optimiser makes two copies of a tight loop, and declines for one of many more nodes than this.
const longestTightLoop = 120

// openTightLoop returns what is known of a `for` with no step. If the loop only pushes, it makes the room.
func (l *Lowerer) openTightLoop(d *syntax.Data, c counter) (tight tightLoop) {
	first := l.tree.First(d.C)
	if c.step != 0 || d.C-first > longestTightLoop || l.options.CountEverything {
		return tight
	}
	push, array := l.onlyPush(d)
	for n := first; n < d.C; n++ {
		switch l.tree.Kind(n) {
		case syntax.Call, syntax.For, syntax.While, syntax.Loop, syntax.Spawn, syntax.Await, syntax.Parallel, syntax.Propagate:
			if n != push {
				return tight
			}
		case syntax.Assign:
			push = syntax.None // it may put another array in the variable
		}
	}
	if push != syntax.None {
		turns := l.b.Select(l.b.Binary(native.OpLess, c.start, c.end), l.b.Binary(native.OpSubtract, c.end, c.start), l.b.Int(native.I64, 0))
		l.b.CallHelper(native.HelperArrayMakeRoom, 0, l.load(l.named(array)).Value, turns)
		tight.fills = push
	}
	if ownership.IsRange(l.tree, d.B) {
		tight.Start, tight.End, tight.variable = c.start, c.end, l.info.SymbolOf(d.A)
	}
	return tight
}

// onlyPush returns the one statement of a loop and its receiver, if that is a push onto a variable from outside.
func (l *Lowerer) onlyPush(loop *syntax.Data) (syntax.Node, *types.Symbol) {
	statements := l.tree.List(l.tree.At(loop.C).A)
	if len(statements) != 1 || l.tree.Kind(statements[0]) != syntax.ExprStmt {
		return syntax.None, nil
	}
	n := l.tree.At(statements[0]).A
	if l.tree.Kind(n) != syntax.Call {
		return syntax.None, nil
	}
	call := l.info.CallOf(n)
	if call == nil || call.Kind != check.PushCall || l.tree.Kind(call.Receiver) != syntax.Ident {
		return syntax.None, nil
	}
	array := l.info.SymbolOf(call.Receiver)
	if !array.IsLocal() || array == l.info.SymbolOf(loop.A) || array.Type().Kind != types.Array {
		return syntax.None, nil
	}
	return n, array
}

// runOf returns the turns of the tight loop, if the index at n moves in step with them through one array.
func (l *Lowerer) runOf(n *syntax.Data) native.Run {
	if l.tight.variable == nil || l.mentionsCounter(n.A) {
		return native.Run{}
	}
	for index := l.tree.Unparen(n.B); ; {
		switch d := l.tree.At(index); {
		case d.Kind == syntax.Ident && l.mentionsCounter(index):
			return l.tight.Run
		case d.Kind != syntax.Binary || d.Op != syntax.Plus && d.Op != syntax.Minus:
			return native.Run{}
		case !l.mentionsCounter(d.B):
			index = l.tree.Unparen(d.A)
		case d.Op == syntax.Plus && !l.mentionsCounter(d.A):
			index = l.tree.Unparen(d.B)
		default:
			return native.Run{}
		}
	}
}

func (l *Lowerer) mentionsCounter(root syntax.Node) bool {
	for n := l.tree.First(root); n <= root; n++ {
		if l.tree.Kind(n) == syntax.Ident && l.info.SymbolOf(n) == l.tight.variable {
			return true
		}
	}
	return false
}
