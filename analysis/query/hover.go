package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Hover describes what is at a span, as a list of blocks.
type Hover struct {
	Span   Span
	Blocks []Block
	// Symbol is what is described, if it has a declaration.
	Symbol *types.Symbol
}

// Block is source code in a language, or prose with `code` in backticks if Language is empty.
type Block struct{ Language, Text string }

// Language names Sailfin to an editor's highlighter.
const Language = "sailfin"

// Add appends a block, unless it is empty.
func (h *Hover) Add(language string, lines ...string) {
	if text := strings.Join(lines, "\n"); text != "" {
		h.Blocks = append(h.Blocks, Block{language, text})
	}
}

// HoverAt describes the name or expression at offset, or returns nil.
func HoverAt(in *check.Info, offset uint32) *Hover {
	n, t := typedAt(in, offset)
	if mentions := MentionsAt(in, offset); len(mentions) > 0 {
		s := mentions[0].Symbol
		h := &Hover{Span: mentions[0].Span, Symbol: s}
		if t == nil || t.IsBroken() || s.Kind != types.FieldSymbol && !s.IsType() {
			t = typeOf(s)
		}
		h.Add(Language, declarationText(s, t))
		h.Add("", docOf(s))
		h.addLayout(s, t)
		return h
	}
	h := &Hover{Span: in.Tree.Span(n)}
	if path := in.Tree.PathTo(offset); len(path) > 1 && in.Tree.Kind(path[len(path)-2]) == syntax.Effects {
		effect := in.Tree.NameText(n)
		root, _, _ := strings.Cut(effect, ".")
		h.Add(Language, "!["+effect+"]")
		h.Add("", effectMeanings[root])
	} else if d := in.Tree.At(n); d.Kind == syntax.Member && t != nil && !t.IsBroken() {
		h.Span = in.Tree.Span(d.B)
		h.Add(Language, in.Tree.NameText(d.B)+": "+t.String())
	} else if t != nil && !t.IsBroken() {
		h.Add(Language, t.String())
	} else {
		return nil
	}
	return h
}

var effectMeanings = map[string]string{
	"io": "May use the console, files, the environment or other processes.", "net": "May use the network.",
	"clock": "May read the time, or sleep.", "rand": "May draw random bytes.", "model": "May call a model.",
	"gpu": "May use a GPU.", types.Pure: "Has no effects.",
}

// Detail is a short type or signature to show beside a name.
func Detail(s *types.Symbol) string {
	if s.IsType() && s.Kind != types.AliasSymbol || s.Kind == types.VariantSymbol || s.Kind == types.TestSymbol {
		return ""
	}
	return typeOf(s).String()
}

// maxListed bounds the members, and maxValue the bytes of a constant, that a hover shows.
const maxListed, maxValue = 32, 80

// declarationText spells a declaration. t is its type where it is used.
func declarationText(s *types.Symbol, t *types.Type) string {
	tree, d := s.Tree(), s.Tree().At(s.Node)
	switch s.Kind {
	case types.FuncSymbol, types.ExternFuncSymbol:
		return s.Header()
	case types.MethodSymbol:
		return strings.Replace(s.Header(), "fn ", "fn "+s.Owner.Name+".", 1)
	case types.ParamSymbol:
		return s.Name + ": " + t.String()
	case types.FieldSymbol:
		return s.QualifiedName() + ": " + t.String()
	case types.VariantSymbol:
		return s.Owner.Name + "." + memberText(s)
	case types.NamespaceSymbol:
		return s.Name + " // a built-in namespace"
	case types.TestSymbol:
		return strings.TrimSpace(tree.Source[d.Start:tree.At(d.C).Start])
	case types.ExternVarSymbol:
		return "extern var " + s.Name + ": " + t.String()
	case types.AliasSymbol, types.TypeParamSymbol:
		return tree.Text(s.Node)
	case types.StructSymbol, types.EnumSymbol, types.InterfaceSymbol:
		head, _, _ := strings.Cut(tree.Text(s.Node), "{")
		lines := []string{strings.Join(strings.Fields(head), " ") + " {"}
		for _, m := range s.Members()[:min(len(s.Members()), maxListed)] {
			lines = append(lines, "    "+memberText(m)+";")
		}
		if more := len(s.Members()) - maxListed; more > 0 {
			lines = append(lines, fmt.Sprintf("    // and %d more", more))
		}
		return strings.Join(append(lines, "}"), "\n")
	}
	text := "let " + s.Name + ": " + t.String()
	if s.Has(types.Mutable) {
		text = "let mut" + text[len("let"):]
	} else if value := tree.Text(d.C); s.Kind == types.GlobalSymbol && value != "" && len(value) <= maxValue && onOneLine(value) {
		text += " = " + value
	}
	if s.Has(types.ThreadLocal) {
		text = "thread_local " + text
	}
	return text
}

func memberText(s *types.Symbol) string {
	switch {
	case s.Kind == types.MethodSymbol:
		return s.Header()
	case s.Kind == types.FieldSymbol:
		return s.Name + ": " + s.Type().String()
	case len(s.Members()) == 0:
		return s.Name
	}
	var fields []string
	for _, field := range s.Members() {
		fields = append(fields, memberText(field))
	}
	return s.Name + " { " + strings.Join(fields, ", ") + " }"
}

func (h *Hover) addLayout(s *types.Symbol, t *types.Type) {
	owner := t
	if s.Kind == types.FieldSymbol && s.Owner.Kind == types.StructSymbol {
		owner = s.Owner.Type()
	} else if s.Kind != types.StructSymbol && s.Kind != types.EnumSymbol {
		return
	}
	if owner.IsGeneric() || owner.IsBroken() || owner.Layout().Infinite {
		return
	}
	layout, fields := owner.Layout(), owner.Fields()
	padding := func(i int) int64 {
		return append(slices.Clip(layout.Offsets), layout.Size)[i+1] - layout.Offsets[i] - fields[i].Type.Layout().Size
	}
	describe := func(i int) string {
		text := fmt.Sprintf("offset %d, size %d", layout.Offsets[i], fields[i].Type.Layout().Size)
		if padding(i) > 0 {
			text += fmt.Sprintf(", then %d of padding", padding(i))
		}
		return text
	}
	if s.Kind == types.FieldSymbol {
		h.Add("", describe(int(s.Index)))
		return
	}
	lines, wasted := []string{fmt.Sprintf("size %d, alignment %d", layout.Size, layout.Align)}, layout.Size
	for i, field := range fields {
		if wasted -= field.Type.Layout().Size; i < maxListed {
			lines = append(lines, "`"+field.Symbol.Name+"`: "+describe(i))
		}
	}
	if len(fields) > 0 {
		lines[0] += fmt.Sprintf(", padding %d", wasted)
	}
	h.Add("", lines...)
}

// AddEffects says why a function has each of its effects. in is a check that covers the function.
func (h *Hover) AddEffects(in *check.Info, lines syntax.Lines) {
	s := h.Symbol
	i := slices.IndexFunc(in.Functions, func(f *check.Function) bool { return f.Func.Symbol == s })
	if i < 0 || in.Tree.At(in.Functions[i].Node).C == syntax.None {
		return
	}
	uses := in.Functions[i].Uses
	var reasons []string
	for _, declared := range s.Type().Effects {
		reason := "declared, but the body does not need it"
		if k := slices.IndexFunc(uses, func(use check.EffectUse) bool { return types.Effects{declared}.Covers(use.Effect) }); k >= 0 {
			reason = fmt.Sprintf("calls %s (line %d)", calleeText(in.Tree, uses[k]), 1+lines.Line(in.Tree.At(uses[k].Node).Start))
		}
		reasons = append(reasons, "`"+declared+"`: "+reason)
	}
	h.Add("", reasons...)
}

func calleeText(tree *syntax.Tree, use check.EffectUse) string {
	if text := tree.Text(use.Node); len(text) <= maxValue && onOneLine(text) && !strings.ContainsAny(text, "`(") {
		return "`" + text + "`"
	} else if use.Callee != nil {
		return "`" + use.Callee.QualifiedName() + "`"
	}
	return "a function value"
}

// CPrototype spells an extern as C declares it.
func CPrototype(s *types.Symbol) string {
	if !s.IsFunction() {
		return "extern " + cDeclaration(s.Type(), s.Name) + ";"
	}
	return cDeclaration(s.Type().Elem, s.Name+cParameters(s.Type(), func(i int) string { return parameterName(s, i) })) + ";"
}

func cParameters(function *types.Type, name func(int) string) string {
	if len(function.Args) == 0 {
		return "(void)"
	}
	var parameters []string
	for i, t := range function.Args {
		parameters = append(parameters, cDeclaration(t, name(i)))
	}
	return "(" + strings.Join(parameters, ", ") + ")"
}

var cNames = map[string]string{
	"usize": "size_t", "isize": "ssize_t", "f16": "_Float16", "bf16": "__bf16", "f32": "float", "opaque": "void", "void": "void",
}

// cDeclaration builds a C declaration from the inside out.
func cDeclaration(t *types.Type, declarator string) string {
	name := cNames[t.String()]
	switch {
	case name != "":
	case t.IsCodePointer():
		return cDeclaration(t.Elem, declarator)
	case t.Kind == types.Function:
		return cDeclaration(t.Elem, "(*"+declarator+")"+cParameters(t, func(int) string { return "" }))
	case t.Kind == types.Pointer:
		return cDeclaration(t.Elem, "*"+declarator)
	case t.Kind == types.IntKind && t.Signed:
		name = fmt.Sprintf("int%d_t", t.Bits)
	case t.Kind == types.IntKind:
		name = fmt.Sprintf("uint%d_t", t.Bits)
	case t.Kind == types.FloatKind:
		name = "double"
	case t.Kind == types.BoolKind:
		name = "bool"
	case t.Kind == types.Struct || t.Kind == types.Opaque:
		name = "struct " + t.String()
	default:
		name = "/* " + t.String() + " has no C type */"
	}
	return strings.TrimSpace(name + " " + declarator)
}
