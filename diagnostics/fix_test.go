package diagnostics

import "testing"

func TestApplyFixesSkipsOverlapsAndChoices(t *testing.T) {
	replace := func(start, end uint32, text string) Fix { return Fix{Edits: []Edit{{Span{start, end}, text}}} }
	got, count := ApplyFixes("one two three four", []Diagnostic{
		{Fixes: []Fix{{Edits: []Edit{{Span{13, 13}, ")"}, {Span{8, 8}, "("}}}}},
		{Fixes: []Fix{replace(0, 3, "1")}},
		{Fixes: []Fix{replace(2, 7, "overlaps")}},
		{Fixes: []Fix{replace(8, 8, "same place")}},
		{Fixes: []Fix{replace(14, 18, "either"), replace(14, 18, "or")}},
		{},
	})
	if want := "1 two (three) four"; got != want || count != 2 {
		t.Errorf("got %q after %d fixes, want %q after 2", got, count, want)
	}
}
