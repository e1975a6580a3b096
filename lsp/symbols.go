package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

func (support symbolSupport) kindOf(s *types.Symbol) protocol.SymbolKind {
	fallback := protocol.SymbolKindConstant
	if s.IsType() {
		fallback = protocol.SymbolKindClass
	}
	return support.Kinds.choose(kinds[query.KindOf(s)].symbol, fallback)
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (v *view) documentSymbols(src source, _ *struct{}) (any, error) {
	support := v.client.TextDocument.DocumentSymbol
	if support.Hierarchical {
		var nested func(*types.Symbol) protocol.DocumentSymbol
		nested = func(s *types.Symbol) protocol.DocumentSymbol {
			symbol := protocol.DocumentSymbol{
				Name: s.Name, Detail: optional(query.Detail(s)), Kind: support.kindOf(s),
				Range: src.rangeOf(s.DeclSpan()), SelectionRange: src.rangeOf(s.NameSpan()),
			}
			if members := query.Members(s); len(members) > 0 {
				symbol.Children = convert(members, nested)
			}
			return symbol
		}
		return convert(query.Outline(src.Module), nested), nil
	}
	var flat []protocol.SymbolInformation
	var visit func([]*types.Symbol)
	visit = func(symbols []*types.Symbol) {
		for _, s := range symbols {
			flat = append(flat, symbolInformation(support, s, src.location(s.DeclSpan())))
			visit(query.Members(s))
		}
	}
	visit(query.Outline(src.Module))
	return flat, nil
}

func symbolInformation(support symbolSupport, s *types.Symbol, location protocol.Location) protocol.SymbolInformation {
	information := protocol.SymbolInformation{Location: location}
	information.Name, information.Kind = s.Name, support.kindOf(s)
	if s.Owner != nil {
		information.ContainerName = new(s.Owner.QualifiedName())
	}
	return information
}

func (v *view) workspaceSymbols(params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	yieldTurn(v.ctx)
	return convert(query.SearchSymbols(modulesOf(v.projectFiles()), params.Query), func(s *types.Symbol) protocol.SymbolInformation {
		return symbolInformation(v.client.Workspace.Symbol, s, v.symbolLocation(s))
	}), nil
}
