package lsp

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// encoding is the unit in which a client counts columns. Everything below this package counts bytes.
type encoding uint8

const (
	utf16Columns encoding = iota
	utf8Columns
	utf32Columns
)

// everywhere covers any text, once clamped to it.
var everywhere = protocol.Range{End: protocol.Position{Line: 1<<31 - 1}}

const byteOrderMark = "\uFEFF"

// mapper converts between byte offsets and protocol positions in one text.
// Each conversion takes logarithmic time, however long the line.
type mapper struct {
	text  string
	lines syntax.Lines
	wide  []wideCharacter
	unit  encoding
}

// wideCharacter is a character that takes more bytes than columns.
type wideCharacter struct {
	end    uint32 // the offset after it
	excess uint32 // bytes less columns, from the start of the text to end
}

func newMapper(text string, unit encoding) *mapper {
	m := &mapper{text: text, unit: unit, lines: syntax.AppendLines(make(syntax.Lines, 0, strings.Count(text, "\n")+1), text)}
	if unit == utf8Columns {
		return m
	}
	excess := 0
	for i := asciiPrefix(text); i < len(text); i += asciiPrefix(text[i:]) {
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		if excess += size - 1; unit == utf16Columns {
			excess -= utf16.RuneLen(r) - 1
		}
		m.wide = append(m.wide, wideCharacter{uint32(i), uint32(excess)})
	}
	return m
}

// newDiskMapper is for a file that the editor has not opened, and will show without its byte order mark.
func newDiskMapper(text string, unit encoding) *mapper {
	m := newMapper(text, unit)
	if strings.HasPrefix(text, byteOrderMark) {
		m.lines[0] = uint32(len(byteOrderMark))
	}
	return m
}

// edited returns the mapper of the text with a span replaced. It scans only the lines that change.
func (m *mapper) edited(span diagnostics.Span, text string) *mapper {
	// The line before counts too, as its `\r` may gain a `\n`.
	first, after := max(m.lines.Line(span.Start)-1, 0), m.lines.Line(span.End)+1
	from, to := m.lines[first], uint32(len(m.text))
	if after < len(m.lines) {
		to = m.lines[after]
		after++
	}
	next := &mapper{text: m.text[:span.Start] + text + m.text[span.End:], unit: m.unit}
	growth := uint32(len(next.text) - len(m.text))
	changed := newMapper(next.text[from:to+growth], m.unit)

	next.lines = slices.Concat(m.lines[:first], changed.lines, m.lines[after:])
	for i := range changed.lines {
		next.lines[first+i] += from
	}
	for i := first + len(changed.lines); i < len(next.lines); i++ {
		next.lines[i] += growth
	}
	next.wide = slices.Clone(m.wide[:m.wideBefore(from)])
	next.appendWide(changed.wide, from, m.excess(from))
	next.appendWide(m.wide[m.wideBefore(to):], growth, next.excess(to+growth)-m.excess(to))
	return next
}

func (m *mapper) appendWide(characters []wideCharacter, shift, excess uint32) {
	for _, c := range characters {
		m.wide = append(m.wide, wideCharacter{c.end + shift, c.excess + excess})
	}
}

func asciiPrefix(text string) (length int) {
	for t := text; len(t) >= 8 && binary.LittleEndian.Uint64([]byte(t[:8]))&0x8080808080808080 == 0; t = t[8:] {
		length += 8
	}
	for length < len(text) && text[length] < utf8.RuneSelf {
		length++
	}
	return length
}

// wideBefore counts the wide characters in text[:offset].
func (m *mapper) wideBefore(offset uint32) int {
	return sort.Search(len(m.wide), func(i int) bool { return m.wide[i].end > offset })
}

func (m *mapper) excess(offset uint32) uint32 {
	if before := m.wideBefore(offset); before > 0 {
		return m.wide[before-1].excess
	}
	return 0
}

// columns counts the columns in text[:offset].
func (m *mapper) columns(offset uint32) uint32 { return offset - m.excess(offset) }

func (m *mapper) position(offset uint32) protocol.Position {
	offset = min(max(offset, m.lines[0]), uint32(len(m.text)))
	line := m.lines.Line(offset)
	return protocol.Position{Line: uint32(line), Character: m.columns(offset) - m.columns(m.lines[line])}
}

func (m *mapper) rangeOf(span diagnostics.Span) protocol.Range {
	return protocol.Range{Start: m.position(span.Start), End: m.position(span.End)}
}

// lineEnd returns the offset of a line's terminator.
func (m *mapper) lineEnd(line int) uint32 {
	if line+1 == len(m.lines) {
		return uint32(len(m.text))
	}
	return m.lines[line] + uint32(len(strings.TrimRight(m.text[m.lines[line]:m.lines[line+1]], "\r\n")))
}

// offset clamps a position to the text, to its line, and to the start of a character.
func (m *mapper) offset(position protocol.Position) uint32 {
	if int(position.Line) >= len(m.lines) {
		return uint32(len(m.text))
	}
	start, end := m.lines[position.Line], m.lineEnd(int(position.Line))
	origin := m.columns(start)
	characterStart := func(offset uint32) uint32 {
		for back := 0; back < utf8.UTFMax-1 && start < offset && offset < end && !utf8.RuneStart(m.text[offset]); back++ {
			offset--
		}
		return offset
	}
	fitting := sort.Search(int(end-start), func(i int) bool {
		return m.columns(characterStart(start+uint32(i)+1))-origin > position.Character
	})
	return characterStart(start + uint32(fitting))
}

func (m *mapper) span(r protocol.Range) diagnostics.Span {
	start, end := m.offset(r.Start), m.offset(r.End)
	return diagnostics.Span{Start: min(start, end), End: max(start, end)}
}

func (m *mapper) textEdits(edits []diagnostics.Edit) []protocol.TextEdit {
	return convert(edits, func(edit diagnostics.Edit) protocol.TextEdit {
		return protocol.TextEdit{Range: m.rangeOf(edit.Span), NewText: edit.Text}
	})
}

// convert maps each item of a list.
func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}
