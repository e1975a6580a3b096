package lsp

import (
	"fmt"
	"path/filepath"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

func (v *view) codeLenses(src source, _ *struct{}) (lenses []protocol.CodeLens, err error) {
	var code lowered
	wanted, file := v.state.settings.CodeLens, protocol.TextDocumentIdentifier{URI: src.uri}
	if wanted.Costs {
		if code, err = v.lower(src); err != nil {
			return nil, err
		}
	}
	costs := code.costs(src.Module)
	for _, s := range query.Functions(src.Module) {
		name := src.rangeOf(s.NameSpan())
		if wanted.Tests && s.Kind == types.TestSymbol && !s.Tree().At(s.Node).Has(syntax.Hook) && filepath.IsAbs(src.Path) {
			lenses = append(lenses, protocol.CodeLens{Range: name, Command: command("Run test", commandRunTest, testParams{file, s.Name})})
		}
		if total := costs[s]; total != nil && query.HasCode(s) {
			title := total.String()
			if code.stale {
				title += " (stale)"
			}
			lenses = append(lenses, protocol.CodeLens{Range: name, Command: command(title, commandShowIR, irParams{file, llvmFormat, &name.Start})})
		}
	}
	return lenses, nil
}

// cost counts places in a function's IR, not how often they run.
type cost struct{ allocations, retains, releases int }

// costs gives each declaration the cost of its own code, its lambdas' and its nested functions'.
func (code lowered) costs(m *types.Module) map[*types.Symbol]*cost {
	costs := map[*types.Symbol]*cost{}
	if code.module == nil {
		return costs
	}
	for i := range code.module.Functions {
		function := &code.module.Functions[i]
		start := code.forward(function.Span.Start)
		s := query.DeclarationAround(m, query.Span{Start: start, End: start + 1})
		if s == nil || !code.module.IsOwn(function) {
			continue
		}
		if costs[s] == nil {
			costs[s] = new(cost)
		}
		costs[s].add(code.module, function)
	}
	return costs
}

func (c *cost) add(m *native.Module, function *native.Function) {
	for _, in := range m.Instructions[function.First:function.End] {
		switch in.Op {
		case native.OpNew, native.OpConcat:
			if native.Placement(in.Mode) == native.Heap {
				c.allocations++
			}
		case native.OpNewArray, native.OpAppend, native.OpBox:
			c.allocations++
		case native.OpRetain:
			if m.Types[in.Type].Counted {
				c.retains++
			}
		case native.OpRelease:
			if m.Types[m.TypeOf(native.Value(in.A))].Counted {
				c.releases++
			}
		case native.OpDrop:
			if m.Types[in.B].Counted {
				c.releases++
			}
		}
	}
}

func (c *cost) String() string {
	counted := func(n int, noun string) string {
		if n == 1 {
			return "1 " + noun
		}
		return fmt.Sprintf("%d %ss", n, noun)
	}
	return counted(c.allocations, "allocation") + ", " + counted(c.retains, "retain") + ", " + counted(c.releases, "release")
}
