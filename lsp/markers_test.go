package lsp

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata/markers")

// A marker file is a workspace in txtar form, with questions and their answers beside the code:
//
//	let sum = total(prices);
//	//        ^ definition
//	//| math.sfn: fn «total»(prices: int[]) -> int {
//
// `^` asks about the column above it, and `//@` about the whole file. The server never sees these lines, so line
// numbers in answers leave them out. Files with a question are open; the rest are only on disk. The sections
// capabilities.json and settings.json configure the client. features_test.go has the questions.
var questionPattern = regexp.MustCompile(`^\s*//(?:\s*(\^)|@) (\w+) ?(.*)`)

const answerPrefix = "//|"

// question is one marker.
type question struct {
	*editor
	file, feature, argument string
	offset                  uint32
	line                    int // in the marker file's section
}

func parseMarkers(name, marked string) (source string, questions []question) {
	lineStart := 0
	for i, line := range strings.SplitAfter(marked, "\n") {
		if match := questionPattern.FindStringSubmatchIndex(line); match != nil {
			q := question{file: name, feature: line[match[4]:match[5]], argument: line[match[6]:match[7]], line: i}
			above := []rune(strings.TrimSuffix(source[lineStart:], "\n"))
			q.offset = uint32(lineStart + len(string(above[:min(max(match[2], 0), len(above))])))
			questions = append(questions, q)
		} else if !strings.HasPrefix(strings.TrimSpace(line), answerPrefix) {
			lineStart, source = len(source), source+line
		}
	}
	return source, questions
}

func withAnswers(marked string, answers map[int][]string) string {
	var out strings.Builder
	for i, line := range strings.SplitAfter(marked, "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), answerPrefix) {
			continue
		}
		out.WriteString(line)
		indentation, _, _ := strings.Cut(line, "//")
		for _, answer := range answers[i] {
			out.WriteString(strings.TrimRight(indentation+answerPrefix+" "+answer, " ") + "\n")
		}
	}
	return out.String()
}

func TestMarkers(t *testing.T) {
	paths, err := filepath.Glob("testdata/markers/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no marker files: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runMarkers(t, path)
		})
	}
}

func runMarkers(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sources, questions := map[string]string{}, map[string][]question{}
	for _, file := range archive.Files {
		sources[file.Name], questions[file.Name] = parseMarkers(file.Name, string(file.Data))
	}
	e := setup{capabilities: sources["capabilities.json"], settings: sources["settings.json"]}.start(t, testenv.Folder(t, sources))
	for _, file := range archive.Files {
		if len(questions[file.Name]) > 0 {
			e.open(file.Name)
		}
	}
	for i, file := range archive.Files {
		answers := map[int][]string{}
		for _, q := range questions[file.Name] {
			q.editor = e
			if features[q.feature] == nil {
				t.Fatalf("%s: unknown question %q", file.Name, q.feature)
			}
			if answers[q.line] = features[q.feature](q); len(answers[q.line]) == 0 {
				answers[q.line] = []string{"(nothing)"}
			}
		}
		answered := withAnswers(string(file.Data), answers)
		if archive.Files[i].Data = []byte(answered); answered != string(file.Data) && !*update {
			t.Errorf("the answers in %s differ; run with -update and read the diff. They are now:\n%s", file.Name, answered)
		}
	}
	if *update {
		e.check(os.WriteFile(path, txtar.Format(archive), 0o644))
	}
}
