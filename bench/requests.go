package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"go.lsp.dev/protocol"
)

type object = map[string]any

// timeRequests makes each request straight after a keystroke, so its time includes checking the edit.
// The cursor is on a function that other modules import. A rival may refuse a request.
func (s *session) timeRequests(ctx context.Context, callee protocol.Position, ours bool) (table, error) {
	document := object{"uri": s.document}
	inName := protocol.Position{Line: callee.Line, Character: callee.Character + 2}
	inArguments := callee
	inArguments.Character += uint32(strings.IndexByte(strings.Split(s.text, "\n")[callee.Line][callee.Character:], '(') + 1)
	screen := protocol.Range{End: protocol.Position{Line: 60}}
	whole := object{"textDocument": document}
	at := object{"textDocument": document, "position": inName}
	inRange := object{"textDocument": document, "range": screen, "options": object{"tabSize": 4, "insertSpaces": true}}
	extension := path.Ext(string(s.document))
	moved := strings.TrimSuffix(string(s.document), extension) + "_moved" + extension
	var items []object
	if err := s.Call(ctx, "textDocument/prepareCallHierarchy", at, &items); err != nil || len(items) == 0 {
		return nil, errors.Join(errors.New("no call hierarchy at the cursor"), err)
	}
	requests := []struct {
		method string
		params object
	}{
		{"textDocument/hover", at},
		{"textDocument/definition", at},
		{"textDocument/declaration", at},
		{"textDocument/typeDefinition", object{"textDocument": document, "position": s.after("Stat")}},
		{"textDocument/implementation", at},
		{"textDocument/completion", at},
		{"textDocument/signatureHelp", object{"textDocument": document, "position": inArguments}},
		{"textDocument/documentHighlight", at},
		{"textDocument/prepareCallHierarchy", at},
		{"callHierarchy/incomingCalls", object{"item": items[0]}},
		{"callHierarchy/outgoingCalls", object{"item": items[0]}},
		{"textDocument/prepareRename", at},
		{"workspace/willRenameFiles", object{"files": []object{{"oldUri": s.document, "newUri": moved}}}},
		{"textDocument/references", object{"textDocument": document, "position": inName, "context": object{"includeDeclaration": true}}},
		{"textDocument/rename", object{"textDocument": document, "position": inName, "newName": "Renamed"}},
		{"textDocument/codeAction", object{"textDocument": document, "range": protocol.Range{Start: inName, End: inName}, "context": object{"diagnostics": []object{}}}},
		{"textDocument/inlayHint", inRange},
		{"textDocument/selectionRange", object{"textDocument": document, "positions": []protocol.Position{inName}}},
		{"textDocument/formatting", inRange},
		{"textDocument/rangeFormatting", inRange},
		{"textDocument/semanticTokens/range", inRange},
		{"textDocument/documentSymbol", whole},
		{"textDocument/documentLink", whole},
		{"textDocument/foldingRange", whole},
		{"textDocument/codeLens", whole},
		{"textDocument/semanticTokens/full", whole},
		{"workspace/symbol", object{"query": "runbasket"}},
		{"sfnd/ownership", whole},
		{"sfnd/lifetime", object{"textDocument": document, "position": s.after("let sc")}},
		{"sfnd/ir", object{"textDocument": document, "format": "llvm", "position": inName}},
	}
	keystroke := func() error { return s.retype(ctx, fmt.Sprintf("%s + %d", typingStem, s.version)) }
	rows := make(table, len(requests))
	for i, request := range requests {
		took, err := repeat(keystroke, func() error { return s.Call(ctx, request.method, request.params, nil) })
		var answer any
		if err = cmp.Or(err, s.Call(ctx, request.method, request.params, &answer)); err == nil {
			name := strings.TrimPrefix(request.method, "textDocument/")
			if list, isList := answer.([]any); answer == nil || isList && len(list) == 0 {
				name += " (empty)"
			}
			rows[i] = percentile(name, took, 95)
		} else if ours {
			return nil, fmt.Errorf("%s: %w", request.method, err)
		}
	}
	return rows, nil
}
