package syntax

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

func parse(src string) *Tree {
	tree := new(Tree)
	tree.Parse(src)
	return tree
}

// grouped spells an expression with each operation in brackets.
func grouped(t *Tree, n Node) string {
	children := t.AppendChildren(nil, n)
	if len(children) == 0 || t.Kind(n).IsType() {
		return t.Text(n)
	}
	slices.SortFunc(children, func(a, b Node) int { return int(t.At(a).Start) - int(t.At(b).Start) })
	text, from := "‹", t.At(n).Start
	for _, child := range children {
		text += t.Source[from:t.At(child).Start] + grouped(t, child)
		from = t.At(child).End
	}
	return text + t.Source[from:t.At(n).End] + "›"
}

func TestExpressionsGroup(t *testing.T) {
	for _, want := range []string{
		"‹a + ‹b * c››", "‹‹a - b› - c›", "‹a & ‹m == 0››", "‹‹a << 1› < ‹b >> 2››", "‹a || ‹b && c››",
		"‹-‹x as u8››", "‹‹p as i64› + 8›", "‹‹n as i64› * 2›", "‹‹n as i64› < 3›", "‹‹n as *u8› as string›",
		"‹a ? b : ‹c ? d : e››", "‹‹‹f()›?› + 1›", "‹c ? ‹r?› : 2›", "‹a = ‹b = c››", "‹0..‹n + 1›..2›",
		"‹id<int>(1)›", "‹‹a < b› > c›", "‹f<A<B>>(x)›", "‹await ‹‹ch.receive›()››", "‹‹match.symbol›[0]›",
		`‹"n=${‹a + 1›}"›`, "‹!‹x is int››", "‹5.foo›",
	} {
		src := strings.NewReplacer("‹", "", "›", "").Replace(want)
		tree := parse("let v = " + src + ";")
		if got := grouped(tree, tree.At(tree.Decls[0]).C); got != want || len(tree.Diagnostics) > 0 {
			t.Errorf("%s parses as %s with %v, want %s", src, got, tree.Diagnostics, want)
		}
	}
}

func TestStringValue(t *testing.T) {
	for src, want := range map[string]string{
		`"a\n\t\r\"\\"`: "a\n\t\r\"\\", `"\${x}"`: "${x}", `"\0\u2014"`: "0u2014", `"${}"`: "${}", "\"a\r\nb\"": "a\nb", `"ü$"`: "ü$",
	} {
		tree := parse("let v = " + src + ";")
		if got := tree.StringValue(tree.At(tree.Decls[0]).C); got != want {
			t.Errorf("%s is %q, want %q", src, got, want)
		}
	}
}

func TestOneMistakeIsOneDiagnosticAndSparesTheNextDeclaration(t *testing.T) {
	for _, broken := range []string{
		"fn f() {\n    let a = 1 +;\n    let b = 2;\n}",
		"fn f() {\n    g(1, 2;\n}",
		"fn f() {\n    let s = \"open;\n}",
		"fn f() {\n    if x {\n        g();\n}",
		"fn f() {\n    x.\n    return 1;\n}",
		"fn f() {\n    let a = 1\n    let b = 2;\n}",
		"fn f(a: int {\n    g();\n}",
		"struct S {\n    a: ;\n    b: int;\n}",
		"enum E {\n    A,\n    B {\n}",
		"import { a, from \"./m\";",
		"some stray words; and more",
	} {
		tree := parse(broken + "\n\nfn next() -> int { return 1; }\n")
		last := tree.At(tree.Decls[len(tree.Decls)-1])
		if len(tree.Diagnostics) != 1 || tree.NameText(last.A) != "next" || last.Has(Broken) {
			t.Errorf("%q gives %v, and ends with %q", broken, tree.Diagnostics, tree.NameText(last.A))
		}
	}
}

func TestLimits(t *testing.T) {
	const long = 50_000
	for name, c := range map[string]struct {
		src  string
		want diagnostics.Code
	}{
		"parentheses":    {"let v = " + strings.Repeat("(", long) + ";", diagnostics.NestingTooDeep},
		"blocks":         {"fn f() " + strings.Repeat("{", long) + strings.Repeat("}", long), diagnostics.NestingTooDeep},
		"members":        {"let v = a" + strings.Repeat(".b", long) + ";", diagnostics.NestingTooDeep},
		"types":          {"let v: int" + strings.Repeat("[]", long) + ";", diagnostics.NestingTooDeep},
		"size":           {strings.Repeat(" ", MaxFileSize+1), diagnostics.FileTooLarge},
		"UTF-16":         {"\xff\xfef\x00n\x00", diagnostics.NotText},
		"operator chain": {"let v = 1" + strings.Repeat(" + 1", long) + ";", ""},
		"else-if chain":  {"fn f() { if a {}" + strings.Repeat(" else if a {}", long) + " }", ""},
	} {
		var got diagnostics.Code
		for _, finding := range parse(c.src).Diagnostics {
			got += finding.Code
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// The checker pairs a full tree's declarations and members with those of the outline, whatever state the text is in.
func TestOutlineHasTheSameDeclarations(t *testing.T) {
	paths, err := filepath.Glob("../testdata/run/*/*.sfn")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	declarations := func(tree *Tree) (spans []diagnostics.Span) {
		for _, n := range tree.Decls {
			spans = append(spans, tree.Span(n))
			if d := tree.At(n); Struct <= d.Kind && d.Kind <= Interface {
				for _, member := range tree.List(d.C) {
					spans = append(spans, tree.Span(member))
				}
			}
		}
		return spans
	}
	random, inserts := rand.New(rand.NewPCG(1, 2)), []string{"", "{", "}", "\"", "(", ")", ";", "/*", "fn ", "\n", "<", "'"}
	var outline Tree
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for range 50 {
			at := random.IntN(len(text))
			src := string(text[:at]) + inserts[random.IntN(len(inserts))] + string(text[min(at+random.IntN(8), len(text)):])
			if outline.ParseOutline(src); !slices.Equal(declarations(&outline), declarations(parse(src))) {
				t.Fatalf("the outline differs from the tree of:\n%s", src)
			}
		}
	}
}
