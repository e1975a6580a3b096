package types

import (
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

// scope holds a module's top-level names. The first of two declarations of a name wins.
type scope struct {
	decls         []*Symbol          // one for each of the outline's Decls; nil for imports and exports
	values, types map[string]*Symbol // only where a search of decls would be slow
	imported      map[string]link    // by the name that this module uses
	exported      map[string]link    // by the name that importers use, where `export` renames or re-exports
}

// link is a name in another module, or in this one if target is negative.
type link struct {
	name   string
	target int
}

func (m *Module) names() *scope {
	if s := m.scope.Load(); s != nil {
		return s
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return memo(&m.scope, m.declareAll)
}

func (m *Module) declareAll() *scope {
	if m.summary == nil {
		return new(scope)
	}
	tree := m.summary.Outline()
	s := &scope{decls: make([]*Symbol, len(tree.Decls)), imported: map[string]link{}}
	if len(tree.Decls) > searchableDecls {
		s.values, s.types = make(map[string]*Symbol, len(tree.Decls)), map[string]*Symbol{}
	}
	imports := 0
	for i, n := range tree.Decls {
		d := tree.At(n)
		if d.Kind == syntax.Import || d.Kind == syntax.Export {
			target := -1
			if d.B != syntax.None {
				target = imports
				imports++
			}
			s.link(tree, d, target)
			continue
		}
		var symbol *Symbol
		if len(m.kept) > 0 && syntax.Struct <= d.Kind && d.Kind <= syntax.Alias {
			symbol, m.kept = m.kept[0], m.kept[1:]
			symbol.move(n - symbol.Node)
		} else {
			symbol = m.declare(new(Symbol), n, nil)
		}
		s.decls[i] = symbol
		if table := s.table(symbol.IsType()); table != nil && symbol.isNamed() && table[symbol.Name] == nil {
			table[symbol.Name] = symbol
		}
	}
	m.kept = nil
	return s
}

const searchableDecls = 40

func (s *Symbol) isNamed() bool { return s != nil && s.Kind != TestSymbol }

func (s *scope) table(ofTypes bool) map[string]*Symbol {
	if ofTypes {
		return s.types
	}
	return s.values
}

func (s *scope) find(name string, isType bool) *Symbol {
	if table := s.table(isType); table != nil {
		return table[name]
	}
	for _, symbol := range s.decls {
		if symbol.isNamed() && symbol.Name == name && symbol.IsType() == isType {
			return symbol
		}
	}
	return nil
}

func (s *scope) eachOwnName(visit func(string)) {
	for _, symbol := range s.decls {
		if symbol.isNamed() {
			visit(symbol.Name)
		}
	}
}

func (s *scope) link(tree *syntax.Tree, d *syntax.Data, target int) {
	table := s.imported
	if d.Kind == syntax.Export {
		if s.exported == nil {
			s.exported = map[string]link{}
		}
		table = s.exported
	} else if target < 0 {
		target = unparsedPath
	}
	for _, n := range tree.List(d.A) {
		spec := tree.At(n)
		name := strings.Clone(tree.NameText(spec.A))
		as := name
		if spec.B != syntax.None {
			as = strings.Clone(tree.NameText(spec.B))
		}
		if _, repeated := table[as]; !repeated && (target != -1 || as != name) {
			table[as] = link{name, target}
		}
	}
}

// unparsedPath is the target of an import whose path is missing.
const unparsedPath = -2

// Decls returns the symbol of each top-level node, in the order of the tree's Decls. It is nil for imports and exports.
func (m *Module) Decls() []*Symbol { return m.names().decls }

// Imports reports whether an import of m binds name, whether or not it resolves.
func (m *Module) Imports(name string) bool {
	_, found := m.names().imported[name]
	return found
}

// ImportPath returns the path of the import of m that binds name, or "".
func (m *Module) ImportPath(name string) string {
	if link, found := m.names().imported[name]; found && link.target >= 0 {
		return m.summary.Imports[link.target].Path
	}
	return ""
}
