package format

import "github.com/sfnd-dev/sfnd/syntax"

// spaced reports whether a space parts two tokens on one line.
func spaced(left, right *token) bool {
	switch {
	case left.kind == syntax.Comment:
		return !isCloser(right)
	case left.is(infix) || right.is(infix) || left.kind == syntax.Amp:
		return true
	case left.text == "channel" && right.kind == syntax.Colon:
		return right.afterSpace // the one place where a space has a meaning: `channel:T()`
	case left.is(prefix) || isCloser(right):
		return false
	}
	switch left.kind {
	case syntax.LParen, syntax.LBracket, syntax.Dot, syntax.DotDot, syntax.At, syntax.Less:
		return false
	}
	switch right.kind {
	case syntax.Dot, syntax.DotDot, syntax.Colon, syntax.Question, syntax.Less:
		return false
	case syntax.Greater, syntax.Shr, syntax.GreaterEq:
		return left.kind == syntax.Greater // else two tokens would become one
	case syntax.LParen:
		return !endsOperand(left) || left.isFrom()
	case syntax.LBracket:
		return !endsOperand(left)
	}
	return true
}

func isCloser(t *token) bool {
	return t.kind == syntax.RParen || t.kind == syntax.RBracket || t.kind == syntax.Comma || t.kind == syntax.Semicolon
}

func endsOperand(t *token) bool {
	switch t.kind {
	case syntax.RParen, syntax.RBracket, syntax.RBrace, syntax.StringToken, syntax.Question, syntax.Greater, syntax.Shr:
		return true
	}
	return t.is(name)
}
