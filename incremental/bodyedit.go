package incremental

import (
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/summary"
	"github.com/sfnd-dev/sfnd/diagnostics"
)

// checkEditedBody renews a file's findings by checking one function, if that is
// all that has changed since the last check. It reports whether it could.
func (e *Engine) checkEditedBody(f *File, a *arena) bool {
	before := f.result.Load()
	if before == nil || before.summary == nil {
		return false
	}
	edit, ok := before.summary.FindBodyEdit(f.Text, &a.tree)
	if !ok {
		return false
	}
	var kept []diagnostics.Diagnostic
	for _, finding := range before.diagnostics {
		// How bad an import of a missing name is depends on whether any body uses it.
		if finding.Code == diagnostics.ImportedNameNotFound {
			return false
		}
		if edit.Before.Start <= finding.Span.Start && finding.Span.End <= edit.Before.End {
			continue
		}
		if finding, ok = moved(finding, edit); !ok {
			return false
		}
		kept = append(kept, finding)
	}
	info := a.checker.CheckDecl(f.Module, &a.tree, edit.Decl)
	e.recordReads(f, info.Reads, false)
	f.setDiagnostics(merged(kept, merged(info.Diagnostics, externs.FreedStrings(info))))
	return true
}

// moved returns a finding about another declaration as it reads after an edit.
// It reports false if the finding points into the edited one.
func moved(finding diagnostics.Diagnostic, edit summary.BodyEdit) (diagnostics.Diagnostic, bool) {
	ok := true
	move := func(span *diagnostics.Span) {
		ok = ok && (span.End <= edit.BodyStart || span.Start >= edit.Before.End)
		span.Start, span.End = edit.Moved(span.Start), edit.Moved(span.End)
	}
	move(&finding.Span)
	finding.Related, finding.Fixes = slices.Clone(finding.Related), slices.Clone(finding.Fixes)
	for i := range finding.Related {
		if finding.Related[i].Path == "" {
			move(&finding.Related[i].Span)
		}
	}
	for i := range finding.Fixes {
		fix := &finding.Fixes[i]
		fix.Edits = slices.Clone(fix.Edits)
		for j := range fix.Edits {
			move(&fix.Edits[j].Span)
		}
	}
	return finding, ok
}
