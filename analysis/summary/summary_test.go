package summary

import (
	"reflect"
	"strings"
	"testing"
)

const module = `import { unit } from "./units";
struct Point { x: int; fn norm(self) -> int { return self.x; } }
let origin = 0;
let table: int[] = [1, 2, 3];
fn scale(n: int, by: int = 2) -> int ![io] {
    return n * by;
}
fn first<T>(items: T[]) -> T { return items[0]; }
`

func TestFingerprintsCoverWhatOthersObserve(t *testing.T) {
	var z Summarizer
	before := z.Summarize(module)
	for _, c := range []struct {
		old, new             string
		types, values, lines bool
	}{
		{old: "n * by", new: "by * n + 1"},
		{old: "return self.x", new: "return -self.x"},
		{old: "[1, 2, 3]", new: "[4, 5, 6, 7]"},
		{old: "let origin", new: "/* note */ let  origin"},
		{old: "let origin", new: "\nlet origin", lines: true},
		{old: "origin = 0", new: `origin = ""`, values: true},
		{old: "int = 2", new: "int = 3", values: true},
		{old: "![io]", new: "![net]", values: true},
		{old: "items[0]", new: "items[1]", values: true, lines: true},
		{old: "x: int", new: "x: float", types: true, values: true},
		{old: "./units", new: "./other", types: true, values: true},
	} {
		after := z.Summarize(strings.Replace(module, c.old, c.new, 1))
		got := [...]bool{after.Types != before.Types, after.Values != before.Values, after.Lines != before.Lines}
		if want := [...]bool{c.types, c.values, c.lines}; got != want {
			t.Errorf("%q to %q changes types, values and lines as %v, want %v", c.old, c.new, got, want)
		}
	}
}

func TestUpdateEqualsSummarize(t *testing.T) {
	var z Summarizer
	before := z.Summarize(module)
	for at := range len(module) {
		for _, typed := range []string{"x", "\n", "{", "}", "\"", "//"} {
			src := module[:at] + typed + module[at:]
			got, want := z.Update(before, src), z.Summarize(src)
			if got.Types != want.Types || got.Values != want.Values || got.Lines != want.Lines || !reflect.DeepEqual(got.Outline().Nodes, want.Outline().Nodes) {
				t.Fatalf("the summaries differ for:\n%s", src)
			}
		}
	}
}

func TestShedOutlineComesBackTheSame(t *testing.T) {
	var z Summarizer
	edited := z.Update(z.Summarize(module), strings.Replace(module, "n * by", "by * n + 1", 1))
	before := edited.Outline()
	edited.Shed()
	if after := edited.Outline(); after == before || !reflect.DeepEqual(after, before) {
		t.Errorf("the outline was\n%+v\nand is now\n%+v", before, after)
	}
}
