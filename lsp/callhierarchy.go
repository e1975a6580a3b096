package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

func (v *view) callItem(s *types.Symbol) protocol.CallHierarchyItem {
	file := v.module(s.Module)
	return protocol.CallHierarchyItem{
		Name: s.QualifiedName(), Kind: v.client.TextDocument.DocumentSymbol.kindOf(s), Detail: optional(query.Detail(s)),
		URI: file.uri, Range: file.rangeOf(s.DeclSpan()), SelectionRange: file.rangeOf(s.NameSpan()),
	}
}

func (v *view) prepareCallHierarchy(params *protocol.TextDocumentPositionParams) ([]protocol.CallHierarchyItem, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	if s := query.CallableAt(src.Info, offset); s != nil {
		return []protocol.CallHierarchyItem{v.callItem(s)}, nil
	}
	return nil, nil
}

// callable finds the function that an item stands for, if it is still there.
func (v *view) callable(item protocol.CallHierarchyItem) (source, *types.Symbol, error) {
	src, err := v.source(item.URI)
	if err != nil {
		return src, nil, err
	}
	return src, query.CallableAt(src.Info, src.offset(item.SelectionRange.Start)), nil
}

func (v *view) incomingCalls(params *protocol.CallHierarchyIncomingCallsParams) ([]protocol.CallHierarchyIncomingCall, error) {
	src, s, err := v.callable(params.Item)
	if s == nil {
		return nil, err
	}
	w, err := v.workspace()
	if err != nil {
		return nil, err
	}
	return convert(w.Callers(src.Info, s), func(sites query.CallSites) protocol.CallHierarchyIncomingCall {
		return protocol.CallHierarchyIncomingCall{From: v.callItem(sites.Function), FromRanges: convert(sites.Spans, v.module(sites.Function.Module).rangeOf)}
	}), nil
}

func (v *view) outgoingCalls(params *protocol.CallHierarchyOutgoingCallsParams) ([]protocol.CallHierarchyOutgoingCall, error) {
	src, s, err := v.callable(params.Item)
	if s == nil || s.Module != src.Module {
		return nil, err
	}
	return convert(query.Callees(src.Info, s), func(sites query.CallSites) protocol.CallHierarchyOutgoingCall {
		return protocol.CallHierarchyOutgoingCall{To: v.callItem(sites.Function), FromRanges: convert(sites.Spans, src.rangeOf)}
	}), nil
}
