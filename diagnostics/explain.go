package diagnostics

import (
	"fmt"
	"path"
	"strings"
)

// Markdown is the entry's explanation followed by its examples.
func (e Entry) Markdown() string {
	var page strings.Builder
	page.WriteString(e.Explanation + "\n")
	named := len(e.Shared) > 0 || len(e.Wrong) > 1 || len(e.Right) > 1
	for _, section := range []struct {
		label string
		files []ExampleFile
	}{{"Given", e.Shared}, {"Wrong", e.Wrong}, {"Right", e.Right}} {
		for _, file := range section.files {
			label := section.label
			if named {
				label += " `" + file.Name + "`"
			}
			fmt.Fprintf(&page, "\n%s:\n\n```%s\n%s```\n", label, strings.TrimPrefix(path.Ext(file.Name), "."), file.Text)
		}
	}
	return page.String()
}
