package query

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

// FileMentions is the mentions in one module.
type FileMentions struct {
	Module   *types.Module
	Mentions []Mention
}

// References returns every mention of s, and of the symbols that share its identity.
// in is the check that s came from, which is all that a symbol inside a body needs.
func (w *Workspace) References(in *check.Info, s *types.Symbol) []FileMentions {
	if s.InBody() {
		return []FileMentions{{in.Module, mentionsOf(in, s)}}
	}
	family := w.family(s)
	files := w.mentions(family)
	for _, member := range family {
		if !w.isIndexed(member.Module) && member.Kind != types.NamespaceSymbol {
			files = append(files, FileMentions{member.Module, []Mention{{member, member.NameSpan(), Declares}}})
		}
	}
	return files
}

func (w *Workspace) mentions(family []*types.Symbol) (files []FileMentions) {
	wanted := map[*types.Symbol]bool{}
	for _, s := range family {
		wanted[s] = true
	}
	isWanted := func(s *types.Symbol) bool { return wanted[s] }
	if len(family) == 1 { // nearly always, and it is asked of every symbol of every file
		isWanted = func(s *types.Symbol) bool { return s == family[0] }
	}
	for _, index := range w.Indexes {
		if mentions := index.find(isWanted); len(mentions) > 0 {
			files = append(files, FileMentions{index.Module, mentions})
		}
	}
	return files
}

func (w *Workspace) isIndexed(m *types.Module) bool {
	return slices.ContainsFunc(w.Indexes, func(index *Index) bool { return index.Module == m })
}

// family returns s and all that must keep the same name as s: the externs and definitions of one link
// name, what bonds tie together, and the fields that one expression can read.
func (w *Workspace) family(s *types.Symbol) []*types.Symbol {
	if IsExtern(s) || externs.Defines(s) {
		return w.linkFamily(s)
	}
	family, seen := []*types.Symbol{s}, map[*types.Symbol]bool{s: true}
	partners := w.bonded(s.Name)
	for i := 0; i < len(family); i++ {
		member := family[i]
		related := slices.DeleteFunc(slices.Clone(partners[member]), func(twin *types.Symbol) bool { return twin.Kind != member.Kind })
		for _, partner := range partners[member.Owner] {
			if other := partner.Member(member.Name); other != nil && other.Kind == member.Kind {
				related = append(related, other)
			}
		}
		if member.Kind == types.FieldSymbol {
			for _, index := range w.Indexes {
				related = append(related, index.sharers(member)...)
			}
		}
		for _, other := range related {
			if !seen[other] {
				seen[other], family = true, append(family, other)
			}
		}
	}
	return family
}

func (w *Workspace) linkFamily(s *types.Symbol) []*types.Symbol {
	var externs []*types.Symbol
	for _, index := range w.Indexes {
		if other := index.Module.Own(s.Name, types.ValueNames); other != nil && IsExtern(other) {
			externs = append(externs, other)
		}
	}
	// Functions that merely share a name are tied together by an extern, or by being each target's version.
	providers := w.Providers(s)
	family := []*types.Symbol{s}
	for _, other := range append(providers, externs...) {
		if !slices.Contains(family, other) {
			family = append(family, other)
		}
	}
	return family
}
