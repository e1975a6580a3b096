package lowering

import (
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// Extern returns a module that only declares an extern function, so that editors can show its LLVM `declare`.
func Extern(extern *types.Symbol) (module *native.Module, symbol native.Symbol, err error) {
	defer reportGap(&err)
	l := Lowerer{types: map[*types.Type]native.Type{}, file: extern.Module.Path}
	l.b.Reset(l.file)
	symbol = l.b.DeclareFunction(l.describe(types.Func{Symbol: extern}))
	module, err = l.b.Finish()
	return module, symbol, err
}
