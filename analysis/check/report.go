package check

import (
	"fmt"
	"strconv"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// report adds a finding about n. The caller may fill in the rest until the next report.
func (c *Checker) report(code diagnostics.Code, n syntax.Node, format string, arguments ...any) *diagnostics.Diagnostic {
	return c.reportAt(code, c.tree.Span(n), format, arguments...)
}

func (c *Checker) reportAt(code diagnostics.Code, span diagnostics.Span, format string, arguments ...any) *diagnostics.Diagnostic {
	if c.quiet || c.global != nil || c.instance != nil && code.Severity() != diagnostics.Error {
		c.discarded = diagnostics.Diagnostic{}
		return &c.discarded
	}
	message := format
	if len(arguments) > 0 {
		message = fmt.Sprintf(format, arguments...)
	}
	c.found = append(c.found, diagnostics.Diagnostic{Code: code, Severity: code.Severity(), Span: span, Message: message})
	return &c.found[len(c.found)-1]
}

// fail reports an error, and returns the type that draws no further ones.
func (c *Checker) fail(code diagnostics.Code, n syntax.Node, hint, format string, arguments ...any) *types.Type {
	c.report(code, n, format, arguments...).Hint = hint
	return types.Invalid
}

// failedSince reports whether the latest finding is an error at or after offset.
func (c *Checker) failedSince(offset uint32) bool {
	last := len(c.found) - 1
	return last >= 0 && c.found[last].Severity == diagnostics.Error && c.found[last].Span.Start >= offset && c.found[last].Span.Start < c.tree.At(c.fn.Node).End
}

// relate points a finding at another place in the same tree.
func (c *Checker) relate(finding *diagnostics.Diagnostic, n syntax.Node, message string) {
	finding.Related = append(finding.Related, diagnostics.Related{Span: c.tree.Span(n), Message: message})
}

// relateTo points a finding at a declaration, unless that is built into sfnd.
func (c *Checker) relateTo(finding *diagnostics.Diagnostic, s *types.Symbol, message string) {
	if s != nil && s.Node != syntax.None && !c.isBuiltin(s) {
		c.relateIn(finding, s.Module, s.NameSpan(), message)
	}
}

func (c *Checker) relateIn(finding *diagnostics.Diagnostic, m *types.Module, span diagnostics.Span, message string) {
	if finding == &c.discarded {
		return
	}
	related := diagnostics.Related{Span: span, Message: message}
	if m != c.root.Module {
		related.Path, c.read(m).Text = m.Path, true
	}
	finding.Related = append(finding.Related, related)
}

func (c *Checker) isBuiltin(s *types.Symbol) bool {
	return s.Module.Role == types.EmbeddedRuntime && c.root.Module.Role != types.EmbeddedRuntime
}

const declaredHere = "declared here"

// offer gives a finding a fix.
func offer(finding *diagnostics.Diagnostic, title string, edits ...diagnostics.Edit) {
	finding.Fixes = append(finding.Fixes, diagnostics.Fix{Title: title, Edits: edits})
}

func insertion(offset uint32, text string) diagnostics.Edit {
	return diagnostics.Edit{Span: diagnostics.Span{Start: offset, End: offset}, Text: text}
}

// counted spells a number of things, as in "1 argument".
func counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}
