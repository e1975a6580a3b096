package render

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

func spanOf(text, part string) diagnostics.Span {
	start := uint32(strings.Index(text, part))
	return diagnostics.Span{Start: start, End: start + uint32(len(part))}
}

func reportOn(path, text string, findings ...diagnostics.Diagnostic) *Report {
	return &Report{
		Files: []File{{path, findings}}, Checked: 1,
		Source: func(asked string) string {
			return map[string]string{path: text, "lib.sfn": "fn save() ![io] {}"}[asked]
		},
		Name: func(path string) string { return path },
	}
}

// sample has an error with everything that one can have, and two hints.
func sample(path, text string) *Report {
	hint := diagnostics.Diagnostic{Code: "W0210", Severity: diagnostics.Hint, Span: spanOf(text, "fn"), Message: "bare assert"}
	return reportOn(path, text, hint, hint, diagnostics.Diagnostic{
		Code: "E0402", Span: spanOf(text, "save"), Message: "`main` needs ![io]", Hint: "declare it",
		Related: []diagnostics.Related{{Path: "lib.sfn", Span: diagnostics.Span{Start: 12, End: 14}, Message: "declared here"}},
		Fixes:   []diagnostics.Fix{{Title: "add ![io]", Edits: []diagnostics.Edit{{Span: spanOf(text, "{"), Text: "![io] {"}}}},
	})
}

const program = "fn main() {\n\t\"日本\"; save();\n}\n"

func written(t *testing.T, r *Report, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format, false); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextLayout(t *testing.T) {
	want := strings.ReplaceAll(`warning[W0210]: Bare 'assert' in a test (2 places); '--deny W0210' lists them and '--allow W0210' hides this line

error[E0402]: 'main' needs ![io]
 --> a.sfn:2:8
  |
2 |     "日本"; save();
  |             ^^^^
 ::: lib.sfn:1:13
  |
1 | fn save() ![io] {}
  |             -- declared here
  = hint: declare it
  = fix: add ![io]

`, "'", "`")
	if got := written(t, sample("a.sfn", program), Text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLineEndingsAndByteOrderMarkChangeNothing(t *testing.T) {
	for _, format := range []Format{Text, JSON, SARIF, GitHub} {
		want := written(t, sample("a.sfn", program), format)
		for _, text := range []string{"\uFEFF" + program, strings.ReplaceAll(program, "\n", "\r\n"), strings.ReplaceAll(program, "\n", "\r")} {
			if got := written(t, sample("a.sfn", text), format); got != want {
				t.Errorf("%s of %q:\n%s\nwant\n%s", format, text, got, want)
			}
		}
	}
}

func TestHugeLineIsClippedInEveryFormat(t *testing.T) {
	text := strings.Repeat("é", 1<<20)
	r := reportOn("a.sfn", text, diagnostics.Diagnostic{Code: "E0014", Span: diagnostics.Span{Start: 1000, End: 1 << 20}, Message: text})
	for _, format := range []Format{Text, JSON, SARIF, GitHub} {
		if got := written(t, r, format); len(got) > 4000 || strings.Contains(strings.ToLower(got), "\uFFFD") || strings.Contains(got, `\ufffd`) {
			t.Errorf("%s: %d bytes: %.4000s", format, len(got), got)
		}
	}
}

func TestSourceTextCannotDriveATerminal(t *testing.T) {
	text := "\x1b[2J \u202e \u009b \xff x"
	got := written(t, reportOn("\x1b.sfn", text, diagnostics.Diagnostic{Code: "E0014", Span: spanOf(text, "x"), Message: text}), Text)
	for _, control := range []string{"\x1b", "\u202e", "\u009b", "\xff"} {
		if strings.Contains(got, control) {
			t.Errorf("%q holds %q", got, control)
		}
	}
}

func TestSpanPastTheEndIsClamped(t *testing.T) {
	for text, want := range map[string]string{"": "a.sfn:1:1", "ab": "a.sfn:1:3", "ab\n": "a.sfn:2:1"} {
		r := reportOn("a.sfn", text, diagnostics.Diagnostic{Code: "E0505", Span: diagnostics.Span{Start: 9, End: 12}})
		if got := written(t, r, Text); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestColumnsAlongOneLineComeInAnyOrder(t *testing.T) {
	const text = "é a 日本 b\nc"
	s := newSource("a.sfn", text)
	for i, part := range []string{"b", "a", "本", "c", "b"} {
		if got, want := s.runeColumn(s.position(spanOf(text, part).Start)), []int{8, 3, 6, 1, 8}[i]; got != want {
			t.Errorf("%s is at column %d, want %d", part, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	r := sample("a.sfn", program)
	r.Files[0].Diagnostics, r.Rebuilt = r.Files[0].Diagnostics[2:], []string{}
	want := `{"schema_version":"sailfin-check/1","command":"sfn check","exit_code":1,` +
		`"summary":{"files_checked":1,"errors":1,"warnings":0,"duration_ms":0},` +
		`"events":[{"kind":"diagnostic","code":"E0402","severity":"error","producer":"effect","file_path":"a.sfn","message":"` + "`main`" + ` needs ![io]",` +
		`"primary":{"line":2,"column":12,"lexeme":"save","label":null,"end_line":2,"end_column":16,"file_path":"a.sfn"},` +
		`"secondary":[{"line":1,"column":13,"lexeme":"io","label":"declared here","end_line":1,"end_column":15,"file_path":"lib.sfn"}],` +
		`"suggestion":{"message":"add ![io]","edits":[{"start_line":1,"start_column":11,"end_line":1,"end_column":12,"replacement":"![io] {"}]},` +
		`"hint":"declare it"}],"rebuilt":[]}` + "\n"
	if got := written(t, r, JSON); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestGitHubEscapesNamesAndMessages(t *testing.T) {
	got, _, _ := strings.Cut(written(t, sample("a,b:100%\n.sfn", program), GitHub), "\n")
	want := "::error file=a%2Cb%3A100%25%0A.sfn,line=2,endLine=2,col=8,endColumn=12,title=E0402::`main` needs ![io]%0Ahint: declare it%0Alib.sfn:1: declared here"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	for uri, r := range map[string]*Report{`"a%20b%23.sfn"`: sample("a b#.sfn", program), `"./c:d.sfn"`: sample("c:d.sfn", program), "": {Failure: errors.New("no such path")}} {
		got := written(t, r, SARIF)
		if !strings.Contains(got, uri) {
			t.Errorf("no %s in %s", uri, got)
		}
		result, err := gojsonschema.Validate(schema, gojsonschema.NewStringLoader(got))
		if err != nil {
			t.Fatal(err)
		}
		if !result.Valid() {
			t.Error(result.Errors())
		}
	}
}

// sarifSchema reads the OASIS schema from go-sarif's source. That library's own Validate sees only
// its re-encoding of a log, not the bytes that we wrote.
func sarifSchema(t *testing.T) gojsonschema.JSONLoader {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewBytesLoader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')])
}

func TestSummaryAndExitCode(t *testing.T) {
	two := sample("a.sfn", program)
	two.Files = append(two.Files, two.Files[0])
	for _, c := range []struct {
		report  *Report
		summary string
		exit    int
	}{
		{reportOn("a.sfn", "", diagnostics.Diagnostic{Severity: diagnostics.Warning}), "checked 1 files: ok", 0},
		{sample("a.sfn", program), "checked 1 files: 1 error", 1},
		{two, "checked 1 files: 2 errors", 1},
	} {
		if c.report.Summary() != c.summary || c.report.ExitCode() != c.exit {
			t.Errorf("got %q and exit %d, want %q and %d", c.report.Summary(), c.report.ExitCode(), c.summary, c.exit)
		}
	}
}
