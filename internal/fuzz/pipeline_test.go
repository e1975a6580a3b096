package fuzz

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/progen"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var (
	mutants = flag.Int("mutants", 1000, "how many mutants TestMutants compiles")
	seed    = flag.Uint64("seed", 1, "which mutants it compiles")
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

func FuzzPipeline(f *testing.F) {
	addCases(f)
	for _, entry := range diagnostics.Catalogue() {
		for _, file := range entry.Wrong {
			f.Add(file.Text)
		}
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

// kindOf is what failures with one cause tend to share.
func kindOf(err error) string {
	first, _, _ := strings.Cut(fmt.Sprint(err), "\n")
	return particulars.ReplaceAllString(first, "")
}

// Each mutant that checks clean is mutated further, so programs drift far from the cases.
func TestMutants(t *testing.T) {
	const generations = 25
	engine := incremental.New(incremental.Options{})
	random := rand.New(rand.NewPCG(*seed, 0))
	cases := programs(t, "run")
	for i := range uint64(len(cases) / 4) {
		cases = append(cases, progen.Batch(*seed*1000+i, 1))
	}
	if *from != "" {
		cases = read(t, *from)
	}
	reported, clean := map[string]bool{}, 0
	report := func(text string, err error) {
		if kind := kindOf(err); !reported[kind] {
			reported[kind] = true
			text = Shrink(text, func(smaller string) bool { return kindOf(verify(t, engine, smaller)) == kind })
			t.Errorf("%s\n%v", strings.Join(strings.Fields(text), " "), verify(t, engine, text))
		}
	}
	for range *mutants / generations {
		text := cases[random.IntN(len(cases))]
		var last []byte
		for range generations {
			mutant := Mutate(text, random)
			if ir, err := compile(t, engine, mutant); err != nil {
				report(mutant, err)
			} else if ir != nil {
				text, last = mutant, ir
				clean++
			}
		}
		if last != nil {
			if err := testenv.VerifyIR(t, last); err != nil {
				report(text, err)
			}
		}
	}
	t.Logf("%d of %d mutants checked clean", clean, *mutants)
	if clean*10 < *mutants {
		t.Error("too few mutants reached lowering")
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
