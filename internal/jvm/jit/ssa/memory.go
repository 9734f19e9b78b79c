package ssa

import "sync"

type slab [64]Value

// A Memory keeps the values of finished graphs for new ones. Any goroutine may use it.
type Memory struct{ slabs sync.Pool }

func (m *Memory) take() *slab {
	if m != nil {
		if s, ok := m.slabs.Get().(*slab); ok {
			return s
		}
	}
	return new(slab)
}

// Release gives the graph's values back to its Memory. No value or block may be used afterwards.
func (f *Func) Release() {
	for _, s := range f.slabs {
		*s = slab{}
		f.Memory.slabs.Put(s)
	}
	f.slabs, f.slab, f.Blocks, f.Loops, f.states, f.constants = nil, nil, nil, nil, nil, nil
}
