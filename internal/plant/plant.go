// Package plant lists the mistakes that could be made in correct code, to measure how many the checker finds.
//
// Places are chosen by syntax. Types serve only to rule out an edit that would be legal, as on an
// `any`, so a place whose type the checker failed to find still counts against it.
package plant

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Mistake is one edit that makes a correct file wrong.
type Mistake struct {
	Kind string
	Edit diagnostics.Edit
	// Omission marks the removal of something that is missed on another line than the edit's.
	Omission bool
}

// Mistakes lists every mistake that can be planted in a checked module.
func Mistakes(info *check.Info) []Mistake {
	p := planter{info: info, Tree: info.Tree}
	p.parents = make([]syntax.Node, len(p.Nodes))
	var children []syntax.Node
	for _, decl := range p.Decls {
		p.Walk(decl, func(n syntax.Node) bool {
			children = p.AppendChildren(children[:0], n)
			for _, child := range children {
				p.parents[child] = n
			}
			p.visit(n)
			return true
		})
	}
	return p.mistakes
}

type planter struct {
	*syntax.Tree
	info     *check.Info
	parents  []syntax.Node
	mistakes []Mistake
}

func (p *planter) visit(n syntax.Node) {
	d := p.At(n)
	switch d.Kind {
	case syntax.Ident:
		p.misspell(n)
	case syntax.Call:
		p.miscall(n)
	case syntax.Let:
		if d.B != syntax.None {
			p.mistype("initialiser of the wrong type", d.C)
		}
	case syntax.Return:
		if function := p.enclosing(n, syntax.Fn, syntax.Lambda); p.At(p.At(function).B).C != syntax.None {
			p.mistype("result of the wrong type", d.A)
		}
	case syntax.Assign:
		if d.Op == syntax.Equals {
			p.mistype("assignment of the wrong type", d.B)
		}
	case syntax.If, syntax.While:
		p.replace("condition that is no boolean", p.Span(d.A), "1")
	case syntax.StructLit:
		p.misbuild(n)
	case syntax.ExprStmt:
		p.intrude(n)
	case syntax.ExternFn:
		if parameters := p.List(p.At(d.B).B); len(parameters) > 0 {
			p.replace("string in an extern", p.Span(p.At(parameters[0]).B), "string")
		}
	case syntax.Binary:
		p.replace("operand left out", p.Span(d.B), "/")
		p.omitCast(d)
	case syntax.Import:
		p.misimport(n)
	case syntax.Match:
		p.omitArm(n)
	case syntax.Fn:
		if effects := p.EffectList(d.B); effects != syntax.None && d.C != syntax.None && len(p.info.FunctionOf(n).Uses) > 0 {
			p.omit("effects left out", p.Span(effects), "")
		}
	}
}

func (p *planter) replace(kind string, span diagnostics.Span, text string) {
	p.mistakes = append(p.mistakes, Mistake{Kind: kind, Edit: diagnostics.Edit{Span: span, Text: text}})
}

func (p *planter) insert(kind string, at uint32, text string) {
	p.replace(kind, diagnostics.Span{Start: at, End: at}, text)
}

func (p *planter) omit(kind string, span diagnostics.Span, text string) {
	p.replace(kind, span, text)
	p.mistakes[len(p.mistakes)-1].Omission = true
}

// enclosing returns the nearest node of one of the kinds around n, or None.
func (p *planter) enclosing(n syntax.Node, kinds ...syntax.Kind) syntax.Node {
	for n = p.parents[n]; n != syntax.None && !slices.Contains(kinds, p.Kind(n)); {
		n = p.parents[n]
	}
	return n
}

// item is the span that takes item i out of a list with commas.
func (p *planter) item(items []syntax.Node, i int) diagnostics.Span {
	span := p.Span(items[i])
	if i > 0 {
		span.Start = p.At(items[i-1]).End
	} else if len(items) > 1 {
		span.End = p.At(items[1]).Start
	} else if rest := p.Source[span.End:]; strings.HasPrefix(rest, ",") {
		span.End++
	}
	return span
}

func isAny(t *types.Type) bool { return t != nil && t.Required().Kind == types.AnyKind }
