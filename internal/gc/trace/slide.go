package trace

import (
	"math/bits"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// Adjust updates the references held by the roots and by the objects that stay
// where they are. Weak roots of dead objects become Null.
func (s *Slider) Adjust() {
	s.world.Roots(false, func(slot *object.Ref, _ world.Root) { *slot = s.destination(*slot) })
	s.world.WeakRoots(func(slot *object.Ref) { *slot = s.destination(s.survivor(*slot)) })
	if len(s.moves) > 0 || s.regional {
		s.share(s.staying, (*adjuster).adjustPiece)
	}
}

// Move updates and moves the other objects, sets the spaces' tops and clears
// the marks.
func (s *Slider) Move() {
	s.share(s.moves, (*adjuster).slidePiece)
	if first := s.Spaces[0]; s.Lift && !first.Empty() {
		s.Cover(s.starts, first.Bottom, first.Top)
	}
	for i, in := range s.Spaces {
		s.Forget(in.Bottom, in.Top)
		if in.Top = in.Bottom; i < len(s.tops) {
			in.Top = s.tops[i]
		}
	}
}

// share has workers claim the pieces in order, so that one seldom waits long
// for those that lie in its way.
func (s *Slider) share(pieces []piece, work func(*adjuster, *piece)) {
	var claimed atomic.Int64
	together(min(s.active, len(pieces)), func(int) {
		a := &adjuster{Slider: s}
		for i := claimed.Add(1); i <= int64(len(pieces)); i = claimed.Add(1) {
			work(a, &pieces[i-1])
		}
	})
}

// destination returns the new address of a live object, or Null for Null.
func (s *Slider) destination(r object.Ref) object.Ref {
	if s.dense.moves(r) == 0 {
		return r
	}
	return s.atRank(s.rank(r.Offset()))
}

func (s *Slider) atRank(rank uint32) object.Ref {
	i := 0
	for rank >= s.segments[i].end {
		i++
	}
	return object.Ref(rank + s.segments[i].shift)
}

// An adjuster is one worker's state. It queues the slots to update, because the
// look-ups miss the cache, and overlap only in a loop of their own.
type adjuster struct {
	*Slider
	over   int // how many of the first moves it knows to be over
	queued int
	slots  [queueSize]uintptr
}

func (a *adjuster) slidePiece(p *piece) {
	a.adjustPiece(p)
	for ; a.over < p.after; a.over++ {
		a.progress.await(&a.moves[a.over].moved)
	}
	to := p.to
	for at := p.lo; at < p.hi; {
		end := a.live.nextDead(at, p.hi)
		a.move(to, at, end-at)
		to += end - at
		at = a.live.nextLive(end, p.hi)
	}
	a.progress.set(&p.moved)
}

// adjustPiece updates a piece's references where it lies, and records the
// starts that its objects will have.
func (a *adjuster) adjustPiece(p *piece) {
	to, step := p.to, p.lo
	for at := p.lo; at < p.hi; at = a.live.nextLive(at, p.hi) {
		if at >= step {
			step = a.walkAhead(at, p.hi)
		}
		start, shift := at, to-at
		if p.to == 0 {
			shift = 0
		}
		for end := a.live.nextDead(at, step); at < end; {
			if at = a.queueRegular(at, end, shift); a.queued >= batchSize {
				a.flush()
			} else if at < end {
				size := a.queueIrregular(at)
				a.starts.Record(at+shift, at+shift+size)
				at += size
			}
		}
		to += at - start
	}
	a.flush()
}

// queueRegular is adjustPiece's inner loop. It makes no calls, and stops at a
// full batch or an irregular object.
func (a *adjuster) queueRegular(at, end, shift uintptr) uintptr {
	base, shapes, dense, n := a.Base(), a.shapes, a.dense, a.queued
	for at < end && n < batchSize {
		head := headerAt(base, at)
		shape := shapes.Of(head.id)
		if shape.Traits&irregular != 0 {
			break
		}
		for refs := shape.RefMap; refs != 0; refs &= refs - 1 {
			slot := at + uintptr(bits.TrailingZeros64(refs))*object.RefSize
			a.slots[n&(queueSize-1)] = slot
			n += dense.moves(*slotAt(base, slot))
		}
		to := at + shift
		size := shape.SizeWith(head.length)
		if -to%barrier.CardSize < size {
			a.starts.Record(to, to+size)
		}
		at += size
	}
	a.queued = n
	return at
}

func (a *adjuster) queueIrregular(at uintptr) (size uintptr) {
	o := a.outline(at)
	for _, off := range o.RefOffsets {
		a.queue(at + uintptr(off))
	}
	if o.Strength != object.Strong {
		a.queue(at + uintptr(o.Reference.Referent))
		a.queue(at + uintptr(o.Reference.Discovered))
	}
	for lo := o.lo; lo < o.hi; lo += batchSize * object.RefSize {
		a.queueRun(lo, min(o.hi, lo+batchSize*object.RefSize))
	}
	return o.size
}

func (a *adjuster) queue(slot uintptr) { a.queueRun(slot, slot+object.RefSize) }

// queueRun takes at most batchSize slots.
func (a *adjuster) queueRun(lo, hi uintptr) {
	base, n := a.Base(), a.queued
	for slot := lo; slot < hi; slot += object.RefSize {
		a.slots[n&(queueSize-1)] = slot
		n += a.dense.moves(*slotAt(base, slot))
	}
	if a.queued = n; n >= batchSize {
		a.flush()
	}
}

func (a *adjuster) flush() {
	base, live, ranks, first := a.Base(), a.live, a.ranks, a.segments[0]
	for _, offset := range a.slots[:a.queued] {
		slot := slotAt(base, offset)
		at := slot.Offset()
		if rank := *ranks.of(at) + live.countBelow(at); rank < first.end {
			*slot = object.Ref(rank + first.shift)
		} else {
			*slot = a.atRank(rank)
		}
	}
	a.queued = 0
}
