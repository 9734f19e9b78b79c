package trace

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	// stripeSize is how much of old a worker searches for dirty cards at a time.
	stripeSize = 512 << 10
	// soloEffort is how many references the first worker follows before it calls the others.
	// That takes about as long as waking them twice. Under stress it calls them at once.
	soloEffort = 8 << 10

	// The zones that matter to a slot in a young object, and to any other.
	fromYoung = Condemned | Watched
	fromOld   = Condemned | Watched | Young | Tracked
)

// A copyWorker is one thread's state.
type copyWorker struct {
	search
	work
	discovery
	copier *Copier

	crew   *workPool // nil while it is alone
	shared bool      // others may claim objects
	effort int

	buffers    [destinations]promotionBuffer
	single     promotionBuffer // for one large object
	threshold  int
	overflowed bool
	refused    uintptr // the least size for which old has had no room
	ages       world.Ages
	reached    []uintptr // bytes, by zone
	filled     []Run
	crossings  []Crossing
	thinned    int // how many of those are free of repeats
	stranded   []stranded
	dirty      []object.Ref
	dirtyCards int
}

func newCopyWorker(c *Copier) *copyWorker {
	w := &copyWorker{search: search{heap: c.heap, zones: c.zones, starts: c.starts}, copier: c}
	w.reached = make([]uintptr, (world.HeapBottom+c.world.Config.MaxHeapSize)/ZoneSize)
	w.flush, w.weak = w.forwardQueued, w.discoverReferent
	w.long = func(lo, hi uintptr) { w.runs = append(w.runs, run{lo, hi}) }
	return w
}

func (w *copyWorker) begin() {
	c := w.copier
	w.open(c.collection.Soft)
	w.marks, w.threshold, w.shared = c.Marks, c.Threshold, false
	w.buffers = [...]promotionBuffer{toSurvivors: {place: world.Young}, toOld: {place: world.Promoted}, withinOld: {place: world.Moved}}
	w.effort, w.overflowed, w.refused, w.ages, w.dirtyCards = 0, false, object.AddressSpace, world.Ages{}, 0
	w.filled, w.crossings, w.thinned = w.filled[:0], w.crossings[:0], 0
}

// discoverReferent discovers only among the survivors. An old reference object, even one promoted just now, acts as strong.
func (w *copyWorker) discoverReferent(at uintptr, t *object.Type) bool {
	referent := *w.Slot(at + uintptr(t.Reference.Referent))
	return w.zones.At(at) == Young && w.zones.Of(referent)&Condemned != 0 && w.discover(w.Memory, object.At(at), t)
}

// serve takes others' work until there is none.
func (w *copyWorker) serve(crew *workPool) {
	for crew.rest(); crew.take(&w.work); crew.rest() {
		w.toil()
	}
}

// toil works until the worker has nothing left. The cards come first, since a stripe that is taken cannot be shared.
func (w *copyWorker) toil() {
	for w.searchStripe() || w.step() {
		if w.crew == nil && (w.effort > soloEffort || w.world.Config.StressGC != 0) && w.copier.active > 1 {
			w.shared = true
			w.crew = w.copier.recruit()
		} else if w.crew != nil && w.crew.hungry.Load() {
			w.crew.offer(&w.work)
		}
	}
}

func (w *copyWorker) searchStripe() bool {
	c := w.copier
	for c.nextStripe.Load() < int64(len(c.stripes)) {
		i := c.nextStripe.Add(1) - 1
		if i >= int64(len(c.stripes)) {
			break
		}
		stripe := c.stripes[i]
		if w.dirty = c.cards.Take(w.dirty[:0], stripe.Lo, stripe.Hi); len(w.dirty) > 0 {
			w.wanted, w.dirtyCards, w.effort = fromOld, w.dirtyCards+len(w.dirty), w.effort+4*len(w.dirty)
			w.cards(w.dirty, stripe.Hi)
			return true
		}
	}
	return false
}

// step does a little of the work, and reports whether there was any. It takes the oldest
// buffers first, so that the order is nearly that of an Evacuator.
func (w *copyWorker) step() bool {
	if last := len(w.runs) - 1; last >= 0 {
		r := &w.runs[last]
		lo, hi := r.lo, min(r.hi, r.lo+longArray/4)
		if r.lo = hi; hi == r.hi {
			w.runs = w.runs[:last]
		}
		w.wantFor(lo)
		w.run(lo, hi)
		return true
	}
	if len(w.spans) > 0 {
		span := w.spans[0]
		w.spans = w.spans[1:]
		w.scan(span.lo, span.hi)
		return true
	}
	busy := w.queued > 0
	w.forwardQueued()
	for i := range w.buffers {
		if b := &w.buffers[i]; b.scanned < b.top {
			lo, hi := b.scanned, b.top
			b.scanned, busy = hi, true
			w.scan(lo, hi)
		}
	}
	return busy
}

func (w *copyWorker) wantFor(at uintptr) {
	if w.wanted = fromOld; w.zones.At(at)&Young != 0 {
		w.wanted = fromYoung
	}
}

func (w *copyWorker) scan(lo, hi uintptr) {
	w.wantFor(lo)
	for lo < hi {
		lo = w.objects(lo, w.walkAhead(lo, hi), 0, object.AddressSpace)
	}
}

// forwardQueued reaches the object in each queued slot, and updates the slot.
func (w *copyWorker) forwardQueued() {
	targets := w.targets[:w.queued]
	for i := 0; i < len(targets); i += stride {
		w.lookAhead(targets, i)
		end := min(i+stride, len(targets))
		for j := w.forwardSmall(i, end); j < end; j = w.forwardSmall(j+1, end) {
			targets[j] = w.reach(targets[j])
		}
	}
	w.update()
	w.effort, w.queued = w.effort+len(targets), 0
}

// update writes the queued slots, and lists those that are crossings. It has no branch to mispredict.
func (w *copyWorker) update() {
	base, zones, n := w.Base(), w.zones, len(w.crossings)
	crossings := slices.Grow(w.crossings, w.queued+1)[:n+w.queued+1]
	for i, r := range w.targets[:w.queued] {
		slot := w.slots[i&(queueSize-1)]
		*slotAt(base, slot) = r
		crossings[n] = Crossing{cardOf(slot), r}
		n += bit(zones.Of(r)&(Young|Tracked) != 0) &^ int(zones.At(slot)&Young)
	}
	if w.crossings = crossings[:n]; n >= 2*w.thinned+manyCrossings {
		w.thinCrossings()
	}
}

// manyCrossings is how many a worker lists before it looks for repeats.
const manyCrossings = 1 << 17

// thinCrossings keeps, of those of one card in a row, one for the young and one for each tracked zone. So the list grows by cards, not by slots.
func (w *copyWorker) thinCrossings() {
	kept, first := w.crossings[:w.thinned], w.thinned // the first kept of the card in hand
	for _, x := range w.crossings[w.thinned:] {
		if first < len(kept) && kept[first].Card != x.Card {
			first = len(kept)
		}
		if !slices.ContainsFunc(kept[first:], func(y Crossing) bool {
			return x.Target>>zoneShift == y.Target>>zoneShift || w.zones.Of(x.Target)&w.zones.Of(y.Target)&Young != 0
		}) {
			kept = append(kept, x)
		}
	}
	w.crossings, w.thinned = kept, len(kept)
}

// destination chooses the buffer for an object, and gives its copy's mark word.
func (w *copyWorker) destination(zone Zone, mark uint64) (*promotionBuffer, uint64) {
	age := int(mark >> object.AgeShift & object.MaxAge)
	switch {
	case zone&Young == 0:
		return &w.buffers[withinOld], mark
	case age >= w.threshold:
		return &w.buffers[toOld], mark
	}
	return &w.buffers[toSurvivors], mark + uint64(bit(age < object.MaxAge))<<object.AgeShift
}

// forwardSmall is the inner loop, and does what reach does for small objects that fit their buffer. It makes
// no calls, and leaves the new references in the queue. It returns the index of the first slot in [i, end) that needs the general path, or end.
func (w *copyWorker) forwardSmall(i, end int) int {
	base := w.Base()
	for ; i < end; i++ {
		r := w.targets[i&(queueSize-1)]
		zone := w.zones.Of(r)
		if zone&Condemned == 0 {
			if zone&Watched != 0 {
				break
			}
			continue
		}
		head := headerAt(base, r.Offset())
		mark := atomic.LoadUint64(&head.mark)
		if mark&object.LockMask == object.Forwarded {
			w.targets[i&(queueSize-1)] = forwardee(mark)
			continue
		}
		shape := w.shapes.Of(head.id)
		size := shape.SizeWith(head.length)
		b, copyMark := w.destination(zone, mark)
		to := b.top
		if size > smallObject || shape.Traits&object.Tailed != 0 || to+size > b.end {
			break
		}
		if !w.shared {
			head.mark = forwarding(to)
		} else if !atomic.CompareAndSwapUint64(&head.mark, mark, forwarding(to)) {
			break
		}
		b.top = to + size
		w.reached[r>>zoneShift] += size
		if b.place == world.Young {
			w.ages[copyMark>>object.AgeShift&object.MaxAge] += uint64(size)
		} else if -to%barrier.CardSize < size {
			w.starts.RecordLast(to)
		}
		// The last two words overlap the others, so nothing is read or written past the object.
		from, copied := unsafe.Pointer(head), unsafe.Add(base, to)
		for off := uintptr(object.WordSize); off < size-object.MinSize; off += object.MinSize {
			*(*[2]uint64)(unsafe.Add(copied, off)) = *(*[2]uint64)(unsafe.Add(from, off))
		}
		*(*[2]uint64)(unsafe.Add(copied, size-object.MinSize)) = *(*[2]uint64)(unsafe.Add(from, size-object.MinSize))
		*(*uint64)(copied) = copyMark
		w.targets[i&(queueSize-1)] = object.At(to)
	}
	return i
}

// reach returns an object's address after the collection, copying it if need be.
func (w *copyWorker) reach(r object.Ref) object.Ref {
	zone := w.zones.Of(r)
	if zone&Condemned == 0 {
		w.reached[r>>zoneShift] += uintptr(zone & Watched)
		return r
	}
	word := w.Mark(r)
	mark := atomic.LoadUint64(word)
	if mark&object.LockMask == object.Forwarded {
		return forwardee(mark)
	}
	size := w.sizeOf(r.Offset())
	b, copyMark := w.destination(zone, mark)
	into := w.roomFor(b, size)
	if into == nil && b.place == world.Young {
		b, copyMark = &w.buffers[toOld], mark
		into = w.roomFor(b, size)
	}
	to := r.Offset() // an object that fits nowhere is forwarded to itself and still scanned, so the graph stays whole
	if into != nil {
		to = into.top
	}
	switch won := atomic.CompareAndSwapUint64(word, mark, forwarding(to)); {
	case won && into == nil:
		w.stranded, w.spans = append(w.stranded, stranded{r, mark}), append(w.spans, run{to, to + size})
	case won:
		into.top += size
		w.reached[r>>zoneShift] += size
		w.move(to+object.WordSize, r.Offset()+object.WordSize, size-object.WordSize)
		if *w.Mark(object.At(to)) = copyMark; b.place == world.Young {
			w.ages[copyMark>>object.AgeShift&object.MaxAge] += uint64(size)
		} else {
			w.starts.Record(to, to+size)
		}
	}
	if into != nil && into != b {
		w.retire(into)
		b.copied += into.copied
	}
	return forwardee(atomic.LoadUint64(word))
}
