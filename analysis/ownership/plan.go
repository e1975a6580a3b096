// Package ownership decides where each value lives, who owns it and where it is dropped.
//
// Counting is the semantics. Every other choice here, such as a borrow, a move or a place on the stack, is made
// only where it is proven to change nothing. Lowering emits a Plan and editors show the same Plan, so the two
// cannot disagree. docs/memory-model.md gives the rules.
package ownership

import (
	"cmp"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Kind says where a binding's value lives and how it is released.
type Kind uint8

// The kinds.
const (
	Static Kind = iota
	Stack
	Arena
	Counted
	Sovereign
)

func (k Kind) String() string { return [...]string{"static", "stack", "arena", "rc", "sovereign"}[k] }

// Storage says where the variable itself lies.
type Storage uint8

// The places for a variable.
const (
	InSlot      Storage = iota // in the frame, holding a value or a reference
	InFrameCell                // in the frame, behind a header, so that references can point into it
	InHeapCell                 // in a counted cell, which can outlive the frame
)

// BindingID indexes Plan.Bindings. 0 is none.
type BindingID uint32

// Binding is the plan for one variable.
type Binding struct {
	// Symbol is nil for a hidden binding: what a `for` runs over, a `match` tests or a raw pointer points into.
	Symbol *types.Symbol
	Type   *types.Type
	// Node is the declaration, or the statement or expression that a hidden binding serves.
	Node syntax.Node
	// Function declares it: a function, lambda or test, or the global or parameter whose value it helps to make.
	Function syntax.Node
	Kind     Kind
	Storage  Storage
	// Owned says that the binding releases its value. A borrowed one is never dropped.
	Owned bool
	// Flat says that a struct's fields lie in the variable's own cell, rather than behind a reference.
	Flat bool
	// Copied says that the language copies this struct whenever it is read: it was declared with a type.
	Copied bool
	// Enclosed says that closures capture the variable itself, rather than its value.
	Enclosed bool
	// Scoped says that its string lies in the arena, or its array or its closure's captures in the frame.
	Scoped bool
	// Fixed says that it borrows one enum for all its life, and so can read that where it already lies.
	Fixed bool
	// Adopts says that a lambda may keep this struct parameter, and so first moves it to the heap if it lies in a frame.
	Adopts bool
	// Unlisted says that so many bindings are in scope that Drops leaves out the jumps which drop this one. All do.
	Unlisted bool
	// Ownerless says that it may refer to an array's element or to raw memory. Retaining those would copy them,
	// so it holds only their owner, if any, and its value is never moved.
	Ownerless bool
	Reason    Reason
}

// Exit is the event that ends a value's stay in a binding.
type Exit uint8

// The exits.
const (
	EndOfBlock Exit = iota
	EndOfFunction
	EndOfLoopBody
	EndOfArm
	EndOfStatement
	AtFailedGuard
	AtReturn
	AtBreak
	AtContinue
	AtPropagation // the early return of `?`
	AtAssignment
)

// Drop is one place where a binding's value is released. A throw also releases what it passes; that is not listed.
type Drop struct {
	// Site is the block that ends, or the statement or expression that leaves it or assigns.
	Site    syntax.Node
	Binding BindingID
	Exit    Exit
}

// Access says how an expression treats the binding that it names.
type Access uint8

// The accesses.
const (
	Borrows Access = iota
	Retains
	Moves
)

// Use is one mention of a binding that holds memory.
type Use struct {
	Node    syntax.Node
	Binding BindingID
	Access  Access
}

// Marks are the decisions about one expression.
type Marks uint16

// The marks.
const (
	// Move says that a name's value is taken from its binding, which is left empty.
	Move Marks = 1 << iota
	// Hold says that an operand must be retained while it is in use, since its place may be overwritten meanwhile.
	Hold
	// Scoped says that a new struct, array, closure or string dies with its expression, and needs no count.
	// On the name of a function it says that the function keeps no struct that it is given.
	Scoped
	// ByValue says that a function, or a call of it, gives its struct as fields rather than on the heap.
	ByValue
	// HoldElements says that an array may grow while a method runs on the element that this node selects.
	HoldElements
	// NeverThrows marks a function that cannot throw, and calls of it.
	NeverThrows
	// InPlace says that an assignment appends to the string in the global, field or element that it overwrites.
	InPlace
	// InReceiver says that a push copies its value's strings into the arena of the method's receiver,
	// or that a struct literal in such a push borrows its fields.
	InReceiver

	mayBeScoped // a new value that is Scoped unless it escapes
	shared      // a function or binding that may be given a struct which others refer to
)

// Plan holds the decisions for all functions of one module, or of one generic instance.
type Plan struct {
	Bindings []Binding
	// Drops is sorted by site, then binding.
	Drops []Drop
	Uses  []Use

	info    *check.Info
	first   syntax.Node // the node that marks[0] is about
	marks   []Marks
	byLocal []BindingID
	hidden  map[syntax.Node]BindingID
}

// Has reports whether a node has a mark.
func (p *Plan) Has(n syntax.Node, mark Marks) bool { return p.marks[n-p.first]&mark != 0 }

func (p *Plan) mark(n syntax.Node, mark Marks) { p.marks[n-p.first] |= mark }

// BindingOf returns the binding of a parameter or local, or 0 if its function is generic and so has no plan.
func (p *Plan) BindingOf(local *types.Symbol) BindingID { return p.byLocal[local.Index] }

// DeclaredIn returns the binding that n names, if n is an identifier and the given function declares it. Otherwise 0.
func (p *Plan) DeclaredIn(function, n syntax.Node) BindingID {
	if p.info.Tree.Kind(n) != syntax.Ident {
		return 0
	}
	if symbol := p.info.SymbolOf(n); symbol != nil && symbol.IsLocal() && p.Bindings[p.BindingOf(symbol)].Function == function {
		return p.BindingOf(symbol)
	}
	return 0
}

// HiddenFor returns the hidden binding of a `for`, a `match` or a conversion to a raw pointer, or 0.
func (p *Plan) HiddenFor(n syntax.Node) BindingID { return p.hidden[n] }

// DropAt returns the drop of a binding at a site, if it has one there.
func (p *Plan) DropAt(site syntax.Node, id BindingID) (Drop, bool) {
	i, found := slices.BinarySearchFunc(p.Drops, Drop{Site: site, Binding: id}, compareDrops)
	if found {
		return p.Drops[i], true
	}
	exit := ExitAt(p.info.Tree, site)
	return Drop{Site: site, Binding: id, Exit: exit}, p.Bindings[id].Unlisted && exit != EndOfBlock
}

// ExitAt returns how a `return`, `break`, `continue` or `?` leaves its scopes, and EndOfBlock for any other node.
func ExitAt(tree *syntax.Tree, site syntax.Node) Exit {
	switch tree.Kind(site) {
	case syntax.Return:
		return AtReturn
	case syntax.Break:
		return AtBreak
	case syntax.Continue:
		return AtContinue
	case syntax.Propagate:
		return AtPropagation
	}
	return EndOfBlock
}

func compareDrops(a, b Drop) int {
	if a.Site != b.Site {
		return cmp.Compare(a.Site, b.Site)
	}
	return cmp.Compare(a.Binding, b.Binding)
}
