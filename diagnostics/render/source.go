package render

import (
	"cmp"
	"iter"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// source is a file that findings point into.
type source struct {
	name   string
	text   string
	starts []uint32
}

// position is a place in a source. Lines and columns count from 1.
type position struct {
	line      int
	offset    uint32
	lineStart uint32
	lineEnd   uint32
	before    string // the line up to the place
}

func (p position) byteColumn() int { return len(p.before) + 1 }
func (p position) runeColumn() int { return utf8.RuneCountInString(p.before) + 1 }

func (s *source) position(offset uint32) position {
	offset = min(max(offset, s.starts[0]), uint32(len(s.text)))
	line := sort.Search(len(s.starts), func(i int) bool { return s.starts[i] > offset })
	start, end := s.starts[line-1], uint32(len(s.text))
	if i := strings.IndexAny(s.text[start:], "\r\n"); i >= 0 {
		end = start + uint32(i)
	}
	offset = min(offset, end)
	return position{line, offset, start, end, s.text[start:offset]}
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

func newSource(name, text string) *source {
	s := &source{name: name, text: text, starts: []uint32{0}}
	if strings.HasPrefix(text, "\uFEFF") {
		s.starts[0] = 3
	}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			s.starts = append(s.starts, uint32(i+1))
		}
	}
	return s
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
			if n > 0 && !yield(entry.Code, entry.Title+" ("+counted(n, "place")+"); `--deny "+string(entry.Code)+"` lists them and `--allow "+string(entry.Code)+"` hides this line") {
				return
			}
		}
	}
}
