package externs

import (
	"fmt"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

func isDeallocator(name string) bool { return name == "free" || name == "realloc" }

// FreedStrings warns where a string's bytes reach C's `free` or `realloc`, directly or through locals.
// The info is that of a module or of one declaration.
func FreedStrings(info *check.Info) (findings []diagnostics.Diagnostic) {
	tree := info.Tree
	if !slices.ContainsFunc(tree.Names(), isDeallocator) {
		return nil
	}
	flow := byteFlow{info: info, origins: map[*types.Symbol]syntax.Node{}, mixed: map[*types.Symbol]bool{}}
	var calls []syntax.Node
	for n := range syntax.Node(len(tree.Nodes)) {
		if n == syntax.None || !info.Covers(n) {
			continue
		}
		switch d := tree.At(n); d.Kind {
		case syntax.Let:
			flow.give(info.SymbolOf(d.A), d.C)
		case syntax.Assign:
			if tree.Kind(d.A) == syntax.Ident && d.Op == syntax.Equals {
				flow.give(info.SymbolOf(d.A), d.B)
			}
		case syntax.Call:
			if call := info.CallOf(n); call != nil && call.Kind == check.StaticCall && len(tree.List(d.C)) > 0 &&
				call.Func.Symbol.Kind == types.ExternFuncSymbol && isDeallocator(call.Func.Symbol.Name) {
				calls = append(calls, n)
			}
		}
	}
	for _, n := range calls {
		argument := tree.List(tree.At(n).C)[0]
		origin := flow.origin(argument)
		if origin == syntax.None {
			continue
		}
		finding := warning(diagnostics.StringBytesFreed, tree.Span(argument), fmt.Sprintf("a string's bytes are passed to `%s`", info.CallOf(n).Func.Symbol.Name))
		finding.Hint = "the runtime owns a string's bytes; keep the pointer that C gave you and free that"
		if !finding.Span.Contains(tree.At(origin).Start) {
			finding.Related = []diagnostics.Related{{Span: tree.Span(origin), Message: "the bytes of this string"}}
		}
		findings = append(findings, finding)
	}
	return findings
}

// byteFlow finds the locals that hold nothing but strings' bytes and null. It ignores the order of
// statements, so a local that ever holds anything else draws no warning.
type byteFlow struct {
	info    *check.Info
	origins map[*types.Symbol]syntax.Node
	mixed   map[*types.Symbol]bool
}

func (f *byteFlow) give(local *types.Symbol, value syntax.Node) {
	if local == nil || local.Kind != types.LocalSymbol || value == syntax.None {
		return
	}
	if origin := f.origin(value); origin != syntax.None {
		f.origins[local] = origin
	} else if kind := f.info.Tree.Kind(f.base(value)); kind != syntax.NullLit && kind != syntax.IntLit {
		f.mixed[local] = true
	}
}

// base strips what leaves an address inside the same block: parentheses, casts and offsets. It stops at a string.
func (f *byteFlow) base(n syntax.Node) syntax.Node {
	for !f.isString(n) {
		d := f.info.Tree.At(n)
		if d.Kind != syntax.Paren && d.Kind != syntax.Cast && (d.Kind != syntax.Binary || d.Op != syntax.Plus) {
			break
		}
		n = d.A
	}
	return n
}

func (f *byteFlow) isString(n syntax.Node) bool {
	t := f.info.TypeOf(n)
	return t != nil && t.Required().Kind == types.StringKind
}

// origin returns the string whose bytes an expression points at, or None.
func (f *byteFlow) origin(n syntax.Node) syntax.Node {
	if n = f.base(n); f.isString(n) {
		return n
	}
	if local := f.info.SymbolOf(n); local != nil && !f.mixed[local] && !local.Has(types.AddressTaken) {
		return f.origins[local]
	}
	return syntax.None
}
