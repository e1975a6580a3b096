package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
)

// tokenLegend's modifiers are in the order of query.Traits. tokenTypes gives each query.Kind's place among its types.
var tokenLegend, tokenTypes = func() (legend protocol.SemanticTokensLegend, places [len(kinds)]uint32) {
	legend.TokenModifiers = []string{"declaration", "readonly", "static", "async", "modification", "defaultLibrary"}
	for kind, names := range kinds {
		if !slices.Contains(legend.TokenTypes, names.token) {
			legend.TokenTypes = append(legend.TokenTypes, names.token)
		}
		places[kind] = uint32(slices.Index(legend.TokenTypes, names.token))
	}
	return legend, places
}()

func (v *view) allTokens(src source, _ *struct{}) (*protocol.SemanticTokens, error) {
	return v.tokensInRange(src, &rangeParams{everywhere})
}

func (v *view) tokensInRange(src source, params *rangeParams) (*protocol.SemanticTokens, error) {
	info, err := v.check(src.Module)
	if err != nil {
		return nil, err
	}
	tokens := query.Tokens(info, src.span(params.Range), !v.client.TextDocument.SemanticTokens.HasGrammar)
	data := make([]uint32, 0, 5*len(tokens))
	var previous protocol.Position
	for _, token := range tokens {
		// Few clients take a token that spans lines.
		for start := token.Span.Start; start < token.Span.End; {
			position := src.position(start)
			line := int(position.Line)
			if length := src.columns(min(token.Span.End, max(src.lineEnd(line), start))) - src.columns(start); length > 0 {
				if position.Line != previous.Line {
					previous.Character = 0
				}
				data = append(data, position.Line-previous.Line, position.Character-previous.Character, length, tokenTypes[token.Kind], uint32(token.Traits))
				previous = position
			}
			if line+1 == len(src.lines) {
				break
			}
			start = src.lines[line+1]
		}
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
