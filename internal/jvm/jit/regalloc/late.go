package regalloc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A share is how often something runs, in sixteenths of the runs of a value's definition.
type share uint8

const (
	always   share = 16
	seldom   share = 4
	rarely   share = 1  // at the least, since each store is code too
	tooOften share = 12 // to be stored late
)

// shareOf guesses how often a block runs, beside one that dominates it.
func shareOf(b, definition *ssa.Block) share {
	switch colder := b.Cold && !definition.Cold; {
	case b.Loop != nil && !b.Loop.Contains(definition):
		if colder {
			return seldom
		}
	case colder:
		return rarely
	case b.Loop != definition.Loop:
		return seldom
	case b.Frequency > 0 && b.Frequency < definition.Frequency: // a block that a pass has made may have none
		return max(rarely, share(float32(always)*b.Frequency/definition.Frequency))
	}
	return always
}

// weigh counts that a value leaves its register in a block, and reports whether it may still be stored late.
func (a *Allocation) weigh(id int32, b *ssa.Block) bool {
	if v := a.values[id]; a.Steps[id].Result == None {
		a.evictions[id] = tooOften
	} else if a.evictions[id] < tooOften {
		a.evictions[id] += shareOf(b, v.Block)
	}
	return a.evictions[id] < tooOften
}

// noteStore has the operation in hand store a value that it evicts, unless it has just loaded it.
func (a *Allocation) noteStore(id int32) {
	if s := a.inHand; !s.isLoading(id) && a.weigh(id, a.block) {
		s.Stores = a.stores.Append(s.Stores, Store{a.values[id], a.in[id]})
	}
}

func (s *Step) isLoading(id int32) bool {
	return slices.ContainsFunc(s.Loads, func(l Load) bool { return l.Value.ID == id })
}

func (s *Step) isStoring(id int32) bool {
	return slices.ContainsFunc(s.Stores, func(store Store) bool { return store.Value.ID == id })
}

// Late reports whether a value is written to the frame when it leaves its register.
func (a *Allocation) Late(v *ssa.Value) bool { return a.isLate(v.ID) }

func (a *Allocation) isLate(id int32) bool {
	return a.stored[id] && a.evictions[id] != 0 && a.evictions[id] < tooOften
}

// dropped yields each value that lives on but loses its register on the way from b to its one successor, and may be stored late.
func (a *Allocation) dropped(b *ssa.Block, yield func(id int32, r Register)) {
	if len(b.Succs) != 1 || len(b.Succs[0].Preds) == 1 {
		return
	}
	start, live := &a.starts[b.Succs[0].Index], a.liveIn[b.Succs[0].Index]
	for r, id := range &a.ends[b.Index] {
		if id != start[r] && id != 0 && live.has(id) && a.evictions[id] < tooOften && !slices.Contains(start[:], id) {
			yield(id, Register(r))
		}
	}
}

// isInFrame reports whether a value's word is valid during an operation, at whose start it had a register or not.
func (a *Allocation) isInFrame(id int32, s *Step, held bool) bool {
	return a.stored[id] && (!held || !a.isLate(id) || s.isStoring(id) || s.isLoading(id))
}
