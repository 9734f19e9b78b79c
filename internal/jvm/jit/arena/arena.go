// Package arena is the memory of one compilation, which the next one uses again. Without it the compiler
// would make most of a VM's garbage, and each of Go's collections has to trace all the classes' metadata.
package arena

import "unsafe"

// Chunks double from the first size to the largest, in bytes. An arena keeps only so many for its next use.
const firstChunk, largestChunk, keptChunks = 2 << 10, 64 << 10, 24

// Of hands out zeroed values that all go at once. Its zero value is ready.
type Of[T any] struct {
	chunks [][]T
	next   int // the chunks before it are in use
	last   []T // what has been taken of the latest
}

// New returns one value.
func (a *Of[T]) New() *T { return &a.Make(1)[0] }

// Make returns n values, with no room for more.
func (a *Of[T]) Make(n int) []T {
	start := len(a.last)
	if start+n > cap(a.last) {
		return a.fromNextChunk(n)
	}
	a.last = a.last[:start+n]
	return a.last[start : start+n : start+n]
}

func (a *Of[T]) fromNextChunk(n int) []T {
	length := max(min(firstChunk<<min(a.next, keptChunks), largestChunk)/int(unsafe.Sizeof(*new(T))), 1)
	if n > length && length*int(unsafe.Sizeof(*new(T)))*2 > largestChunk {
		return make([]T, n)
	}
	if a.next == len(a.chunks) {
		a.chunks = append(a.chunks, make([]T, length))
	}
	a.last, a.next = a.chunks[a.next][:0], a.next+1
	return a.Make(n)
}

// Clone returns a copy of a slice.
func (a *Of[T]) Clone(s []T) []T {
	clone := a.Make(len(s))
	copy(clone, s)
	return clone
}

// Append is Go's, with any new memory from the arena.
func (a *Of[T]) Append(s []T, x T) []T {
	if len(s) == cap(s) {
		s = append(a.Make(max(2*len(s), 2))[:0], s...)
	}
	return append(s, x)
}

// Reset takes everything back, and so holds on to nothing that it pointed to.
func (a *Of[T]) Reset() {
	for i := range a.next - 1 {
		clear(a.chunks[i])
	}
	if clear(a.last); len(a.chunks) > keptChunks {
		clear(a.chunks[keptChunks:])
		a.chunks = a.chunks[:keptChunks]
	}
	a.next, a.last = 0, nil
}

// Zeroed returns n zeros, in the memory of old if that has room.
func Zeroed[T any](old []T, n int) []T {
	if n > cap(old) {
		return make([]T, n, n+n/2)
	}
	clear(old[:n])
	return old[:n]
}
