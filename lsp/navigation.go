package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

func (v *view) declaration(at place, _ *positionParams) ([]protocol.Location, error) {
	return convert(query.Declarations(at.info, at.offset), v.location), nil
}

// definition is declaration, except that it leads through an extern to the Sailfin functions behind it.
func (v *view) definition(at place, _ *positionParams) ([]protocol.Location, error) {
	if s := at.symbol(); s != nil && query.IsExtern(s) {
		if providers := v.nearby().Providers(s); len(providers) > 0 {
			return convert(providers, v.symbolLocation), nil
		}
	}
	return convert(query.Declarations(at.info, at.offset), v.location), nil
}

func (v *view) symbolLocation(s *types.Symbol) protocol.Location {
	return v.location(query.LocationOf(s))
}

func (v *view) typeDefinition(at place, _ *positionParams) ([]protocol.Location, error) {
	return convert(query.TypeDefinitions(at.info, at.offset), v.location), nil
}

func (v *view) implementation(at place, _ *positionParams) ([]protocol.Location, error) {
	symbol := at.symbol()
	if symbol == nil {
		return nil, nil
	}
	return convert(v.declarations(v.scopeOf(at.source)).Implementations(symbol), v.symbolLocation), nil
}

func (v *view) references(at place, params *positionParams) (locations []protocol.Location, err error) {
	symbol := at.symbol()
	w, err := v.workspaceFor(at.source, symbol)
	if err != nil || symbol == nil {
		return nil, err
	}
	for _, found := range w.References(at.info, symbol) {
		file := v.module(found.Module)
		for _, mention := range found.Mentions {
			if params.Context.IncludeDeclaration || mention.Role&query.Declares == 0 {
				locations = append(locations, file.location(mention.Span))
			}
		}
	}
	return locations, nil
}

func (v *view) highlights(at place, _ *positionParams) (_ []protocol.DocumentHighlight, err error) {
	if s := at.symbol(); s != nil && !s.InBody() {
		if at.info, err = v.check(at.Module); err != nil {
			return nil, err
		}
	}
	return convert(query.Highlights(at.info, at.offset), func(mention query.Mention) protocol.DocumentHighlight {
		highlight := protocol.DocumentHighlight{Range: at.rangeOf(mention.Span), Kind: protocol.DocumentHighlightKindRead}
		if mention.Role&(query.Declares|query.Writes) != 0 {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		return highlight
	}), nil
}

func (v *view) links(src source, _ *struct{}) ([]protocol.DocumentLink, error) {
	return convert(query.Links(src.Module), func(link query.Link) protocol.DocumentLink {
		return protocol.DocumentLink{Range: src.rangeOf(link.Span), Target: new(v.uriOf(link.Target.Path))}
	}), nil
}

var foldKinds = [...]protocol.FoldingRangeKind{
	query.FoldComment: protocol.FoldingRangeKindComment, query.FoldImports: protocol.FoldingRangeKindImports,
}

func (v *view) foldingRanges(src source, _ *struct{}) ([]protocol.FoldingRange, error) {
	folds := query.Folds(src.Module.Summary().Outline(), src.lines)
	if limit := v.client.TextDocument.FoldingRange.Limit; limit > 0 && len(folds) > limit {
		slices.SortStableFunc(folds, func(a, b query.Fold) int { return (b.Last - b.First) - (a.Last - a.First) })
		folds = folds[:limit]
	}
	return convert(folds, func(fold query.Fold) protocol.FoldingRange {
		return protocol.FoldingRange{StartLine: uint32(fold.First), EndLine: uint32(fold.Last), Kind: foldKinds[fold.Kind]}
	}), nil
}

func (v *view) selectionRanges(src source, params *protocol.SelectionRangeParams) ([]*protocol.SelectionRange, error) {
	return convert(params.Positions, func(position protocol.Position) (innermost *protocol.SelectionRange) {
		for _, span := range query.Selections(src.Module, src.offset(position)) {
			innermost = &protocol.SelectionRange{Range: src.rangeOf(span), Parent: innermost}
		}
		return innermost
	}), nil
}
