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

// unrolledFunction writes a function whose calls of itself go to a copy that is always inlined, and whose own calls
// are made only if they reach no leaf. Turning a last call into a loop would undo the gain.
func (e *Emitter) unrolledFunction(f *native.Function, linkage string) {
	const keepsCalls, inlined = ` "disable-tail-calls"="true"`, ` "disable-tail-calls"="true" alwaysinline`
	copyName := func(prefix string) string {
		return linkName(append([]byte(native.HelperPrefix+prefix), e.Text(e.Symbols[f.Symbol].Name)...))
	}
	name, inner, private := e.symbolName(f.Symbol), copyName("inner."), linkages[native.Private]
	e.variant(f, variant{name: name, linkage: linkage, self: inner, attributes: keepsCalls})
	leaf := name
	if e.isQuick(f.First) {
		leaf = copyName("leaf.")
		e.print("\n")
		e.variant(f, variant{name: leaf, linkage: private, self: name, attributes: inlined, leavesOnly: true})
	}
	e.print("\n")
	e.variant(f, variant{name: inner, linkage: private, self: leaf, attributes: inlined})
}

// isQuick reports whether the block that starts at v returns with no call, or only chooses the next block.
// What a chain of choices did can be done again, since it changed nothing outside the frame.
func (e *Emitter) isQuick(v native.Value) bool {
	changes := false
	for ; !e.Instructions[v].Op.IsTerminator(); v++ {
		switch in := &e.Instructions[v]; {
		case native.OpCall <= in.Op && in.Op <= native.OpCallMethod:
			return false
		case in.Op == native.OpStore:
			changes = changes || e.Instructions[in.A].Op != native.OpSlot
		default:
			changes = changes || !in.Op.OnlyReads()
		}
	}
	last := e.Instructions[v].Op
	return last == native.OpReturn || !changes && (last == native.OpBranch || last == native.OpSwitch)
}

// startOver makes the open block call the whole function. What the block held follows, and is never reached.
func (e *Emitter) startOver() {
	e.ret(e.call(text(e.as.self), e.signature, e.parameters(), 0))
	e.label(e.fresh("k"))
}
