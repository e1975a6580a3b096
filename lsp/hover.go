package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

func (v *view) hover(at place, _ *positionParams) (*protocol.Hover, error) {
	hover := query.HoverAt(at.info, at.offset)
	if hover == nil {
		return nil, nil
	}
	switch s := hover.Symbol; {
	case s == nil:
	case s.IsLocal():
		plan, err := v.ownershipOf(at.source)
		if err != nil {
			return nil, err
		}
		hover.Add("", plan.Summary(at.offset)...)
	case query.IsExtern(s):
		hover.Add("c", query.CPrototype(s))
		if s.IsFunction() && !s.Type().IsBroken() {
			hover.Add("llvm", v.llvmDeclaration(s))
		}
	case s.Module != at.Module && s.Module.Role == types.EmbeddedRuntime:
		// A builtin's effects are its definition, and have no reason in its body.
	case s.IsFunction() && len(s.Type().Effects) > 0:
		declaring := at.info
		if !s.InBody() {
			var err error
			if declaring, err = v.checkAround(s.Module, s.NameSpan().Start); err != nil {
				return nil, err
			}
		}
		hover.AddEffects(declaring, v.module(s.Module).lines)
	}
	return &protocol.Hover{Contents: v.client.TextDocument.Hover.ContentFormat.render(hover.Blocks...), Range: new(at.rangeOf(hover.Span))}, nil
}
