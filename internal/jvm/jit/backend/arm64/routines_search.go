package arm64

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
)

// The characters of a string take one byte each, or two.
const latin1, utf16 a64.Size = 1, 2

// What a search keeps in registers, beside source and destination.
const (
	bound   = remaining // the index at which it ends
	current = x3        // the index in hand
	left    = x4        // the elements there
	right   = x5
)

// A search is a test of the elements from current on.
type search struct {
	size   a64.Size
	vector func()          // leaves ones in the lanes of V0 that pass
	single func() a64.Cond // sets the flags for one element, and returns when it passes
}

// seek moves current up to the first element that passes, or else goes to none with current at bound.
func (r *routine) seek(s search, none a64.Label) {
	singly, found := r.NewLabel(), r.NewLabel()
	lanes := int64(a64.VectorSize / s.size)
	r.OpConst(a64.Sub, 8, current, current, lanes)
	again := r.Here()
	r.OpConst(a64.Add, 8, current, current, lanes)
	r.OpConst(a64.Add, 8, t0, current, lanes)
	r.Compare(8, t0, bound)
	r.JumpIf(a64.Greater, singly)
	r.OpConst(a64.Sub, 8, countdown, countdown, 1)
	s.vector()
	r.Lanes(a64.NarrowToNibbles, 1, v0, v0, 0)
	r.Convert(a64.ToBits, 8, 8, t0, v0)
	r.JumpIfZero(a64.Equal, 8, t0, again)
	r.trailingZeros(8, t0, t0)
	r.OpConst(a64.ShiftRight, 4, t0, t0, 1+int64(s.size))
	r.Op(a64.Add, 8, current, current, t0)
	r.Jump(found)

	r.Place(singly)
	r.Compare(8, current, bound)
	r.JumpIf(a64.GreaterEqual, none)
	r.JumpIf(s.single(), found)
	r.OpConst(a64.Add, 8, current, current, 1)
	r.Jump(singly)
	r.Place(found)
}

// lanes loads the elements from current on, which may be half the size of a lane.
func (r *routine) lanes(to, base a64.Reg, size, lane a64.Size) {
	r.AddScaled(t0, base, current, size)
	if r.Access(a64.LoadVector, a64.VectorSize*size/lane, to, a64.At(t0, 0)); size < lane {
		r.Widen(false, false, size, to, to)
	}
}

// difference is the search for where the elements at source and at destination differ. single leaves by how much in t0.
func (r *routine) difference(first, second a64.Size) search {
	size := max(first, second)
	return search{size, func() {
		r.lanes(v0, source, first, size)
		r.lanes(v1, destination, second, size)
		r.Lanes(a64.EqualLanes, size, v0, v0, v1)
		r.Lanes(a64.NotLanes, 1, v0, v0, 0)
	}, func() a64.Cond {
		r.Load(first, left, a64.Scaled(source, current))
		r.Load(second, right, a64.Scaled(destination, current))
		r.Op(a64.SubFlags, 8, t0, left, right)
		return a64.NotEqual
	}}
}

// occurrence is the search at source for the character in right.
func (r *routine) occurrence(size a64.Size) search {
	r.Broadcast(size, v2, right)
	return search{size, func() {
		r.lanes(v0, source, size, size)
		r.Lanes(a64.EqualLanes, size, v0, v0, v2)
	}, func() a64.Cond {
		r.Load(size, left, a64.Scaled(source, current))
		r.Compare(4, left, right)
		return a64.Equal
	}}
}

// text loads a string's value, as the address of its characters and their number.
func (r *routine) text(address, length a64.Reg, n int32, size a64.Size) {
	r.object(address, n)
	if r.Load(4, length, a64.At(address, object.LengthOffset)); size == utf16 {
		r.OpConst(a64.ShiftRight, 4, length, length, 1)
	}
	r.element(address, a64.Zero, 1)
}

// atMost loads an int argument, declining one that is negative or above a register, which may be the same.
func (r *routine) atMost(to a64.Reg, n int32, most a64.Reg) {
	r.Load(4, t0, word(n))
	r.Compare(4, t0, most)
	r.JumpIf(a64.Above, r.decline)
	r.Move(4, to, t0)
}

// returnCurrent ends a routine whose result is the index that it has found, or else -1.
func (r *routine) returnCurrent(none a64.Label) {
	r.Move(8, t0, current)
	r.Return()
	r.Place(none)
	r.MoveConst(t0, -1)
}

func compareTexts(first, second a64.Size) func(*routine) {
	return func(r *routine) {
		const surplus = x6
		same, s := r.NewLabel(), r.difference(first, second)
		r.text(source, left, 0, first)
		r.text(destination, right, 1, second)
		r.Op(a64.SubFlags, 8, surplus, left, right)
		r.Select(a64.Either, a64.Less, 8, bound, left, right)
		r.MoveConst(current, 0)
		r.seek(s, same)
		s.single()
		r.Return()
		r.Place(same)
		r.Move(8, t0, surplus)
	}
}

// mismatch is the JDK's, of any two places in memory. It leaves no tail to its caller.
func (r *routine) mismatch() {
	const scale = x6
	same := r.NewLabel()
	r.Access(a64.LoadSignedWide, 4, bound, word(4))
	r.CompareConst(8, bound, 0)
	r.JumpIf(a64.Less, r.decline)
	r.Load(4, scale, word(5))
	r.Op(a64.ShiftLeft, 8, bound, bound, scale)
	for i, address := range [...]a64.Reg{source, destination} {
		if r.Load(4, address, word(2*int32(i))); r.target.CatchesFaults {
			r.CompareConst(4, address, 0)
			r.Skip(a64.Equal, func() { r.decode(address, address) })
		} else {
			r.nonNull(address)
		}
		r.Load(8, t0, word(2*int32(i)+1))
		r.Op(a64.Add, 8, address, address, t0)
	}
	r.Store(8, a64.Link, returnAddress) // see [backend.Faulted]
	r.MoveConst(current, 0)
	r.seek(r.difference(1, 1), same)
	r.Op(a64.ShiftRight, 8, current, current, scale)
	r.returnCurrent(same)
}

// findChar takes a string, a character, where to start and, if it is bounded, where to end.
func findChar(size a64.Size, bounded bool) func(*routine) {
	return func(r *routine) {
		none := r.NewLabel()
		r.text(source, bound, 0, size)
		r.MoveConst(right, 1<<(8*size)-1)
		if r.atMost(right, 1, right); bounded {
			r.atMost(bound, 3, bound)
		}
		r.atMost(current, 2, bound)
		r.seek(r.occurrence(size), none)
		r.returnCurrent(none)
	}
}

// findText takes a string and its length, another and its length, and where to start.
// It seeks the first character, and then compares the others from the last down.
func findText(size, wantedSize a64.Size) func(*routine) {
	return func(r *routine) {
		const lastIndex, index, here = x6, x7, x8
		none := r.NewLabel()
		r.text(source, bound, 0, size)
		r.atMost(bound, 1, bound)
		r.atMost(current, 4, bound)
		r.text(destination, lastIndex, 2, wantedSize)
		r.atMost(lastIndex, 3, lastIndex)
		r.OpConst(a64.SubFlags, 8, lastIndex, lastIndex, 1)
		r.JumpIf(a64.Below, r.decline)
		r.Op(a64.Sub, 8, bound, bound, lastIndex)
		r.Load(wantedSize, right, a64.At(destination, 0))
		s := r.occurrence(size)
		r.OpConst(a64.Sub, 8, current, current, 1)

		again := r.Here()
		r.OpConst(a64.Add, 8, current, current, 1)
		r.seek(s, none)
		r.AddScaled(here, source, current, size)
		r.Move(8, index, lastIndex)
		next, differs := r.Here(), r.NewLabel()
		r.Load(size, left, a64.Scaled(here, index))
		r.Load(wantedSize, t0, a64.Scaled(destination, index))
		r.Compare(4, left, t0)
		r.JumpIf(a64.NotEqual, differs)
		r.OpConst(a64.SubFlags, 8, index, index, 1)
		r.JumpIf(a64.Greater, next)
		r.returnCurrent(none)
		r.Return()

		r.Place(differs)
		r.Op(a64.Sub, 8, index, lastIndex, index)
		r.OpConst(a64.ShiftRight, 8, index, index, int64(bits.TrailingZeros(backend.CharactersPerTick)))
		r.Op(a64.Sub, 8, countdown, countdown, index)
		r.MoveConst(t0, -backend.MostOverdueTicks)
		r.Compare(8, countdown, t0)
		r.JumpIf(a64.Greater, again)
		r.Jump(r.decline)
	}
}

// countPositives leaves in t0 how many bytes of a span come before the first negative one.
func (r *routine) countPositives() {
	done := r.NewLabel()
	r.object(source, 0)
	r.Load(4, bound, word(2))
	r.span(source, current, 1)
	r.element(source, current, 1)
	r.MoveConst(current, 0)
	r.seek(search{1, func() {
		r.lanes(v0, source, 1, 1)
		r.Lanes(a64.NegativeLanes, 1, v0, v0, 0)
	}, func() a64.Cond {
		r.Access(a64.LoadSigned, 1, left, a64.Indexed(source, current))
		r.CompareConst(4, left, 0)
		return a64.Less
	}}, done)
	r.Place(done)
	r.Move(8, t0, current)
}

func (r *routine) hasNegatives() {
	r.countPositives()
	r.Compare(8, t0, bound)
	r.SetIf(a64.Less, t0)
}
