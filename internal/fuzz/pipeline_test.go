package fuzz

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var (
	mutants = flag.Int("mutants", 1000, "how many mutants TestMutants compiles")
	seed    = flag.Uint64("seed", 1, "which mutants it compiles")
	keep    = flag.String("keep", "", "write the mutants that fail to this `folder`")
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

var particulars = regexp.MustCompile(`\d+|%[\w.]+|@[\w.]+`)

// Each mutant that checks clean is mutated further, so programs drift far from the cases.
func TestMutants(t *testing.T) {
	const generations = 25
	engine := incremental.New(incremental.Options{})
	random := rand.New(rand.NewPCG(*seed, 0))
	cases := programs(t, "run")
	reported, clean := map[string]bool{}, 0
	report := func(text string, err error) {
		kind := particulars.ReplaceAllString(fmt.Sprintf("%.150v", err), "")
		if reported[kind] {
			return
		}
		reported[kind] = true
		if *keep == "" {
			t.Errorf("%v\n%s", err, text)
			return
		}
		path := filepath.Join(*keep, fmt.Sprintf("mutant%d.sfn", len(reported)))
		testenv.WriteFile(t, path, text)
		t.Errorf("%s: %v", path, err)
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
