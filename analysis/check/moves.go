package check

import (
	"maps"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// noteOwnership marks a new local that the move checks follow: by its annotation, or by where its value comes from.
func (c *Checker) noteOwnership(s *types.Symbol, t *types.Type) {
	var traits trait
	switch d := c.tree.At(s.Node); {
	case d.Kind == syntax.Ident:
	case d.B != syntax.None:
		traits = ownershipOf(c.tree, d.B)
		c.tracksMoves = c.tracksMoves || types.ContainsSingleUse(c.tree, d.B)
	case d.Kind == syntax.Let && d.C != syntax.None:
		traits = c.ownershipOfValue(c.tree.Unparen(d.C))
	}
	if t.Kind == types.Array {
		t = t.Elem
	}
	c.give(s, traits)
	c.tracksMoves = c.tracksMoves || traits != 0 || isTask(t)
}

func ownershipOf(tree *syntax.Tree, annotation syntax.Node) trait {
	if d := tree.At(annotation); d.Kind == syntax.NamedType {
		switch tree.NameText(d.A) {
		case "Affine", "OwnedBuf":
			return owned
		case "Linear":
			if d.B == syntax.None { // a struct of the program's own
				return 0
			}
			return owned | linear
		}
	}
	return 0
}

func (c *Checker) ownershipOfValue(n syntax.Node) trait {
	switch s := c.info.SymbolOf(n); c.tree.Kind(n) {
	case syntax.Ident:
		if c.has(s, owned) {
			return c.info.traits[s.Index] & (owned | linear)
		}
	case syntax.Member, syntax.Index:
		if c.tracksMoves && types.IsSingleUse(c.annotationOf(n)) {
			return owned
		}
	case syntax.Call:
		if call := c.info.CallOf(n); call != nil && call.Func.Symbol != nil {
			tree := call.Func.Symbol.Tree()
			return ownershipOf(tree, tree.At(tree.At(call.Func.Symbol.Node).B).C)
		}
	}
	return 0
}

// holdsTask reports whether t is a task, or an array or struct that has one within a few steps.
func holdsTask(t *types.Type, steps int) bool {
	if t = t.Required(); t.Kind == types.Array {
		return holdsTask(t.Elem, steps)
	}
	return isTask(t) || steps > 0 && slices.ContainsFunc(t.Fields(), func(f types.Field) bool { return holdsTask(f.Type, steps-1) })
}

// A loss is how a variable came to hold nothing.
type loss struct {
	at    syntax.Node
	freed bool
	maybe bool // on some paths only
}

// losses is the state at one point of a function. It is nil where control cannot reach.
type losses map[*types.Symbol]loss

// join returns the state where two paths meet. It may reuse either.
func join(a, b losses) losses {
	if a == nil || b == nil {
		if a == nil {
			return b
		}
		return a
	}
	for s, first := range a {
		second, both := b[s]
		first.maybe = first.maybe || !both || second.maybe
		a[s] = first
	}
	for s, second := range b {
		if _, both := a[s]; !both {
			second.maybe = true
			a[s] = second
		}
	}
	return a
}

// mover follows owned values and tasks through a checked function, along every branch and twice round each loop.
type mover struct {
	*Checker
	state   losses
	live    []*types.Symbol // the followed variables in scope
	blamed  map[*types.Symbol]bool
	parts   map[part]*types.Symbol
	flow    flow
	nursery *nursery
}

// flow is what a jump needs to know of the function and loop around it.
type flow struct {
	function, loop    int // how many of the live variables are outside each
	breaks, continues losses
	thrown            *losses // all that may be lost when a `catch` begins
	unsafe            bool
}

func (c *Checker) checkMoves(f *Function) {
	m := mover{Checker: c, state: losses{}, blamed: map[*types.Symbol]bool{}}
	m.function(f)
}

func (m *mover) follows(s *types.Symbol) bool {
	const steps = 2
	return s != nil && s.IsLocal() && !m.blamed[s] && (m.has(s, owned) || holdsTask(s.Type(), steps))
}

func (m *mover) declare(s *types.Symbol) {
	if s != nil {
		m.refill(part{s, s.Name})
	}
	if m.follows(s) {
		m.live = append(m.live, s)
		delete(m.state, s)
	}
}

func (m *mover) function(f *Function) {
	d := m.tree.At(f.Node)
	if d.C == syntax.None || m.tree.At(d.C).Has(syntax.HasErrors) || f.Func.Symbol.Has(types.Intrinsic) {
		return
	}
	state, outer, nursery := maps.Clone(m.state), m.flow, m.nursery
	m.flow, m.nursery = flow{function: len(m.live), unsafe: outer.unsafe || d.Has(syntax.UnsafeFn)}, nil
	for _, param := range f.Locals[:len(f.Type.Args)] {
		m.declare(param)
	}
	if m.tree.Kind(d.C) == syntax.Block {
		m.statement(d.C)
	} else {
		m.consume(d.C)
	}
	m.endScope(m.flow.function)
	m.state, m.flow, m.nursery = state, outer, nursery
}

// endScope ends all but the first few live variables.
func (m *mover) endScope(keep int) {
	m.requireConsumed(keep, syntax.None)
	for _, s := range m.live[keep:] {
		delete(m.state, s)
	}
	m.live = m.live[:keep]
}

// requireConsumed reports the linear values, after the first few, that are still held. exit is the jump that ends them, if any.
func (m *mover) requireConsumed(keep int, exit syntax.Node) {
	for _, s := range m.live[keep:] {
		if lost, gone := m.state[s]; m.state != nil && m.has(s, linear) && (!gone || lost.maybe) && !m.blamed[s] && !m.flow.unsafe {
			m.blamed[s] = true
			finding := m.reportAt(diagnostics.LinearNotConsumed, s.NameSpan(), "the linear value `%s` is not consumed on every path", s.Name)
			if finding.Hint = "return it, pass it on, or `drop` it"; exit != syntax.None {
				m.relate(finding, exit, "it is still held here")
			}
		}
	}
}

func (m *mover) statement(n syntax.Node) {
	if m.state == nil {
		return
	}
	switch d := m.tree.At(n); d.Kind {
	case syntax.Block:
		keep := len(m.live)
		for _, inner := range m.tree.List(d.A) {
			m.statement(inner)
		}
		m.endScope(keep)
	case syntax.Let:
		m.move(d.C, diagnostics.RebindAfterMove)
		m.nursery.bind(m, m.info.SymbolOf(n), d.C)
		m.declare(m.info.SymbolOf(n))
	case syntax.ExprStmt, syntax.Assert:
		if m.read(d.A); m.neverReturns(d.A) {
			m.state = nil
		}
	case syntax.Return:
		m.consume(d.A)
		m.requireConsumed(m.flow.function, n)
		m.state = nil
	case syntax.Throw:
		m.read(d.A)
		m.state = nil
	case syntax.Break:
		m.requireConsumed(m.flow.loop, n)
		m.flow.breaks, m.state = join(m.flow.breaks, m.state), nil
	case syntax.Continue:
		m.requireConsumed(m.flow.loop, n)
		m.flow.continues, m.state = join(m.flow.continues, m.state), nil
	case syntax.If:
		m.conditional(n)
	case syntax.Match:
		m.match(d)
	case syntax.Loop, syntax.While, syntax.For:
		m.loop(d)
	case syntax.Try:
		m.try(d)
	case syntax.With:
		for _, head := range m.tree.List(d.A) {
			m.read(head)
		}
		m.statement(d.B)
	case syntax.Unsafe:
		wasUnsafe := m.flow.unsafe
		m.flow.unsafe = true
		m.statement(d.A)
		m.flow.unsafe = wasUnsafe
	case syntax.Routine:
		m.routine(n, d.A)
	case syntax.Fn:
		if f := m.info.FunctionOf(n); f != nil {
			m.function(f)
		}
	}
}

// branch follows a statement that may not run, and returns the state after it.
func (m *mover) branch(n syntax.Node) (after losses) {
	before := m.state
	m.state = maps.Clone(before)
	m.statement(n)
	after, m.state = m.state, before
	return after
}

func (m *mover) conditional(n syntax.Node) {
	var after losses
	for ; m.tree.Kind(n) == syntax.If; n = m.tree.At(n).C {
		m.read(m.tree.At(n).A)
		after = join(after, m.branch(m.tree.At(n).B))
	}
	m.statement(n)
	m.state = join(after, m.state)
}

func (m *mover) match(d *syntax.Data) {
	var after losses
	m.read(d.A)
	for _, arm := range m.tree.List(d.B) {
		m.read(m.tree.At(arm).B)
		after = join(after, m.branch(m.tree.At(arm).C))
	}
	if d.B != syntax.None {
		m.state = after
	}
}

func (m *mover) loop(d *syntax.Data) {
	outer, body := m.flow, d.B
	m.flow.loop, m.flow.breaks = len(m.live), nil
	if d.Kind == syntax.For {
		m.read(d.B)
		body = d.C
	}
	var exit losses
	for turn := 0; turn < 2 && m.state != nil; turn++ {
		before := len(m.state)
		if d.Kind == syntax.While {
			m.read(d.A)
		}
		if d.Kind == syntax.For || d.Kind == syntax.While && !m.isLiterally(d.A, true) {
			exit = join(exit, maps.Clone(m.state))
		}
		if m.flow.continues = nil; d.Kind == syntax.For {
			m.declare(m.info.SymbolOf(d.A))
		}
		m.statement(body)
		m.state = join(m.state, m.flow.continues)
		if m.endScope(m.flow.loop); len(m.state) <= before { // another turn would find nothing new
			break
		}
	}
	m.state, m.flow = join(exit, m.flow.breaks), outer
}

func (m *mover) try(d *syntax.Data) {
	outer, thrown := m.flow.thrown, maps.Clone(m.state)
	m.flow.thrown = &thrown
	m.statement(d.A)
	if m.flow.thrown = outer; outer != nil {
		*outer = join(*outer, maps.Clone(thrown))
	}
	if d.C != syntax.None {
		completed := m.state
		m.state = thrown
		m.statement(d.C)
		m.state = join(completed, m.state)
	}
	m.statement(d.D)
}
