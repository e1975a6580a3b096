package driver_test

import (
	"debug/macho"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var repeats = flag.Int("repeats", 200, "how often each concurrency case runs at each thread count")

// runCase is a program of testdata/run. Its output is in the .out file beside it, and comments that start a line give
// the rest: `// exit: N` or `nonzero`, `// stderr: part of it`, and `// max-rss-mb: N`.
type runCase struct {
	path, stdout string
	headers      map[string]string
}

var headerPattern = regexp.MustCompile(`(?m)^// (exit|stderr|max-rss-mb): (.*)$`)

// eachCase runs a parallel subtest for each case in the groups that match a pattern.
func eachCase(t *testing.T, groups string, test func(*testing.T, runCase)) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata/run", groups, "*.sfn"))
	if len(paths) == 0 {
		t.Fatalf("no case matches %s", groups)
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".sfn")
		t.Run(filepath.Base(filepath.Dir(stem))+"/"+filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			c := runCase{path, readFile(t, stem+".out"), map[string]string{"exit": "0"}}
			for _, header := range headerPattern.FindAllStringSubmatch(readFile(t, path), -1) {
				c.headers[header[1]] = header[2]
			}
			test(t, c)
		})
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// verify runs a command that stands for the case, and compares.
func (c runCase) verify(t *testing.T, command *exec.Cmd) {
	t.Helper()
	command.Dir = t.TempDir()
	got := testenv.Capture(t, command)
	if got.Stdout != c.stdout {
		t.Errorf("printed\n%s\nwant\n%s", got.Stdout, c.stdout)
	}
	if want := c.headers["exit"]; want != strconv.Itoa(got.Exit) && (want != "nonzero" || got.Exit == 0) {
		t.Errorf("exit status %d, want %s", got.Exit, want)
	}
	want, expected := c.headers["stderr"]
	reported := strings.Contains(got.Stderr, "Sanitizer") && !strings.Contains(want, "Sanitizer")
	if !strings.Contains(got.Stderr, want) || reported || !expected && got.Stderr != "" {
		t.Errorf("standard error should hold %q and no other sanitizer report", want)
	}
	if t.Failed() {
		t.Fatalf("standard error:\n%s", got.Stderr)
	}
}

func (c runCase) verifyWithinMemory(t *testing.T, executable string) {
	limit, bounded := c.headers["max-rss-mb"]
	if !bounded {
		c.verify(t, testenv.Command(t, executable))
		return
	}
	// A direct child's peak would start at this process's own.
	report := filepath.Join(t.TempDir(), "peak")
	c.verify(t, testenv.Command(t, testenv.Tool(t, "time"), "-f", "%M", "-o", report, executable))
	peakKB, _ := strconv.Atoi(strings.TrimSpace(readFile(t, report)))
	if limitMB, _ := strconv.Atoi(limit); peakKB == 0 || peakKB > limitMB<<10 {
		t.Errorf("peaked at %d KB, and the limit is %d MB", peakKB, limitMB)
	}
}

func TestCases(t *testing.T) {
	for _, mode := range []string{"-O0", "-O2", "--oracle=rc", "--oracle=heap", "--oracle=malloc"} {
		t.Run(strings.TrimLeft(mode, "-"), func(t *testing.T) {
			eachCase(t, "*", func(t *testing.T, c runCase) {
				c.verifyWithinMemory(t, testenv.BuildFile(t, c.path, mode))
			})
		})
	}
}

func TestCasesUnderSanitizers(t *testing.T) {
	for sanitizer, groups := range map[string]string{"address": "*", "thread": "concurrency"} {
		t.Run(sanitizer, func(t *testing.T) {
			eachCase(t, groups, func(t *testing.T, c runCase) {
				if c.headers["stderr"] == "stack overflow" { // the runtime leaves faults to the sanitizer
					c.headers["stderr"] = "AddressSanitizer: stack-overflow"
				}
				c.verify(t, testenv.Command(t, testenv.BuildFile(t, c.path, "-O1", "--sanitize", sanitizer)))
			})
		})
	}
}

func TestConcurrencyCasesRepeat(t *testing.T) {
	eachCase(t, "concurrency", func(t *testing.T, c runCase) {
		executable := testenv.BuildFile(t, c.path)
		for _, threads := range slices.Repeat([]string{"1", "2", "16"}, *repeats) {
			command := testenv.Command(t, executable)
			command.Env = append(os.Environ(), "SAILFIN_THREADS="+threads)
			c.verify(t, command)
		}
	})
}

func TestCasesOnLinuxArm64(t *testing.T) {
	if runtime.GOARCH == "arm64" {
		t.Skip("TestCases runs them on this processor")
	}
	qemu := testenv.Tool(t, "qemu-aarch64")
	testenv.Tool(t, "aarch64-linux-gnu-gcc") // it brings the C library and the start-up files
	eachCase(t, "*", func(t *testing.T, c runCase) {
		executable := testenv.BuildFile(t, c.path, "--target", "aarch64-unknown-linux-gnu")
		c.verify(t, testenv.Command(t, qemu, "-L", "/usr/aarch64-linux-gnu", executable))
	})
}

func TestCasesCompileForMacOS(t *testing.T) {
	eachCase(t, "*", func(t *testing.T, c runCase) {
		folder := testenv.BuildFile(t, c.path, "-O0", "--target", "arm64-apple-darwin", "--objects")
		objects, _ := filepath.Glob(filepath.Join(folder, "*.o"))
		if len(objects) < 2 {
			t.Fatalf("got objects %v, want the program's and the runtime's", objects)
		}
		for _, path := range objects {
			object, err := macho.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			if object.Cpu != macho.CpuArm64 {
				t.Errorf("%s is for %v", path, object.Cpu)
			}
			object.Close()
		}
	})
}
