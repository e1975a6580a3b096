package plant

import (
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// typo is a slip that no real name ends with.
const typo = "Q"

// misspell changes a name where it is used.
func (p *planter) misspell(n syntax.Node) {
	parent := p.parents[n]
	d := p.At(parent)
	isCallee := func(n syntax.Node) bool { return p.Kind(p.parents[n]) == syntax.Call && p.At(p.parents[n]).A == n }
	kind := ""
	switch {
	case d.Kind == syntax.NamedType:
		if p.Kind(p.parents[parent]) != syntax.PointerType { // Behind a pointer, any name is an opaque type.
			kind = "misspelt type"
		}
	case d.Kind == syntax.Member && d.B == n:
		if isAny(p.info.TypeOf(d.A)) || p.Text(d.A) == types.RuntimeNamespace {
			return
		}
		if kind = "misspelt field or variant"; isCallee(parent) {
			kind = "misspelt method"
		}
	case isCallee(n):
		kind = "misspelt function"
	case d.Kind == syntax.FieldInit && d.A == n:
	case d.Kind.IsExpression() && p.enclosing(n, syntax.Template) != syntax.None:
		kind = "misspelt name in a string"
	case d.Kind.IsExpression() || d.Kind == syntax.FieldInit || d.Kind == syntax.Return || d.Kind == syntax.Let && d.C == n:
		kind = "misspelt variable"
	}
	if kind != "" {
		p.insert(kind, p.At(n).End, typo)
	}
}

// mistype replaces a value with a literal that cannot stand for it.
func (p *planter) mistype(kind string, value syntax.Node) {
	if value == syntax.None {
		return
	}
	switch t := p.info.TargetOf(value); {
	case isAny(t) || t != nil && (t.Kind == types.Union || t.IsGeneric()):
	case t != nil && (t.Required().Kind == types.StringKind || t.Kind == types.Pointer):
		p.replace(kind, p.Span(value), "1.5")
	default:
		p.replace(kind, p.Span(value), `"text"`)
	}
}

func (p *planter) miscall(n syntax.Node) {
	call, arguments := p.info.CallOf(n), p.List(p.At(n).C)
	if call == nil || call.Type == nil || call.Kind == check.DynamicCall || call.Kind == check.ExternalCall || len(arguments) == 0 ||
		p.enclosing(n, syntax.Template) != syntax.None { // A hole can hold no quotes.
		return
	}
	given, required, callee := len(arguments), len(call.Type.Args), call.Func.Symbol
	if call.Receiver != syntax.None {
		given++
	}
	if callee != nil && callee.IsFunction() {
		required = callee.RequiredParams()
	}
	last := len(arguments) - 1
	if given == len(call.Type.Args) {
		p.insert("extra argument", p.At(arguments[last]).End, ", 0")
	}
	if given == required {
		p.omitOnItsLine("argument left out", n, p.item(arguments, last))
	}
	if callee == nil || !callee.Has(types.Generic|types.Prints) {
		p.mistype("argument of the wrong type", arguments[last])
	}
}

// omitOnItsLine removes a part of n, if that is on the line where n starts and will be blamed.
func (p *planter) omitOnItsLine(kind string, n syntax.Node, part diagnostics.Span) {
	if !strings.ContainsAny(p.Source[p.At(n).Start:part.Start], "\r\n") {
		p.replace(kind, part, "")
	}
}

func (p *planter) misbuild(n syntax.Node) {
	fields, built := p.List(p.At(n).C), p.info.SymbolOf(n)
	if len(fields) == 0 || isAny(p.info.TypeOf(n)) {
		return
	}
	if built == nil || !built.Has(types.Generic) && (built.Owner == nil || !built.Owner.Has(types.Generic)) {
		p.mistype("field of the wrong type", p.At(fields[len(fields)-1]).B)
	}
	if built != nil && built.Kind == types.StructSymbol { // A variant may leave fields out.
		p.omitOnItsLine("field left out", n, p.item(fields, 0))
	}
}

// intrude puts a statement that does not belong before n, or takes away its semicolon.
func (p *planter) intrude(n syntax.Node) {
	d := p.At(n)
	if p.Kind(p.parents[n]) != syntax.Block {
		return
	}
	if around := p.enclosing(n, syntax.Loop, syntax.While, syntax.For, syntax.Fn, syntax.Lambda, syntax.Test); p.Kind(around) == syntax.Fn {
		p.insert("`break` outside a loop", d.Start, "break; ")
	}
	if function := p.enclosing(n, syntax.Fn, syntax.Test); function != syntax.None && !types.EffectsOf(p.Tree, p.EffectList(p.At(function).B)).Covers("io.console") {
		p.insert("undeclared effect", d.Start, `print("here"); `)
	}
	if siblings := p.List(p.At(p.parents[n]).A); n != siblings[len(siblings)-1] && p.Source[d.End-1] == ';' {
		p.replace("semicolon left out", diagnostics.Span{Start: d.End - 1, End: d.End}, "")
	}
}

func (p *planter) misimport(n syntax.Node) {
	specs := p.List(p.At(n).A)
	for i, spec := range specs {
		if d := p.At(spec); d.B == syntax.None {
			p.insert("misspelt import", d.End, typo+" as "+p.NameText(d.A))
			p.omit("import left out", p.item(specs, i), "")
		}
	}
}

func (p *planter) omitArm(n syntax.Node) {
	if arms := p.List(p.At(n).B); len(arms) > 1 {
		p.omit("arm left out", p.item(arms, 0), "")
	}
}

func (p *planter) omitCast(binary *syntax.Data) {
	for _, operand := range []syntax.Node{binary.A, binary.B} {
		if cast := p.Unparen(operand); p.Kind(cast) == syntax.Cast && p.info.TypeOf(cast) != nil && p.info.TypeOf(cast).Kind == types.FloatKind {
			p.omit("cast left out", p.Span(cast), p.Text(p.At(cast).A))
		}
	}
}
