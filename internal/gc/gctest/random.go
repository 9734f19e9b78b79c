package gctest

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Workload describes a run of random mutators.
type Workload struct {
	Seed           uint64
	Threads, Steps int  // steps are per thread
	Slots          int  // roots per thread; the live data grows with them
	MaxArray       int  // the size of the largest array, in bytes
	NoExplicit     bool // no thread asks for a collection, which would end a cycle
}

// Mutate has threads allocate, link, copy, hash, lock and drop objects of every
// kind in one shared graph. After each collection it fails the test unless the
// heap matches the model. Running out of memory only makes a thread drop roots.
// With one thread, a seed always gives the same run.
func (h *Heap) Mutate(w Workload) {
	run := &randomRun{Workload: w, model: model{heap: h, roots: map[*Thread][]*twin{}, references: map[uint32]*twin{}}}
	h.Weak, run.weak = make([]object.Ref, w.Slots), make([]*twin, w.Slots)
	h.OnCollected = func(c world.Collected) {
		if !h.tb.Failed() {
			if err := run.check(c); err != nil {
				h.tb.Errorf("seed %d: after %d collections: %v", w.Seed, h.collections(), err)
			}
		}
	}
	for i := range w.Threads {
		t := &randomThread{randomRun: run, Thread: h.NewThread(), rand: rand.New(rand.NewPCG(w.Seed, uint64(i)))}
		t.Slots, run.roots[t.Thread] = make([]object.Ref, w.Slots), make([]*twin, w.Slots)
		run.threads = append(run.threads, t)
	}
	h.Block()
	var all sync.WaitGroup
	for _, t := range run.threads {
		all.Go(t.run)
	}
	all.Wait()
	h.Unblock()
	h.Full()
}

type randomRun struct {
	Workload
	model
	threads []*randomThread
	// step makes a change to the heap and its copy in the model one action. It
	// is never held while objects can move.
	step    sync.Mutex
	serials uint32
}

type randomThread struct {
	*randomRun
	*Thread
	rand *rand.Rand
}

func (t *randomThread) run() {
	t.Unblock()
	defer t.Detach()
	for i := 0; i < t.Steps && !t.tb.Failed(); i++ {
		switch n := t.rand.IntN(10000); {
		case n == 0 && !t.NoExplicit:
			t.Collect(world.CauseExplicit)
		case n < 50:
			t.Block()
			t.Unblock()
		case n < 5000:
			t.allocate()
		default:
			t.Poll()
			t.change()
		}
	}
}

func (t *randomThread) allocate() {
	h := t.Thread.heap
	made := &twin{id: h.Node, offsets: []uintptr{Left, Right}}
	// Most arrays are short, and a few are as long as allowed.
	arrayBytes := t.rand.IntN(1 + t.MaxArray>>t.rand.IntN(4)>>(8*min(1, t.rand.IntN(20))))
	switch t.rand.IntN(12) {
	case 0, 1, 2:
		made.id, made.length, made.offsets = h.Bytes, arrayBytes, nil
	case 3:
		made.id, made.length = h.Refs, arrayBytes/8/object.RefSize
		made.offsets = consecutive(object.ElementsOffset, made.length)
	case 4:
		made.id, made.offsets = h.Wide, append(made.offsets, Far)
	case 5:
		made.id, made.length = h.Class, t.rand.IntN(400)
		made.offsets = append(made.offsets, consecutive(Statics, made.length/2/object.RefSize)...)
	case 6, 7:
		made.strength = object.Soft + object.Strength(t.rand.IntN(4))
		made.id = h.Reference[made.strength]
	}
	r, err := t.Alloc(made.id, int32(made.length))

	t.step.Lock()
	defer t.step.Unlock()
	if err != nil {
		for range t.Workload.Slots / 4 {
			t.setRoot(pair{})
		}
		return
	}
	t.initialise(made, r)
	if holder := t.pick(); t.rand.IntN(2) == 0 || !t.link(holder, pair{made, r}) {
		t.link(pair{made, r}, holder)
		t.setRoot(pair{made, r})
	}
}

func consecutive(first uintptr, n int) []uintptr {
	offsets := make([]uintptr, n)
	for i := range offsets {
		offsets[i] = first + uintptr(i)*object.RefSize
	}
	return offsets
}

func (t *randomThread) initialise(made *twin, r object.Ref) {
	h := t.Thread.heap
	t.serials++
	made.serial, made.edges = t.serials, make([]*twin, len(made.offsets))
	switch made.id {
	case h.Refs:
	case h.Bytes:
		contents := h.bytesOf(r)
		if slices.ContainsFunc(contents, func(b byte) bool { return b != 0 }) {
			t.tb.Errorf("a new array of %d bytes is not zeroed", len(contents))
		}
		for i := range contents {
			contents[i] = pattern(made.serial, i)
		}
	case h.Class:
		*h.Int(r, ClassRefs) = uint32(len(made.offsets) - 2)
		fallthrough
	default:
		*h.Int(r, Serial) = made.serial
	}
	if made.strength != object.Strong {
		referent := t.pick()
		made.referent, t.references[made.serial] = referent.twin, made
		t.Store(r, Referent, referent.ref)
	}
}

// pick returns an object a few edges away from some thread's root, or nothing.
func (t *randomThread) pick() pair {
	owner, slot := t.threads[t.rand.IntN(len(t.threads))].Thread, t.rand.IntN(t.Workload.Slots)
	p := pair{t.roots[owner][slot], owner.Slots[slot]}
	for p.twin != nil && len(p.twin.edges) > 0 && t.rand.IntN(3) > 0 {
		i := t.rand.IntN(len(p.twin.edges))
		next := pair{p.twin.edges[i], t.Thread.heap.Memory().Load(p.ref, p.twin.offsets[i])}
		if s := p.twin.strength; s == object.Soft || s == object.Weak || p.twin.finalized {
			next = pair{p.twin.referent, t.LoadWeak(p.ref, Referent)}
		}
		if next.twin == nil {
			break
		}
		p = next
	}
	return p
}

func (t *randomThread) setRoot(p pair) {
	slot := t.rand.IntN(t.Workload.Slots)
	t.roots[t.Thread][slot], t.Thread.Slots[slot] = p.twin, p.ref
}

// link stores a reference in a random field, if the holder has any.
func (t *randomThread) link(holder, target pair) bool {
	if holder.twin == nil || len(holder.twin.edges) == 0 {
		return false
	}
	i := t.rand.IntN(len(holder.twin.edges))
	holder.twin.edges[i] = target.twin
	switch off := holder.twin.offsets[i]; t.rand.IntN(3) {
	case 0:
		t.Store(holder.ref, off, target.ref)
	case 1:
		t.Swap(holder.ref, off, target.ref)
	default:
		if was := t.CompareAndSwap(holder.ref, off, object.Null, target.ref); was != object.Null {
			t.CompareAndSwap(holder.ref, off, was, target.ref)
		}
	}
	return true
}

func (t *randomThread) change() {
	t.step.Lock()
	defer t.step.Unlock()
	h, a, b := t.Thread.heap, t.pick(), t.pick()
	if a.twin == nil {
		return
	}
	switch t.rand.IntN(10) {
	case 0:
		a.twin.hash = t.IdentityHash(a.ref)
	case 1:
		a.twin.locked = !a.twin.locked
		*h.Memory().Mark(a.ref) ^= object.Locked
	case 2:
		slot := t.rand.IntN(len(t.weak))
		t.weak[slot], h.Weak[slot] = a.twin, a.ref
	case 3:
		t.setRoot(a)
	case 4:
		t.link(a, pair{})
	default:
		if a.twin.id != h.Refs || a.twin.length == 0 {
			t.link(a, b)
		} else if b.twin != nil && b.twin.id == h.Refs && b.twin.length > 0 {
			t.copyElements(a, b)
		} else {
			t.link(a, b)
			t.copyElements(a, a)
		}
	}
}

func (t *randomThread) copyElements(dst, src pair) {
	to, from := t.rand.IntN(dst.twin.length), t.rand.IntN(src.twin.length)
	n := copy(dst.twin.edges[to:], src.twin.edges[from:])
	t.CopyRange(dst.ref, dst.twin.offsets[to], src.ref, src.twin.offsets[from], n)
}
