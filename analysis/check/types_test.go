package check_test

import (
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/syntax"
)

const context = `
struct Box<T> { value: T; }
enum Cell { Count { n: int, note: string }, Label { note: string? } }
fn first<T>(items: T[]) -> T { return items[0]; }
async fn later() -> string { return ""; }
fn takes(outcome: Result<int, string>, list: float[]) {}
let inferred = [limit * 2];
let limit = 1.5;
fn main(argv: string[]) ![io] {
    let byte: u8 = 1; let small: i32 = 1; let word: u32 = 1; let size: usize = 1; let n = 1;
    let cell = Cell.Count { n: 1 }; let raw: *i32 = null;
`

func TestTypesOfVariables(t *testing.T) {
	engine := incremental.New(incremental.Options{})
	for value, want := range map[string]string{
		"byte + 1": "u8", "1 + byte": "u8", "byte + 256": "int", "byte + -1": "int", "byte * (1 << 4)": "u8",
		"byte + small": "i32", "small + word": "int", "size + n": "usize", "byte << n": "u8",
		"n * 0.5": "float", "18446744073709551615": "u64", "raw + 1": "*i32", "raw - raw": "int", `n + "a"`: "string",
		"[1, 2.5]": "float[]", `[null, "a"]`: "string?[]", "n > 0 ? n : null": "int?", "null": "any", "0..3": "int[]",
		"Box { value: byte }": "Box<u8>", "first(argv)": "string", "argv.map(fn(s) => s.length)": "int[]",
		"argv.reduce(0.5, fn(sum, s) => sum + 1)": "float", "[1].reduce(0, fn(sum, x) -> float { return sum + 1; })": "float", "later()": "Task<string>", "await later()": "string",
		"cell.n": "int", "cell.note": "string?", "cell.variant": "string", "inferred": "float[]", "argv[0][0]": "string",
		"fn(s: string) { print(s); }": "fn(string) ![io.console]", "channel(1)": "Channel<any>",
		"[]; v.length; v.push(byte)": "u8[]", "[]; takes(Result.Ok { value: 1 }, v)": "float[]",
		"Result.Ok { value: 1 }; takes(v, [])": "Result<int, string>",
	} {
		const path = "untitled:types"
		engine.SetBuffer(path, context+"let v = "+value+";\n}")
		snapshot := engine.Snapshot()
		unit, err := snapshot.Unit(path)
		if err != nil {
			t.Fatal(err)
		}
		around := unit.Tree.PathTo(uint32(strings.LastIndex(unit.Tree.Source, "let v") + len("let ")))
		name := around[len(around)-1]
		if got := unit.Info.TypeOf(name); unit.Tree.Kind(name) != syntax.Ident || got.String() != want || len(unit.Info.Diagnostics) > 0 {
			t.Errorf("%s is %s with %v, want %s", value, got, unit.Info.Diagnostics, want)
		}
		snapshot.Release()
	}
}
