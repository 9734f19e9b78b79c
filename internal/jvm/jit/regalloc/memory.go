package regalloc

// zeroed returns n zeros, in the memory of old if that has room.
func zeroed[T any](old []T, n int) []T {
	if n > cap(old) {
		return make([]T, n, n+n/2)
	}
	clear(old[:n])
	return old[:n]
}

// An arena hands out slices that all go at once.
type arena[T any] struct{ used []T }

func (a *arena[T]) take(n int) []T {
	if len(a.used)+n > cap(a.used) {
		a.used = make([]T, 0, max(2*cap(a.used), n, 16))
	}
	start := len(a.used)
	a.used = a.used[:start+n]
	clear(a.used[start:])
	return a.used[start : start+n : start+n]
}

// add appends to a slice that is empty or came from take.
func (a *arena[T]) add(s []T, x T) []T {
	if len(s) == cap(s) {
		s = append(a.take(max(2*len(s), 2))[:0], s...)
	}
	return append(s, x)
}

func (a *arena[T]) reset() { a.used = a.used[:0] }
