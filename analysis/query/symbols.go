package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
)

// Outline lists a module's named declarations in source order. Members gives the next level.
func Outline(m *types.Module) []*types.Symbol { return named(m.Decls()) }

// Members lists the named fields, variants and methods of a declaration.
func Members(s *types.Symbol) []*types.Symbol { return named(s.Members()) }

// Functions lists a module's functions, methods and tests in source order.
func Functions(m *types.Module) (functions []*types.Symbol) {
	for _, s := range Outline(m) {
		if s.Kind == types.FuncSymbol || s.Kind == types.TestSymbol {
			functions = append(functions, s)
		}
		functions = append(functions, s.Methods()...)
	}
	return functions
}

func named(symbols []*types.Symbol) []*types.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s *types.Symbol) bool { return s == nil || strings.TrimSpace(s.Name) == "" })
}

// maxSymbols bounds a search. An editor asks again as the user types more.
const maxSymbols = 200

// SearchSymbols lists the declarations that best match a pattern. A pattern with a dot matches `Type.member`.
func SearchSymbols(modules []*types.Module, pattern string) []*types.Symbol {
	best := ranking[*types.Symbol]{limit: maxSymbols}
	qualified := strings.Contains(pattern, ".")
	var visit func([]*types.Symbol)
	visit = func(symbols []*types.Symbol) {
		for _, s := range symbols {
			if s == nil || s.Name == "" {
				continue
			}
			name := s.Name
			if qualified {
				name = s.QualifiedName()
			}
			best.offer(s, matchScore(pattern, name))
			visit(s.Members())
		}
	}
	for _, m := range modules {
		visit(m.Decls())
	}
	return best.items()
}

// scoreTier separates kinds of match. Within one, the shorter name scores higher.
const scoreTier = 1 << 8

// matchScore is 0 unless name holds the letters of pattern in order, in any
// case. It is higher for a match that is exact, early or unbroken.
func matchScore(pattern, name string) int {
	if pattern == "" {
		return 1
	}
	matched, gaps, previous := 0, 0, -1
	for i := 0; i < len(name) && matched < len(pattern); i++ {
		if name[i]|0x20 == pattern[matched]|0x20 {
			if i != previous+1 {
				gaps++
			}
			matched, previous = matched+1, i
		}
	}
	brevity := scoreTier - 1 - min(len(name), scoreTier-2)
	switch {
	case matched < len(pattern):
		return 0
	case strings.HasPrefix(name, pattern):
		return 4*scoreTier + brevity
	case gaps == 0:
		return 3*scoreTier + brevity
	case gaps == 1 || strings.Contains(name, pattern):
		return 2*scoreTier + brevity
	}
	return scoreTier + brevity
}

// ranking keeps the items with the highest positive scores, and the earlier of equals.
type ranking[Item any] struct {
	limit  int
	floor  int // the score that a new item must beat
	scored []scoredItem[Item]
}

type scoredItem[Item any] struct {
	item  Item
	score int
}

func (r *ranking[Item]) offer(item Item, score int) {
	if score > r.floor {
		if r.scored == nil {
			r.scored = make([]scoredItem[Item], 0, 2*r.limit)
		}
		if r.scored = append(r.scored, scoredItem[Item]{item, score}); len(r.scored) == cap(r.scored) {
			r.trim()
		}
	}
}

func (r *ranking[Item]) trim() {
	slices.SortStableFunc(r.scored, func(a, b scoredItem[Item]) int { return cmp.Compare(b.score, a.score) })
	if len(r.scored) > r.limit {
		r.scored, r.floor = r.scored[:r.limit], r.scored[r.limit-1].score
	}
}

func (r *ranking[Item]) items() []Item {
	r.trim()
	items := make([]Item, len(r.scored))
	for i, scored := range r.scored {
		items[i] = scored.item
	}
	return items
}
