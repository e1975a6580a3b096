package llvm

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// debugInfo is the DWARF metadata written so far.
type debugInfo struct {
	compileUnit, subroutineType operand
	files                       map[string]operand
	types                       map[debugType]operand

	// Of the open function.
	file       operand
	scopes     []scope
	inPrologue bool
	parameters int
}

// A scope starts at a variable, so that each name means what it does in the source at that point.
type scope struct {
	node  operand
	start uint32 // of the variable's source
}

func (e *Emitter) beginDebug() {
	if !e.options.Debug {
		return
	}
	m := &e.metadata
	m.debug = debugInfo{files: map[string]operand{}, types: map[debugType]operand{}}
	// Debuggers know no Sailfin, and C's rules print its values best.
	m.debug.compileUnit = m.add(`distinct !DICompileUnit(language: DW_LANG_C99, file: $, producer: "sfnd", emissionKind: FullDebug)`, e.debugFile(e.File))
	m.debug.subroutineType = m.add("!DISubroutineType(types: !{null})")
}

func (e *Emitter) endDebug() {
	if m := &e.metadata; e.options.Debug {
		e.print("!llvm.dbg.cu = !{$}\n!llvm.module.flags = !{$, $}\n", m.debug.compileUnit,
			m.add(`!{i32 2, !"Debug Info Version", i32 3}`), m.add(`!{i32 7, !"Dwarf Version", i32 4}`))
	}
}

func (e *Emitter) debugFile(file native.Text) operand {
	m, name := &e.metadata, string(e.Text(file))
	if _, known := m.debug.files[name]; !known {
		m.debug.files[name] = m.add("!DIFile(filename: $, directory: $)", quoted(name), quoted(e.options.Directory))
	}
	return m.debug.files[name]
}

func (e *Emitter) beginSubprogram(f *native.Function) {
	if m := &e.metadata; e.options.Debug {
		m.debug.file = e.debugFile(f.File)
		line := number(f.Span.Line)
		e.scope = m.add("distinct !DISubprogram(name: $, file: $, line: $, scopeLine: $, type: $, spFlags: DISPFlagDefinition, unit: $)",
			e.quotedText(f.Name), m.debug.file, line, line, m.debug.subroutineType, m.debug.compileUnit)
		m.debug.scopes, m.debug.parameters = append(m.debug.scopes[:0], scope{node: e.scope}), 0
		m.debug.inPrologue = slices.ContainsFunc(e.Instructions[f.First:f.End], func(in native.Instruction) bool {
			return in.Op == native.OpEndParameters
		})
	}
}

func (u *unit) quotedText(t native.Text) operand { return quoted(string(u.Text(t))) }

// locate gives the source of the lines that follow. Those that set up parameters have none, so that a breakpoint
// on the function comes after them.
func (e *Emitter) locate(span native.Span) {
	if m := &e.metadata; e.options.Debug && (e.location == 0 || span.Line != e.span.Line) {
		line := span.Line
		if m.debug.inPrologue {
			line = 0
		}
		e.location = m.add("!DILocation(line: $, scope: $)", number(line), m.debug.scopes[len(m.debug.scopes)-1].node).number
	}
	e.span = span
}

func (e *Emitter) debugInstruction(in *native.Instruction) {
	d := &e.metadata.debug
	switch {
	case !e.options.Debug:
	case in.Op == native.OpVariable:
		e.declareVariable(in)
	case in.Op == native.OpEndParameters:
		d.inPrologue = false
	default:
		for len(d.scopes) > 1 && d.scopes[len(d.scopes)-1].start >= in.A {
			d.scopes = d.scopes[:len(d.scopes)-1]
		}
	}
	e.location = 0
}

// declareVariable shows a reference or an array as what it points to.
func (e *Emitter) declareVariable(in *native.Instruction) {
	m, line, position := &e.metadata, number(e.span.Line), 0
	inner := m.debug.scopes[len(m.debug.scopes)-1].node
	if m.debug.inPrologue {
		m.debug.parameters++
		position = m.debug.parameters
	} else {
		inner = m.add("distinct !DILexicalBlock(scope: $, file: $, line: $)", inner, m.debug.file, line)
		m.debug.scopes, e.location = append(m.debug.scopes, scope{inner, e.span.Start}), 0
		e.locate(e.span)
	}
	address, t := e.register(in.A), native.Type(in.C)
	var steps []string
	if e.Instructions[in.A].Op != native.OpSlot {
		slot := e.temporary(native.Ptr)
		e.do("store ptr $, ptr $", address, slot)
		address, steps = slot, append(steps, "DW_OP_deref")
	}
	var shown operand
	switch e.Kind(t) {
	case native.KindRef:
		shown, steps = e.debugType(e.Element(t)), append(steps, "DW_OP_deref, DW_OP_constu, 281474976710655, DW_OP_and")
	case native.KindArray:
		shown, steps = e.debugElements(t), append(steps, "DW_OP_deref")
	default:
		shown = e.debugType(t)
	}
	variable := m.add("!DILocalVariable(name: $, arg: $, scope: $, file: $, line: $, type: $)",
		e.quotedText(e.Instructions[in.B].Text()), number(position), inner, m.debug.file, line, shown)
	e.do("call void $(metadata ptr $, metadata $, metadata !DIExpression($))", e.support(debugDeclare), address, variable, text(strings.Join(steps, ", ")))
}
