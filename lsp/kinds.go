package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
)

// kinds says what each kind of name is called in the protocol's three vocabularies.
var kinds = [...]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
	token      string
}{
	query.Variable:      {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable, "variable"},
	query.Constant:      {protocol.SymbolKindConstant, protocol.CompletionItemKindConstant, "variable"},
	query.Parameter:     {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable, "parameter"},
	query.Function:      {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction, "function"},
	query.Method:        {protocol.SymbolKindMethod, protocol.CompletionItemKindMethod, "method"},
	query.Test:          {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction, "function"},
	query.Field:         {protocol.SymbolKindField, protocol.CompletionItemKindField, "property"},
	query.Variant:       {protocol.SymbolKindEnumMember, protocol.CompletionItemKindEnumMember, "enumMember"},
	query.Namespace:     {protocol.SymbolKindNamespace, protocol.CompletionItemKindModule, "namespace"},
	query.Struct:        {protocol.SymbolKindStruct, protocol.CompletionItemKindStruct, "struct"},
	query.Enum:          {protocol.SymbolKindEnum, protocol.CompletionItemKindEnum, "enum"},
	query.Interface:     {protocol.SymbolKindInterface, protocol.CompletionItemKindInterface, "interface"},
	query.Type:          {protocol.SymbolKindClass, protocol.CompletionItemKindClass, "type"},
	query.TypeParameter: {protocol.SymbolKindTypeParameter, protocol.CompletionItemKindTypeParameter, "typeParameter"},
	query.Effect:        {0, protocol.CompletionItemKindKeyword, "modifier"},
	query.Decorator:     {0, protocol.CompletionItemKindFunction, "decorator"},
	query.Keyword:       {0, protocol.CompletionItemKindKeyword, "keyword"},
	query.File:          {0, protocol.CompletionItemKindFile, "string"},
	query.Folder:        {0, protocol.CompletionItemKindFolder, "string"},
	query.Comment:       {token: "comment"},
	query.String:        {token: "string"},
	query.Number:        {token: "number"},
}
