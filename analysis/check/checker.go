package check

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Checker checks one module at a time and reuses its memory, so an Info lasts
// until the next call. The zero value is ready. Checkers may run in parallel.
type Checker struct {
	// Stop, if set, is asked before each declaration. Once it says true, Check returns nil.
	Stop func() bool

	root      Info
	symbols   slab[types.Symbol]
	functions slab[Function]
	lists     slab[*types.Symbol]

	unit
	scopes
	units uint32 // how many have begun

	// Stacks.
	declared []*types.Symbol // the locals of the open functions
	chain    []syntax.Node
	guards   []guard

	reads     map[*types.Module]int // index into root.Reads
	lastRead  *types.Module
	instances map[string]*instance
	inferring map[*types.Symbol]bool // the globals whose types are being worked out
	cyclic    bool                   // the innermost of those depends on one that is still open
	titles    map[string]*types.Symbol
	missed    map[string]bool // imported names that were used and did not resolve
	discarded diagnostics.Diagnostic
}

// A unit is one stretch of one tree under check. Another may interrupt it: a generic's instance, or a global's value.
type unit struct {
	id       uint32
	info     *Info
	tree     *syntax.Tree
	module   *types.Module // whose names are in scope
	resolver types.Resolver
	// global is set while its type is inferred. Nothing is reported or instantiated then.
	global   *types.Symbol
	instance *instance
	found    []diagnostics.Diagnostic
	// quiet is set inside code that has a syntax error.
	quiet bool
	// wrongArity is the code for a wrong number of type arguments, where it is not the usual one.
	wrongArity diagnostics.Code
	firstGuard int
	sizeless   int // how many structs have been reported to contain themselves

	declaration
	fn frame
}

// declaration is the state of one top-level function, method, test or global.
type declaration struct {
	owner    *types.Symbol
	ordinals int
	// tracksMoves is set once there is an owned value, a task or a routine.
	tracksMoves bool
	skipped     []string // the lines of statements that did not parse
	open        map[*types.Symbol][]syntax.Node
}

// Check checks the full tree of m's latest text.
func (c *Checker) Check(m *types.Module, tree *syntax.Tree) *Info {
	c.start(m, tree, 0, syntax.Node(len(tree.Nodes)-1))
	for i, symbol := range m.Decls() {
		if c.Stop != nil && c.Stop() {
			return nil
		}
		if symbol != nil {
			c.topLevel(tree.Decls[i], symbol)
		}
	}
	c.importsAndExports()
	return c.finish()
}

// CheckDecl checks only m's top-level declaration number i, which is no import or export. The tree comes from
// Parse or ParseDecl. Diagnostics and Reads are those of that declaration alone.
func (c *Checker) CheckDecl(m *types.Module, tree *syntax.Tree, i int) *Info {
	place := min(i, len(tree.Decls)-1)
	first := tree.DeclStart(place)
	if place == 0 {
		first = syntax.None // as in a whole check, an absent node then has no facts rather than no place
	}
	c.start(m, tree, first, tree.Decls[place])
	span := tree.Span(tree.Decls[place])
	c.found = slices.DeleteFunc(c.found, func(d diagnostics.Diagnostic) bool { return !span.Contains(d.Span.Start) })
	c.topLevel(tree.Decls[place], m.Decls()[i])
	return c.finish()
}

func (c *Checker) start(m *types.Module, tree *syntax.Tree, first, last syntax.Node) {
	c.Reset(false)
	c.root.Module, c.root.Tree, c.root.first = m, tree, first
	c.root.facts = append(c.root.facts, make([]fact, last-first+1)...)
	c.enter(&c.root, m)
	c.found = slices.Clone(tree.Diagnostics)
}

// enter begins a unit, and returns the one that it interrupts.
func (c *Checker) enter(info *Info, m *types.Module) (outer unit) {
	c.units++
	outer, c.unit = c.unit, unit{id: c.units, info: info, tree: info.Tree, module: m, firstGuard: len(c.guards)}
	c.makeRoomForNames(info.Tree.NameCount())
	return outer
}

// enterOutline begins a unit over one declaration of a module's outline.
func (c *Checker) enterOutline(s *types.Symbol) (outer unit) {
	tree := s.Tree()
	first := tree.First(s.Node)
	return c.enter(&Info{Module: c.root.Module, Tree: tree, first: first, facts: make([]fact, s.Node-first+1)}, s.Module)
}

func (c *Checker) finish() *Info {
	slices.SortStableFunc(c.found, func(a, b diagnostics.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	c.root.Diagnostics, c.unit = c.found, unit{}
	return &c.root
}

// Reset forgets the last Info and keeps its memory. With poison, any later use of that Info fails loudly.
func (c *Checker) Reset(poison bool) {
	in := &c.root
	clear(in.calls)
	clear(in.Reads)
	*in = Info{
		Functions: in.Functions[:0], Locals: in.Locals[:0], Reads: in.Reads[:0],
		facts: in.facts[:0], calls: in.calls[:0], traits: in.traits[:0],
	}
	if poison {
		clear(in.facts[:cap(in.facts)])
	}
	c.symbols.reset()
	c.functions.reset()
	c.lists.reset()
	c.forgetNames()
	clear(c.reads)
	c.unit, c.units, c.lastRead = unit{}, 0, nil
	c.declared, c.chain, c.guards = c.declared[:0], c.chain[:0], c.guards[:0]
	c.instances, c.inferring, c.titles, c.missed = nil, nil, nil, nil
}

// Bytes is the memory that the last Info takes.
func (c *Checker) Bytes() int {
	return len(c.root.facts)*int(unsafe.Sizeof(fact{})) + len(c.root.calls)*int(unsafe.Sizeof(Call{})) +
		c.symbols.bytes() + c.functions.bytes() + c.lists.bytes()
}

// observer is the Checker as a lookup or a type's resolver sees it.
type observer Checker

func (c *Checker) observer() *observer { return (*observer)(c) }

// Read records that the result depends on m.
func (o *observer) Read(m *types.Module) {
	switch {
	case o.global != nil:
		o.global.Module.DependOnValues(m)
	case m != o.lastRead:
		o.lastRead = m
		(*Checker)(o).read(m)
	}
}

// read returns the record of a dependency on m.
func (c *Checker) read(m *types.Module) *Read {
	if m == c.root.Module {
		return new(Read)
	}
	i, known := c.reads[m]
	if !known {
		i = len(c.root.Reads)
		put(&c.reads, m, i)
		c.root.Reads = append(c.root.Reads, Read{Module: m})
	}
	return &c.root.Reads[i]
}

// put stores into a map that is made on first use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
