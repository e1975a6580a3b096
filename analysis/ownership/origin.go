package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// An origin says where the value of an expression comes from, and so what keeps it alive.
type origin struct {
	// root is the binding from which the value was reached. With none it is static, global, captured or fresh.
	root BindingID
	// places lie on the path from the root to the value.
	places places
	// holder declares the variable whose very object the value is, or lies in. That escapes if the value does.
	holder syntax.Node
	// name is the root's identifier, if the value is all that the root holds.
	name syntax.Node
	// site makes a string, array or closure that would need no count if it did not escape.
	site syntax.Node
	// callee is the function of this module that gave the struct.
	callee syntax.Node
	// container is the reference or array that a field or element lies in.
	container operand

	fresh     bool // it belongs to a temporary, so no binding can borrow it
	static    bool
	built     bool // a new struct that nothing refers to
	copied    bool // a struct that the language copies when it is read
	ownerless bool // a reference that may have no owner
}

// An operand is a borrowed value that has been evaluated, and is not yet used.
type operand struct {
	node   syntax.Node
	root   BindingID
	places places
	since  uint32 // the number of events before it
}

func (p *Planner) operandOf(n syntax.Node, value origin) operand {
	return operand{node: n, root: value.root, places: value.places, since: uint32(len(p.events))}
}

// inside returns the origin of a t that is stored at a place in another value. A struct there is read as a copy.
func inside(outer origin, where places, t *types.Type) origin {
	return origin{root: outer.root, places: outer.places | where, fresh: outer.fresh, copied: t.Kind == types.Struct}
}

// lookAt records that a value is read and at once finished with.
func (p *Planner) lookAt(value origin) {
	if value.root != 0 {
		p.emit(event{kind: borrow, binding: value.root, node: value.name})
	}
}

func (p *Planner) glance(n syntax.Node) { p.lookAt(p.value(n)) }

// takeFrom records that a value is wanted as owned: by the given binding, if that turns out to own its values.
func (p *Planner) takeFrom(value origin, asFields bool, by BindingID) {
	switch {
	case value.name == syntax.None:
		p.lookAt(value)
	case asFields:
		p.emit(event{kind: takeFields, binding: value.root, node: value.name, target: uint32(by)})
	default:
		p.emit(event{kind: take, binding: value.root, node: value.name, target: uint32(by)})
	}
}

// keep records that a value is owned by something that outlives the expression.
func (p *Planner) keep(value origin, why Reason) {
	if p.takeFrom(value, value.copied, 0); !value.copied {
		p.escape(value.holder, why)
	}
}

func (p *Planner) own(n syntax.Node, why Reason) origin {
	value := p.value(n)
	p.keep(value, why)
	return value
}

// store is own for a field, element or payload, which takes a copy of a struct.
func (p *Planner) store(n syntax.Node, why Reason) {
	value := p.value(n)
	value.copied = p.targetOf(n).Kind == types.Struct
	p.keep(value, why)
}

// lend keeps a value borrowed until endOperands.
func (p *Planner) lend(n syntax.Node, value origin) {
	p.lookAt(value)
	if value.copied {
		value.places |= p.placesIn(p.targetOf(n))
	}
	p.await(p.operandOf(n, value))
}

func (p *Planner) await(o operand) {
	if o.root != 0 || o.places != 0 {
		p.operands = append(p.operands, o)
	}
}

func (p *Planner) endOperands(keep int) {
	for _, o := range p.operands[keep:] {
		p.endOperand(o)
	}
	p.operands = p.operands[:keep]
}

func (p *Planner) endOperand(o operand) {
	p.emit(event{kind: endOperand, node: o.node, binding: o.root, places: o.places, target: o.since})
}

func (p *Planner) overwrite(written places, at syntax.Node) {
	if written != 0 {
		p.current.overwrites |= written
		p.emit(event{kind: overwrite, places: written, node: at})
		p.lastChange = uint32(len(p.events))
	}
}

func orInvalid(t *types.Type) *types.Type {
	if t == nil {
		return types.Invalid
	}
	return t
}

func (p *Planner) typeOf(n syntax.Node) *types.Type   { return orInvalid(p.info.TypeOf(n)) }
func (p *Planner) targetOf(n syntax.Node) *types.Type { return orInvalid(p.info.TargetOf(n)) }

// value walks an expression, and its implicit conversion.
func (p *Planner) value(n syntax.Node) origin {
	if n == syntax.None {
		return origin{}
	}
	value, from, to := p.read(n), p.typeOf(n), p.targetOf(n)
	if from != to {
		value = p.convert(value, from, to, n)
	}
	if !IsCounted(to) && value.root != 0 {
		p.lookAt(value)
		value.root, value.name, value.holder, value.places = 0, syntax.None, syntax.None, 0
	}
	return value
}

// convert follows a conversion. Only wrapping and unwrapping can leave a value borrowed.
func (p *Planner) convert(value origin, from, to *types.Type, n syntax.Node) origin {
	if from.IsBroken() || to.IsBroken() {
		p.lookAt(value)
		return origin{fresh: true}
	}
	conversion := check.ConversionOf(from, to)
	if conversion == check.Same {
		return value
	}
	value.site, value.callee = syntax.None, syntax.None
	switch conversion {
	case check.FromNull:
		return origin{static: to.Kind != types.Struct, fresh: to.Kind == types.Struct}
	case check.Wrap:
		if value = p.convert(value, from, to.Elem, n); !value.copied && to.Elem.Kind != types.Enum {
			return value
		}
	case check.Unwrap:
		value.container = operand{}
		if from.Elem.Kind == types.Enum {
			p.lookAt(value)
			value = inside(value, 0, from.Elem)
		}
		return p.convert(value, from.Elem, to, n)
	case check.Dereference:
		return origin{ownerless: true, places: value.places}
	case check.StringBytes, check.AddressOf:
		p.pointInto(value, from, n)
		return origin{}
	case check.Rewrap:
		if to.Kind == types.Pointer {
			return p.convert(value, from.Elem, to, n)
		}
	case check.ToText:
		p.lookAt(value)
		return origin{fresh: true, site: n}
	case check.VariantNumber, check.FromAny, check.FromUnion, check.FromInterface:
		p.lookAt(value)
		return origin{fresh: true}
	}
	p.keep(value, Reason{Cause: converted, At: n})
	return origin{fresh: true}
}

// pointInto keeps what a raw pointer points into alive to the end of the block.
func (p *Planner) pointInto(value origin, t *types.Type, n syntax.Node) {
	switch {
	case value.static:
	case t.Kind == types.Struct && !value.fresh || t.Kind == types.Enum:
		if p.lookAt(value); value.root != 0 {
			facts := &p.facts[value.root]
			facts.pinned, facts.aliased = true, true
		}
	default:
		if t.Kind == types.Array { // the runtime's functions take arrays this way, and may count them
			p.escape(value.holder, Reason{Cause: converted, At: n})
		}
		value.name, value.site = syntax.None, syntax.None
		p.mark(n, shared)
		p.bind(nil, n, t, value, n)
	}
}
