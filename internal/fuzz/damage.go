package fuzz

import (
	"math/rand/v2"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Damage leaves text as it might be between two keystrokes: cut short, or with a few tokens missing or out of place.
func Damage(text string, random *rand.Rand) string {
	starts := []uint32{0}
	lexer := syntax.NewLexer(text)
	for lexer.Next(); lexer.Kind != syntax.EOF; lexer.Next() {
		starts = append(starts, lexer.Start)
	}
	starts = append(starts, uint32(len(text)))
	tokens := func(most int) diagnostics.Span {
		first := random.IntN(len(starts))
		return diagnostics.Span{Start: starts[first], End: starts[min(first+random.IntN(most+1), len(starts)-1)]}
	}
	edit := diagnostics.Edit{Span: tokens(3)}
	switch other := tokens(2); random.IntN(8) {
	case 0:
		edit.Span.End = uint32(len(text))
	case 1, 2, 3, 4:
		edit.Text = text[other.Start:other.End]
	}
	return edit.Apply(text)
}
