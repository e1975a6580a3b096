package syntax

import "github.com/sfnd-dev/sfnd/diagnostics"

const badExpr = diagnostics.BadExpression

var assignOperator = [tokenKinds]TokenKind{
	Equals: Equals, PlusEquals: Plus, MinusEquals: Minus, StarEquals: Star, SlashEquals: Slash,
}

// Expr = Binary [ ".." Binary [ ".." Binary ] ] [ "?" Expr ":" Expr | AssignOp Expr ]
func (p *parser) expression() Node {
	p.nest()
	n := p.binary(1)
	start := p.startOf(n)
	if p.got(DotDot) {
		d := Data{Kind: Range, A: n, B: p.binary(1)}
		if p.got(DotDot) {
			d.C = p.binary(1)
		}
		n = p.finish(start, d)
	}
	if op := assignOperator[p.Kind]; op != EOF {
		p.advance()
		n = p.finish(start, Data{Kind: Assign, Op: op, A: n, B: p.expression()})
	} else if p.got(Question) {
		d := Data{Kind: Ternary, A: n, B: p.expression()}
		p.expect(Colon, badExpr)
		d.C = p.expression()
		n = p.finish(start, d)
	}
	p.depth--
	return n
}

func (p *parser) binary(minimum uint8) Node {
	left := p.unary()
	for precedence[p.Kind] >= minimum {
		op := p.Kind
		p.advance()
		right := p.binary(precedence[op] + 1)
		left = p.finish(p.startOf(left), Data{Kind: Binary, Op: op, A: left, B: right})
	}
	return left
}

// Unary = ( "-" | "!" | "*" | "&" | "spawn" | "await" ) Unary | Primary { Postfix }
func (p *parser) unary() Node {
	start, d := p.Start, Data{Kind: Unary, Op: p.Kind}
	switch {
	case p.Kind == Minus || p.Kind == Not || p.Kind == Star || p.Kind == Amp:
	case p.name == kwSpawn:
		d = Data{Kind: Spawn}
	case p.name == kwAwait:
		d = Data{Kind: Await}
	default:
		return p.postfix(p.primary())
	}
	p.advance()
	if d.Kind == Spawn && p.Kind == Colon {
		p.failAt(diagnostics.TypedSpawn, diagnostics.Span{Start: start, End: p.End}, "`spawn` takes no type",
			"give the function a result type: `spawn fn() -> T { ... }`")
	} else if d.Op == Amp && p.name == kwMut && p.peek().Kind == Word {
		p.failAt(badExpr, p.span(), "Sailfin has no `&mut` expression", "write `&x`")
	}
	p.nest()
	d.A = p.unary()
	p.depth--
	return p.finish(start, d)
}

// Postfix = "." Id | "(" Expr,* ")" | "[" Expr "]" | "?" | "as" CastType | "is" Id [ TArgs ]
func (p *parser) postfix(n Node) Node {
	for start, depth := p.startOf(n), p.depth; ; p.nest() {
		d := Data{A: n}
		switch {
		case p.got(Dot):
			if p.OnNewLine && p.name.startsStatement() {
				p.expected("a member name", badExpr)
			}
			d.Kind, d.B = Member, p.ident(badExpr)
		case p.got(LParen):
			d.Kind, d.C = Call, p.arguments()
		case p.got(LBracket):
			d.Kind, d.B = Index, p.enclosed(RBracket)
		case p.Kind == LBrace && !p.inHead && p.isPath(n):
			d.Kind, d.C = StructLit, p.fieldInits()
		case p.Kind == Less && p.t.Kind(n) == Ident && p.atGenericUse():
			if d.B = p.typeArgs(); p.got(LParen) {
				d.Kind, d.C = Call, p.arguments()
			} else {
				d.Kind, d.C = StructLit, p.fieldInits()
			}
		case p.Kind == Question && !p.atTernary():
			p.advance()
			d.Kind = Propagate
		case p.gotWord(kwAs):
			d.Kind, d.B = Cast, p.singleType(true)
		case p.gotWord(kwIs):
			d.Kind, d.B = Is, p.namedType(true)
		default:
			p.depth = depth
			return n
		}
		n = p.finish(start, d)
	}
}

func (p *parser) isPath(n Node) bool {
	for p.t.Kind(n) == Member {
		n = p.t.Nodes[n].A
	}
	return p.t.Kind(n) == Ident
}

func (p *parser) atGenericUse() bool {
	next := p.afterTypeArgs()
	return next == LParen || next == LBrace && !p.inHead
}

func (p *parser) startsOperand(kind TokenKind) bool {
	return Word <= kind && kind <= LParen || kind == LBracket || kind == LBrace || kind == Minus || kind == Not
}

// atTernary reports whether an operand follows the current `?`, and then a `:` at the same depth.
func (p *parser) atTernary() bool {
	l := p.Lexer
	l.Next()
	if p.Start < p.noColonBefore || !p.startsOperand(l.Kind) || l.Kind == LBrace && p.inHead {
		return false
	}
	for depth, flat := 0, true; ; l.Next() {
		switch l.Kind {
		case LParen, LBracket, LBrace:
			depth++
		case RParen, RBracket, RBrace:
			depth--
		case Colon:
			if depth == 0 {
				return true
			}
			flat = false
		}
		if depth < 0 || l.Kind == EOF || depth == 0 && (l.Kind == Comma || l.Kind == Semicolon) {
			if flat {
				p.noColonBefore = l.Start
			}
			return false
		}
	}
}

func (p *parser) arguments() Node { return p.commaList(RParen, badExpr, (*parser).expression) }

func (p *parser) enclosed(closer TokenKind) Node {
	inHead := p.inHead
	p.inHead = false
	n := p.expression()
	p.inHead = inHead
	p.expect(closer, badExpr)
	return n
}

// Fields = "{" ( Id ":" Expr ),* "}"
func (p *parser) fieldInits() Node {
	p.expect(LBrace, badExpr)
	return p.commaList(RBrace, badExpr, (*parser).fieldInit)
}

func (p *parser) fieldInit() Node {
	start := p.Start
	name := p.ident(badExpr)
	p.expect(Colon, badExpr)
	return p.finish(start, Data{Kind: FieldInit, A: name, B: p.expression()})
}

func (p *parser) primary() Node {
	start := p.Start
	switch p.Kind {
	case Word:
		if p.name > NamePush {
			return p.leaf(Data{Kind: Ident, A: Node(p.name)})
		}
		return p.keywordOperand()
	case IntToken, FloatToken:
		return p.number()
	case StringToken:
		return p.stringOrTemplate()
	case CharToken:
		p.report(diagnostics.CharacterLiteral, p.span(), "Sailfin has no character literals", "write a string in double quotes")
		return p.leaf(Data{Kind: Bad})
	case LParen:
		p.advance()
		return p.finish(start, Data{Kind: Paren, A: p.enclosed(RParen)})
	case LBracket:
		p.advance()
		return p.finish(start, Data{Kind: ArrayLit, A: p.commaList(RBracket, badExpr, (*parser).expression)})
	case LBrace:
		if !p.inHead {
			return p.finish(start, Data{Kind: StructLit, C: p.fieldInits()})
		}
	}
	return p.missingOperand()
}

func (p *parser) missingOperand() Node {
	p.expected("an expression", badExpr)
	return p.finish(p.Start, Data{Kind: Bad})
}

// keywordOperand parses an operand that starts with a word that may be a keyword.
func (p *parser) keywordOperand() Node {
	start := p.Start
	switch p.name {
	case kwTrue:
		return p.leaf(Data{Kind: BoolLit, A: 1})
	case kwFalse:
		return p.leaf(Data{Kind: BoolLit})
	case kwNull:
		return p.leaf(Data{Kind: NullLit})
	case kwFn:
		if p.peek().Kind == LParen {
			return p.lambda()
		}
	case kwIf:
		if !p.OnNewLine {
			p.failAt(diagnostics.IfAsValue, p.span(), "`if` is a statement and has no value", "write `condition ? a : b`")
		}
		return p.missingOperand()
	case kwLet, kwReturn, kwFor, kwWhile, kwThrow, kwAssert:
		if p.OnNewLine && p.peek().Kind == Word {
			return p.missingOperand()
		}
	case kwParallel:
		if p.peek().Kind == LBracket {
			p.advance()
			p.advance()
			return p.finish(start, Data{Kind: Parallel, A: p.commaList(RBracket, badExpr, (*parser).expression)})
		}
	case kwChannel:
		if p.atTypedChannel() {
			d := Data{Kind: Call, A: p.ident(badExpr)}
			list := p.openList()
			p.advance()
			p.push(p.namedType(true))
			p.advance()
			d.B = p.closeList(list)
			d.C = p.arguments()
			return p.finish(start, d)
		}
	}
	return p.ident(badExpr)
}

// atTypedChannel recognises `channel:T(`, which has no blank before the colon.
func (p *parser) atTypedChannel() bool {
	l := p.Lexer
	for _, kind := range [...]TokenKind{Colon, Word, LParen} {
		if l.Next(); l.Kind != kind || kind == Colon && l.Start != p.End {
			return false
		}
	}
	return true
}

// Lambda = "fn" Sig ( Block | "=>" Expr )
func (p *parser) lambda() Node {
	start := p.Start
	p.advance()
	d := Data{Kind: Lambda, B: p.signature()}
	if p.got(FatArrow) {
		d.C = p.expression()
	} else {
		d.C = p.functionBlock()
	}
	return p.finish(start, d)
}
