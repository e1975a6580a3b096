package ownership_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/syntax"
)

var update = flag.Bool("update", false, "rewrite the markers in testdata")

const marker = " //="

func planOf(t *testing.T, path string) (*incremental.Unit, *ownership.Plan) {
	t.Helper()
	snapshot := incremental.New(incremental.Options{}).Snapshot()
	t.Cleanup(snapshot.Release)
	unit, err := snapshot.Unit(workspace.Canonical(path))
	if err != nil {
		t.Fatal(err)
	}
	return unit, new(ownership.Planner).Plan(unit.Info, ownership.Options{})
}

// TestPlans compares each line's marker with the plan of the last binding that the line declares.
func TestPlans(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.sfn")
	if len(paths) == 0 {
		t.Fatal("no test data")
	}
	for _, path := range paths {
		unit, plan := planOf(t, path)
		if unit.HasErrors() {
			t.Fatal(path, unit.Info.Diagnostics)
		}
		starts, planned := syntax.AppendLines(nil, unit.Text), map[int]string{}
		for id, binding := range plan.Bindings {
			if binding.Symbol != nil {
				planned[starts.Line(binding.Symbol.NameSpan().Start)] = describe(plan, ownership.BindingID(id), starts)
			}
		}
		lines := strings.Split(unit.Text, "\n")
		for i, line := range lines {
			if code, want, marked := strings.Cut(line, marker); marked && strings.TrimSpace(want) != planned[i] {
				if lines[i] = code + marker + " " + planned[i]; !*update {
					t.Errorf("%s:%d:\n got %s\nwant%s", path, i+1, planned[i], want)
				}
			}
		}
		if *update {
			testenv.WriteFile(t, path, strings.Join(lines, "\n"))
		}
	}
}

func describe(plan *ownership.Plan, id ownership.BindingID, lines syntax.Lines) string {
	binding, owner := plan.Bindings[id], "borrowed"
	if binding.Owned {
		owner = "owned"
	}
	text := fmt.Sprintf("%s, %s: %s", binding.Kind, owner, plan.Explain(id, lines))
	for _, drop := range plan.Drops {
		if drop.Binding == id {
			text += fmt.Sprintf("; dropped %s (%d)", drop.Exit, lines.Line(plan.DropSpan(drop).Start)+1)
		}
	}
	return text
}

func TestBindingsPastTheLimitAreOwnedAndDropped(t *testing.T) {
	const count = 100
	source := "fn f(names: string[]) {\n" + strings.Repeat("let name = names[0];\n", count) + "}"
	_, plan := planOf(t, filepath.Join(testenv.Folder(t, map[string]string{"many.sfn": source}), "many.sfn"))
	if want := count + 1 - 63; len(plan.Drops) != want {
		t.Errorf("%d drops, want %d", len(plan.Drops), want)
	}
}

// Editors plan code as it is typed, so a program with a hole anywhere must get a plan with a reason for each binding.
func TestHalfTypedCodeHasAPlan(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata", "run", "ownership", "*.sfn"))
	engine := incremental.New(incremental.Options{})
	var planner ownership.Planner
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for cut := 0; cut+5 < len(text); cut += 7 {
			engine.SetBuffer("untitled:1", string(text[:cut])+string(text[cut+5:]))
			snapshot := engine.Snapshot()
			unit, err := snapshot.Unit("untitled:1")
			if err != nil {
				t.Fatal(path, cut, err)
			}
			plan, lines := planner.Plan(unit.Info, ownership.Options{}), syntax.AppendLines(nil, unit.Text)
			for id := 1; id < len(plan.Bindings); id++ {
				if plan.Explain(ownership.BindingID(id), lines) == "" {
					t.Errorf("%s less bytes %d to %d: binding %d has no reason", path, cut, cut+5, id)
				}
			}
			snapshot.Release()
		}
	}
}
