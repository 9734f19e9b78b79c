package class

import (
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
)

const pageClasses = 1024

// A Table is where a package keeps a value of its own for each class. Any thread
// may use it. An id is given out again, so its owner clears a class's value
// before the class is unloaded or discarded.
type Table[T any] struct {
	pages [object.MaxTypes / pageClasses]atomic.Pointer[[pageClasses]atomic.Pointer[T]]
}

// Get returns the value for an id that has been set, or nil if it was cleared.
func (t *Table[T]) Get(id object.TypeID) *T {
	return t.pages[id/pageClasses].Load()[id%pageClasses].Load()
}

// Set stores a value; nil clears it.
func (t *Table[T]) Set(id object.TypeID, value *T) {
	page := &t.pages[id/pageClasses]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([pageClasses]atomic.Pointer[T]))
	}
	page.Load()[id%pageClasses].Store(value)
}

// All yields the values, in the order of their ids.
func (t *Table[T]) All(yield func(*T) bool) {
	for i := range t.pages {
		page := t.pages[i].Load()
		for j := 0; page != nil && j < pageClasses; j++ {
			if value := page[j].Load(); value != nil && !yield(value) {
				return
			}
		}
	}
}
