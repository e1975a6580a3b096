// Package format lays Sailfin source out in the language's one style.
//
// Only the white space between tokens changes. The layout depends on the tokens,
// the comments and the blank lines, never on where the author broke a line.
package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// SyntaxError says why a text was not formatted.
type SyntaxError struct {
	Diagnostics []diagnostics.Diagnostic // the errors, at least one
	line        int
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d: %s", e.line, e.Diagnostics[0].Message)
}

// Source returns text formatted, with its byte order mark and its kind of line break.
// The error is a *SyntaxError.
func Source(text string) (string, error) {
	var tree syntax.Tree
	tree.Parse(text)
	errors := slices.DeleteFunc(tree.Diagnostics, func(d diagnostics.Diagnostic) bool { return d.Severity != diagnostics.Error })
	if len(errors) > 0 {
		return "", &SyntaxError{errors, syntax.AppendLines(nil, text).Line(errors[0].Span.Start) + 1}
	}
	p := printer{tokens: scan(&tree), lineBreak: lineBreak(text)}
	p.out.Grow(len(text))
	if strings.HasPrefix(text, syntax.ByteOrderMark) {
		p.out.WriteString(syntax.ByteOrderMark)
	}
	if p.print(); p.tooLarge() {
		return "", &SyntaxError{[]diagnostics.Diagnostic{{
			Code: diagnostics.FileTooLarge, Severity: diagnostics.Error, Hint: "split it into modules",
			Message: fmt.Sprintf("formatting would make the file larger than %d MiB", syntax.MaxFileSize>>20),
		}}, 1}
	}
	return p.out.String(), nil
}

// lineBreak returns the first line break between tokens. One inside a string says nothing of the file.
func lineBreak(text string) string {
	for lexer := syntax.NewLexer(text); ; {
		previousEnd := lexer.End
		if lexer.Next(); lexer.OnNewLine || lexer.Kind == syntax.EOF {
			return syntax.LineBreak(text[previousEnd:lexer.Start])
		}
	}
}
