package lowering_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

func lower(t *testing.T, path string, options lowering.Options) (*incremental.Unit, *native.Module) {
	t.Helper()
	snapshot := incremental.New(incremental.Options{}).Snapshot()
	t.Cleanup(snapshot.Release)
	unit, err := snapshot.Unit(workspace.Canonical(path))
	if err != nil {
		t.Fatal(err)
	}
	module, err := unit.Native(options)
	if err != nil {
		t.Fatal(err, unit.Info.Diagnostics)
	}
	return unit, module
}

func lowerSource(t *testing.T, source string, options lowering.Options) *native.Module {
	t.Helper()
	_, module := lower(t, filepath.Join(testenv.Folder(t, map[string]string{"main.sfn": source}), "main.sfn"), options)
	return module
}

// plannedDrops lists what hover shows: the binding and the source of each drop.
func plannedDrops(unit *incremental.Unit, options lowering.Options) (drops []string) {
	var planner ownership.Planner
	for _, info := range append(slices.Clone(unit.Info.Instances), unit.Info) {
		plan := planner.Plan(info, ownership.Options{CountEverything: options.CountEverything})
		for _, drop := range plan.Drops {
			binding, name := plan.Bindings[drop.Binding], ""
			if binding.Symbol != nil && binding.Storage == ownership.InSlot && !binding.Scoped {
				name = binding.Symbol.Name
			}
			span := plan.DropSpan(drop)
			drops = append(drops, fmt.Sprintf("%q at %d-%d", name, span.Start, span.End))
		}
	}
	return drops
}

// emittedDrops lists the drops in the IR. Off the paths of throws, no other instruction may drop a named variable.
func emittedDrops(t *testing.T, m *native.Module) (drops []string) {
	for _, f := range m.Functions {
		for v, unwinding := range onlyReachedByThrows(m, f) {
			in := m.Instructions[f.First+native.Value(v)]
			span, found := m.Spans[in.Span], []native.Instruction(nil)
			switch {
			case isDrop(in, lowering.BindingDrop):
				found = append(found, in)
			case in.Op == native.OpJump && in.Mode == lowering.SharedDrop:
				found = sharedDrops(m.Instructions[f.First:f.End], in)
			case droppedName(m, in) != "" && !unwinding && !isDrop(in, lowering.SharedDrop):
				t.Errorf("line %d drops `%s`, which the plan does not", span.Line, droppedName(m, in))
			}
			for _, drop := range found {
				drops = append(drops, fmt.Sprintf("%q at %d-%d", droppedName(m, drop), span.Start, span.End))
			}
		}
	}
	return drops
}

func isDrop(in native.Instruction, mode uint8) bool {
	return in.Mode == mode && slices.Contains([]native.Op{native.OpDrop, native.OpRelease, native.OpDropElements, native.OpCall}, in.Op)
}

func droppedName(m *native.Module, in native.Instruction) string {
	if in.Op != native.OpDrop || m.Instructions[in.A].Op != native.OpSlot {
		return ""
	}
	return string(m.Text(m.Instructions[in.A].Text()))
}

// sharedDrops follows a jump down the blocks that each hold one shared drop, or that stand for a `try`.
func sharedDrops(body []native.Instruction, jump native.Instruction) (drops []native.Instruction) {
	for jump.Op == native.OpJump {
		i := 1 + slices.IndexFunc(body, func(in native.Instruction) bool { return in.Op == native.OpLabel && in.A == jump.A })
		for ; !body[i].Op.IsTerminator(); i++ {
			if isDrop(body[i], lowering.SharedDrop) {
				drops = append(drops, body[i])
			}
		}
		if jump = body[i]; jump.Mode == lowering.SharedDrop {
			break
		}
	}
	return drops
}

// onlyReachedByThrows says, for each instruction of a function, whether no jump from its entry leads there.
func onlyReachedByThrows(m *native.Module, f native.Function) []bool {
	body := m.Instructions[f.First:f.End]
	labels, unreached := map[uint32]int{}, make([]bool, len(body))
	for i, in := range body {
		if unreached[i] = true; in.Op == native.OpLabel {
			labels[in.A] = i
		}
	}
	var visit func(i int)
	visit = func(i int) {
		for ; unreached[i]; i++ {
			in := body[i]
			if unreached[i] = false; !in.Op.IsTerminator() {
				continue
			}
			for k, operand := range []uint32{in.A, in.B, in.C} {
				if in.Op.Operand(k) == native.BlockOperand {
					visit(labels[operand])
				}
			}
			for pair := range slices.Chunk(m.List(in.List), 2) {
				visit(labels[pair[1]])
			}
			return
		}
	}
	visit(0)
	return unreached
}

func TestHoverDropsAreThoseInTheIR(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata", "run", "*", "*.sfn"))
	total := 0
	for _, path := range paths {
		for _, options := range []lowering.Options{{}, {CountEverything: true}} {
			t.Run(filepath.Base(path), func(t *testing.T) {
				unit, module := lower(t, path, options)
				planned, emitted := plannedDrops(unit, options), emittedDrops(t, module)
				slices.Sort(planned)
				slices.Sort(emitted)
				if total += len(planned); !slices.Equal(planned, emitted) {
					t.Errorf("hover shows\n%q\nbut the IR has\n%q", planned, emitted)
				}
			})
		}
	}
	if total < len(paths) || total == 0 {
		t.Errorf("only %d drops in %d programs", total, len(paths))
	}
}

// cost counts what a function of that name, in whichever variant has its body, allocates on the heap and retains.
func cost(m *native.Module, name string) (allocations, retains int) {
	for _, f := range m.Functions {
		if string(m.Text(f.Name)) != name || f.Span.Start == f.Span.End {
			continue
		}
		for _, in := range m.Instructions[f.First:f.End] {
			switch in.Op {
			case native.OpNew, native.OpConcat, native.OpNewArray:
				if native.Placement(in.Mode) == native.Heap {
					allocations++
				}
			case native.OpRetain:
				retains++
			}
		}
	}
	return allocations, retains
}

func TestWhatNeedsNoCountGetsNone(t *testing.T) {
	const declarations = `
struct Vector { x: float; y: float; }
struct Tree { name: string; left: Tree?; }
enum Term { Leaf { name: string }, Not { inner: Term } }
fn add(a: Vector, b: Vector) -> Vector { return Vector { x: a.x + b.x, y: a.y + b.y }; }
fn apply(f: fn () -> int) -> int { return f(); }
`
	for name, function := range map[string]string{
		"new structs": `fn f(vs: Vector[]) -> float {
			let mut sum = Vector { x: 0.0, y: 0.0 };
			for v in vs { sum = add(sum, add(v, vs[0])); }
			return sum.x; }`,
		"recursion":         `fn f(t: Tree?) -> int { if t == null { return 0; } return t.name.length + f(t.left); }`,
		"a cursor":          `fn f(t: Tree?) -> int { let mut at = t; let mut n = 0; while at != null { at = at.left; n += 1; } return n; }`,
		"patterns":          `fn f(t: Term) -> int { match t { Term.Leaf { name } => return name.length, Term.Not { inner } => return f(inner) } }`,
		"temporaries":       `fn f(n: int) -> int { let line = "n=${n}"; return char_code(line + "!") + line.length; }`,
		"a closure":         `fn f() -> int { let mut n = 0; return apply(fn () -> int { return 1; }) + n; }`,
		"closure arguments": `fn f(vs: Vector[], g: fn (Vector) -> float) -> float { for v in vs { g(v); } return g(vs[0]) + g(add(vs[0], vs[1])); }`,
		"an array":          `fn f(n: int) -> int { let xs = [n]; xs.push(1); return xs.reduce(0, fn (a, b) => a + b); }`,
		"a move":            `fn f(xs: string[], g: fn () -> string) { let s = g(); xs.push(s); }`,
		"appending":         `fn f(t: Tree) -> string { let mut s = ""; for i in 0..9 { s = s + i; t.name += i; } return s; }`,
	} {
		t.Run(name, func(t *testing.T) {
			if allocations, retains := cost(lowerSource(t, declarations+function, lowering.Options{}), "f"); allocations+retains != 0 {
				t.Errorf("%d allocations and %d retains, want none", allocations, retains)
			}
		})
	}
}

func TestCountingEverythingLeavesNothingOffTheHeap(t *testing.T) {
	_, m := lower(t, filepath.Join(testenv.Root(), "testdata", "run", "ownership", "stack_and_arena.sfn"), lowering.Options{CountEverything: true})
	for _, in := range m.Instructions {
		if (in.Op == native.OpNew || in.Op == native.OpNewArray || in.Op == native.OpConcat) && native.Placement(in.Mode) != native.Heap {
			t.Errorf("line %d has a %s off the heap", m.Spans[in.Span].Line, in.Op)
		}
	}
}

func TestLongChainsAreNotNesting(t *testing.T) {
	const links = 20000
	source := "fn f(n: int, s: string) -> string {\nlet sum = n" + strings.Repeat(" + n", links) + ";\n" +
		"if n == 0 && n < 1" + strings.Repeat(" || n == 2", links) + " { return s; }" + strings.Repeat(" else if n == 1 { return s; }", links) +
		"\nreturn s" + strings.Repeat(" + sum", links) + ";\n}"
	if size := len(lowerSource(t, source, lowering.Options{}).Instructions); size < 4*links || size > 40*links {
		t.Errorf("%d instructions for four chains of %d links", size, links)
	}
}

func TestExitsShareTheirDrops(t *testing.T) {
	const exits = 2000
	step := "let s = g(); if s.length == 1 { return s; } if s.length == 2 { continue; }\n"
	source := "fn f(g: fn () -> string) -> string { loop {\n" + strings.Repeat(step, exits) + "} }"
	if size := len(lowerSource(t, source, lowering.Options{}).Instructions); size > 60*exits {
		t.Errorf("%d instructions for %d variables, each with two exits", size, exits)
	}
}

func TestOnlyComputedGlobalsNeedAnInitialiser(t *testing.T) {
	const constants = "let size = 4 * 1024;\nlet mut last: *u8 = 0 as *u8;\nlet low: i32 = -size as i32;\nlet name = \"x\";\n"
	if name := lowering.Initialiser(lowerSource(t, constants, lowering.Options{})); name != "" {
		t.Errorf("constants got the initialiser %s", name)
	}
	module := lowerSource(t, constants+"let sizes = [size];", lowering.Options{})
	if lowering.Initialiser(module) == "" {
		t.Error("an array got no initialiser")
	}
	if _, err := lowering.Entry(module, nil, false); err == nil || !strings.Contains(err.Error(), "no `main` function") {
		t.Errorf("a program with no main gave %v", err)
	}
}
