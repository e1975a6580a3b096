package syntax

import (
	"strings"
	"unicode/utf8"
)

// ByteOrderMark may open a file; it is skipped.
const ByteOrderMark = "\uFEFF"

// Lexer reads tokens one at a time. A copy is a saved position.
type Lexer struct {
	Token
	src          string
	keepComments bool
	// oneLineStrings stops a missing quote from turning the rest of a file inside out.
	oneLineStrings bool
	inHole         bool
}

// NewLexer returns a lexer before the first token of src. It yields comments too.
func NewLexer(src string) Lexer {
	return Lexer{src: src, keepComments: true, Token: Token{End: textStart(src)}}
}

func textStart(src string) uint32 {
	return uint32(len(src) - len(strings.TrimPrefix(src, ByteOrderMark)))
}

// Text is the source of the current token.
func (l *Lexer) Text() string { return l.src[l.Start:l.End] }

var wordByte, singleToken = func() (word [256]bool, single [256]TokenKind) {
	for c := range 256 {
		word[c] = c == '_' || 'a' <= c|32 && c|32 <= 'z' || isDigit(byte(c))
	}
	for k := LParen; k < tokenKinds; k++ {
		if text := tokenText[k]; len(text) == 1 {
			single[text[0]] = k
		}
	}
	return word, single
}()

func isDigit(c byte) bool { return c-'0' < 10 }

// IsWordByte reports whether c may be part of an identifier.
func IsWordByte(c byte) bool { return wordByte[c] }

// Next moves to the next token, and stays at EOF.
func (l *Lexer) Next() {
	src, i := l.src, int(l.End)
	l.OnNewLine, l.Unclosed = false, false
	for i < len(src) {
		c := src[i]
		if c == ' ' || c == '\t' {
			i++
			continue
		}
		l.Start = uint32(i)
		switch {
		case c == '\n' || c == '\r':
			l.OnNewLine = true
			i++
			continue
		case isDigit(c):
			l.Kind, i = scanNumber(src, i)
		case wordByte[c]:
			hash := uint32(0)
			for ; i < len(src) && wordByte[src[i]]; i++ {
				hash = mixByte(hash, src[i])
			}
			l.Kind, l.hash = Word, hash
		case c == '/' && startsComment(src, i):
			i, l.Unclosed = commentEnd(src, i)
			if !l.keepComments && !l.Unclosed {
				continue
			}
			l.Kind = Comment
		default:
			i = l.scanSymbol(i)
		}
		l.End = uint32(i)
		return
	}
	l.Kind, l.Start, l.End = EOF, uint32(len(src)), uint32(len(src))
}

func (l *Lexer) scanSymbol(i int) (end int) {
	src := l.src
	c, next := src[i], byte(0)
	if i+1 < len(src) {
		next = src[i+1]
	}
	if kind := singleToken[c]; kind != EOF {
		if kind >= Dot {
			if pair := pairToken(kind, next); pair != EOF {
				l.Kind = pair
				return i + 2
			}
		}
		l.Kind = kind
		return i + 1
	}
	switch {
	case c == '"':
		l.Kind = StringToken
		end, l.Unclosed = stringEnd(src, i, l.oneLineStrings)
		return end
	case c == '\\' && next == '"' && l.inHole:
		if n := strings.Index(src[i+2:], `\"`); n >= 0 {
			l.Kind = StringToken
			return i + n + 4
		}
	case c == '\'':
		if end := quotedEnd(src, i); end > 0 {
			l.Kind = CharToken
			return end
		}
	}
	l.Kind = Illegal
	_, size := utf8.DecodeRuneInString(src[i:])
	return i + size
}

var beforeEquals = [tokenKinds]TokenKind{
	Equals: Eq, Not: NotEq, Less: LessEq, Greater: GreaterEq,
	Plus: PlusEquals, Minus: MinusEquals, Star: StarEquals, Slash: SlashEquals,
}

var doubled = [tokenKinds]TokenKind{Amp: AndAnd, Pipe: OrOr, Less: Shl, Greater: Shr, Dot: DotDot}

func pairToken(first TokenKind, next byte) TokenKind {
	switch {
	case next == '=':
		return beforeEquals[first]
	case singleToken[next] == first:
		return doubled[first]
	case next == '>' && first == Minus:
		return Arrow
	case next == '>' && first == Equals:
		return FatArrow
	}
	return EOF
}

// scanNumber takes trailing letters too, so that `0xFF` is one bad number.
func scanNumber(src string, i int) (TokenKind, int) {
	digitAt := func(i int) bool { return i < len(src) && isDigit(src[i]) }
	digits := func() {
		for digitAt(i) || digitAt(i+1) && src[i] == '_' {
			i++
		}
	}
	kind := IntToken
	digits()
	if digitAt(i+1) && src[i] == '.' {
		kind = FloatToken
		i++
		digits()
	}
	if i+1 < len(src) && src[i]|32 == 'e' && (digitAt(i+1) || digitAt(i+2) && (src[i+1] == '+' || src[i+1] == '-')) {
		kind = FloatToken
		i += 2
		digits()
	}
	for i < len(src) && wordByte[src[i]] {
		i++
	}
	return kind, i
}

func startsComment(src string, i int) bool {
	return i+1 < len(src) && (src[i+1] == '/' || src[i+1] == '*')
}

func commentEnd(src string, i int) (end int, unclosed bool) {
	if src[i+1] == '/' {
		return lineEnd(src, i), false
	}
	if n := strings.Index(src[i+2:], "*/"); n >= 0 {
		return i + n + 4, false
	}
	return len(src), true
}

// lineEnd searches by windows: a search for a break that the file never uses would read all of it each time.
func lineEnd(src string, i int) int {
	for ; i < len(src); i += 128 {
		window := src[i:min(i+128, len(src))]
		feed := strings.IndexByte(window, '\n')
		if feed >= 0 {
			window = window[:feed]
		}
		if n := strings.IndexByte(window, '\r'); n >= 0 {
			return i + n
		}
		if feed >= 0 {
			return i + feed
		}
	}
	return len(src)
}

func stringEnd(src string, i int, oneLine bool) (end int, unclosed bool) {
	for i++; i < len(src); i++ {
		switch c := src[i]; {
		case c == '"':
			return i + 1, false
		case c == '\\':
			i++
		case oneLine && (c == '\n' || c == '\r'):
			return i, true
		}
	}
	return len(src), true
}

// quotedEnd finds the end of short text in single quotes, or returns 0.
func quotedEnd(src string, i int) int {
	for j := i + 1; j < min(len(src), i+80) && src[j] != '\n' && src[j] != '\r'; j++ {
		switch src[j] {
		case '\\':
			j++
		case '\'':
			return j + 1
		}
	}
	return 0
}
