package llvm

import (
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

const abiStamp = "@" + native.ABIStamp

var linkages = [...]string{
	native.Public: "dso_local", native.Private: "internal", native.Merged: "linkonce_odr dso_local",
}

// functionLinkage keeps a generic instance to its module, where the optimiser can fit it to its callers' closures.
func functionLinkage(linkage native.Linkage) string {
	if linkage == native.Merged {
		linkage = native.Private
	}
	return linkages[linkage]
}

func (e *Emitter) symbolName(symbol native.Symbol) string {
	if e.symbolNames[symbol] == "" {
		e.symbolNames[symbol] = e.request(linkName(e.Text(e.Symbols[symbol].Name)), (*Emitter).writeSymbol, uint32(symbol))
	}
	return e.symbolNames[symbol]
}

func (e *Emitter) symbol(symbol native.Symbol) operand { return text(e.symbolName(symbol)) }

// helper returns the name of a function of the runtime.
func (e *Emitter) helper(h native.Helper) operand {
	current := e.unit
	e.unit = &e.helpers
	name := e.symbol(h.Symbol())
	e.unit = current
	return name
}

// writeSymbol supplies a symbol that the module uses but does not define.
func (e *Emitter) writeSymbol(name string, index uint32) {
	info := &e.Symbols[index]
	switch body, canInline := e.inlinable[name]; {
	case info.Kind == native.TableSymbol:
		e.defineTable(name, info)
	case info.Kind == native.GlobalSymbol:
		e.printData("$ = external $global [$ x i8]\n", text(name), threadLocal(info), e.size(info.Type))
	case canInline:
		e.unit = body.unit
		e.print("\n")
		e.function(body.function, "available_externally dso_local")
	case info.Linkage == native.Private || info.Linkage == native.Merged: // a copied function uses it
		for i := range e.Functions {
			if f := &e.Functions[i]; f.Symbol == native.Symbol(index) {
				e.print("\n")
				e.function(f, functionLinkage(info.Linkage))
			}
		}
	default:
		e.out, e.data = e.data, e.out
		e.print("declare ")
		e.prototype(name, e.signatureOf(info), false)
		e.print("\n")
		e.out, e.data = e.data, e.out
	}
}

// globalAddress also tells the runtime of what it must empty: a thread-local, or for the heap check any global.
func (e *Emitter) globalAddress(symbol native.Symbol) value {
	if info := &e.Symbols[symbol]; e.Types[info.Type].Counted && (e.options.Heap == "check" || info.Attributes&native.ThreadLocal != 0) {
		e.noteGlobal(symbol)
	}
	return value{first: e.symbol(symbol), access: globalAccess}
}

// noteGlobal lists a counted global among the roots of runtime/sfn/memory/globals.sfn.
func (e *Emitter) noteGlobal(symbol native.Symbol) {
	info := &e.Symbols[symbol]
	root := e.derived(symbol, ".root", func(e *Emitter, name string, index uint32) {
		e.printData("$ = $ $global [3 x ptr] zeroinitializer\n", text(name), text(linkages[native.Merged]), threadLocal(&e.Symbols[index]))
	})
	e.do("call void $(ptr $, ptr $, ptr $, i1 zeroext $)", e.helper(native.HelperNoteGlobal), root, e.symbol(symbol),
		e.descriptor(info.Type), text(pick(info.Attributes&native.ThreadLocal != 0, "true", "false")))
}

func threadLocal(info *native.SymbolInfo) operand {
	if info.Attributes&native.ThreadLocal != 0 {
		return text("thread_local(localexec) ")
	}
	return operand{}
}

func (e *Emitter) defineGlobal(name string, info *native.SymbolInfo) {
	initial := sprint("[$ x i8] zeroinitializer", e.size(info.Type))
	switch in := &e.Instructions[info.Initial]; in.Op {
	case native.OpNone, native.OpZero:
	case native.OpString:
		s := e.literal(e.Text(in.Text()))
		initial = sprint("{ ptr, i64 } { ptr $, i64 $ }", s.first, s.second)
	default:
		initial = sprint("$ $", e.scalarName(info.Type), e.value(info.Initial).first)
	}
	e.printData("$ = $ $global $, align 8\n", text(name), text(linkages[info.Linkage]), threadLocal(info), initial)
}

func (e *Emitter) defineTable(name string, info *native.SymbolInfo) {
	entries := []string{"ptr " + e.descriptor(info.Type).text}
	for _, method := range e.List(info.List) {
		entries = append(entries, "ptr "+e.symbolName(native.Symbol(method)))
	}
	e.printData("$ = private unnamed_addr constant [$ x ptr] [$]\n", text(name), number(len(entries)), text(strings.Join(entries, ", ")))
}

// closureFunction returns code that takes an environment, ignores it and calls the function.
func (e *Emitter) closureFunction(symbol native.Symbol) operand {
	return e.derived(symbol, ".closure", func(e *Emitter, name string, index uint32) {
		e.writeThunk(name, native.Symbol(index), false)
	})
}

// cFunction returns code that calls the function and has C's convention.
func (e *Emitter) cFunction(symbol native.Symbol) operand {
	callee := e.signatureOf(&e.Symbols[symbol])
	differs := e.plainKind(callee.result) == native.KindRef
	for _, t := range callee.parameters {
		differs = differs || e.plainKind(native.Type(t)) == native.KindRef
	}
	if callee.isC || !differs {
		return e.symbol(symbol)
	}
	return e.derived(symbol, ".c", func(e *Emitter, name string, index uint32) {
		e.writeThunk(name, native.Symbol(index), true)
	})
}

// derived requests a global whose name is a symbol's and a suffix.
func (e *Emitter) derived(symbol native.Symbol, suffix string, write func(*Emitter, string, uint32)) operand {
	name := string(e.Text(e.Symbols[symbol].Name)) + suffix
	return text(e.request(linkName([]byte(name)), write, uint32(symbol)))
}

func (e *Emitter) writeThunk(name string, symbol native.Symbol, isC bool) {
	info := &e.Symbols[symbol]
	callee := e.signatureOf(info)
	outer := signature{result: callee.result, parameters: callee.parameters, isC: isC}
	if !isC {
		outer.parameters = append([]uint32{uint32(native.Ptr)}, callee.parameters...)
	}
	e.print("\n")
	e.open(outer)
	arguments := e.parameters()
	arguments = arguments[len(arguments)-len(callee.parameters):]
	e.ret(e.call(e.symbol(symbol), callee, arguments, 0))
	linkage := native.Merged
	if info.Linkage == native.Private {
		linkage = native.Private
	}
	e.close(name, linkages[linkage])
}
