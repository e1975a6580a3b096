package llvm

import (
	"slices"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// A frame is the state of the function being written. Its head and allocas are known only at its end,
// so its body goes to a buffer of its own first.
type frame struct {
	source       *native.Function // nil for glue and thunks
	as           variant
	signature    signature
	finished     []byte // the module's text, while out is the body
	spare        []byte
	allocas      []byte
	names        int
	values       []value
	addressTaken []bool
	pads         []native.Block
	resumes      bool
	span         native.Span
	scope        operand // the debug subprogram, if any
	location     int64   // the debug location of the next line, or 0

	arguments     []value
	argumentTypes []uint32
	parts         []part
}

func (e *Emitter) open(s signature) {
	e.finished, e.out = e.out, e.spare[:0]
	e.source, e.as, e.signature, e.scope = nil, variant{}, s, operand{}
	e.allocas, e.pads, e.names, e.resumes = e.allocas[:0], e.pads[:0], 0, false
}

// close writes the function, and returns the offset in the text at which its body starts.
func (e *Emitter) close(name, linkage string) int {
	e.landingPads()
	body := e.out
	e.out, e.finished, e.spare, e.location = e.finished, nil, body, 0
	e.print("define $ ", text(linkage))
	e.prototype(name, e.signature, true)
	e.print("$ #0", text(e.as.attributes))
	if e.resumes || len(e.pads) > 0 {
		e.print(" personality ptr $", e.support(personality))
		e.reserve(exception, 16)
	}
	if e.scope != (operand{}) {
		e.print(" !dbg $", e.scope)
	}
	e.out = append(append(e.out, " {\n"...), e.allocas...)
	start := len(e.out)
	e.out = append(append(e.out, body...), "}\n"...)
	return start
}

var exception = text("%exception")

// landingPads writes the entry, from the unwinder, to each block that a call unwinds to.
func (e *Emitter) landingPads() {
	slices.Sort(e.pads)
	for _, block := range slices.Compact(e.pads) {
		e.label(numbered("pad", block))
		e.do("store { ptr, i32 } $, ptr $", e.let("landingpad { ptr, i32 } cleanup"), exception)
		e.do("br label %b$", number(block))
	}
}

// A variant is one LLVM function that is made from a native one.
type variant struct {
	name, linkage string
	self          string // what its calls of the native function go to
	attributes    string
	leavesOnly    bool // it calls self for whatever is no leaf
}

func (e *Emitter) function(f *native.Function, linkage string) {
	if e.walksTree(f) {
		e.unrolledFunction(f, linkage)
		return
	}
	name := e.symbolName(f.Symbol)
	e.variant(f, variant{name: name, linkage: linkage, self: name})
}

func (e *Emitter) variant(f *native.Function, as variant) {
	head, firstMark := len(e.out), len(e.marks)
	listed := e.listing && e.unit == &e.own && e.IsOwn(f)
	e.open(e.signatureOf(&e.Symbols[f.Symbol]))
	e.source, e.as, e.addressTaken = f, as, e.addressTaken[:0]
	e.beginSubprogram(f)
	e.values = slices.Grow(e.values[:0], int(f.End-f.First))[:f.End-f.First]
	for v := f.First + native.Value(copy(e.values, e.parameters())); v < f.End; v++ {
		in, start := &e.Instructions[v], len(e.out)
		if in.Op.IsConstant() {
			continue
		}
		e.locate(e.Spans[in.Span])
		e.values[v-f.First] = e.instruction(v, in)
		if as.leavesOnly && in.Op == native.OpLabel && !e.isQuick(v+1) {
			e.startOver()
		}
		if listed && len(e.out) > start && in.Op != native.OpLabel {
			e.marks = append(e.marks, native.Mark{From: start, To: len(e.out), Span: e.span})
		}
	}
	body := e.close(as.name, as.linkage)
	if listed {
		for i := firstMark; i < len(e.marks); i++ {
			e.marks[i].From += body
			e.marks[i].To += body
		}
		e.marks = slices.Insert(e.marks, firstMark, native.Mark{From: head, To: head + 1, Span: f.Span})
	}
}

// site returns the file and line that a panic here reports, as arguments.
func (e *Emitter) site() (file, line operand) {
	return e.literal(e.Text(e.source.File)).first, number(e.span.Line)
}

// when writes a block that runs only if condition holds, and is laid out for its not holding.
func (e *Emitter) when(condition operand, body func()) {
	yes, done := e.fresh("k"), e.fresh("k")
	e.do("br i1 $, label %$, label %$, !prof !9", e.let("xor i1 $, true", condition), done, yes)
	e.label(yes)
	body()
	e.do("br label %$", done)
	e.label(done)
}

func (e *Emitter) terminator(in *native.Instruction) {
	switch in.Op {
	case native.OpJump:
		e.do("br label %b$", number(in.A))
	case native.OpBranch:
		e.do("br i1 $, label %b$, label %b$", e.register(in.A), number(in.B), number(in.C))
	case native.OpSwitch:
		name := e.scalarName(e.TypeOf(native.Value(in.A)))
		e.print("  switch $ $, label %b$ [", name, e.register(in.A), number(in.B))
		for c := range slices.Chunk(e.List(in.List), 2) {
			e.print(" $ $, label %b$", name, number(int32(c[0])), number(c[1]))
		}
		e.print(" ]")
		e.endLine()
	case native.OpReturn:
		e.ret(e.value(native.Value(in.A)))
	case native.OpResume:
		e.resumes = true
		e.do("resume { ptr, i32 } $", e.let("load { ptr, i32 }, ptr $", exception))
	default:
		e.do("unreachable")
	}
}
