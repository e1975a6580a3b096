package fuzz

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/progen"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var (
	mutants = flag.Int("mutants", 1000, "how many variants of programs to try")
	seed    = flag.Uint64("seed", 1, "which variants to try")
	from    = flag.String("from", "", "mutate the files that match this `glob` instead of the project's own")
)

// compile takes text through the whole pipeline. It gives no IR if the text has errors.
func compile(t *testing.T, engine *incremental.Engine, text string) (ir []byte, err error) {
	const name = "untitled:fuzz"
	engine.SetBuffer(name, text)
	snapshot := engine.Snapshot()
	defer snapshot.Release()
	file := snapshot.File(name)
	err = snapshot.Each(t.Context(), []*incremental.File{file}, incremental.Pass{Emit: func(_ *incremental.File, llvm []byte) error {
		ir = bytes.Clone(llvm)
		return nil
	}})
	if fault, ok := errors.AsType[*incremental.InternalError](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, fault.Stack)
	}
	checkFindings(t, text, file.Diagnostics())
	if err == nil && ir == nil && !file.HasErrors() {
		err = errors.New("it checks clean, but gives no IR")
	}
	return ir, err
}

// examples returns a program that draws each code.
func examples() (texts []string) {
	for _, entry := range diagnostics.Catalogue() {
		for _, file := range entry.Wrong {
			texts = append(texts, file.Text)
		}
	}
	return texts
}

func FuzzPipeline(f *testing.F) {
	addCases(f)
	for _, text := range examples() {
		f.Add(text)
	}
	engine := incremental.New(incremental.Options{})
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := compile(t, engine, text); err != nil {
			t.Fatal(err)
		}
	})
}

// verify is compile, and then LLVM's verifier.
func verify(t *testing.T, engine *incremental.Engine, text string) error {
	ir, err := compile(t, engine, text)
	if ir == nil {
		return err
	}
	return testenv.VerifyIR(t, ir)
}

var particulars = regexp.MustCompile(`\d+|[%@][\w.]+|[%@]?"[^"]*"|` + "`[^`]*`")

var panicSite = regexp.MustCompile(`sfnd/(analysis|lowering|syntax)\S*\.go:\d+`)

// kindOf is what failures with one cause tend to share.
func kindOf(err error) string {
	first, stack, _ := strings.Cut(fmt.Sprint(err), "\n")
	return particulars.ReplaceAllString(first, "") + panicSite.FindString(stack)
}

// A search tries variants of programs, and reports the smallest form of each kind of failure once.
type search struct {
	*testing.T
	*rand.Rand
	engine   *incremental.Engine
	programs []string
	reported map[string]bool
}

func newSearch(t *testing.T, own []string) search {
	if *from != "" {
		own = read(t, *from)
	}
	return search{t, rand.New(rand.NewPCG(*seed, 0)), incremental.New(incremental.Options{}), own, map[string]bool{}}
}

func (s search) report(text string, err error) {
	if kind := kindOf(err); err != nil && !s.reported[kind] {
		s.reported[kind] = true
		text = Shrink(text, func(smaller string) bool { return kindOf(verify(s.T, s.engine, smaller)) == kind })
		s.Errorf("%q\n%v", text, verify(s.T, s.engine, text))
	}
}

// Each mutant that checks clean is mutated further, so programs drift far from the cases.
func TestMutants(t *testing.T) {
	const generations, generated = 25, 25
	own := programs(t, "run")
	for i := range uint64(generated) {
		own = append(own, progen.Batch(*seed*generated+i, 1))
	}
	s, clean := newSearch(t, own), 0
	for range *mutants / generations {
		text := s.programs[s.IntN(len(s.programs))]
		var last []byte
		for range generations {
			mutant := Mutate(text, s.Rand)
			ir, err := compile(t, s.engine, mutant)
			if s.report(mutant, err); ir != nil {
				text, last = mutant, ir
				clean++
			}
		}
		if last != nil {
			s.report(text, testenv.VerifyIR(t, last))
		}
	}
	t.Logf("%d of %d mutants checked clean", clean, *mutants)
	if clean*10 < *mutants {
		t.Error("too few mutants reached lowering")
	}
}

func TestHalfTypedCode(t *testing.T) {
	s := newSearch(t, slices.Concat(programs(t, "*"), examples()))
	for range *mutants {
		text := s.programs[s.IntN(len(s.programs))]
		for range 4 {
			text = Damage(text, s.Rand)
			_, err := compile(t, s.engine, text)
			s.report(text, err)
		}
	}
}

// Each file once broke the compiler. It may be refused, but what is accepted must give valid IR.
func TestPastFindings(t *testing.T) {
	engine := incremental.New(incremental.Options{})
	for _, text := range read(t, "testdata/findings/*.sfn") {
		if err := verify(t, engine, text); err != nil {
			t.Errorf("%s%v", text, err)
		}
	}
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	text := "fn a() {}\nfn b() { let x = 1; if x > 0 { f(2 * (1 / 0)); } g(); }"
	got := Shrink(text, func(smaller string) bool { return strings.Contains(smaller, "1 / 0") })
	if want := "fn b() { 1 / 0; }"; strings.Join(strings.Fields(got), " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
