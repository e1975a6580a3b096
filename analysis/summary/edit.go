package summary

import (
	"slices"
	"sort"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// BodyEdit is a change that stays between the braces of one top-level function
// or test, and so changes nothing else in the file but positions.
type BodyEdit struct {
	Decl int // index into Decls
	// Before and After are the whole declaration, in the old text and in the new.
	Before, After diagnostics.Span
	BodyStart     uint32
}

// Moved returns the new place of an old offset that is not inside the body.
func (e BodyEdit) Moved(offset uint32) uint32 {
	if offset < e.Before.End {
		return offset
	}
	return offset - e.Before.End + e.After.End
}

// FindBodyEdit reports whether src differs from the summary's text by a BodyEdit.
// If so, tree holds the edited declaration alone.
func (s *Summary) FindBodyEdit(src string, tree *syntax.Tree) (edit BodyEdit, ok bool) {
	t, old := s.Outline(), s.Source
	first := commonPrefix(old, src)
	i := sort.Search(len(t.Decls), func(i int) bool { return int(t.At(t.Decls[i]).End) > first })
	if !t.Balanced() || i == len(t.Decls) {
		return edit, false
	}
	decl := t.At(t.Decls[i])
	if decl.Kind != syntax.Fn && decl.Kind != syntax.Test || decl.Has(syntax.Broken) {
		return edit, false
	}
	// The rest of the last line must be empty, since recovery from errors reads columns.
	body, closer := t.At(decl.C), old[decl.End-1:]
	end := len(src) - len(closer) + 1
	if !body.Has(syntax.Skipped) || first <= int(body.Start) || end <= int(body.Start)+1 || !strings.HasSuffix(src, closer) ||
		len(closer) > 1 && closer[1] != '\n' && closer[1] != '\r' {
		return edit, false
	}
	edit = BodyEdit{i, t.Span(t.Decls[i]), diagnostics.Span{Start: decl.Start, End: uint32(end)}, body.Start}
	return edit, tree.ParseDecl(src, edit.After)
}

// Update is Summarize for a text that is probably the old summary's with a small edit.
func (z *Summarizer) Update(old *Summary, src string) *Summary {
	edit, ok := old.FindBodyEdit(src, &z.tree)
	z.tree.Reset(false)
	if !ok || old.Lines != 0 && lineCount(old.Source, edit.Before) != lineCount(src, edit.After) {
		return z.Summarize(src)
	}
	outline := *old.Outline()
	outline.Source, outline.Nodes = src, slices.Clone(outline.Nodes)
	for n := int(outline.DeclStart(edit.Decl)); n < len(outline.Nodes); n++ {
		d := &outline.Nodes[n]
		d.Start, d.End = edit.Moved(d.Start), edit.Moved(d.End)
	}
	updated := &Summary{Source: src, Imports: old.Imports, Types: old.Types, Values: old.Values, Lines: old.Lines}
	updated.outline.Store(&outline)
	return updated
}

func lineCount(src string, span diagnostics.Span) int {
	return len(syntax.AppendLines(nil, src[span.Start:span.End]))
}

// commonPrefix compares in blocks, which the processor does many bytes at a time.
func commonPrefix(a, b string) (n int) {
	limit := min(len(a), len(b))
	for block := 4096; block > 0; block /= 16 {
		for n+block <= limit && a[n:n+block] == b[n:n+block] {
			n += block
		}
	}
	return n
}
