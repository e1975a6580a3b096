package syntax

import "github.com/sfnd-dev/sfnd/diagnostics"

// Type = Single { "|" Single }
func (p *parser) typeExpr() Node {
	start, first := p.Start, p.singleType(false)
	if p.Kind == Amp {
		for p.got(Amp) {
			p.singleType(false)
		}
		return p.refuseType(start, diagnostics.IntersectionType, "a value cannot have an intersection type",
			"use a type parameter with both bounds, `<T: A + B>`")
	}
	if p.Kind != Pipe {
		return first
	}
	list := p.openList()
	for p.push(first); p.got(Pipe); {
		p.push(p.singleType(false))
	}
	return p.finish(p.startOf(first), Data{Kind: UnionType, A: p.closeList(list)})
}

func (p *parser) refuseType(start uint32, code diagnostics.Code, message, hint string) Node {
	p.report(code, diagnostics.Span{Start: start, End: p.previous}, message, hint)
	return p.finish(start, Data{Kind: Bad})
}

// Single = ( "*" | "&" ) [ "mut" | "const" ] Single | FnType | ( Path [ TArgs ] | "(" Type ")" ) { "[" "]" | "?" }
// After `as` a type takes no suffix, so that `n as i64 ? a : b` reads as written.
func (p *parser) singleType(inCast bool) Node {
	depth := p.depth
	p.nest()
	var n Node
	start := p.Start
	switch op := p.Kind; {
	case op == Star || op == Amp:
		p.advance()
		d := Data{Kind: PointerType, Op: op, Flags: p.flagIf(kwMut, Mutable) | p.flagIf(kwConst, Const)}
		d.A = p.singleType(inCast)
		n = p.finish(start, d)
	case p.name == kwFn:
		n = p.functionType(inCast)
	case op == Word:
		n = p.namedType(inCast)
	case p.got(LParen):
		types := p.t.List(p.commaList(RParen, badDecl, (*parser).typeExpr))
		if p.got(Arrow) {
			p.singleType(inCast)
			n = p.refuseType(start, diagnostics.BareFunctionType, "a function type starts with `fn`", "write `fn(A) -> R`")
		} else if len(types) == 1 {
			n = types[0]
		} else {
			n = p.refuseType(start, badDecl, "Sailfin has no tuple types", "declare a struct")
		}
	case p.got(LBracket):
		if p.got(RBracket) {
			p.singleType(inCast)
		} else {
			p.commaList(RBracket, badDecl, (*parser).typeExpr)
		}
		n = p.refuseType(start, diagnostics.PrefixArrayType, "an array type puts `[]` after its element type", "write `T[]`")
	default:
		p.expected("a type", badDecl)
		n = p.finish(start, Data{Kind: Bad})
	}
	for !inCast {
		if p.got(Question) {
			n = p.finish(start, Data{Kind: OptionalType, A: n})
		} else if p.got(LBracket) {
			p.expect(RBracket, badDecl)
			n = p.finish(start, Data{Kind: ArrayType, A: n})
		} else {
			break
		}
		p.nest()
	}
	p.depth = depth
	return n
}

func (p *parser) namedType(inCast bool) Node {
	start := p.Start
	d := Data{Kind: NamedType, A: p.ident(badDecl)}
	for !inCast && p.got(Dot) {
		d.C, d.A = d.A, p.ident(badDecl)
	}
	if p.Kind == Less && (!inCast || p.afterTypeArgs() != Illegal) {
		d.B = p.typeArgs()
	}
	return p.finish(start, d)
}

// FnType = "fn" "(" Type,* ")" [ "->" Single ] [ Effects ]
func (p *parser) functionType(inCast bool) Node {
	start := p.Start
	p.advance()
	p.expect(LParen, badDecl)
	d := Data{Kind: FnType, B: p.commaList(RParen, badDecl, func(p *parser) Node {
		if p.Kind == Word && p.peek().Kind == Colon {
			p.advance()
			p.advance()
		}
		return p.typeExpr()
	})}
	if p.got(Arrow) {
		d.C = p.singleType(inCast)
	}
	d.D = p.effects()
	return p.finish(start, d)
}

func (p *parser) typeArgs() Node {
	p.advance()
	return p.angleList((*parser).typeExpr)
}

// angleList parses items up to a `>`, which may be the first half of `>>` or `>=`.
func (p *parser) angleList(item func(*parser) Node) Node {
	list := p.openList()
	for more := true; more && p.Kind != Greater; more = p.got(Comma) {
		p.push(item(p))
	}
	if p.Kind == Shr || p.Kind == GreaterEq {
		p.Kind, p.End = Greater, p.Start+1
	}
	p.expect(Greater, badDecl)
	return p.closeList(list)
}

// afterTypeArgs returns the kind of the token after the type arguments that the
// current `<` opens, or Illegal if it is a comparison.
func (p *parser) afterTypeArgs() TokenKind {
	const lookahead = 128
	l, angles, brackets := p.Lexer, 1, 0
	for range lookahead {
		l.Next()
		switch l.Kind {
		case Less:
			angles++
		case Greater:
			angles--
		case Shr:
			angles -= 2
		case LParen, LBracket:
			brackets++
		case RParen, RBracket:
			brackets--
		case Word, Comma, Star, Question, Arrow, Pipe, Not, Dot:
		default:
			return Illegal
		}
		if angles == 0 && brackets == 0 {
			l.Next()
			return l.Kind
		}
		if angles <= 0 || brackets < 0 {
			break
		}
	}
	return Illegal
}
