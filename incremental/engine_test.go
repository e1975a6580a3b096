package incremental

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// chain is a project in which top imports middle, which imports base.
func chain(t *testing.T) *project {
	p := newProject(t, map[string]string{
		"base.sfn":   "struct Point { x: int; }\nfn origin() -> Point {\n    return Point { x: 0 };\n}\nfn twice(n: int) -> int {\n    return n * 2;\n}\n",
		"middle.sfn": "import { origin, twice, Point } from \"./base\";\nfn start() -> Point {\n    twice(1);\n    return origin();\n}\n",
		"top.sfn":    "import { start } from \"./middle\";\nfn main() -> int {\n    return start().x;\n}\n",
		"other.sfn":  "fn alone() {}\n",
	})
	p.expect("base.sfn middle.sfn other.sfn top.sfn", "")
	return p
}

func TestAnEditRedoesOnlyWhatItAffects(t *testing.T) {
	for _, test := range []struct{ name, old, replacement, redone, codes string }{
		{"the same text", "n * 2", "n * 2", "", ""},
		{"a body", "n * 2", "n + n", "base.sfn", ""},
		{"a comment and blank lines", "struct", "// Points.\n\n\nstruct", "base.sfn", ""},
		{"a half-typed body", "n * 2;", "n * (;\n    if n > 0 {", "base.sfn", "base.sfn:E0818"},
		{"a signature", "twice(n: int)", "twice(n: int, m: int)", "base.sfn middle.sfn", "middle.sfn:E0423"},
		{"a type that others pass on", "x: int;", "x: string;", "base.sfn middle.sfn top.sfn", "base.sfn:E0309 top.sfn:E0309"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := chain(t)
			p.replace("base.sfn", test.old, test.replacement)
			p.expect(test.redone, test.codes)
		})
	}
}

func TestAGenericBodyIsPartOfItsImporters(t *testing.T) {
	p := newProject(t, map[string]string{
		"list.sfn": "fn size() -> int {\n    return 1;\n}\nfn first<T>(items: T[]) -> T {\n    return items[0];\n}\n",
		"user.sfn": "import { first } from \"./list\";\nfn main() -> int {\n    return first([1, 2]);\n}\n",
	})
	p.expect("list.sfn user.sfn", "")
	p.replace("list.sfn", "return 1", "return 2")
	p.expect("list.sfn", "")
	p.replace("list.sfn", "return 2", "\n\nreturn 2") // moves the line that a bad index would panic at
	p.expect("list.sfn user.sfn", "")
	p.replace("list.sfn", "items[0]", "items[1]")
	p.expect("list.sfn user.sfn", "")
}

func TestFilesComeAndGo(t *testing.T) {
	p := newProject(t, map[string]string{"main.sfn": "import { help } from \"./lib/util\";\nfn main() {\n    help();\n}\n", "other.sfn": ""})
	p.expect("main.sfn other.sfn", "main.sfn:E0430")
	p.write("lib/util.sfn", "fn hepl() {}\n")
	p.expect("lib/util.sfn main.sfn", "main.sfn:E0431")
	p.replace("lib/util.sfn", "hepl", "help")
	p.expect("lib/util.sfn main.sfn", "")
	p.write("lib/.util.sfn.swp", "")
	p.expect("", "")
	p.remove("lib")
	p.expect("main.sfn -lib/util.sfn", "main.sfn:E0430")
}

func TestABufferWinsUntilItIsClosed(t *testing.T) {
	p := chain(t)
	p.SetBuffer(p.path("other.sfn"), "fn alone() { print(1); }")
	p.expect("other.sfn", "other.sfn:E0400")
	p.write("other.sfn", "fn alone() { missing(); }")
	p.expect("", "other.sfn:E0400")
	p.CloseBuffer(p.path("other.sfn"))
	p.expect("other.sfn", "other.sfn:E0420")

	p.SetBuffer(p.path("other.sfn"), "")
	p.remove("other.sfn")
	p.expect("other.sfn", "")
	p.CloseBuffer(p.path("other.sfn"))
	p.expect("-other.sfn", "")

	p.SetBuffer("untitled:1", "fn main() { print(1); }")
	p.expect("untitled:1", "untitled:1:E0400")
	p.CloseBuffer("untitled:1")
	p.expect("-untitled:1", "")
}

func TestSavingABufferCanMakeItsFolder(t *testing.T) {
	p := newProject(t, nil)
	p.SetBuffer(p.path("new/a.sfn"), "fn f() { missing(); }")
	p.expect("new/a.sfn", "new/a.sfn:E0420")
	p.write("new/a.sfn", "fn f() { missing(); }")
	p.CloseBuffer(p.path("new/a.sfn"))
	p.expect("", "new/a.sfn:E0420")
}

func TestManifestChanges(t *testing.T) {
	p := newProject(t, map[string]string{
		"workspace.toml": "[workspace]\nmembers = [\"a\", \"b\"]\n",
		"a/capsule.toml": "[capsule]\nname = \"a\"\n[capabilities]\nrequired = [\"io\"]\n",
		"a/src/mod.sfn":  "fn greet() ![io] { print(1); }\n",
		"b/capsule.toml": "[capsule]\nname = \"b\"\n",
		"b/src/mod.sfn":  "fn broken() { missing(); }\n",
	})
	p.expect("a/capsule.toml a/src/mod.sfn b/capsule.toml b/src/mod.sfn workspace.toml", "b/src/mod.sfn:E0420")
	p.replace("workspace.toml", ", \"b\"", "")
	p.expect("workspace.toml -b/capsule.toml -b/src/mod.sfn", "")
	p.replace("a/capsule.toml", "io", "net")
	p.expect("a/capsule.toml a/src/mod.sfn", "a/src/mod.sfn:E0403")
	p.SetBuffer(p.path("a/capsule.toml"), "[capsule]\nname = \"a\"\nversion = \"0.\n[capabilities]\nrequired = [\"net\"]\n")
	p.expect("a/capsule.toml", "a/capsule.toml:E2101 a/src/mod.sfn:E0403")
}

func TestFixturesStayQuietUntilImportedOrOpened(t *testing.T) {
	const wrong = "fn wrong() { missing(); }\n"
	p := newProject(t, map[string]string{"capsule.toml": "", "tests/a_test.sfn": "", "tests/fixture.sfn": wrong})
	p.expect("capsule.toml tests/a_test.sfn", "")
	p.write("tests/a_test.sfn", "import { wrong } from \"./fixture\";\n")
	p.expect("tests/a_test.sfn tests/fixture.sfn", "tests/fixture.sfn:E0420")
	p.write("tests/a_test.sfn", "")
	p.expect("tests/a_test.sfn -tests/fixture.sfn", "")
	p.SetBuffer(p.path("tests/fixture.sfn"), wrong)
	p.expect("tests/fixture.sfn", "tests/fixture.sfn:E0420")
}

func TestExternsAreCheckedAcrossModulesThatDoNotImportEachOther(t *testing.T) {
	const declaration = "extern fn scale(x: i32) -> i32;\n"
	p := newProject(t, map[string]string{"a.sfn": declaration, "b.sfn": declaration})
	p.expect("a.sfn b.sfn", "")
	p.replace("a.sfn", "x: i32", "x: f64")
	p.expect("a.sfn ~b.sfn", "b.sfn:"+string(diagnostics.ExternDeclarationsDisagree))
	p.remove("a.sfn")
	p.expect("-a.sfn ~b.sfn", "")
}

func TestAnOpenFileNeedsOnlyItsImports(t *testing.T) {
	p := openProject(t, chain(t).root)
	p.SetBuffer(p.path("middle.sfn"), "import { twice } from \"./base\";\nfn f() { twice(); }\n")
	s := p.Snapshot()
	defer s.Release()
	f, err := s.Diagnose(p.path("middle.sfn"))
	p.must(err)
	if found := f.Diagnostics(); len(found) != 1 || found[0].Code != diagnostics.ArgumentCount {
		t.Errorf("findings = %+v", found)
	}
	if p.files[p.path("top.sfn")] != nil || p.files[p.path("other.sfn")] != nil {
		t.Error("the rest of the workspace was loaded first")
	}
}

func TestAKeystrokeChecksOneFunction(t *testing.T) {
	var text strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&text, "fn f%d() -> int {\n    let n = %d;\n    return n;\n}\n", i, i)
	}
	source := text.String() + "fn last() { missing(); }\n"
	p := newProject(t, nil)
	path := p.path("big.sfn")
	p.SetBuffer(path, source)
	p.refresh()

	edited := strings.Replace(source, "= 1200;", "= \"twelve hundred\";", 1)
	p.SetBuffer(path, edited)
	s := p.Snapshot()
	defer s.Release()
	f, err := s.Diagnose(path)
	p.must(err)
	if f.open.unit.Tree.Source != source {
		t.Error("the whole file was checked again")
	}
	var found []string
	for _, finding := range f.Diagnostics() {
		found = append(found, edited[finding.Span.Start:finding.Span.End])
	}
	if got := strings.Join(found, " "); got != "n missing" {
		t.Errorf("the findings point at %q", got)
	}
}

func TestANewerChangeSupersedesAPassAndLosesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	p := openProject(t, chain(t).root)
	s := p.Snapshot()
	delta, err := s.Refresh(t.Context(), Pass{Interruptible: true, Visit: func(*Unit) error {
		p.Touch(p.path("other.sfn"))
		return nil
	}})
	s.Release()
	if !errors.Is(err, ErrSuperseded) || len(delta.Redone) != 1 || p.name(delta.Redone[0].Path) != "top.sfn" {
		t.Fatalf("error %v after %d modules", err, len(delta.Redone))
	}
	p.expect("base.sfn middle.sfn other.sfn", "")
}

func TestAKeystrokeStopsACheckHalfway(t *testing.T) {
	p := chain(t)
	path := p.path("other.sfn")
	p.SetBuffer(path, "fn alone() { missing(); }")
	s := p.Snapshot()
	p.SetBuffer(path, "fn alone() { print(1); }")
	r := &run{Pass: Pass{Interruptible: true}, e: p.Engine, ctx: t.Context()}
	if err := r.pipeline(new(worker), s.File(path)); !errors.Is(err, ErrSuperseded) || s.File(path).isChecked() {
		t.Errorf("the check ran to its end, with error %v", err)
	}
	if unit, err := s.Unit(path); err != nil || !unit.HasErrors() {
		t.Errorf("a request on the same snapshot got %v, %v", unit, err)
	}
	s.Release()
	p.expect("other.sfn", "other.sfn:E0400")
}

func TestAPanicCostsOneModule(t *testing.T) {
	p := openProject(t, chain(t).root)
	s := p.Snapshot()
	delta, err := s.Refresh(t.Context(), Pass{Visit: func(u *Unit) error {
		if p.name(u.Path) == "middle.sfn" {
			panic("a fault")
		}
		return nil
	}})
	s.Release()
	if _, ok := errors.AsType[*InternalError](err); !ok || len(delta.Redone) != 4 {
		t.Fatalf("error %v after %d modules", err, len(delta.Redone))
	}
	p.expect("", "middle.sfn:"+string(diagnostics.InternalError))
	p.replace("middle.sfn", "twice(1)", "twice(2)")
	p.expect("middle.sfn", "")
}

func TestABadFileGetsOneFindingAndTheRestIsAnswered(t *testing.T) {
	p := newProject(t, map[string]string{
		"binary.sfn": "\x7fELF\x02\x01\x01\x00\x00\x00{{{",
		"good.sfn":   "fn main() { missing(); }",
		"huge.sfn":   "",
		"latin1.sfn": "// caf\xe9\nfn f() {}\n",
		"utf16.sfn":  "\xff\xfef\x00n\x00 \x00f\x00",
	})
	p.must(os.Truncate(p.path("huge.sfn"), syntax.MaxFileSize+1))
	p.refresh()
	if got, want := p.codes(), "binary.sfn:E2002 good.sfn:E0420 huge.sfn:E2001 latin1.sfn:E2002 utf16.sfn:E2002"; got != want {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestFindingsAreCappedErrorsFirst(t *testing.T) {
	p := newProject(t, map[string]string{
		"a.sfn": "fn f() {\n" + strings.Repeat("let n = 0; n = 1;\n", 600) + strings.Repeat("let _: int = \"\";\n", 100) + "}\n",
	})
	p.refresh()
	codes := p.codes()
	if strings.Count(codes, "E0309") != 100 || strings.Count(codes, "a.sfn") != 501 || !strings.HasSuffix(codes, string(diagnostics.TooManyDiagnostics)) {
		t.Errorf("found %d, of which %d are errors", strings.Count(codes, "a.sfn"), strings.Count(codes, "E0309"))
	}
}
