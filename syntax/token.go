package syntax

// TokenKind classifies a token. Sailfin reserves no words, so keywords are Word tokens.
type TokenKind uint8

// Token kinds.
const (
	EOF TokenKind = iota
	Illegal
	Comment
	Word
	IntToken
	FloatToken
	StringToken
	CharToken // not Sailfin: lexed so that it can be refused by name

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Comma
	Semicolon
	Colon
	Dot
	At
	Question
	Not
	Arrow
	FatArrow

	Star
	Slash
	Percent
	Plus
	Minus
	Shl
	Shr
	Less
	LessEq
	Greater
	GreaterEq
	Eq
	NotEq
	Amp
	Caret
	Pipe
	AndAnd
	OrOr
	DotDot

	Equals
	PlusEquals
	MinusEquals
	StarEquals
	SlashEquals

	tokenKinds
)

var tokenText = [tokenKinds]string{
	EOF: "the end", Illegal: "a stray character", Comment: "a comment", Word: "a name",
	IntToken: "a number", FloatToken: "a number", StringToken: "a string", CharToken: "a character literal",
	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}",
	Comma: ",", Semicolon: ";", Colon: ":", Dot: ".", At: "@", Question: "?", Not: "!", Arrow: "->", FatArrow: "=>",
	Star: "*", Slash: "/", Percent: "%", Plus: "+", Minus: "-", Shl: "<<", Shr: ">>",
	Less: "<", LessEq: "<=", Greater: ">", GreaterEq: ">=", Eq: "==", NotEq: "!=",
	Amp: "&", Caret: "^", Pipe: "|", AndAnd: "&&", OrOr: "||", DotDot: "..",
	Equals: "=", PlusEquals: "+=", MinusEquals: "-=", StarEquals: "*=", SlashEquals: "/=",
}

// String is the spelling of an operator or punctuation mark, and a description of any other token.
func (k TokenKind) String() string { return tokenText[k] }

var precedence = [tokenKinds]uint8{
	Star: 10, Slash: 10, Percent: 10, Plus: 9, Minus: 9, Shl: 8, Shr: 8,
	Less: 7, LessEq: 7, Greater: 7, GreaterEq: 7, Eq: 6, NotEq: 6,
	Amp: 5, Caret: 4, Pipe: 3, AndAnd: 2, OrOr: 1,
}

// Precedence is higher for binary operators that bind tighter, and 0 for other tokens and `..`.
func (k TokenKind) Precedence() int { return int(precedence[k]) }

// IsComparison reports whether k is one of `< <= > >= == !=`.
func (k TokenKind) IsComparison() bool { return Less <= k && k <= NotEq }

// Token is a kind and a range of bytes.
type Token struct {
	Kind       TokenKind
	OnNewLine  bool // a line break comes between this token and the one before
	Unclosed   bool // a string or block comment that lacks its end
	Start, End uint32
	hash       uint32 // of a Word, for interning
}
