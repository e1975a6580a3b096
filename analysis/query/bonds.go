package query

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// A bond says that code uses a struct as another type, so their members must keep the same names. That type is an
// interface, or a twin: a struct of the same name and shape. A struct that merely could be so used has no bond.
type bond struct {
	// from is nil where an `any` is used as the interface, as it may hold any struct.
	from, to *types.Symbol
}

type bondSet struct {
	list []bond
	seen map[bond]bool
}

func bondsIn(in *check.Info) []bond {
	bonds := bondSet{seen: map[bond]bool{}}
	bonds.collect(in, 1, syntax.Node(len(in.Tree.Nodes)-1))
	for _, instance := range in.Instances {
		function := instance.Functions[0].Node
		bonds.collect(instance, instance.Tree.First(function), function)
	}
	return bonds.list
}

func (b *bondSet) collect(in *check.Info, first, last syntax.Node) {
	for n := first; n <= last; n++ {
		t := in.TypeOf(n)
		b.convert(t, in.TargetOf(n))
		switch d := in.Tree.At(n); d.Kind {
		case syntax.Cast:
			b.convert(in.TypeOf(d.A), t)
		case syntax.Is:
			b.convert(in.TypeOf(d.A), in.TypeOf(d.B))
		case syntax.Match:
			for _, arm := range in.Tree.List(d.B) {
				b.convert(in.TypeOf(d.A), in.TypeOf(in.Tree.At(arm).A))
			}
		case syntax.FieldPattern:
			if field := in.SymbolOf(d.A); field != nil && d.B != syntax.None {
				b.convert(field.Type(), in.TypeOf(d.B))
			}
		case syntax.Struct:
			for _, contract := range in.Tree.List(d.D) {
				b.convert(in.SymbolOf(n).Type(), in.TypeOf(contract))
			}
		case syntax.NamedType, syntax.StructLit:
			if t != nil {
				b.instantiate(t.Symbol, t.Args)
			}
		case syntax.Call:
			if call := in.CallOf(n); call != nil {
				b.instantiate(call.Func.Symbol, call.Func.Args)
			}
		}
	}
}

func (b *bondSet) instantiate(generic *types.Symbol, arguments []*types.Type) {
	if generic == nil || len(arguments) == 0 {
		return
	}
	for i, parameter := range generic.TypeParams() {
		for _, bound := range parameter.Bounds() {
			if i < len(arguments) {
				b.convert(arguments[i], bound)
			}
		}
	}
}

func (b *bondSet) convert(from, to *types.Type) {
	switch {
	case from == to || from == nil || to == nil:
	case from.Kind == types.Array || from.Kind == types.Optional:
		b.convert(from.Elem, to)
	case to.Kind == types.Array || to.Kind == types.Optional:
		b.convert(from, to.Elem)
	case from.Kind == types.Union:
		for _, member := range from.Args {
			b.convert(member, to)
		}
	case to.Kind == types.Union:
		for _, member := range to.Args {
			b.convert(from, member)
		}
	case to.Kind == types.Interface && (from.Kind == types.Struct || from.Kind == types.AnyKind),
		to.Kind == types.Struct && from.Kind == types.Struct && from.Symbol != to.Symbol && from.Symbol.Name == to.Symbol.Name:
		if added := (bond{from.Symbol, to.Symbol}); !b.seen[added] {
			b.seen[added], b.list = true, append(b.list, added)
		}
	}
}

// bonded lists, for each type that has a name or a member of that name, the others that it has a bond with.
func (w *Workspace) bonded(name string) map[*types.Symbol][]*types.Symbol {
	partners, seen := map[*types.Symbol][]*types.Symbol{}, map[bond]bool{}
	for _, index := range w.Indexes {
		for _, b := range index.bonds {
			if b.to.Name != name && b.to.Member(name) == nil || seen[b] {
				continue
			}
			seen[b] = true
			structs := []*types.Symbol{b.from}
			if b.from == nil {
				structs = w.Implementations(b.to)
			}
			for _, s := range structs {
				partners[s], partners[b.to] = append(partners[s], b.to), append(partners[b.to], s)
			}
		}
	}
	return partners
}
