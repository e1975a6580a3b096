package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
)

const kindShowIR protocol.CodeActionKind = "source.showIR"

var actionKinds = []protocol.CodeActionKind{
	protocol.CodeActionKindQuickFix, protocol.CodeActionKindSourceOrganizeImports, protocol.CodeActionKindSourceFixAll, kindShowIR,
}

func (v *view) codeActions(src source, params *protocol.CodeActionParams) (any, error) {
	if _, err := v.snapshot.Diagnose(src.Path); err != nil {
		return nil, err
	}
	wants := func(kind protocol.CodeActionKind) bool {
		return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, func(asked protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(kind)+".", string(asked)+".")
		})
	}
	var actions []protocol.CodeAction
	add := func(kind protocol.CodeActionKind, title string, edits []diagnostics.Edit) {
		if len(edits) > 0 {
			actions = append(actions, protocol.CodeAction{Title: title, Kind: &kind, Edit: v.workspaceEdit(query.FileEdits{Module: src.Module, Edits: edits})})
		}
	}
	findings := v.state.settings.policy.Apply(v.snapshot.ImportFixer().Findings(src.File))
	if wants(protocol.CodeActionKindQuickFix) {
		actions = v.quickFixes(src, findings, params.Range)
	}
	if wants(protocol.CodeActionKindSourceOrganizeImports) && len(src.Module.Summary().Imports) > 0 {
		info, err := v.check(src.Module)
		if err != nil {
			return nil, err
		}
		add(protocol.CodeActionKindSourceOrganizeImports, "Organize imports", query.OrganizeImports(info, v.importersOf(src)))
	}
	if wants(protocol.CodeActionKindSourceFixAll) {
		if fixed, count := diagnostics.ApplyFixes(src.Text, findings); count > 0 {
			add(protocol.CodeActionKindSourceFixAll, "Apply every fix that needs no choice", []diagnostics.Edit{differingLines(src.Text, fixed)})
		}
	}
	if wants(kindShowIR) {
		actions = append(actions, irActions(src, params.Range.Start)...)
	}
	if v.client.TextDocument.CodeAction.Literals != nil {
		return actions, nil
	}
	// An older client takes only commands, so an edit travels as the argument of one.
	return convert(actions, func(action protocol.CodeAction) protocol.Command {
		if action.Edit != nil {
			return command(action.Title, commandApplyEdit, action.Edit)
		}
		return action.Command
	}), nil
}

func (v *view) importersOf(src source) func() []*types.Module {
	return func() []*types.Module { return modulesOf(v.snapshot.Importers(src.File)) }
}

// quickFixes offers the fixes of the findings that touch the lines of a range, as editors often ask with the cursor beside the mistake.
func (v *view) quickFixes(src source, findings []diagnostics.Diagnostic, asked protocol.Range) (actions []protocol.CodeAction) {
	for _, finding := range findings {
		if at := src.rangeOf(finding.Span); at.End.Line < asked.Start.Line || at.Start.Line > asked.End.Line {
			continue
		}
		for _, fix := range finding.Fixes {
			action := protocol.CodeAction{
				Title: fix.Title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{v.diagnostic(src.fileView, finding)},
				Edit: v.workspaceEdit(query.FileEdits{Module: src.Module, Edits: fix.Edits}),
			}
			if len(finding.Fixes) == 1 && v.client.TextDocument.CodeAction.IsPreferred {
				action.IsPreferred = new(true)
			}
			actions = append(actions, action)
		}
	}
	return actions
}

func irActions(src source, position protocol.Position) (actions []protocol.CodeAction) {
	params, subject := irParams{TextDocument: protocol.TextDocumentIdentifier{URI: src.uri}}, "this module"
	offset := src.offset(position)
	if s := query.DeclarationAround(src.Module, query.Span{Start: offset, End: offset}); s != nil && query.HasCode(s) {
		params.Position, subject = &position, "`"+s.QualifiedName()+"`"
	}
	for _, format := range []irFormat{llvmFormat, nativeFormat} {
		params.Format = format
		title := "Show the " + format.title() + " IR of " + subject
		actions = append(actions, protocol.CodeAction{Title: title, Kind: new(kindShowIR), Command: command(title, commandShowIR, params)})
	}
	return actions
}
