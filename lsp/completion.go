package lsp

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

func (v *view) completion(at place, params *positionParams) (*protocol.CompletionList, error) {
	found := query.Complete(at.info, at.offset, v.surroundings(at.source))
	list := &protocol.CompletionList{IsIncomplete: found.Partial}
	// `[` opens a list of effects, but more often an index, where a menu would be in the way.
	if trigger := params.Context.TriggerCharacter; trigger != "" && trigger != "." && found.General {
		return list, nil
	}
	support, replaced := v.client.TextDocument.Completion, at.rangeOf(found.Replace)
	list.Items = make([]protocol.CompletionItem, 0, len(found.Items))
	for rank, suggestion := range found.Items {
		edit := &protocol.TextEdit{Range: replaced, NewText: suggestion.Label + suggestion.Suffix}
		item := protocol.CompletionItem{
			Label: suggestion.Label, TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%03d", rank)),
			Kind:          support.Kinds.choose(kinds[suggestion.Kind].completion, protocol.CompletionItemKindText),
			Documentation: support.Item.DocumentationFormat.documentation(suggestion.Doc),
		}
		if suggestion.Call && support.Item.Snippets {
			item.InsertTextFormat, edit.NewText = protocol.InsertTextFormatSnippet, callSnippet(suggestion)
		}
		if suggestion.From != "" {
			item.AdditionalTextEdits = at.textEdits([]diagnostics.Edit{suggestion.Import})
			suggestion.Detail = strings.TrimSpace(suggestion.Detail + " (import from " + query.QuotePath(suggestion.From) + ")")
			if support.Item.LabelDetails {
				item.LabelDetails = &protocol.CompletionItemLabelDetails{Description: &suggestion.From}
			}
		}
		if suggestion.Detail != "" {
			item.Detail.Set(suggestion.Detail)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func callSnippet(suggestion query.Completion) string {
	placeholders := make([]string, len(suggestion.Parameters))
	for i, name := range suggestion.Parameters {
		placeholders[i] = fmt.Sprintf("${%d:%s}", i+1, name)
	}
	return suggestion.Label + "(" + strings.Join(placeholders, ", ") + ")"
}

func (v *view) surroundings(src source) query.Surroundings {
	return query.Surroundings{
		Modules:    func() []*types.Module { return v.snapshot.Importable(src.File) },
		ImportPath: func(m *types.Module) string { return v.snapshot.Workspace().ImportPath(src.Path, m.Path) },
		Paths:      func(folder string) []string { return v.importSteps(src.Path, folder) },
	}
}

// importSteps lists what can follow folder, which is empty or ends in a slash, in an import path.
func (v *view) importSteps(from, folder string) (steps []string) {
	if strings.HasPrefix(folder, ".") && filepath.IsAbs(from) {
		return append(sourcesIn(filepath.Join(filepath.Dir(from), folder), from), "../")
	}
	if folder == "" {
		steps = []string{"./", "../"}
	}
	for name, capsule := range v.snapshot.Workspace().Visible(from) {
		if rest, ok := strings.CutPrefix(name, folder); ok {
			steps = append(steps, rest)
		} else if rest, ok := strings.CutPrefix(folder, name+"/"); ok {
			steps = append(steps, sourcesIn(filepath.Join(capsule.Dir, "src", path.Clean("/"+rest)), from)...)
		}
	}
	slices.Sort(steps)
	return steps
}

func sourcesIn(folder, except string) (steps []string) {
	entries, _ := os.ReadDir(folder) // a half-typed path names no folder
	for _, entry := range entries {
		switch name := entry.Name(); {
		case workspace.IsIgnored(name) || filepath.Join(folder, name) == except || strings.ContainsAny(name, "\"\\"):
		case entry.IsDir():
			steps = append(steps, name+"/")
		case workspace.IsSource(name):
			steps = append(steps, strings.TrimSuffix(name, workspace.Extension))
		}
	}
	return steps
}

func (v *view) signatureHelp(at place, _ *positionParams) (*protocol.SignatureHelp, error) {
	found := query.SignatureAt(at.info, at.offset)
	if found == nil {
		return nil, nil
	}
	support, label := v.client.TextDocument.SignatureHelp.Information, newMapper(found.Label, v.encoding)
	signature := protocol.SignatureInformation{Label: found.Label, Documentation: support.DocumentationFormat.documentation(found.Doc)}
	signature.Parameters = convert(found.Parameters, func(span query.Span) protocol.ParameterInformation {
		if support.Parameter.LabelOffsets {
			return protocol.ParameterInformation{Label: protocol.ParameterInformationLabelTuple{label.columns(span.Start), label.columns(span.End)}}
		}
		return protocol.ParameterInformation{Label: protocol.String(found.Label[span.Start:span.End])}
	})
	return &protocol.SignatureHelp{
		Signatures: []protocol.SignatureInformation{signature}, ActiveSignature: new(uint32(0)), ActiveParameter: protocol.NewNullable(uint32(found.Active)),
	}, nil
}
