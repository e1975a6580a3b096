package query

import (
	"cmp"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Token is a stretch of text with a meaning. Only comments and strings span lines.
type Token struct {
	Span   Span
	Kind   Kind
	Traits Traits
}

// Traits refine a token's kind.
type Traits uint8

// Traits.
const (
	Declaration Traits = 1 << iota
	ReadOnly
	Static
	Async
	Modification
	BuiltIn
)

// Tokens classifies the names of the declarations that touch a span, in source order.
// With lexical it adds keywords, literals and comments, for an editor that has no grammar.
func Tokens(in *check.Info, within Span, lexical bool) []Token {
	tree := in.Tree
	from, to := nodesIn(tree, within)
	tokens := make([]Token, 0, (to-from)/2)
	places := make([]int32, to-from) // of each Ident in tokens
	token := func(name syntax.Node) *Token {
		if tree.Kind(name) != syntax.Ident {
			return new(Token)
		}
		return &tokens[places[name-from]]
	}
	for n := from; n < to; n++ {
		switch d := tree.At(n); d.Kind {
		case syntax.Ident:
			places[n-from], tokens = int32(len(tokens)), append(tokens, nameToken(in, n))
		case syntax.StringLit:
			if lexical {
				tokens = append(tokens, Token{Span: tree.Span(n), Kind: String})
			}
		case syntax.NamedType:
			if in.SymbolOf(d.A) == nil {
				token(d.A).Kind, token(d.A).Traits = Type, BuiltIn
			}
		case syntax.Member:
			if in.SymbolOf(d.B) == nil {
				token(d.B).Kind = Field
			}
		case syntax.Call:
			if callee := tree.At(d.A); callee.Kind == syntax.Member && in.SymbolOf(callee.B) == nil {
				token(callee.B).Kind = Method
			}
		case syntax.Assign:
			if target := tree.At(d.A); target.Kind == syntax.Member {
				token(target.B).Traits |= Modification
			}
			token(d.A).Traits |= Modification
		case syntax.Param:
			token(d.A).Kind = Parameter // even in an extern, where it has no symbol
		case syntax.Decorator:
			token(d.A).Kind = Decorator
		case syntax.Effects:
			for _, effect := range tree.List(d.A) {
				token(effect).Kind = Effect
			}
		case syntax.Test:
			if d.Has(syntax.Hook) {
				token(d.A).Kind = Keyword
			}
		}
	}
	slices.SortStableFunc(tokens, func(a, b Token) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	if lexical {
		tokens = withLexical(tree.Source, tokens, within)
	}
	return slices.DeleteFunc(tokens, func(t Token) bool {
		return t.Kind == unresolved || t.Span.Start == t.Span.End || t.Span.End <= within.Start || t.Span.Start >= within.End
	})
}

// unresolved marks a name with no known meaning, which keeps the editor's own colour.
const unresolved = ^Kind(0)

func nameToken(in *check.Info, n syntax.Node) Token {
	token, s := Token{Span: in.Tree.Span(n), Kind: unresolved}, in.SymbolOf(n)
	if s == nil {
		return token
	}
	token.Kind = KindOf(s)
	if s.Module == in.Module && s.NameSpan() == token.Span {
		token.Traits |= Declaration
	} else if s.Module != in.Module && s.Module.Role == types.EmbeddedRuntime {
		token.Traits |= BuiltIn
	}
	switch {
	case token.Kind == Constant, s.Kind == types.LocalSymbol && !s.Has(types.Mutable|types.Assigned):
		token.Traits |= ReadOnly
	case s.Kind == types.MethodSymbol && !s.Has(types.HasReceiver):
		token.Traits |= Static
	}
	if s.Has(types.Async) {
		token.Traits |= Async
	}
	return token
}

// withLexical fills the gaps between known tokens. A keyword is a keyword only where the tree has no name.
func withLexical(source string, known []Token, within Span) []Token {
	tokens := make([]Token, 0, 2*len(known))
	lexer, covered := syntax.NewLexer(source), uint32(0)
	for lexer.Next(); lexer.Kind != syntax.EOF && lexer.Start < within.End; lexer.Next() {
		for len(known) > 0 && known[0].Span.Start < lexer.End {
			tokens, covered, known = append(tokens, known[0]), known[0].Span.End, known[1:]
		}
		token := Token{Span: Span{Start: lexer.Start, End: lexer.End}}
		switch {
		case covered > lexer.Start || lexer.End <= within.Start:
			continue
		case lexer.Kind == syntax.Comment:
			token.Kind = Comment
		case lexer.Kind == syntax.IntToken || lexer.Kind == syntax.FloatToken:
			token.Kind = Number
		case lexer.Kind == syntax.Word && slices.Contains(syntax.Keywords, lexer.Text()):
			token.Kind = Keyword
		default:
			continue
		}
		tokens = append(tokens, token)
	}
	return tokens
}
