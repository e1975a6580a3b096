package query

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// expected returns the type that an expression which starts at the cursor should have, or nil.
func (c *cursor) expected() *types.Type {
	tree, last := c.in.Tree, c.last()
	switch c.token(last).Kind {
	case syntax.LParen, syntax.Comma:
		if s := c.signature(); c.token(c.opener()).Kind == syntax.LParen && s != nil && s.Active < len(s.types) {
			return s.types[s.Active]
		}
	case syntax.Equals, syntax.Eq, syntax.NotEq:
		if let := c.nodeOpenedBy(last, syntax.Let); let != syntax.None {
			return c.in.TypeOf(tree.At(let).B)
		}
		return c.operandBefore(last).typ
	case syntax.Colon:
		if field := c.in.SymbolOf(tree.At(c.nodeOpenedBy(last, syntax.FieldInit)).A); field != nil {
			return field.Type()
		}
	case syntax.Word:
		if c.isWord(last, "if", "while", "assert") {
			return types.Bool
		} else if c.isWord(last, "return") {
			return c.result()
		}
	}
	return nil
}

func (c *cursor) result() *types.Type {
	for _, n := range slices.Backward(c.in.Tree.PathTo(c.token(c.last()).Start)) {
		if kind := c.in.Tree.Kind(n); (kind == syntax.Fn || kind == syntax.Lambda) && c.in.FunctionOf(n) != nil {
			return c.in.FunctionOf(n).Type.Elem
		}
	}
	return nil
}

// gives reports whether naming s, or calling it, makes a value of the wanted type.
func gives(s *types.Symbol, wanted *types.Type) bool {
	if s.IsType() || s.Kind == types.NamespaceSymbol {
		return s == wanted.Required().Symbol
	}
	t := typeOf(s)
	if t.Kind == types.Function && wanted.Kind != types.Function {
		t = t.Elem
	}
	return !t.IsBroken() && types.Identical(t.Required(), wanted.Required())
}
