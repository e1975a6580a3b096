// Package effects sets the effects that functions and capsules declare beside those that they use.
package effects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Balance compares declared effects with used ones. Each list is sorted.
type Balance struct {
	Declared types.Effects `json:"declares"`
	Used     types.Effects `json:"uses"`
	// Unused has the declared effects that cover no use.
	Unused types.Effects `json:"unused"`
	// Missing has the uses that no declared effect covers.
	Missing types.Effects `json:"missing"`
}

// Compare returns the balance of two lists. It shares no memory with them.
func Compare(declared, used types.Effects) Balance {
	b := Balance{Declared: sorted(declared), Used: sorted(used), Missing: sorted(declared.Missing(used)), Unused: types.Effects{}}
	for _, effect := range b.Declared {
		if !slices.ContainsFunc(used, types.Effects{effect}.Covers) {
			b.Unused = append(b.Unused, effect)
		}
	}
	return b
}

func sorted(effects types.Effects) types.Effects {
	copied := make(types.Effects, len(effects))
	for i, effect := range effects {
		copied[i] = strings.Clone(effect)
	}
	slices.Sort(copied)
	return slices.Compact(copied)
}

// Function is the balance of a function, method or test.
type Function struct {
	Name string `json:"name"`
	Line int    `json:"line"` // from 1
	Balance
}

// Functions lists a checked module's functions in source order. A lambda counts against the function around it.
func Functions(info *check.Info) []Function {
	tree := info.Tree
	lines := syntax.AppendLines(nil, tree.Source)
	functions := []Function{}
	for _, f := range info.Functions {
		d := tree.At(f.Node)
		if d.Kind == syntax.Lambda || d.C == syntax.None {
			continue
		}
		name := f.Func.Symbol.QualifiedName()
		if d.Kind == syntax.Test {
			if name = tree.Text(d.A); !d.Has(syntax.Hook) {
				name = "test " + name
			}
		}
		var used types.Effects
		for _, use := range f.Uses {
			used = append(used, use.Effect)
		}
		balance := Compare(types.EffectsOf(tree, tree.EffectList(d.B)), used)
		functions = append(functions, Function{strings.Clone(name), lines.Line(tree.At(d.A).Start) + 1, balance})
	}
	slices.SortStableFunc(functions, func(a, b Function) int { return cmp.Compare(a.Line, b.Line) })
	return functions
}
