package render

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// envelope is the document sailfin-check/1. Its columns count bytes, as Sailfin's strings do.
type envelope struct {
	SchemaVersion string `json:"schema_version"`
	Command       string `json:"command"`
	ExitCode      int    `json:"exit_code"`
	Summary       struct {
		FilesChecked int   `json:"files_checked"`
		Errors       int   `json:"errors"`
		Warnings     int   `json:"warnings"`
		DurationMS   int64 `json:"duration_ms"`
	} `json:"summary"`
	Events  []event  `json:"events"`
	Rebuilt []string `json:"rebuilt,omitzero"`
	Failure string   `json:"failure,omitempty"`
}

type event struct {
	Kind       string       `json:"kind"`
	Code       string       `json:"code"`
	Severity   string       `json:"severity"`
	Producer   string       `json:"producer"`
	FilePath   string       `json:"file_path"`
	Message    string       `json:"message"`
	Primary    eventPlace   `json:"primary"`
	Secondary  []eventPlace `json:"secondary"`
	Suggestion *suggestion  `json:"suggestion"`
	Hint       string       `json:"hint,omitempty"`
}

type eventPlace struct {
	Line      int     `json:"line"`
	Column    int     `json:"column"`
	Lexeme    string  `json:"lexeme"`
	Label     *string `json:"label"`
	EndLine   int     `json:"end_line"`
	EndColumn int     `json:"end_column"`
	FilePath  string  `json:"file_path"`
}

type suggestion struct {
	Message string          `json:"message"`
	Edits   []suggestedEdit `json:"edits"`
}

type suggestedEdit struct {
	StartLine   int    `json:"start_line"`
	StartColumn int    `json:"start_column"`
	EndLine     int    `json:"end_line"`
	EndColumn   int    `json:"end_column"`
	Replacement string `json:"replacement"`
}

// producers maps a code's first three characters to the pass that the schema names for it.
var producers = map[diagnostics.Code]string{
	"E00": "typecheck", "E03": "typecheck", "E04": "effect", "E05": "parse", "E06": "reexport", "W00": "load", "W02": "lint",
}

func (r *Report) writeJSON(w io.Writer) error {
	document := envelope{SchemaVersion: "sailfin-check/1", Command: "sfn check", ExitCode: r.ExitCode(), Events: []event{}}
	document.Summary.FilesChecked = r.Checked
	document.Summary.Errors, document.Summary.Warnings = r.Counts()
	document.Summary.DurationMS = r.Duration.Milliseconds()
	for f := range r.findings(diagnostics.Error, diagnostics.Hint) {
		document.Events = append(document.Events, newEvent(f))
	}
	if r.Rebuilt != nil {
		document.Rebuilt = make([]string, len(r.Rebuilt))
		for i, path := range r.Rebuilt {
			document.Rebuilt[i] = r.Name(path)
		}
	}
	if r.Failure != nil {
		document.Failure = r.Failure.Error()
	}
	return encode(w, document)
}

// encode writes a document on one line.
func encode(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

func newEvent(f finding) event {
	e := event{
		Kind: "diagnostic", Code: string(f.Code), Severity: f.Severity.String(), Producer: "unknown",
		FilePath: f.at.name, Message: clip(f.Message, messageBytes), Hint: f.Hint,
		Primary: newEventPlace(f.at, nil), Secondary: []eventPlace{},
	}
	if producer, ok := producers[f.Code[:3]]; ok {
		e.Producer = producer
	}
	if strings.HasPrefix(e.Code, "W00") {
		e.Kind = "load_warning"
	}
	for _, related := range f.related {
		e.Secondary = append(e.Secondary, newEventPlace(related.at, &related.message))
	}
	if len(f.Fixes) > 0 {
		e.Suggestion = &suggestion{Message: f.Fixes[0].Title}
		for _, edit := range f.Fixes[0].Edits {
			at := f.at.locate(edit.Span)
			e.Suggestion.Edits = append(e.Suggestion.Edits,
				suggestedEdit{at.start.line, at.start.byteColumn(), at.end.line, at.end.byteColumn(), edit.Text})
		}
	}
	return e
}

func newEventPlace(at location, label *string) eventPlace {
	return eventPlace{
		Line: at.start.line, Column: at.start.byteColumn(), Lexeme: at.excerpt().marked, Label: label,
		EndLine: at.end.line, EndColumn: at.end.byteColumn(), FilePath: at.name,
	}
}
