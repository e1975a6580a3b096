package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestExitStatusAndOutput(t *testing.T) {
	files := smallProject()
	files["bad/a.sfn"], files["warn/a.sfn"], files["empty/readme"] = badSource, "fn f() {\n    let n = 1;\n    n = 2;\n}\n", ""
	root := testenv.Folder(t, files)
	for _, test := range []struct {
		args           string
		exit           int
		stdout, stderr string
	}{
		{"check main.sfn", 0, "checked 1 files: ok\n", ""},
		{"check", 1, "checked 5 files: 1 error\n", "bad/a.sfn:2:5"},
		{"check -q bad --skip-toolchain-check --allow-bare-assert", 1, "checked 1 files: 1 error\n", ""},
		{"check --exclude bad --exclude warn/*.sfn", 0, "checked 3 files: ok\n", ""},
		{"check warn", 0, "checked 1 files: ok\n", "warning[W2001]"},
		{"check warn --deny-warnings", 1, "checked 1 files: 1 error\n", "error[W2001]"},
		{"check warn --deny-warnings --allow W2001", 0, "checked 1 files: ok\n", ""},
		{"check empty", 1, "", "no .sfn files"},
		{"check nowhere", 2, "", "cannot read nowhere"},
		{"check --allow E0400", 2, "", "only warnings"},
		{"check --exclude [", 2, "", "not a valid glob"},
		{"check --capsule-path nowhere", 2, "", "not a folder"},
		{"--once --target linux", 2, "", "not a triple"},
		{"check --frobnicate", 2, "", "sfnd check --help"},
		{"chekc", 2, "", "did you mean `sfnd check`"},
		{"main.sfn", 2, "", "sfnd run main.sfn"},
		{"--once main.sfn --stats", 0, "checked 1 files: ok\n", "arena peak"},
		{"--once main.sfn --out other.sfn", 2, "", "cannot write"},
		{"emit llvm bad/a.sfn", 1, "", "error[E0420]"},
		{"emit bitcode main.sfn", 2, "", "native or llvm"},
	} {
		got := testenv.RunSfnd(t, root, strings.Fields(test.args)...)
		if got.Exit != test.exit || got.Stdout != test.stdout || !strings.Contains(got.Stderr, test.stderr) || test.stderr == "" && got.Stderr != "" {
			t.Errorf("sfnd %s: %+v", test.args, got)
		}
	}
}

func checkJSON(t *testing.T, root string, args ...string) (report envelope) {
	t.Helper()
	result := testenv.RunSfnd(t, root, append([]string{"check", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || report.ExitCode != result.Exit {
		t.Fatalf("%v: %+v", err, result)
	}
	return report
}

func TestAFailureIsStillOneDocument(t *testing.T) {
	if report := checkJSON(t, t.TempDir(), "nowhere"); report.ExitCode != 2 || !strings.Contains(report.Failure, "nowhere") {
		t.Errorf("%+v", report)
	}
}

func TestFilesAsPeopleSaveThemGiveTheSameFindings(t *testing.T) {
	const manifest = "[capsule]\nname = \"app\"\n[capabilities]\nrequired = [\"net\"]\n"
	const source = "fn f() ![io] {\n let s = \"é\"; missing();\n}\n"
	for name, saved := range map[string]func(string) string{
		"plain":            func(text string) string { return text },
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"BOM":              func(text string) string { return "\ufeff" + text },
		"tabs":             strings.NewReplacer("\n ", "\n\t").Replace,
		"no final newline": strings.TrimSpace,
	} {
		const folder = "a b+c #%[日本]"
		root := testenv.Folder(t, map[string]string{folder + "/capsule.toml": saved(manifest), folder + "/-x.sfn": saved(source)})
		report := checkJSON(t, filepath.Join(root, folder))
		if report.codes() != "-x.sfn:E0403 -x.sfn:E0420" {
			t.Fatalf("%s: %+v", name, report)
		}
		if first, second := report.Events[0].Primary, report.Events[1].Primary; first.Line != 1 || first.Column != 10 || second.Line != 2 || second.Column != 16 {
			t.Errorf("%s: at %v and %v", name, first, second)
		}
	}
}

func TestFindingsAreNamedThroughTheLinkThatTheUserGave(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"real/a.sfn": badSource})
	if err := os.Symlink("real", filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	if got := checkJSON(t, root, "link", "real").codes(); got != "link/a.sfn:E0420" {
		t.Errorf("found %s", got)
	}
}

func TestFixFollowsAChainAndKeepsTheFilesForm(t *testing.T) {
	root := testenv.Folder(t, map[string]string{
		"a.sfn": "\ufefffn inner() {\r\n    print(1);\r\n}\r\n",
		"b.sfn": "import { inner } from \"./a\";\nfn outer() {\n    inner();\n}\n",
	})
	path := filepath.Join(root, "a.sfn")
	if err := os.Chmod(path, 0o640); err != nil {
		t.Fatal(err)
	}
	if got := testenv.RunSfnd(t, root, "check", "--fix"); got.Exit != 0 || got.Stderr != "fixed 1 in a.sfn\nfixed 1 in b.sfn\n" {
		t.Fatalf("%+v", got)
	}
	text, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	if entries, _ := os.ReadDir(root); !strings.HasPrefix(string(text), "\ufefffn inner() ![io") || strings.Count(string(text), "\r\n") != 3 || info.Mode() != 0o640 || len(entries) != 2 {
		t.Errorf("text %q, mode %v, entries %v", text, info.Mode(), entries)
	}
}

func TestVersionAndCompletions(t *testing.T) {
	for args, want := range map[string]string{
		"version":                     "Sailfin 0.10.4",
		"completion bash":             "__start_sfnd",
		"__complete check --format s": "sarif",
		"__complete emit l":           "llvm",
	} {
		if got := testenv.RunSfnd(t, t.TempDir(), strings.Fields(args)...); got.Exit != 0 || !strings.Contains(got.Stdout, want) {
			t.Errorf("sfnd %s: %+v", args, got)
		}
	}
}
