package format

import (
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

const (
	indentation = "    "
	lineWidth   = 80
	// maxInlineCommas limits what one pair of braces holds on a line to three parts.
	maxInlineCommas = 2
)

// scope is the file, or one pair of braces.
type scope struct {
	inline bool
	apart  bool // the latest item stands apart
}

type printer struct {
	tokens    []token
	lineBreak string
	out       strings.Builder
	column    int
	nextCode  int
	scopes    []scope
	brackets  int  // `(` and `[` now open
	wrapped   bool // the statement has run onto another line
}

func (p *printer) scope() *scope { return &p.scopes[len(p.scopes)-1] }

// tooLarge reports that the output could not be read again. Indentation can make a text a thousand times longer.
func (p *printer) tooLarge() bool { return p.out.Len() > syntax.MaxFileSize }

func (p *printer) print() {
	p.scopes = []scope{{}}
	for i := 0; i < len(p.tokens)-1 && !p.tooLarge(); i++ {
		t := &p.tokens[i]
		if i > 0 {
			p.separate(i)
		}
		switch t.kind {
		case syntax.LBrace:
			p.scopes, p.wrapped = append(p.scopes, scope{inline: p.fitsInline(i)}), false
		case syntax.RBrace:
			p.scopes, p.wrapped = p.scopes[:len(p.scopes)-1], false
		case syntax.LParen, syntax.LBracket:
			p.brackets++
		case syntax.RParen, syntax.RBracket:
			p.brackets--
		}
		if t.is(item) {
			p.scope().apart = t.is(standsApart)
		}
		p.write(t.text)
	}
	if len(p.tokens) > 1 {
		p.out.WriteString(p.lineBreak)
	}
}

// separate writes the white space before a token.
func (p *printer) separate(i int) {
	left, t, depth := &p.tokens[i-1], &p.tokens[i], len(p.scopes)-1
	switch {
	case t.kind == syntax.Comment && !t.startsLine && t.isLineComment():
		p.write("  ")
	case t.kind == syntax.RBrace && !p.scope().inline:
		p.newLine(depth-1, false)
	case p.scope().inline:
		p.space(left, t)
	case p.startsLine(i):
		p.newLine(depth, p.blankBefore(i))
		p.wrapped = false
	case left.isLineComment() || t.kind == syntax.Comment && t.startsLine:
		p.newLine(depth, false)
	case p.wraps(i):
		p.newLine(depth+1, false)
		p.wrapped = true
	default:
		p.space(left, t)
	}
}

func (p *printer) space(left, right *token) {
	if spaced(left, right) {
		p.write(" ")
	}
}

// code returns the first token from i on that is no comment. Calls never go backwards.
func (p *printer) code(i int) *token {
	for p.nextCode < i || p.tokens[p.nextCode].kind == syntax.Comment {
		p.nextCode++
	}
	return &p.tokens[p.nextCode]
}

func (p *printer) startsLine(i int) bool {
	left, t := &p.tokens[i-1], &p.tokens[i]
	if t.kind == syntax.Comment && !t.startsLine || left.kind == syntax.RBrace && t.isFrom() {
		return false
	}
	code := p.code(i)
	switch {
	case code.is(item) || code.kind == syntax.RBrace || code.kind == syntax.EOF:
		return true
	case code.is(listItem):
		return left.kind == syntax.LBrace || left.kind == syntax.Comment || t.kind == syntax.Comment || p.brackets == 0
	}
	return left.kind == syntax.RBrace && (t.kind == syntax.Colon || t.text == "finally")
}

func (p *printer) blankBefore(i int) bool {
	left, t := &p.tokens[i-1], &p.tokens[i]
	if left.kind == syntax.LBrace || left.kind == syntax.Comment && left.startsLine {
		return false
	}
	return t.afterBlank || p.scope().apart || p.code(i).is(standsApart)
}

// wraps reports whether an operator moves to a new line, which only `+`, `&&` and `||` do.
func (p *printer) wraps(i int) bool {
	t := &p.tokens[i]
	if !t.is(infix) || t.kind != syntax.Plus && t.kind != syntax.AndAnd && t.kind != syntax.OrOr {
		return false
	}
	return p.wrapped || p.column+len(t.text)+width(p.tokens[i+1].text)+2 > lineWidth
}

// fitsInline reports whether the braces that open at i stay on the current line.
func (p *printer) fitsInline(open int) bool {
	brace := &p.tokens[open]
	if p.tokens[open+1].kind == syntax.RBrace {
		return true
	}
	left := &p.tokens[open-1]
	if brace.is(opensBody) || left.kind == syntax.Colon || left.kind == syntax.Question {
		return false
	}
	namesFields := !brace.is(opensBlock) && left.is(name)
	// The style counts a space after every token, written or not.
	end, items, commas := p.column+2, 0, 0
	if brace.is(opensBlock) {
		end--
	}
	for i := open + 1; end <= lineWidth && items <= 1 && commas <= maxInlineCommas; i++ {
		t := &p.tokens[i]
		switch t.kind {
		case syntax.RBrace:
			next := &p.tokens[i+1]
			return next.kind != syntax.Comment || next.startsLine
		case syntax.LBrace, syntax.Comment:
			return false
		case syntax.Colon:
			if !namesFields {
				return false
			}
		case syntax.Comma:
			commas++
		case syntax.Semicolon:
			if !brace.is(opensBlock) {
				return false
			}
		}
		if t.is(item) {
			items++
		}
		end += width(t.text) + 1
	}
	return false
}

// width counts bytes, and a line break inside a string as one however it is written.
func width(text string) int { return len(text) - strings.Count(text, "\r\n") }

func (p *printer) write(text string) {
	p.out.WriteString(text)
	p.column += width(text)
}

func (p *printer) newLine(depth int, blank bool) {
	if blank {
		p.out.WriteString(p.lineBreak)
	}
	p.out.WriteString(p.lineBreak)
	p.column = 0
	for range depth {
		p.write(indentation)
	}
}
