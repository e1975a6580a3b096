package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// report records a finding and lets parsing go on.
func (p *parser) report(code diagnostics.Code, span diagnostics.Span, message, hint string) {
	if p.failed {
		return
	}
	if code.Severity() == diagnostics.Error {
		p.errors++
	}
	if !p.tooDeep {
		p.t.refuse(code, span.Start, span.End, message, hint)
	}
}

// failAt records an error and shows the parser an end of input until it recovers.
func (p *parser) failAt(code diagnostics.Code, span diagnostics.Span, message, hint string) {
	if p.failed {
		return
	}
	p.report(code, span, message, hint)
	p.failed, p.failedAt = true, p.Start
	p.Kind, p.name = EOF, NoName
}

func (p *parser) expected(what string, code diagnostics.Code) {
	switch span := p.span(); {
	case p.failed:
	case p.Kind == Comment:
		span.End = span.Start + 2
		p.failAt(diagnostics.UnclosedText, span, "this comment has no closing `*/`", "")
	case p.Unclosed:
		p.failAt(diagnostics.UnclosedText, span, "this string has no closing quote", "")
	case p.Kind == Illegal && p.src[p.Start] >= 0x80:
		character, _ := utf8.DecodeRuneInString(p.Text()) // by number too, as some cannot be seen
		p.failAt(code, span, fmt.Sprintf("expected %s, found %s (%U)", what, p.found(), character), "outside strings and comments, Sailfin is ASCII")
	default:
		if p.Kind == EOF || p.OnNewLine && code != diagnostics.ExpectedDeclaration {
			span = diagnostics.Span{Start: p.previous, End: p.previous}
		}
		p.failAt(code, span, "expected "+what+", found "+p.found(), p.habitHint(what))
	}
}

func (p *parser) found() string {
	if p.Kind == EOF || p.Kind == StringToken || p.End-p.Start > 40 {
		return p.Kind.String()
	}
	return "`" + strings.ToValidUTF8(p.Text(), "\uFFFD") + "`"
}

// terminator takes the `;` after a statement. One that is missing at the end of a line costs nothing more.
func (p *parser) terminator(code diagnostics.Code) {
	if p.got(Semicolon) || p.Kind == RBrace || p.failed {
		return
	}
	if !p.OnNewLine && p.Kind != EOF {
		p.expected("`;`", code)
		return
	}
	at := diagnostics.Span{Start: p.previous, End: p.previous}
	p.report(code, at, "expected `;` at the end of this line", "")
}

// recoverFrom skips the rest of a failed statement, member or declaration that
// began at start. It stops after one of the given separators, before the brace
// that closes the enclosing block, or before a line that looks like a new start.
func (p *parser) recoverFrom(start uint32, separators ...TokenKind) {
	if !p.failed {
		return
	}
	base, failedAt, depth := p.column(start), p.failedAt, 0
	p.seek(start)
	ownsSeparators := p.name == kwFor // as in C's `for (a; b; c)`
	for ; p.Kind != EOF; p.advance() {
		kind, past := p.Kind, p.Start >= failedAt && p.Start > start
		if past && p.OnNewLine && p.startsAnew(base, depth) {
			return
		}
		switch {
		case kind == LBrace:
			depth++
		case kind == RBrace && depth == 0 && past:
			return
		case kind == RBrace:
			depth = max(depth-1, 0)
		case depth == 0 && p.Start >= failedAt && !ownsSeparators && (kind == separators[0] || kind == separators[len(separators)-1]):
			p.advance()
			return
		}
	}
}

func (p *parser) startsAnew(base, depth int) bool {
	if p.Kind != Word && p.Kind != At || kwElse <= p.name && p.name <= kwFinally || depth > 0 && !p.t.unbalanced {
		return false
	}
	return p.column(p.Start) <= base
}
