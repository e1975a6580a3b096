package progen

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxNesting = 3
	loopTurns  = 3
)

func (g *generator) statements(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		g.cost += g.turns
		options := []func() string{g.let, g.let, g.let, g.assign, g.assign, g.assign, g.grow, g.grow, g.observe, g.observe, g.callStatement, g.callStatement, g.exit}
		if g.nesting < maxNesting-1 {
			options = append(options, g.branch, g.unwrap, g.loop, g.loop, g.match, g.try, g.tasks)
		}
		lines[i] = g.firstOf(options...)
	}
	return lines
}

// block starts with the given lines, in the scope of the given variables.
func (g *generator) block(variables []place, first ...string) string {
	defer g.enter(variables...)()
	g.nesting++
	return braced(append(first, g.statements(1+g.IntN(2))...)...)
}

// let declares a variable. With an annotation a struct is copied, and without one it may be shared.
func (g *generator) let() string { return g.letOf(g.anyType()) }

func (g *generator) letOf(t *valueType) string {
	inferred := g.oneIn(2) && !t.wraps() && !strings.HasPrefix(t.text, "Cell<")
	if inferred && t.kind == arrayKind { // A literal's elements need not have the declared type.
		if text := g.withPlace(ofType(t), func(p place) string { return g.bind(t, "", p.text) }); text != "" {
			return text
		}
	} else if inferred {
		return g.bind(t, "", g.expression(t, 2))
	}
	return g.bind(t, ": "+t.text, g.expression(t, 2))
}

func (g *generator) bind(t *valueType, annotation, value string) string {
	variable := place{text: g.name("v"), valueType: t, assignable: g.oneIn(2)}
	g.variables = append(slices.Clip(g.variables), variable)
	keyword := "let "
	if variable.assignable {
		keyword = "let mut "
	}
	return keyword + variable.text + annotation + " = " + value + ";"
}

func (g *generator) assign() string {
	return g.withPlace(func(p place) bool { return p.assignable }, func(p place) string {
		return p.text + " = " + g.expression(p.valueType, 2) + ";"
	})
}

func (g *generator) grow() string {
	if g.oneIn(3) {
		return g.withPlace(func(p place) bool { return p.assignable && p.valueType == stringType }, func(p place) string {
			return fmt.Sprintf(choose(g, []string{"%[1]s = %[1]s + %[2]s;", "%s += %s;"}), p.text, g.construct(stringType, 1))
		})
	}
	return g.withPlace(ofKind(arrayKind), func(p place) string {
		return p.text + ".push(" + g.expression(p.valueType.parts[0], 1) + ");"
	})
}

// fill may start a method by pushing enough onto one of its arrays that the array gets an arena of its own.
func (g *generator) fill() []string {
	found := g.places(func(p place) bool { return p.valueType.kind == arrayKind && strings.HasPrefix(p.text, "self.") })
	if len(found) == 0 || g.oneIn(3) {
		return nil
	}
	array, counter := choose(g, found), place{text: g.name("i"), valueType: intType}
	defer g.enter(counter)()
	g.readOnly = true
	push := array.text + ".push(" + g.construct(array.valueType.parts[0], 0) + ");"
	return []string{"for " + counter.text + " in 0..70 " + braced(push)}
}

func (g *generator) note(t *valueType, value string) string { return "note(" + g.show(t, value) + ");" }

func (g *generator) observe() string {
	return g.withPlace(func(place) bool { return true }, func(p place) string {
		if t := p.valueType; t.kind == closureKind && !g.inLambda {
			return g.note(t.parts[1], p.text+"("+g.expression(t.parts[0], 1)+")")
		}
		return g.note(p.valueType, p.text)
	})
}

func (g *generator) callStatement() string {
	if len(g.functions) == 0 {
		return ""
	}
	if f := choose(g, g.functions); g.mayCall(f) {
		return g.callStatementOf(f)
	}
	return ""
}

func (g *generator) callStatementOf(f function) string {
	call := g.callOf(f, 1)
	switch {
	case g.oneIn(4):
		return call + ";"
	case !f.fallible:
		return g.bind(f.result, "", call)
	case g.fallible:
		return g.bind(f.result, "", call+"?")
	}
	return "match (" + call + ") " + braced(
		"Result.Ok { value } => "+braced(g.note(f.result, "value"))+",",
		"Result.Err { error } => "+braced("note(error);")+",")
}

func (g *generator) returnStatement() string {
	switch {
	case !g.fallible:
		return "return " + g.expression(g.result, 2) + ";"
	case g.oneIn(4):
		return "return Result.Err { error: " + g.expression(stringType, 1) + " };"
	}
	return "return Result.Ok { value: " + g.expression(g.result, 2) + " };"
}

// exit sometimes leaves the block early.
func (g *generator) exit() string {
	options := []func() string{func() string { return "throw " + g.expression(stringType, 1) + ";" }}
	if g.result != nil {
		options = append(options, g.returnStatement)
	}
	if g.inLoop {
		options = append(options, func() string { return "break;" }, func() string { return "continue;" })
	}
	return "if " + g.condition(0) + " " + braced(g.firstOf(options...))
}

func (g *generator) branch() string {
	text := "if " + g.condition(1) + " " + g.block(nil)
	if g.oneIn(2) {
		text += " else " + g.block(nil)
	}
	return text
}

func (g *generator) unwrap() string {
	return g.withPlace(ofKind(optionalKind), func(p place) string {
		present := place{text: g.name("v"), valueType: p.valueType.parts[0]}
		return "if " + p.text + " != null " + g.block([]place{present}, fmt.Sprintf("let %s: %s = %s;", present.text, present.valueType.text, p.text))
	})
}

func (g *generator) loop() string {
	defer g.enter()()
	g.inLoop, g.turns = true, g.turns*loopTurns
	counter := place{text: g.name("i"), valueType: intType}
	counted := func(head string, variables ...place) string {
		limit := fmt.Sprintf("%[1]s += 1;\nif %[1]s > %d %s", counter.text, loopTurns, braced("break;"))
		return "let mut " + counter.text + " = 0;\n" + head + " " + g.block(append(variables, counter), limit)
	}
	return g.firstOf(
		func() string {
			return fmt.Sprintf("for %s in 0..%d %s", counter.text, loopTurns, g.block([]place{counter}))
		},
		func() string { return counted("loop") },
		func() string { return counted("while " + g.condition(1)) },
		func() string {
			return g.withPlace(ofKind(arrayKind), func(p place) string {
				element := place{text: g.name("e"), valueType: p.valueType.parts[0]}
				return counted("for "+element.text+" in "+p.text, element)
			})
		})
}

func (g *generator) match() string {
	return g.withPlace(ofKind(enumKind), func(p place) string {
		t := p.valueType
		defer g.enter()()
		bound := []place{{text: "item", valueType: t.parts[0]}, {text: "head", valueType: t.parts[1]}, {text: "tail", valueType: t}}
		g.variables = slices.DeleteFunc(slices.Clone(g.variables), func(v place) bool {
			return slices.ContainsFunc(bound, func(b place) bool { return b.text == v.text })
		})
		return "match " + p.text + " " + braced(
			t.text+".Item { item } => "+g.block(bound[:1])+",",
			t.text+".Link { head, tail } => "+g.block(bound[1:])+",",
			"_ => {},")
	})
}

func (g *generator) try() string {
	text := "try " + g.block(nil, g.exit())
	catches := !g.oneIn(4)
	if catches {
		thrown := place{text: g.name("thrown"), valueType: stringType}
		text += " catch (" + thrown.text + ") " + g.block([]place{thrown})
	}
	if !catches || g.oneIn(3) {
		defer g.enter()()
		g.result, g.fallible, g.inLoop = nil, false, false
		text += " finally " + g.block(nil)
	}
	return text
}

// tasks runs one task that may do anything while its parent waits, or several at once that only read.
func (g *generator) tasks() string {
	t := g.anyType()
	spawn := func() string { return "spawn fn() -> " + t.text + " " + g.lambdaBody(t) }
	if g.oneIn(2) {
		task := g.name("task")
		return "let " + task + " = " + spawn() + ";\n" + g.bind(t, "", "await "+task)
	}
	defer g.enter()()
	g.readOnly = true
	first, second := g.name("task"), g.name("task")
	if g.oneIn(2) {
		return "routine " + braced("let "+first+" = "+spawn()+";", "let "+second+" = "+spawn()+";",
			g.note(t, "await "+first), g.note(t, "await "+second))
	}
	pipe := g.name("pipe")
	send := func() string { return pipe + ".send(" + g.expression(t, 1) + ");" }
	return fmt.Sprintf("let %s: Channel<%s> = channel(1);\n", pipe, t.text) + "routine " + braced(
		"let "+first+" = spawn fn() -> int "+braced(send(), send(), "return 0;")+";",
		g.note(t, pipe+".receive()"), g.note(t, pipe+".receive()"), "await "+first+";")
}
