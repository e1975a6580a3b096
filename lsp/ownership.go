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

func (v *view) ownership(src source, _ *struct{}) (*ownershipResult, error) {
	plan, err := v.ownershipOf(src)
	if err != nil {
		return nil, err
	}
	return &ownershipResult{convert(plan.Bindings(), func(b query.Binding) binding {
		drops := convert(b.Drops, func(drop query.Event) event { return event{Range: src.rangeOf(drop.Span), Reason: drop.Reason} })
		return binding{b.Name, src.rangeOf(b.Span), b.Kind, b.Ownership, b.Reason, drops}
	})}, nil
}

func (v *view) lifetime(src source, params *positionParams) (*lifetimeResult, error) {
	plan, err := v.ownershipOf(src)
	if err != nil {
		return nil, err
	}
	name, events := plan.Lifetime(src.offset(params.Position))
	if name == "" {
		return nil, nil
	}
	return &lifetimeResult{name, convert(events, func(e query.Event) event { return event{e.Kind, src.rangeOf(e.Span), e.Reason} })}, nil
}
