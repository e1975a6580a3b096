package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// walker is the state of the walk through one function.
type walker struct {
	current  *function
	index    uint32
	live     []BindingID // the bindings in scope that hold memory, outermost first
	regions  []region
	handler  label // where a throw goes, or 0 if it leaves the function
	operands []operand
	// lastChange is the number of events up to the latest that may overwrite anything.
	lastChange uint32
	nodes      []syntax.Node // scratch for chains and parts
}

// A region is a loop, or a `try` that has a `finally`: what a jump may have to leave.
type region struct {
	live                int
	breakTo, continueTo label
	finally             label
	resumptions         []label
}

func (p *Planner) emit(e event) { p.events = append(p.events, e) }

func (p *Planner) newLabel() label {
	p.current.labels++
	return p.current.labels - 1
}

func (p *Planner) place(l label)    { p.emit(event{kind: placeLabel, target: uint32(l)}) }
func (p *Planner) jumpTo(l label)   { p.emit(event{kind: jump, target: uint32(l)}) }
func (p *Planner) branchTo(l label) { p.emit(event{kind: branch, target: uint32(l)}) }

func (p *Planner) walkFunction(index uint32) {
	f := &p.functions[index]
	p.current, p.index, p.handler, p.lastChange = f, index, 0, 0
	f.firstEvent, f.firstBinding, f.labels = uint32(len(p.events)), BindingID(len(p.Bindings)), 1
	body := p.tree.At(f.node).C
	if f.checked == nil {
		p.own(body, Reason{Cause: returned, At: body})
		p.leave(0, f.node, EndOfStatement)
	} else {
		p.enter(f)
		if p.tree.Kind(body) == syntax.Block {
			p.statements(body)
		} else {
			p.result(body, body)
		}
		p.leave(0, body, EndOfFunction)
	}
	p.live = p.live[:0]
	f.endEvent, f.endBinding = uint32(len(p.events)), BindingID(len(p.Bindings))
}

func (p *Planner) enter(f *function) {
	for _, symbol := range f.checked.Locals[:min(len(f.checked.Type.Args), len(f.checked.Locals))] {
		t := symbol.Type()
		if id := p.bind(symbol, symbol.Node, t, origin{ownerless: t.Required().Kind == types.Struct}, symbol.Node); p.Bindings[id].Enclosed {
			p.escape(symbol.Node, Reason{Cause: changedElsewhere}) // what a closure does with its value is not followed
		}
	}
	if d := p.tree.At(f.node); d.Kind != syntax.Lambda {
		for _, decorator := range p.tree.List(d.D) {
			if p.info.CallOf(decorator) != nil {
				p.unknownCall(decorator)
			}
		}
	}
}

// leave records that control leaves the scopes of all but the first few live bindings.
func (p *Planner) leave(keep int, site syntax.Node, exit Exit) {
	p.leaveBetween(keep, len(p.live), site, exit)
}

func (p *Planner) leaveBetween(keep, top int, site syntax.Node, exit Exit) {
	for i := top - 1; i >= keep; i-- {
		id := p.live[i]
		if binding := &p.Bindings[id]; binding.Symbol == nil && p.tree.Kind(binding.Node).IsExpression() {
			p.emit(event{kind: borrow, binding: id}) // a raw pointer may have been using it until now
		}
		p.emit(event{kind: leave, binding: id, node: site, exit: exit})
	}
}

func (p *Planner) closeScope(keep int, site syntax.Node, exit Exit) {
	p.leave(keep, site, exit)
	p.live = p.live[:keep]
}

// jumpOut leaves the regions from the given one inwards, running each `finally` on the way.
func (p *Planner) jumpOut(outermost, keep int, site syntax.Node) {
	top, exit := min(len(p.live), listedBindings), ExitAt(p.tree, site)
	for i := len(p.regions) - 1; i >= outermost; i-- {
		if r := &p.regions[i]; r.finally != 0 {
			p.leaveBetween(r.live, top, site, exit)
			top = min(top, r.live)
			resume := p.newLabel()
			r.resumptions, p.current.loops = append(r.resumptions, resume), true
			p.jumpTo(r.finally)
			p.place(resume)
		}
	}
	p.leaveBetween(keep, top, site, exit)
}

func (p *Planner) block(n syntax.Node, exit Exit) {
	keep := len(p.live)
	p.statements(n)
	p.closeScope(keep, n, exit)
}

func (p *Planner) statements(block syntax.Node) {
	if d := p.tree.At(block); d.Kind == syntax.Block {
		for _, n := range p.tree.List(d.A) {
			p.statement(n)
		}
	}
}

func (p *Planner) statement(n syntax.Node) {
	switch d := p.tree.At(n); d.Kind {
	case syntax.Let:
		p.let(n, d)
	case syntax.ExprStmt:
		p.glance(d.A)
	case syntax.Block:
		p.block(n, EndOfBlock)
	case syntax.Unsafe:
		p.block(d.A, EndOfBlock)
	case syntax.With:
		for _, head := range p.tree.List(d.A) {
			p.glance(head)
		}
		p.block(d.B, EndOfBlock)
	case syntax.Routine:
		p.block(d.A, EndOfBlock)
		p.unknownCall(n)
	case syntax.If:
		p.conditional(n)
	case syntax.Loop, syntax.While, syntax.For:
		p.loop(n, d)
	case syntax.Match:
		p.match(n, d)
	case syntax.Try:
		p.try(d)
	case syntax.Break, syntax.Continue:
		p.loopJump(n, d.Kind)
	case syntax.Return:
		p.result(d.A, n)
		p.jumpOut(0, 0, n)
		p.emit(event{kind: stop})
	case syntax.Throw:
		value := p.value(d.A)
		p.lookAt(value)
		p.escape(value.holder, Reason{Cause: thrown, At: n})
		p.mayThrow()
		p.emit(event{kind: stop})
	case syntax.Assert:
		p.glance(d.A)
		p.mayThrow()
	}
}

func (p *Planner) let(n syntax.Node, d *syntax.Data) {
	symbol := p.info.SymbolOf(d.A)
	if symbol == nil {
		return
	}
	value := origin{static: true}
	if d.C != syntax.None {
		value = p.value(d.C)
	} else if kind := symbol.Type().Kind; kind == types.Struct || kind == types.Array {
		value = origin{fresh: true, built: true}
	}
	if value.site != syntax.None && !symbol.Has(types.Assigned|types.AddressTaken) {
		p.mark(value.site, mayBeScoped)
	}
	p.bind(symbol, n, symbol.Type(), value, max(d.C, d.A))
}

func (p *Planner) result(value, at syntax.Node) {
	if value != syntax.None {
		p.shareWith(p.current.node, p.own(value, Reason{Cause: returned, At: at}))
	}
}

func (p *Planner) mayThrow() {
	if p.current.throws = true; p.handler != 0 {
		p.branchTo(p.handler)
	}
}

func (p *Planner) conditional(n syntax.Node) {
	end := p.newLabel()
	for ; p.tree.Kind(n) == syntax.If; n = p.tree.At(n).C {
		d, next := p.tree.At(n), p.newLabel()
		p.glance(d.A)
		p.branchTo(next)
		p.block(d.B, EndOfBlock)
		p.jumpTo(end)
		p.place(next)
	}
	if n != syntax.None {
		p.block(n, EndOfBlock)
	}
	p.place(end)
}

func (p *Planner) loop(n syntax.Node, d *syntax.Data) {
	body, subject := d.B, BindingID(0)
	var iterated origin
	if d.Kind == syntax.For {
		body, iterated = d.C, p.value(d.B)
	}
	outer := len(p.live)
	if d.Kind == syntax.For && !IsRange(p.tree, d.B) {
		if iterated.site != syntax.None {
			p.mark(iterated.site, mayBeScoped)
		}
		subject = p.bind(nil, n, p.targetOf(d.B), iterated, d.B)
	}
	r := region{live: len(p.live), breakTo: p.newLabel(), continueTo: p.newLabel()}
	p.regions, p.current.loops = append(p.regions, r), true
	p.place(r.continueTo)
	switch d.Kind {
	case syntax.While:
		enter := p.newLabel()
		p.glance(d.A)
		p.branchTo(enter)
		p.leave(r.live, d.A, EndOfStatement)
		p.jumpTo(r.breakTo)
		p.place(enter)
	case syntax.For:
		p.branchTo(r.breakTo)
		p.loopVariable(d.A, subject)
	}
	p.statements(body)
	p.closeScope(r.live, body, EndOfLoopBody)
	p.jumpTo(r.continueTo)
	p.regions = p.regions[:len(p.regions)-1]
	p.place(r.breakTo)
	p.closeScope(outer, n, EndOfStatement)
}

// IsRange reports whether a `for` counts through a range, rather than running over a value.
func IsRange(tree *syntax.Tree, iterated syntax.Node) bool {
	return tree.Kind(tree.Unparen(iterated)) == syntax.Range
}

func (p *Planner) loopVariable(name syntax.Node, subject BindingID) {
	symbol := p.info.SymbolOf(name)
	if symbol == nil {
		return
	}
	t, element := symbol.Type(), origin{static: true}
	if subject != 0 {
		p.emit(event{kind: borrow, binding: subject})
		if over := p.Bindings[subject].Type; over.Kind == types.Array {
			element = p.convert(inside(origin{root: subject}, elementPlace(over.Elem), over.Elem), over.Elem, t, name)
		} else if over.Kind != types.StringKind {
			element = origin{fresh: true}
		}
	}
	p.bind(symbol, symbol.Node, t, element, name)
}

func (p *Planner) loopJump(n syntax.Node, kind syntax.Kind) {
	for i := len(p.regions) - 1; i >= 0; i-- {
		r := p.regions[i]
		if r.finally != 0 {
			continue
		}
		to := r.breakTo
		if kind == syntax.Continue {
			to = r.continueTo
		}
		p.jumpOut(i, r.live, n)
		p.jumpTo(to)
		return
	}
}

func (p *Planner) try(d *syntax.Data) {
	outer, end := p.handler, p.newLabel()
	if d.D != syntax.None {
		p.handler = end
		p.regions = append(p.regions, region{live: len(p.live), finally: end})
	}
	if d.C == syntax.None {
		p.block(d.A, EndOfBlock)
	} else {
		p.tryAndCatch(d, end)
	}
	p.place(end)
	if p.handler = outer; d.D == syntax.None {
		return
	}
	r := p.regions[len(p.regions)-1]
	p.regions = p.regions[:len(p.regions)-1]
	p.block(d.D, EndOfBlock)
	p.mayThrow()
	for _, resume := range r.resumptions {
		p.branchTo(resume)
	}
}

func (p *Planner) tryAndCatch(d *syntax.Data, end label) {
	outer, catch := p.handler, p.newLabel()
	p.handler = catch
	p.branchTo(catch)
	p.block(d.A, EndOfBlock)
	p.jumpTo(end)

	p.handler = outer
	p.place(catch)
	keep := len(p.live)
	if d.B != syntax.None {
		if symbol := p.info.SymbolOf(d.B); symbol != nil {
			p.bind(symbol, symbol.Node, symbol.Type(), origin{fresh: true}, d.B)
		}
	}
	p.statements(d.C)
	p.closeScope(keep, d.C, EndOfBlock)
}
