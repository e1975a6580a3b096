package query

import (
	"cmp"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Role is how a mention uses its symbol. The zero Role reads it by a bare name.
type Role uint8

// Roles.
const (
	Declares Role = 1 << iota
	Writes
	Calls
	// Qualified marks a name that is not looked up in scope: a member, or a variant's name in a string.
	Qualified
	// Shorthand marks `f` in the pattern `S { f }`, which names a field and declares a local.
	Shorthand
)

// Mention is one place where a symbol is named.
type Mention struct {
	Symbol *types.Symbol
	Span   Span
	Role   Role
}

// appendMentions appends the mentions in the declarations that touch a span, in source order.
// A name that stands for several symbols gives one mention for each.
func appendMentions(mentions []Mention, in *check.Info, within Span) []Mention {
	c := mentionCollector{in: in, tree: in.Tree, mentions: mentions}
	from, to := nodesIn(in.Tree, within)
	c.first, c.places = from, make([]int32, to-from)
	for n := from; n < to; n++ {
		c.visit(n)
	}
	byStart := func(a, b Mention) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	all := append(c.mentions, c.extra...)
	if added := all[len(mentions):]; !slices.IsSortedFunc(added, byStart) {
		slices.SortStableFunc(added, byStart)
	}
	return all
}

// mentionCollector relies on children coming first: a name is recorded, and its parent then gives it a role.
type mentionCollector struct {
	in       *check.Info
	tree     *syntax.Tree
	mentions []Mention
	extra    []Mention
	first    syntax.Node
	places   []int32 // for each Ident, one more than its index in mentions
}

func (c *mentionCollector) visit(n syntax.Node) {
	switch d := c.tree.At(n); d.Kind {
	case syntax.Ident:
		if s := c.in.SymbolOf(n); s != nil && d.Start < d.End {
			mention := Mention{Symbol: s, Span: c.tree.Span(n)}
			if s.Module == c.in.Module && s.NameSpan() == mention.Span {
				mention.Role = Declares
			}
			c.mentions = append(c.mentions, mention)
			c.places[n-c.first] = int32(len(c.mentions))
		}
	case syntax.Member:
		c.mark(d.B, Qualified)
		if c.in.AccessOf(n) == check.PayloadAccess {
			for _, field := range payloadFields(c.in.TargetOf(d.A), c.tree.NameText(d.B)) {
				c.also(d.B, field, Qualified)
			}
		}
	case syntax.FieldInit:
		c.mark(d.A, Qualified|Writes)
	case syntax.PathPattern:
		c.pattern(n, d)
	case syntax.Assign:
		c.mark(c.nameOf(d.A), Writes)
	case syntax.Call, syntax.Decorator:
		c.mark(c.nameOf(d.A), Calls)
	case syntax.Binary:
		if d.Op == syntax.Eq || d.Op == syntax.NotEq {
			c.variantName(d.A, d.B)
			c.variantName(d.B, d.A)
		}
	case syntax.Match:
		for _, arm := range c.tree.List(d.B) {
			c.variantName(d.A, c.tree.At(arm).A)
		}
	}
}

func (c *mentionCollector) nameOf(n syntax.Node) syntax.Node {
	if n = c.tree.Unparen(n); c.tree.Kind(n) == syntax.Member {
		return c.tree.At(n).B
	}
	return n
}

func (c *mentionCollector) mark(name syntax.Node, role Role) {
	if name >= c.first && c.places[name-c.first] > 0 {
		c.mentions[c.places[name-c.first]-1].Role |= role
	}
}

func (c *mentionCollector) also(name syntax.Node, s *types.Symbol, role Role) {
	if s != nil && s != c.in.SymbolOf(name) {
		c.extra = append(c.extra, Mention{s, c.tree.Span(name), role})
	}
}

func (c *mentionCollector) pattern(n syntax.Node, d *syntax.Data) {
	for _, field := range c.tree.List(d.B) {
		f := c.tree.At(field)
		if f.B != syntax.None {
			c.mark(f.A, Qualified)
		} else if owner := c.in.SymbolOf(n); owner != nil {
			c.mark(f.A, Shorthand)
			c.also(f.A, owner.Member(c.tree.NameText(f.A)), Qualified|Shorthand)
		}
	}
}

// variantName records "V" in `e.variant == "V"`, which is how much real code tells variants apart.
func (c *mentionCollector) variantName(subject, text syntax.Node) {
	if c.tree.Kind(text) != syntax.StringLit {
		return
	}
	if enum := enumNamedBy(c.in, subject); enum != nil {
		if variant := enum.Member(c.tree.StringValue(text)); variant != nil {
			span := c.tree.Span(text)
			c.extra = append(c.extra, Mention{variant, Span{Start: span.Start + 1, End: span.End - 1}, Qualified})
		}
	}
}

// enumNamedBy returns the enum of e if n is `e.variant`, or a local that was set to it and never changes.
func enumNamedBy(in *check.Info, n syntax.Node) *types.Symbol {
	tree := in.Tree
	n = tree.Unparen(n)
	if s := in.SymbolOf(n); tree.Kind(n) == syntax.Ident && s != nil && s.Kind == types.LocalSymbol && !s.Has(types.Assigned) {
		if let := tree.At(s.Node); let.Kind == syntax.Let {
			n = let.C
		}
	}
	if tree.Kind(n) != syntax.Member || in.AccessOf(n) != check.VariantNameAccess {
		return nil
	}
	return in.TargetOf(tree.At(n).A).Required().Symbol
}

// payloadFields lists the fields that `value.name` may read from an enum or a union.
func payloadFields(t *types.Type, name string) (fields []*types.Symbol) {
	for _, field := range fieldsOf(t) {
		if field.Symbol.Name == name {
			fields = append(fields, field.Symbol)
		}
	}
	return fields
}

// fieldsOf lists the fields of a struct, of all variants of an enum, or of all members of a union.
func fieldsOf(t *types.Type) []types.Field {
	t = t.Required()
	fields := slices.Clip(t.Fields())
	for _, variant := range t.Variants() {
		fields = append(fields, variant.Fields...)
	}
	if t.Kind == types.Union {
		for _, member := range t.Args {
			fields = append(fields, member.Fields()...)
		}
	}
	return fields
}

// MentionsAt returns what the name at offset stands for, the chief meaning first.
func MentionsAt(in *check.Info, offset uint32) []Mention {
	return slices.DeleteFunc(appendMentions(nil, in, at(offset)), func(m Mention) bool { return !m.Span.Contains(offset) })
}

// SymbolAt returns the chief meaning of the name at offset, or nil.
func SymbolAt(in *check.Info, offset uint32) *types.Symbol {
	if mentions := MentionsAt(in, offset); len(mentions) > 0 {
		return mentions[0].Symbol
	}
	return nil
}

// Highlights returns every mention in the file of the symbol at offset.
func Highlights(in *check.Info, offset uint32) []Mention {
	if s := SymbolAt(in, offset); s != nil {
		return mentionsOf(in, s)
	}
	return nil
}

func mentionsOf(in *check.Info, s *types.Symbol) []Mention {
	within := wholeFile(in.Tree)
	if s.InBody() {
		within = s.NameSpan()
	}
	return slices.DeleteFunc(appendMentions(nil, in, within), func(m Mention) bool { return m.Symbol != s })
}
