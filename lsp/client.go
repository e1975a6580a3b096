package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
)

// clientCapabilities is the part of a client's declaration that shapes replies.
// Plain values stand in for the library's pointers: what is absent is unsupported.
type clientCapabilities struct {
	General struct {
		PositionEncodings []protocol.PositionEncodingKind `json:"positionEncodings"`
	} `json:"general"`
	Window struct {
		WorkDoneProgress bool `json:"workDoneProgress"`
		ShowDocument     struct {
			Support bool `json:"support"`
		} `json:"showDocument"`
	} `json:"window"`
	Workspace struct {
		Configuration bool `json:"configuration"`
		WorkspaceEdit struct {
			DocumentChanges bool `json:"documentChanges"`
		} `json:"workspaceEdit"`
		Symbol         symbolSupport  `json:"symbol"`
		SemanticTokens refreshSupport `json:"semanticTokens"`
		InlayHint      refreshSupport `json:"inlayHint"`
		CodeLens       refreshSupport `json:"codeLens"`
	} `json:"workspace"`
	TextDocument struct {
		Hover struct {
			ContentFormat markupKinds `json:"contentFormat"`
		} `json:"hover"`
		Completion struct {
			Item struct {
				Snippets            bool        `json:"snippetSupport"`
				LabelDetails        bool        `json:"labelDetailsSupport"`
				DocumentationFormat markupKinds `json:"documentationFormat"`
			} `json:"completionItem"`
			Kinds valueSet[protocol.CompletionItemKind] `json:"completionItemKind"`
		} `json:"completion"`
		SignatureHelp struct {
			Information struct {
				DocumentationFormat markupKinds `json:"documentationFormat"`
				Parameter           struct {
					LabelOffsets bool `json:"labelOffsetSupport"`
				} `json:"parameterInformation"`
			} `json:"signatureInformation"`
		} `json:"signatureHelp"`
		DocumentSymbol symbolSupport `json:"documentSymbol"`
		CodeAction     struct {
			Literals    *struct{} `json:"codeActionLiteralSupport"`
			IsPreferred bool      `json:"isPreferredSupport"`
		} `json:"codeAction"`
		PublishDiagnostics struct {
			RelatedInformation bool `json:"relatedInformation"`
		} `json:"publishDiagnostics"`
		Rename struct {
			Prepare bool `json:"prepareSupport"`
		} `json:"rename"`
		SemanticTokens struct {
			HasGrammar bool `json:"augmentsSyntaxTokens"`
		} `json:"semanticTokens"`
		FoldingRange struct {
			Limit int `json:"rangeLimit"`
		} `json:"foldingRange"`
	} `json:"textDocument"`
	Experimental protocol.LSPAny `json:"experimental"`
}

// wantsStatus reads the experimental capabilities, which may be any JSON at all.
func (c *clientCapabilities) wantsStatus() bool {
	experimental, err := decode[struct {
		Status bool `json:"sfndStatus"`
	}](c.Experimental)
	return err == nil && experimental.Status
}

type refreshSupport struct {
	Refresh bool `json:"refreshSupport"`
}

type symbolSupport struct {
	Hierarchical bool                          `json:"hierarchicalDocumentSymbolSupport"`
	Kinds        valueSet[protocol.SymbolKind] `json:"symbolKind"`
}

// valueSet lists the members of an enumeration that a client knows.
type valueSet[Kind ~uint32] struct {
	Values []Kind `json:"valueSet"`
}

// lastOriginalKind ends the symbol and completion kinds of LSP's first version, which every client knows.
const lastOriginalKind = 18

// choose returns kind if the client knows it, and fallback otherwise.
func (set valueSet[Kind]) choose(kind, fallback Kind) Kind {
	if kind <= lastOriginalKind || slices.Contains(set.Values, kind) {
		return kind
	}
	return fallback
}

// markupKinds lists the formats a client shows, best first.
type markupKinds []protocol.MarkupKind

func (kinds markupKinds) prefersMarkdown() bool {
	return len(kinds) > 0 && kinds[0] == protocol.MarkupKindMarkdown
}

// encoding picks the client's most preferred unit for columns.
func (c *clientCapabilities) encoding() (protocol.PositionEncodingKind, encoding) {
	known := map[protocol.PositionEncodingKind]encoding{
		protocol.PositionEncodingKindUTF8:  utf8Columns,
		protocol.PositionEncodingKindUTF16: utf16Columns,
		protocol.PositionEncodingKindUTF32: utf32Columns,
	}
	for _, kind := range c.General.PositionEncodings {
		if unit, ok := known[kind]; ok {
			return kind, unit
		}
	}
	return protocol.PositionEncodingKindUTF16, utf16Columns
}
