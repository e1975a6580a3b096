package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
)

func (v *view) inlayHints(src source, params *rangeParams) (hints []protocol.InlayHint, err error) {
	info, err := v.check(src.Module)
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
		add(protocol.InlayHint{Kind: protocol.InlayHintKindType}, query.TypeHints(info, within))
	}
	if wanted.ParameterNames {
		add(protocol.InlayHint{Kind: protocol.InlayHintKindParameter, PaddingRight: new(true)}, query.ParameterHints(info, within))
	}
	if wanted.Drops {
		plan, err := v.ownershipOf(src)
		if err != nil {
			return nil, err
		}
		add(protocol.InlayHint{PaddingLeft: new(true)}, plan.DropHints(within))
	}
	return hints, nil
}
