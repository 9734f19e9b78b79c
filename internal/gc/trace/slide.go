package trace

import (
	"math/bits"
	"runtime"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// Adjust updates the references held by the roots and by the objects that stay
// where they are. Weak roots of dead objects become Null.
func (s *Slider) Adjust() {
	s.world.Roots(false, func(slot *object.Ref, _ world.Root) { s.adjust(slot) })
	s.world.WeakRoots(func(slot *object.Ref) { *slot = s.destination(s.survivor(*slot)) })
	if len(s.moves) == 0 {
		return
	}
	var claimed atomic.Int64
	together(min(s.active, len(s.staying)), func(int) {
		for i := claimed.Add(1); i <= int64(len(s.staying)); i = claimed.Add(1) {
			s.adjustPiece(&s.staying[i-1])
		}
	})
}

// Move updates and moves the other objects, sets the spaces' tops and clears
// the marks. Workers claim pieces in order, so one seldom waits long for those
// that lie in its way.
func (s *Slider) Move() {
	var claimed atomic.Int64
	together(min(s.active, len(s.moves)), func(int) {
		over := 0
		for i := claimed.Add(1); i <= int64(len(s.moves)); i = claimed.Add(1) {
			p := &s.moves[i-1]
			s.adjustPiece(p)
			for ; over < p.after; over++ {
				for atomic.LoadUint32(&s.moves[over].moved) == 0 {
					runtime.Gosched()
				}
			}
			s.movePiece(p)
			atomic.StoreUint32(&p.moved, 1)
		}
	})
	if first := s.Spaces[0]; s.Lift && !first.Empty() {
		s.fill(first.Bottom, first.Top)
	}
	for i, in := range s.Spaces {
		s.forget(in.Bottom, in.Top)
		if in.Top = in.Bottom; i < len(s.tops) {
			in.Top = s.tops[i]
		}
	}
}

// destination returns the new address of a live object, or Null for Null.
func (s *Slider) destination(r object.Ref) object.Ref {
	if r == object.Null || r-s.denseStart < s.denseWords {
		return r
	}
	rank, i := s.rank(r.Offset()), 0
	for rank >= s.segments[i].end {
		i++
	}
	return object.Ref(rank + s.segments[i].shift)
}

func (s *Slider) adjust(slot *object.Ref) {
	if to := s.destination(*slot); to != *slot {
		*slot = to
	}
}

// adjustPiece updates a piece's references where it lies, and records the
// starts that its objects will have.
func (s *Slider) adjustPiece(p *piece) {
	base, shapes, to := s.Base(), s.shapes, p.to
	for at := p.lo; at < p.hi; at = s.live.nextLive(at, p.hi) {
		for end := s.live.nextDead(at, p.hi); at < end; {
			head := headerAt(base, at)
			shape := shapes.Of(head.id)
			size := shape.SizeWith(head.length)
			if shape.Traits&irregular != 0 {
				size = s.adjustIrregular(at)
			} else {
				for refs := shape.RefMap; refs != 0; refs &= refs - 1 {
					s.adjust(slotAt(base, at+uintptr(bits.TrailingZeros64(refs))*object.RefSize))
				}
			}
			if to != 0 {
				s.starts.Record(to, to+size)
				to += size
			}
			at += size
		}
	}
}

func (s *Slider) adjustIrregular(at uintptr) uintptr {
	o := s.outline(at)
	for _, off := range o.RefOffsets {
		s.adjust(s.Slot(at + uintptr(off)))
	}
	if o.Strength != object.Strong {
		s.adjust(s.Slot(at + uintptr(o.Reference.Referent)))
		s.adjust(s.Slot(at + uintptr(o.Reference.Discovered)))
	}
	for slot := o.lo; slot < o.hi; slot += object.RefSize {
		s.adjust(s.Slot(slot))
	}
	return o.size
}

func (s *Slider) movePiece(p *piece) {
	to := p.to
	for at := p.lo; at < p.hi; {
		end := s.live.nextDead(at, p.hi)
		s.move(to, at, end-at)
		to += end - at
		at = s.live.nextLive(end, p.hi)
	}
}
