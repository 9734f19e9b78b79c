package gclog

import "strings"

// A slab hands out zero values from blocks of growing size. A long log has millions that all
// live equally long, and Go allocates and marks a block much faster than its parts.
type slab[T any] struct {
	free []T
	made int
}

func (s *slab[T]) take(n int) []T {
	const largest = 4096
	if len(s.free) < n {
		s.free = make([]T, n+min(s.made, largest))
		s.made += len(s.free)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

// A textSlab does the same for lines. The few parts that a run keeps hold on to a block each.
type textSlab struct{ block strings.Builder }

func (s *textSlab) add(line []byte) string {
	const blockSize = 16 << 10
	if s.block.Cap()-s.block.Len() < len(line) {
		s.block.Reset()
		s.block.Grow(max(len(line), blockSize))
	}
	s.block.Write(line)
	return s.block.String()[s.block.Len()-len(line):]
}
