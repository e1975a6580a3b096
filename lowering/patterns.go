package lowering

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A capture is a name that a pattern binds, once the whole of it has matched.
type capture struct {
	symbol *types.Symbol
	from   place
}

func (l *Lowerer) match(n syntax.Node, d *syntax.Data) {
	v, subject := l.viewed(d.A), l.plan.HiddenFor(n)
	outer, end := len(l.cleanups), l.b.NewBlock()
	l.declare(subject, v)
	var captures []capture
	for _, armNode := range l.tree.List(d.B) {
		arm, next, keep := l.tree.At(armNode), l.b.NewBlock(), len(l.cleanups)
		l.at(arm.A)
		captures = l.pattern(arm.A, l.variables[subject], next, captures[:0])
		for _, c := range captures {
			l.declare(l.plan.BindingOf(c.symbol), l.convert(l.view(c.from), c.symbol.Type(), c.symbol.Node))
		}
		if arm.B != syntax.None {
			l.conditionOrLeave(arm.B, keep, next)
		}
		if l.tree.Kind(arm.C) == syntax.Block {
			l.statements(arm.C)
		} else {
			l.statement(arm.C)
		}
		l.closeScope(keep, armNode)
		l.continueAt(end, next)
	}
	l.b.Start(end)
	l.closeScope(outer, n)
}

// pattern carries on if the value at a place matches, and otherwise goes to a block. It appends the names to bind.
func (l *Lowerer) pattern(n syntax.Node, p place, otherwise native.Block, captures []capture) []capture {
	d := l.tree.At(n)
	switch d.Kind {
	case syntax.WildcardPattern:
		return captures
	case syntax.NullLit:
		l.require(l.isNull(l.load(p)), otherwise)
		return captures
	case syntax.PathPattern:
	default:
		literal := l.read(n)
		wanted := literal.t
		if p.t.Required().IsNumber() {
			wanted = p.t.Required()
		}
		found := l.load(l.narrow(p, wanted, otherwise))
		l.require(l.operate(n, syntax.Eq, found, l.convert(literal, found.t, n)).Value, otherwise)
		return captures
	}
	symbol := l.info.SymbolOf(n)
	if symbol.IsLocal() {
		return append(captures, capture{symbol, p})
	}
	p = l.test(p, l.info.TypeOf(n), symbol, otherwise)
	for _, fieldNode := range l.tree.List(d.B) {
		field := l.tree.At(fieldNode)
		index, _ := ownership.FieldOfPattern(p.t, symbol, l.tree.NameText(field.A))
		var part place
		if symbol.Kind == types.VariantSymbol {
			part = l.payload(p, int(symbol.Index), index)
		} else {
			part = l.field(p, index)
			part.copied = true
		}
		if field.B != syntax.None {
			captures = l.pattern(field.B, part, otherwise, captures)
		} else {
			captures = append(captures, capture{l.info.SymbolOf(field.A), part})
		}
	}
	return captures
}

// test is narrow, and also requires the variant if the symbol is one.
func (l *Lowerer) test(p place, t *types.Type, symbol *types.Symbol, otherwise native.Block) place {
	if p = l.narrow(p, t, otherwise); symbol != nil && symbol.Kind == types.VariantSymbol {
		l.require(l.hasTag(p, int(symbol.Index)), otherwise)
	}
	return p
}

// narrow returns the place of the t that an optional, union, interface or `any` holds.
// If it holds none, control goes to a block.
func (l *Lowerer) narrow(p place, t *types.Type, otherwise native.Block) place {
	switch {
	case p.holdsReference:
		return l.narrow(l.referent(l.loadContent(p)), t, otherwise)
	case types.Identical(p.t, t) || p.t.IsNumber() && p.t.Kind == t.Kind:
		return p
	case p.t.Kind == types.Optional:
		v := l.loadContent(p).Value
		if l.require(l.b.Not(l.b.IsNull(v)), otherwise); p.t.Elem.Kind == types.Struct || p.t.Elem.Kind == types.Enum {
			return l.narrow(l.referent(value{Value: l.b.Unwrap(v), t: p.t.Elem}), t, otherwise)
		}
		return l.narrow(place{address: l.b.AddressOf(l.b.Unwrap(v)), t: p.t.Elem}, t, otherwise)
	case p.t.Kind == types.Union && t.Kind == types.Interface:
		var cases []native.Case
		matches := l.b.NewBlock()
		for i, member := range p.t.Args {
			if types.Identical(member, t) || member.Kind == types.Struct && hasMethodsOf(member, t) {
				cases = append(cases, native.Case{Value: int32(i), To: matches})
			}
		}
		l.b.Switch(l.b.Tag(p.address), cases, otherwise)
		l.b.Start(matches)
		return p
	case p.t.Kind == types.Union:
		if member := check.UnionMember(t, p.t); member >= 0 && p.t.Args[member].Kind == t.Kind {
			l.require(l.hasTag(p, member), otherwise)
			return l.payload(p, member, 0)
		}
	case p.t.Kind == types.Interface && t.Kind == types.Struct:
		v := l.loadContent(p).Value
		l.require(l.b.Is(v, l.passed(t)), otherwise)
		return l.referent(value{Value: l.b.InterfaceRef(l.stored(t), v), t: t})
	case p.t.Kind == types.AnyKind:
		v := l.loadContent(p).Value
		l.require(l.b.Is(v, l.passed(t)), otherwise)
		inner := l.b.Unbox(l.passed(t), v)
		if l.b.Release(inner); t.Kind == types.Struct { // the `any` still holds it
			return l.referent(value{Value: inner, t: t})
		}
		return place{address: l.b.AddressOf(inner), t: t}
	case check.ConversionOf(p.t, t) == check.Same || p.t.Kind == types.Struct && t.Kind == types.Interface && hasMethodsOf(p.t, t):
		return p
	}
	l.b.Jump(otherwise)
	return place{address: l.b.Slot(l.stored(t), ""), t: t}
}

// is lowers `x is T` and `x is Variant`.
func (l *Lowerer) is(n syntax.Node, d *syntax.Data) value {
	keep := len(l.temporaries)
	var p place
	if l.info.TargetOf(d.A).Kind == types.Struct {
		v := l.asStored(l.operand(d.A))
		p = place{address: l.b.AddressOf(v.Value), t: v.t}
	} else {
		p = l.inspect(d.A)
	}
	l.at(n)
	t, symbol := l.info.TypeOf(d.B), l.info.SymbolOf(n)
	result, otherwise := l.newMerge(native.Bool), l.b.NewBlock()
	if t.Kind == types.NullKind {
		l.require(l.isNull(l.load(p)), otherwise)
	} else {
		l.test(p, t, symbol, otherwise)
	}
	l.give(result, l.b.Int(native.Bool, 1))
	l.b.Start(otherwise)
	l.give(result, l.b.Int(native.Bool, 0))
	answer := l.merged(result)
	l.releaseTemporaries(keep)
	return value{Value: answer, t: types.Bool}
}

func hasMethodsOf(structType, interfaceType *types.Type) bool {
	return !slices.ContainsFunc(interfaceType.Symbol.Methods(), func(method *types.Symbol) bool {
		return structType.Implementation(method).Symbol == nil
	})
}
