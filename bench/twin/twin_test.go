package twin

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func lineCounts(t *testing.T, l *Language, shape Shape, lines int) (counts []int, total int) {
	t.Helper()
	workspace, err := l.Write(t.TempDir(), shape, lines)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range workspace.Modules {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		counts = append(counts, strings.Count(string(text), "\n"))
		total += counts[len(counts)-1]
	}
	return counts, total
}

func TestTwinsMatchLineForLine(t *testing.T) {
	const lines = 10_000
	for _, shape := range Shapes {
		sailfin, total := lineCounts(t, Sailfin, shape, lines)
		golang, _ := lineCounts(t, Go, shape, lines)
		if !slices.Equal(sailfin, golang) {
			t.Errorf("%s: lines per module differ:\n%v\n%v", shape, sailfin, golang)
		}
		if total < lines || total > lines*101/100 {
			t.Errorf("%s: got %d lines, want about %d", shape, total, lines)
		}
	}
}

func TestTwinsPrintTheSame(t *testing.T) {
	const lines = 2000
	sailfin, err := Sailfin.Write(t.TempDir(), Many, lines)
	if err != nil {
		t.Fatal(err)
	}
	golang, err := Go.Write(t.TempDir(), Many, lines)
	if err != nil {
		t.Fatal(err)
	}
	goRun := testenv.Command(t, "go", "run", ".")
	goRun.Dir = golang.Root
	want := testenv.Capture(t, goRun) // The Go twin prints to standard error.
	got := testenv.Capture(t, testenv.Command(t, testenv.BuildFile(t, sailfin.Main, "-O0")))
	if want.Exit != 0 || got != (testenv.Result{Stdout: want.Stderr}) {
		t.Errorf("Sailfin gives %+v and Go %+v", got, want)
	}
}
