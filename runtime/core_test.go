package runtime_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// Each program in testdata/core asserts what it expects, and prints "ok" at its end.
func TestCorePrograms(t *testing.T) {
	paths, err := filepath.Glob("testdata/core/*.sfn")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	for _, path := range paths {
		for _, flags := range [][]string{{"-O2"}, {"-O0", "--oracle=heap"}, {"-O0", "--sanitize=address"}} {
			t.Run(filepath.Base(path)+strings.Join(flags, ""), func(t *testing.T) {
				t.Parallel()
				got := testenv.Capture(t, testenv.Command(t, testenv.BuildFile(t, path, flags...)))
				if got.Stdout != "ok\n" || got.Stderr != "" || got.Exit != 0 {
					t.Errorf("got %+v", got)
				}
			})
		}
	}
}

func TestNumbersPrintAsCDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	floats := []float64{0.0001, 0.00009999, 0.001, 0.01, 0.1, 0.09999999999999999, 0.5, 1, 2.5, 99.99999999999999, 1e15, 999999999999999.4, 999999999999998.5, 100000000000000.5, 1e-300, 1e300}
	integers := []int64{0, math.MinInt64, math.MaxInt64}
	for power := int64(1); power < 1e18; power *= 10 {
		integers = append(integers, power-1, power, -power)
	}
	for range 3000 {
		x := (random.Float64() - 0.5) * math.Pow(10, float64(random.IntN(24)-6))
		floats = append(floats, x, math.Round(x*1000)/1000+1)
	}
	var floatTexts, integerTexts, want []string
	for _, x := range floats {
		floatTexts, want = append(floatTexts, strconv.FormatFloat(x, 'e', -1, 64)), append(want, fmt.Sprintf("%.15g", x))
	}
	for _, n := range integers {
		integerTexts, want = append(integerTexts, fmt.Sprintf("%d - 1", n+1)), append(want, fmt.Sprint(n))
	}
	integerTexts[2] = want[len(floats)+2]
	want = append(want, "18446744073709551615 nan inf -inf 0")
	got := testenv.Run(t, `fn main() ![io] {
    for x in [`+strings.Join(floatTexts, ", ")+`] { print(x); }
    for n in [`+strings.Join(integerTexts, ", ")+`] { print(n); }
    let zero = 0.0;
    print("${(0 - 1) as u64} ${zero / zero} ${1.0 / zero} ${-1.0 / zero} ${-zero}");
}`)
	lines := strings.Split(strings.TrimSpace(got.Stdout), "\n")
	if len(lines) != len(want) {
		t.Fatalf("got %d lines, want %d: %s", len(lines), len(want), got.Stderr)
	}
	for i := range want {
		if lines[i] != want[i] {
			t.Errorf("got %s, want %s", lines[i], want[i])
		}
	}
}

func TestHeapCheckListsLeaksByType(t *testing.T) {
	got := testenv.Run(t, `struct Ring { mut next: Ring?; }
let mut kept: string[] = [];
fn main() {
    kept.push("held by a global, ${kept.length}");
    for _ in 0..3 {
        let ring = Ring { next: null };
        ring.next = ring;
    }
}`, "--oracle=heap")
	if want := "heap check: leaked 3 of Ring (48 bytes)\n"; got.Stderr != want || got.Exit != 23 {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestFailedOutputIsReported(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer full.Close()
	var stderr strings.Builder
	command := testenv.Command(t, testenv.Build(t, `fn main() ![io] { print("lost"); }`))
	command.Stdout, command.Stderr = full, &stderr
	if err := command.Run(); err == nil || !strings.Contains(stderr.String(), "cannot write to standard output: No space left") {
		t.Errorf("got %v, %q", err, &stderr)
	}
}

// A check that is made once for a whole loop must still fail at the first bad index, and no sooner.
func TestTightLoopsPanicAtTheFirstBadIndex(t *testing.T) {
	program := testenv.Build(t, `fn main(argv: string[]) {
    let start = string.to_number(argv[1]) as int;
    let end = string.to_number(argv[2]) as int;
    let shift = string.to_number(argv[3]) as int;
    let items: int[] = [];
    for i in 0..100 { items.push(i); }
    for i in start..end { items[i + shift] += 1; }
}`)
	for arguments, want := range map[string]string{
		"0 100 0": "", "-7 93 7": "", "50 10 1000": "",
		"0 101 0": "index is 100 ", "0 100 1": "index is 100 ", "0 50 -1": "index is -1 ", "200 201 0": "index is 200 ",
		"-9e18 9e18 9e18": "index is 100 ",
	} {
		got := testenv.Capture(t, testenv.Command(t, program, strings.Fields(arguments)...))
		if !strings.Contains(got.Stderr, want) || (got.Exit == 0) != (want == "") {
			t.Errorf("%s: got %+v, want %q", arguments, got, want)
		}
	}
}

func TestGlobalsAreSharedWhenThreadsStart(t *testing.T) {
	got := testenv.Run(t, `let names = ["a${1}", "b${2}"];
let mut latest: string[]? = null;
let mut log = "";
fn visit() -> int {
    let mut total = 0;
    for _ in 0..1000 {
        let copies = [names[0], latest[0], log];
        total += copies[0].length + copies[1].length + copies[2].length;
    }
    return total;
}
fn main() ![io] {
    latest = ["c${3}"];
    log += "d${4}";
    print(parallel [visit, visit]);
}`, "-O0", "--sanitize=thread")
	if got.Stdout != "[6000, 6000]\n" || got.Stderr != "" {
		t.Errorf("got %+v", got)
	}
}

func TestThreadLocalsGoWithTheirThread(t *testing.T) {
	const program = `thread_local let mut names: string[] = [];
fn main() ![io, clock] {
    let tasks: Task<int>[] = [];
    for i in 0..8 {
        tasks.push(spawn fn () -> int {
            names.push("task ${i}");
            sleep(20);
            return 1;
        });
    }
    print(join_all(tasks).length);
}`
	for _, flag := range []string{"--oracle=heap", "--sanitize=address"} {
		if got := testenv.Run(t, program, "-O0", flag); got.Stdout != "8\n" || got.Stderr != "" {
			t.Errorf("%s: got %+v", flag, got)
		}
	}
}

func TestGDBShowsWhatANameMeansHere(t *testing.T) {
	gdb := testenv.Tool(t, "gdb")
	program := testenv.Build(t, `fn total(scale: int) -> int {
    let items = [10, 20, 30];
    let mut sum = 1;
    for item in items { let sum = "inner ${item}"; }
    let add = fn (by: int) {
        sum += by * scale;
    };
    add(4);
    return sum;
}
fn main() { total(2); }`, "-g")
	session := testenv.Capture(t, testenv.Command(t, gdb, "-batch", "-nx", "-iex", "set debuginfod enabled off", "-ex", "break main.sfn:6",
		"-ex", "break main.sfn:9", "-ex", "run", "-ex", "backtrace", "-ex", "continue", "-ex", "info locals", program))
	for _, want := range []string{"sum=1", "by=4", "total (scale=2)", "sum = 9", "items = {10, 20, 30}"} {
		if !strings.Contains(session.Stdout, want) || strings.Contains(session.Stdout, "item = ") {
			t.Fatalf("want %q, and no `item`, in\n%s", want, session.Stdout)
		}
	}
}
