// Package query answers an editor's questions about checked code.
//
// It speaks in byte offsets and symbols, knows no protocol, and does no I/O.
// Every function accepts half-typed code.
package query

import (
	"sort"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Span is a range of bytes in one file.
type Span = diagnostics.Span

// Location is a span in the latest text of a module.
type Location struct {
	Module *types.Module
	Span   Span
}

// LocationOf returns where a symbol's name is declared. For a namespace that is the top of its file.
func LocationOf(s *types.Symbol) Location { return Location{s.Module, s.NameSpan()} }

// Workspace is what questions that span files are asked of.
type Workspace struct {
	// Modules lists the user's files and their dependencies. Few questions need it.
	Modules func() []*types.Module
	// Indexes has one entry for each of the user's files.
	Indexes []*Index
	// Runtime lists the modules whose functions the externs of a module can name, the active target's first.
	Runtime func(*types.Module) []*types.Module
	// Targets lists the targets that build a module.
	Targets func(*types.Module) []string
	// Check checks any module.
	Check func(*types.Module) (*check.Info, error)
}

// Kind is what a name stands for, as editors tell names apart.
type Kind uint8

// Kinds.
const (
	Variable Kind = iota
	Constant
	Parameter
	Function
	Method
	Test
	Field
	Variant
	Namespace
	Struct
	Enum
	Interface
	Type
	TypeParameter
	Effect
	Decorator
	Keyword
	File
	Folder
	Comment
	String
	Number
)

var symbolKinds = [...]Kind{
	types.ParamSymbol: Parameter, types.FuncSymbol: Function, types.MethodSymbol: Method, types.ExternFuncSymbol: Function,
	types.TestSymbol: Test, types.LambdaSymbol: Function, types.FieldSymbol: Field, types.VariantSymbol: Variant,
	types.NamespaceSymbol: Namespace, types.RoutedSymbol: Function, types.StructSymbol: Struct, types.EnumSymbol: Enum,
	types.InterfaceSymbol: Interface, types.AliasSymbol: Type, types.TypeParamSymbol: TypeParameter,
}

// KindOf classifies a symbol.
func KindOf(s *types.Symbol) Kind {
	if s.Kind == types.GlobalSymbol && !s.Has(types.Mutable) {
		return Constant
	}
	return symbolKinds[s.Kind]
}

// SourceOf returns a module's latest text.
func SourceOf(m *types.Module) string { return m.Summary().Source }

// declsIn returns the range of the tree's Decls that touch a span.
func declsIn(tree *syntax.Tree, span Span) (from, to int) {
	from = sort.Search(len(tree.Decls), func(i int) bool { return tree.At(tree.Decls[i]).End >= span.Start })
	to = sort.Search(len(tree.Decls), func(i int) bool { return tree.At(tree.Decls[i]).Start > span.End })
	return from, max(from, to)
}

// parseDeclarationAt parses only the declaration around offset, and gives its place in the module's Decls.
// The tree is nil if there is none, or if it would differ from a parse of the whole file.
func parseDeclarationAt(m *types.Module, offset uint32) (*syntax.Tree, int) {
	outline, tree := m.Summary().Outline(), new(syntax.Tree)
	from, to := declsIn(outline, at(offset))
	if to != from+1 || !outline.Balanced() || !tree.ParseDecl(outline.Source, outline.Span(outline.Decls[from])) {
		return nil, 0
	}
	return tree, from
}

// CheckDeclarationAt checks only the top-level declaration around offset, or returns nil.
// That serves any question about the offset itself, however long the file.
func CheckDeclarationAt(m *types.Module, offset uint32) *check.Info {
	tree, i := parseDeclarationAt(m, offset)
	if tree == nil || m.Decls()[i] == nil {
		return nil
	}
	return new(check.Checker).CheckDecl(m, tree, i)
}

// nodesIn returns the range of nodes that make up the declarations touching a span.
func nodesIn(tree *syntax.Tree, span Span) (from, to syntax.Node) {
	first, end := declsIn(tree, span)
	return tree.DeclStart(first), tree.DeclStart(end)
}

func wholeFile(tree *syntax.Tree) Span { return Span{End: uint32(len(tree.Source))} }

func at(offset uint32) Span { return Span{Start: offset, End: offset} }

func encloses(outer, inner Span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// typeOf is a symbol's type, worked out if it is an unannotated global.
func typeOf(s *types.Symbol) *types.Type {
	t := s.Type()
	if s.Kind == types.GlobalSymbol {
		t = check.GlobalType(s)
	}
	if t == nil {
		return types.Invalid
	}
	return t
}

// docOf returns the comment above a declaration that starts its line.
func docOf(s *types.Symbol) string {
	source, start := s.Tree().Source, s.DeclSpan().Start
	if s.Kind == types.NamespaceSymbol || !startsLine(source, start) {
		return ""
	}
	return syntax.DocComment(source, start)
}

func startsLine(source string, offset uint32) bool {
	for offset > 0 && (source[offset-1] == ' ' || source[offset-1] == '\t') {
		offset--
	}
	return offset == 0 || source[offset-1] == '\n' || source[offset-1] == '\r'
}
