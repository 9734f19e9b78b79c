package generations

import (
	"errors"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/verify"
	"github.com/tenure/tenure/internal/gc/world"
)

// Spaces are the four spaces, and the two areas that hold them.
type Spaces struct {
	YoungArea, OldArea  space.Area
	Eden, From, To, Old space.Bump
}

// InOrder lists the spaces in the order in which a full collection fills them.
func (s *Spaces) InOrder() []*space.Bump { return []*space.Bump{&s.Old, &s.Eden, &s.From, &s.To} }

// BufferSpace measures eden.
func (s *Spaces) BufferSpace() (used, capacity uintptr) { return s.Eden.Used(), s.Eden.Capacity() }

// Empty frees all of a space.
func Empty(w *world.World, s *space.Bump) {
	Poison(w, s.Bottom, s.Top)
	s.Top = s.Bottom
}

// Poison overwrites what was freed, in the stress mode.
func Poison(w *world.World, lo, hi uintptr) {
	if w.Config.StressGC != 0 && lo < hi {
		w.Memory.Poison(lo, hi)
	}
}

// YoungUsed returns the bytes that a young collection covers.
func (s *Spaces) YoungUsed() uintptr { return s.Eden.Used() + s.From.Used() }

// Pool measures a space.
func Pool(name string, role world.PoolRole, s *space.Bump, initial, most uintptr) world.PoolUsage {
	return world.PoolUsage{Name: name, Role: role, MemoryUsage: world.MemoryUsage{
		Initial: uint64(initial), Used: uint64(s.Used()), Committed: uint64(s.Capacity()), Max: uint64(max(most, s.Capacity())),
	}}
}

// Sum returns the figures of the whole heap, which leave out the empty survivor space.
func (s *Spaces) Sum(initial, most uint64) world.MemoryUsage {
	used, committed := s.Eden.Used()+s.From.Used()+s.Old.Used(), s.Eden.Capacity()+s.From.Capacity()+s.Old.Capacity()
	return world.MemoryUsage{Initial: initial, Used: uint64(used), Committed: uint64(committed), Max: most}
}

// Measured completes the pools, which are eden, the survivor space and old, and adds their collectors.
func (s *Spaces) Measured(youngBean, fullBean string, pools ...world.PoolUsage) ([]world.PoolUsage, []world.CollectorUsage) {
	pools[1].Spare = uint64(s.To.Capacity())
	return pools, []world.CollectorUsage{
		{Name: youngBean, Role: world.YoungCollector, Pools: []int{0, 1}},
		{Name: fullBean, Role: world.FullCollector, Pools: []int{0, 1, 2}},
	}
}

// Locate returns the addresses of young and old.
func (s *Spaces) Locate(m object.Memory) []world.Generation {
	address := func(offset uintptr) uint64 { return uint64(uintptr(m.Base()) + offset) }
	extent := func(name string, role world.PoolRole, s *space.Bump) world.Extent {
		return world.Extent{Name: name, Role: role, Bottom: address(s.Bottom), Top: address(s.Top), End: address(s.End)}
	}
	generation := func(a *space.Area, spaces ...world.Extent) world.Generation {
		return world.Generation{Bottom: address(a.Bottom), End: address(a.End), Limit: address(a.Limit), Spaces: spaces}
	}
	return []world.Generation{
		generation(&s.YoungArea, extent("eden", world.EdenPool, &s.Eden), extent("from", world.SurvivorPool, &s.From), extent("to", world.SurvivorPool, &s.To)),
		generation(&s.OldArea, extent("old", world.OldPool, &s.Old)),
	}
}

// Check verifies the heap: old has no gaps, its starts are right, and each of its young references is remembered.
func (s *Spaces) Check(w *world.World, starts space.Starts, remembered func(slot uintptr) bool) error {
	return verify.Heap(w, []verify.Space{
		{
			Name: "old", Bottom: s.Old.Bottom, Top: s.Old.Top, Object: starts.Check,
			Slot: func(slot uintptr, target object.Ref) error {
				if target.Offset()-s.YoungArea.Bottom < s.YoungArea.Max() && !remembered(slot) {
					return errors.New("a young reference that no barrier recorded")
				}
				return nil
			},
		},
		{Name: "eden", Bottom: s.Eden.Bottom, Top: s.Eden.Top},
		{Name: "from", Bottom: s.From.Bottom, Top: s.From.Top},
		{Name: "to", Bottom: s.To.Bottom, Top: s.To.Top},
	})
}

// FullSurvey is made between marking and sliding. Objects keep their order, so
// the young ones that reach old are the last there.
func (s *Spaces) FullSurvey(w *world.World, marks *trace.Marker) world.Survey {
	if w.Config.Watcher == nil {
		return world.Survey{}
	}
	young := s.InOrder()[1:]
	var live uintptr
	for _, in := range young {
		live += marks.Live(in)
	}
	return world.Survey{Whole: true, AllYoung: true, Each: func(visit func(lo, hi uintptr, p world.Place)) {
		promoted := live
		for _, in := range young {
			visit(in.Bottom, in.Top, world.Young)
			promoted -= in.Used()
		}
		visit(s.Old.Bottom, s.Old.Top-promoted, world.Stayed)
		visit(s.Old.Top-promoted, s.Old.Top, world.Promoted)
	}}
}

// PrintGeneration prints the line that heads a generation in the heap's layout.
func PrintGeneration(printf world.Printf, name string, g world.Generation, occupied ...world.Extent) {
	var capacity, used uint64
	for _, s := range occupied {
		capacity, used = capacity+s.End-s.Bottom, used+s.Top-s.Bottom
	}
	printf(" %s total %dK, used %dK [0x%016x, 0x%016x, 0x%016x)", name, capacity>>10, used>>10, g.Bottom, g.End, g.Limit)
}
