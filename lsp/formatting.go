package lsp

import (
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
	"github.com/sfnd-dev/sfnd/syntax/format"
)

func (v *view) formatting(src source, _ *struct{}) ([]protocol.TextEdit, error) {
	return v.rangeFormatting(src, &rangeParams{everywhere})
}

func (v *view) rangeFormatting(src source, params *rangeParams) ([]protocol.TextEdit, error) {
	formatted, err := format.Source(src.Text)
	// Format-on-save meets half-typed code all the time, and the syntax error is on show already.
	if _, broken := errors.AsType[*format.SyntaxError](err); broken || err == nil && formatted == src.Text {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	within := src.span(params.Range)
	return src.textEdits(slices.DeleteFunc(spacingEdits(src.Text, formatted), func(edit diagnostics.Edit) bool {
		return edit.Span.End < within.Start || edit.Span.Start > within.End
	})), nil
}

// spacingEdits turns one text into another that has the same tokens, with an edit for each gap that differs.
// So cursors and marks in the editor stay on their tokens.
func spacingEdits(before, after string) (edits []diagnostics.Edit) {
	old, updated := syntax.NewLexer(before), syntax.NewLexer(after)
	var oldFrom, newFrom uint32
	for done := false; !done; {
		old.Next()
		updated.Next()
		oldTo, newTo := old.Start, updated.Start
		if done = old.Kind == syntax.EOF || updated.Kind == syntax.EOF; done {
			oldTo, newTo = uint32(len(before)), uint32(len(after))
		} else if strings.TrimSpace(old.Text()) != strings.TrimSpace(updated.Text()) {
			continue // the edit grows until the texts agree again
		}
		if before[oldFrom:oldTo] != after[newFrom:newTo] {
			edits = append(edits, diagnostics.Edit{Span: diagnostics.Span{Start: oldFrom, End: oldTo}, Text: after[newFrom:newTo]})
		}
		kept := uint32(len(strings.TrimSpace(old.Text())))
		oldFrom, newFrom = oldTo+kept, newTo+kept
	}
	return edits
}
