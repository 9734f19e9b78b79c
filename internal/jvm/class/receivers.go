package class

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
)

// A dispatch says that a class's table was given a selector. The class may have been unloaded since.
// To read a list of them takes far less time than to probe every table.
type dispatch struct {
	selector uint32
	receiver object.TypeID
}

func (s *Space) noteDispatch(d dispatch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.dispatches); n == cap(s.dispatches) && s.released {
		slices.SortFunc(s.dispatches, func(a, b dispatch) int {
			return cmp.Or(cmp.Compare(a.receiver, b.receiver), cmp.Compare(a.selector, b.selector))
		})
		kept := slices.DeleteFunc(slices.Compact(s.dispatches), func(d dispatch) bool { return !s.has(d.receiver, d.selector) })
		s.dispatches, s.released = slices.Grow(kept, len(kept)), false
	}
	s.dispatches = append(s.dispatches, d)
}

// Receivers returns the classes on which a call has run, from anywhere, by id; or nil if they are more than most.
func (r *Registry) Receivers(call Call, most int) (classes []*Class) {
	s := r.Space
	selector := s.Entry(call.Entry).Selector
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.dispatches {
		if d.selector != selector || !s.has(d.receiver, selector) {
			continue
		}
		if c := r.ByID(d.receiver); c != nil && !slices.Contains(classes, c) {
			if classes = append(classes, c); len(classes) > most {
				return nil
			}
		}
	}
	slices.SortFunc(classes, func(a, b *Class) int { return cmp.Compare(a.ID, b.ID) })
	return classes
}
