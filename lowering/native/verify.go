package native

import "fmt"

// verify finds the mistakes that LLVM's verifier cannot see through opaque pointers, or that would stop the text
// from being written at all.
func (m *Module) verify(f *Function) error {
	result := m.Symbols[f.Symbol].Type
	for v := f.First; v < f.End; v++ {
		in, problem := &m.Instructions[v], ""
		if in.Op <= OpLabel {
			continue
		}
		in.EachValue(m, func(used uint32) {
			if op := m.Instructions[used].Op; Value(used) < f.First && op != OpNone && !op.IsConstant() {
				problem = "uses a value of another function"
			}
		})
		switch {
		case in.Op == OpCall && !m.argumentsFit(in):
			problem = fmt.Sprintf("has the wrong arguments for %s", m.Text(m.Symbols[in.A].Name))
		case in.Op == OpReturn && result != Void && !m.fits(Value(in.A), result):
			problem = "has the wrong type"
		case OpAdd <= in.Op && in.Op <= OpGreaterEqual && !m.fits(Value(in.B), m.TypeOf(Value(in.A))):
			problem = "has operands of different types"
		case (in.Op == OpPush || in.Op == OpPushSovereign) && !m.fits(Value(in.B), m.Element(m.Plain(m.TypeOf(Value(in.A))))):
			problem = "has an element of the wrong type"
		}
		if problem != "" {
			return fmt.Errorf("%s:%d: in %s, %s %s", m.Text(f.File), m.Spans[in.Span].Line, m.Text(f.Name), in.Op, problem)
		}
	}
	return nil
}

func (m *Module) argumentsFit(call *Instruction) bool {
	callee := &m.Symbols[call.A]
	parameters, arguments := m.List(callee.List), m.List(call.List)
	if len(parameters) != len(arguments) {
		return false
	}
	for i, t := range parameters {
		if !m.fits(Value(arguments[i]), Type(t)) {
			return false
		}
	}
	return true
}

// fits reports whether v has the representation of a t.
func (m *Module) fits(v Value, t Type) bool {
	have := m.TypeOf(v)
	return have == t || m.Types[have].Size == m.Types[t].Size && m.family(have) == m.family(t)
}

func (m *Module) family(t Type) Kind {
	switch kind := m.Kind(m.Plain(t)); {
	case kind == KindObject || kind == KindArray:
		return KindPtr
	case Type(kind).IsInteger():
		return Kind(I64)
	default:
		return kind
	}
}
