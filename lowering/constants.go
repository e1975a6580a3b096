package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A constant is a number, boolean, address, string or null that is known before the program runs.
type constant struct {
	t       *types.Type
	integer int64
	float   float64
	text    string
}

// foldingDepth bounds the expressions that are folded. A deeper one is computed at start-up.
const foldingDepth = 64

func (l *Lowerer) literal(n syntax.Node) constant {
	c := constant{t: l.info.TypeOf(n)}
	switch kind := l.tree.Kind(n); {
	case kind == syntax.StringLit:
		c.t, c.text = types.String, l.tree.StringValue(n)
	case kind == syntax.BoolLit && l.tree.BoolValue(n):
		c.integer = 1
	case c.t.Kind == types.FloatKind:
		c.float = l.tree.FloatValue(n)
	case kind == syntax.IntLit:
		c.integer = int64(l.tree.IntValue(n))
	}
	return c
}

func (l *Lowerer) emitConstant(c constant) value {
	var v native.Value
	switch c.t.Kind {
	case types.StringKind:
		v = l.b.String(c.text)
	case types.FloatKind:
		v = l.b.Float(l.stored(c.t), c.float)
	case types.IntKind, types.BoolKind, types.Pointer:
		v = l.b.Int(l.stored(c.t), c.integer)
	default:
		v = l.b.Zero(l.passed(c.t))
	}
	return value{Value: v, t: c.t}
}

// constantOf returns the value of a global that always has it. Another module's summary does not say whether that
// module assigns to its globals, so only the runtime, which never assigns to a plain `let`, is taken at its word.
func (l *Lowerer) constantOf(global *types.Symbol) (constant, bool) {
	c, known := l.constants[global]
	if known || global.Kind != types.GlobalSymbol || global.Module.Role != types.EmbeddedRuntime || global.Has(types.Mutable) {
		return c, known
	}
	outline, sign := global.Tree(), int64(1)
	n := outline.At(global.Node).C
	if d := outline.At(n); d.Kind == syntax.Unary && d.Op == syntax.Minus {
		n, sign = d.A, -1
	}
	if outline.Kind(n) != syntax.IntLit {
		return c, false
	}
	return constant{t: types.Int, integer: sign * int64(outline.IntValue(n))}.as(check.GlobalType(global))
}

// fold works out a global's value, if it is made of literals and earlier constants.
func (l *Lowerer) fold(n syntax.Node, depth int) (c constant, ok bool) {
	switch d := l.tree.At(n); {
	case depth > foldingDepth:
	case syntax.IntLit <= d.Kind && d.Kind <= syntax.NullLit:
		c, ok = l.literal(n), true
	case d.Kind == syntax.Ident:
		c, ok = l.constantOf(l.info.SymbolOf(n))
	case d.Kind == syntax.Paren || d.Kind == syntax.Cast:
		if c, ok = l.fold(d.A, depth+1); ok {
			c, ok = c.as(l.info.TypeOf(n))
		}
	case d.Kind == syntax.Unary && d.Op == syntax.Minus:
		c, ok = l.foldNegation(n, depth)
	case d.Kind == syntax.Binary:
		c, ok = l.foldBinary(d, depth)
	}
	if !ok {
		return c, false
	}
	return c.as(l.info.TargetOf(n))
}

func (l *Lowerer) foldNegation(n syntax.Node, depth int) (constant, bool) {
	operand := l.tree.At(n).A
	if kind := l.tree.Kind(operand); depth == 0 && kind != syntax.IntLit && kind != syntax.FloatLit {
		return constant{}, false
	}
	c, ok := l.fold(operand, depth+1)
	if !ok {
		return c, false
	}
	c.integer, c.float = -c.integer, -c.float
	return c.as(l.info.TypeOf(n))
}

func (l *Lowerer) foldBinary(d *syntax.Data, depth int) (constant, bool) {
	left, leftKnown := l.fold(d.A, depth+1)
	right, rightKnown := l.fold(d.B, depth+1)
	if !leftKnown || !rightKnown || left.t.Kind != types.IntKind || right.t.Kind != types.IntKind {
		return constant{}, false
	}
	switch d.Op {
	case syntax.Plus:
		left.integer += right.integer
	case syntax.Minus:
		left.integer -= right.integer
	case syntax.Star:
		left.integer *= right.integer
	case syntax.Amp:
		left.integer &= right.integer
	case syntax.Pipe:
		left.integer |= right.integer
	case syntax.Shl:
		left.integer <<= right.integer & int64(left.t.Bits-1)
	default:
		return constant{}, false
	}
	return left.as(left.t)
}

// as converts a constant, if that needs no code.
func (c constant) as(t *types.Type) (constant, bool) {
	from := c.t
	isWord := func(t *types.Type) bool { return t.Kind == types.IntKind || t.Kind == types.Pointer }
	switch c.t = t; {
	case isWord(from) && t.Kind == types.IntKind:
		if unused := 64 - t.Bits; t.Signed {
			c.integer = c.integer << unused >> unused
		} else {
			c.integer = int64(uint64(c.integer) << unused >> unused)
		}
		return c, true
	case from.Kind == types.NullKind:
		return c, t.Kind == types.Pointer || t.Kind == types.Optional || t.Kind == types.AnyKind
	}
	return c, isWord(from) && t.Kind == types.Pointer || types.Identical(from, t)
}
