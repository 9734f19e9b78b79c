package trace

import (
	"math/bits"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	// batchSize is how many slots are gathered before their objects are copied.
	batchSize = 512
	// queueSize leaves room for one more object's RefMap, and is a power of two
	// so that a mask can replace bounds checks.
	queueSize = 2 * batchSize
	// smallObject is the most that the fast path copies. It works in steps of
	// copyStep bytes, and so reads and writes a little past the object.
	smallObject = 256
	copyStep    = 32
)

// An Evacuation says where live objects go. Every object below Old and outside
// To is condemned: it is copied if it is reached.
type Evacuation struct {
	To, Old *space.Bump
	// Threshold is the age from which objects go to Old.
	Threshold int
	// Grow tries to make room in Old for an object of the given size.
	Grow func(size uintptr) bool
	// Warmer is kept ahead of Old's top once much is being promoted.
	Warmer *space.Warmer
	// Unloading keeps the owner of an unloadable type only if something refers
	// to it or to an instance. Old must be empty.
	Unloading bool
}

// An Evacuator copies live objects breadth first (Cheney 1970): the copies
// themselves are the queue of objects to scan. That is HotSpot's order too, and
// the order decides which objects overflow the survivor space.
//
// A copied object's mark word holds its new address. An object that fits
// nowhere is forwarded to itself and still scanned, so the graph stays whole.
type Evacuator struct {
	heap
	Evacuation
	remembered *barrier.Remembered
	starts     space.Starts
	collection *world.Collection
	discovery

	unusual         object.Traits // of the objects that scanRegular leaves
	lastYoung       object.Ref    // r is young if r-1 < lastYoung, which excludes Null
	toScan, oldScan uintptr       // objects below these have been scanned
	oldTop          uintptr       // when the evacuation began
	warmAt          uintptr       // the top of Old at which the warmer is next told
	stranded        []stranded
	strandedScanned int
	ages            world.Ages

	// The queue of slots that hold young references.
	queued  int
	slots   [queueSize]uintptr
	targets [queueSize]object.Ref
}

// stranded is an object that fitted nowhere, and the mark word to give it back.
type stranded struct {
	ref  object.Ref
	mark uint64
}

// NewEvacuator returns an evacuator that keeps the two tables true for Old.
func NewEvacuator(w *world.World, remembered *barrier.Remembered, starts space.Starts) *Evacuator {
	return &Evacuator{heap: newHeap(w), remembered: remembered, starts: starts}
}

// Begin starts an evacuation.
func (e *Evacuator) Begin(c *world.Collection, plan Evacuation) {
	e.collection, e.Evacuation = c, plan
	e.lastYoung = object.At(plan.Old.Bottom) - 1
	e.toScan, e.oldScan, e.oldTop = plan.To.Top, plan.Old.Top, plan.Old.Top
	e.warmAt = e.oldTop + space.Lead/8
	e.ages = world.Ages{}
	e.unusual = irregular | object.Unloadable*object.Traits(bit(plan.Unloading))
	e.open(c.Soft)
}

// Roots copies the objects that the strong roots refer to.
func (e *Evacuator) Roots() {
	e.world.Roots(e.Unloading, func(slot *object.Ref, _ world.Root) {
		if e.condemned(*slot) {
			*slot = e.evacuate(*slot)
		}
	})
}

// Drain copies everything that the copies so far can reach.
func (e *Evacuator) Drain() {
	e.flush()
	for e.toScan < e.To.Top || e.oldScan < e.Old.Top || e.strandedScanned < len(e.stranded) {
		for e.toScan < e.To.Top {
			e.toScan = e.scan(e.toScan, e.To.Top)
			e.flush()
		}
		for e.oldScan < e.Old.Top {
			e.oldScan = e.scan(e.oldScan, e.Old.Top)
			e.flush()
		}
		for ; e.strandedScanned < len(e.stranded); e.strandedScanned++ {
			at := e.stranded[e.strandedScanned].ref.Offset()
			e.scan(at, at+1)
		}
		e.flush()
	}
}

// WeakRefs processes reference objects, and then the weak roots.
func (e *Evacuator) WeakRefs() {
	e.processReferences(e.collection, &e.discovery, e)
	e.world.YoungWeakRoots(func(r object.Ref) bool { return r <= e.lastYoung }, func(slot *object.Ref) { *slot = e.survivor(*slot) })
}

// DeadTypes updates the owners of types. It returns the types whose owners were
// not reached, and sets those owners to Null.
func (e *Evacuator) DeadTypes() []object.TypeID { return e.deadTypes(e) }

// An Outcome is what an evacuation did.
type Outcome struct {
	Ages     world.Ages // bytes in To
	Promoted uintptr
	// Stranded is the first object that fitted nowhere. If there is one, the
	// condemned spaces still hold live objects.
	Stranded world.Request
}

// End finishes an evacuation.
func (e *Evacuator) End() Outcome {
	out := Outcome{Ages: e.ages, Promoted: e.Old.Top - e.oldTop}
	if len(e.stranded) > 0 {
		first := e.stranded[0].ref
		out.Stranded = world.Request{Type: e.TypeOf(first), Size: uint64(e.sizeOf(first.Offset())), Site: uint32(e.stranded[0].mark >> object.SiteShift)}
	}
	for _, s := range e.stranded {
		*e.Mark(s.ref) = s.mark
	}
	e.stranded, e.strandedScanned = nil, 0
	return out
}

func (e *Evacuator) condemned(r object.Ref) bool {
	return r-1 < e.lastYoung && r.Offset()-e.To.Bottom >= e.To.End-e.To.Bottom
}

func (e *Evacuator) survivor(r object.Ref) object.Ref {
	if !e.condemned(r) {
		return r
	}
	if mark := *e.Mark(r); mark&object.LockMask == object.Forwarded {
		return forwardee(mark)
	}
	return object.Null
}

func (*Evacuator) order([]object.Ref) {} // one worker, so one order

func forwarding(to uintptr) uint64     { return uint64(to/object.WordSize)<<32 | object.Forwarded }
func forwardee(mark uint64) object.Ref { return object.Ref(mark >> 32) }

// scan queues the young references of the objects that start in [at, limit).
// It returns the end of the last one.
func (e *Evacuator) scan(at, limit uintptr) uintptr {
	for at < limit {
		for end := e.walkAhead(at, limit); at < end; {
			if at = e.scanRegular(at, end); e.queued >= batchSize {
				e.flush()
			} else if at < end {
				at += e.scanIrregular(at, 0, object.AddressSpace)
			}
		}
	}
	return at
}

// scanRegular is scan's inner loop. It makes no calls, so that its state stays
// in registers, and stops at a full batch or an irregular object.
func (e *Evacuator) scanRegular(at, limit uintptr) uintptr {
	base, shapes, lastYoung, n := e.Base(), e.shapes, e.lastYoung, e.queued
	for at < limit && n < batchSize {
		head := headerAt(base, at)
		shape := shapes.Of(head.id)
		if shape.Traits&e.unusual != 0 {
			break
		}
		for refs := shape.RefMap; refs != 0; refs &= refs - 1 {
			slot := at + uintptr(bits.TrailingZeros64(refs))*object.RefSize
			r := *slotAt(base, slot)
			e.slots[n&(queueSize-1)], e.targets[n&(queueSize-1)] = slot, r
			n += bit(r-1 < lastYoung)
		}
		if shape.ElemSize == 0 {
			at += uintptr(shape.Fixed)
		} else {
			at += shape.SizeWith(head.length)
		}
	}
	e.queued = n
	return at
}

// scanIrregular scans one object and returns its size. Of an array or a tail it
// takes only the slots in [lo, hi).
func (e *Evacuator) scanIrregular(at, lo, hi uintptr) uintptr {
	o := e.outline(at)
	for _, off := range o.RefOffsets {
		e.follow(at + uintptr(off))
	}
	if o.Strength != object.Strong {
		// An old reference object, even one promoted just now, acts as strong.
		referent := at + uintptr(o.Reference.Referent)
		if at >= e.Old.Bottom || !e.condemned(*e.Slot(referent)) || !e.discover(e.Memory, object.At(at), o.Type) {
			e.follow(referent)
		}
		e.follow(at + uintptr(o.Reference.Discovered))
	}
	if o.Unloadable && e.Unloading {
		if owner := &e.world.Types.OwnerTable()[e.TypeOf(object.At(at))]; e.condemned(*owner) {
			*owner = e.evacuate(*owner)
		}
	}
	e.followRun(max(o.lo, lo), min(o.hi, hi))
	return o.size
}

func (e *Evacuator) follow(slot uintptr) {
	if r := *e.Slot(slot); r-1 < e.lastYoung {
		e.slots[e.queued], e.targets[e.queued] = slot, r
		if e.queued++; e.queued >= batchSize {
			e.flush()
		}
	}
}

func (e *Evacuator) followRun(lo, hi uintptr) {
	base, lastYoung := e.Base(), e.lastYoung
	for lo < hi {
		n := e.queued
		for end := min(hi, lo+uintptr(queueSize-1-n)*object.RefSize); lo < end; lo += object.RefSize {
			r := *slotAt(base, lo)
			e.slots[n&(queueSize-1)], e.targets[n&(queueSize-1)] = lo, r
			n += bit(r-1 < lastYoung)
		}
		if e.queued = n; n >= batchSize {
			e.flush()
		}
	}
}

// flush evacuates the object in each queued slot, and updates the slot.
func (e *Evacuator) flush() {
	targets := e.targets[:e.queued]
	for i := 0; i < len(targets); i += stride {
		e.lookAhead(targets, i)
		end := min(i+stride, len(targets))
		for j := e.forwardSmall(i, end); j < end; j = e.forwardSmall(j+1, end) {
			slot := e.slots[j]
			e.update(slot, e.evacuate(*e.Slot(slot)))
		}
	}
	e.queued = 0
	if top := e.Old.Top; top >= e.warmAt {
		e.Warmer.Warm(top, min(top+space.Lead, e.Old.End))
		e.warmAt = top + space.Lead/8
	}
}

func (e *Evacuator) update(slot uintptr, r object.Ref) {
	*e.Slot(slot) = r
	if slot >= e.Old.Bottom && r <= e.lastYoung {
		e.remembered.Add(slot)
	}
}

// forwardSmall is flush's inner loop, and does what evacuate does for small
// objects with room to spare. It makes no calls. It returns the index of the
// first slot in [i, end) that needs the general path, or end.
func (e *Evacuator) forwardSmall(i, end int) int {
	base := e.Base()
	for ; i < end; i++ {
		slot := e.slots[i&(queueSize-1)]
		r := *slotAt(base, slot)
		if !e.condemned(r) {
			continue // the slot was queued twice
		}
		head := headerAt(base, r.Offset())
		mark := head.mark
		if mark&object.LockMask == object.Forwarded {
			e.update(slot, forwardee(mark))
			continue
		}
		shape := e.shapes.Of(head.id)
		size := shape.SizeWith(head.length)
		if size > smallObject || shape.Traits&object.Tailed != 0 {
			break
		}
		var to uintptr
		age := int(mark >> object.AgeShift & object.MaxAge)
		if room := e.To.Free(); age < e.Threshold && size <= room {
			if size+copyStep > room {
				break
			}
			to = e.To.Top
			e.To.Top = to + size
			older := bit(age < object.MaxAge)
			mark += uint64(older) << object.AgeShift
			e.ages[(age+older)&object.MaxAge] += uint64(size)
		} else {
			if size+copyStep > e.Old.Free() {
				break
			}
			to = e.Old.Top
			e.Old.Top = to + size
			e.starts.RecordLast(to)
		}
		from, copied := unsafe.Pointer(head), unsafe.Add(base, to)
		for off := uintptr(0); off < size; off += copyStep {
			*(*[2]uint64)(unsafe.Add(copied, off)) = *(*[2]uint64)(unsafe.Add(from, off))
			*(*[2]uint64)(unsafe.Add(copied, off+16)) = *(*[2]uint64)(unsafe.Add(from, off+16))
		}
		*(*uint64)(copied) = mark
		head.mark = forwarding(to)
		e.update(slot, object.At(to))
	}
	return i
}

// evacuate returns a condemned object's new address, copying it if need be.
func (e *Evacuator) evacuate(r object.Ref) object.Ref {
	mark := *e.Mark(r)
	if mark&object.LockMask == object.Forwarded {
		return forwardee(mark)
	}
	size := e.sizeOf(r.Offset())
	age := int(mark >> object.AgeShift & object.MaxAge)
	var to uintptr
	switch {
	case age < e.Threshold && size <= e.To.Free():
		to = e.To.Allocate(size)
		if age < object.MaxAge {
			age++
			mark += 1 << object.AgeShift
		}
		e.ages[age] += uint64(size)
	case size <= e.Old.Free() || e.Grow(size):
		to = e.Old.Allocate(size)
		e.starts.Record(to, to+size)
	default:
		e.stranded = append(e.stranded, stranded{r, mark})
		*e.Mark(r) = forwarding(r.Offset())
		return r
	}
	e.move(to, r.Offset(), size)
	*e.Mark(object.At(to)) = mark
	*e.Mark(r) = forwarding(to)
	return object.At(to)
}
