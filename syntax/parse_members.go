package syntax

import "github.com/sfnd-dev/sfnd/diagnostics"

// Struct    = "struct" Id [ TParams ] [ "implements" Type,* ] "{" { Field | Method } "}"
// Enum      = "enum" Id [ TParams ] "{" { Variant } "}"
// Interface = "interface" Id [ TParams ] "{" { "fn" Id Sig [";"] } "}"
// Alias     = "type" Id [ TParams ] "=" Type ";"
func (p *parser) typeDecl(start uint32, flags Flags, kind Kind) Node {
	p.advance()
	d := Data{Kind: kind, Flags: flags, A: p.ident(badDecl)}
	d.B = p.typeParams()
	if kind == Alias {
		p.expect(Equals, badDecl)
		d.C = p.typeExpr()
		p.terminator(badDecl)
		return p.finish(start, d)
	}
	if kind == Struct && p.gotWord(kwImplements) {
		list := p.openList()
		for more := true; more && p.Kind != LBrace; more = p.got(Comma) {
			p.push(p.typeExpr())
		}
		d.D = p.closeList(list)
	}
	if p.Kind != LBrace {
		p.expected("`{`", badDecl)
		return p.finish(start, d)
	}
	end, whole := p.bodyEnd(start), p.src
	p.src = whole[:end]
	p.advance()
	list := p.openList()
	for p.Kind != RBrace && p.Kind != EOF {
		memberStart := p.Start
		if member := p.member(kind, d.B != None); member != None {
			p.push(member)
		}
		if p.failed {
			d.Flags |= Broken
			p.recoverFrom(memberStart, Semicolon, Comma)
		}
	}
	d.C = p.closeList(list)
	if p.End != end || p.Kind != RBrace {
		p.reportUnless(d.Has(Broken), badDecl, p.t.Span(d.A), "the braces of this declaration do not pair up")
		d.Flags |= Broken
	}
	p.src = whole
	p.seek(end)
	p.got(Semicolon)
	return p.finish(start, d)
}

func (p *parser) member(owner Kind, generic bool) Node {
	if owner == Enum {
		return p.variant()
	}
	start := p.Start
	decorators := p.decorators()
	flags := p.functionModifiers()
	switch isMethod := p.name == kwFn && p.peek().Kind != Colon; {
	case isMethod && owner == Struct:
		method := p.function(start, flags, decorators, generic || !p.outline)
		p.separators()
		return method
	case isMethod:
		p.advance()
		d := Data{Kind: Fn, Flags: flags, A: p.ident(badDecl)}
		d.B = p.signature()
		method := p.finish(start, d)
		p.separators()
		return method
	case owner == Interface && p.Kind == Word && p.peek().Kind == Colon:
		p.failAt(diagnostics.InterfaceField, p.span(), "an interface cannot have a field",
			"declare a method that returns it: `fn "+p.Text()+"(self) -> ...;`")
		return None
	case owner == Interface:
		p.expected("`fn`", badDecl)
		return None
	}
	return p.field()
}

func (p *parser) separators() (found bool) {
	for p.got(Semicolon) || p.got(Comma) {
		found = true
	}
	return found
}

// Field = [ "mut" ] Id ":" Type ( ";" | "," | before "}" )
func (p *parser) field() Node {
	start := p.Start
	d := Data{Kind: Field, Flags: p.flagIf(kwMut, Mutable)}
	d.A = p.ident(badDecl)
	p.expect(Colon, badDecl)
	if p.Kind == Semicolon || p.Kind == Comma || p.Kind == RBrace {
		p.failAt(diagnostics.MissingFieldType, p.t.Span(d.A), "field `"+p.t.NameText(d.A)+"` has no type", "")
	}
	d.B = p.typeExpr()
	field := p.finish(start, d)
	if !p.separators() {
		p.terminator(badDecl)
	}
	return field
}

// Variant = Id [ "{" { Field } "}" ] [";"] [","]
func (p *parser) variant() Node {
	start := p.Start
	d := Data{Kind: Variant, A: p.ident(badDecl)}
	if p.got(LBrace) {
		list := p.openList()
		for p.Kind != RBrace && p.Kind != EOF {
			p.push(p.field())
		}
		d.C = p.closeList(list)
		p.expect(RBrace, badDecl)
	}
	variant := p.finish(start, d)
	p.separators()
	return variant
}

// TParams = "<" ( Id [ ":" Type { "+" Type } ] ),* ">"
func (p *parser) typeParams() Node {
	if !p.got(Less) {
		return None
	}
	return p.angleList(func(p *parser) Node {
		start := p.Start
		d := Data{Kind: TypeParam, A: p.ident(badDecl)}
		bounds := p.openList()
		for more := p.got(Colon); more; more = p.got(Plus) {
			p.push(p.typeExpr())
		}
		d.B = p.closeList(bounds)
		return p.finish(start, d)
	})
}
