package incremental

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

var (
	corpus     = flag.String("corpus", "../testdata", "the folder of sources to type in")
	keystrokes = flag.Int("keystrokes", 12, "how many edits to make in each of them")
)

// retype makes the small changes of someone at work in a file. Lines copied from elsewhere in it name real things.
func retype(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	at, other := random.IntN(len(lines)), lines[random.IntN(len(lines))]
	cut := random.IntN(len(lines[at]) + 1)
	switch random.IntN(5) {
	case 0:
		lines[at] = ""
	case 1:
		lines[at] = lines[at][:cut] + lines[at][min(cut+1, len(lines[at])):]
	case 2:
		lines[at] = lines[at][:cut] + string("x1.(\";{"[random.IntN(7)]) + lines[at][cut:]
	default:
		lines = slices.Insert(lines, at, other)
	}
	return strings.Join(lines, "")
}

func listed(findings []diagnostics.Diagnostic) []byte {
	var text []byte
	for _, finding := range findings {
		text = fmt.Appendf(text, "%+v\n", finding)
	}
	return text
}

func TestCheckingOneBodyEqualsCheckingTheFile(t *testing.T) {
	p := &project{Engine: New(Options{Paths: []string{workspace.Canonical(*corpus)}}), t: t}
	s := p.Snapshot()
	var paths []string
	for _, f := range s.Inputs() {
		paths = append(paths, f.Path)
	}
	s.Release()

	shortcuts := 0
	for seed, path := range paths {
		original, err := os.ReadFile(path)
		p.must(err)
		random, text := rand.New(rand.NewPCG(uint64(seed), 0)), string(original)
		for i := range *keystrokes {
			before := text
			if text = retype(random, text); i%4 == 0 {
				text = string(original)
			}
			p.SetBuffer(path, text)
			s := p.Snapshot()
			f, err := s.Diagnose(path)
			p.must(err)
			quick := listed(f.result.Load().diagnostics)
			if f.open == nil || f.open.generation != f.generation {
				shortcuts++
			}
			_, err = s.Unit(path)
			p.must(err)
			if whole := listed(f.result.Load().diagnostics); string(quick) != string(whole) {
				t.Errorf("%s after\n%s%s", filepath.Base(path), diff.Diff("before", []byte(before), "after", []byte(text)), diff.Diff("one body", quick, "whole", whole))
			}
			s.Release()
		}
		p.CloseBuffer(path)
	}
	if t.Logf("%d edits were checked by one body", shortcuts); shortcuts < len(paths) {
		t.Error("too few edits took the shortcut")
	}
}
