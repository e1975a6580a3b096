package types

import (
	"iter"
	"slices"
	"strings"
)

// Space selects the declarations that a lookup considers.
type Space uint8

// Spaces. Types are sought apart from values, so that a signature never depends on a function's name.
const (
	TypeNames Space = 1 << iota
	ValueNames
	AllNames = TypeNames | ValueNames
)

// Own returns m's own top-level declaration of name, or nil.
func (m *Module) Own(name string, space Space) *Symbol {
	s := m.names()
	if space&ValueNames != 0 {
		if symbol := s.find(name, false); symbol != nil || space == ValueNames {
			return symbol
		}
	}
	return s.find(name, true)
}

// Lookup resolves a name at the top level of m: its own declarations, its imports, then the environment.
func (m *Module) Lookup(name string, space Space, r Reader) *Symbol {
	if s := m.Own(name, space); s != nil {
		return s
	}
	if link, ok := m.names().imported[name]; ok {
		s, _ := m.Imported(link.target, link.name, space, r)
		return s
	}
	return m.env.Lookup(name, space, r)
}

// Imported resolves name through m's import number i. It is astray if only
// some module further into the import closure declares it.
func (m *Module) Imported(i int, name string, space Space, r Reader) (s *Symbol, astray bool) {
	target := m.target(i)
	if target.Module != nil {
		s = target.Module.Provided(name, space, r)
	}
	if s == nil {
		s = m.env.Lookup(name, space, r)
	}
	if s == nil && target.Module != nil {
		s = m.InClosure(name, space, r)
		astray = s != nil
	}
	return s, astray
}

func (m *Module) target(i int) Target {
	if i < 0 || i >= len(m.targets) {
		return Target{}
	}
	return m.targets[i]
}

// Provided resolves a name as an importer of m sees it: m's declarations, its re-exports, then its own imports.
func (m *Module) Provided(name string, space Space, r Reader) *Symbol {
	type step struct {
		module *Module
		name   string
	}
	// A cycle of re-exports returns to the step saved at the last power of two.
	var saved step
	for steps := 1; m != nil && saved != (step{m, name}); steps++ {
		if steps&(steps-1) == 0 {
			saved = step{m, name}
		}
		r.Read(m)
		if s := m.Own(name, space); s != nil {
			return s
		}
		next, ok := m.names().exported[name]
		if !ok {
			if next, ok = m.names().imported[name]; !ok {
				return nil
			}
		}
		if name = next.name; next.target != -1 {
			m = m.target(next.target).Module
		}
	}
	return nil
}

// InClosure finds the nearest declaration of name among the modules that m imports, directly or not.
func (m *Module) InClosure(name string, space Space, r Reader) *Symbol {
	seen := map[*Module]bool{m: true}
	for queue := []*Module{m}; len(queue) > 0; queue = queue[1:] {
		for _, target := range queue[0].targets {
			if next := target.Module; next != nil && !seen[next] {
				r.Read(next)
				if s := next.Own(name, space); s != nil {
					return s
				}
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return nil
}

// Lookup resolves a name that needs no import. A function hides a namespace of the same name.
func (e *Env) Lookup(name string, space Space, r Reader) *Symbol {
	var routed *Symbol
	for _, m := range [...]*Module{e.Prelude, e.Builtins, e.Intrinsics} {
		if m == nil || m.Role == EmbeddedRuntime && strings.HasPrefix(name, "_") {
			continue
		}
		if s := m.offered(name, space, r); s != nil && s.Kind != RoutedSymbol {
			return s
		} else if s != nil {
			routed = s
		}
	}
	if routed == nil && space&ValueNames != 0 {
		return e.Namespace(name)
	}
	return routed
}

// offered is Provided without the names that m merely imports.
func (m *Module) offered(name string, space Space, r Reader) *Symbol {
	if _, reexported := m.names().exported[name]; reexported {
		return m.Provided(name, space, r)
	}
	r.Read(m)
	return m.Own(name, space)
}

// Namespace returns the symbol of `fs` or its kin, or nil.
func (e *Env) Namespace(name string) *Symbol {
	m := e.Namespaces[name]
	if m == nil {
		return nil
	}
	return memo(&m.namespace, func() *Symbol {
		s := &Symbol{Name: strings.Clone(name), Kind: NamespaceSymbol, Module: m}
		s.typ.Store(Void)
		return s
	})
}

// NamespaceMember returns a member of the namespace whose module is m, or nil.
func (m *Module) NamespaceMember(name string, r Reader) *Symbol {
	if strings.HasPrefix(name, "_") {
		return nil
	}
	return m.offered(name, ValueNames, r)
}

// Untracked is a Reader for lookups whose result is not kept.
var Untracked Reader = untracked{}

type untracked struct{}

func (untracked) Read(*Module) {}

// Offered yields, by name, what a prelude, builtins or namespace module makes public.
func (m *Module) Offered() iter.Seq2[string, *Symbol] {
	var names []string
	m.eachOfferedName(func(name string) { names = append(names, name) })
	return resolveAll(names, func(name string) *Symbol { return m.offered(name, AllNames, Untracked) })
}

func (m *Module) eachOfferedName(visit func(string)) {
	public := func(name string) {
		if !strings.HasPrefix(name, "_") {
			visit(name)
		}
	}
	for name := range m.names().exported {
		public(name)
	}
	m.names().eachOwnName(public)
}

// Visible yields, by name, what Lookup resolves in m. Only the wanted names are resolved, as they are usually few.
func (m *Module) Visible(wanted func(name string) bool) iter.Seq2[string, *Symbol] {
	var names []string
	add := func(name string) {
		if wanted(name) {
			names = append(names, name)
		}
	}
	for name := range m.names().imported {
		add(name)
	}
	for name := range m.env.Namespaces {
		add(name)
	}
	m.names().eachOwnName(add)
	for _, given := range [...]*Module{m.env.Prelude, m.env.Builtins, m.env.Intrinsics} {
		if given != nil {
			given.eachOfferedName(add)
		}
	}
	return resolveAll(names, func(name string) *Symbol { return m.Lookup(name, AllNames, Untracked) })
}

func resolveAll(names []string, resolve func(string) *Symbol) iter.Seq2[string, *Symbol] {
	slices.Sort(names)
	names = slices.Compact(names)
	return func(yield func(string, *Symbol) bool) {
		for _, name := range names {
			if s := resolve(name); s != nil && name != "" && !yield(name, s) {
				return
			}
		}
	}
}
