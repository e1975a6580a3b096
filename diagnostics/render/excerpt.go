package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// An excerpt keeps this many bytes of a span and of the line on each side, so one huge line cannot flood a log.
const (
	contextBytes = 100
	spanBytes    = 160
	messageBytes = 2000
	ellipsis     = "..."
)

// excerpt is the line on which a location starts, clipped, and cut in three around the location.
type excerpt struct{ before, marked, after string }

func (l location) excerpt() excerpt {
	end := min(l.end.offset, l.start.lineEnd)
	e := excerpt{before: l.start.before, marked: l.text[l.start.offset:end]}
	if len(e.before) > contextBytes {
		e.before = ellipsis + e.before[runeStart(e.before, len(e.before)-contextBytes):]
	}
	if len(e.marked) <= spanBytes {
		e.after = clip(l.text[end:l.start.lineEnd], contextBytes)
	}
	e.marked = clip(e.marked, spanBytes)
	return e
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)] + ellipsis
}

// runeStart moves i back to the first byte of its character.
func runeStart(text string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// Printable replaces what would drive a terminal, or reorder text on it, with visible characters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// columns is how wide text is on a terminal.
func columns(text string) int { return uniseg.StringWidth(Printable(text)) }
