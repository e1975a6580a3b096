// Package diagnostics defines what sfnd reports: codes, findings and fixes.
package diagnostics

// Code names a kind of finding, such as "E0400".
type Code string

// Severity says whether a finding stops a build.
type Severity uint8

// Severities, most serious first. A hint is a warning too common to list:
// editors show it faintly, and terminals only count it.
const (
	Error Severity = iota
	Warning
	Hint
)

// String is the severity as reports spell it. Outside editors a hint is a warning.
func (s Severity) String() string {
	if s == Error {
		return "error"
	}
	return "warning"
}

// Severity is the code's default severity, given by its first letter.
func (c Code) Severity() Severity {
	switch {
	case c == BareAssert: // Ordinary test suites draw thousands.
		return Hint
	case c[0] == 'W' || c == ImplicitReexport: // Sailfin refuses such an export, but its meaning is plain.
		return Warning
	}
	return Error
}

// Span is a half-open range of byte offsets into a file's original text.
type Span struct{ Start, End uint32 }

// Contains reports whether offset lies in the span or touches its end.
func (s Span) Contains(offset uint32) bool { return s.Start <= offset && offset <= s.End }

// Diagnostic is one finding in one file.
type Diagnostic struct {
	Code     Code
	Severity Severity
	Span     Span
	Message  string
	Hint     string
	Related  []Related
	Fixes    []Fix
}

// Related is a second place that explains a finding.
type Related struct {
	Path    string // empty for the finding's own file
	Span    Span
	Message string
}

// Fix is a set of edits to the finding's own file that removes the finding.
type Fix struct {
	Title string
	Edits []Edit
}

// Edit replaces a span with text. Text breaks lines as the file does.
type Edit struct {
	Span Span
	Text string
}
