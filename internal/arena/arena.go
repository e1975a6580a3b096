// Package arena hands out typed, pointer-free slabs from one bump region, so
// that a later phase, or the next module, reuses the memory of the last.
package arena

import (
	"fmt"
	"reflect"
	"testing"
	"unsafe"
)

const (
	wordSize      = 8
	minChunkWords = 8 << 10
	poisonWord    = 0xDBDBDBDBDBDBDBDB
)

// Arena is a bump allocator for one goroutine. The zero value is empty and
// ready. A nil *Arena allocates on the Go heap, for results that must last.
type Arena struct {
	chunks [][]uint64
	top    Mark
}

// Mark is a point that an arena can be rewound to.
type Mark struct {
	chunk, offset int
	words         int // handed out so far, in all chunks
}

// Make is make([]T, length, capacity) in the arena. T must hold no pointers,
// strings or slices: the collector does not look inside. Appending past the
// capacity is safe, and moves the slab to the heap; Grow keeps it here.
func Make[T any](a *Arena, length, capacity int) []T {
	size := capacity * int(unsafe.Sizeof(*new(T)))
	if a == nil || size == 0 {
		return make([]T, length, capacity)
	}
	if testing.Testing() && holdsPointers(reflect.TypeFor[T]()) {
		panic(fmt.Sprintf("arena: %v holds pointers", reflect.TypeFor[T]()))
	}
	words := a.take((size + wordSize - 1) / wordSize)
	slab := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), capacity)[:length]
	clear(slab)
	return slab
}

// Grow returns slab with room for n more elements, at least doubling it if it must move.
func Grow[T any](a *Arena, slab []T, n int) []T {
	if cap(slab)-len(slab) >= n {
		return slab
	}
	return append(Make[T](a, 0, max(2*cap(slab), len(slab)+n)), slab...)
}

func (a *Arena) take(n int) []uint64 {
	for a.top.chunk < len(a.chunks) && len(a.chunks[a.top.chunk])-a.top.offset < n {
		a.top.chunk, a.top.offset = a.top.chunk+1, 0
	}
	if a.top.chunk == len(a.chunks) {
		a.chunks = append(a.chunks, make([]uint64, max(n, minChunkWords, a.top.words/4)))
	}
	start := a.top.offset
	a.top.offset += n
	a.top.words += n
	return a.chunks[a.top.chunk][start:a.top.offset]
}

// Mark returns the current top of the arena.
func (a *Arena) Mark() Mark { return a.top }

// Rewind frees every slab made since the mark. In tests it overwrites them, so
// that a reader who kept one fails at once.
func (a *Arena) Rewind(mark Mark) {
	if testing.Testing() {
		a.poisonFrom(mark)
	}
	a.top = mark
}

// Reset frees everything. An arena that had to add chunks merges them, so it
// settles at one block of the size that the largest module needs.
func (a *Arena) Reset() {
	a.Rewind(Mark{})
	if len(a.chunks) > 1 {
		a.chunks = [][]uint64{make([]uint64, a.Reserved()/wordSize)}
	}
}

// Used is the number of bytes in live slabs.
func (a *Arena) Used() int { return a.top.words * wordSize }

// Reserved is the number of bytes that the arena holds, live or free.
func (a *Arena) Reserved() int {
	words := 0
	for _, chunk := range a.chunks {
		words += len(chunk)
	}
	return words * wordSize
}

func (a *Arena) poisonFrom(mark Mark) {
	for i := mark.chunk; i <= a.top.chunk && i < len(a.chunks); i++ {
		freed := a.chunks[i]
		if i == a.top.chunk {
			freed = freed[:a.top.offset]
		}
		if i == mark.chunk {
			freed = freed[mark.offset:]
		}
		for j := range freed {
			freed[j] = poisonWord
		}
	}
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPointers(field.Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() > reflect.Complex128
	}
}
