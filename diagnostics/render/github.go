package render

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// These escapes keep a message or a file name from ending its workflow command and starting another.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// writeGitHub prints the workflow commands that GitHub Actions turns into annotations.
func (r *Report) writeGitHub(w io.Writer) error {
	var out bytes.Buffer
	for f := range r.findings(diagnostics.Error, diagnostics.Warning) {
		start, end := f.at.start, f.at.end
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d", f.Severity, escapeProperty(filepath.ToSlash(f.at.name)), start.line, end.line)
		if start.line == end.line { // GitHub takes columns only within one line.
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", f.at.runeColumn(start), f.at.runeColumn(end))
		}
		message := f.messageWithHint()
		for _, related := range f.related {
			message += fmt.Sprintf("\n%s:%d: %s", related.at.name, related.at.start.line, related.message)
		}
		fmt.Fprintf(&out, ",title=%s::%s\n", f.Code, escapeMessage(message))
	}
	for code, line := range r.hintCounts() {
		fmt.Fprintf(&out, "::notice title=%s::%s\n", code, escapeMessage(line))
	}
	_, err := out.WriteTo(w)
	return err
}

func (f finding) messageWithHint() string {
	message := clip(f.Message, messageBytes)
	if f.Hint != "" {
		message += "\nhint: " + f.Hint
	}
	return message
}
