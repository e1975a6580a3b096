package progen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// callBudget bounds the statements that one call site may cause to run.
const callBudget = 400

// expression returns an expression of the type, nested at most depth deep apart from literals.
func (g *generator) expression(t *valueType, depth int) string {
	read := func() string { return g.withPlace(ofType(t), func(p place) string { return p.text }) }
	construct := func() string { return g.construct(t, depth-1) }
	if depth <= 0 {
		return g.firstOf(read, read, read, construct)
	}
	call := func() string { return g.call(t, depth-1) }
	return g.firstOf(read, read, read, construct, construct, call, call,
		func() string { return g.closureCall(t, depth-1) },
		func() string { return g.choice(t, depth-1) },
		func() string { return g.operation(t, depth-1) })
}

// choice picks one of two places at run time, so the result may alias either.
func (g *generator) choice(t *valueType, depth int) string {
	found := g.places(ofType(t))
	if len(found) < 2 {
		return ""
	}
	form := choose(g, []string{"(%s ? %s : %s)", "pick(%s, %s, %s)"})
	return fmt.Sprintf(form, g.condition(depth), choose(g, found).text, choose(g, found).text)
}

func (g *generator) condition(depth int) string {
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("(%s < %s)", g.expression(stringType, depth), g.expression(stringType, depth))
	case 1:
		return fmt.Sprintf("(%s %s %s)", g.condition(depth-1), choose(g, []string{"&&", "||"}), g.condition(depth-1))
	}
	return fmt.Sprintf("(%s %% %d == 0)", g.expression(intType, depth), 2+g.IntN(2))
}

// operation computes a value from others. Strings and arrays grow by a bounded amount each time.
func (g *generator) operation(t *valueType, depth int) string {
	switch {
	case t == intType && g.oneIn(2):
		return "(" + g.expression(stringType, depth) + ").length"
	case t == intType:
		return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), choose(g, []string{"+", "-", "*"}), g.expression(t, depth))
	case t == stringType && g.oneIn(2):
		shown := g.anyType()
		return fmt.Sprintf("substring(%s + %s, %d, 40)", g.expression(t, depth), g.show(shown, g.expression(shown, depth)), g.IntN(3))
	case t == stringType:
		return g.withPlace(ofType(t), func(p place) string { return `"<${` + p.text + `}>"` })
	case t.kind != arrayKind:
		return ""
	}
	element := t.parts[0]
	return g.withPlace(ofType(t), func(p place) string {
		if g.oneIn(2) || element.holdsClosure() {
			return p.text + ".concat(" + g.construct(t, depth) + ")"
		}
		defer g.enter()()
		g.readOnly = true
		if g.oneIn(3) {
			return fmt.Sprintf("%s.filter(fn(kept: %s) -> boolean { return %s; }).concat(%s)", p.text, element.text, g.condition(0), g.construct(t, 0))
		}
		return p.text + ".map(" + g.lambda(element, element) + ")"
	})
}

// construct returns a new value of the type.
func (g *generator) construct(t *valueType, depth int) string {
	part := func(i int) string { return g.expression(t.parts[i], depth) }
	switch t.kind {
	case arrayKind:
		return "[" + part(0) + ", " + part(0) + "]"
	case optionalKind:
		if g.oneIn(3) {
			return "null"
		}
		return part(0)
	case structKind:
		var fields []string
		for i := range t.parts {
			fields = append(fields, fieldName(i)+": "+part(i))
		}
		return t.text + " { " + strings.Join(fields, ", ") + " }"
	case enumKind:
		switch g.IntN(5) {
		case 0:
			return t.text + ".End"
		case 1, 2:
			return t.text + ".Item { item: " + part(0) + " }"
		}
		return t.text + ".Link { head: " + part(1) + ", tail: " + g.expression(t, depth) + " }"
	case closureKind:
		return g.lambda(t.parts[0], t.parts[1])
	case interfaceKind, anyKind, unionKind:
		return part(g.IntN(len(t.parts)))
	}
	if t == intType {
		return strconv.Itoa(g.IntN(100))
	}
	literal := strconv.Quote(choose(g, []string{"", "a", "oak", "größe", "a text too long for any small-string form"}))
	if g.oneIn(2) {
		return literal
	}
	return "(" + literal + " + " + g.expression(intType, depth) + ")"
}

func (g *generator) lambda(parameterType, result *valueType) string {
	defer g.enter()()
	parameter := place{text: g.name("x"), valueType: parameterType}
	g.variables = append(slices.DeleteFunc(slices.Clone(g.variables), func(v place) bool { return !capturable(v) }), parameter)
	return fmt.Sprintf("fn(%s: %s) -> %s %s", parameter.text, parameterType.text, result.text, g.lambdaBody(result))
}

// lambdaBody may start with one call of a captured closure. More could take exponential time.
func (g *generator) lambdaBody(result *valueType) string {
	defer g.enter()()
	g.result, g.fallible, g.inLoop, g.inLambda = result, false, false, true
	g.nesting++
	var lines []string
	if !g.readOnly && g.nesting < maxNesting {
		if i := slices.IndexFunc(g.variables, ofKind(closureKind)); i >= 0 {
			t := g.variables[i].valueType
			lines = append(lines, g.note(t.parts[1], g.variables[i].text+"("+g.expression(t.parts[0], 0)+")"))
		}
		lines = append(lines, g.statements(g.IntN(3))...)
	}
	return braced(append(lines, "return "+g.expression(result, maxNesting-g.nesting-1)+";")...)
}

func (g *generator) closureCall(result *valueType, depth int) string {
	if g.readOnly || g.inLambda {
		return ""
	}
	gives := func(p place) bool { return p.valueType.kind == closureKind && p.valueType.parts[1] == result }
	return g.withPlace(gives, func(p place) string {
		return p.text + "(" + g.expression(p.valueType.parts[0], depth) + ")"
	})
}

// mayCall keeps lambdas from calling functions, since a function may call them.
func (g *generator) mayCall(f function) bool {
	return !g.readOnly && !g.inLambda && f.cost*g.turns <= callBudget
}

// call calls an earlier function that gives the type.
func (g *generator) call(t *valueType, depth int) string {
	callable := slices.DeleteFunc(slices.Clone(g.functions), func(f function) bool { return f.result != t || f.fallible || !g.mayCall(f) })
	if len(callable) == 0 {
		return ""
	}
	return g.callOf(choose(g, callable), depth)
}

func (g *generator) callOf(f function, depth int) string {
	g.cost += f.cost * g.turns
	callee := f.name
	if f.receiver != nil {
		callee = "(" + g.expression(f.receiver, 0) + ")." + f.name
	}
	var arguments []string
	for _, parameter := range f.parameters {
		arguments = append(arguments, g.expression(parameter, depth))
	}
	return callee + "(" + strings.Join(arguments, ", ") + ")"
}
