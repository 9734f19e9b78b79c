package graph

import "github.com/tenure/tenure/internal/gc/object"

// oldGrain divides the bounds of every collector's spaces.
const oldGrain = 64 << 10

// An oldMap says, for each grain from the heap's base on, whether it is in the old generation.
type oldMap []bool

func (m oldMap) has(r object.Ref) bool {
	i := r.Offset() / oldGrain
	return i < uintptr(len(m)) && m[i]
}

// AddOld notes that [lo, hi) is in the old generation.
func (w *Walk) AddOld(lo, hi uintptr) {
	end := int((hi + oldGrain - 1) / oldGrain)
	w.old = append(w.old, make([]bool, max(0, end-len(w.old)))...)
	for i := int(lo / oldGrain); i < end; i++ {
		w.old[i] = true
	}
}

// InOld reports whether an object is there.
func (w *Walk) InOld(r object.Ref) bool { return w.old.has(r) }
