package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

func (v *view) declaration(params *protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	return convert(query.Declarations(src.Info, offset), v.location), nil
}

// definition is declaration, except that it leads through an extern to the Sailfin functions behind it.
func (v *view) definition(params *protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	if mentions := query.MentionsAt(src.Info, offset); len(mentions) > 0 && query.IsExtern(mentions[0].Symbol) {
		if providers := v.nearby().Providers(mentions[0].Symbol); len(providers) > 0 {
			return convert(providers, v.symbolLocation), nil
		}
	}
	return convert(query.Declarations(src.Info, offset), v.location), nil
}

func (v *view) symbolLocation(s *types.Symbol) protocol.Location {
	return v.location(query.LocationOf(s))
}

func (v *view) typeDefinition(params *protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	return convert(query.TypeDefinitions(src.Info, offset), v.location), nil
}

func (v *view) implementation(params *protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	w, symbol, err := v.workspaceFor(src, offset)
	if err != nil || symbol == nil {
		return nil, err
	}
	return convert(w.Implementations(symbol), v.symbolLocation), nil
}

func (v *view) references(params *protocol.ReferenceParams) (locations []protocol.Location, err error) {
	src, offset, err := v.at(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	w, symbol, err := v.workspaceFor(src, offset)
	if err != nil || symbol == nil {
		return nil, err
	}
	for _, found := range w.References(src.Info, symbol) {
		file := v.module(found.Module)
		for _, mention := range found.Mentions {
			if params.Context.IncludeDeclaration || mention.Role&query.Declares == 0 {
				locations = append(locations, file.location(mention.Span))
			}
		}
	}
	return locations, nil
}

func (v *view) highlights(params *protocol.TextDocumentPositionParams) ([]protocol.DocumentHighlight, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	return convert(query.Highlights(src.Info, offset), func(mention query.Mention) protocol.DocumentHighlight {
		highlight := protocol.DocumentHighlight{Range: src.rangeOf(mention.Span), Kind: protocol.DocumentHighlightKindRead}
		if mention.Role&(query.Declares|query.Writes) != 0 {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		return highlight
	}), nil
}

// documentParams is the part that all requests about a whole file share.
type documentParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

func (v *view) links(params *documentParams) ([]protocol.DocumentLink, error) {
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return convert(query.Links(src.Module), func(link query.Link) protocol.DocumentLink {
		return protocol.DocumentLink{Range: src.rangeOf(link.Span), Target: new(v.uriOf(link.Target.Path))}
	}), nil
}

var foldKinds = [...]protocol.FoldingRangeKind{
	query.FoldComment: protocol.FoldingRangeKindComment, query.FoldImports: protocol.FoldingRangeKindImports,
}

func (v *view) foldingRanges(params *documentParams) ([]protocol.FoldingRange, error) {
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	folds := query.Folds(src.Tree, src.lines)
	if limit := v.client.TextDocument.FoldingRange.Limit; limit > 0 && len(folds) > limit {
		slices.SortStableFunc(folds, func(a, b query.Fold) int { return (b.Last - b.First) - (a.Last - a.First) })
		folds = folds[:limit]
	}
	return convert(folds, func(fold query.Fold) protocol.FoldingRange {
		return protocol.FoldingRange{StartLine: uint32(fold.First), EndLine: uint32(fold.Last), Kind: foldKinds[fold.Kind]}
	}), nil
}

func (v *view) selectionRanges(params *protocol.SelectionRangeParams) ([]*protocol.SelectionRange, error) {
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return convert(params.Positions, func(position protocol.Position) (innermost *protocol.SelectionRange) {
		for _, span := range query.Selections(src.Tree, src.offset(position)) {
			innermost = &protocol.SelectionRange{Range: src.rangeOf(span), Parent: innermost}
		}
		return innermost
	}), nil
}
