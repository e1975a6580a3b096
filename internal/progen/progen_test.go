package progen

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var (
	programs = flag.Int("programs", 20, "how many programs to generate")
	first    = flag.Uint64("first", 0, "the seed of the first")
)

const batchSize = 100

// The all-rc build is the reference, and ASan also finds leaks. sfnd's own optimisations are the same
// at every -O level, so only one batch in fifty pays for LLVM's.
var (
	reference = []string{"-O0", "--oracle=rc", "--oracle=heap"}
	always    = [][]string{{"-O0", "--sanitize=address"}}
	sometimes = [][]string{{"-O2"}, {"-O0", "--oracle=heap"}, {"-O0", "--sanitize=thread"}}
)

func TestEveryBuildPrintsTheSame(t *testing.T) {
	for done := 0; done < *programs; done += batchSize {
		seed, count := *first+uint64(done), min(batchSize, *programs-done)
		builds := always
		if seed%(50*batchSize) == 0 {
			builds = slices.Concat(always, sometimes)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			batch := Batch(seed, count)
			want := outputs(t, batch, reference)
			if len(want) != count {
				t.Fatalf("%d of %d programs ran", len(want), count)
			}
			for _, flags := range builds {
				for i, got := range outputs(t, batch, flags) {
					if got != want[i] {
						t.Errorf("%v printed\n%s%.2000s\nwant\n%[2]s%.2000[4]s", flags, Heading, got, want[i])
					}
				}
			}
		})
	}
}

// outputs builds and runs a batch, and returns what each program printed. Leaks and sanitizers report on standard error.
func outputs(t *testing.T, batch string, flags []string) []string {
	result := testenv.Run(t, batch, flags...)
	printed := strings.Split(result.Stdout, Heading)
	if result.Exit != 0 || result.Stderr != "" {
		last, _, _ := strings.Cut(printed[len(printed)-1], "\n")
		t.Fatalf("%v: exit %d, in or after program %s\n%.3000s", flags, result.Exit, last, result.Stderr)
	}
	return printed[1:]
}
