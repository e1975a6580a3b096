package format

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/syntax"
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// sources returns every Sailfin file of the project, broken ones included.
func sources(t testing.TB) (texts []string) {
	t.Helper()
	for _, folder := range []string{"testdata", "../../testdata", "../../runtime"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".sfn") {
				texts = append(texts, read(t, path))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

func expect(t *testing.T, text, want string) {
	t.Helper()
	if got, err := Source(text); got != want || err != nil {
		t.Fatalf("formatting\n%s\ngave (%v)\n%s\nwant\n%s", text, err, got, want)
	}
}

// scramble respaces text at random, but for the white space that the layout keeps.
func scramble(text string, random *rand.Rand) string {
	var out strings.Builder
	gaps := []string{" ", "   ", "\t", "\n", " \n\t "}
	var left syntax.Token
	for lexer := syntax.NewLexer(text); ; left = lexer.Token {
		lexer.Next()
		gap := text[left.End:lexer.Start]
		switch {
		case hasBlankLine(gap):
			gap = "\n \n\n"
		case left.Kind != syntax.Comment && lexer.Kind != syntax.Comment:
			gap = gaps[random.IntN(len(gaps))]
		}
		out.WriteString(gap + lexer.Text())
		if lexer.Kind == syntax.EOF {
			return out.String()
		}
	}
}

func TestLayoutIsRestored(t *testing.T) {
	want := read(t, "testdata/layout.sfn")
	expect(t, want, want)
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		expect(t, scramble(want, random), want)
	}
}

func TestLineBreaksAndByteOrderMarkAreKept(t *testing.T) {
	layout := read(t, "testdata/layout.sfn")
	for _, lineBreak := range []string{"\r\n", "\r"} {
		want := syntax.ByteOrderMark + strings.ReplaceAll(layout, "\n", lineBreak)
		expect(t, strings.ReplaceAll(want, "    ", "\t"), want)
	}
}

func TestEdges(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "",
		" \n\n":                          "",
		"\n\n  // only":                  "// only\n",
		"// title\n\n\nlet a=1;":         "// title\nlet a = 1;\n",
		"fn a(){}fn b(){\n\nx();\n\n}":   "fn a() { }\n\nfn b() { x(); }\n",
		"let s=\"a\n   b\"  ;":           "let s = \"a\n   b\";\n",
		"let a:A<B<c> > =& &b;":          "let a: A<B<c> > = & & b;\n",
		"let c=channel:int(1);":          "let c = channel: int(1);\n",
		"test\n\"a\rb\" {\n}":            "test \"a\rb\" { }\n",
		"fn f(){return 1}":               "fn f() { return 1 }\n",
		"fn f(){if a{}from=1;}":          "fn f() {\n    if a { } from = 1;\n}\n",
		"let a=f(1// why\n);":            "let a = f(1  // why\n);\n",
		"/* a\n   b */ fn f() {/* c */}": "/* a\n   b */\nfn f() { /* c */\n}\n",
		"let a=0;//漢字\nlet b=\"🐟\";// x": "let a = 0;  //漢字\nlet b = \"🐟\";  // x\n",
	} {
		expect(t, text, want)
		checkInvariants(t, text)
	}
}

func TestBrokenTextIsRefused(t *testing.T) {
	_, err := Source("fn f() {\n    let a = ;\n}\n")
	if broken, ok := errors.AsType[*SyntaxError](err); !ok || len(broken.Diagnostics) != 1 || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Fatalf("got %v, want one syntax error on line 2", err)
	}
}

func TestOutputPastTheFileLimitIsRefused(t *testing.T) {
	const depth = 500
	_, err := Source("fn f() " + strings.Repeat("{", depth) + strings.Repeat("g();", 10_000) + strings.Repeat("}", depth))
	if err == nil || !strings.Contains(err.Error(), "larger than 16 MiB") {
		t.Fatalf("got %v, want a refusal", err)
	}
}

// contents lists what formatting must keep: the tokens, the comments, and the kinds of the tree's nodes.
func contents(text string) (tokens []string, kinds []syntax.Kind) {
	var tree syntax.Tree
	tree.Parse(text)
	for _, t := range scan(&tree) {
		tokens = append(tokens, t.text)
	}
	for _, node := range tree.Nodes {
		kinds = append(kinds, node.Kind)
	}
	return tokens, kinds
}

func checkInvariants(t *testing.T, text string) {
	t.Helper()
	formatted, err := Source(text)
	if err != nil {
		return
	}
	tokens, kinds := contents(text)
	if newTokens, newKinds := contents(formatted); !slices.Equal(tokens, newTokens) || !slices.Equal(kinds, newKinds) {
		t.Fatalf("the meaning of\n%s\nchanged in\n%s", text, formatted)
	}
	expect(t, formatted, formatted)
}

func TestCommentsFitAnywhere(t *testing.T) {
	layout := read(t, "testdata/layout.sfn")
	for lexer := syntax.NewLexer(layout); lexer.Start < uint32(len(layout)); lexer.Next() {
		for _, comment := range []string{" // c\n", "\n\n// c\n\n", " /* c */ ", "\n/* c */ /* d */ "} {
			checkInvariants(t, layout[:lexer.Start]+comment+layout[lexer.Start:])
		}
	}
}

func FuzzSource(f *testing.F) {
	for _, text := range sources(f) {
		f.Add(text)
	}
	f.Fuzz(checkInvariants)
}

func BenchmarkSource(b *testing.B) {
	text := strings.Repeat(read(b, "testdata/layout.sfn"), 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Source(text); err != nil {
			b.Fatal(err)
		}
	}
}
