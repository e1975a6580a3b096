package syntax

// Match = "match" Head "{" { Arm [","] } "}"
func (p *parser) match() Node {
	start := p.Start
	p.advance()
	d := Data{Kind: Match, A: p.head()}
	p.nest()
	p.expect(LBrace, badStmt)
	list := p.openList()
	for p.Kind != RBrace && p.Kind != EOF {
		p.push(p.arm())
	}
	p.expect(RBrace, badStmt)
	p.depth--
	d.B = p.closeList(list)
	return p.finish(start, d)
}

// Arm = [ "case" ] Pattern [ "if" Expr ] ( "=>" | ":" | "->" ) ( Block | "return" [ Expr ] | Expr )
func (p *parser) arm() Node {
	start := p.Start
	if p.name == kwCase && p.startsOperand(p.peek().Kind) {
		p.advance()
	}
	d := Data{Kind: Arm, A: p.pattern()}
	if p.gotWord(kwIf) {
		d.B = p.expression()
	}
	if !p.got(Colon) && !p.got(Arrow) {
		p.expect(FatArrow, badStmt)
	}
	switch bodyStart := p.Start; {
	case p.Kind == LBrace:
		d.C = p.block()
	case kwBreak <= p.name && p.name <= kwThrow || p.name == kwAssert:
		d.C = p.finish(bodyStart, p.jump())
	default:
		d.C = p.finish(bodyStart, Data{Kind: ExprStmt, A: p.expression()})
	}
	arm := p.finish(start, d)
	p.separators()
	return arm
}

// Pattern = "_" | [ "-" ] Number | String | "true" | "false" | "null" | Path [ "{" ( Id [ ":" Pattern ] ),* "}" ]
func (p *parser) pattern() Node {
	start := p.Start
	switch {
	case p.name == NameBlank:
		return p.leaf(Data{Kind: WildcardPattern})
	case p.Kind == StringToken:
		return p.plainString()
	case p.Kind == IntToken || p.Kind == FloatToken || p.Kind == CharToken || kwTrue <= p.name && p.name <= kwNull:
		return p.primary()
	case p.Kind == Minus && (p.peek().Kind == IntToken || p.peek().Kind == FloatToken):
		p.advance()
		return p.finish(start, Data{Kind: Unary, Op: Minus, A: p.number()})
	case p.Kind != Word:
		p.expected("a pattern", badStmt)
		return p.finish(start, Data{Kind: Bad})
	}
	d := Data{Kind: PathPattern, A: p.ident(badStmt)}
	if p.got(Dot) {
		d.A = p.finish(start, Data{Kind: Member, A: d.A, B: p.ident(badStmt)})
	}
	if p.got(LParen) {
		p.expect(RParen, badStmt)
	} else if p.got(LBrace) {
		p.nest()
		d.Flags, d.B = Braced, p.commaList(RBrace, badStmt, (*parser).fieldPattern)
		p.depth--
	}
	return p.finish(start, d)
}

func (p *parser) fieldPattern() Node {
	start := p.Start
	d := Data{Kind: FieldPattern, A: p.ident(badStmt)}
	if p.got(Colon) {
		d.B = p.pattern()
	}
	return p.finish(start, d)
}
