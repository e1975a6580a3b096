package runtime_test

import (
	"encoding/hex"
	"flag"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var fuzzTime = flag.Duration("codec-fuzz", 0, "how long to go on decoding mutated bytes, after the first seed")

func TestCodecCarriesGeneratedValuesBetweenProcesses(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "values")
	writer, reader := testenv.BuildFile(t, "testdata/codec.sfn", "-O0"), testenv.BuildFile(t, "testdata/codec.sfn")
	wantOutput(t, testenv.Capture(t, testenv.Command(t, writer, "write", file)), "")
	wantOutput(t, testenv.Capture(t, testenv.Command(t, reader, "read", file)), "true true true\n")
}

// Bytes that were saved must stay readable: a change here needs a new format version.
func TestCodecFormatIsStable(t *testing.T) {
	t.Parallel()
	result := testenv.Run(t, `
import { encode } from "runtime/sfn/codec";
struct Sample { count: int; word: string; flags: boolean[]; }
fn main() ![io] { print(encode(Sample { count: -65, word: "hi", flags: [true, false] })); }`)
	const magicAndVersion, fingerprint, value, checksum = "53464e01", "f5e8a6e4534fe24d", "8101" + "056869" + "0102" + "0100", "e78f6e3da9833f5c"
	if got, want := hex.EncodeToString([]byte(result.Stdout)), magicAndVersion+fingerprint+value+checksum+"0a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCodecSurvivesDamagedBytes(t *testing.T) {
	t.Parallel()
	program := testenv.BuildFile(t, "testdata/codec.sfn", "-O1", "--sanitize", "address")
	wantOutput(t, testenv.Capture(t, testenv.Command(t, program, "truncate", "1")), "0 accepted, 20000 refused\n")

	someOfEach := regexp.MustCompile(`^[1-9]\d* accepted, [1-9]\d* refused\n$`)
	seed := 1
	for end := time.Now().Add(*fuzzTime); seed == 1 || time.Now().Before(end); seed++ {
		command := testenv.Command(t, program, "mutate", strconv.Itoa(seed))
		// A mutation can close a cycle, which is never freed.
		command.Env = append(command.Environ(), "ASAN_OPTIONS=detect_leaks=0:max_allocation_size_mb=4")
		if result := testenv.Capture(t, command); result.Exit != 0 || !someOfEach.MatchString(result.Stdout) {
			t.Fatalf("seed %d: %+v", seed, result)
		}
	}
	t.Logf("%d seeds", seed-1)
}
