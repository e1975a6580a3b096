package llvm

import "github.com/sfnd-dev/sfnd/lowering/native"

// The most instructions that the copies of one function may add up to.
const mostCopiedInstructions = 2000

// walksTree reports whether a short function calls itself from several places, in a build that is optimised.
// Half of such calls reach a leaf and do almost nothing, and LLVM never inlines a function into itself.
func (e *Emitter) walksTree(f *native.Function) bool {
	if len(e.options.Inline) == 0 || e.Symbols[f.Symbol].Attributes&native.NoInline != 0 {
		return false
	}
	calls, last := 0, 0
	for v := f.First; v < f.End; v++ {
		if in := &e.Instructions[v]; in.Op == native.OpCall && native.Symbol(in.A) == f.Symbol {
			if calls++; e.isLastCall(v) {
				last++
			}
		}
	}
	return calls-last > 1 && calls*int(f.End-f.First) <= mostCopiedInstructions
}

// isLastCall reports whether nothing but leaving the block follows a call. A chain of those may be very long.
func (e *Emitter) isLastCall(call native.Value) bool {
	next := call + 1
	for e.Instructions[next].Op.IsConstant() || e.Instructions[next].Op == native.OpEndScope {
		next++
	}
	return e.Instructions[next].Op == native.OpReturn || e.Instructions[next].Op == native.OpJump
}

// unrolledFunction writes a function whose calls of itself go to a copy that is always inlined. Turning a last
// call into a loop would undo the gain.
func (e *Emitter) unrolledFunction(f *native.Function, linkage string) {
	name := e.symbolName(f.Symbol)
	inner := linkName(append([]byte(native.HelperPrefix+"inner."), e.Text(e.Symbols[f.Symbol].Name)...))
	e.variant(f, variant{name: name, linkage: linkage, self: inner, attributes: ` "disable-tail-calls"="true"`})
	e.print("\n")
	e.variant(f, variant{name: inner, linkage: linkages[native.Private], self: name, attributes: ` "disable-tail-calls"="true" alwaysinline`})
}
