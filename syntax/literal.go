package syntax

import (
	"strconv"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// IntValue returns the value of an IntLit.
func (t *Tree) IntValue(n Node) uint64 { return uint64(t.Nodes[n].A) | uint64(t.Nodes[n].B)<<32 }

// FloatValue returns the value of a FloatLit or IntLit.
func (t *Tree) FloatValue(n Node) float64 {
	value, _ := parseFloat(t.Text(n)) // the parser has reported any error
	return value
}

// BoolValue returns the value of a BoolLit.
func (t *Tree) BoolValue(n Node) bool { return t.Nodes[n].A != 0 }

// StringValue returns the bytes that a StringLit stands for.
func (t *Tree) StringValue(n Node) string {
	text := t.Text(n)
	if !t.Nodes[n].Has(Piece) {
		quote := text[:strings.IndexByte(text, '"')+1] // `\"` inside a hole
		text = strings.TrimSuffix(text[len(quote):], quote)
	}
	if !strings.ContainsAny(text, "\\\r") {
		return text
	}
	text = lineBreaks.Replace(text)
	value := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			i++
			c = text[i]
			if k := strings.IndexByte("nrt", c); k >= 0 {
				c = "\n\r\t"[k]
			}
		}
		value = append(value, c)
	}
	return string(value)
}

// lineBreaks makes a string that spans lines the same however its file was saved.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func parseFloat(text string) (float64, error) {
	return strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
}

func (p *parser) number() Node {
	text, d := p.Text(), Data{Kind: IntLit}
	var err error
	switch {
	case p.Kind == FloatToken:
		d.Kind = FloatLit
		_, err = parseFloat(text)
	case len(text) == 1:
		d.A = Node(text[0] - '0')
	default:
		var value uint64
		value, err = strconv.ParseUint(strings.ReplaceAll(text, "_", ""), 10, 64)
		d.A, d.B = Node(value), Node(value>>32)
	}
	if err != nil {
		d = Data{Kind: Bad}
		p.report(diagnostics.BadNumber, p.span(), p.found()+" is not a number that Sailfin can read",
			"numbers are decimal, have no suffix, and fit in 64 bits")
	}
	return p.leaf(d)
}

// plainString parses a string without looking for holes.
func (p *parser) plainString() Node {
	if p.Unclosed {
		p.failAt(diagnostics.UnclosedText, p.span(), "this string has no closing quote", "")
	}
	return p.leaf(Data{Kind: StringLit})
}

// stringOrTemplate parses a string. One hole that is empty, unclosed or not an
// expression leaves the whole literal as plain text.
func (p *parser) stringOrTemplate() Node {
	if p.Unclosed || p.inHole || !strings.Contains(p.Text(), "${") {
		return p.plainString()
	}
	mark, parts := p.mark(), p.openList()
	from, end := int(p.Start)+1, int(p.End)-1
	piece := func(to int) {
		if from < to {
			p.t.Nodes = append(p.t.Nodes, Data{Kind: StringLit, Flags: Piece, Start: uint32(from), End: uint32(to)})
			p.push(Node(len(p.t.Nodes) - 1))
		}
	}
	for i := from; i < end; i++ {
		switch p.src[i] {
		case '\\':
			i++
		case '$':
			if p.src[i+1] != '{' {
				continue
			}
			piece(i)
			closer := holeEnd(p.src[:end], i+2)
			blank := closer < 0 || strings.TrimSpace(p.src[i+2:closer]) == ""
			if blank || !p.hole(i+2, closer) {
				p.rewind(mark)
				if !blank {
					p.report(diagnostics.HoleNotExpression, diagnostics.Span{Start: uint32(i), End: uint32(closer + 1)},
						"this hole is not an expression, so the whole string stays plain text", "write `\\${` for the characters `${`")
				}
				return p.plainString()
			}
			i, from = closer, closer+1
		}
	}
	if len(p.t.pending) == parts {
		return p.plainString()
	}
	piece(end)
	return p.leaf(Data{Kind: Template, A: p.closeList(parts)})
}

func holeEnd(src string, i int) int {
	for depth := 1; i < len(src); i++ {
		switch src[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func (p *parser) hole(start, end int) bool {
	inner := parser{t: p.t, depth: p.depth, Lexer: Lexer{src: p.src[:end], inHole: true}}
	inner.seek(uint32(start))
	p.push(inner.expression())
	return inner.errors == 0 && inner.Kind == EOF
}
