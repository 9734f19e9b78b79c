package trace

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// Room is where a Copier puts objects. It is called by one worker at a time.
type Room interface {
	// Claim returns between least and most bytes of the survivor space or of old, or 0.
	// The zone of what it gives for survivors is Young, and no more.
	Claim(young bool, least, most uintptr) (lo, hi uintptr)
	// Return takes back the end of a claim, if nothing has been claimed above it.
	Return(young bool, lo, hi uintptr) bool
}

// A Copying says where the condemned objects that are alive go, and where else to look for references to them.
type Copying struct {
	Room Room
	// Threshold is the age from which young objects go to old.
	Threshold int
	// Old is searched for dirty cards. It holds nothing condemned, and has no gaps.
	Old []space.Range
	// Marks, unless nil, says which objects of Old may be read.
	Marks *Marker
	// Mortal reports whether a later copying of young objects can move or free an object. It
	// is nil if this one condemns old objects.
	Mortal func(object.Ref) bool
}

// A Copier is an Evacuator for several workers, and for any set of zones.
//
// A worker copies into promotion buffers of its own, which are also its queue of objects to
// scan, and claims an object by swapping its mark word. It takes stripes of old, to search their
// cards. An idle worker takes half of a busy one's unscanned buffers and long arrays.
//
// The first worker begins alone, with plain stores, and calls the others once there has
// proved to be enough work. So a short pause waits for no thread.
type Copier struct {
	heap
	Copying
	zones  *Zones
	cards  barrier.Table
	starts space.Starts

	collection *world.Collection
	workers    []*copyWorker
	active     int // how many may work in this collection
	stripes    []space.Range
	nextStripe atomic.Int64
	claiming   sync.Mutex
}

// NewCopier returns a copier that keeps the cards and starts true for old.
func NewCopier(w *world.World, zones *Zones, cards barrier.Table, starts space.Starts) *Copier {
	return &Copier{heap: newHeap(w), zones: zones, cards: cards, starts: starts}
}

// Begin starts a copying, and returns how many workers it may use.
func (c *Copier) Begin(gc *world.Collection, plan Copying) (workers int) {
	c.collection, c.Copying, c.active = gc, plan, c.Workers(gc)
	for len(c.workers) < c.active {
		c.workers = append(c.workers, newCopyWorker(c))
	}
	for _, w := range c.workers[:c.active] {
		w.begin()
	}
	c.stripes = c.stripes[:0]
	for _, r := range plan.Old {
		for lo := r.Lo; lo < r.Hi; lo += stripeSize {
			c.stripes = append(c.stripes, space.Range{Lo: lo, Hi: min(lo+stripeSize, r.Hi)})
		}
	}
	c.nextStripe.Store(0)
	return c.active
}

// Roots copies the objects that the strong roots refer to.
func (c *Copier) Roots() {
	first := c.workers[0]
	c.world.Roots(false, func(slot *object.Ref, _ world.Root) {
		if c.zones.Of(*slot)&(Condemned|Watched) != 0 {
			*slot = first.reach(*slot)
		}
	})
}

// Drain copies everything that the dirty cards and the copies so far can reach.
func (c *Copier) Drain() {
	first := c.workers[0]
	first.crew, first.shared = nil, false
	if first.toil(); first.crew != nil {
		first.serve(first.crew)
	}
}

// recruit calls the other workers. One that comes when all is done finds nothing to take, so nobody waits for it.
func (c *Copier) recruit() *workPool {
	crew := new(workPool)
	crew.init()
	crew.reset()
	for _, w := range c.workers[1:c.active] {
		go func() {
			if crew.enlist() {
				w.crew, w.shared = crew, true
				w.toil()
				w.serve(crew)
			}
		}()
	}
	return crew
}

// WeakRefs processes reference objects, and then the weak roots.
func (c *Copier) WeakRefs() {
	first := c.workers[0]
	for _, w := range c.workers[1:c.active] {
		first.adopt(&w.discovery)
	}
	c.processReferences(c.collection, &first.discovery, c)
	update := func(slot *object.Ref) { *slot = c.survivor(*slot) }
	if c.Mortal == nil {
		c.world.WeakRoots(update)
	} else {
		c.world.YoungWeakRoots(c.Mortal, update)
	}
}

func (c *Copier) survivor(r object.Ref) object.Ref {
	if c.zones.Of(r)&Condemned == 0 {
		return c.workers[0].reach(r) // only a trace of old can tell whether a watched object is strongly held
	}
	if mark := *c.Mark(r); mark&object.LockMask == object.Forwarded {
		return forwardee(mark)
	}
	return object.Null
}

func (c *Copier) follow(slot uintptr) {
	first := c.workers[0]
	first.wanted = fromYoung
	first.follow(slot)
}

func (*Copier) order([]object.Ref) {} // addresses depend on the workers' timing too

// A Copied is what a copying did.
type Copied struct {
	Ages            world.Ages // bytes in the survivor space
	Promoted, Moved uintptr    // to old, from young and from old
	Overflowed      bool       // the survivor space was full
	Cards           int        // that were dirty
	// Stranded are the objects that fitted nowhere, in the order of their addresses. They lie where they did.
	Stranded []object.Ref
	// Runs are the copies.
	Runs []Run
}

// A Run is objects that lie end to end.
type Run struct {
	space.Range
	Place world.Place
}

// Survived returns the bytes in the survivor space.
func (c *Copied) Survived() (bytes uintptr) {
	for _, n := range c.Ages {
		bytes += uintptr(n)
	}
	return bytes
}

// Each is for a world.Survey.
func (c *Copied) Each(visit func(lo, hi uintptr, p world.Place)) {
	for _, r := range c.Runs {
		visit(r.Lo, r.Hi, r.Place)
	}
}

// End finishes a copying. It dirties the cards that refer to young objects, and gives the other crossings to tracked.
func (c *Copier) End(tracked func(Crossing)) (out Copied) {
	for _, w := range c.workers[:c.active] {
		for i := range w.buffers {
			w.retire(&w.buffers[i])
		}
		for age, bytes := range w.ages {
			out.Ages[age] += bytes
		}
		out.Promoted, out.Moved = out.Promoted+w.buffers[toOld].copied, out.Moved+w.buffers[withinOld].copied
		out.Overflowed, out.Cards = out.Overflowed || w.overflowed, out.Cards+w.dirtyCards
		out.Runs = append(out.Runs, w.filled...)
		for _, x := range w.crossings {
			if c.zones.Of(x.Target)&Young != 0 {
				c.cards.Mark(x.Card.Offset())
			} else {
				tracked(x)
			}
		}
		for _, s := range w.stranded {
			*c.Mark(s.ref) = s.mark
			out.Stranded = append(out.Stranded, s.ref)
		}
		w.stranded = nil
	}
	slices.Sort(out.Stranded)
	return out
}

// Reached returns how many bytes the last copying took from [lo, hi); if that was
// watched, it is not 0 once anything refers to it. It may be asked once for each.
func (c *Copier) Reached(lo, hi uintptr) (bytes uintptr) {
	for _, w := range c.workers[:c.active] {
		counts := w.reached[lo/ZoneSize : hi/ZoneSize]
		for _, n := range counts {
			bytes += n
		}
		clear(counts)
	}
	return bytes
}

// Request describes an object, for an event.
func (c *Copier) Request(r object.Ref) world.Request {
	return world.Request{Type: c.TypeOf(r), Size: uint64(c.sizeOf(r.Offset())), Site: uint32(*c.Mark(r) >> object.SiteShift)}
}
