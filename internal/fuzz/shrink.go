package fuzz

import (
	"slices"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Shrink cuts a program down for as long as fails still holds of it.
func Shrink(text string, fails func(string) bool) string {
	for before := ""; before != text; {
		before = text
		cuts := cutsOf(text)
		// Later text goes first, so that uses go before their declarations and no earlier offset moves.
		limit := uint32(len(text))
		for _, cut := range cuts {
			if cut.Span.End > limit {
				continue
			}
			if smaller := cut.Apply(text); fails(smaller) {
				text, limit = smaller, cut.Span.Start
			}
		}
	}
	return text
}

// cutsOf lists the ways to drop a part of text or to replace one by a part of itself, last and outermost first.
func cutsOf(text string) (cuts []diagnostics.Edit) {
	var tree syntax.Tree
	tree.Parse(text)
	drop := func(nodes []syntax.Node) {
		for _, n := range nodes {
			cuts = append(cuts, diagnostics.Edit{Span: tree.Span(n)})
		}
	}
	drop(tree.Decls)
	for i, d := range tree.Nodes {
		n := syntax.Node(i)
		switch d.Kind {
		case syntax.Block:
			drop(tree.List(d.A))
		case syntax.Struct:
			drop(tree.List(d.C))
		}
		if d.Kind == syntax.Fn || d.Kind == syntax.Test {
			continue
		}
		for _, child := range tree.AppendChildren(nil, n) {
			if d.Kind.IsExpression() && tree.Kind(child).IsExpression() || !d.Kind.IsExpression() && tree.Kind(child) == syntax.Block {
				cuts = append(cuts, diagnostics.Edit{Span: tree.Span(n), Text: tree.Text(child)})
			}
		}
	}
	cuts = slices.DeleteFunc(cuts, func(cut diagnostics.Edit) bool { return len(cut.Text) >= int(cut.Span.End-cut.Span.Start) })
	slices.SortStableFunc(cuts, func(a, b diagnostics.Edit) int {
		if a.Span.End != b.Span.End {
			return int(b.Span.End) - int(a.Span.End)
		}
		return int(a.Span.Start) - int(b.Span.Start)
	})
	return cuts
}
