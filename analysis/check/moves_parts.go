package check

import (
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A part is an owned value inside a variable, reached by fields and literal indices, as in `ring.keys[0]`.
// The move checks follow it as if it were a variable of that name.
type part struct {
	root *types.Symbol
	path string
}

// annotationOf returns the type that was written for the variable, field or element at n, or None.
func (c *Checker) annotationOf(n syntax.Node) (*syntax.Tree, syntax.Node) {
	n = c.tree.Unparen(n)
	if d := c.tree.At(n); d.Kind == syntax.Index {
		if tree, array := c.annotationOf(d.A); tree.Kind(array) == syntax.ArrayType {
			return tree, tree.At(array).A
		}
	} else if s := c.info.SymbolOf(n); s != nil && (s.IsLocal() || s.Kind == types.FieldSymbol) && s.Tree().Kind(s.Node) != syntax.Ident {
		return s.Tree(), s.Tree().At(s.Node).B
	}
	return c.tree, syntax.None
}

// partAt returns the place that an expression names. Its root is nil if it names none.
func (m *mover) partAt(n syntax.Node) (p part) {
	n = m.tree.Unparen(n)
	switch d := m.tree.At(n); {
	case d.Kind == syntax.Ident:
		if s := m.info.SymbolOf(n); s != nil && s.IsLocal() {
			p = part{s, s.Name}
		}
	case d.Kind == syntax.Member && m.info.AccessOf(n) == FieldAccess:
		p = m.partAt(d.A)
		p.path += "." + m.tree.NameText(d.B)
	case d.Kind == syntax.Index && m.tree.Kind(d.B) == syntax.IntLit:
		p = m.partAt(d.A)
		p.path += "[" + m.tree.Text(d.B) + "]"
	}
	return p
}

// ownedPart returns the symbol that stands for the part at n, or nil if there is none.
func (m *mover) ownedPart(n syntax.Node) *types.Symbol {
	if !types.IsSingleUse(m.annotationOf(n)) {
		return nil
	}
	p := m.partAt(n)
	if p.root != nil && m.parts[p] == nil {
		put(&m.parts, p, &types.Symbol{Name: p.path, Kind: types.FieldSymbol})
	}
	return m.parts[p]
}

// refill notes that all the parts inside a place hold values again.
func (m *mover) refill(place part) {
	for p, s := range m.parts {
		if rest, within := strings.CutPrefix(p.path, place.path); p.root == place.root && within && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			delete(m.state, s)
		}
	}
}

// has is Checker.has for parts too, which are owned and never linear.
func (m *mover) has(s *types.Symbol, t trait) bool {
	return m.Checker.has(s, t) || t == owned && s.Kind == types.FieldSymbol
}
