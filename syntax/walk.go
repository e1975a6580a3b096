package syntax

import (
	"slices"
	"sort"
)

// AppendChildren appends the children of n in slot order.
func (t *Tree) AppendChildren(children []Node, n Node) []Node {
	d := &t.Nodes[n]
	if Ident <= d.Kind && d.Kind <= NullLit {
		return children
	}
	for i, slot := range [...]Node{d.A, d.B, d.C, d.D} {
		if listSlots[d.Kind]>>i&1 != 0 {
			children = append(children, t.List(slot)...)
		} else if slot != None {
			children = append(children, slot)
		}
	}
	return children
}

// Walk visits n, then its children if visit returns true. It does not recurse.
func (t *Tree) Walk(n Node, visit func(Node) bool) {
	stack := append(make([]Node, 0, 64), n)
	for len(stack) > 0 {
		top := len(stack) - 1
		n, stack = stack[top], stack[:top]
		if n != None && visit(n) {
			stack = t.AppendChildren(stack, n)
			slices.Reverse(stack[top:])
		}
	}
}

// First returns the lowest-numbered node under n. The nodes from it to n are n's subtree.
func (t *Tree) First(n Node) Node {
	for buffer := make([]Node, 0, 16); ; {
		if buffer = t.AppendChildren(buffer[:0], n); len(buffer) == 0 {
			return n
		}
		n = slices.Min(buffer)
	}
}

// PathTo returns the nodes that contain or touch offset, outermost first. Where
// two neighbours touch it, an identifier wins, and then the later one.
func (t *Tree) PathTo(offset uint32) []Node {
	var path []Node
	after := sort.Search(len(t.Decls), func(i int) bool { return t.Nodes[t.Decls[i]].Start > offset })
	candidates := slices.Clone(t.Decls[max(after-1, 0):after])
	for {
		best := None
		for _, n := range candidates {
			if t.Span(n).Contains(offset) && (t.Kind(best) != Ident || t.Kind(n) == Ident) {
				best = n
			}
		}
		if best == None {
			return path
		}
		path = append(path, best)
		candidates = t.AppendChildren(candidates[:0], best)
	}
}

// AppendShape appends how n's slots are filled, in numbers that do not change when its subtree moves.
func (t *Tree) AppendShape(shape []Node, n Node) []Node {
	d := &t.Nodes[n]
	for i, slot := range [...]Node{d.A, d.B, d.C, d.D} {
		switch {
		case slot == None:
			shape = append(shape, 0)
		case listSlots[d.Kind]>>i&1 == 0:
			shape = append(shape, n-slot)
		default:
			shape = append(shape, t.lists[slot])
			for _, child := range t.List(slot) {
				shape = append(shape, n-child)
			}
		}
	}
	return shape
}
