package query

import (
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Hint is text that an editor shows inside a line.
type Hint struct {
	Offset  uint32
	Label   string
	Tooltip string
}

// TypeHints gives the types of the variables in a span that do not spell theirs out.
func TypeHints(in *check.Info, within Span) (hints []Hint) {
	tree := in.Tree
	from, to := nodesIn(tree, within)
	for n := from; n < to; n++ {
		switch d := tree.At(n); d.Kind {
		case syntax.Let, syntax.Param, syntax.For:
			s, end := in.SymbolOf(d.A), tree.At(d.A).End
			if s == nil || s.Has(types.Annotated) || s.Name == "self" || s.Name == "_" || !within.Contains(end) {
				continue
			}
			if t := typeOf(s); !t.IsBroken() && (d.Kind != syntax.Let || !namesItsType(tree, d.C)) {
				hints = append(hints, Hint{Offset: end, Label: ": " + t.String()})
			}
		}
	}
	return hints
}

func namesItsType(tree *syntax.Tree, value syntax.Node) bool {
	d := tree.At(value)
	return d.Kind == syntax.Cast || d.Kind == syntax.Lambda || d.Kind == syntax.StructLit && tree.Kind(d.A) == syntax.Ident
}

// ParameterHints names the arguments in a span, where that says something new.
func ParameterHints(in *check.Info, within Span) (hints []Hint) {
	tree := in.Tree
	from, to := nodesIn(tree, within)
	for n := from; n < to; n++ {
		if tree.Kind(n) != syntax.Call {
			continue
		}
		call, arguments := in.CallOf(n), tree.List(tree.At(n).C)
		if call == nil || call.Func.Symbol == nil || !call.Func.Symbol.IsFunction() {
			continue
		}
		callee, first := call.Func.Symbol, 0
		if call.Receiver != syntax.None {
			first = 1
		}
		count := len(callee.Params()) - first
		// A builtin's only argument needs no introduction.
		if count == 1 && callee.Module.Role == types.EmbeddedRuntime {
			continue
		}
		for i, argument := range arguments[:max(min(len(arguments), count), 0)] {
			name, d := parameterName(callee, first+i), tree.At(argument)
			if d.Kind != syntax.Bad && within.Contains(d.Start) && !isEvident(name, tree, argument) {
				hints = append(hints, Hint{Offset: d.Start, Label: name + ":"})
			}
		}
	}
	return hints
}

// isEvident reports whether a parameter's name adds nothing to its argument.
func isEvident(parameter string, tree *syntax.Tree, argument syntax.Node) bool {
	if tree.Kind(argument) == syntax.Member {
		argument = tree.At(argument).B
	}
	parameter = strings.Trim(parameter, "_")
	if len(parameter) < 2 {
		return true
	}
	return tree.Kind(argument) == syntax.Ident && strings.Contains("_"+tree.NameText(argument)+"_", "_"+parameter+"_")
}
