package check

import "unsafe"

// A slab hands out values whose addresses stay put, and takes them all back at once.
type slab[T any] struct {
	chunks [][]T
	active int // how many chunks are in use
	free   []T // the rest of the last of those
	count  int
}

// take returns n zero values.
func (s *slab[T]) take(n int) []T {
	for len(s.free) < n {
		if s.active == len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, max(n, 16<<min(s.active, 6))))
		}
		s.free = s.chunks[s.active]
		s.active++
	}
	taken := s.free[:n:n]
	s.free, s.count = s.free[n:], s.count+n
	return taken
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

func (s *slab[T]) reset() {
	for i, chunk := range s.chunks[:s.active] {
		if i == s.active-1 {
			chunk = chunk[:len(chunk)-len(s.free)]
		}
		clear(chunk)
	}
	s.active, s.free, s.count = 0, nil, 0
}

func (s *slab[T]) bytes() int { return s.count * int(unsafe.Sizeof(*new(T))) }
