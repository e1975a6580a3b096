package ownership

import (
	"slices"
	"unsafe"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Options adjust planning.
type Options struct {
	// CountEverything turns every optimisation off. A program must print the same either way.
	CountEverything bool
}

// Planner makes one Plan at a time, and reuses its memory. The zero value is ready.
//
// It walks each function once, recording events and the edges along which facts travel between functions.
// Once those facts are settled it solves each function's events.
type Planner struct {
	plan
	options Options
	tree    *syntax.Tree

	functions    []function
	bySymbol     map[*types.Symbol]uint32
	sovereigns   map[*types.Symbol]syntax.Node // each with a push that makes it one
	structPlaces map[*types.Type]places
	facts        []facts // by BindingID
	lenders      []lender
	events       []event

	escapes     []uint32 // by node: an index into reasons, or 0
	reasons     []Reason
	escapeEdges []edge // between nodes
	sharedEdges []edge // between nodes
	callEdges   []edge // from callee to caller

	walker

	atLabel []bindingSet
	inScope [trackedBindings]BindingID
}

// plan lets Planner embed a Plan and also have a method of that name.
type plan = Plan

// A function is one body, or the value of a global or of a default argument.
type function struct {
	node    syntax.Node
	checked *check.Function // nil for a value

	firstEvent, endEvent     uint32
	firstBinding, endBinding BindingID
	labels                   label
	loops                    bool // some jump goes backwards
	tracks                   bool // some binding has a bit

	overwrites places
	throws     bool
	called     bool
}

// Plan plans every function of a module, or of one generic instance. It tolerates code with errors.
// The result is valid until the next call.
func (p *Planner) Plan(info *check.Info, options Options) *Plan {
	p.reset(info, options)
	p.listFunctions()
	for i := range p.functions {
		p.walkFunction(uint32(i))
	}
	p.settleCalls()
	p.settleEscapes()
	p.settleResults()
	for id := 1; id < len(p.Bindings); id++ {
		p.decideStorage(BindingID(id))
	}
	for i := range p.functions {
		p.solve(&p.functions[i])
	}
	p.crownSovereigns()
	slices.SortFunc(p.Drops, compareDrops)
	return &p.plan
}

// Bytes is the memory that the last plan took.
func (p *Planner) Bytes() int {
	return len(p.events)*int(unsafe.Sizeof(event{})) + len(p.marks)*int(unsafe.Sizeof(Marks(0))+unsafe.Sizeof(p.escapes[0])) +
		len(p.Bindings)*int(unsafe.Sizeof(Binding{})+unsafe.Sizeof(facts{}))
}

func zeroed[T any](slab []T, n int) []T { return append(slab[:0], make([]T, n)...) }

func (p *Planner) reset(info *check.Info, options Options) {
	if p.bySymbol == nil {
		p.bySymbol, p.structPlaces, p.hidden = map[*types.Symbol]uint32{}, map[*types.Type]places{}, map[syntax.Node]BindingID{}
		p.sovereigns = map[*types.Symbol]syntax.Node{}
	}
	clear(p.sovereigns)
	clear(p.bySymbol)
	clear(p.structPlaces)
	clear(p.hidden)
	p.info, p.tree, p.options = info, info.Tree, options
	if info.Module.Role == types.EmbeddedRuntime {
		p.options.CountEverything = false // the allocator cannot allocate its own locals
	}

	last := syntax.Node(len(p.tree.Nodes) - 1)
	if p.first = 0; !IsWholeModule(info) && len(info.Functions) > 0 {
		last = info.Functions[0].Node
		p.first = p.tree.First(last)
	}
	p.marks, p.escapes = zeroed(p.marks, int(last-p.first)+1), zeroed(p.escapes, int(last-p.first)+1)
	p.byLocal = zeroed(p.byLocal, len(info.Locals))
	p.Bindings, p.facts, p.reasons, p.lenders = zeroed(p.Bindings, 1), zeroed(p.facts, 1), zeroed(p.reasons, 1), zeroed(p.lenders, 1)
	p.Drops, p.Uses, p.functions, p.events = p.Drops[:0], p.Uses[:0], p.functions[:0], p.events[:0]
	p.escapeEdges, p.sharedEdges, p.callEdges = p.escapeEdges[:0], p.sharedEdges[:0], p.callEdges[:0]
}

// IsWholeModule reports whether info is of a module, rather than of an instance or of one declaration.
func IsWholeModule(info *check.Info) bool {
	if len(info.Functions) > 0 && len(info.Functions[0].Func.Args) > 0 && !info.Functions[0].Template {
		return false
	}
	decls := info.Tree.Decls
	return len(decls) == 0 || info.Covers(decls[0]) && info.Covers(decls[len(decls)-1])
}

// HasCode reports whether a function has a body to plan and lower.
func HasCode(tree *syntax.Tree, f *check.Function) bool {
	return !f.Template && tree.At(f.Node).C != syntax.None && !f.Func.Symbol.Has(types.Intrinsic)
}

// Parameters returns the Param nodes of a function, test or lambda.
func Parameters(tree *syntax.Tree, function syntax.Node) []syntax.Node {
	return tree.List(tree.At(tree.At(function).B).B)
}

func (p *Planner) listFunctions() {
	if IsWholeModule(p.info) {
		for _, decl := range p.tree.Decls {
			if d := p.tree.At(decl); d.Kind == syntax.Let && d.C != syntax.None {
				p.functions = append(p.functions, function{node: decl})
			}
		}
	}
	for _, f := range p.info.Functions {
		for _, parameter := range Parameters(p.tree, f.Node) {
			if p.tree.At(parameter).C != syntax.None && !f.Template {
				p.functions = append(p.functions, function{node: parameter})
			}
		}
		if HasCode(p.tree, f) {
			p.bySymbol[f.Func.Symbol] = uint32(len(p.functions))
			p.functions = append(p.functions, function{node: f.Node, checked: f})
		}
	}
}

// settleCalls gives each function what its callees overwrite and throw.
func (p *Planner) settleCalls() {
	spread(p.callEdges, func(e edge) bool {
		callee, caller := &p.functions[e.source], &p.functions[e.target]
		changed := callee.overwrites&^caller.overwrites != 0 || callee.throws && !caller.throws
		caller.overwrites |= callee.overwrites
		caller.throws = caller.throws || callee.throws
		return changed
	})
}

// escape records that the value made or named at a node outlives its scope. The first reason is kept.
func (p *Planner) escape(n syntax.Node, why Reason) (changed bool) {
	if n == syntax.None || p.escapes[n-p.first] != 0 {
		return false
	}
	p.escapes[n-p.first] = uint32(len(p.reasons))
	p.reasons = append(p.reasons, why)
	return true
}

func (p *Planner) whyEscapes(n syntax.Node) Reason {
	if p.options.CountEverything {
		return Reason{Cause: oracle}
	}
	return p.reasons[p.escapes[n-p.first]]
}

// escapeWith records that the value of one node escapes if that of another does.
func (p *Planner) escapeWith(n, other, at syntax.Node) {
	if n != syntax.None {
		p.escapeEdges = append(p.escapeEdges, edge{source: uint32(other), target: uint32(n), at: at})
	}
}

func (p *Planner) settleEscapes() {
	for _, f := range p.functions {
		if p.tree.Kind(f.node) == syntax.Lambda && !p.Has(f.node, mayBeScoped) {
			p.escape(f.node, Reason{Cause: captured, At: f.node})
		}
	}
	spread(p.escapeEdges, func(e edge) bool {
		why := p.whyEscapes(syntax.Node(e.source))
		if why.Cause == noCause {
			return false
		}
		if p.tree.Kind(e.at) == syntax.Call {
			why = Reason{Cause: keptByCallee, At: e.at, What: p.tree.At(e.at).A}
		}
		return p.escape(syntax.Node(e.target), why)
	})
	for i, marks := range p.marks {
		if marks&mayBeScoped != 0 && p.escapes[i] == 0 && !p.options.CountEverything {
			p.marks[i] |= Scoped
		}
	}
}

// settleResults finds the functions whose struct is always a new one, which they can give without allocating.
func (p *Planner) settleResults() {
	spread(p.sharedEdges, func(e edge) bool {
		changed := p.Has(syntax.Node(e.source), shared) && !p.Has(syntax.Node(e.target), shared)
		if changed {
			p.mark(syntax.Node(e.target), shared)
		}
		return changed
	})
	for i := range p.functions {
		f := &p.functions[i]
		if !f.throws {
			p.mark(f.node, NeverThrows)
		}
		if f.called && f.checked.Type.Elem.Kind == types.Struct && !p.Has(f.node, shared) && !p.options.CountEverything {
			p.mark(f.node, ByValue)
		}
	}
	for _, e := range p.callEdges {
		p.mark(e.at, p.marks[p.functions[e.source].node-p.first]&(NeverThrows|ByValue))
	}
}
