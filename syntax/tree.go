// Package syntax turns Sailfin source into flat trees.
//
// Parsing always yields a tree, with diagnostics for what did not parse. Nodes
// are stored children first, so a declaration is one run of consecutive nodes.
package syntax

import (
	"slices"
	"unsafe"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// Node is an index into one Tree.
type Node uint32

// None is the absent node, and the empty list.
const None Node = 0

// Data is one node. The comments on the Kind constants say what A to D hold.
type Data struct {
	Kind       Kind
	Op         TokenKind
	Flags      Flags
	Start, End uint32
	A, B, C, D Node
}

// Has reports whether any of the flags is set.
func (d *Data) Has(flags Flags) bool { return d.Flags&flags != 0 }

// Tree is a parsed file. The zero value is ready for Parse, which reuses the memory of earlier parses.
type Tree struct {
	Source string
	Nodes  []Data
	// Decls are the top-level nodes in source order. An outline has the same ones as the full tree.
	Decls       []Node
	Diagnostics []diagnostics.Diagnostic

	lists   []Node // each list is its length, then its items
	names   interner
	pending []Node // items of the lists being parsed
	braces  []bracePair
	// unbalanced says that braces or quotes do not pair up, so indentation decides where bodies end.
	unbalanced bool
	spacedName bool // a dotted effect has more than dots between its words
	nameCount  int  // of a clone
}

// At returns the data of n. For None that is the zero Data.
func (t *Tree) At(n Node) *Data { return &t.Nodes[n] }

// Kind returns the kind of n.
func (t *Tree) Kind(n Node) Kind { return t.Nodes[n].Kind }

// List returns the items of a slot that holds a list.
func (t *Tree) List(slot Node) []Node { return t.lists[slot+1 : slot+1+t.lists[slot]] }

// Span returns the bytes that n covers.
func (t *Tree) Span(n Node) diagnostics.Span {
	return diagnostics.Span{Start: t.Nodes[n].Start, End: t.Nodes[n].End}
}

// Text returns the source of n.
func (t *Tree) Text(n Node) string { return t.Source[t.Nodes[n].Start:t.Nodes[n].End] }

// Name returns the name of an Ident: NoName for None, or where the identifier is missing.
func (t *Tree) Name(ident Node) Name { return Name(t.Nodes[ident].A) }

// NameText returns the spelling of an Ident.
func (t *Tree) NameText(ident Node) string {
	if t.names.texts == nil {
		return t.Text(ident)
	}
	return t.names.texts[t.Nodes[ident].A]
}

// Names returns the spelling of each Name. A clone may have none.
func (t *Tree) Names() []string { return t.names.texts }

// NameCount is one more than the largest Name.
func (t *Tree) NameCount() int { return max(len(t.names.texts), t.nameCount) }

// Unparen strips parentheses.
func (t *Tree) Unparen(n Node) Node {
	for t.Nodes[n].Kind == Paren {
		n = t.Nodes[n].A
	}
	return n
}

// AppendChain appends n and the Binary nodes down its left side, outermost
// first. Such a chain has no length limit, so passes loop over it backwards.
func (t *Tree) AppendChain(chain []Node, n Node) []Node {
	for ; t.Nodes[n].Kind == Binary; n = t.Nodes[n].A {
		chain = append(chain, n)
	}
	return chain
}

// DeclStart returns the first node that belongs to Decls[i]; Decls[i] is the last.
func (t *Tree) DeclStart(i int) Node {
	if i == 0 {
		return 1
	}
	return t.Decls[i-1] + 1
}

// Bytes is the memory that the tree's contents take, source aside.
func (t *Tree) Bytes() int {
	return len(t.Nodes)*int(unsafe.Sizeof(Data{})) + 4*len(t.lists) + 16*len(t.names.texts) + 8*len(t.names.slots)
}

// Clone returns a copy that holds no spare memory. It reads its names from the source, where that spells them all.
func (t *Tree) Clone() *Tree {
	clone := &Tree{
		Source: t.Source, Nodes: slices.Clone(t.Nodes), Decls: slices.Clone(t.Decls),
		Diagnostics: slices.Clone(t.Diagnostics), lists: slices.Clone(t.lists),
		nameCount: t.NameCount(), unbalanced: t.unbalanced,
	}
	if t.spacedName {
		clone.names.texts = slices.Clone(t.names.texts)
	}
	return clone
}

// Reset empties the tree and keeps its memory. With poison, any later use of an old node fails loudly.
func (t *Tree) Reset(poison bool) {
	if poison {
		for i := range t.Nodes {
			t.Nodes[i] = Data{Kind: kinds, Start: ^uint32(0), A: ^None, B: ^None, C: ^None, D: ^None}
		}
	}
	t.Source, t.Diagnostics, t.unbalanced, t.spacedName = "", nil, false, false
	t.Nodes = append(t.Nodes[:0], Data{})
	t.lists = append(t.lists[:0], 0)
	t.Decls, t.pending, t.braces = t.Decls[:0], t.pending[:0], t.braces[:0]
	t.names.reset()
}

// EffectList returns the Effects of a Signature, or None. In `-> fn() ![io]` one list serves the function and its result.
func (t *Tree) EffectList(signature Node) Node {
	n := signature
	for t.Nodes[n].D == None && t.Kind(t.Nodes[n].C) == FnType {
		n = t.Nodes[n].C
	}
	return t.Nodes[n].D
}
