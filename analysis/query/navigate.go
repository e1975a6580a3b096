package query

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Link is an import path and the module that it names.
type Link struct {
	Span   Span // between the quotes
	Target *types.Module
}

// Links lists the import paths of a module that resolve.
func Links(m *types.Module) (links []Link) {
	tree := m.Summary().Outline()
	for i, imported := range m.Summary().Imports {
		path := tree.Span(tree.At(tree.Decls[imported.Decl]).B)
		if targets := m.Targets(); i < len(targets) && targets[i].Module != nil {
			links = append(links, Link{Span{Start: path.Start + 1, End: path.End - 1}, targets[i].Module})
		}
	}
	return links
}

// Declarations returns where the name at offset is declared, or the top of the file that an import path names.
func Declarations(in *check.Info, offset uint32) (locations []Location) {
	for _, mention := range MentionsAt(in, offset) {
		// A shorthand pattern is its own local's declaration, so only its field leads anywhere.
		if mention.Role&(Shorthand|Declares) != Shorthand|Declares {
			locations = append(locations, LocationOf(mention.Symbol))
		}
	}
	// An extern's parameter has no symbol, as nothing can use it.
	if path := in.Tree.PathTo(offset); len(path) == 4 && in.Tree.Kind(path[0]) == syntax.ExternFn && in.Tree.Kind(path[2]) == syntax.Param && in.Tree.Kind(path[3]) == syntax.Ident {
		locations = append(locations, Location{in.Module, in.Tree.Span(path[3])})
	}
	for _, link := range Links(in.Module) {
		if link.Span.Start-1 <= offset && offset <= link.Span.End {
			locations = append(locations, Location{Module: link.Target})
		}
	}
	return locations
}

// IsExtern reports whether s only declares a symbol that something else may define.
func IsExtern(s *types.Symbol) bool {
	return s.Kind == types.ExternFuncSymbol || s.Kind == types.ExternVarSymbol
}

// Providers lists the Sailfin definitions of an extern's symbol, the active target's first.
func (w *Workspace) Providers(extern *types.Symbol) (providers []*types.Symbol) {
	for _, m := range w.Runtime(extern.Module) {
		if s := m.Own(extern.Name, types.ValueNames); s != nil && externs.Defines(s) {
			providers = append(providers, s)
		}
	}
	return providers
}

// TypeDefinitions returns the declarations of the named types that make up the type of what is at offset.
func TypeDefinitions(in *check.Info, offset uint32) (locations []Location) {
	var visit func(*types.Type)
	visit = func(t *types.Type) {
		if t == nil {
			return
		}
		if t.Symbol != nil && t.Symbol.Node != syntax.None && !slices.Contains(locations, LocationOf(t.Symbol)) {
			locations = append(locations, LocationOf(t.Symbol))
		}
		visit(t.Elem)
		if t.Kind != types.Function {
			for _, argument := range t.Args {
				visit(argument)
			}
		}
	}
	_, t := typedAt(in, offset)
	if s := SymbolAt(in, offset); t == nil && s != nil {
		t = typeOf(s)
	}
	visit(t)
	return locations
}

// typedAt returns the innermost expression or type at offset, with its type. A member's name stands for the whole member.
func typedAt(in *check.Info, offset uint32) (syntax.Node, *types.Type) {
	tree, path := in.Tree, in.Tree.PathTo(offset)
	if len(path) == 0 {
		return syntax.None, nil
	}
	n := path[len(path)-1]
	if len(path) > 1 {
		if parent := tree.At(path[len(path)-2]); parent.Kind == syntax.Member && parent.B == n || parent.Kind == syntax.NamedType && parent.A == n {
			n = path[len(path)-2]
		}
	}
	if kind := tree.Kind(n); !kind.IsExpression() && !kind.IsType() {
		return syntax.None, nil
	}
	return n, in.TypeOf(n)
}

// Implementations returns the structs that satisfy an interface, the interfaces that a
// struct satisfies, the same for their methods, and the definitions of an extern.
func (w *Workspace) Implementations(s *types.Symbol) (found []*types.Symbol) {
	switch {
	case IsExtern(s):
		return w.Providers(s)
	case s.Kind == types.MethodSymbol:
		for _, other := range w.Implementations(s.Owner) {
			if method := other.Member(s.Name); method != nil && method.Kind == types.MethodSymbol {
				found = append(found, method)
			}
		}
	case s.Kind == types.InterfaceSymbol || s.Kind == types.StructSymbol:
		for _, m := range w.Modules() {
			for _, other := range m.Decls() {
				if other != nil && (satisfies(s, other) || satisfies(other, s)) {
					found = append(found, other)
				}
			}
		}
	}
	return found
}

// satisfies reports whether a struct says that it implements an interface, or has all its methods.
func satisfies(structure, contract *types.Symbol) bool {
	if structure.Kind != types.StructSymbol || contract.Kind != types.InterfaceSymbol {
		return false
	}
	if structure.Has(types.Implements) { // asking every struct for its tree would parse the workspace again
		tree := structure.Tree()
		for _, n := range tree.List(tree.At(structure.Node).D) {
			if d := tree.At(n); d.Kind == syntax.NamedType && structure.Module.Lookup(tree.NameText(d.A), types.TypeNames, types.Untracked) == contract {
				return true
			}
		}
	}
	for _, method := range contract.Methods() {
		own := structure.Member(method.Name)
		if own == nil || own.Kind != types.MethodSymbol {
			return false
		}
		wanted := contract.Type().InterfaceMethod(method, structure.Type())
		if !wanted.IsGeneric() && !own.Type().IsGeneric() && !types.Identical(wanted, own.Type()) {
			return false
		}
	}
	return len(contract.Methods()) > 0
}
