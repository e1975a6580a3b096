package format

import (
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

// role is what the tree knows of a token and the lexer does not.
type role uint16

const (
	name        role = 1 << iota // a word that is no keyword here
	prefix                       // a unary operator, the star of a type, or the `!` of an effect list
	infix                        // an operator between two operands
	item                         // starts a declaration, member, statement or arm
	standsApart                  // starts a declaration that has a blank line on each side
	listItem                     // starts a field of a literal or pattern, or a name in an import
	opensBlock                   // the `{` of statements
	opensBody                    // a `{` whose contents never share its line
)

// token is a token or a comment.
type token struct {
	text       string
	kind       syntax.TokenKind
	role       role
	startsLine bool // in the source
	afterSpace bool // in the source
	afterBlank bool // in the source
}

func (t *token) is(r role) bool { return t.role&r != 0 }

func (t *token) isLineComment() bool { return t.kind == syntax.Comment && t.text[1] == '/' }

// isFrom reports the word `from`, which the style sets as in an import even where it is a name.
func (t *token) isFrom() bool { return t.text == "from" }

// scan lists the tokens of a tree's source, the last being EOF.
func scan(tree *syntax.Tree) []token {
	src, marks := tree.Source, markRoles(tree)
	tokens := make([]token, 0, len(src)/5)
	var pending role
	for lexer := syntax.NewLexer(src); ; {
		previousEnd := lexer.End
		lexer.Next()
		t := token{text: lexer.Text(), kind: lexer.Kind, startsLine: lexer.OnNewLine || len(tokens) == 0}
		t.afterSpace = lexer.Start > previousEnd
		t.afterBlank = lexer.OnNewLine && hasBlankLine(src[previousEnd:lexer.Start])
		if t.kind != syntax.Comment {
			t.role = marks.at[lexer.Start] | pending&^opensBody
			pending = pending&opensBody | marks.after[lexer.End]
			if t.kind == syntax.LBrace {
				t.role, pending = t.role|pending&opensBody, 0
			}
		}
		tokens = append(tokens, t)
		if t.kind == syntax.EOF {
			return tokens
		}
	}
}

func hasBlankLine(gap string) bool {
	return strings.Count(gap, "\n")+strings.Count(gap, "\r")-strings.Count(gap, "\r\n") > 1
}

// marks holds roles by byte offset: of the token that starts there, and of the
// token after the one that ends there. There, opensBody waits for the next `{`.
type marks struct{ at, after []role }

func markRoles(tree *syntax.Tree) marks {
	m := marks{make([]role, len(tree.Source)+1), make([]role, len(tree.Source)+1)}
	first := func(n syntax.Node, r role) { m.at[tree.At(n).Start] |= r }
	next := func(n syntax.Node, r role) { m.after[tree.At(n).End] |= r }
	each := func(list syntax.Node, r role) {
		for _, n := range tree.List(list) {
			first(n, r)
		}
	}
	for _, decl := range tree.Decls {
		first(decl, item)
		d := tree.At(decl)
		if d.Kind != syntax.Import && d.Kind != syntax.Let && (d.Kind != syntax.ExternFn || !d.Has(syntax.UnsafeFn)) {
			first(decl, standsApart)
		}
	}
	for i := range tree.Nodes {
		switch n, d := syntax.Node(i), &tree.Nodes[i]; d.Kind {
		case syntax.Ident, syntax.Parallel:
			first(n, name)
		case syntax.Unary, syntax.PointerType, syntax.Effects:
			first(n, prefix)
		case syntax.Binary:
			next(d.A, infix)
		case syntax.Spec, syntax.FieldInit, syntax.FieldPattern:
			first(n, listItem)
		case syntax.Block:
			first(n, opensBlock)
			each(d.A, item)
		case syntax.Struct, syntax.Enum, syntax.Interface:
			next(d.A, opensBody)
			each(d.C, item)
		case syntax.Variant:
			each(d.C, listItem)
		case syntax.Match:
			next(d.A, opensBody)
			each(d.B, item)
		case syntax.Assert:
			// The style sets `assert` as it would a name: `assert(a) == b`, `assert ! a`.
			first(n, name)
			m.at[tree.At(d.A).Start] &^= prefix
		}
	}
	return m
}
