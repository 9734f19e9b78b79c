package regalloc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A Place is a register, or else a word of the frame.
type Place struct {
	Register Register
	Word     int32
}

// Scratch is the place of the machine's own spare register, for the value's kind.
var Scratch = Place{Register: None, Word: -1}

// A Move copies a value. A constant comes from nowhere.
type Move struct {
	Value    *ssa.Value
	From, To Place
}

// Through returns the move with the machine's spare register of the value's kind in place of [Scratch].
func (m Move) Through(general, float Register) Move {
	for _, p := range [...]*Place{&m.From, &m.To} {
		if *p == Scratch {
			if p.Register = general; m.Value.IsFloat() {
				p.Register = float
			}
		}
	}
	return m
}

// transfers yields each value that must be somewhere at the start of the one
// successor of b: in a register, or else in the word of the phi that it is for.
func (a *Allocation) transfers(b *ssa.Block, yield func(v *ssa.Value, to Register, phi *ssa.Value)) {
	if len(b.Succs) != 1 {
		return
	}
	next := b.Succs[0]
	start := &a.starts[next.Index]
	for r, id := range start {
		if id == 0 {
			continue
		} else if v := a.values[id]; v.Op != ssa.Phi || v.Block != next {
			yield(v, Register(r), nil)
		}
	}
	for phi, arg := range phiArguments(b) {
		yield(arg, start.find(phi), phi)
	}
}

func (a *Allocation) storeWhatEdgesNeed() {
	for _, b := range a.f.Blocks {
		a.transfers(b, func(v *ssa.Value, _ Register, _ *ssa.Value) {
			if !v.IsConst() && a.ends[b.Index].find(v) == None {
				a.stored[v.ID] = true
			}
		})
		a.dropped(b, func(id int32, _ Register) { a.drops[b.Index] = a.weigh(id, b) || a.drops[b.Index] })
	}
}

func (a *Allocation) place(v *ssa.Value, r Register) Place {
	if r != None {
		return Place{Register: r}
	}
	return Place{None, a.word[v.ID]}
}

// Moves returns what must be done, in order, on the way from b to its one successor.
func (a *Allocation) Moves(b *ssa.Block) (ordered []Move) {
	var waiting, constants []Move
	if a.drops[b.Index] {
		a.dropped(b, func(id int32, r Register) {
			if v := a.values[id]; a.isLate(id) {
				ordered = a.moves.Append(ordered, Move{v, a.place(v, r), a.place(v, None)})
			}
		})
	}
	a.transfers(b, func(v *ssa.Value, to Register, phi *ssa.Value) {
		m := Move{v, a.place(v, a.ends[b.Index].find(v)), a.place(phi, to)}
		if v.IsConst() {
			constants = a.moves.Append(constants, m)
		} else if m.From != m.To {
			waiting = a.moves.Append(waiting, m)
		}
	})
	for len(waiting) > 0 {
		ready := slices.IndexFunc(waiting, func(m Move) bool {
			return !slices.ContainsFunc(waiting, func(other Move) bool { return other.From == m.To })
		})
		if ready >= 0 {
			ordered, waiting = a.moves.Append(ordered, waiting[ready]), slices.Delete(waiting, ready, ready+1)
			continue
		}
		// Only cycles are left. Saving one value opens one of them.
		ordered, waiting[0].From = a.moves.Append(ordered, Move{waiting[0].Value, waiting[0].From, Scratch}), Scratch
	}
	return append(ordered, constants...)
}
