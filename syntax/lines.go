package syntax

import (
	"slices"
	"strings"
)

// Lines holds the offset at which each line starts. `\n`, `\r\n` and `\r` each end one line.
type Lines []uint32

// AppendLines appends the line starts of src.
func AppendLines(lines Lines, src string) Lines {
	lines = append(lines, 0)
	if strings.IndexByte(src, '\r') < 0 {
		for i := 0; ; lines = append(lines, uint32(i)) {
			feed := strings.IndexByte(src[i:], '\n')
			if feed < 0 {
				return lines
			}
			i += feed + 1
		}
	}
	for i := lineEnd(src, 0); i < len(src); i = lineEnd(src, i) {
		i += len(breakAt(src, i))
		lines = append(lines, uint32(i))
	}
	return lines
}

// Line returns the line that holds offset, counting from 0.
func (l Lines) Line(offset uint32) int {
	line, exact := slices.BinarySearch(l, offset)
	if exact {
		return line
	}
	return line - 1
}

// LineBreak returns the first line break of src, which edits should copy.
func LineBreak(src string) string {
	if i := lineEnd(src, 0); i < len(src) {
		return breakAt(src, i)
	}
	return "\n"
}

func breakAt(src string, i int) string {
	if strings.HasPrefix(src[i:], "\r\n") {
		return "\r\n"
	}
	return src[i : i+1]
}

// Indentation returns the blanks that open the line holding offset.
func Indentation(src string, offset uint32) string {
	line := src[strings.LastIndexAny(src[:offset], "\r\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
