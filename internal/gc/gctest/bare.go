package gctest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Bare heap is a world with no collector, in which a test places objects
// itself. Each has a number in the place of its hash, and the heap remembers its
// size and slots by that, so the checks share no code with what they check.
type Bare struct {
	*world.World
	Toys
	Slots, Weak []object.Ref // the runtime's strong and weak roots
	Unloaded    []object.TypeID
	Events      []world.Event

	tb     testing.TB
	placed []placement // by number
}

type placement struct {
	size    uintptr
	offsets []uintptr // of the strong slots
}

// NewBare returns a heap of zeroed memory that ends at the offset limit.
func NewBare(tb testing.TB, limit uintptr) *Bare {
	types, err := object.NewTypes()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = types.Close() })
	b := &Bare{tb: tb}
	cfg := world.DefaultConfig()
	cfg.Listeners = []world.Listener{(*bareRuntime)(b)}
	b.World = world.New(cfg, types, (*bareRuntime)(b))
	b.Memory = object.NewMemory(unsafe.Pointer(unsafe.SliceData(make([]uint64, (limit+space.Overread)/object.WordSize))))
	b.Toys = defineToys(b.Define)
	return b
}

// Define adds a type, or fails the test.
func (b *Bare) Define(t object.Type) object.TypeID {
	id, err := b.Types.Define(t)
	if err != nil {
		b.tb.Fatal(err)
	}
	return id
}

// Place makes an object at the top of a space. The length is an array's or a tail's.
func (b *Bare) Place(in *space.Bump, id object.TypeID, length uintptr) object.Ref {
	t := b.Types.Lookup(id)
	p := placement{size: t.Size}
	for _, off := range t.RefOffsets {
		p.offsets = append(p.offsets, uintptr(off))
	}
	if t.ElemSize != 0 {
		p.size = object.ElementsOffset
	}
	if t.ElemRefs || t.HasTail() {
		for range length {
			p.offsets, p.size = append(p.offsets, p.size), p.size+object.RefSize
		}
	} else {
		p.size += length * t.ElemSize
	}
	p.size = object.Align(p.size)
	at := in.Allocate(p.size)
	if at == 0 {
		b.tb.Fatalf("no room for %d bytes in %+v", p.size, *in)
	}
	r := object.At(at)
	clear(b.Memory.Words(at, at+p.size))
	*b.Memory.Mark(r) = uint64(len(b.placed)) << object.HashShift
	*b.Memory.Uint32(r, object.TypeOffset) = uint32(id)
	if t.ElemSize != 0 {
		*b.Memory.Uint32(r, object.LengthOffset) = uint32(length)
	} else if t.HasTail() {
		*b.Memory.Uint32(r, ClassSize), *b.Memory.Uint32(r, ClassRefs) = uint32(p.size), uint32(length)
	}
	b.placed = append(b.placed, p)
	return r
}

// Set writes a slot, with no barrier.
func (b *Bare) Set(r object.Ref, off uintptr, to object.Ref) { *b.Memory.Slot(r.Offset() + off) = to }

// Number says which object this is, wherever it has moved.
func (b *Bare) Number(r object.Ref) int {
	return int(*b.Memory.Mark(r) >> object.HashShift & object.HashMask)
}

// Size returns the size that an object was placed with.
func (b *Bare) Size(r object.Ref) uintptr { return b.placed[b.Number(r)].size }

// Offsets returns where an object's strong slots are.
func (b *Bare) Offsets(r object.Ref) []uintptr { return b.placed[b.Number(r)].offsets }

// Scatter places n objects of every strong shape in each space, links them at
// random, and roots a few. About half are left unreachable.
func (b *Bare) Scatter(random *rand.Rand, n int, spaces ...*space.Bump) (all []object.Ref) {
	shapes := []object.TypeID{b.Node, b.Node, b.Node, b.Node, b.Wide, b.Class, b.Bytes, b.Refs}
	for _, in := range spaces {
		for range n {
			length := random.IntN(12)
			if random.IntN(50) == 0 {
				length = random.IntN(1500) // more than a batch, a block or a card
			}
			all = append(all, b.Place(in, shapes[random.IntN(len(shapes))], uintptr(length)))
		}
	}
	pick := func() object.Ref { return all[random.IntN(len(all))] }
	for _, r := range all {
		if offsets := b.Offsets(r); len(offsets) > 0 {
			for range 1 + random.IntN(2) + len(offsets)/100 {
				b.Set(r, offsets[random.IntN(len(offsets))], pick())
			}
		}
	}
	for range 1 + n/20 {
		b.Slots = append(b.Slots, pick())
	}
	return all
}

// Reachable returns what the roots and some more objects hold strongly, breadth first.
func (b *Bare) Reachable(more ...object.Ref) (order []object.Ref) {
	seen := map[object.Ref]bool{object.Null: true}
	reach := func(refs ...object.Ref) {
		for _, r := range refs {
			if !seen[r] {
				seen[r], order = true, append(order, r)
			}
		}
	}
	reach(b.Slots...)
	reach(more...)
	for i := 0; i < len(order); i++ { //nolint:intrange // the list grows meanwhile
		for _, off := range b.Offsets(order[i]) {
			reach(b.Memory.Load(order[i], off))
		}
	}
	return order
}

// Picture describes the reachable graph without its addresses. An object that
// has been copied twice appears twice.
func (b *Bare) Picture(more ...object.Ref) (lines []string) {
	for _, r := range b.Reachable(more...) {
		line := fmt.Appendf(nil, "%d, a %d:", b.Number(r), b.Memory.TypeOf(r))
		for _, off := range b.Offsets(r) {
			if to := b.Memory.Load(r, off); to != object.Null {
				line = fmt.Appendf(line, " %d>%d", off, b.Number(to))
			}
		}
		lines = append(lines, string(line))
	}
	return lines
}

type bareRuntime Bare

func (rt *bareRuntime) Roots(visit world.RootVisitor) {
	for i := range rt.Slots {
		visit(&rt.Slots[i], world.Root{Kind: world.RootFrame, Index: i})
	}
}

func (rt *bareRuntime) WeakRoots(visit func(*object.Ref)) {
	for i := range rt.Weak {
		visit(&rt.Weak[i])
	}
}

func (rt *bareRuntime) Unload(dead []object.TypeID)  { rt.Unloaded = append(rt.Unloaded, dead...) }
func (rt *bareRuntime) Observe(e world.Event)        { rt.Events = append(rt.Events, e) }
func (*bareRuntime) Collected(world.Collected)       {}
func (*bareRuntime) Metaspace() world.MetaspaceUsage { return world.MetaspaceUsage{} }
func (*bareRuntime) NonDaemonThreads() int           { return 1 }
