package render

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// source is a file that findings point into.
type source struct {
	name, text string
	lines      syntax.Lines
	// counted is the last place whose column was asked for, so that findings along one huge line count it once.
	counted       position
	countedColumn int
}

func newSource(name, text string) *source {
	return &source{name: name, text: text, lines: syntax.AppendLines(nil, text)}
}

// position is a place in a source. Lines and columns count from 1.
type position struct {
	line    int
	offset  uint32
	lineEnd uint32
	before  string // the line up to the place
}

func (p position) byteColumn() int { return len(p.before) + 1 }

func (s *source) runeColumn(p position) int {
	switch known := len(s.counted.before); {
	case p.line != s.counted.line:
		s.countedColumn = utf8.RuneCountInString(p.before) + 1
	case len(p.before) >= known:
		s.countedColumn += utf8.RuneCountInString(p.before[known:])
	default:
		s.countedColumn -= utf8.RuneCountInString(s.counted.before[len(p.before):])
	}
	s.counted = p
	return s.countedColumn
}

// position clamps offset to the text of a line, which a byte order mark and a line break are not part of.
func (s *source) position(offset uint32) position {
	line := s.lines.Line(offset)
	end := uint32(len(s.text))
	if line+1 < len(s.lines) {
		end = s.lines[line+1]
	}
	text := s.text[s.lines[line]:end]
	if line == 0 {
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	start := end - uint32(len(text))
	end = start + uint32(len(strings.TrimRight(text, "\r\n")))
	offset = min(max(offset, start), end)
	return position{line: line + 1, offset: offset, lineEnd: end, before: s.text[start:offset]}
}

// location is a span resolved against its source.
type location struct {
	*source
	start, end position
}

func (s *source) locate(span diagnostics.Span) location {
	return location{s, s.position(span.Start), s.position(max(span.Start, span.End))}
}

// finding is a diagnostic with its places resolved.
type finding struct {
	diagnostics.Diagnostic
	at      location
	related []note
}

// note is a related place and what it has to do with the finding.
type note struct {
	at      location
	message string
}

// findings yields the diagnostics of the given severities, in the report's order.
func (r *Report) findings(mostSerious, leastSerious diagnostics.Severity) iter.Seq[finding] {
	return func(yield func(finding) bool) {
		sources := map[string]*source{}
		locate := func(path string, span diagnostics.Span) location {
			if sources[path] == nil {
				sources[path] = newSource(r.Name(path), r.Source(path))
			}
			return sources[path].locate(span)
		}
		for _, file := range r.Files {
			for _, diagnostic := range file.Diagnostics {
				if diagnostic.Severity < mostSerious || diagnostic.Severity > leastSerious {
					continue
				}
				resolved := finding{Diagnostic: diagnostic, at: locate(file.Path, diagnostic.Span)}
				for _, related := range diagnostic.Related {
					at := locate(cmp.Or(related.Path, file.Path), related.Span)
					resolved.related = append(resolved.related, note{at, related.Message})
				}
				if !yield(resolved) {
					return
				}
			}
			clear(sources)
		}
	}
}

// hintCounts returns a line such as "Bare `assert` in a test (12 times)" for each code reported as a hint.
func (r *Report) hintCounts() iter.Seq2[diagnostics.Code, string] {
	counts := map[diagnostics.Code]int{}
	for _, file := range r.Files {
		for _, diagnostic := range file.Diagnostics {
			if diagnostic.Severity == diagnostics.Hint {
				counts[diagnostic.Code]++
			}
		}
	}
	return func(yield func(diagnostics.Code, string) bool) {
		if len(counts) == 0 {
			return
		}
		for _, entry := range diagnostics.Catalogue() {
			n := counts[entry.Code]
			line := fmt.Sprintf("%s (%s); `--deny %s` lists them and `--allow %[3]s` hides this line", entry.Title, counted(n, "place"), entry.Code)
			if n > 0 && !yield(entry.Code, line) {
				return
			}
		}
	}
}
