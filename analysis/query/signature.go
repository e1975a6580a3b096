package query

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Signature describes the call that the cursor is in.
type Signature struct {
	Label string
	// Parameters are spans of Label, less any receiver.
	Parameters []Span
	Active     int
	Doc        string

	types []*types.Type // of Parameters
}

// SignatureAt returns the signature of the innermost call around offset, or nil.
func SignatureAt(in *check.Info, offset uint32) *Signature {
	return newCursor(in, offset).signature()
}

func (c *cursor) signature() *Signature {
	if c.within.Kind == syntax.Comment {
		return nil
	}
	for _, open := range slices.Backward(c.open) {
		if c.tokens[open.token].Kind == syntax.LBrace && c.nodeOpenedBy(open.token, syntax.StructLit) == syntax.None {
			return nil
		}
		if c.tokens[open.token].Kind != syntax.LParen || c.isWord(open.token-2, "fn") {
			continue
		}
		if signature := c.signatureOf(open.token); signature != nil {
			signature.Active = open.commas
			return signature
		}
	}
	return nil
}

func (c *cursor) signatureOf(parenthesis int) *Signature {
	callee, name := c.operandBefore(parenthesis), c.token(parenthesis-1)
	bound := false
	if c.token(parenthesis-2).Kind == syntax.Dot {
		for _, m := range membersOf(c.in.Module.Env(), c.operandBefore(parenthesis-2)) {
			if m.name == c.text(name) {
				callee, bound = m.operand, m.bound
			}
		}
	}
	if n := c.nodeOpenedBy(parenthesis, syntax.Call); n != syntax.None {
		if call := c.in.CallOf(n); call != nil && call.Func.Symbol != nil {
			callee, bound = operandOf(call.Func.Symbol), call.Receiver != syntax.None
		}
	}
	if callee.typ != nil && callee.typ.IsCodePointer() {
		callee.typ = callee.typ.Elem
	}
	if callee.typ == nil || callee.typ.Required().Kind != types.Function {
		return nil
	}
	signature, texts := &Signature{Label: callee.typ.Required().String()}, parameterTexts(callee)
	if s := callee.symbol; s != nil && s.IsFunction() {
		signature.Label, signature.Doc = s.Header(), docOf(s)
	}
	from := strings.IndexByte(signature.Label, '(')
	for i, text := range texts {
		start := from + max(strings.Index(signature.Label[from:], text), 0)
		if from = start + len(text); i > 0 || !bound {
			signature.Parameters = append(signature.Parameters, Span{Start: uint32(start), End: uint32(from)})
			signature.types = append(signature.types, callee.typ.Required().Args[i])
		}
	}
	return signature
}

func parameterTexts(callee operand) (texts []string) {
	for i, t := range callee.typ.Required().Args {
		if s := callee.symbol; s != nil && s.IsFunction() {
			texts = append(texts, s.ParamText(i))
		} else {
			texts = append(texts, t.String())
		}
	}
	return texts
}

func parameterName(function *types.Symbol, i int) string {
	tree := function.Tree()
	return tree.NameText(tree.At(function.Params()[i]).A)
}
