package trace

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Stuck is a count that has overflowed, and changes no more until a recount.
const Stuck = math.MaxUint8

// A Counter keeps a count of the references to each object, and the bitmap of
// the objects whose count is not zero.
//
// An object's own references are counted when its count rises from zero, and
// uncounted when it returns there. Neither touches the object, so within a pause
// a dead object can be brought back, as finalization needs. A slot is counted
// exactly if its unlogged bit is set, with one exception: see selfLinked.
type Counter struct {
	markWorker // its stack holds the pending increments, or decrements
	counts     *uint8
	unlogged   *uint32

	held, wasHeld []object.Ref // counted for the roots until the next collection
	// references lists the reference objects that have a count, in any state, by strength.
	references [object.Phantom + 1][]object.Ref
	tally      world.Counted
	bytes      uintptr
}

// NewCounter maps the tables for a heap that ends at the offset limit.
func NewCounter(w *world.World, tables *mem.Group, limit uintptr) *Counter {
	c := &Counter{
		markWorker: markWorker{Marker: NewMarker(w, tables, limit)},
		counts:     unsafe.SliceData(mem.Table[uint8](tables, limit/object.MinSize+1)),
		unlogged:   unsafe.SliceData(mem.Table[uint32](tables, limit>>barrier.UnloggedShift+2)),
	}
	c.workers = []*markWorker{&c.markWorker}
	return c
}

// Unlogged returns the coalescing barrier's table.
func (c *Counter) Unlogged() unsafe.Pointer { return unsafe.Pointer(c.unlogged) }

// Count returns an object's count.
func (c *Counter) Count(r object.Ref) uint8 { return *c.count(r) }

// IsCounted reports whether the target's count includes a slot.
func (c *Counter) IsCounted(slot uintptr, target object.Ref) bool {
	return *c.slotWord(slot)&slotBit(slot) != 0 && !c.selfLinked(slot, target)
}

func (c *Counter) count(r object.Ref) *uint8 {
	return (*uint8)(unsafe.Add(unsafe.Pointer(c.counts), r.Offset()/object.MinSize))
}

func (c *Counter) slotWord(slot uintptr) *uint32 {
	return (*uint32)(unsafe.Add(unsafe.Pointer(c.unlogged), slot>>barrier.UnloggedShift*4))
}

func slotBit(slot uintptr) uint32 { return 1 << (slot / object.RefSize % 32) }

// selfLinked reports whether a slot is the Next field of the reference object
// that it holds. That is how the class library flags a reference as used up, and
// counting it would make a cycle of each.
func (c *Counter) selfLinked(slot uintptr, target object.Ref) bool {
	off := slot - target.Offset()
	return off < object.RefMapReach && c.shapes.Of(c.TypeOf(target)).Traits&object.Referring != 0 &&
		off == uintptr(c.layoutOf(target).Next)
}

// Update brings the counts up to date, given the slots that have been written
// since the last collection and what they held then. The objects in the
// young ranges are held for a moment, so that their references are counted
// whether or not anything reaches them.
func (c *Counter) Update(gc *world.Collection, slots []uintptr, old []object.Ref, young []space.Range) {
	c.start(gc, false)
	for _, r := range young {
		for at := r.Lo; at < r.Hi; at += c.outline(at).size {
			c.push(object.At(at))
			c.wasHeld = append(c.wasHeld, object.At(at))
		}
	}
	for _, slot := range slots {
		c.pushSlot(slot, true)
	}
	c.Drain()
	c.reviewSoft(true)
	c.Drain()

	c.reviewSoft(false)
	for i, r := range old {
		if !c.selfLinked(slots[i], r) {
			c.push(r)
		}
	}
	c.Shade(c.wasHeld)
	c.settle(false)
	c.finish()
}

// Recount forgets the counts of the objects in some ranges, and counts again
// from the roots. That is a trace: it leaves cycles at zero.
func (c *Counter) Recount(gc *world.Collection, ranges [2]space.Range) {
	for _, r := range ranges {
		c.Forget(r.Lo, r.Hi)
		clear(unsafe.Slice(c.count(object.At(r.Lo)), (r.Hi-r.Lo)/object.MinSize+1))
		clear(unsafe.Slice(c.slotWord(r.Lo), r.Hi>>barrier.UnloggedShift-r.Lo>>barrier.UnloggedShift+1))
	}
	for strength := range c.references {
		c.references[strength] = c.references[strength][:0]
	}
	c.bytes = 0
	c.start(gc, c.world.Config.ClassUnloading)
	c.Drain()
	c.finish()
}

func (c *Counter) start(gc *world.Collection, unloading bool) {
	c.prepare(gc, 1)
	c.unloading, c.tally = unloading, world.Counted{ID: gc.ID}
	c.held, c.wasHeld = c.wasHeld[:0], c.held
	c.world.Roots(unloading, func(slot *object.Ref, _ world.Root) { c.hold(*slot) })
}

func (c *Counter) hold(r object.Ref) {
	if r != object.Null {
		c.held = append(c.held, r)
		c.push(r)
	}
}

// pushSlot starts or stops counting a slot.
func (c *Counter) pushSlot(slot uintptr, counted bool) {
	if counted {
		*c.slotWord(slot) |= slotBit(slot)
	} else {
		*c.slotWord(slot) &^= slotBit(slot)
	}
	if r := *c.Slot(slot); !c.selfLinked(slot, r) {
		c.push(r)
	}
}

// reviewSoft pushes the soft referents that the policy now keeps, or now lets go.
func (c *Counter) reviewSoft(keep bool) {
	for _, r := range c.references[object.Soft] {
		t := c.world.Types.Lookup(c.TypeOf(r))
		slot := r.Offset() + uintptr(t.Reference.Referent)
		if c.holdsReferent(c.Memory, r, t) == keep && c.IsCounted(slot, object.Null) != keep {
			c.pushSlot(slot, keep)
		}
	}
}

// finish gives up the referents that have no count.
func (c *Counter) finish() {
	for strength, list := range c.references {
		c.references[strength] = slices.DeleteFunc(list, func(r object.Ref) bool { return !c.live.isSet(r.Offset()) })
		c.found[strength] = append(c.found[strength], c.references[strength]...)
	}
	was := c.world.Pending()
	c.processReferences(c.collection, &c.discovery, c)
	for r := c.world.Pending(); r != was; r = c.Load(r, uintptr(c.layoutOf(r).Discovered)) {
		c.push(c.Load(r, uintptr(c.layoutOf(r).Discovered))) // linked without a barrier
	}
	c.hold(c.world.Pending())
	c.Drain()
	c.bytes += uintptr(c.tally.Born) - uintptr(c.tally.Died)
	c.marked = c.bytes
	c.world.Publish(c.tally)
}

func (c *Counter) follow(slot uintptr) { c.pushSlot(slot, true) }

// Drain applies the pending increments.
func (c *Counter) Drain() { c.settle(true) }

// settle raises or lowers the count of everything on the stack, and of what
// that leads to.
func (c *Counter) settle(raise bool) {
	for !c.empty() {
		if len(c.stack) < markBatch && len(c.runs) > 0 {
			c.stepRun()
		}
		batch := c.popCrossing(raise)
		for i := 0; i < len(batch); i += stride {
			c.lookAhead(batch, i)
			for _, r := range batch[i:min(i+stride, len(batch))] {
				c.cross(r.Offset(), raise)
			}
		}
	}
}

// popCrossing changes a batch of counts, and returns the objects whose counts
// have left zero or reached it.
func (c *Counter) popCrossing(raise bool) []object.Ref {
	rest := max(0, len(c.stack)-markBatch)
	refs, n := c.stack[rest:], 0
	change, edge, tally := uint8(1), uint8(0), &c.tally.Increments
	if !raise {
		change, edge, tally = math.MaxUint8, 1, &c.tally.Decrements
	}
	for _, r := range refs {
		count := c.count(r)
		was := *count
		if was != Stuck {
			*count = was + change
		}
		c.batch[n&(markBatch-1)] = r
		n += bit(was == edge)
	}
	*tally += uint64(len(refs))
	c.stack = c.stack[:rest]
	return c.batch[:n]
}

// cross flips an object's bits, and pushes what it refers to.
func (c *Counter) cross(at uintptr, born bool) {
	head := headerAt(c.Base(), at)
	shape := c.shapes.Of(head.id)
	size := shape.SizeWith(head.length)
	if shape.Traits != 0 || shape.RefMap>>32 != 0 {
		size = c.crossAny(at, born)
	} else if shape.RefMap != 0 {
		// The fields' bits lie in one word of the table or the next.
		*(*uint64)(unsafe.Pointer(c.slotWord(at))) ^= shape.RefMap << (at / object.RefSize % 32)
		for fields := shape.RefMap; fields != 0; fields &= fields - 1 {
			c.push(*c.Slot(at + uintptr(bits.TrailingZeros64(fields))*object.RefSize))
		}
	}
	flip(c.live.words, at/object.WordSize, (at+size)/object.WordSize)
	if born {
		c.tally.Born += uint64(size)
	} else {
		c.tally.Died += uint64(size)
	}
}

func (c *Counter) crossAny(at uintptr, born bool) (size uintptr) {
	o, r := c.outline(at), object.At(at)
	for _, off := range o.RefOffsets {
		c.pushSlot(at+uintptr(off), born)
	}
	flip((*uint64)(c.Unlogged()), o.lo/object.RefSize, o.hi/object.RefSize)
	c.pushSlots(o.lo, o.hi)
	if o.Unloadable && c.unloading {
		if owner := c.world.Types.OwnerTable()[c.TypeOf(r)]; c.Count(owner) == 0 {
			c.hold(owner)
		}
	}
	if o.Strength == object.Strong {
		return o.size
	}
	c.pushSlot(at+uintptr(o.Reference.Discovered), born)
	switch referent := at + uintptr(o.Reference.Referent); {
	case born && c.holdsReferent(c.Memory, r, o.Type), !born && c.IsCounted(referent, object.Null):
		c.pushSlot(referent, born)
	case born && c.closed: // only a finalizer reaches it, so it is too late to be cleared
		c.hold(*c.Slot(referent))
	}
	if born {
		c.references[o.Strength] = append(c.references[o.Strength], r)
	}
	return o.size
}

// flip inverts the bits [lo, hi) of a table.
func flip(table *uint64, lo, hi uintptr) {
	for lo < hi {
		n := min(hi-lo, 64-lo%64)
		*(*uint64)(unsafe.Add(unsafe.Pointer(table), lo/64*8)) ^= ^uint64(0) >> ((64 - n) % 64) << (lo % 64)
		lo += n
	}
}
