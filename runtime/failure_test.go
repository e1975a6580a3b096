package runtime_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// Bounds, division, stack overflow and deadlock have run cases; these are the other failures.
func TestFailuresFlushOutputAndNameTheirCause(t *testing.T) {
	t.Parallel()
	program := testenv.Build(t, `struct Point { x: int; }
fn nothing() -> Point? { return null; }
fn name(n: int) -> string { match n { 1 => return "one", 2 => return "two" } }
fn main(argv: string[]) ![io] {
    print("before");
    let dynamic: any = argv.length;
    match argv[1] {
        "null" => print(nothing().x),
        "result" => print(name(argv.length + 5)),
        "memory" => print("ab".repeat(1 << 58).length),
        "channel" => { let huge: Channel<int> = channel(1 << 45); print(huge.send(1)); },
        "fault" => print(load_byte(argv.length * 8)),
        "member" => print(to_debug_string(dynamic.colour)),
        "stack" => print(await spawn fn () -> string { return endless(argv[1]); }),
        "type" => { let point: Point = dynamic; print(point.x); },
        "bus" => print(load_byte(mmap(null, 1, 1, 1, fileno(tmpfile()), 0) as i64)),
        _ => { spawn fn () -> int { return 1 / (argv.length - 2); }; }
    }
}
fn endless(text: string) -> string { return endless(text) + text; }
extern fn tmpfile() -> *File;
extern fn fileno(file: *File) -> i32;
extern fn mmap(at: *u8, length: i64, access: i32, flags: i32, fd: i32, offset: i64) -> *u8;`)
	for failure, want := range map[string][]string{
		"null":    {"panic: null value", "main.sfn:8"},
		"result":  {"panic: ", "main.sfn:3"},
		"memory":  {"panic: out of memory: could not allocate"},
		"channel": {"panic: out of memory", "for int"},
		"fault":   {"panic: segmentation fault"},
		"member":  {"panic: no such member", "`colour`", "main.sfn:13"},
		"task":    {"panic: division by zero", "main.sfn:17"},
		"bus":     {"panic: bus error"},
		"stack":   {"panic: stack overflow"},
		"type":    {"panic: ", "Point", "int", "main.sfn:15"},
	} {
		result := testenv.Capture(t, testenv.Command(t, program, failure))
		if result.Stdout != "before\n" || result.Exit != -1 {
			t.Errorf("%s: want the earlier output and an abort, got %+v", failure, result)
		}
		wantIn(t, result.Stderr, want...)
	}
}

func TestARuntimeOfAnotherVersionFailsToLinkByName(t *testing.T) {
	t.Parallel()
	folder := testenv.BuildFile(t, filepath.Join(testenv.Folder(t, map[string]string{"main.sfn": "fn main() {}"}), "main.sfn"), "--objects")
	objects := must(filepath.Glob(filepath.Join(folder, "*.o")))
	link := func() testenv.Result {
		args := append([]string{"-o", filepath.Join(folder, "linked"), "-Wl,--gc-sections", "-lm"}, objects...)
		return testenv.Capture(t, testenv.Command(t, testenv.Clang(t).Path, args...))
	}
	wantOutput(t, link(), "")

	for _, object := range objects {
		if code := string(must(os.ReadFile(object))); strings.Contains(code, "uncaught throw: ") { // the runtime's start-up
			testenv.WriteFile(t, object, strings.ReplaceAll(code, native.ABIStamp, "sfnd.abi_0"))
		}
	}
	wantIn(t, link().Stderr, "undefined", native.ABIStamp)
}

func TestLeftOutFeaturesStopTheLinkWithAMessage(t *testing.T) {
	t.Parallel()
	testenv.Clang(t)
	folder := testenv.Folder(t, map[string]string{
		"sockets.sfn": `fn main() ![net] { websocket.serve(0); }`,
		"tls.sfn": `extern fn sfn_serve_framed_tls(handler: *u8, port: i32, certificate: *u8, key: *u8) -> void;
fn main() { sfn_serve_framed_tls(null, 0, null, null); }`,
	})
	for file, feature := range map[string]string{"sockets.sfn": "WebSocket", "tls.sfn": "TLS"} {
		if checked := testenv.RunSfnd(t, folder, "check", file); checked.Exit != 0 {
			t.Errorf("%s does not check: %+v", file, checked)
		}
		built := testenv.RunSfnd(t, folder, "build", file, "-o", "program")
		if built.Exit == 0 {
			t.Errorf("%s was linked", file)
		}
		wantIn(t, built.Stderr, feature, "leaves out")
	}
}
