package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// assert throws a message with the condition's place and text, and the values that made it false.
func (l *Lowerer) assert(n, condition syntax.Node) {
	holds, explain := l.assertion(l.tree.Unparen(condition))
	if holds == 0 {
		holds = l.scalar(condition)
	}
	l.at(n)
	passed, failed := l.b.NewBlock(), l.b.NewBlock()
	l.b.Branch(holds, passed, failed)
	l.b.Start(failed)
	message := value{Value: l.b.String(l.position(n) + ": assertion failed: " + l.tree.Text(condition)), t: types.String}
	if explain != nil {
		message = owned(explain(message.Value), types.String)
	}
	l.throw(message, len(l.temporaries))
	l.b.Start(passed)
	l.releaseTemporaries(0)
}

// assertion evaluates a comparison, or the `ok` of a matcher's result, and gives the function that adds its values
// to a message. It gives 0 for any other condition.
func (l *Lowerer) assertion(n syntax.Node) (holds native.Value, explain func(message native.Value) native.Value) {
	switch d := l.tree.At(n); {
	case d.Kind == syntax.Binary && d.Op.IsComparison() && isPlain(l.info.TargetOf(d.A).Required()) && isPlain(l.info.TargetOf(d.B).Required()):
		left := l.operand(d.A)
		right := l.operand(d.B)
		return l.operate(n, d.Op, left, right).Value, func(message native.Value) native.Value {
			if left.t.Required().Kind == types.StringKind {
				return l.b.Call(l.builtin("_with_quoted_sides", n), 0, message, left.Value, right.Value)
			}
			return l.b.Concat(native.Heap, message, l.b.String("\n  left: "), left.Value, l.b.String("\n right: "), right.Value)
		}
	case d.Kind == syntax.Member && l.info.AccessOf(n) == check.FieldAccess && l.tree.NameText(d.B) == "ok" &&
		l.info.TypeOf(n).Kind == types.BoolKind && l.info.TargetOf(d.A).Kind == types.Struct:
		t := l.info.TargetOf(d.A)
		if index, field := ownership.FieldOfPattern(t, t.Symbol, "message"); index >= 0 && field.Kind == types.StringKind {
			outcome := place{address: l.b.AddressOf(l.asStored(l.operand(d.A)).Value), t: t}
			return l.load(l.field(outcome, int(l.info.SymbolOf(n).Index))).Value, func(message native.Value) native.Value {
				return l.b.Concat(native.Heap, message, l.b.String("\n  "), l.load(l.field(outcome, index)).Value)
			}
		}
	}
	return 0, nil
}
