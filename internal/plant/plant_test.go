package plant_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/plant"
	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/syntax"
)

var (
	corpus   = flag.String("corpus", "", "plant in the sources under this `folder` instead of the project's own")
	mistakes = flag.Int("mistakes", 1000, "how many mistakes to plant")
	seed     = flag.Uint64("seed", 1, "which mistakes to plant")
)

// site is a mistake in a file that has no error.
type site struct {
	plant.Mistake
	path, text string
}

func (s site) planted() string { return s.Edit.Apply(s.text) }

func (s site) line() int { return syntax.AppendLines(nil, s.text).Line(s.Edit.Span.Start) }

func (s site) String() string {
	return fmt.Sprintf("%s:%d: %s: %s", s.path, s.line()+1, s.Kind, strings.TrimSpace(strings.Split(s.planted(), "\n")[s.line()]))
}

type checker struct {
	*testing.T
	engine *incremental.Engine
}

func newChecker(t *testing.T) checker {
	paths := []string{*corpus}
	if *corpus == "" {
		paths = []string{filepath.Join(testenv.Root(), "runtime"), filepath.Join(testenv.Root(), "examples"), filepath.Join(testenv.Root(), "testdata", "run")}
	}
	for i, path := range paths {
		paths[i] = workspace.Canonical(path)
	}
	return checker{t, incremental.New(incremental.Options{Paths: paths})}
}

// sample picks sites at random, the same number of each kind.
func (c checker) sample(omissions bool) []site {
	snapshot := c.engine.Snapshot()
	defer snapshot.Release()
	var found sync.Map
	_, err := snapshot.Refresh(c.Context(), incremental.Pass{Visit: func(unit *incremental.Unit) error {
		if len(errorsIn(unit.Info.Diagnostics)) == 0 {
			found.Store(unit.Path, plant.Mistakes(unit.Info))
		}
		return nil
	}})
	if err != nil {
		c.Fatal(err)
	}
	byKind := map[string][]site{}
	for _, file := range snapshot.Inputs() {
		possible, _ := found.Load(file.Path)
		list, _ := possible.([]plant.Mistake)
		for _, mistake := range list {
			if omissions || !mistake.Omission {
				byKind[mistake.Kind] = append(byKind[mistake.Kind], site{mistake, file.Path, file.Text})
			}
		}
	}
	kinds := slices.Sorted(maps.Keys(byKind))
	if len(kinds) < 10 {
		c.Fatalf("only these kinds of mistake can be planted: %q", kinds)
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	sites := make([]site, *mistakes)
	for i := range sites {
		ofKind := byKind[kinds[i%len(kinds)]]
		sites[i] = ofKind[random.IntN(len(ofKind))]
	}
	return sites
}

// check returns the findings for a file as if it held text.
func (c checker) check(path, text string) []diagnostics.Diagnostic {
	c.engine.SetBuffer(path, text)
	defer c.engine.CloseBuffer(path)
	snapshot := c.engine.Snapshot()
	defer snapshot.Release()
	file, err := snapshot.Diagnose(path)
	if err != nil {
		c.Fatal(err)
	}
	return slices.DeleteFunc(slices.Clone(snapshot.ImportFixer().Findings(file)), func(d diagnostics.Diagnostic) bool { return d.Severity == diagnostics.Hint })
}

// passOnEffects is check after each caller has taken its own fix for an effect that a fix has declared, as with `--fix`.
// A `fn` type that the function no longer fits is left out: whether to widen it is for the user to say.
func (c checker) passOnEffects(path, text string) []diagnostics.Diagnostic {
	for {
		findings := c.check(path, text)
		missing := slices.DeleteFunc(slices.Clone(findings), func(d diagnostics.Diagnostic) bool { return d.Code != diagnostics.MissingEffect })
		fixed, count := diagnostics.ApplyFixes(text, missing)
		if count == 0 {
			return slices.DeleteFunc(findings, func(d diagnostics.Diagnostic) bool { return d.Code == diagnostics.FunctionMismatch })
		}
		text = fixed
	}
}

func errorsIn(findings []diagnostics.Diagnostic) []diagnostics.Diagnostic {
	return slices.DeleteFunc(slices.Clone(findings), func(d diagnostics.Diagnostic) bool { return d.Severity != diagnostics.Error })
}

// added returns the findings of after that before lacks. It compares words, since edits move positions.
func added(before, after []diagnostics.Diagnostic) []diagnostics.Diagnostic {
	known := map[string]int{}
	for _, d := range before {
		known[d.Message]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(d diagnostics.Diagnostic) bool {
		known[d.Message]--
		return known[d.Message] >= 0
	})
}

func messages(findings []diagnostics.Diagnostic) (list []string) {
	for _, d := range findings[:min(3, len(findings))] {
		list = append(list, string(d.Code)+" "+d.Message)
	}
	return list
}

func TestMistakesAreReportedOnTheirLine(t *testing.T) {
	c := newChecker(t)
	sites, kinds := c.sample(false), map[string]bool{}
	found, alone := 0, 0
	for _, s := range sites {
		kinds[s.Kind] = true
		drawn := added(c.check(s.path, s.text), c.check(s.path, s.planted()))
		lines := syntax.AppendLines(nil, s.planted())
		switch {
		case !slices.ContainsFunc(drawn, func(d diagnostics.Diagnostic) bool { return lines.Line(d.Span.Start) == s.line() }):
			t.Logf("missed %v\n\tdrew %q", s, messages(drawn))
		case len(drawn) > 1:
			t.Logf("reported more than once %v\n\tdrew %q", s, messages(drawn))
			found++
		default:
			found++
			alone++
		}
	}
	t.Logf("%d mistakes of %d kinds: %d reported on their line, %d by a single diagnostic", len(sites), len(kinds), found, alone)
	if found*100 < len(sites)*99 || alone*100 < len(sites)*98 {
		t.Error("want 99% on their line, and 98% by a single diagnostic")
	}
}

func TestFixesRemoveTheirDiagnosticAndAddNoError(t *testing.T) {
	c := newChecker(t)
	tried := map[diagnostics.Code]int{}
	for _, s := range c.sample(true) {
		wrong := s.planted()
		before := c.check(s.path, wrong)
		drawn := added(c.check(s.path, s.text), before)
		for _, finding := range drawn[:min(2, len(drawn))] {
			for _, fix := range finding.Fixes {
				tried[finding.Code]++
				fixed := fix.Apply(wrong)
				after := c.check(s.path, fixed)
				removed := slices.ContainsFunc(added(after, before), func(d diagnostics.Diagnostic) bool { return d.Message == finding.Message })
				if strings.Contains(fix.Title, "![") {
					after = c.passOnEffects(s.path, fixed)
				}
				if !removed {
					t.Errorf("%v\n\t%q leaves %q", s, fix.Title, finding.Message)
				} else if caused := errorsIn(added(before, after)); len(caused) > 0 {
					t.Errorf("%v\n\t%q causes %q", s, fix.Title, messages(caused))
				}
			}
		}
	}
	t.Log("fixes tried: ", tried)
	for _, code := range []diagnostics.Code{
		diagnostics.MissingEffect, diagnostics.UndefinedValue, diagnostics.UndefinedFunction, diagnostics.UnknownField, diagnostics.MixedArithmetic, diagnostics.MissingMatchArms,
	} {
		if tried[code] == 0 {
			t.Errorf("no fix for %s was tried", code)
		}
	}
}

func TestNearlyEveryExpressionHasAType(t *testing.T) {
	snapshot := newChecker(t).engine.Snapshot()
	defer snapshot.Release()
	var all, unknown atomic.Int64
	_, err := snapshot.Refresh(t.Context(), incremental.Pass{Visit: func(unit *incremental.Unit) error {
		for i, d := range unit.Tree.Nodes {
			n := syntax.Node(i)
			// A name has no type where it is declared or names a type, a namespace or a callee.
			if !d.Kind.IsExpression() || d.Has(syntax.Piece) || unit.Info.TypeOf(n) == nil && (d.Kind == syntax.Ident || d.Kind == syntax.Member || d.Kind == syntax.StringLit) {
				continue
			}
			all.Add(1)
			if found := unit.Info.TypeOf(n); found == nil || found.IsBroken() {
				unknown.Add(1)
			}
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d of %d expressions have an unknown type", unknown.Load(), all.Load())
	if unknown.Load()*200 >= all.Load() {
		t.Error("want fewer than 0.5%")
	}
}
