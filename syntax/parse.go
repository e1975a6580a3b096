package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// Limits on one file. Each is refused with one diagnostic.
const (
	MaxFileSize    = 16 << 20
	MaxNesting     = 1000
	MaxDiagnostics = 500
)

// Parse replaces the tree's contents with the parse of src.
func (t *Tree) Parse(src string) {
	if t.parseFile(src, false) && !utf8.ValidString(src) {
		at := uint32(firstInvalidByte(src))
		t.refuse(diagnostics.NotText, at, at+1, "this byte is not valid UTF-8", "save the file as UTF-8")
	}
}

// ParseOutline is Parse without the bodies that no other module can observe.
// Its diagnostics are incomplete.
func (t *Tree) ParseOutline(src string) { t.parseFile(src, true) }

// ParseDecl parses only the top-level declaration at span of src, and reports
// whether span holds exactly one, with all its braces and quotes closed. If the
// rest of the file is balanced, the nodes are the ones that Parse would give.
func (t *Tree) ParseDecl(src string, span diagnostics.Span) bool {
	t.Reset(false)
	t.Source = src
	text := src[span.Start:span.End]
	if !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 || len(src) > MaxFileSize ||
		!t.pairBraces(src[:span.End], int(span.Start)) {
		return false
	}
	p := parser{t: t, Lexer: Lexer{src: src[:span.End]}}
	p.seek(span.Start)
	p.declarations()
	return len(t.Decls) == 1 && t.Span(t.Decls[0]) == span && !t.At(t.Decls[0]).Has(Broken)
}

// Balanced reports whether every brace, quote and comment of the file is closed.
func (t *Tree) Balanced() bool { return !t.unbalanced }

func (t *Tree) parseFile(src string, outline bool) (isText bool) {
	t.Reset(false)
	t.Source = src
	switch nul := strings.IndexByte(src, 0); {
	case len(src) > MaxFileSize:
		t.refuse(diagnostics.FileTooLarge, 0, 0, fmt.Sprintf("the file is larger than %d MiB", MaxFileSize>>20), "split it into modules")
	case strings.HasPrefix(src, "\xff\xfe") || strings.HasPrefix(src, "\xfe\xff") || len(src) > 3 && uint(nul) < 2 && src[nul+2] == 0 && src[nul+1] != 0:
		t.refuse(diagnostics.NotText, 0, 0, "the file is saved as UTF-16", "save the file as UTF-8")
	case nul >= 0:
		t.refuse(diagnostics.NotText, 0, 0, "the file is binary, not text: it holds a NUL byte", "")
	default:
		t.unbalanced = !t.pairBraces(src, 0)
		p := parser{t: t, outline: outline, Lexer: Lexer{src: src, oneLineStrings: t.unbalanced}}
		p.seek(textStart(src))
		p.declarations()
		return true
	}
	t.unbalanced = true
	return false
}

func firstInvalidByte(src string) int {
	for i, r := range src {
		if r == utf8.RuneError && !strings.HasPrefix(src[i:], "\uFFFD") {
			return i
		}
	}
	return 0
}

func (t *Tree) refuse(code diagnostics.Code, start, end uint32, message, hint string) {
	t.Diagnostics = append(t.Diagnostics, diagnostics.Diagnostic{
		Code: code, Severity: code.Severity(), Span: diagnostics.Span{Start: start, End: end}, Message: message, Hint: hint,
	})
}

// parser is recursive descent. After a failure it consumes nothing more, so the
// calls unwind with what they have, up to the statement or declaration, which recovers.
type parser struct {
	Lexer
	t        *Tree
	name     Name   // of the current token, if it is a Word
	previous uint32 // where the token before ends
	outline  bool
	inHead   bool // `{` opens a block here, not a literal
	depth    int
	errors   int
	failed   bool
	failedAt uint32
	tooDeep  bool
	// noColonBefore spares each `?` of a long expression from searching the same tokens.
	noColonBefore uint32
}

func (p *parser) advance() {
	if p.failed {
		return
	}
	p.previous = p.End
	p.Next()
	p.name = p.nameOf(&p.Lexer)
}

func (p *parser) nameOf(l *Lexer) Name {
	if l.Kind != Word {
		return NoName
	}
	return p.t.names.intern(l.src[l.Start:l.End], l.hash)
}

// seek resumes at offset, as if the token before ended there.
func (p *parser) seek(offset uint32) {
	p.failed, p.End = false, offset
	p.advance()
}

func (p *parser) peek() Token {
	l := p.Lexer
	l.Next()
	return l.Token
}

func (p *parser) span() diagnostics.Span { return diagnostics.Span{Start: p.Start, End: p.End} }

func (p *parser) got(kind TokenKind) bool {
	if p.Kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) gotWord(name Name) bool {
	if p.name != name {
		return false
	}
	p.advance()
	return true
}

// flagIf consumes a modifier word, provided that another word follows it.
func (p *parser) flagIf(name Name, flag Flags) Flags {
	if p.name != name || p.peek().Kind != Word {
		return 0
	}
	p.advance()
	return flag
}

func (p *parser) expect(kind TokenKind, code diagnostics.Code) {
	if !p.got(kind) {
		p.expected("`"+kind.String()+"`", code)
	}
}

// finish adds a node that runs from start to the last token consumed.
func (p *parser) finish(start uint32, d Data) Node {
	d.Start, d.End = min(start, p.previous), p.previous
	if p.failed {
		d.Flags |= Broken
	}
	p.t.Nodes = append(p.t.Nodes, d)
	return Node(len(p.t.Nodes) - 1)
}

// leaf adds a node for the current token and consumes it.
func (p *parser) leaf(d Data) Node {
	d.Start, d.End = p.Start, p.End
	p.t.Nodes = append(p.t.Nodes, d)
	p.advance()
	return Node(len(p.t.Nodes) - 1)
}

func (p *parser) startOf(n Node) uint32 { return p.t.Nodes[n].Start }

// ident gives an empty Ident where the name is missing, so that completion has a place.
func (p *parser) ident(code diagnostics.Code) Node {
	if p.Kind == Word {
		return p.leaf(Data{Kind: Ident, A: Node(p.name)})
	}
	p.expected("a name", code)
	return p.finish(p.previous, Data{Kind: Ident})
}

func (p *parser) openList() int { return len(p.t.pending) }
func (p *parser) push(n Node)   { p.t.pending = append(p.t.pending, n) }

func (p *parser) closeList(opened int) Node {
	t := p.t
	items := t.pending[opened:]
	if len(items) == 0 {
		return None
	}
	slot := Node(len(t.lists))
	t.lists = append(append(t.lists, Node(len(items))), items...)
	t.pending = t.pending[:opened]
	return slot
}

// commaList parses items after an opening bracket, and the closer.
func (p *parser) commaList(closer TokenKind, code diagnostics.Code, item func(*parser) Node) Node {
	list, inHead := p.openList(), p.inHead
	p.inHead = false
	for p.Kind != closer && !p.failed {
		p.push(item(p))
		if !p.got(Comma) {
			break
		}
	}
	p.inHead = inHead
	if !p.got(closer) {
		p.expected("`,` or `"+closer.String()+"`", code)
	}
	return p.closeList(list)
}

type treeMark struct{ nodes, lists, pending, diagnostics int }

func (p *parser) mark() treeMark {
	return treeMark{len(p.t.Nodes), len(p.t.lists), len(p.t.pending), len(p.t.Diagnostics)}
}

func (p *parser) rewind(m treeMark) {
	t := p.t
	t.Nodes, t.lists, t.pending, t.Diagnostics = t.Nodes[:m.nodes], t.lists[:m.lists], t.pending[:m.pending], t.Diagnostics[:m.diagnostics]
}

// nest enters one level of nesting; the caller lowers p.depth again.
func (p *parser) nest() {
	if p.depth++; p.depth > MaxNesting && !p.failed {
		p.failAt(diagnostics.NestingTooDeep, p.span(), fmt.Sprintf("the code nests more than %d levels deep", MaxNesting),
			"move inner parts into variables or functions")
		p.tooDeep = true
	}
}
