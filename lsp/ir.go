package lsp

import (
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

const methodIR = "sfnd/ir"

type irFormat string

const (
	llvmFormat   irFormat = "llvm"
	nativeFormat irFormat = "native"
)

func (f irFormat) title() string { return strings.Replace(string(f), "llvm", "LLVM", 1) }

type (
	irParams struct {
		TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
		Format       irFormat                        `json:"format"`
		Position     *protocol.Position              `json:"position,omitzero"`
	}
	irResult struct {
		Text     string      `json:"text"`
		Mappings []irMapping `json:"mappings"`
		Stale    bool        `json:"stale"`
	}
	irMapping struct {
		Line  int            `json:"line"`
		Range protocol.Range `json:"range"`
	}
)

func (v *view) ir(src source, params *irParams) (*irResult, error) {
	if params.Format != llvmFormat && params.Format != nativeFormat {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, `format must be "llvm" or "native", not %q`, params.Format)
	}
	code, err := v.lower(src)
	if err != nil {
		return nil, err
	}
	if code.module == nil {
		return &irResult{Text: "; no IR yet: this file has errors\n", Stale: true}, nil
	}
	var function *native.Function
	if params.Position != nil {
		function = code.module.FunctionAt(code.backward(src.offset(*params.Position)))
	}
	var text []byte
	var mappings []native.Mapping
	if params.Format == llvmFormat {
		text, mappings = new(llvm.Emitter).Listing(code.module, function, v.llvmOptions())
	} else {
		text, mappings = code.module.Listing(function)
	}
	return &irResult{strings.ToValidUTF8(string(text), "\uFFFD"), convert(mappings, func(m native.Mapping) irMapping {
		return irMapping{m.Line, src.rangeOf(query.Span{Start: code.forward(m.Start), End: code.forward(m.End)})}
	}), code.stale}, nil
}

func (v *view) llvmOptions() llvm.Options {
	return llvm.Options{Target: v.engineOptions(v.state).Target}
}

// llvmDeclaration returns the line that declares an extern function in the IR, or "" if its types have no C form.
func (v *view) llvmDeclaration(extern *types.Symbol) string {
	module, symbol, err := lowering.Extern(extern)
	if err != nil {
		return ""
	}
	return new(llvm.Emitter).Declaration(module, symbol, v.llvmOptions())
}
