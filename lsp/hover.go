package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

func (v *view) hover(params *protocol.TextDocumentPositionParams) (*protocol.Hover, error) {
	src, offset, err := v.at(*params)
	if err != nil {
		return nil, err
	}
	hover := query.HoverAt(src.Info, offset)
	if hover == nil {
		return nil, nil
	}
	switch s := hover.Symbol; {
	case s == nil:
	case s.IsLocal():
		hover.Add("", v.ownershipOf(src).Summary(s)...)
	case query.IsExtern(s):
		hover.Add("c", query.CPrototype(s))
		hover.Add("llvm", v.llvmDeclaration(s))
	case s.IsFunction() && len(s.Type().Effects) > 0:
		// A builtin's effects are its definition, and have no reason in its body.
		if s.Module == src.Module {
			hover.AddEffects(src.Info)
		} else if s.Module.Role != types.EmbeddedRuntime {
			declaring, err := v.nearby().Check(s.Module)
			if err != nil {
				return nil, err
			}
			hover.AddEffects(declaring)
		}
	}
	return &protocol.Hover{Contents: v.client.TextDocument.Hover.ContentFormat.render(hover.Blocks...), Range: new(src.rangeOf(hover.Span))}, nil
}
