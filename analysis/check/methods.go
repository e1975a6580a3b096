package check

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// memberCall checks a call whose callee has a dot.
func (c *Checker) memberCall(n syntax.Node, d *syntax.Data, want *types.Type) *types.Type {
	callee, arguments := c.tree.At(d.A), c.tree.List(d.C)
	c.info.fact(d.A).typ = types.Invalid
	if c.namesRuntime(callee.A) {
		return c.runtimeCall(n, c.tree.NameText(callee.B), want)
	}
	if q, ok := c.qualifier(callee.A); ok {
		return c.qualifiedCall(n, d, q, want)
	}
	isPush := c.tree.Name(callee.B) == syntax.NamePush && len(arguments) == 1
	if s := c.openArray(callee.A); s != nil && isPush {
		return c.firstPush(n, s, callee.A, arguments[0])
	}
	t := c.operand(callee)
	if t.Kind == types.Pointer && t.Elem.Kind == types.Struct && t.Elem.Symbol.Member(c.tree.NameText(callee.B)) != nil &&
		t.Elem.Symbol.Member(c.tree.NameText(callee.B)).Kind == types.MethodSymbol {
		t = t.Elem
		c.setTarget(callee.A, t)
	}
	switch t.Kind {
	case types.Struct, types.Interface:
		return c.methodCall(n, d, t, want)
	case types.Parameter:
		for _, bound := range t.Symbol.Bounds() {
			if method := bound.Symbol.Member(c.tree.NameText(callee.B)); method != nil && method.Has(types.HasReceiver) {
				return c.callFunction(n, Call{Kind: InterfaceCall, Func: types.Func{Symbol: method}, Type: bound.InterfaceMethod(method, t), Receiver: callee.A}, want)
			}
		}
		return c.badCall(arguments)
	case types.Array:
		if isPush {
			return c.push(n, callee.A, arguments[0], c.valueOf(arguments[0], t.Elem))
		}
		fallthrough
	case types.StringKind, types.IntKind, types.FloatKind, types.BoolKind:
		return c.primitiveCall(n, d, t, want)
	}
	return c.callValue(n, d, c.memberOf(d.A, t, nil))
}

// namesRuntime recognises the `runtime` of `runtime.x`, which a prelude may declare as a placeholder.
func (c *Checker) namesRuntime(n syntax.Node) bool {
	if c.tree.Kind(n) != syntax.Ident || c.tree.NameText(n) != types.RuntimeNamespace {
		return false
	}
	s := c.lookup(n)
	return s == nil || s.Kind == types.ExternVarSymbol && s.Module.Role == types.OwnRuntime
}

func (c *Checker) runtimeCall(n syntax.Node, name string, want *types.Type) *types.Type {
	if c.module.Role == types.OwnRuntime {
		return c.externalCall(n, name, want)
	}
	if s := c.module.Env().Lookup(name, types.ValueNames, c.observer()); s != nil && s.IsFunction() {
		return c.callFunction(n, Call{Kind: StaticCall, Func: types.Func{Symbol: s}}, want)
	}
	c.unknownBuiltin(n)
	return c.externalCall(n, name, want)
}

func (c *Checker) qualifiedCall(n syntax.Node, d *syntax.Data, q qualifier, want *types.Type) *types.Type {
	name, arguments := c.tree.NameText(c.tree.At(d.A).B), c.tree.List(d.C)
	if q.namespace != nil && c.module.Env().Lenient && name != "" && q.namespace.Module.NamespaceMember(name, c.observer()) == nil {
		finding := c.unknownBuiltin(n)
		c.suggest(finding, c.tree.At(d.A).B, q.namespace.Module.Offered(), c.taking(arguments))
		isMisspelt := finding.Fixes != nil
		for member, s := range q.namespace.Module.Offered() { // an unlisted member needs what any listed one does
			if s.IsFunction() && (!isMisspelt || member == finding.Fixes[0].Edits[0].Text) {
				c.need(d.A, nil, s.Type().Effects)
			}
		}
		return c.externalCall(n, q.namespace.Name+"_"+name, want)
	}
	switch s := c.qualified(d.A, q, c.taking(arguments)); {
	case s == nil:
		return c.badCall(arguments)
	case s.IsFunction():
		return c.callFunction(n, Call{Kind: StaticCall, Func: types.Func{Symbol: s, Args: q.known}}, want)
	case s.Kind != types.VariantSymbol:
		return c.callValue(n, d, c.access(d.A, NameAccess, s, c.typeOf(s)))
	case len(arguments) > 0:
		c.fail(diagnostics.NotCallable, d.A, "name its fields, as in `"+c.tree.Text(d.A)+" { field: value }`", "a variant takes no arguments")
		return c.badCall(arguments)
	default:
		c.record(n, Call{Kind: VariantCall})
		return c.variantValue(d.A, s, q, want)
	}
}

// methodCall checks a call of a member of a struct or an interface.
func (c *Checker) methodCall(n syntax.Node, d *syntax.Data, t, want *types.Type) *types.Type {
	callee, arguments := c.tree.At(d.A), c.tree.List(d.C)
	s := t.Symbol.Member(c.tree.NameText(callee.B))
	switch {
	case s == nil:
		c.unknownMember(diagnostics.UnknownMethod, callee.B, t.Symbol, "method", c.taking(arguments))
	case s.Kind == types.FieldSymbol:
		return c.callValue(n, d, c.memberOf(d.A, t, nil))
	case !s.Has(types.HasReceiver):
		c.nameCallee(d.A, s, s.Type())
		c.fail(diagnostics.UnknownMethod, callee.B, "call it on the type, as `"+s.QualifiedName()+"(...)`", "`%s` has no `self`", s.QualifiedName())
	case t.Kind == types.Struct:
		return c.callFunction(n, Call{Kind: StaticCall, Func: types.Func{Symbol: s, Args: t.Args}, Receiver: callee.A}, want)
	case needsConcreteType(t, s):
		c.nameCallee(d.A, s, s.Type())
		c.fail(diagnostics.NotCallable, callee.B, "take a type parameter, `<T: "+t.String()+">`", "`%s` depends on the value's own type, so it cannot be called through the interface", s.QualifiedName())
	default:
		return c.callFunction(n, Call{Kind: InterfaceCall, Func: types.Func{Symbol: s}, Type: t.InterfaceMethod(s, t), Receiver: callee.A}, want)
	}
	return c.badCall(arguments)
}

// needsConcreteType reports whether an interface's method mentions Self beyond its receiver, or has type parameters.
func needsConcreteType(t *types.Type, method *types.Symbol) bool {
	signature := t.InterfaceMethod(method, unknown)
	return isOpen(signature.Elem) || slices.ContainsFunc(signature.Args[1:], isOpen) || len(method.TypeParams()) > len(t.Args)
}

// methodNamespaces gives the namespace that holds the methods of each kind of built-in type.
var methodNamespaces = map[types.Kind]string{types.Array: "array", types.StringKind: "string", types.IntKind: "number", types.FloatKind: "number"}

// primitiveCall checks `x.f(a)` on a built-in type: a method of its namespace, or else `f(x, a)`.
func (c *Checker) primitiveCall(n syntax.Node, d *syntax.Data, t, want *types.Type) *types.Type {
	callee, arguments := c.tree.At(d.A), c.tree.List(d.C)
	name, methods := c.tree.NameText(callee.B), c.module.Env().Namespaces[methodNamespaces[t.Kind]]
	if name == "toString" && len(arguments) == 0 && hasTextForm(t) {
		c.setTarget(callee.A, types.String)
		c.record(n, Call{Kind: TextCall, Receiver: callee.A})
		c.nameCallee(d.A, nil, types.FunctionOf(nil, types.String, nil))
		return types.String
	}
	var s *types.Symbol
	if methods != nil {
		s = methods.NamespaceMember(name, c.observer())
	}
	if s == nil {
		s = c.lookup(callee.B)
	}
	switch {
	case s != nil && s.IsFunction() && len(s.Params()) > 0:
		return c.callFunction(n, Call{Kind: StaticCall, Func: types.Func{Symbol: s}, Receiver: callee.A}, want)
	case name == "push" && t.Kind == types.Array:
		c.wrongArgumentCount(d, 1, 1)
	case name == "length" && (t.Kind == types.Array || t.Kind == types.StringKind):
		c.fail(diagnostics.NotCallable, callee.B, "leave out the parentheses", "`length` is a field, not a method")
	case name == "len" && (t.Kind == types.Array || t.Kind == types.StringKind):
		c.fail(diagnostics.UnknownMethod, callee.B, foreignNames[name], "`%s` has no method `len`", t)
	case name != "":
		finding := c.report(diagnostics.UnknownMethod, callee.B, "`%s` has no method `%s`", t, name)
		finding.Hint = "a function in scope that takes it first can be called this way, so declare or import one"
		c.suggest(finding, callee.B, func(yield func(string, *types.Symbol) bool) {
			if t.Kind == types.Array && !yield("push", nil) || methods == nil {
				return
			}
			methods.Offered()(yield)
		}, c.taking(append([]syntax.Node{callee.A}, arguments...)))
	}
	return c.badCall(arguments)
}

// push checks `array.push(item)`, once both are checked. The item is of type t.
func (c *Checker) push(n, array, item syntax.Node, t *types.Type) *types.Type {
	result, use := c.info.TargetOf(array), use{}
	if isTask(t) && isTask(result.Elem) {
		use.code = diagnostics.TaskElement
	}
	c.convert(item, t, result.Elem, use)
	signature := types.FunctionOf([]*types.Type{result, result.Elem}, result, nil)
	c.nameCallee(c.tree.At(n).A, nil, signature)
	c.record(n, Call{Kind: PushCall, Type: signature, Receiver: array})
	return result
}

// firstPush is push onto a bare `[]`, which takes its element type from the item.
func (c *Checker) firstPush(n syntax.Node, s *types.Symbol, array, item syntax.Node) *types.Type {
	t := c.valueOf(item, nil)
	if c.tree.Kind(item) == syntax.Spawn && !t.IsBroken() {
		finding := c.report(diagnostics.UntypedTaskArray, item, "an array of tasks must declare its type")
		finding.Hint = "write `let mut " + s.Name + ": " + types.ArrayOf(t).String() + " = [];`"
		c.relateTo(finding, s, declaredHere)
	}
	if t.Kind != types.NullKind {
		c.settle(s, types.ArrayOf(t))
	}
	c.expr(array, nil)
	return c.push(n, array, item, t)
}
