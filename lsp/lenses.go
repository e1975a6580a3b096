package lsp

import (
	"path/filepath"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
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
