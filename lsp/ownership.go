package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
)

const (
	methodOwnership = "sfnd/ownership"
	methodLifetime  = "sfnd/lifetime"
)

type (
	ownershipResult struct {
		Bindings []binding `json:"bindings"`
	}
	binding struct {
		Name      string         `json:"name"`
		Range     protocol.Range `json:"range"`
		Kind      string         `json:"kind"`
		Ownership string         `json:"ownership"`
		Reason    string         `json:"reason"`
		Drops     []event        `json:"drops"`
	}
	lifetimeResult struct {
		Name   string  `json:"name"`
		Events []event `json:"events"`
	}
	event struct {
		Kind   string         `json:"kind,omitempty"`
		Range  protocol.Range `json:"range"`
		Reason string         `json:"reason"`
	}
)

func (v *view) ownership(params *documentParams) (*ownershipResult, error) {
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return &ownershipResult{convert(v.ownershipOf(src).Bindings(), func(b query.Binding) binding {
		drops := convert(b.Drops, func(drop query.Event) event { return event{Range: src.rangeOf(drop.Span), Reason: drop.Reason} })
		return binding{b.Name, src.rangeOf(b.Span), b.Kind, b.Ownership, b.Reason, drops}
	})}, nil
}

func (v *view) lifetime(params *protocol.TextDocumentPositionParams) (*lifetimeResult, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	mentions := query.MentionsAt(src.Info, offset)
	if len(mentions) == 0 || !mentions[0].Symbol.IsLocal() {
		return nil, nil
	}
	local := mentions[0].Symbol
	return &lifetimeResult{local.Name, convert(v.ownershipOf(src).Lifetime(src.Info, local), func(e query.Event) event {
		return event{e.Kind, src.rangeOf(e.Span), e.Reason}
	})}, nil
}

func (v *view) inlayHints(params *protocol.InlayHintParams) (hints []protocol.InlayHint, err error) {
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	add := func(style protocol.InlayHint, found []query.Hint) {
		for _, hint := range found {
			style.Position, style.Label = src.position(hint.Offset), protocol.String(hint.Label)
			if hint.Tooltip != "" {
				style.Tooltip = protocol.String(hint.Tooltip)
			}
			hints = append(hints, style)
		}
	}
	within, wanted := src.span(params.Range), v.state.settings.InlayHints
	if wanted.Types {
		add(protocol.InlayHint{Kind: protocol.InlayHintKindType}, query.TypeHints(src.Info, within))
	}
	if wanted.ParameterNames {
		add(protocol.InlayHint{Kind: protocol.InlayHintKindParameter, PaddingRight: new(true)}, query.ParameterHints(src.Info, within))
	}
	if wanted.Drops {
		add(protocol.InlayHint{PaddingLeft: new(true)}, v.ownershipOf(src).DropHints(within))
	}
	return hints, nil
}
