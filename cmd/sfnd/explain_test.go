package main

import (
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestExplain(t *testing.T) {
	for _, c := range []struct {
		args string
		exit int
		want []string
	}{
		{"explain e0400", 0, []string{"E0400: Missing effect\n", "\nWrong:\n", "\nRight:\n"}},
		{"explain", 0, []string{"E0001  Name declared twice\n", "\nW0210  "}},
		{"explain E9999", 2, []string{`unknown code "E9999"`}},
	} {
		got := testenv.RunSfnd(t, t.TempDir(), strings.Fields(c.args)...)
		for _, want := range c.want {
			if got.Exit != c.exit || !strings.Contains(got.Stdout+got.Stderr, want) {
				t.Errorf("%s: got %+v, want exit %d and %q", c.args, got, c.exit, want)
			}
		}
	}
}
