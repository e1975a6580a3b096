package ownership

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// NeverChanges reports whether a global is known to keep its first value, so that it can be read with no lock or count.
func NeverChanges(info *check.Info, global *types.Symbol) bool {
	return global.Module == info.Module && IsWholeModule(info) && !info.AssignedGlobals[global] && !hasPayloads(check.GlobalType(global))
}

// hasPayloads reports whether a variable's value can change with no assignment to the variable itself.
func hasPayloads(t *types.Type) bool {
	kind := orInvalid(t).Required().Kind
	return kind == types.Enum || kind == types.Union
}

// IsLazy reports whether a global is a thread-local whose first value each thread computes at its first use.
func IsLazy(global *types.Symbol) bool {
	if !global.Has(types.ThreadLocal) || global.Module.Role == types.EmbeddedRuntime {
		return false
	}
	outline, kind := global.Tree(), orInvalid(check.GlobalType(global)).Kind
	switch outline.Kind(outline.At(global.Node).C) {
	case syntax.NoKind:
		return kind == types.Struct || kind == types.Array
	case syntax.NullLit:
		return kind != types.Optional && kind != types.Pointer
	case syntax.IntLit, syntax.FloatLit, syntax.BoolLit:
		return kind > types.FloatKind
	case syntax.StringLit:
		return kind != types.StringKind
	}
	return true
}
