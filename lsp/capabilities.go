package lsp

import "go.lsp.dev/protocol"

// capabilities declares what the server offers this client.
func (s *server) capabilities() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	sourcesAndFolders := protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{
		{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*.sfn", Matches: protocol.FileOperationPatternKindFile}},
		{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**", Matches: protocol.FileOperationPatternKindFolder}},
	}}
	offered := protocol.ServerCapabilities{
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			FileOperations:   &protocol.FileOperationOptions{WillRename: sourcesAndFolders, DidRename: sourcesAndFolders},
		},

		HoverProvider: yes, DeclarationProvider: yes, DefinitionProvider: yes, TypeDefinitionProvider: yes,
		ImplementationProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes, CallHierarchyProvider: yes,
		DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes, FoldingRangeProvider: yes, SelectionRangeProvider: yes,
		DocumentFormattingProvider: yes, DocumentRangeFormattingProvider: yes, InlayHintProvider: yes,
		RenameProvider: yes, CodeActionProvider: yes,

		DocumentLinkProvider:   &protocol.DocumentLinkOptions{},
		CodeLensProvider:       &protocol.CodeLensOptions{},
		CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{".", "@", `"`, "/", "["}},
		SignatureHelpProvider:  &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
		SemanticTokensProvider: &protocol.SemanticTokensOptions{Legend: tokenLegend, Full: yes, Range: yes},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{commandShowIR, commandRunTest, commandApplyEdit}},
	}
	// The protocol allows these two in full only to a client that asks.
	if s.client.TextDocument.Rename.Prepare {
		offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if s.client.TextDocument.CodeAction.Literals != nil {
		offered.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: actionKinds}
	}
	return offered
}
