package types

import (
	"slices"
	"testing"

	"github.com/sfnd-dev/sfnd/analysis/summary"
)

// linked makes a module of each text. Import paths are the keys.
func linked(texts map[string]string) map[string]*Module {
	modules, env := map[string]*Module{}, new(Env)
	for name, text := range texts {
		modules[name] = &Module{Path: name, Name: name}
		modules[name].SetSummary(new(summary.Summarizer).Summarize(text))
		modules[name].SetEnv(env)
	}
	for _, m := range modules {
		var targets []Target
		for _, imported := range m.Summary().Imports {
			targets = append(targets, Target{Module: modules[imported.Path]})
		}
		m.SetTargets(targets)
	}
	return modules
}

func TestLayoutFollowsC(t *testing.T) {
	m := linked(map[string]string{"m": `
		struct Mixed { a: u8; b: i32; c: u16; d: f64; e: boolean; }
		struct Outer { flag: u8; inner: Small; tail: u8; }
		struct Small { a: u16; b: u8; }
		struct Counted { name: string; next: Counted?; }
		enum Shape { Dot, Line { length: i32 }, Box { side: f64 } }
		enum List { End, Link { rest: List } }`})["m"]
	for name, want := range map[string]Layout{
		"Mixed":   {Size: 32, Align: 8, Offsets: []int64{0, 4, 8, 16, 24}},
		"Outer":   {Size: 8, Align: 2, Offsets: []int64{0, 2, 6}},
		"Counted": {Size: 24, Align: 8, Offsets: []int64{0, 16}, Counted: true},
		"Shape":   {Size: 16, Align: 8, Offsets: []int64{0, 8}},
		"List":    {Size: 16, Align: 8, Offsets: []int64{0, 8}, Counted: true},
	} {
		got := m.Own(name, TypeNames).Type().Layout()
		if got.Size != want.Size || got.Align != want.Align || got.Counted != want.Counted || !slices.Equal(got.Offsets, want.Offsets) {
			t.Errorf("%s: got %+v, want %+v", name, *got, want)
		}
	}
}

func TestLookupFollowsReexportsAndSurvivesTheirCycles(t *testing.T) {
	modules := linked(map[string]string{
		"main":   `import { renamed as local, ghost } from "middle";`,
		"middle": `export { real as renamed, ghost } from "leaf";`,
		"leaf":   `export { ghost } from "middle"; fn real() {}`,
	})
	if got := modules["main"].Lookup("local", AllNames, Untracked); got == nil || got != modules["leaf"].Own("real", ValueNames) {
		t.Errorf("local is %v", got)
	}
	if got := modules["main"].Lookup("ghost", AllNames, Untracked); got != nil {
		t.Errorf("ghost is %v", got)
	}
}

func TestOnlyAChangedTypeMakesItsUsersStale(t *testing.T) {
	modules := linked(map[string]string{
		"leaf": `struct Point { x: int; } fn size() -> int { return 1; }`,
		"user": `import { Point } from "leaf"; fn origin() -> Point {}`,
	})
	for _, step := range []struct {
		text  string
		stale int
	}{
		{`struct Point { x: int; } fn size() -> int { return 2; }`, 0},
		{`fn size() -> float { return 2; } struct Point { x: int; }`, 1},
		{`fn size() -> float { return 2; } struct Point { x: float; }`, 2},
	} {
		modules["user"].Own("origin", ValueNames).Type()
		stale := modules["leaf"].SetSummary(new(summary.Summarizer).Summarize(step.text))
		point := modules["leaf"].Own("Point", TypeNames)
		if result := modules["user"].Own("origin", ValueNames).Type().Elem; len(stale) != step.stale || result.Symbol != point {
			t.Errorf("%s: %d modules went stale, want %d; the result is %s", step.text, len(stale), step.stale, result)
		}
	}
}

func TestEffectsCoverTheirRefinements(t *testing.T) {
	if got := (Effects{"io", "net.http"}).Missing(Effects{"io.fs", "iox", "net", "net.http.get"}); !slices.Equal(got, Effects{"iox", "net"}) {
		t.Errorf("missing %v", got)
	}
	if got := (Effects{"io.fs", "net"}).With("io").With("net.ws"); !slices.Equal(got, Effects{"net", "io"}) {
		t.Errorf("merged to %v", got)
	}
}
