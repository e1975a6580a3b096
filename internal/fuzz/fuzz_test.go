package fuzz

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/syntax"
)

// programs returns the single-file cases under testdata/FOLDER.
func programs(t testing.TB, folder string) []string {
	return read(t, filepath.Join(testenv.Root(), "testdata", folder, "*", "*.sfn"))
}

func read(t testing.TB, glob string) (texts []string) {
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func addCases(f *testing.F) {
	for _, text := range programs(f, "*") {
		f.Add(text)
	}
}

func inside(span diagnostics.Span, text string) bool {
	return span.Start <= span.End && int(span.End) <= len(text)
}

func checkFindings(t *testing.T, text string, findings []diagnostics.Diagnostic) {
	for _, finding := range findings {
		if _, err := diagnostics.Lookup(string(finding.Code)); err != nil || finding.Message == "" || !inside(finding.Span, text) {
			t.Errorf("malformed finding %+v", finding)
		}
		for _, fix := range finding.Fixes {
			outside := slices.ContainsFunc(fix.Edits, func(edit diagnostics.Edit) bool { return !inside(edit.Span, text) })
			if outside || fix.Apply(text) == text {
				t.Errorf("malformed fix of %+v in\n%s", finding, text)
			}
		}
	}
}

func FuzzLexer(f *testing.F) {
	addCases(f)
	f.Fuzz(func(t *testing.T, text string) {
		var end uint32
		lexer := syntax.NewLexer(text)
		for lexer.Next(); lexer.Kind != syntax.EOF; lexer.Next() {
			if lexer.Start < end || lexer.End <= lexer.Start || int(lexer.End) > len(text) {
				t.Fatalf("token %+v follows offset %d", lexer.Token, end)
			}
			if gap := text[end:lexer.Start]; strings.Trim(gap, " \t\r\n\uFEFF") != "" {
				t.Fatalf("%q is in no token", gap)
			}
			end = lexer.End
		}
	})
}

func FuzzParser(f *testing.F) {
	addCases(f)
	var tree, outline syntax.Tree
	f.Fuzz(func(t *testing.T, text string) {
		tree.Parse(text)
		checkFindings(t, text, tree.Diagnostics)
		var children []syntax.Node
		for n := syntax.Node(1); int(n) < len(tree.Nodes); n++ {
			if !inside(tree.Span(n), text) {
				t.Fatalf("node %d has the span %v", n, tree.Span(n))
			}
			children = tree.AppendChildren(children[:0], n)
			if len(children) > 0 && slices.Max(children) >= n {
				t.Fatalf("node %d has the children %v", n, children)
			}
		}
		if len(tree.Decls) == 0 { // Only the full parse refuses text that is not UTF-8.
			return
		}
		outline.ParseOutline(text)
		same := func(a, b syntax.Node) bool {
			return tree.Kind(a) == outline.Kind(b) && tree.At(a).Start == outline.At(b).Start
		}
		if !slices.EqualFunc(tree.Decls, outline.Decls, same) {
			t.Error("the outline has other declarations than the tree")
		}
	})
}
