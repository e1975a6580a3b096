package diagnostics_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// event is the part of a sailfin-check/1 event that the cases are judged by.
type event struct {
	Code, Severity, Message string
	File                    string `json:"file_path"`
	Primary                 struct{ Line, Column int }
}

// report runs a command of sfnd on files in a folder of their own.
func report(t *testing.T, files map[string]string, command ...string) []event {
	t.Helper()
	result := testenv.RunSfnd(t, testenv.Folder(t, files), append(command, "--json")...)
	var envelope struct{ Events []event }
	if err := json.Unmarshal([]byte(result.Stdout), &envelope); err != nil || result.Exit > 1 {
		t.Fatalf("%v: %+v", err, result)
	}
	return envelope.Events
}

// readCase reads a case, which is one file or one folder.
func readCase(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		name := strings.TrimPrefix(path, root+string(filepath.Separator))
		if path == root {
			name = entry.Name()
		}
		files[filepath.ToSlash(name)] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// A line that ends in `// expect: A B` must draw A and B, each a code or a severity. It may draw no
// more errors than it lists, and any other line may draw nothing.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("../testdata/check/*/*")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			files := readCase(t, path)
			events := report(t, files, "check")
			for name, text := range files {
				for i, line := range strings.Split(text, "\n") {
					drawn := slices.DeleteFunc(slices.Clone(events), func(e event) bool { return filepath.ToSlash(e.File) != name || e.Primary.Line != i+1 })
					_, marker, _ := strings.Cut(line, "// expect:")
					if expected := strings.Fields(marker); !meets(drawn, expected) {
						t.Errorf("%s:%d: got %v, want %v", name, i+1, drawn, expected)
					}
				}
			}
			for name, text := range files {
				files[name] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
			}
			if onWindows := report(t, files, "check"); !slices.Equal(onWindows, events) {
				t.Errorf("with CRLF and a byte order mark: got %v, want %v", onWindows, events)
			}
		})
	}
}

func meets(drawn []event, expected []string) bool {
	for _, want := range expected {
		if !slices.ContainsFunc(drawn, func(e event) bool { return e.Code == want || e.Severity == want }) {
			return false
		}
	}
	return len(drawn) <= len(expected)
}

// An example that is too long to print says how to lengthen it.
var repeatedLine = regexp.MustCompile(`(.*\n) *// \(the line above, (\d+) times\)\n`)

func exampleFiles(groups ...[]diagnostics.ExampleFile) map[string]string {
	files := map[string]string{}
	for _, file := range slices.Concat(groups...) {
		text := repeatedLine.ReplaceAllStringFunc(file.Text, func(match string) string {
			parts := repeatedLine.FindStringSubmatch(match)
			times, _ := strconv.Atoi(parts[2])
			return strings.Repeat(parts[1], times)
		})
		files[file.Name] = strings.ReplaceAll(text, "<byte E9>", "\xe9")
	}
	return files
}

func TestExamples(t *testing.T) {
	for _, entry := range diagnostics.Catalogue() {
		if entry.Code == diagnostics.InternalError || entry.Code == diagnostics.UndefinedSymbol {
			continue // no check finds these; the driver's tests link a program with an undefined symbol
		}
		t.Run(string(entry.Code), func(t *testing.T) {
			t.Parallel()
			if entry.Title == "" || entry.Explanation == "" || len(entry.Wrong) == 0 || len(entry.Right) == 0 {
				t.Fatal("an entry needs a title, an explanation and both examples")
			}
			input := "."
			if entry.Code == diagnostics.BrokenDependency {
				input = "main.sfn"
			}
			got := report(t, exampleFiles(entry.Shared, entry.Wrong), "--once", input)
			alone := len(got) == 1 || entry.Code == diagnostics.TooManyDiagnostics || entry.Code == diagnostics.RemovedKeyword // E0500 comes with it
			if !alone || !slices.ContainsFunc(got, func(e event) bool { return e.Code == string(entry.Code) }) {
				t.Errorf("the wrong example drew %v", got)
			}
			if got := report(t, exampleFiles(entry.Shared, entry.Right), "--once", input); len(got) != 0 {
				t.Errorf("the right example drew %v", got)
			}
		})
	}
}

func TestEveryCodeHasAnEntry(t *testing.T) {
	var codes [][]string
	for name, text := range readCase(t, ".") {
		if strings.HasPrefix(name, "codes") {
			codes = append(codes, regexp.MustCompile(`"([EW]\d{4})"`).FindAllStringSubmatch(text, -1)...)
		}
	}
	for _, code := range codes {
		if _, err := diagnostics.Lookup(code[1]); err != nil {
			t.Errorf("write catalogue/%s.txtar", code[1])
		}
	}
	if len(codes) != len(diagnostics.Catalogue()) {
		t.Errorf("there are %d codes and %d entries", len(codes), len(diagnostics.Catalogue()))
	}
}
