package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// FoldKind says what a fold hides.
type FoldKind uint8

// Fold kinds.
const (
	FoldCode FoldKind = iota
	FoldComment
	FoldImports
)

// Fold is a run of lines, counted from 0, that an editor can collapse onto the first.
type Fold struct {
	First, Last int
	Kind        FoldKind
}

// Folds lists bracketed code, runs of comments and runs of imports, in order.
// A closing bracket stays visible, so that `} else {` can start a fold of its own.
func Folds(tree *syntax.Tree, lines syntax.Lines) []Fold {
	var folds, open []Fold
	add := func(fold Fold) {
		if fold.Last > fold.First {
			folds = append(folds, fold)
		}
	}
	comments := Fold{Kind: FoldComment, Last: -2}
	lexer := syntax.NewLexer(tree.Source)
	for first := true; ; first = false {
		switch lexer.Next(); lexer.Kind {
		case syntax.LBrace, syntax.LBracket, syntax.LParen:
			open = append(open, Fold{First: lines.Line(lexer.Start)})
		case syntax.RBrace, syntax.RBracket, syntax.RParen:
			if top := len(open) - 1; top >= 0 {
				if open[top].Last = lines.Line(lexer.Start); lexer.OnNewLine {
					open[top].Last--
				}
				add(open[top])
				open = open[:top]
			}
		case syntax.Comment:
			if !lexer.OnNewLine && !first {
				continue
			}
			if line := lines.Line(lexer.Start); line != comments.Last+1 {
				add(comments)
				comments.First = line
			}
			comments.Last = lines.Line(lexer.End)
		case syntax.EOF:
			add(comments)
			for _, run := range importRuns(tree) {
				add(Fold{lines.Line(tree.At(run[0]).Start), lines.Line(tree.At(run[len(run)-1]).End), FoldImports})
			}
			slices.SortStableFunc(folds, func(a, b Fold) int { return cmp.Or(a.First-b.First, b.Last-a.Last) })
			return slices.CompactFunc(folds, func(a, b Fold) bool { return a.First == b.First })
		}
	}
}

// importRuns lists the groups of imports that have only blanks between them.
func importRuns(tree *syntax.Tree) (runs [][]syntax.Node) {
	previous := syntax.None
	for _, decl := range tree.Decls {
		if tree.Kind(decl) == syntax.Import {
			if tree.Kind(previous) != syntax.Import || strings.TrimSpace(tree.Source[tree.At(previous).End:tree.At(decl).Start]) != "" {
				runs = append(runs, nil)
			}
			runs[len(runs)-1] = append(runs[len(runs)-1], decl)
		}
		previous = decl
	}
	return runs
}

// maxSelections bounds a chain of selections, which nests once per operator of a long expression.
const maxSelections = 256

// Selections lists ever smaller spans around offset, starting with the whole file.
func Selections(m *types.Module, offset uint32) []Span {
	tree, _ := parseDeclarationAt(m, offset)
	if tree == nil {
		tree = new(syntax.Tree)
		tree.Parse(SourceOf(m))
	}
	spans := []Span{wholeFile(tree)}
	path := tree.PathTo(offset)
	for _, n := range path[max(len(path)-maxSelections, 0):] {
		if span := tree.Span(n); span.Start < span.End && encloses(spans[len(spans)-1], span) {
			spans = append(spans, span)
		}
	}
	return slices.Compact(spans)
}
