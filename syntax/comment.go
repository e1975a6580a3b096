package syntax

import (
	"slices"
	"strings"
)

// DocComment returns the text of the `//` lines directly above the line that holds offset.
func DocComment(src string, offset uint32) string {
	var lines []string
	above := src[textStart(src):max(uint32(strings.LastIndexAny(src[:offset], "\r\n")+1), textStart(src))]
	for above != "" {
		above = strings.TrimSuffix(strings.TrimSuffix(above, "\n"), "\r")
		start := strings.LastIndexAny(above, "\r\n") + 1
		text, isComment := strings.CutPrefix(strings.TrimSpace(above[start:]), "//")
		if !isComment {
			break
		}
		lines = append(lines, strings.TrimPrefix(strings.TrimPrefix(text, "/"), " "))
		above = above[:start]
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}
