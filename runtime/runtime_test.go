package runtime_test

import (
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/runtime"
)

func wantOutput(t *testing.T, result testenv.Result, stdout string) {
	t.Helper()
	if want := (testenv.Result{Stdout: stdout}); result != want {
		t.Errorf("got exit %d and output:\n%s%s\nwant:\n%s", result.Exit, result.Stdout, result.Stderr, stdout)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// runWith runs a program in an empty folder, with its standard input and more environment variables.
func runWith(t *testing.T, program, input string, variables ...string) testenv.Result {
	t.Helper()
	command := testenv.Command(t, program)
	command.Dir, command.Stdin, command.Env = t.TempDir(), strings.NewReader(input), append(command.Environ(), variables...)
	return testenv.Capture(t, command)
}

func TestManifestListsEverySource(t *testing.T) {
	manifest, err := runtime.Files.ReadFile("capsule.toml")
	if err != nil {
		t.Fatal(err)
	}
	err = fs.WalkDir(runtime.Files, "sfn", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(string(manifest), path+`"`) {
			t.Errorf("capsule.toml does not list %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStandardInputIsReadByLine(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, `
fn main() ![io] {
    print(io.read_line(0).length);
    let two = io.read_fd(0, 2);
    print("${two.len} ${io.poll_readable(0, 0)}");
    owned_buf_free(two);
    loop {
        let line = io.read_line(0);
        if line == null { return; }
        print("<" + line + ">");
    }
}`)
	wantOutput(t, runWith(t, program, strings.Repeat("x", 100_000)+"\nabc\n\nlast"), "100000\n2 true\n<c>\n<>\n<last>\n")
}

func TestThreadsBoundTheTasksThatRunAtOnce(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, `
let mut running: i64 = 0;
let mut arrived: i64 = 0;
let mut churn: i64 = 0;

// Every task sleeps until all have begun, so each blocked one must have lent its place.
fn work() -> int ![clock] {
    atomic_add(&arrived, 1);
    while atomic_load(&arrived) < 40 { sleep(1); }
    let together = atomic_add(&running, 1) + 1;
    for _ in 0..200000 { atomic_add(&churn, 1); }
    atomic_sub(&running, 1);
    return together;
}

fn main() ![io, clock] {
    let tasks: Task<int>[] = [];
    for _ in 0..40 { tasks.push(spawn fn () -> int { return work(); }); }
    print(join_all(tasks).reduce(0, fn (most: int, seen: int) -> int { return seen > most ? seen : most; }));
}`)
	wantOutput(t, runWith(t, program, "", "SAILFIN_THREADS=1"), "1\n")
	if result := runWith(t, program, "", "SAILFIN_THREADS=2"); result.Stdout != "1\n" && result.Stdout != "2\n" {
		t.Errorf("with two places: %+v", result)
	}
	wantIn(t, runWith(t, program, "", "SAILFIN_THREADS=many").Stderr, "SAILFIN_THREADS=many is not a positive whole number")
}

func TestATaskThatWaitsForAPipeOrAChildLendsItsPlace(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, `
fn main() ![io] {
    process.run(["mkfifo", "first", "second", "third"]);
    print(parallel [
        fn () -> string { fs.writeFile("first", "a"); return "wrote"; },
        fn () -> string { return fs.readFile("second"); },
        fn () -> string { return process.run(["cat", "third"]) as string; },
        fn () -> string { fs.writeFile("third", ""); fs.writeFile("second", "b"); return fs.readFile("first"); }
    ]);
}`)
	wantOutput(t, runWith(t, program, "", "SAILFIN_THREADS=1"), "[wrote, b, 0, a]\n")
}

func TestFailedWritesAreNeverSilent(t *testing.T) {
	t.Parallel()
	result := testenv.Run(t, `
fn main() ![io] {
    print(fs.appendFile("/dev/full", "text"));
    fs.writeFile("/dev/full", "text");
}`)
	if result.Stdout != "false\n" || result.Exit != 1 {
		t.Errorf("got %+v", result)
	}
	wantIn(t, result.Stderr, `cannot append to "/dev/full": No space left`, `cannot write "/dev/full": No space left`)
}

func TestExecReplacesTheProgramAfterFlushing(t *testing.T) {
	t.Parallel()
	wantOutput(t, testenv.Run(t, `
fn main() ![io] {
    print([process.exec(["./missing"], []), process.spawn_with_env(["./missing"], []), process.run_capture(["./missing"], [])]);
    process.run_capture_rlimit_as(["sh", "-c", "ulimit -v"], process.environ(), 1073741824);
    print(process.capture_take_stdout().to_number());
    process.exec(["sh", "-c", "echo $WORD"], ["WORD=replaced"]);
    print("not reached");
}`), "[-1, 0, -1]\n1048576\nreplaced\n")
}

func TestNumbersParseAsInGo(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, `
fn main() ![io] {
    loop {
        let line = io.read_line(0);
        if line == null { return; }
        let mut number: f64 = line.to_float();
        print(sailfin_intrinsic_pointer_read_i64((&number) as *u8));
    }
}`)
	random := rand.New(rand.NewPCG(1, 1))
	var input, want strings.Builder
	for range 20_000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(24)-6), "ffe"[random.IntN(3)], random.IntN(18), 64)
		fmt.Fprintln(&input, text)
		fmt.Fprintln(&want, int64(math.Float64bits(must(strconv.ParseFloat(text, 64)))))
	}
	wantOutput(t, runWith(t, program, input.String()), want.String())
}
