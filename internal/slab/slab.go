// Package slab allocates many small values in a few blocks, for values that live and die together, as those of a tree do.
// That spares the collector, and keeps neighbours in the tree close in memory.
package slab

// Blocks double in length, so that a small tree stays small, up to a length that bounds what is left unused.
const (
	firstBlock   = 8
	longestBlock = 512
)

// A Slab hands out zero values. Its own zero value is ready.
type Slab[T any] struct {
	free  []T
	block int
}

// New is like new(T).
func (s *Slab[T]) New() *T { return &s.Make(1)[0] }

// Make is like make([]T, n), except that it returns nil for 0.
func (s *Slab[T]) Make(n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.block = min(max(2*s.block, firstBlock), longestBlock)
		s.free = make([]T, max(n, s.block))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}
