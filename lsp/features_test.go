package lsp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// features has the questions that a marker can ask. Each gives its answer as lines.
var features = map[string]func(question) []string{
	"declaration":    locations(protocol.MethodTextDocumentDeclaration),
	"definition":     locations(protocol.MethodTextDocumentDefinition),
	"typeDefinition": locations(protocol.MethodTextDocumentTypeDefinition),
	"implementation": locations(protocol.MethodTextDocumentImplementation),
	"references":     locations(protocol.MethodTextDocumentReferences),
	"hover":          func(q question) []string { return lines(q.hover(q.here())) },
	"diagnostics":    question.diagnostics,
	"highlights":     question.highlights,
	"links":          question.links,
	"outline":        question.outline,
	"search":         question.search,
	"calls":          question.calls,
	"folds":          question.folds,
	"selections":     question.selections,
	"complete":       question.complete,
	"accept":         question.accept,
	"signature":      question.signature,
	"rename":         question.rename,
	"move":           question.move,
	"actions":        question.actions,
	"format":         question.format,
	"tokens":         question.tokens,
	"hints":          question.hints,
	"lenses":         question.lenses,
	"ownership":      question.ownership,
	"lifetime":       question.lifetime,
	"ir":             question.ir,
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func (q question) here() object { return q.atOffset(q.file, q.offset) }

// show spells a range as the first line that it touches, with the range between « and ».
func (e *editor) show(location uri.URI, r protocol.Range) string {
	positions := newMapper(e.textAt(location), e.encoding)
	span, text, end := positions.span(r), positions.text, positions.lineEnd(int(r.Start.Line))
	rest := text[span.Start:end] + "…»"
	if span.End <= end {
		rest = text[span.Start:span.End] + "»" + text[span.End:end]
	}
	return strings.TrimSpace(text[positions.lines[r.Start.Line]:span.Start] + "«" + rest)
}

func (q question) showHere(r protocol.Range) string { return q.show(q.uri(q.file), r) }

// showLocation gives only the name of what lies in the embedded runtime, whose text is not this test's concern.
func (e *editor) showLocation(l protocol.Location) string {
	name, shown := e.name(l.URI), e.show(l.URI, l.Range)
	if strings.HasPrefix(name, "runtime:") {
		shown = shown[strings.Index(shown, "«") : strings.Index(shown, "»")+len("»")]
	}
	return name + ": " + shown
}

// showChanges lists the lines that each file loses and gains.
func (e *editor) showChanges(texts map[string]string) (shown []string) {
	for _, name := range sortedNames(texts) {
		before, after := lines(e.text(name)), lines(texts[name])
		if len(before) == len(after) {
			for i := range after {
				if before[i] != after[i] {
					shown = append(shown, name+": "+strings.TrimSpace(after[i]))
				}
			}
			continue
		}
		edit := differingLines(e.text(name), texts[name])
		for _, line := range lines(edit.Text) {
			shown = append(shown, name+": "+line)
		}
	}
	return shown
}

func locations(method string) func(question) []string {
	return func(q question) []string {
		params := with(q.here(), "context", object{"includeDeclaration": q.argument != "uses"})
		return convert(ask[[]protocol.Location](q.editor, method, params), q.showLocation)
	}
}

func (q question) diagnostics() (shown []string) {
	for _, d := range q.settled(q.file).Diagnostics {
		shown = append(shown, fmt.Sprintf("%s %s", d.Code, q.showHere(d.Range)))
		for _, related := range d.RelatedInformation {
			shown = append(shown, "  see "+q.showLocation(related.Location))
		}
	}
	return shown
}

func (q question) highlights() []string {
	return convert(ask[[]protocol.DocumentHighlight](q.editor, protocol.MethodTextDocumentDocumentHighlight, q.here()), func(h protocol.DocumentHighlight) string {
		return [...]string{2: "read  ", 3: "write "}[h.Kind] + q.showHere(h.Range)
	})
}

func (q question) links() []string {
	return convert(ask[[]protocol.DocumentLink](q.editor, protocol.MethodTextDocumentDocumentLink, q.here()), func(link protocol.DocumentLink) string {
		return q.showHere(link.Range) + " -> " + q.name(*link.Target)
	})
}

var symbolKindNames = map[protocol.SymbolKind]string{
	5: "class", 6: "method", 8: "field", 10: "enum", 11: "interface", 12: "function", 13: "variable", 14: "constant", 22: "member", 23: "struct",
}

// anySymbol is a symbol in the nested form or the flat.
type anySymbol struct {
	Name      string              `json:"name"`
	Detail    string              `json:"detail"`
	Kind      protocol.SymbolKind `json:"kind"`
	Container string              `json:"containerName"`
	Location  protocol.Location   `json:"location"`
	Children  []anySymbol         `json:"children"`
}

func (q question) showSymbols(symbols []anySymbol, indentation string) (shown []string) {
	for _, s := range symbols {
		line := indentation + symbolKindNames[s.Kind] + " " + strings.TrimPrefix(s.Container+"."+s.Name, ".") + " " + s.Detail
		if s.Location.URI != "" {
			line += "in " + q.name(s.Location.URI)
		}
		shown = append(append(shown, line), q.showSymbols(s.Children, indentation+"  ")...)
	}
	return shown
}

func (q question) outline() []string {
	return q.showSymbols(ask[[]anySymbol](q.editor, protocol.MethodTextDocumentDocumentSymbol, q.here()), "")
}

func (q question) search() []string {
	return q.showSymbols(ask[[]anySymbol](q.editor, protocol.MethodWorkspaceSymbol, object{"query": q.argument}), "")
}

func (q question) calls() (shown []string) {
	for _, item := range ask[[]protocol.CallHierarchyItem](q.editor, protocol.MethodTextDocumentPrepareCallHierarchy, q.here()) {
		for _, call := range ask[[]protocol.CallHierarchyIncomingCall](q.editor, protocol.MethodCallHierarchyIncomingCalls, object{"item": item}) {
			for _, site := range call.FromRanges {
				shown = append(shown, "from "+call.From.Name+": "+q.show(call.From.URI, site))
			}
		}
		for _, call := range ask[[]protocol.CallHierarchyOutgoingCall](q.editor, protocol.MethodCallHierarchyOutgoingCalls, object{"item": item}) {
			for _, site := range call.FromRanges {
				shown = append(shown, "to "+call.To.Name+": "+q.show(item.URI, site))
			}
		}
	}
	return shown
}

func (q question) folds() []string {
	return convert(ask[[]protocol.FoldingRange](q.editor, protocol.MethodTextDocumentFoldingRange, q.here()), func(fold protocol.FoldingRange) string {
		return fmt.Sprintf("%d-%d %s", fold.StartLine+1, fold.EndLine+1, fold.Kind)
	})
}

func (q question) selections() (shown []string) {
	params := with(q.here(), "positions", []any{q.here()["position"]})
	for s := ask[[]*protocol.SelectionRange](q.editor, protocol.MethodTextDocumentSelectionRange, params)[0]; s != nil; s = s.Parent {
		shown = append(shown, q.showHere(s.Range))
	}
	return shown
}

func (q question) suggestions() []protocol.CompletionItem {
	return ask[protocol.CompletionList](q.editor, protocol.MethodTextDocumentCompletion, q.here()).Items
}

// complete lists the suggestions, or as many of the best as its argument says.
func (q question) complete() []string {
	items := q.suggestions()
	if limit, err := strconv.Atoi(q.argument); err == nil {
		items = items[:min(limit, len(items))]
	}
	return convert(items, func(item protocol.CompletionItem) string {
		detail, _ := item.Detail.Get()
		return item.Label + "  " + detail
	})
}

func (q question) accept() []string {
	for _, item := range q.suggestions() {
		if item.Label == q.argument {
			edits := append(item.AdditionalTextEdits, *item.TextEdit.(*protocol.TextEdit))
			return q.showChanges(map[string]string{q.file: q.applied(q.text(q.file), edits)})
		}
	}
	return nil
}

func (q question) signature() []string {
	help := ask[protocol.SignatureHelp](q.editor, protocol.MethodTextDocumentSignatureHelp, q.here())
	active, _ := help.ActiveParameter.Get()
	return convert(help.Signatures, func(signature protocol.SignatureInformation) string {
		label := signature.Label
		if int(active) < len(signature.Parameters) {
			switch parameter := signature.Parameters[active].Label.(type) {
			case protocol.ParameterInformationLabelTuple:
				label = label[:parameter[0]] + "«" + label[parameter[0]:parameter[1]] + "»" + label[parameter[1]:]
			case protocol.String:
				label += " at " + string(parameter)
			}
		}
		if signature.Documentation != nil {
			label += fmt.Sprint(" // ", signature.Documentation)
		}
		return label
	})
}

func (q question) rename() []string {
	var change workspaceChange
	if err := q.Call(q.ctx, protocol.MethodTextDocumentPrepareRename, q.here(), nil); err != nil {
		return []string{"refused at once: " + err.Error()}
	}
	if err := q.Call(q.ctx, protocol.MethodTextDocumentRename, with(q.here(), "newName", q.argument), &change); err != nil {
		return []string{"refused: " + err.Error()}
	}
	return q.showChanges(q.results(change))
}

func (q question) move() []string {
	from, to, _ := strings.Cut(q.argument, " ")
	params := object{"files": []object{{"oldUri": q.uri(from), "newUri": q.uri(to)}}}
	return q.showChanges(q.results(ask[workspaceChange](q.editor, protocol.MethodWorkspaceWillRenameFiles, params)))
}

func (q question) actions() (shown []string) {
	position := q.here()["position"]
	params := with(with(q.here(), "range", object{"start": position, "end": position}), "context", object{"only": strings.Fields(q.argument)})
	for _, action := range ask[[]struct {
		Title string          `json:"title"`
		Edit  workspaceChange `json:"edit"`
	}](q.editor, protocol.MethodTextDocumentCodeAction, params) {
		shown = append(shown, action.Title)
		for _, line := range q.showChanges(q.results(action.Edit)) {
			shown = append(shown, "  "+strings.TrimPrefix(line, q.file+": "))
		}
	}
	return shown
}

// format formats the file, or with the argument "line" the line above the marker.
func (q question) format() []string {
	method, params := protocol.MethodTextDocumentFormatting, q.here()
	if line := params["position"].(protocol.Position).Line; q.argument == "line" {
		r := protocol.Range{Start: protocol.Position{Line: line}, End: protocol.Position{Line: line, Character: 999}}
		method, params = protocol.MethodTextDocumentRangeFormatting, with(params, "range", r)
	}
	if edits := ask[[]protocol.TextEdit](q.editor, method, params); len(edits) > 0 {
		return lines(q.applied(q.text(q.file), edits))
	}
	return nil
}

// inserted shows the lines that gain text between ‹ and ›.
func (q question) inserted(edits []protocol.TextEdit) []string {
	for i := range edits {
		edits[i].NewText = "‹" + edits[i].NewText + "›"
	}
	return slices.DeleteFunc(lines(q.applied(q.text(q.file), edits)), func(line string) bool { return !strings.Contains(line, "‹") })
}

func (q question) tokens() []string {
	var edits []protocol.TextEdit
	var at protocol.Position
	for token := range slices.Chunk(ask[protocol.SemanticTokens](q.editor, protocol.MethodTextDocumentSemanticTokensFull, q.here()).Data, 5) {
		if token[0] > 0 {
			at.Character = 0
		}
		at.Line, at.Character = at.Line+token[0], at.Character+token[1]
		end, label := protocol.Position{Line: at.Line, Character: at.Character + token[2]}, tokenLegend.TokenTypes[token[3]]
		for bit, modifier := range tokenLegend.TokenModifiers {
			if token[4]>>bit&1 != 0 {
				label += " " + modifier
			}
		}
		edits = append(edits, protocol.TextEdit{Range: protocol.Range{Start: end, End: end}, NewText: label})
	}
	return q.inserted(edits)
}

func (q question) hints() []string {
	hints := ask[[]protocol.InlayHint](q.editor, protocol.MethodTextDocumentInlayHint, with(q.here(), "range", everywhere))
	return q.inserted(convert(hints, func(hint protocol.InlayHint) protocol.TextEdit {
		return protocol.TextEdit{Range: protocol.Range{Start: hint.Position, End: hint.Position}, NewText: string(hint.Label.(protocol.String))}
	}))
}

func (q question) lenses() []string {
	return convert(ask[[]protocol.CodeLens](q.editor, protocol.MethodTextDocumentCodeLens, q.here()), func(lens protocol.CodeLens) string {
		return q.showHere(lens.Range) + "  " + lens.Command.Title + " (" + lens.Command.Command + ")"
	})
}

func (q question) ownership() (shown []string) {
	for _, b := range ask[ownershipResult](q.editor, methodOwnership, q.here()).Bindings {
		shown = append(shown, b.Name+": "+b.Kind+", "+b.Ownership+": "+b.Reason)
		for _, drop := range b.Drops {
			shown = append(shown, "  "+drop.Reason+": "+q.showHere(drop.Range))
		}
	}
	return shown
}

func (q question) lifetime() []string {
	return convert(ask[lifetimeResult](q.editor, methodLifetime, q.here()).Events, func(e event) string {
		return fmt.Sprintf("%s, lines %d-%d: %s", e.Kind, e.Range.Start.Line+1, e.Range.End.Line+1, q.showHere(e.Range))
	})
}

// ir takes a format and a word, and shows the source of each line of the function's IR that has the word.
func (q question) ir() (shown []string) {
	format, word, _ := strings.Cut(q.argument, " ")
	result := ask[irResult](q.editor, methodIR, with(q.here(), "format", format))
	for _, mapping := range result.Mappings {
		if slices.Contains(strings.Fields(lines(result.Text)[mapping.Line]), word) {
			shown = append(shown, q.showHere(mapping.Range))
		}
	}
	return shown
}

func insertion(offset uint32, text string) diagnostics.Edit {
	return diagnostics.Edit{Span: diagnostics.Span{Start: offset, End: offset}, Text: text}
}
