package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/bench/twin"
	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/runtime"
)

// once runs `sfnd --once --out` in dir with no clang to be found, and returns the files it wrote.
func once(t *testing.T, dir string, env []string, args ...string) map[string]string {
	t.Helper()
	out := t.TempDir()
	command := testenv.Command(t, testenv.Sfnd(t), append([]string{"--once", "--out", out}, args...)...)
	command.Dir, command.Env = dir, append(env, "PATH=", "HOME="+t.TempDir())
	if result := testenv.Capture(t, command); result.Exit != 0 || result.Stderr != "" {
		t.Fatalf("%+v", result)
	}
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(filepath.Join(out, name))
			files[name] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryModuleOfTheRuntimeGivesValidIR(t *testing.T) {
	files := once(t, t.TempDir(), nil, "--runtime")
	_ = fs.WalkDir(runtime.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if module, ok := strings.CutSuffix(name, ".sfn"); ok && files["runtime/"+module+".ll"] == "" {
			t.Errorf("no IR for %s", name)
		}
		return nil
	})
	for name, text := range files {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := testenv.VerifyIR(t, []byte(text)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTheBytesAreTheSameOnEveryRun(t *testing.T) {
	dir := t.TempDir()
	want := once(t, dir, nil, "--runtime")
	settings := [][]string{{"GOMAXPROCS=1"}, {"GOMAXPROCS=2"}, {"GOMAXPROCS=8"}, {"SAILFIN_ARENA_PHASE_REWIND=0"}}
	for run := range 20 {
		env := settings[run%len(settings)]
		if !maps.Equal(once(t, dir, env, "--runtime"), want) {
			t.Fatalf("run %d, with %s, gave other bytes", run, env)
		}
	}
}

func TestOnceAtTheRootTakesTheRuntimeAndTheExamples(t *testing.T) {
	files := once(t, testenv.Root(), nil, "--allow-bare-assert")
	for _, name := range []string{"runtime/prelude.ll", "examples/hello.ll"} {
		if files[name] == "" {
			t.Errorf("%s was not written", name)
		}
	}
}

func TestOutMirrorsTheSourcePaths(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"app/main.sfn": mainSource, "app/lib/math.sfn": libSource, "elsewhere/readme": ""})
	for _, test := range []struct{ dir, path, want string }{
		{"app", ".", "lib/math.ll main.ll"},
		{"app", "main.sfn", "main.ll"},
		{".", "app/lib", "app/lib/math.ll"},
		{"elsewhere", "../app", "app/lib/math.ll app/main.ll"},
		{"elsewhere", filepath.Join(root, "app/lib/math.sfn"), "math.ll"},
	} {
		files := once(t, filepath.Join(root, test.dir), nil, test.path)
		if got := strings.Join(slices.Sorted(maps.Keys(files)), " "); got != test.want {
			t.Errorf("%s in %s wrote %s, want %s", test.path, test.dir, got, test.want)
		}
	}
}

func TestAModuleWithErrorsLeavesNoIRFromAnEarlierRun(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"a.sfn": badSource, "ir/a.ll": "stale", "ir/other.ll": "not ours"})
	got := testenv.RunSfnd(t, root, "--once", "--out", "ir")
	if entries, _ := os.ReadDir(filepath.Join(root, "ir")); got.Exit != 1 || len(entries) != 1 || entries[0].Name() != "other.ll" {
		t.Errorf("%+v left %v", got, entries)
	}
}

func TestEmitPrintsWhatOnceWrites(t *testing.T) {
	root := testenv.Folder(t, smallProject())
	if got := testenv.RunSfnd(t, root, "emit", "llvm", "main.sfn"); got.Stdout != once(t, root, nil, "main.sfn")["main.ll"] || !strings.Contains(got.Stdout, "twice") {
		t.Errorf("%+v", got)
	}
	if got := testenv.RunSfnd(t, root, "emit", "native", "lib/math.sfn"); got.Exit != 0 || !strings.Contains(got.Stdout, "mul") {
		t.Errorf("%+v", got)
	}
}

func TestADependencysErrorIsNoInternalError(t *testing.T) {
	root := testenv.Folder(t, map[string]string{
		"dep.sfn":  "struct Box { inside: Missing; size: int; }\nfn make() -> Box { loop {} }\n",
		"main.sfn": "import { make } from \"./dep\";\nfn main() -> int {\n    return make().size;\n}\n",
	})
	for path, want := range map[string]string{".": "E0013", "main.sfn": "`dep` has errors"} {
		if got := testenv.RunSfnd(t, root, "--once", path); got.Exit != 1 || !strings.HasSuffix(got.Stdout, ": 1 error\n") || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: %+v", path, got)
		}
	}
}

func TestArenaUseDoesNotGrowWithTheNumberOfModules(t *testing.T) {
	peaks := func(copies int) []string {
		root := t.TempDir()
		for i := range copies {
			if _, err := twin.Sailfin.Write(filepath.Join(root, string(rune('a'+i))), twin.Many, 3000); err != nil {
				t.Fatal(err)
			}
		}
		return regexp.MustCompile(`\d+ KiB`).FindAllString(testenv.RunSfnd(t, root, "--once", "--stats", ".").Stderr, -1)
	}
	if few, many := peaks(1), peaks(10); len(few) < 3 || !slices.Equal(few, many) {
		t.Errorf("the peaks per phase are %v, and with ten times the modules %v", few, many)
	}
}
