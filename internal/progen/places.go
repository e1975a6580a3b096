package progen

import "slices"

// place is a variable, or a field or element reached from one.
type place struct {
	text       string
	valueType  *valueType
	assignable bool
}

// places lists the places in scope that accept passes. Arrays always have two elements or more.
func (g *generator) places(accept func(place) bool) []place {
	var found []place
	var visit func(p place, depth int)
	visit = func(p place, depth int) {
		if accept(p) {
			found = append(found, p)
		}
		switch t := p.valueType; {
		case depth == 0:
		case t.kind == arrayKind:
			visit(place{p.text + choose(g, []string{"[0]", "[1]", "[" + p.text + ".length - 1]"}), t.parts[0], true}, depth-1)
		case t.kind == structKind:
			for i, field := range t.parts {
				visit(place{p.text + "." + fieldName(i), field, true}, depth-1)
			}
		}
	}
	for _, variable := range slices.Concat(g.globals, g.variables) {
		visit(variable, 3)
	}
	return found
}

// withPlace passes use a random place that accept passes, and returns "" if there is none.
func (g *generator) withPlace(accept func(place) bool, use func(place) string) string {
	found := g.places(accept)
	if len(found) == 0 {
		return ""
	}
	return use(choose(g, found))
}

func ofType(t *valueType) func(place) bool {
	return func(p place) bool { return p.valueType == t }
}

func ofKind(k kind) func(place) bool {
	return func(p place) bool { return p.valueType.kind == k }
}

// capturable reports whether a closure may capture the variable with no risk of a cycle.
func capturable(variable place) bool {
	return !variable.valueType.holdsClosure() || variable.valueType.kind == closureKind && !variable.assignable
}
