package editors

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// project copies the demo capsule, whose main.sfn has an E0801 and an E0400, to a folder with an awkward name.
func project(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "demo a+b")
	if err := os.CopyFS(folder, os.DirFS("testdata/demo")); err != nil {
		t.Fatal(err)
	}
	return folder
}

// environment has sfnd and any other given folders on PATH, and keeps an editor away from the user's own configuration.
func environment(t *testing.T, home string, path ...string) []string {
	t.Helper()
	path = append(path, filepath.Dir(testenv.Sfnd(t)), os.Getenv("PATH"))
	return append(os.Environ(),
		"PATH="+strings.Join(path, string(os.PathListSeparator)), "LANG=C.UTF-8", "HOME="+home, "TMPDIR="+home,
		"XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home, "XDG_DATA_HOME="+home, "XDG_STATE_HOME="+home)
}

// run returns a tool's output, and ends the test if it fails.
func run(t *testing.T, folder string, env []string, tool string, args ...string) string {
	t.Helper()
	command := testenv.Command(t, testenv.Tool(t, tool), args...)
	command.Dir, command.Env = folder, env
	return succeed(t, command)
}

func succeed(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	result := testenv.Capture(t, command)
	if result.Exit != 0 {
		t.Fatalf("%s: exit %d\n%s%s", strings.Join(command.Args, " "), result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func here(path string) string {
	return filepath.Join(testenv.Root(), "editors", path)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// requireUnsaved fails if the editor or the server wrote to the project's source.
func requireUnsaved(t *testing.T, folder string) {
	t.Helper()
	if text := read(t, filepath.Join(folder, "main.sfn")); text != read(t, "testdata/demo/main.sfn") {
		t.Errorf("main.sfn changed on disk:\n%s", text)
	}
}

func TestNeovim(t *testing.T) {
	t.Parallel()
	folder := project(t)
	run(t, folder, environment(t, t.TempDir()), "nvim", "--clean", "--headless", "-n",
		"--cmd", "lua vim.opt.runtimepath:prepend([["+here("nvim")+"]])", "-l", here("testdata/nvim.lua"))
	requireUnsaved(t, folder)
}

func TestEmacs(t *testing.T) {
	t.Parallel()
	folder := project(t)
	run(t, folder, environment(t, t.TempDir()), "emacs", "--batch", "-f", "package-initialize",
		"-L", here("emacs"), "-l", here("testdata/emacs.el"), "-f", "ert-run-tests-batch-and-exit")
	requireUnsaved(t, folder)
}
