package query

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// This file completes the places that take only certain names.

// refinements are the effects under a root that builtins need.
var refinements = []string{"io.console", "io.fs", "net.http", "net.ws"}

func (c *completer) effects() {
	for i := c.last(); c.token(i).Kind == syntax.Dot && c.token(i-1).Kind == syntax.Word; i -= 2 {
		c.replace.Start = c.tokens[i-1].Start
	}
	listed := types.Effects(strings.Fields(strings.ReplaceAll(c.in.Tree.Source[c.tokens[c.opener()].End:c.replace.Start], ",", " ")))
	c.words(Effect, listed.Missing(slices.Concat(types.EffectRoots, refinements, []string{types.Pure}))...)
}

func (c *completer) decorators() {
	c.plain = true
	c.names(func(s *types.Symbol) bool { return s.Has(types.Decorator) })
	c.words(Decorator, "decorator", "logExecution", "trace", "tag")
}

// inString completes an import path, or a variant's name in a comparison with `.variant`.
func (c *completer) inString() {
	tree, last := c.in.Tree, c.last()
	c.replace.Start = c.within.Start + 1
	if c.isWord(last, "from") && c.opener() < 0 {
		folder := c.prefix()[:strings.LastIndexByte(c.prefix(), '/')+1]
		c.replace.Start += uint32(len(folder))
		for _, step := range c.Paths(folder) {
			if strings.HasSuffix(step, "/") {
				c.words(Folder, step)
			} else {
				c.words(File, step)
			}
		}
		return
	}
	n := c.nodeOpenedBy(last, syntax.Binary)
	if n == syntax.None {
		n = c.nodeOpenedBy(c.opener(), syntax.Match)
	}
	if n == syntax.None {
		return
	}
	if enum := enumNamedBy(c.in, tree.At(n).A); enum != nil {
		for _, variant := range enum.Members() {
			c.offerMember(member{name: variant.Name, operand: operandOf(variant)}, local)
		}
	}
}

// importedNames offers what the module named after the braces provides, or this module's own names in a bare `export`.
func (c *completer) importedNames(opener int) {
	c.plain = true
	tree, source := c.in.Tree, c.in.Module
	n := c.nodeOpenedBy(opener, syntax.Import, syntax.Export)
	if tree.Kind(n) != syntax.Export || tree.At(n).B != syntax.None {
		source = nil
	}
	for _, link := range Links(c.in.Module) {
		if encloses(tree.Span(n), link.Span) {
			source = link.Target
		}
	}
	if source == nil {
		return
	}
	for _, spec := range tree.List(tree.At(n).A) {
		c.offered[tree.NameText(tree.At(spec).A)] = !tree.Span(spec).Contains(c.offset)
	}
	for name, s := range source.Offered() {
		c.offer(candidate{member: member{name: name, operand: operand{symbol: s}}, kind: KindOf(s)}, topLevel)
	}
}

// fieldNames offers the fields that a literal or pattern has yet to name.
func (c *completer) fieldNames(n syntax.Node) {
	tree, owner := c.in.Tree, c.in.SymbolOf(n)
	if owner == nil {
		return
	}
	written, suffix := tree.At(n).B, ""
	if tree.Kind(n) == syntax.StructLit {
		written = tree.At(n).C
		if !strings.HasPrefix(tree.Source[wordAt(tree.Source, c.offset).End:], ":") {
			suffix = ": "
		}
	}
	for _, field := range tree.List(written) {
		name := tree.At(field).A
		c.offered[tree.NameText(name)] = !tree.Span(name).Contains(c.offset)
	}
	for _, field := range owner.Members() {
		if field.Kind == types.FieldSymbol {
			c.offer(candidate{member: member{name: field.Name, operand: operandOf(field)}, kind: Field, suffix: suffix}, local)
		}
	}
}

// patterns offers the variants that a match has yet to cover.
func (c *completer) patterns(match syntax.Node) {
	tree := c.in.Tree
	covered := map[*types.Symbol]bool{}
	for _, arm := range tree.List(tree.At(match).B) {
		covered[c.in.SymbolOf(tree.At(arm).A)] = true
	}
	subject := c.in.TypeOf(tree.At(match).A)
	if subject == nil || subject.Required().Kind != types.Enum {
		c.names((*types.Symbol).IsType)
		return
	}
	for _, variant := range subject.Required().Variants() {
		if covered[variant.Symbol] {
			continue
		}
		var fields []string
		for _, field := range variant.Fields {
			fields = append(fields, field.Symbol.Name)
		}
		found := candidate{member: member{name: variant.Symbol.QualifiedName(), operand: operandOf(variant.Symbol)}, kind: Variant}
		if len(fields) > 0 {
			found.suffix = " { " + strings.Join(fields, ", ") + " }"
		}
		c.offer(found, local)
	}
	c.words(Keyword, "_")
}
