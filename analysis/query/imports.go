package query

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// importable yields the declarations of other modules that an import can name.
func importable(modules []*types.Module, into *types.Module) iter.Seq[*types.Symbol] {
	return func(yield func(*types.Symbol) bool) {
		for _, m := range modules {
			if m == into {
				continue
			}
			for _, s := range m.Decls() {
				if isImportable(s) && !yield(s) {
					return
				}
			}
		}
	}
}

func isImportable(s *types.Symbol) bool {
	return s != nil && s.Name != "" && s.Name != "main" && s.Name[0] != '_' && s.Kind != types.TestSymbol && !IsExtern(s)
}

var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// QuotePath spells an import path as a string literal.
func QuotePath(path string) string {
	return `"` + pathEscaper.Replace(path) + `"`
}

// AddImport returns the edit that imports name from path: into the import of that path if there is one, else after the last import.
func AddImport(tree *syntax.Tree, name, path string) diagnostics.Edit {
	lineBreak, last := syntax.LineBreak(tree.Source), syntax.None
	for _, decl := range slices.Concat(importRuns(tree)...) {
		d, specs := tree.At(decl), tree.List(tree.At(decl).A)
		if last = decl; len(specs) > 0 && d.B != syntax.None && tree.StringValue(d.B) == path {
			final, separator := tree.At(specs[len(specs)-1]), ", "
			if startsLine(tree.Source, final.Start) {
				separator = "," + lineBreak + syntax.Indentation(tree.Source, final.Start)
			}
			return diagnostics.Edit{Span: at(final.End), Text: separator + name}
		}
	}
	text := "import { " + name + " } from " + QuotePath(path) + ";"
	if last != syntax.None {
		end := tree.At(last).End
		if rest, _, _ := strings.Cut(tree.Source[end:], lineBreak); strings.HasPrefix(strings.TrimSpace(rest), "//") {
			end += uint32(len(rest))
		}
		return diagnostics.Edit{Span: at(end), Text: lineBreak + text}
	}
	return diagnostics.Edit{Span: at(afterHeader(tree.Source)), Text: text + lineBreak + lineBreak}
}

// afterHeader returns where the first declaration starts, with the comment that is attached to it.
func afterHeader(source string) uint32 {
	lexer := syntax.NewLexer(source)
	lexer.Next()
	start := lexer.Start
	for lines := syntax.AppendLines(nil, source); lexer.Kind == syntax.Comment; {
		end := lexer.End
		if lexer.Next(); lines.Line(lexer.Start) > lines.Line(end)+1 {
			start = lexer.Start
		}
	}
	return start
}

// Offers has, by name, the declarations that some modules offer to importers.
type Offers map[string][]*types.Symbol

// OffersOf indexes modules.
func OffersOf(modules []*types.Module) Offers {
	offers := Offers{}
	for _, m := range modules {
		for _, s := range m.Decls() {
			if s != nil && (isImportable(s) || IsExtern(s)) { // Completion leaves out externs, as many modules declare each.
				offers[s.Name] = append(offers[s.Name], s)
			}
		}
	}
	return offers
}

// MayNeedImport reports whether a finding is about a name that an import could supply.
func MayNeedImport(finding diagnostics.Diagnostic) bool {
	switch finding.Code {
	case diagnostics.UndefinedValue, diagnostics.UndefinedFunction, diagnostics.UnknownType, diagnostics.UnimportedType:
		return true
	}
	return false
}

// ImportFixes offers to import the name that a finding is about from each module that declares it.
// The first of offers that has the name hides the rest.
func ImportFixes(m *types.Module, finding diagnostics.Diagnostic, pathOf func(*types.Module) string, offers ...Offers) (fixes []diagnostics.Fix) {
	if !MayNeedImport(finding) {
		return nil
	}
	outline := m.Summary().Outline()
	word := wordAt(outline.Source, finding.Span.Start)
	suits := func(s *types.Symbol) bool {
		switch finding.Code {
		case diagnostics.UndefinedFunction:
			return !s.IsType()
		case diagnostics.UnknownType:
			return s.IsType()
		}
		return true
	}
	offer := func(name, path string) {
		fixes = append(fixes, diagnostics.Fix{Title: "Import `" + name + "` from " + strconv.Quote(path), Edits: []diagnostics.Edit{AddImport(outline, name, path)}})
	}
	name := outline.Source[word.Start:word.End]
	if finding.Code == diagnostics.UnimportedType { // The checker has found the very type.
		if s := m.InClosure(name, types.TypeNames, types.Untracked); s != nil {
			offer(name, pathOf(s.Module))
		}
		return fixes
	}
	for i := 0; i < len(offers) && fixes == nil; i++ {
		for _, s := range offers[i][name] {
			if s.Module != m && suits(s) {
				offer(name, pathOf(s.Module))
			}
		}
	}
	return fixes
}

// OrganizeImports sorts each run of imports and its names, merges those of one path, and removes the
// names that nothing uses. It leaves alone an import that holds a comment, and a file that does not parse.
// importers lists the modules that import this one, and may take a name through it.
func OrganizeImports(in *check.Info, importers func() []*types.Module) (edits []diagnostics.Edit) {
	tree := in.Tree
	if slices.ContainsFunc(tree.Diagnostics, func(d diagnostics.Diagnostic) bool { return d.Severity == diagnostics.Error }) {
		return nil
	}
	o := organizer{Tree: tree, used: namesInUse(tree)}
	o.spare = sync.OnceValue(func() spared { return sparedImports(in, importers()) })
	for _, run := range importRuns(tree) {
		for len(run) > 0 {
			plain := slices.IndexFunc(run, o.hasComment)
			if plain < 0 {
				plain = len(run)
			}
			if plain > 0 {
				edits = append(edits, o.rewrite(run[:plain])...)
			}
			run = run[min(plain+1, len(run)):]
		}
	}
	return edits
}

type organizer struct {
	*syntax.Tree
	used map[string]bool
	// spare is asked only about what looks unused, as it reads the whole workspace.
	spare func() spared
}

func namesInUse(tree *syntax.Tree) map[string]bool {
	seen, used := make([]bool, len(tree.Names())), map[string]bool{}
	for i, decl := range tree.Decls {
		for n := tree.DeclStart(i); n < decl && tree.Kind(decl) != syntax.Import; n++ {
			if tree.Kind(n) == syntax.Ident && !seen[tree.Name(n)] {
				seen[tree.Name(n)], used[tree.NameText(n)] = true, true
			}
		}
	}
	return used
}

// spared is what must stay although the file does not name it.
type spared struct {
	names map[string]bool // that importers take through this module
	// paths says that some name is found only by searching the imported modules, so none may go.
	paths bool
}

func sparedImports(in *check.Info, importers []*types.Module) spared {
	m, keep := in.Module, spared{names: map[string]bool{}}
	for _, importer := range importers {
		outline := importer.Summary().Outline()
		for i, imported := range importer.Summary().Imports {
			if importer.Targets()[i].Module == m {
				for _, spec := range outline.List(outline.At(outline.Decls[imported.Decl]).A) {
					keep.names[outline.NameText(outline.At(spec).A)] = true
				}
			}
		}
	}
	keep.paths = slices.ContainsFunc(appendMentions(nil, in, wholeFile(in.Tree)), func(mention Mention) bool {
		s := mention.Symbol
		return s.Module != m && mention.Role&Qualified == 0 && !isInImport(in.Tree, mention.Span) &&
			m.Lookup(spelling(m, mention), types.AllNames, types.Untracked) == nil
	})
	return keep
}

// isInImport reports whether a name is part of an import or export, where it need not be in scope.
func isInImport(tree *syntax.Tree, name Span) bool {
	from, _ := declsIn(tree, name)
	kind := tree.Kind(tree.Decls[from])
	return kind == syntax.Import || kind == syntax.Export
}

func (o organizer) hasComment(decl syntax.Node) bool {
	lexer := syntax.NewLexer(o.Source[o.At(decl).Start:])
	for lexer.Next(); lexer.Kind != syntax.EOF && (lexer.Start < uint32(len(o.Text(decl))) || !lexer.OnNewLine); lexer.Next() {
		if lexer.Kind == syntax.Comment {
			return true
		}
	}
	return false
}

// maxImportWidth is where an import goes from one line to a name a line.
const maxImportWidth = 80

func (o organizer) rewrite(run []syntax.Node) []diagnostics.Edit {
	specs := map[string][]string{}
	for _, decl := range run {
		path := o.StringValue(o.At(decl).B)
		for _, spec := range o.List(o.At(decl).A) {
			if name := o.NameText(cmp.Or(o.At(spec).B, o.At(spec).A)); o.used[name] || o.spare().names[name] {
				specs[path] = append(specs[path], strings.Join(strings.Fields(o.Text(spec)), " "))
			}
		}
		// An import that was written with no names is there for its module's initialisers.
		if specs[path] == nil && (o.At(decl).A == syntax.None || o.spare().paths) {
			specs[path] = []string{}
		}
	}
	isRelative := func(path string) int { return strings.Count(path[:min(len(path), 1)], ".") }
	paths := slices.SortedFunc(maps.Keys(specs), func(a, b string) int { return cmp.Or(isRelative(a)-isRelative(b), strings.Compare(a, b)) })
	var lines []string
	for _, path := range paths {
		names := slices.Compact(slices.Sorted(slices.Values(specs[path])))
		line := "import { " + strings.Join(names, ", ") + " } from " + QuotePath(path) + ";"
		if len(line) > maxImportWidth && len(names) > 1 {
			line = "import {\n    " + strings.Join(names, ",\n    ") + "\n} from " + QuotePath(path) + ";"
		}
		lines = append(lines, strings.Replace(line, "{  }", "{}", 1))
	}
	span := Span{Start: o.At(run[0]).Start, End: o.At(run[len(run)-1]).End}
	text := strings.ReplaceAll(strings.Join(lines, "\n"), "\n", syntax.LineBreak(o.Source))
	switch text {
	case "":
		span.End = uint32(len(o.Source) - len(strings.TrimLeft(o.Source[span.End:], " \t\r\n")))
	case o.Source[span.Start:span.End]:
		return nil
	}
	return []diagnostics.Edit{{Span: span, Text: text}}
}
