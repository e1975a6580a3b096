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

func (v *view) prepareCallHierarchy(at place, _ *positionParams) ([]protocol.CallHierarchyItem, error) {
	if s := query.CallableAt(at.info, at.offset); s != nil {
		return []protocol.CallHierarchyItem{v.callItem(s)}, nil
	}
	return nil, nil
}

// callable finds the function that an item stands for, if it is still there.
func (v *view) callable(item protocol.CallHierarchyItem) (place, *types.Symbol, error) {
	src, err := v.source(item.URI)
	if err != nil {
		return place{}, nil, err
	}
	at, err := v.place(src, item.SelectionRange.Start)
	if err != nil {
		return at, nil, err
	}
	return at, query.CallableAt(at.info, at.offset), nil
}

func (v *view) incomingCalls(params *protocol.CallHierarchyIncomingCallsParams) ([]protocol.CallHierarchyIncomingCall, error) {
	at, s, err := v.callable(params.Item)
	if s == nil {
		return nil, err
	}
	w, err := v.workspaceFor(at.source, s)
	if err != nil {
		return nil, err
	}
	return convert(w.Callers(at.info, s), func(sites query.CallSites) protocol.CallHierarchyIncomingCall {
		return protocol.CallHierarchyIncomingCall{From: v.callItem(sites.Function), FromRanges: convert(sites.Spans, v.module(sites.Function.Module).rangeOf)}
	}), nil
}

func (v *view) outgoingCalls(params *protocol.CallHierarchyOutgoingCallsParams) ([]protocol.CallHierarchyOutgoingCall, error) {
	at, s, err := v.callable(params.Item)
	if s == nil || s.Module != at.Module {
		return nil, err
	}
	return convert(query.Callees(at.info, s), func(sites query.CallSites) protocol.CallHierarchyOutgoingCall {
		return protocol.CallHierarchyOutgoingCall{To: v.callItem(sites.Function), FromRanges: convert(sites.Spans, at.rangeOf)}
	}), nil
}
