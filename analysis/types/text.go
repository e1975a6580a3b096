package types

import (
	"strconv"
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

// String spells t as Sailfin source does.
func (t *Type) String() string { return string(t.appendText(nil, false)) }

// Key is the same for two types exactly when they are Identical. It is stable across runs.
func (t *Type) Key() string {
	return *memo(&t.memos().key, func() *string { return new(string(t.appendText(nil, true))) })
}

func (t *Type) appendText(out []byte, key bool) []byte {
	switch t.Kind {
	case Array:
		return append(t.Elem.appendOperand(out, key), "[]"...)
	case Optional:
		return append(t.Elem.appendOperand(out, key), '?')
	case Pointer:
		return t.Elem.appendEnclosed(append(out, '*'), key, t.Elem.Kind == Union)
	case Union:
		for i, member := range t.Args {
			if i > 0 {
				out = append(out, " | "...)
			}
			out = member.appendEnclosed(out, key, member.Kind == Function)
		}
		return out
	case Function:
		return t.appendResult(append(appendTypes(append(out, "fn("...), t.Args, ", ", key), ')'), key)
	case Struct, Enum, Interface, Parameter:
		if key {
			out = append(append(out, t.Symbol.Module.Name...), '.')
		}
		out = append(out, t.Symbol.Name...)
		if len(t.Args) > 0 {
			out = append(appendTypes(append(out, '<'), t.Args, ", ", key), '>')
		}
		return out
	}
	if key {
		return append(out, t.canonicalName()...)
	}
	return append(out, t.name...)
}

func (t *Type) canonicalName() string {
	switch bits := strconv.Itoa(int(t.Bits)); {
	case t.Kind == IntKind && t.Signed:
		return "i" + bits
	case t.Kind == IntKind:
		return "u" + bits
	case t.Kind == FloatKind && !t.Brain:
		return "f" + bits
	case t.Kind == BoolKind:
		return Bool.name
	case t.Kind == StringKind:
		return String.name
	}
	return t.name
}

func (t *Type) appendOperand(out []byte, key bool) []byte {
	return t.appendEnclosed(out, key, t.Kind == Function || t.Kind == Union || t.Kind == Pointer)
}

func (t *Type) appendEnclosed(out []byte, key, inParentheses bool) []byte {
	if inParentheses {
		return append(t.appendText(append(out, '('), key), ')')
	}
	return t.appendText(out, key)
}

func (t *Type) appendResult(out []byte, key bool) []byte {
	if t.Elem.Kind != VoidKind {
		out = t.Elem.appendEnclosed(append(out, " -> "...), key, key && t.Elem.Kind == Union)
	}
	if !key && len(t.Effects) > 0 {
		out = append(append(out, ' '), t.Effects.String()...)
	}
	return out
}

func appendTypes(out []byte, list []*Type, separator string, key bool) []byte {
	for i, t := range list {
		if i > 0 {
			out = append(out, separator...)
		}
		out = t.appendText(out, key)
	}
	return out
}

// Header spells a function's declaration without its body, on one line.
func (s *Symbol) Header() string {
	var b strings.Builder
	if s.Has(Async) {
		b.WriteString("async ")
	}
	if s.Kind == ExternFuncSymbol {
		b.WriteString("extern ")
	}
	b.WriteString("fn " + s.Name)
	tree, t := s.Tree(), s.Type()
	if params := tree.List(tree.At(tree.At(s.Node).B).A); len(params) > 0 {
		b.WriteString("<" + tree.Source[tree.At(params[0]).Start:tree.At(params[len(params)-1]).End] + ">")
	}
	b.WriteByte('(')
	for i := range t.Args {
		if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(s.ParamText(i))
	}
	b.WriteByte(')')
	b.Write(t.appendResult(nil, false))
	return b.String()
}

// ParamText spells one parameter of a function.
func (s *Symbol) ParamText(i int) string {
	tree := s.Tree()
	param := tree.At(s.Params()[i])
	text := tree.NameText(param.A)
	if i > 0 || !s.Has(HasReceiver) {
		text += ": " + s.Type().Args[i].String()
	}
	if param.C != syntax.None {
		text += " = " + strings.Join(strings.Fields(tree.Text(param.C)), " ")
	}
	return text
}

// List spells types with commas between them.
func List(list []*Type) string { return string(appendTypes(nil, list, ", ", false)) }
