package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// envelope is the part of sailfin-check/1 that these tests read.
type envelope struct {
	ExitCode int `json:"exit_code"`
	Failure  string
	Rebuilt  []string
	Events   []struct {
		Code     string
		FilePath string `json:"file_path"`
		Primary  struct{ Line, Column int }
	}
}

func (e envelope) codes() string {
	var words []string
	for _, event := range e.Events {
		words = append(words, event.FilePath+":"+event.Code)
	}
	return strings.Join(words, " ")
}

// A watcher is a running `sfnd watch --json`.
type watcher struct {
	t     *testing.T
	root  string
	lines *bufio.Scanner
}

func startWatch(t *testing.T, files map[string]string, flags ...string) *watcher {
	w := &watcher{t: t, root: testenv.Folder(t, files)}
	command := testenv.Command(t, testenv.Sfnd(t), append([]string{"watch", "--json"}, flags...)...)
	command.Dir, command.Stderr = w.root, os.Stderr
	out, err := command.StdoutPipe()
	w.must(err)
	w.must(command.Start())
	t.Cleanup(func() {
		w.must(command.Process.Signal(os.Interrupt))
		_ = command.Wait()
	})
	w.lines = bufio.NewScanner(out)
	return w
}

func (w *watcher) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *watcher) path(name string) string { return filepath.Join(w.root, name) }

// save writes as careful editors do: a temporary file, renamed over the old one.
func (w *watcher) save(name, text string) {
	testenv.WriteFile(w.t, w.path(name+".tmp"), text)
	w.must(os.Rename(w.path(name+".tmp"), w.path(name)))
}

func (w *watcher) next() (report envelope) {
	w.t.Helper()
	if !w.lines.Scan() {
		w.t.Fatal("the watch ended")
	}
	w.must(json.Unmarshal(w.lines.Bytes(), &report))
	return report
}

// expect reads the very next report, so it also shows that nothing woke the watch in between.
func (w *watcher) expect(rebuilt, codes string) {
	w.t.Helper()
	if report := w.next(); strings.Join(report.Rebuilt, " ") != rebuilt || report.codes() != codes {
		w.t.Fatalf("rebuilt %q and found %q, want %q and %q", report.Rebuilt, report.codes(), rebuilt, codes)
	}
}

// settle reads reports until one has these findings. A change of several steps may be seen half made.
func (w *watcher) settle(codes string) {
	w.t.Helper()
	for w.next().codes() != codes {
	}
}

const (
	libSource  = "fn twice(n: int) -> int {\n    return n * 2;\n}\n"
	mainSource = "import { twice } from \"./lib/math\";\nfn main() -> int {\n    return twice(0);\n}\n"
	badSource  = "fn bad() {\n    missing();\n}\n"
)

func smallProject() map[string]string {
	return map[string]string{"lib/math.sfn": libSource, "main.sfn": mainSource, "other.sfn": "fn other() {}\n"}
}

func TestWatchRebuildsOnlyWhatAChangeAffects(t *testing.T) {
	for _, flags := range [][]string{{"--out", "ir"}, {"--out", "ir", "--poll=20ms"}} {
		t.Run(strings.Join(flags, " "), func(t *testing.T) {
			w := startWatch(t, smallProject(), flags...)
			w.expect("lib/math.sfn main.sfn other.sfn", "")

			w.save("other.sfn", "fn other() {}\n")
			w.save(".other.sfn.swp", badSource)
			w.save("lib/math.sfn", strings.Replace(libSource, "* 2", "* 3", 1))
			w.expect("lib/math.sfn", "")

			w.save("lib/math.sfn", strings.Replace(libSource, "n: int", "n: int, m: int", 1))
			w.expect("lib/math.sfn main.sfn", "main.sfn:E0423")
			if _, err := os.Stat(w.path("ir/main.ll")); err == nil {
				t.Error("the IR of a module that now has errors is still there")
			}

			w.must(os.Remove(w.path("lib/math.sfn")))
			w.expect("main.sfn", "main.sfn:E0430")
			w.save("lib/math.sfn", libSource)
			w.expect("lib/math.sfn main.sfn", "")

			w.save("new/deep/er/bad.sfn", badSource)
			w.expect("new/deep/er/bad.sfn", "new/deep/er/bad.sfn:E0420")
			w.must(os.Rename(w.path("new"), w.path("moved")))
			w.settle("moved/deep/er/bad.sfn:E0420")
			w.save("moved/deep/er/bad.sfn", "")
			w.expect("moved/deep/er/bad.sfn", "")
		})
	}
}

func TestWatchFollowsEveryWayOfSaving(t *testing.T) {
	w := startWatch(t, smallProject())
	w.next()
	testenv.WriteFile(t, w.path("other.sfn"), badSource)
	w.settle("other.sfn:E0420")

	w.must(os.Rename(w.path("other.sfn"), w.path("other.sfn~")))
	testenv.WriteFile(t, w.path("other.sfn"), "fn other() { print(1); }\n")
	w.settle("other.sfn:E0400")

	w.must(os.Rename(w.path("other.sfn"), w.path("Other.sfn")))
	w.settle("Other.sfn:E0400")

	w.must(os.RemoveAll(w.path("lib")))
	w.settle("Other.sfn:E0400 main.sfn:E0430")
	testenv.WriteFile(t, w.path("lib/math/mod.sfn"), libSource)
	w.settle("Other.sfn:E0400")

	w.save("capsule.toml", "[capsule\n")
	w.settle("Other.sfn:E0400 capsule.toml:E2101")
}

func TestWatchSeesADependencyOutsideItsInput(t *testing.T) {
	w := startWatch(t, smallProject(), "main.sfn")
	w.expect("main.sfn", "")
	w.save("lib/math.sfn", "")
	w.expect("main.sfn", "main.sfn:E0431")
	w.must(os.Rename(w.path("main.sfn"), w.path("aside")))
	w.expect("", "")
	w.must(os.Rename(w.path("aside"), w.path("main.sfn")))
	w.expect("main.sfn", "main.sfn:E0431")
}

func TestWatchMergesAStormOfChanges(t *testing.T) {
	const count = 2000
	w := startWatch(t, smallProject())
	w.next()
	for i := range count {
		testenv.WriteFile(t, w.path(fmt.Sprintf("branch/%d/m%d.sfn", i%20, i)), "fn f() {}\n")
	}
	w.save("other.sfn", badSource)
	reports, rebuilt := 0, map[string]bool{}
	for codes := ""; codes != "other.sfn:E0420" || len(rebuilt) < count+1; reports++ {
		report := w.next()
		for _, name := range report.Rebuilt {
			rebuilt[name] = true
		}
		codes = report.codes()
	}
	if reports > count/10 {
		t.Errorf("%d changes gave %d rebuilds", count, reports)
	}
}
