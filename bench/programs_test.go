package main

import (
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestProgramsAgreeWithTheirTwins(t *testing.T) {
	testenv.Clang(t)
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			if _, err := p.build(t.Context(), testenv.Sfnd(t), "testdata/programs", t.TempDir(), p.small); err != nil {
				t.Fatal(err)
			}
		})
	}
}
