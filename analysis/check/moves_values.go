package check

import (
	"maps"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// variable returns the followed variable or part that an expression names, or nil.
func (m *mover) variable(n syntax.Node) *types.Symbol {
	switch n = m.tree.Unparen(n); {
	case m.state == nil:
	case m.tree.Kind(n) == syntax.Ident && m.follows(m.info.SymbolOf(n)):
		return m.info.SymbolOf(n)
	case m.tree.Kind(n) == syntax.Member || m.tree.Kind(n) == syntax.Index:
		return m.ownedPart(n)
	}
	return nil
}

// require reports a use, at n, of a variable that may hold nothing. code is for one that was moved.
func (m *mover) require(n syntax.Node, s *types.Symbol, code diagnostics.Code) {
	lost, gone := m.state[s]
	if !gone || m.blamed[s] || m.flow.unsafe && m.has(s, owned) {
		return
	}
	how, when := "moved", "was"
	switch {
	case lost.freed:
		code, how = diagnostics.UseAfterFree, "freed"
	case !m.has(s, owned):
		code, how = diagnostics.TaskConsumed, "consumed"
	}
	place := how + " here"
	if m.tree.At(lost.at).Start >= m.tree.At(n).Start {
		place += ", in an earlier turn of the loop"
	}
	if lost.maybe {
		when = "may have been"
	}
	m.blamed[s] = true
	m.relate(m.report(code, n, "`%s` is used after it %s %s", s.Name, when, how), lost.at, place)
}

func (m *mover) lose(s *types.Symbol, lost loss) {
	if m.flow.unsafe && m.has(s, owned) && !m.has(s, linear) {
		return
	}
	m.state[s] = lost
	m.nursery.consume(s)
	if lost.maybe = true; m.flow.thrown != nil {
		(*m.flow.thrown)[s] = lost
	}
}

func (m *mover) consume(n syntax.Node) { m.move(n, diagnostics.UseAfterMove) }

// move follows an expression whose value is handed over.
func (m *mover) move(n syntax.Node, code diagnostics.Code) {
	if s := m.variable(n); s != nil {
		if m.require(n, s, code); s.Kind == types.FieldSymbol {
			m.read(m.tree.At(m.tree.Unparen(n)).A)
		}
		m.lose(s, loss{at: n})
		return
	}
	d := m.tree.At(m.tree.Unparen(n))
	if d.Kind != syntax.Ternary {
		m.read(n)
		return
	}
	m.read(d.A)
	before := maps.Clone(m.state)
	m.move(d.B, code)
	m.state, before = before, m.state
	m.move(d.C, code)
	m.state = join(before, m.state)
}

// read follows an expression whose value is only looked at.
func (m *mover) read(root syntax.Node) {
	m.tree.Walk(root, func(n syntax.Node) bool {
		switch d := m.tree.At(n); d.Kind {
		case syntax.Ident, syntax.Member, syntax.Index:
			if s := m.variable(n); s != nil {
				m.require(n, s, diagnostics.UseAfterMove)
			}
			return true
		case syntax.Call:
			m.call(n, d)
		case syntax.Assign:
			m.assignment(n, d)
		case syntax.Await, syntax.FieldInit:
			m.consume(max(d.A, d.B))
		case syntax.ArrayLit:
			for _, element := range m.tree.List(d.A) {
				m.consume(element)
			}
		case syntax.Spawn:
			m.task(d.A)
		case syntax.Parallel:
			for _, body := range m.tree.List(d.A) {
				m.task(body)
			}
		case syntax.Lambda:
			m.lambda(n, false)
		case syntax.Propagate:
			m.read(d.A)
			m.requireConsumed(m.flow.function, n)
		default:
			return !d.Kind.IsType()
		}
		return false
	})
}

func (m *mover) task(n syntax.Node) {
	if m.tree.Kind(n) == syntax.Lambda {
		m.lambda(n, true)
	} else {
		m.read(n)
	}
}

// lambda follows a function literal. One that runs as a task takes what it captures.
func (m *mover) lambda(n syntax.Node, takes bool) {
	f := m.info.FunctionOf(n)
	if f == nil || m.state == nil {
		return
	}
	m.function(f)
	for _, s := range f.Captures {
		if takes && m.follows(s) {
			m.lose(s, loss{at: m.tree.At(n).B})
		}
	}
}

func (m *mover) assignment(n syntax.Node, d *syntax.Data) {
	s := m.variable(d.A)
	if m.consume(d.B); s == nil || d.Op != syntax.Equals {
		m.read(d.A)
	} else {
		delete(m.state, s)
	}
	if len(m.parts) > 0 && d.Op == syntax.Equals {
		m.refill(m.partAt(d.A))
	}
	m.nursery.store(m, n, d.A, d.B)
}

func (m *mover) call(n syntax.Node, d *syntax.Data) {
	callee, arguments := m.tree.At(d.A), m.tree.List(d.C)
	name, function := m.calleeText(d.A), m.info.SymbolOf(d.A)
	if callee.Kind == syntax.Member {
		name = m.tree.NameText(callee.B)
	}
	disposes := name == "free" || name == "drop"
	if s := m.receiver(callee); s != nil {
		code := diagnostics.UseAfterMove
		if slices.Contains([]string{"append", "grow", "set"}, name) {
			code = diagnostics.MutateAfterMove
		}
		if m.require(callee.A, s, code); disposes {
			m.lose(s, loss{at: n, freed: true})
		}
	} else {
		m.read(d.A)
	}
	for _, argument := range arguments {
		s := m.variable(argument)
		switch {
		case s != nil && disposes && callee.Kind == syntax.Ident:
			m.require(argument, s, diagnostics.UseAfterMove)
			m.lose(s, loss{at: n, freed: true})
		case s != nil && function != nil && function.Kind == types.ExternFuncSymbol && m.has(s, owned) && !m.flow.unsafe:
			if m.require(argument, s, diagnostics.UseAfterMove); !m.blamed[s] {
				m.blamed[s] = true
				m.fail(diagnostics.OwnedToExtern, argument, "make the call inside `unsafe { }`", "the owned value `%s` is passed to the extern `%s`, which could keep or free it", s.Name, name)
			}
		case name == "serve":
			m.task(argument)
		default:
			m.consume(argument)
		}
		m.nursery.pass(m, n, argument)
	}
}

func (m *mover) receiver(callee *syntax.Data) *types.Symbol {
	if callee.Kind != syntax.Member {
		return nil
	}
	return m.variable(callee.A)
}
