package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// facts are what the walk and the flow analysis learn about a binding.
type facts struct {
	bit         bindingSet
	holdsMemory bool
	regions     int // around its declaration

	// What it is given.
	mustOwn  Reason
	places   places // on the paths to the values that it could borrow
	lenders  uint32 // the head of a list in Planner.lenders
	site     syntax.Node
	dynamic  bool // some value is not a literal
	copies   bool // some value is a copy of a struct
	isAlias  bool // some value is another binding's
	assigned bool

	// How it is used.
	pinned  bool // its value is never moved out
	aliased bool // another binding refers to its struct
	// givenAway is a call of a closure, which may move its struct to the heap. A later use makes it start there.
	givenAway Reason

	// What happens while it is live.
	outlivedPlaces   places
	outlivedBindings bindingSet
	threat           syntax.Node
	lastAssigned     uint32

	// anchors are the owned bindings that keep a borrowed one's value alive.
	anchors bindingSet
}

// A lender is a binding from which another's value was reached.
type lender struct {
	binding BindingID
	alias   bool // the two refer to the same object
	next    uint32
}

// declare adds a binding to the innermost scope.
func (p *Planner) declare(symbol *types.Symbol, node syntax.Node, t *types.Type) BindingID {
	id := BindingID(len(p.Bindings))
	binding := Binding{Symbol: symbol, Type: t, Node: node, Function: p.current.node}
	facts := facts{holdsMemory: holdsMemory(t), regions: len(p.regions)}
	if symbol == nil {
		p.hidden[node] = id
	} else {
		p.byLocal[symbol.Index] = id
		binding.Copied = t.Kind == types.Struct && symbol.Kind == types.LocalSymbol && symbol.Has(types.Annotated)
		changes := symbol.Has(types.Assigned|types.AddressTaken) || binding.Copied || hasPayloads(t)
		binding.Enclosed = symbol.Has(types.Captured) && symbol.Has(types.Mutable) && changes
		if binding.Enclosed || symbol.Has(types.AddressTaken) {
			facts.pinned, facts.mustOwn = true, Reason{Cause: changedElsewhere}
		}
	}
	if IsCounted(t) || binding.Enclosed {
		if depth := len(p.live); depth < trackedBindings {
			facts.bit, p.current.tracks = 1<<depth, true
		} else {
			facts.mustOwn, binding.Unlisted = Reason{Cause: tooManyBindings}, depth >= listedBindings
		}
		p.live = append(p.live, id)
	}
	p.Bindings, p.facts = append(p.Bindings, binding), append(p.facts, facts)
	return id
}

// bind declares a binding and gives it its first value.
func (p *Planner) bind(symbol *types.Symbol, node syntax.Node, t *types.Type, value origin, at syntax.Node) BindingID {
	id := p.declare(symbol, node, t)
	if IsCounted(t) || p.Bindings[id].Enclosed {
		p.give(id, value, at)
		p.emit(event{kind: define, binding: id})
		if p.facts[id].site = value.site; value.site != syntax.None {
			p.escapeWith(value.site, node, at)
		}
	}
	return id
}

// give records that a binding is initialised with, or assigned, a value.
func (p *Planner) give(id BindingID, value origin, at syntax.Node) {
	binding, facts := &p.Bindings[id], &p.facts[id]
	copies := binding.Copied || value.copied
	p.takeFrom(value, copies, id)
	facts.dynamic = facts.dynamic || !value.static
	facts.places |= value.places
	if copies {
		facts.places, facts.copies = facts.places|p.placesIn(binding.Type), true
	} else {
		p.shareWith(binding.Node, value)
		binding.Ownerless = binding.Ownerless || value.ownerless
		p.alias(id, value, at)
	}
	if value.root != 0 {
		p.lenders = append(p.lenders, lender{binding: value.root, alias: !copies && value.holder != syntax.None, next: facts.lenders})
		facts.lenders = uint32(len(p.lenders) - 1)
	}
	if (value.fresh || value.root > id) && facts.mustOwn.Cause == noCause {
		facts.mustOwn = Reason{Cause: madeHere, At: at}
		if !value.fresh {
			facts.mustOwn = Reason{Cause: outlivesLender, At: at, What: p.Bindings[value.root].Node}
		}
	}
}

// alias records that a binding refers to the very object that the value is, or lies in.
func (p *Planner) alias(id BindingID, value origin, at syntax.Node) {
	if value.holder == syntax.None {
		return
	}
	binding := &p.Bindings[id]
	p.facts[id].isAlias = true
	if p.facts[value.root].aliased = true; value.root > id || binding.Enclosed {
		p.escape(value.holder, Reason{Cause: stored, At: at, What: binding.Node})
		binding.Ownerless = binding.Type.Required().Kind == types.Struct
	}
	p.escapeWith(value.holder, binding.Node, at)
}

// shareWith records whether a function's result, or a binding, is given a struct that others may refer to.
func (p *Planner) shareWith(n syntax.Node, value origin) {
	switch {
	case value.callee != syntax.None:
		p.sharedEdges = append(p.sharedEdges, edge{source: uint32(value.callee), target: uint32(n)})
	case !value.built && !value.copied:
		p.mark(n, shared)
	}
}

// decideStorage says where a variable and its value lie, now that escapes are known.
func (p *Planner) decideStorage(id BindingID) {
	binding, facts := &p.Bindings[id], &p.facts[id]
	why := p.whyEscapes(binding.Node)
	stays := why.Cause == noCause
	binding.Kind, binding.Reason = Counted, why
	if !stays && binding.Type.Kind == types.Struct && p.tree.Kind(binding.Node) == syntax.Param && p.tree.Kind(binding.Function) == syntax.Lambda {
		binding.Adopts, facts.mustOwn = true, why
	}
	switch {
	case (binding.Copied || binding.Enclosed) && !stays:
		binding.Storage, binding.Flat = InHeapCell, binding.Copied
		facts.mustOwn = why
	case binding.Copied || binding.Enclosed:
		binding.Storage, binding.Flat = InFrameCell, binding.Copied
		if binding.Copied || !IsCounted(binding.Type) {
			binding.Kind, binding.Reason = Stack, Reason{Cause: neverLeaves}
		}
	case !IsCounted(binding.Type) || binding.Type.Kind == types.Enum || binding.Type.Kind == types.Union:
		binding.Kind, binding.Reason = Stack, Reason{Cause: plainValue}
	case !stays:
	case binding.Type.Kind == types.Struct && !p.Has(binding.Node, shared):
		if facts.assigned && facts.aliased {
			binding.Reason = Reason{Cause: reassigned}
			break
		}
		binding.Storage, binding.Flat = InFrameCell, true
		binding.Kind, binding.Reason = Stack, Reason{Cause: neverLeaves}
	case facts.site != syntax.None && p.Has(facts.site, Scoped):
		facts.pinned, binding.Scoped = true, true
		if binding.Kind, binding.Reason = Stack, (Reason{Cause: neverLeaves}); binding.Type.Required().Kind == types.StringKind {
			binding.Kind = Arena
		}
	}
}

// decideOwner says whether a binding can borrow its values. Its lenders were declared, and so decided, before it.
func (p *Planner) decideOwner(id BindingID) {
	binding, facts := &p.Bindings[id], &p.facts[id]
	anchors, from := bindingSet(0), BindingID(0)
	for i := facts.lenders; i != 0; i = p.lenders[i].next {
		lender := p.lenders[i]
		lent := &p.facts[lender.binding]
		binding.Ownerless = binding.Ownerless || lender.alias && p.Bindings[lender.binding].Ownerless
		if lender.binding >= id {
			continue
		}
		if from = lender.binding; p.Bindings[from].Owned {
			anchors |= lent.bit
		} else {
			anchors, facts.places = anchors|lent.anchors, facts.places|lent.places
		}
	}
	facts.pinned = facts.pinned || binding.Ownerless

	why := p.whyOwned(id, anchors)
	if binding.Owned = why.Cause != noCause; binding.Owned {
		if binding.Reason.Cause == noCause {
			binding.Reason = why
		}
		return
	}
	facts.anchors, binding.Fixed = anchors, binding.Type.Kind == types.Enum && !facts.assigned && !facts.pinned
	switch {
	case binding.Symbol != nil && binding.Symbol.Kind == types.ParamSymbol:
		binding.Reason = Reason{Cause: parameter}
	case !facts.dynamic:
		binding.Kind, binding.Reason = Static, Reason{Cause: literal}
	case from == 0:
		binding.Reason = Reason{Cause: lentByOutside}
	default:
		binding.Reason = Reason{Cause: lent, What: p.Bindings[p.namedLender(from)].Node}
		if kind := p.Bindings[from].Kind; p.lenders[facts.lenders].alias && !facts.assigned && kind != Static {
			binding.Kind = kind
		}
	}
}

// namedLender looks through hidden bindings, which users cannot see.
func (p *Planner) namedLender(id BindingID) BindingID {
	for p.Bindings[id].Symbol == nil && !p.Bindings[id].Owned && p.facts[id].lenders != 0 {
		id = p.lenders[p.facts[id].lenders].binding
	}
	return id
}

// whyOwned returns why a binding cannot borrow, or no cause if it can.
func (p *Planner) whyOwned(id BindingID, anchors bindingSet) Reason {
	binding, facts := &p.Bindings[id], &p.facts[id]
	isParameter := binding.Symbol != nil && binding.Symbol.Kind == types.ParamSymbol
	switch {
	case !IsCounted(binding.Type) || binding.Flat && !facts.holdsMemory:
		return Reason{Cause: plainValue}
	case facts.mustOwn.Cause == tooManyBindings && isParameter && !facts.assigned && !facts.pinned:
		return Reason{}
	case facts.assigned && facts.mustOwn.Cause == madeHere:
		return Reason{Cause: reassigned}
	case facts.mustOwn.Cause != noCause:
		return facts.mustOwn
	case binding.Type.Kind == types.Struct && (!binding.Flat && facts.copies || binding.Flat && facts.aliased):
		return Reason{Cause: madeHere, At: binding.Node}
	case facts.outlivedPlaces&facts.places != 0 || facts.outlivedBindings&anchors != 0:
		return Reason{Cause: mayBeOverwritten, At: facts.threat}
	case p.options.CountEverything && (!isParameter || facts.assigned):
		return Reason{Cause: oracle}
	}
	return Reason{}
}
