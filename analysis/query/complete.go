package query

import (
	"maps"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Completions is what could be typed at an offset, best first.
type Completions struct {
	// Replace is the text before the cursor that an item replaces.
	Replace Span
	Items   []Completion
	// Partial says that a longer prefix may find more.
	Partial bool
	// General says that any name in scope fits, not only those of one kind.
	General bool
}

// Completion is one suggestion.
type Completion struct {
	Label, Detail, Doc string
	Kind               Kind
	// Suffix follows the label when it is inserted.
	Suffix string
	// Call says that an argument list should follow, and Parameters names what it needs.
	Call       bool
	Parameters []string
	// From and Import are set for a name that must be imported: its import path, and the edit that adds it.
	From   string
	Import diagnostics.Edit
}

// Surroundings is what completion knows of other files.
type Surroundings struct {
	// Modules lists those that can be imported from.
	Modules func() []*types.Module
	// ImportPath returns what the current file writes to import a module.
	ImportPath func(*types.Module) string
	// Paths lists the next steps of an import path that starts with folder. A folder's ends in `/`.
	Paths func(folder string) []string
}

const maxCompletions = 100

// nearness ranks candidates whose names match, and whose types fit, equally well.
type nearness int

const (
	unimported nearness = iota
	ambient
	topLevel
	local
	nearnesses
)

type candidate struct {
	member
	kind   Kind
	suffix string
	origin *types.Module // to import from
}

type completer struct {
	*cursor
	Surroundings
	replace Span
	best    ranking[candidate]
	offered map[string]bool
	partial bool
	general bool
	// plain says that a function is being named, not called.
	plain bool
	// wanted is the type that would fit, if it is known.
	wanted *types.Type
}

// Complete suggests what to type at offset.
func Complete(in *check.Info, offset uint32, around Surroundings) Completions {
	c := &completer{cursor: newCursor(in, offset), Surroundings: around, offered: map[string]bool{}}
	c.best.limit, c.replace = maxCompletions, Span{Start: wordAt(in.Tree.Source, offset).Start, End: offset}
	c.plain = strings.HasPrefix(in.Tree.Source[wordAt(in.Tree.Source, offset).End:], "(")
	c.gather()
	result := Completions{Replace: c.replace, General: c.general}
	for _, found := range c.best.items() {
		result.Items = append(result.Items, c.describe(found))
	}
	result.Partial = c.partial || len(result.Items) == maxCompletions
	return result
}

func (c *completer) gather() {
	last, opener := c.last(), c.opener()
	previous := c.token(last).Kind
	startsItem := opener >= 0 && (last == opener || previous == syntax.Comma)
	switch {
	case c.within.Kind == syntax.StringToken:
		c.inString()
	case c.within.Kind != syntax.EOF:
	case c.token(opener).Kind == syntax.LBracket && c.token(opener-1).Kind == syntax.Not:
		c.effects()
	case previous == syntax.Dot:
		for _, m := range membersOf(c.in.Module.Env(), c.operandBefore(last)) {
			c.offerMember(m, local)
		}
	case previous == syntax.At:
		c.decorators()
	case c.isWord(opener-1, "import", "export") && startsItem:
		c.importedNames(opener)
	case c.isWord(last, "let", "mut", "fn", "for", "struct", "enum", "interface", "var") || c.isWord(opener-1, "import", "export"):
	case c.expectsType():
		c.typeNames()
	case startsItem && c.nodeOpenedBy(opener, syntax.StructLit, syntax.PathPattern) != syntax.None:
		c.fieldNames(c.nodeOpenedBy(opener, syntax.StructLit, syntax.PathPattern))
	case c.nodeOpenedBy(opener, syntax.Match) != syntax.None && (startsItem || previous == syntax.RBrace):
		c.patterns(c.nodeOpenedBy(opener, syntax.Match))
	case c.nodeOpenedBy(opener, syntax.Struct, syntax.Interface) != syntax.None:
		c.words(Keyword, "fn", "async", "mut")
	case c.nodeOpenedBy(opener, syntax.Enum, syntax.Variant) != syntax.None, startsItem && c.nodeOpenedBy(opener, syntax.Signature) != syntax.None:
	case opener < 0 && (previous == syntax.EOF || previous == syntax.Semicolon || previous == syntax.RBrace || c.isWord(last, declarationWords...)):
		c.words(Keyword, declarationWords...)
	default:
		c.expressions()
	}
}

var (
	declarationWords = strings.Fields("fn let struct enum interface type import export extern test async unsafe thread_local before_each after_each before_all after_all")
	statementWords   = strings.Fields("let if else match for while loop return break continue try catch finally throw assert routine unsafe")
	operandWords     = strings.Fields("true false null fn spawn await parallel")
)

func (c *completer) prefix() string { return c.in.Tree.Source[c.replace.Start:c.replace.End] }

func (c *completer) offer(found candidate, near nearness) {
	score := matchScore(c.prefix(), found.name)
	if score == 0 || found.name == "" || c.offered[found.name] {
		return
	}
	// Several modules may offer one name, but none may offer a name that is in scope.
	if near != unimported {
		c.offered[found.name] = true
	}
	rank := score/scoreTier*2*int(nearnesses) + int(near) + 1
	if c.wanted != nil && found.symbol != nil && near >= topLevel && gives(found.symbol, c.wanted) {
		rank += int(nearnesses)
	}
	c.best.offer(found, rank)
}

func (c *completer) offerMember(m member, near nearness) {
	kind := Field
	if m.symbol != nil && !m.bound {
		kind = KindOf(m.symbol)
	} else if m.typ.Kind == types.Function {
		kind = Method
	}
	c.offer(candidate{member: m, kind: kind}, near)
}

func (c *completer) words(kind Kind, words ...string) {
	for _, word := range words {
		c.offer(candidate{member: member{name: word}, kind: kind}, ambient)
	}
}

func (c *completer) expressions() {
	c.general, c.wanted = true, c.expected()
	if c.wanted != nil && c.wanted.Kind == types.Function {
		c.plain = true
	}
	c.names(func(*types.Symbol) bool { return true })
	switch last := c.token(c.last()); last.Kind {
	case syntax.Semicolon, syntax.LBrace, syntax.RBrace, syntax.FatArrow:
		c.words(Keyword, statementWords...)
	case syntax.Word, syntax.RParen, syntax.RBracket, syntax.IntToken, syntax.FloatToken, syntax.StringToken:
		c.words(Keyword, "as", "is", "in", "if")
		// The statement above may only lack its `;`.
		if !onOneLine(c.in.Tree.Source[last.End:c.replace.Start]) {
			c.words(Keyword, statementWords...)
		}
	}
	c.words(Keyword, operandWords...)
}

func (c *completer) typeNames() {
	c.names((*types.Symbol).IsType)
	c.words(Type, slices.Sorted(maps.Keys(types.Primitives))...)
}

// names offers what is in scope, then what an import would bring into it.
func (c *completer) names(wanted func(*types.Symbol) bool) {
	offer := func(name string, s *types.Symbol, near nearness, origin *types.Module) {
		if wanted(s) {
			c.offer(candidate{member: member{name: name, operand: operand{symbol: s}}, kind: KindOf(s), origin: origin}, near)
		}
	}
	for _, s := range localsAt(c.in, c.offset) {
		offer(s.Name, s, local, nil)
	}
	module := c.in.Module
	for name, s := range module.Visible(func(name string) bool { return matchScore(c.prefix(), name) > 0 }) {
		if s.Module == module || module.Imports(name) {
			offer(name, s, topLevel, nil)
		} else {
			offer(name, s, ambient, nil)
		}
	}
	if c.partial = true; c.prefix() == "" {
		return
	}
	for s := range importable(c.Modules(), module) {
		if s.Name[0]|0x20 == c.prefix()[0]|0x20 {
			offer(s.Name, s, unimported, s.Module)
		}
	}
}

// expectsType reports whether the cursor is where the grammar wants a type.
func (c *completer) expectsType() bool {
	last := c.last()
	for c.token(last).Kind == syntax.Star {
		last--
	}
	switch c.token(last).Kind {
	case syntax.Word:
		return c.isWord(last, "as", "is", "implements")
	case syntax.Arrow:
		return c.nodeOpenedBy(last, syntax.Arm) == syntax.None
	case syntax.Colon:
		return c.nodeOpenedBy(last, syntax.Let, syntax.Param, syntax.Field, syntax.ExternVar, syntax.TypeParam) != syntax.None
	}
	return c.nodeOpenedBy(last, syntax.NamedType, syntax.UnionType, syntax.FnType, syntax.Alias) != syntax.None
}

func (c *completer) describe(found candidate) Completion {
	item := Completion{Label: found.name, Kind: found.kind, Suffix: found.suffix}
	s, t := found.symbol, found.typ
	if s != nil && t == nil {
		t = operandOf(s).typ
	}
	if t != nil {
		item.Detail = t.String()
	}
	item.Call = !c.plain && (found.kind == Function || found.kind == Method) && t.Kind == types.Function
	switch {
	case s != nil && s.IsFunction():
		item.Detail = s.Header()
		for i := range s.RequiredParams() {
			if i > 0 || !found.bound {
				item.Parameters = append(item.Parameters, parameterName(s, i))
			}
		}
	case item.Call && len(t.Args) > 0:
		item.Parameters = []string{"value"}
	}
	if s != nil {
		item.Doc = docOf(s)
	}
	if found.origin != nil {
		item.From = c.ImportPath(found.origin)
		item.Import = AddImport(c.in.Module.Summary().Outline(), found.name, item.From)
	}
	return item
}
