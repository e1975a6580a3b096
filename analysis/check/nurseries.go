package check

import (
	"maps"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A nursery follows the tasks and channels that one `routine` makes, none of which may outlive it.
// Outside any routine it is nil, and its methods do nothing.
type nursery struct {
	outer *nursery
	node  syntax.Node
	// holders are the routine's own variables that hold a handle which it made.
	holders map[*types.Symbol]bool
	// lent has, for each outer variable that holds one, where it was stored.
	lent map[*types.Symbol]syntax.Node
}

func (m *mover) routine(n, body syntax.Node) {
	r := &nursery{outer: m.nursery, node: n, holders: map[*types.Symbol]bool{}, lent: map[*types.Symbol]syntax.Node{}}
	m.nursery = r
	m.statement(body)
	m.nursery = r.outer
	for _, s := range slices.SortedFunc(maps.Keys(r.lent), func(a, b *types.Symbol) int { return int(r.lent[a]) - int(r.lent[b]) }) {
		r.escape(m, r.lent[s], "`"+s.Name+"` still holds it when the `routine` ends")
	}
}

func (r *nursery) escape(m *mover, n syntax.Node, why string) {
	if slices.ContainsFunc(m.found, func(d diagnostics.Diagnostic) bool {
		return d.Code == diagnostics.RoutineEscape && d.Span == m.tree.Span(n)
	}) {
		return // a loop's second turn
	}
	m.fail(diagnostics.RoutineEscape, n, "await the task inside the `routine`, or make the channel before it", "a task or channel escapes the `routine` that made it: %s", why)
}

// made reports whether the value of an expression has a handle that the routine made.
func (r *nursery) made(m *mover, n syntax.Node) bool {
	n = m.tree.Unparen(n)
	switch d := m.tree.At(n); d.Kind {
	case syntax.Spawn:
		return true
	case syntax.Call:
		call := m.info.CallOf(n)
		return call != nil && (call.Spawn.Symbol != nil || call.Func.Symbol != nil && call.Func.Symbol.Module.Role == types.EmbeddedRuntime && call.Func.Symbol.Name == "channel")
	case syntax.Ident:
		return r.holders[m.info.SymbolOf(n)]
	case syntax.Ternary:
		return r.made(m, d.B) || r.made(m, d.C)
	case syntax.ArrayLit:
		return slices.ContainsFunc(m.tree.List(d.A), func(element syntax.Node) bool { return r.made(m, element) })
	case syntax.StructLit:
		return slices.ContainsFunc(m.tree.List(d.C), func(init syntax.Node) bool { return r.made(m, m.tree.At(init).B) })
	}
	return false
}

func (r *nursery) bind(m *mover, s *types.Symbol, value syntax.Node) {
	if r != nil && r.made(m, value) {
		r.holders[s] = true
	}
}

// store follows a value into a place, by the assignment or push at n.
func (r *nursery) store(m *mover, n, place, value syntax.Node) {
	if r == nil || !r.made(m, value) {
		return
	}
	for kind := m.tree.Kind(place); kind == syntax.Member || kind == syntax.Index || kind == syntax.Paren; kind = m.tree.Kind(place) {
		place = m.tree.At(place).A
	}
	switch s := m.info.SymbolOf(place); {
	case s == nil:
	case s.IsLocal() && s.DeclSpan().Start > m.tree.At(r.node).Start:
		r.holders[s] = true
	default:
		r.lent[s] = n
	}
}

// pass follows an argument of the call n.
func (r *nursery) pass(m *mover, n, argument syntax.Node) {
	if r == nil || !r.made(m, argument) {
		return
	}
	switch call := m.info.CallOf(n); {
	case call == nil || call.Func.Symbol != nil && call.Func.Symbol.Name == "join_all":
	case call.Kind == PushCall:
		r.store(m, n, call.Receiver, argument)
	default:
		r.escape(m, argument, "`"+m.calleeText(m.tree.At(n).A)+"` could keep it")
	}
}

// consume notes that a variable's tasks have been awaited or handed on.
func (r *nursery) consume(s *types.Symbol) {
	for ; r != nil; r = r.outer {
		delete(r.lent, s)
	}
}
