package driver_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

const skipSource = `extern fn sfn_test_declare_skip(reason: *u8, length: i64);
fn skip(reason: string) { sfn_test_declare_skip(reason as *u8, reason.length); }
`

const mixedSuite = skipSource + `test "adds" ![io] { print("noise"); assert 1 + 1 == 2; }
@tag("slow")
test "compares" {
    let word = "port";
    assert word + "s" == "pots";
}
test "waits for ${tide}" { skip("no tide"); }
test "adds again" { assert 2 + 2 == 4; }
`

func TestFailureShowsPlaceAndValues(t *testing.T) {
	t.Parallel()
	folder := project(t, files{"a_test.sfn": mixedSuite, "helper.sfn": "wrong on purpose"})
	got := testenv.RunSfnd(t, folder, "test")
	expect(t, got, 1, "noise", "FAIL compares", " a_test.sfn:7:5: assertion failed", "left:", "ports", "right:", "pots", "SKIP waits for ${tide}", "no tide")
	if !strings.HasSuffix(got.Stdout, "\n2 passed, 1 failed, 1 skipped\n") {
		t.Errorf("it ends wrongly:\n%s", got.Stdout)
	}
}

func TestSelection(t *testing.T) {
	t.Parallel()
	folder := project(t, files{"a_test.sfn": mixedSuite, "more/b_test.sfn": `test "other" {}`, "empty/readme.txt": ""})
	for _, selection := range []struct {
		args string
		exit int
		part string
	}{
		{"-k adds", 0, "2 passed, 0 failed"},
		{"-k adds --exact", 0, "1 passed, 0 failed"},
		{"--tag slow", 1, "0 passed, 1 failed"},
		{"--tag slow -k adds", 1, "no test matches"},
		{"--shard 2/2", 0, "1 passed, 0 failed"},
		{"--shard 3/3", 0, "0 passed, 0 failed"},
		{"--shard 3/2", 2, "--shard"},
		{"more --jobs 1 --no-test-cache -O0", 0, "1 passed, 0 failed"},
		{"empty", 0, "no *_test.sfn files"},
		{"more absent", 2, "absent"},
	} {
		expect(t, testenv.RunSfnd(t, folder, strings.Fields("test "+selection.args)...), selection.exit, selection.part)
	}
}

func TestHooks(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"order_test.sfn": `let mut count = 0;
			after_all ![io] { print("after all"); }
			test "one" ![io] { print("one ${count}"); }
			before_each { count += 1; }
			after_each ![io] { print("after each"); }
			test "two" ![io] { print("two ${count}"); }
			before_all ![io] { print("before all"); }`,
		"setup_test.sfn":    "before_all { throw \"no database\"; }\ntest \"one\" {}\ntest \"two\" {}",
		"teardown_test.sfn": "after_each { throw \"still locked\"; }\ntest \"one\" {}",
	})
	expect(t, testenv.RunSfnd(t, folder, "test", "order_test.sfn"), 0, "before all\none 1\nafter each\ntwo 2\nafter each\nafter all\n")
	expect(t, testenv.RunSfnd(t, folder, "test", "setup_test.sfn"), 1, "hook before_all failed: no database", "0 passed, 2 failed")
	expect(t, testenv.RunSfnd(t, folder, "test", "teardown_test.sfn"), 1, "after_each of one", "still locked")
	expect(t, testenv.RunSfnd(t, folder, "test", "teardown_test.sfn", "--json"), 1, `{"event":"hook"`, `"hook":"after_each"`, `"test":"one"`)
}

func TestOneFaultFailsOneTest(t *testing.T) {
	t.Parallel()
	folder := project(t, files{
		"faults_test.sfn": `let mut ready = false;
			before_all { ready = true; }
			test "panics" { let none: int[] = []; assert none[3] == 0; }
			test "hangs" ![clock] { loop { sleep(50); } }
			test "exits" ![io] { process.exit(0); }
			test "floods" ![io] { for i in 0..400000 { print("line ${i}"); } }
			test "survives" { assert ready; }`,
		"unbuilt_test.sfn": `test "never built" { undefined(); }`,
		"whole_test.sfn":   "fn main() -> int { return 3; }",
	})
	got := runWith(t, []string{"SAILFIN_TEST_TIMEOUT=5"}, folder, "test")
	expect(t, got, 1, "faults_test.sfn:3", "FAIL panics", "FAIL hangs", "timed out after 5s", "FAIL exits", "left out", "line 399999\n",
		"FAIL never built", "exit status 3", "2 passed, 5 failed\n", "undefined")
}

func TestEnvironmentOfTests(t *testing.T) {
	t.Parallel()
	folder := project(t, files{"a_test.sfn": `test "reads" ![io] {
		assert fs.is_executable(env.get("SAILFIN_BIN"));
		fs.writeFile(env.get("SAILFIN_TEST_SCRATCH") + "/note", "kept");
		print("update=" + env.get("SAILFIN_UPDATE_SNAPSHOTS") + ".");
	}`})
	scratch := t.TempDir()
	environment := []string{"SAILFIN_TEST_SCRATCH=" + scratch}
	expect(t, runWith(t, environment, folder, "test"), 0, "update=.")
	expect(t, runWith(t, append(environment, "SAILFIN_TEST_KEEP_SCRATCH=1"), folder, "test", "--update-snapshots"), 0, "update=1.")
	if kept, _ := os.ReadDir(scratch); len(kept) != 1 {
		t.Errorf("want the second run's folder alone, got %v", kept)
	}
}

func TestJSONEvents(t *testing.T) {
	t.Parallel()
	got := testenv.RunSfnd(t, project(t, files{"a_test.sfn": mixedSuite}), "test", "--json")
	var events []string
	for line := range strings.Lines(got.Stdout) {
		var e struct {
			Event, Name, File, Status            string
			Line, Total, Passed, Failed, Skipped int
			Schema                               int `json:"schema_version"`
			Effects                              []string
			Assertion                            struct {
				File string
				Line int
			}
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		events = append(events, map[string]string{
			"start":   fmt.Sprintln(e.Total, e.Schema),
			"test":    fmt.Sprintln(e.Name, e.File, e.Line, e.Status, e.Effects, e.Assertion),
			"summary": fmt.Sprintln(e.Passed, e.Failed, e.Skipped),
		}[e.Event])
	}
	want := []string{
		"4 2\n", "adds a_test.sfn 3 pass [io] { 0}\n", "compares a_test.sfn 5 fail [] {a_test.sfn 7}\n",
		"waits for ${tide} a_test.sfn 9 skip [] {a_test.sfn 0}\n", "adds again a_test.sfn 10 pass [] { 0}\n", "2 1 1\n",
	}
	if !slices.Equal(events, want) || got.Exit != 1 || !strings.Contains(got.Stderr, "noise") {
		t.Errorf("got events %q from %+v", events, got)
	}
}
