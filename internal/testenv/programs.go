package testenv

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// hangLimit is far above any honest run, even on a busy machine.
const hangLimit = 5 * time.Minute

// Result is what a finished process left behind.
type Result struct {
	Stdout, Stderr string
	Exit           int // -1 if a signal ended it
}

// Command prepares a process that is killed if it hangs or outlives the test.
func Command(t testing.TB, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = 5 * time.Second
	return command
}

// Capture runs a command to its end.
func Capture(t testing.TB, command *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%s: %v", command, err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// RunSfnd runs sfnd in a folder.
func RunSfnd(t testing.TB, folder string, args ...string) Result {
	t.Helper()
	command := Command(t, Sfnd(t), args...)
	command.Dir = folder
	return Capture(t, command)
}

// BuildFile compiles a Sailfin file with the flags of `sfnd build` and returns the executable.
func BuildFile(t testing.TB, path string, flags ...string) string {
	t.Helper()
	Clang(t)
	executable := filepath.Join(t.TempDir(), "program")
	args := append([]string{"build", filepath.Base(path), "-o", executable}, flags...)
	if built := RunSfnd(t, filepath.Dir(path), args...); built.Exit != 0 {
		t.Fatalf("sfnd %s: exit %d\n%s%s", strings.Join(args, " "), built.Exit, built.Stdout, built.Stderr)
	}
	return executable
}

// Build compiles Sailfin source as main.sfn and returns the executable.
func Build(t testing.TB, source string, flags ...string) string {
	t.Helper()
	return BuildFile(t, filepath.Join(Folder(t, map[string]string{"main.sfn": source}), "main.sfn"), flags...)
}

// Run compiles Sailfin source as main.sfn and runs it in an empty folder.
func Run(t testing.TB, source string, flags ...string) Result {
	t.Helper()
	command := Command(t, Build(t, source, flags...))
	command.Dir = t.TempDir()
	return Capture(t, command)
}
