package examples_test

import (
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestExamples(t *testing.T) {
	testenv.Clang(t)
	text := testenv.Folder(t, map[string]string{"text": "to be, or not to be;\r\nbe über über über über"}) + "/text"
	for _, example := range []struct {
		folder string
		args   []string
		ending string
	}{
		{".", []string{"run", "hello.sfn"}, "Hello from Sailfin\n"},
		{".", []string{"run", "word_count.sfn", text}, "4 über\n3 be\n2 to\n1 not\n1 or\n"},
		{".", []string{"run", "primes.sfn"}, "78498 primes below 1000000\n"},
		{"ledger", []string{"run", "--", "20", "-7.25"}, "balance: 12.75\n"},
		{".", []string{"fmt", "--check", "."}, ""},
		{".", []string{"check", "--deny-warnings", "."}, "files: ok\n"},
		{"ledger", []string{"test"}, "5 passed, 0 failed\n"},
	} {
		t.Run(example.folder+" "+strings.Join(example.args[:min(2, len(example.args))], " "), func(t *testing.T) {
			t.Parallel()
			got := testenv.RunSfnd(t, example.folder, example.args...)
			if got.Exit != 0 || got.Stderr != "" || !strings.HasSuffix(got.Stdout, example.ending) {
				t.Errorf("got %+v, want it to end with %q", got, example.ending)
			}
		})
	}
}
