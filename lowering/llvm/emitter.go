// Package llvm writes a native module as LLVM text, for LLVM 15 or later.
//
// It reads the module and nothing else. docs/runtime-abi.md describes the representations that it uses.
package llvm

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

// Options say what the text is for. The zero value gives text for any supported target.
type Options struct {
	Target    string // a triple, or "" for clang's default
	Sanitizer string // "", "address" or "thread"
	Heap      string // an oracle, the same for every module of a program: "", "check" or "malloc"
	Debug     bool
	Directory string // what debug information resolves relative file names against
	// Inline holds modules whose @inline functions are copied into this one for the optimiser to use.
	Inline []*native.Module
}

// Emitter writes modules one after another, reusing its memory. The zero value is ready.
type Emitter struct {
	options Options
	out     []byte // where lines go now: the finished functions, or the body of the open one
	data    []byte // globals, constants and declarations
	scratch []byte
	key     []byte
	*unit   // the module whose types and symbols are being read
	frame

	own, helpers unit
	inlinable    map[string]inlinable
	written      map[string]bool // link names that are defined or declared
	pending      []request
	literals     map[string]int
	metadata     metadata
	supportUsed  []bool

	listing bool
	marks   []native.Mark
}

// A unit is a native module with the link names that have been made for it.
type unit struct {
	*native.Module
	symbolNames []string
	typeNames   [][typeArtifactCount]string
}

func (u *unit) reset(m *native.Module) *unit {
	u.Module = m
	u.symbolNames = append(u.symbolNames[:0], make([]string, len(m.Symbols))...)
	u.typeNames = append(u.typeNames[:0], make([][typeArtifactCount]string, len(m.Types))...)
	return u
}

type inlinable struct {
	unit     *unit
	function *native.Function
}

// A request is a global that has been named but not yet written.
type request struct {
	unit  *unit
	name  string
	write func(e *Emitter, name string, index uint32)
	index uint32
}

// Append appends the text of m to out.
func (e *Emitter) Append(out []byte, m *native.Module, options Options) []byte {
	e.begin(out, m, options, false)
	e.module()
	return e.end()
}

// Listing returns the text of m, or of one of its functions alone, with the source of each line.
func (e *Emitter) Listing(m *native.Module, only *native.Function, options Options) ([]byte, []native.Mapping) {
	e.begin(nil, m, options, true)
	if only == nil {
		e.module()
	} else {
		e.function(only, functionLinkage(m.Symbols[only.Symbol].Linkage))
	}
	text := e.end()
	return text, native.MapLines(text, e.marks)
}

// Declaration returns the line by which a module that uses a symbol of m declares it.
func (e *Emitter) Declaration(m *native.Module, symbol native.Symbol, options Options) string {
	e.begin(nil, m, options, false)
	defer e.end()
	e.writeSymbol(e.symbolName(symbol), uint32(symbol))
	return strings.TrimSpace(string(e.data))
}

func (e *Emitter) begin(out []byte, m *native.Module, options Options, listing bool) {
	if e.written == nil {
		e.written, e.literals, e.inlinable = map[string]bool{}, map[string]int{}, map[string]inlinable{}
	}
	clear(e.written)
	clear(e.literals)
	e.options, e.out, e.data, e.listing = options, out, e.data[:0], listing
	e.pending, e.marks = e.pending[:0], e.marks[:0]
	e.supportUsed = append(e.supportUsed[:0], make([]bool, len(supportRoutines))...)
	e.helpers.reset(native.HelperModule())
	e.unit = e.own.reset(m)
	e.metadata.reset()
	e.beginDebug()
}

// end gives up the text, and every reference to the caller's modules.
func (e *Emitter) end() []byte {
	text := e.out
	clear(e.inlinable)
	clear(e.pending)
	e.out, e.own.Module, e.options, e.source = nil, nil, Options{}, nil
	return text
}

func (e *Emitter) module() {
	e.print("; as compiled by sfnd\nsource_filename = $\n", quoted(string(e.Text(e.File))))
	if e.options.Target != "" {
		e.print("target triple = $\n", quoted(e.options.Target))
	}
	e.findInlinable()
	for i := range e.Functions {
		f := &e.Functions[i]
		e.written[e.symbolName(f.Symbol)] = true
		e.print("\n")
		e.function(f, functionLinkage(e.Symbols[f.Symbol].Linkage))
	}
	for symbol, info := range e.Symbols {
		if info.Kind == native.GlobalSymbol && info.Linkage != native.Declared {
			name := e.symbolName(native.Symbol(symbol))
			e.written[name] = true
			e.defineGlobal(name, &info)
		}
	}
	e.requestOwnArtifacts()
	if e.written[abiStamp] {
		e.defineRuntimeData()
	}
	for i := 0; i < len(e.pending); i++ {
		if r := e.pending[i]; !e.written[r.name] {
			e.written[r.name], e.unit = true, r.unit
			r.write(e, r.name, r.index)
		}
	}
	e.print("\n")
	e.out = append(e.out, e.data...)
	e.print("\nattributes #0 = { $ }\n", text(e.commonAttributes()))
	e.endDebug()
	e.out = append(e.out, e.metadata.text...)
}

// request asks for a global to be written once the module's own functions are, and returns its name.
func (e *Emitter) request(name string, write func(*Emitter, string, uint32), index uint32) string {
	e.pending = append(e.pending, request{e.unit, name, write, index})
	return name
}

func isInlinable(info native.SymbolInfo) bool {
	return info.Attributes&native.Inline != 0 && info.Linkage == native.Public
}

// OffersInlining reports whether a module is of any use in Options.Inline.
func OffersInlining(m *native.Module) bool { return slices.ContainsFunc(m.Symbols, isInlinable) }

func (e *Emitter) findInlinable() {
	for _, m := range e.options.Inline {
		u := new(unit).reset(m)
		for i := range m.Functions {
			f := &m.Functions[i]
			if info := m.Symbols[f.Symbol]; isInlinable(info) {
				e.inlinable[linkName(m.Text(info.Name))] = inlinable{u, f}
			}
		}
	}
}

// commonAttributes go on every function. A load through null must fault, since that fault is reported as a panic.
func (e *Emitter) commonAttributes() string {
	attributes := "uwtable null_pointer_is_valid"
	if e.options.Sanitizer != "" {
		attributes += " sanitize_" + e.options.Sanitizer
	}
	if e.options.Debug || e.options.Sanitizer != "" {
		attributes += ` "frame-pointer"="all"`
	}
	// A frame larger than the guard page must not step over it.
	if !strings.Contains(e.options.Target, "apple") {
		attributes += ` "probe-stack"="inline-asm"`
	}
	return attributes
}
