package syntax

import (
	"slices"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

const badDecl = diagnostics.BadDeclaration

// File = { Import | Export | [ "export" ] { Decorator } Decl }
func (p *parser) declarations() {
	for afterFailure := false; p.Kind != EOF; {
		start, reported := p.Start, len(p.t.Diagnostics)
		p.tooDeep = false
		p.reserveNodes()
		decl := p.declaration()
		// A run of stray text is one mistake.
		if decl == None && afterFailure {
			p.t.Diagnostics = p.t.Diagnostics[:reported]
		}
		if decl != None {
			p.t.Decls = append(p.t.Decls, decl)
		}
		afterFailure = p.failed
		p.recoverFrom(start, Semicolon)
	}
}

// reserveNodes makes room for the rest of a large file at the density so far. Growing by append would copy it five times over.
func (p *parser) reserveNodes() {
	const sample, margin = 64 << 10, 4096
	if t, read := p.t, int(p.Start); read > sample && cap(t.Nodes)-len(t.Nodes) < margin {
		t.Nodes = slices.Grow(t.Nodes, len(t.Nodes)*(len(p.src)-read)/read*9/8)
	}
}

func (p *parser) declaration() Node {
	start, flags := p.Start, Flags(0)
	if p.name == kwImport || p.name == kwExport && p.peek().Kind == LBrace {
		return p.importOrExport()
	}
	if p.gotWord(kwExport) {
		flags |= Exported
	}
	decorators := p.decorators()
	flags |= p.flagIf(kwExport, Exported) | p.flagIf(kwThreadLocal, ThreadLocal) | p.functionModifiers()
	switch p.name {
	case kwFn:
		return p.function(start, flags, decorators, !p.outline)
	case kwExtern:
		return p.extern(start, flags)
	case kwLet:
		return p.let(start, flags, p.outline)
	case kwStruct:
		return p.typeDecl(start, flags, Struct)
	case kwEnum:
		return p.typeDecl(start, flags, Enum)
	case kwInterface:
		return p.typeDecl(start, flags, Interface)
	case kwType:
		return p.typeDecl(start, flags, Alias)
	case kwTest, kwBeforeAll, kwBeforeEach, kwAfterEach, kwAfterAll:
		return p.test(start, decorators)
	}
	if p.Kind == Word && slices.Contains([]string{"model", "prompt", "tool", "pipeline"}, p.Text()) {
		p.report(diagnostics.RemovedKeyword, p.span(), p.found()+" declarations are no longer part of Sailfin",
			"write a function that declares the `model` effect")
	}
	p.expected("a declaration", diagnostics.ExpectedDeclaration)
	return None
}

func (p *parser) functionModifiers() Flags {
	return p.flagIf(kwUnsafe, UnsafeFn) | p.flagIf(kwAsync, Async)
}

// Import = "import" "{" Spec,* "}" "from" String [";"]
// Export = "export" "{" Spec,* "}" [ "from" String ] ";"
func (p *parser) importOrExport() Node {
	start, d := p.Start, Data{Kind: Export}
	if p.name == kwImport {
		d.Kind = Import
	}
	p.advance()
	p.expect(LBrace, badDecl)
	d.A = p.commaList(RBrace, badDecl, func(p *parser) Node {
		spec := Data{Kind: Spec, A: p.ident(badDecl)}
		if p.gotWord(kwAs) {
			spec.B = p.ident(badDecl)
		}
		return p.finish(p.startOf(spec.A), spec)
	})
	switch from := p.gotWord(kwFrom); {
	case from && p.Kind == StringToken:
		d.B = p.plainString()
	case from:
		p.expected("a path in quotes", badDecl)
	case d.Kind == Import:
		p.expected("`from`", badDecl)
	}
	p.got(Semicolon)
	return p.finish(start, d)
}

// Decorator = "@" Id [ "(" ( [ Id ":" ] Expr ),* ")" ]
func (p *parser) decorators() Node {
	list := p.openList()
	for start := p.Start; p.got(At); start = p.Start {
		d := Data{Kind: Decorator, A: p.ident(badDecl)}
		if p.got(LParen) {
			d.B = p.commaList(RParen, badDecl, func(p *parser) Node {
				if p.Kind == Word && p.peek().Kind == Colon {
					return p.fieldInit()
				}
				return p.expression()
			})
		}
		p.push(p.finish(start, d))
	}
	return p.closeList(list)
}

// Fn = "fn" Id Sig Block
func (p *parser) function(start uint32, flags Flags, decorators Node, keepBody bool) Node {
	keyword := p.span()
	p.advance()
	d := Data{Kind: Fn, Flags: flags, A: p.ident(badDecl), D: decorators}
	d.B = p.signature()
	d.C = p.body(start, keyword, keepBody || p.t.Nodes[d.B].A != None)
	return p.finish(start, d)
}

// Sig = [ TParams ] "(" Param,* ")" ( [ "->" Type ] [ Effects ] | Effects "->" Type )
func (p *parser) signature() Node {
	start := p.Start
	d := Data{Kind: Signature, A: p.typeParams()}
	p.expect(LParen, badDecl)
	d.B = p.commaList(RParen, diagnostics.UnclosedParameters, (*parser).param)
	d.D = p.effects()
	if p.got(Arrow) {
		d.C = p.typeExpr()
	}
	if d.D == None {
		d.D = p.effects()
	}
	return p.finish(start, d)
}

// Param = [ "mut" ] Id [ ":" Type ] [ "=" Expr ]
func (p *parser) param() Node {
	start := p.Start
	d := Data{Kind: Param, Flags: p.flagIf(kwMut, Mutable)}
	d.A = p.ident(diagnostics.UnclosedParameters)
	if p.got(Colon) {
		d.B = p.typeExpr()
	}
	if p.got(Equals) {
		d.C = p.expression()
	}
	return p.finish(start, d)
}

// Effects = "!" "[" ( Id { "." Id } ),* "]"
func (p *parser) effects() Node {
	start := p.Start
	if !p.got(Not) {
		return None
	}
	p.expect(LBracket, badDecl)
	list := p.commaList(RBracket, badDecl, func(p *parser) Node {
		effect := p.ident(badDecl)
		for p.got(Dot) {
			dotted := p.t.NameText(effect) + "." + p.Text()
			p.expect(Word, badDecl)
			d := p.t.At(effect)
			d.A, d.End = Node(p.t.names.intern(dotted, hashText(dotted))), p.previous
			p.t.spacedName = p.t.spacedName || dotted != p.t.Text(effect)
		}
		return effect
	})
	return p.finish(start, Data{Kind: Effects, A: list})
}

// body parses or skips the block of a function, inside the extent found for it.
func (p *parser) body(declStart uint32, keyword diagnostics.Span, keep bool) Node {
	start := p.Start
	if p.Kind != LBrace {
		p.expected("`{`", badDecl)
		return p.finish(start, Data{Kind: Block, Flags: HasErrors})
	}
	if p.depth > 0 {
		return p.functionBlock()
	}
	end, whole := p.bodyEnd(declStart), p.src
	if !keep {
		p.seek(end)
		return p.finish(start, Data{Kind: Block, Flags: Skipped})
	}
	p.src = whole[:end]
	reported, errors := len(p.t.Diagnostics), p.errors
	block := p.functionBlock()
	if closer := p.previous; p.failed || p.Kind != EOF {
		// A syntax error further in is the better account of why the braces do not pair.
		explained := p.errors > errors+1 || p.errors > errors && !p.failed
		switch {
		case p.tooDeep: // the refusal is the whole account
		case p.failed:
			p.t.Diagnostics, p.failed = p.t.Diagnostics[:max(len(p.t.Diagnostics)-1, reported)], false
			p.reportUnless(explained, diagnostics.UnclosedBody, keyword, "this function's body has no closing `}`")
		default:
			p.reportUnless(explained, diagnostics.BadStatement, diagnostics.Span{Start: closer - 1, End: closer},
				"this `}` closes the function early, or a `{` is missing above it")
		}
		d := p.t.At(block)
		d.Flags, d.End = d.Flags|Broken|HasErrors, end
	}
	p.src = whole
	p.seek(end)
	return block
}

func (p *parser) reportUnless(quiet bool, code diagnostics.Code, span diagnostics.Span, message string) {
	if !quiet {
		p.report(code, span, message, "")
	}
}

func (p *parser) functionBlock() Node {
	errors := p.errors
	block := p.block()
	if p.errors > errors {
		p.t.At(block).Flags |= HasErrors
	}
	return block
}

// Extern = "extern" ( "fn" Id Sig | "var" Id ":" Type [ "=" Literal ] ) ";"
func (p *parser) extern(start uint32, flags Flags) Node {
	p.advance()
	d := Data{Kind: ExternFn, Flags: flags}
	switch {
	case p.gotWord(kwFn):
		d.A = p.ident(badDecl)
		d.B = p.signature()
	case p.gotWord(kwVar):
		d.Kind, d.A = ExternVar, p.ident(badDecl)
		p.expect(Colon, badDecl)
		d.B = p.typeExpr()
		if p.got(Equals) {
			d.C = p.expression()
		}
	default:
		p.expected("`fn` or `var`", badDecl)
		return None
	}
	p.terminator(badDecl)
	return p.finish(start, d)
}

// Test = ( "test" ( String | Id ) | Hook ) [ Effects ] Block
func (p *parser) test(start uint32, decorators Node) Node {
	keyword, d := p.span(), Data{Kind: Test, D: decorators}
	if !p.gotWord(kwTest) {
		d.Flags = Hook
	}
	if p.Kind == StringToken {
		d.A = p.plainString()
	} else {
		d.A = p.ident(badDecl)
	}
	sigStart := p.Start
	d.B = p.finish(sigStart, Data{Kind: Signature, D: p.effects()})
	d.C = p.body(start, keyword, !p.outline)
	return p.finish(start, d)
}
