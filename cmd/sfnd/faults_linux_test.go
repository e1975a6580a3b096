package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// limited runs sfnd under one of the shell's resource limits.
func limited(t *testing.T, dir, limit string, args ...string) testenv.Result {
	command := testenv.Command(t, "bash", append([]string{"-c", "ulimit " + limit + ` && exec "$@"`, "bash", testenv.Sfnd(t)}, args...)...)
	command.Dir = dir
	return testenv.Capture(t, command)
}

func TestAFailedWriteLeavesNoFileHalfWritten(t *testing.T) {
	source := "fn main() {\n    print(1);\n}\n" + strings.Repeat("// padding\n", 200)
	root := testenv.Folder(t, map[string]string{"fix/a.sfn": source, "main.sfn": "fn main() ![io] { print(\"" + strings.Repeat("x", 2000) + "\"); }", "ir/main.ll": "old"})
	for _, test := range []struct{ args, file, want string }{
		{"check --fix fix", "fix/a.sfn", source},
		{"--once main.sfn --out ir", "ir/main.ll", "old"},
	} {
		result := limited(t, root, "-f 1", strings.Fields(test.args)...) // no file may pass 1 KiB
		text, _ := os.ReadFile(filepath.Join(root, test.file))
		entries, _ := os.ReadDir(filepath.Join(root, filepath.Dir(test.file)))
		if result.Exit != 2 || !strings.Contains(result.Stderr, test.file+": file too large") || string(text) != test.want || len(entries) != 1 {
			t.Errorf("sfnd %s: %+v, leaving %.20q among %v", test.args, result, text, entries)
		}
	}
}

func TestAFullOrClosedOutputIsReported(t *testing.T) {
	root := testenv.Folder(t, smallProject())
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer full.Close()
	reader, closed, _ := os.Pipe()
	reader.Close()
	defer closed.Close()
	for output, want := range map[*os.File]string{full: "no space left", closed: "broken pipe"} {
		for _, args := range []string{"check", "check --json", "emit llvm main.sfn", "watch --json"} {
			var stderr strings.Builder
			command := testenv.Command(t, testenv.Sfnd(t), strings.Fields(args)...)
			command.Dir, command.Stdout, command.Stderr = root, output, &stderr
			if _ = command.Run(); command.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), want) {
				t.Errorf("sfnd %s: %v, %q", args, command.ProcessState, stderr.String())
			}
		}
	}
}

func TestWhatCannotBeReadGetsOneFinding(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"a.sfn": badSource, "private.sfn": "", "shut/b.sfn": ""})
	if err := syscall.Mkfifo(filepath.Join(root, "pipe.sfn"), 0o666); err != nil {
		t.Fatal(err)
	}
	want := "a.sfn:E0420 pipe.sfn:E2102"
	if os.Getuid() != 0 { // root reads everything
		want += " private.sfn:E2102 shut:E2102"
		_ = os.Chmod(filepath.Join(root, "private.sfn"), 0)
		_ = os.Chmod(filepath.Join(root, "shut"), 0)
		t.Cleanup(func() { _ = os.Chmod(filepath.Join(root, "shut"), 0o777) })
	}
	if got := checkJSON(t, root).codes(); got != want {
		t.Errorf("found %s, want %s", got, want)
	}
}

// Each input takes seconds at most if the work is linear, and hours if it is not.
func TestLimitsUnderACapOnTimeAndMemory(t *testing.T) {
	inMain := func(body string) string { return "fn main() -> int {\nlet x = 1;\n" + body + "\n}\n" }
	nested := func(open, middle, closer string, depth int) string {
		return strings.Repeat(open, depth) + middle + strings.Repeat(closer, depth)
	}
	numbered := func(format string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	const long = 100_000
	for name, test := range map[string]struct{ source, want string }{
		"a file at the limit":     {strings.Repeat("// 16 bytes ...\n", 1<<20), "ok"},
		"a file over the limit":   {strings.Repeat("// 16 bytes ...\n", 1<<20) + "\n", "E2001"},
		"nesting within limit":    {inMain("return " + nested("(", "x", ")", 900) + ";"), "ok"},
		"parentheses":             {inMain("return " + nested("(", "x", ")", long) + ";"), "E2003"},
		"blocks":                  {inMain(nested("{", "", "}", long) + "return x;"), "E2003"},
		"negations":               {inMain("return " + nested("-", "x", "", long) + ";"), "E2003"},
		"types":                   {"fn f(x: " + nested("Task<", "int", ">", long) + ") {}", "E2003"},
		"an operator chain":       {inMain("return x" + strings.Repeat(" + x", long) + ";"), "ok"},
		"a chain of conditions":   {inMain("if x > 0" + strings.Repeat(" && x > 0", long) + " { return 1; }\nreturn 0;"), "ok"},
		"a chain of strings":      {inMain("let s = \"a\" + x;\nreturn (s" + strings.Repeat(" + s", long) + ").length;"), "ok"},
		"an else-if chain":        {inMain(numbered("if x == %d { return 1; } else ", long) + "{ return 0; }"), "ok"},
		"many locals":             {inMain(numbered("let v%d = x + 1;\n", long) + "return x;"), "ok"},
		"many owned locals":       {inMain(numbered("let v%d = \"a\" + x;\n", long/5) + "return x;"), "ok"},
		"many functions":          {numbered("fn f%d() {}\n", long), "ok"},
		"a long array":            {inMain("return [" + numbered("%d, ", long) + "].length;"), "ok"},
		"endless instantiation":   {"fn f<T>(x: T) { f([x]); }\nfn main() { f(1); }\n", "E2004"},
		"many errors":             {inMain(numbered("undefined%d();\n", long) + "return x;"), "99500 more"},
		"many errors on one line": {inMain(numbered("let _: string = %d; ", long) + "return x;"), "99500 more"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := limited(t, testenv.Folder(t, map[string]string{"a.sfn": test.source}), "-t 30 -d 2000000", "--once")
			output := result.Stderr + result.Stdout
			single := test.want[0] != 'E' || strings.HasSuffix(output, ": 1 error\n")
			if result.Exit > 1 || !strings.Contains(output, test.want) || !single || len(output) > 1<<20 {
				t.Errorf("exit %d with %d bytes: %.600s", result.Exit, len(output), output)
			}
		})
	}
}
