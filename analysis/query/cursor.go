package query

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// cursor is what the tokens before an offset say. They are reliable where the tree is not: in text that is being typed.
type cursor struct {
	in     *check.Info
	offset uint32
	// tokens runs from the start of the declaration, less comments and the word being typed.
	tokens []syntax.Token
	open   []bracket // innermost last
	// within is the comment, string or number that holds the offset, if any. A hole counts as code.
	within syntax.Token
}

type bracket struct {
	token  int // an index into tokens
	commas int
}

func newCursor(in *check.Info, offset uint32) *cursor {
	c, tree, start := &cursor{in: in, offset: offset}, in.Tree, uint32(0)
	if _, after := declsIn(tree, at(offset)); after > 0 {
		start = tree.At(tree.Decls[after-1]).Start
	}
	c.scan(start, uint32(len(tree.Source)))
	return c
}

func (c *cursor) scan(start, end uint32) {
	lexer := syntax.NewLexer(c.in.Tree.Source[start:end])
	for lexer.Next(); lexer.Kind != syntax.EOF && start+lexer.Start < c.offset; lexer.Next() {
		token := lexer.Token
		token.Start, token.End = start+token.Start, start+token.End
		if c.holds(token) {
			if hole := c.openHole(token); hole > 0 {
				c.open = append(c.open, bracket{token: len(c.tokens)})
				c.tokens = append(c.tokens, syntax.Token{Kind: syntax.StringToken, Start: hole, End: hole})
				c.scan(hole, c.offset)
			} else if token.Kind != syntax.Word {
				c.within = token
			}
			return
		}
		switch top := len(c.open) - 1; token.Kind {
		case syntax.Comment:
			continue
		case syntax.LParen, syntax.LBracket, syntax.LBrace:
			c.open = append(c.open, bracket{token: len(c.tokens)})
		case syntax.RParen, syntax.RBracket, syntax.RBrace:
			c.open = c.open[:max(top, 0)]
		case syntax.Comma:
			if top >= 0 {
				c.open[top].commas++
			}
		case syntax.Semicolon:
			// A statement's end closes whatever parentheses it forgot.
			for len(c.open) > 0 && c.tokens[c.open[len(c.open)-1].token].Kind != syntax.LBrace {
				c.open = c.open[:len(c.open)-1]
			}
		}
		c.tokens = append(c.tokens, token)
	}
}

// holds reports whether typing at the offset would change a token.
func (c *cursor) holds(token syntax.Token) bool {
	switch token.Kind {
	case syntax.Word, syntax.IntToken, syntax.FloatToken:
		return c.offset <= token.End
	case syntax.Comment, syntax.StringToken:
		return c.offset < token.End || c.offset == token.End && (token.Unclosed || strings.HasPrefix(c.text(token), "//"))
	}
	return false
}

// openHole returns where the code of the string's hole around the offset starts, or 0.
func (c *cursor) openHole(token syntax.Token) uint32 {
	before := c.in.Tree.Source[token.Start:c.offset]
	i := strings.LastIndex(before, "${")
	if token.Kind != syntax.StringToken || i < 0 || before[i-1] == '\\' || strings.Count(before[i:], "{") <= strings.Count(before[i:], "}") {
		return 0
	}
	return token.Start + uint32(i+len("${"))
}

func (c *cursor) text(token syntax.Token) string { return c.in.Tree.Source[token.Start:token.End] }

// token returns a token by index, or the zero Token.
func (c *cursor) token(i int) syntax.Token {
	if i < 0 || i >= len(c.tokens) {
		return syntax.Token{}
	}
	return c.tokens[i]
}

func (c *cursor) last() int { return len(c.tokens) - 1 }

func (c *cursor) isWord(i int, words ...string) bool {
	return c.token(i).Kind == syntax.Word && slices.Contains(words, c.text(c.token(i)))
}

// opener returns the index of the innermost open bracket, or -1.
func (c *cursor) opener() int {
	if len(c.open) == 0 {
		return -1
	}
	return c.open[len(c.open)-1].token
}

// nodeOpenedBy returns the node of one of the kinds that a token belongs to: the innermost whose first part ends before it.
func (c *cursor) nodeOpenedBy(i int, kinds ...syntax.Kind) syntax.Node {
	if i < 0 {
		return syntax.None
	}
	tree, token := c.in.Tree, c.token(i)
	from, to := nodesIn(tree, at(token.Start))
	for n := from; n < to; n++ {
		// Children come first, so the first node that holds the token is the one that consumed it.
		if d := tree.At(n); d.Start <= token.Start && token.End <= d.End {
			if slices.Contains(kinds, d.Kind) {
				return n
			}
			break
		}
	}
	return syntax.None
}

// operand is the meaning of an expression: a value's type, a symbol, or both.
type operand struct {
	symbol *types.Symbol
	typ    *types.Type // nil for a type or a namespace
}

func operandOf(s *types.Symbol) operand {
	if s == nil || s.IsType() || s.Kind == types.NamespaceSymbol {
		return operand{symbol: s}
	}
	return operand{s, typeOf(s)}
}

// operandBefore returns the meaning of what stands before token i: a dot, a parenthesis or an operator.
func (c *cursor) operandBefore(i int) operand {
	if n := c.nodeOpenedBy(i, syntax.Member, syntax.Call, syntax.Assign); n != syntax.None {
		n = c.in.Tree.At(n).A
		if found := (operand{c.in.SymbolOf(n), c.in.TypeOf(n)}); found.typ != nil && found.typ.Kind != types.InvalidKind {
			return found
		}
	}
	// The parser or the checker gave up on this text, but a chain of names needs neither.
	first := i - 1
	for c.token(first-1).Kind == syntax.Dot && c.token(first-2).Kind == syntax.Word {
		first -= 2
	}
	if c.token(first).Kind != syntax.Word || c.token(first-1).Kind == syntax.Dot {
		return operand{}
	}
	found := operandOf(lookupAt(c.in, c.text(c.tokens[first]), c.offset))
	for next := first + 2; next < i; next += 2 {
		members := membersOf(c.in.Module.Env(), found)
		found = operand{}
		if k := slices.IndexFunc(members, func(m member) bool { return m.name == c.text(c.tokens[next]) }); k >= 0 {
			found = members[k].operand
		}
	}
	return found
}
