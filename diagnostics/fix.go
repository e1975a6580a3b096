package diagnostics

import (
	"cmp"
	"slices"
	"strings"
)

// Apply returns text with the edit made.
func (e Edit) Apply(text string) string { return text[:e.Span.Start] + e.Text + text[e.Span.End:] }

// Apply returns text with the fix's edits made.
func (f Fix) Apply(text string) string {
	edits := slices.Clone(f.Edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	var fixed strings.Builder
	var copied uint32
	for _, edit := range edits {
		fixed.WriteString(text[copied:edit.Span.Start])
		fixed.WriteString(edit.Text)
		copied = edit.Span.End
	}
	fixed.WriteString(text[copied:])
	return fixed.String()
}

// ApplyFixes makes every fix that needs no choice, and returns the new text and how many it made.
// A finding with several fixes is left to the user. A fix that touches an earlier one is
// skipped, so callers check the new text and call again until the count is zero.
func ApplyFixes(text string, findings []Diagnostic) (fixed string, count int) {
	var merged Fix
	for _, finding := range findings {
		if len(finding.Fixes) == 1 && !merged.touches(finding.Fixes[0]) {
			merged.Edits = append(merged.Edits, finding.Fixes[0].Edits...)
			count++
		}
	}
	return merged.Apply(text), count
}

func (f Fix) touches(other Fix) bool {
	for _, mine := range f.Edits {
		for _, theirs := range other.Edits {
			if mine.Span.Start <= theirs.Span.End && theirs.Span.Start <= mine.Span.End {
				return true
			}
		}
	}
	return false
}
