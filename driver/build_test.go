package driver_test

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

const hello = `fn main() ![io] { print("hello"); }`

type files = map[string]string

// project writes files to a scratch folder, for a test that builds them.
func project(t *testing.T, sources files) string {
	t.Helper()
	testenv.Clang(t)
	return testenv.Folder(t, sources)
}

// expect checks an exit status, and that the output of both streams holds the parts in order.
func expect(t *testing.T, got testenv.Result, exit int, parts ...string) {
	t.Helper()
	rest, ok := got.Stdout+got.Stderr, got.Exit == exit
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		ok = ok && found
	}
	if !ok {
		t.Errorf("want exit status %d and %q, got %d and\n%s%s", exit, parts, got.Exit, got.Stdout, got.Stderr)
	}
}

// runWith runs sfnd with extra environment variables.
func runWith(t *testing.T, environment []string, folder string, args ...string) testenv.Result {
	t.Helper()
	command := testenv.Command(t, testenv.Sfnd(t), args...)
	command.Dir = folder
	command.Env = append(command.Environ(), environment...)
	return testenv.Capture(t, command)
}

func manifest(name, kind, rest string) string {
	entry := map[string]string{"binary": "src/main.sfn", "library": "src/mod.sfn"}[kind]
	return "[capsule]\nname = \"" + name + "\"\nversion = \"0.1.0\"\n[build]\nkind = \"" + kind + "\"\nentry = \"" + entry + "\"\n" + rest
}

func TestRunPassesArgumentsAndStatus(t *testing.T) {
	t.Parallel()
	const name = `-a "b" $c é@.sfn`
	folder := project(t, files{name: `fn main(args: string[]) -> int ![io] {
		for i in 1..args.length { print("<${args[i]}>"); }
		return 7;
	}`})
	expect(t, testenv.RunSfnd(t, folder, "run", "./"+name, "one two", "-O0", ""), 7, "<one two>\n<>\n")
	expect(t, testenv.RunSfnd(t, folder, "run", "-O0", "./"+name, "--", "--help"), 7, "<--help>\n")
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("running wrote into the project: %v", entries)
	}
}

func TestBuildRefusals(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"hello.sfn":   hello,
		"library.sfn": "fn helper() {}",
		"wrong.sfn":   `fn main() { print("no effect"); }`,
		"uses.sfn":    "import { helper } from \"./broken\";\nfn main() { helper(); }",
		"broken.sfn":  "fn helper() { let n: int = \"text\"; }",
		"extern.sfn":  "// one\nextern fn no_such_symbol() -> i32;\nextern fn never_called() -> i32;\nfn main() { no_such_symbol(); }",
		"socket.sfn":  "fn main() ![net] { websocket.serve(0); }",
	})
	for _, refusal := range []struct {
		args  string
		exit  int
		parts []string
	}{
		{"wrong.sfn", 1, []string{"E0400", "wrong.sfn:1"}},
		{"uses.sfn", 1, []string{"broken.sfn:1"}},
		{"library.sfn", 1, []string{"library.sfn", "no `main`"}},
		{"extern.sfn", 1, []string{"no_such_symbol", "extern.sfn:2"}},
		{"socket.sfn", 1, []string{"WebSockets"}},
		{"missing.sfn", 2, []string{"missing.sfn"}},
		{"hello.sfn -o library.sfn", 2, []string{"library.sfn", "source"}},
		{"hello.sfn -o .", 2, []string{"folder"}},
		{"hello.sfn -O3", 2, []string{"0, 1 or 2"}},
		{"hello.sfn --sanitize memory", 2, []string{"address or thread"}},
		{"hello.sfn --target x86_64-pc-windows-msvc", 2, []string{"aarch64-unknown-linux-gnu"}},
		{"", 2, []string{"capsule.toml"}},
	} {
		expect(t, testenv.RunSfnd(t, folder, strings.Fields("build "+refusal.args)...), refusal.exit, refusal.parts...)
	}
	expect(t, runWith(t, []string{"PATH=", "SFND_CLANG="}, folder, "run", "hello.sfn"), 2, "needs clang", "apt-get install")
	if entries, _ := os.ReadDir(folder); len(entries) != 7 || readFile(t, folder+"/library.sfn") != "fn helper() {}" {
		t.Errorf("a refused build left its mark: %v", entries)
	}
}

func TestOnlyWhatIsUsedIsLinked(t *testing.T) {
	t.Parallel()
	program, err := elf.Open(testenv.Build(t, hello))
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	symbols, _ := program.ImportedSymbols()
	libraries, _ := program.ImportedLibraries()
	for _, symbol := range symbols {
		if symbol.Name == "socket" || symbol.Name == "opendir" {
			t.Errorf("hello world imports %s", symbol.Name)
		}
	}
	if len(symbols) == 0 || slices.ContainsFunc(libraries, func(name string) bool { return strings.Contains(name, "ssl") || strings.HasPrefix(name, "libm.") }) {
		t.Errorf("hello world imports %v from %v", symbols, libraries)
	}
}

func TestWorkspaceInitialisesDependenciesFirst(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"workspace.toml":    "[workspace]\nmembers = [\"app\", \"base\", \"mid\"]\n",
		"app/capsule.toml":  manifest("demo/app", "binary", ""),
		"base/capsule.toml": manifest("demo/base", "library", ""),
		"mid/capsule.toml":  manifest("demo/mid", "library", ""),
		"base/src/mod.sfn":  "let log: string[] = [\"base\"];\nfn note(who: string) -> int { log.push(who); return log.length; }\nfn notes() -> string[] { return log; }",
		"mid/src/mod.sfn":   "import { note } from \"demo/base\";\nlet turn = note(\"mid\");\nfn mid_turn() -> int { return turn; }",
		"app/src/main.sfn": `import { mid_turn } from "demo/mid";
			import { note, notes } from "demo/base";
			let turn = note("app");
			fn main() ![io] { for who in notes() { print(who); } print("${mid_turn()} ${turn}"); }`,
	})
	const output = "base\nmid\napp\n2 3\n"
	expect(t, testenv.RunSfnd(t, folder, "run"), 0, output)
	expect(t, testenv.RunSfnd(t, folder+"/app/src", "run"), 0, output)
	expect(t, testenv.RunSfnd(t, folder, "run", "-p", "base"), 2, "demo/base", "library")
	expect(t, testenv.RunSfnd(t, folder, "build", "-p", "base"), 0)
	expect(t, testenv.RunSfnd(t, folder, "build"), 0)
	expect(t, testenv.Capture(t, testenv.Command(t, folder+"/build/bin/app")), 0, output)
}

func TestCapsuleWithoutABuildTable(t *testing.T) {
	t.Parallel()
	const named = "[capsule]\nname = \"first\"\nversion = \"0.1.0\"\n"
	folder := project(t, files{
		"program/capsule.toml": named, "program/src/main.sfn": hello,
		"loose/capsule.toml": named, "loose/hello.sfn": hello,
		"broken/capsule.toml": named + "[build", "broken/src/app.sfn": hello,
	})
	expect(t, testenv.RunSfnd(t, folder+"/program", "run"), 0, "hello\n")
	expect(t, testenv.RunSfnd(t, folder+"/loose", "run"), 2, "name a .sfn file")
	expect(t, testenv.RunSfnd(t, folder+"/broken", "run"), 1, "E2101", "capsule.toml:4")
}

func TestOutputsDoNotMix(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"workspace.toml": "[workspace]\nmembers = [\"a\", \"b\"]\n",
		"a/capsule.toml": manifest("a/app", "binary", ""), "a/src/main.sfn": "import { zero } from \"./zero\";\nfn main() { zero(); }",
		"b/capsule.toml": manifest("b/app", "binary", ""), "b/src/main.sfn": "fn main() {}",
		"a/src/zero.sfn": "fn zero() -> int { return 0; }",
	})
	expect(t, testenv.RunSfnd(t, folder, "build"), 2, "a/app", "b/app", "-p")
	objects := func(capsule string) int {
		expect(t, testenv.RunSfnd(t, folder, "build", "-O0", "-p", capsule, "--objects", "-o", "objects"), 0)
		entries, _ := os.ReadDir(folder + "/objects")
		return len(entries)
	}
	if larger, smaller := objects("a"), objects("b"); smaller != larger-1 {
		t.Errorf("%d objects are left of %d", smaller, larger)
	}
}

func TestLooseFileImportsFromTheCurrentProject(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"shop/workspace.toml":    "[workspace]\nmembers = [\"base\"]\n",
		"shop/base/capsule.toml": manifest("demo/base", "library", ""),
		"shop/base/src/mod.sfn":  "fn answer() -> int { return 42; }",
		"scratch/probe.sfn":      "import { answer } from \"demo/base\";\nfn main() -> int { return answer(); }",
	})
	expect(t, testenv.RunSfnd(t, folder+"/shop", "run", "../scratch/probe.sfn"), 42)
	expect(t, testenv.RunSfnd(t, folder+"/scratch", "run", "probe.sfn"), 1, "demo/base", "--capsule-path")
}

func TestLockChoosesTheCachedVersion(t *testing.T) {
	t.Parallel()
	sources := files{
		"app/capsule.toml": manifest("demo/app", "binary", "[dependencies]\n\"acme/router\" = \"*\"\n"),
		"app/src/main.sfn": "import { version } from \"acme/router\";\nfn main() ![io] { print(version()); }",
	}
	for _, version := range []string{"1.0.0", "2.0.0"} {
		cached := "home/.sfn/cache/capsules/acme/router/" + version
		sources[cached+"/capsule.toml"] = manifest("acme/router", "library", "")
		sources[cached+"/src/mod.sfn"] = `fn version() -> string { return "router ` + version + `"; }`
	}
	folder := project(t, sources)
	environment := []string{"HOME=" + folder + "/home", "SFND_CACHE=" + folder + "/cache"}
	run := func(locked string) testenv.Result {
		testenv.WriteFile(t, folder+"/app/capsule.lock", "[packages]\n\"acme/router\" = \""+locked+" sha256:00\"\n")
		return runWith(t, environment, folder+"/app", "run", "-O0")
	}
	expect(t, run("1.0.0"), 0, "router 1.0.0")
	expect(t, run("2.0.0"), 0, "router 2.0.0")
	expect(t, run("3.0.0"), 1, "acme/router/3.0.0", "sfn add", "--capsule-path")
}

func TestOwnRuntimeIsNotLinked(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"workspace.toml":        "[workspace]\nmembers = [\"runtime\"]\n",
		"runtime/capsule.toml":  "[capsule]\nname = \"demo/runtime\"\n[build]\nkind = \"runtime\"\nprelude-entry = \"prelude.sfn\"\nsfn-sources = [\"sfn/extra.sfn\"]\n",
		"runtime/prelude.sfn":   "",
		"runtime/sfn/extra.sfn": "fn sfn_only_theirs() -> i64 { return 1; }",
		"hello.sfn":             hello,
		"theirs.sfn":            "extern fn sfn_only_theirs() -> i64;\nfn main() { sfn_only_theirs(); }",
	})
	expect(t, testenv.RunSfnd(t, folder, "run", "hello.sfn"), 0, "hello\n", "sfnd's runtime")
	expect(t, testenv.RunSfnd(t, folder, "run", "theirs.sfn"), 1, "sfn_only_theirs", "theirs.sfn:1")
}

func TestCacheSurvivesRivalsKillsAndDamage(t *testing.T) {
	t.Parallel()
	folder := project(t, files{"hello.sfn": hello})
	environment := []string{"SFND_CACHE=" + t.TempDir()}
	run := func() { expect(t, runWith(t, environment, folder, "run", "-O0", "hello.sfn"), 0, "hello\n") }

	// This clang leaves half an object behind and kills the build.
	killer := filepath.Join(t.TempDir(), "clang")
	testenv.WriteFile(t, killer, "#!/bin/sh\nfor last; do :; done\necho half >\"$last\"\nkill -s KILL $PPID\n")
	if err := os.Chmod(killer, 0o755); err != nil {
		t.Fatal(err)
	}
	expect(t, runWith(t, append(environment, "SFND_CLANG="+killer), folder, "build", "hello.sfn", "-o", "out"), -1)
	if _, err := os.Stat(folder + "/out"); err == nil {
		t.Error("the killed build left an output")
	}

	var rivals sync.WaitGroup
	for range 3 {
		rivals.Go(run)
	}
	rivals.Wait()

	entries, _ := filepath.Glob(strings.TrimPrefix(environment[0], "SFND_CACHE=") + "/*/*[0-9a-f]")
	damaged := 0
	for _, entry := range entries {
		if os.Truncate(entry, 100) == nil {
			damaged++
		}
	}
	if damaged < 3 {
		t.Fatalf("found only %d entries to damage", damaged)
	}
	run()
}

func TestCachedRuntimeGivesTheSameProgram(t *testing.T) {
	t.Parallel()
	folder := project(t, files{"a_test.sfn": `test "inlines" { let words = ["a"]; words.push("b" + words[0]); assert words[1] == "ba"; }`})
	environment := []string{"SFND_CACHE=" + t.TempDir()}
	expect(t, runWith(t, environment, folder, "test", "--json"), 0, `"test_bin_hits":0`)
	expect(t, runWith(t, environment, folder, "test", "--json"), 0, `"test_bin_hits":1`)
}

func TestGDB(t *testing.T) {
	t.Parallel()
	gdb := testenv.Tool(t, "gdb")
	program := testenv.Build(t, `struct Box { width: int; height: int; }
fn area(box: Box, label: string) -> int {
    let result = box.width * box.height;
    return result + label.length;
}
fn main() ![io] {
    print(area(Box { width: 6, height: 7 }, "crate"));
}`, "-g")
	session := testenv.Command(t, gdb, "-batch", "-nx", "-iex", "set debuginfod enabled off", "-ex", "break main.sfn:4", "-ex", "run",
		"-ex", "backtrace", "-ex", "print result", "-ex", "print label", "-ex", "print box.height", program)
	expect(t, testenv.Capture(t, session), 0, "#0", "area", "main.sfn:4", "#1", "main.sfn:7", "$1 = 42", `"crate"`, "$3 = 7")
}

func TestSanitizerReportsNameSourceLines(t *testing.T) {
	t.Parallel()
	const useAfterFree = `extern fn malloc(size: usize) -> *i64;
extern fn free(block: *i64);
fn main() ![io] {
    let block = malloc(8);
    free(block);
    print(*block);
}`
	if got := testenv.Run(t, useAfterFree, "-O0", "--sanitize", "address"); got.Exit == 0 ||
		!strings.Contains(got.Stderr, "heap-use-after-free") || !strings.Contains(got.Stderr, "main.sfn:6") {
		t.Errorf("got %+v", got)
	}
}
