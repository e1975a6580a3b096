package native

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A Mark says that the lines which start in a range of IR text came from a span.
type Mark struct {
	From, To int
	Span     Span
}

// MapLines returns a mapping for each marked line of text. The marks are in order.
func MapLines(text []byte, marks []Mark) []Mapping {
	var mappings []Mapping
	line, offset := 0, 0
	for content := range bytes.Lines(text) {
		for len(marks) > 0 && marks[0].To <= offset {
			marks = marks[1:]
		}
		if len(marks) > 0 && marks[0].From <= offset && marks[0].Span != (Span{}) {
			mappings = append(mappings, Mapping{line, marks[0].Span.Start, marks[0].Span.End})
		}
		line, offset = line+1, offset+len(content)
	}
	return mappings
}

// Listing returns the module, or one of its functions alone, as text for people, with the source of each line.
func (m *Module) Listing(only *Function) ([]byte, []Mapping) {
	l := lister{Module: m}
	if only != nil {
		l.function(only)
	} else {
		l.module()
	}
	return l.out, MapLines(l.out, l.marks)
}

type lister struct {
	*Module
	out     []byte
	marks   []Mark
	first   Value
	numbers []int // of the open function's values, leaving out what has no result
}

var (
	linkageNames   = [...]string{Declared: "extern ", Private: "private ", Merged: "merged "}
	placementNames = [...]string{Stack: ".stack", Arena: ".arena"}
	kindNames      = map[Kind]string{KindStruct: "struct", KindEnum: "enum", KindUnion: "union"}
)

func (l *lister) printf(format string, arguments ...any) {
	l.out = fmt.Appendf(l.out, format, arguments...)
}

func (l *lister) module() {
	l.printf("; %q, as compiled by sfnd\n", l.Text(l.File))
	for t, info := range l.Types {
		if kind, ok := kindNames[info.Kind]; ok {
			l.printf("\n%s %s ; %d bytes\n", kind, l.typeName(Type(t)), info.Size)
			if info.Kind == KindStruct {
				l.fields("  ", l.FieldsOf(Type(t)))
			}
			for _, variant := range l.VariantsOf(Type(t)) {
				l.printf("  %s\n", l.Text(variant.Name))
				l.fields("    ", l.Payload(variant))
			}
		}
	}
	for symbol, info := range l.Symbols {
		if info.Kind == GlobalSymbol {
			l.printf("\n%sglobal %s: %s", linkageNames[info.Linkage], l.symbolName(Symbol(symbol)), l.typeName(info.Type))
			if info.Initial != 0 {
				l.printf(" = %s", l.value(info.Initial))
			}
			l.printf("\n")
		}
	}
	for i := range l.Functions {
		l.printf("\n")
		l.function(&l.Functions[i])
	}
}

func (l *lister) fields(indent string, fields []Field) {
	for _, field := range fields {
		l.printf("%s%s: %s ; at %d\n", indent, l.Text(field.Name), l.typeName(field.Type), field.Offset)
	}
}

func (l *lister) function(f *Function) {
	info, own, next := &l.Symbols[f.Symbol], l.IsOwn(f), 0
	l.first, l.numbers = f.First, l.numbers[:0]
	for _, in := range l.Instructions[f.First:f.End] {
		l.numbers = append(l.numbers, next)
		if !in.Op.IsConstant() && (in.Type != Void || in.Op == OpParameter) {
			next++
		}
	}
	mark := func(from int, span Span) {
		if own {
			l.marks = append(l.marks, Mark{from, len(l.out), span})
		}
	}
	start, separator := len(l.out), ""
	l.printf("%sfn %s(", linkageNames[info.Linkage], l.symbolName(f.Symbol))
	for i, t := range l.List(info.List) {
		l.printf("%s%%%d: %s", separator, i, l.typeName(Type(t)))
		separator = ", "
	}
	l.printf(") -> %s {\n", l.typeName(info.Type))
	mark(start, f.Span)
	for v := f.First; v < f.End; v++ {
		switch in, start := &l.Instructions[v], len(l.out); {
		case in.Op == OpLabel:
			l.printf("b%d:\n", in.A)
		case !in.Op.IsConstant() && in.Op != OpParameter:
			l.instruction(v, in)
			mark(start, l.Spans[in.Span])
		}
	}
	l.printf("}\n")
}

func (l *lister) instruction(v Value, in *Instruction) {
	l.printf("  ")
	if in.Type != Void {
		l.printf("%s: %s = ", l.value(v), l.typeName(in.Type))
	}
	switch in.Op {
	case OpPrimitive:
		l.printf("%s", Primitive(in.Mode))
	case OpNew, OpNewArray, OpConcat:
		l.printf("%s%s", in.Op, placementNames[in.Mode])
	default:
		l.printf("%s", in.Op)
	}
	separator := " "
	item := func(text string) {
		if text != "" {
			l.printf("%s%s", separator, text)
			separator = ", "
		}
	}
	for i, n := range [3]uint32{in.A, in.B, in.C} {
		item(l.operand(in.Op.Operand(i), n))
	}
	if in.Op == OpSwitch {
		for c := range slices.Chunk(l.List(in.List), 2) {
			item(fmt.Sprintf("%d => b%d", int32(c[0]), c[1]))
		}
	} else {
		for _, argument := range l.List(in.List) {
			item(l.value(Value(argument)))
		}
	}
	if in.Op.Operand(2) == UnwindOperand && in.C != 0 {
		l.printf(" unwind b%d", in.C)
	}
	l.printf("\n")
}

func (l *lister) operand(kind Operand, n uint32) string {
	switch kind {
	case ValueOperand:
		return l.value(Value(n))
	case TypeOperand:
		return l.typeName(Type(n))
	case SymbolOperand:
		return l.symbolName(Symbol(n))
	case BlockOperand:
		return fmt.Sprint("b", n)
	case NumberOperand:
		return fmt.Sprint(n)
	case FieldOperand:
		return "." + string(l.Text(l.Fields[n].Name))
	default:
		return ""
	}
}

func (l *lister) value(v Value) string {
	switch in := &l.Instructions[v]; {
	case in.Op == OpNone:
		return ""
	case in.Op == OpInt && in.Type == Bool:
		return strconv.FormatBool(in.A != 0)
	case in.Op == OpInt:
		return strconv.FormatInt(int64(in.Bits()), 10)
	case in.Op == OpFloat:
		return strconv.FormatFloat(math.Float64frombits(in.Bits()), 'g', -1, 64)
	case in.Op == OpString:
		return strconv.Quote(string(l.Text(in.Text())))
	case in.Op == OpZero || in.Type == Void && in.Op != OpParameter:
		return "zero"
	case in.Op == OpSymbol:
		return l.symbolName(Symbol(in.A))
	case in.Op.IsConstant():
		return fmt.Sprintf("%s(%s)", in.Op, l.operand(in.Op.Operand(0), in.A))
	case in.Op == OpSlot && in.B != 0:
		return fmt.Sprintf("%%%s.%d", l.Text(in.Text()), l.numbers[v-l.first])
	default:
		return fmt.Sprintf("%%%d", l.numbers[v-l.first])
	}
}

func (l *lister) typeName(t Type) string {
	name := oneLine(l.AppendTypeName(nil, t))
	if l.Kind(l.Plain(t)) == KindRef {
		return "&" + name
	}
	return name
}

func (l *lister) symbolName(symbol Symbol) string {
	return "@" + oneLine(l.Text(l.Symbols[symbol].Name))
}

// oneLine escapes a name that may hold a file's path.
func oneLine(name []byte) string {
	quoted := strconv.Quote(string(name))
	return quoted[1 : len(quoted)-1]
}
