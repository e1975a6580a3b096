package progen

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	scalarKind kind = iota
	arrayKind
	optionalKind
	structKind
	enumKind
	closureKind
	interfaceKind
	unionKind
	anyKind
)

// valueType is a type of the program. It is built only from earlier types, so no value can reach
// itself through data. The exception, an enum's link to its own type, is never assigned to.
type valueType struct {
	kind  kind
	text  string
	parts []*valueType // an element; fields; payloads; a parameter and a result; members; or the one type that it holds
}

var (
	intType    = &valueType{text: "int"}
	stringType = &valueType{text: "string"}
)

// holdsClosure reports whether a closure that captured such a value could come to refer to itself.
func (t *valueType) holdsClosure() bool {
	return t.kind == closureKind || slices.ContainsFunc(t.parts, (*valueType).holdsClosure)
}

// wraps reports whether an expression for this type may have another, which is then converted.
func (t *valueType) wraps() bool {
	return t.kind == optionalKind || t.kind == interfaceKind || t.kind == unionKind || t.kind == anyKind
}

// refersToStruct reports whether a value may keep alive a struct that is not a copy of its own.
func (t *valueType) refersToStruct() bool {
	return t.kind == closureKind || t.wraps() && t.parts[0].kind == structKind || slices.ContainsFunc(t.parts, (*valueType).refersToStruct)
}

// mayBeFields rules out the cycle of `s.optional = s.inner`: a reference to an inner struct keeps the outer one alive.
func mayBeFields(fields ...*valueType) bool {
	return !slices.ContainsFunc(fields, func(t *valueType) bool { return t.kind == structKind }) || !slices.ContainsFunc(fields, (*valueType).refersToStruct)
}

func (g *generator) anyType() *valueType {
	if g.oneIn(5) {
		return stringType
	}
	return choose(g, g.types)
}

func (g *generator) typeWhere(accept func(*valueType) bool) *valueType {
	for {
		if t := g.anyType(); accept(t) {
			return t
		}
	}
}

// size is how many scalars the smallest value of the type holds, which bounds the length of its literals.
func (t *valueType) size() int {
	size := 1
	for _, part := range t.parts {
		size += part.size()
	}
	if t.kind == arrayKind {
		size *= 2
	}
	return size
}

func (g *generator) partType() *valueType {
	return g.typeWhere(func(t *valueType) bool { return t.size() <= 12 })
}

func (g *generator) addType(k kind, text string, parts ...*valueType) *valueType {
	if i := slices.IndexFunc(g.types, func(t *valueType) bool { return t.text == text }); i >= 0 {
		return g.types[i]
	}
	t := &valueType{k, text, parts}
	g.types = append(g.types, t)
	return t
}

// declareTypes adds an array type, a struct and sometimes other types.
func (g *generator) declareTypes() {
	element := g.typeWhere(func(t *valueType) bool { return t.size() <= 12 && t.kind != optionalKind })
	text := element.text
	if element.kind == closureKind {
		text = "(" + text + ")"
	}
	g.addType(arrayKind, text+"[]", element)

	if g.oneIn(3) {
		plain := func(t *valueType) bool { return !t.holdsClosure() && t.kind != optionalKind }
		parameter, result := g.typeWhere(plain), g.typeWhere(plain)
		g.addType(closureKind, fmt.Sprintf("fn(%s) -> %s", parameter.text, result.text), parameter, result)
	}
	if g.oneIn(3) {
		t := g.addType(enumKind, g.name("Chain"), g.partType(), g.partType())
		fmt.Fprintf(&g.declarations, "\nenum %s %s\n", t.text, braced("End,",
			"Item { item: "+t.parts[0].text+" },", "Link { head: "+t.parts[1].text+", tail: "+t.text+" },"))
	}
	if held := g.partType(); g.oneIn(5) && mayBeFields(held) {
		g.addType(structKind, "Cell<"+held.text+">", held)
	}
	if g.oneIn(3) {
		present := g.typeWhere(func(t *valueType) bool { return t.kind == structKind || t.kind == scalarKind })
		g.addType(optionalKind, present.text+"?", present)
	}
	g.declareStruct()
}

func fieldName(i int) string { return string(rune('a' + i)) }

func (g *generator) declareStruct() {
	var fields []*valueType
	var members []string
	for i := range 1 + g.IntN(3) {
		field := g.partType()
		for !mayBeFields(append(fields, field)...) {
			field = g.partType()
		}
		fields = append(fields, field)
		members = append(members, fmt.Sprintf("mut %s: %s;", fieldName(i), fields[i].text))
	}
	t := g.addType(structKind, g.name("Record"), fields...)
	members = append(members, "fn describe(self) -> string "+braced("return "+g.show(t, "self")+";"))
	members = append(members, g.function(t))
	fmt.Fprintf(&g.declarations, "\nstruct %s implements Described %s\n", t.text, braced(members...))
	if g.oneIn(3) {
		g.addType(interfaceKind, "Described", t)
	}
	switch g.IntN(6) {
	case 0:
		g.addType(unionKind, "("+t.text+" | string)", t, stringType)
	case 1:
		g.addType(anyKind, "any", choose(g, []*valueType{t, stringType}))
	case 2:
		g.addType(optionalKind, t.text+"?", t)
	}
}

// show returns an expression that reads a value deeply, and gives it as text.
func (g *generator) show(t *valueType, value string) string {
	if t == stringType {
		return value
	}
	if g.shows[t] == "" {
		g.shows[t] = g.name("show")
		body := braced(g.showBody(t)...)
		fmt.Fprintf(&g.declarations, "\nfn %s(v: %s) -> string %s\n", g.shows[t], t.text, body)
	}
	return g.shows[t] + "(" + value + ")"
}

func (g *generator) showBody(t *valueType) []string {
	switch t.kind {
	case arrayKind:
		return []string{`return "[" + v.length + ":" + ` + g.show(t.parts[0], "v[0]") + ` + ".." + ` + g.show(t.parts[0], "v[v.length - 1]") + ` + "]";`}
	case optionalKind:
		return []string{"if v == null " + braced(`return "null";`), "return " + g.show(t.parts[0], "v") + ";"}
	case structKind:
		var fields []string
		for i, field := range t.parts {
			fields = append(fields, g.show(field, "v."+fieldName(i)))
		}
		return []string{`return "(" + ` + strings.Join(fields, ` + "," + `) + ` + ")";`}
	case enumKind:
		return []string{"match v " + braced(
			t.text+`.End => return "end",`,
			t.text+".Item { item } => return "+g.show(t.parts[0], "item")+",",
			t.text+".Link { head, tail } => return "+g.show(t.parts[1], "head")+` + ">" + tail.variant,`)}
	case unionKind:
		record := t.parts[0]
		return []string{"match v " + braced(record.text+" { a } => return "+g.show(record.parts[0], "a")+",", `_ => return "text",`)}
	case anyKind:
		return []string{"let held: " + t.parts[0].text + " = v;", "return " + g.show(t.parts[0], "held") + ";"}
	case closureKind:
		return []string{`return "fn";`}
	case interfaceKind:
		return []string{"return v.describe();"}
	}
	return []string{`return "${v}";`}
}
