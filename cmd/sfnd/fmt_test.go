package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestFmt(t *testing.T) {
	const messy, tidy, broken = "fn  f( ){\r\nreturn 1 ;}", "fn f() { return 1; }\r\n", "fn  f( ){ let = ; }"
	for _, c := range []struct {
		args, stdout, stderr string
		exit                 int
		rewritten            bool
	}{
		{args: "src/messy.sfn", stdout: tidy},
		{args: "-", stdout: tidy},
		{args: "--check src/tidy.sfn"},
		{args: "--check src", stdout: filepath.FromSlash("src/messy.sfn\n"), exit: 1},
		{args: "--check src --exclude messy.sfn"},
		{args: "--write src", rewritten: true},
		{args: "--write", stderr: "broken.sfn:1:", exit: 1, rewritten: true},
		{args: "broken.sfn", stderr: "broken.sfn:1:", exit: 1},
		{args: "--write src gone", stderr: "error: path not found: gone", exit: 1},
		{args: "--write --check src", stderr: "check", exit: 2},
		{args: "--write -", stderr: "standard input", exit: 2},
	} {
		t.Run(c.args, func(t *testing.T) {
			files := map[string]string{"src/messy.sfn": messy, "src/tidy.sfn": tidy, "broken.sfn": broken}
			command := testenv.Command(t, testenv.Sfnd(t), strings.Fields("fmt "+c.args)...)
			command.Dir, command.Stdin = testenv.Folder(t, files), strings.NewReader(messy)
			got := testenv.Capture(t, command)
			if got.Exit != c.exit || got.Stdout != c.stdout || !strings.Contains(got.Stderr, c.stderr) || c.stderr == "" && got.Stderr != "" {
				t.Errorf("got %+v, want %+v", got, c)
			}
			if c.rewritten {
				files["src/messy.sfn"] = tidy
			}
			for name, want := range files {
				if text, err := os.ReadFile(filepath.Join(command.Dir, name)); string(text) != want {
					t.Errorf("%s holds %q (%v), want %q", name, text, err, want)
				}
			}
		})
	}
}
