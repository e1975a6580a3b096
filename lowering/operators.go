package lowering

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

var binaryOps = [...]native.Op{
	syntax.Plus: native.OpAdd, syntax.Minus: native.OpSubtract, syntax.Star: native.OpMultiply,
	syntax.Slash: native.OpDivide, syntax.Percent: native.OpRemainder,
	syntax.Amp: native.OpAnd, syntax.Pipe: native.OpOr, syntax.Caret: native.OpXor,
	syntax.Shl: native.OpShiftLeft, syntax.Shr: native.OpShiftRight,
	syntax.Eq: native.OpEqual, syntax.NotEq: native.OpNotEqual, syntax.Less: native.OpLess,
	syntax.LessEq: native.OpLessEqual, syntax.Greater: native.OpGreater, syntax.GreaterEq: native.OpGreaterEqual,
}

func (l *Lowerer) unary(n syntax.Node, d *syntax.Data) value {
	t := l.info.TypeOf(n)
	switch {
	case d.Op == syntax.Star:
		return l.load(l.placeOf(n, reading))
	case d.Op == syntax.Amp && l.plan.HiddenFor(n) != 0:
		return value{Value: l.b.Address(l.keepPointee(l.expression(d.A), n)), t: t}
	case d.Op == syntax.Amp && l.tree.Kind(d.A) == syntax.Ident && l.info.SymbolOf(d.A).IsFunction():
		return value{Value: l.b.FunctionAddress(l.function(types.Func{Symbol: l.info.SymbolOf(d.A)})), t: t}
	case d.Op == syntax.Amp:
		return value{Value: l.addressOf(d.A), t: t}
	case d.Op == syntax.Not:
		return value{Value: l.b.Not(l.scalar(d.A)), t: t}
	}
	if c, isConstant := l.foldNegation(n, 0); isConstant {
		return l.emitConstant(c)
	}
	return value{Value: l.b.Negate(l.b.Convert(l.stored(t), l.scalar(d.A))), t: t}
}

// chain evaluates a run of binary operators from its left end, since a run has no limit on its length.
func (l *Lowerer) chain(n syntax.Node) value {
	base, keep := len(l.nodes), len(l.temporaries)
	for ; l.tree.Kind(n) == syntax.Binary && !ownership.IsConcat(l.info, n); n = l.tree.At(n).A {
		l.nodes = append(l.nodes, n)
	}
	var left value
	i := len(l.nodes) - 1
	if tested, ok := l.variantTest(l.nodes[i]); ok {
		left = tested
	} else {
		left = l.applyTo(l.operand(n), l.nodes[i], keep)
	}
	for ; i > base; i-- {
		l.releaseTemporaries(keep)
		left = l.convert(left, l.info.TargetOf(l.nodes[i]), l.nodes[i])
		left = l.applyTo(value{Value: l.borrow(left), t: left.t}, l.nodes[i-1], keep)
	}
	l.releaseTemporaries(keep)
	l.nodes = l.nodes[:base]
	return left
}

// applyTo evaluates the rest of a binary expression, given its left operand.
func (l *Lowerer) applyTo(left value, n syntax.Node, keep int) value {
	d := l.tree.At(n)
	if d.Op != syntax.AndAnd && d.Op != syntax.OrOr {
		return l.convert(l.operate(n, d.Op, left, l.operand(d.B)), l.info.TypeOf(n), n)
	}
	l.releaseTemporaries(keep)
	result, undecided := l.newMerge(native.Bool), left.Value
	if l.b.Store(result.slot, left.Value); d.Op == syntax.OrOr {
		undecided = l.b.Not(left.Value)
	}
	l.require(undecided, result.end)
	l.give(result, l.scalar(d.B))
	return value{Value: l.merged(result), t: types.Bool}
}

// variantTest lowers `e.variant == "Name"`, which is how much code tells variants apart, as a test of the tag.
func (l *Lowerer) variantTest(n syntax.Node) (value, bool) {
	d := l.tree.At(n)
	if d.Op != syntax.Eq && d.Op != syntax.NotEq || l.tree.Kind(d.A) != syntax.Member || l.tree.Kind(d.B) != syntax.StringLit ||
		l.info.AccessOf(d.A) != check.VariantNameAccess || l.info.TargetOf(l.tree.At(d.A).A).Kind != types.Enum {
		return value{}, false
	}
	enum, tag := l.inspect(l.tree.At(d.A).A), int64(-1)
	if variant := enum.t.Symbol.Member(l.tree.StringValue(d.B)); variant != nil {
		tag = int64(variant.Index)
	}
	l.at(n)
	return value{Value: l.b.Binary(binaryOps[d.Op], l.b.Tag(enum.address), l.b.Int(native.I32, tag)), t: types.Bool}, true
}

// operate applies a binary operator to two borrowed values.
func (l *Lowerer) operate(n syntax.Node, operator syntax.TokenKind, left, right value) value {
	l.at(n)
	switch {
	case operator.IsComparison() && isPlain(left.t) && isPlain(right.t):
		return value{Value: l.b.Binary(binaryOps[operator], left.Value, right.Value), t: types.Bool}
	case operator == syntax.Eq:
		return value{Value: l.equal(n, left, right), t: types.Bool}
	case operator == syntax.NotEq:
		return value{Value: l.b.Not(l.equal(n, left, right)), t: types.Bool}
	case operator.IsComparison():
		return value{Value: l.b.Binary(binaryOps[operator], left.Value, right.Value), t: types.Bool}
	case left.t.Kind == types.Pointer && right.t.Kind == types.Pointer:
		bytes := l.b.Binary(native.OpSubtract, l.b.Convert(native.I64, left.Value), l.b.Convert(native.I64, right.Value))
		return value{Value: l.b.Binary(native.OpDivide, bytes, l.b.SizeOf(l.pointee(left.t))), t: types.Int}
	case right.t.Kind == types.Pointer:
		left, right = right, left
		fallthrough
	case left.t.Kind == types.Pointer:
		count := l.b.Convert(native.I64, right.Value)
		if operator == syntax.Minus {
			count = l.b.Negate(count)
		}
		return value{Value: l.b.Offset(left.Value, count, l.pointee(left.t)), t: left.t}
	case left.t.Kind == types.StringKind: // `+=` on an `any` or a union
		return owned(l.b.Concat(native.Heap, left.Value, right.Value), types.String)
	case !left.t.IsNumber() && left.t.Kind != types.BoolKind:
		l.fail(n, "`%s` on %s", operator, left.t)
	}
	return value{Value: l.b.Binary(binaryOps[operator], left.Value, l.b.Convert(l.stored(left.t), right.Value)), t: left.t}
}

func (l *Lowerer) equal(n syntax.Node, left, right value) native.Value {
	switch {
	case right.t.Kind == types.NullKind:
		return l.isNull(left)
	case left.t.Kind == types.NullKind:
		return l.isNull(right)
	}
	switch left.t.Kind {
	case types.VoidKind:
		return l.b.Int(native.Bool, 1)
	case types.Enum:
		return l.b.Binary(native.OpEqual, l.b.Tag(l.b.AddressOf(left.Value)), l.b.Tag(l.b.AddressOf(right.Value)))
	case types.Struct:
		if l.isFields(left) || l.isFields(right) { // a copy is no other struct
			return l.b.Int(native.Bool, 0)
		}
	case types.AnyKind, types.Union:
		boxed := func(v value) native.Value { return l.borrow(l.convert(v, types.Any, syntax.None)) }
		return l.b.CallHelper(native.HelperAnyEqual, 0, boxed(left), boxed(right))
	case types.Optional:
		return l.equalOptionals(n, left, right)
	}
	return l.b.Binary(native.OpEqual, left.Value, right.Value)
}

func (l *Lowerer) equalOptionals(n syntax.Node, left, right value) native.Value {
	result, leftNull, rightNull := l.newMerge(native.Bool), l.b.IsNull(left.Value), l.b.IsNull(right.Value)
	l.b.Store(result.slot, l.b.Binary(native.OpAnd, leftNull, rightNull))
	l.require(l.b.Not(l.b.Binary(native.OpOr, leftNull, rightNull)), result.end)
	l.give(result, l.equal(n, l.unwrap(left), l.unwrap(right)))
	return l.merged(result)
}

func (l *Lowerer) isNull(v value) native.Value {
	switch {
	case v.t.Kind == types.Union:
		return l.hasTag(place{address: l.b.AddressOf(v.Value)}, slices.IndexFunc(v.t.Args, isNullType))
	case isNullType(v.t):
		return l.b.Int(native.Bool, 1)
	case l.b.IsNullable(l.b.TypeOf(v.Value)):
		return l.b.IsNull(v.Value)
	}
	return l.b.Int(native.Bool, 0)
}

// isPlain reports whether t is a boolean, a number or a string.
func isPlain(t *types.Type) bool { return types.BoolKind <= t.Kind && t.Kind <= types.StringKind }

func isNullType(t *types.Type) bool { return t.Kind == types.NullKind }
