package ownership

import (
	"cmp"
	"slices"

	"github.com/sfnd-dev/sfnd/syntax"
)

// An edge says that a fact about its source is also true of its target, because of the expression at a node.
type edge struct {
	source, target uint32
	at             syntax.Node
}

// spread carries facts along edges until nothing changes. carry reports whether it changed the target.
func spread(edges []edge, carry func(edge) bool) {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.source, b.source) })
	var changed []uint32
	for _, e := range edges {
		if carry(e) {
			changed = append(changed, e.target)
		}
	}
	for len(changed) > 0 {
		source := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		i, _ := slices.BinarySearchFunc(edges, source, func(e edge, source uint32) int { return cmp.Compare(e.source, source) })
		for ; i < len(edges) && edges[i].source == source; i++ {
			if carry(edges[i]) {
				changed = append(changed, edges[i].target)
			}
		}
	}
}
