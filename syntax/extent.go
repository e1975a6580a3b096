package syntax

import (
	"cmp"
	"slices"
)

// Where a body ends is decided here, before it is parsed. So an outline that
// skips bodies sees the same declarations as a full parse, and a mistake in one
// body cannot reach the next.

type bracePair struct{ open, end uint32 }

var structural = [256]bool{'{': true, '}': true, '"': true, '\'': true, '/': true}

// pairBraces records the braces of the two outer levels in src[from:], and
// reports whether all braces, quotes and comments there are closed.
func (t *Tree) pairBraces(src string, from int) bool {
	var open [2]int
	depth, unclosed := 0, false
	for i := from; i < len(src); {
		for i < len(src)-1 && !structural[src[i]] {
			i++
		}
		switch c := src[i]; {
		case c == '{':
			if depth < len(open) {
				open[depth] = len(t.braces)
				t.braces = append(t.braces, bracePair{open: uint32(i)})
			}
			depth++
			i++
		case c == '}':
			i++
			if depth--; depth < 0 {
				return false
			} else if depth < len(open) {
				t.braces[open[depth]].end = uint32(i)
			}
		case c == '"':
			i, unclosed = stringEnd(src, i, false)
		case c == '\'':
			i = max(quotedEnd(src, i), i+1)
		case c == '/' && startsComment(src, i):
			i, unclosed = commentEnd(src, i)
		default:
			i++
		}
	}
	return depth == 0 && !unclosed
}

// bodyEnd returns the offset after the body whose `{` is the current token.
// It belongs to a declaration that starts at declStart.
func (p *parser) bodyEnd(declStart uint32) uint32 {
	if !p.t.unbalanced {
		byOpen := func(pair bracePair, open uint32) int { return cmp.Compare(pair.open, open) }
		if i, found := slices.BinarySearchFunc(p.t.braces, p.Start, byOpen); found {
			return p.t.braces[i].end
		}
	}
	base := p.column(declStart)
	indent, depth := base, 1
	for l := p.Lexer; ; {
		previous := l.End
		l.Next()
		if l.OnNewLine {
			indent = p.column(l.Start)
		}
		outdented := l.OnNewLine && indent <= base
		switch {
		case l.Kind == EOF:
			return l.End
		case outdented && (indent < base || l.Kind == At || p.nameOf(&l).startsDeclaration()):
			return previous
		case l.Kind == LBrace:
			depth++
		case l.Kind == RBrace:
			if depth--; outdented || depth <= 0 && indent <= base {
				return l.End
			}
		}
	}
}

// column is the indentation of the line that holds offset. It looks back a
// bounded way, so that a file on one line stays linear.
func (p *parser) column(offset uint32) int {
	from := max(offset, 256) - 256
	return len(Indentation(p.src[from:], offset-from))
}
