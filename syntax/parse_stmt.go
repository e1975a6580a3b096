package syntax

import "github.com/sfnd-dev/sfnd/diagnostics"

const badStmt = diagnostics.BadStatement

// Block = "{" { Stmt } "}"
func (p *parser) block() Node {
	start, inHead := p.Start, p.inHead
	p.nest()
	p.inHead = false
	p.expect(LBrace, badStmt)
	list := p.openList()
	for p.Kind != RBrace && p.Kind != EOF {
		if p.got(Semicolon) {
			continue
		}
		stmtStart := p.Start
		p.push(p.statement())
		if p.failedAt < uint32(len(p.src)) && !p.tooDeep {
			p.recoverFrom(stmtStart, Semicolon)
		}
	}
	p.expect(RBrace, badStmt)
	p.depth--
	p.inHead = inHead
	return p.finish(start, Data{Kind: Block, A: p.closeList(list)})
}

func (p *parser) statement() Node {
	start := p.Start
	if p.Kind == LBrace {
		return p.block()
	}
	if !p.atStatementKeyword() {
		if p.Kind != Word && !p.startsOperand(p.Kind) && p.Kind != Star && p.Kind != Amp {
			p.expected("a statement", badStmt)
		}
		value := p.expression()
		p.terminator(badStmt)
		return p.finish(start, Data{Kind: ExprStmt, A: value})
	}
	switch p.name {
	case kwLet:
		return p.let(start, 0, false)
	case kwFn:
		return p.function(start, 0, None, true)
	case kwIf:
		return p.ifChain()
	case kwMatch:
		return p.match()
	case kwTry:
		return p.try()
	case kwBreak, kwContinue, kwReturn, kwThrow, kwAssert:
		d := p.jump()
		p.terminator(badStmt)
		return p.finish(start, d)
	}
	return p.headedBlock()
}

// atStatementKeyword tells a keyword from a variable of the same name by the token after it.
func (p *parser) atStatementKeyword() bool {
	switch p.name {
	case kwLet, kwIf, kwReturn, kwBreak, kwContinue:
		return true
	case kwFn:
		return p.peek().Kind == Word
	case kwRoutine, kwLoop, kwUnsafe, kwTry:
		return p.peek().Kind == LBrace
	}
	if !p.name.startsStatement() {
		return false
	}
	next := p.peek().Kind
	return next != Dot && next < Equals
}

func (p *parser) jump() (d Data) {
	keyword := p.name
	p.advance()
	switch keyword {
	case kwBreak:
		d.Kind = Break
	case kwContinue:
		d.Kind = Continue
	case kwThrow:
		d.Kind, d.A = Throw, p.expression()
	case kwAssert:
		d.Kind, d.A = Assert, p.expression()
	default:
		d.Kind = Return
		if p.Kind != Semicolon && p.Kind != RBrace && p.Kind != Comma {
			d.A = p.expression()
		}
	}
	return d
}

// ( "loop" | "while" Head | "for" Id "in" Head | "routine" | "with" Head,* | "unsafe" ) Block
func (p *parser) headedBlock() Node {
	start, keyword, d := p.Start, p.name, Data{}
	p.advance()
	switch keyword {
	case kwLoop:
		d.Kind, d.B = Loop, p.block()
	case kwWhile:
		d.Kind, d.A = While, p.head()
		d.B = p.block()
	case kwFor:
		d.Kind, d.A = For, p.ident(badStmt)
		if !p.gotWord(kwIn) {
			p.expected("`in`", badStmt)
		}
		d.B = p.head()
		d.C = p.block()
	case kwWith:
		list := p.openList()
		for more := true; more && p.Kind != LBrace; more = p.got(Comma) {
			p.push(p.head())
		}
		d.Kind, d.A = With, p.closeList(list)
		d.B = p.block()
	case kwRoutine:
		d.Kind, d.A = Routine, p.block()
	default:
		d.Kind, d.A = Unsafe, p.block()
	}
	return p.finish(start, d)
}

func (p *parser) head() Node {
	inHead := p.inHead
	p.inHead = true
	n := p.expression()
	p.inHead = inHead
	return n
}

// Let = "let" [ "mut" ] Id [ ":" Type ] [ "=" Expr ] ";"
// An outline keeps a value only if it gives the type, or is short enough to be a constant.
func (p *parser) let(start uint32, flags Flags, outline bool) Node {
	const constantNodes = 2
	p.advance()
	d := Data{Kind: Let, Flags: flags | p.flagIf(kwMut, Mutable)}
	d.A = p.ident(diagnostics.MissingLetName)
	if p.got(Colon) {
		d.B = p.typeExpr()
	}
	if p.got(Equals) {
		if p.Kind == Semicolon {
			p.failAt(diagnostics.MissingInitializer, diagnostics.Span{Start: start, End: p.End}, "expected a value after `=`", "")
		}
		mark, valueStart := p.mark(), p.Start
		d.C = p.expression()
		if outline && d.B != None && len(p.t.Nodes)-mark.nodes > constantNodes {
			p.rewind(mark)
			d.C = p.finish(valueStart, Data{Kind: Bad, Flags: Skipped})
		}
	}
	p.terminator(badStmt)
	return p.finish(start, d)
}

// If = "if" Head Block [ "else" ( If | Block ) ]
// The chain is read in a loop, then linked from its end, so that its length is not nesting.
func (p *parser) ifChain() Node {
	links, rest := p.openList(), None
	for {
		p.push(Node(p.Start))
		p.advance()
		p.push(p.head())
		p.push(p.block())
		if !p.gotWord(kwElse) {
			break
		}
		if p.name != kwIf {
			rest = p.block()
			break
		}
	}
	for i := len(p.t.pending) - 3; i >= links; i -= 3 {
		link := p.t.pending[i:]
		rest = p.finish(uint32(link[0]), Data{Kind: If, A: link[1], B: link[2], C: rest})
	}
	p.t.pending = p.t.pending[:links]
	return rest
}

// Try = "try" Block [ "catch" [ "(" Id ")" ] Block ] [ "finally" Block ]
func (p *parser) try() Node {
	start := p.Start
	p.advance()
	d := Data{Kind: Try, A: p.block()}
	if p.gotWord(kwCatch) {
		if p.got(LParen) {
			d.B = p.ident(badStmt)
			p.expect(RParen, badStmt)
		} else if p.Kind == Word {
			d.B = p.ident(badStmt)
		}
		d.C = p.block()
	}
	if p.gotWord(kwFinally) {
		d.D = p.block()
	}
	return p.finish(start, d)
}
