package driver_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// watcher is a running `sfnd watch`, with both its streams on one pipe.
type watcher struct {
	*exec.Cmd
	t      *testing.T
	output *bufio.Reader
}

func startWatcher(t *testing.T, folder string, args ...string) *watcher {
	t.Helper()
	command := testenv.Command(t, testenv.Sfnd(t), append([]string{"watch", "-O0"}, args...)...)
	pipe, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	command.Dir, command.Stderr = folder, command.Stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // the test's end kills it
	return &watcher{command, t, bufio.NewReader(pipe)}
}

// until returns the output up to the first line that holds a text.
func (w *watcher) until(text string) string {
	w.t.Helper()
	var seen strings.Builder
	for {
		line, err := w.output.ReadString('\n')
		if seen.WriteString(line); strings.Contains(line, text) {
			return seen.String()
		}
		if err != nil {
			w.t.Fatalf("the watcher ended before %q:\n%s", text, &seen)
		}
	}
}

func (w *watcher) save(name, text string) {
	w.t.Helper()
	testenv.WriteFile(w.t, w.Dir+"/.draft", text)
	if err := os.Rename(w.Dir+"/.draft", w.Dir+"/"+name); err != nil {
		w.t.Fatal(err)
	}
}

func TestWatchRerunsAffectedTests(t *testing.T) {
	t.Parallel()
	w := startWatcher(t, project(t, files{
		"depth.sfn":      "fn depth() -> int { return 4; }",
		"depth_test.sfn": "import { depth } from \"./depth\";\ntest \"deep\" { assert depth() == 4; }",
		"other_test.sfn": `test "other" {}`,
	}), "--test")
	w.until("2 passed, 0 failed")
	for _, step := range []struct{ file, text, last, seen string }{
		{"depth.sfn", "fn depth() -> int { return 5; }", "0 passed, 1 failed", "left: 5"},
		{"depth.sfn", "fn depth() -> int { return 5; } // fathoms", "no test is affected", ""},
		{"depth.sfn", "fn depth() -> int { return fathoms; }", "0 passed, 1 failed", "depth.sfn:1"},
		{"depth.sfn", "fn depth() -> int { return 4; }", "1 passed, 0 failed", "depth_test.sfn"},
		{"new_test.sfn", `test "new" {}`, "1 passed, 0 failed", "new_test.sfn"},
	} {
		w.save(step.file, step.text)
		if output := w.until(step.last); !strings.Contains(output, step.seen) || strings.Contains(output, "other_test") {
			t.Errorf("after saving %q:\n%s", step.text, output)
		}
	}
}

func TestWatchStopsASupersededTest(t *testing.T) {
	t.Parallel()
	w := startWatcher(t, project(t, files{"a_test.sfn": "test \"quick\" {}\ntest \"hangs\" ![clock] { loop { sleep(50); } }"}), "--test", "-v")
	w.until("PASS quick")
	w.save("a_test.sfn", `test "mended" {}`)
	w.until("1 passed, 0 failed")
}

func TestWatchRestartsTheProgramAndTakesItAlong(t *testing.T) {
	t.Parallel()
	version := func(name string) string {
		return `fn main(args: string[]) ![io] { process.run(["sh", "-c", "echo ` + name + ` ${args[1]}; sleep 100; echo survived"]); }`
	}
	w := startWatcher(t, project(t, files{"main.sfn": version("first")}), "--run", "main.sfn", "--", "-x")
	w.until("first -x")
	w.save("main.sfn", "fn main() { missing(); }")
	w.until("waiting for a change")
	w.save("main.sfn", version("second"))
	w.until("second -x")

	if err := w.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	// The pipe ends only when the children of both versions have.
	if rest, _ := io.ReadAll(w.output); strings.Contains(string(rest), "survived") {
		t.Errorf("a child outlived the watcher: %s", rest)
	}
}
