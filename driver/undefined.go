package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/internal/clang"
	"github.com/sfnd-dev/sfnd/syntax"
)

// SourceError is a reason, in the user's code, why a program cannot be built.
type SourceError struct {
	Message string
	// Findings point at the declarations concerned, if any. Its Name is for the caller to replace.
	Findings *render.Report
}

func (e *SourceError) Error() string {
	if e.Findings == nil {
		return e.Message
	}
	var text strings.Builder
	_ = e.Findings.Write(&text, render.Text, false) // a strings.Builder cannot fail
	return text.String() + e.Message
}

// leftOut names the features that check and lower, but that the runtime does not implement.
var leftOut = map[string]string{
	"sfnd_unsupported_websockets": "WebSockets",
	"sfn_serve_framed_tls":        "serving TLS",
}

// explain points at each `extern` that a program reaches and nothing defines.
func (p *Program) explain(undefined *clang.UndefinedError) error {
	texts := map[string]string{}
	report := &render.Report{Source: func(path string) string { return texts[path] }, Name: func(path string) string { return path }}
	for _, u := range p.sources {
		var findings []diagnostics.Diagnostic
		for _, symbol := range undefined.Symbols {
			name := declaration(u.outline, symbol, syntax.ExternFn, syntax.ExternVar)
			if name != syntax.None && slices.Contains(p.reached.Foreign[symbol], u.llvm) {
				findings = append(findings, diagnostics.Diagnostic{
					Code:    diagnostics.UndefinedSymbol,
					Span:    u.outline.Span(name),
					Message: fmt.Sprintf("the program uses `%s`, which nothing defines", symbol),
					Hint:    "programs are linked with sfnd's runtime and the C library, and with nothing else",
				})
			}
		}
		if findings != nil {
			texts[u.path] = u.text
			report.Files = append(report.Files, render.File{Path: u.path, Diagnostics: findings})
		}
	}

	var reasons []string
	for _, symbol := range undefined.Symbols {
		if feature, ok := leftOut[symbol]; ok {
			reasons = append(reasons, "sfnd's runtime leaves out "+feature)
		} else {
			reasons = append(reasons, "nothing defines `"+symbol+"`")
		}
	}
	return &SourceError{Message: "the program cannot be linked: " + strings.Join(reasons, "; "), Findings: report}
}
