package check

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Checker checks one module at a time and reuses its memory, so an Info lasts
// until the next call. The zero value is ready. Checkers may run in parallel.
type Checker struct{}

// Check checks the full tree of m's latest text.
func (c *Checker) Check(m *types.Module, tree *syntax.Tree) *Info { panic("not written yet") }

// CheckDecl checks only m's top-level declaration number i, which is a function or a test. The tree comes from
// Parse or ParseDecl. Diagnostics and Reads are those of that declaration alone.
func (c *Checker) CheckDecl(m *types.Module, tree *syntax.Tree, i int) *Info {
	panic("not written yet")
}

// Reset forgets the last Info and keeps its memory. With poison, any later use of that Info fails loudly.
func (c *Checker) Reset(poison bool) {}

// Bytes is the memory that the last Info takes.
func (c *Checker) Bytes() int { return 0 }

// GlobalType returns the type of a global, working it out from its value if it has no annotation.
func GlobalType(s *types.Symbol) *types.Type { return s.Type() }
