package lsp

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// cost counts places in a function's IR, not how often they run. It leaves out those that only a throw reaches.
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
	for in := range withoutThrows(m, function) {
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

// withoutThrows yields the instructions that can run when no call throws.
func withoutThrows(m *native.Module, function *native.Function) iter.Seq[native.Instruction] {
	code, starts := m.Instructions[function.First:function.End], map[uint32]int{}
	for i, in := range code {
		if in.Op == native.OpLabel {
			starts[in.A] = i
		}
	}
	return func(yield func(native.Instruction) bool) {
		for pending := []int{0}; len(pending) > 0; pending = pending[1:] {
			for _, in := range code[pending[0]:] {
				if !yield(in) {
					return
				}
				if !in.Op.IsTerminator() {
					continue
				}
				for _, block := range successors(m, in) {
					if start, unseen := starts[block]; unseen {
						delete(starts, block)
						pending = append(pending, start)
					}
				}
				break
			}
		}
	}
}

func successors(m *native.Module, in native.Instruction) (blocks []uint32) {
	switch in.Op {
	case native.OpJump:
		return []uint32{in.A}
	case native.OpBranch:
		return []uint32{in.B, in.C}
	case native.OpSwitch:
		for pair := range slices.Chunk(m.List(in.List), 2) {
			blocks = append(blocks, pair[1])
		}
		return append(blocks, in.B)
	}
	return nil
}
