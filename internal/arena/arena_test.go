package arena

import (
	"slices"
	"testing"
)

func TestRewindFreesOnlyWhatFollowsTheMark(t *testing.T) {
	var a Arena
	kept := append(Make[uint32](&a, 0, 3), 1, 2, 3)
	mark, used := a.Mark(), a.Used()
	freed := Make[byte](&a, 1<<20, 1<<20)
	a.Rewind(mark)

	if !slices.Equal(kept, []uint32{1, 2, 3}) || a.Used() != used {
		t.Errorf("after the rewind: kept = %v, used = %d, want %d", kept, a.Used(), used)
	}
	if freed[0] != 0xDB || freed[len(freed)-1] != 0xDB {
		t.Error("the freed slab is not poisoned")
	}
	if again := Make[byte](&a, 1<<20, 1<<20); &again[0] != &freed[0] || again[0] != 0 {
		t.Error("the next slab does not reuse the freed one, zeroed")
	}
}

func TestResetSettlesAtTheLargestUse(t *testing.T) {
	var a Arena
	fill := func() {
		var slab []int
		for i := range 100_000 {
			slab = append(Grow(&a, slab, 1), i)
		}
		if slab[0] != 0 || slab[99_999] != 99_999 {
			t.Fatal("Grow lost elements")
		}
		a.Reset()
	}
	fill()
	settled := a.Reserved()
	for range 10 {
		fill()
	}
	if a.Reserved() != settled || a.Used() != 0 {
		t.Errorf("reserved %d and used %d, want %d and 0", a.Reserved(), a.Used(), settled)
	}
}

func TestPointersAreRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a slab of strings was made")
		}
	}()
	Make[struct{ name string }](new(Arena), 1, 1)
}
