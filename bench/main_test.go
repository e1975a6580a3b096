package main

import (
	"slices"
	"testing"

	"github.com/sfnd-dev/sfnd/bench/twin"
)

// The benchmark fails if a command or a request does, so a small run keeps it in step with sfnd.
func TestEverythingIsTimed(t *testing.T) {
	*runs, *withGopls = 1, false
	scratch := t.TempDir()
	if err := install(t.Context(), scratch); err != nil {
		t.Fatal(err)
	}
	small, err := newTrial(scratch, twin.Many, 1000)
	if err != nil {
		t.Fatal(err)
	}
	results, err := small.measure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if i := slices.IndexFunc(results, func(r row) bool { return r.ours == cost{} }); i >= 0 || len(results) < 40 {
		t.Errorf("row %d of %v has no cost", i, results)
	}
}
